#include "world.h"

#define PLAYER_SPEED 150.0F
#define TURN_SPEED 7.0F
#define ROCKET_SPEED 420.0F
#define TOUCH_DISTANCE 22.0F
#define BURN_SECONDS 0.4F

enum {
    SPARKS_PER_SHELL = 2400
};

static const struct {
    const char *name;
    size_t size;
    size_t count;
} pool_specs[POOL_COUNT] = {
    [GHOSTS] = {"ghosts", sizeof(Ghost), 128},
    [SPARKS] = {"sparks", sizeof(Spark), 10000},
    [ROCKETS] = {"rockets", sizeof(Rocket), 3},
    [PICKUPS] = {"pickups", sizeof(Pickup), 6},
};

const char *world_pool_name(PoolId id) {
    return pool_specs[id].name;
}

// With no plan to go by, each pool is filled to its cap.
bool world_create(World *world, uint64_t seed, const weir_plan *plan) {
    *world = (World){.random = seed};
    for (int id = 0; id < POOL_COUNT; id++) {
        weir_pool_desc desc = {.name = pool_specs[id].name,
                               .object_size = pool_specs[id].size,
                               .order = WEIR_PACKED,
                               .max_live = pool_specs[id].count};
        size_t guess = plan->pool_count ? 0 : pool_specs[id].count;
        if (weir_pool_create_planned(&desc, plan, &world->pools[id]) != WEIR_OK ||
            weir_pool_prewarm(world->pools[id], guess, WEIR_NO_LIMIT) != WEIR_OK) {
            return false;
        }
    }
    world_reset(world);
    return true;
}

void world_reset(World *world) {
    for (int id = 0; id < POOL_COUNT; id++) {
        weir_pool_release_all(world->pools[id]);
    }
    world->player = (Player){.at = {FIELD_WIDTH / 2.0F, FIELD_HEIGHT / 2.0F}};
}

void world_destroy(World *world) {
    world_reset(world);
    for (int id = 0; id < POOL_COUNT; id++) {
        weir_pool_destroy(world->pools[id]);
    }
}

static Vec random_direction(World *world) {
    return vec_at_angle(random_between(&world->random, 0, FULL_TURN));
}

void world_spawn_ghost(World *world, float speed) {
    Ghost *fresh = weir_pool_get(world->pools[GHOSTS]);
    if (fresh) {
        Vec centre = {FIELD_WIDTH / 2.0F, FIELD_HEIGHT / 2.0F};
        *fresh = (Ghost){.at = vec_step(centre, random_direction(world), 580), .health = 1};
        fresh->speed = speed * random_between(&world->random, 0.7F, 1.3F);
        fresh->sway = random_between(&world->random, 0, FULL_TURN);
    }
}

void world_spawn_pickup(World *world, PickupKind kind) {
    Pickup *fresh = weir_pool_get(world->pools[PICKUPS]);
    if (fresh) {
        fresh->kind = kind;
        fresh->at.x = random_between(&world->random, 60, FIELD_WIDTH - 60);
        fresh->at.y = random_between(&world->random, 90, FIELD_HEIGHT - 60);
    }
}

// NULL if there is none.
static Ghost *nearest_ghost(const World *world, Vec to) {
    Ghost *nearest = NULL;
    weir_pool_iter it = weir_pool_iterate(world->pools[GHOSTS]);
    for (Ghost *each; (each = weir_pool_next(&it));) {
        if (!nearest || vec_distance(each->at, to) < vec_distance(nearest->at, to)) {
            nearest = each;
        }
    }
    return nearest;
}

bool world_launch_rocket(World *world) {
    Rocket *fresh = weir_pool_get(world->pools[ROCKETS]);
    if (fresh) {
        Vec heading = vec_at_angle(world->player.facing);
        *fresh = (Rocket){.at = world->player.at, .heading = heading, .fuse_seconds = 0.5F};
        const Ghost *target = nearest_ghost(world, vec_step(fresh->at, heading, 200));
        if (target) {
            fresh->target = weir_pool_handle_of(world->pools[GHOSTS], target);
        }
    }
    return fresh != NULL;
}

// Speeds are those of points on a sphere, seen from one side.
static void scatter_sparks(World *world, Vec at, int count, float speed, uint32_t colour) {
    for (Spark *fresh; count-- > 0 && (fresh = weir_pool_get(world->pools[SPARKS]));) {
        float depth = random_between(&world->random, -1, 1);
        float seen_speed = speed * sqrtf(1 - depth * depth);
        seen_speed *= random_between(&world->random, 0.9F, 1.05F);
        *fresh = (Spark){.at = at, .colour = colour};
        fresh->velocity = vec_step((Vec){0, 0}, random_direction(world), seen_speed);
        fresh->seconds_left = random_between(&world->random, 0.4F, 1.0F) * (0.6F + speed / 300);
    }
}

