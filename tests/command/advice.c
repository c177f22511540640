// The advisor's decision, and the snapshots that inform it.
#include "run.h"

#define ROW "{\"prefabGuid\": \"%s\", \"activeInstances\": %d, \"queuedGameObjects\": 9}"
#define DECISION ".targetPolicy, .targetKeepCount, .migrationStatus"

static void put_screen(const char *name, int size, const char *fields, const char *more) {
    put_prefab(TEXT("%s.prefab", name), TEXT("%s%s%s", hierarchy(name, size),
                                             behaviour(12, 10, VIEW_ELEMENT, fields), more));
}

static void put_snapshot(const char *path, const char *time, const char *rows) {
    put_file(path, TEXT("{\"timestamp\": \"2027-01-02T%s\", \"poolEntries\": [%s]}", time, rows));
}

static void both_thresholds_are_inclusive(void **state) {
    put_screen("A", 49, "", "");
    put_screen("B", 50, "", "");
    put_screen("C", 149, "", "");
    put_screen("D", 150, "", "");
    advise("");
    assert_query(".entries[].targetPolicy", "Undetermined KeepN KeepN DestroyOnRecovery");
    assert_query(".schemaVersion, .dryRun, .hasRuntimeTelemetry", "5 true false");
    assert_entry("D", ".safeToApplyAutomatically, .retainedBytes, .runtimeActiveInstances",
                 "false null null");
    assert_int_equal(weir("advise"), 0);
    assert_true(strstr(out, "\nD ") && strstr(out, "\nD ") < strstr(out, "\nB "));
}

static void of_prefabs_that_weigh_the_same_the_unreferenced_come_last(void **state) {
    put_prefab("Lost.prefab", hierarchy("Lost", 30));
    put_prefab("Resources/Used.prefab", hierarchy("Used", 3));
    assert_int_equal(weir("advise"), 0);
    assert_true(strstr(out, "\nUsed ") && strstr(out, "\nUsed ") < strstr(out, "\nLost "));
}

static void uniques_stay_pinned_and_chosen_policies_stay(void **state) {
    put_screen("Unique", 150, "  IsUnique: 1\n", "");
    put_screen("Chosen", 150, "  recoveryPolicy: 1\n  recoveryKeepCount: 3\n", "");
    advise("");
    assert_entry("Unique", DECISION, "KeepForever 0 Pinned");
    assert_entry("Chosen", DECISION, "KeepN 3 NeedsRuntimeValidation");
}

static void an_owners_blocker_changes_the_status_alone(void **state) {
    put_asset("Owner.cs",
              "class Owner : ViewElementBehaviour {\nvoid Start() { Game.Over += Start; } }");
    put_asset("Helper.cs", "class Helper : MonoBehaviour { void Start() { Game.Over += Start; } }");
    put_screen("Blocked", 150, "", behaviour(13, 10, guid_of("Owner.cs"), ""));
    put_screen("Free", 150, "", behaviour(13, 10, guid_of("Helper.cs"), ""));
    advise("");
    assert_entry("Blocked", DECISION ", .classification",
                 "DestroyOnRecovery 0 NeedsCodeMigration NeedsEventCleanup");
    assert_entry("Blocked", ".signalEvidence[] | .signalType, .scriptPath, .lines",
                 "EventAdd Assets/Owner.cs 2");
    assert_entry("Free", DECISION ", .supportingFindings[].rule",
                 "DestroyOnRecovery 0 NeedsRuntimeEvidence event-leak");
}

static void snapshots_merge_in_time_order(void **state) {
    put_screen("Cell", 3, "", "");
    put_snapshot("early", "17:00:00+08:00", TEXT(ROW, guid_of("Cell.prefab"), 12));
    put_snapshot("middle", "09:30:00Z", TEXT(ROW, guid_of("Cell.prefab"), 4));
    put_snapshot("late", "10:00:00Z", "");
    advise("--snapshot late --snapshot middle --snapshot early --snapshot ./early");
    assert_entry("Cell", ".runtimeObservations[].activeInstances", "12 4");
    assert_entry("Cell", ".runtimeMissingAfterObservation, .runtimeQueuedGameObjects, .gameObjects",
                 "true 9 3");
    assert_entry("Cell", ".targetPolicy, .targetKeepCount", "KeepN 12");
}

static void a_name_matches_only_if_it_is_unique(void **state) {
    put_screen("ByPath", 1, "", "");
    put_screen("ByName", 1, "", "");
    put_screen("Twin", 1, "", "");
    put_prefab("Twin2.prefab", hierarchy("Twin", 1));
    put_snapshot("seen", "10:00:00Z",
                 "{\"prefabPath\": \"Assets/ByPath.prefab\"}, {\"sourceName\": \"ByName(Clone)\"}, "
                 "{\"sourceName\": \"Twin\"}");
    advise("--snapshot seen");
    assert_query(".entries[] | .runtimeObserved, .runtimeMatchedByStableIdentity",
                 "true false true true false false false false");
}

static void a_timestamp_may_have_a_space(void **state) {
    put_file("spaced", "{\"timestamp\": \"2027-01-02 09:30:00\", \"poolEntries\": []}");
    put_snapshot("earlier", "09:29:59Z", "");
    advise("--snapshot spaced --snapshot earlier");
    assert_query(".runtimeSnapshots[].sourcePath", "earlier spaced");
}

static void a_snapshot_of_another_project_is_pointed_out(void **state) {
    put_screen("Cell", 1, "", "");
    put_snapshot("other", "10:00:00Z", "{\"sourceName\": \"Tile\"}, {\"sourceName\": \"\"}");
    advise("--snapshot other");
    assert_contains(err, "other: none of its rows matches");
}

static void a_bad_snapshot_is_refused_with_its_cause(void **state) {
    put_snapshot("negative", "10:00:00Z", "{\"sourceName\": \"A\", \"activeInstances\": -1}");
    put_snapshot("undated", "noon", "");
    put_file("cut", "{\n\"poolEntries\": [");
    assert_int_equal(weir("advise --snapshot negative"), 2);
    assert_contains(err, "poolEntries[0].activeInstances");
    assert_int_equal(weir("advise --snapshot undated"), 2);
    assert_contains(err, "timestamp");
    assert_int_equal(weir("advise --snapshot cut"), 2);
    assert_contains(err, "cut:2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(both_thresholds_are_inclusive),
        TEST(of_prefabs_that_weigh_the_same_the_unreferenced_come_last),
        TEST(uniques_stay_pinned_and_chosen_policies_stay),
        TEST(an_owners_blocker_changes_the_status_alone),
        TEST(snapshots_merge_in_time_order),
        TEST(a_name_matches_only_if_it_is_unique),
        TEST(a_timestamp_may_have_a_space),
        TEST(a_snapshot_of_another_project_is_pointed_out),
        TEST(a_bad_snapshot_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
