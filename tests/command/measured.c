// Advice from traces: targets, confidence, and what it takes to be safe.
#include "tracing.h"

#define TARGETS ".entries[] | .sourceName, .targetPolicy"
#define SAFETY ".classification, .migrationStatus, .safeToApplyAutomatically"
#define SAFE "SafeAutomaticCandidate ReadyToApply true"

static const char *lease(const char *phase, const char *name, int id, const char *args) {
    return event(phase, "lease", name, TEXT(",\"id\":%d,\"args\":{%s}", id, args));
}

// Hot is large and dear, Rare is larger and cheap, and Tiny is neither.
static const char *three_screens(void) {
    return TEXT("%s%s%s", used("Hot", "", 30, 400000, 9000, true),
                used("Rare", "", 4, 900000, 500, true), used("Tiny", "", 10, 1000, 100, true));
}

static void the_knee_drops_what_buys_little_and_says_so(void **state) {
    put_trace("run", three_screens());
    advise("--trace run");
    assert_query(TARGETS, "Hot KeepForever Rare DestroyOnRecovery Tiny KeepForever");
    assert_query(".plan | .method, .today.retainedBytes, .advice.retainedBytes, .advice.rebuildMs",
                 "knee 1301000 401000 1.5");
    assert_source("Hot",
                  ".firstInstantiateMilliseconds, .reopenInstantiateMilliseconds, .openCount",
                  "18 9 30");
    assert_int_equal(weir("advise --trace run"), 0);
    assert_contains(out, "knee of the curve");
}

static void a_budget_gets_the_least_rebuild_time_that_fits(void **state) {
    put_trace("run", three_screens());
    advise("--trace run --budget 400000");
    assert_query(TARGETS, "Hot KeepForever Rare DestroyOnRecovery Tiny DestroyOnRecovery");
    advise("--trace run --budget '0.3 mib'");
    assert_query(TARGETS, "Hot DestroyOnRecovery Rare DestroyOnRecovery Tiny KeepForever");
    assert_query(".plan.budgetBytes", "314573");
    assert_int_equal(weir("advise --trace run --budget 2MB"), 0);
    assert_contains(out, "Change nothing");
    assert_int_equal(weir("advise --trace run --budget 1,5MB"), 2);
    assert_int_equal(weir("advise --budget 1M"), 2);
}

static void a_tight_budget_keeps_nothing_that_the_trace_never_opened(void **state) {
    put_trace("run", TEXT("%s%s", three_screens(), source_event("Unseen", "", "KeepForever", "")));
    advise("--trace run --budget 1M");
    assert_source("Unseen", ".targetPolicy, .migrationStatus",
                  "DestroyOnRecovery InsufficientEvidence");
    advise("--trace run --budget 2M");
    assert_source("Unseen", ".changesPolicy", "false");
}

static void uniques_stay_pinned_under_any_budget(void **state) {
    const char *source = source_event("Bar", "", "KeepForever", ",\"unique\":true");
    put_trace("run", TEXT("%s%s%s", checks_on(), source, uses("Bar", 5, 5000, 10, false)));
    advise("--trace run --budget 0");
    assert_source("Bar", ".targetPolicy, " SAFETY,
                  "KeepForever PinnedByUniqueOrSingleton Pinned false");
    assert_contains(query(".plan.summary"), "cannot be met");
}

static void few_reopens_mean_low_confidence(void **state) {
    put_trace("run", TEXT("%s%s", checks_on(), used("Map", "", 3, 5000, 10, true)));
    advise("--trace run --budget 0");
    assert_source("Map", ".targetPolicy, .policyConfidence < 0.6, .migrationStatus",
                  "DestroyOnRecovery true InsufficientEvidence");
    assert_contains(query(".plan.summary"), "Confidence is low");
    assert_int_equal(shell("cp run again"), 0);
    advise("--trace run --trace ./run --budget 0");
    assert_source("Map", ".measured.reopenCycles", "2");
    advise("--trace run --trace again --budget 0");
    assert_source("Map", ".measured.reopenCycles, .measured.advice.rebuilds, " SAFETY, "4 4 " SAFE);
}

