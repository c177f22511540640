#include "debug/report.h"

#include "debug/holders.h"
#include "debug/records.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_CITED_STACKS = 8,
    MOST_LEAK_GROUPS = 20,
};

static void deliver_citing(wr_context *context, weir_diagnostic diagnostic,
                           const wr_cited_stack *cited, size_t count, wr_stack_id own) {
    weir_stack stacks[MOST_CITED_STACKS + 1];
    diagnostic.stacks = stacks;
    for (size_t i = 0; i < count && diagnostic.stack_count < MOST_CITED_STACKS; i++) {
        if (cited[i].id) {
            stacks[diagnostic.stack_count++] = wr_stack_labelled(cited[i].id, cited[i].label);
        }
    }
    if (own) {
        stacks[diagnostic.stack_count++] = wr_stack_labelled(own, "called at");
    }
    wr_deliver(context, &diagnostic);
}

static void deliver_with_holders(wr_context *context, weir_diagnostic diagnostic,
                                 const weir_holders *holders) {
    weir_stack stacks[MOST_LEAK_GROUPS + 1];
    size_t groups = holders ? holders->group_count : 0;
    size_t shown = wr_min(groups, MOST_LEAK_GROUPS);
    size_t count = groups ? holders->count : 0;
    size_t bytes = groups ? holders->bytes : 0;
    for (size_t i = 0; i < shown; i++) {
        stacks[i] = holders->groups[i].stack;
        count -= holders->groups[i].count;
        bytes -= holders->groups[i].bytes;
    }
    char rest[112];
    (void)snprintf(rest, sizeof rest,
                   "and %" PRIuPTR " more, %" PRIuPTR " bytes, got at %" PRIuPTR " other places",
                   (uintptr_t)count, (uintptr_t)bytes, (uintptr_t)(groups - shown));
    stacks[shown] = (weir_stack){.label = rest};
    diagnostic.stacks = stacks;
    diagnostic.stack_count = shown + (groups > shown);
    wr_deliver(context, &diagnostic);
}

static wr_stack_id stack_of_this_call(const wr_tracker *tracker) {
    return tracker->call_stack ? tracker->call_stack : wr_stack_capture(NULL);
}

static void deliver_with_record(wr_context *context, weir_diagnostic diagnostic, wr_stack_id own) {
    wr_full_record found = {.record.state = WR_RECORD_UNUSED};
    if (diagnostic.status == WEIR_ERR_INTERIOR) {
        (void)wr_record_near(context->tracker, diagnostic.pointer, &found.record);
    } else {
        (void)wr_record_copy(context->tracker, diagnostic.pointer, &found);
    }
    const wr_cited_stack stacks[] = {{"got at", found.record.got},
                                     {"released at", found.record.released}};
    deliver_citing(context, diagnostic, stacks, 2, own);
}

void wr_explain(wr_context *context, weir_diagnostic *diagnostic) {
    wr_tracker *tracker = context->tracker;
    if (diagnostic->status == WEIR_ERR_LEAK) {
        weir_holders *holders = wr_holders_of(tracker);
        deliver_with_holders(context, *diagnostic, holders);
        weir_holders_free(holders);
        return;
    }
    deliver_with_record(context, *diagnostic, stack_of_this_call(tracker));
}

static weir_diagnostic diagnostic_of(const wr_context *context, weir_status status,
                                     const char *call, const void *pointer, const char *cause) {
    return (weir_diagnostic){.status = status,
                             .subject = context->name,
                             .call = call,
                             .cause = cause ? cause : weir_status_message(status),
                             .pointer = pointer};
}

weir_status wr_report_citing(wr_context *context, weir_status status, const char *call,
                             const void *pointer, const char *cause, const wr_cited_stack *stacks,
                             size_t count) {
    const wr_tracker *tracker = wr_tracker_of(context);
    deliver_citing(context, diagnostic_of(context, status, call, pointer, cause), stacks, count,
                   tracker ? stack_of_this_call(tracker) : 0);
    return status;
}

weir_status wr_report_ended(wr_context *context, weir_status status, const char *call, uint64_t key,
                            const char *taken_label, const char *ended_label) {
    wr_tracker *tracker = wr_tracker_of(context);
    wr_ending ending = tracker ? wr_ending_find(tracker, key) : (wr_ending){0};
    const wr_cited_stack stacks[] = {{taken_label, ending.taken}, {ended_label, ending.ended}};
    return wr_report_citing(context, status, call, NULL, NULL, stacks, 2);
}

void wr_report_refusal(wr_context *context, weir_status status, const char *call,
                       const void *pointer, wr_stack_id own) {
    deliver_with_record(context, diagnostic_of(context, status, call, pointer, NULL), own);
}

void wr_report_finding(wr_tracker *tracker, weir_status status, const char *call,
                       const void *pointer, const char *cause, const wr_cited_stack *stacks,
                       size_t count) {
    const wr_lender *lender = &tracker->lender;
    wr_context *context = tracker->context;
    bool takes_turns = wr_tracker_is_shared(tracker) && context != &tracker->own;
    if (!takes_turns || lender->begin_report(lender->instance)) {
        deliver_citing(context, diagnostic_of(context, status, call, pointer, cause), stacks, count,
                       0);
        if (takes_turns) {
            lender->end_report(lender->instance);
        }
    }
}

void wr_report_intruder(wr_tracker *tracker, const char *call, wr_stack_id own, wr_stack_id other) {
    if (!wr_word_replace(&tracker->is_intruder_reporting, 0, 1)) {
        const wr_cited_stack inside = {"the other thread entered at", other};
        deliver_citing(&tracker->own,
                       diagnostic_of(&tracker->own, WEIR_ERR_WRONG_THREAD, call, NULL,
                                     "another thread is inside, and it belongs to one at a time"),
                       &inside, 1, own);
        wr_word_store(&tracker->is_intruder_reporting, 0);
    }
}

static void leave_host(wr_context *context) {
    context->env.diagnostics = (weir_diagnostics){0};
    context->printed = 0;
}

void wr_report_without_host(wr_tracker *tracker) {
    leave_host(&tracker->own);
    tracker->context = &tracker->own;
}

void wr_report_leaks_at_exit(wr_tracker *tracker) {
    weir_holders *holders = wr_holders_of(tracker);
    if (holders && holders->count) {
        char cause[96];
        (void)snprintf(cause, sizeof cause,
                       "%" PRIuPTR " never given back, of %" PRIuPTR " bytes in all",
                       (uintptr_t)holders->count, (uintptr_t)holders->bytes);
        leave_host(&tracker->own);
        deliver_with_holders(&tracker->own,
                             diagnostic_of(&tracker->own, WEIR_ERR_LEAK, "exit", NULL, cause),
                             holders);
    }
    weir_holders_free(holders);
}
