#include "model/recording.h"

void add_step(Recording *recording, IdleCount *idle, const Step *step) {
    if (step->kind == STEP_OPEN || step->kind == STEP_CLOSE || step->kind == STEP_PREWARM) {
        Source *source = &recording->sources.items[step->source];
        source->reopens += step->kind == STEP_OPEN && idle->closed_last;
        source->skipped_policy |= step->kind == STEP_CLOSE && step->value;
        idle->closed_last = step->kind == STEP_CLOSE;
        idle->count += step->kind == STEP_OPEN ? -(idle->count > 0) : 1;
        source->peak_idle = MAX(source->peak_idle, idle->count);
    }
    spool_add(&recording->steps, step, sizeof *step);
    recording->step_count++;
}

const SourceAsset *asset_of(const Recording *recording, const Source *source) {
    const SourceAsset *asset = source->asset ? &recording->assets.items[source->asset - 1] : NULL;
    return asset && !asset->held_elsewhere ? asset : NULL;
}

static void add_member(Family *family, const Source *member, double count) {
    family->bytes += (double)member->bytes * count;
    family->nodes += (double)member->nodes * count;
    family->rebuild_ms += rebuild_ms_of(member) * count;
    family->destroy_ms += member->costs.destroy * count;
}

Family family_of(const Recording *recording, const Source *source) {
    Family family = {.bytes = source->asset_bytes, .rebuild_ms = source->asset_load_ms};
    add_member(&family, source, 1);
    EACH(kind, &source->child_kinds) {
        add_member(&family, &recording->sources.items[kind->source], kind->most);
    }
    return family;
}

const Outcome *outcome_at(const Source *source, int64_t keeps) {
    size_t last = source->curve.count - 1;
    return &source->curve.items[keeps < (int64_t)last ? (size_t)keeps : last].outcome;
}

IdentityIndex index_sources(Arena *arena, const Recording *recording) {
    IdentityIndex index = {0};
    EACH(source, &recording->sources) {
        add_identity(arena, &index, identity_of_source(source));
    }
    return index;
}
