// weir apply on a plan or policy file that is there already: edited, or from version 0.1.
#include "tracing.h"

#include <unistd.h>

#define ADD_SHOP "apply report.json -o plan.c --write --only Shop"
#define BOM_AND_CRLF "1s/^/\\xEF\\xBB\\xBF/; s/$/\\r/"
#define ALL_VALUES "Map, \"big\" {\xC3\xA9}=2 Shop=1 sparks, 2=90/100 1024"

// The files that version 0.1 wrote, and then a report that gives Shop another target and no budget.
static void copy_released_files(void) {
    assert_int_equal(shell("cp '" RELEASED_FOLDER "'/*.* . && mv plan.c.txt plan.c && "
                           "mv report.json released.json && "
                           "jq '.entries[1] += {targetPolicy: \"KeepN\", targetKeepCount: 3} | "
                           ".plan.budgetBytes = null' released.json >report.json"),
                     0);
}

static const char *compiled_values(void) {
    put_file("main.c", "#include <stdio.h>\n#include <weir/weir.h>\nint main(void) {\n"
                       "const weir_plan *p = &weir_applied_plan;\n"
                       "for (size_t i = 0; i < p->policy_count; i++)\n"
                       "printf(\"%s=%d \", p->policies[i].source, p->policies[i].policy.kind);\n"
                       "printf(\"%s=%zu/%u %zu\", p->pools->pool, p->pools->prewarm,\n"
                       "p->pools->keep, p->budget_bytes); }\n");
    assert_int_equal(shell("cc -Werror -I'" INCLUDE_FOLDER "' main.c plan.c && ./a.out >printed"),
                     0);
    return contents("printed");
}

// Leaves a plan in the first format, or in today's.
static void start_plan(bool rewritten) {
    copy_released_files();
    assert_int_equal(rewritten ? weir("apply released.json -o plan.c --write") : 0, 0);
}

static void edit(const char *file, const char *script) {
    assert_int_equal(shell(TEXT("sed -i '%s' %s", script, file)), 0);
}

