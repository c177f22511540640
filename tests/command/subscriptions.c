// event-leak and static-retention, where the subscription or its removal lies behind a call.
#include "raising.h"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a long case takes several lines

#define LEAKS(...) assert_each_raises("event-leak", __VA_ARGS__)

static void put_buses(void) {
    put_asset(
        "Radio.cs",
        "static class Radio { static readonly Dictionary<string, List<Action>> all = new();\n"
        "public static void Tune(string key, Action heard) { if (!all.TryGetValue(key, out var "
        "list)) all[key] = list = new List<Action>();\n"
        "list.Add(heard); }\n"
        "public static void Drop(string key, Action heard) { all[key].Remove(heard); }\n"
        "public static void Untune(string key, Action heard) {}\n"
        "public static void Send(string key) { foreach (var heard in all[key]) heard(); } }");
    put_asset(
        "Post.cs",
        "class Post { public static readonly Post Office = new Post();\n"
        "readonly Dictionary<Type, Delegate> routes = new();\n"
        "public void Subscribe<T>(Action<T> to) { routes.TryGetValue(typeof(T), out var old); "
        "routes[typeof(T)] = Delegate.Combine(old, to); }\n"
        "public void Unsubscribe<T>(Action<T> to) { routes[typeof(T)] = "
        "Delegate.Remove(routes[typeof(T)], to); } }");
    put_asset("Dial.cs",
              "static class Dial { static event Action<int> Turned; static List<Entry> entries;\n"
              "class Entry { public Action call; public Entry(Action a) { call = a; } }\n"
              "class Ticket : IDisposable { public Entry entry; public void Dispose() { "
              "entries.Remove(entry); } }\n"
              "public static void Watch(Action then) { Turned += n => then(); }\n"
              "public static void Hide(Component part) { Turned += n => "
              "part.gameObject.SetActive(false); }\n"
              "public static void Enter(Entry entry) { entries.Add(entry); } public static void "
              "Strike(Entry entry) { entries.Remove(entry); }\n"
              "public static void Relay(Action then) => Radio.Tune(\"dial\", then);\n"
              "public static IDisposable Book(Action then) { var entry = new Entry(then); "
              "entries.Add(entry); return new Ticket { entry = entry }; } }");
    put_asset("Choir.cs", "interface IVoice {} static class Choir { static List<IVoice> voices;\n"
                          "public static void Join(IVoice voice) { voices.Add(voice); }\n"
                          "public static void Quit(IVoice voice) { voices.Remove(voice); } }");
}

static void a_handler_is_followed_into_the_method_that_stores_it(void **state) {
    put_buses();
    LEAKS("void Start() { Radio.Tune(\"news\", Show); }",
          "void Start() { Radio.Tune(\"news\", () => Show()); }",
          "void Start() { Action heard = Show; Radio.Tune(heard: heard, key: \"news\"); }",
          "void Start() { Post.Office.Subscribe<Won>(won => Show()); }",
          "void Start() { Dial.Watch(Show); }", "void Start() { Dial.Relay(Show); }",
          "void Start() { Dial.Book(Show); }", "void Start() { Dial.Hide(this); }",
          "Dial.Entry entry; void Start() { entry = new Dial.Entry(Show); Dial.Enter(entry); }",
          "void Start() { Choir.Join(this); }",
          "IDisposable ticket; void Start() { ticket = Dial.Book(Show); }",
          "[Inject] Post post; void Start() { post.Subscribe<Won>(won => Show()); }",
          "void Hook(Action then) { Game.Over += then; } void Start() { Hook(Show); }");
    judge("void Start() { Radio.Tune(\"news\", Show); }");
    assert_contains(MESSAGES, "Radio.all");
    assert_query(".findings[].related[0] | .path, .line", "Assets/Radio.cs 3");
}

