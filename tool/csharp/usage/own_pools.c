// A collection is a pool if it gives out an object that it has in place of making one.
#include "csharp/analysis/callers.h"
#include "csharp/usage/frequency.h"
#include "csharp/usage/pools.h"

enum {
    MAX_OPERATIONS = 48,
    MAX_ALIAS_DEPTH = 3,
    MAX_STEPS = 2000,
};

// What a class does with one collection, or with the collections in it.
typedef struct Collection {
    Judge *judge;
    const Member *member;
    Nodes puts;     // calls, and assignments to an element
    Nodes pops;     // calls that take an object out and give it
    Nodes reads;    // expressions and variables that give an object, and leave it in
    Nodes removals; // calls that take one out
    size_t steps;
} Collection;

static void read_use(Collection *store, const Node *use, int depth);

static void read_variable(Collection *store, const Node *name, int depth) {
    const Node *local = name ? bind(store->judge, name).local : NULL;
    Nodes uses = local && depth < MAX_ALIAS_DEPTH ? uses_of(store->judge, (Binding){.local = local})
                                                  : (Nodes){0};
    EACH(use, &uses) {
        read_use(store, *use, depth + 1);
    }
}

static const Node *out_variable(const Node *call) {
    const Node *last = last_child(arguments_of(call));
    const Node *value = last && starts_with(last->source, "out ") ? last_child(last) : NULL;
    return is(value, N_INLINE_DECLARATION) ? child(value, R_NAME) : value;
}

static const Node *item_put_by(const Node *put) {
    return unwrap(last_child(is(put, N_ASSIGN) ? put : last_child(arguments_of(put))));
}

static bool is_collection(const Collection *store, const Node *value) {
    return one_of(type_of(store->judge, value).name, COLLECTION_TYPES);
}

// An inner collection may be filled before it is put in.
static void read_put(Collection *store, const Node *put, int depth) {
    const Node *item = item_put_by(put);
    if (is_collection(store, item)) {
        read_variable(store, item, depth);
    } else {
        PUSH(store->judge->arena, &store->puts, put);
    }
}

static void read_call(Collection *store, const Node *call, int depth) {
    Arena *arena = store->judge->arena;
    const char *name = name_of(call);
    if (one_of(name, ADDERS)) {
        read_put(store, call, depth);
    } else if (one_of(name, TAKERS)) {
        PUSH(arena, &store->pops, call);
    } else if (one_of(name, "Remove RemoveAt RemoveFirst RemoveLast")) {
        PUSH(arena, &store->removals, call);
    } else if (one_of(name, "First* Last* Find Where")) {
        PUSH(arena, &store->reads, call);
    } else if (same(name, "TryGetValue")) {
        read_variable(store, out_variable(call), depth);
    }
}

static void read_use(Collection *store, const Node *use, int depth) {
    Arena *arena = store->judge->arena;
    const Node *parent = parent_of(use);
    if (++store->steps > MAX_STEPS) {
        return;
    }
    if (is(parent, N_ELEMENT) && use == parent + 1) {
        if (write_at(parent)) {
            read_put(store, write_at(parent), depth);
        } else {
            PUSH(arena, &store->reads, parent);
        }
        read_use(store, parent, depth);
    } else if (is(parent, N_FOREACH) && use->role == R_RIGHT) {
        PUSH(arena, &store->reads, child(parent, R_LEFT));
    } else if (receiver_of(parent) == use && parent->role == R_FUNCTION) {
        read_call(store, parent_of(parent), depth);
    } else if (destination_of(use) && use->role != R_NAME) {
        read_variable(store, destination_of(use), depth);
    }
}

// Where a value ends up: a variable's name, "return", or NULL.
static const char *goal_of(const Node *value) {
    if (is(value, N_CALL) && out_variable(value)) {
        return name_of(out_variable(value));
    }
    for (const Node *parent = parent_of(value);
         is(parent, N_WRAPPER) || is(parent, N_CAST) || is(parent, N_CHOICE) ||
         is(parent, N_BINARY) || (one_of(name_of(parent), SAME_OBJECT) && value == parent + 1);
         parent = parent_of(value)) {
        value = parent;
    }
    return is(parent_of(value), N_RETURN) || is(parent_of(value), N_ARROW) ? "return"
           : is(parent_of(value), N_FOREACH)                               ? name_of(value)
                                             : name_of(destination_of(value));
}

