// Code that only some builds have: #if, and Conditional methods.
#include "run.h"

#define ADD "void Start() { Game.Over += Start; }\n"
#define REMOVE "void OnDestroy() { Game.Over -= Start; }\n"
#define LEAK "event-leak error"

static const char *judge_script(const char *script) {
    put_spawner("Hud");
    put_asset("Hud.cs", script);
    verify("");
    return query(".findings[] | .rule, .severity");
}

static const char *judge(const char *members) {
    return judge_script(TEXT("class Hud : MonoBehaviour {\n%s}\n", members));
}

#define assert_judged(members, expected) assert_string_equal(judge(members), expected)

static const char *under(const char *condition, const char *code) {
    return TEXT("#if %s\n%s#endif\n", condition, code);
}

static void every_branch_that_can_be_on_is_read(void **state) {
    assert_judged("#if A\nint a;\n#elif B\nint b;\n#else\n" ADD "#endif\n", LEAK);
    assert_judged("#if A\nint a;\n#elif B\n" ADD "#else\nint c;\n#endif\n", LEAK);
    assert_judged("#if A\nint a;\n#else\n  #  if !B // why\nint b;\n#else\n" ADD "#endif\n#endif\n",
                  LEAK);
    assert_query(".findings[].line", "8");
    static const char *const possible[] = {"A == false", "A != B", "!(A || B) && C",
                                           "UNITY_EDITOR || UNITY_IOS", "UNITY_EDITOR_TOOLS"};
    for (size_t i = 0; i < COUNT_OF(possible); i++) {
        assert_judged(under(possible[i], ADD), LEAK);
    }
}

static void a_branch_that_cannot_be_on_is_left_out(void **state) {
    static const char *const impossible[] = {"false",
                                             "UNITY_EDITOR_WIN || DEBUG",
                                             "A && DEVELOPMENT_BUILD",
                                             "UNITY_EDITOR == true",
                                             "(A || B) && !A && !B",
                                             "UNITY_IOS && UNITY_ANDROID"};
    for (size_t i = 0; i < COUNT_OF(impossible); i++) {
        assert_judged(under(impossible[i], ADD), "");
    }
    assert_judged("#if A\nint a;\n#elif A\n" ADD "#endif\n", "");
    assert_judged(under("A", "#error A is not supported\n" ADD), "");
    assert_judged(under("false", "It's not /* C#\n"), "");
}

static void the_projects_version_of_unity_decides(void **state) {
    assert_judged(under("!UNITY_2022_1_OR_NEWER", ADD), LEAK);
    put_file("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.42f1\r\n");
    assert_judged(under("!UNITY_2022_1_OR_NEWER || UNITY_5 || UNITY_2022_2", ADD), "");
    assert_judged(under("UNITY_6000_0_OR_NEWER", ADD), "");
    assert_judged(under("UNITY_2022_3_OR_NEWER && UNITY_2022 && !UNITY_2023_1_OR_NEWER", ADD),
                  LEAK);
}

static void a_script_can_define_its_own_symbols(void **state) {
    static const char *const scripts[][3] = {
        {"#define A\n", "!A", ""},
        {"#undef A\n", "A", ""},
        {"#define DEBUG\n", "DEBUG", LEAK},
        {"#if UNITY_EDITOR\n#define DEBUG\n#endif\n", "DEBUG", ""},
        {"#if B\n#define A\n#endif\n", "B && !A", ""},
        {"#if B\n#define A\n#endif\n", "!A", LEAK}};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        assert_string_equal(judge_script(TEXT("%sclass Hud : MonoBehaviour {\n%s}", scripts[i][0],
                                              under(scripts[i][1], ADD))),
                            scripts[i][2]);
    }
}

