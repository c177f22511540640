// weir apply and weir rollback on Unity projects.
#include "tracing.h"
#include "wine.h"

#include <sys/stat.h>
#include <unistd.h>

#define FIELDS "  recoveryPolicy: 0\n  recoveryKeepCount: 1\n"
#define DESTROYING "  recoveryPolicy: 2\n  recoveryKeepCount: 0\n"
#define WRITE "apply report --project . --write"
#define LEAKY "class Leaky : ViewElementBehaviour { void Start() { Game.Over += Start; } }"

static const char *screen(const char *name, const char *fields) {
    return TEXT("%s%s%s", object(10, 0, name), behaviour(12, 10, VIEW_ELEMENT, fields),
                object(20, 10, "Child"));
}

// A variant's own name for the root GameObject of its base, with a script added there.
static const char *added_script(const char *base, const char *script) {
    return TEXT("--- !u!1 &77 stripped\nGameObject:\n  m_CorrespondingSourceObject: {fileID: 10, "
                "guid: %s, type: 3}\n"
                "  m_PrefabInstance: {fileID: 500}\n%s",
                guid_of(base), behaviour(78, 77, guid_of(script), ""));
}

// Writes a report in which each of these prefabs, a letter each, is to be destroyed.
static void advise_on(const char *letters) {
    const char *events = "";
    for (; *letters; letters++) {
        const char *name = TEXT("%c", *letters);
        events =
            TEXT("%s%s", events, used(name, guid_of(TEXT("%s.prefab", name)), 6, 100, 10, false));
    }
    put_trace("run", events);
    advise(". --trace run --budget 0 -o report");
    assert_int_equal(shell("rm -rf Before && cp -rp Assets Before"), 0);
}

static void assert_unchanged(void) {
    assert_int_equal(shell("diff -r -x '*.tmp' Assets Before"), 0);
}

static void assert_apply_refused(const char *options, const char *cause) {
    assert_int_equal(shell("rm -rf Before && cp -rp Assets Before"), 0);
    assert_int_equal(weir(TEXT(WRITE " %s", options)), 1);
    assert_contains(err, cause);
    assert_unchanged();
    assert_int_equal(access("weir-manifest.json", F_OK), -1);
}

static void it_sets_two_fields_and_rollback_restores_every_byte(void **state) {
    const char *crlf = "\r\n";
    put_prefab("A.prefab", screen("A", FIELDS "  after: 'x\n\n'\n"));
    put_prefab("B.prefab", screen("B", "  IsUnique: 0\n"));
    put_asset("C.prefab", TEXT("\xEF\xBB\xBF%s",
                               with_line_ends_of(&scratch, crlf,
                                                 TEXT("%s%s", UNITY_HEADER,
                                                      screen("C", "  recoveryPolicy: 0\n")))));
    put_prefab("D.prefab",
               TEXT("%s%s", object(10, 0, "D"), behaviour(12, 10, VIEW_ELEMENT, "  IsUnique: 0")));
    assert_int_equal(chmod("Assets/A.prefab", 0640), 0);
    advise_on("ABCD");
    assert_int_equal(weir("apply report --project ."), 0);
    assert_contains(out, "dry run");
    assert_unchanged();

    assert_int_equal(weir(WRITE), 0);
    assert_string_equal(contents("Assets/A.prefab"),
                        TEXT("%s%s", UNITY_HEADER, screen("A", DESTROYING "  after: 'x\n\n'\n")));
    assert_string_equal(contents("Assets/B.prefab"),
                        TEXT("%s%s", UNITY_HEADER, screen("B", "  IsUnique: 0\n" DESTROYING)));
    assert_string_equal(contents("Assets/C.prefab"),
                        TEXT("\xEF\xBB\xBF%s", with_line_ends_of(&scratch, crlf,
                                                                 TEXT("%s%s", UNITY_HEADER,
                                                                      screen("C", DESTROYING)))));
    // Wine turns a mode into an access list and back, which keeps only who has no access.
    assert_int_equal(
        shell(TEXT("stat -c %%a Assets/A.prefab | grep -qx %s", is_under_wine() ? "..0" : "640")),
        0);
    advise("");
    assert_query("[.entries[].currentPolicy] | unique", "DestroyOnRecovery");
    assert_int_equal(weir(WRITE), 1);

    assert_int_equal(shell("mkdir Moved && mv Assets weir-manifest.json Moved"), 0);
    assert_int_equal(weir("rollback Moved/weir-manifest.json"), 0);
    assert_int_equal(weir("rollback Moved/weir-manifest.json"), 0);
    assert_int_equal(rename("Moved/Assets", "Assets"), 0);
    assert_unchanged();
}

