// No one view settles it. A toolkit allocates and frees for a screen between weir's callbacks, so
// those need not balance, and the rest of the program moves the whole heap. A leak is found only
// where the views agree, and where they leave room for one the verdict stays unclear.
#include "element/measure/leaks.h"

#include "element/measure/series.h"
#include "lifetime/watch.h"

#include <string.h>

// An allocator's cache of freed blocks counts as in use, and fills unevenly, ever more slowly. This
// is more than glibc's can hold, and enough cycles to see it slow down.
enum {
    ALLOCATOR_CACHE_BYTES = 256 << 10,
    CYCLES_TO_SEE_SLOWING = 16,
};

struct wr_leak_history {
    wr_source_ledger totals;
    wr_series views[WR_VIEWS]; // of the cycles before the latest
    int64_t latest[WR_VIEWS];
    bool has_latest;
    bool judged;       // since `latest` last moved
    bool counter_sees; // the source's memory, so that a level heap means something
    bool given_back;   // what its callbacks leave has been seen to be freed elsewhere
    wr_leak_result result;
};

// The views that take out what other sources left can be level by chance, where that was freed
// later, so those count only if they stand still.
static bool is_level(const wr_shape shapes[WR_VIEWS], wr_heap_view view) {
    return view == WR_VIEW_HANDED_ON || view == WR_VIEW_REST ? shapes[view].still
                                                             : shapes[view].level;
}

// Whether a view is so steady that a leak of what the callbacks left would have shown in it.
static bool rules_out_leak(const wr_shape shapes[WR_VIEWS], wr_heap_view view) {
    return is_level(shapes, view) && 2 * shapes[view].spread < shapes[WR_VIEW_CALLBACKS].spread;
}

// Leaving the same amount every time looks like a leak even in a level heap, which may be shrinking
// elsewhere. It cannot be one once the total is more than the heap holds.
static bool is_given_back(const wr_source_ledger *totals, const wr_gauge *gauge,
                          const wr_shape shapes[WR_VIEWS]) {
    const wr_shape *callbacks = &shapes[WR_VIEW_CALLBACKS];
    if (rules_out_leak(shapes, WR_VIEW_HANDED_ON) || rules_out_leak(shapes, WR_VIEW_USE)) {
        return true;
    }
    return (rules_out_leak(shapes, WR_VIEW_REST) || rules_out_leak(shapes, WR_VIEW_WHOLE)) &&
           (!callbacks->even_steps ||
            (totals->left.bytes > 0 &&
             (uint64_t)totals->left.bytes > gauge->heap_in_use(gauge->heap_user)));
}

static bool follows(const wr_shape *view, const wr_shape *callbacks) {
    return view->climbing && 2 * view->rise >= callbacks->rise;
}

// Uneven leftovers are usual in a toolkit that frees later, so growth far beyond them is no proof.
static bool shows_leak(const wr_shape shapes[WR_VIEWS], uint64_t cycles) {
    const wr_shape *callbacks = &shapes[WR_VIEW_CALLBACKS];
    const wr_shape *use = &shapes[WR_VIEW_USE];
    bool long_enough =
        cycles >= (callbacks->always_rises ? 1 : 2) * (uint64_t)CYCLES_TO_SEE_SLOWING;
    bool outgrows_caches =
        callbacks->spread > ALLOCATOR_CACHE_BYTES || (long_enough && !callbacks->slowing);
    return callbacks->climbing && !rules_out_leak(shapes, WR_VIEW_HANDED_ON) &&
           follows(use, callbacks) && follows(&shapes[WR_VIEW_REST], callbacks) &&
           (callbacks->even_steps || (outgrows_caches && use->rise <= 2 * callbacks->rise));
}

static size_t at_least_one(int64_t amount) {
    return amount > 1 ? (size_t)amount : 1;
}

