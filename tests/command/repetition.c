// What counts as evidence that an object dies again and again, and what does not.
#include "games.h"

#define ON_UPDATE(call) "void Update() { " call "; }"

// A button shows that the project's scenes name the methods that they call.
static const char *button(const char *method) {
    return TEXT("%s%s", object(90, 0, "Button"),
                behaviour(92, 90, guid_of("Button.cs"), TEXT("  m_MethodName: %s\n", method)));
}

// Boot and Level both have the script Shell.
static void put_shared(const char *members) {
    put_game(ON_START(LOAD("\"Level\"")), "", "");
    put_component("Shell", members);
    put_prefab("Boot.unity", TEXT("%s%s", holder(10, 0, "Boot", ""), holder(20, 0, "Shell", "")));
    put_prefab("Level.unity", TEXT("%s%s", holder(10, 0, "Shell", ""), holder(20, 0, "Hud", "")));
    put_build("Boot Level ");
}

static void a_scene_beyond_a_circle_is_entered_once(void **state) {
    put_game(ON_CLICK(LOAD("\"Menu\"")),
             ON_CLICK(LOAD("\"Boot\"")) "public void Play() { " LOAD("\"Level\"") "; }",
             ON_CLICK(LOAD("\"End\"")));
    put_prefab("End.unity", object(10, 0, "End"));
    put_build("Boot Menu Level End ");
    assert_leak("note", "unloads and nothing loads again");
}

static void the_next_scene_leads_only_onwards(void **state) {
    const char *next = ON_CLICK(LOAD("SceneManager.GetActiveScene().buildIndex + 1"));
    put_game(next, next, next);
    assert_leak("note", "nothing unloads");
    put_game(next, next, ON_CLICK(LOAD("0")));
    assert_leak("error", "Menu.cs:2 loads again");
}

static void a_load_runs_where_its_callers_are(void **state) {
    put_asset("Flow.cs", "static class Flow { public static void Play() { " LOAD(
                             "\"Level\"") "; }\n"
                                          "public static void Home() { " LOAD("\"Menu\"") "; } }");
    put_game(ON_CLICK("Flow.Home()"), ON_CLICK("Flow.Play()"), "");
    assert_leak("note", "nothing unloads");
    put_game(ON_CLICK("Flow.Home()"), ON_CLICK("Flow.Play()"), ON_CLICK("Flow.Home()"));
    assert_leak("error", "Flow.cs:1 loads again");
}

static void shared_code_that_names_a_scene_may_be_only_the_way_in(void **state) {
    put_shared(ON_CLICK(LOAD("\"Level\"")));
    assert_leak("warning", "Shell.cs:2 may load again");
    put_component("Boot", "");
    assert_leak("note", "nothing loads again");
    put_shared("public void Retry() { " LOAD("\"Level\"") "; }");
    assert_leak("error", "Shell.cs:2 loads again");
}

static void a_wizard_or_a_crash_screen_is_met_once(void **state) {
    static const char *const screens[][2] = {
        {"SetupWizard", "note"}, {"CrashReportWindow", "note"}, {"PauseWindow", "error"}};
    for (size_t i = 0; i < COUNT_OF(screens); i++) {
        const char *name = screens[i][0];
        put_shared(TEXT("%s window; void Update() { window.Draw(); }", name));
        put_asset("Window.cs",
                  TEXT("class %s { public void Draw() { if (back) " LOAD("0") "; } }", name));
        assert_string_equal(severity(), screens[i][1]);
    }
}

static void a_load_for_developers_or_at_the_end_is_no_repetition(void **state) {
    static const char *const loads[] = {
        "public void CheatReload() { " LOAD("2") "; }",
        "[ContextMenu(\"Go\")] void Go() { " LOAD("2") "; }",
        ON_UPDATE("if (Debug.isDebugBuild && Input.anyKey) " LOAD("2")),
        "void OnApplicationQuit() { " LOAD("2") "; }",
    };
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        put_game(ON_START(LOAD("1")), ON_START(LOAD("2")), loads[i]);
        assert_string_equal(severity(), "note");
    }
    put_game(ON_START(LOAD("1")), ON_START(LOAD("2")), ON_UPDATE("if (Input.anyKey) " LOAD("2")));
    assert_string_equal(severity(), "error");
}