static void a_call_that_takes_it_back_must_match(void **state) {
    put_buses();
    assert_each_is_clean(
        "void Start() { Radio.Tune(\"a\", Show); } void OnDestroy() { Radio.Drop(\"a\", Show); }",
        "void Win(Won won) {} void OnEnable() { Post.Office.Subscribe<Won>(Win); } void "
        "OnDisable() { Post.Office?.Unsubscribe<Won>(Win); }",
        "IDisposable ticket; void Start() { ticket = Dial.Book(Show); } void OnDestroy() { "
        "ticket?.Dispose(); }",
        "List<IDisposable> all = new(); void Start() { all.Add(Dial.Book(Show)); } void "
        "OnDestroy() { foreach (var each in all) each.Dispose(); }",
        "void Start() { Dial.Book(Show).EndWith(gameObject); }",
        "Dial.Entry entry; void Start() { entry = new Dial.Entry(Show); Dial.Enter(entry); } void "
        "OnDestroy() { Dial.Strike(entry); }",
        "void Start() { Choir.Join(this); } void OnDestroy() { Choir.Quit(this); }",
        "List<Action> all = new(); void Hear(Action a) { Radio.Tune(\"a\", a); all.Add(a); } void "
        "Start() { Hear(Show); } void OnDestroy() { foreach (var a in all) Radio.Drop(\"a\", a); }",
        "Post post = new Post(); void Start() { post.Subscribe<Won>(won => Show()); }",
        "static void Log() {} void Start() { Radio.Tune(\"news\", Log); }");
    LEAKS(
        "void Start() { Radio.Tune(\"a\", Show); } void OnDestroy() { Radio.Drop(\"b\", Show); }",
        "void Start() { Radio.Tune(\"a\", Show); } void OnDestroy() { Radio.Drop(\"a\", Start); }",
        "void Start() { Radio.Tune(\"a\", Show); } void OnDestroy() { Radio.Untune(\"a\", Show); }",
        "void Start() { Radio.Tune(\"a\", Show); } void OnDestroy() { Radio.Send(\"a\"); }",
        "void Start() { Radio.Drop(\"a\", Show); Radio.Tune(\"a\", Show); }",
        "void Start() { Radio.Tune(\"a\", () => Show()); } void OnDestroy() { Radio.Drop(\"a\", "
        "() => Show()); }");
}

static void what_its_keeper_lets_go_of_is_no_leak(void **state) {
    put_asset(
        "Chores.cs",
        "class Chores : MonoBehaviour { public static Chores Main; Action last;\n"
        "Queue<Action> jobs = new(); List<Timer> timers = new(); List<Action> waiting = new();\n"
        "Dictionary<int, Action> replies = new(); static event Action Rang;\n"
        "class Timer { public Action then; }\n"
        "public void Post(Action job) { lock (jobs) jobs.Enqueue(job); }\n"
        "public void After(Action then) { timers.Add(new Timer { then = then }); }\n"
        "public void WhenReady(Action then) { waiting.Add(then); }\n"
        "public void Ask(int id, Action then) { replies.Add(id, then); }\n"
        "public void Keep(Action then) { last = then; }\n"
        "public static void Once(Action then) { Action once = null; once = () => { Rang -= once; "
        "then(); }; Rang += once; }\n"
        "void RemoveTimer(Timer timer) { timers.Remove(timer); }\n"
        "void Update() { while (jobs.Count > 0) jobs.Dequeue()(); RemoveTimer(timers[0]); }\n"
        "[Rpc] void Answer(int id) { replies[id](); replies.Remove(id); }\n"
        "void OnTriggerEnter() { foreach (var then in waiting) then(); waiting.Clear(); } }");
    assert_each_is_clean("void Start() { Chores.Main.Post(Show); }",
                         "void Start() { Chores.Main.After(() => Show()); }",
                         "void Start() { Chores.Main.WhenReady(Show); }",
                         "void Start() { Chores.Main.Ask(1, Show); }",
                         "void Start() { Chores.Main.Keep(Show); }",
                         "void Start() { Chores.Once(Show); }");
}

static void an_event_that_the_game_resets_is_a_note(void **state) {
    const char *members = "void Start() { Oven.Rang += Show; }";
    put_asset("Oven.cs", "class Oven { public static event Action Rang;\n"
                         "public static void Forget() { Rang = null; } }");
    LEAKS(members);
    put_asset("Menu.cs", "class Menu : MonoBehaviour { void Awake() { Oven.Forget(); } }");
    assert_each_is_noted(members);
}

