// Plays games on the package under Mono, against stand-ins for Unity, and takes them round the
// loop.
#include "mono.h"

#include <unistd.h>

#define POLICIES "Assets/weir-policies.json"
#define EDITOR_TRACE "Logs/weir/play.json"
#define PLAYER_TRACE "weir/play.json"

#define in_editor(arguments) assert_int_equal(mono("editor/game.exe", arguments), 0)
#define in_player(arguments) assert_int_equal(mono("player/game.exe", arguments), 0)

static void put_prefabs(void) {
    const char *names[] = {"Shop", "Map", "Bullet", "Old/Bullet", "Twin", "Old/Twin"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        put_prefab(TEXT("%s.prefab", names[i]), hierarchy(names[i], 3));
    }
}

// Queries then see this file.
static void look_at(const char *path) {
    put_file("out", contents(path));
}

static const char *row(const char *prefab, const char *fields) {
    return TEXT("{\"prefabGuid\": \"%s\", %s}", guid_of(TEXT("%s.prefab", prefab)), fields);
}

static const char *policies(const char *rows) {
    return TEXT("{\"weirPoliciesVersion\": 1, \"policies\": [%s]}", rows);
}

static void package_is_whole(void **state) {
    assert_int_equal(shell("cp '" PACKAGE "/package.json' out"), 0);
    assert_query(".version", VERSION);
    assert_int_equal(shell(TEXT("test -d '%s/%s'", PACKAGE, query(".samples[].path"))), 0);
    assert_int_equal(shell("cp '" PACKAGE "/Runtime/Weir.Recorder.asmdef' out"), 0);
    assert_query(".noEngineReferences", "true");

    // Unity ignores a file with no .meta in a package from git.
    assert_int_equal(shell("find '" PACKAGE
                           "' -mindepth 1 -name '*~' -prune -o ! -name '*.meta' -exec "
                           "sh -c 'grep ^guid: \"$0.meta\" || echo missing' {} ';' | jq -R . | "
                           "jq -s . >out"),
                     0);
    assert_query("length == (unique | length), all(test(\"^guid: [0-9a-f]{32}$\"))", "true true");
}

static void the_package_and_the_manuals_code_add_no_finding_to_a_project(void **state) {
    assert_int_equal(shell("mkdir Packages && cp -R '" PACKAGE "' Packages/org.weir.recorder"), 0);
    put_asset("Bullet.cs", contents(PROGRAMS "/snippets/snippet1.cs"));
    put_asset("TracedPool.cs", contents(PROGRAMS "/snippets/snippet2.cs"));
    verify("");
    assert_query(".findings[].message, .errors[], .components >= 2", "true");
}

// A package from git is not in a fresh checkout.
static void a_despawn_is_no_escape_whether_or_not_the_package_is_there(void **state) {
    put_asset("Bullet.cs", contents(PROGRAMS "/snippets/snippet1.cs"));
    put_prefab("Bullet.prefab",
               TEXT("%s%s", hierarchy("Bullet", 1), behaviour(12, 10, guid_of("Bullet.cs"), "")));
    for (int i = 0; i < 2; i++) {
        advise(".");
        assert_entry("Bullet", ".escapes[].message, .unresolvedScripts", "0");
        assert_int_equal(shell("mkdir -p Packages && cp -R '" PACKAGE "' Packages/weir"), 0);
    }
}

static void spawn_and_despawn_stand_in_for_instantiate_and_destroy(void **state) {
    in_editor("Spawning");
}

