// Finds libraries' pools, and for every pool what it holds, and where that is taken and given back.
#include "csharp/usage/pools.h"

#include "csharp/lifetime/spawns.h"

enum {
    MAX_WRAPPERS = 4,
    MAX_TAKES = 1000,
    MAX_HELD = 1000,
    MAX_ASKED = 32,
};

static void add_once(Arena *arena, Pointers *list, void *item) {
    EACH(each, list) {
        item = *each == item ? NULL : item;
    }
    if (item && list->count < MAX_HELD) {
        PUSH(arena, list, item);
    }
}

static void add_all(Arena *arena, Pointers *list, Pointers items) {
    EACH(item, &items) {
        add_once(arena, list, *item);
    }
}

void add_class(Judge *judge, Pointers *classes, Class *class) {
    size_t before = classes->count;
    add_once(judge->arena, classes, class);
    if (classes->count > before) {
        Pointers subclasses = {0};
        find_subclasses(judge, class, &subclasses);
        add_all(judge->arena, classes, subclasses);
    }
}

void add_classes_on_trail(Pointers *classes, const Trail *trail) {
    EACH(access, &trail->accesses) {
        const Node *type = is(access->node, N_CALL) && one_of(name_of(access->node), SAME_OBJECT
                                                              " TryGetComponent AddComponent")
                               ? last_type_argument(access->node + 1)
                               : NULL;
        add_class(access->judge, classes,
                  type ? type_written(access->judge, part_around(access->judge, type), type).class
                       : NULL);
    }
}

static void add_prefabs(Spot original, Pointers *prefabs, Pointers *classes) {
    Type type = type_of(original.judge, original.node);
    if (!original.node || !(may_be_component(type.class) || type.is_engine)) {
        return;
    }
    add_class(original.judge, classes, type.class);
    Pointers given = prefabs_given_by(original.judge, original.node);
    EACH(prefab, &given) {
        add_once(original.judge->arena, prefabs, *prefab);
        add_all(original.judge->arena, classes, classes_on(original.judge->program, *prefab));
    }
}

// The first argument of a take may be the prefab.
static void add_take_within(Pool *pool, Spot spot, int depth) {
    Judge *judge = spot.judge;
    EACH(known, &pool->takes) {
        depth = ((const Take *)*known)->spot.node == spot.node ? MAX_WRAPPERS : depth;
    }
    if (depth == MAX_WRAPPERS || pool->takes.count == MAX_TAKES) {
        pool->is_seen_whole &= pool->takes.count < MAX_TAKES;
        return;
    }
    Take *take = NEW(judge->arena, Take);
    *take = (Take){.pool = pool, .spot = spot, .trail = trail_of(spot, false)};
    take->is_handed_on = take->trail.is_returned;
    PUSH(judge->arena, &pool->takes, take);
    const Node *first = is(spot.node, N_CALL) ? argument_of(spot.node, 0) : NULL;
    Type given = type_of(judge, first);
    if (same(given.name, "GameObject") ||
        (given.class && given.class == type_of(judge, spot.node).class) ||
        (pool->library && pool->library->is_static && first && !depth)) {
        add_prefabs((Spot){judge, first}, &take->prefabs, &take->classes);
    }
    add_class(judge, &take->classes, type_of(judge, spot.node).class);
    add_classes_on_trail(&take->classes, &take->trail);
    EACH(receiver, &take->trail.handed) {
        add_take_within(pool, *receiver, depth + 1);
    }
}

void add_take(Pool *pool, Spot spot) {
    add_take_within(pool, spot, 0);
}

const Node *parameter_behind(const Judge *judge, const Node *item) {
    while (one_of(name_of(item), SAME_OBJECT) && receiver_of(item)) {
        item = receiver_of(item);
    }
    const Node *local = item ? bind(judge, item).local : NULL;
    return local && is_parameter(local) && is(function_around(local), N_METHOD) ? local : NULL;
}

static void add_give_within(Pool *pool, Spot call, const Node *item, int depth) {
    const Node *parameter = depth < MAX_WRAPPERS ? parameter_behind(call.judge, item) : NULL;
    const Node *function = function_around(parameter);
    // A framework may call an override, or what implements its interface.
    if (!parameter || (function->modifiers & M_OVERRIDE) ||
        child_of_kind(function, N_EXPLICIT_INTERFACE) ||
        one_of(name_of(function), UNITY_MESSAGES)) {
        PUSH(call.judge->arena, &pool->gives, (Give){call, item});
        return;
    }
    Spots callers = callers_in_project(call.judge, function);
    for (size_t i = 0; i < callers.count && pool->gives.count < MAX_TAKES; i++) {
        Spot caller = callers.items[i];
        const Node *given =
            is(caller.node, N_CALL) ? argument_at_call(caller.node, parameter) : NULL;
        add_give_within(pool, caller, given, depth + 1);
    }
}

