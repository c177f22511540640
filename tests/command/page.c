// The HTML report, as its reader uses it in Chromium.
#include "browser.h"
#include "screens.h"
#include "tracing.h"

#define HOSTILE "</script><img src=x onerror=\\\"document.title='run'\\\"><!--"
#define LONG_NAME "AVeryLongNameOfAPrefabWithNoSpaceOrSlashAtWhichALineCouldEverBeBroken"
#define ON_HEADING(title, method) TEXT("one('th[data-title=%s] button').%s()", title, method)
#define OPEN_ALL                                                                                   \
    "document.querySelectorAll('[aria-expanded], summary').forEach((each) => each.click())"
#define CUT_OFF                                                                                    \
    "[...document.querySelectorAll('body *')].filter((each) => { const box = "                     \
    "each.getBoundingClientRect(); return box.left < 0 || box.right > innerWidth || "              \
    "(each instanceof HTMLElement && each.scrollWidth > each.clientWidth + 1); })"                 \
    ".map((each) => each.tagName)"

static const Visit desktop = {.address = "report.html"};

static void put_traced_report(const char *first_name) {
    const char *names[] = {first_name, "Map", "Bag"};
    const char *events = checks_on();
    for (int i = 0; i < 3; i++) {
        events =
            TEXT("%s%s", events,
                 used(names[i], "", i == 1 ? 4 : 20 + i, i == 1 ? 900000 : 100000, 1000, true));
    }
    put_trace("run",
              TEXT("%s%s", events, event("C", "pool", first_name, ",\"args\":{\"peak\":8}")));
    assert_int_equal(weir("advise --trace run --format html -o report.html"), 0);
}

// One line blocks two prefabs of one name. A third is unreadable, and the rest are minor.
static void put_project_report(void) {
    const char *leaky = behaviour(9013, 10, guid_of("Leaky.cs"), "");
    put_asset("Leaky.cs", "class Leaky : MonoBehaviour {\nvoid Start() { Game.Over += Start; } }");
    put_asset("Quiet.cs", "class Quiet : MonoBehaviour {}");
    put_prefab("Shop/Card.prefab", TEXT("%s%s", hierarchy("Card", 30), leaky));
    put_prefab("Deck/Card.prefab", TEXT("%s%s", hierarchy("Card", 20), leaky));
    put_prefab(LONG_NAME ".prefab",
               TEXT("%s%s", hierarchy("Long", 10), behaviour(9013, 10, guid_of("Quiet.cs"), "")));
    put_asset("Broken.prefab", "not a prefab");
    for (int i = 0; i < 9; i++) {
        put_prefab(TEXT("Small%d.prefab", i), hierarchy("Small", 2));
    }
    assert_int_equal(weir("advise --all --format html -o report.html"), 0);
}

static void it_opens_with_the_changes_and_commands_to_copy(void **state) {
    put_traced_report("Shop");
    assert_string_equal(
        browse(desktop, CASES("texts('h1')", "texts('#advice .card > *')", "texts('#advice code')",
                              "one('#advice .command button').click()", "getSelection().toString()",
                              "texts('#advice dt')", "one('#advice .card a').click()",
                              "document.activeElement.textContent", "texts('.details li')[0]",
                              "performance.getEntriesByType('resource').length")),
        "run | Map,KeepForever → DestroyOnRecovery. Apply it, then validate. | "
        "weir apply report.html -o plan.c,weir apply report.html -o plan.c --write | "
        "weir apply report.html -o plan.c | KeepForever: ,DestroyOnRecovery:  | Map | "
        "It was opened 4 times. One takes 879 KiB, and 1.00 ms to rebuild. | 0");
}