static void advice_makes_the_second_run_instantiate_less(void **state) {
    put_prefabs();
    in_editor("Shooter.Play");
    assert_string_equal(out, "45");
    assert_contains(err, EDITOR_TRACE);
    advise(". --trace " EDITOR_TRACE " --budget 1M");
    assert_string_equal(err, "");
    assert_entry("Bullet", ".openCount, .currentPolicy", "40 DestroyOnRecovery");
    put_file("report", out);
    assert_int_equal(weir("apply report --project . --only Assets/Bullet.prefab --write"), 0);
    look_at(POLICIES);
    assert_query(".policies[] | select(.sourceName == \"Bullet\") | .prewarm", "4");

    in_editor("Shooter.Play");
    assert_string_equal(out, "9");
    assert_int_equal(access("Logs/weir/play-prev.json", F_OK), 0);
    advise(". --trace " EDITOR_TRACE " --budget 1M");
    assert_entry("Bullet", ".openCount, .changesPolicy", "40 false");

    // A release build follows the policy too, records nothing, and leaves the project as it was.
    in_editor("Shooter.Build");
    assert_int_not_equal(access("Assets/WeirBaked", F_OK), 0);
    in_player("Shooter.Play");
    assert_string_equal(out, "9");
    assert_string_equal(err, "");
    assert_int_not_equal(access("weir", F_OK), 0);

    assert_int_equal(weir("rollback weir-manifest.json"), 0);
    in_editor("Shooter.Play");
    assert_string_equal(out, "45");
}

// With no row, the package destroys. So KeepForever must stay in the file, though it is C's
// default.
static void a_later_apply_keeps_what_is_pooled(void **state) {
    put_prefabs();
    put_file(
        POLICIES,
        policies(TEXT("%s, %s", row("Bullet", "\"policy\": \"KeepForever\", \"prewarm\": 4"),
                      row("Shop", "\"policy\": \"KeepN\", \"keepCount\": 1, \"prewarm\": 1"))));
    in_editor("Shooter.Play");
    advise(". --trace " EDITOR_TRACE " --budget 4K");
    assert_int_equal(
        shell("jq '(.entries[] | select(.sourceName == \"Bullet\") | .targetPolicy) = "
              "\"KeepForever\" | (.entries[] | select(.sourceName == \"Shop\")) += "
              "{targetPolicy: \"DestroyOnRecovery\", migrationStatus: \"ReadyToApply\", "
              "safeToApplyAutomatically: true}' out >report"),
        0);
    assert_int_equal(weir("apply report --project . --write"), 0);
    look_at(POLICIES);
    assert_query(".policies | sort_by(.sourceName)[] | .policy, .prewarm",
                 "KeepForever 4 DestroyOnRecovery null");
}

static void a_device_trace_matches_its_prefabs(void **state) {
    put_prefabs();
    put_file(POLICIES, policies(row("Twin", "\"policy\": \"KeepForever\"")));
    in_editor("Shooter.Build development");
    assert_contains(err, "Assets/Twin.prefab and Assets/Old/Twin.prefab have the same name");
    const char *sources = ".[] | select(.cat == \"source\") | .args.guid + \";\"";
    const char *bullets = TEXT("%s; %s;", guid_of("Bullet.prefab"), guid_of("Old/Bullet.prefab"));
    in_player("Shooter.Namesakes");
    look_at(PLAYER_TRACE);
    assert_query(sources, TEXT("%s ; ; ;", bullets));
    in_editor("Shooter.Namesakes");
    look_at(EDITOR_TRACE);
    assert_query(sources, TEXT("%s %s; %s; ; ;", bullets, guid_of("Twin.prefab"),
                               guid_of("Old/Twin.prefab")));
}

static void a_suspended_game_leaves_a_whole_trace(void **state) {
    put_prefabs();
    in_editor("Shooter.Build development");
    assert_int_equal(mono("player/game.exe", "Shooter.Suspended"), 128 + SIGKILL);
    advise(". --trace " PLAYER_TRACE);
    assert_query(".traces[] | .cutOff, .watchedLeaks", "false true");
    assert_entry("Shop", ".openCount", "7");
    assert_int_equal(mono("player/game.exe", "Shooter.Suspended resumed"), 128 + SIGKILL);
    advise(". --trace " PLAYER_TRACE);
    assert_query(".traces[].cutOff", "true");
}

static void a_rehearsal_gives_evidence_for_a_pooled_prefab(void **state) {
    put_prefabs();
    put_file(POLICIES, policies(row("Bullet", "\"policy\": \"KeepForever\"")));
    in_editor("Shooter.Play");
    advise(". --trace " EDITOR_TRACE);
    assert_entry("Bullet", ".measured.survivedRebuild", "false");
    in_editor("Shooter.Rehearse");
    assert_string_equal(out, "45");
    advise(". --trace " EDITOR_TRACE " --trace Logs/weir/rehearsal.json");
    assert_query(".traces[].rehearsal", "false true");
    assert_entry("Bullet", ".measured.survivedRebuild, .currentPolicy", "true KeepForever");
    in_editor("Shooter.Play -weir-rehearsal");
    assert_string_equal(out, "45");
}

