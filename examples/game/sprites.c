#include "sprites.h"

#include <string.h>

enum {
    ART_SIZE = 10,
    GLOW_SIZE = 128,
};

// clang-format off
static const char *const art[][ART_SIZE] = {
    {"...rrrr...", "..rrrrrr..", "..sskssk..", "..ssssss..", "...ssss...",
     "..yyyyyy..", ".syyyyyys.", "..yyyyyy..", "..bb..bb..", "..bb..bb.."},
    {"...wwww...", "..wwwwww..", ".wwwwwwww.", ".wkkwwkkw.", ".wkkwwkkw.",
     ".wwwwwwww.", ".wwwkkwww.", ".wwwwwwww.", ".wwwwwwww.", ".w.ww.ww.w"},
    {"....ww....", "..wwwwww..", "..wkkkkw..", "..wggggw..", "..wggggw..",
     "..wggggw..", "..wggggw..", "..wggggw..", "..wggggw..", "..wwwwww.."},
    {"....yy....", "...yyyy...", "..yyyyyy..", "...rrrr...", "...wwww...",
     "...rrrr...", "...wwww...", "...rrrr...", "....s.....", "....s....."},
    {"..........", ".rrr..rrr.", "rrwrrrrrrr", "rwrrrrrrrr", "rrrrrrrrrr",
     ".rrrrrrrr.", "..rrrrrr..", "...rrrr...", "....rr....", ".........."},
};
// clang-format on

static uint32_t art_pixel(SpriteId id, int x, int y) {
    static const char keys[] = ".wkrygbs";
    static const uint32_t colours[] = {0,          0xFFF0F4FF, 0xFF141828, 0xFFF0485C,
                                       0xFFFFD050, 0xFF60E080, 0xFF4868C8, 0xFFF0C098};
    return colours[strchr(keys, art[id][y][x]) - keys];
}

static uint32_t glow_pixel(int x, int y) {
    const float radius = GLOW_SIZE / 2.0F;
    float fade =
        fmaxf(0, 1 - vec_distance((Vec){(float)x, (float)y}, (Vec){radius, radius}) / radius);
    return (uint32_t)(255 * fade * fade) << 24 | 0xFFFFFF;
}

// Dark grass, with a tuft here and there.
static uint32_t ground_pixel(int x, int y) {
    uint64_t random = (uint64_t)(x / 3) * 7919 ^ (uint64_t)(y / 6) * 104729 * 104729;
    (void)random_between(&random, 0, 1);
    random ^= random >> 29;
    float chance = random_between(&random, 0, 1);
    if (chance < 0.02F) {
        return 0xFF16302C;
    }
    return chance < 0.3F ? 0xFF0C161E : 0xFF0A121C;
}

static uint32_t sprite_pixel(SpriteId id, int x, int y) {
    if (id == SPRITE_GROUND) {
        return ground_pixel(x, y);
    }
    return id == SPRITE_GLOW ? glow_pixel(x, y) : art_pixel(id, x, y);
}

SDL_Surface *paint_sprite(SpriteId id) {
    int side = id == SPRITE_GLOW ? GLOW_SIZE : ART_SIZE;
    SDL_Point size =
        id == SPRITE_GROUND ? (SDL_Point){FIELD_WIDTH, FIELD_HEIGHT} : (SDL_Point){side, side};
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, size.x, size.y, 32, SDL_PIXELFORMAT_ARGB8888);
    for (int y = 0; surface && y < size.y; y++) {
        uint32_t *row = (uint32_t *)surface->pixels + (ptrdiff_t)y * surface->pitch / 4;
        for (int x = 0; x < size.x; x++) {
            row[x] = sprite_pixel(id, x, y);
        }
    }
    return surface;
}

bool sprites_load(Sprites *sprites, SDL_Renderer *renderer) {
    sprites->renderer = renderer;
    for (int id = 0; id < SPRITE_COUNT; id++) {
        SDL_Surface *surface = paint_sprite((SpriteId)id);
        sprites->textures[id] = SDL_CreateTextureFromSurface(renderer, surface);
        SDL_FreeSurface(surface);
        if (!sprites->textures[id]) {
            return false;
        }
    }
    return SDL_SetTextureBlendMode(sprites->textures[SPRITE_GLOW], SDL_BLENDMODE_ADD) == 0;
}

void draw_texture(SDL_Renderer *renderer, SDL_Texture *texture, Vec centre, float size,
                  uint32_t tint, float opacity) {
    SDL_SetTextureColorMod(texture, (uint8_t)(tint >> 16), (uint8_t)(tint >> 8), (uint8_t)tint);
    SDL_SetTextureAlphaMod(texture, (uint8_t)(255 * fmaxf(0, fminf(opacity, 1))));
    SDL_RenderCopyF(renderer, texture, NULL,
                    &(SDL_FRect){centre.x - size / 2, centre.y - size / 2, size, size});
}
