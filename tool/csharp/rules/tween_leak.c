// tween-leak: a tween that loops for ever, or that is told to stay when it is done, needs a Kill
// or a link to its object.
#include "csharp/analysis/escapes.h"
#include "csharp/rules/leftovers.h"
#include "csharp/usage/frequency.h"

#define KILLS (KILLS_ALL_TWEENS | KILLS_BY_TARGET | KILLS_ITS_TWEENS)

enum {
    MAX_KILLS = 64
};

typedef struct Tween {
    const Node *endless; // the call that keeps it from ending
    const Node *start;   // the call that makes it, or NULL if that is not in the class
    Nodes names;         // its target and ids
    bool loops;          // or else it stays when it is done
    const Node *link;    // the call in its chain that ties it to an owner, or NULL
} Tween;

static bool is_negative(const Judge *judge, const Node *count) {
    Binding binding = bind(judge, count);
    Nodes values = values_of(judge, binding, false);
    bool is_set_elsewhere =
        binding.member && ((binding.member->declaration->modifiers & M_PUBLIC) ||
                           child_of_kind(binding.member->declaration, N_ATTRIBUTES));
    count = values.count == 1 && !is_set_elsewhere ? values.items[0] : count;
    return count &&
           (is(count, N_UNARY) ? count->source[0] == '-' : is_literal(count, "int.MaxValue"));
}

static bool keeps_from_ending(const Judge *judge, const Node *call) {
    if (!serves(judge, call, SETS_LOOPS | SETS_AUTO_KILL)) {
        return false;
    }
    return (serves(judge, call, SETS_LOOPS) &&
            is_negative(judge, argument_named(call, 0, "loops"))) ||
           (serves(judge, call, SETS_AUTO_KILL) && is_literal(argument_of(call, 0), "false"));
}

// Goes back along a chain of settings, and through a variable, to the call that makes the tween.
static void read_chain(Judge *judge, const Node *link, Tween *tween, bool may_follow_variable) {
    for (; is(link, N_CALL); link = receiver_of(link)) {
        if (serves(judge, link, TIES_TO_OWNER)) {
            tween->link = link;
            continue;
        }
        if (serves(judge, link, NAMES_A_TWEEN) && argument_of(link, 0)) {
            PUSH(judge->arena, &tween->names, argument_of(link, 0));
        }
        if (!serves(judge, link, CONTROLS_A_TWEEN)) {
            tween->start = link;
            if (receiver_of(link)) {
                PUSH(judge->arena, &tween->names, receiver_of(link));
            }
            return;
        }
    }
    // The last value that the variable is given before this use is the tween.
    Nodes values = may_follow_variable ? values_of(judge, bind(judge, link), false) : (Nodes){0};
    const Node *value = values.count ? values.items[0] : NULL;
    EACH(each, &values) {
        value = *each < link && contains(member_around(link), *each) ? *each : value;
    }
    if (value) {
        read_chain(judge, value, tween, false);
    }
}

// Adds the names that later calls give, in its own chain or on its variable.
static void add_later_names(Judge *judge, const Node *node, Tween *tween) {
    for (node = call_made_on(node); node; node = call_made_on(node)) {
        tween->link = serves(judge, node, TIES_TO_OWNER) ? node : tween->link;
        if (serves(judge, node, NAMES_A_TWEEN) && argument_of(node, 0)) {
            PUSH(judge->arena, &tween->names, argument_of(node, 0));
        }
    }
}

static bool is_named_by(Judge *judge, const Tween *tween, const Node *target) {
    EACH(name, &tween->names) {
        if (have_same_publisher(judge, *name, target)) {
            return true;
        }
    }
    return false;
}

static bool kills(Judge *judge, const Node *call, const Tween *tween) {
    return serves(judge, call, KILLS_ALL_TWEENS) ||
           (serves(judge, call, KILLS_BY_TARGET) &&
            is_named_by(judge, tween, argument_of(call, 0))) ||
           (serves(judge, call, KILLS_ITS_TWEENS) && is_named_by(judge, tween, receiver_of(call)));
}