void add_give(Pool *pool, Spot call, const Node *item) {
    add_give_within(pool, call, item, 0);
}

// A take with an "out" argument gives a handle that returns the object by itself.
static void add_operation(Pool *pool, Spot use) {
    const char *name = name_of(use.node);
    const Node *first = is(use.node, N_CALL) ? nth_child(arguments_of(use.node), 0) : NULL;
    if (one_of(name, pool->library->gives)) {
        add_give(pool, use, first ? argument_of(use.node, 0) : NULL);
    } else if (one_of(name, pool->library->gives_all) ||
               (one_of(name, pool->library->takes) && first &&
                starts_with(first->source, "out "))) {
        add_give(pool, use, NULL);
    } else if (one_of(name, pool->library->takes) && is(use.node, N_CALL)) {
        add_take(pool, use);
    } else if (one_of(name, pool->library->clears)) {
        PUSH(use.judge->arena, &pool->clears, use);
    }
}

// Those in a lambda, or in the method that a delegate names, and in what that calls.
static void add_makers(Pool *pool, Judge *judge, const Node *code, int depth) {
    EACH_WITHIN(each, code) {
        if (is(each, N_CALL) && same(name_of(each), "Instantiate")) {
            PUSH(judge->arena, &pool->makers, (Spot){judge, each});
            pool->holds_objects = true;
        }
        Binding binding = is_free_name(each) && depth < 2 ? bind(judge, each) : (Binding){0};
        if (is_method(binding.member) || is(parent_of(binding.local), N_LOCAL_FUNCTION)) {
            add_makers(pool, judge,
                       binding.member ? binding.member->declaration : parent_of(binding.local),
                       depth + 1);
        }
    }
}

// Where a function makes the pool for its callers, they are followed too.
static void add_operations(Pool *pool, const Trail *trail, int depth) {
    pool->is_seen_whole &= !trail->is_lost && depth < MAX_WRAPPERS;
    EACH(access, &trail->accesses) {
        add_operation(pool, *access);
    }
    for (size_t i = 0; i < trail->handed.count && i < MAX_HELD && depth < MAX_WRAPPERS; i++) {
        Trail further = trail_of(trail->handed.items[i], false);
        add_operations(pool, &further,
                       depth + 1 + (trail->handed.count > 1 ? MAX_WRAPPERS - 2 : 0));
    }
}

static Pool *new_library_pool(Pools *pools, Spot at, const PoolLibrary *library, const char *name) {
    Pool *pool = NEW(at.judge->arena, Pool);
    *pool = (Pool){.name = name,
                   .at = at,
                   .library = library,
                   .is_seen_whole = true,
                   .holds_objects = library->takes_prefabs};
    PUSH(at.judge->arena, &pools->all, pool);
    return pool;
}

static void add_library_pool(Pools *pools, Spot made) {
    Judge *judge = made.judge;
    const PoolLibrary *library = pool_library_of(judge, made.node);
    if (!library) {
        return;
    }
    Type type = type_of(judge, is(made.node, N_NEW) ? made.node : NULL);
    Pool *pool =
        new_library_pool(pools, made, library,
                         arena_printf(judge->arena, "%s in %s", type.name ? type.name : POOL_TYPE,
                                      judge->class->name));
    const Node *first = argument_named(made.node, 0, "createFunc");
    const Node *element = last_type_argument(type.node);
    Type held = element ? type_written(judge, type.part, element) : (Type){0};
    add_class(judge, &pool->classes, held.class);
    pool->holds_objects |= held.is_engine || may_be_component(held.class);
    if (library->takes_prefabs) {
        add_prefabs((Spot){judge, argument_of(made.node, 0)}, &pool->prefabs, &pool->classes);
    } else {
        add_makers(pool, judge, first, 0);
    }
    pool->trail = trail_of(made, false);
    add_operations(pool, &pool->trail, 0);
}

static void find_library_pools(Pools *pools, Codebase *codebase) {
    Declarations parts = parts_with_words(codebase, LIBRARY_POOL_WORDS, false);
    Table statics = {0};
    EACH(each, &parts) {
        Judge *judge = each->judge;
        EACH(creation, &each->part->creations) {
            add_library_pool(pools, (Spot){judge, *creation});
        }
        EACH(call, &each->part->calls) {
            const Node *receiver = receiver_of(*call);
            const PoolLibrary *library = one_of(name_of(receiver), LIBRARY_POOL_WORDS)
                                             ? pool_library_of(judge, receiver)
                                             : NULL;
            if (library && !table_get(&statics, name_of(receiver))) {
                table_add(
                    judge->arena, &statics, name_of(receiver),
                    new_library_pool(pools, (Spot){judge, *call}, library, name_of(receiver)));
            }
            if (library) {
                add_operation(table_get(&statics, name_of(receiver)), (Spot){judge, *call});
            } else if (one_of(name_of(*call), POOL_FACTORIES)) {
                add_library_pool(pools, (Spot){judge, *call});
            }
        }
    }
}

