#include "evidence/snapshot.h"

#include "base/json_input.h"
#include "base/text.h"
#include "base/units.h"

// Rows are added together, and must not overflow.
#define MAX_COUNT INT64_C(1000000000000)

static SnapshotRow read_row(JsonInput *input, const json_t *object) {
    Arena *arena = input->arena;
    char *name = arena_string(arena, text_field(input, object, "sourceName"));
    while (one_of(name, "*(Clone)")) {
        name[strlen(name) - strlen("(Clone)")] = '\0';
    }
    SnapshotRow row = {.identity.name = name, .metrics[METRIC_ROWS] = 1};
    row.identity.guid = lower_case(arena, text_field(input, object, "prefabGuid"));
    row.identity.path = with_slashes(arena, text_field(input, object, "prefabPath"));
    row.runtime_key = arena_string(arena, text_field(input, object, "runtimeKey"));
    for (size_t i = METRIC_ROWS + 1; i < METRIC_KINDS; i++) {
        row.metrics[i] = count_field(input, object, metric_names[i]);
        if (row.metrics[i] > MAX_COUNT) {
            blame_field(input, object, metric_names[i], "is over the limit of 10^12");
        }
    }
    int policy =
        place_among(text_field(input, object, "recoveryPolicy"), policy_names, REAL_POLICIES);
    int64_t strays = count_field(input, object, "queuedRequestedPoolHandlerInstances");
    int64_t disposed = count_field(input, object, "disposedRequestedPoolInstances");
    row.policy = policy < 0 ? POLICY_UNKNOWN : (Policy)policy;
    row.keep_count = json_integer_value(json_object_get(object, "recoveryKeepCount"));
    row.has_strays = strays > 0 || disposed > 0;
    row.holds_unique = count_field(input, object, "nestedUniqueViewElements") > 0;
    // A GameObject's name can be empty.
    if (!*row.identity.guid && !*row.identity.path) {
        json_require(input, object, "sourceName");
    }
    return row;
}

static void read_rows(JsonInput *input, Snapshot *snapshot, const char *key, bool unique) {
    const json_t *rows = list_field(input, input->root, key);
    EACH_JSON(object, rows) {
        SnapshotRow row = read_row(input, object);
        row.unique = unique;
        PUSH(input->arena, &snapshot->rows, row);
    }
}

static void read_handles(JsonInput *input, Snapshot *snapshot) {
    static const char *const holder_keys[HOLDER_KINDS] = {"pageItemReferenceCount",
                                                          "loadingReferences", "activeReferences",
                                                          "pooledReferences", "pinnedReferences"};
    const json_t *handles = list_field(input, input->root, "pagePrefabHandles");
    snapshot->knows_handles = handles != NULL;
    EACH_JSON(object, handles) {
        AssetHandles asset = {
            .key = arena_string(input->arena, text_field(input, object, "runtimeKey"))};
        asset.valid = count_field(input, object, "validHandleCount");
        for (size_t i = 0; i < HOLDER_KINDS; i++) {
            asset.holders[i] = count_field(input, object, holder_keys[i]);
        }
        snapshot->knows_handles &= asset.valid != UNKNOWN;
        PUSH(input->arena, &snapshot->handles, asset);
    }
}

Fault read_snapshot(Arena *arena, const char *path, Snapshot *snapshot) {
    JsonInput input = json_input_open(arena, path);
    const json_t *root = input.root;
    if (!json_is_array(json_object_get(root, "poolEntries"))) {
        json_blame(&input, root, "poolEntries", "it is not a snapshot: it has no poolEntries list");
    }
    snapshot->path = path;
    snapshot->timestamp = arena_string(arena, text_field(&input, root, "timestamp"));
    snapshot->page = arena_string(arena, text_field(&input, root, "currentPage"));
    if (!parse_timestamp(snapshot->timestamp, &snapshot->seconds)) {
        json_blame(&input, root, "timestamp",
                   arena_printf(arena,
                                "its timestamp \"%s\" is not like 2027-01-02T09:30:00+08:00, "
                                "so it cannot be put in order",
                                snapshot->timestamp));
    }
    snapshot->idle_bytes = count_field(&input, root, "idleBytes");
    snapshot->console_errors = count_field(&input, root, "consoleErrors");
    snapshot->may_evict = json_object_get(root, "weirSnapshotVersion") &&
                          json_is_true(json_object_get(root, "budgetEnabled"));
    snapshot->instantiate_ms = amount_field(&input, root, "instantiateMilliseconds");
    read_rows(&input, snapshot, "poolEntries", false);
    read_rows(&input, snapshot, "uniqueEntries", true);
    read_handles(&input, snapshot);
    return json_input_close(&input);
}