// What is written to end a tween whose start is known.
static Removals endings_of_tween(Judge *judge, Tween *tween, Nodes killings) {
    Disposal disposal = disposal_of(judge, tween->start);
    Disposal later = disposal_of(judge, tween->endless);
    add_later_names(judge, tween->endless, tween);
    Nodes uses = disposal.variable ? uses_of(judge, bind(judge, disposal.variable)) : (Nodes){0};
    EACH(use, &uses) {
        add_later_names(judge, *use, tween);
    }
    Removals ends = {.is_handed_on = disposal.is_handed_on || disposal.is_returned ||
                                     later.is_handed_on || tween->link ||
                                     killings.count > MAX_KILLS,
                     .variable = disposal.variable};
    add_endings(judge->arena, &ends, &disposal);
    for (size_t i = 0; i < killings.count && i < MAX_KILLS; i++) {
        if (kills(judge, killings.items[i], tween)) {
            PUSH(judge->arena, &ends.nodes, killings.items[i]);
        }
    }
    return ends;
}

// What shows that one object starts the same loop again while the last still runs, or none.
static Spot restart_of(Judge *judge, const Tween *tween, const Removals *ends) {
    const Node *target = receiver_of(tween->start);
    // A link with no second argument kills it only as the object is destroyed.
    bool is_only_linked = tween->link && !argument_of(tween->link, 1) &&
                          contains(end_of_chain(tween->start), tween->link) &&
                          is(parent_of(end_of_chain(tween->start)), N_STATEMENT);
    bool may_end = !tween->loops || judge->caller || (ends->is_handed_on && !is_only_linked) ||
                   !is_steady(judge, target) || library_calls(judge, KILLS_ALL_TWEENS)->count;
    EACH(end, &ends->nodes) {
        may_end |= !same(name_of(member_around(*end)), "OnDestroy");
    }
    const Node *chain = end_of_chain(tween->start);
    Spot rerun =
        may_end ? (Spot){0} : rerun_of(judge, destination_of(chain) ? parent_of(chain) : chain);
    if (may_end || rerun.node || ends->is_handed_on || ends->nodes.count || ends->variable) {
        return rerun;
    }
    Frequency frequency = frequency_of((Spot){judge, tween->start}, IN_ONE_OBJECT);
    // Another object may call a method once for each of many, where a property is there to be set
    // again.
    bool is_same_object = !frequency.crosses_objects || is(member_around(tween->start), N_PROPERTY);
    return frequency.rate >= RATE_ON_EVENTS && is_same_object ? frequency.cause : (Spot){0};
}

static void report_restart(Judge *judge, const Tween *tween, Defect defect, Spot restart) {
    defect.worst = allow_for_unread(judge, SEVERITY_WARNING, "Kill");
    defect.harm = HARM_WHILE_ALIVE;
    defect.message = arena_printf(
        judge->arena,
        "The tween from %s loops for ever, and each run of %s starts one more. Keep it in a field, "
        "and kill it before the next starts and in OnDestroy.",
        defect.subject, name_of(member_around(tween->start)));
    add_related(restart.judge, &defect.related, restart.node, "This makes it run again.");
    report_defect(judge, defect);
}

// "1" or "0" as the project's settings for DOTween have it, or NULL if it has none.
static const char *safe_mode_of(const Judge *judge) {
    BuildCache *cache = judge->program->cache;
    const Project *project = judge->program->project;
    for (size_t i = 0; !cache->has_tween_settings && i < project->files.count; i++) {
        const char *path = project->files.items[i].path;
        if (same(file_name(path), TWEEN_SETTINGS)) {
            cache->tween_safe_mode = project_field(project, path, TWEEN_SAFE_MODE);
        }
    }
    cache->has_tween_settings = true;
    return cache->tween_safe_mode;
}

