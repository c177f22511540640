// pool-leak: an object is taken from a pool and never given back, or a pool is dropped with its
// idle objects in it.
#include "csharp/lifetime/lifetime.h"
#include "csharp/rules/reporting.h"
#include "csharp/usage/frequency.h"
#include "csharp/usage/pools.h"

enum {
    MAX_LOOKED_AT = 200
};

// What an object does once is repeated within a scene only if code spawns such objects.
static bool is_repeated(Frequency frequency) {
    return frequency.rate == RATE_ONCE
               ? lifetime_of(frequency.owner->program, frequency.owner).is_spawned
               : frequency.rate > RATE_ONCE;
}

// The garbage collector frees what a pool of plain objects does not get back.
static Severity worst_for(const Pool *pool, Frequency frequency) {
    bool is_hot = frequency.rate == RATE_OFTEN;
    if (pool->holds_objects) {
        return is_hot ? SEVERITY_ERROR : SEVERITY_WARNING;
    }
    return is_hot ? SEVERITY_WARNING : SEVERITY_NOTE;
}

static void report_leak(Judge *judge, const Pool *pool, Spot at, Frequency frequency,
                        const char *subject, const char *message) {
    bool is_at_death = frequency.rate == RATE_ONCE;
    Defect defect = {.rule = RULE_POOL_LEAK,
                     .worst = worst_for(pool, frequency),
                     .harm = is_at_death ? HARM_AT_DEATH : HARM_WHILE_ALIVE,
                     .at = at.node,
                     .subject = subject,
                     .message = message,
                     .object = is_at_death ? frequency.owner : NULL,
                     .cause = arena_printf(judge->arena, "%s %s %s", class_key(at.judge->class),
                                           pool->name, subject)};
    if (pool->at.node != at.node) {
        add_related(pool->at.judge, &defect.related, pool->at.node, "This is the pool.");
    }
    report_defect(seen_from(judge, at.judge), defect);
}

// The project's class of what an expression gives, or NULL if it could be any.
static const Class *class_given(Judge *judge, const Node *item) {
    item = same(name_of(item), "gameObject") && receiver_of(item) ? receiver_of(item) : item;
    return !item                              ? NULL
           : is_component_itself(judge, item) ? judge->class
                                              : type_of(judge, item).class;
}

// Only a class on the object can give itself back. Others may share its prefab unseen.
static bool may_be_taken_object(const Take *take, const Class *class) {
    bool found = !class || !take->classes.count || is(class->parts.items[0]->node, N_INTERFACE) ||
                 (!take->prefabs.count && !take->pool->prefabs.count);
    const Pointers *classes = take->prefabs.count ? &take->classes : &take->pool->classes;
    EACH(each, classes) {
        found |= class && is_kind_of(*each, class);
    }
    return found;
}

static bool is_idle_wrapper(Spot call) {
    const Node *parameter = parameter_behind(call.judge, receiver_of(call.node));
    return parameter && !one_of(name_of(function_around(parameter)), UNITY_MESSAGES) &&
           !callers_in_project(call.judge, function_around(parameter)).count;
}

static bool is_ever_deactivated(const Take *take) {
    const Spots *calls = spots_named(take->spot.judge->program, "SetActive");
    EACH(access, &take->trail.accesses) {
        if (same(name_of(access->node), "SetActive") && argument_of(access->node, 0) &&
            !starts_with(argument_of(access->node, 0)->source, "true")) {
            return true;
        }
    }
    for (size_t i = 0; i < calls->count && i < MAX_LOOKED_AT; i++) {
        Spot call = {calls->items[i].judge, parent_of(calls->items[i].node)};
        const Node *value = argument_of(call.node, 0);
        if (value && !starts_with(value->source, "true") &&
            !is_fresh(call.judge, receiver_of(call.node)) && !is_idle_wrapper(call) &&
            may_be_taken_object(take, class_given(call.judge, receiver_of(call.node)))) {
            return true;
        }
    }
    return calls->count > MAX_LOOKED_AT;
}

// Whether a give is only for what its own code has taken, and keeps to itself.
static bool is_for_its_own_take(const Give *give) {
    const Node *item = give->item;
    while (one_of(name_of(item), "gameObject transform") && receiver_of(item)) {
        item = receiver_of(item);
    }
    Judge *judge = give->call.judge;
    Binding binding = item && !is_component_itself(judge, item) ? bind(judge, item) : (Binding){0};
    const Pointers *takes = table_all(&pools_of(judge->program)->takers,
                                      address_key(judge->arena, member_around(binding.local)));
    bool found = false;
    for (size_t i = 0; i < takes->count && i < MAX_LOOKED_AT; i++) {
        const Take *take = takes->items[i];
        found |= !take->is_handed_on && destination_of(take->spot.node) == binding.local;
    }
    return found && binding.local;
}

