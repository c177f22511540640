// How scenes, spawn sites and scene loads set the severity of one and the same leak.
#include "games.h"

static void without_scenes_a_leak_is_a_warning(void **state) {
    put_component("Hud", LEAK);
    assert_leak("warning", "is in no scene or prefab here");
    assert_int_equal(weir("verify ."), 0);
}

static void a_scene_that_is_never_left_is_permanent(void **state) {
    put_game(ON_START(LOAD("\"Menu\"")), ON_CLICK(LOAD("\"Level\"")), "");
    assert_leak("note", "Hud is in Level.unity, which nothing unloads.");
}

static void a_scene_that_is_left_once_gives_a_note(void **state) {
    put_game(ON_START(LOAD("\"Level\"")), "", ON_CLICK(LOAD("\"Menu\"")));
    assert_leak("note", "which Level.cs:2 unloads and nothing loads again");
}

static void a_scene_that_comes_back_gives_an_error_however_it_is_named(void **state) {
    static const char *const ways[] = {
        ON_CLICK(LOAD("\"Level\"")),
        ON_CLICK(LOAD("\"Assets/Level.unity\"")),
        ON_CLICK("SceneManager.LoadSceneAsync(2, LoadSceneMode.Single)"),
        ON_CLICK("Application.LoadLevel(2)"),
        "const string Next = \"Level\";" ON_CLICK(LOAD("Next")),
        ON_CLICK(LOAD("(int)Stage.Play")),
        ON_CLICK(LOAD("Place.Level.ToString()")),
        ON_CLICK(LOAD("nameof(Place.Level)")),
        ON_CLICK("Travel.To(\"Level\")"),
        ON_CLICK(LOAD("Save.Read()"))};
    put_asset("Travel.cs", "enum Stage { Boot, Title = 1, Play } enum Place { Level }\n"
                           "static class Travel { public static void To(string name) {\n"
                           "SceneManager.LoadScene(name); } }");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        put_game(ON_START("Travel.To(\"Menu\")"), ways[i], ON_CLICK(LOAD("1")));
        assert_leak("error", "Hud is in Level.unity, which Menu.cs:2 ");
    }
    assert_query(".findings[].related[] | .path, .line", "Assets/Menu.cs 2");
    put_game(ON_START(LOAD("2")), "", ON_CLICK(LOAD("SceneManager.GetActiveScene().name")));
    assert_leak("error", "which Level.cs:2 loads again");
}

static void the_inspector_may_name_the_scene(void **state) {
    put_game(ON_START(LOAD("2")), "", "public string next;" ON_CLICK(LOAD("next")));
    for (int again = 0; again < 2; again++) {
        put_prefab("Level.unity",
                   TEXT("%s%s",
                        holder(10, 0, "Level", again ? "  next: Level\n" : "  next: Menu\n"),
                        holder(20, 0, "Hud", "")));
        assert_string_equal(severity(), again ? "error" : "note");
    }
}

static void an_additive_scene_goes_only_if_it_is_unloaded(void **state) {
    const char *open =
        "public void Open(int i) { SceneManager.LoadScene(i, LoadSceneMode.Additive); }";
    put_game(open, "", "");
    assert_leak("note", "nothing unloads");
    put_game(TEXT("%s public void Shut(int i) { SceneManager.UnloadSceneAsync(i); }", open), "",
             "");
    assert_leak("error", "Boot.cs:2 can load again");
    put_build("Level Boot Menu ");
    put_component("Level",
                  "public void Open(int i) { SceneManager.LoadScene(i, LoadSceneMode.Additive); "
                  "SceneManager.UnloadSceneAsync(i - 1); }");
    assert_leak("note", "nothing unloads");
}

static void a_singleton_dies_with_its_scene_unless_it_is_kept(void **state) {
    put_reloading_level(holder(20, 0, "Hud", ""));
    const char *awake =
        "static Hud only; void Awake() { if (only) { Destroy(gameObject); return; } only = this;";
    put_component("Hud", TEXT("%s %s }", LEAK, awake));
    assert_leak("error", "loads again");
    put_component("Hud", TEXT("%s %s DontDestroyOnLoad(gameObject); }", LEAK, awake));
    assert_leak("note", "is kept across scenes by Hud.cs:3");
    put_component(
        "Hud", TEXT("%s public bool stays; %s if (stays) DontDestroyOnLoad(this); }", LEAK, awake));
    assert_leak("warning", "may be kept");
}

