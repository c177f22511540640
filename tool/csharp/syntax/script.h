// One parsed script as one build has it, and the types that it declares.
#ifndef TOOL_SCRIPT_H
#define TOOL_SCRIPT_H

#include "base/table.h"
#include "csharp/syntax/syntax.h"
#include "model/component.h"

struct Reading;

typedef struct Member {
    const char *name;
    const Node *declaration; // with the modifiers and attributes
    const Node *type;        // or what a method returns
    const Node *value;       // an initial value or arrow body, or NULL
    struct TypePart *part;
} Member;

// What has been worked out about variables.
typedef struct Variables {
    Memo uses;      // of Nodes
    Memo values[2]; // likewise, without and with elements
} Variables;

// What is the same for a declaration in every build that reads its script alike. Each is filled in
// when it is first wanted.
typedef struct PartFacts {
    Table uses; // of every identifier
    Variables locals;
} PartFacts;

// One declaration of a class or interface: all of it, or one part of a partial one. Its lists leave
// out nested types.
typedef struct TypePart {
    const char *name;
    const char *scope;     // its namespace and outer types, with dots
    const char *full_name; // its name after that
    size_t arity;
    const Node *node;
    struct Script *script;
    Table members; // of Member
    Table locals;  // the identifiers that declare locals and parameters
    Nodes calls;
    Nodes assignments;
    Nodes creations;
    Nodes awaits;
    Nodes functions;

    PartFacts *facts;
    struct Class *whole; // once it is asked for
} TypePart;

typedef struct Script {
    const char *path;
    const char *text;
    bool third_party;
    bool is_stand_in; // it is of another build than the one that was asked for
    Syntax syntax;
    struct UnityFile *file;
    struct Readings *readings; // NULL if it has no text
    Strings usings;
    Table aliases; // of the Node that each stands for
    ARRAY(TypePart *) types;
    Table types_by_name;
    struct Class *main_class; // once `has_main_class`
    bool has_main_class;
} Script;

// Fills in the rest from `readings`, and from one of them. Scripts with one reading share all that
// does not lead to a class.
void index_script(Arena *arena, Script *script, struct Reading *reading);

// Whether builds may differ in a node: in what it holds, or in whether it is there at all.
bool varies_by_build(const Script *script, const Node *node);

// The identifiers with this name, declarations included.
const Pointers *uses_in(Arena *arena, TypePart *part, const char *name);

// What follows "=" in a variable's declarator, or NULL.
const Node *initial_value(const Node *declarator);

#endif
