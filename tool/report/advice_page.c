// The advisor's report as one HTML file. It holds the JSON report, which weir apply can read back,
// with one more field: `page`, the tables and commands that its scripts lay out.
#include "base/units.h"
#include "report/listing.h"
#include "report/report.h"

// The build makes these from the files in page/.
extern const char report_html[];
extern const char report_css[];
extern const char common_js[];
extern const char address_js[];
extern const char charts_js[];
extern const char advice_js[];
extern const char budgets_js[];
extern const char details_js[];
extern const char candidates_js[];
extern const char report_js[];

// The place among the report's entries of one of its candidates, or of an alternative's.
static int64_t entry_index(const Report *report, const Candidate *candidate) {
    if (candidate->source) {
        candidate = report->by_source[candidate->source - report->recording->sources.items];
    }
    return candidate - report->candidates.items;
}

static bool is_blocked(const Candidate *candidate) {
    return candidate->decision.status == STATUS_NEEDS_CODE_MIGRATION ||
           candidate->decision.status == STATUS_NEEDS_CODE_REVIEW;
}

// Whether apply --only would take it.
static bool can_be_named(const Report *report, const Candidate *candidate) {
    return !is_blocked(candidate) && (changes_policy(candidate) ||
                                      (candidate->source && is_left_to_budget(report, candidate)));
}

static json_t *row_json(Arena *arena, const Report *report, const Column *columns,
                        const Listed *listed) {
    const Candidate *candidate = listed->candidate;
    json_t *row = json_object();
    json_t *cells = json_array();
    json_t *amounts = json_array();
    for (size_t i = 0; columns[i].title; i++) {
        json_array_append_new(cells, json_text(listed->row.cells[i]));
        json_array_append_new(amounts, json_real(listed->amounts[i]));
    }
    put(row, "cells", cells);
    put(row, "amounts", amounts);
    if (candidate) {
        put_count(row, "entry", entry_index(report, candidate));
        put_flag(row, "callsForAction", listed->calls_for_action);
        put_flag(row, "isMinor", listed->is_minor);
        put_flag(row, "isBlocked", is_blocked(candidate));
        put_text(row, "only", can_be_named(report, candidate) ? only_option(arena, candidate) : "");
    }
    return row;
}

static json_t *listing_json(Arena *arena, const Report *report, Listing listing) {
    json_t *columns = json_array();
    json_t *rows = json_array();
    for (const Column *column = listing.columns; column->title; column++) {
        json_array_append_new(columns,
                              json_pack("{s:s, s:b, s:s}", "title", column->title, "isAmount",
                                        column->side == 'r', "meaning", column->meaning));
    }
    EACH(listed, &listing.rows) {
        json_array_append_new(rows, row_json(arena, report, listing.columns, listed));
    }
    return must(json_pack("{s:o, s:o, s:s}", "columns", columns, "rows", rows, "footer",
                          listing.footer ? listing.footer : ""));
}

static json_t *causes_json(Arena *arena, const Report *report) {
    Causes causes = blocking_causes(arena, report);
    json_t *list = json_array();
    EACH(cause, &causes) {
        json_t *object = json_object();
        json_t *entries = json_array();
        EACH(candidate, &cause->blocked) {
            json_array_append_new(entries, json_integer(entry_index(report, *candidate)));
        }
        put_text(object, "rule", rules[cause->finding->rule].name);
        put_text(object, "path", cause->finding->path);
        put_count(object, "line", cause->finding->line);
        put_text(object, "message", cause->finding->message);
        put(object, "entries", entries);
        json_array_append_new(list, object);
    }
    return list;
}

static const char *cell_under(const Listing *listing, const Listed *listed, const char *title) {
    size_t column = 0;
    while (!same(listing->columns[column].title, title)) {
        column++;
    }
    return listed->row.cells[column];
}