static void a_helper_may_do_the_keeping(void **state) {
    put_reloading_level(holder(20, 10, "Hud", ""));
    put_asset("Keep.cs", "static class Keep { public static void Forever(this GameObject it) {\n"
                         "it.transform.SetParent(null); Object.DontDestroyOnLoad(it); } }");
    put_component("Hud", LEAK "void Awake() { gameObject.Forever(); }");
    assert_leak("note", "is kept across scenes by Hud.cs:3");
}

static void a_kept_object_keeps_what_is_under_it(void **state) {
    put_component("Hud", LEAK);
    put_component("Keeper", "void Awake() { DontDestroyOnLoad(gameObject); }");
    put_prefab("Hud.prefab", holder(10, 0, "Hud", ""));
    put_prefab("Rig.prefab",
               TEXT("%s%s", holder(10, 0, "Keeper", ""), instance(50, 10, "Hud.prefab", "")));
    put_reloading_level(instance(50, 0, "Rig.prefab", ""));
    assert_leak("note", "Keeper.cs:2");
    put_reloading_level(TEXT("%s%s", holder(20, 0, "Keeper", ""), holder(30, 0, "Hud", "")));
    assert_leak("error", "loads again");

    // The engine keeps only an object that has no parent.
    put_reloading_level(TEXT("%s%s", holder(20, 10, "Keeper", ""), holder(30, 20, "Hud", "")));
    assert_leak("error", "loads again");
    put_component("Keeper",
                  "public Canvas top; void Awake() { DontDestroyOnLoad(top.gameObject); }");
    put_reloading_level(
        TEXT("%s%s", holder(20, 0, "Keeper", "  top: {fileID: 31}\n"), holder(30, 0, "Hud", "")));
    assert_leak("note", "kept across scenes");
}

static void a_spawned_prefab_is_followed_to_its_site(void **state) {
    static const char *const sites[] = {
        "public GameObject shot; void Update() { Destroy(Instantiate(shot), 1); }",
        "public List<Transform> shot; void Update() { Destroy(Instantiate(shot[0].gameObject)); }",
        "public GameObject shot; void Update() { Make(shot); } void Make(GameObject p) {\n"
        "Destroy(Instantiate(p)); }",
        "void Update() { Destroy(Instantiate(Resources.Load<GameObject>(\"UI/Panel\"))); }",
        "void Update() { Addressables.ReleaseInstance(Addressables.InstantiateAsync(\"panel\")); }",
        "public AssetReference link; void Update() { "
        "link.ReleaseInstance(link.InstantiateAsync()); }",
        "public GameObject shot; IEnumerator Start() { while (true) { Destroy(Instantiate(shot)); "
        "yield return null; } }"};
    const char *panel = "Resources/UI/Panel.prefab";
    put_component("Hud", LEAK);
    put_prefab("Hud.prefab", holder(10, 0, "Hud", ""));
    put_prefab(panel, TEXT("%s%s", object(10, 0, "Panel"), instance(50, 10, "Hud.prefab", "")));
    put_prefab("Group.asset",
               behaviour(1, 0, guid_of("Group.cs"),
                         TEXT("  m_SerializeEntries:\n  - m_GUID: %s\n    m_Address: panel\n",
                              guid_of(panel))));
    for (size_t i = 0; i < COUNT_OF(sites); i++) {
        put_spawning(sites[i], TEXT("%s  link:\n    m_AssetGUID: %s\n", field("shot", panel),
                                    guid_of(panel)));
        assert_leak("error", "Hud is spawned by Spawner.cs:2, and is destroyed by Spawner.cs:");
    }
}

static void a_whole_folder_may_be_addressable(void **state) {
    put_component("Hud", LEAK);
    put_prefab("UI/Game/Hud.prefab", holder(10, 0, "Hud", ""));
    put_file("Assets/UI.meta", TEXT("guid: %s\n", guid_of("UI")));
    put_spawning("", "");
    assert_leak("note", "is in no scene of the game");
    put_prefab("Group.asset",
               behaviour(1, 0, guid_of("Group.cs"),
                         TEXT("  m_SerializeEntries:\n  - m_GUID: %s\n    m_Address: ui\n",
                              guid_of("UI"))));
    assert_leak("warning", "may be loaded by name");
    put_spawning(ON_CLICK("Destroy(Addressables.InstantiateAsync(\"ui/Game/Hud.prefab\").Result)"),
                 "");
    assert_leak("error", "spawned by Spawner.cs:2");
}