// The same, but "return" for a variable that is returned.
static const char *last_goal_of(const Collection *store, const Node *value) {
    const char *goal = goal_of(value);
    Pointers uses = named_within(store->judge, member_around(value), goal);
    for (size_t i = 0; i < uses.count && i < MAX_OPERATIONS; i++) {
        if (same(goal_of(uses.items[i]), "return") && !is(parent_of(uses.items[i]), N_BINARY)) {
            return "return";
        }
    }
    return goal;
}

// A generic pool is given a delegate that makes its objects.
static bool makes_an_object(const Collection *store, const Node *node) {
    if (!is(node, N_CALL) && !is(node, N_NEW)) {
        return false;
    }
    const Node *delegate = same(name_of(node), "Invoke") ? receiver_of(node) : node + 1;
    return (is(node, N_CALL) && same(name_of(bind(store->judge, delegate).type), "Func")) ||
           (is_fresh(store->judge, node) && !is_collection(store, node) &&
            !one_of(name_of(node), "*Exception"));
}

// What the same function makes when it has no object to give out; or NULL.
static const Node *stand_in_for(const Collection *store, const Node *taken) {
    const char *goal = last_goal_of(store, taken);
    const Node *member = goal ? short_code(member_around(taken)) : NULL;
    EACH_WITHIN(each, member) {
        if ((is(each, N_CALL) || is(each, N_NEW)) && !contains(each, taken) && goal_of(each) &&
            makes_an_object(store, each) && same(last_goal_of(store, each), goal)) {
            return each;
        }
    }
    return NULL;
}

static bool switches(const Node *code, const char *value) {
    EACH_WITHIN(each, code) {
        if (is(each, N_CALL) && same(name_of(each), "SetActive") && argument_of(each, 0) &&
            starts_with(argument_of(each, 0)->source, value)) {
            return true;
        }
    }
    return false;
}

// Whether code goes on to use an object when this test of it is false.
static bool is_wanted_false(const Node *test) {
    const Node *parent = parent_of(test);
    const Node *branch = test->role == R_CONDITION ? child(parent, R_CONSEQUENCE) : NULL;
    return (is(parent, N_UNARY) && *parent->source == '!') ||
           (same(parent->text, "==") && starts_with(last_child(parent)->source, "false")) ||
           is(is(branch, N_BLOCK) ? branch + 1 : branch, N_JUMP) || is(parent, N_LOOP) ||
           (same(parent->text, "&&") && is(parent_of(parent), N_LOOP));
}

// Whether code looks for an object in which one of these properties is false. NULL stands for any.
static bool looks_for_idle(const Node *code, const char *properties) {
    EACH_WITHIN(each, code) {
        if (is(each, N_MEMBER) && (!properties || one_of(name_of(each), properties)) &&
            is_wanted_false(each)) {
            return true;
        }
    }
    return false;
}

static bool is_destroyed(const Collection *store, const Node *taken) {
    const Node *variable = is(taken, N_CALL) ? out_variable(taken) : NULL;
    return !is(parent_of(taken), N_FOREACH) &&
           trail_of((Spot){store->judge, variable ? variable : taken}, false).ends_at_once;
}

static bool has_removal_beside(const Collection *store, const Node *read) {
    bool found = false;
    EACH(removal, &store->removals) {
        found |= member_around(*removal) == member_around(read);
    }
    return found;
}

typedef struct Evidence {
    Nodes takes;
    Nodes makers;
    bool stands_in;     // a take and a maker are alternatives
    bool is_stocked;    // it is given objects that were just made
    bool parks;         // and those are deactivated
    bool is_given_back; // it is given other objects
    bool refills;       // a take first calls a method that puts objects in
    bool is_scanned;
    bool has_own_flag; // the scan reads something other than whether an object is active
} Evidence;

static bool calls_a_put(const Collection *store, const Node *member) {
    bool found = false;
    EACH(put, &store->puts) {
        const Node *method = member_around(*put);
        found |= method != member && !nth_parameter(method, 0) &&
                 mentions(short_code(method), "*SetActive") &&
                 named_within(store->judge, member, name_of(method)).count;
    }
    return found;
}

