// The pools that weir recognises, pool-leak, and the advice that follows.
#include "pooling.h"

static void pools_are_known_by_what_they_do(void **state) {
    put_component("Gun", GUN);
    for (size_t i = 0; i < COUNT_OF(sheds); i++) {
        put_component("Shed", sheds[i]);
        put_component("Dart", DART "bool spent; " ON_HIT("if (spent) return; spent = true;"));
        assert_string_equal(TEXT("%zu %s", i, found("stale-state")), TEXT("%zu Dart.cs:2", i));
        assert_query(
            "[.findings[] | select(.rule == \"churn\" or .rule == \"pool-leak\")] | length", "0");
        put_component("Dart", DART);
        assert_string_equal(TEXT("%zu %s", i, found("pool-leak")), TEXT("%zu Gun.cs:2", i));
    }
}

static void a_queue_of_what_is_alive_is_no_pool(void **state) {
    put_component("Dart", "bool spent; void Update() { if (!spent) spent = true; }");
    assert_rule("churn", "DartPool",
                "public Dart model; Queue<Dart> all = new(); void Update() { "
                "all.Enqueue(Instantiate(model)); if (all.Count > 9) "
                "Destroy(all.Dequeue().gameObject); }",
                "DartPool.cs:2");
    assert_string_equal(found("stale-state"), "");
}

static void a_cache_with_one_object_for_each_id_is_no_pool(void **state) {
    put_component("Page",
                  "public int id; public bool busy; int life = 3; void OnTriggerEnter(Collider c) "
                  "{ if (--life > 0) return; busy = false; gameObject.SetActive(false); }");
    const char *start = "public Page model; List<Page> all = new(); public Page Open(int id) { if "
                        "(!Game.Ready) return null; var page = all.Find(p => ";
    const char *end = "); if (page != null) return page; var made = Instantiate(model); "
                      "all.Add(made); return made; }";
    assert_rule("stale-state", "Book", TEXT("%sp.id == id%s", start, end), "");
    assert_rule("stale-state", "Book", TEXT("%s!p.busy%s", start, end), "Page.cs:2");
}

static void a_generic_pool_holds_what_its_uses_name(void **state) {
    put_asset("Bag.cs", "class Bag<T> { Stack<T> all; Func<T> make; public T Out() => all.Count > "
                        "0 ? all.Pop() : make(); public void In(T t) { all.Push(t); } }");
    put_component("Gun",
                  "Bag<Dart> bag; Dart last; void Update() { bag.In(last); last = bag.Out(); }");
    assert_rule("stale-state", "Dart",
                "int life = 3; void OnTriggerEnter(Collider c) { if (--life == 0) Fall(); }",
                "Dart.cs:2");
}

static void a_ring_that_is_filled_first_is_a_pool(void **state) {
    put_component(
        "Shed", "Dictionary<int, Queue<Dart>> all; void Start() { var q = new Queue<Dart>(); var d "
                "= Instantiate(model); d.gameObject.SetActive(false); q.Enqueue(d); all.Add(0, q); "
                "} public Dart Out() { var d = all[0].Dequeue(); all[0].Enqueue(d); return d; }");
    put_component("Gun", GUN);
    assert_rule("stale-state", "Dart",
                "bool spent; void OnTriggerEnter(Collider c) { if (!spent) spent = true; }",
                "Dart.cs:2");
    assert_string_equal(found("pool-leak"), "");
}

static void a_pooled_object_must_go_back_at_every_use(void **state) {
    put_component("Gun", GUN);
    put_component("Shed", sheds[0]);
    const char *dart = DART "void End() { shed.In(this); }";
    assert_rule("pool-leak", "Dart", DART "void Update() { Destroy(gameObject); }", "Gun.cs:2");
    assert_contains(out, "it is destroyed at Dart.cs:2");
    assert_rule("pool-leak", "Dart", dart, "Gun.cs:2");
    assert_rule("pool-leak", "Dart", TEXT("%s void Start() { Invoke(\"End\", 2); }", dart),
                "Gun.cs:2");
    assert_rule("pool-leak", "Dart", TEXT("%s void OnEnable() { Invoke(\"End\", 2); }", dart), "");
}

static void a_pool_that_is_handed_to_unseen_code_may_get_its_objects_back(void **state) {
    const char *gun = "ObjectPool<GameObject> all = new(() => Instantiate(dart)); void Update() { ";
    assert_rule("pool-leak", "Gun", TEXT("%s all.Get(); }", gun), "Gun.cs:2");
    assert_rule("pool-leak", "Gun", TEXT("%s Timers.Return(all, all.Get()); }", gun), "");
    assert_rule("pool-leak", "Gun", TEXT("%s using (all.Get(out var d)) {} }", gun), "");
}

