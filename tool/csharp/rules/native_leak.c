// native-leak: a native object is made again and again, and never destroyed.
#include "csharp/analysis/running.h"
#include "csharp/lifetime/lifetime.h"
#include "csharp/rules/reporting.h"
#include "csharp/usage/instantiations.h"
#include "csharp/usage/makings.h"
#include "csharp/usage/pools.h"
#include "csharp/usage/sweeps.h"

#define TEARDOWNS DEATH_MESSAGES " OnDisable Dispose"

enum {
    MAX_ENDS = 32
};

typedef struct Leak {
    const Making *making;
    Frequency frequency;
    Severity worst;
    const char *fault; // it continues "This texture is made in each frame, "
    const char *when;  // it continues "Destroy it "
    Spot end;          // one that is not enough; or none
} Leak;

// A scene's load frees the assets that nothing refers to, so an object that goes only with its
// scene leaves none behind.
static Severity worst_at_death(const Making *making, const Class *owner) {
    Lifetime lifetime = lifetime_of(owner->program, owner);
    bool is_swept = making->kind->is_asset && sweeping_of(owner->program)->sweeps;
    bool is_placed = !lifetime.is_spawned && codebase_of(owner->program)->has_scenes;
    if (is_swept && (is_placed || pool_holding(owner))) {
        return SEVERITY_NOTE;
    }
    Frequency spawning =
        lifetime.is_spawned ? frequency_of_spawning(owner) : (Frequency){.rate = RATE_UNKNOWN};
    Rate rate = spawning.rate;
    if (is_swept && (rate == RATE_ONCE || rate == RATE_AT_START)) {
        bool recurs = rate == RATE_ONCE && lifetime_of(owner->program, spawning.owner).is_spawned;
        return making->is_copy || !recurs ? SEVERITY_NOTE : SEVERITY_WARNING;
    }
    bool is_slight = making->is_copy && rate != RATE_OFTEN && !is_swept;
    return is_slight || !may_be_component(owner) ? SEVERITY_WARNING : SEVERITY_ERROR;
}

static bool is_only_released(const Making *making) {
    bool all = outlives_release(making->kind) && making->trail.ends.count;
    EACH(end, &making->trail.ends) {
        all &= is(end->node, N_CALL) && same(name_of(end->node), "Release");
    }
    return all;
}

// Between one sweep and the next, only what is heavy or is made very often comes to much. A scene
// may last long, so what a hot path makes is given the benefit of its doubts there.
static Severity worst_between_sweeps(const Leak *leak, Sweeps sweeps) {
    bool is_at_death = leak->frequency.rate == RATE_ONCE;
    Frequency frequency =
        is_at_death ? frequency_of_spawning(leak->frequency.owner) : leak->frequency;
    bool is_often = frequency.rate == RATE_OFTEN;
    if (is_often && !frequency.doubts) {
        return SEVERITY_ERROR;
    }
    return (is_often &&
            ((frequency.doubts == 1 && !is_at_death) || sweeps == SWEEPS_AT_EACH_LOAD)) ||
                   (is_heavy(leak->making) && !is_only_released(leak->making))
               ? SEVERITY_WARNING
               : SEVERITY_NOTE;
}

static void allow_for_sweeps(Defect *defect, const Leak *leak) {
    const Judge *judge = leak->making->spot.judge;
    const Sweeping *sweeping = sweeping_of(judge->program);
    if (sweeping->call.node && defect->worst > SEVERITY_NOTE) {
        Severity most = worst_between_sweeps(leak, sweeping->sweeps);
        defect->worst = MIN(defect->worst, most);
        defect->message =
            arena_printf(judge->arena, "%s Those that are lost stay until %s frees unused assets.",
                         defect->message, line_of(sweeping->call));
    } else if (leak->frequency.rate == RATE_ONCE && sweeping->sweeps == SWEEPS_NEVER) {
        defect->message = arena_printf(judge->arena,
                                       "%s The game only adds scenes and never calls "
                                       "Resources.UnloadUnusedAssets, so nothing else frees it.",
                                       defect->message);
        // One sweep after each scene is unloaded would free every class's copies.
        defect->cause = leak->making->is_copy && defect->worst == SEVERITY_WARNING
                            ? "unswept copies"
                            : defect->cause;
    }
}