static void a_plan_loses_nothing_when_a_change_is_added(void **state) {
    const char *const edits[][2] = {
        {"", "\n"},
        {"s/$/ /", "<weir/weir.h> \n"},
        {BOM_AND_CRLF, "\xEF\xBB\xBF// Written by weir apply. Compile it in, and hand "
                       "weir_applied_plan to\r\n"},
        {"$a // reviewed on May 3, 2027: {\"Inn\", 1, 2},", "May 3, 2027: {\"Inn\", 1, 2},\n"},
        {"1i /* Copyright 2026, 2027 */", "/* Copyright 2026, 2027 */\n"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(edits); i++) {
        start_plan(i % 2);
        edit("plan.c", edits[i / 2][0]);
        assert_int_equal(weir(ADD_SHOP), 0);
        assert_contains(out, "This replaces {\"Shop\", {WEIR_DESTROY_ON_RECOVERY, 0}} with");
        assert_contains(contents("plan.c"), edits[i / 2][1]);
        assert_string_equal(compiled_values(), ALL_VALUES);
        assert_int_equal(weir(ADD_SHOP), 0);
        assert_contains(out, "There is nothing to change.");
    }
}

static void an_edit_among_the_generated_lines_is_refused(void **state) {
    const char *const edits[] = {
        "s/1024U/1 << 20/",
        "s|90, 100},|& // measured, 7|",
        "s|^    {\"Shop|// &|",
        "s/^const weir_plan/#if 0\\n&/; $a #endif",
        "$a const weir_plan weir_applied_plan = {0};",
        "s/1024U/2048U/",
    };
    // In the first format nothing tells a changed number from weir's own, so it is kept.
    for (size_t i = 0; i < 2 * COUNT_OF(edits) - 1; i++) {
        start_plan(i % 2 == 0);
        edit("plan.c", edits[i / 2]);
        const char *edited = contents("plan.c");
        assert_int_equal(weir(ADD_SHOP), 1);
        assert_contains(err, "its generated lines have been edited");
        assert_int_equal(weir("apply report.json -o plan.c --write"), 1);
        assert_string_equal(contents("plan.c"), edited);
    }
    assert_contains(err, "plan.c:21: ");
    start_plan(false);
    edit("plan.c", "s/1024U/2048U/");
    assert_int_equal(weir("apply report.json -o plan.c"), 0);
    assert_contains(out, "This drops the budget of 2.00 KiB");
    assert_int_equal(weir(ADD_SHOP), 0);
    assert_contains(compiled_values(), "90/100 2048");
}

static void a_policy_file_keeps_the_fields_that_were_added_to_it(void **state) {
    const char *add_shop = "apply report.json -o policies.json --write --only Shop";
    copy_released_files();
    edit("policies.json", "s/\"keepCount\": 0/&, \"why\": \"big\"/; 2i \"owner\": {\"team\": 1},");
    edit("policies.json", BOM_AND_CRLF);
    assert_int_equal(weir(add_shop), 0);
    assert_true(starts_with(contents("policies.json"), "\xEF\xBB\xBF{\r\n"));
    assert_int_equal(shell("cp policies.json out"), 0);
    assert_query(".owner.team, (.policies[] | .policy, .keepCount, .why)",
                 "1 DestroyOnRecovery 0 big KeepN 3 big");
    edit("policies.json", "s/aaaa/bbbb/g");
    assert_int_equal(weir(add_shop), 1);
    assert_contains(err, "policies.json:6: policies[1].prefabGuid is listed twice");
}

static void manifests_of_the_first_version_still_roll_back(void **state) {
    copy_released_files();
    edit("plan-manifest.json", BOM_AND_CRLF);
    assert_int_equal(weir("rollback plan-manifest.json"), 0);
    assert_int_equal(weir("rollback policies-manifest.json"), 0);
    assert_true(access("plan.c", F_OK) != 0 && access("policies.json", F_OK) != 0);
    assert_int_equal(weir("apply released.json -o policies.json --write"), 0);
    assert_null(strstr(out, "sparks"));
    assert_string_equal(contents("policies.json"), contents(RELEASED_FOLDER "/policies.json"));
}

static void a_name_that_is_not_utf8_gets_its_bytes_back(void **state) {
    const char *name = "Caf\uEFE9";
    put_trace("run", used(name, "", 9, 9000, 900, true));
    assert_int_equal(weir("advise --trace run --budget 1 --format json -o report.json"), 0);
    assert_int_equal(weir(TEXT("apply report.json -o plan.c --write --only %s", name)), 0);
    assert_contains(contents("plan.c"), "{\"Caf\\351\", {WEIR_DESTROY_ON_RECOVERY, 0}}");
}

static void a_baseline_and_a_prefabs_manifest_of_the_first_version_still_serve(void **state) {
    assert_int_equal(shell("cp -R '" RELEASED_FOLDER "'/project/. ."), 0);
    assert_int_equal(weir("verify . --fail-on warning"), 1);
    verify("--baseline weir-baseline.json --fail-on warning");
    assert_query(".baselined, (.findings | length)", "7 0");
    assert_contains(contents("Assets/Shop.prefab"), "recoveryPolicy: 2");
    assert_int_equal(weir("rollback weir-manifest.json"), 0);
    assert_contains(contents("Assets/Shop.prefab"), "recoveryPolicy: 0");
    assert_int_equal(weir("apply report.json --project . --write"), 0);
    assert_contains(contents("Assets/Shop.prefab"), "recoveryPolicy: 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_plan_loses_nothing_when_a_change_is_added),
        TEST(an_edit_among_the_generated_lines_is_refused),
        TEST(a_policy_file_keeps_the_fields_that_were_added_to_it),
        TEST(manifests_of_the_first_version_still_roll_back),
        TEST(a_name_that_is_not_utf8_gets_its_bytes_back),
        TEST(a_baseline_and_a_prefabs_manifest_of_the_first_version_still_serve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