static void a_stream_must_end_or_be_disposed_of(void **state) {
    put_asset("Purse.cs", "class Purse { public static Purse Main = new Purse(); public "
                          "ReactiveProperty<int> Coins = new(); }");
    LEAKS("void Start() { Observable.Interval(second).Where(n => n > 1).Subscribe(n => Show()); }",
          "void Start() { Observable.Timer(TimeSpan.Zero, TimeSpan.FromSeconds(1)).Subscribe(_ => "
          "Show()); }",
          "void Start() { MessageBroker.Default.Receive<Won>().Subscribe(_ => Show()); }",
          "void Start() { _ = Purse.Main.Coins.Skip(1).Subscribe(_ => Show()); }",
          "void Start() { var ticks = Observable.EveryUpdate(); ticks.Subscribe(_ => Show()); }",
          "public Button ok; void Start() { ok.OnClickAsObservable().Merge(Purse.Main.Coins)"
          ".Subscribe(_ => Show()); }",
          "void Start() { Observable.FromEvent(h => Game.Over += h, h => Game.Over -= h)"
          ".Subscribe(_ => Show()); }",
          "IDisposable ticks; void Start() { ticks = Observable.EveryUpdate().Subscribe(_ => "
          "Show()); }",
          "CompositeDisposable bag = new(); void Start() { Purse.Main.Coins.Subscribe(_ => "
          "Show()).AddTo(bag); }",
          "DisposableBag bag; void Start() { Purse.Main.Coins.Subscribe(this, (n, self) => "
          "self.Show()).AddTo(ref bag); }",
          "public Text label; void Start() { Purse.Main.Coins.SubscribeToText(label); }",
          "void Start() { SimulationEvent.Subscribe<Won>(Show, once: false); }",
          "[Inject] SignalBus bus; void Start() { bus.Subscribe<Won>(Show); }");
    assert_each_is_clean(
        "void Start() { Observable.EveryUpdate().Subscribe(_ => Show()).AddTo(this); }",
        "void Start() { Observable.EveryUpdate(destroyCancellationToken).Subscribe(_ => Show()); }",
        "void Start() { Purse.Main.Coins.Subscribe(_ => Show()).RegisterTo(token); }",
        "void Start() { Observable.EveryUpdate().TakeUntilDestroy(this).Subscribe(_ => Show()); }",
        "void Start() { Observable.EveryUpdate().Take(3).Subscribe(_ => Show()); }",
        "void Start() { Observable.Timer(TimeSpan.FromSeconds(1)).Subscribe(_ => Show()); }",
        "void Start() { var first = Purse.Main.Coins.First(); first.Subscribe(_ => Show()); }",
        "void Start() { this.UpdateAsObservable().Subscribe(_ => Show()); }",
        "public Button ok; void Start() { ok.OnClickAsObservable().Subscribe(_ => Show()); }",
        "Subject<int> hits = new(); void Start() { hits.Subscribe(_ => Show()); }",
        "CompositeDisposable bag = new(); void OnEnable() { Purse.Main.Coins.Subscribe(_ => "
        "Show()).AddTo(bag); } void OnDisable() { bag.Clear(); }",
        "CompositeDisposable bag = new(); void Start() { bag.AddTo(this); "
        "Purse.Main.Coins.Subscribe(_ => Show()).AddTo(bag); }",
        "void Start() { var a = Purse.Main.Coins.Subscribe(_ => Show()); "
        "Disposable.Combine(a).AddTo(this); }",
        "async void Start() { using var a = Purse.Main.Coins.Subscribe(_ => Show()); await A(); }",
        "void Start() { SimulationEvent.Subscribe<Won>(this, Show, once: false); }",
        "void Start() { SimulationEvent.Subscribe(listener: this, handler: (Won won) => Show()); }",
        "[Inject] SignalBus bus; void Start() { bus.Subscribe<Won>(Show); } void OnDestroy() { "
        "bus.TryUnsubscribe<Won>(Show); }");
}

