// churn: which paths are hot, and what is made and destroyed on them.
#include "pooling.h"

#define SPARK "Destroy(Instantiate(spark, transform.position, transform.rotation), 1);"

static void churn_needs_a_hot_path(void **state) {
    static const char *const hot[] = {
        "void Update() { " SPARK " }",
        "void FixedUpdate() { Emit(); } void Emit() { " SPARK " }",
        "float t; void Update() { t += Time.deltaTime; if (t < 1) return; " SPARK " }",
        "void Update() { if (Input.GetButton(\"Fire1\")) { " SPARK " } }",
        "void Start() { InvokeRepeating(\"Emit\", 0, 1); } void Emit() { " SPARK " }",
        "void Start() { InvokeRepeating(nameof(Emit), 0, 1); } void Emit() { " SPARK " }",
        "IEnumerator Start() { while (true) { " SPARK " yield return null; } }",
        "void OnCollisionEnter(Collision c) { " SPARK " }",
        "void Start() { Observable.EveryUpdate().Subscribe(_ => { " SPARK " }); }",
        "void Start() { UpdateEvent.AddListener(Emit); } void Emit() { " SPARK " }",
        "void Start() { keys.Fire.performed += Emit; } void Emit(Context c) { " SPARK " }",
        "void OnFire(InputValue value) { " SPARK " }",
        "void Update() { StartCoroutine(End(Instantiate(spark))); } IEnumerator End(GameObject o) "
        "{ yield return new WaitForSeconds(1); Destroy(o); }",
        "void Update() { if (Input.GetKeyDown(KeyCode.Space)) { " SPARK " } }",
    };
    static const char *const cold[] = {
        "void Start() { " SPARK " }",
        "void Update() { if (Input.GetKeyDown(KeyCode.Escape)) { " SPARK " } }",
        "bool done; void Update() { if (done) return; done = true; " SPARK " }",
        "float t; void Update() { t += Time.deltaTime; if (t > 60) { " SPARK " } }",
        "IEnumerator Start() { while (true) { " SPARK " yield return new WaitForSeconds(30); } }",
        "IEnumerator Start() { for (int i = 3; i > 0; i--) { " SPARK
        " yield return new WaitForSeconds(1); } }",
        "int shown; void Update() { if (shown != wanted) { shown = wanted; " SPARK " } }",
        "GameObject tip; void Update() { if (near) { if (tip == null) tip = Instantiate(spark, a, "
        "b); } else { Destroy(tip); tip = null; } }",
        "void Never() { " SPARK " }",
        "void Start() { Observable.EveryUpdate().First().Subscribe(_ => { " SPARK " }); }",
        "void Start() { keys.Pause.performed += Emit; } void Emit(Context c) { " SPARK " }",
        "void Update() { Instantiate(spark); }",
    };
    for (size_t i = 0; i < COUNT_OF(hot); i++) {
        assert_rule("churn", "Torch", hot[i], "Torch.cs:2");
    }
    for (size_t i = 0; i < COUNT_OF(cold); i++) {
        assert_rule("churn", "Torch", cold[i], "");
    }
}

static void a_shot_that_destroys_itself_churns(void **state) {
    const char *gun = "public Dart dart; void Update() { if (Input.GetButtonDown(\"Fire1\")) "
                      "Instantiate(dart, transform.position, transform.rotation); }";
    put_component("Dart", "");
    assert_rule("churn", "Gun", gun, "");
    put_component("Dart", "void OnTriggerEnter(Collider c) { Destroy(gameObject); }");
    assert_rule("churn", "Gun", gun, "Gun.cs:2");
}

static void a_shot_that_flies_churns_however_it_is_fired(void **state) {
    const char *gun = "public Dart dart; public void Pull() { Instantiate(dart, at, facing); }";
    const char *ends = "void Start() { Destroy(gameObject, 2); }";
    put_component("Dart", ends);
    assert_rule("churn", "Gun", gun, "");
    put_component("Dart", TEXT("%s void Update() { transform.Translate(step); }", ends));
    assert_rule("churn", "Gun", gun, "Gun.cs:2");
}

static void a_list_that_is_rebuilt_in_each_frame_churns(void **state) {
    const char *rebuild = "{ foreach (Transform old in rows) Destroy(old.gameObject); "
                          "foreach (var s in scores) Instantiate(row, rows); }";
    assert_rule("churn", "Board", TEXT("void Update() %s", rebuild), "Board.cs:2");
    assert_rule("churn", "Board", TEXT("public void Open() %s", rebuild), "");
}

