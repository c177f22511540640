// The choice among fixed policies, a runtime budget and their mix, from the trace to the program
// that runs under the plan.
#include "screens.h"
#include "tracing.h"

#define ALL "ABCDEFGH"
#define BOTH "--trace play --trace rehearsal"
#define APPLY "apply report -o plan.c --write"

static Screen screens[MOST_SCREENS];

// Eight screens of one size and cost, so that only their use sets them apart.
static void make_screens(void) {
    for (size_t i = 0; i < 8; i++) {
        screens[i] = (Screen){.name = TEXT("%c", ALL[i]),
                              .bytes = 100000,
                              .instantiate_us = 4000,
                              .destroy_us = 1000};
    }
}

static void record(const char *route) {
    play_script((Script){screens, route, "play", NULL});
    play_script((Script){screens, TEXT("!%s", repeated(ALL, 12)), "rehearsal", NULL});
}

static void advise_to_report(const char *options) {
    advise(options);
    put_file("report", out);
}

static void a_budget_wins_where_policies_could_not_follow_a_change(void **state) {
    make_screens();
    record(zipf_route(1, 400, 8, false));
    advise_to_report(BOTH " --budget 410000");
    assert_query(".plan | .strategy, .runtimeBudgetBytes, .safePart, .scores[].strategy",
                 "budget 410000 null policies budget mix");
    assert_query("[.entries[] | .changesPolicy, .measured.leftToBudget] | .[0], .[1]",
                 "false true");
    assert_query(".plan.advice.rebuildMs == ([.entries[].measured.advice.rebuildMs] | add)",
                 "true");
    double advised_ms = number(".plan.advice.rebuildMs");
    assert_int_equal(weir("replay play --report report --format json"), 0);
    assert_within(number(".rebuildMs"), advised_ms, 1e-6);
    assert_int_equal(weir("advise " BOTH " --budget 410000"), 0);
    assert_contains(out, "A runtime budget of 400 KiB would free");
    assert_contains(out, "by budget");

    assert_int_equal(weir(APPLY), 0);
    const weir_plan *plan = compiled_plan();
    assert_int_equal(plan->policy_count, 0);
    assert_true(weir_plan_forecast(plan)->sources[0].requests_per_minute[0] >
                3 * weir_plan_forecast(plan)->sources[7].requests_per_minute[0]);
    const weir_policy none = {WEIR_DESTROY_ON_RECOVERY, 0};
    const weir_policy_entry table[] = {{"E", none}, {"F", none}, {"G", none}, {"H", none}};
    const weir_plan fixed = {.policies = table, .policy_count = COUNT_OF(table)};
    for (int reversed = 0; reversed < 2; reversed++) {
        const char *route = zipf_route(2, 600, 8, reversed);
        Played ours = play_script((Script){screens, route, "unseen", plan});
        Played theirs = play_script((Script){screens, route, NULL, &fixed});
        assert_true(ours.peak_idle_bytes <= 410000);
        assert_true(ours.rebuild_ms < (reversed ? 0.5 : 1.1) * theirs.rebuild_ms);
        assert_int_equal(weir("replay unseen --report report --format json"), 0);
        assert_within(number(".rebuildMs"), ours.rebuild_ms, 0.05);
    }
    assert_int_equal(weir(APPLY), 0);
    assert_contains(out, "There is nothing to change.");
    assert_int_equal(weir("rollback weir-manifest.json"), 0);
    assert_int_equal(shell("test -e plan.c"), 1);
}

// A budget evicts what was used longest ago, which on a round is what comes next.
static void policies_win_on_a_round_that_never_changes(void **state) {
    make_screens();
    record(repeated(ALL, 40));
    advise_to_report(BOTH " --budget 410000");
    assert_query(".plan.strategy, ([.entries[] | select(.changesPolicy)] | length)", "policies 4");
    double advised_ms = number(".plan.advice.rebuildMs");
    assert_int_equal(weir(APPLY), 0);
    Played played = play_script((Script){screens, repeated(ALL, 40), NULL, compiled_plan()});
    assert_within(played.rebuild_ms, advised_ms, 1e-6);
}

