// task-unobserved: a dropped task, whose failure nobody can see.
#include "csharp/analysis/known.h"
#include "csharp/analysis/waits.h"
#include "csharp/rules/reporting.h"

// Without the arguments' types, it cannot be told which of two such overloads is called.
static bool has_overload_with_no_task(const Member *method) {
    EACH(each, table_all(&method->part->members, method->name)) {
        const Node *rival = ((const Member *)*each)->declaration;
        if (!one_of(name_of(child(rival, R_RETURNS)), TASK_TYPES) &&
            child_count(child(rival, R_PARAMETERS)) ==
                child_count(child(method->declaration, R_PARAMETERS))) {
            return true;
        }
    }
    return false;
}

// The function that a call runs, in a judge of its class.
static Spot callee_of(Judge *judge, const Node *call) {
    Binding binding = bind(judge, call + 1);
    if (binding.local) {
        return (Spot){judge, is(parent_of(binding.local), N_LOCAL_FUNCTION)
                                 ? parent_of(binding.local)
                                 : NULL};
    }
    const Member *member = binding.member;
    // Looking for a class parses its file, which is worth it only for a name that some task has.
    if (!member && receiver_of(call) && table_get(&judge->program->task_names, name_of(call))) {
        Class *class = type_of(judge, receiver_of(call)).class;
        member = class ? find_member(class, name_of(call)) : NULL;
        judge = member ? judge_of(judge->program, class) : judge;
    }
    return (Spot){judge, member && is_method(member) && !has_overload_with_no_task(member)
                             ? member->declaration
                             : NULL};
}

static bool is_dropped(const Judge *judge, const Node *call) {
    const Node *parent = parent_of(call);
    const Node *target = child(parent, R_LEFT);
    return is(parent, N_STATEMENT) || (is(parent, N_ASSIGN) && call->role == R_RIGHT &&
                                       same(name_of(target), "_") && !bind(judge, target).local);
}

static bool can_be_cancelled(const Judge *judge, const Node *call) {
    EACH_CHILD(argument, arguments_of(call)) {
        const Node *value = unwrap(last_child(argument));
        Binding binding = bind(judge, value);
        // A variable that is only ever given None or default is no better than those.
        Nodes values = values_of(judge, binding, false);
        bool is_real = !is_bound(binding) || is_parameter(binding.local);
        EACH(each, &values) {
            is_real |= !same(name_of(receiver_of(*each)), "CancellationToken") && !is(*each, N_NEW);
        }
        if (is_real && !is(value, N_NEW) && same(type_of(judge, value).name, "CancellationToken")) {
            return true;
        }
    }
    return is_given_lifetime_token(judge, call);
}

static void judge_dropped_call(Judge *judge, const Node *call) {
    bool runs_work = one_of(name_of(call), "Run StartNew " LIBRARY_RUNNERS) &&
                     one_of(name_of(receiver_of(call)), "Task Factory " LIBRARY_TASK);
    Spot work = runs_work ? (Spot){judge, argument_of(call, 0)} : callee_of(judge, call);
    const Node *returns = child(work.node, is(work.node, N_METHOD) ? R_RETURNS : R_TYPE);
    if ((!runs_work && !one_of(name_of(returns), TASK_TYPES)) ||
        handles_its_errors(work.judge, work.node) || can_be_cancelled(judge, call)) {
        return;
    }
    // Only a Task hides an error that nobody saw. The others log it.
    bool hides_errors = runs_work ? !same(name_of(receiver_of(call)), LIBRARY_TASK)
                                  : one_of(name_of(returns), "Task ValueTask");
    const Node *failure =
        hides_errors && work.node ? uncaught_failure(work.judge, work.node) : NULL;
    const char *spelled = spell(judge->arena, call + 1);
    Defect defect = {.rule = RULE_TASK_UNOBSERVED,
                     .worst = SEVERITY_NOTE,
                     .harm = HARM_WHILE_ALIVE,
                     .at = call,
                     .subject = spelled,
                     .message = arena_printf(
                         judge->arena,
                         "The task from %s is dropped, so its errors are lost and nothing can "
                         "stop it. Await it, or catch its errors and give it a token.",
                         spelled)};
    if (failure) {
        add_related(work.judge, &defect.related, failure, "Nothing catches a failure here.");
        defect.cause =
            arena_printf(judge->arena, "%s:%u", part_around(work.judge, failure)->script->path,
                         (unsigned)work.node->line);
    }
    report_defect(judge, defect);
}

void judge_tasks(Judge *judge) {
    EACH_IN_CLASS(call, judge, calls) {
        if (is_dropped(judge, *call)) {
            judge_dropped_call(judge, *call);
        }
    }
}