// As in "Find(each => each.id == id)", which gives the one object with that key, idle or not.
static bool looks_up_a_key(const Collection *store, const Node *taken) {
    const Node *lambda = is(taken, N_CALL) ? argument_of(taken, 0) : NULL;
    const Node *test = is(lambda, N_LAMBDA) ? unwrap(last_child(lambda)) : NULL;
    if (!test || !is(test, N_BINARY) || !same(test->text, "==")) {
        return false;
    }
    bool found = false;
    EACH_CHILD(side, test) {
        const Node *key = bind(store->judge, root_of(side)).local;
        found |= key && !contains(lambda, key);
    }
    return found;
}

static void weigh_take(const Collection *store, const Node *taken, bool is_popped,
                       Evidence *evidence) {
    const Node *member = short_code(member_around(taken));
    bool is_given_out = same(last_goal_of(store, taken), "return");
    bool may_scan = !is_popped && !one_of(name_of(store->member->type), "*Dictionary") &&
                    !looks_up_a_key(store, taken) && looks_for_idle(member, NULL);
    bool has_stand_in = may_scan && stand_in_for(store, taken);
    bool is_inactive =
        !is_popped && (is_given_out || has_stand_in) && looks_for_idle(member, ACTIVE_FLAGS);
    bool is_scanned = is_inactive || has_stand_in;
    bool is_removed = !is_popped && has_removal_beside(store, taken) &&
                      (is_given_out || (goal_of(taken) && switches(member, "true")));
    if ((is_popped || is_scanned || is_removed) && !is_collection(store, taken) &&
        !is_destroyed(store, taken)) {
        const Node *maker = stand_in_for(store, taken);
        PUSH(store->judge->arena, &evidence->takes, taken);
        evidence->is_scanned |= is_scanned && !is_removed;
        evidence->has_own_flag |= is_scanned && !is_inactive && !is_removed;
        evidence->refills |= is_popped && calls_a_put(store, member);
        evidence->stands_in |= maker != NULL;
        if (maker) {
            PUSH(store->judge->arena, &evidence->makers, maker);
        }
    }
}

static bool is_stock(const Collection *store, const Node *put) {
    return is_fresh(store->judge, item_put_by(put));
}

static Evidence weigh(const Collection *store) {
    Evidence evidence = {0};
    EACH(pop, &store->pops) {
        weigh_take(store, *pop, true, &evidence);
    }
    EACH(read, &store->reads) {
        weigh_take(store, *read, false, &evidence);
    }
    EACH(put, &store->puts) {
        bool is_new = is_stock(store, *put);
        evidence.is_stocked |= is_new;
        evidence.parks |= is_new && switches(short_code(member_around(*put)), "false");
        evidence.is_given_back |= !is_new;
    }
    return evidence;
}

// Objects that are stacked up inactive have no other use, even if nothing takes them yet.
static bool is_a_pool(const Collection *store, const Evidence *evidence, bool instantiates) {
    bool is_stack = mentions(store->member->type, "*Stack *Queue ConcurrentBag");
    if (!evidence->takes.count) {
        return evidence->parks && is_stack && instantiates && !store->pops.count;
    }
    return evidence->is_scanned
               ? evidence->is_stocked && instantiates
               : (evidence->stands_in && (evidence->is_given_back || instantiates)) ||
                     evidence->parks || (evidence->refills && store->puts.count > 1) ||
                     (evidence->is_stocked && evidence->is_given_back && instantiates);
}

static bool is_used_elsewhere(const Collection *store) {
    const Uses *uses = uses_in_project(store->judge, store->member);
    bool found = !uses->are_all || uses->possible.count;
    EACH(use, &uses->sure) {
        found |= use->judge->class != store->judge->class;
    }
    return found;
}

// A generic pool holds whatever any of its uses names.
static void add_type_arguments(Pool *pool, Judge *judge) {
    const Spots *sites = sites_named(judge->program, judge->class->name);
    EACH(site, sites) {
        const Node *argument = last_type_argument(site->node);
        Type type = argument
                        ? type_written(site->judge, part_around(site->judge, argument), argument)
                        : (Type){0};
        add_class(judge, &pool->classes, type.class);
        pool->holds_objects |= type.is_engine || may_be_component(type.class);
    }
}

