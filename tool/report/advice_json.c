// The advisor's report: ViewSystem's schema 5, with fields of weir's own. What is unknown is null.
#include "report/report.h"

#include <ctype.h>

#define SIGNAL_NAMES(name, type, field) {type, field},
static const struct {
    const char *type;
    const char *field;
} signal_names[] = {SIGNAL_LIST(SIGNAL_NAMES)};

static json_t *snapshot_json(const Snapshot *snapshot) {
    json_t *object = json_object();
    put_text(object, "sourcePath", snapshot->path);
    put_text(object, "timestamp", snapshot->timestamp);
    put_text(object, "currentPage", snapshot->page);
    return object;
}

static void put_runtime(Arena *arena, json_t *entry, const Candidate *candidate) {
    const RuntimeEvidence *runtime = &candidate->runtime;
    size_t count = runtime->observations.count;
    put_flag(entry, "runtimeObserved", count || candidate->source);
    put_flag(entry, "runtimeMatchedByStableIdentity",
             candidate->source ? candidate->source_is_stable && (!count || runtime->stable)
                               : runtime->stable);
    put_count(entry, "runtimeObservedSnapshotCount", (int64_t)count);
    put_flag(entry, "runtimeMissingAfterObservation", runtime->went_missing);
    put_flag(entry, "runtimeReturnedToZeroAfterObservation", runtime->returned_to_zero);
    put_text(entry, "runtimeFirstObservedTimestamp",
             count ? runtime->observations.items[0].snapshot->timestamp : "");
    put_text(entry, "runtimeLastObservedTimestamp",
             count ? runtime->observations.items[count - 1].snapshot->timestamp : "");
    for (size_t i = 0; i < METRIC_KINDS; i++) {
        put_count(
            entry,
            arena_printf(arena, "runtime%c%s", toupper(metric_names[i][0]), metric_names[i] + 1),
            runtime->peaks[i]);
    }
    put_count(entry, "runtimePeakConcurrentInstances", runtime->peak_concurrent);
    json_t *observations = json_array();
    EACH(seen, &runtime->observations) {
        json_t *observation = snapshot_json(seen->snapshot);
        put_flag(observation, "matchedByStableIdentity", seen->stable);
        for (size_t i = 0; i < METRIC_KINDS; i++) {
            put_count(observation, metric_names[i], seen->metrics[i]);
        }
        json_array_append_new(observations, observation);
    }
    put(entry, "runtimeObservations", observations);
    put_count(entry, "retainedGameObjectsProxy", runtime->peaks[METRIC_QUEUED_GAME_OBJECTS]);
    put_count(entry, "validHandleCount", runtime->peak_handles);
    put_count(entry, "duplicateValidHandleCount",
              runtime->peak_handles > 0 ? runtime->peak_handles - 1 : runtime->peak_handles);
}

// A trace has no time of day, so it gives the time since its start, as an ISO 8601 duration.
static void put_last_use(Arena *arena, json_t *entry, const Candidate *candidate) {
    const Source *source = candidate->source;
    const Snapshot *snapshot = candidate->runtime.last_in_use;
    bool is_traced = source && (source->opens || source->recoveries);
    put(entry, "lastUsedTimestamp",
        snapshot    ? json_text(snapshot->timestamp)
        : is_traced ? json_string(arena_printf(arena, "PT%.3fS", source->last_used))
                    : json_null());
    put(entry, "lastUsedSeconds", is_traced ? json_real(source->last_used) : json_null());
}

static void add_owner(json_t *owners, const char *kind, const char *name, int64_t count) {
    json_t *owner = json_object();
    put_text(owner, "kind", kind);
    put_text(owner, "name", name);
    put_count(owner, "count", count);
    json_array_append_new(owners, owner);
}

// Null unless a trace or a snapshot could have shown an owner.
static json_t *owners_json(const Candidate *candidate) {
    const AssetHandles *handles = candidate->runtime.handles;
    const Source *source = candidate->source;
    json_t *owners = json_array();
    bool is_known = source && source->opens;
    for (size_t i = 0; handles && i < HOLDER_KINDS; i++) {
        is_known |= handles->holders[i] != UNKNOWN;
        if (handles->holders[i] > 0) {
            add_owner(owners, holder_names[i], NULL, handles->holders[i]);
        }
    }
    for (size_t i = 0; source && i < source->owners.count; i++) {
        add_owner(owners, "Source", source->owners.items[i]->name, source->owners.items[i]->leases);
    }
    if (!is_known) {
        json_decref(owners);
    }
    return is_known ? owners : json_null();
}

