#include "advice/observations.h"

#include "base/text.h"

typedef struct Lookup {
    Candidate *candidates;
    IdentityIndex index;
    const Table *project_guids;
} Lookup;

static int compare_times(const void *left, const void *right) {
    return COMPARE(((const Snapshot *)left)->seconds, ((const Snapshot *)right)->seconds);
}

// A snapshot may be older than the project. A GUID or path that has gone since is set aside, as
// ViewSystem does, so that the row can still match by what is left.
static Candidate *match_row(const Lookup *lookup, Identity row, bool *stable) {
    const IdentityIndex *index = &lookup->index;
    if (!table_get(&index->by_guid, row.guid) && !table_get(lookup->project_guids, row.guid)) {
        row.guid = "";
    }
    row.path = table_get(&index->by_path, row.path) ? row.path : "";
    IdentityMatch match = match_identity(index, row);
    *stable = match.kind == MATCH_STABLE;
    return match.kind ? &lookup->candidates[match.number] : NULL;
}

static void add_row(Arena *arena, Candidate *candidate, const Snapshot *snapshot,
                    const SnapshotRow *row, bool stable) {
    RuntimeEvidence *runtime = &candidate->runtime;
    Observation *last = runtime->observations.count
                            ? &runtime->observations.items[runtime->observations.count - 1]
                            : NULL;
    if (!last || last->snapshot != snapshot) {
        Observation first = {.snapshot = snapshot, .stable = stable};
        memcpy(first.metrics, row->metrics, sizeof first.metrics);
        PUSH(arena, &runtime->observations, first);
        return;
    }
    last->stable &= stable;
    for (size_t i = 0; i < METRIC_KINDS; i++) {
        last->metrics[i] = last->metrics[i] == UNKNOWN || row->metrics[i] == UNKNOWN
                               ? UNKNOWN
                               : last->metrics[i] + row->metrics[i];
    }
}

static int64_t known(int64_t count) {
    return count == UNKNOWN ? 0 : count;
}

static void summarise(RuntimeEvidence *runtime, Snapshots *snapshots) {
    runtime->stable = runtime->observations.count > 0;
    runtime->peak_concurrent = UNKNOWN;
    for (size_t i = 0; i < METRIC_KINDS; i++) {
        runtime->peaks[i] = UNKNOWN;
    }
    bool had_instances = false;
    size_t next = 0;
    EACH(snapshot, snapshots) {
        if (next == runtime->observations.count ||
            runtime->observations.items[next].snapshot != snapshot) {
            runtime->went_missing |= had_instances;
            continue;
        }
        const Observation *seen = &runtime->observations.items[next++];
        const int64_t *metrics = seen->metrics;
        snapshot->matched++;
        snapshot->matched_stably += seen->stable;
        runtime->stable &= seen->stable;
        for (size_t i = 0; i < METRIC_KINDS; i++) {
            runtime->peaks[i] = MAX(runtime->peaks[i], metrics[i]);
        }
        // A pending instance cannot be lent, so it is still in use.
        int64_t in_use = metrics[METRIC_ACTIVE] == UNKNOWN
                             ? UNKNOWN
                             : metrics[METRIC_ACTIVE] + known(metrics[METRIC_PENDING]);
        runtime->peak_concurrent = MAX(runtime->peak_concurrent, in_use);
        runtime->last_in_use = in_use > 0 ? snapshot : runtime->last_in_use;
        runtime->returned_to_zero |= had_instances && in_use == 0 && metrics[METRIC_QUEUED] == 0;
        had_instances |= known(in_use) + known(metrics[METRIC_QUEUED]) > 0;
    }
}

static void add_handles(Candidate *candidate, const AssetHandles *handles) {
    if (candidate && handles) {
        candidate->runtime.handles = handles;
        candidate->runtime.peak_handles = MAX(candidate->runtime.peak_handles, handles->valid);
    }
}

// A row may name its asset's key. Otherwise the key is the prefab's GUID, or its address, which is
// most often its path or its name.
static void add_snapshot(Arena *arena, const Lookup *lookup, const Snapshot *snapshot) {
    Table by_key = {0};
    bool stable = false;
    EACH(handles, &snapshot->handles) {
        Identity key = {lower_case(arena, handles->key), with_slashes(arena, handles->key),
                        handles->key};
        if (*handles->key) {
            table_add(arena, &by_key, handles->key, handles);
            add_handles(match_row(lookup, key, &stable), handles);
        }
    }
    EACH(row, &snapshot->rows) {
        Candidate *candidate = match_row(lookup, row->identity, &stable);
        if (candidate) {
            add_row(arena, candidate, snapshot, row, stable);
            add_handles(candidate, table_get(&by_key, row->runtime_key));
        }
    }
}

void merge_snapshots(Arena *arena, Report *report, const Table *project_guids) {
    Lookup lookup = {report->candidates.items, index_candidates(arena, report), project_guids};
    EACH(candidate, &report->candidates) {
        candidate->runtime.peak_handles = UNKNOWN;
    }
    SORT(&report->snapshots, compare_times);
    EACH(snapshot, &report->snapshots) {
        add_snapshot(arena, &lookup, snapshot);
    }
    EACH(candidate, &report->candidates) {
        summarise(&candidate->runtime, &report->snapshots);
    }
}