static void a_variant_gets_overrides_and_its_base_is_left_alone(void **state) {
    put_prefab("Base.prefab", screen("Base", FIELDS));
    put_prefab("V.prefab", instance(500, 0, "Base.prefab", "    m_Modifications: []\n"));
    put_prefab("W.prefab",
               instance(600, 0, "Base.prefab", override(12, "Base.prefab", "recoveryPolicy", "0")));
    put_prefab("Middle.prefab",
               instance(700, 0, "Base.prefab", override(10, "Base.prefab", "m_Name", "Middle")));
    put_prefab("X.prefab", instance(9000, 0, "Middle.prefab", "    m_Modifications: []\n"));
    advise_on("VWX");
    assert_int_equal(weir(WRITE), 0);
    advise("");
    assert_query(".entries[].currentPolicy",
                 "KeepForever KeepForever DestroyOnRecovery DestroyOnRecovery DestroyOnRecovery");
    assert_int_equal(shell("test $(grep -c recoveryPolicy Assets/W.prefab) = 1"), 0);
    assert_contains(contents("Assets/X.prefab"),
                    TEXT("    - target: {fileID: %d, guid: %s, type: 3}\n      propertyPath: "
                         "recoveryPolicy\n      value: 2\n",
                         700 ^ 12, guid_of("Middle.prefab")));
}

static void a_change_that_a_blocked_or_pinned_variant_would_inherit_is_refused(void **state) {
    put_asset("Leaky.cs", LEAKY);
    put_prefab("A.prefab", screen("A", FIELDS));
    advise_on("A");
    put_prefab("V.prefab", instance(500, 0, "A.prefab", override(12, "A.prefab", "IsUnique", "1")));
    assert_apply_refused("", "Assets/V.prefab would inherit DestroyOnRecovery, but is pinned");
    put_prefab("V.prefab", TEXT("%s%s", instance(500, 0, "A.prefab", ""),
                                added_script("A.prefab", "Leaky.cs")));
    assert_apply_refused("", "but is blocked by event-leak");
    put_prefab("V.prefab",
               TEXT("%s%s",
                    instance(500, 0, "A.prefab", override(12, "A.prefab", "recoveryPolicy", "0")),
                    added_script("A.prefab", "Leaky.cs")));
    put_prefab("W.prefab", instance(500, 0, "A.prefab", ""));
    assert_int_equal(weir(WRITE), 0);
    assert_contains(out, "The variant Assets/W.prefab, which no trace has, inherits");
}

static void a_variant_that_was_measured_keeps_its_own_policy(void **state) {
    put_prefab("A.prefab", screen("A", FIELDS));
    put_prefab("V.prefab", instance(500, 0, "A.prefab", "    m_Modifications: []\n"));
    put_prefab("W.prefab", instance(9000, 0, "V.prefab", "    m_Modifications: []\n"));
    advise_on("AV");
    assert_int_equal(weir(WRITE " --only Assets/A.prefab"), 0);
    assert_contains(out, "Assets/V.prefab gets overrides");
    assert_null(strstr(out, "W.prefab"));
    advise("");
    assert_query(".entries[].currentPolicy", "DestroyOnRecovery KeepForever KeepForever");
    assert_int_equal(weir("rollback weir-manifest.json"), 0);
    assert_unchanged();
}

