// Spends a weir_limit, one step at a time.
#ifndef WR_DEADLINE_H
#define WR_DEADLINE_H

#include "core/context.h"

typedef struct wr_deadline {
    const wr_context *context;
    weir_limit limit;
    uint64_t start_ns;
    size_t steps;
    bool started;
} wr_deadline;

static inline wr_deadline wr_deadline_start(const wr_context *context, weir_limit limit) {
    return (wr_deadline){context, limit, limit.time_ns ? wr_now_ns(context) : 0, 0, false};
}

// Whether there is time for work that the count does not cover. True the first time, so that every
// call makes progress.
static inline bool wr_deadline_has_time(wr_deadline *deadline) {
    bool first = !deadline->started;
    deadline->started = true;
    return first || !deadline->limit.time_ns ||
           wr_now_ns(deadline->context) - deadline->start_ns < deadline->limit.time_ns;
}

// Takes one counted step, if the limit allows another.
static inline bool wr_deadline_step(wr_deadline *deadline) {
    if (!(deadline->limit.count | deadline->limit.time_ns)) {
        return true;
    }
    if (deadline->limit.count && deadline->steps == deadline->limit.count) {
        return false;
    }
    deadline->steps++;
    return wr_deadline_has_time(deadline);
}

#endif