static void each_take_needs_its_own_give(void **state) {
    const char *tidy =
        "void LateUpdate() { var l = ListPool<int>.Get(); ListPool<int>.Release(l); }";
    assert_rule("pool-leak", "Sum", tidy, "");
    assert_rule("pool-leak", "Sum",
                TEXT("%s\nvoid Update() { var l = ListPool<int>.Get(); l.Add(1); }", tidy),
                "Sum.cs:3");
    assert_rule("pool-leak", "Sum",
                "void Update() { var l = ListPool<int>.Get(); if (paused) return; "
                "ListPool<int>.Release(l); }",
                "Sum.cs:2");
}

static void a_spawned_object_must_empty_its_pool_as_it_goes(void **state) {
    const char *turret = "ObjectPool<GameObject> all; void Awake() { all = new(() => "
                         "Instantiate(dart), null, null, Destroy); }";
    put_spawner("Turret");
    assert_rule("pool-leak", "Turret", turret, "Turret.cs:2");
    assert_rule("pool-leak", "Turret", TEXT("%s void OnDestroy() { all.Dispose(); }", turret), "");
}

static void viewsystems_pool_needs_its_children_recovered(void **state) {
    const char *list = "ViewElementRequestedPool cells; void Awake() { cells = new "
                       "ViewElementRequestedPool(cell); } public void Fill() { ";
    assert_rule("pool-leak", "Shop", TEXT("%s cells.Request(transform); }", list), "Shop.cs:2");
    assert_rule("pool-leak", "Shop",
                TEXT("%s cells.RecoveryAll(); cells.Request(transform); }", list), "");
}

static void a_pool_must_be_emptied_before_it_is_replaced(void **state) {
    const char *make = "all = new ObjectPool<GameObject>(() => Instantiate(gem), null, null, g => "
                       "Destroy(g)); } ObjectPool<GameObject> all;";
    assert_rule("pool-leak", "Round", TEXT("public void Begin() { %s", make), "Round.cs:2");
    assert_rule("pool-leak", "Round", TEXT("public void Begin() { all?.Dispose(); %s", make), "");
    assert_rule("pool-leak", "Round", TEXT("public void Begin() { if (all == null) %s", make), "");
    assert_rule("pool-leak", "Round", TEXT("void Awake() { %s", make), "");

    put_asset("Rack.cs", "class Rack { Queue<GameObject> idle = new(); public Rack(GameObject g) { "
                         "var o = Object.Instantiate(g); o.SetActive(false); idle.Enqueue(o); } "
                         "public void Burn() { foreach (var o in idle) Object.Destroy(o); } }");
    assert_rule("pool-leak", "Round", "Rack r; public void Begin() { r = new Rack(gem); }",
                "Round.cs:2");
    assert_rule("pool-leak", "Round",
                "Rack r; public void Begin() { r.Burn(); r = new Rack(gem); }", "");
}

static void a_pool_must_not_forget_its_idle_objects(void **state) {
    put_component("Dart", "");
    assert_rule("pool-leak", "Shed", TEXT("%s\npublic void Restart() { all.Clear(); }", sheds[1]),
                "Shed.cs:3");
    assert_rule("pool-leak", "Shed",
                TEXT("%s\npublic void Restart() { foreach (var d in all) Destroy(d.gameObject); "
                     "all.Clear(); }",
                     sheds[1]),
                "");
}

// A scene with one object, whose script has a field `model` that is set to the prefab Dart.
static void put_game(const char *script) {
    const char *root = "--- !u!1 &10\nGameObject:\n  m_Name: Dart\n--- !u!4 &11\nTransform:\n"
                       "  m_GameObject: {fileID: 10}\n  m_Father: {fileID: 0}\n";
    put_prefab("Dart.prefab", TEXT("%s%s", root, behaviour(12, 10, guid_of("Dart.cs"), "")));
    put_asset("Level.unity", TEXT("%s%s%s", UNITY_HEADER, object(10, 0, "Player"),
                                  behaviour(12, 10, guid_of(script),
                                            TEXT("  model: {fileID: 12, guid: %s, type: 3}\n",
                                                 guid_of("Dart.prefab")))));
}

