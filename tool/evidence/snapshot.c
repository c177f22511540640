#include "evidence/snapshot.h"

#include "base/text.h"

#include <ctype.h>

#define MAX_COUNT 1e12

static char *string_in(Arena *arena, const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return arena_string(arena, text ? text : "");
}

// Returns the name of a field that is wrong, or NULL.
static const char *read_row(Arena *arena, const json_t *object, SnapshotRow *row) {
    char *name = string_in(arena, object, "sourceName");
    char *guid = string_in(arena, object, "prefabGuid");
    char *path = with_slashes(arena, string_in(arena, object, "prefabPath"));
    while (one_of(name, "*(Clone)")) {
        name[strlen(name) - strlen("(Clone)")] = '\0';
    }
    for (char *at = guid; *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    *row = (SnapshotRow){.name = name, .guid = guid, .path = path, .metrics[METRIC_ROWS] = 1};
    for (size_t i = METRIC_ROWS + 1; i < METRIC_KINDS; i++) {
        const json_t *value = json_object_get(object, metric_names[i]);
        double number = json_number_value(value);
        bool given = value && !json_is_null(value);
        if (given && (!json_is_number(value) || number < 0 || number > MAX_COUNT ||
                      number != (double)(int64_t)number)) {
            return metric_names[i];
        }
        row->metrics[i] = given ? (int64_t)number : UNKNOWN;
    }
    // A GameObject's name can be empty.
    return json_is_string(json_object_get(object, "sourceName")) || guid[0] || path[0]
               ? NULL
               : "sourceName";
}

Fault parse_snapshot(Arena *arena, const json_t *document, Snapshot *snapshot) {
    static const char *const lists[] = {"poolEntries", "uniqueEntries"};
    if (!json_is_array(json_object_get(document, lists[0]))) {
        return (Fault){"it is not a snapshot: it has no poolEntries list", 0};
    }
    snapshot->timestamp = string_in(arena, document, "timestamp");
    snapshot->page = string_in(arena, document, "currentPage");
    if (!parse_timestamp(snapshot->timestamp, &snapshot->seconds)) {
        return (Fault){arena_printf(arena,
                                    "its timestamp \"%s\" is not like 2027-01-02T09:30:00+08:00, "
                                    "so it cannot be put in order",
                                    snapshot->timestamp),
                       0};
    }
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        const json_t *rows = json_object_get(document, lists[list]);
        for (size_t i = 0; i < json_array_size(rows); i++) {
            SnapshotRow row;
            const char *wrong = read_row(arena, json_array_get(rows, i), &row);
            if (wrong) {
                return (Fault){arena_printf(arena, "%s[%zu].%s must be %s", lists[list], i, wrong,
                                            same(wrong, "sourceName")
                                                ? "a name"
                                                : "a whole number, 0 or more"),
                               0};
            }
            PUSH(arena, &snapshot->rows, row);
        }
    }
    return (Fault){0};
}
