// Where the whole project uses a name or a member. Scripts are parsed only as they are needed.
#ifndef TOOL_MENTIONS_H
#define TOOL_MENTIONS_H

#include "csharp/analysis/escapes.h"

// What has been worked out about the whole project. Each part is filled in when it is first wanted.
typedef struct Codebase {
    Program *program; // with the first reading of every script
    Table judges;
    Table names[2]; // of Spots, without and with third-party code
    Table by_owner; // of Spot, by a member's name and its class's
    Table uses;
    Memo frequencies;
    Pointers instantiations;
    Table *spawns; // those, filed for judging
    Table *spawn_frequencies;
    Table own_ends;
    Table particle_ends;
    Table *makings;
    struct Pools *pools;
    struct Sweeping *sweeping;
    bool has_scenes;
} Codebase;

Codebase *codebase_of(const Program *program);

// A judge of the class that a part belongs to. It reports nothing.
Judge *judge_of_part(Program *program, TypePart *part);

// The same as `other`, but what it finds goes to the judge that reports.
Judge *seen_from(Judge *reporting, const Judge *other);

// The same in every build.
static inline const char *class_key(const Class *class) {
    return class->parts.items[0]->full_name;
}

// Whether a class is another or derives from it, whichever builds they are of.
bool is_kind_of(const Class *class, const Class *base);

// Whether no object can be of both classes.
bool are_unrelated(const Class *a, const Class *b);

static inline const char *path_at(Spot spot) {
    return part_around(spot.judge, spot.node)->script->path;
}

// Such as "Gun.cs:40".
const char *line_of(Spot spot);

// The judges of the types in the scripts that have one of `words`. Each part has its own entry.
typedef struct Declared {
    Judge *judge;
    TypePart *part;
} Declared;

typedef ARRAY(Declared) Declarations;

Declarations parts_with_words(Codebase *codebase, const char *words, bool third_party);

// The whole expression that an identifier ends, or NULL if it declares something or is a type. For
// the type of a creation, it is the creation.
const Node *expression_named_by(const Node *identifier);

// Every expression in the team's own code that ends in this name.
const Spots *spots_named(const Program *program, const char *name);

typedef struct Uses {
    Spots sure;     // of the member, or of one that it overrides or implements
    Spots possible; // of its name, on something whose type is unknown
    bool are_all;   // or else there are too many to list
} Uses;

const Uses *uses_in_project(const Judge *judge, const Member *member);

// The member that a name, an access or the left side in an object's initialiser stands for.
const Member *member_named_at(const Judge *judge, const Node *expression);

// The expressions that call or name a method, a constructor or a local function, or that run one of
// the accessors of a property. Those of a call are the calls themselves.
Spots callers_in_project(Judge *judge, const Node *function);

// What a call gives for a parameter of the method that it runs; or NULL.
const Node *argument_at_call(const Node *call, const Node *parameter);

// The function, accessor, property or field whose code a node is.
const Node *code_around(const Node *node);

// Some code, or NULL if it is too long to search again for each node in it.
static inline const Node *short_code(const Node *code) {
    enum {
        LONGEST = 4000
    };
    return code && code->size <= LONGEST ? code : NULL;
}

// Files an item for the judge of the class that `spot` is in. If that is no component, it may never
// be judged, so the item goes to the class of `fallback`.
void file_for_judging(Table *table, Spot spot, Spot fallback, const void *item);

// Those filed for a class, or for one of its bases.
Pointers filed_for(const Judge *judge, const Table *table);

#endif