static void a_plain_object_is_judged_with_its_maker(void **state) {
    put_asset(
        "Tally.cs",
        "class Tally { public Tally() {\nGame.Over += Count; } void Count() {}\n"
        "public void Dispose() { Game.Over -= Count; } }\n"
        "class Book { Tally tally = new Tally(); public static Tally Open() => new Tally(); }\n"
        "[Serializable] class Saved { public void Begin() { Game.Over += Begin; } public void "
        "End() { Game.Over -= Begin; } }\n"
        "class Late { public void Begin() { Game.Over += Begin; } }\n"
        "class Fan { public Fan(Idol idol) { idol.Sang += Cheer; } void Cheer() {} }\n"
        "class Idol { public static Idol Star = new Idol(); public event Action Sang; }\n"
        "class Vain { public Vain() { Game.Over += Go; } void Go() {} ~Vain() { Game.Over -= "
        "Go; } }");
    LEAKS("Tally tally = new();", "void Start() { new Tally(); }", "Book book = new Book();",
          "Tally tally; void Start() { tally = Book.Open(); }",
          "[SerializeField] Saved saved; void Start() { saved.Begin(); }",
          "Late late = new Late(); void Start() { late.Begin(); }",
          "Fan fan; void Start() { fan = new Fan(Idol.Star); }", "Vain vain = new Vain();");
    assert_each_is_clean(
        "Tally tally = new(); void OnDestroy() { tally?.Dispose(); }",
        "void Start() { using (var tally = new Tally()) Show(); }",
        "void Start() { new Tally().AddTo(this); }", "static Tally tally = new Tally();",
        "Tally tally; void Start() { tally = Book.Open(); } void OnDestroy() { tally.Dispose(); }",
        "[SerializeField] Saved saved; void Start() { saved.Begin(); } void OnDestroy() { "
        "saved.End(); }",
        "Late late = new Late();",
        "Idol idol = new Idol(); Fan fan; void Start() { fan = new Fan(idol); }");
    judge("Tally tally = new();");
    assert_query(".findings[] | .path, .line", "Assets/Tally.cs 2");
    assert_contains(MESSAGES, "Dispose, which nothing calls");
    assert_contains(query(".findings[].related[].message"), "Hud makes the Tally here");
}

static void a_handler_may_hold_only_a_part(void **state) {
    put_asset("Tie.cs",
              "class Tie { public Tie(Hud hud) { Game.Over += () => hud.enabled = false; } }");
    put_asset("Bar.cs", "class Bar : MonoBehaviour { public int size; public void Fill() {} }");
    LEAKS(
        "void Start() { var label = GetComponent<Text>(); Game.Over += () => label.text = \"\"; }",
        "public Text title; void Start() { var label = title; Game.Over += () => label.Fit(); }",
        "public Bar bar; void Start() { Game.Over += bar.Fill; }",
        "void Start() { Action a = Show; Game.Over += () => a(); }",
        "void Start() { new Tie(this); }",
        "Action At(int n) => () => Show(); void Start() { Game.Over += At(1); } void OnDestroy() { "
        "Game.Over -= At(1); }");
    assert_each_is_clean(
        "void Start() { var name = \"a\"; Game.Over += () => Debug.Log(name); }",
        "public Bar bar; void Start() { Game.Score += bar.size; }",
        "public Bar bar; void Start() { Game.Over += bar.Fill; } void OnDestroy() { Game.Over -= "
        "bar.Fill; }");
}

static void a_removal_must_really_run(void **state) {
    LEAKS("void Start() { Game.Over += Show; } void OnDestory() { Game.Over -= Show; }",
          "void Start() { Game.Over += Show; } void OnDestroy(bool now) { Game.Over -= Show; }",
          "void Start() { Game.Over += Show; } void OnApplicationQuit() { Game.Over -= Show; }",
          "void Start() { Game.Over += Show; } public void Leave(int a, int b) { Game.Over -= "
          "Show; }");
    put_asset("Door.cs",
              "class Door : MonoBehaviour { Hud hud; void Update() { hud?.Leave(1, 2); } }");
    assert_each_is_clean("void Start() { Game.Over += Show; } public void Leave(int a, int b) { "
                         "Game.Over -= Show; }",
                         "void Start() { Game.Over += Once; } void Once() { Game.Over -= Once; }",
                         "void Start() { Game.Over += Show; Invoke(\"Stop\", 1); } void Stop() { "
                         "Game.Over -= Show; }");
}

