// The game manager: the score, winning and losing, the torch's battery and the fireworks.
#ifndef GAME_MANAGER_H
#define GAME_MANAGER_H

#include "world.h"

#define BATTERY_SECONDS 120.0F
#define NIGHT_SECONDS 180

enum {
    BATTERY_BARS = 5,
    MAX_FIREWORKS = 3,
    MAX_HEARTS = 5,
};

typedef enum Outcome {
    PLAYING,
    WON, // lasted until dawn
    LOST,
} Outcome;

// The two buttons are true for the one frame in which they are pressed.
typedef struct Controls {
    Vec movement;
    bool toggle_torch;
    bool launch_firework;
} Controls;

typedef struct Manager {
    World *world;
    Outcome outcome;
    int frame;
    int score;
    int hearts;
    int fireworks;
    float battery_seconds;
    bool torch_on;
    float ghosts_due;
} Manager;

Manager manager_start(World *world);

// Advances one frame. Once the night is decided, it does nothing.
void manager_update(Manager *game, Controls input);

// Adds to each, up to its maximum.
void manager_supply(Manager *game, float battery_seconds, int fireworks, int hearts);

// One of six levels: BATTERY_BARS from 80% up, one fewer for each 20%, and 0 only when flat.
int manager_battery_level(const Manager *game);

#endif
