#include "report/listing.h"

static const char *plain_name(Arena *arena, const Candidate *candidate) {
    return candidate->source ? candidate->source->name : path_stem(arena, candidate->path);
}

// The last `depth` folders of its path. Past those, all that is left to tell it by.
static const char *place_of(Arena *arena, const Candidate *candidate, size_t depth) {
    const char *folder = folder_of(arena, candidate->path);
    const char *start = folder + strlen(folder);
    while (start > folder && depth) {
        start--;
        depth -= start == folder || start[-1] == '/';
    }
    return !has_prefab(candidate) ? candidate->guid : depth ? candidate->path : start;
}

static void tell_apart(Arena *arena, const Report *report, Pointers alike, Strings *labels) {
    for (size_t depth = 1; alike.count; depth++) {
        Table by_place = {0};
        Pointers still_alike = {0};
        EACH(each, &alike) {
            table_add(arena, &by_place, place_of(arena, *each, depth), *each);
        }
        EACH(each, &alike) {
            const Candidate *candidate = *each;
            const char *place = place_of(arena, candidate, depth);
            const char **label = &labels->items[candidate - report->candidates.items];
            if (table_all(&by_place, place)->count > 1 && has_prefab(candidate) &&
                place != candidate->path) {
                PUSH(arena, &still_alike, *each);
            } else if (*place) {
                *label = arena_printf(arena, "%s (%s)", *label, place);
            }
        }
        alike = still_alike;
    }
}

// What each candidate is called, in the report's order. Those of one name also get as much of
// their folder as tells them apart.
static Strings label_candidates(Arena *arena, const Report *report) {
    size_t count = report->candidates.count;
    Strings labels = {arena_alloc(arena, count * sizeof(char *)), count};
    Table by_name = {0};
    for (size_t i = 0; i < count; i++) {
        labels.items[i] = plain_name(arena, &report->candidates.items[i]);
        table_add(arena, &by_name, labels.items[i], &report->candidates.items[i]);
    }
    EACH(candidate, &report->candidates) {
        const Pointers *alike = table_all(&by_name, plain_name(arena, candidate));
        if (alike->count > 1 && alike->items[0] == candidate) {
            tell_apart(arena, report, *alike, &labels);
        }
    }
    return labels;
}

Listing list_candidates(Arena *arena, const Report *report, const Column *columns, bool traced,
                        RowMaker *make_row) {
    Listing listing = {.columns = columns};
    Strings labels = label_candidates(arena, report);
    for (size_t i = 0; i < labels.count; i++) {
        const Candidate *candidate = &report->candidates.items[i];
        if ((candidate->source != NULL) == traced) {
            PUSH(arena, &listing.rows, make_row(arena, report, candidate, labels.items[i]));
        }
    }
    return listing;
}

static int compare_causes(const void *left, const void *right) {
    return COMPARE(((const Cause *)right)->blocked.count, ((const Cause *)left)->blocked.count);
}

Causes blocking_causes(Arena *arena, const Report *report) {
    Table by_line = {0};
    Pointers found = {0};
    EACH(candidate, &report->candidates) {
        EACH(finding, &candidate->findings) {
            if (!is_blocked_by(candidate, finding)) {
                continue;
            }
            const char *key = rule_and_place(arena, finding);
            Cause *cause = table_get(&by_line, key);
            if (!cause) {
                cause = arena_copy(arena, &(Cause){.finding = finding}, sizeof *cause);
                table_add(arena, &by_line, key, cause);
                PUSH(arena, &found, cause);
            }
            if (!cause->blocked.count ||
                cause->blocked.items[cause->blocked.count - 1] != candidate) {
                PUSH(arena, &cause->blocked, candidate);
            }
        }
    }
    Causes causes = {0};
    EACH(cause, &found) {
        PUSH(arena, &causes, *(Cause *)*cause);
    }
    SORT(&causes, compare_causes);
    return causes;
}

void print_listing(Arena *arena, FILE *out, const Listing *listing) {
    char sides[MAX_COLUMNS + 1] = {0};
    Row titles = {0};
    for (size_t i = 0; listing->columns[i].title; i++) {
        titles.cells[i] = listing->columns[i].title;
        sides[i] = listing->columns[i].side;
    }
    Rows rows = {0};
    PUSH(arena, &rows, titles);
    EACH(listed, &listing->rows) {
        if (!listed->is_minor) {
            PUSH(arena, &rows, listed->row);
        }
    }
    if (listing->rows.count) {
        print_grid(arena, out, &rows, sides);
        (void)fprintf(out, "\n%s%s", listing->footer ? listing->footer : "",
                      listing->footer ? "\n" : "");
    }
}