static void note_place(Table *table, Spot spot, const Node *node) {
    table_add_once(spot.judge->arena, table, address_key(spot.judge->arena, node));
}

static void gather_contents(Pools *pools, Pool *pool) {
    Arena *arena = pool->at.judge->arena;

    EACH(maker, &pool->makers) {
        note_place(&pools->places, *maker, maker->node);
        if (same(name_of(maker->node), "Instantiate")) {
            add_prefabs((Spot){maker->judge, argument_of(maker->node, 0)}, &pool->prefabs,
                        &pool->classes);
        }
    }
    EACH(each, &pool->takes) {
        const Take *take = *each;
        add_all(arena, &pool->classes, take->classes);
        pool->holds_objects |= type_of(take->spot.judge, take->spot.node).is_engine;
        add_all(arena, &pool->prefabs, take->prefabs);
        table_add(arena, &pools->takers, address_key(arena, member_around(take->spot.node)), take);
        file_for_judging(&pools->takes, take->spot, pool->at, take);
    }
    EACH(give, &pool->gives) {
        Judge *judge = give->call.judge;
        note_place(&pools->places, give->call, give->call.node);
        if (give->item) {
            const Node *item = same(name_of(give->item), "gameObject") && receiver_of(give->item)
                                   ? receiver_of(give->item)
                                   : give->item;
            add_class(judge, &pool->classes,
                      is_component_itself(judge, item) ? judge->class : type_of(judge, item).class);
        }
    }
}

static void add_remaking(Pools *pools, Pool *pool, Spot spot) {
    Arena *arena = spot.judge->arena;
    file_for_judging(&pools->remakings, spot, pool->at,
                     arena_copy(arena, &(Remaking){pool, spot}, sizeof(Remaking)));
}

static void register_pool(Pools *pools, Pool *pool) {
    Judge *judge = pool->at.judge;
    gather_contents(pools, pool);
    EACH(class, &pool->classes) {
        table_add(judge->arena, &pools->by_class, class_key(*class), pool);
    }
    EACH(prefab, &pool->prefabs) {
        table_add(judge->arena, &pools->by_prefab, ((const UnityFile *)*prefab)->path, pool);
    }
    file_for_judging(&pools->by_owner, pool->at, pool->at, pool);
    if (pool->library) {
        add_remaking(pools, pool, pool->at);
    } else if (!is_static(pool->store)) {
        const Spots *spots = spots_named(judge->program, judge->class->name);
        for (size_t i = 0; i < spots->count && i < MAX_TAKES; i++) {
            Spot spot = spots->items[i];
            if (is(spot.node, N_NEW) && type_of(spot.judge, spot.node).class == judge->class) {
                add_remaking(pools, pool, spot);
            }
        }
    }
}

const Pools *pools_of(const Program *program) {
    Codebase *codebase = codebase_of(program);
    if (codebase->pools) {
        return codebase->pools;
    }
    Pools *pools = codebase->pools = NEW(program->arena, Pools);
    find_library_pools(pools, codebase);
    Declarations parts = parts_with_words(codebase, OWN_POOL_WORDS, false);
    Declarations others = parts_with_words(codebase, "Instantiate", true);
    EACH(each, &others) {
        if (each->part->script->third_party) {
            PUSH(program->arena, &parts, *each);
        }
    }
    EACH(each, &parts) {
        find_own_pools(*each, &pools->all);
    }
    EACH(pool, &pools->all) {
        register_pool(pools, *pool);
    }
    return pools;
}

const Pool *pool_holding(const Class *class) {
    return table_get(&pools_of(class->program)->by_class, class_key(class));
}

static bool has_kind(const Pointers *classes, const Class *base) {
    EACH(class, classes) {
        if (is_kind_of(*class, base)) {
            return true;
        }
    }
    return false;
}

bool prepares(const Node *member, const Class *class) {
    const Pools *pools = pools_of(class->program);
    const Pointers *takes = table_all(&pools->takers, address_key(class->program->arena, member));
    for (size_t i = 0; i < takes->count && i < MAX_ASKED; i++) {
        const Take *take = takes->items[i];
        // An object that takes another, of whatever kind, is in the midst of its own use.
        bool is_unnamed =
            !take->classes.count && !take->prefabs.count && !pool_holding(take->spot.judge->class);
        if (has_kind(is_unnamed ? &take->pool->classes : &take->classes, class)) {
            return true;
        }
    }
    const Pointers *holding = table_all(&pools->by_class, class_key(class));
    for (size_t i = 0; i < holding->count && i < MAX_ASKED; i++) {
        const Pool *pool = holding->items[i];
        if (!(pool->library && pool->library->is_static) && contains(member, pool->at.node)) {
            return true;
        }
    }
    return false;
}

bool is_pool_business(const Program *program, const Node *node) {
    return table_get(&pools_of(program)->places, address_key(program->arena, node));
}