static void only_takes_what_is_unproven_but_never_pinned_or_blocked(void **state) {
    put_asset("Leaky.cs", LEAKY);
    put_prefab("A.prefab", screen("A", FIELDS));
    put_prefab("B.prefab",
               TEXT("%s%s", screen("B", FIELDS), behaviour(13, 10, guid_of("Leaky.cs"), "")));
    put_prefab("P.prefab", screen("P", "  IsUnique: 1\n"));
    put_prefab("U.prefab",
               TEXT("%s%s", screen("U", FIELDS), behaviour(13, 10, guid_of("Gone.cs"), "")));
    advise_on("ABPU");
    assert_apply_refused("--only A --only B", "B is blocked");
    assert_apply_refused("--only P", "P is pinned");
    assert_int_equal(weir(WRITE " --only Z"), 2);
    assert_int_equal(weir(WRITE), 0);
    advise("");
    assert_query(".entries[].currentPolicy",
                 "DestroyOnRecovery KeepForever KeepForever KeepForever");
    assert_int_equal(weir(WRITE " --only Assets/U.prefab"), 0);
    assert_contains(out, "weir-manifest-2.json");
    assert_contains(contents("Assets/U.prefab"), DESTROYING);
}

static void stale_evidence_stops_it_all(void **state) {
    put_asset("Leaky.cs", LEAKY);
    put_prefab("A.prefab", screen("A", FIELDS));
    put_prefab("B.prefab", screen("B", FIELDS));
    advise_on("AB");
    put_prefab("B.prefab", screen("B", "  recoveryPolicy: 1\n"));
    assert_apply_refused("", "StaleEvidence: Assets/B.prefab is KeepN(1) now");
    put_prefab("B.prefab",
               TEXT("%s%s", screen("B", FIELDS), behaviour(13, 10, guid_of("Leaky.cs"), "")));
    assert_apply_refused("", "StaleEvidence: Assets/B.prefab is blocked");
    assert_int_equal(shell("cd Assets && mv B.prefab C.prefab && mv B.prefab.meta C.prefab.meta"),
                     0);
    assert_apply_refused("", "has moved to Assets/C.prefab");
    put_prefab("B.prefab", screen("B", FIELDS));
    put_file("Assets/B.prefab.meta", TEXT("guid: %s\n", guid_of("other")));
    assert_apply_refused("", "has another GUID");
}

static void it_refuses_where_a_write_would_do_harm_or_nothing(void **state) {
    put_prefab("A.prefab", screen("A", ""));
    advise_on("A");
    assert_apply_refused("", "too old");
    put_prefab("B.prefab", screen("B", FIELDS));
    put_file("Packages/views/ViewElement.cs",
             "class ViewElement : MonoBehaviour { public bool IsUnique; }");
    assert_apply_refused("", "too old");
    put_file("Packages/views/ViewElement.cs",
             "class ViewElement : MonoBehaviour { public int recoveryPolicy; }");
    assert_apply_refused("--manifest report", "needs a new file");
    assert_int_equal(chmod("Assets/A.prefab", 0444), 0);
    assert_apply_refused("", "read-only");
    assert_int_equal(chmod("Assets/A.prefab", 0644), 0);
    put_file("Temp/UnityLockfile", "");
    assert_apply_refused("", "Unity has the project open");

    assert_int_equal(shell("mkdir Inner && ln -s ../Assets ../Packages Inner"), 0);
    assert_int_equal(weir("apply report --project Inner --write"), 1);
    assert_contains(err, "Assets/A.prefab: it leads outside");
    assert_unchanged();
}

static void rollback_refuses_a_changed_file_and_a_damaged_manifest(void **state) {
    put_prefab("A.prefab", screen("A", FIELDS));
    put_prefab("B.prefab", screen("B", FIELDS));
    advise_on("AB");
    assert_int_equal(weir(WRITE " --manifest m"), 0);
    assert_int_equal(
        shell("sed 's/m_Name: A/m_Name: Z/' m >damaged && sed 's|\"Assets/|\"../|' m >outside"), 0);
    assert_int_equal(weir("rollback damaged"), 2);
    assert_contains(err, "changes[0].original does not match its hash");
    assert_int_equal(weir("rollback outside"), 1);
    assert_contains(err, "leads outside");
    put_file("Temp/UnityLockfile", "");
    assert_int_equal(weir("rollback m"), 1);
    assert_contains(contents("Assets/B.prefab"), DESTROYING);
    assert_int_equal(unlink("Temp/UnityLockfile"), 0);

    put_prefab("A.prefab", screen("Edited", DESTROYING));
    assert_int_equal(weir("rollback m"), 1);
    assert_contains(err, "Assets/A.prefab: it has changed since");
    assert_contains(contents("Assets/A.prefab"), "Edited");
    assert_string_equal(contents("Assets/B.prefab"), contents("Before/B.prefab"));
}

