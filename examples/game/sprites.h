// The game's pictures, painted at start-up.
#ifndef GAME_SPRITES_H
#define GAME_SPRITES_H

#include "geometry.h"

#include <SDL.h>

#include <stdbool.h>

typedef enum SpriteId {
    SPRITE_PLAYER,
    SPRITE_GHOST,
    SPRITE_BATTERY,
    SPRITE_FIREWORK,
    SPRITE_HEART,
    SPRITE_GLOW,
    SPRITE_GROUND,
    SPRITE_COUNT,
} SpriteId;

typedef struct Sprites {
    SDL_Renderer *renderer; // owns the textures
    SDL_Texture *textures[SPRITE_COUNT];
} Sprites;

// The caller frees it. NULL on failure. Any thread.
SDL_Surface *paint_sprite(SpriteId id);

bool sprites_load(Sprites *sprites, SDL_Renderer *renderer);

// Draws a square texture around `centre`, tinted with 0xRRGGBB.
void draw_texture(SDL_Renderer *renderer, SDL_Texture *texture, Vec centre, float size,
                  uint32_t tint, float opacity);

#endif
