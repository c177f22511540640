// Number the places in a source's queue. An element that is handed back goes in the lowest empty
// place, a request takes from the lowest full one, and KeepN has only the first N. What happens in
// a place does not depend on those above it, so one tally for each place answers for every N.
//
// An owner's instances differ in the children that they hold, so each N is simulated on its own.
// The same goes for a source that is sometimes queued whatever its policy.
#include "advice/curves.h"

#include "advice/asset_curves.h"

typedef struct Place {
    double hits;
    double seconds; // full; while it is, less the time at which it was filled
} Place;

// From `low` up to but not including `high`.
typedef struct FullRange {
    uint32_t low;
    uint32_t high;
} FullRange;

typedef struct Queue {
    Place *places;
    FullRange *ranges; // the lowest last
    size_t range_count;
} Queue;

// A source under one policy.
typedef struct Simulation {
    size_t keeps;
    size_t idle;
    uint32_t *idle_children; // a count of each kind for each idle instance, the newest last
    double bytes;            // of all that is idle
    double since;
    Outcome outcome; // with every build, and the integral of `bytes`
} Simulation;

typedef struct Tally {
    const Source *source;
    Queue queue;
    Simulation *simulations; // or NULL, if the queue's places will do
    size_t simulation_count;
} Tally;

typedef struct Pass {
    const Recording *recording;
    Tally *tallies;
    // For each visit, counts by kind: the children that it needs, and then those that its instance
    // holds in each simulation.
    uint32_t **visits;
} Pass;

static void fill_lowest(Queue *queue, double now) {
    if (!queue->range_count || queue->ranges[queue->range_count - 1].low) {
        queue->ranges[queue->range_count++] = (FullRange){0};
    }
    FullRange *lowest = &queue->ranges[queue->range_count - 1];
    queue->places[lowest->high++].seconds -= now;
    if (queue->range_count > 1 && lowest[-1].low == lowest->high) {
        lowest[-1].low = 0;
        queue->range_count--;
    }
}

// NULL if all are empty.
static Place *empty_lowest(Queue *queue, double now) {
    if (!queue->range_count) {
        return NULL;
    }
    FullRange *lowest = &queue->ranges[queue->range_count - 1];
    Place *place = &queue->places[lowest->low++];
    queue->range_count -= lowest->low == lowest->high;
    place->seconds += now;
    return place;
}

static double bytes_of(const Pass *pass, const Source *owner, const uint32_t *held) {
    double bytes = (double)owner->bytes;
    for (size_t kind = 0; kind < owner->child_kinds.count; kind++) {
        const Source *child =
            &pass->recording->sources.items[owner->child_kinds.items[kind].source];
        bytes += (double)child->bytes * held[kind];
    }
    return bytes;
}

static void change_bytes(Simulation *simulation, double change, double now) {
    simulation->outcome.mean_bytes += simulation->bytes * (now - simulation->since);
    simulation->since = now;
    simulation->bytes += change;
    simulation->outcome.retained_bytes = MAX(simulation->outcome.retained_bytes, simulation->bytes);
}

static void count_build(Simulation *simulation, const Source *source) {
    simulation->outcome.rebuilds++;
    simulation->outcome.rebuild_ms += rebuild_ms_of(source);
}

// Children that the instance holds, but the visit does not needed, stay idle while it is open.
static void simulate_step(const Pass *pass, Simulation *simulation, const Step *step,
                          const uint32_t *needed, uint32_t *held) {
    const Source *owner = &pass->recording->sources.items[step->source];
    size_t kinds = owner->child_kinds.count;
    if (step->kind == STEP_OPEN && simulation->idle) {
        memcpy(held, simulation->idle_children + --simulation->idle * kinds, kinds * sizeof *held);
        change_bytes(simulation, -(double)owner->bytes, step->seconds);
    } else if (step->kind == STEP_OPEN) {
        count_build(simulation, owner);
    } else if (step->kind == STEP_ADD_CHILD) {
        const Source *child =
            &pass->recording->sources.items[owner->child_kinds.items[step->value].source];
        if (held[step->value] < needed[step->value]) {
            held[step->value]++;
            count_build(simulation, child);
        } else {
            change_bytes(simulation, -(double)child->bytes, step->seconds);
        }
    } else if (simulation->idle < simulation->keeps || (step->kind == STEP_CLOSE && step->value)) {
        memcpy(simulation->idle_children + simulation->idle++ * kinds, held, kinds * sizeof *held);
        change_bytes(simulation, bytes_of(pass, owner, needed), step->seconds);
    } else {
        change_bytes(simulation, bytes_of(pass, owner, needed) - bytes_of(pass, owner, held),
                     step->seconds);
    }
}

// A prewarmed instance is a visit that ends as it begins, under the one spare number.
static void simulate_step_in_all(Pass *pass, const Tally *tally, const Step *step) {
    size_t kinds = tally->source->child_kinds.count;
    uint32_t **visit =
        &pass->visits[step->kind == STEP_PREWARM ? pass->recording->visit_numbers : step->visit];
    if (step->kind == STEP_ADD_CHILD) {
        (*visit)[step->value]++;
    } else if (step->kind != STEP_CLOSE) {
        free(*visit);
        *visit = must(calloc((tally->simulation_count + 1) * kinds + 1, sizeof **visit));
    }
    for (size_t i = 0; i < tally->simulation_count; i++) {
        simulate_step(pass, &tally->simulations[i], step, *visit, *visit + (i + 1) * kinds);
    }
}

