// What cuts an object's life short, and what lets it outlast its scene.
#include "csharp/lifetime/lifetimes.h"

#include "csharp/analysis/known.h"
#include "csharp/usage/entry_points.h"

#define DESTROYERS "Destroy DestroyImmediate " INSTANCE_RELEASER " " NETWORK_DESTROYER

enum {
    MAX_RELATED_CALLS = 16,
    MAX_RELATED_NODES = 4000,
};

// From a GameObject, a transform or a root, back to the expression that it belongs to.
static const Node *owner_of(const Node *expression) {
    while (receiver_of(expression) &&
           one_of(name_of(expression),
                  "gameObject GameObject transform Transform root " NETWORK_OBJECT)) {
        expression = receiver_of(expression);
    }
    return expression;
}

static bool is_itself(const Judge *judge, const Node *expression) {
    const Node *owner = owner_of(expression);
    const Member *member = bind(judge, owner).member;
    return is_component_itself(judge, owner) || is_instance_slot(judge, judge->class, member);
}

// What a Destroy or a Despawn acts on.
static const Node *victim_of(const Node *call) {
    const Node *receiver = receiver_of(call);
    return same(name_of(call), NETWORK_DESTROYER) && !one_of(name_of(receiver), "*Manager *Server")
               ? receiver
               : argument_of(call, 0);
}

static bool names_instance_slot(const Judge *judge, const Node *condition) {
    EACH_WITHIN(each, condition) {
        if (is(each, N_IDENTIFIER) &&
            (is_instance_slot(judge, judge->class, find_member(judge->class, each->text)) ||
             one_of(each->text, "FindObjects* FindGameObjects*"))) {
            return true;
        }
    }
    return false;
}

// A second singleton, or an object that this mode has no use for, goes before it has done anything.
static bool withdraws(Judge *judge, const Node *call) {
    const Node *member = member_around(call);
    bool may_wait = !member || (member->modifiers & M_ASYNC) ||
                    !same(name_of(child(member, R_RETURNS)), "void");
    bool is_at_start = !argument_of(call, 1) && !may_wait && !is(function_around(call), N_LAMBDA) &&
                       is_called_from(judge, call, "Awake Start") &&
                       timing_of((Spot){judge, call}).pace != PACE_OFTEN;
    for (const Node *each = call; member && each != member; each = parent_of(each)) {
        if (is(each, N_IF) &&
            (is_at_start || names_instance_slot(judge, child(each, R_CONDITION)))) {
            return true;
        }
    }
    return false;
}

// The flag of the object's own that must be set for a condition to hold; or NULL.
static const Member *flag_needed_by(const Judge *judge, const Node *condition) {
    for (condition = unwrap(condition);; condition = unwrap(child(condition, R_LEFT))) {
        bool is_pair = is(condition, N_BINARY) && same(condition->text, "&&");
        const Member *flag = bind(judge, is_pair ? child(condition, R_RIGHT) : condition).member;
        if (flag && !is_static(flag) && same(name_of(flag->type), "bool")) {
            return flag;
        }
        if (!is_pair) {
            return NULL;
        }
    }
}

// "if (persists)" is settled by a property that this class gives one constant value, or else by
// what each scene and prefab has saved.
static Survival survival_at(Judge *judge, const Node *call, Endings *endings) {
    const Node *member = member_around(call);
    for (const Node *each = call; member && each && each != member; each = parent_of(each)) {
        const Member *flag = each->role == R_CONSEQUENCE
                                 ? flag_needed_by(judge, child(parent_of(each), R_CONDITION))
                                 : NULL;
        if (flag) {
            Nodes results = is(flag->declaration, N_FIELD)
                                ? (Nodes){0}
                                : returns_of(judge->arena, flag->declaration);
            const Node *result = results.count == 1 ? results.items[0] : NULL;
            result = results.count || is(flag->declaration, N_FIELD) ? result : flag->value;
            endings->flag = bind(judge, result).member ? bind(judge, result).member : flag;
            return is_literal(result, "true")    ? SURVIVES
                   : is_literal(result, "false") ? GOES_WITH_SCENE
                                                 : MAY_SURVIVE;
        }
    }
    return SURVIVES;
}

