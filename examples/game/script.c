#include "script.h"

#define DANGER_DISTANCE 75.0F

static Vec nearest_pickup_or_centre(const World *world) {
    Vec goal = {FIELD_WIDTH / 2.0F, FIELD_HEIGHT / 2.0F};
    float nearest = INFINITY;
    weir_pool_iter it = weir_pool_iterate(world->pools[PICKUPS]);
    for (const Pickup *each; (each = weir_pool_next(&it));) {
        if (vec_distance(each->at, world->player.at) < nearest) {
            nearest = vec_distance(each->at, world->player.at);
            goal = each->at;
        }
    }
    return goal;
}

// Heads for the nearest pickup, steers round ghosts, and launches fireworks at crowds.
Controls script_controls(const Manager *game) {
    const World *world = game->world;
    Vec at = world->player.at;
    Vec ahead = vec_step(at, vec_at_angle(world->player.facing), 170);
    Vec movement = vec_toward(at, nearest_pickup_or_centre(world));
    // A corner is a trap, so the edges push back.
    movement.x += 30 / at.x - 30 / (FIELD_WIDTH - at.x);
    movement.y += 30 / at.y - 30 / (FIELD_HEIGHT - at.y);
    int near = 0;
    int in_front = 0;
    weir_pool_iter it = weir_pool_iterate(world->pools[GHOSTS]);
    for (const Ghost *each; (each = weir_pool_next(&it));) {
        float closeness = DANGER_DISTANCE / fmaxf(1, vec_distance(at, each->at));
        movement = vec_step(movement, vec_toward(each->at, at), 0.4F * powf(closeness, 4));
        near += vec_distance(at, each->at) < TORCH_REACH * (game->torch_on ? 1 : 0.7F);
        in_front += vec_distance(ahead, each->at) < BLAST_RADIUS;
    }
    bool sky_is_clear = weir_pool_get_counts(world->pools[ROCKETS]).live == 0;
    return (Controls){.movement = movement,
                      .toggle_torch = game->torch_on != (near > 0),
                      .launch_firework = sky_is_clear && in_front >= 7 - game->fireworks};
}
