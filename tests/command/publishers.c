// An error or a warning of event-leak needs evidence that the publisher outlives the subscriber.
#include "raising.h"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a long case takes several lines

#define LEAKS(...) assert_each_raises("event-leak", __VA_ARGS__)
#define SEVERITIES query(".findings[].severity")

static const char *placed(int id, int parent, const char *name) {
    return TEXT("%s%s", object(id, parent, name),
                behaviour(id + 2, id, guid_of(TEXT("%s.cs", name)), ""));
}

// Level, which is loaded again and again, has a Door and a Desk, and a Vault under a Root.
static void put_level(const char *root, const char *vault) {
    put_asset("Door.cs", "class Door : MonoBehaviour { public event Action Opened;\n"
                         "Latch latch = new Latch();\n"
                         "void Update() { SceneManager.LoadScene(\"Level\"); } }\n"
                         "class Latch { public event Action Slid; }");
    put_asset("Root.cs", TEXT("class Root : MonoBehaviour { %s }", root));
    put_asset("Vault.cs", TEXT("class Vault : MonoBehaviour { %s }", vault));
    put_asset("Desk.cs", "class Desk : MonoBehaviour {}");
    put_prefab("Level.unity", TEXT("%s%s%s%s", placed(10, 0, "Door"), placed(20, 0, "Desk"),
                                   placed(30, 0, "Root"), placed(40, 30, "Vault")));
}

#define KEPT "void Awake() { DontDestroyOnLoad(gameObject); }"

static const char *judge_desk(const char *members) {
    put_asset("Desk.cs", TEXT("class Desk : MonoBehaviour { void Show() {}\n%s }", members));
    verify("");
    return SEVERITIES;
}

static void a_handle_that_is_passed_on_or_ended_is_no_leak(void **state) {
    assert_each_is_clean(
        "List<Handle> all = new(); void Keep(Handle h) { all.Add(h); }\n"
        "void Start() { Keep(Tick.AddListener(Show)); }\n"
        "void OnDestroy() { foreach (var h in all) Ticks.Drop(h); }",
        "Handle h; void Start() { h = Tick.AddListener(Show); } void OnDestroy() { h.Dispose(); }");
    LEAKS("void Start() { Tick.AddListener(Show); }",
          "Handle h; void Start() { h = Tick.AddListener(Show); }");
}

static void a_publisher_of_unknown_life_is_a_note(void **state) {
    put_asset("Strip.cs", "class Strip : BaseListView { public event Action Picked; }");
    assert_each_is_noted("[Inject] Button ok; void Start() { ok.clicked += Show; }",
                         "[Inject] Strip strip; void Start() { strip.Picked += Show; }",
                         "void Start() { Keys.GetAction(\"jump\").Subscribe(_ => Show()); }");
    assert_null(strstr(MESSAGES, "never ends"));
    assert_contains(MESSAGES, "may outlive");
}

static void an_injected_publisher_is_judged_by_its_own_life(void **state) {
    put_level(KEPT,
              "public event Action Locked; Purse purse; void Awake() { purse = Disk.Read(); }");
    put_asset("Purse.cs", "class Purse { public event Action Spent; }");
    assert_string_equal(judge_desk("[Inject] Door d; void Start() { d.Opened += Show; }"), "note");
    assert_string_equal(judge_desk("[Inject] Latch l; void Start() { l.Slid += Show; }"), "note");
    assert_null(strstr(MESSAGES, "which outlives"));
    assert_string_equal(judge_desk("[Inject] Vault v; void Start() { v.Locked += Show; }"),
                        "error");
    assert_string_equal(judge_desk("[Inject] Purse p; void Start() { p.Spent += Show; }"),
                        "warning");
    assert_contains(MESSAGES, "which outlives");
}

static void a_singleton_may_be_kept_through_its_slot(void **state) {
    const char *leak = "void Start() { Game.Over += Start; }";
    put_asset("Keeping.cs", "static class Keeping { public static void Hold(Component one) {\n"
                            "Object.DontDestroyOnLoad(one.gameObject); } }");
    put_level("", leak);
    assert_string_equal(judge_desk(""), "error");
    put_level("static Root one; public static Root One { get {\n"
              "if (one == null) { one = FindObjectOfType<Root>(); Keeping.Hold(one); }\n"
              "return one; } }",
              leak);
    assert_string_equal(judge_desk(""), "note");
}

static void a_singleton_that_can_make_itself_is_not_spawned(void **state) {
    put_asset("Only.cs", "class Only<T> : MonoBehaviour where T : Component { static T one;\n"
                         "public static T One { get { Make(); return one; } }\n"
                         "static void Make() { one = new GameObject().AddComponent<T>(); }\n"
                         "public static void Scrap() { Destroy(one.gameObject); } }");
    put_asset("Clock.cs", "class Clock : Only<Clock> { void Start() { Game.Over += Start; } }");
    put_prefab("Main.unity", placed(10, 0, "Clock"));
    verify("");
    assert_string_equal(SEVERITIES, "note");
    assert_contains(MESSAGES, "nothing unloads");
}

