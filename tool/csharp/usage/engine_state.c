#include "csharp/usage/engine_state.h"

#include "csharp/analysis/callers.h"
#include "csharp/usage/frequency.h"

// A call or an assignment that changes a property of the engine's.
typedef struct Setting {
    const char *property;
    const Node *object; // NULL for the component itself
    const Node *value;
    bool builds_on_it; // the new value depends on the old
    bool spoils;       // it is shown to leave something other than what a prefab usually has
} Setting;

static bool reads(const Node *expression, const char *property) {
    return receiver_of(unwrap(expression)) && same(name_of(unwrap(expression)), property);
}

// Whether a value is a property's old one, changed by a step. That may be done in a local.
static bool steps_from(const Judge *judge, const Node *value, const char *property) {
    value = unwrap(value);
    if (is(value, N_BINARY) || is(value, N_CALL)) {
        return is(value, N_BINARY)
                   ? reads(child(value, R_LEFT), property)
                   : one_of(name_of(value), BLENDS) && reads(argument_of(value, 0), property);
    }
    Binding copy = bind(judge, value);
    Nodes uses = copy.local && reads(declared_value(copy.local), property) ? uses_of(judge, copy)
                                                                           : (Nodes){0};
    bool found = false;
    for (size_t i = 0; i < uses.count && i < MAX_CHANGES; i++) {
        const Node *use = uses.items[i];
        const Node *change = write_at(receiver_of(parent_of(use)) == use ? parent_of(use) : use);
        found |= is(change, N_ASSIGN) && !same(change->text, "=");
    }
    return found;
}

static Setting setting_at(const Judge *judge, const Node *node) {
    const Node *place = is(node, N_ASSIGN) ? child(node, R_LEFT) : node;
    const Node *value = is(node, N_ASSIGN) ? child(node, R_RIGHT)
                        : is(node, N_CALL) ? argument_of(node, 0)
                                           : NULL;
    const char *name = value ? name_of(place) : NULL;
    bool is_switch = one_of(name, SWITCHES_ON " " SWITCHES_OFF);
    if (!is_switch && !(place != node && receiver_of(place) && one_of(name, LASTING_VALUES) &&
                        !member_of(judge, place))) {
        return (Setting){0};
    }
    const Node *object = receiver_of(place);
    Setting setting = {.property = name,
                       .object = same(name_of(object), "gameObject") && receiver_of(object)
                                     ? receiver_of(object)
                                     : object,
                       .value = value};
    setting.builds_on_it = !is_switch && (!same(node->text, "=") || steps_from(judge, value, name));
    setting.spoils = is_switch ? is_literal(value, one_of(name, SWITCHES_ON) ? "false" : "true")
                               : setting.builds_on_it;
    return setting;
}

// A value that one event always sets is a mark of that event, as with a body that turns grey as it
// is hit. One that each frame sets is the same in every use.
static bool marks_an_event(Spot spot, Setting setting) {
    return one_of(setting.property, STANDING_VALUES) &&
           !one_of(name_of(setting.value), USUAL_VALUES) &&
           constant_of(spot.judge, setting.value) &&
           one_of(name_of(frequency_of(spot, IN_THE_GAME).cause.node), CONTACT_MESSAGES);
}

static bool may_be_same_object(const Judge *judge, const Node *a, const Node *b) {
    const Member *first = a ? bind(judge, a).member : NULL;
    const Member *second = b ? bind(judge, b).member : NULL;
    return !(first && second && first != second);
}

// Code elsewhere that has the component's member, or that takes the object, may turn it back.
static bool is_set_from_outside(Judge *judge, Setting off) {
    const Member *member = off.object ? bind(judge, off.object).member : NULL;
    const Spots *uses = member ? &uses_in_project(judge, member)->sure : &(Spots){0};
    EACH(use, uses) {
        if (!is_kind_of(judge->class, use->judge->class)) {
            return true;
        }
    }
    const Pointers *pools = table_all(&pools_of(judge->program)->by_class, class_key(judge->class));
    EACH(each, pools) {
        const Pool *pool = *each;
        bool is_private = member && !(member->declaration->modifiers & M_PUBLIC) &&
                          same(off.property, "SetActive");
        bool found = mentions(member_around(pool->at.node), off.property);
        for (size_t i = 0; !found && i < pool->takes.count && i < MAX_CHANGES; i++) {
            found = mentions(member_around(((const Take *)pool->takes.items[i])->spot.node),
                             off.property);
        }
        if (found && !is_private) {
            return true;
        }
    }
    return false;
}

static bool undoes(Spot at, Setting other, Setting off) {
    return same(other.property, off.property) && !other.spoils &&
           (off.builds_on_it || other.value->length != off.value->length ||
            memcmp(other.value->source, off.value->source, off.value->length) != 0) &&
           may_be_same_object(at.judge, off.object, other.object) && runs_at_each_use(at);
}