static void a_hidden_ending_is_one_finding_that_names_its_class(void **state) {
    put_asset("Panel.cs",
              "abstract class Panel : MonoBehaviour { void A() {} void B() {}\n"
              "void Awake() { Game.Over += A;\nGame.Won += B; }\n"
              "protected virtual void OnDestroy() { Leave(); } void Leave() { Game.Over -= A; "
              "Game.Won -= B; } }\n"
              "abstract class Window : Panel { protected override void OnDestroy() { "
              "base.OnDestroy(); } }");
    put_asset("Shop.cs", "class Shop : Window {\nprotected override void OnDestroy() {} }");
    verify("");
    assert_query(".findings[] | .rule, .path, .line", "event-leak Assets/Panel.cs 2");
    assert_contains(MESSAGES, "Shop.OnDestroy");
    assert_contains(query(".findings[].related[] | .path, .line"), "Assets/Shop.cs 2");
    put_asset("Shop.cs",
              "class Shop : Window { protected override void OnDestroy() { base.OnDestroy(); } }");
    verify("");
    assert_query(FINDINGS, "");
}

static void an_addition_in_place_of_a_removal_is_one_finding(void **state) {
    LEAKS("void OnEnable() { Game.Over += Show; }\nvoid OnDisable() { Game.Over += Show; }");
    assert_query(".findings[].line", "4");
    assert_contains(MESSAGES, "OnDisable adds it again");
}

static void a_handler_that_each_use_adds_piles_up(void **state) {
#define CLOSES " public void Close() { gameObject.SetActive(false); }"
    LEAKS("public Button ok; void OnEnable() { ok.onClick.AddListener(Show); }" CLOSES,
          "void OnEnable() { Game.Over += Show; } void OnDestroy() { Game.Over -= Show; }" CLOSES);
    assert_each_is_noted(
        "void OnEnable() { Game.Over += Show; } void OnDestroy() { Game.Over -= Show; }");
    assert_each_is_clean(
        "public Button ok; void OnEnable() { ok.onClick.AddListener(Show); }",
        "public Button ok; void OnEnable() { ok.onClick.RemoveAllListeners(); "
        "ok.onClick.AddListener(Show); }" CLOSES,
        "public Button ok; void OnEnable() { ok.onClick.AddListener(Show); } void OnDisable() { "
        "ok.onClick.RemoveListener(Show); }" CLOSES,
        "Deck deck; void OnEnable() { deck = new Deck(); deck.Drawn += Show; }" CLOSES);
}

static void a_handler_that_each_call_adds_piles_up(void **state) {
    const char *asks = "public Button ok; public void Ask() { ok.onClick.AddListener(Show); }";
    const char *user =
        "class Shop : MonoBehaviour { public Hud hud, template; public Button buy; void Start() {";
    put_asset("Shop.cs",
              TEXT("%s hud.Ask(); buy.onClick.AddListener(() => Instantiate(template).Ask()); } }",
                   user));
    assert_each_is_clean(asks);
    put_asset("Shop.cs",
              TEXT("%s buy.onClick.AddListener(Buy); } void Buy() { hud.Ask(); } }", user));
    LEAKS(asks, "void Update() { Game.Over += Show; } void OnDestroy() { Game.Over -= Show; }");
    assert_each_is_clean("public Button ok; public void Ask() { ok.onClick.RemoveAllListeners(); "
                         "ok.onClick.AddListener(Show); }",
                         "public Button ok; bool set; public void Ask() { if (set) return; set = "
                         "true; ok.onClick.AddListener(Show); }",
                         "Button ok; public void Ask() { ok = Instantiate(ok, transform); "
                         "ok.onClick.AddListener(Show); }");
    put_asset("Shop.cs", TEXT("%s hud.gameObject.SetActive(false); } }", user));
    LEAKS("public Button ok; void OnEnable() { ok.onClick.AddListener(Show); }");
}

