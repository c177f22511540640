// Which folders ship, and whose they are: packages and assembly definitions.
#include "run.h"

#include "base/platform.h"

#define LEAKY                                                                                      \
    "class Hud : MonoBehaviour { void Start() { Game.Over += Start; } public void "                \
    "Flash(GameObject on) { Destroy(on.AddComponent<Hud>(), 1); } }"
#define FINDINGS ".findings[] | .rule, .severity, .path"

static void put_manifest(const char *project, const char *source) {
    put_file(TEXT("%s/Packages/manifest.json", project),
             TEXT("{\"dependencies\": {\"com.acme.ui\": \"%s\"}}", source));
}

static void put_package(const char *folder, const char *about) {
    put_file(TEXT("%s/package.json", folder), about);
    put_file(TEXT("%s/Hud.cs", folder), LEAKY);
}

static void a_local_package_is_read_wherever_it_is(void **state) {
    const char *sources[] = {"file:../../Editor/ui", "file:..\\\\..\\\\Editor\\\\ui\\\\",
                             TEXT("file:%s/Editor/ui", real_path(&scratch, "."))};
    put_file("Game/Assets/Empty.cs", "");
    put_package("Editor/ui", "{\"name\": \"com.acme.ui\"}");
    put_file("Editor/ui/Editor/Tool.cs", LEAKY);
    put_file("Editor/ui/Samples~/Demo.cs", LEAKY);
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        put_manifest("Game", sources[i]);
        assert_int_equal(weir("verify Game --format json"), 1);
        assert_query(FINDINGS, "event-leak error ../Editor/ui/Hud.cs");
    }
}

static void a_package_is_read_once(void **state) {
    put_package("Packages/ui", "{\"name\": \"com.acme.ui\"}");
    put_manifest(".", "file:ui");
    verify("");
    assert_query(FINDINGS, "event-leak error Packages/ui/Hud.cs");
}

static void a_package_that_cannot_be_read_is_named(void **state) {
    put_manifest(".", "file:../Missing/ui");
    verify("");
    assert_query(FINDINGS, "unreadable warning Packages/manifest.json");
    assert_contains(err, "com.acme.ui");
    put_manifest(".", "file:ui-1.0.0.tgz");
    verify("");
    assert_query(FINDINGS, "unreadable note Packages/manifest.json");
    put_package("Library/PackageCache/com.acme.ui@1a2b", "{}");
    verify("");
    assert_query(FINDINGS, "");
    put_manifest(".", "file:///srv/ui.git#main");
    verify("");
    assert_query(FINDINGS, "");
    put_file("Packages/manifest.json", "{\n\"dependencies\": {");
    verify("");
    assert_query(FINDINGS ", .line", "unreadable error Packages/manifest.json 2");
}

static const char *severity_in_package(const char *about) {
    put_package("Packages/ui", about);
    verify("");
    return query(".findings[].severity");
}

static void an_embedded_package_is_the_teams_own_unless_shown_not_to_be(void **state) {
    assert_string_equal(severity_in_package("{\"name\": \"com.acme.ui\"}"), "error");
    assert_string_equal(severity_in_package("{\"name\": \"com.unitywork.ui\"}"), "error");
    assert_string_equal(severity_in_package("{\"name\": \"com.unity.ugui\"}"), "note");
    assert_string_equal(severity_in_package("{\"_fingerprint\": \"1a2b\"}"), "note");
    put_manifest(".", "https://example.com/ui.git");
    assert_string_equal(severity_in_package("{\"name\": \"com.acme.ui\"}"), "note");
    put_file("Packages/manifest.json", "{\"scopedRegistries\": [{\"scopes\": [\"com.acme\"]}]}");
    assert_string_equal(severity_in_package("{\"name\": \"com.acme.ui\"}"), "note");
    put_file("ProjectSettings/ProjectSettings.asset", "PlayerSettings:\n  companyName: Acme\n");
    assert_string_equal(severity_in_package("{\"name\": \"com.acme.ui\"}"), "error");
    assert_string_equal(severity_in_package("{\"author\": \"Jo\"}"), "error");
    put_file("Packages/ui/LICENSE.md", "");
    assert_string_equal(severity_in_package("{\"author\": \"Jo\"}"), "note");
    assert_string_equal(severity_in_package("{\"author\": {\"name\": \"ACME\"}}"), "error");
}

