#include "csharp/lifetime/routes.h"

// Words in the names of scenes that start the game, or that hold its services.
#define STARTING_SCENES                                                                            \
    "Boot Bootstrap Bootstrapper Init Initialization Startup Splash Preload Preloader Persistent " \
    "Managers"
#define MENU_SCENES "Menu Title Home Lobby"
#define RESTARTS "Restart Reload Retry Replay Reset Again Respawn"

static SceneSet only(const Map *map, size_t place) {
    SceneSet set = new_scene_set(map->program->arena, map->scenes);
    if (place < map->scenes->all.count) {
        add_scene(set, place);
    }
    return set;
}

static SceneSet none(const Map *map) {
    return only(map, map->scenes->all.count);
}

static void add_used(const Map *map, SceneSet to, const uint64_t *from) {
    for (size_t i = 0; i < map->scenes->words; i++) {
        to[i] |= from[i] & map->scenes->used[i];
    }
}

static SceneSet unread_scenes(const Map *map) {
    SceneSet unread = none(map);
    EACH_SCENE(place, map->scenes, map->scenes->used) {
        if (is_unread_scene(map->program, map->scenes->all.items[place])) {
            add_scene(unread, place);
        }
    }
    return unread;
}

static bool is_one_off_screen(const char *class) {
    return (has_word(class, "Wizard") && has_word(class, "Setup Install Startup Config")) ||
           (has_word(class, "First") && has_word(class, "Run Launch Time")) ||
           (has_word(class, "Crash Fatal") &&
            has_word(class, "Report Reporter Screen Window Error"));
}

// A set-up wizard, a crash screen and the game's end are each met once, and in the first scene if
// they can be there.
static bool is_one_off(Spot site, const Frequency *start) {
    return is_one_off_screen(site.judge->class->name) || is_one_off_screen(start->owner->name) ||
           same(name_of(start->cause.node), "OnApplicationQuit");
}

static bool roams(const Presence *presence) {
    return presence->lasting.clause || presence->is_unplaced;
}

// Code runs where both its own object and the one that starts it are. NULL if either is unused.
static const Presence *place_of_start(const Map *map, Spot site, const Frequency *start) {
    const Presence *starter = presence_of(map->program, starter_of(start), true);
    if (!starter->is_used || in_static_member(site.node) || !is_ever_component(site.judge->class)) {
        return starter->is_used ? starter : NULL;
    }
    const Presence *own = presence_of(map->program, site.judge->class, true);
    bool is_narrower =
        !roams(own) && (roams(starter) || count_scenes(map->scenes, own->homes) <
                                              count_scenes(map->scenes, starter->homes));
    return !own->is_used ? NULL : is_narrower ? own : starter;
}

// No animation event can call a static method, and a library's component is seldom spawned by name.
static bool is_left_over(Spot site, const Frequency *start, bool is_lost) {
    const Node *root = member_around(start->cause.node);
    if (is_doubtful_start(start) && !child_of_kind(root, N_ATTRIBUTES)) {
        return (is_lost && is_ever_component(start->owner)) || in_static_member(root);
    }
    return is_lost && part_around(site.judge, site.node)->script->third_party;
}

// `routes` has one for each Certainty.
static void add_origins(const Map *map, const Load *load, const Frequency *start, Route *routes) {
    const Presence *place = place_of_start(map, load->site, start);
    if (!place) {
        return;
    }
    bool is_often = pace_of(start) != PACE_ONCE || place->repeated.clause;
    bool has_first = map->first < map->scenes->all.count;
    bool is_in_first = has_first && (place->lasting.clause || has_scene(place->homes, map->first));
    bool is_rare = is_one_off(load->site, start);
    bool is_at_start =
        (is_rare && is_in_first) || (!is_often && place->lasting.clause && has_first);
    bool is_lost = place->is_unplaced && !map->scenes->unread;
    Route *route =
        &routes[start->is_aside || place->is_stray || is_left_over(load->site, start, is_lost)
                    ? ROUTE_UNUSED
                : is_at_start || is_rare              ? ROUTE_ONCE
                : is_doubtful_start(start) || is_lost ? ROUTE_POSSIBLE
                                                      : ROUTE_SHOWN];
    route->from = route->from ? route->from : none(map);
    route->is_often |= is_often && !is_rare;
    route->is_restart |= has_word(name_of(member_around(load->site.node)), RESTARTS) ||
                         has_word(name_of(start->cause.node), RESTARTS);
    if (is_at_start) {
        add_scene(route->from, map->first);
    } else {
        route->from_anywhere |= roams(place);
        add_used(map, route->from, roams(place) ? map->scenes->used : place->homes);
    }
}

// A scene that is there to start the game is loaded or unloaded only by a call that names it alone.
// Nor does a scene unload the code that unloads scenes.
static void narrow_targets(const Map *map, Route *route) {
    const Scenes *scenes = map->scenes;
    const Load *load = route->load;
    bool is_vague = !load->scene || load->modes == UNLOAD;
    bool has_one_origin = count_scenes(scenes, route->from) == 1;
    EACH_SCENE(place, scenes, route->to) {
        const char *name = file_name(((const UnityFile *)scenes->all.items[place])->path);
        if ((is_vague && place == map->first && !has_word(name, MENU_SCENES)) ||
            has_word(name, STARTING_SCENES) ||
            (load->modes != LOAD_SINGLE && has_one_origin && has_scene(route->from, place))) {
            remove_scene(route->to, place);
        }
    }
}