// Returns false once there is no such call left to stop at.
static bool kill_apply_at(const char *call, int count) {
    shell(TEXT("(ASAN_OPTIONS=detect_leaks=0 strace -o /dev/null -e inject=%s:signal=KILL:when=%d "
               "'%s' " WRITE "; echo $? >status) >/dev/null 2>&1",
               call, count, COMMAND));
    assert_true(one_of(contents("status"), "0\n 137\n"));
    return same(contents("status"), "137\n");
}

static void killed_at_any_point_it_leaves_whole_files_that_roll_back(void **state) {
    const char *calls[] = {"write", "fsync", "/^rename"};
    size_t half_done = 0;
    put_prefab("A.prefab", screen("A", FIELDS));
    put_prefab("B.prefab", screen("B", FIELDS));
    advise_on("AB");
    for (size_t call = 0; call < COUNT_OF(calls); call++) {
        for (int count = 1, killed = true; killed; count++) {
            size_t changed = 0;
            killed = kill_apply_at(calls[call], count);
            for (const char *name = "AB"; *name; name++) {
                const char *text = contents(TEXT("Assets/%c.prefab", *name));
                bool is_new = strstr(text, DESTROYING);
                assert_string_equal(text,
                                    TEXT("%s%s", UNITY_HEADER,
                                         screen(TEXT("%c", *name), is_new ? DESTROYING : FIELDS)));
                changed += is_new;
            }
            half_done += changed == 1;
            if (access("weir-manifest.json", F_OK) == 0) {
                assert_int_equal(weir("rollback weir-manifest.json"), 0);
                assert_int_equal(unlink("weir-manifest.json"), 0);
            }
            assert_unchanged();
        }
    }
    assert_true(half_done >= COUNT_OF(calls));
}

static void other_unity_projects_get_a_policy_file(void **state) {
    put_prefab("A.prefab", hierarchy("A", 2));
    advise_on("A");
    assert_int_equal(weir("apply report -o plan.c"), 2);
    assert_int_equal(weir(WRITE), 0);
    assert_int_equal(shell("cp Assets/weir-policies.json out"), 0);
    assert_query(".policies[] | .prefabGuid, .policy",
                 TEXT("%s DestroyOnRecovery", guid_of("A.prefab")));
    assert_string_equal(contents("Assets/A.prefab"), contents("Before/A.prefab"));
    assert_int_equal(weir("rollback weir-manifest.json"), 0);
    assert_unchanged();
}

static void only_adds_to_a_policy_file_and_a_whole_apply_says_what_it_drops(void **state) {
    const char *files[] = {"plan.c", "policies.json"};
    put_prefab("A.prefab", hierarchy("A", 2));
    put_prefab("B.prefab", hierarchy("B", 2));
    advise_on("AB");
    advise("--trace run --budget 0 -o report");
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_int_equal(weir(TEXT("apply report -o %s --write --only A", files[i])), 0);
        assert_int_equal(weir(TEXT("apply report -o %s --write --only B", files[i])), 0);
        assert_contains(contents(files[i]), "\"A\"");
        assert_contains(contents(files[i]), "\"B\"");
        assert_int_equal(weir(TEXT("apply report -o %s --write", files[i])), 0);
        assert_contains(out, "This drops");
        assert_null(strstr(contents(files[i]), "\"A\""));
    }
}

static void a_row_that_keeps_instances_outlasts_an_apply_of_the_report_before_it(void **state) {
    put_prefab("A.prefab", hierarchy("A", 2));
    put_prefab("B.prefab", hierarchy("B", 2));
    put_trace("run", TEXT("%s%s%s%s", source_event("A", guid_of("A.prefab"), "KeepForever", ""),
                          source_event("B", guid_of("B.prefab"), "DestroyOnRecovery", ""),
                          uses("A", 6, 9000, 10, false), uses("B", 6, 10, 9000, false)));
    advise(". --trace run --budget 10 -o report");
    assert_int_equal(weir(WRITE " --only B"), 0);
    assert_int_equal(weir(WRITE), 0);
    put_file("out", contents("Assets/weir-policies.json"));
    assert_query(".policies | sort_by(.sourceName)[].policy", "DestroyOnRecovery KeepN");
}