static void a_library_may_be_copied_into_assets(void **state) {
    put_package("Assets/UI", "{\"name\": \"com.acme.ui\"}");
    verify("");
    assert_query(".findings[].severity", "error");
    put_package("Assets/UI", "{\"name\": \"com.unity.ugui\"}");
    put_asset("Mirror/Peer.cs",
              "class Peer : MonoBehaviour { void Start() { Game.Over += Start; } }");
    verify("");
    assert_query(".findings[].severity", "note note");
}

static bool ships(void) {
    return weir("verify .") == 1;
}

static void the_nearest_assembly_definition_says_what_ships(void **state) {
    static const char *const shipped[] = {
        "\"includePlatforms\": []", "\"includePlatforms\": [\"Editor\", \"iOS\"]",
        "\"excludePlatforms\": [\"Editor\"]", "\"defineConstraints\": [\"!UNITY_EDITOR\", \"\"]",
        "\"defineConstraints\": [\"UNITY_EDITOR || CHEATS\"]"};
    static const char *const left_out[] = {
        "\"includePlatforms\": [\"Editor\"]", "\"optionalUnityReferences\": [\"TestAssemblies\"]",
        "\"defineConstraints\": [\"A\", \"UNITY_INCLUDE_TESTS\"]",
        "\"defineConstraints\": [\"UNITY_EDITOR || DEVELOPMENT_BUILD\"]"};
    put_asset("UI/editor/Hud.cs", LEAKY);
    assert_false(ships());
    for (size_t i = 0; i < COUNT_OF(shipped); i++) {
        put_asset("UI/UI.asmdef", TEXT("\xEF\xBB\xBF{\"name\": \"UI\",\r\n%s}", shipped[i]));
        assert_true(ships());
    }
    for (size_t i = 0; i < COUNT_OF(left_out); i++) {
        put_asset("UI/UI.asmdef", TEXT("{\"name\": \"UI\", %s}", left_out[i]));
        assert_false(ships());
    }
    put_asset("UI/UI.asmdef", "{");
    assert_true(ships());
    assert_contains(err, "Assets/UI/UI.asmdef:1: it is not valid JSON");
}

static void an_assembly_reference_joins_a_folder_to_its_assembly(void **state) {
    put_asset("Game/Game.asmdef", "{\"name\": \"Game\"}");
    put_asset("Tools/Tools.asmdef", "{\"name\": \"Tools\", \"includePlatforms\": [\"Editor\"]}");
    put_asset("Tools/Editor/Hud.cs", LEAKY);
    put_asset("Tools/Editor/Here.asmref", "{\"reference\": \"Game\"}");
    assert_true(ships());
    put_asset("Tools/Editor/Here.asmref",
              TEXT("{\"reference\": \"GUID:%s\"}", guid_of("Game/Game.asmdef")));
    assert_true(ships());
    put_asset("Tools/Editor/Here.asmref", "{\"reference\": \"Tools\"}");
    assert_false(ships());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_local_package_is_read_wherever_it_is),
        TEST(a_package_is_read_once),
        TEST(a_package_that_cannot_be_read_is_named),
        TEST(an_embedded_package_is_the_teams_own_unless_shown_not_to_be),
        TEST(a_library_may_be_copied_into_assets),
        TEST(the_nearest_assembly_definition_says_what_ships),
        TEST(an_assembly_reference_joins_a_folder_to_its_assembly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