static void a_removal_at_death_is_skipped_by_a_change_of_scene(void **state) {
    const char *dies = "void Start() { Game.Over += Show; } void OnTriggerEnter() { Game.Over -= "
                       "Show; Destroy(gameObject); }";
    assert_each_is_clean(dies);
    put_asset("Exit.cs",
              "class Exit : MonoBehaviour { void Update() { SceneManager.LoadScene(0); } }");
    LEAKS(dies);
    assert_each_is_clean(TEXT("%s void OnDestroy() { Game.Over -= Show; }", dies));
}

static void input_actions_outlive_their_component(void **state) {
#define OWN_ACTIONS                                                                                \
    "Controls keys; void Awake() { keys = new Controls(); keys.Player.Jump.performed += c => "     \
    "Show(); keys.Player.Enable(); }"
    put_asset("Controls.cs",
              "class Controls { public PlayerActions Player => new PlayerActions(); }");
    LEAKS(OWN_ACTIONS,
          "Controls keys = new(); void Start() { keys.Player.SetCallbacks(this); keys.Enable(); }",
          "public InputActionReference jump; void Start() { jump.action.performed += Show; }",
          "void Start() { GetComponent<PlayerInput>().actions[\"Jump\"].performed += Show; }");
    assert_each_is_clean(OWN_ACTIONS " void OnDisable() { keys.Disable(); }",
                         OWN_ACTIONS " void OnDestroy() { keys.Dispose(); }");
}

static void a_publisher_is_known_by_what_it_is(void **state) {
    put_asset("Rig.cs", "class Rig : MonoBehaviour { public static Rig Main; public Arm Arm;\n"
                        "public static event Action Built; }\n"
                        "class Arm : MonoBehaviour { public event Action Moved; }");
    LEAKS("public Rig Rig; void Start() { Rig.Built += Show; }",
          "void Start() { Rig.Main.Arm.Moved += Show; }");
    assert_each_is_clean(
        "void Start() { Rig.Main.Arm = GetComponent<Arm>(); Rig.Main.Arm.Moved += Show; }",
        "public static Hud Main; event Action Shown; void Start() { Hud.Main.Shown += Show; }");
}

static void a_publisher_that_is_handed_in_is_traced_to_its_callers(void **state) {
    const char *members =
        "Quest quest; public void Bind(Quest q) { quest = q; quest.Done += Show; }";
    const char *caller = "class Log : MonoBehaviour { Hud row; void Start() { row.Bind(";
    put_asset("Quest.cs", "class Quest { public static Quest Main; public event Action Done; }");
    put_asset("Log.cs", TEXT("%snew Quest()); } }", caller));
    assert_each_is_noted(members);
    put_asset("Log.cs", TEXT("%sQuest.Main); } }", caller));
    LEAKS(members);
}

static void a_registry_must_let_go(void **state) {
    put_asset(
        "Herd.cs",
        "class Herd { public static readonly Herd Main = new Herd(); List<Hud> all = new();\n"
        "public static List<Hud> Strays = new(); public void Enrol(Hud hud) { all.Add(hud); }\n"
        "public void Expel(Hud hud) { all.Remove(hud); } }");
    assert_each_raises("static-retention", "void Start() { Herd.Main.Enrol(this); }",
                       "void Start() { Herd.Strays.Add(this); }",
                       "static readonly List<Hud> all = new(); void Awake() { all.Add(this); }");
    assert_each_is_clean(
        "void Start() { Herd.Main.Enrol(this); } void OnDestroy() { Herd.Main.Expel(this); }");
    put_asset("Wolf.cs", "class Wolf : MonoBehaviour { Hud prey; void Update() { "
                         "Herd.Main.Expel(prey); Herd.Strays.Remove(prey); } }");
    assert_each_is_clean("void Start() { Herd.Main.Enrol(this); }",
                         "void Start() { Herd.Strays.Add(this); }");
}

