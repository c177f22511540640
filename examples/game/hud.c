#include "hud.h"

#include "font.h"

#define INK 0xE8ECF8
#define DIM 0x788098

static void draw_battery(SDL_Renderer *renderer, int level) {
    draw_box(renderer, (SDL_Rect){20, 18, 86, 30}, INK);
    draw_box(renderer, (SDL_Rect){106, 27, 5, 12}, INK);
    draw_box(renderer, (SDL_Rect){23, 21, 80, 24}, 0x0A121C);
    for (int bar = 0; bar < level; bar++) {
        draw_box(renderer, (SDL_Rect){27 + bar * 15, 24, 12, 18}, level > 1 ? 0x60E080 : 0xF0485C);
    }
}

static void draw_icons(const Sprites *sprites, SpriteId id, float x, int count, int slots) {
    for (int i = 0; i < slots; i++) {
        draw_texture(sprites->renderer, sprites->textures[id], (Vec){x + 34 * (float)i, 33}, 30,
                     0xFFFFFF, i < count ? 1 : 0.15F);
    }
}

void draw_hud(const Sprites *sprites, const Manager *game) {
    SDL_Renderer *renderer = sprites->renderer;
    draw_battery(renderer, manager_battery_level(game));
    draw_icons(sprites, SPRITE_FIREWORK, 146, game->fireworks, MAX_FIREWORKS);
    draw_icons(sprites, SPRITE_HEART, FIELD_WIDTH - 172, game->hearts, MAX_HEARTS);

    char text[96];
    int left = NIGHT_SECONDS - game->frame / FRAMES_PER_SECOND;
    SDL_snprintf(text, sizeof text, "Score %d   Dawn in %d:%02d", game->score, left / 60,
                 left % 60);
    draw_centred_text(renderer, (SDL_Point){FIELD_WIDTH / 2, 23}, 4, INK, text);
    SDL_snprintf(text, sizeof text, "Arrows move   F torch   Space firework   %zu sparks live",
                 weir_pool_get_counts(game->world->pools[SPARKS]).live);
    draw_text(renderer, (SDL_Point){20, FIELD_HEIGHT - 26}, 2, DIM, text);
    if (game->outcome != PLAYING) {
        draw_centred_text(renderer, (SDL_Point){FIELD_WIDTH / 2, 200}, 12, INK,
                          game->outcome == WON ? "You saw the dawn" : "The ghosts got you");
        draw_centred_text(renderer, (SDL_Point){FIELD_WIDTH / 2, 300}, 4, DIM, "R plays again");
    }
}
