// Keeps a second thread out of an instance, and notes the stack of the call that is inside.
#include "debug/guarded.h"
#include "debug/report.h"
#include "debug/state.h"

bool wr_call_enter_tracked(wr_call *call, const char *name, wr_stack_id stack) {
    wr_tracker *tracker = call->tracker;
    uintptr_t thread = wr_process_thread();
    uintptr_t inside = wr_word_load(&tracker->thread);
    call->is_outermost = tracker->is_debugging ? inside != thread : !inside;
    if (WEIR_LIKELY(call->is_outermost)) {
        uintptr_t other = tracker->is_debugging
                              ? wr_biased_lock_try(&tracker->entered, &tracker->bias, stack + 1)
                              : 0;
        if (WEIR_UNLIKELY(other)) {
            wr_report_intruder(tracker, name, stack, (wr_stack_id)(other - 1));
            return false;
        }
        wr_word_store(&tracker->thread, thread);
        wr_word_store(&tracker->last_thread, thread);
    }
    call->outer_stack = tracker->call_stack;
    tracker->call_stack = stack;
    return true;
}

void wr_call_leave_tracked(const wr_call *call) {
    wr_tracker *tracker = call->tracker;
    tracker->call_stack = call->outer_stack;
    if (WR_HAS_DEBUG && WEIR_UNLIKELY(call->is_outermost && tracker->is_closed)) {
        wr_tracker_free(tracker);
    } else if (WEIR_LIKELY(call->is_outermost)) {
        wr_word_store(&tracker->thread, 0);
        if (WEIR_LIKELY(tracker->is_debugging)) {
            wr_biased_lock_release(&tracker->entered);
        }
    }
}

wr_stack_id wr_call_stack(const wr_tracker *tracker) {
    return tracker ? tracker->call_stack : 0;
}

void wr_tracker_set_outer(wr_tracker *tracker, const wr_context *outer) {
    tracker->outer = outer;
}

// The outer one comes first, so that a thread which it refuses is in nobody's way.
bool wr_guard_enter(wr_guard *guard, const wr_context *context, const char *name,
                    const void *caller) {
    const wr_context *outer = context->tracker->outer;
    guard->outer.tracker = NULL;
    if (outer && !wr_call_enter(outer, &guard->outer, name, caller)) {
        return false;
    }
    if (!wr_call_enter(context, &guard->own, name, caller)) {
        wr_call_leave(&guard->outer);
        return false;
    }
    return true;
}

void wr_guard_leave(const wr_guard *guard) {
    wr_call_leave(&guard->own);
    wr_call_leave(&guard->outer);
}