// One step may be taken back by another, and a tween may set a value as well.
static bool is_set_back(Judge *judge, const Spots *all, Spot change, Setting off) {
    EACH(each, all) {
        Setting other = setting_at(judge, each->node);
        bool reverses = off.builds_on_it && other.builds_on_it &&
                        same(other.property, off.property) &&
                        !same(each->node->text, change.node->text);
        if (reverses || undoes(*each, other, off)) {
            return true;
        }
    }
    return is_set_from_outside(judge, off) ||
           (one_of(off.property, LASTING_VALUES) &&
            mentions(short_code(part_around(judge, change.node)->node), VALUE_TWEENS));
}

static bool is_own_part(Judge *judge, Setting setting) {
    return !setting.object || is_component_itself(judge, setting.object)
               ? !same(setting.property, "SetActive")
               : origin_of(judge, setting.object) == ORIGIN_OWN &&
                     !is_fresh(judge, setting.object) &&
                     (!one_of(setting.property, LASTING_VALUES) ||
                      type_of(judge, setting.object).is_engine);
}

static void add_settings(Judge *judge, CarriedState *state) {
    Arena *arena = judge->arena;
    Spots settings = {0};
    EACH(part, &judge->class->parts) {
        const Node *code = is_engine_part(*part) ? NULL : (*part)->node;
        EACH_WITHIN(each, code) {
            if (setting_at(judge, each).property) {
                PUSH(arena, &settings, (Spot){judge, each});
            }
        }
    }
    for (size_t i = 0; i < settings.count && settings.count <= MAX_CHANGES; i++) {
        Spot spot = settings.items[i];
        Setting off = setting_at(judge, spot.node);
        if ((off.spoils || marks_an_event(spot, off)) && is_own_part(judge, off) &&
            runs_at_each_use(spot) && (off.builds_on_it || !is_in_setup(spot, judge->class)) &&
            !is_set_back(judge, &settings, spot, off)) {
            add_carried(arena, state,
                        is(spot.node, N_CALL) ? arena_printf(arena, "%s.activeSelf",
                                                             spell(arena, receiver_of(spot.node)))
                                              : spell(arena, child(spot.node, R_LEFT)),
                        spot);
        }
    }
}

// A handler on the component's own button is still there at the next use.
static void add_listeners(Judge *judge, CarriedState *state) {
    size_t count = 0;
    EACH_IN_CLASS(call, judge, calls) {
        Spot event = {judge, same(name_of(*call), "AddListener") ? receiver_of(*call) : NULL};
        if (name_of(event.node) && count++ < MAX_CHANGES && runs_at_each_use(event) &&
            !gates_of(event).only_first_time && origin_of(judge, event.node) == ORIGIN_OWN &&
            !is_fresh(judge, root_of(event.node)) && collects_handlers(event) &&
            frequency_of(event, IN_ONE_OBJECT).rate > RATE_ONCE) {
            add_carried(
                judge->arena, state,
                arena_printf(judge->arena, "%s (its listeners)", spell(judge->arena, event.node)),
                event);
        }
    }
}

static bool ends_a_use(const Judge *judge, const Node *call) {
    return is(call, N_CALL) &&
           (is_pool_business(judge->program, call) || deactivates_itself(judge, call));
}

// Whether an Invoke repeats, or names a method that ends the use.
static bool is_telling_timer(const Judge *judge, const Node *call) {
    const char *name = text_of_literal(judge->arena, argument_of(call, 0));
    const Member *method = name ? find_member(judge->class, name) : NULL;
    const Node *code = method ? short_code(method->declaration) : NULL;
    bool found = same(name_of(call), "InvokeRepeating");
    EACH_WITHIN(each, code) {
        found |= ends_a_use(judge, each);
    }
    return found;
}

// Invoke's timers go on while an object is inactive, so one that a use starts can fire in the next.
// That needs a contact which may end the use first.
static void add_timers(Judge *judge, CarriedState *state) {
    const Node *timer = NULL;
    bool ends_at_contact = false;
    size_t count = 0;
    EACH_IN_CLASS(call, judge, calls) {
        Spot spot = {judge, *call};
        if (one_of(name_of(*call), "CancelInvoke IsInvoking")) {
            return;
        }
        bool is_timer =
            is_inherited(judge, *call + 1, "Invoke InvokeRepeating") && argument_of(*call, 1);
        if (is_timer && !timer && count++ < MAX_CHANGES && is_telling_timer(judge, *call) &&
            is_in_setup(spot, judge->class)) {
            timer = *call;
        }
        ends_at_contact |=
            ends_a_use(judge, *call) && count++ < MAX_CHANGES &&
            one_of(name_of(frequency_of_code(spot, IN_THE_GAME).cause.node), CONTACT_MESSAGES);
    }
    if (timer && (ends_at_contact || same(name_of(timer), "InvokeRepeating"))) {
        add_carried(judge->arena, state,
                    arena_printf(judge->arena, "%s (its timer)", name_of(timer)),
                    (Spot){judge, timer});
    }
}