static void a_prefab_that_churns_is_advised_to_be_pooled(void **state) {
    put_component("Dart", "int life = 3; void OnTriggerEnter(Collider c) { "
                          "GetComponent<Collider>().enabled = false; if (--life == 0) "
                          "Destroy(gameObject); }");
    put_component("Gun", "public Dart model;\nvoid Update() { Instantiate(model); }");
    put_game("Gun.cs");
    advise("");
    assert_entry("Dart", ".targetPolicy, .safeToApplyAutomatically, .nextAction",
                 "KeepN false Pool it at Assets/Gun.cs:3, and reset "
                 "Dart.GetComponent<Collider>().enabled, Dart.life");
    put_file("report.json", out);
    assert_int_equal(weir("apply report.json --only Dart --write"), 0);
    assert_contains(contents("Assets/weir-policies.json"), guid_of("Dart.prefab"));
    assert_contains(contents("Assets/weir-policies.json"), "\"KeepN\"");

    put_component("Gun", "public Dart model;\nvoid Update() { Instantiate(model); } "
                         "// weir-ignore churn: only in the credits");
    advise("--all");
    assert_entry("Dart", ".targetPolicy", "Undetermined");
}

static void advice_says_which_pool_holds_a_prefab(void **state) {
    static const char *const names[] = {
        "ObjectPool in Shed", "Shed", "Shed", "Shed", "Shed", "Shed", "WeirPool"};
    put_component("Dart", "");
    put_game("Shed.cs");
    for (size_t i = 0; i < COUNT_OF(sheds); i++) {
        put_component("Shed", sheds[i]);
        advise("");
        assert_entry("Dart", ".heldByPool", names[i]);
        assert_int_equal(weir("advise"), 0);
        assert_contains(out, names[i]);
    }
}

static void a_pooled_object_may_go_with_its_parent(void **state) {
    const char *pool = "List<AudioSource> all; public AudioSource model; AudioSource Idle() { "
                       "foreach (var s in all) if (!s.isPlaying) return s; "
                       "var made = Instantiate(model); all.Add(made); return made; }\n"
                       "public void Play(Cart cart) { var s = Idle(); s.transform.SetParent(";
    put_component("Cart", "");
    put_spawner("Cart");
    assert_rule("pool-leak", "Sounds", TEXT("%scart.transform); }", pool), "Sounds.cs:3");
    assert_rule("pool-leak", "Sounds", TEXT("%stransform); }", pool), "");
    assert_rule("pool-leak", "Sounds",
                TEXT("%scart.transform); } void Update() { all.RemoveAll(s => !s); }", pool), "");
}

static void a_pools_queue_may_be_in_another_class(void **state) {
    put_component("Gun", GUN);
    put_component("Dart", DART);
    assert_rule("pool-leak", "Shed",
                "class Bin { public Queue<Dart> idle = new(); } Bin[] bins; public Dart model; "
                "public Dart Out() => "
                "bins[0].idle.Count > 0 ? bins[0].idle.Dequeue() : Instantiate(model); public void "
                "In(Dart d) { bins[0].idle.Enqueue(d); }",
                "Gun.cs:2");
}

static void switching_an_object_off_does_not_give_it_back(void **state) {
    const char *dart = DART ON_HIT("") "void OnBecameInvisible() { gameObject.SetActive(false);";
    put_component("Gun", GUN);
    put_component("Shed", sheds[1]);
    assert_rule("pool-leak", "Dart", TEXT("%s }", dart), "Dart.cs:2");
    assert_rule("pool-leak", "Dart", TEXT("%s shed.In(this); }", dart), "");
    put_component("Shed", sheds[5]);
    assert_rule("pool-leak", "Dart", TEXT("%s }", dart), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(pools_are_known_by_what_they_do),
        TEST(a_queue_of_what_is_alive_is_no_pool),
        TEST(a_cache_with_one_object_for_each_id_is_no_pool),
        TEST(a_generic_pool_holds_what_its_uses_name),
        TEST(a_ring_that_is_filled_first_is_a_pool),
        TEST(a_pooled_object_must_go_back_at_every_use),
        TEST(a_pool_that_is_handed_to_unseen_code_may_get_its_objects_back),
        TEST(each_take_needs_its_own_give),
        TEST(a_spawned_object_must_empty_its_pool_as_it_goes),
        TEST(viewsystems_pool_needs_its_children_recovered),
        TEST(a_pool_must_be_emptied_before_it_is_replaced),
        TEST(a_pool_must_not_forget_its_idle_objects),
        TEST(a_prefab_that_churns_is_advised_to_be_pooled),
        TEST(advice_says_which_pool_holds_a_prefab),
        TEST(a_pooled_object_may_go_with_its_parent),
        TEST(a_pools_queue_may_be_in_another_class),
        TEST(switching_an_object_off_does_not_give_it_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
