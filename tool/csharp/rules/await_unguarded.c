// await-unguarded: code after an await uses a Unity object, and nothing shows that it is still
// there.
#include "csharp/analysis/escapes.h"
#include "csharp/analysis/subscriptions.h"
#include "csharp/analysis/waits.h"
#include "csharp/lifetime/lifetime.h"
#include "csharp/rules/reporting.h"
#include "csharp/usage/mentions.h"

// It may be one that the component cancels at other times, and so most often in time.
static bool is_given_a_token(const Judge *judge, const Node *call) {
    const Node *arguments = arguments_of(call);
    EACH_CHILD(argument, arguments) {
        const Node *value = unwrap(last_child(argument));
        if (is_bound(bind(judge, root_of(value))) &&
            same(type_of(judge, value).name, "CancellationToken")) {
            return true;
        }
    }
    return false;
}

// The project's code may check for itself, and throw, in ways that are not followed. So only a wait
// that is written in the component's own method is sure.
static bool is_delegated(Judge *judge, const Node *task, int depth) {
    Callees callees =
        is(task, N_CALL) && !serves(judge, task, WAITS_FOR_TIME | WAITS_A_MOMENT | POLLS)
            ? callees_of(judge, task)
            : (Callees){0};
    bool found = callees.count && (callees.count > 1 || depth || receiver_of(task));
    const Node *helper = callees.count && !found ? callees.items[0].function : NULL;
    EACH_WITHIN(each, helper) {
        found =
            found || (is(each, N_AWAIT) && is_delegated(judge, awaited_by(judge, each), depth + 1));
    }
    return found;
}

static bool has_no_test(const Node *loop) {
    const Node *test = unwrap(child(loop, R_CONDITION));
    return loop && (!test || is_literal(test, "true") || is_literal(test, "Application.isPlaying"));
}

static bool can_be_left(const Node *loop) {
    EACH_WITHIN(each, loop) {
        if (is(each, N_RETURN) ||
            (is(each, N_JUMP) && starts_with(each->source, "break") && loop_around(each) == loop &&
             !is(parent_of(parent_of(each)), N_SWITCH_BODY))) {
            return true;
        }
    }
    return false;
}

// Where another of the component's methods destroys it, which may run during an await; or NULL.
static const Node *rival_destruction(const Judge *judge, const Node *await) {
    const Node *destruction = self_destruction_in(judge, NULL);
    return member_around(destruction) != member_around(await) ? destruction : NULL;
}

// The longer the wait, the likelier it is that the component goes during it. Most often a game
// holds its screens and scenes until their short delays, loads and requests are over.
static Severity weigh(Judge *judge, const LateUse *late) {
    const Node *await = late->await;
    const Node *loop = open_loop_around(await);
    bool is_open_ended = has_no_test(loop);
    if (is_open_ended && !can_be_left(loop)) {
        return SEVERITY_ERROR;
    }
    const Node *task = is(await, N_AWAIT) ? awaited_by(judge, await) : await;
    if (late->is_polled) {
        return is_given_a_token(judge, task) || is_in_a_try(await) ? SEVERITY_NOTE
                                                                   : SEVERITY_WARNING;
    }
    // What is not an await is a stream that never ends.
    Wait wait = is(await, N_AWAIT) ? wait_for(judge, await) : WAIT_LONG;
    if (!is_open_ended && (wait < WAIT_UNKNOWN || is_delegated(judge, task, 0))) {
        return SEVERITY_NOTE;
    }
    if (wait == WAIT_LONG || (wait == WAIT_DELAY && loop_around(await))) {
        return SEVERITY_WARNING;
    }
    bool may_go =
        !codebase_of(judge->program)->has_scenes ||
        (rival_destruction(judge, await) && lifetime_of(judge->program, judge->class).is_spawned);
    return may_go ? SEVERITY_WARNING : SEVERITY_NOTE;
}

static void report_use(Judge *judge, const LateUse *late) {
    const Node *await = late->await;
    const Node *use = late->use;
    const char *guard =
        judge->has_lifetime_api
            ? "pass Lifetime.Token, or return unless Lifetime.IsAlive"
            : "pass a token that is cancelled on destruction, or return if this == null";
    const char *where = late->is_in_a_helper
                            ? arena_printf(judge->arena, ", in %s", name_of(member_around(use)))
                            : "";
    Defect defect = {.rule = RULE_AWAIT_UNGUARDED,
                     .worst = weigh(judge, late),
                     .at = await,
                     .subject = spell(judge->arena, await)};
    defect.message =
        late->is_polled
            ? arena_printf(judge->arena,
                           "This goes on calling its condition after the component is destroyed, "
                           "and that uses %s%s. Give it a token that is cancelled on destruction.",
                           spell(judge->arena, use), where)
            : arena_printf(judge->arena,
                           "The component may be destroyed during this await, and %s is used after "
                           "it%s. To fix it, %s.",
                           spell(judge->arena, use), where, guard);
    if (use->line != await->line || late->is_in_a_helper) {
        add_related(judge, &defect.related, use, "This throws if the component has gone.");
    }
    report_defect(judge, defect);
}

void judge_awaits(Judge *judge) {
    EACH_IN_CLASS(await, judge, awaits) {
        note_signal(judge, SIGNAL_AWAIT, *await);
    }
    Resumptions found = follow_awaits(judge);
    EACH(guard, &found.guards) {
        note_signal(judge, SIGNAL_GUARD, *guard);
    }
    EACH(late, &found.unguarded) {
        report_use(judge, late);
    }
}
