// An instance's tracker, which holds all that debugging knows of it, and the calls into it.
//
// An instance has one with debugging on, and also under AddressSanitizer or
// Valgrind, where it only records stacks. With one, every diagnostic of the context gains the stack
// of the call, and those of the object that it points to; a WEIR_ERR_LEAK gains all the holders.
// A tracker's memory is the C library's. When that runs out it knows less, and nothing fails.
#ifndef WR_DEBUG_H
#define WR_DEBUG_H

#include "core/context.h"
#include "core/debug_flags.h"
#include "debug/stacks.h"

typedef struct wr_tracker wr_tracker;

// What the tracker must know of an instance that lends memory. Others leave it all zero.
typedef struct wr_lender {
    void *instance;
    const char *kind; // what it lends, such as "object"; static
    size_t spacing;   // the least distance between two of those
    size_t delay_bytes;
    bool only_fills;        // it has no headers and keeps no contents, so its records are smaller
    bool in_callers_memory; // which may be gone by the time the process exits

    // Takes back what wr_delay_add was given.
    void (*end_delay)(void *instance, void *object, bool is_built);

    // Only for an instance that threads share, which has no one-thread guard: these go round each
    // report of the tracker's own. If the first returns false, there is none.
    bool (*begin_report)(void *instance);
    void (*end_report)(void *instance);
} wr_lender;

// NULL if it has none. A library that is built without debugging has none anywhere, so that a
// linker can drop all of this.
static inline wr_tracker *wr_tracker_of(const wr_context *context) {
    return WR_HAS_DEBUG ? context->tracker : NULL;
}

// Whether the context has debugging on, as against only recording stacks.
static inline bool wr_is_debugging(const wr_context *context) {
    return wr_tracker_of(context) && (context->env.debug & WEIR_DEBUG_ON);
}

// Gives a context that will not move again a tracker, if it should have one. `lender` may be NULL.
void wr_tracker_open(wr_context *context, const wr_lender *lender);

// Reports nothing. The context need not have one. Calls that have been entered may still be left.
void wr_tracker_close(wr_context *context);

// Makes each guarded call into the instance a call into `outer` too, which shares its thread.
void wr_tracker_set_outer(wr_tracker *tracker, const wr_context *outer);

// What a call must restore when it ends, since hooks nest calls.
typedef struct wr_call {
    wr_tracker *tracker; // or NULL
    wr_stack_id outer_stack;
    bool is_outermost;
} wr_call;

bool wr_call_enter_tracked(wr_call *call, const char *name, wr_stack_id stack);
void wr_call_leave_tracked(const wr_call *call);

// Starts a call into an instance that belongs to one thread at a time, and captures its stack. If
// debugging is on and another thread is inside, it reports WEIR_ERR_WRONG_THREAD with both stacks
// and returns false: the call must then be refused, and not left.
static inline bool wr_call_enter(const wr_context *context, wr_call *call, const char *name,
                                 const void *caller) {
    call->tracker = wr_tracker_of(context);
    return WEIR_LIKELY(!call->tracker) ||
           wr_call_enter_tracked(call, name, wr_stack_capture(caller));
}

static inline void wr_call_leave(const wr_call *call) {
    if (WEIR_UNLIKELY(call->tracker)) {
        wr_call_leave_tracked(call);
    }
}

// The stack of the innermost call that has been entered, or 0.
wr_stack_id wr_call_stack(const wr_tracker *tracker);

typedef struct wr_cited_stack {
    const char *label; // such as "released at"
    wr_stack_id id;    // 0 leaves it out
} wr_cited_stack;

// wr_report_because, with these stacks and then the call's own, in place of those that the tracker
// would choose. The context need not have a tracker. A NULL `cause` is the status's message.
WR_COLD weir_status wr_report_citing(wr_context *context, weir_status status, const char *call,
                                     const void *pointer, const char *cause,
                                     const wr_cited_stack *stacks, size_t count);

// wr_report, with where `key` was taken and where it ended, if the context has a tracker.
WR_COLD weir_status wr_report_ended(wr_context *context, weir_status status, const char *call,
                                    uint64_t key, const char *taken_label, const char *ended_label);

// wr_report, for an instance that has a tracker and captures its calls' stacks by itself.
WR_COLD void wr_report_refusal(wr_context *context, weir_status status, const char *call,
                               const void *pointer, wr_stack_id own);

#endif
