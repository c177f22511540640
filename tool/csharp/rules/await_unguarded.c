// await-unguarded: code after an await uses a Unity object, and nothing shows that it is still
// there.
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
    Callees callees = is(task, N_CALL) ? callees_of(judge, task) : (Callees){0};
    bool found = callees.count && (callees.count > 1 || depth || receiver_of(task));
    const Node *helper = callees.count && !found ? callees.items[0].function : NULL;
    EACH_WITHIN(each, helper) {
        found =
            found || (is(each, N_AWAIT) && is_delegated(judge, awaited_by(judge, each), depth + 1));
    }
    return found;
}

// The longer the wait, the likelier it is that the component goes during it. A scene seldom goes
// while one of its objects waits for a frame, a load or an answer.
static Severity weigh(Judge *judge, const LateUse *late) {
    const Node *await = late->await;
    const Node *loop = open_loop_around(await);
    if (is_literal(unwrap(child(loop, R_CONDITION)), "true")) {
        return SEVERITY_ERROR;
    }
    const Node *task = is(await, N_AWAIT) ? awaited_by(judge, await) : await;
    if (late->is_polled) {
        return is_given_a_token(judge, task) || is_in_a_try(await) ? SEVERITY_NOTE
                                                                   : SEVERITY_WARNING;
    }
    // What is not an await is a stream that never ends.
    Wait wait = is(await, N_AWAIT) ? wait_for(judge, await) : WAIT_LONG;
    if (wait < WAIT_UNKNOWN || is_delegated(judge, task, 0)) {
        return SEVERITY_NOTE;
    }
    if (wait == WAIT_LONG) {
        return SEVERITY_WARNING;
    }
    Lifetime lifetime = lifetime_of(judge->program, judge->class);
    bool goes_with_its_scene = !lifetime.is_spawned && (lifetime.fate == FATE_REPEATED ||
                                                        codebase_of(judge->program)->has_scenes);
    return goes_with_its_scene ? SEVERITY_NOTE : SEVERITY_WARNING;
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