static void each_caller_of_a_factory_is_judged_by_itself(void **state) {
    put_component("Forge", "public GameObject model; public GameObject Make() { var made = "
                           "Instantiate(model); return made; }");
    assert_rule("churn", "Torch", "public Forge forge; void Update() { Destroy(forge.Make(), 1); }",
                "Forge.cs:2");
    assert_query(".findings[].related[] | select(.message == \"It is asked for here.\") | .path",
                 "Assets/Torch.cs");
    assert_rule("churn", "Torch",
                "public Forge forge; void Update() { forge.Make(); } void Start() { "
                "Destroy(forge.Make(), 1); }",
                "");
}

static void a_factory_makes_what_its_caller_asks_for(void **state) {
    put_component("Dart", "void Start() { Destroy(gameObject, 2); }");
    put_component("Wall", "");
    put_asset("Forge.cs", "static class Forge { public static void Make(this Component model) { "
                          "Object.Instantiate(model); } }");
    const char *fields = "public Dart dart; public Wall wall;";
    assert_rule("churn", "Gun",
                TEXT("%s void Update() { dart.Make(); } void Start() { wall.Make(); }", fields),
                "Forge.cs:1");
    assert_rule(
        "churn", "Gun",
        TEXT("%s void Update() { Forge.Make(wall); } void Start() { dart.Make(); }", fields), "");
    assert_rule("churn", "Gun", TEXT("%s void Update() { Forge.Make(dart); }", fields),
                "Forge.cs:1");
}

static void an_object_that_is_built_in_code_churns_too(void **state) {
    const char *makes = "var o = new GameObject(); o.AddComponent<AudioSource>().Play();";
    assert_rule("churn", "Bell",
                TEXT("void OnCollisionEnter(Collision c) { %s Destroy(o, 2); }", makes),
                "Bell.cs:2");
    assert_rule("churn", "Bell",
                TEXT("void Update() { if (near) if (asked) { %s Destroy(o); } }", makes), "");
}

static void destroying_a_component_leaves_its_object(void **state) {
    assert_rule("churn", "Mill",
                "void Update() { var o = Instantiate(sack); Destroy(o.GetComponent<Collider>()); }",
                "");
}

static void a_shot_may_place_itself(void **state) {
    put_component(
        "Dart", "void Update() { transform.position += step; if (age > 3) Destroy(gameObject); }");
    assert_rule("churn", "Gun", "public Dart dart; public void Pull() { Instantiate(dart); }",
                "Gun.cs:2");
}

static void a_copy_of_a_scriptable_object_is_no_prefab(void **state) {
    const char *members =
        "public Recipe recipe; void Update() { Destroy(Instantiate(recipe), 1); }";
    put_asset("Recipe.cs", "class Recipe : ScriptableObject {}");
    assert_rule("churn", "Oven", members, "");
    put_component("Recipe", "");
    assert_rule("churn", "Oven", members, "Oven.cs:2");
}

static void a_slow_loop_is_at_most_a_warning(void **state) {
    for (int seconds = 1; seconds <= 2; seconds++) {
        assert_rule("churn", "Torch",
                    TEXT("IEnumerator Start() { while (true) { " SPARK
                         " yield return new WaitForSeconds(%d); } }",
                         seconds),
                    "Torch.cs:2");
        assert_query(".findings[] | select(.rule == \"churn\") | .severity",
                     seconds == 1 ? "error" : "warning");
    }
}

static void the_end_of_one_prefab_among_many_is_not_cited(void **state) {
    put_component("Dart", "void Start() { Destroy(gameObject, 2); }");
    const char *names = "";
    for (int i = 1; i <= 9; i++) {
        put_prefab(TEXT("Resources/P%d.prefab", i),
                   TEXT("%s%s", object(10, 0, "Root"),
                        i == 1 ? behaviour(20, 10, guid_of("Dart.cs"), "") : ""));
        names = TEXT("%s\"P%d\", ", names, i);
        if (i >= 8) {
            assert_rule("churn", "Gun",
                        TEXT("static string[] all = { %s }; void Update() { "
                             "Instantiate(Resources.Load(all[i])); }",
                             names),
                        "Gun.cs:2");
            assert_query(".findings[] | select(.rule == \"churn\") | \"\\(.severity) \\(.message | "
                         "contains(\"Dart.cs\"))\"",
                         i == 8 ? "error true" : "warning false");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(churn_needs_a_hot_path),
        TEST(a_shot_that_destroys_itself_churns),
        TEST(a_shot_that_flies_churns_however_it_is_fired),
        TEST(a_list_that_is_rebuilt_in_each_frame_churns),
        TEST(each_caller_of_a_factory_is_judged_by_itself),
        TEST(a_factory_makes_what_its_caller_asks_for),
        TEST(an_object_that_is_built_in_code_churns_too),
        TEST(destroying_a_component_leaves_its_object),
        TEST(a_shot_may_place_itself),
        TEST(the_end_of_one_prefab_among_many_is_not_cited),
        TEST(a_copy_of_a_scriptable_object_is_no_prefab),
        TEST(a_slow_loop_is_at_most_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