static void put_signal_totals(json_t *entry, const Candidate *candidate) {
    int64_t totals[SIGNAL_COUNT] = {0};
    bool all_read = candidate->complete && has_prefab(candidate);
    EACH(signal, &candidate->signals) {
        totals[signal->type]++;
    }
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        put_count(entry, signal_names[i].field, totals[i] || all_read ? totals[i] : UNKNOWN);
    }
    int64_t unmatched =
        totals[SIGNAL_ADD_LISTENER] - totals[SIGNAL_REMOVE_LISTENER] - totals[SIGNAL_SUBSCRIBE];
    put_count(entry, "unmatchedUnityEventListenerSignals",
              unmatched > 0 ? unmatched
              : all_read    ? 0
                            : UNKNOWN);
}

// The signals are sorted, so those of one script and type are together.
static json_t *evidence_json(const Signals *signals) {
    json_t *list = json_array();
    for (size_t i = 0; i < signals->count;) {
        const Signal *first = &signals->items[i];
        json_t *lines = json_array();
        for (; i < signals->count && signals->items[i].type == first->type &&
               same(signals->items[i].path, first->path);
             i++) {
            json_array_append_new(lines, json_integer(signals->items[i].line));
        }
        json_array_append_new(list, json_pack("{s:s, s:o, s:I, s:o}", "signalType",
                                              signal_names[first->type].type, "scriptPath",
                                              json_text(first->path), "count",
                                              (json_int_t)json_array_size(lines), "lines", lines));
    }
    return list;
}

void put_decision(json_t *entry, const Decision *decision) {
    json_t *blockers = json_array();
    for (size_t i = 0; i < BLOCKER_KINDS; i++) {
        if (decision->blockers[i]) {
            json_array_append_new(blockers, json_string(blocker_names[i]));
        }
    }
    put_text(entry, "targetPolicy", policy_names[decision->target]);
    put_count(entry, "targetKeepCount", decision->target_keep_count);
    put_text(entry, "migrationStatus", status_names[decision->status]);
    put(entry, "safetyBlockers", blockers);
    put_text(entry, "nextAction", decision->next_action);
    put(entry, "policyConfidence", json_real(decision->policy_confidence));
    put(entry, "safetyConfidence", json_real(decision->safety_confidence));
    put_text(entry, "classification", decision->classification);
    put_text(entry, "recommendedPolicy", policy_names[decision->target]);
    put_count(entry, "recommendedKeepCount", decision->target_keep_count);
    put(entry, "confidence", json_real(decision->policy_confidence));
    put_flag(entry, "safeToApplyAutomatically", decision->status == STATUS_READY_TO_APPLY);
    put_flag(entry, "safeToDestroy", decision->safe_to_destroy);
}

static void put_evidence(json_t *entry, const Report *report, const Candidate *candidate) {
    const Source *source = candidate->source;
    json_t *kinds = json_array();
    json_t *escapes = json_array();
    json_t *children = json_array();
    if (is_read_clean(candidate)) {
        json_array_append_new(kinds, json_string("Read"));
    }
    if (source && source->survived_rebuild) {
        json_array_append_new(kinds, json_string("Measured"));
    }
    EACH(escape, &candidate->escapes) {
        json_t *object = json_object();
        put_text(object, "path", escape->path);
        put_count(object, "line", escape->line);
        put_text(object, "message", escape->message);
        put_text(object, "identity", escape->identity);
        json_array_append_new(escapes, object);
    }
    for (size_t i = 0; source && i < source->child_kinds.count; i++) {
        const char *guid = report->by_source[source->child_kinds.items[i].source]->guid;
        if (*guid) {
            json_array_append_new(children, json_text(guid));
        }
    }
    put(entry, "safetyEvidence", kinds);
    put(entry, "escapes", escapes);
    put(entry, "staleFields", strings_json(&candidate->stale_fields));
    put(entry, "ownedChildren", children);
}