// Where it has no rates, a budget starts by keeping whatever came last.
static void the_runtime_starts_from_the_traces_rates(void **state) {
    make_screens();
    record(zipf_route(1, 400, 8, false));
    advise_to_report(BOTH " --budget 210000");
    assert_int_equal(weir(APPLY), 0);
    const weir_plan *plan = compiled_plan();
    assert_int_equal(play_script((Script){screens, "AHGFEA", NULL, plan}).builds[0], 1);
    assert_int_equal(play_script((Script){screens, "AHGFEA", NULL,
                                          &(weir_plan){.budget_bytes = plan->budget_bytes}})
                         .builds[0],
                     2);
}

static void the_budget_spares_what_is_not_known_to_be_safe(void **state) {
    const char *route = zipf_route(1, 400, 8, false);
    make_screens();
    screens[7].leaks = true;
    record(route);
    advise_to_report(BOTH " --budget 410000");
    assert_contains(query(".plan.summary"), "not known to be safe to destroy: H.");
    double safe_ms = number(".plan.safePart.rebuildMs");
    assert_true(safe_ms > number(".plan.advice.rebuildMs"));
    assert_int_equal(weir("replay play --report report --safe-part --format json"), 0);
    assert_within(number(".rebuildMs"), safe_ms, 1e-6);
    assert_int_equal(weir(APPLY), 0);
    assert_contains(out, "will not evict what is not known to be safe to destroy: H.");
    Played played = play_script((Script){screens, route, NULL, compiled_plan()});
    assert_int_equal(played.builds[7], 1);
    assert_true(played.peak_idle_bytes <= 410000);
    assert_within(played.rebuild_ms, safe_ms, 0.05);
    assert_int_equal(weir(APPLY " --only H"), 1);
}

static void the_others_do_not_make_way_for_a_large_source_that_is_spared(void **state) {
    const char *route = zipf_route(1, 400, 8, false);
    make_screens();
    screens[6].bytes = screens[7].bytes = 300000;
    screens[7].leaks = true;
    record(route);
    advise_to_report(BOTH);
    assert_query(".plan.strategy", "budget");
    double budget = number(".plan.runtimeBudgetBytes");
    double safe_ms = number(".plan.safePart.rebuildMs");
    assert_int_equal(weir("replay play --report report --safe-part --format json"), 0);
    assert_within(number(".rebuildMs"), safe_ms, 1e-6);
    assert_int_equal(weir(APPLY), 0);
    Played played = play_script((Script){screens, route, NULL, compiled_plan()});
    assert_within(played.rebuild_ms, safe_ms, 0.05);
    assert_within((double)compiled_plan()->budget_bytes, budget + 300000, 0.01);
    assert_true(played.builds[0] == 1 && played.builds[6] > 1 && played.builds[7] == 1);
}

static void with_no_rehearsal_the_budget_evicts_only_what_is_named(void **state) {
    const char *route = zipf_route(1, 400, 8, false);
    make_screens();
    record(route);
    advise_to_report("--trace play --budget 410000");
    assert_query(".plan | .safePart == .today", "true");
    assert_contains(query(".plan.summary"), "so weir apply leaves it out");
    assert_int_equal(weir(APPLY), 0);
    assert_contains(out, "The budget is left out");
    assert_int_equal(compiled_plan()->budget_bytes, 0);
    assert_int_equal(weir(APPLY " --only G"), 0);
    assert_contains(out, "G is not known to be safe, and may be evicted because you named it.");
    assert_int_equal(weir(APPLY " --only H"), 0);
    Played played = play_script((Script){screens, route, NULL, compiled_plan()});
    for (size_t i = 0; i < 8; i++) {
        assert_int_equal(played.builds[i] > 1, i >= 6);
    }
    assert_int_equal(shell("sed -i 's/false},/true},/' plan.c"), 0);
    assert_int_equal(weir(APPLY), 1);
    assert_contains(err, "have been edited");
}