static void report_leak(Judge *judge, Leak leak) {
    Arena *arena = judge->arena;
    const Making *making = leak.making;
    Spot spot = making->spot;
    bool is_at_death = leak.frequency.rate == RATE_ONCE;
    const char *subject = spell(arena, is(spot.node, N_CALL) ? spot.node + 1 : spot.node);
    const char *made = making->is_copy ? arena_printf(arena, "Reading %s makes a copy of the %s",
                                                      subject, making->kind->noun)
                                       : arena_printf(arena, "This %s is made", making->kind->noun);
    Defect defect = {
        .rule = RULE_NATIVE_LEAK,
        .worst = is_at_death ? MIN(leak.worst, worst_at_death(making, leak.frequency.owner))
                             : leak.worst,
        .harm = is_at_death ? HARM_AT_DEATH : HARM_WHILE_ALIVE,
        .at = spot.node,
        .subject = arena_printf(arena, "%s %s", making->kind->noun,
                                name_of(spot.node) ? name_of(spot.node) : "new"),
        .message = arena_printf(arena, "%s %s, %s. %s it %s.", made,
                                is_at_death
                                    ? arena_printf(arena, "for each %s", leak.frequency.owner->name)
                                    : describe_frequency(arena, leak.frequency),
                                leak.fault, making->kind->remedy, leak.when),
        .object = is_at_death ? leak.frequency.owner : NULL,
        // A sprite and its texture are one mistake, as are all the copies that a class makes.
        .cause =
            arena_printf(arena, "%s %s", class_key(spot.judge->class),
                         making->is_copy                     ? "copies"
                         : name_of(member_around(spot.node)) ? name_of(member_around(spot.node))
                                                             : "")};
    if (making->kind->is_asset) {
        allow_for_sweeps(&defect, &leak);
    }
    if (making->origin.node != spot.node) {
        add_related(making->origin.judge, &defect.related, making->origin.node, "It is made here.");
    }
    if (leak.end.node) {
        add_related(leak.end.judge, &defect.related, leak.end.node, "Only this frees it.");
    }
    defect.worst = allow_for_unread(spot.judge, defect.worst, "Destroy");
    report_defect(seen_from(judge, spot.judge), defect);
}

static Severity worst_at(Frequency frequency) {
    return frequency.rate == RATE_ONCE || (frequency.rate == RATE_OFTEN && frequency.doubts <= 1)
               ? SEVERITY_ERROR
               : SEVERITY_WARNING;
}

static Frequency frequency_of_making(const Making *making, Counting counting) {
    Frequency frequency = frequency_of(making->spot, counting);
    // What fills a component's empty member is that component's, whoever asks for it first.
    Class *class = making->spot.judge->class;
    if (frequency.rate == RATE_ONCE && is_component(class) &&
        are_unrelated(frequency.owner, class) && gates_of(making->spot).gap) {
        frequency.owner = class;
    }
    return making->is_reused ? only_the_first_time(frequency, making->spot) : frequency;
}

// A component's cleanup may be one that nothing calls, or that a subclass hides.
static bool is_ever_freed(Judge *judge, const Trail *trail) {
    bool found = trail->ends.count > MAX_ENDS;
    for (size_t i = 0; !found && i < trail->ends.count; i++) {
        Spot end = trail->ends.items[i];
        found = !is_component(judge->class) || !derives_from(judge->class, end.judge->class) ||
                frequency_of_code(end, IN_THE_GAME).rate > RATE_UNKNOWN ||
                is_ever_run(judge, end.node, &(Spot){0});
    }
    return found;
}

// As in "var all = renderer.materials; all[0] = other; renderer.materials = all". What is put in
// the array is no copy yet, so the next reading copies that too.
static bool is_overwritten(Spot copies) {
    const Node *variable = destination_of(copies.node);
    Binding array = variable ? bind(copies.judge, variable) : (Binding){0};
    Nodes uses = array.local ? uses_of(copies.judge, array) : (Nodes){0};
    bool is_changed = false;
    bool is_put_back = false;
    EACH(use, &uses) {
        const Node *element = parent_of(*use);
        const Node *value = is(element, N_ELEMENT) ? child(write_at(element), R_RIGHT) : NULL;
        is_changed |= value && !mentions(value, name_of(variable));
        is_put_back |= one_of(name_of(destination_of(*use)), "materials sharedMaterials");
    }
    return is_changed && is_put_back;
}

