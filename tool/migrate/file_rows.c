#include "migrate/file_rows.h"

#include "base/text.h"

FileRows *group_for(RowGroups *groups, const Advised *entry) {
    if (entry->in_prefab || entry->pinned) {
        return NULL;
    }
    if (entry->selected) {
        return &groups->selected;
    }
    return policy_destroys(entry->policy) ? &groups->restated : NULL;
}

int64_t keeps_of(const Advised *entry) {
    return entry->selected ? policy_keeps(entry->target, entry->target_keep_count)
                           : policy_keeps(entry->policy, entry->keep_count);
}

static void add_new(Arena *arena, const FileRows *rows, Table *by_key, FileRows *merged) {
    EACH(row, rows) {
        if (!table_get(by_key, row->key)) {
            table_add(arena, by_key, row->key, row);
            PUSH(arena, merged, *row);
        }
    }
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(((const FileRow *)a)->text, ((const FileRow *)b)->text);
}

FileRows merge_rows(Migration *migration, const AdviceFile *advice, const RowGroups *groups) {
    Table by_key = {0};
    FileRows merged = {0};
    add_new(migration->arena, &groups->selected, &by_key, &merged);
    if (advice->by_name) {
        add_new(migration->arena, &groups->earlier, &by_key, &merged);
    }
    add_new(migration->arena, &groups->restated, &by_key, &merged);
    EACH(row, &groups->earlier) {
        const FileRow *now = table_get(&by_key, row->key);
        if (!now) {
            NOTE(migration, "This drops %s.", row->text);
        } else if (!same(now->text, row->text)) {
            NOTE(migration, "This replaces %s with %s.", row->text, now->text);
        }
    }
    SORT(&merged, compare_texts);
    return merged;
}

void change_text(Migration *migration, const char *path, const char *before, const char *after) {
    after = with_line_ends_of(migration->arena, before ? before : "", after);
    if (!same(before, after)) {
        PUSH(migration->arena, &migration->changes, (Change){path, before, after, NULL});
    }
}
