// Opens and closes trackers, and keeps the list of them.
#include "core/platform.h"
#include "core/poison.h"
#include "debug/report.h"
#include "debug/state.h"
#include "debug/watch.h"

#include <stdlib.h>

enum {
    LEAST_SPACING = 8,
    WIDEST_SPACING = 4096, // a record has 9 bits for its place
};

// Under WR_LOCK_TRACKERS. Those that only record stacks are in no list, so that LeakSanitizer still
// finds an instance that has been lost.
static wr_link debugging_trackers = {&debugging_trackers, &debugging_trackers};
static size_t open_trackers;
static uint32_t trackers_made;
static bool has_debugged;
static wr_word has_made_trackers;

bool wr_trackers_visit(void (*visit)(wr_tracker *tracker, void *user), void *user) {
    wr_process_enter(WR_LOCK_TRACKERS);
    WR_EACH_LINK(link, &debugging_trackers) {
        visit(WR_CONTAINER(link, wr_tracker, link), user);
    }
    bool any = has_debugged;
    wr_process_leave(WR_LOCK_TRACKERS);
    return any;
}

static void explain_if_near(wr_tracker *tracker, void *address) {
    wr_context *context = tracker->context;
    wr_report_without_host(tracker);
    tracker->own.env.debug &= ~(unsigned)WEIR_DEBUG_ABORT; // the sanitizer decides that
    wr_explain_access(tracker, address);
    tracker->context = context;
}

static void explain_sanitizer_fault(const void *address) {
    (void)wr_trackers_visit(explain_if_near, (void *)address);
}

#ifndef WEIR_BARE_METAL

// A forked child does not answer for its parent's objects. The memory of an instance is read only
// if no thread can be using it, and it cannot have gone with the host's.
static void check_at_exit(wr_tracker *tracker, void *user) {
    (void)user;
    if (tracker->forks != wr_process_forks) {
        return;
    }
    wr_context *context = tracker->context;
    bool is_ours = wr_word_load(&tracker->last_thread) == wr_process_thread() &&
                   !wr_biased_lock_try(&tracker->entered, &tracker->bias, 1);
    if (is_ours && !tracker->lender.in_callers_memory) {
        wr_report_without_host(tracker);
        wr_watch_end_all(tracker, "exit", 0);
        tracker->context = context;
    }
    if (is_ours) {
        wr_biased_lock_release(&tracker->entered);
    }
    wr_report_leaks_at_exit(tracker);
}

// As late as can be: after the program's own exit handlers, and its static destructors.
#if defined(__GNUC__) && defined(__ELF__)
__attribute__((destructor(101)))
#elif defined(__GNUC__)
__attribute__((destructor))
#endif
static void
finish_debugging(void) {
    if (!wr_word_load(&has_made_trackers)) {
        return;
    }
    (void)wr_trackers_visit(check_at_exit, NULL);
    wr_process_enter(WR_LOCK_TRACKERS);
    if (!open_trackers) {
        wr_stacks_forget();
    }
    wr_process_leave(WR_LOCK_TRACKERS);
}

#endif

static void enlist_tracker(wr_tracker *tracker) {
    wr_process_enter(WR_LOCK_TRACKERS);
#if !defined(__GNUC__) && !defined(WEIR_BARE_METAL)
    if (!wr_word_load(&has_made_trackers)) {
        (void)atexit(finish_debugging);
    }
#endif
    wr_word_store(&has_made_trackers, true);
    tracker->serial = ++trackers_made;
    tracker->forks = wr_process_forks;
    open_trackers++;
    wr_list_init(&tracker->link);
    if (tracker->is_debugging) {
        if (!has_debugged) {
            wr_poison_on_fault(explain_sanitizer_fault);
        }
        has_debugged = true;
        wr_list_push_back(&debugging_trackers, &tracker->link);
    }
    wr_process_leave(WR_LOCK_TRACKERS);
}

void wr_tracker_open(wr_context *context, const wr_lender *lender) {
    unsigned flags = context->env.debug;
    bool is_wanted = WR_HAS_DEBUG && (flags ? flags & WEIR_DEBUG_ON : wr_poison_active());
    wr_tracker *tracker = is_wanted ? calloc(1, sizeof *tracker) : NULL;
    if (!tracker) {
        return;
    }
    tracker->is_debugging = flags & WEIR_DEBUG_ON;
    tracker->poisoning = wr_poison_active();
    tracker->lender = lender ? *lender : (wr_lender){0};
    tracker->lender.in_callers_memory |= context->env.allocator.allocate != wr_system_allocate;
    tracker->spacing_log2 = weir_impl_highest_bit(
        wr_min(wr_max(tracker->lender.spacing, LEAST_SPACING), WIDEST_SPACING));
    tracker->context = context;
    tracker->own = *context;
    tracker->own.env.allocator = (weir_allocator){wr_system_allocate, wr_system_free, NULL};
    tracker->own.env.clock = (weir_clock){wr_system_now_ns, NULL};
    wr_lock_bias_init(&tracker->bias, tracker->is_debugging && !wr_tracker_is_shared(tracker));
    wr_records_init(tracker);
    enlist_tracker(tracker);
    context->tracker = tracker;
    context->explain = wr_explain;
}

void wr_tracker_free(wr_tracker *tracker) {
    wr_records_free(tracker);
    wr_holdings_free(tracker);
    wr_stale_free(tracker);
    free(tracker->delayed);
    free(tracker);
}

void wr_tracker_close(wr_context *context) {
    wr_tracker *tracker = wr_tracker_of(context);
    if (!tracker) {
        return;
    }
    context->tracker = NULL;
    context->explain = NULL;
    wr_process_enter(WR_LOCK_TRACKERS);
    wr_list_remove(&tracker->link);
    open_trackers--;
    wr_process_leave(WR_LOCK_TRACKERS);
    tracker->is_closed = true;
    if (!wr_word_load(&tracker->thread)) {
        wr_tracker_free(tracker);
    }
}
