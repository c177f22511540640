// Whether the objects of a class ever die in this game, and what shows it.
#ifndef TOOL_LIFETIME_H
#define TOOL_LIFETIME_H

#include "csharp/syntax/program.h"

// Of a class that has several, the last counts.
typedef enum Fate {
    FATE_UNUSED,    // the game never makes one
    FATE_PERMANENT, // it is made once, and lives until the game ends
    FATE_LEFT_ONCE, // it goes with a scene that the game does not come back to
    FATE_UNKNOWN,   // the project does not show, or shows only that code destroys it once
    FATE_REPEATED,  // the game makes and destroys it again and again
} Fate;

static inline bool is_made_once(Fate fate) {
    return fate == FATE_PERMANENT || fate == FATE_LEFT_ONCE;
}

typedef struct Lifetime {
    Fate fate;
    bool is_spawned;      // code makes it again and again, and not only with its scene
    const char *evidence; // a sentence
    RelatedLines related;
} Lifetime;

// A class that is no component lives as those that make it do.
Lifetime lifetime_of(Program *program, const Class *class);

// Whether some call may load a scene a second time. True if the project has no scenes.
bool may_reload_a_scene(Program *program);

// How long what holds an object lasts, beside that object.
typedef enum Outliving {
    GOES_WITH_IT,
    MAY_OUTLIVE_IT,
    OUTLIVES_IT,
} Outliving;

// `evidence` gets a sentence, unless the holder outlives it.
Outliving compare_lives(Program *program, const Class *class, const Class *holder,
                        const char **evidence);

// The same for an object that is injected or looked up, and is NULL if it is a library's. It is
// taken to go with the class unless something shows otherwise.
Outliving compare_with_service(Program *program, const Class *class, Class *service);

#endif