static void a_long_recording_is_scored_on_its_end_and_priced_whole(void **state) {
    make_screens();
    record(zipf_route(1, 40000, 8, false));
    advise_to_report(BOTH " --budget 410000");
    assert_query(".plan.strategy", "budget");
    double advised_ms = number(".plan.advice.rebuildMs");
    assert_within(number(".plan.scores[1].fittedMs"), advised_ms / 2, 0.1);
    assert_within(number(".plan.scores[0].fittedMs"), 2 * number(".plan.scores[0].unseenMs"), 0.1);
    assert_int_equal(weir("replay play --report report --format json"), 0);
    assert_within(number(".rebuildMs"), advised_ms, 1e-6);
}

static void another_writers_trace_gets_fixed_policies(void **state) {
    make_screens();
    record(zipf_route(1, 400, 8, false));
    assert_int_equal(shell("sed -i '2s/\"weir\"/\"weir-unity\"/' play"), 0);
    advise("--trace play --budget 410000");
    assert_query(".plan | .strategy, .runtimeBudgetBytes, (.scores | length)", "policies null 0");
    assert_query("[.entries[] | select(.changesPolicy)] | length", "4");
}

static void a_report_with_impossible_rates_is_refused(void **state) {
    make_screens();
    record(zipf_route(1, 400, 8, false));
    advise_to_report(BOTH " --budget 410000");
    const char *const rates[] = {"[-1]", "[1e30]", "[\"1\"]", "3", "[range(13)]"};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        assert_int_equal(
            shell(TEXT("jq '.entries[0].measured.forecast.requestsPerMinute = %s' report >bad",
                       rates[i])),
            0);
        assert_int_equal(weir("apply bad -o plan.c --write"), 2);
        assert_contains(err, "requestsPerMinute must be a list");
    }
}

static void a_rehearsal_gives_costs_and_is_not_use(void **state) {
    const char *use =
        ".plan.seconds, (.entries[] | .openCount, .recoveryCount, .measured.curve[0].rebuilds)";
    const char *route = "ABABABABAC";
    make_screens();
    screens[4].name = NULL;
    play_script((Script){screens, route, "play", NULL});
    play_script((Script){screens, TEXT("!%s", repeated("DCD", 12)), "rehearsal", NULL});
    play_script((Script){screens, TEXT("ABABA!%s!BABAC", repeated("DCD", 12)), "mixed", NULL});
    const char *const inputs[] = {"--trace play", BOTH, "--trace rehearsal --trace play",
                                  "--trace mixed"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        advise(TEXT("%s --budget 210000", inputs[i]));
        assert_query(TEXT("[%s] | map(floor)", use), "40 5 5 4 4 4 3 1 1 0 0 0 0");
        assert_source("D", ".safeToDestroy, .measured.rebuildMs", i ? "true 5" : "false null");
        assert_null(strstr(query(".plan.summary"), "stands in"));
    }
    assert_int_equal(weir("replay play --trace rehearsal --budget 1 --format json"), 0);
    assert_query(".rebuilds, .rebuildMs", "7 35");
    advise("--trace rehearsal");
    assert_source("D", ".openCount", "24");
    assert_contains(query(".plan.summary"), "stands in for real use");
}

static void a_budget_over_sources_with_no_size_says_so(void **state) {
    make_screens();
    screens[2].bytes = 0;
    record(repeated(ALL, 4));
    advise("--trace play --budget 410000");
    assert_contains(query(".plan.summary"), "cannot limit what has no size: C.");
    assert_int_equal(weir("replay play --budget 410000"), 0);
    assert_contains(err, "cannot limit what has no size: C.");
    assert_int_equal(weir("replay play"), 0);
    assert_string_equal(err, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_budget_wins_where_policies_could_not_follow_a_change),
        TEST(policies_win_on_a_round_that_never_changes),
        TEST(the_runtime_starts_from_the_traces_rates),
        TEST(the_budget_spares_what_is_not_known_to_be_safe),
        TEST(the_others_do_not_make_way_for_a_large_source_that_is_spared),
        TEST(with_no_rehearsal_the_budget_evicts_only_what_is_named),
        TEST(a_long_recording_is_scored_on_its_end_and_priced_whole),
        TEST(another_writers_trace_gets_fixed_policies),
        TEST(a_report_with_impossible_rates_is_refused),
        TEST(a_rehearsal_gives_costs_and_is_not_use),
        TEST(a_budget_over_sources_with_no_size_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
