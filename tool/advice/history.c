#include "advice/history.h"

#include "base/table.h"
#include "base/text.h"

static void add_row(History *history, size_t stage, const SnapshotRow *row) {
    for (size_t i = 0; i < METRIC_KINDS; i++) {
        history->counts[stage][i] += MAX(row->metrics[i], 0);
        history->knows[i] &= row->metrics[i] != UNKNOWN;
    }
    if (row->policy != POLICY_UNKNOWN) {
        history->policy = row->policy;
        history->keep_count = row->keep_count;
    }
    // ViewSystem calls a source by its key while it has no instance.
    history->identity.name = starts_with(history->identity.name, "PoolKey_")
                                 ? row->identity.name
                                 : history->identity.name;
    history->unique |= row->unique;
    history->holds_unique |= row->holds_unique;
    history->has_strays |= row->has_strays && stage != BASELINE;
}

typedef enum KnownBy {
    KNOWN_BY_GUID,
    KNOWN_BY_PATH,
    KNOWN_BY_NAME,
} KnownBy;

static KnownBy known_by(Identity identity) {
    return *identity.guid ? KNOWN_BY_GUID : *identity.path ? KNOWN_BY_PATH : KNOWN_BY_NAME;
}

static void start_history(Arena *arena, Histories *histories, IdentityIndex *index,
                          Identity identity) {
    History history = {.identity = identity, .policy = POLICY_UNKNOWN};
    memset(history.knows, true, sizeof history.knows);
    PUSH(arena, histories, history);
    add_identity(arena, index, identity);
}

// Rows that have only a name come last, so that none can join two sources into one.
Histories source_histories(Arena *arena, const Trial *trial) {
    Histories histories = {0};
    IdentityIndex index = {0};
    for (KnownBy known = KNOWN_BY_GUID; known <= KNOWN_BY_NAME; known++) {
        for (size_t stage = 0; stage < STAGES; stage++) {
            EACH(row, &trial->snapshots[stage].rows) {
                if (known_by(row->identity) == known &&
                    !match_identity(&index, row->identity).kind) {
                    start_history(arena, &histories, &index, row->identity);
                }
            }
        }
    }
    for (size_t stage = 0; histories.count && stage < STAGES; stage++) {
        EACH(row, &trial->snapshots[stage].rows) {
            add_row(&histories.items[match_identity(&index, row->identity).number], stage, row);
        }
    }
    return histories;
}

HandleHistories handle_histories(Arena *arena, const Trial *trial) {
    size_t most = 0;
    for (size_t stage = 0; stage < STAGES; stage++) {
        most += trial->snapshots[stage].handles.count;
    }
    HandleHistories histories = {arena_alloc(arena, most * sizeof(HandleHistory)), 0};
    Table by_key = {0};
    for (size_t stage = 0; stage < STAGES; stage++) {
        EACH(asset, &trial->snapshots[stage].handles) {
            HandleHistory *history = table_get(&by_key, asset->key);
            if (!history) {
                history = &histories.items[histories.count++];
                history->key = asset->key;
                table_add(arena, &by_key, asset->key, history);
            }
            history->valid[stage] = MAX(asset->valid, 0);
            history->page_items = MAX(history->page_items, asset->holders[HOLDER_PAGE_ITEM]);
        }
    }
    return histories;
}

static int64_t opened(const History *history) {
    return history->counts[OPEN][METRIC_ACTIVE] - history->counts[BASELINE][METRIC_ACTIVE];
}

const History *find_history(Arena *arena, const Histories *histories, const char *typed) {
    IdentityIndex index = {0};
    EACH(history, histories) {
        add_identity(arena, &index, history->identity);
    }
    IdentityMatches matches = match_typed(arena, &index, typed);
    const History *found = NULL;
    EACH(match, &matches) {
        const History *history = &histories->items[match->number];
        found = !found || opened(history) > opened(found) ? history : found;
    }
    return found;
}

int64_t peak_of(const History *history, Metric metric) {
    int64_t peak = 0;
    for (size_t stage = 0; stage < STAGES; stage++) {
        peak = MAX(peak, history->counts[stage][metric]);
    }
    return peak;
}