// The name holds a quote, a backslash, a trigraph, a comment's end, a line end and UTF-8.
static void a_libweir_program_gets_a_plan_that_compiles_whatever_its_names(void **state) {
    const char *name = "\\\"}\\\\?\?/*/\\n\xC3\xA9"
                       "1";
    const char *events = TEXT("%s%s", checks_on(), source_event(name, "", "KeepForever", ""));
    events = TEXT("%s%s%s", events, uses(name, 6, 100, 10, true),
                  source_event("Chosen", "", "KeepN", ""));
    put_trace("run", TEXT("%s%s", events, event("C", "pool", "sparks", ",\"args\":{\"peak\":8}")));
    put_file("main.c", "#include <stdio.h>\n#include \"plan.c\"\nint main(void) { const weir_plan "
                       "*p = &weir_applied_plan;\n"
                       "printf(\"%s %d %s %zu %zu\", p->policies[1].source, "
                       "p->policies[1].policy.kind, p->policies[0].source,\n"
                       "p->pools[0].prewarm, p->budget_bytes); }\n");
    const char *compile = "cc -std=c11 -Wall -Wextra -Wpedantic -Werror -I'" INCLUDE_FOLDER
                          "' main.c && ./a.out >printed";
    advise("--trace run --budget 50 -o report");
    assert_int_equal(weir("apply report -o plan.c --write"), 0);
    assert_contains(out, "The budget is left out: it could evict Chosen");
    assert_int_equal(shell(compile), 0);
    assert_string_equal(contents("printed"), "\"}\\?\?/*/\n\xC3\xA9"
                                             "1 2 Chosen 9 0");

    assert_int_equal(shell("jq '.entries[1].safeToDestroy = true' report >proven"), 0);
    assert_int_equal(weir("apply proven -o plan.c --write"), 0);
    assert_int_equal(shell(compile), 0);
    assert_contains(contents("printed"), "Chosen 9 50");
    assert_int_equal(weir("apply report -o main.c --write"), 1);
    assert_contains(err, "weir did not write this file");
    assert_int_equal(weir("apply report"), 2);
}

static void what_has_become_unreadable_stops_it_all(void **state) {
    const char *conflict = "echo '<<<<<<< HEAD' >>";
    const char *pointer = "echo version https://git-lfs.github.com/spec/v1 >";
    const char *const harms[][3] = {
        {conflict, "A.prefab", "cannot be read: it has an unresolved merge conflict"},
        {pointer, "A.prefab", "cannot be read: it is a Git LFS pointer"},
        {conflict, "Inner.prefab", "can no longer be read"},
        {conflict, "Plain.cs", "can no longer be read"},
        {conflict, "Base.cs", "can no longer be read"},
        {"rm ", "Plain.cs", "script is now missing"},
    };
    for (size_t i = 0; i < COUNT_OF(harms); i++) {
        put_asset("Base.cs", "class Base : ViewElementBehaviour {\n}\n");
        put_asset("Plain.cs", "class Plain : Base {\n}\n");
        put_prefab("Inner.prefab", hierarchy("Inner", 2));
        put_prefab("A.prefab",
                   TEXT("%s%s%s", screen("A", FIELDS), behaviour(13, 10, guid_of("Plain.cs"), ""),
                        instance(500, 11, "Inner.prefab", "")));
        advise_on("A");
        assert_int_equal(weir("apply report"), 0);
        assert_contains(out, "would write Assets/A.prefab");
        assert_int_equal(shell(TEXT("%sAssets/%s", harms[i][0], harms[i][1])), 0);
        assert_apply_refused("", harms[i][2]);
        assert_apply_refused("--only A", harms[i][2]);
        assert_apply_refused("-o policies.json", harms[i][2]);
    }
}

static void put_scripted_screen(const char *name, const char *members) {
    put_asset(TEXT("%s.cs", name), TEXT("class %s : ViewElementBehaviour { %s }", name, members));
    put_prefab(TEXT("%s.prefab", name), TEXT("%s%s", screen(name, FIELDS),
                                             behaviour(13, 10, guid_of(TEXT("%s.cs", name)), "")));
}