static void what_a_permanent_object_makes_once_is_permanent(void **state) {
    static const char *const sites[][2] = {
        {"void Awake() { for (int i = 0; i < 9; i++) Make(); } void Make() { Instantiate(hud); }",
         "note"},
        {"Hud made; Hud Made => made ?\?= Instantiate(hud);", "note"},
        {"Hud made; public void Show() { if (made) return; made = Instantiate(hud); }", "note"},
        {"public void Show() { Instantiate(hud); }", "warning"},
        {"Hud made; public void Show() { if (!made) made = Instantiate(hud); }\n"
         "public void Hide() { Destroy(made.gameObject); }",
         "error"},
        {"public void Show() { transform.DestroyChildren(); Instantiate(hud, transform); }",
         "error"}};
    put_component("Hud", LEAK);
    put_prefab("Hud.prefab", holder(10, 0, "Hud", ""));
    for (size_t i = 0; i < COUNT_OF(sites); i++) {
        put_spawning(TEXT("public Hud hud; %s", sites[i][0]), field("hud", "Hud.prefab"));
        assert_leak(sites[i][1], "spawned by Spawner.cs:2");
    }
}

static void a_row_of_the_scene_may_be_the_template(void **state) {
    put_component("Hud", LEAK);
    put_component("Spawner", "public Transform row; void Update() { Destroy(Instantiate(row)); }");
    for (int is_under = 0; is_under < 2; is_under++) {
        put_prefab("Level.unity",
                   TEXT("%s%s%s", holder(10, 0, "Spawner", "  row: {fileID: 21}\n"),
                        object(20, 10, "Row"), holder(30, is_under ? 20 : 10, "Hud", "")));
        assert_string_equal(severity(), is_under ? "error" : "note");
    }
}

static void a_library_may_spawn_what_it_refers_to(void **state) {
    put_component("Hud", LEAK);
    put_prefab("Hud.prefab", holder(10, 0, "Hud", ""));
    put_prefab("Level.unity", holder(10, 0, "Library", field("playerPrefab", "Hud.prefab")));
    assert_leak("error", "is spawned from the field playerPrefab of Level.unity");
    put_prefab("Level.unity", holder(10, 0, "Library", field("screen", "Hud.prefab")));
    assert_leak("warning", "may be spawned from the field screen");
    put_component("Hud", LEAK ON_CLICK("Destroy(gameObject)"));
    assert_leak("error", "is destroyed by Hud.cs:3");
}

static void spawners_that_spawn_each_other_need_a_first(void **state) {
    put_component("Hud", LEAK "public Egg egg; void Update() { Destroy(Instantiate(egg)); }");
    put_component("Egg", "public Hud hud; void Update() { Destroy(Instantiate(hud)); }");
    put_prefab("Hud.prefab", holder(10, 0, "Hud", field("egg", "Egg.prefab")));
    put_prefab("Egg.prefab", holder(10, 0, "Egg", field("hud", "Hud.prefab")));
    put_prefab("Level.unity", object(10, 0, "Empty"));
    assert_leak("note", "is in no scene of the game");
    put_prefab("Level.unity", instance(50, 0, "Egg.prefab", ""));
    assert_leak("error", "spawned by Egg.cs:2");
}

static void what_the_game_does_not_use_is_a_note(void **state) {
    put_game("", "", ON_CLICK(LOAD("SceneManager.GetActiveScene().buildIndex")));
    put_build("Boot -Level ");
    assert_leak("note", "is in no scene of the game");

    // What could not be read may hold it.
    put_asset("Boot.unity", "version https://git-lfs.github.com/spec/v1\n");
    assert_leak("warning", "could not be read, such as Boot.unity");
}

static void sample_code_is_a_note_unless_the_game_uses_it(void **state) {
    put_asset("Kit/Examples/Hud.cs", "class Hud : MonoBehaviour { " LEAK " }");
    assert_leak("note", "sample or test code");
    put_reloading_level(behaviour(13, 10, guid_of("Kit/Examples/Hud.cs"), ""));
    assert_leak("error", "loads again");
}

static void the_settings_can_call_a_scene_permanent(void **state) {
    put_component("Hud", LEAK);
    put_reloading_level(holder(20, 0, "Hud", ""));
    static const char *const names[] = {"[\"Level\"]", "\"level\"", "[\"Assets\\\\Level.unity\"]"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        put_file("weir-settings.json", TEXT("\xEF\xBB\xBF{\"permanentScenes\": %s}\r\n", names[i]));
        assert_leak("note", "which the settings call permanent");
    }
}

