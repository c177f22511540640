#include "scene.h"

#include "font.h"

#define UNTINTED 0xFFFFFF

static void draw_sprite(const Sprites *sprites, SpriteId id, Vec at, float size, uint32_t tint,
                        float opacity) {
    draw_texture(sprites->renderer, sprites->textures[id], at, size, tint, opacity);
}

static void draw_beam(SDL_Renderer *renderer, const Player *player) {
    enum {
        SLICES = 16
    };
    const SDL_Vertex lamp = {{player->at.x, player->at.y}, {255, 226, 150, 190}, {0, 0}};
    SDL_Vertex triangle[3] = {lamp, lamp, lamp};
    for (int slice = 0; slice <= SLICES; slice++) {
        float angle = player->facing + TORCH_HALF_ANGLE * ((float)slice * 2 / SLICES - 1);
        Vec rim = vec_step(player->at, vec_at_angle(angle), TORCH_REACH * 1.1F);
        triangle[1] = triangle[2];
        triangle[2] = (SDL_Vertex){{rim.x, rim.y}, {255, 226, 150, 0}, {0, 0}};
        if (slice > 0) {
            SDL_RenderGeometry(renderer, NULL, triangle, 3, NULL, 0);
        }
    }
}

static void draw_pickups(const Sprites *sprites, weir_pool *pickups) {
    weir_pool_iter it = weir_pool_iterate(pickups);
    for (const Pickup *each; (each = weir_pool_next(&it));) {
        bool battery = each->kind == PICKUP_BATTERY;
        draw_sprite(sprites, SPRITE_GLOW, each->at, 80, battery ? 0x40FF80 : 0xFF8040, 0.5F);
        draw_sprite(sprites, battery ? SPRITE_BATTERY : SPRITE_FIREWORK, each->at, 20, UNTINTED, 1);
    }
}

static void draw_ghosts(const Sprites *sprites, weir_pool *ghosts) {
    weir_pool_iter it = weir_pool_iterate(ghosts);
    for (const Ghost *each; (each = weir_pool_next(&it));) {
        draw_sprite(sprites, SPRITE_GLOW, each->at, 90, 0x5070FF, each->lit ? 0.9F : 0.3F);
        draw_sprite(sprites, SPRITE_GHOST, each->at, 30, each->lit ? UNTINTED : 0x90A8FF,
                    each->lit ? 1 : 0.45F);
    }
}

static void draw_sparks(SDL_Renderer *renderer, weir_pool *sparks, bool trails) {
    weir_pool_iter it = weir_pool_iterate(sparks);
    for (const Spark *each; (each = weir_pool_next(&it));) {
        Vec tail = vec_step(each->at, each->velocity, trails ? -0.07F : 0);
        float brightness = fminf(each->seconds_left * 1.5F, 1);
        set_colour(renderer, each->colour, (uint8_t)(110 * brightness));
        SDL_RenderDrawLineF(renderer, tail.x, tail.y, each->at.x, each->at.y);
        set_colour(renderer, each->colour, (uint8_t)(255 * brightness));
        SDL_RenderFillRectF(renderer, &(SDL_FRect){each->at.x - 1, each->at.y - 1, 2, 2});
    }
}

void draw_scene(const Sprites *sprites, const Manager *game, bool spark_trails) {
    SDL_Renderer *renderer = sprites->renderer;
    const World *world = game->world;
    SDL_RenderCopy(renderer, sprites->textures[SPRITE_GROUND], NULL, NULL);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_ADD);
    draw_sprite(sprites, SPRITE_GLOW, world->player.at, 220, 0xFFD890, 0.3F);
    if (game->torch_on) {
        draw_beam(renderer, &world->player);
    }
    draw_pickups(sprites, world->pools[PICKUPS]);
    draw_ghosts(sprites, world->pools[GHOSTS]);
    draw_sparks(renderer, world->pools[SPARKS], spark_trails);
    draw_sprite(sprites, SPRITE_PLAYER, world->player.at, 30, UNTINTED, 1);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
}