static void evidence_of_safety_must_still_hold(void **state) {
    const char *escape = "void Start() { Vendor.Track(this); }";
    put_scripted_screen("A", "");
    advise_on("A");
    put_scripted_screen("A", escape);
    assert_apply_refused("", "is no longer known to be safe, since it escapes at Assets/A.cs:1");

    put_trace("run",
              TEXT("%s%s%s", checks_on(), source_event("A", guid_of("A.prefab"), "KeepForever", ""),
                   uses("A", 6, 100, 10, true)));
    advise(". --trace run --budget 0 -o report");
    put_scripted_screen("A", TEXT("%s\nvoid Awake() { Vendor.Keep(this); }", escape));
    assert_apply_refused("", "has an escape at Assets/A.cs:2 that its rehearsal did not run");
    put_scripted_screen("A", TEXT("\n// moved down\n%s", escape));
    assert_int_equal(shell("jq 'del(.entries[].safetyEvidence)' report >older"), 0);
    assert_int_equal(weir("apply older"), 1);
    advise("--trace run --budget 0 -o unread");
    assert_int_equal(weir("apply unread --project ."), 0);
    assert_contains(out, "would write Assets/A.prefab");
    assert_int_equal(weir(WRITE), 0);
    assert_contains(contents("Assets/A.prefab"), DESTROYING);
}

static void an_owner_is_only_as_fresh_as_its_children(void **state) {
    put_scripted_screen("A", "");
    put_scripted_screen("B", "");
    advise_on("AB");
    assert_int_equal(shell(TEXT("jq '.entries[0].ownedChildren = [\"%s\"]' report >owning && "
                                "mv owning report",
                                guid_of("B.prefab"))),
                     0);
    put_scripted_screen("B", "void Start() { Vendor.Track(this); }");
    assert_apply_refused("--only A",
                         "A.prefab owns Assets/B.prefab, which is no longer known to be safe");
    put_scripted_screen("B", "int harmless;");
    assert_int_equal(weir(WRITE " --only A"), 0);
}

static void a_variant_whose_script_escapes_keeps_its_own_policy(void **state) {
    put_asset("Loose.cs", "class Loose : MonoBehaviour { void Start() { Vendor.Track(this); } }");
    put_prefab("A.prefab", screen("A", FIELDS));
    advise_on("A");
    put_prefab("V.prefab", TEXT("%s%s", instance(500, 0, "A.prefab", "    m_Modifications: []\n"),
                                added_script("A.prefab", "Loose.cs")));
    assert_int_equal(weir(WRITE), 0);
    assert_contains(out, "Assets/V.prefab gets overrides");
    advise("");
    assert_query(".entries[].currentPolicy", "DestroyOnRecovery KeepForever");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(it_sets_two_fields_and_rollback_restores_every_byte),
        TEST(a_variant_gets_overrides_and_its_base_is_left_alone),
        TEST(a_change_that_a_blocked_or_pinned_variant_would_inherit_is_refused),
        TEST(a_variant_that_was_measured_keeps_its_own_policy),
        TEST(only_takes_what_is_unproven_but_never_pinned_or_blocked),
        TEST(stale_evidence_stops_it_all),
        TEST(it_refuses_where_a_write_would_do_harm_or_nothing),
        TEST(rollback_refuses_a_changed_file_and_a_damaged_manifest),
        TEST(killed_at_any_point_it_leaves_whole_files_that_roll_back),
        TEST(other_unity_projects_get_a_policy_file),
        TEST(only_adds_to_a_policy_file_and_a_whole_apply_says_what_it_drops),
        TEST(a_row_that_keeps_instances_outlasts_an_apply_of_the_report_before_it),
        TEST(a_libweir_program_gets_a_plan_that_compiles_whatever_its_names),
        TEST(what_has_become_unreadable_stops_it_all),
        TEST(evidence_of_safety_must_still_hold),
        TEST(an_owner_is_only_as_fresh_as_its_children),
        TEST(a_variant_whose_script_escapes_keeps_its_own_policy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