static void only_a_whole_clean_rehearsal_with_checks_on_is_evidence(void **state) {
    const char *rehearsal = used("Map", "", 6, 5000, 10, true);
    put_trace("clean", TEXT("%s%s", checks_on(), rehearsal));
    put_trace("unchecked", rehearsal);
    put_trace("kept", TEXT("%s%s", checks_on(), used("Map", "", 6, 5000, 10, false)));
    put_trace("dirty",
              TEXT("%s%s%s", checks_on(), rehearsal,
                   event("i", "check", "icons", ",\"args\":{\"check\":\"unowned-asset\"}")));
    put_file("crashed", TEXT("[%s%s", checks_on(), rehearsal));
    advise("--trace clean --budget 0");
    assert_source("Map", SAFETY, SAFE);
    const char *others[] = {"unchecked", "kept", "dirty", "crashed"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        advise(TEXT("--trace %s --budget 0", others[i]));
        assert_source("Map", ".targetPolicy, " SAFETY,
                      "DestroyOnRecovery InsufficientRuntimeData NeedsRuntimeEvidence false");
    }
    put_trace("leaky", TEXT("%s%s", rehearsal,
                            event("i", "check", "Map", ",\"args\":{\"check\":\"idle-event\"}")));
    advise("--trace clean --trace leaky --budget 0");
    assert_source("Map", ".targetPolicy, " SAFETY ", .findings[].line",
                  "DestroyOnRecovery NeedsEventCleanup NeedsCodeMigration false 28");
}

#define SURVIVED ".measured.survivedRebuild, .migrationStatus"

static void only_rebuilds_that_were_watched_for_leaks_are_evidence(void **state) {
    const char *rehearsal = TEXT("%s%s", checks_on(), used("Map", "", 6, 5000, 10, true));
    put_trace("clean", rehearsal);
    put_trace("unclear", TEXT("%s%s", rehearsal, watched("Map", 7, false)));
    put_trace("brief", TEXT("%s%s", rehearsal, watched("Map", 2, true)));
    put_trace("claimed", TEXT("%s%s%s", checks_on(), used("Map", "", 6, 5000, 10, false),
                              watched("Map", 6, true)));
    assert_int_equal(shell("jq 'map(select(.cat != \"watch\"))' clean >unwatched"), 0);
    const char *weak[] = {"unwatched", "brief", "claimed", "unclear"};
    for (size_t i = 0; i < COUNT_OF(weak); i++) {
        advise(TEXT("--trace %s --budget 0", weak[i]));
        assert_source("Map", SURVIVED, "false NeedsRuntimeEvidence");
        assert_query(".traces[].watchedLeaks", i ? "true" : "false");
    }
    assert_contains(query(".plan.summary"), "to rule out a leak in: Map.");
    advise("--trace clean --trace unclear --budget 0");
    assert_source("Map", SURVIVED, "true ReadyToApply");
}

static void a_leak_blocks_its_own_source_in_every_trace_and_no_other(void **state) {
    const char *both = TEXT("%s%s", checks_on(), used("Map", "", 6, 5000, 10, true));
    both = TEXT("%s%s", both, used("Bag", "", 6, 5000, 10, true));
    put_trace("clean", both);
    put_trace("leaky",
              TEXT("%s%s", both,
                   event("i", "check", "Map", ",\"args\":{\"check\":\"leak\",\"bytes\":2048}")));
    const char *runs[] = {"leaky", "leaky --trace clean", "clean --trace leaky"};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        advise(TEXT("--trace %s --budget 0", runs[i]));
        assert_source("Map", SURVIVED, "false NeedsCodeMigration");
        assert_source("Bag", SURVIVED, "true ReadyToApply");
        assert_contains(query(".entries[].findings[].message"), "a leak of 2.00 KiB at each");
    }
}

// Three visits with four cells each, and then `alone` cells that no pool asked for.
static void put_cells(const char *writer, const char *mode, int alone) {
    const char *events = TEXT(
        "%s%s%s", event("M", "trace", "process_name", TEXT(",\"args\":{\"name\":\"%s\"}", writer)),
        source_event("Cell", "", "KeepForever", ""),
        event("X", "create", "Cell", ",\"dur\":1000,\"args\":{\"bytes\":1000}"));
    for (int visit = 0; visit < 4; visit++) {
        const char *args = visit < 3 ? TEXT("\"mode\":\"%s\"", mode) : "";
        int cells = visit < 3 ? 4 : alone;
        for (int i = 0; i < 2 * cells; i++) {
            events = TEXT("%s%s", events, lease(i < cells ? "b" : "e", "Cell", i % cells, args));
        }
    }
    put_trace("run", events);
    advise("--trace run --budget 0 -o report");
    assert_int_equal(shell("cp report out"), 0);
}