static void read_keeping(Judge *judge, const Node *call, Endings *endings) {
    const Node *kept = argument_of(call, 0);
    const Member *field = bind(judge, owner_of(kept)).member;
    if (is_itself(judge, kept)) {
        Survival survival = survival_at(judge, call, endings);
        if (survival > endings->survival) {
            endings->survival = survival;
            endings->keeps_itself = (Spot){judge, call};
            endings->keeps_root = mentions(kept, "root");
        }
    } else if (field) {
        PUSH(judge->arena, &endings->kept_fields, (void *)field);
    }
}

// Most projects have a helper such as DestroyChildren.
static bool is_destroyer(const char *name) {
    return one_of(name, DESTROYERS) ||
           (one_of(name, "Destroy* Clear* Delete* Remove* Kill*") && strstr(name, "Child"));
}

// A helper that is handed the object, and passes its parameter to DontDestroyOnLoad.
static bool is_kept_by_helper(Judge *judge, const Node *call) {
    const Node *given = argument_of(call, 0) ? argument_of(call, 0) : receiver_of(call);
    Callees callees = given && is_itself(judge, given) ? callees_of(judge, call) : (Callees){0};
    EACH(callee, &callees) {
        Judge *inner = judge_of(judge->program, callee->class);
        Pointers keepers = named_within(inner, callee->function, KEEPER);
        EACH(keeper, &keepers) {
            const Node *kept = owner_of(argument_of(parent_of(expression_ending_in(*keeper)), 0));
            if (is_parameter(bind(inner, kept).local)) {
                return true;
            }
        }
    }
    return false;
}

// A generic singleton often has a static method to destroy it, which the game has no use for, or
// uses only as it ends.
static bool cuts_life_short(Spot call) {
    Starts starts = surest_starts(call);
    EACH(start, &starts) {
        const Node *root = member_around(start->cause.node);
        bool is_unused = !start->rate && in_static_member(call.node) && in_static_member(root) &&
                         !child_of_kind(root, N_ATTRIBUTES);
        if (!start->is_aside && !is_unused && !same(name_of(root), "OnApplicationQuit")) {
            return true;
        }
    }
    return false;
}

// Destroy(component) leaves the rest of the GameObject.
static bool takes_only_a_component(const Judge *judge, const Node *call) {
    const Node *victim = one_of(name_of(call), "Destroy DestroyImmediate") ? victim_of(call) : NULL;
    return victim && owner_of(victim) == victim &&
           (same(name_of(victim), "GetComponent") ||
            may_be_component(type_of(judge, victim).class));
}

// A library offers ways to destroy its object, which the game may have no use for.
static bool is_part_of_play(Judge *judge, const Node *call) {
    const TypePart *part = part_around(judge, call);
    const Node *member = member_around(call);
    return !is_for_developers((Spot){judge, call}) && !is_only_in_development(call) &&
           (!part->script->third_party || !member || !(member->modifiers & M_PUBLIC));
}

static void read_destruction(Judge *judge, const Node *call, Endings *endings) {
    const Node *victim = one_of(name_of(call), DESTROYERS) ? victim_of(call) : NULL;
    if (!is_part_of_play(judge, call)) {
        return;
    }
    if ((victim && is_itself(judge, victim)) || is_inherited(judge, victim, NETWORK_OBJECT)) {
        if (!endings->destroys_itself.node && !withdraws(judge, call) &&
            cuts_life_short((Spot){judge, call})) {
            endings->destroys_itself = (Spot){judge, call};
        }
    } else if (!one_of(type_of(judge, victim).name, "*Texture* Material Mesh Sprite AudioClip") &&
               !takes_only_a_component(judge, call)) {
        PUSH(judge->arena, &endings->destroys_others, (Spot){judge, call});
    }
}

