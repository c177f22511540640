// The advisor's table: the prefabs that something can be done about, those with the most asset
// bytes of their own first.
#include "report/report.h"

#include "base/units.h"
#include "report/listing.h"

#include <inttypes.h>

enum {
    LEAST_ROWS = 10,
    MOST_CAUSES = 5,
};

static bool calls_for_action(const Candidate *candidate) {
    const Decision *decision = &candidate->decision;
    return decision->status != STATUS_PINNED &&
           (decision->target != POLICY_UNDETERMINED || is_large_and_placed(candidate) ||
            should_load_on_demand(candidate));
}

static int compare_ranks(const void *left, const void *right) {
    const Candidate *a = ((const Listed *)left)->candidate;
    const Candidate *b = ((const Listed *)right)->candidate;
    int order = COMPARE(b->assets.own.bytes, a->assets.own.bytes);
    order = order ? order : COMPARE(calls_for_action(b), calls_for_action(a));
    order = order ? order : COMPARE(a->usage == USAGE_UNREFERENCED, b->usage == USAGE_UNREFERENCED);
    order = order ? order : COMPARE(b->counts[COUNT_GAME_OBJECTS], a->counts[COUNT_GAME_OBJECTS]);
    order = order ? order : COMPARE(b->assets.all.bytes, a->assets.all.bytes);
    return order ? order : strcmp(a->path, b->path);
}

static const char *bytes_cell(Arena *arena, const AssetTotal *total) {
    return known_bytes(total) == UNKNOWN
               ? "?"
               : arena_printf(arena, "%s%s", size_text(arena, (double)total->bytes),
                              is_lower_bound(total) ? "+" : "");
}

static const char *now_text(Arena *arena, const Candidate *candidate) {
    const char *pool = candidate->pooling.pool;
    if (candidate->policy == POLICY_UNKNOWN) {
        return pool ? arena_printf(arena, "Pooled (%s)", pool) : usage_names[candidate->usage];
    }
    const char *policy = policy_text(arena, candidate->policy, candidate->keep_count);
    return pool ? arena_printf(arena, "%s (%s)", policy, pool) : policy;
}

static Listed row_for(Arena *arena, const Report *report, const Candidate *candidate,
                      const char *label) {
    (void)report;
    static const char *const frees[] = {"-", "instances", "instances, assets"};
    const Decision *decision = &candidate->decision;
    int64_t objects = candidate->counts[COUNT_GAME_OBJECTS];
    Row row = {{label, bytes_cell(arena, &candidate->assets.own),
                bytes_cell(arena, &candidate->assets.all),
                objects == UNKNOWN
                    ? "?"
                    : arena_printf(arena, "%" PRId64 "%s", objects, candidate->complete ? "" : "+"),
                now_text(arena, candidate),
                decision->target == POLICY_UNDETERMINED
                    ? "-"
                    : policy_text(arena, decision->target, decision->target_keep_count),
                frees[decision->frees], status_names[decision->status], decision->next_action}};
    return (Listed){.row = row,
                    .amounts = {0, (double)known_bytes(&candidate->assets.own),
                                (double)known_bytes(&candidate->assets.all), (double)objects},
                    .candidate = candidate,
                    .calls_for_action = calls_for_action(candidate)};
}

Listing list_prefabs(Arena *arena, const Report *report) {
    static const Column columns[] = {
        {"Prefab", 'l', ""},
        {"Own", 'r', "The bytes of the assets that nothing else loads. Only these can be freed."},
        {"Assets", 'r', "The bytes of all the textures, meshes, clips and fonts that it reaches."},
        {"Objects", 'r', "The GameObjects in one instance."},
        {"Now", 'l', "Its policy today or, if it has none, how the project uses it."},
        {"Target", 'l', "The policy that weir advises. A dash means that it advises none."},
        {"Frees", 'l', "What going to the target would give back."},
        {"Status", 'l', "What stands between it and a safe change."},
        {"Next", 'l', ""},
        {0}};
    Listing listing = list_candidates(arena, report, columns, false, row_for);
    SORT(&listing.rows, compare_ranks);
    size_t actions = 0;
    size_t shown = 0;
    EACH(listed, &listing.rows) {
        listed->is_minor = !listed->calls_for_action && !has_large_assets(listed->candidate) &&
                           shown >= LEAST_ROWS;
        actions += listed->calls_for_action;
        shown += !listed->is_minor;
    }
    size_t left = listing.rows.count - shown;
    listing.footer = arena_printf(
        arena, "%zu of %zu prefabs%s call for action.%s", actions, listing.rows.count,
        report->recording ? " that no trace has" : "",
        left ? arena_printf(arena, " The %zu not shown are small, pooled, pinned or not spawned.",
                            left)
             : "");
    return listing;
}

// A line that blocks only one candidate is already in that one's row.
static void print_shared_causes(Arena *arena, FILE *out, const Report *report) {
    Causes causes = blocking_causes(arena, report);
    for (size_t i = 0; i < MIN(causes.count, MOST_CAUSES) && causes.items[i].blocked.count > 1;
         i++) {
        const Finding *finding = causes.items[i].finding;
        (void)fprintf(out, "%s blocks %zu %s.\n", printable(arena, rule_and_place(arena, finding)),
                      causes.items[i].blocked.count, report->project ? "prefabs" : "sources");
    }
}

void print_report_table(Arena *arena, FILE *out, const Report *report) {
    Listing prefabs = list_prefabs(arena, report);
    if (!prefabs.rows.count && !report->recording) {
        (void)fputs(NO_CANDIDATES "\n", out);
        print_asset_notes(arena, out, report);
        return;
    }
    print_listing(arena, out, &prefabs);
    (void)fputs(prefabs.rows.count && report->recording ? "\n" : "", out);
    if (report->recording) {
        print_plan_table(arena, out, report);
    }
    print_shared_causes(arena, out, report);
    print_asset_notes(arena, out, report);
    (void)fprintf(
        out, "Nothing was changed. --format html or json has all the reasons and evidence.\n%s",
        report->recording ? "" : NOT_MEASURED "\n");
}