// An action is one change and one next step, with the entries that have both. They are in the order
// of their first rows.
static void add_actions(Arena *arena, json_t *actions, const Report *report,
                        const Listing *listing) {
    Table entries_by_words = {0};
    EACH(listed, &listing->rows) {
        if (!listed->calls_for_action) {
            continue;
        }
        const char *words[] = {
            cell_under(listing, listed, "Now"), cell_under(listing, listed, "Target"),
            cell_under(listing, listed, "Status"), cell_under(listing, listed, "Next")};
        const char *key = join(arena, words, COUNT_OF(words), "\n");
        json_t *entries = table_get(&entries_by_words, key);
        if (!entries) {
            json_t *action = json_object();
            put(action, "words", strings_json(&(Strings){words, COUNT_OF(words)}));
            put_flag(action, "isBlocked", is_blocked(listed->candidate));
            put_flag(action, "isSafe", listed->is_safe);
            put(action, "entries", entries = json_array());
            json_array_append_new(actions, action);
            table_add(arena, &entries_by_words, key, entries);
        }
        json_array_append_new(entries, json_integer(entry_index(report, listed->candidate)));
    }
}

// What to do under `advised`, which is the report itself or one of its alternatives.
static void put_advice(Arena *arena, json_t *object, const Report *report, const Report *advised,
                       const Listing *listings, size_t count) {
    json_t *actions = json_array();
    const Candidate *example = NULL;
    bool has_safe_change = false;
    bool has_pool_sizes = false;
    for (const Listing *listing = listings; listing < listings + count; listing++) {
        add_actions(arena, actions, report, listing);
        EACH(listed, &listing->rows) {
            has_safe_change |= listed->is_safe;
            example =
                !example && can_be_named(advised, listed->candidate) ? listed->candidate : example;
        }
    }
    EACH(pool, &advised->plan.pools) {
        has_pool_sizes |= pool->keep > 0;
    }
    put(object, "actions", actions);
    put_flag(object, "hasSafeChange", has_safe_change);
    put_flag(object, "hasPoolSizes", has_pool_sizes && writes_c_plan(report));
    put(object, "example",
        example ? json_pack("{s:I, s:o}", "entry", (json_int_t)entry_index(report, example), "only",
                            json_text(only_option(arena, example)))
                : json_null());
}

// Takes out each field that `model` has too, within objects as well. Returns whether any is left.
static bool keep_differences(json_t *object, const json_t *model) {
    for (void *at = json_object_iter(object); at;) {
        const char *key = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        json_t *other = json_object_get(model, key);
        bool differs = json_is_object(value) && json_is_object(other)
                           ? keep_differences(value, other)
                           : !json_equal(value, other);
        at = json_object_iter_next(object, at);
        if (!differs) {
            json_object_del(object, key);
        }
    }
    return json_object_size(object) > 0;
}

// What apply must change in the report's entries to have the alternative's, by their places.
static json_t *differences_json(Arena *arena, const Report *report, const Report *other,
                                const json_t *entries) {
    json_t *differences = json_object();
    EACH(candidate, &other->candidates) {
        size_t index = (size_t)entry_index(report, candidate);
        json_t *difference = json_object();
        json_t *measured = json_object();
        put_decision(difference, &candidate->decision);
        put_budget_share(measured, other, candidate);
        put(difference, "measured", measured);
        if (keep_differences(difference, json_array_get(entries, index))) {
            put(differences, arena_printf(arena, "%zu", index), difference);
        } else {
            json_decref(difference);
        }
    }
    return differences;
}

