// The scenes in which each load can be asked for, and those that it can bring in.
#ifndef TOOL_ROUTES_H
#define TOOL_ROUTES_H

#include "csharp/lifetime/lifetimes.h"

typedef enum Certainty {
    ROUTE_UNUSED, // a player never takes it
    ROUTE_ONCE,   // it is taken as the game starts, or as it ends
    ROUTE_POSSIBLE,
    ROUTE_SHOWN,
    CERTAINTY_COUNT,
} Certainty;

typedef struct Route {
    const Load *load; // NULL for one that must exist, but is not seen
    SceneSet from;
    SceneSet to;
    Certainty certainty;
    bool from_anywhere;
    bool is_often;        // it may be taken twice in one visit to a scene
    bool is_restart;      // the code's name says that it loads a scene again
    bool may_reach_first; // it does not name its scene, so that may be the first after all
} Route;

typedef struct Map {
    Program *program;
    const Scenes *scenes;
    size_t first; // the place of the scene that the game starts in; past the last if it is unknown
    ARRAY(Route) routes;
    SceneSet additive;
    SceneSet hosts;   // those that add another
    SceneSet entered; // by the game's start, or by a route that is seen
} Map;

Map map_of_scenes(Program *program);

#endif
