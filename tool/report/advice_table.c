// The advisor's table: the prefabs that something can be done about, the largest first.
#include "report/report.h"

#include "base/platform.h"

#include <inttypes.h>

enum {
    COLUMNS = 6,
    LEAST_ROWS = 10,
};

typedef struct Row {
    const char *cells[COLUMNS];
} Row;

static bool calls_for_action(const Candidate *candidate) {
    const Decision *decision = &candidate->decision;
    return decision->status != STATUS_PINNED &&
           (decision->target != POLICY_UNDETERMINED || is_large_and_placed(candidate));
}

static int compare_ranks(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    int order = COMPARE(calls_for_action(b), calls_for_action(a));
    order = order ? order : COMPARE(b->counts[COUNT_GAME_OBJECTS], a->counts[COUNT_GAME_OBJECTS]);
    return order ? order : strcmp(a->path, b->path);
}

static const char *policy_cell(Arena *arena, Policy policy, int64_t keep_count) {
    if (policy == POLICY_KEEP_N) {
        return arena_printf(arena, "KeepN(%" PRId64 ")", keep_count);
    }
    return policy == POLICY_UNDETERMINED ? "-" : policy_names[policy];
}

static Row row_for(Arena *arena, const Candidate *candidate) {
    const Decision *decision = &candidate->decision;
    int64_t objects = candidate->counts[COUNT_GAME_OBJECTS];
    return (Row){{printable(arena, path_stem(arena, candidate->path)),
                  objects == UNKNOWN ? "?"
                                     : arena_printf(arena, "%" PRId64 "%s", objects,
                                                    candidate->complete ? "" : "+"),
                  candidate->policy == POLICY_UNKNOWN
                      ? usage_names[candidate->usage]
                      : policy_cell(arena, candidate->policy, candidate->keep_count),
                  policy_cell(arena, decision->target, decision->target_keep_count),
                  status_names[decision->status], printable(arena, decision->next_action)}};
}

static void print_rows(FILE *out, const Row *rows, size_t count) {
    size_t widths[COLUMNS] = {0};
    for (size_t i = 0; i < count * COLUMNS; i++) {
        size_t width = text_width(rows[i / COLUMNS].cells[i % COLUMNS]);
        widths[i % COLUMNS] = width > widths[i % COLUMNS] ? width : widths[i % COLUMNS];
    }
    for (const Row *row = rows; row < rows + count; row++) {
        for (size_t column = 0; column + 1 < COLUMNS; column++) {
            int gap = (int)(widths[column] - text_width(row->cells[column]));
            (void)fprintf(out, "%*s%s%*s  ", column == 1 ? gap : 0, "", row->cells[column],
                          column == 1 ? 0 : gap, "");
        }
        (void)fprintf(out, "%s\n", row->cells[COLUMNS - 1]);
    }
}

void print_report_table(Arena *arena, FILE *out, const Report *report) {
    Candidates ranked = {
        arena_copy(arena, report->candidates.items, report->candidates.count * sizeof(Candidate)),
        report->candidates.count};
    if (!ranked.count) {
        (void)fputs("No prefab is a candidate. --all looks at every prefab.\n", out);
        return;
    }
    SORT(&ranked, compare_ranks);
    ARRAY(Row) rows = {0};
    PUSH(arena, &rows, (Row){{"Prefab", "Objects", "Now", "Target", "Status", "Next"}});
    size_t actions = 0;
    EACH(candidate, &ranked) {
        actions += calls_for_action(candidate);
        if (calls_for_action(candidate) || rows.count <= LEAST_ROWS) {
            PUSH(arena, &rows, row_for(arena, candidate));
        }
    }
    print_rows(out, rows.items, rows.count);
    (void)fprintf(out, "\n%zu of %zu prefabs call for action.", actions, ranked.count);
    if (rows.count <= ranked.count) {
        (void)fprintf(out, " The %zu not shown are small, pinned or not spawned.",
                      ranked.count + 1 - rows.count);
    }
    (void)fprintf(
        out,
        "\nNothing was changed. --format json has every prefab, with its reasons and evidence.\n%s",
        report->snapshots.count
            ? ""
            : "Targets come from size alone; add runtime evidence with --snapshot.\n");
}