static void instances_that_stay_reachable_are_a_finding_that_names_the_source(void **state) {
    in_editor("Leaks.OfEachKind");
    look_at(EDITOR_TRACE);
    assert_query(".[] | select(.args.check == \"leak\") | .name", "Always ByTheScene Seldom");
    advise("--trace " EDITOR_TRACE);
    assert_query("[.entries[] | select(.measured.survivedRebuild) | .sourceName] | sort",
                 "Clean Latest");
    assert_query("[.entries[] | select(.safetyBlockers != []) | .sourceName] | sort",
                 "Always ByTheScene Seldom");
}

static void the_package_keeps_no_prefab_loaded(void **state) {
    in_editor("Leaks.ThePackageDoesNotHoldAPrefab");
}

static int validate_shop(const char *folder) {
    return weir(TEXT("validate Shop %s/snapshot-?.json --trace %s/play.json --max-bytes 1MiB "
                     "--max-reopen-ms 1000000 --content-ok",
                     folder, folder));
}

static void its_snapshots_validate_a_policy(void **state) {
    put_prefabs();
    in_editor("Shooter.Snapshots");
    assert_int_equal(validate_shop("Logs/weir"), 0);
    assert_contains(out, "Validated");
    put_file(POLICIES, policies(row("Shop", "\"policy\": \"KeepN\", \"keepCount\": 1")));
    in_editor("Shooter.Snapshots");
    assert_int_equal(validate_shop("Logs/weir"), 0);
    assert_contains(out, "Shop is KeepN(1), and has 1 queued");
    assert_contains(out, "Validated");
    look_at(EDITOR_TRACE);
    assert_query(".[] | select(.cat == \"cost\") | .args.kind", "activate added added");
}

static void its_snapshots_show_each_fault(void **state) {
    const char *cases[][2] = {{"forgetful", "Shop grew from 1 to 2 active"},
                              {"strays", "2 owner-bound Twin are in the global pool"},
                              {"counted unreleased", "Shop has 2 valid handles at the reopen"},
                              {"noisy", "2 errors"}};
    put_prefabs();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        in_editor(TEXT("Shooter.Snapshots %s", cases[i][0]));
        assert_int_equal(validate_shop("Logs/weir"), 1);
        assert_contains(out, cases[i][1]);
    }
}

static void a_game_with_addressables_must_count_its_handles(void **state) {
    put_prefabs();
    in_editor("Shooter.Build development");
    in_player("Shooter.Snapshots");
    assert_int_equal(validate_shop("weir"), 0);
    assert_contains(out, "does not count asset handles");
    assert_contains(out, "Incomplete");
    in_player("Shooter.Snapshots counted");
    assert_int_equal(validate_shop("weir"), 0);
    assert_contains(out, "Validated");
    advise(". --trace " PLAYER_TRACE " --snapshot weir/snapshot-2.json");
    assert_entry("Shop", ".validHandleCount, .duplicateValidHandleCount", "1 0");
}

static void a_policy_file_of_the_first_release_is_followed_however_it_is_saved(void **state) {
    const char *saves[] = {"cat", "sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/'", "iconv -t UTF-16",
                           "sed 's/bbbb/BBBB/g; s/\"keepCount/\"why\": [{}], &/'"};
    put_file("Assets/Bullet.prefab.meta", "\nguid: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb\n");
    for (size_t i = 0; i < COUNT_OF(saves); i++) {
        assert_int_equal(shell(TEXT("sed s/DestroyOnRecovery/KeepForever/ '%s' | %s >" POLICIES,
                                    PACKAGE "/../tests/command/released/policies.json", saves[i])),
                         0);
        in_editor("Shooter.Play");
        assert_string_equal(out, "9");
    }
}

