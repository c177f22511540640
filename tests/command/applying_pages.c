// The budgets and commands that an HTML report offers, held to what weir advise and apply do.
#include "screens.h"
#include "tracing.h"

#include "base/platform.h"

#define CHANGED                                                                                    \
    "[.entries | to_entries[] | select(.value | .changesPolicy or .measured.leftToBudget) | .key]"

enum {
    MOST_TRIED = 6
};

static const char *in_page(const char *filter) {
    read_page("report.html");
    return query(filter);
}

// Runs one of the page's commands, as if it had been pasted.
static void paste(const char *line) {
    assert_true(starts_with(line, "weir "));
    assert_int_equal(weir(line + strlen("weir ")), 0);
}

static const char *written_by(const char *apply, const char *file) {
    assert_int_equal(shell(TEXT("rm -f weir-manifest*.json %s", file)), 0);
    paste(TEXT("%s --write", apply));
    return path_exists(file) ? contents(file) : "nothing";
}

// `offer` is a filter that picks the page's advice for `budget`.
static void assert_as_advised(const char *inputs, const char *offer, const char *budget) {
    const char *offered = in_page(TEXT("%s | (.rebuildMs * 1000 | round), .summary[0], "
                                       "([.actions[].entries[]] | sort)",
                                       offer));
    advise(TEXT("%s --budget %s", inputs, budget));
    put_file("report.json", out);
    assert_query("(.plan.advice.rebuildMs * 1000 | round), .plan.summary[0], " CHANGED, offered);
    const char *expected = written_by("weir apply report.json -o plan.c", "plan.c");
    assert_string_equal(
        written_by(TEXT("weir apply report.html --budget %s -o plan.c", budget), "plan.c"),
        expected);
}

static void put_uneven_trace(void) {
    const char *events = checks_on();
    for (int i = 0; i < 4; i++) {
        const char *name = TEXT("S%d", i);
        events = TEXT("%s%s", events,
                      source_event(name, "", i ? "KeepForever" : "DestroyOnRecovery", ""));
        events = TEXT("%s%s", events,
                      uses(name, 5 + i * 7 % 5, 1000 + 700 * i * i, 900 + 450 * i, true));
    }
    put_trace("run", events);
}

static void under_fixed_policies_every_budget_gets_the_advice_of_its_step(void **state) {
    put_uneven_trace();
    assert_int_equal(weir("advise --trace run --format html -o report.html"), 0);
    assert_string_equal(
        in_page(".page.hasEveryStep, (.page.budgets | length) > (.plan.curve | length)"),
        "true true");
    // The first and the last byte of each step.
    const char *budgets = in_page("[.page.budgets[].plan.budgetBytes] | ., (.[1:][] - 1), 99999");
    for (const char *at = budgets; *at; at += strcspn(at, " "), at += *at == ' ') {
        const char *budget = arena_text(&scratch, at, strcspn(at, " "));
        assert_as_advised("--trace run",
                          TEXT(".page.budgets | map(select(.plan.budgetBytes <= %s))[-1]", budget),
                          budget);
    }
}

static void a_libweir_program_gets_the_advice_of_each_budget_that_is_offered(void **state) {
    const Screen screens[] = {{.name = "A", .bytes = 90000, .instantiate_us = 900},
                              {.name = "B", .bytes = 50000, .instantiate_us = 2000},
                              {.name = "C", .bytes = 200000, .instantiate_us = 700, .asset = "art"},
                              {.name = "D", .bytes = 30000, .instantiate_us = 400, .asset = "art"},
                              {0}};
    play_script((Script){screens,
                         TEXT("!%s!%s%s", repeated("ABCD", 8), zipf_route(1, 100, 4, false),
                              zipf_route(2, 100, 4, true)),
                         "run", NULL});
    assert_int_equal(weir("advise --trace run --format html -o report.html --jobs 1"), 0);
    assert_string_equal(
        in_page(".page | .hasEveryStep, any(.budgets[]; .plan.strategy != \"policies\")"),
        "false true");
    const char *budgets = in_page(".page.budgets | tojson");
    assert_int_equal(weir("advise --trace run --format html -o report.html --jobs 4"), 0);
    assert_string_equal(in_page(".page.budgets | tojson"), budgets);
    long last = strtol(in_page(".page.budgets | length - 1"), NULL, 10);
    for (long i = 0; i < MOST_TRIED; i++) {
        const char *offer = TEXT(".page.budgets[%ld]", i * last / (MOST_TRIED - 1));
        assert_as_advised("--trace run", offer, in_page(TEXT("%s.apply | split(\" \")[4]", offer)));
    }
    assert_int_equal(weir("apply report.html --budget 100001 -o plan.c"), 2);
    assert_contains(err, "report.html: it has no advice for a budget of 97.7 KiB; pick one");
}