const Endings *endings_of_class(Program *program, Class *class) {
    Table *known = &lifetimes_of(program)->endings;
    const char *key = address_key(program->arena, class);
    Endings *endings = table_get(known, key);
    if (endings) {
        return endings;
    }
    endings = NEW(program->arena, Endings);
    table_add(program->arena, known, key, endings);
    Judge *judge = judge_of(class->program, class);
    EACH_IN_CLASS(call, judge, calls) {
        if (same(name_of(*call), KEEPER) && argument_of(*call, 0) &&
            !is_method(member_of(judge, *call + 1)) && is_reachable(judge, *call)) {
            read_keeping(judge, *call, endings);
        } else if (is_destroyer(name_of(*call)) &&
                   !one_of(name_of(member_around(*call)), "OnDestroy OnApplicationQuit")) {
            read_destruction(judge, *call, endings);
        } else if (!endings->survival && is_kept_by_helper(judge, *call)) {
            endings->survival = survival_at(judge, *call, endings);
            endings->keeps_itself = (Spot){judge, *call};
        }
    }
    EACH(part, &class->parts) {
        const Node *base = nth_child(child_of_kind((*part)->node, N_BASE_LIST), 0);
        if (!endings->survival && one_of(name_of(base), NETWORK_MANAGERS)) {
            endings->survival = SURVIVES;
            endings->keeps_itself = (Spot){judge, base};
        }
    }
    return endings;
}

Spot destruction_of(Program *program, const Class *class, bool of_game_object) {
    Lifetimes *lifetimes = lifetimes_of(program);
    Arena *arena = program->arena;
    if (!lifetimes->has_destructions) {
        lifetimes->has_destructions = true;
        Spots calls = calls_named(program, DESTROYERS);
        EACH(call, &calls) {
            const Node *victim = victim_of(call->node);
            const Class *type = victim && !is_itself(call->judge, victim)
                                    ? type_of(call->judge, owner_of(victim)).class
                                    : NULL;
            if (type && !same(name_of(member_around(call->node)), "OnDestroy") &&
                is_part_of_play(call->judge, call->node) &&
                !part_around(call->judge, call->node)->script->third_party) {
                table_add(arena, &lifetimes->destructions, address_key(arena, type), call);
            }
        }
    }
    EACH(part, &class->parts) {
        const Pointers *calls =
            table_all(&lifetimes->destructions, address_key(arena, (*part)->whole));
        EACH(each, calls) {
            const Spot *call = *each;
            if (!of_game_object || !takes_only_a_component(call->judge, call->node)) {
                return *call;
            }
        }
    }
    return (Spot){0};
}

// Whether two functions use one field or one parent, as they do if one destroys what the other
// makes.
static bool share_a_place(Judge *judge, const Node *making, const Node *destroying) {
    const Node *code = making->size <= MAX_RELATED_NODES ? making : NULL;
    EACH_WITHIN(each, code) {
        const Member *member = is(each, N_IDENTIFIER) ? bind(judge, each).member : NULL;
        bool is_place =
            member ? !is_method(member) && !one_of(name_of(member->type), "bool int float string")
                   : is(each, N_IDENTIFIER) && same(each->text, "transform");
        if (is_place && named_within(judge, destroying, each->text).count) {
            return true;
        }
    }
    return !code;
}

Spot destruction_by_maker(Spot making, bool *is_related) {
    const Spots *calls =
        &endings_of_class(making.judge->program, making.judge->class)->destroys_others;
    const Node *own = member_around(making.node);
    *is_related = true;
    for (size_t i = 0; own && i < calls->count && i < MAX_RELATED_CALLS; i++) {
        const Node *other = member_around(calls->items[i].node);
        if (other == own) {
            return calls->items[i];
        }
    }
    for (size_t i = 0; own && i < calls->count && i < MAX_RELATED_CALLS; i++) {
        if (share_a_place(making.judge, own, member_around(calls->items[i].node))) {
            return calls->items[i];
        }
    }
    *is_related = false;
    return calls->count ? calls->items[0] : (Spot){0};
}

bool is_kept_as_made(Spot call) {
    const Node *made = call.node;
    while (is(parent_of(made), N_WRAPPER) || is(parent_of(made), N_CAST) ||
           receiver_of(parent_of(made)) == made || made->role == R_FUNCTION) {
        made = parent_of(made);
    }
    const char *names[] = {name_of(destination_of(made)), name_of(root_of(call.node))};
    Pointers keepers = named_within(call.judge, member_around(call.node), KEEPER);
    EACH(keeper, &keepers) {
        const Node *keeping = parent_of(expression_ending_in(*keeper));
        const char *name = name_of(owner_of(argument_of(keeping, 0)));
        if (contains(keeping, call.node) || same(name, names[0]) || same(name, names[1])) {
            return true;
        }
    }
    return false;
}
