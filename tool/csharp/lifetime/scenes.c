// Which scenes the game leaves, and which it comes back to.
#include "csharp/lifetime/routes.h"
#include "csharp/usage/settling.h"

// What is found of one scene.
typedef struct Visits {
    const Route *leaving;
    const Route *returning;
    Certainty certainty; // of the return
    size_t entrances;    // the classes that can bring it in
    const Class *last_entrance;
} Visits;

static bool overlap(const Scenes *scenes, const uint64_t *a, const uint64_t *b) {
    uint64_t shared = 0;
    for (size_t i = 0; i < scenes->words; i++) {
        shared |= a[i] & b[i];
    }
    return shared != 0;
}

static bool brings_in(const Route *route) {
    return !route->load || route->load->modes != UNLOAD;
}

// A single load takes away every scene that is open beside the one that asks for it.
static void note_leaving(const Map *map, const Route *route, Visits *visits) {
    const Scenes *scenes = map->scenes;
    bool is_single = route->load->modes & LOAD_SINGLE;
    bool takes_all = is_single && overlap(scenes, route->from, map->additive);
    bool takes_additive = is_single && route->is_often && overlap(scenes, route->from, map->hosts);
    EACH_SCENE(place, scenes, scenes->used) {
        bool leaves = takes_all || (takes_additive && has_scene(map->additive, place)) ||
                      (is_single && has_scene(route->from, place)) ||
                      (!brings_in(route) && has_scene(route->to, place));
        if (leaves &&
            (!visits[place].leaving || visits[place].leaving->certainty < route->certainty)) {
            visits[place].leaving = route;
        }
    }
}

static void count_entrances(const Map *map, const Route *route, Visits *visits) {
    const Class *class = route->load->site.node ? route->load->site.judge->class : NULL;
    EACH_SCENE(place, map->scenes, route->to) {
        visits[place].entrances += visits[place].last_entrance != class;
        visits[place].last_entrance = class;
    }
}

// The route to cite is one that names the scene, if there is one.
static int clarity_of(const Route *route) {
    return !route->load ? 0 : route->load->is_any_scene ? 1 : 2;
}

// Whether that made the return more certain.
static bool note_return(Visits *visits, const Route *route, Certainty certainty) {
    bool is_news = certainty >= ROUTE_POSSIBLE && certainty > visits->certainty;
    if (is_news || (visits->returning && certainty == visits->certainty &&
                    clarity_of(route) > clarity_of(visits->returning))) {
        visits->returning = route;
        visits->certainty = certainty;
    }
    return is_news;
}

// Code that is in many scenes and loads one of them is more often the way in than a reload.
static Certainty certainty_of_reload(const Map *map, const Route *route, const Visits *visits,
                                     size_t place) {
    if (route->load->is_own_scene || route->is_restart || place == map->first ||
        count_scenes(map->scenes, route->from) == 1) {
        return route->certainty;
    }
    return MIN(route->certainty, visits->entrances > 1 ? ROUTE_POSSIBLE : ROUTE_ONCE);
}

static void find_reloads(const Map *map, const Route *route, Visits *visits) {
    bool adds_again = route->is_often && (route->load->modes & LOAD_ADDITIVE);
    EACH_SCENE(place, map->scenes, route->to) {
        if (adds_again) {
            note_return(&visits[place], route, route->certainty);
        } else if (has_scene(route->from, place)) {
            note_return(&visits[place], route,
                        certainty_of_reload(map, route, &visits[place], place));
        }
    }
}

// Scenes and routes are the vertices of one graph. A route into a scene closes a circle if it can
// be taken from another scene that the first one leads to.
static void find_circles(const Map *map, Certainty least, Visits *visits) {
    const Scenes *scenes = map->scenes;
    Arena scratch = {0};
    Vertex *places =
        arena_alloc(&scratch, (scenes->all.count + map->routes.count) * sizeof *places);
    Vertex *routes = places + scenes->all.count;
    for (size_t i = 0; i < map->routes.count; i++) {
        const Route *route = &map->routes.items[i];
        if (route->certainty < least || !brings_in(route) ||
            (route->load && route->load->is_own_scene)) {
            continue;
        }
        EACH_SCENE(place, scenes, route->from) {
            PUSH(&scratch, &places[place].needs, &routes[i]);
        }
        EACH_SCENE(place, scenes, route->to) {
            PUSH(&scratch, &routes[i].needs, &places[place]);
        }
    }
    for (size_t i = 0; i < map->routes.count; i++) {
        const Route *route = &map->routes.items[i];
        settle(&scratch, &routes[i], &(Solver){0});
        size_t origins = 0;
        EACH_SCENE(place, scenes, route->from) {
            origins += places[place].group == routes[i].group;
        }
        EACH_SCENE(place, scenes, route->to) {
            if (places[place].group == routes[i].group && origins > has_scene(route->from, place)) {
                note_return(&visits[place], route, least);
            }
        }
    }
    arena_free(&scratch);
}

