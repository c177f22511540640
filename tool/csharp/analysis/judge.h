// What the rules share while they judge one class.
#ifndef TOOL_JUDGE_H
#define TOOL_JUDGE_H

#include "base/text.h"
#include "csharp/syntax/program.h"

// Code that a call, a creation or an access runs.
typedef struct Callee {
    Class *class;
    const Node *function; // NULL for a field, or a constructor that is not written out
    const Node *receiver; // NULL for the caller's own object, a new one, or none
    bool is_extension;    // so the receiver is its first argument
    bool is_product;      // the site is a call that makes the object, and runs no code that is seen
} Callee;

// A view of one class. Where a call is followed, the callee gets a judge that leads back to it.
typedef struct Judge {
    Arena *arena;
    Program *program;
    Class *class;

    struct Judge *caller; // or NULL, and then the next three are empty
    const Node *site;     // in the caller
    Callee callee;
    int depth;

    // Only a judge that reports has these.
    Component *result;
    bool has_lifetime_api;
    Table kept_statics; // what static-retention has found of each static member
    Pointers objects;   // those that go with it, once they are asked for
} Judge;

// An expression, and the judge that it is seen by.
typedef struct Spot {
    Judge *judge;
    const Node *node;
} Spot;

typedef ARRAY(Spot) Spots;

// An assignment or a call that runs when the component goes.
typedef struct Cleanup {
    Judge *judge;
    const Node *node;
    bool at_each_leave; // and not only when it is destroyed
} Cleanup;

// Each part is worked out when it is first wanted.
typedef struct ClassFacts {
    Variables members;
    Memo callees[2]; // of Callees, by the program and the call
    Table reached;   // of Table, by the methods that lead to them
    Table cleanups;  // of Cleanup
    bool has_cleanups;
    Nodes holders;
    bool has_holders;
    Spot switching; // where an object of the class is switched off
    bool has_switching;
    Table usages;           // of Usages, by member
    Table disposals;        // of Disposal, likewise
    Table calls_by_purpose; // of Nodes
    Table emptiers;         // of Emptier, likewise
} ClassFacts;

// What a name stands for. All are NULL if the class does not declare it.
typedef struct Binding {
    const Node *local; // the identifier that declares it
    const Member *member;
    const Node *type;
} Binding;

// A zeroed type is unknown.
typedef struct Type {
    const char *name;
    Class *class;     // if it is the project's
    bool is_engine;   // Unity's or ViewSystem's, or a member of such a type
    const Node *node; // as it is written in `part`, or NULL
    const TypePart *part;
} Type;

// How long what an expression gives will live, from the component's point of view.
typedef enum Origin {
    ORIGIN_OWN,     // it goes with the component, or sooner
    ORIGIN_UNKNOWN, // nothing shows either that it does or that it does not
    ORIGIN_GIVEN,   // someone handed it over, so it existed before
    ORIGIN_SHARED,  // a singleton, an asset, or something found in the scene
    ORIGIN_STATIC,  // the expression names a type
} Origin;