static void an_alias_names_the_same_publisher(void **state) {
    put_spawner("Hud");
    put_asset("Bells.cs", "namespace Town { class Bell { public static event Action Rang; }\n"
                          "class Gong { public static event Action Rang; } }");
    const char *hud =
        "class Hud : MonoBehaviour { void Show() {}\n"
        "void OnEnable() { Chime.Rang += Show; } void OnDisable() { Bell.Rang -= Show; } }";
    put_asset("Hud.cs", TEXT("using Town; using Chime = Town.Bell; %s", hud));
    verify("");
    assert_query(FINDINGS, "");
    put_asset("Hud.cs", TEXT("using Town; using Chime = Town.Gong; %s", hud));
    verify("");
    assert_query(FINDINGS, "event-leak error");
}

static void a_list_that_is_filtered_lets_go(void **state) {
    assert_each_is_clean(
        "static List<Hud> all = new(); void Awake() { all = all.FindAll(h => h); all.Add(this); }",
        "static List<Hud> all = new(); void Awake() { all = all.Where(h => h != null).ToList(); "
        "all.Add(this); }");
    assert_each_raises(
        "static-retention",
        "static List<Hud> all = new(); void Awake() { all = all.OrderBy(h => h.name).ToList(); "
        "all.Add(this); }",
        "static List<Hud> all = new(); void Awake() { var live = all.FindAll(h => h); "
        "all.Add(this); }");
}

static void a_delegate_that_is_dropped_as_it_fires_is_no_leak(void **state) {
    put_asset("Lift.cs",
              "class Lift { public static Action Arrived, Opened, Shut;\n"
              "public static void Go(Action failed) { Arrived?.Invoke(); Arrived = null;\n"
              "var opened = Opened; Opened = null; opened(); Shut?.Invoke(); } }\n"
              "class Porter : MonoBehaviour { void OnMouseDown() { Lift.Go(null); } }");
    assert_each_is_clean("void Start() { Lift.Arrived += Show; }",
                         "void Start() { Lift.Opened += Show; }");
    LEAKS("void Start() { Lift.Shut += Show; }");
}

static void a_key_that_another_component_clears_is_held_until_then(void **state) {
    put_asset("Options.cs",
              "static class Options { static Dictionary<string, Action> all = new();\n"
              "public static void Watch(string key, Action then) { all[key] += then; }\n"
              "public static void ClearKey(string key) => all.Remove(key); }");
    put_asset("Mixer.cs", "class Mixer : MonoBehaviour { void OnDestroy() { "
                          "Options.ClearKey(\"volume\"); } }");
    put_spawner("Mixer");
    assert_judged("void Start() { Options.Watch(\"volume\", Show); }", "event-leak warning");
    assert_contains(query(".findings[].related[].path"), "Assets/Mixer.cs");
    assert_judged("void Start() { Options.Watch(\"zoom\", Show); }", "event-leak error");
}

// NOLINTEND(bugprone-suspicious-missing-comma)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_handler_is_followed_into_the_method_that_stores_it),
        TEST(a_call_that_takes_it_back_must_match),
        TEST(what_its_keeper_lets_go_of_is_no_leak),
        TEST(an_event_that_the_game_resets_is_a_note),
        TEST(a_stream_must_end_or_be_disposed_of),
        TEST(a_plain_object_is_judged_with_its_maker),
        TEST(a_handler_may_hold_only_a_part),
        TEST(a_removal_must_really_run),
        TEST(a_hidden_ending_is_one_finding_that_names_its_class),
        TEST(an_addition_in_place_of_a_removal_is_one_finding),
        TEST(a_handler_that_each_use_adds_piles_up),
        TEST(a_handler_that_each_call_adds_piles_up),
        TEST(a_removal_at_death_is_skipped_by_a_change_of_scene),
        TEST(input_actions_outlive_their_component),
        TEST(a_publisher_is_known_by_what_it_is),
        TEST(a_publisher_that_is_handed_in_is_traced_to_its_callers),
        TEST(a_registry_must_let_go),
        TEST(an_alias_names_the_same_publisher),
        TEST(a_list_that_is_filtered_lets_go),
        TEST(a_delegate_that_is_dropped_as_it_fires_is_no_leak),
        TEST(a_key_that_another_component_clears_is_held_until_then),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