// A scene that another adds as it starts comes back whenever that one does.
static void find_added_again(const Map *map, Visits *visits) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        EACH(route, &map->routes) {
            if (!route->load || !(route->load->modes & LOAD_ADDITIVE)) {
                continue;
            }
            Certainty best = 0;
            EACH_SCENE(place, map->scenes, route->from) {
                best = visits[place].leaving ? MAX(best, visits[place].certainty) : best;
            }
            EACH_SCENE(place, map->scenes, route->to) {
                has_changed |= note_return(&visits[place], route, MIN(best, route->certainty));
            }
        }
    }
}

static SceneFate fate_by(const Map *map, Fate fate, const Route *route, const char *verb) {
    Evidence evidence = route->load->place;
    evidence.clause = arena_printf(map->program->arena, "%s %s", evidence.clause, verb);
    return (SceneFate){fate, evidence};
}

static SceneFate judge_scene(const Map *map, size_t place, const Visits *visits) {
    const UnityFile *scene = map->scenes->all.items[place];
    const Route *back = visits->returning;
    if (table_get(&map->program->project->permanent_scenes, scene->path)) {
        return (SceneFate){FATE_PERMANENT, {.clause = "the settings call permanent"}};
    }
    if (visits->leaving && back && visits->certainty == ROUTE_SHOWN &&
        visits->leaving->certainty == ROUTE_SHOWN) {
        return fate_by(map, FATE_REPEATED, back,
                       back->load->is_any_scene ? "can load again" : "loads again");
    }
    if (visits->leaving && back && back->load) {
        return fate_by(map, FATE_UNKNOWN, back, "may load again");
    }
    if (map->scenes->in_build.count && !has_scene(map->entered, place)) {
        return (SceneFate){FATE_UNKNOWN, {.clause = "no script is seen to load"}};
    }
    if (visits->leaving && back) {
        return (SceneFate){FATE_UNKNOWN,
                           {.clause = "may be loaded again by code that is not seen"}};
    }
    return visits->leaving
               ? fate_by(map, FATE_LEFT_ONCE, visits->leaving, "unloads and nothing loads again")
               : (SceneFate){FATE_PERMANENT, {.clause = "nothing unloads"}};
}

static SceneFate *judge_scenes(Program *program) {
    Map map = map_of_scenes(program);
    size_t count = map.scenes->all.count;
    Visits *visits = arena_alloc(program->arena, count * sizeof *visits);
    EACH(route, &map.routes) {
        if (route->load && route->certainty > ROUTE_UNUSED) {
            note_leaving(&map, route, visits);
            count_entrances(&map, route, visits);
        }
    }
    find_circles(&map, ROUTE_SHOWN, visits);
    find_circles(&map, ROUTE_POSSIBLE, visits);
    EACH(route, &map.routes) {
        if (route->load && brings_in(route)) {
            find_reloads(&map, route, visits);
        }
    }
    find_added_again(&map, visits);
    SceneFate *fates = arena_alloc(program->arena, count * sizeof *fates);
    for (size_t i = 0; i < count; i++) {
        fates[i] = judge_scene(&map, i, &visits[i]);
    }
    return fates;
}

const SceneFate *fate_of_scene(Program *program, size_t place) {
    Lifetimes *lifetimes = lifetimes_of(program);
    if (!lifetimes->scene_fates) {
        lifetimes->scene_fates = judge_scenes(lifetimes->program);
    }
    return &lifetimes->scene_fates[place];
}

bool may_reload_a_scene(Program *program) {
    const Scenes *scenes = scenes_of(program);
    bool found = !scenes->all.count;
    for (size_t place = 0; !found && place < scenes->all.count; place++) {
        const SceneFate *scene = fate_of_scene(program, place);
        found = scene->fate >= FATE_UNKNOWN && scene->evidence.path;
    }
    return found;
}
