// Draws the field.
#ifndef GAME_SCENE_H
#define GAME_SCENE_H

#include "manager.h"
#include "sprites.h"

void draw_scene(const Sprites *sprites, const Manager *game, bool spark_trails);

#endif
