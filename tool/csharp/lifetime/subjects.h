// Classes and files as a graph, in which each comes into the game by way of others.
#ifndef TOOL_SUBJECTS_H
#define TOOL_SUBJECTS_H

#include "csharp/lifetime/lifetimes.h"
#include "csharp/usage/settling.h"

// One way in which a subject comes into the game: once for each life of `from`, and for as long,
// unless the rest says otherwise.
typedef struct Way {
    struct Subject *from;
    Evidence kept; // it outlasts `from`
    Evidence made;
    Evidence remade;
    Evidence repeated;
    Evidence destroyed;
    Evidence doubt;
    Evidence with_any_scene;
    bool is_detached; // it is not destroyed when `from` is
} Way;

// A class, a class with its subclasses, or a scene, a prefab or an asset. With neither a class nor
// a file, it is the game itself.
typedef struct Subject {
    Vertex vertex;
    Class *class;
    bool is_family;
    UnityFile *file;

    Evidence end; // where code destroys it, whichever way it came
    bool may_be_in_unread_scene;
    Presence presence;
    ARRAY(Way) ways;
} Subject;

// presence.c

Subject *class_subject(Program *program, Class *class, bool is_family);
Subject *file_subject(Program *program, UnityFile *file);

// ways.c

// Fills in its ways, and what is known of its presence without them.
void explore(Program *program, Subject *subject);

// What keeps the project from showing that something is unused.
typedef struct Blind {
    const UnityFile *unread; // a scene or a prefab of the game
    bool loads_by_path;      // so any prefab may be in a bundle
} Blind;

const Blind *blind_spots(Program *program);

bool is_part_of_game(Program *program, const UnityFile *file);

void add_way(Program *program, Subject *subject, Way way);

void set_unplaced(Subject *subject, const char *doubt);

void set_lasting(Subject *subject, const char *why);

void add_making(Program *program, Subject *subject, Spot site, const char *verb, Way way);

void add_spawn(Program *program, Subject *subject, const Spawn *spawn);

// Returns how many there are.
size_t add_spawns_of_class(Program *program, Subject *subject, const Class *class, bool is_placed);

// Returns whether it is in any scene or prefab.
bool add_placements(Program *program, Subject *subject, const UnityFile *what);

Evidence end_of_class(Program *program, Class *class, bool of_game_object);

// class_ways.c and prefab_ways.c

// Nothing places or spawns it. That shows it to be unused only where every scene has been read.
void explain_absence(Program *program, Subject *subject);

void explore_component(Program *program, Subject *subject);
void explore_plain_class(Program *program, Subject *subject);
void explore_family(Program *program, Subject *subject);
void explore_prefab(Program *program, Subject *subject);

#endif