// Safe mode kills a running tween once its target has gone. It never looks at one that is at rest,
// and one with no target may have nothing that fails.
static Severity weigh_tween(Judge *judge, const Tween *tween) {
    // A game that kills every tween most often does so between scenes.
    if (library_calls(judge, KILLS_ALL_TWEENS)->count) {
        return SEVERITY_NOTE;
    }
    if (!tween->loops || same(safe_mode_of(judge), "0")) {
        return SEVERITY_ERROR;
    }
    bool has_target = !one_of(name_of(receiver_of(tween->start)), TWEEN_FACTORIES);
    return has_target && safe_mode_of(judge) ? SEVERITY_NOTE : SEVERITY_WARNING;
}

static void judge_tween(Judge *judge, Tween *tween, Nodes killings) {
    Arena *arena = judge->arena;
    read_chain(judge, tween->endless, tween, true);
    if (!tween->start) {
        return;
    }
    Removals ends = endings_of_tween(judge, tween, killings);
    Defect defect = {.rule = RULE_TWEEN_LEAK,
                     .at = tween->start,
                     .subject = spell(arena, tween->start + 1),
                     .static_holder = true};
    Spot restart = restart_of(judge, tween, &ends);
    if (restart.node) {
        report_restart(judge, tween, defect, restart);
        return;
    }
    if (is_any_run(judge, tween->start, &ends)) {
        return;
    }
    const char *ending = explain_idle(judge, &defect, ends.nodes, "Kill");
    if (tween->endless->line != tween->start->line) {
        add_related(judge, &defect.related, tween->endless, "This keeps it from ending.");
    }
    defect.worst = allow_for_unread(judge, weigh_tween(judge, tween), "Kill");
    defect.message = arena_printf(
        arena, "The tween from %s %s, %s", defect.subject,
        tween->loops ? "loops for ever" : "stays when it is done",
        ending ? ending
               : "and nothing kills it when the component goes. Add SetLink(gameObject), or kill "
                 "it in OnDestroy.");
    add_makers(judge, &defect);
    report_defect(judge, defect);
}

// A helper that returns an endless tween, or a static one that drops it, leaves it to its caller.
static bool gives_a_loop(Judge *judge, const Node *call, const Table *helpers) {
    Spot loop = library_call_behind(judge, call, helpers);
    if (!loop.node || !keeps_from_ending(loop.judge, loop.node) ||
        mentions(function_around(loop.node), TWEEN_CAREGIVERS)) {
        return false;
    }
    Disposal disposal = disposal_of(loop.judge, loop.node);
    const Node *statement = parent_of(end_of_chain(loop.node));
    return disposal.is_returned ? !disposal.endings.count
                                : in_static_member(loop.node) && is(statement, N_STATEMENT) &&
                                      !disposal.is_handed_on &&
                                      is_parameter(bind(loop.judge, root_of(loop.node)).local);
}

static void judge_tweens_of(Judge *judge, const Table *helpers) {
    ARRAY(Tween) tweens = {0};
    EACH_IN_CLASS(call, judge, calls) {
        bool is_behind = gives_a_loop(judge, *call, helpers);
        if ((is_behind || keeps_from_ending(judge, *call)) && can_run_for(judge, *call) &&
            !in_static_member(*call)) {
            Tween tween = {.endless = *call,
                           .loops = is_behind || serves(judge, *call, SETS_LOOPS)};
            const Node *arguments = is_behind ? arguments_of(*call) : NULL;
            EACH_CHILD(argument, arguments) {
                PUSH(judge->arena, &tween.names, last_child(argument));
            }
            PUSH(judge->arena, &tweens, tween);
        }
    }
    Nodes killings = {0};
    Nodes named = tweens.count ? calls_that_may_serve(judge, KILLS) : (Nodes){0};
    EACH(call, &named) {
        if (serves(judge, *call, KILLS)) {
            PUSH(judge->arena, &killings, *call);
        }
    }
    EACH(tween, &tweens) {
        judge_tween(judge, tween, killings);
    }
}

void judge_tweens(Judge *judge) {
    Pointers objects = objects_going_with(judge);
    const Table *helpers = library_calls_by_method(judge, SETS_LOOPS);
    bool is_in_use = helpers->count || library_calls(judge, SETS_AUTO_KILL)->count;
    for (size_t i = 0; i < (is_in_use ? objects.count : 1); i++) {
        judge_tweens_of(objects.items[i], helpers);
    }
}
