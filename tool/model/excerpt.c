#include "model/excerpt.h"

typedef struct Copy {
    Recording part;
    IdleCount *idle; // by source
    Step *opens;     // by visit: how it began, if it is open and wanted
    bool *is_open;
} Copy;

static Copy start_copy(Arena *arena, Arena *scratch, const Recording *whole) {
    size_t count = whole->sources.count;
    Copy copy = {*whole, arena_alloc(scratch, (count + 1) * sizeof(IdleCount)),
                 arena_alloc(scratch, (whole->visit_numbers + 1) * sizeof(Step)),
                 arena_alloc(scratch, (whole->visit_numbers + 1) * sizeof(bool))};
    copy.part.steps = (Spool){0};
    copy.part.step_count = 0;
    copy.part.seconds = 0;
    copy.part.sources.items = arena_alloc(arena, count * sizeof(Source));
    for (size_t i = 0; i < count; i++) {
        copy.part.sources.items[i] = whole->sources.items[i];
        copy.part.sources.items[i].reopens = copy.part.sources.items[i].peak_idle = 0;
    }
    return copy;
}

static void write_step(Copy *copy, Step step) {
    step.seconds = copy->part.seconds;
    add_step(&copy->part, &copy->idle[step.source], &step);
    if (step.kind == STEP_END) {
        memset(copy->idle, 0, copy->part.sources.count * sizeof(IdleCount));
    }
}

// Whether the step belongs in the copy. A visit is in or out as a whole.
static bool follow(Copy *copy, const Step *step, bool wanted) {
    bool was_open = copy->is_open[step->visit];
    switch (step->kind) {
    case STEP_OPEN:
        copy->opens[step->visit] = *step;
        return copy->is_open[step->visit] = wanted;
    case STEP_CLOSE:
        copy->is_open[step->visit] = false;
        return was_open;
    case STEP_ADD_CHILD:
        return was_open;
    case STEP_PREWARM:
        return wanted;
    case STEP_END:
        memset(copy->is_open, 0, copy->part.visit_numbers * sizeof(bool));
        return true;
    case STEP_POLICY:
        return true;
    case STEP_REHEARSE:
        break;
    }
    return false;
}

Recording excerpt_of(Arena *arena, const Recording *whole, size_t first, size_t end) {
    Arena scratch = {0};
    Copy copy = start_copy(arena, &scratch, whole);
    double start = 0;
    Step step;
    SpoolReader steps = {.spool = &whole->steps};
    for (size_t i = 0; i < first && spool_next(&steps, &step, sizeof step); i++) {
        start = step.seconds;
        follow(&copy, &step, true);
        if (step.kind == STEP_POLICY) {
            write_step(&copy, step);
        }
    }
    for (size_t visit = 0; visit < whole->visit_numbers; visit++) {
        if (copy.is_open[visit]) {
            write_step(&copy, copy.opens[visit]);
        }
    }
    for (size_t i = first; i < end && spool_next(&steps, &step, sizeof step); i++) {
        copy.part.seconds = step.seconds - start;
        write_step(&copy, step);
    }
    write_step(&copy, (Step){.kind = STEP_END});
    for (size_t i = 0; i < whole->sources.count; i++) {
        copy.part.sources.items[i].peak_idle = whole->sources.items[i].peak_idle;
    }
    arena_free(&scratch);
    return copy.part;
}

void leave_out_rehearsals(Arena *arena, Recording *recording) {
    if (!recording->has_use || !recording->has_rehearsal) {
        return;
    }
    Arena scratch = {0};
    Copy copy = start_copy(arena, &scratch, recording);
    bool rehearsing = false;
    double last = 0;
    SpoolReader steps = {.spool = &recording->steps};
    for (Step step; spool_next(&steps, &step, sizeof step);) {
        copy.part.seconds += rehearsing ? 0 : step.seconds - last;
        last = step.seconds;
        if (follow(&copy, &step, !rehearsing)) {
            write_step(&copy, step);
        }
        rehearsing = step.kind == STEP_REHEARSE ? step.value : rehearsing && step.kind != STEP_END;
    }
    for (size_t i = 0; i < recording->sources.count; i++) {
        Source *source = &copy.part.sources.items[i];
        source->opens -= source->rehearsed_opens;
        source->recoveries -= source->rehearsed_recoveries;
        source->reopens = recording->sources.items[i].reopens;
        // One that only a rehearsal opened can still be weighed: keeping it would buy nothing.
        if (!source->opens && !source->peak_idle) {
            source->peak_idle = MIN(recording->sources.items[i].peak_idle, 1);
        }
    }
    spool_free(&recording->steps);
    *recording = copy.part;
    arena_free(&scratch);
}