static json_t *entry_json(Arena *arena, const Report *report, const Candidate *candidate) {
    json_t *entry = json_object();
    put_text(entry, "prefabPath", candidate->path);
    put_text(entry, "prefabGuid", candidate->guid);
    put_text(entry, "runtimeKey", candidate->guid);
    put_text(entry, "sourceName", candidate->name);
    put_flag(entry, "complete", candidate->complete);
    put_count(entry, "referenceCount", (int64_t)candidate->references.count);
    put(entry, "referenceLocations", strings_json(&candidate->references));
    put_text(entry, "usage", usage_names[candidate->usage]);
    put_text(entry, "heldByPool", candidate->pooling.pool ? candidate->pooling.pool : "");
    put(entry, "usedBy", strings_json(&candidate->used_by));
    put_runtime(arena, entry, candidate);
    put_last_use(arena, entry, candidate);
    put(entry, "dependencyOwners", owners_json(candidate));
    put_measurements(entry, report, candidate);
    put_text(entry, "currentPolicy", policy_names[candidate->policy]);
    put_count(entry, "currentKeepCount", candidate->keep_count);
    for (size_t i = 0; i < COUNT_KINDS; i++) {
        put_count(entry, count_names[i], candidate->counts[i]);
    }
    put_assets(entry, candidate);
    put_signal_totals(entry, candidate);
    put_decision(entry, &candidate->decision);
    put(entry, "reasons", strings_json(&candidate->decision.reasons));
    put_evidence(entry, report, candidate);
    put_flag(entry, "changesPolicy", changes_policy(candidate));
    put(entry, "warnings", strings_json(&candidate->warnings));
    put(entry, "inspectedScripts", strings_json(&candidate->owner_scripts));
    put(entry, "supportingComponentScripts", strings_json(&candidate->supporting_scripts));
    put(entry, "signalEvidence", evidence_json(&candidate->signals));
    put(entry, "findings", findings_json(&candidate->findings));
    put(entry, "supportingFindings", findings_json(&candidate->supporting_findings));
    return entry;
}

json_t *report_json(Arena *arena, const Report *report) {
    const Snapshot *last = report->snapshots.count
                               ? &report->snapshots.items[report->snapshots.count - 1]
                               : &(Snapshot){0};
    json_t *snapshots = json_array();
    json_t *entries = json_array();
    EACH(snapshot, &report->snapshots) {
        json_t *object = snapshot_json(snapshot);
        put_count(object, "matchedPrefabs", (int64_t)snapshot->matched);
        put_count(object, "stableIdentityMatches", (int64_t)snapshot->matched_stably);
        json_array_append_new(snapshots, object);
    }
    size_t prefabs = 0;
    EACH(candidate, &report->candidates) {
        prefabs += has_prefab(candidate);
        json_array_append_new(entries, entry_json(arena, report, candidate));
    }
    json_t *top = json_object();
    put_count(top, "schemaVersion", REPORT_SCHEMA);
    put_text(top, "timestamp", report->timestamp);
    put_text(top, "analysisMode",
             !report->recording ? report->mode
             : report->project  ? "ProjectAndTrace"
                                : "TraceOnly");
    put_text(top, "platform", report->platform);
    put_text(top, "sourceSaveDataPath", report->save_data);
    put_text(top, "runtimeObjectGraphPath", last->path);
    put_text(top, "runtimeTimestamp", last->timestamp);
    put_text(top, "runtimeCurrentPage", last->page);
    put_flag(top, "dryRun", true);
    put_flag(top, "hasRuntimeTelemetry", report->snapshots.count || report->recording);
    put_flag(top, "cancelled", false);
    put_count(top, "scannedPrefabAssets", (int64_t)(prefabs + report->skipped));
    put_count(top, "skippedWithoutRootViewElement", (int64_t)report->skipped);
    put_count(top, "failedPrefabAssets", 0); // one that cannot be read still has an entry
    put_count(top, "referencedViewPageItems", (int64_t)report->page_items);
    put_count(top, "referencedUniqueElements", (int64_t)report->unique_items);
    put_count(top, "distinctReferencedPrefabs", (int64_t)report->referenced_prefabs);
    put(top, "runtimeSnapshots", snapshots);
    put(top, "errors", strings_json(&report->errors));
    put(top, "warnings", strings_json(&report->warnings));
    put_plan(top, report);
    put(top, "entries", entries);
    return top;
}
