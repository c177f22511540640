// What holds an object without an event: timers, tokens, streams, tables and lists.
#include "raising.h"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a long case takes several lines

#define LEAKS(...) assert_each_raises("event-leak", __VA_ARGS__)
#define RETAINS(...) assert_each_raises("static-retention", __VA_ARGS__)

static void a_running_timer_holds_its_handler(void **state) {
#define TICKS                                                                                      \
    "Timer clock; void Start() { clock = new Timer(500); clock.Elapsed += (s, e) => Show(); "
    LEAKS(TICKS "clock.Start(); }", TICKS "clock.Enabled = true; } void Halt() { clock.Stop(); }",
          "void Start() { new System.Threading.Timer(_ => Show(), null, 0, 500); }",
          "FileSystemWatcher eye = new() { EnableRaisingEvents = true }; void Start() { "
          "eye.Changed += (s, e) => Show(); }");
    assert_each_is_clean(TICKS "}", TICKS "clock.AutoReset = false; clock.Start(); }",
                         TICKS "clock.Start(); } void OnDestroy() { clock?.Dispose(); }",
                         TICKS "clock.Start(); } void OnDisable() { clock.Enabled = false; }",
                         TICKS "clock.Start(); Bag.Keep(clock); }",
                         "void Start() { new Timer(_ => Show(), null, 500, Timeout.Infinite); }");
    put_asset("Timer.cs", "class Timer { public event Action Elapsed; public void Start() {} }");
    assert_each_is_clean(TICKS "clock.Start(); }");
}

static void a_lasting_token_holds_its_callback(void **state) {
    put_asset("App.cs",
              "static class App { public static readonly CancellationTokenSource Quit = new(); }");
    LEAKS("void Start() { Application.exitCancellationToken.Register(Show); }",
          "void Start() { App.Quit.Token.Register(() => Show()); }");
    assert_each_is_clean("void Start() { destroyCancellationToken.Register(Show); }",
                         "void Start() { using (App.Quit.Token.Register(Show)) Show(); }",
                         "IDisposable wait; void Start() { wait = App.Quit.Token.Register(Show); } "
                         "void OnDestroy() { wait.Dispose(); }");
}

static void more_streams_never_end(void **state) {
    put_asset("Save.cs",
              "class Save { public static readonly Save Main = new Save(); public int coins; }");
#define TIED "void OnEnable() { Observable.EveryUpdate().Subscribe(_ => Show()).AddTo(this); }"
    LEAKS(
        "void Start() { Observable.Timer(second).Repeat().Subscribe(_ => Show()); }",
        "void Start() { Observable.EveryValueChanged(Save.Main, s => s.coins).Subscribe(_ => "
        "Show()); }",
        "void Start() { UniTaskAsyncEnumerable.EveryUpdate().ForEachAsync(_ => Show()).Forget(); }",
        TIED " public void Hide() { gameObject.SetActive(false); }");
    assert_each_is_clean(
        TIED, "void Start() { Observable.Timer(second).Repeat(3).Subscribe(_ => Show()); }",
        "void Start() { Observable.EveryValueChanged(this, h => h.enabled).Subscribe(_ => Show()); "
        "}");
}

static void a_table_keeps_each_instance_that_has_its_own_key(void **state) {
#define TABLE "static readonly Dictionary<object, object> all = new(); void Awake() { "
    RETAINS(TABLE "all[GetInstanceID()] = this; }", TABLE "all[gameObject] = 3; }",
            TABLE "all.Add(GetComponent<Collider>(), 3); }",
            TABLE "all.Add(3, new Row { owner = this }); }");
    assert_each_is_noted(TABLE "all[name] = this; }");
    assert_each_is_clean(TABLE
                         "all[gameObject] = 3; } void OnDestroy() { all.Remove(gameObject); }");
}

static void a_registry_is_found_behind_an_add_or_a_result(void **state) {
    put_asset("Flock.cs",
              "class Flock : ScriptableObject { List<Hud> all = new();\n"
              "public void Add(Hud hud) { all.Add(hud); } }\n"
              "class Roll { public static readonly Roll Main = new Roll(); List<Hud> all;\n"
              "Roll() { Prepare(); } void Prepare() { all = new List<Hud>(); }\n"
              "public int Enrol(Hud hud) { all.Add(hud); return all.Count; } }");
    RETAINS("public Flock flock; void OnEnable() { flock.Add(this); }",
            "int number; void Start() { number = Roll.Main.Enrol(this); Debug.Log(number); }");
}

static void a_lasting_list_must_not_only_grow(void **state) {
#define TRAIL "static List<Vector3> trail = new(); void Update() { "
    RETAINS(TRAIL "trail.Add(transform.position); }");
    assert_contains(MESSAGES, "grows in each frame");
    assert_each_is_clean(
        TRAIL "trail.Add(transform.position); if (trail.Count > 9) trail.RemoveAt(0); }",
        TRAIL "if (trail.Count < 9) trail.Add(transform.position); }",
        TRAIL "trail.Add(transform.position); Lines.Flush(trail); }",
        "List<Vector3> trail = new(); void Update() { trail.Add(transform.position); }",
        "static List<int> sizes = new(); void Start() { sizes.Add(1); }");
    judge("static List<GameObject> all = new(); public GameObject mark; void OnMouseDown() {\n"
          "var made = Instantiate(mark); all.Add(made); Destroy(made, 2); }");
    assert_contains(MESSAGES, "Remove each object as it is destroyed");
}

static void a_slot_that_a_scene_fills_again_is_a_note(void **state) {
    const char *fills = "static Action redraw; void Awake() { redraw = Show; }";
    assert_judged(fills, "static-retention warning");
    put_asset("Exit.cs",
              "class Exit : MonoBehaviour { void Update() { SceneManager.LoadScene(\"Town\"); } }");
    put_prefab("Town.unity",
               TEXT("%s%s%s", object(100, 0, "Hud"), behaviour(102, 100, guid_of("Hud.cs"), ""),
                    behaviour(103, 100, guid_of("Exit.cs"), "")));
    assert_judged(fills, "static-retention note");
}

// NOLINTEND(bugprone-suspicious-missing-comma)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_running_timer_holds_its_handler),
        TEST(a_lasting_token_holds_its_callback),
        TEST(more_streams_never_end),
        TEST(a_table_keeps_each_instance_that_has_its_own_key),
        TEST(a_registry_is_found_behind_an_add_or_a_result),
        TEST(a_lasting_list_must_not_only_grow),
        TEST(a_slot_that_a_scene_fills_again_is_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