static json_t *alternative_json(const Report *report, const Report *other,
                                const Invocation *invocation, const json_t *entries) {
    Arena scratch = {0};
    Arena *arena = &scratch;
    const Outcome *outcome = &other->plan.scenarios[SCENARIO_ADVICE].outcome;
    json_t *object = json_object();
    json_t *plan = json_object();
    put_strategy(plan, &other->plan);
    put(object, "plan", plan);
    put(object, "entries", differences_json(arena, report, other, entries));
    put(object, "rebuildMs", json_real(outcome->rebuild_ms));
    put_text(object, "cost",
             arena_printf(arena, "%s kept at most; %.0f rebuild%s in %s",
                          size_text(arena, outcome->retained_bytes), outcome->rebuilds,
                          plural((size_t)outcome->rebuilds),
                          time_text(arena, outcome->rebuild_ms)));
    put(object, "summary", strings_json(&other->plan.summary));
    put_text(object, "apply", apply_command_line(arena, report, invocation, other->plan.budget));
    Listing sources = list_sources(arena, other);
    put_advice(arena, object, report, other, &sources, 1);
    arena_free(&scratch);
    return object;
}

static const char *title_of(Arena *arena, const Report *report, const Invocation *invocation) {
    Strings paths = {0};
    for (size_t i = 0; report->recording && i < report->recording->traces.count; i++) {
        PUSH(arena, &paths, report->recording->traces.items[i].path);
    }
    return invocation->project_name ? invocation->project_name
                                    : join(arena, paths.items, paths.count, ", ");
}

static json_t *page_json(Arena *arena, const Report *report, const Invocation *invocation,
                         const json_t *entries) {
    json_t *page = json_object();
    json_t *budgets = json_array();
    const Listing listings[] = {list_sources(arena, report), list_prefabs(arena, report)};
    Strings footnotes = asset_footnotes(arena, report);
    put_text(page, "title", title_of(arena, report, invocation));
    put_text(page, "remark",
             report->recording          ? ""
             : report->candidates.count ? NOT_MEASURED
                                        : NO_CANDIDATES);
    put_text(page, "saveAs", invocation->page ? "" : DEFAULT_PAGE);
    put_text(page, "advise", advise_command_line(arena, report, invocation));
    put_text(page, "apply", apply_command_line(arena, report, invocation, UNKNOWN));
    put_text(page, "verify", report->project ? verify_command_line(arena, report) : "");
    put_advice(arena, page, report, report, listings, COUNT_OF(listings));
    put(page, "prefabs", listing_json(arena, report, listings[1]));
    if (report->recording) {
        put(page, "sources", listing_json(arena, report, listings[0]));
        put(page, "scenarios", listing_json(arena, report, list_scenarios(arena, report)));
        put(page, "strategies", listing_json(arena, report, list_strategies(arena, report)));
        put(page, "pools", listing_json(arena, report, list_pools(arena, report)));
    }
    put(page, "causes", causes_json(arena, report));
    put(page, "footnotes", strings_json(&footnotes));
    put(page, "terms", terms_json());
    EACH(other, &report->alternatives) {
        json_array_append_new(budgets, alternative_json(report, other, invocation, entries));
    }
    put(page, "budgets", budgets);
    put_flag(page, "hasEveryStep", report->has_every_step);
    return page;
}

// With no "<" in it, nothing in the data can end its element.
static void print_data(FILE *out, json_t *data) {
    char *text = dump_json(data, JSON_COMPACT | JSON_REAL_PRECISION(15));
    for (const char *at = text; *at;) {
        size_t plain = strcspn(at, "<");
        (void)fwrite(at, 1, plain, out);
        (void)fputs(at[plain] ? "\\u003c" : "", out);
        at += plain + (at[plain] != '\0');
    }
    free(text);
    json_decref(data);
}

void print_report_page(Arena *arena, FILE *out, const Report *report,
                       const Invocation *invocation) {
    static const char *const scripts[] = {common_js,  address_js, charts_js,     advice_js,
                                          budgets_js, details_js, candidates_js, report_js};
    json_t *data = report_json(arena, report);
    put(data, "page", page_json(arena, report, invocation, json_object_get(data, "entries")));
    (void)fprintf(out, "%s<style>\n%s</style>\n" REPORT_IN_PAGE, report_html, report_css);
    print_data(out, data);
    (void)fprintf(out, "</script>\n<script>\n%s</script>\n",
                  join(arena, scripts, COUNT_OF(scripts), "\n"));
}
