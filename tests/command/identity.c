// The one rule that says which source or prefab is meant, and each input that goes by it.
#include "tracing.h"

#include "model/identity.h"

static IdentityIndex known(void) {
    static const Identity identities[] = {{"aa", "Shop/Card.prefab", "Card"},
                                          {"bb", "Deck/Card.prefab", "Card"},
                                          {"cc", "Map.prefab", "Map"},
                                          {"", "", "Toast"},
                                          {"dd", "", "Row"},
                                          {"dd", "", "Wide row"},
                                          {"ee", "Bag.prefab", "Bag"},
                                          {"", "", "Bag"},
                                          {"", "Loose.prefab", ""}};
    IdentityIndex index = {0};
    for (size_t i = 0; i < COUNT_OF(identities); i++) {
        add_identity(&scratch, &index, identities[i]);
    }
    return index;
}

static const char *described(IdentityMatch match) {
    static const char *const kinds[] = {"none", "loose", "name", "stable"};
    return match.kind ? TEXT("%s %zu", kinds[match.kind], match.number) : "none";
}

static void the_first_of_guid_path_and_name_that_both_have_decides(void **state) {
    const struct {
        Identity wanted;
        const char *match;
    } cases[] = {
        {{"bb", "Map.prefab", "Toast"}, "stable 1"},
        {{"", "Map.prefab", "Toast"}, "stable 2"},
        {{"ff", "Loose.prefab", "Map"}, "stable 8"},
        {{"", "", "Map"}, "name 2"},
        {{"ff", "Toast.prefab", "Toast"}, "name 3"},
        {{"ff", "Map.prefab", "Map"}, "none"},
        {{"", "Other/Map.prefab", "Map"}, "none"},
        {{"", "", "map"}, "none"},
        {{"", "", "Card"}, "none"},
        {{"", "", "Bag"}, "name 7"},
        {{"dd", "", "Wide row"}, "stable 5"},
        {{"dd", "", "Renamed"}, "stable 4"},
        {{"", "", ""}, "name 8"},
        {{"", "", NULL}, "none"},
    };
    IdentityIndex index = known();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(described(match_identity(&index, cases[i].wanted)), cases[i].match);
    }
}

static void what_is_typed_gets_all_that_fit_it_best(void **state) {
    const char *const cases[][2] = {
        {"BB", "stable 1;"},        {".\\Deck\\Card.prefab", "stable 1;"},
        {"Card", "name 0;name 1;"}, {"toast", "loose 3;"},
        {"Loose", "loose 8;"},      {"Inn", ""}};
    IdentityIndex index = known();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        IdentityMatches matches = match_typed(&scratch, &index, cases[i][0]);
        const char *all = "";
        EACH(match, &matches) {
            all = TEXT("%s%s;", all, described(*match));
        }
        assert_string_equal(all, cases[i][1]);
    }
}

static void traces_join_a_source_by_its_guid_and_then_its_name(void **state) {
    put_trace("first",
              TEXT("%s%s%s", used("Shop", "AA", 1, 9, 1000, false),
                   used("Card", "bb", 2, 9, 1000, false), used("Map", "", 3, 9, 1000, false)));
    put_trace("second",
              TEXT("%s%s%s", used("Store", "aa", 10, 9, 1000, false),
                   used("Card", "cc", 20, 9, 1000, false), used("Map", "dd", 30, 9, 1000, false)));
    put_trace("third", used("Card", "", 100, 9, 1000, false));
    advise("--trace first --trace second --trace third");
    assert_query(".entries[] | .sourceName, .openCount", "Store 11 Card 2 Map 33 Card 20 Card 100");
}

static void two_sources_of_one_prefab_stay_apart_in_traces_and_reports(void **state) {
    put_trace("run", TEXT("%s%s", used("Row", "aa", 9, 100, 1000, false),
                          used("Wide row", "aa", 2, 5000, 1000, false)));
    put_trace("again", TEXT("%s%s", used("Wide row", "aa", 2, 5000, 1000, false),
                            used("Row", "aa", 9, 100, 1000, false)));
    advise("--trace run --trace again --budget 100");
    assert_query(".entries[] | .openCount, .targetPolicy", "18 KeepForever 4 DestroyOnRecovery");
    put_file("report", out);
    assert_int_equal(weir("replay again --report report --format json"), 0);
    assert_query(".peakIdleBytes, .rebuilds", "100 1");
}

static void a_name_that_two_prefabs_have_is_a_source_of_its_own(void **state) {
    put_prefab("Shop/Card.prefab", hierarchy("Card", 2));
    put_prefab("Deck/Card.prefab", hierarchy("Card", 2));
    put_trace("run", used("Card", "", 5, 100, 1000, false));
    advise(". --trace run --budget 0");
    assert_query(".entries[].openCount", "null null 5");
    put_file("report", out);
    assert_int_equal(weir("replay run --report report --format json"), 0);
    assert_query(".rebuilds", "4");
}

static void a_snapshots_guid_is_set_aside_only_if_the_project_lacks_it(void **state) {
    const char *row = "{\"timestamp\": \"2027-01-02T10:00:00Z\", \"poolEntries\": "
                      "[{\"sourceName\": \"Card\", \"prefabGuid\": \"";
    put_prefab("Card.prefab", hierarchy("Card", 2));
    put_asset("Other.cs", "");
    put_file("gone", TEXT("%s%s\"}]}", row, guid_of("Gone.prefab")));
    put_file("other", TEXT("%s%s\"}]}", row, guid_of("Other.cs")));
    advise("--snapshot gone");
    assert_entry("Card", ".runtimeObserved, .runtimeMatchedByStableIdentity", "true false");
    advise("--snapshot other");
    assert_entry("Card", ".runtimeObserved", "false");
}

static void validation_follows_a_source_through_rows_that_lack_its_guid(void **state) {
    for (int stage = 0; stage < 5; stage++) {
        put_file(
            TEXT("%d", stage),
            TEXT("{\"timestamp\": \"2027-01-02T10:00:0%dZ\", \"poolEntries\": [{\"sourceName\": "
                 "\"Shop\", \"prefabGuid\": \"%s\", \"activeInstances\": %d, \"queuedInstances\": "
                 "%d, \"recoveryPolicy\": \"DestroyOnRecovery\"}]}",
                 stage, stage % 2 ? "aa" : "", stage % 2, stage == 2));
    }
    assert_int_equal(weir("validate aa 0 1 2 3 4"), 1);
    assert_contains(out, "Shop is DestroyOnRecovery, but has 1 queued");
}

static void a_pool_that_is_named_exactly_is_taken_without_a_source_that_is_not(void **state) {
    put_trace("run", TEXT("%s%s", used("Sparks", "", 5, 100, 1000, false),
                          event("C", "pool", "sparks", ",\"args\":{\"peak\":8}")));
    advise("--trace run --budget 0 -o report");
    assert_int_equal(weir("apply report -o plan.c --only sparks"), 0);
    assert_contains(out, "sparks  prewarm 9");
    assert_null(strstr(out, "->"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_first_of_guid_path_and_name_that_both_have_decides),
        TEST(what_is_typed_gets_all_that_fit_it_best),
        TEST(traces_join_a_source_by_its_guid_and_then_its_name),
        TEST(two_sources_of_one_prefab_stay_apart_in_traces_and_reports),
        TEST(a_name_that_two_prefabs_have_is_a_source_of_its_own),
        TEST(a_snapshots_guid_is_set_aside_only_if_the_project_lacks_it),
        TEST(validation_follows_a_source_through_rows_that_lack_its_guid),
        TEST(a_pool_that_is_named_exactly_is_taken_without_a_source_that_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