static void a_base_class_may_keep_the_handle_or_the_publisher(void **state) {
    put_level(KEPT, "public event Action Locked;");
    put_asset("Piece.cs",
              "class Piece : MonoBehaviour { [Inject] protected Vault vault;\n"
              "List<Handle> all = new(); protected void Keep(Handle h) { all.Add(h); }\n"
              "void OnDestroy() { foreach (var h in all) Ticks.Drop(h); } }");
    const char *const cases[][2] = {
        {"void Start() { Keep(Tick.AddListener(Show)); }", ""},
        {"void Start() { Keep(Tick.AddListener(Show)); } void OnDestroy() {}", "error"},
        {"void Start() { vault.Locked += Show; }", "error"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_asset("Desk.cs", TEXT("class Desk : Piece { void Show() {} %s }", cases[i][0]));
        verify("");
        assert_string_equal(SEVERITIES, cases[i][1]);
    }
}

static void what_a_generic_factory_makes_goes_with_its_caller(void **state) {
    put_asset("Row.cs", "class Row : IDisposable { void Draw() {}\n"
                        "public void Open() { Game.Over += Draw; }\n"
                        "public void Dispose() { Game.Over -= Draw; } }");
    LEAKS("Row row; void Start() { row = maker.CreateAndFill<Row>(); row.Open(); }");
    assert_each_is_clean("Row row; void Start() { row = maker.Create<Row>(); row.Open(); }\n"
                         "void OnDestroy() { row.Dispose(); }",
                         "Row row; void Start() { row = maker.Resolve<Row>(); row.Open(); }");
}

static void a_copy_of_an_asset_goes_with_its_maker(void **state) {
    put_asset("Goal.cs",
              "abstract class Goal : ScriptableObject { public abstract void Begin(); }\n"
              "class Hunt : Goal { void Count() {}\n"
              "public override void Begin() { Game.Over += Count; } }");
    LEAKS("public Goal goal; void Start() { var own = Instantiate(goal); own.Begin(); }");
    assert_each_is_clean("public Goal goal; void Start() { goal.Begin(); }");
    put_asset("Hud.cs", "class Hud : MonoBehaviour {}");
    put_level(KEPT, "public Goal goal; Goal own; void Update() { Destroy(own);\n"
                    "own = Instantiate(goal); own.Begin(); }");
    verify("");
    assert_string_equal(query(".findings[] | select(.rule == \"event-leak\") | .severity"),
                        "warning");
}

static void an_operator_with_a_timer_keeps_its_subscriber(void **state) {
#define HITS "Subject<int> hits = new(); void Start() { hits."
    LEAKS(HITS "Buffer(TimeSpan.FromSeconds(1)).Subscribe(_ => Show()); }");
    assert_each_is_clean(HITS "Buffer(3).Subscribe(_ => Show()); }",
                         HITS
                         "Sample(TimeSpan.FromSeconds(1)).Subscribe(_ => Show()).AddTo(this); }",
                         HITS "Sample(TimeSpan.FromSeconds(1)).Subscribe(_ => Show()); }\n"
                              "void OnDestroy() { hits.OnCompleted(); }");
}

static void a_publisher_that_comes_and_goes_is_a_note(void **state) {
    put_asset("Box.cs", "class Box { public event Action Shut; }");
    put_asset("Coin.cs", "class Coin : MonoBehaviour { public event Action Taken; }");
    put_asset("Mint.cs", "static class Mint { public static void Strike(GameObject on) {\n"
                         "on.AddComponent<Coin>(); } }");
    assert_each_is_noted("static Box box; void Update() { box = null; }\n"
                         "public void Ask() { box = new Box(); box.Shut += Show; }",
                         "[Inject] Coin coin; void Start() { coin.Taken += Show; }");
}

static void a_kind_of_unity_event_lives_as_its_holder_does(void **state) {
    const char *listens = "void Start() { FindObjectOfType<Vault>().rang.AddListener(Show); }";
    put_asset("Bell.cs", "[Serializable] class Bell : UnityEvent<int> {}");
    put_level("", "public Bell rang;");
    assert_string_equal(judge_desk(listens), "note");
    put_level(KEPT, "public Bell rang;");
    assert_string_equal(judge_desk(listens), "error");
}

static void a_condition_may_leave_out_the_instances_that_go(void **state) {
    assert_judged("public bool isPlayer; void Start() { if (isPlayer) Game.Over += Show; }",
                  "event-leak warning");
    assert_judged("void Start() { if (Game.Main != null) Game.Over += Show; }", "event-leak error");
}

static void calls_of_a_base_method_are_no_repeat(void **state) {
    put_asset("Hats.cs", "class Cap : Hud { public override void Fit() { base.Fit(); } }\n"
                         "class Fez : Hud { public override void Fit() { base.Fit(); } }");
    assert_each_is_clean(
        "public Button ok; public virtual void Fit() { ok.onClick.AddListener(Show); }");
}

// NOLINTEND(bugprone-suspicious-missing-comma)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_handle_that_is_passed_on_or_ended_is_no_leak),
        TEST(a_publisher_of_unknown_life_is_a_note),
        TEST(an_injected_publisher_is_judged_by_its_own_life),
        TEST(a_singleton_may_be_kept_through_its_slot),
        TEST(a_singleton_that_can_make_itself_is_not_spawned),
        TEST(a_base_class_may_keep_the_handle_or_the_publisher),
        TEST(what_a_generic_factory_makes_goes_with_its_caller),
        TEST(a_copy_of_an_asset_goes_with_its_maker),
        TEST(an_operator_with_a_timer_keeps_its_subscriber),
        TEST(a_publisher_that_comes_and_goes_is_a_note),
        TEST(a_kind_of_unity_event_lives_as_its_holder_does),
        TEST(a_condition_may_leave_out_the_instances_that_go),
        TEST(calls_of_a_base_method_are_no_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