static void a_plain_object_lives_as_its_maker_does(void **state) {
    static const struct {
        const char *maker;
        Fate fate;
    } cases[] = {
        {"Model model = new Model();", FATE_PERMANENT},
        {"static Model model; void Update() { model ?\?= new Model(); }", FATE_PERMANENT},
        {"", FATE_UNKNOWN},
        {"Model model; public void Prepare() { model = new Model(); }", FATE_UNKNOWN},
        {"void Update() { Prepare(); } void Prepare() { Model model = new(); }", FATE_REPEATED}};
    put_asset("Model.cs", "class Model {}");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_spawning(cases[i].maker, "");
        assert_int_equal(lifetime_in(open_program(), "Model").fate, cases[i].fate);
    }
}

static void a_holder_that_goes_with_the_object_leaks_nothing(void **state) {
    const char *hub =
        "public static Hub Instance; public event Action Over; void Awake() { Instance = this;";
    const char *leak = "void Start() { Hub.Instance.Over += Start; }";
    put_reloading_level(TEXT("%s%s", holder(20, 0, "Hud", ""), holder(30, 0, "Hub", "")));
    put_component("Hud", leak);
    put_component("Hub", TEXT("%s }", hub));
    assert_leak("note", "Hud goes only with its scene, and Hub goes with it.");
    put_component("Hub", TEXT("%s DontDestroyOnLoad(gameObject); }", hub));
    assert_leak("error", "loads again");
    put_component("Hub", TEXT("%s }", hub));
    put_component("Hud", TEXT("%s" ON_CLICK("Destroy(gameObject)"), leak));
    assert_leak("error", "loads again");
}

static void a_leak_that_is_only_a_note_still_blocks_advice(void **state) {
    put_component("Hud", LEAK);
    put_prefab("Hud.prefab",
               TEXT("%s%s", hierarchy("Hud", 1), behaviour(12, 10, guid_of("Hud.cs"), "")));
    put_spawning("public Hud hud; void Awake() { Instantiate(hud); }", field("hud", "Hud.prefab"));
    put_file("weir-settings.json", "{\"disable\": [\"event-leak\"]}");
    advise("");
    assert_entry("Hud", ".findings[].severity, .migrationStatus, .safeToApplyAutomatically",
                 "note NeedsCodeMigration false");
}

static void an_addition_at_death_to_a_button_of_the_scene_is_a_note(void **state) {
    put_reloading_level(TEXT("%s%s%s", holder(20, 0, "Hud", "  ok: {fileID: 32}\n"),
                             object(30, 0, "Ok"), behaviour(32, 30, guid_of("Button.cs"), "")));
    const char *start = "[SerializeField] Button ok; void Show() {}\n"
                        "void Awake() { ok.onClick.AddListener(Show); }";
    put_component("Hud", TEXT("%s void OnDestroy() { ok.onClick.AddListener(Show); }", start));
    assert_leak("note", "OnDestroy adds it again");
    put_component("Hud", TEXT("%s void OnDisable() { ok.onClick.AddListener(Show); }", start));
    assert_leak("warning", "OnDisable adds it again");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(without_scenes_a_leak_is_a_warning),
        TEST(a_scene_that_is_never_left_is_permanent),
        TEST(a_scene_that_is_left_once_gives_a_note),
        TEST(a_scene_that_comes_back_gives_an_error_however_it_is_named),
        TEST(the_inspector_may_name_the_scene),
        TEST(an_additive_scene_goes_only_if_it_is_unloaded),
        TEST(a_singleton_dies_with_its_scene_unless_it_is_kept),
        TEST(a_helper_may_do_the_keeping),
        TEST(a_kept_object_keeps_what_is_under_it),
        TEST(a_spawned_prefab_is_followed_to_its_site),
        TEST(a_whole_folder_may_be_addressable),
        TEST(what_a_permanent_object_makes_once_is_permanent),
        TEST(a_row_of_the_scene_may_be_the_template),
        TEST(a_library_may_spawn_what_it_refers_to),
        TEST(spawners_that_spawn_each_other_need_a_first),
        TEST(what_the_game_does_not_use_is_a_note),
        TEST(sample_code_is_a_note_unless_the_game_uses_it),
        TEST(the_settings_can_call_a_scene_permanent),
        TEST(a_plain_object_lives_as_its_maker_does),
        TEST(a_holder_that_goes_with_the_object_leaks_nothing),
        TEST(a_leak_that_is_only_a_note_still_blocks_advice),
        TEST(an_addition_at_death_to_a_button_of_the_scene_is_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
