// docs/formats.md names every key of every file that weir writes.
#include "screens.h"
#include "tracing.h"

#include <ctype.h>

// Every word that is in code font under the heading.
static const char *words_under(const char *heading) {
    const char *at = strstr(contents(FORMATS_PAGE), TEXT("\n## %s", heading));
    assert_non_null(at);
    const char *end = strstr(at + 1, "\n## ");
    char *words = arena_text(&scratch, at, end ? (size_t)(end - at) : strlen(at));
    bool is_code = false;
    for (char *letter = words; *letter; letter++) {
        is_code ^= *letter == '`';
        *letter = (char)(is_code && isalnum((unsigned char)*letter) ? *letter : ' ');
    }
    return words;
}

// The page gives one rule for the peaks: runtimeActiveInstances is the peak of activeInstances.
static bool is_among(const char *key, const char *words) {
    const char *count = starts_with(key, "runtime") ? key + strlen("runtime") : "";
    return strstr(words, TEXT(" %s ", key)) ||
           (*count && strstr(words, TEXT(" %c%s ", lower_letter(*count), count + 1)));
}

// The keys are those of `out`, which must have at least `least`.
static void assert_documented(const char *heading, int least) {
    const char *words = words_under(heading);
    const char *keys = query("[.. | objects | keys[]] | unique");
    const char *missing = "";
    int count = 0;
    for (const char *at = keys; *at; at += strcspn(at, " "), at += *at == ' ', count++) {
        const char *key = arena_text(&scratch, at, strcspn(at, " "));
        missing = is_among(key, words) ? missing : TEXT("%s %s", missing, key);
    }
    assert_string_equal(missing, "");
    assert_in_range(count, least, 1000);
}

static void assert_file_documented(const char *path, const char *heading, int least) {
    put_file("out", contents(path));
    assert_documented(heading, least);
}

static void a_libweir_programs_trace_report_and_replay(void **state) {
    const Screen screens[] = {{"A", 9000, 900, 100, 100, 10, "art", true, 3},
                              {.name = "B", .bytes = 9000, .instantiate_us = 900},
                              {0}};
    play_script((Script){screens, TEXT("!%s!AAABBAB", repeated("AB", 12)), "run", NULL});
    assert_file_documented("run", "Trace", 30);
    put_trace("pools", event("C", "pool", "sparks", ",\"args\":{\"peak\":8}"));
    advise("--trace pools");
    assert_documented("Report", 30);
    assert_int_equal(weir("advise --trace run --budget 10000 --format html -o report.html"), 0);
    read_page("report.html");
    put_file("out", query(".page = 0"));
    assert_documented("Report", 170);
    assert_int_equal(weir("replay run --format json"), 0);
    assert_documented("Replay", 5);
}

static void a_projects_report_findings_and_changes(void **state) {
    put_asset("Leaky.cs", "class Leaky : ViewElementBehaviour { void Start() {\n"
                          "Game.Over += Start;\nVendor.Track(this); } }");
    put_spawner("Leaky");
    put_asset("art.png", "no picture");
    put_prefab("A.prefab", TEXT("%s%s", hierarchy("A", 2),
                                behaviour(12, 10, VIEW_ELEMENT, "  recoveryPolicy: 0\n")));
    put_prefab("B.prefab", hierarchy("B", 2));
    put_prefab("C.prefab", TEXT("%s%s", hierarchy("C", 2),
                                behaviour(12, 10, guid_of("Leaky.cs"),
                                          TEXT("  art: {fileID: 2800000, guid: %s, type: 3}\n",
                                               guid_of("art.png")))));
    put_trace("run", TEXT("%s%s%s%s", source_event("A", guid_of("A.prefab"), "KeepForever", ""),
                          source_event("B", guid_of("B.prefab"), "DestroyOnRecovery", ""),
                          uses("A", 6, 9000, 10, false), uses("B", 6, 10, 9000, false)));
    put_file("snapshot",
             "{\"timestamp\": \"2027-01-02T10:00:00Z\", \"poolEntries\": [{\"sourceName\": \"A\"}],"
             "\"pagePrefabHandles\": [{\"runtimeKey\": \"A\", \"pageItemReferenceCount\": 1}]}");
    advise(". --trace run --snapshot snapshot --budget 10 -o report");
    assert_file_documented("report", "Report", 180);
    assert_int_equal(weir("apply report --only A --only B --write"), 0);
    assert_file_documented("weir-manifest.json", "Manifest", 17);
    assert_file_documented("Assets/weir-policies.json", "Policy file", 7);
    verify("");
    assert_documented("Findings", 9);
    assert_int_equal(weir("verify . --write-baseline"), 0);
    assert_file_documented("weir-baseline.json", "Findings", 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_libweir_programs_trace_report_and_replay),
        TEST(a_projects_report_findings_and_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
