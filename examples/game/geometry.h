// Points on the field, and seeded chance.
#ifndef GAME_GEOMETRY_H
#define GAME_GEOMETRY_H

#include <math.h>
#include <stdint.h>

#define FIELD_WIDTH 960
#define FIELD_HEIGHT 540
#define FULL_TURN 6.2831853F

typedef struct Vec {
    float x, y;
} Vec;

static inline Vec vec_step(Vec from, Vec direction, float distance) {
    return (Vec){from.x + direction.x * distance, from.y + direction.y * distance};
}

static inline Vec vec_between(Vec from, Vec to) {
    return vec_step(to, from, -1);
}

static inline float vec_dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y;
}

static inline float vec_distance(Vec a, Vec b) {
    Vec between = vec_between(a, b);
    return sqrtf(vec_dot(between, between));
}

// A unit vector, or zero if the points are the same.
static inline Vec vec_toward(Vec from, Vec to) {
    float distance = vec_distance(from, to);
    return vec_step((Vec){0, 0}, vec_between(from, to), distance > 0 ? 1 / distance : 0);
}

static inline Vec vec_at_angle(float angle) {
    return (Vec){cosf(angle), sinf(angle)};
}

static inline float random_between(uint64_t *state, float low, float high) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (float)(*state >> 40) / (float)(1 << 24);
}

#endif