static void the_curve_has_only_steps_and_a_budget_can_be_picked(void **state) {
    const char *is_stairs = "[...one('#curve polyline').points].every((point, i, all) => "
                            "!i || point.x == all[i - 1].x || point.y == all[i - 1].y)";
    put_traced_report("Shop");
    assert_string_equal(
        browse(desktop,
               CASES(is_stairs, "texts('#curve text[class]')", "type('#amount', '150')",
                     "location.hash", RELOAD, "one('#amount').value", "texts('#cost')",
                     "texts('#picked .card a')", "texts('#picked code')[0]", "type('#step', '0')",
                     "texts('#picked .card a')", "back()", "texts('#picked .card a')")),
        "true | Today,Advice,By size alone | #budget=153600 | 150 | "
        "97.7 KiB: 97.7 KiB kept at most; 22 rebuilds in 22.0 ms. | Map,Shop | "
        "weir apply report.html --budget 100000 -o plan.c | Map,Shop,Bag | Map,Shop");
}

static void a_budget_that_was_not_worked_out_is_not_passed_off_as_one(void **state) {
    const Screen screens[] = {{.name = "A", .bytes = 9000, .instantiate_us = 900},
                              {.name = "B", .bytes = 9000, .instantiate_us = 900},
                              {0}};
    play_script((Script){screens, repeated("AAAAAAAAABBBBBB", 2), "run", NULL});
    assert_int_equal(weir("advise --trace run --budget 10000 --format html -o report.html"), 0);
    assert_string_equal(
        browse((Visit){.address = "report.html#budget=10001"},
               CASES("texts('#strategies tr').filter((row) => row.endsWith('the advice')).map("
                     "(row) => row.slice(0, 16))",
                     "texts('.candidates td[data-title=Target]')", "texts('#picked code')")),
        "A runtime budget | by budget,by budget | "
        "weir advise --trace run --format html -o report.html --budget 10001,"
        "weir apply report.html --budget 10000 -o plan.c --only A");
}

// A browser may refuse to change the address very often, as a held arrow key asks it to.
static void the_page_goes_on_while_its_address_is_refused(void **state) {
    put_traced_report("Shop");
    assert_string_equal(
        browse(desktop,
               CASES("type('#step', '1')",
                     "void (history.replaceState = () => { throw new Error('too often'); })",
                     "type('#step', '0')", "texts('#cost strong')",
                     "new Promise((done) => (history.replaceState = (_, __, to) => done(to)))")),
        "0 B:  | #budget=0");
}

static void a_budgets_safe_sources_come_first_and_the_rest_say_what_they_lack(void **state) {
    const Screen screens[] = {{.name = "A", .bytes = 9000, .instantiate_us = 900},
                              {.name = "B", .bytes = 9000, .instantiate_us = 900},
                              {0}};
    const char *route = repeated("AAAAAAAAABBBBBB", 2);
    play_script((Script){screens, route, "run", NULL});
    assert_int_equal(weir("advise --trace run --budget 10000 --format html -o report.html"), 0);
    assert_string_equal(browse(desktop, CASES("texts('#advice .card a')", "texts('#advice code')")),
                        "A,B | weir apply report.html -o plan.c --only A,"
                        "weir advise --trace run --format html -o report.html --budget 10000 "
                        "--trace rehearsal.json");
    play_script((Script){screens, TEXT("!%s", repeated("B", 12)), "rehearsal", NULL});
    assert_int_equal(
        weir("advise --trace run --trace rehearsal --budget 10000 --format html -o report.html"),
        0);
    assert_string_equal(
        browse(desktop, CASES("texts('#advice .card a')", "texts('#advice .good')",
                              "texts('#advice code')[1]")),
        "B,A | Apply the budget, then validate. | weir apply report.html -o plan.c --write");
}