static void a_load_that_no_button_calls_is_doubtful(void **state) {
    static const char *const cases[][3] = {
        {ON_CLICK(LOAD("2")), "Click", "error"},
        {ON_CLICK(LOAD("2")), "Other", "warning"},
        {"static void Go() { " LOAD("2") "; }", "Other", "note"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_game(ON_START(LOAD("1")), ON_START(LOAD("2")), cases[i][0]);
        put_prefab("Menu.unity", TEXT("%s%s", holder(10, 0, "Menu", ""), button(cases[i][1])));
        assert_string_equal(severity(), cases[i][2]);
    }
}

static void a_load_that_names_no_scene_spares_one_that_starts_the_game(void **state) {
    static const char *const cases[][3] = {{"Level", ON_START(LOAD("1")), "note"},
                                           {"Level", ON_CLICK(LOAD("1")), "warning"},
                                           {"MainMenu", ON_CLICK(LOAD("1")), "error"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_game("", ON_CLICK(LOAD("Save.Read()")), cases[i][1]);
        put_prefab(TEXT("%s.unity", cases[i][0]),
                   TEXT("%s%s", holder(10, 0, "Level", ""), holder(20, 0, "Hud", "")));
        put_build(TEXT("%s Menu ", cases[i][0]));
        assert_string_equal(severity(), cases[i][2]);
    }
}

static void an_added_scene_comes_back_with_the_one_that_adds_it(void **state) {
    const char *add = ON_START("SceneManager.LoadScene(\"Level\", LoadSceneMode.Additive)");
    put_game(ON_CLICK(LOAD("\"Menu\"")), TEXT("%s" ON_CLICK(LOAD("\"Boot\"")), add), "");
    assert_leak("error", "Menu.cs:2 loads again");
    put_game(ON_CLICK(LOAD("\"Menu\"")), add, "");
    assert_leak("note", "nothing unloads");
}

static void a_scene_of_which_only_the_meta_is_here_may_hold_anything(void **state) {
    put_game(ON_START(LOAD("\"Lobby\"")), "", ON_CLICK(LOAD("\"Lobby\"")));
    put_build("Boot Lobby Level ");
    put_file("Assets/Lobby.unity.meta", TEXT("guid: %s\n", guid_of("Lobby.unity")));
    assert_string_equal(severity(), "warning");
    put_component("Level", ON_CLICK(LOAD("2")));
    assert_leak("error", "Level.cs:2 loads again");
    put_prefab("Level.unity", holder(10, 0, "Level", ""));
    assert_leak("warning", "could not be read, such as Lobby.unity");
}

static void the_saved_value_says_whether_an_object_is_kept(void **state) {
    static const char *const cases[][3] = {
        {"public bool stays;", "  stays: 1\n", "note"},
        {"public bool stays = true;", "  stays: 0\n", "error"},
        {"public bool stays = true;", "", "note"},
        {"[SerializeField] bool on; bool stays => on;", "  on: 1\n", "note"},
        {"[field: SerializeField] bool stays { get; set; }", "  <stays>k__BackingField: 0\n",
         "error"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_component("Hud", TEXT(LEAK "%s void Awake() { if (stays && !transform.parent) "
                                       "DontDestroyOnLoad(gameObject); }",
                                  cases[i][0]));
        put_reloading_level(holder(20, 0, "Hud", cases[i][1]));
        assert_string_equal(severity(), cases[i][2]);
    }
}

static void a_lazy_singleton_is_doubtful_only_if_a_scene_comes_back(void **state) {
    for (int again = 0; again < 2; again++) {
        put_game(ON_START(LOAD("1")), "", again ? ON_CLICK(LOAD("1")) : "");
        put_prefab("Level.unity", holder(10, 0, "Level", ""));
        put_component("Hud", LEAK "static Hud only; public static Hud Only { get {\n"
                                  "if (!only) only = new GameObject().AddComponent<Hud>(); "
                                  "return only; } }");
        put_build("Boot Level ");
        assert_string_equal(severity(), again ? "warning" : "note");
    }
}

static void only_a_spawn_that_recurs_and_its_own_end_make_an_error(void **state) {
    static const char *const sites[][2] = {
        {ON_UPDATE("all.Add(Instantiate(hud))") "void LateUpdate() { Destroy(all[0]); }", "error"},
        {ON_UPDATE("Instantiate(hud)") "void LateUpdate() { Destroy(all[0]); }", "warning"},
        {ON_UPDATE("Destroy(Instantiate(hud).GetComponent<Collider>())"), "warning"},
        {ON_CLICK("Destroy(Instantiate(hud))"), "warning"},
        {"public void Other() { Destroy(Instantiate(hud)); }", "error"},
        {ON_START("Game.When(() => Destroy(Instantiate(hud)))"), "warning"},
        {ON_START("Game.Load().ContinueWith(_ => Instantiate(hud))"), "note"},
        {ON_START("Make()") "void Make() { Instantiate(hud); } void Update() { DebugAdd(); }\n"
                            "void DebugAdd() { Make(); }",
         "note"},
    };
    put_component("Hud", LEAK);
    put_prefab("Hud.prefab", holder(10, 0, "Hud", ""));
    for (size_t i = 0; i < COUNT_OF(sites); i++) {
        put_component("Spawner",
                      TEXT("public GameObject hud; List<GameObject> all; %s", sites[i][0]));
        put_prefab("Level.unity", TEXT("%s%s", holder(10, 0, "Spawner", field("hud", "Hud.prefab")),
                                       button("Other")));
        assert_string_equal(severity(), sites[i][1]);
    }
}

static void destroying_one_of_a_kind_does_not_reach_the_player(void **state) {
    put_component("Hud", LEAK);
    put_component("Body", "");
    put_prefab("Foe.prefab", holder(10, 0, "Body", ""));
    put_prefab("Player.prefab", TEXT("%s%s", holder(10, 0, "Body", ""), holder(20, 10, "Hud", "")));
    put_component("Spawner", "Body victim;" ON_UPDATE("Destroy(victim.gameObject)"));
    put_prefab("Level.unity",
               TEXT("%s%s", holder(10, 0, "Spawner", ""), instance(50, 0, "Player.prefab", "")));
    assert_leak("note", "nothing unloads");
    put_prefab("Foe.prefab", object(10, 0, "Foe"));
    assert_leak("warning", "is destroyed by Spawner.cs:2");
}

static void a_prefab_that_nothing_uses_says_nothing_of_a_placed_class(void **state) {
    put_component("Hud", LEAK "string path = \"Old.prefab\";");
    put_prefab("Hud.prefab", holder(10, 0, "Hud", ""));
    put_prefab("Level.unity", object(10, 0, "Empty"));
    assert_leak("warning", "nothing here is seen to spawn");
    put_prefab("Level.unity", holder(10, 0, "Hud", ""));
    assert_leak("note", "nothing unloads");
}

static void a_fault_in_debugging_code_is_a_note(void **state) {
    put_component("Hud",
                  "void Update() { ShowDebug(); } void ShowDebug() { Game.Over += Update; }");
    put_reloading_level(holder(20, 0, "Hud", ""));
    assert_leak("note", "Only debugging code");
}

static void a_plain_object_may_be_replaced_within_a_permanent_one(void **state) {
    put_asset("Task.cs", "class Quest { public Quest() { Game.Over += End; } void End() {} }");
    put_spawning("Quest quest;" ON_START("quest = new Quest()"), "");
    assert_string_equal(severity(), "note");
    put_spawning("Quest quest;" ON_UPDATE("quest = new Quest()"), "");
    assert_string_not_equal(severity(), "note");
}

static void a_service_lives_as_its_container_does(void **state) {
    put_asset("Model.cs", "class Model {}");
    put_component("Setup", "public override void InstallBindings() {\n"
                           "Container.BindInterfacesTo<Model>().AsSingle(); }");
    put_reloading_level(holder(20, 0, "Setup", ""));
    assert_int_equal(lifetime_in(open_program(), "Model").fate, FATE_REPEATED);
    put_reloading_level("");
    put_prefab("Resources/ProjectContext.prefab", holder(10, 0, "Setup", ""));
    assert_int_equal(lifetime_in(open_program(), "Model").fate, FATE_PERMANENT);
}

static void a_container_or_a_button_may_start_a_load_outside_a_component(void **state) {
    put_game(ON_START(LOAD("2")), "",
             "public override void Configure(IContainerBuilder b) {\n"
             "b.RegisterEntryPoint<Flow>(); }");
    put_prefab("Menu.unity", button("Again"));
    put_asset("Flow.cs", "class Flow : IStartable { public void Start() { Game.Lost += () => " LOAD(
                             "2") "; } }");
    assert_leak("error", "Flow.cs:1 loads again");
    put_asset("Flow.cs",
              "class Flow : ScriptableObject { public void Again() { " LOAD("2") "; } }");
    assert_leak("error", "Flow.cs:1 loads again");
}

static void a_load_on_a_prefab_that_nothing_uses_never_runs(void **state) {
    put_component("Hud", LEAK);
    put_component("Keys", "string path = \"Old.prefab\";" ON_UPDATE(LOAD("0")));
    put_prefab("Keys.prefab", holder(10, 0, "Keys", ""));
    put_prefab("Level.unity", holder(10, 0, "Hud", ""));
    put_build("Level ");
    assert_leak("note", "nothing unloads");
}

// Each class spawns the next two through methods that call one another.
static void the_evidence_does_not_depend_on_which_class_is_asked_first(void **state) {
    enum {
        COUNT = 5
    };
    const char *scene = "";
    for (int i = 0; i < COUNT; i++) {
        put_component(TEXT("C%d", i),
                      TEXT("public GameObject a, b; C%d next; void %s() { Make(); }\n"
                           "public void Make() { next.Make(); Destroy(Instantiate(a));\n"
                           "Destroy(Instantiate(b)); }",
                           (i + 1) % COUNT, i == 2 ? "Update" : "Start"));
        put_prefab(TEXT("C%d.prefab", i),
                   holder(10, 0, TEXT("C%d", i),
                          TEXT("%s%s", field("a", TEXT("C%d.prefab", (i + 1) % COUNT)),
                               field("b", TEXT("C%d.prefab", (i + 2) % COUNT)))));
        scene = i % 3 ? scene : TEXT("%s%s", scene, instance(50 + i, 0, TEXT("C%d.prefab", i), ""));
    }
    put_prefab("Level.unity", scene);
    const char *expected[COUNT] = {0};
    for (int first = 0; first < COUNT; first++) {
        Program *program = open_program();
        for (int step = 0; step < COUNT; step++) {
            int i = (first + step) % COUNT;
            Lifetime lifetime = lifetime_in(program, TEXT("C%d", i));
            expected[i] = first ? expected[i] : lifetime.evidence;
            assert_int_equal(lifetime.fate, FATE_REPEATED);
            assert_string_equal(lifetime.evidence, expected[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_scene_beyond_a_circle_is_entered_once),
        TEST(the_next_scene_leads_only_onwards),
        TEST(a_load_runs_where_its_callers_are),
        TEST(shared_code_that_names_a_scene_may_be_only_the_way_in),
        TEST(a_wizard_or_a_crash_screen_is_met_once),
        TEST(a_load_for_developers_or_at_the_end_is_no_repetition),
        TEST(a_load_that_no_button_calls_is_doubtful),
        TEST(a_load_that_names_no_scene_spares_one_that_starts_the_game),
        TEST(an_added_scene_comes_back_with_the_one_that_adds_it),
        TEST(a_scene_of_which_only_the_meta_is_here_may_hold_anything),
        TEST(the_saved_value_says_whether_an_object_is_kept),
        TEST(a_lazy_singleton_is_doubtful_only_if_a_scene_comes_back),
        TEST(only_a_spawn_that_recurs_and_its_own_end_make_an_error),
        TEST(destroying_one_of_a_kind_does_not_reach_the_player),
        TEST(a_prefab_that_nothing_uses_says_nothing_of_a_placed_class),
        TEST(a_fault_in_debugging_code_is_a_note),
        TEST(a_plain_object_may_be_replaced_within_a_permanent_one),
        TEST(a_service_lives_as_its_container_does),
        TEST(a_container_or_a_button_may_start_a_load_outside_a_component),
        TEST(a_load_on_a_prefab_that_nothing_uses_never_runs),
        TEST(the_evidence_does_not_depend_on_which_class_is_asked_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