static void add_route(Map *map, Route route) {
    if (route.load->modes != UNLOAD) {
        add_used(map, map->entered, route.to);
    }
    if (route.load->modes & LOAD_ADDITIVE) {
        add_used(map, map->additive, route.to);
        add_used(map, map->hosts, route.from);
    }
    PUSH(map->program->arena, &map->routes, route);
}

// The target depends on the scene that it is asked for in, so each of those has its own route.
static void add_relative_routes(Map *map, Route route) {
    const Scenes *scenes = map->scenes;
    const uint64_t *origins = route.from;
    route.from_anywhere = false;
    for (size_t i = 1; i < scenes->in_build.count; i++) {
        size_t place = place_of_scene(scenes, scenes->in_build.items[i - 1]);
        if (has_scene(origins, place)) {
            route.from = only(map, place);
            route.to = only(map, place_of_scene(scenes, scenes->in_build.items[i]));
            add_route(map, route);
        }
    }
}

static void add_targets(Map *map, Route route) {
    const Scenes *scenes = map->scenes;
    const Load *load = route.load;
    // Each scene that has the script sets its field for itself.
    const UnityFile *setter = load->field ? load->field->file : NULL;
    if (setter && setter->kind == FILE_SCENE && !route.from_anywhere &&
        has_scene(route.from, place_of_scene(scenes, setter))) {
        route.from = only(map, place_of_scene(scenes, setter));
    }
    if (load->is_next_scene) {
        add_relative_routes(map, route);
        return;
    }
    route.to = load->scene ? only(map, place_of_scene(scenes, load->scene)) : none(map);
    // Without build settings, a scene that is named but is not here may lead anywhere.
    bool is_absent =
        !load->scene && !load->is_any_scene && !load->is_own_scene && !scenes->in_build.count;
    if (load->is_any_scene || load->is_own_scene || is_absent) {
        add_used(map, route.to, load->is_own_scene ? route.from : scenes->used);
    }
    route.certainty = is_absent ? MIN(route.certainty, ROUTE_POSSIBLE) : route.certainty;
    if (scenes->in_build.count && count_scenes(scenes, scenes->used) > 1 &&
        (load->is_own_scene
             ? route.from_anywhere
             : load->is_any_scene || (load->is_one_of_many && load->modes != LOAD_SINGLE))) {
        route.may_reach_first = has_scene(route.to, map->first) && load->modes == LOAD_SINGLE;
        narrow_targets(map, &route);
    }
    add_route(map, route);
}

static void add_routes_of(Map *map, const Load *load) {
    Route routes[CERTAINTY_COUNT] = {{0}};
    Starts starts = load->site.node ? surest_starts(load->site) : (Starts){0};
    EACH(start, &starts) {
        add_origins(map, load, start, routes);
    }
    if (!load->site.node) {
        routes[ROUTE_SHOWN] = (Route){
            .from = map->scenes->used, .from_anywhere = true, .is_often = true, .is_restart = true};
    }
    for (Certainty certainty = 0; certainty < CERTAINTY_COUNT; certainty++) {
        routes[certainty].load = load;
        routes[certainty].certainty = certainty;
        if (routes[certainty].from) {
            add_targets(map, routes[certainty]);
        }
    }
}

// A first scene that waits for the player may be the target of a load that names none.
static void add_routes_to_first(Map *map) {
    bool moves_on = has_word(file_name(((const UnityFile *)map->scenes->in_build.items[0])->path),
                             STARTING_SCENES " Load Loading Loader Intro Logo");
    EACH(route, &map->routes) {
        moves_on |= !route->is_often && has_scene(route->from, map->first);
    }
    for (size_t i = 0, count = map->routes.count; !moves_on && i < count; i++) {
        Route route = map->routes.items[i];
        if (route.may_reach_first) {
            route.to = only(map, map->first);
            route.certainty = MIN(route.certainty, ROUTE_POSSIBLE);
            add_route(map, route);
        }
    }
}

static void add_unseen_route(Map *map, SceneSet from, SceneSet to) {
    PUSH(map->program->arena, &map->routes,
         (Route){.certainty = ROUTE_POSSIBLE, .from = from, .to = to});
}

Map map_of_scenes(Program *program) {
    const Scenes *scenes = scenes_of(program);
    Map map = {.program = program,
               .scenes = scenes,
               .first = scenes->in_build.count ? place_of_scene(scenes, scenes->in_build.items[0])
                                               : scenes->all.count};
    map.additive = none(&map);
    map.hosts = none(&map);
    map.entered = only(&map, map.first);
    EACH(load, &scenes->loads) {
        add_routes_of(&map, load);
    }
    if (scenes->in_build.count) {
        add_routes_to_first(&map);
    }
    // Something must load each scene of the build, and a scene that is unread may load any.
    SceneSet unexplained = none(&map);
    SceneSet later = none(&map);
    EACH(scene, &scenes->in_build) {
        size_t place = place_of_scene(scenes, *scene);
        if (!has_scene(map.entered, place) && !is_sample(*scene)) {
            add_scene(unexplained, place);
        }
        if (place != map.first) {
            add_scene(later, place);
        }
    }
    add_unseen_route(&map, later, unexplained);
    add_unseen_route(&map, unread_scenes(&map), later);
    return map;
}