// A renderer's material is copied once, so only the renderer's end makes room for another.
static void judge_copy(Judge *judge, const Making *making) {
    Spot spot = making->spot;
    const Node *owner = receiver_of(spot.node);
    Frequency frequency = frequency_of_code(spot, IN_THE_GAME);
    bool is_new = is_fresh(spot.judge, owner);
    if (is_ever_freed(judge, &making->trail) || frequency.rate == RATE_NEVER) {
        return;
    }
    Frequency swapping = is_overwritten(spot) ? frequency_of(spot, IN_THE_GAME) : (Frequency){0};
    if (swapping.rate >= RATE_ON_EVENTS) {
        report_leak(judge, (Leak){making,
                                  swapping,
                                  worst_at(swapping),
                                  "and the copy is then replaced",
                                  "first, or read sharedMaterials",
                                  {0}});
        return;
    }
    // A state's behaviour goes with its animator, which scenes and prefabs do not show.
    if (mentions(child_of_kind(judge->class->parts.items[0]->node, N_BASE_LIST),
                 "StateMachineBehaviour")) {
        report_leak(judge, (Leak){making,
                                  {.rate = RATE_ONCE, .owner = judge->class},
                                  SEVERITY_NOTE,
                                  "and nothing destroys the copy",
                                  "as its renderer goes, or use the shared one",
                                  {0}});
        return;
    }
    if (!is_new &&
        !(may_be_component(judge->class) && origin_of(spot.judge, owner) == ORIGIN_OWN)) {
        return;
    }
    frequency = is_new && !may_be_component(judge->class) ? frequency_of(spot, IN_THE_GAME)
                : is_new && frequency.rate > RATE_ONCE
                    ? frequency_of(spot, IN_THE_GAME)
                    : (Frequency){.rate = RATE_ONCE, .owner = judge->class};
    if (frequency.rate >= RATE_ONCE) {
        report_leak(judge, (Leak){making,
                                  frequency,
                                  is_new && frequency.rate < RATE_OFTEN ? SEVERITY_NOTE
                                                                        : worst_at(frequency),
                                  "and nothing destroys the copy",
                                  "in OnDestroy, or use the shared one",
                                  {0}});
    }
}

// The one variable or property that it goes into, or NULL.
static const Keep *single_keep(const Making *making) {
    const Keep *found = NULL;
    EACH(keep, &making->trail.keeps) {
        if (keep->is_element) {
            return NULL;
        }
        found = !found || (keep->member && !found->member) ? keep : found;
    }
    return found;
}

// It is freed somewhere. That may be only as its holder goes, or only as it is replaced.
static void judge_ends(Judge *judge, const Making *making) {
    const Keep *keep = single_keep(making);
    const Spots *ends = &making->trail.ends;
    const Class *holder = keep ? keep->store.judge->class : NULL;
    if (!keep || ends->count > MAX_ENDS || !is_component(holder)) {
        return;
    }
    bool only_at_teardown = true;
    bool only_as_replaced = true;
    EACH(end, ends) {
        only_at_teardown &= runs_only_from(*end, TEARDOWNS);
        only_as_replaced &= member_around(end->node) == member_around(keep->store.node) &&
                            end->node < keep->store.node;
    }
    Frequency frequency = frequency_of_making(making, IN_ONE_OBJECT);
    const char *name = spell(judge->arena, keep->place);
    bool is_paired = runs_only_from(making->spot, "OnEnable Awake Start") &&
                     !runs_only_from(ends->items[0], DEATH_MESSAGES);
    if (only_at_teardown && frequency.rate > RATE_ONCE && !is_paired &&
        !gates_of(keep->store).only_first_time) {
        report_leak(
            judge, (Leak){making, frequency, worst_at(frequency),
                          arena_printf(judge->arena,
                                       "and takes the place of the one in %s, which is lost", name),
                          "before it is replaced", ends->items[0]});
    } else if (only_as_replaced && frequency.rate >= RATE_ONCE && !is_static(keep->member) &&
               !in_static_member(keep->store.node)) {
        frequency = (Frequency){.rate = RATE_ONCE, .owner = keep->store.judge->class};
        bool goes_often = lifetime_of(judge->program, holder).fate == FATE_REPEATED;
        report_leak(
            judge, (Leak){making, frequency, goes_often ? SEVERITY_WARNING : SEVERITY_NOTE,
                          arena_printf(judge->arena, "and the last one in %s is never freed", name),
                          "in OnDestroy too", ends->items[0]});
    }
}

// A plain class that frees it in Dispose leaves that to whoever makes the class's objects.
static void judge_wrappers(Judge *judge, const Making *making) {
    const Class *wrapper = making->spot.judge->class;
    bool is_wrapped = !may_be_component(wrapper) && making->trail.ends.count <= MAX_ENDS &&
                      runs_only_from(making->spot, "new");
    EACH(end, &making->trail.ends) {
        is_wrapped = is_wrapped && end->judge->class == wrapper && runs_only_from(*end, "Dispose");
    }
    const Spots *spots = is_wrapped ? spots_named(judge->program, wrapper->name) : &(Spots){0};
    for (size_t i = 0; i < spots->count && i < MAX_ENDS; i++) {
        Making whole = {.kind = making->kind, .spot = spots->items[i], .origin = making->spot};
        Trail trail =
            is(whole.spot.node, N_NEW) ? trail_of(whole.spot, false) : (Trail){.is_lost = true};
        if (trail.is_lost || trail.is_returned || trail.ends.count) {
            continue;
        }
        Frequency frequency = frequency_of(whole.spot, IN_THE_GAME);
        if (frequency.rate >= RATE_ONCE) {
            report_leak(judge,
                        (Leak){&whole,
                               frequency,
                               worst_at(frequency),
                               arena_printf(judge->arena, "inside a %s that nothing disposes of",
                                            wrapper->name),
                               "by calling Dispose on that",
                               {0}});
        }
    }
}

