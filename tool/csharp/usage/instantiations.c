#include "csharp/usage/instantiations.h"

#include "csharp/lifetime/spawns.h"
#include "csharp/usage/pools.h"
#include "unity/layout.h"

enum {
    MAX_PREFABS = 8,
    MAX_VARIANTS = 8,
    MAX_FACTORIES = 3,
    MAX_ROUTES = 64, // to one call
};

// A child that destroys itself does not end the whole. A variant's root is an instance of its base.
static void add_classes_at_root(Program *program, const UnityFile *file, Pointers *classes,
                                int depth) {
    const Layout *layout = layout_of(layouts_of(program->project), file);
    bool has_met_base = false;
    EACH(resident, &layout->residents) {
        if (attached_to(layout, game_object_of(layout, resident->id))) {
            continue;
        }
        Class *class = attached_class(program, resident->what);
        if (class) {
            PUSH(program->arena, classes, class);
        } else if (resident->what->kind == FILE_PREFAB && !has_met_base && depth < MAX_VARIANTS) {
            has_met_base = true;
            add_classes_at_root(program, resident->what, classes, depth + 1);
        }
    }
}

static void add_instantiation(Instantiation spawn) {
    Judge *judge = spawn.call.judge;
    Spot original = spawn.original;
    if (original.node) {
        bool is_of_a_part =
            same(name_of(original.node), "gameObject") && receiver_of(original.node);
        Type type =
            type_of(original.judge, is_of_a_part ? receiver_of(original.node) : original.node);
        add_class(judge, &spawn.classes, type.class);
        spawn.prefabs = prefabs_given_by(original.judge, original.node);
    }
    add_classes_on_trail(&spawn.classes, &spawn.trail);
    spawn.named_classes = spawn.classes.count;
    for (size_t i = 0; i < spawn.prefabs.count && i < MAX_PREFABS; i++) {
        add_classes_at_root(judge->program, spawn.prefabs.items[i], &spawn.classes, 0);
    }
    Codebase *codebase = codebase_of(judge->program);
    Instantiation *kept = arena_copy(judge->arena, &spawn, sizeof spawn);
    PUSH(judge->arena, &codebase->instantiations, kept);
    file_for_judging(codebase->spawns, spawn.call, spawn.call, kept);
}

static void append_spots(Arena *arena, Spots *spots, Spots others) {
    EACH(other, &others) {
        PUSH(arena, spots, *other);
    }
}

// The same object, as one caller of its factory sees it.
static Instantiation as_asked_by(const Instantiation *inner, Spot caller, const Node *parameter) {
    Instantiation outer = *inner;
    outer.asked_at = caller;
    Frequency frequency = frequency_of(caller, IN_THE_GAME);
    outer.frequency = is_busier(frequency, inner->frequency) ? inner->frequency : frequency;
    const Node *argument = parameter ? argument_at_call(caller.node, parameter) : NULL;
    if (argument) {
        outer.original = (Spot){caller.judge, argument};
    }
    outer.trail = inner->trail.is_returned ? trail_of(caller, false) : (Trail){0};
    append_spots(caller.judge->arena, &outer.trail.ends, inner->trail.ends);
    append_spots(caller.judge->arena, &outer.trail.accesses, inner->trail.accesses);
    return outer;
}

// A function is a factory if it returns the object, or is told what to make.
static void add_routes(const Instantiation *spawn, int depth, size_t *routes_left) {
    const Node *function = function_around(spawn->asked_at.node);
    const Node *parameter = parameter_behind(spawn->original.judge, spawn->original.node);
    parameter = function_around(parameter) == function ? parameter : NULL;
    Spots callers =
        depth < MAX_FACTORIES && is(function, N_METHOD) && (parameter || spawn->trail.is_returned)
            ? callers_in_project(spawn->asked_at.judge, function)
            : (Spots){0};
    bool is_split = callers.count && callers.count <= *routes_left;
    EACH(caller, &callers) {
        is_split &= is(caller->node, N_CALL);
    }
    if (!is_split) {
        add_instantiation(*spawn);
        return;
    }
    *routes_left -= callers.count;
    EACH(caller, &callers) {
        Instantiation outer = as_asked_by(spawn, *caller, parameter);
        add_routes(&outer, depth + 1, routes_left);
    }
}

static void add_call(Spot call, const Node *original) {
    if (!is_pool_business(call.judge->program, call.node)) {
        Instantiation spawn = {.call = call,
                               .original = {call.judge, original},
                               .asked_at = call,
                               .frequency = frequency_of(call, IN_THE_GAME),
                               .trail = trail_of(call, false)};
        add_routes(&spawn, 0, &(size_t){MAX_ROUTES});
    }
}

static void add_copies(const Program *program, const char *name) {
    const Spots *spots = spots_named(program, name);
    EACH(spot, spots) {
        Spot call = {spot->judge, parent_of(spot->node)};
        const Node *receiver = receiver_of(call.node);
        // An AssetReference instantiates itself.
        bool is_reference =
            receiver && (is(receiver, N_ELEMENT) ||
                         one_of(type_of(call.judge, receiver).name, ASSET_REFERENCES));
        const Node *original = is_reference ? receiver : argument_of(call.node, 0);
        if (spot->node->role == R_FUNCTION && original && !native_made_by(call.judge, call.node)) {
            add_call(call, original);
        }
    }
}

// An object that is built in code can do little until it is given a component.
static void add_built_objects(Codebase *codebase) {
    Declarations parts = parts_with_words(codebase, "AddComponent CreatePrimitive", false);
    EACH(each, &parts) {
        EACH(creation, &each->part->creations) {
            if (same(name_of(*creation), "GameObject")) {
                add_call((Spot){each->judge, *creation}, NULL);
            }
        }
        EACH(call, &each->part->calls) {
            if (same(name_of(*call), "CreatePrimitive")) {
                add_call((Spot){each->judge, *call}, NULL);
            }
        }
    }
}

const Pointers *all_instantiations(const Program *program) {
    Codebase *codebase = codebase_of(program);
    if (!codebase->spawns) {
        codebase->spawns = NEW(program->arena, Table);
        add_copies(codebase->program, "Instantiate");
        add_copies(codebase->program, "InstantiateAsync");
        add_built_objects(codebase);
    }
    return &codebase->instantiations;
}

Pointers instantiations_in(const Judge *judge) {
    all_instantiations(judge->program);
    return filed_for(judge, codebase_of(judge->program)->spawns);
}

Frequency frequency_of_spawning(const Class *class) {
    Codebase *codebase = codebase_of(class->program);
    Arena *arena = class->program->arena;
    if (!codebase->spawn_frequencies) {
        codebase->spawn_frequencies = NEW(arena, Table);
        const Pointers *spawns = all_instantiations(codebase->program);
        EACH(each, spawns) {
            const Instantiation *spawn = *each;
            EACH(made, &spawn->classes) {
                Frequency *known = table_get(codebase->spawn_frequencies, class_key(*made));
                if (!known) {
                    table_add(arena, codebase->spawn_frequencies, class_key(*made),
                              arena_copy(arena, &spawn->frequency, sizeof *known));
                } else if (is_busier(spawn->frequency, *known)) {
                    *known = spawn->frequency;
                }
            }
        }
    }
    const Frequency *frequency = table_get(codebase->spawn_frequencies, class_key(class));
    return frequency ? *frequency : (Frequency){0};
}
