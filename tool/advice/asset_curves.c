#include "advice/asset_curves.h"

typedef struct AssetUse {
    size_t visits;  // that are using it now
    bool is_loaded; // in this run
    double idle_since;
    double idle_seconds;
    double reloads; // if nothing were kept
    bool was_idle;
    Source *holder; // a source whose policy decides on it, or NULL
} AssetUse;

// Member 0 of a family is the source itself, and the rest are its kinds of child. Gives a place
// among the recording's assets, from 1, or 0.
static uint32_t asset_of_member(const Recording *recording, const Source *source, size_t member) {
    source =
        member ? &recording->sources.items[source->child_kinds.items[member - 1].source] : source;
    return asset_of(recording, source) ? source->asset : 0;
}

static void end_idleness(AssetUse *use, double now) {
    if (use->is_loaded && !use->visits) {
        use->idle_seconds += now - use->idle_since;
    }
}

static void follow(AssetUse *use, const Step *step, double grace_s) {
    if (step->kind == STEP_OPEN) {
        end_idleness(use, step->seconds);
        use->reloads +=
            use->is_loaded && !use->visits && step->seconds - use->idle_since >= grace_s;
        use->is_loaded = true;
        use->visits++;
    } else if (step->kind == STEP_CLOSE && !--use->visits) {
        use->idle_since = step->seconds;
        use->was_idle = true;
    }
}

static void follow_steps(const Recording *recording, AssetUse *uses) {
    SpoolReader steps = {.spool = &recording->steps};
    for (Step step; spool_next(&steps, &step, sizeof step);) {
        const Source *source = &recording->sources.items[step.source];
        bool is_use = step.kind == STEP_OPEN || step.kind == STEP_CLOSE;
        for (size_t member = 0; is_use && member <= source->child_kinds.count; member++) {
            follow(&uses[asset_of_member(recording, source, member)], &step,
                   recording->asset_grace_s);
        }
        for (size_t i = 0; step.kind == STEP_END && i <= recording->assets.count; i++) {
            end_idleness(&uses[i], step.seconds);
            uses[i].visits = 0;
            uses[i].is_loaded = false;
        }
    }
}

static void find_holders(Recording *recording, AssetUse *uses) {
    EACH(source, &recording->sources) {
        source->asset_bytes = source->asset_load_ms = 0;
        for (size_t member = 0; source->peak_idle && member <= source->child_kinds.count;
             member++) {
            uint32_t place = asset_of_member(recording, source, member);
            AssetUse *use = &uses[place];
            if (place && (use->was_idle || !source->opens)) {
                recording->assets.items[place - 1].is_shared |=
                    use->holder && use->holder != source;
                use->holder = source;
            }
        }
    }
}

void add_assets_to_curves(Recording *recording) {
    if (!recording->assets.count) {
        return;
    }
    AssetUse *uses = must(calloc(recording->assets.count + 1, sizeof *uses));
    follow_steps(recording, uses);
    find_holders(recording, uses);
    for (size_t i = 0; i < recording->assets.count; i++) {
        const SourceAsset *asset = &recording->assets.items[i];
        const AssetUse *use = &uses[i + 1];
        if (!use->holder || asset->is_shared) {
            continue;
        }
        double share = recording->seconds > 0 ? use->idle_seconds / recording->seconds : 0;
        use->holder->asset_bytes += (double)asset->bytes;
        use->holder->asset_load_ms += load_ms_of(asset);
        EACH(point, &use->holder->curve) {
            if (point->keeps) {
                point->outcome.retained_bytes += (double)asset->bytes;
                point->outcome.mean_bytes += (double)asset->bytes * share;
            } else {
                point->outcome.rebuild_ms += load_ms_of(asset) * use->reloads;
            }
        }
    }
    free(uses);
}

double shared_asset_bytes(const Recording *recording, const int64_t *keeps) {
    bool *counted = must(calloc(recording->assets.count + 1, sizeof *counted));
    double bytes = 0;
    for (size_t i = 0; i < recording->sources.count; i++) {
        const Source *source = &recording->sources.items[i];
        bool is_kept = source->peak_idle && (!keeps || keeps[i]);
        for (size_t member = 0; is_kept && member <= source->child_kinds.count; member++) {
            uint32_t place = asset_of_member(recording, source, member);
            if (place && !counted[place] && recording->assets.items[place - 1].is_shared) {
                bytes += (double)recording->assets.items[place - 1].bytes;
            }
            counted[place] = true;
        }
    }
    free(counted);
    return bytes;
}