static Pool *make_pool(const Collection *store, const Evidence *evidence,
                       const Spots *instantiations) {
    Judge *judge = store->judge;
    Pool *pool = NEW(judge->arena, Pool);
    *pool =
        (Pool){.name = judge->class->name,
               .at = {judge, store->puts.count ? store->puts.items[0] : store->member->declaration},
               .store = store->member,
               .is_scanned = evidence->is_scanned,
               .is_seen_whole = !evidence->has_own_flag && !is_used_elsewhere(store)};
    const Node *element = store->member->type;
    while (last_type_argument(element)) {
        element = last_type_argument(element);
    }
    Type type = type_written(judge, store->member->part, element);
    add_class(judge, &pool->classes, type.class);
    pool->holds_objects = type.is_engine || may_be_component(type.class);
    if (store->member->part->arity) {
        add_type_arguments(pool, judge);
    }
    EACH(maker, &evidence->makers) {
        PUSH(judge->arena, &pool->makers, (Spot){judge, *maker});
    }
    // An object that another collection keeps is not this pool's.
    EACH(call, instantiations) {
        Trail trail = trail_of(*call, false);
        bool is_ours = trail.is_returned;
        EACH(keep, &trail.keeps) {
            is_ours |= keep->member == store->member;
        }
        EACH(maker, &evidence->makers) {
            is_ours |= contains(*maker, call->node);
        }
        EACH(put, &store->puts) {
            is_ours |= member_around(*put) == member_around(call->node);
        }
        if (is_ours) {
            PUSH(judge->arena, &pool->makers, *call);
            pool->holds_objects = true;
        }
    }
    EACH(take, &evidence->takes) {
        const Node *variable = is(*take, N_CALL) ? out_variable(*take) : NULL;
        add_take(pool, (Spot){judge, variable ? variable : *take});
    }
    EACH(put, &store->puts) {
        if (!is_stock(store, *put)) {
            add_give(pool, (Spot){judge, *put}, item_put_by(*put));
        }
    }
    return pool;
}

static void consider(Declared declared, const Member *member, Nodes uses,
                     const Spots *instantiations, Pointers *pools) {
    Collection store = {.judge = declared.judge, .member = member};
    EACH(use, &uses) {
        read_use(&store, *use, 0);
    }
    size_t takes = store.pops.count + store.reads.count;
    if (takes + store.puts.count > MAX_OPERATIONS || !(instantiations->count || store.pops.count)) {
        return;
    }
    Evidence evidence = weigh(&store);
    if (is_a_pool(&store, &evidence, instantiations->count)) {
        Pool *pool = make_pool(&store, &evidence, instantiations);
        PUSH(declared.judge->arena, pools, pool);
    }
}

// A manager may keep its queues in other objects, as in "bins[kind].idle.Dequeue()".
static void consider_others(Declared declared, const Spots *instantiations, Pointers *pools) {
    Judge *judge = declared.judge;
    Table seen = {0};
    EACH(call, &declared.part->calls) {
        const Node *queue = one_of(name_of(*call), TAKERS) ? receiver_of(*call) : NULL;
        const Member *member =
            receiver_of(queue) && !bind(judge, queue).member ? member_of(judge, queue) : NULL;
        if (!member || member->part == declared.part ||
            !table_add_once(judge->arena, &seen, member->name)) {
            continue;
        }
        Nodes uses = {0};
        const Pointers *names = uses_in(judge->arena, declared.part, member->name);
        EACH(name, names) {
            const Node *use = expression_named_by(*name);
            if (use && member_of(judge, use) == member) {
                PUSH(judge->arena, &uses, use);
            }
        }
        consider(declared, member, uses, instantiations, pools);
    }
}

void find_own_pools(Declared declared, Pointers *pools) {
    Spots instantiations = {0};
    EACH_IN_CLASS(call, declared.judge, calls) {
        if (same(name_of(*call), "Instantiate") && instantiations.count < MAX_OPERATIONS) {
            PUSH(declared.judge->arena, &instantiations, (Spot){declared.judge, *call});
        }
    }
    consider_others(declared, &instantiations, pools);
    const Node *body = child(declared.part->node, R_BODY);
    EACH_CHILD(field, body) {
        const Node *variables = child_of_kind(field, N_VARIABLES);
        const Node *declarator = variables ? child_of_kind(variables, N_DECLARATOR) : field;
        const Member *member = table_get(&declared.part->members, name_of(declarator));
        if (member && !is_method(member) &&
            (is(member->type, N_WRAPPED_TYPE) ||
             one_of(name_of(member->type), COLLECTION_TYPES " ConcurrentStack ConcurrentBag"))) {
            consider(declared, member, uses_of(declared.judge, binding_of(member)), &instantiations,
                     pools);
        }
    }
}