static void burst(World *world, Vec at) {
    static const uint32_t colours[] = {0xFF4060, 0x30C8FF, 0xFFB428, 0xB060FF, 0x40FF90};
    int first = (int)random_between(&world->random, 0, 5);
    scatter_sparks(world, at, SPARKS_PER_SHELL * 3 / 4, 480, colours[first]);
    scatter_sparks(world, at, SPARKS_PER_SHELL / 4, 250, colours[(first + 1) % 5]);
    weir_pool_iter it = weir_pool_iterate(world->pools[GHOSTS]);
    for (Ghost *each; (each = weir_pool_next(&it));) {
        each->health = vec_distance(each->at, at) < BLAST_RADIUS ? 0 : each->health;
    }
}

static void move_player(Player *player, Vec movement) {
    Vec direction = vec_toward((Vec){0, 0}, movement);
    if (vec_dot(direction, direction) > 0) {
        float turn = remainderf(atan2f(direction.y, direction.x) - player->facing, FULL_TURN);
        float most = TURN_SPEED * FRAME_SECONDS;
        player->facing += fmaxf(-most, fminf(turn, most));
    }
    Vec to = vec_step(player->at, direction, PLAYER_SPEED * FRAME_SECONDS);
    player->at =
        (Vec){fmaxf(16, fminf(to.x, FIELD_WIDTH - 16)), fmaxf(16, fminf(to.y, FIELD_HEIGHT - 16))};
}

static void update_rockets(World *world) {
    weir_pool_iter it = weir_pool_iterate(world->pools[ROCKETS]);
    for (Rocket *each; (each = weir_pool_next(&it));) {
        const Ghost *target = weir_pool_resolve(world->pools[GHOSTS], each->target);
        each->heading = target ? vec_toward(each->at, target->at) : each->heading;
        each->at = vec_step(each->at, each->heading, ROCKET_SPEED * FRAME_SECONDS);
        each->fuse_seconds -= FRAME_SECONDS;
        scatter_sparks(world, each->at, 6, 40, 0xFFD090);
        if (each->fuse_seconds <= 0) {
            burst(world, each->at);
            weir_pool_release(world->pools[ROCKETS], each);
        }
    }
}

static bool in_beam(const Player *player, Vec point) {
    return vec_distance(player->at, point) < TORCH_REACH &&
           vec_dot(vec_toward(player->at, point), vec_at_angle(player->facing)) >
               cosf(TORCH_HALF_ANGLE);
}

static void update_ghosts(World *world, bool torch_shines, WorldEvents *events) {
    weir_pool_iter it = weir_pool_iterate(world->pools[GHOSTS]);
    for (Ghost *each; (each = weir_pool_next(&it));) {
        each->lit = torch_shines && in_beam(&world->player, each->at);
        each->health -= each->lit ? FRAME_SECONDS / BURN_SECONDS : 0;
        each->sway += 2 * FRAME_SECONDS;
        Vec drift =
            vec_step(vec_toward(each->at, world->player.at), vec_at_angle(each->sway), 0.6F);
        each->at = vec_step(each->at, drift, each->speed * FRAME_SECONDS * (each->lit ? -0.5F : 1));
        bool banished = each->health <= 0;
        if (banished || vec_distance(each->at, world->player.at) < TOUCH_DISTANCE) {
            events->ghosts_banished += banished;
            events->touches += !banished;
            scatter_sparks(world, each->at, 60, 110, banished ? 0xA0D8FF : 0xFF3030);
            weir_pool_release(world->pools[GHOSTS], each);
        }
    }
}

static void update_sparks(weir_pool *sparks) {
    weir_pool_iter it = weir_pool_iterate(sparks);
    for (Spark *each; (each = weir_pool_next(&it));) {
        each->velocity = (Vec){each->velocity.x * 0.96F, each->velocity.y * 0.96F + 0.9F};
        each->at = vec_step(each->at, each->velocity, FRAME_SECONDS);
        each->seconds_left -= FRAME_SECONDS;
        if (each->seconds_left <= 0) {
            weir_pool_release(sparks, each);
        }
    }
}

static void collect_pickups(World *world, WorldEvents *events) {
    weir_pool_iter it = weir_pool_iterate(world->pools[PICKUPS]);
    for (Pickup *each; (each = weir_pool_next(&it));) {
        if (vec_distance(each->at, world->player.at) < TOUCH_DISTANCE) {
            events->pickups[each->kind]++;
            weir_pool_release(world->pools[PICKUPS], each);
        }
    }
}

WorldEvents world_update(World *world, Vec movement, bool torch_shines) {
    WorldEvents events = {0};
    move_player(&world->player, movement);
    update_rockets(world);
    update_ghosts(world, torch_shines, &events);
    update_sparks(world->pools[SPARKS]);
    collect_pickups(world, &events);
    return events;
}
