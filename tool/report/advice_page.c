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

// `advised` is the report itself, or the alternative that the row is from.
static json_t *row_json(Arena *arena, const Report *report, const Report *advised,
                        const Column *columns, const Listed *listed) {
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
        bool can_be_named = !is_blocked(candidate) &&
                            (changes_policy(candidate) ||
                             (candidate->source && is_left_to_budget(advised, candidate)));
        put_count(row, "entry", entry_index(report, candidate));
        put_flag(row, "callsForAction", listed->calls_for_action);
        put_flag(row, "isMinor", listed->is_minor);
        put_flag(row, "isBlocked", is_blocked(candidate));
        put_text(row, "only", can_be_named ? only_option(arena, candidate) : "");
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
        json_array_append_new(rows, row_json(arena, report, report, listing.columns, listed));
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

// What weir apply writes with no --only. Only a C plan has a place for pools.
static void put_safe_parts(json_t *object, const Report *report) {
    bool has_change = budget_evicts_safely(report);
    bool has_pools = false;
    EACH(candidate, &report->candidates) {
        has_change |= candidate->decision.status == STATUS_READY_TO_APPLY;
    }
    EACH(pool, &report->plan.pools) {
        has_pools |= pool->keep && writes_c_plan(report);
    }
    put_flag(object, "hasSafeChange", has_change);
    put_flag(object, "hasPoolSizes", has_pools);
}

static void drop_equal_fields(json_t *object, const json_t *model) {
    for (void *at = json_object_iter(object); at;) {
        const char *key = json_object_iter_key(at);
        bool is_equal = json_equal(json_object_iter_value(at), json_object_get(model, key));
        at = json_object_iter_next(object, at);
        if (is_equal) {
            json_object_del(object, key);
        }
    }
}

// What apply must change in the report's entries to have the alternative's, by their places.
static json_t *differences_json(Arena *arena, const Report *report, const Report *other,
                                const json_t *entries) {
    json_t *differences = json_object();
    EACH(candidate, &other->candidates) {
        size_t index = (size_t)entry_index(report, candidate);
        const json_t *entry = json_array_get(entries, index);
        json_t *difference = json_object();
        json_t *measured = json_object();
        put_decision(difference, &candidate->decision);
        json_object_del(difference, "reasons");
        drop_equal_fields(difference, entry);
        put_budget_share(measured, other, candidate);
        drop_equal_fields(measured, json_object_get(entry, "measured"));
        put(difference, "measured", measured);
        put(differences, arena_printf(arena, "%zu", index), difference);
    }
    return differences;
}

static json_t *alternative_json(Arena *arena, const Report *report, const Report *other,
                                const Invocation *invocation, const json_t *entries) {
    const Outcome *outcome = &other->plan.scenarios[SCENARIO_ADVICE].outcome;
    Listing sources = list_sources(arena, other);
    json_t *object = json_object();
    json_t *plan = json_object();
    json_t *actions = json_array();
    EACH(listed, &sources.rows) {
        if (listed->calls_for_action) {
            json_array_append_new(actions, row_json(arena, report, other, sources.columns, listed));
        }
    }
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
    put(object, "actions", actions);
    put_text(object, "apply", apply_command_line(arena, report, invocation, other->plan.budget));
    put_safe_parts(object, other);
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
    put_safe_parts(page, report);
    put(page, "prefabs", listing_json(arena, report, list_prefabs(arena, report)));
    if (report->recording) {
        put(page, "sources", listing_json(arena, report, list_sources(arena, report)));
        put(page, "scenarios", listing_json(arena, report, list_scenarios(arena, report)));
        put(page, "strategies", listing_json(arena, report, list_strategies(arena, report)));
        put(page, "pools", listing_json(arena, report, list_pools(arena, report)));
    }
    put(page, "causes", causes_json(arena, report));
    put(page, "footnotes", strings_json(&footnotes));
    put(page, "terms", terms_json());
    EACH(other, &report->alternatives) {
        json_array_append_new(budgets, alternative_json(arena, report, other, invocation, entries));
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