static void a_bad_policy_file_pools_nothing_and_fails_the_build(void **state) {
    put_prefabs();
    const char *kept = row("Bullet", "\"policy\": \"KeepForever\"");
    const char *cases[][2] = {
        {TEXT("<<<<<<< ours\n%s", policies(kept)), "JSON"},
        {"{\"weirPoliciesVersion\": 2}", "weirPoliciesVersion is not 1"},
        {policies(TEXT("%s, %s", kept, kept)), "is listed twice"},
        {policies(TEXT("%s, {}", kept)), "has no prefabGuid"},
        {policies(row("Bullet", "\"policy\": \"Keep\"")), "unknown policy \"Keep\""},
        {policies(row("Bullet", "\"policy\": \"KeepN\", \"keepCount\": -1")), "negative count"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_file(POLICIES, cases[i][0]);
        in_editor("Shooter.Play");
        assert_string_equal(out, "45");
        assert_contains(err, cases[i][1]);
    }
    in_editor("Shooter.Build");
    assert_contains(out, "failed: weir: " POLICIES " cannot be used");
}

static void a_trace_that_cannot_be_written_does_not_stop_the_game(void **state) {
    put_file("Logs", "");
    in_editor("Shooter.Play");
    assert_string_equal(out, "45");
    assert_contains(err, "Warning: weir: cannot write");
}

static void check_view_game(const char *program, const char *trace) {
    put_prefabs();
    assert_int_equal(mono(program, "ViewGame.Play first second"), 0);
    advise(TEXT(". --trace %s", trace));
    assert_query(".traces[].findings", "1");
    assert_contains(err, "console-error");

    assert_int_equal(mono(program, "ViewGame.Play"), 0);
    advise(TEXT(". --trace %s --budget 10K", trace));
    assert_entry("Map", ".openCount, .recoveryCount, .currentPolicy", "6 6 DestroyOnRecovery");
    assert_entry("Bullet", ".openCount, .currentPolicy, .currentKeepCount", "15 KeepN 2");
    assert_query(".traces[] | .checksOn, .findings, .cutOff", "true 0 false");

    // Its 20 nodes and its three rows, at 1 KiB each, are over the budget.
    assert_entry("Shop", ".openCount, .retainedBytes / 1024", "40 23");
    assert_entry("Shop", ".currentPolicy, .targetPolicy", "KeepForever DestroyOnRecovery");

    // The toast has no owner above it, and skips its policy all the same.
    assert_query(".entries[] | select(.sourceName == \"Toast\") | .retainedBytes", "1024");
    assert_query(".entries[] | select(.sourceName == \"Hud\") | .migrationStatus", "Pinned");
    assert_query("[.entries[].sourceName | select(startswith(\"Hud\"))]", "Hud Hud (2)");
}

static void the_sample_and_a_joined_pool_lead_to_advice(void **state) {
    check_view_game("editor/game.exe", EDITOR_TRACE);
}

static void code_from_the_first_manual_still_leads_to_advice(void **state) {
    check_view_game("released/game.exe", "weir-trace.json");
    assert_int_not_equal(access("Logs", F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(package_is_whole),
        TEST(the_package_and_the_manuals_code_add_no_finding_to_a_project),
        TEST(a_despawn_is_no_escape_whether_or_not_the_package_is_there),
        TEST(spawn_and_despawn_stand_in_for_instantiate_and_destroy),
        TEST(advice_makes_the_second_run_instantiate_less),
        TEST(a_later_apply_keeps_what_is_pooled),
        TEST(a_device_trace_matches_its_prefabs),
        TEST(a_suspended_game_leaves_a_whole_trace),
        TEST(a_rehearsal_gives_evidence_for_a_pooled_prefab),
        TEST(instances_that_stay_reachable_are_a_finding_that_names_the_source),
        TEST(the_package_keeps_no_prefab_loaded),
        TEST(its_snapshots_validate_a_policy),
        TEST(its_snapshots_show_each_fault),
        TEST(a_game_with_addressables_must_count_its_handles),
        TEST(a_policy_file_of_the_first_release_is_followed_however_it_is_saved),
        TEST(a_bad_policy_file_pools_nothing_and_fails_the_build),
        TEST(a_trace_that_cannot_be_written_does_not_stop_the_game),
        TEST(the_sample_and_a_joined_pool_lead_to_advice),
        TEST(code_from_the_first_manual_still_leads_to_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