static void viewsystem_queues_a_return_to_global_child_whatever_its_policy(void **state) {
    const char *advice = ".targetPolicy, (.measured.advice | .retainedBytes, .rebuilds)";
    put_cells("weir-unity", "UseChildPolicy", 0);
    assert_source("Cell", advice, "DestroyOnRecovery 0 8");
    put_cells("weir", "ReturnToGlobalPool", 0);
    assert_source("Cell", advice, "DestroyOnRecovery 0 8");
    put_cells("weir-unity", "ReturnToGlobalPool", 0);
    assert_source("Cell", advice, "KeepForever 4000 0");
    assert_contains(query(".plan.summary"), "does so for: Cell.");
    advise("--trace run");
    assert_source("Cell", advice, "KeepForever 4000 0");

    // Its policy still decides where it is used by itself.
    put_cells("weir-unity", "ReturnToGlobalPool", 6);
    assert_source("Cell", ".measured | .today.retainedBytes, .advice.retainedBytes", "6000 4000");
    assert_int_equal(weir("replay run --report report --format json"), 0);
    assert_query(".peakIdleBytes, .rebuilds", "4000 0");
}

static void put_screen(const char *name, const char *script) {
    put_prefab(TEXT("%s.prefab", name),
               TEXT("%s%s%s", hierarchy(name, 2), behaviour(12, 10, VIEW_ELEMENT, ""),
                    script ? behaviour(13, 10, guid_of(script), "") : ""));
}

static void scripts_are_evidence_for_a_prefab_that_is_matched_by_guid(void **state) {
    put_asset("Leaky.cs",
              "class Leaky : ViewElementBehaviour { void Start() { Game.Over += Start; } }");
    put_screen("Clean", NULL);
    put_screen("Blocked", "Leaky.cs");
    put_screen("Unread", "Missing.cs");
    put_screen("Named", NULL);
    put_screen("Untraced", NULL);
    put_prefab("Save.asset", save_data("Named.prefab"));
    const char *events = TEXT("%s%s", used("Named", "", 9, 100, 10, false),
                              used("Stranger", "abc", 9, 100, 10, false));
    const char *names[] = {"Clean", "Blocked", "Unread"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        events = TEXT("%s%s", events,
                      used(TEXT("%s page", names[i]), guid_of(TEXT("%s.prefab", names[i])), 9, 100,
                           10, false));
    }
    put_trace("run", events);
    advise(". --trace run --budget 0");
    assert_query(
        ".entries[].prefabPath",
        "Assets/Blocked.prefab Assets/Clean.prefab Assets/Named.prefab Assets/Unread.prefab ");
    assert_query("[.entries[].targetPolicy] | unique", "DestroyOnRecovery");
    assert_entry("Clean", SAFETY, SAFE);
    assert_query(".entries[].migrationStatus",
                 "NeedsCodeMigration ReadyToApply NeedsRuntimeEvidence NeedsRuntimeEvidence "
                 "NeedsRuntimeEvidence");
    assert_contains(err, "matches 1 of the 5");
}

static void an_owner_is_only_as_safe_as_its_children(void **state) {
    put_asset("Leaky.cs",
              "class Leaky : ViewElementBehaviour { void Start() { Game.Over += Start; } }");
    put_screen("List", NULL);
    put_screen("Row", "Leaky.cs");
    const char *events = used("List", guid_of("List.prefab"), 9, 100, 10, false);
    events = TEXT("%s%s", events, source_event("Row", guid_of("Row.prefab"), "KeepForever", ""));
    events =
        TEXT("%s%s", events, event("b", "lease", "List", ",\"id\":9001,\"args\":{\"instance\":1}"));
    events = TEXT("%s%s", events,
                  event("b", "lease", "Row", ",\"id\":9002,\"args\":{\"instance\":2,\"owner\":1}"));
    put_trace("run", events);
    advise(". --trace run --budget 0");
    assert_entry("List", ".targetPolicy, " SAFETY,
                 "DestroyOnRecovery NeedsEventCleanup NeedsCodeMigration false");
}

static void a_tight_budget_spares_an_open_owner_whose_child_is_pinned(void **state) {
    put_screen("Hud", NULL);
    put_prefab("Bar.prefab", TEXT("%s%s", hierarchy("Bar", 2),
                                  behaviour(12, 10, VIEW_ELEMENT, "  IsUnique: 1\n")));
    put_trace("run", TEXT("%s%s%s%s%s", three_screens(),
                          source_event("Hud", guid_of("Hud.prefab"), "KeepForever", ""),
                          source_event("Bar", guid_of("Bar.prefab"), "KeepForever", ""),
                          lease("b", "Hud", 9001, "\"instance\":1"),
                          lease("b", "Bar", 9002, "\"instance\":2,\"owner\":1")));
    advise(". --trace run --budget 0");
    assert_entry("Hud", ".targetPolicy", "KeepForever");
}

