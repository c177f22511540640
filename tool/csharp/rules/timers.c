// event-leak, for timers and watchers. The runtime holds one while it runs, and so holds its
// handler, even though the timer is the object's own.
#include "csharp/analysis/known.h"
#include "csharp/rules/leftovers.h"

#define TIMER_TYPES "Timer FileSystemWatcher"
#define TIMER_SWITCHES "Enabled EnableRaisingEvents"

typedef struct Timer {
    const Node *handler;
    const Node *start;
    bool fires_once;
    Removals stops;
} Timer;

static void read_assignment(Judge *judge, const Node *assignment, Timer *timer) {
    const char *name = name_of(child(assignment, R_LEFT));
    const Node *value = unwrap(child(assignment, R_RIGHT));
    bool is_true = is_literal(value, "true");
    if (same(assignment->text, "+=")) {
        timer->handler = holds_component(judge, value) ? value : timer->handler;
    } else if (one_of(name, TIMER_SWITCHES) && is_true) {
        timer->start = assignment;
    } else if (one_of(name, TIMER_SWITCHES) || same(assignment->text, "-=")) {
        PUSH(judge->arena, &timer->stops.nodes, assignment);
    } else if (same(name, "AutoReset")) {
        timer->fires_once |= !is_true;
    }
}

static void read_use(Judge *judge, const Node *use, Timer *timer) {
    const Node *access = parent_of(use);
    const Node *call = call_made_on(use);
    if (same(name_of(call), "Start")) {
        timer->start = call;
    } else if (call) {
        PUSH(judge->arena, &timer->stops.nodes, call);
    } else if (receiver_of(access) != use) {
        timer->stops.is_handed_on |=
            call_given(use) || destination_of(use) || is(access, N_RETURN) || is(access, N_ARROW);
    } else if (is(write_at(access), N_ASSIGN)) {
        read_assignment(judge, write_at(access), timer);
    }
}

static Timer read_timer(Judge *judge, const Node *creation) {
    Disposal disposal = disposal_of(judge, creation);
    Timer timer = {.stops.is_handed_on = disposal.is_handed_on || disposal.is_returned};
    // That of System.Threading is given its handler and its period, and starts at once.
    const Node *period = argument_named(creation, 3, "period");
    if (period && holds_component(judge, argument_of(creation, 0))) {
        timer.handler = argument_of(creation, 0);
        timer.start = creation;
        timer.fires_once =
            mentions(period, "Infinite* Zero") || is(period, N_UNARY) || is_literal(period, "0");
    }
    const Node *settings = child_of_kind(creation, N_INITIALIZER);
    EACH_CHILD(setting, settings) {
        if (is(setting, N_ASSIGN)) {
            read_assignment(judge, setting, &timer);
        }
    }
    Nodes uses = disposal.variable ? uses_of(judge, bind(judge, disposal.variable)) : (Nodes){0};
    EACH(use, &uses) {
        read_use(judge, *use, &timer);
    }
    return timer;
}

static void judge_timer(Judge *judge, const Node *creation) {
    Timer timer = read_timer(judge, creation);
    if (!timer.handler || !timer.start || timer.fires_once || !can_run_for(judge, timer.start) ||
        is_any_run(judge, timer.start, &timer.stops)) {
        return;
    }
    const char *type = type_of(judge, creation).name;
    Defect defect = {.rule = RULE_EVENT_LEAK,
                     .worst = allow_for_unread(judge, SEVERITY_ERROR, "Dispose"),
                     .at = timer.start,
                     .subject = type,
                     .static_holder = true};
    const char *ending = explain_idle(judge, &defect, timer.stops.nodes, "call that stops it");
    defect.message = arena_printf(
        judge->arena, "This %s goes on calling %s for as long as it runs, %s", type,
        is(bare_handler(judge, timer.handler), N_LAMBDA) ? "its lambda"
                                                         : spell(judge->arena, timer.handler),
        ending ? ending
               : "and nothing stops it. Keep it in a field, and dispose of it in OnDestroy.");
    add_makers(judge, &defect);
    report_defect(judge, defect);
}

void judge_timers(Judge *judge) {
    EACH_IN_CLASS(creation, judge, creations) {
        if (name_of(*creation) && !one_of(name_of(*creation), TIMER_TYPES)) {
            continue;
        }
        Type type = type_of(judge, *creation);
        if (!type.class && one_of(type.name, TIMER_TYPES) && !in_static_member(*creation)) {
            judge_timer(judge, *creation);
        }
    }
}
