// The verifier's options, formats and baselines.
#include "run.h"

#include "model/finding.h"

#include <unistd.h>

#define LEAKY "class Hud : MonoBehaviour {\nvoid Start() { Game.Over += Start; }\n}\n"

static void text_is_in_compiler_style(void **state) {
    put_spawner("Hud");
    put_asset("Hud.cs", LEAKY);
    assert_int_equal(weir("verify ."), 1);
    assert_true(
        starts_with(out, "Assets/Hud.cs:2: error: Start is added to Game.Over, which is static"));
    assert_contains(
        out, " Hud is added by HudMaker.cs:2, and is destroyed by HudMaker.cs:2. [event-leak]\n"
             "    Assets/HudMaker.cs:2: Hud is added by HudMaker.cs:2.\n");
    assert_contains(out, "\n1 error, 0 warnings, 0 notes in 1 component.\n");
}

static void options_decide_what_fails(void **state) {
    put_asset("UI/Hud.cs",
              "class Hud : MonoBehaviour { void Start() { Game.Instance.Over += Start; } }");
    assert_int_equal(weir("verify ."), 0);
    assert_int_equal(weir("verify . --fail-on warning"), 1);
    assert_int_equal(weir("verify . --fail-on warning --disable event-leak"), 0);
    assert_int_equal(weir("verify . --fail-on warning --exclude 'Assets\\UI\\'"), 0);
    assert_int_equal(weir("verify . --fail-on warning --exclude 'Assets/U'"), 1);
}

static void sarif_has_rules_places_and_fingerprints(void **state) {
    put_spawner("Hud");
    put_asset("My UI/Hud.cs", LEAKY);
    assert_int_equal(weir("verify . --format sarif"), 1);
    assert_query(".version, (.runs[0] | .tool.driver.rules[.results[0].ruleIndex].id)",
                 "2.1.0 event-leak");
    assert_query(
        ".runs[0].results[] | .level, (.partialFingerprints.primaryLocationLineHash | length), "
        "(.locations[0].physicalLocation | .artifactLocation.uri, .region.startLine)",
        "error 18 Assets/My%20UI/Hud.cs 2");
}

static void sarif_has_what_github_requires(void **state) {
    put_file("Game/Assets/Hud.cs", LEAKY);
    put_file("Game/Assets/Maker.cs",
             "static class Maker { public static void Flash(GameObject on) {\n"
             "Destroy(on.AddComponent<Hud>()); } }");
    const char *uris = ".runs[0].results[] | (.locations[], .relatedLocations[0]) | "
                       ".physicalLocation.artifactLocation.uri";
    const char *expected = "Game/Assets/Hud.cs Game/Assets/Maker.cs";
    assert_int_equal(weir("verify Game/ --format sarif"), 1);
    assert_query("[.runs[0].tool.driver.rules[] | (.shortDescription, .fullDescription, "
                 ".help).text | length | . > 0 and . <= 1024] | all",
                 "true");
    assert_contains(query(".runs[0].results[].message.text"), "[Maker.cs:2](1)");
    const char *fingerprint =
        query(".runs[0].results[].partialFingerprints.primaryLocationLineHash");

    put_file(".git", "gitdir: elsewhere\n");
    put_file("Game/Assets/Hud.cs", "\n\n" LEAKY);
    assert_int_equal(chdir("Game"), 0);
    assert_int_equal(weir("verify . --format sarif"), 1);
    assert_query(uris, expected);
    assert_query(".runs[0].results[].partialFingerprints.primaryLocationLineHash", fingerprint);
}

static void a_repositorys_projects_are_named(void **state) {
    put_file("repo/docs/Assets/logo.png", "");
    put_file("repo/client/My Game/Assets/Hud.cs", LEAKY);
    put_file("repo/client/My Game/ProjectSettings/ProjectVersion.txt", "");
    assert_int_equal(weir("verify repo/"), 2);
    assert_contains(err, "it holds one. Give that: repo/client/My Game\n");
    put_file("repo/tools/Assets/Hud.cs", LEAKY);
    put_file("repo/tools/ProjectSettings/ProjectVersion.txt", "");
    assert_int_equal(weir("advise repo"), 2);
    assert_contains(err, ": repo/client/My Game, repo/tools\n");
}

static void the_settings_file_excludes_and_disables(void **state) {
    put_asset("UI/Hud.cs", LEAKY);
    static const char *const settings[][2] = {
        {"{}", "1"},
        {"{\"exclude\": [\"Assets/U\"]}", "1"},
        {"{\"exclude\": [\"Assets\\\\UI\\\\\"]}", "0"},
        {"{\"Disable\": \"Event-Leak\", \"exclude\": null}", "0"}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        put_file("weir-settings.json", settings[i][0]);
        verify("");
        assert_query(".findings | length", settings[i][1]);
    }
}

static void a_mistake_in_the_settings_is_named(void **state) {
    static const char *const cases[][2] = {
        {"{\n\"exlude\": []}", "weir-settings.json:2: exlude is not a setting"},
        {"{\"disable\": [\"leak\"]}", "the rules are event-leak"},
        {"{\"exclude\": [3]}", "exclude must be a list of names"},
        {"{\"permanentScenes\": [\"ain\"]}", "\"ain\", which is no scene"},
        {"{\"permanentScenes\": [\"Main\"]}", "Assets/A/Main.unity or Assets/B/Main.unity"},
        {"[]", "must be a JSON object"},
        {"{\"exclude\": [\n\"Assets\\UI\"]}", ":2: it is not valid JSON"}};
    put_prefab("A/Main.unity", hierarchy("A", 1));
    put_prefab("B/Main.unity", hierarchy("B", 1));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_file("weir-settings.json", cases[i][0]);
        assert_int_equal(weir("verify ."), 2);
        assert_contains(err, cases[i][1]);
    }
}