// A shot that only Start sends on its way lies still when it is used again.
static void add_launch(Judge *judge, CarriedState *state) {
    Spot launch = {0};
    EACH(part, &judge->class->parts) {
        const Node *code = is_engine_part(*part) ? NULL : (*part)->node;
        EACH_WITHIN(each, code) {
            bool launches = is(each, N_MEMBER) && one_of(name_of(each), IMPULSES) &&
                            (each->role == R_FUNCTION || write_at(each)) && !member_of(judge, each);
            if (launches && !runs_only_at_birth((Spot){judge, each})) {
                return;
            }
            launch = launches && !mentions(write_at(each), "zero") ? (Spot){judge, each} : launch;
        }
    }
    if (launch.node && !is_set_from_outside(judge, (Setting){.property = IMPULSES})) {
        add_carried(judge->arena, state, "velocity", launch);
    }
}

void add_engine_state(Judge *judge, CarriedState *state) {
    add_settings(judge, state);
    add_listeners(judge, state);
    add_timers(judge, state);
    add_launch(judge, state);
}

void name_engine_state(Judge *judge, Strings *fields) {
    CarriedState state = {0};
    add_engine_state(judge, &state);
    EACH(carried, &state) {
        PUSH(judge->arena, fields,
             arena_printf(judge->arena, "%s.%s", judge->class->name, carried->name));
    }
}

// Those in the code that takes the object. A module of a particle system stands for the system.
static Spots settings_after(const Take *take) {
    Judge *judge = take->spot.judge;
    Spots settings = {0};
    EACH(access, &take->trail.accesses) {
        const Node *module =
            one_of(name_of(access->node), PARTICLE_MODULES) ? destination_of(access->node) : NULL;
        Nodes uses = module ? uses_of(access->judge, bind(access->judge, module)) : (Nodes){0};
        for (size_t i = 0; i <= uses.count && settings.count < MAX_CHANGES; i++) {
            const Node *change = write_at(i < uses.count ? parent_of(uses.items[i]) : access->node);
            if (one_of(setting_at(access->judge, change).property, LASTING_VALUES)) {
                PUSH(judge->arena, &settings, (Spot){access->judge, change});
            }
        }
    }
    return settings;
}

// Whether an "if" with no "else" lies between a take and a later node. A test of the object itself
// only shows that there is one.
static bool is_optional(const Node *node, const Node *take) {
    const char *variable = name_of(destination_of(take));
    for (; node && !contains(node, take); node = parent_of(node)) {
        if (is(node, N_IF) && !child(node, R_ALTERNATIVE) && variable &&
            !mentions(child(node, R_CONDITION), variable)) {
            return true;
        }
    }
    return false;
}

// Whether a node is in the block of a take, and after it. A trail leads through the pool to other
// takes as well.
static bool follows(const Node *node, const Take *take) {
    const Node *block = take->spot.node;
    while (block && !is(block, N_BLOCK)) {
        block = parent_of(block);
    }
    return contains(block, node) && node > take->spot.node;
}

// Whether the pool's class names a property anywhere but in some code.
static bool is_named_by_pool(const Pool *pool, const char *property, const Node *except) {
    Judge *judge = pool->at.judge;
    const Pointers *uses = uses_in(judge->arena, part_around(judge, pool->at.node), property);
    bool found = uses->count > MAX_CHANGES;
    for (size_t i = 0; !found && i < uses->count; i++) {
        found = !contains(except, uses->items[i]);
    }
    return found;
}

// By the pool, by a take's wrapper, by the take itself, or where objects are given back.
static bool is_ever_reset(const Take *own, const char *property) {
    const Pool *pool = own->pool;
    bool found = pool->takes.count > MAX_CHANGES ||
                 is_named_by_pool(pool, property, code_around(own->spot.node));
    int optional = 0;
    for (size_t i = 0; !found && i < pool->takes.count; i++) {
        const Take *take = pool->takes.items[i];
        Spots settings = take == own || take->is_handed_on ? settings_after(take) : (Spots){0};
        EACH(each, &settings) {
            Setting setting = setting_at(each->judge, each->node);
            bool is_here = code_around(each->node) == code_around(take->spot.node);
            bool sets_it = same(setting.property, property) && !(is_here && setting.builds_on_it);
            // Two conditions may cover every case between them.
            found |= sets_it && (!is_here || !is_optional(each->node, take->spot.node) ||
                                 one_of(name_of(setting.value), USUAL_VALUES) ||
                                 (follows(each->node, take) && ++optional > 1));
        }
    }
    EACH(give, &pool->gives) {
        const Node *code = code_around(give->call.node);
        found =
            found || (code != code_around(own->spot.node) && mentions(short_code(code), property));
    }
    return found;
}

CarriedState state_left_by(const Take *take) {
    CarriedState state = {0};
    Spots settings = settings_after(take);
    EACH(each, &settings) {
        Setting setting = setting_at(each->judge, each->node);
        bool is_left = follows(each->node, take) &&
                       (setting.builds_on_it || is_optional(each->node, take->spot.node)) &&
                       !is_ever_reset(take, setting.property);
        EACH(class, &take->classes) {
            is_left = is_left &&
                      !mentions(((const Class *)*class)->parts.items[0]->node, setting.property);
        }
        add_carried(each->judge->arena, &state, setting.property, is_left ? *each : (Spot){0});
    }
    return state;
}