static void an_owner_is_pinned_only_by_a_unique_that_stays_with_it(void **state) {
    for (int stays = 0; stays < 2; stays++) {
        const char *events = TEXT("%s%s", used("Page", "", 5, 100, 10, true),
                                  source_event("Bar", "", "KeepForever", ",\"unique\":true"));
        events = TEXT("%s%s", events, lease("b", "Page", 9001, "\"instance\":1"));
        events = TEXT("%s%s", events, lease("b", "Bar", 9002, "\"instance\":2,\"owner\":1"));
        events = TEXT("%s%s", events, lease("e", "Page", 9001, ""));
        put_trace("run", TEXT("%s%s", events, stays ? "" : lease("e", "Bar", 9002, "")));
        advise("--trace run --budget 0");
        assert_source("Page", ".targetPolicy", stays ? "KeepForever" : "DestroyOnRecovery");
    }
}

static void builds_that_no_lease_follows_count_as_idle(void **state) {
    const char *events = source_event("Spark", "", "KeepForever", "");
    for (int i = 0; i < 49; i++) {
        events = TEXT("%s%s", events,
                      event("X", "create", "Spark", ",\"dur\":5,\"args\":{\"bytes\":1000}"));
    }
    put_trace("run", TEXT("%s%s", events, uses("Spark", 9, 1000, 5, false)));
    advise("--trace run");
    assert_source("Spark", ".retainedBytes, .targetPolicy, .targetKeepCount", "50000 KeepN 1");
}

static void a_screen_that_is_opened_once_is_not_worth_keeping(void **state) {
    put_trace("run", used("Intro", "", 1, 900000, 10, false));
    advise("--trace run");
    assert_source("Intro", ".targetPolicy, .migrationStatus",
                  "DestroyOnRecovery InsufficientEvidence");
}

static void a_rebuild_longer_than_a_frame_gets_a_warning(void **state) {
    put_trace("run", TEXT("%s%s", used("Slow", "", 5, 100, 17000, true),
                          used("Quick", "", 5, 100, 16000, true)));
    assert_int_equal(weir("advise --trace run --budget 0"), 0);
    assert_contains(out, "longer than a frame at 60 Hz for: Slow.");
    assert_int_equal(weir("advise --trace run --budget 1K"), 0);
    assert_null(strstr(out, "frame"));
}

static void plain_pools_are_sized_from_their_peak_and_misses(void **state) {
    put_trace("run",
              TEXT("%s%s", event("C", "pool", "calm", ",\"args\":{\"peak\":80,\"misses\":80}"),
                   event("C", "pool", "thrashing", ",\"args\":{\"peak\":80,\"misses\":900}")));
    advise("--trace run");
    assert_query(".pools[] | .name, .prewarm, .cap", "calm 90 100 thrashing 100 120");
}

static void the_reasons_say_how_large_a_leak_could_have_been_missed(void **state) {
    const char *shop = TEXT("%s%s", checks_on(), used("Shop", "", 9, 900000, 500, true));
    put_trace("run", shop);
    advise("--trace run --budget 1");
    assert_null(strstr(out, "enough to hide"));
    put_trace("run", TEXT("%s%s", shop,
                          event("i", "watch", "Shop",
                                ",\"args\":{\"cycles\":9,\"clean\":true,\"resolution\":2048}")));
    advise("--trace run --budget 1");
    assert_contains(query(".entries[].reasons[]"), "hide one of up to 2.00 KiB a rebuild");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_knee_drops_what_buys_little_and_says_so),
        TEST(a_budget_gets_the_least_rebuild_time_that_fits),
        TEST(a_tight_budget_keeps_nothing_that_the_trace_never_opened),
        TEST(uniques_stay_pinned_under_any_budget),
        TEST(few_reopens_mean_low_confidence),
        TEST(only_a_whole_clean_rehearsal_with_checks_on_is_evidence),
        TEST(only_rebuilds_that_were_watched_for_leaks_are_evidence),
        TEST(a_leak_blocks_its_own_source_in_every_trace_and_no_other),
        TEST(viewsystem_queues_a_return_to_global_child_whatever_its_policy),
        TEST(scripts_are_evidence_for_a_prefab_that_is_matched_by_guid),
        TEST(an_owner_is_only_as_safe_as_its_children),
        TEST(a_tight_budget_spares_an_open_owner_whose_child_is_pinned),
        TEST(an_owner_is_pinned_only_by_a_unique_that_stays_with_it),
        TEST(builds_that_no_lease_follows_count_as_idle),
        TEST(a_screen_that_is_opened_once_is_not_worth_keeping),
        TEST(a_rebuild_longer_than_a_frame_gets_a_warning),
        TEST(plain_pools_are_sized_from_their_peak_and_misses),
        TEST(the_reasons_say_how_large_a_leak_could_have_been_missed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
