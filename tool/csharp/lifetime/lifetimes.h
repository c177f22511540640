// What the files of this folder share.
#ifndef TOOL_LIFETIMES_H
#define TOOL_LIFETIMES_H

#include "csharp/lifetime/lifetime.h"
#include "csharp/lifetime/spawns.h"
#include "csharp/usage/frequency.h"

// Nothing destroys a plain object, so the place that makes it is the evidence of its end too.
#define MADE_BY "is made by"

// Something that the project shows. A zeroed one is absent.
typedef struct Evidence {
    const char *clause; // it follows a class's name: "is spawned by Spawner.cs:40"
    const char *path;   // may be NULL
    uint32_t line;
    bool is_doubtful; // it rests on code that may never run, or that may act on other objects
} Evidence;

static inline bool is_surer(Evidence a, Evidence b) {
    return a.clause && (!b.clause || (b.is_doubtful && !a.is_doubtful));
}

static inline Evidence first_of(Evidence a, Evidence b) {
    return is_surer(b, a) ? b : a;
}

// One bit for each scene of the project.
typedef uint64_t *SceneSet;

// How the objects of one class, or the instances of one file, come to be in the game.
typedef struct Presence {
    bool is_used;
    bool is_unplaced;   // nothing shows where it, or what makes it, is
    bool is_stray;      // it is only on a prefab that nothing is seen to use
    bool is_kept;       // it outlasts scenes itself, and is not merely made by something that does
    SceneSet homes;     // the scenes that it goes with
    Evidence lasting;   // it does not go with any one scene
    Evidence made;      // once for each life of something else
    Evidence remade;    // whenever it has gone
    Evidence repeated;  // again and again
    Evidence destroyed; // before its scene goes
    Evidence doubt;     // it may be made in a way that cannot be followed
    Evidence with_any_scene; // it may go with whichever scene is open
    // The two ends of one way in which it is made and destroyed again and again.
    Evidence cycle_start;
    Evidence cycle_end;
} Presence;

typedef struct SceneFate {
    Fate fate;
    Evidence evidence; // its clause follows "which"
} SceneFate;

typedef struct Lifetimes {
    Program *program;

    // endings.c
    Table endings;
    Table kept_objects;
    Table destructions; // once `has_destructions`
    bool has_destructions;

    // loads.c and scenes.c
    Table enums;
    struct Scenes *scenes;
    SceneFate *scene_fates;

    // presence.c and lifetime.c
    Table subjects;
    const struct Blind *blind;
    Table verdicts;

    // services.c
    Table services;
} Lifetimes;

// lifetime.c

Lifetimes *lifetimes_of(Program *program);

// `verb` and then the file and line: "is spawned by Spawner.cs:40".
Evidence evidence_at(const char *verb, Spot site);

// Whether a path is in a folder of samples, demos or tests.
bool is_sample(const UnityFile *file);

// Whether the game makes a class, or one that derives from it.
bool is_in_the_game(const Class *class);

// timing.c

// The paths to a site that are surest to run in play. There is at least one.
Starts surest_starts(Spot site);

Pace pace_of(const Frequency *start);

// Whether it is a function that nothing calls, in a project whose scenes show what buttons call.
bool is_doubtful_start(const Frequency *start);

// The class for whose objects a path runs, or NULL for the game itself.
Class *starter_of(const Frequency *start);

// loads.c

typedef enum LoadMode {
    LOAD_SINGLE = 1 << 0,
    LOAD_ADDITIVE = 1 << 1,
    UNLOAD = 1 << 2,
} LoadMode;

typedef struct Load {
    unsigned modes;
    const UnityFile *scene; // NULL if it is not known, or not in the project
    bool is_any_scene;      // it is not known
    bool is_own_scene;      // it is the active one, or the caller's
    bool is_next_scene;     // it follows that one in the build settings
    bool is_one_of_many;    // the same call may be given another
    const Wire *field;      // that names the scene, or NULL
    Spot site;              // its node is NULL where a library does the loading
    Evidence place;         // its clause is the file and line alone
} Load;

typedef struct Scenes {
    Pointers all; // of UnityFile, by path. A scene's place here is its bit.
    Table places; // of an item of `all`, by path
    Table absent; // of UnityFile, by name: those of the build that are not among its own files
    size_t words; // in a SceneSet
    Pointers in_build;
    ARRAY(Load) loads;
    SceneSet used;
    bool has_only_samples;   // or at least starts in one
    const UnityFile *unread; // one of those that could not be read, or NULL
} Scenes;

const Scenes *scenes_of(Program *program);
bool is_unread_scene(Program *program, const UnityFile *scene);
size_t place_of_scene(const Scenes *scenes, const UnityFile *scene);

static inline SceneSet new_scene_set(Arena *arena, const Scenes *scenes) {
    return arena_alloc(arena, scenes->words * sizeof(uint64_t));
}

static inline bool has_scene(const uint64_t *set, size_t place) {
    return (set[place / 64] >> (place % 64)) & 1;
}

static inline void add_scene(SceneSet set, size_t place) {
    set[place / 64] |= (uint64_t)1 << (place % 64);
}

static inline void remove_scene(SceneSet set, size_t place) {
    set[place / 64] &= ~((uint64_t)1 << (place % 64));
}

// The first of a set at or after a place. Past the last scene if there is none.
static inline size_t next_scene(const Scenes *scenes, const uint64_t *set, size_t place) {
    while (place < scenes->all.count && !has_scene(set, place)) {
        place += set[place / 64] ? 1 : 64 - (place % 64);
    }
    return place;
}

#define EACH_SCENE(place, scenes, set)                                                             \
    for (size_t place = next_scene(scenes, set, 0); (place) < (scenes)->all.count;                 \
         (place) = next_scene(scenes, set, (place) + 1))

static inline size_t count_scenes(const Scenes *scenes, const uint64_t *set) {
    size_t count = 0;
    for (size_t i = 0; i < scenes->words; i++) {
        count += (size_t)__builtin_popcountll(set[i]);
    }
    return count;
}

// scenes.c

const SceneFate *fate_of_scene(Program *program, size_t place);

// presence.c

// With `family`, of its subclasses too. NULL stands for the game itself.
const Presence *presence_of(Program *program, Class *class, bool family);

#endif