// Visits one list of nodes in every part of the class.
#define EACH_IN_CLASS(node, judge, list)                                                           \
    EACH(node##_part, &(judge)->class->parts)                                                      \
        EACH(node, &(*node##_part)->list)

// names.c

// For a table whose keys are nodes or members.
const char *addresses_key(Arena *arena, const void *first, const void *second);

static inline const char *address_key(Arena *arena, const void *address) {
    return addresses_key(arena, address, NULL);
}

Judge *judge_of(Program *program, Class *class);
ClassFacts *facts_of(const Judge *judge);

// `expression` is a name, or one after "this." or "base.".
Binding bind(const Judge *judge, const Node *expression);

static inline bool is_bound(Binding binding) {
    return binding.local || binding.member;
}

static inline Binding binding_of(const Member *member) {
    return (Binding){.member = member, .type = member->type};
}

// A base that has no source may be a component.
static inline bool may_be_component(const Class *class) {
    return class && (class->traits & (TRAIT_COMPONENT | TRAIT_UNKNOWN_BASE));
}

static inline bool is_query(const Node *node) {
    return is(node, N_OTHER) && starts_with(node->source, "from ");
}

// The whole expression of which an identifier is the last name.
const Node *expression_ending_in(const Node *identifier);

// The assignment, step or argument that changes a variable at this use of it; or NULL.
const Node *write_at(const Node *use);

TypePart *part_around(const Judge *judge, const Node *node);
bool is_static(const Member *member);
bool is_method(const Member *member);
bool is_parameter(const Node *local);
bool in_static_member(const Node *node);

// Whether a local, or a creation, is the subject of a "using".
bool is_disposed_by_using(const Node *node);

// Whether an identifier stands for something by itself: it is no declaration, type or later name.
bool is_free_name(const Node *node);

// Whether an expression names one of these members of the component, and no source declares it.
bool is_inherited(const Judge *judge, const Node *expression, const char *names);

// The identifiers with this name in a node.
Pointers named_within(const Judge *judge, const Node *outer, const char *name);

// Every expression in the class that stands for a local or member.
Nodes uses_of(const Judge *judge, Binding wanted);

// The values that a local or member is given, nulls aside. With `elements`, those added to it too.
Nodes values_of(const Judge *judge, Binding binding, bool elements);

// What a local is declared with; for that of a foreach, the collection. NULL if there is nothing.
const Node *declared_value(const Node *local);

// What a function or a property returns.
Nodes returns_of(Arena *arena, const Node *function);

// The variable or member that an expression is assigned to, or that it initialises; or NULL.
const Node *destination_of(const Node *expression);

// types.c

Type type_written(const Judge *judge, const TypePart *part, const Node *written);

// The type of an expression's value, or the type that it names.
Type type_of(const Judge *judge, const Node *expression);

// The type of what an array or a collection holds.
Type element_type(const Judge *judge, Type type);

// T in Name<T>, a.Name<T> or Name<K, T>; or NULL.
const Node *last_type_argument(const Node *name);

// The project's member that a name or an access stands for, in any class; or NULL.
const Member *member_of(const Judge *judge, const Node *expression);

// Whether a class, which may be NULL, has a member whose declaration has this text before its body.
bool declares(const Class *class, const char *text);

bool derives_from(const Class *class, const Class *base);

// Whether a static member has room for one instance of the class that declares or inherits it.
bool is_instance_slot(const Judge *judge, const Class *class, const Member *member);

// Whether an expression gives ViewSystem's ViewElementLifetimeScope.
bool is_scope(const Judge *judge, const Node *expression);

// calls.c

typedef struct Callees {
    Callee *items;
    size_t count;
    bool are_all; // nothing else can run
} Callees;

// Every overload that fits a call or a creation, and every override of those.
Callees callees_of(const Judge *judge, const Node *call);

// The same for a method of `receiver`, or of the class if that is NULL, whatever its arguments.
Callees methods_named(const Judge *judge, const Node *receiver, const char *name);

// Adds the classes that derive from a class or implement an interface. False if there may be more.
bool find_subclasses(const Judge *judge, const Class *base, Pointers *found);

// NULL if calls are nested too deeply.
Judge *enter(Judge *caller, const Node *site, Callee callee);
bool is_running(const Judge *judge, const Node *function);

// The judge at which calls came to the object that `judge` is in.
Judge *object_of(Judge *judge);

// The list of a call, a creation or an element access.
const Node *arguments_of(const Node *call);

// The call, creation or element access that an expression is an argument of; or NULL.
const Node *call_given(const Node *expression);

// Whether a function takes as many arguments as a call gives.
bool takes_arguments(const Node *function, const Node *call, bool is_extension);

// The argument with this name, or else the one in this place.
const Node *argument_named(const Node *call, size_t index, const char *name);

// The identifier that declares a function's parameter, or NULL.
const Node *nth_parameter(const Node *function, size_t index);
size_t place_of_parameter(const Node *parameter);

// What the caller gave for a parameter of the judge's callee, or NULL.
const Node *argument_for(const Judge *judge, const Node *parameter);

// reach.c

// Whether the member that a node is in can ever run for this class.
bool is_reachable(const Judge *judge, const Node *node);

// The subclass's method that runs in place of this one and does not call it, or NULL.
const Node *method_hiding(const Judge *judge, const Node *method);
bool is_hidden_by_subclass(const Judge *judge, const Node *node);

// Whether that member is one of these methods, or is called from one.
bool is_called_from(const Judge *judge, const Node *node, const char *methods);

// The methods that run each time that the component is put to use, and each time that a use ends.
const char *entering_methods(const Class *class);
const char *leaving_methods(const Class *class);

// origin.c

Origin origin_of(Judge *judge, const Node *expression);

// That of the object that `judge` is in.
Origin origin_of_self(Judge *judge);

// paths.c

// Spells an expression so that two ways to reach one object come out alike. It starts with "?"
// where the object could be any.
const char *path_of(Judge *judge, const Node *expression);

bool may_be_same_path(const char *a, const char *b);

// Whether `given` is shown to give the object that `wanted` does, alone or among a collection's.
// `self` is the object on the way to `wanting` that `judge` starts at, or NULL for the component.
bool leads_to(Judge *judge, const Node *given, Judge *wanting, const Node *wanted,
              const Judge *self);

// An event's name. For `buttons[i].AddListener` and the like, the collection's.
const char *place_name(const Node *place);

// holders.c

// Whether an expression is `this`, its GameObject or its transform, or a variable set to one.
bool is_component_itself(const Judge *judge, const Node *expression);

// Whether code that runs later, such as a lambda or a query, needs the component.
bool captures_component(const Judge *judge, const Node *code);

// Whether an expression gives a delegate that keeps the component alive.
bool holds_component(const Judge *judge, const Node *handler);

// Whether it keeps only one of the component's own objects alive, such as its label or its child.
bool holds_a_part(Judge *judge, const Node *handler);

// Looks through "new Action(...)", and from the parameter of a scope's Subscribe to its handler.
const Node *bare_handler(const Judge *judge, const Node *handler);

// cleanups.c

// Those that change or call something of this name. That of a call is its receiver's.
const Pointers *cleanups_of(const Judge *judge, const char *name);

// Those that take something out, in the methods of another class.
const Pointers *cleanups_within(const Judge *judge, const Class *class);

// Whether a node is part of one of those.
bool runs_as_it_goes(const Judge *judge, const Node *node);

// The cleanups that call one of these methods on a member, and whether there is any.
Pointers endings_of(const Judge *judge, const Node *variable, const char *methods);
bool is_ended_with(const Judge *judge, const Node *variable, const char *methods);

// What an assignment or a call takes something out of, or NULL if it does no such thing.
const Node *place_emptied_by(const Node *node);

// guards.c

// Whether an expression gives a token that is cancelled when the component goes.
bool is_lifetime_token(const Judge *judge, const Node *expression);

// Whether a call, or one before it in its chain, is given such a token and heeds it.
bool is_given_lifetime_token(const Judge *judge, const Node *call);

// Whether a condition can have this value only while the component is alive.
bool shows_alive(Judge *judge, const Node *condition, bool value);

// Whether an expression is one of the component's own Unity objects, which go when it does.
bool is_own_unity_object(Judge *judge, const Node *expression);

// rules/pool_ownerless.c

// Whether a creation or a call gives a ViewSystem pool that has no owner.
bool is_ownerless_pool(const Judge *judge, const Node *expression);

// Whether an expression gives a pool whose children are destroyed with its owner.
bool destroys_its_children(const Judge *judge, const Node *pool);

// components.c

// Whether Unity can attach it, as far as can be told.
bool is_component(const Class *class);

// The same, in any build.
bool is_ever_component(Class *class);

// endless.c

// Whether a loop is a for with a comparison and a step.
bool counts_to_its_end(const Node *loop);

// Whether a loop has a token or a check that ends it once the component has gone.
bool ends_when_gone(Judge *judge, const Node *loop);

// Where an async function can go on waiting for ever after the component has gone; or NULL.
const Node *endless_await(Judge *judge, const Node *function);

// escapes.c and stale_fields.c. They add to their lists. Companions are the classes of other
// components that go with this one.
void find_escapes(Judge *judge, Escapes *escapes, Pointers *companions);
void find_stale_fields(Judge *judge, Strings *fields);

#endif