static void a_page_is_applied_as_its_json_is_however_it_was_saved(void **state) {
    put_uneven_trace();
    assert_int_equal(weir("advise --trace run --budget 4000 --format json -o report.json"), 0);
    assert_int_equal(weir("advise --trace run --budget 4000 --format html"), 0);
    put_file("report.html", out);
    const char *expected = written_by("weir apply report.json -o plan.c", "plan.c");
    assert_contains(expected, "S3");
    assert_string_equal(written_by(in_page(".page.apply"), "plan.c"), expected);
    assert_int_equal(shell("sed 's/$/\\r/' report.html | iconv -f UTF-8 -t UTF-16 >saved.htm"), 0);
    assert_string_equal(written_by("weir apply saved.htm -o plan.c", "plan.c"), expected);
}

static void what_is_no_whole_report_is_refused_with_its_cause(void **state) {
    put_uneven_trace();
    put_file("other.html", "<!DOCTYPE html>\n<p>Not found</p>\n");
    assert_int_equal(weir("apply other.html -o plan.c"), 2);
    assert_contains(err, "other.html: it is a page with no report in it");
    put_file("cut.html",
             "<!DOCTYPE html>\n\n<script id=\"report\" type=\"application/json\">{\"a\":");
    assert_int_equal(weir("apply cut.html -o plan.c"), 2);
    assert_contains(err, "cut.html:3: it is not valid JSON");
    assert_int_equal(weir("advise --trace run --format json -o report.json"), 0);
    assert_int_equal(weir("apply report.json --budget 2K -o plan.c"), 2);
    assert_contains(err, "no advice for a budget of 2.00 KiB; weir advise --budget makes that");
}

static void commands_can_be_pasted_whatever_the_names(void **state) {
    const char *name = "-it's $HOME; `id` & !x";
    put_trace("my run", TEXT("%s%s%s", source_event(name, "", "DestroyOnRecovery", ""),
                             uses(name, 9, 1000, 1000, true), checks_on()));
    assert_int_equal(weir("advise --trace 'my run' --budget 1M --format html -o report.html"), 0);
    assert_string_equal(in_page(".page.advise"),
                        "weir advise --trace \"my run\" --format html -o report.html");
    paste(in_page(".page | .apply + .sources.rows[0].only"));
    assert_contains(out, TEXT("%s  DestroyOnRecovery -> Keep", name));
}

static void the_command_that_undoes_an_apply_can_be_pasted(void **state) {
    put_uneven_trace();
    advise("--trace run --budget 0 -o report");
    assert_int_equal(shell("mkdir 'My Game'"), 0);
    paste("weir apply report -o 'My Game/plan.c' --write");
    paste(arena_text(&scratch, strstr(out, "weir rollback"),
                     strcspn(strstr(out, "weir rollback"), "\n")));
    assert_false(path_exists("My Game/plan.c"));
}

static void a_unity_project_is_changed_from_its_page(void **state) {
    put_prefab("My Shop.prefab", TEXT("%s%s", hierarchy("My Shop", 3),
                                      behaviour(9013, 10, VIEW_ELEMENT, "  recoveryPolicy: 0\n")));
    put_trace("run", TEXT("%s%s%s", checks_on(),
                          source_event("My Shop", guid_of("My Shop.prefab"), "KeepForever", ""),
                          uses("My Shop", 9, 1000, 1000, true)));
    assert_int_equal(weir("advise . --trace run --budget 1M --format html -o report.html"), 0);
    assert_string_equal(in_page(".page | .hasSafeChange, .budgets[0].hasSafeChange"), "false true");
    paste(in_page(".page.budgets[0].apply + \" --write\""));
    assert_contains(contents("Assets/My Shop.prefab"), "recoveryPolicy: 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(under_fixed_policies_every_budget_gets_the_advice_of_its_step),
        TEST(a_libweir_program_gets_the_advice_of_each_budget_that_is_offered),
        TEST(a_page_is_applied_as_its_json_is_however_it_was_saved),
        TEST(what_is_no_whole_report_is_refused_with_its_cause),
        TEST(commands_can_be_pasted_whatever_the_names),
        TEST(the_command_that_undoes_an_apply_can_be_pasted),
        TEST(a_unity_project_is_changed_from_its_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
