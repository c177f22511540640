// A Unity project's policies by GUID, as JSON. Fields that a user has added to it stay.
#include "migrate/file_rows.h"

#include "base/json_input.h"
#include "base/json_output.h"

#define VERSION_KEY "weirPoliciesVersion"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static const char *text_of(Arena *arena, const json_t *value) {
    char *text = dump_json(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    const char *copy = arena_string(arena, text);
    free(text);
    return copy;
}

static void read_policies(JsonInput *input, FileRows *rows, Table *by_guid) {
    Arena *arena = input->arena;
    const json_t *items =
        versioned_list(input, "policies", VERSION_KEY, 1, "it is not a policy file");
    EACH_JSON(item, items) {
        json_require(input, item, "prefabGuid");
        const char *guid = lower_case(arena, text_field(input, item, "prefabGuid"));
        if (table_get(by_guid, guid)) {
            blame_field(input, item, "prefabGuid", "is listed twice; remove one");
        }
        table_add(arena, by_guid, guid, item);
        PUSH(arena, rows, (FileRow){.key = guid, .text = text_of(arena, item)});
    }
}

// A change prewarms as many as the traces needed at once. Otherwise an earlier count stands.
static void put_prewarm(json_t *item, const Advised *entry) {
    int64_t wanted = entry->selected && entry->most_needed
                         ? entry->most_needed
                         : json_integer_value(json_object_get(item, "prewarm"));
    int64_t prewarm = MIN(wanted, keeps_of(entry));
    if (prewarm > 0) {
        put_count(item, "prewarm", prewarm);
    } else {
        json_object_del(item, "prewarm");
    }
}

// `earlier` may be NULL.
static FileRow entry_row(Arena *arena, const Advised *entry, const json_t *earlier) {
    int64_t keeps = keeps_of(entry);
    json_t *item = must(earlier ? json_deep_copy(earlier) : json_object());
    put_text(item, "prefabGuid", entry->guid);
    put_text(item, "sourceName", entry->name);
    put_text(item, "policy", policy_names[policy_that_keeps(keeps)]);
    put_count(item, "keepCount", keeps == KEEP_ALL ? 0 : keeps);
    put_prewarm(item, entry);
    FileRow row = {.key = entry->guid, .text = text_of(arena, item)};
    json_decref(item);
    return row;
}

// The package destroys a prefab that has no row. So a row that keeps instances stays until advice
// replaces it, even if the report's traces never met that prefab, or are older than the row.
static void restate_pooled(Arena *arena, const AdviceFile *advice, const Table *by_guid,
                           RowGroups *groups) {
    Table decided_elsewhere = {0};
    EACH(entry, &advice->entries) {
        if (entry->pinned || entry->in_prefab) {
            table_add(arena, &decided_elsewhere, entry->guid, entry);
        }
    }
    EACH(row, &groups->earlier) {
        const char *policy =
            json_string_value(json_object_get(table_get(by_guid, row->key), "policy"));
        if (policy && !same_ignoring_case(policy, policy_names[POLICY_DESTROY_ON_RECOVERY]) &&
            !table_get(&decided_elsewhere, row->key)) {
            PUSH(arena, &groups->restated, *row);
        }
    }
}

// The root's fields that are not weir's, a line for each.
static const char *other_fields(Arena *arena, json_t *root) {
    const char *fields = "";
    for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at)) {
        json_t *key = json_text(json_object_iter_key(at));
        if (!one_of(json_string_value(key), VERSION_KEY " policies")) {
            fields = arena_printf(arena, "%s  %s: %s,\n", fields, text_of(arena, key),
                                  text_of(arena, json_object_iter_value(at)));
        }
        json_decref(key);
    }
    return fields;
}

// A list, since Unity's JsonUtility reads no dictionary.
static const char *policies_text(Migration *migration, const AdviceFile *advice,
                                 JsonInput *earlier) {
    Arena *arena = migration->arena;
    RowGroups groups = {0};
    Table by_guid = {0};
    if (earlier->root) {
        read_policies(earlier, &groups.earlier, &by_guid);
    }
    restate_pooled(arena, advice, &by_guid, &groups);
    EACH(entry, &advice->entries) {
        FileRows *group = group_for(&groups, entry);
        if (group && *entry->guid) {
            PUSH(arena, group, entry_row(arena, entry, table_get(&by_guid, entry->guid)));
        } else if (entry->selected && !*entry->guid) {
            REFUSE(migration,
                   "%s has no GUID to key a policy by; for a libweir program, write a .c file",
                   entry->name);
        }
    }
    FileRows merged = merge_rows(migration, advice, &groups);
    Strings texts = {0};
    EACH(row, &merged) {
        PUSH(arena, &texts, row->text);
    }
    return arena_printf(
        arena, "{\n  \"" VERSION_KEY "\": 1,\n%s  \"policies\": [\n    %s\n  ]\n}\n",
        other_fields(arena, earlier->root), join(arena, texts.items, texts.count, ",\n    "));
}

void change_policy_file(Migration *migration, const AdviceFile *advice, const char *path) {
    Arena *arena = migration->arena;
    const char *before = text_to_change(migration, path);
    bool has_text = before && *before;
    if (has_text && !strstr(before, VERSION_KEY)) {
        REFUSE(migration, "%s: weir did not write this file, and will not replace it", path);
        return;
    }
    JsonInput earlier = has_text ? json_input_of_text(arena, before) : (JsonInput){0};
    const char *after = policies_text(migration, advice, &earlier);
    Fault fault = json_input_close(&earlier);
    if (fault.cause) {
        REFUSE(migration, "%s", describe_fault(arena, path, fault));
        return;
    }
    const char *mark = starts_with(before, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    change_text(migration, path, before, arena_printf(arena, "%s%s", mark, after));
}