static bool is_given_back(const Take *take) {
    const Trail *trail = &take->trail;
    bool is_dropped = !trail->is_lost && !trail->keeps.count;
    EACH(give, &take->pool->gives) {
        if (frequency_of_code(give->call, IN_THE_GAME).rate != RATE_NEVER &&
            !(is_dropped && code_around(give->call.node) != code_around(take->spot.node) &&
              is_for_its_own_take(give)) &&
            may_be_taken_object(take, class_given(give->call.judge, give->item))) {
            return true;
        }
    }
    return take->pool->is_scanned && is_ever_deactivated(take);
}

// A call that destroys what was taken, as the function that took it or the object itself does.
static Spot destroyer_of(const Take *take) {
    if (take->trail.ends_at_once && one_of(name_of(take->trail.ends.items[0].node), DESTROYERS)) {
        return take->trail.ends.items[0];
    }
    const Pointers *classes = take->classes.count ? &take->classes : &take->pool->classes;
    EACH(each, classes) {
        Class *class = *each;
        Judge *judge = judge_of_part(class->program, class->parts.items[0]);
        EACH_IN_CLASS(call, judge, calls) {
            if (destroys_itself(judge, *call)) {
                return (Spot){judge, *call};
            }
        }
    }
    return (Spot){0};
}

// Awake and Start do not run again for an object that is reused.
static Spot give_only_at_birth(const Take *take) {
    Spot found = {0};
    EACH(give, &take->pool->gives) {
        Frequency frequency = frequency_of_code(give->call, IN_THE_GAME);
        if (!give->item || !is_component_itself(give->call.judge, give->item) ||
            frequency.rate != RATE_ONCE || !one_of(name_of(frequency.cause.node), "Awake Start") ||
            !is_kind_of(give->call.judge->class, frequency.cause.judge->class)) {
            return (Spot){0};
        }
        found = frequency.cause;
    }
    return found;
}

// For an object that is given back by the function that takes it.
static Spot early_exit_of(const Take *take) {
    const Node *code = code_around(take->spot.node);
    EACH(give, &take->pool->gives) {
        if (contains(code, give->call.node) && give->item && !take->trail.keeps.count &&
            same(name_of(give->item), name_of(destination_of(take->spot.node)))) {
            return (Spot){take->spot.judge, exit_before(take->spot, give->call)};
        }
    }
    return (Spot){0};
}

// What an access on an object puts it under, if it is SetParent or "parent =". Otherwise NULL.
static const Node *new_parent_at(const Node *access) {
    return same(name_of(access), "SetParent") ? argument_of(access, 0)
           : same(name_of(access), "parent")  ? child(write_at(access), R_RIGHT)
                                              : NULL;
}

// Whether a pool's class tests for destroyed objects, or ever moves one that is not new.
static bool looks_after_its_objects(const Pool *pool, const Node *except) {
    Judge *judge = pool->at.judge;
    const Node *code = short_code(part_around(judge, pool->at.node)->node);
    bool found = !code || mentions(code, "RemoveAll");
    EACH_WITHIN(each, code) {
        found |= (is(each, N_NULL) && is(parent_of(each), N_BINARY)) ||
                 (each != except && each->role != R_FUNCTION && new_parent_at(each) &&
                  !is_fresh(judge, receiver_of(each)));
    }
    return found;
}

// A pool that searches its objects keeps each in its list, even one that has gone with its parent.
static void judge_parents(Judge *judge, const Take *take) {
    const Pool *pool = take->pool;
    Spot move = {0};
    size_t moves = 0;
    EACH(access, &take->trail.accesses) {
        if (new_parent_at(access->node)) {
            move = *access;
            moves++;
        }
    }
    if (moves != 1 || !move.judge || !pool->is_scanned) {
        return;
    }
    const Node *parent = unwrap(new_parent_at(move.node));
    Class *class = !same(name_of(parent), "transform") ? NULL
                   : receiver_of(parent) ? type_of(move.judge, receiver_of(parent)).class
                                         : move.judge->class;
    Lifetime lifetime = class ? lifetime_of(judge->program, class) : (Lifetime){0};
    if (lifetime.fate != FATE_REPEATED || !lifetime.is_spawned || pool_holding(class) ||
        is_kind_of(class, pool->at.judge->class) || looks_after_its_objects(pool, move.node)) {
        return;
    }
    bool moves_itself = false;
    EACH(each, &pool->classes) {
        moves_itself |= mentions(((const Class *)*each)->parts.items[0]->node, "SetParent parent");
    }
    if (!moves_itself) {
        report_leak(
            judge, pool, move, (Frequency){.rate = RATE_ON_EVENTS}, "parent",
            arena_printf(judge->arena,
                         "An object from %s is put under a %s and left there, so it is destroyed "
                         "with that while the pool still lists it. Move it back first. %s",
                         pool->name, class->name, lifetime.evidence));
    }
}