static void a_removal_must_be_in_every_build_that_subscribes(void **state) {
    static const char *const pairs[][3] = {{"A", "A", ""},
                                           {"A && B", "B || C", ""},
                                           {"UNITY_STANDALONE_WIN", "UNITY_STANDALONE", ""},
                                           {"UNITY_IOS", "!UNITY_ANDROID", ""},
                                           {"ENABLE_MONO", "!ENABLE_IL2CPP", ""},
                                           {"A", "!A", LEAK},
                                           {"A", "B", LEAK},
                                           {"true", "A", LEAK},
                                           {"true", "!A", LEAK}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_judged(TEXT("%s%s", under(pairs[i][0], ADD), under(pairs[i][1], REMOVE)),
                      pairs[i][2]);
    }
    assert_judged(ADD "#if A\n" REMOVE "#else\n" REMOVE "#endif\n", "");
    assert_judged(ADD "#if A\n" REMOVE "#elif B\n" REMOVE "#endif\n", LEAK);
}

static void the_files_of_a_class_are_read_in_the_same_builds(void **state) {
    const char *script = TEXT("partial class Hud : MonoBehaviour {\n%s}", under("A", ADD));
    put_asset("Rest.cs", under("A", "partial class Hud {" REMOVE "}\n"));
    assert_string_equal(judge_script(script), "");
    put_asset("Rest.cs", under("!A", "partial class Hud {" REMOVE "}\n"));
    assert_string_equal(judge_script(script), LEAK);
    assert_query(".components", "1");
}

static void branches_may_split_a_declaration_or_a_statement(void **state) {
    assert_judged("#if A\nvoid Awake() {\n#else\nvoid Start() { Game.Over += Start;\n#endif\n}\n",
                  LEAK);
    assert_judged("void Start() {\n#if A\nvar a\n#else\nGame.Over +\n#endif\n= Start; }\n",
                  "unreadable error");
    assert_judged("void Start() {\n#if A\nAction a =\n#else\nGame.Over +=\n#endif\nStart; }\n",
                  LEAK);
    assert_judged("#if A\nvoid Open() {\n#endif\n#if B\nvoid Show() {\n#endif\n}\n" ADD, LEAK);
    assert_string_equal(
        judge_script("class Hud\n#if A\n: Model\n#else\n: MonoBehaviour\n#endif\n{" ADD "}"), LEAK);
    assert_string_equal(
        judge_script("#if A\nclass Stub {}\n#else\nclass Hud : MonoBehaviour {" ADD "}\n#endif"),
        LEAK);
    put_asset("Bar.cs",
              TEXT("abstract class Bar : MonoBehaviour {\n#if B\nint b;\n#else\n" ADD "#endif\n}"));
    assert_string_equal(judge_script("class Hud :\n#if A\nMonoBehaviour\n#else\nBar\n#endif\n{}"),
                        LEAK);
}

static void text_under_a_symbol_that_may_never_be_on_need_not_be_code(void **state) {
    assert_judged(under("LATER", "Write this part.\n"), "unreadable note");
}

static void too_many_conditions_are_not_passed_over(void **state) {
    const char *members = "";
    for (int i = 0; i < 70; i++) {
        members = TEXT("%s%s", members, under(TEXT("S%d", i), TEXT("int a%d;\n", i)));
        if (i == 15) {
            assert_judged(TEXT("%s%s%s", members, under("S3", ADD), under("S9", REMOVE)), LEAK);
        }
    }
    assert_judged(members, "unreadable error");
    const char *second_half = strstr(members, "#if S35");
    put_asset("Rest.cs", TEXT("partial class Hud {\n%s}", second_half));
    assert_string_equal(judge_script(TEXT("partial class Hud : MonoBehaviour {\n%.*s}",
                                          (int)(second_half - members), members)),
                        "unreadable error");
}