// In each cycle; 0 if no leak shows.
static size_t bytes_lost(const wr_shape shapes[WR_VIEWS], uint64_t cycles) {
    const wr_shape *registrations = &shapes[WR_VIEW_OWN_REGISTRATIONS];
    size_t lost =
        shows_leak(shapes, cycles) ? at_least_one(shapes[WR_VIEW_CALLBACKS].per_sample) : 0;
    if (registrations->climbing && follows(&shapes[WR_VIEW_ALL_REGISTRATIONS], registrations)) {
        lost += at_least_one(registrations->per_sample) * wr_registration_bytes();
    }
    return lost;
}

// A leak anywhere in the source's code shows in each of these views, so the steadiest bounds it.
static size_t resolution_of(const wr_shape shapes[WR_VIEWS]) {
    return wr_min((size_t)shapes[WR_VIEW_USE].hidden, wr_min((size_t)shapes[WR_VIEW_REST].hidden,
                                                             (size_t)shapes[WR_VIEW_WHOLE].hidden));
}

static wr_leak_result judge_history(wr_leak_history *history, const wr_gauge *gauge) {
    wr_leak_result result = {.cycles = history->views[0].samples + 1};
    if (result.cycles < WR_SERIES_LEAST_SAMPLES) {
        return result;
    }
    wr_shape shapes[WR_VIEWS];
    for (size_t view = 0; view < WR_VIEWS; view++) {
        wr_series series = history->views[view];
        wr_series_add(&series, history->latest[view]);
        shapes[view] = wr_series_shape(&series);
    }
    const wr_shape *callbacks = &shapes[WR_VIEW_CALLBACKS];
    size_t lost = bytes_lost(shapes, result.cycles);
    if (lost) {
        history->given_back = false;
        if (result.cycles > WR_SERIES_LEAST_SAMPLES) {
            result.verdict = WR_LEAKS_FOUND;
            result.bytes = lost;
        }
        return result;
    }
    history->given_back |= callbacks->climbing && is_given_back(&history->totals, gauge, shapes);
    // A heap that moves to a new level takes back no verdict. One that keeps climbing does.
    bool returns = is_level(shapes, WR_VIEW_USE) || is_level(shapes, WR_VIEW_REST) ||
                   is_level(shapes, WR_VIEW_WHOLE) ||
                   (history->result.verdict == WR_LEAKS_NONE && !shapes[WR_VIEW_WHOLE].climbing);
    if (history->counter_sees && returns && (callbacks->settled || history->given_back)) {
        result.verdict = WR_LEAKS_NONE;
        result.resolution = resolution_of(shapes);
    }
    return result;
}

bool wr_leaks_judge(wr_leak_history *history, const wr_gauge *gauge, wr_leak_result *result) {
    bool is_new = history->has_latest && !history->judged;
    if (is_new) {
        history->judged = true;
        history->result = judge_history(history, gauge);
    }
    *result = history->result;
    return is_new;
}

wr_leak_history *wr_leaks_create(wr_context *context) {
    wr_leak_history *history = wr_allocate(context, sizeof *history, _Alignof(wr_leak_history));
    if (history) {
        memset(history, 0, sizeof *history);
    }
    return history;
}

void wr_leaks_free(wr_leak_history *history, wr_context *context) {
    wr_free(context, history, sizeof *history);
}

wr_source_ledger *wr_leaks_ledger(wr_leak_history *history) {
    return &history->totals;
}

void wr_leaks_begin_build(wr_leak_history *history) {
    for (size_t view = 0; view < WR_VIEWS && history->has_latest; view++) {
        wr_series_add(&history->views[view], history->latest[view]);
    }
    history->has_latest = false;
}

void wr_leaks_note_end(wr_leak_history *history, wr_ledger *ledger, wr_element_ledger *element,
                       bool has_size) {
    wr_ledger_close(ledger, element, history->latest);
    history->has_latest = true;
    history->judged = false;
    // A counter that has never moved is broken, and one that misses an element with a size is
    // counting some other heap.
    history->counter_sees |=
        element->size || element->balance.bytes || (ledger->has_moved && !has_size);
}