static void judge_take(Judge *judge, const Take *take) {
    Arena *arena = judge->arena;
    const Pool *pool = take->pool;
    Frequency frequency = frequency_of(take->spot, IN_THE_GAME);
    if (take->is_handed_on || !pool->is_seen_whole || !is_repeated(frequency) ||
        same(name_of(pool->at.node), "CreatePool")) {
        return;
    }
    Spot birth = give_only_at_birth(take);
    Spot end = destroyer_of(take);
    bool is_destroyed_here = end.node && code_around(end.node) == code_around(take->spot.node);
    Spot exit = early_exit_of(take);
    if (!birth.node && !is_destroyed_here && !exit.node && is_given_back(take)) {
        return;
    }
    const char *fault =
        birth.node ? arena_printf(arena,
                                  "only %s at %s gives it back, which does not run for a reused "
                                  "object. Start that from OnEnable",
                                  name_of(birth.node), line_of(birth))
        : exit.node
            ? arena_printf(arena,
                           "the return at %s does not give it back. Do that in a finally block",
                           line_of(exit))
        : end.node
            ? arena_printf(arena, "it is destroyed at %s. Give it back there instead", line_of(end))
            : "nothing gives it back. Give it back when its use ends";
    report_leak(judge, pool, take->spot, frequency, "take",
                arena_printf(arena, "An object is taken from %s %s, and %s.", pool->name,
                             describe_frequency(arena, frequency), fault));
}

// Whether code destroys anything, itself or through a call or two.
static bool destroys_something(Judge *judge, const Node *code, int depth) {
    if (mentions(code, DESTROYERS " Destroy*")) {
        return true;
    }
    int calls = 0;
    EACH_WITHIN(each, code) {
        Callees callees = is(each, N_CALL) && depth < 2 && calls++ < MAX_LOOKED_AT / 10
                              ? callees_of(judge, each)
                              : (Callees){0};
        EACH(callee, &callees) {
            if (destroys_something(judge_of(judge->program, callee->class), callee->function,
                                   depth + 1)) {
                return true;
            }
        }
    }
    return false;
}

static bool has_destroyer(const Pool *pool) {
    const Node *given = argument_named(pool->at.node, DESTROYER_PLACE, DESTROYER_NAME);
    return pool->library->takes_prefabs || (given && !is(given, N_NULL));
}

// Such a method may destroy what the pool has no room for.
static bool is_take_or_give(const Pool *pool, const Node *method) {
    bool found = mentions(short_code(method), ADDERS);
    EACH(take, &pool->takes) {
        found |= contains(method, ((const Take *)*take)->spot.node) &&
                 ((const Take *)*take)->is_handed_on;
    }
    return found;
}

// Whether anything destroys the idle objects. Doing so as the pool's holder goes may not count.
static bool is_emptied(const Pool *pool, const Trail *trail, bool death_counts) {
    EACH(access, &trail->accesses) {
        Callees callees =
            is(access->node, N_CALL) ? callees_of(access->judge, access->node) : (Callees){0};
        bool empties = pool->library && one_of(name_of(access->node), pool->library->clears) &&
                       has_destroyer(pool);
        EACH(callee, &callees) {
            empties |= !is_take_or_give(pool, callee->function) &&
                       destroys_something(judge_of(access->judge->program, callee->class),
                                          callee->function, 0);
        }
        if (empties && (death_counts || !runs_only_from(*access, DEATH_MESSAGES))) {
            return true;
        }
    }
    return false;
}

static bool has_parent(const Pool *pool) {
    bool found = false;
    EACH(maker, &pool->makers) {
        size_t arguments = child_count(arguments_of(maker->node));
        found |= arguments == 2 || arguments > 3 ||
                 mentions(code_around(maker->node), "SetParent parent");
    }
    return found;
}

