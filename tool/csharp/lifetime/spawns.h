// Where code makes and destroys Unity objects, and which ones.
#ifndef TOOL_SPAWNS_H
#define TOOL_SPAWNS_H

#include "csharp/analysis/callers.h"
#include "csharp/analysis/wiring.h"

// One way in which a call comes to make an object. A helper that is handed prefabs has many.
typedef struct Spawn {
    Spot call;     // of Instantiate or AddComponent, in the engine's form or a framework's
    Spot asked_at; // the outermost call that says what to make. It may be `call`.

    // What it makes. One of these is set.
    UnityFile *prefab;
    const Wire *template; // it copies an object of a scene or of a prefab, which this field gives
    Class *class;         // a component, or an object that has one of this class or a subclass
    bool adds_component;
} Spawn;

// spawns.c

// Of Spawn: those that make a prefab.
const Pointers *spawns_of_prefab(Program *program, const UnityFile *prefab);

// Of Spawn: those that copy a script or a prefab's instance, as a part of a template.
Pointers spawns_of_resident(Program *program, const Resident *resident);

// Of Spawn: those of which only this class is known.
const Pointers *spawns_of_class(Program *program, const Class *class);

// Of UnityFile: the prefabs that an expression is shown to give. It is followed through variables,
// callers and loads by name, to the fields that scenes, prefabs and assets set.
Pointers prefabs_given_by(Judge *judge, const Node *expression);

// The class that a script attaches. NULL if it has none, or is in the cache of packages.
Class *attached_class(Program *program, UnityFile *script);

// Of Class: the project's components on a prefab, with those of the prefabs nested in it.
Pointers classes_on(Program *program, UnityFile *prefab);

// timing.c

typedef enum Pace {
    PACE_ONCE,       // as its starters begin their lives
    PACE_WHEN_EMPTY, // only while a member of its starters is null
    PACE_OFTEN,
} Pace;

typedef struct Timing {
    Pace pace;
    bool is_presumed;  // it is taken to run often only because no caller is seen
    bool is_doubtful;  // nothing in the project shows that it really runs again
    bool is_aside;     // only debugging code leads to it
    Pointers starters; // of Class. NULL stands for the game itself.
} Timing;

// How often code runs, and for which classes' objects.
Timing timing_of(Spot site);

// endings.c

#define KEEPER "DontDestroyOnLoad"

typedef enum Survival {
    GOES_WITH_SCENE,
    MAY_SURVIVE, // it depends on a field
    SURVIVES,
} Survival;

// What a class does to the life of its own GameObject, and of others.
typedef struct Endings {
    Survival survival;
    const Member *flag;   // the field on which that depends
    bool keeps_root;      // it keeps the top of its hierarchy, and not only its own GameObject
    Spot keeps_itself;    // the call of DontDestroyOnLoad, where there is one
    Pointers kept_fields; // of Member: those whose objects it keeps
    Spot destroys_itself; // other than as it starts, or as a second instance of a singleton
    Spots destroys_others;
} Endings;

const Endings *endings_of_class(Program *program, Class *class);

// A call that destroys an object through a variable of this class or of a base. Its node is NULL if
// there is none. Destroy(component) leaves the GameObject.
Spot destruction_of(Program *program, const Class *class, bool of_game_object);

// A call in the class of a spawn site that destroys other objects, and whether those seem to be the
// ones that it makes. Its node is NULL if there is none.
Spot destruction_by_maker(Spot making, bool *is_related);

// Whether what a call makes is given to DontDestroyOnLoad there.
bool is_kept_as_made(Spot call);

// keeping.c

// Whether an object of a scene or a prefab outlasts its scene. `keeper` gets the call that does it.
Survival survival_of(Program *program, const UnityFile *file, int64_t id, Spot *keeper);

#endif