static void its_table_is_the_terminals(void **state) {
    put_project_report();
    const char *shown =
        browse(desktop, CASES("[...document.querySelectorAll('.candidates tr')].map((row) => "
                              "[...row.cells].map((cell) => cell.textContent).join(' ') + '\\n')"
                              ".join('')"));
    assert_int_equal(weir("advise --all -o table"), 0);
    assert_int_equal(shell("sed '/^$/,$d' table | tr -s ' ' >rows"), 0);
    assert_string_equal(shown, contents("rows"));
    assert_contains(shown, "\nCard (Shop) 0 B 0 B 30 ");
    assert_contains(contents("table"), "event-leak at Assets/Leaky.cs:2 blocks 2 prefabs.");
}

static void blockers_are_grouped_and_red_and_problems_are_folded(void **state) {
    put_project_report();
    assert_string_equal(
        browse(desktop, CASES("texts('h1') == location.pathname.split('/').at(-2)",
                              "texts('#causes .card p')[0]", "texts('#causes a')",
                              "one('#causes a').click()",
                              "texts('.candidates .bad').map((text) => text.slice(0, 18))",
                              "getComputedStyle(one('.candidates .bad')).color",
                              "one('.candidates .bad abbr').title", "texts('.details dt')",
                              "texts('#problems summary')", "texts('#problems li').length",
                              "one('#problems summary').click()", "texts('#problems li').length")),
        "true | event-leak at Assets/Leaky.cs:2 blocks 2 of the candidates. | "
        "Card (Deck),Card (Shop) | "
        "NeedsCodeMigration,NeedsCodeMigration,Blocked by,event-leak at Asse | rgb(179, 38, 30) | "
        "Its code is not safe to destroy. Fix that before you change its policy. | "
        "Unreferenced: ,NeedsCodeMigration:  | 1 problem with the input | 0 | 1");
}

static void the_filter_finds_scripts_and_rules_and_says_why(void **state) {
    put_project_report();
    assert_string_equal(
        browse(desktop,
               CASES("names().length", "type('#filter', 'QUIET.cs')", "names()", "texts('.why')",
                     "texts('mark')", "type('#filter', 'event-leak (sh')", "names()",
                     "type('#filter', 'small8')", "names()", "type('#filter', 'nothing like it')",
                     "names().length", "texts('#empty p')[0].includes('Try fewer words')",
                     "one('#empty button').click()", "names().length",
                     "one('.candidates + p button:not([hidden])').click()", "names().length")),
        "10 | " LONG_NAME
        " | Script: Assets/Quiet.cs | Quiet.cs | Card (Shop) | Small8 | 0 | true | "
        "10 | 13");
}

static void a_long_table_waits_to_be_asked_for_but_any_row_has_an_address(void **state) {
    const char *events = "";
    for (int i = 0; i < 230; i++) {
        events = TEXT("%s%s", events, source_event(TEXT("S%d", i), "", "KeepForever", ""));
    }
    put_trace("run", events);
    assert_int_equal(weir("advise --trace run --format html -o report.html"), 0);
    assert_string_equal(browse((Visit){.address = "report.html#open=S229"},
                               CASES("texts('#shown')", "document.activeElement.textContent",
                                     "one('.candidates + p button').click()", "names().length")),
                        "201 of 230 | S229 | 230");
}

static void what_the_reader_chose_survives_reload_and_back(void **state) {
    put_project_report();
    assert_string_equal(
        browse(desktop, CASES("type('#filter', 'ca')", "type('#filter', 'card')",
                              ON_HEADING("Prefab", "click"), "one('[aria-expanded]').click()",
                              "location.hash", RELOAD, "names()", "one('#filter').value",
                              "texts('[aria-expanded=true]')", "back()", "texts('.details').length",
                              "back()", "names()", "back()", "names().length",
                              "one('#filter').value.length")),
        "#filter=card&sort=Prefab&open=Assets%2FDeck%2FCard.prefab | Card (Deck),Card (Shop) | "
        "card | Card (Deck) | 0 | Card (Shop),Card (Deck) | 10 | 0");
}

