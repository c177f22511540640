// Runs the work of a public function as a call that the instance's tracker knows of, and refuses it
// if another thread is inside.
//
// Keeping the arguments across that costs saved registers, tracker or not. So a frequent call tests
// WR_IS_TRACKED first, and leaves the guard to a cold function.
#ifndef WR_DEBUG_GUARDED_H
#define WR_DEBUG_GUARDED_H

#include "debug/debug.h"

typedef struct wr_guard {
    wr_call outer; // see wr_tracker_set_outer
    wr_call own;
} wr_guard;

// wr_call_enter and wr_call_leave for a context that has a tracker, and for its outer one.
WR_COLD bool wr_guard_enter(wr_guard *guard, const wr_context *context, const char *name,
                            const void *caller);
WR_COLD void wr_guard_leave(const wr_guard *guard);

// `instance` has a `context`, or is NULL.
#define WR_IS_TRACKED(instance)                                                                    \
    (WEIR_LIKELY(instance) && WEIR_UNLIKELY(wr_tracker_of(&(instance)->context)))

// `name` and `caller` are the public function's. `work` may free the instance, and `refusal` runs
// in its place if another thread is inside.
#define WR_GUARDED_AS(name, caller, instance, work, refusal)                                       \
    do {                                                                                           \
        wr_guard guard;                                                                            \
        const bool is_guarded = WR_IS_TRACKED(instance);                                           \
        if (!is_guarded || wr_guard_enter(&guard, &(instance)->context, name, caller)) {           \
            work;                                                                                  \
            if (WEIR_UNLIKELY(is_guarded)) {                                                       \
                wr_guard_leave(&guard);                                                            \
            }                                                                                      \
        } else {                                                                                   \
            refusal;                                                                               \
        }                                                                                          \
    } while (0)

// The same, and returns the status of `work`, or else WEIR_ERR_WRONG_THREAD.
#define WR_RETURN_GUARDED_AS(name, caller, instance, work, refusal)                                \
    do {                                                                                           \
        weir_status guarded_status = WEIR_ERR_WRONG_THREAD;                                        \
        WR_GUARDED_AS(name, caller, instance, guarded_status = (work), refusal);                   \
        return guarded_status;                                                                     \
    } while (0)

// Both for use in the public function itself.
#define WR_GUARDED(instance, work) WR_GUARDED_AS(__func__, WR_CALLER, instance, work, (void)0)
#define WR_RETURN_GUARDED(instance, work)                                                          \
    WR_RETURN_GUARDED_AS(__func__, WR_CALLER, instance, work, (void)0)

#endif