static void findings_with_one_cause_are_one(void **state) {
    Findings findings = {0};
    static const Finding all[] = {
        {.rule = RULE_EVENT_LEAK, .severity = SEVERITY_WARNING, .line = 1, .cause = "a"},
        {.rule = RULE_EVENT_LEAK, .severity = SEVERITY_NOTE, .line = 2},
        {.rule = RULE_EVENT_LEAK, .severity = SEVERITY_ERROR, .line = 3, .cause = "a"},
        {.rule = RULE_CHURN, .severity = SEVERITY_ERROR, .line = 4, .cause = "a"}};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        PUSH(&scratch, &findings, all[i]);
        findings.items[i].message = "It leaks. Fix it.";
    }
    findings_fold(&scratch, &findings);
    assert_int_equal(findings.count, 3);
    const Finding *kept = &findings.items[1];
    assert_int_equal(kept->line, 3);
    assert_int_equal(kept->related.count, 1);
    assert_int_equal(kept->related.items[0].line, 1);
    assert_string_equal(kept->related.items[0].message, "It leaks.");
}

static void a_baseline_survives_moved_lines_and_admits_nothing_new(void **state) {
    put_spawner("Hud");
    put_asset("Hud.cs", LEAKY);
    assert_int_equal(weir("verify . --write-baseline"), 0);
    put_asset("Hud.cs", "\n\n\n" LEAKY);
    assert_int_equal(weir("verify . --baseline weir-baseline.json"), 0);
    put_asset(
        "Hud.cs",
        "class Hud : MonoBehaviour {\nvoid Start() { Game.Over += Start;\nGame.Won += Start; } }");
    verify("--baseline weir-baseline.json");
    assert_query(".baselined, .findings[].line", "1 3");
}

static void a_version_1_baseline_opens(void **state) {
    put_spawner("Hud");
    put_asset("Hud.cs", LEAKY);
    put_file(
        "old.json",
        "{\"weirBaselineVersion\": 1, \"findings\": [{\"fingerprint\": \"830b0a1c08ed8e51\"}]}");
    assert_int_equal(weir("verify . --baseline old.json"), 0);
}

static void wrong_usage_is_named(void **state) {
    static const char *const cases[][2] = {
        {"verify", "takes one project"},
        {"verify nowhere", "no such folder"},
        {"verify Assets//", "Assets: it is not a Unity project: it has no Assets folder"},
        {"verify . --format xml", "text, json, sarif"},
        {"verify . --disable leak", "event-leak"},
        {"verify . --baseline absent", "absent"},
        {"verify . --baseline other.json", "not a weir baseline"},
        {"verify . -o no/such", "cannot write"},
        {"verify . -o reports/", "takes the name of a file"},
        {"advise --jobs 0", "1 to 64"},
        {"advise --fast", "not an option"},
        {"pool", "not a command"}};
    put_file("other.json", "{}");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(weir(cases[i][0]), 2);
        assert_contains(err, cases[i][1]);
    }
}

static void a_destroying_policy_with_a_blocker_is_an_error(void **state) {
    put_asset("Shop.cs", "class Shop : ViewElementBehaviour { void Awake() { cells = new "
                         "ViewElementRequestedPool(cell); } }");
    for (int policy = 0; policy < 3; policy++) {
        put_prefab("Shop.prefab",
                   TEXT("%s%s%s", hierarchy("Shop", 1),
                        behaviour(12, 10, VIEW_ELEMENT, TEXT("  recoveryPolicy: %d\n", policy)),
                        behaviour(13, 10, guid_of("Shop.cs"), "")));
        verify("--disable pool-ownerless");
        assert_query(".findings[] | .rule, .severity, .path, .line",
                     policy ? "unsafe-policy error Assets/Shop.prefab 14" : "");
    }
}

static void output_does_not_depend_on_threads(void **state) {
    for (int i = 0; i < 40; i++) {
        const char *script = TEXT("Hud%d.cs", i);
        put_asset(script,
                  TEXT("class Hud%d : MonoBehaviour { void Start() { Game.Over += Start; } }", i));
        put_prefab(TEXT("%d.prefab", i),
                   TEXT("%s%s", hierarchy("Hud", i + 1), behaviour(12, 10, guid_of(script), "")));
    }
    verify("--jobs 1");
    assert_query(".findings | length", "40");
    const char *alone = out;
    verify("--jobs 7");
    assert_string_equal(out, alone);
    advise("--jobs 1");
    alone = query("del(.timestamp)");
    advise("--jobs 7");
    assert_query("del(.timestamp)", alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(text_is_in_compiler_style),
        TEST(options_decide_what_fails),
        TEST(sarif_has_rules_places_and_fingerprints),
        TEST(sarif_has_what_github_requires),
        TEST(a_repositorys_projects_are_named),
        TEST(the_settings_file_excludes_and_disables),
        TEST(a_mistake_in_the_settings_is_named),
        TEST(findings_with_one_cause_are_one),
        TEST(a_baseline_survives_moved_lines_and_admits_nothing_new),
        TEST(a_version_1_baseline_opens),
        TEST(wrong_usage_is_named),
        TEST(a_destroying_policy_with_a_blocker_is_an_error),
        TEST(output_does_not_depend_on_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
