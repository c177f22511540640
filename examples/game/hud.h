// Draws the battery, fireworks, hearts, clock and score.
#ifndef GAME_HUD_H
#define GAME_HUD_H

#include "manager.h"
#include "sprites.h"

void draw_hud(const Sprites *sprites, const Manager *game);

#endif