static void step_queue(Queue *queue, const Step *step) {
    if (step->kind != STEP_OPEN) {
        fill_lowest(queue, step->seconds);
        return;
    }
    Place *place = empty_lowest(queue, step->seconds);
    if (place) {
        place->hits++;
    }
}

static void end_run(Tally *tally, double now) {
    while (empty_lowest(&tally->queue, now)) {
    }
    for (Simulation *simulation = tally->simulations;
         simulation && simulation < tally->simulations + tally->simulation_count; simulation++) {
        change_bytes(simulation, -simulation->bytes, now);
        simulation->idle = 0;
    }
}

static Tally start_tally(Arena *scratch, const Source *source) {
    size_t peak = (size_t)source->peak_idle;
    Tally tally = {.source = source};
    if (!source->child_kinds.count && !source->skipped_policy) {
        tally.queue.places = arena_alloc(scratch, peak * sizeof(Place));
        tally.queue.ranges = arena_alloc(scratch, (peak + 1) * sizeof(FullRange));
        return tally;
    }
    tally.simulation_count = MIN(peak, MAX_OWNER_KEEPS + 1) + 1;
    tally.simulations = arena_alloc(scratch, tally.simulation_count * sizeof(Simulation));
    for (size_t i = 0; i < tally.simulation_count; i++) {
        size_t keeps = tally.simulations[i].keeps = i + 1 < tally.simulation_count ? i : peak;
        size_t most_idle = source->skipped_policy ? peak : keeps;
        tally.simulations[i].idle_children =
            arena_alloc(scratch, (most_idle * source->child_kinds.count + 1) * sizeof(uint32_t));
    }
    return tally;
}

static Curve queue_curve(Arena *arena, const Tally *tally, double per_second) {
    const Source *source = tally->source;
    size_t peak = (size_t)source->peak_idle;
    Curve curve = {arena_alloc(arena, (peak + 1) * sizeof(CurvePoint)), peak + 1};
    for (size_t keeps = 1; keeps <= peak; keeps++) {
        CurvePoint *point = &curve.items[keeps];
        double share = MAX(tally->queue.places[keeps - 1].seconds, 0) * per_second;
        point->keeps = (int64_t)keeps;
        point->outcome.retained_bytes = (double)keeps * (double)source->bytes;
        point->outcome.mean_bytes = point[-1].outcome.mean_bytes + share * (double)source->bytes;
    }
    for (size_t keeps = peak; keeps-- > 0;) {
        Outcome *outcome = &curve.items[keeps].outcome;
        outcome->rebuilds =
            curve.items[keeps + 1].outcome.rebuilds + tally->queue.places[keeps].hits;
        outcome->rebuild_ms = outcome->rebuilds * rebuild_ms_of(source);
    }
    return curve;
}

static Curve simulated_curve(Arena *arena, const Tally *tally, double per_second) {
    const Outcome *all = &tally->simulations[tally->simulation_count - 1].outcome;
    Curve curve = {0};
    for (const Simulation *simulation = tally->simulations;
         simulation < tally->simulations + tally->simulation_count; simulation++) {
        Outcome outcome = simulation->outcome;
        outcome.mean_bytes *= per_second;
        outcome.rebuilds = MAX(outcome.rebuilds - all->rebuilds, 0);
        outcome.rebuild_ms = MAX(outcome.rebuild_ms - all->rebuild_ms, 0);
        PUSH(arena, &curve, (CurvePoint){(int64_t)simulation->keeps, outcome});
    }
    return curve;
}

// An owner that these steps never hand back would still take its room if it were opened.
static void size_unused(const Recording *recording, Source *source) {
    EACH(point, &source->curve) {
        if (point->keeps && point->outcome.retained_bytes <= 0) {
            point->outcome.retained_bytes =
                family_of(recording, source).bytes - source->asset_bytes;
        }
    }
}

void draw_curves(Arena *arena, Recording *recording) {
    Arena scratch = {0};
    size_t count = recording->sources.count;
    Pass pass = {recording, arena_alloc(&scratch, count * sizeof(Tally)),
                 arena_alloc(&scratch, (recording->visit_numbers + 1) * sizeof(void *))};
    for (size_t i = 0; i < count; i++) {
        pass.tallies[i] = start_tally(&scratch, &recording->sources.items[i]);
    }
    SpoolReader steps = {.spool = &recording->steps};
    for (Step step; spool_next(&steps, &step, sizeof step);) {
        if (step.kind == STEP_END) {
            for (size_t i = 0; i < count; i++) {
                end_run(&pass.tallies[i], step.seconds);
            }
        } else if (step.kind == STEP_POLICY || step.kind == STEP_REHEARSE) {
            continue;
        } else if (pass.tallies[step.source].simulations) {
            simulate_step_in_all(&pass, &pass.tallies[step.source], &step);
        } else {
            step_queue(&pass.tallies[step.source].queue, &step);
        }
    }
    double per_second = recording->seconds > 0 ? 1 / recording->seconds : 0;
    for (size_t i = 0; i < count; i++) {
        const Tally *tally = &pass.tallies[i];
        recording->sources.items[i].curve =
            (tally->simulations ? simulated_curve : queue_curve)(arena, tally, per_second);
        size_unused(recording, &recording->sources.items[i]);
    }
    for (size_t i = 0; i <= recording->visit_numbers; i++) {
        free(pass.visits[i]);
    }
    arena_free(&scratch);
    add_assets_to_curves(recording);
}