static void judge_remaking(Judge *judge, const Remaking *remaking) {
    const Pool *pool = remaking->pool;
    Spot spot = remaking->spot;
    Trail trail = trail_of(spot, false);
    const Keep *keep = trail.keeps.count == 1 ? trail.keeps.items : NULL;
    Frequency frequency =
        frequency_of(spot, is_static(keep ? keep->member : NULL) ? IN_THE_GAME : IN_ONE_OBJECT);
    bool is_once = frequency.rate == RATE_ONCE;
    // Destroying the parent of the idle objects clears them too.
    if (!pool->holds_objects || (pool->library && pool->library->takes_prefabs) || !keep ||
        keep->is_element || trail.is_lost || !is_repeated(frequency) ||
        is_emptied(pool, &trail, is_once) || (is_once && has_parent(pool)) ||
        (has_parent(pool) && destroys_something(spot.judge, code_around(spot.node), 0))) {
        return;
    }
    const char *name = spell(judge->arena, keep->place);
    report_leak(
        judge, pool, spot, frequency, name,
        is_once ? arena_printf(judge->arena,
                               "Each %s makes the pool in %s, whose idle objects stay in the scene "
                               "when it goes. Destroy them in OnDestroy.",
                               frequency.owner->name, name)
                : arena_printf(judge->arena,
                               "The pool in %s is replaced %s, and the old one's idle objects stay "
                               "in the scene. Keep the pool, or destroy them first.",
                               name, describe_frequency(judge->arena, frequency)));
}

// A pool forgets its objects if it is cleared with nothing to destroy them.
static void judge_clearing(Judge *judge, const Pool *pool, Spot clear) {
    Frequency frequency = frequency_of(clear, IN_ONE_OBJECT);
    if (frequency.rate > RATE_ONCE && !runs_only_from(clear, "OnDisable Dispose " DEATH_MESSAGES) &&
        !mentions(code_around(clear.node), "Scene LoadScene* UnloadScene*") &&
        !destroys_something(clear.judge, code_around(clear.node), 0)) {
        report_leak(
            judge, pool, clear, frequency, "clear",
            arena_printf(judge->arena,
                         "%s is emptied %s, and its idle objects stay in the scene. %s.",
                         pool->name, describe_frequency(judge->arena, frequency),
                         pool->library ? "Give it an actionOnDestroy" : "Destroy them first"));
    }
}

static void judge_pool(Judge *judge, const Pool *pool) {
    if (!pool->holds_objects) {
        return;
    }
    for (size_t i = 0; i < pool->clears.count && !has_destroyer(pool); i++) {
        judge_clearing(judge, pool, pool->clears.items[i]);
    }
    Nodes uses = pool->store ? uses_of(pool->at.judge, binding_of(pool->store)) : (Nodes){0};
    EACH(use, &uses) {
        const Node *parent = parent_of(*use);
        if ((write_at(*use) && is(parent, N_ASSIGN)) ||
            (same(name_of(parent), "Clear") && parent->role == R_FUNCTION)) {
            judge_clearing(judge, pool, (Spot){pool->at.judge, parent});
        }
    }
}

// Whether a class gives itself back, and nothing else does. OnDisable would do so whenever it must.
static bool answers_for_itself(const Class *class, const Pool *pool) {
    bool all = pool->gives.count && pool->gives.count <= MAX_LOOKED_AT && pool->is_seen_whole &&
               !pool->is_scanned && !find_member(class, "OnDisable");
    EACH(give, &pool->gives) {
        all = all && give->item && is_component_itself(give->call.judge, give->item);
    }
    return all;
}

// One of the engine's messages only switches the object off, where others give it back.
static void judge_hiding(Judge *judge) {
    const Pool *pool = pool_holding(judge->class);
    if (!pool || !answers_for_itself(judge->class, pool)) {
        return;
    }
    EACH_IN_CLASS(call, judge, calls) {
        const Node *message = short_code(code_around(*call));
        if (!deactivates_itself(judge, *call) || !is(message, N_METHOD) ||
            !one_of(name_of(message), CONTACT_MESSAGES " OnBecameInvisible Update FixedUpdate")) {
            continue;
        }
        const Node *statement = parent_of(*call);
        const Node *branch = is(parent_of(statement), N_BLOCK) ? parent_of(statement) : statement;
        size_t calls = 0;
        EACH_WITHIN(each, branch) {
            calls += is(each, N_CALL);
        }
        if (calls == 1) {
            report_leak(judge, pool, (Spot){judge, *call}, (Frequency){.rate = RATE_ON_EVENTS},
                        "hide",
                        arena_printf(judge->arena,
                                     "This switches a %s off, and does not give it back to %s. "
                                     "Give it back here too.",
                                     judge->class->name, pool->name));
        }
    }
}

void judge_pool_leaks(Judge *judge) {
    const Pools *pools = pools_of(judge->program);
    Pointers takes = filed_for(judge, &pools->takes);
    EACH(take, &takes) {
        judge_take(judge, *take);
        judge_parents(judge, *take);
    }
    judge_hiding(judge);
    Pointers remakings = filed_for(judge, &pools->remakings);
    EACH(remaking, &remakings) {
        judge_remaking(judge, *remaking);
    }
    Pointers own = filed_for(judge, &pools->by_owner);
    EACH(pool, &own) {
        judge_pool(judge, *pool);
    }
}
