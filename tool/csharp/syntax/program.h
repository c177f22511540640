// A project's scripts, parsed only as they are needed and each once, and its classes as wholes.
#ifndef TOOL_PROGRAM_H
#define TOOL_PROGRAM_H

#include "csharp/syntax/logic.h"
#include "csharp/syntax/script.h"
#include "unity/project.h"

// A class with all its parts and bases.
typedef struct Class {
    const char *name;
    ARRAY(TypePart *) parts; // its own first, then each base's
    size_t own_parts;
    unsigned traits;
    bool is_abstract;
    bool has_subclass; // among those that have been asked for
    bool complete; // all of it that has source was read. TRAIT_UNKNOWN_BASE says if some has none.
    struct Program *program;
    Pointers varying;         // the files with branches that bear on it
    Pointers in_builds;       // once class_in_each_build is asked
    struct Class *first_form; // once first_form_of is asked
    Component *component;     // once it has been judged
    struct ClassFacts *facts; // what the rules remember of it
} Class;

// Where a file's script is parsed. The file gets it only when it is loaded.
typedef struct ScriptSlot {
    Script script;
    Once parsing;
    size_t size;      // of its text
    bool is_attached; // a scene or prefab is known to have it
} ScriptSlot;

typedef struct BuildCache {
    ScriptSlot *slots;   // for each file
    Table programs;      // by their symbols
    Table plans;         // of Builds, by the paths of the scripts that they are for
    Table files_by_word; // once `has_words`
    bool has_words;
    struct Codebase *codebase;
    struct Program *first; // that of program_open

    // What the analyses remember of the whole project.
    struct CallIndex *calls;
    struct SpawnIndex *spawns;
    struct Lifetimes *lifetimes;
    Table library_calls; // what the rules have found, by name
    Table library_calls_by_method;
    bool has_tween_settings;
    const char *tween_safe_mode; // as DOTween's settings have it, or NULL
} BuildCache;

// The project as one build has it. That of program_open has the first reading of every script.
typedef struct Program {
    Arena *arena;
    Project *project;
    Table files_by_type;      // a guess, from a search for "class NAME" and the like
    Pointers with_bases;      // the files that may declare a class with a base, or a partial one
    Table task_names;         // likewise, the methods that may return a task
    Table files_by_base;      // likewise, by each name in a list of bases
    Table files_by_extension; // likewise, by the name of each extension method
    Pointers without_text;    // the files that may declare anything, since none of it can be read
    size_t base_depth;

    const Build *build; // NULL in that of program_open
    Memo scripts;       // with a build, by file. Without, each file has its own.
    Memo classes;       // what find_class has found
    BuildCache *cache;  // shared by all
} Program;

// index.c. Leaves out Editor and test code.
void program_open(Program *program, Project *project);

// loading.c

// Parses these files, and those of their bases and other parts, on all threads.
void program_load(Program *program, const Pointers *files);

// Has idle cores parse the scripts that are likeliest to be loaded, until the job is stopped. That
// changes nothing but how long program_load takes.
Job *program_parse_ahead(Program *program);

// program.c

// A loaded file's script.
Script *script_of(Program *program, UnityFile *file);

Class *class_of(Program *program, TypePart *part);

// The project's class for a type or an expression that names one, as seen from `from`; or NULL.
Class *find_class(Program *program, const TypePart *from, const Node *type);

// The class that Unity attaches for a loaded script, which may be NULL; or NULL.
Class *class_of_script(Program *program, UnityFile *file);

// The most derived member of that name, or NULL.
const Member *find_member(const Class *class, const char *name);

// suspects.c. Loads each script that cannot be read or looks as if it is not C#, outside the cache
// of packages. That costs far less than parsing them all.
void program_load_suspects(Program *program);

// words.c

// The scripts whose text has this whole word, by path. It leaves out Editor and test code, and the
// cache of packages.
const Pointers *files_with_word(Program *program, const char *word);

// The same for any of `words`, which are separated by spaces.
Pointers files_with_any_word(Program *program, const char *words);

// builds.c

// The classes that a loaded script declares in any build, each as the first to have it does.
Pointers classes_in(Program *program, const Script *script);

// The class as the first build to have it does.
Class *first_form_of(const Class *class);

// The class as builds with different symbols have it, each in a program of its own. Where no #if
// bears on it, that is the class alone.
const Pointers *class_in_each_build(Class *class);

#endif