// What a function returns from its cache may be freed by whoever asked for it.
static bool is_freed_by_a_caller(const Making *making) {
    bool found = making->trail.handed.count > MAX_ENDS;
    for (size_t i = 0; !found && i < making->trail.handed.count; i++) {
        found = trail_of(making->trail.handed.items[i], making->trail.hands_wrapped).ends.count;
    }
    return found;
}

// A path that is seldom taken loses little.
static void judge_exits(Judge *judge, const Making *making) {
    Spot end = making->trail.ends.items[0];
    Spot exit = {making->spot.judge, is(end.node, N_CALL) ? exit_before(making->spot, end) : NULL};
    Frequency frequency = exit.node ? frequency_of(making->spot, IN_THE_GAME) : (Frequency){0};
    if (frequency.rate > RATE_ONCE && !making->trail.keeps.count) {
        report_leak(judge,
                    (Leak){making, frequency,
                           frequency.rate == RATE_OFTEN ? SEVERITY_WARNING : SEVERITY_NOTE,
                           arena_printf(judge->arena, "and the return at %s does not free it",
                                        line_of(exit)),
                           "in a finally block", end});
    }
}

// Whether it reports a render texture that is only ever released. What stays is small, so it counts
// only if one object does that again and again.
static bool judge_releases(Judge *judge, const Making *making) {
    Frequency frequency =
        is_only_released(making) ? frequency_of_making(making, IN_ONE_OBJECT) : (Frequency){0};
    if (frequency.rate >= RATE_ON_EVENTS) {
        report_leak(judge,
                    (Leak){making,
                           frequency,
                           SEVERITY_WARNING,
                           "and is only released, which frees its pixels and leaves the object",
                           "after Release",
                           {0}});
    }
    return frequency.rate >= RATE_ON_EVENTS;
}

// A component that only asks a plain object for what it keeps may share that object with others.
static bool fills_anothers_cache(Frequency frequency) {
    if (frequency.rate != RATE_ONCE || !frequency.filled || may_be_component(frequency.filled)) {
        return false;
    }
    bool is_named = false;
    EACH(part, &frequency.owner->parts) {
        is_named |=
            uses_in(frequency.owner->program->arena, *part, frequency.filled->name)->count > 0;
    }
    return !is_named;
}

static void judge_making(Judge *judge, const Making *making) {
    const Trail *trail = &making->trail;
    if (trail->ends_at_once && !trail->is_lost) {
        judge_exits(judge, making);
    }
    if (trail->is_lost || trail->ends_at_once || (trail->is_returned && only_hands_on(making)) ||
        is_freed_by_a_caller(making)) {
        return;
    }
    if (is_ever_freed(judge, trail)) {
        if (!judge_releases(judge, making)) {
            judge_ends(judge, making);
        }
        judge_wrappers(judge, making);
        return;
    }
    Frequency frequency = frequency_of_making(making, IN_THE_GAME);
    Frequency inherited = {.rate = RATE_ONCE, .owner = judge->class};
    if (frequency.rate == RATE_ONCE && is_kind_of(judge->class, frequency.owner) &&
        (frequency.owner->is_abstract || is_busier(inherited, frequency))) {
        frequency.owner = judge->class;
    }
    // A plain object that fills a member on first use is most often an entry in a cache.
    bool is_cached = frequency.rate == RATE_ONCE && !is_component(frequency.owner) &&
                     !is(frequency.cause.node, N_FIELD) && !is(frequency.cause.node, N_METHOD);
    if (frequency.rate >= RATE_ONCE) {
        report_leak(judge,
                    (Leak){making,
                           frequency,
                           is_cached || fills_anothers_cache(frequency) ? SEVERITY_NOTE
                                                                        : worst_at(frequency),
                           "and is never freed",
                           frequency.rate == RATE_ONCE ? "in OnDestroy"
                                                       : "once it has been used or replaced",
                           {0}});
    }
}

void judge_native_objects(Judge *judge) {
    Pointers makings = makings_in(judge);
    EACH(each, &makings) {
        const Making *making = *each;
        (making->is_copy ? judge_copy : judge_making)(judge, making);
    }
}
