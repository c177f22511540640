// Searches of the whole project: who calls a method, and where a value comes from.
#ifndef TOOL_CALLERS_H
#define TOOL_CALLERS_H

#include "csharp/analysis/judge.h"

// callers.c

// The same as expression_ending_in, but all of a?.b for b.
const Node *access_ending_in(const Node *identifier);

// Adds the expressions in one part that end in a name.
void add_sites(Program *program, TypePart *part, const char *name, Spots *sites);

// Every expression that ends in this name, in the project's runtime code. Declarations are left
// out.
const Spots *sites_named(Program *program, const char *name);

// The calls of any method with one of these names, which are separated by spaces.
Spots calls_named(Program *program, const char *names);

// The calls and creations that may run a method or a constructor, and the places where it is named
// without being called.
const Spots *calls_to(Program *program, const Node *method);

// Of Class: a class or an interface, and then all that derive from it.
Pointers family_of_class(Program *program, Class *class);

// made.c

// The plain class that a call such as Create<T>() makes, or NULL.
Class *product_of_factory(const Judge *judge, const Node *call);

// What a static method of the team's own makes and returns, which is then its caller's. Each is
// seen by a judge that was entered at the call.
Spots products_of(Judge *judge, const Node *call);

// values.c

typedef struct Value {
    Spot at;             // an expression that cannot be followed further
    const Member *field; // if that is a field or an automatic property, which the Inspector may set

    // The outermost call that handed the value straight in, or else the expression that was traced.
    Spot given_at;
} Value;

typedef struct Values {
    Value *items;
    size_t count;
    bool are_all; // the search was not cut short
} Values;

// What an expression may give. It is followed through variables, collections, results and callers,
// and from a component to its GameObject.
Values trace_value(Judge *judge, const Node *expression);

// What is between the quotes of a plain string, or the name in a nameof; otherwise NULL.
const char *text_of_literal(Arena *arena, const Node *node);

#endif