static void a_build_that_is_not_parsed_leaves_a_class_partly_unread(void **state) {
    const char *base = TEXT("abstract class Bar : MonoBehaviour {\n%s%s%s}\n",
                            under("A", "int a;\n"), under("B", "int b;\n"), under("C", "int c;\n"));
    const char *members = "";
    for (int mix = 0; mix < 8; mix++) {
        const char *condition =
            TEXT("%sA && %sB && %sC", mix & 1 ? "" : "!", mix & 2 ? "" : "!", mix & 4 ? "" : "!");
        members = TEXT("%s%s", members, under(condition, "int count;\n"));
    }
    put_asset("Hud.cs", TEXT("class Hud : Bar {\n%s}", members));
    put_prefab("Hud.prefab",
               TEXT("%s%s", hierarchy("Hud", 1), behaviour(13, 10, guid_of("Hud.cs"), "")));
    put_asset("Bar.cs", base);
    advise("--all");
    assert_query(".entries[].complete", "true");
    put_asset("Bar.cs", TEXT("%s// %*s.\n", base, 2200000, ""));
    advise("--all");
    assert_query(".entries[].complete", "false");
}

static const char *watcher(const char *attributes) {
    return TEXT("const string Tools = \"UNITY_EDITOR\"; void Start() { Watch(); }\n"
                "%s\nprivate void Watch() { Game.Over += Start; }\n",
                attributes);
}

static void a_method_that_no_player_calls_is_left_out(void **state) {
    static const char *const dropped[] = {
        "[Conditional(\"UNITY_EDITOR\")]",
        "[global::System.Diagnostics.ConditionalAttribute(@\"DEBUG\")]",
        "[Obsolete, Conditional(Tools)] [Conditional(\"DEVELOPMENT_BUILD\")]",
        "[method: Conditional(conditionString: nameof(UNITY_EDITOR))]"};
    static const char *const kept[] = {
        "[Conditional(\"UNITY_EDITOR\"), Conditional(\"CHEATS\")]", "[Conditional(Other.Symbol)]",
        "[Vendor.Conditional(\"UNITY_EDITOR\")]", "#if A\n[Conditional(\"UNITY_EDITOR\")]\n#endif",
        "void Awake() { Invoke(\"Watch\", 1); } [Conditional(\"UNITY_EDITOR\")]"};
    for (size_t i = 0; i < COUNT_OF(dropped); i++) {
        assert_judged(watcher(dropped[i]), "");
    }
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        assert_judged(watcher(kept[i]), LEAK);
    }
    assert_judged("[Conditional(\"DEBUG\")] void Watch() => Game.Over += Watch;\n", "");
    assert_judged("[Conditional(\"UNITY_EDITOR\")] " ADD, LEAK);
    assert_string_equal(judge_script(TEXT("using Only = System.Diagnostics.ConditionalAttribute;\n"
                                          "class Hud : MonoBehaviour {%s}",
                                          watcher("[Only(\"DEBUG\")]"))),
                        "");
}

static void a_conditional_removal_excuses_nothing(void **state) {
    static const char *const symbols[] = {"UNITY_EDITOR", "CHEATS"};
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        assert_judged(TEXT(ADD "void OnDestroy() { Stop(); }\n"
                               "[Conditional(\"%s\")] void Stop() { Game.Over -= Start; }\n",
                           symbols[i]),
                      LEAK);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_branch_that_can_be_on_is_read),
        TEST(a_branch_that_cannot_be_on_is_left_out),
        TEST(the_projects_version_of_unity_decides),
        TEST(a_script_can_define_its_own_symbols),
        TEST(a_removal_must_be_in_every_build_that_subscribes),
        TEST(the_files_of_a_class_are_read_in_the_same_builds),
        TEST(branches_may_split_a_declaration_or_a_statement),
        TEST(text_under_a_symbol_that_may_never_be_on_need_not_be_code),
        TEST(too_many_conditions_are_not_passed_over),
        TEST(a_build_that_is_not_parsed_leaves_a_class_partly_unread),
        TEST(a_method_that_no_player_calls_is_left_out),
        TEST(a_conditional_removal_excuses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