static void the_keyboard_sorts_and_opens_and_keeps_its_focus(void **state) {
    put_traced_report("Shop");
    assert_string_equal(
        browse(desktop, CASES("names()", ON_HEADING("Opens", "focus"), PRESS_ENTER, "names()",
                              PRESS_ENTER, "names()", "document.activeElement.textContent",
                              "one('[aria-sort=ascending]').textContent",
                              "one('[aria-expanded]').focus()", PRESS_ENTER,
                              "texts('.details').length", PRESS_ENTER, "texts('.details').length")),
        "Map,Shop,Bag | Bag,Shop,Map | Map,Shop,Bag | Opens | Opens | 1 | 0");
}

static void nothing_is_cut_off_on_a_phone(void **state) {
    put_traced_report(LONG_NAME);
    assert_string_equal(browse((Visit){.address = "report.html#budget=0", .width = 320},
                               CASES(OPEN_ALL, "texts('.details').length", CUT_OFF)),
                        "3 | ");
    put_project_report();
    assert_string_equal(browse((Visit){.address = "report.html", .width = 320},
                               CASES(OPEN_ALL, "texts('.details').length", CUT_OFF)),
                        "10 | ");
}

static void opening_a_row_on_a_phone_leaves_it_where_it_was(void **state) {
    put_project_report();
    assert_string_equal(
        browse((Visit){.address = "report.html#all=1", .width = 320},
               CASES("void (row = [...document.querySelectorAll('[aria-expanded]')].pop())",
                     "void row.scrollIntoView()", "void (y = row.getBoundingClientRect().y)",
                     "row.click()", "Math.abs(row.getBoundingClientRect().y - y) < 2",
                     "texts('.details').length")),
        "true | 1");
}

static void names_stay_text_in_the_light_and_the_dark(void **state) {
    const char *paper = "getComputedStyle(document.body).backgroundColor";
    put_traced_report(HOSTILE);
    assert_string_equal(
        browse((Visit){.address = "report.html#budget=0&filter=<img&sort=<b>", .is_dark = true},
               CASES(OPEN_ALL, "names()", "texts('#pools td')[0] == names()[0]",
                     "document.images.length", "document.title", paper, "one('#theme').click()",
                     paper)),
        "</script><img src=x onerror=\"document.title='run'\"><!-- | true | 0 | "
        "run: what to keep in memory | rgb(18, 23, 28) | rgb(255, 255, 255)");
}

static void a_report_with_nothing_in_it_says_what_to_try(void **state) {
    assert_int_equal(weir("advise --format html -o report.html"), 0);
    assert_string_equal(browse(desktop, CASES("texts('.lead')", "texts('code')", "texts('h2')")),
                        "No prefab is a candidate. --all looks at every prefab. | "
                        "weir advise . --format html -o report.html --all | What to do");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(it_opens_with_the_changes_and_commands_to_copy),
        TEST(the_curve_has_only_steps_and_a_budget_can_be_picked),
        TEST(a_budget_that_was_not_worked_out_is_not_passed_off_as_one),
        TEST(the_page_goes_on_while_its_address_is_refused),
        TEST(a_budgets_safe_sources_come_first_and_the_rest_say_what_they_lack),
        TEST(its_table_is_the_terminals),
        TEST(blockers_are_grouped_and_red_and_problems_are_folded),
        TEST(the_filter_finds_scripts_and_rules_and_says_why),
        TEST(a_long_table_waits_to_be_asked_for_but_any_row_has_an_address),
        TEST(what_the_reader_chose_survives_reload_and_back),
        TEST(the_keyboard_sorts_and_opens_and_keeps_its_focus),
        TEST(nothing_is_cut_off_on_a_phone),
        TEST(opening_a_row_on_a_phone_leaves_it_where_it_was),
        TEST(names_stay_text_in_the_light_and_the_dark),
        TEST(a_report_with_nothing_in_it_says_what_to_try),
    };
    return cmocka_run_group_tests(tests, NULL, close_browser);
}
