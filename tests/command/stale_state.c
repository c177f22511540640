// stale-state: what one use of a pooled object leaves for the next.
#include "pooling.h"

static void each_kind_of_state_can_go_stale(void **state) {
    static const char *const stale[] = {
        DART "int life = 3; " ON_HIT("if (--life > 0) return;"),
        DART "int life; void Start() { life = 3; } " ON_HIT("life -= 1; if (life > 0) return;"),
        DART "float age; void Update() { age += Time.deltaTime; if (age > 2) shed.In(this); }",
        DART "List<Collider> hit = new(); " ON_HIT("if (hit.Contains(c)) return; hit.Add(c);"),
        DART ON_HIT("GetComponent<Collider>().enabled = false;"),
        DART "public Rigidbody body; " ON_HIT("body.isKinematic = true;"),
        DART "public GameObject tip; " ON_HIT("tip.SetActive(false);"),
        DART "bool spent; " ON_HIT("if (spent) return; spent = true; WeirPool.Spawn(spark);"),
        DART "int life = 3; void Reset() { life = 3; } " ON_HIT("if (--life > 0) return;"),
    };
    static const char *const restored[] = {
        DART "int life; void OnEnable() { life = 3; } " ON_HIT("if (--life > 0) return;"),
        DART "float age; void Update() { age += Time.deltaTime; if (age > 2) { age = 0; "
             "shed.In(this); } }",
        "public Shed shed; bool spent; public void Launch() { spent = false; } " ON_HIT(
            "if (spent) return; spent = true;"),
        DART "List<Collider> hit = new(); void OnDisable() { hit.Clear(); } " ON_HIT(
            "if (hit.Contains(c)) return; hit.Add(c);"),
        DART "void OnEnable() { GetComponent<Collider>().enabled = true; } " ON_HIT(
            "GetComponent<Collider>().enabled = false;"),
        DART "int life; public void OnSpawn() { life = 3; } " ON_HIT("if (--life > 0) return;"),
        DART
        "int life; public void Reset() { life = 3; } " ON_HIT("if (--life > 0) return; Reset();"),
        // Nothing depends on these, or they are meant to last.
        DART "float spin; void Update() { spin += 1; transform.Rotate(0, spin, 0); } " ON_HIT(""),
        "public Shed shed; bool ready; public void Launch() { if (ready) return; ready = true; "
        "} " ON_HIT(""),
    };
    put_component("Gun", GUN);
    put_component("Shed", sheds[1]);
    for (size_t i = 0; i < COUNT_OF(stale); i++) {
        assert_rule("stale-state", "Dart", stale[i], "Dart.cs:2");
    }
    for (size_t i = 0; i < COUNT_OF(restored); i++) {
        assert_rule("stale-state", "Dart", restored[i], "");
    }
}

static void whoever_takes_an_object_may_restore_it(void **state) {
    put_component("Shed", sheds[0]);
    put_component("Dart", DART "public int life = 3; " ON_HIT("if (--life > 0) return;"));
    assert_rule("stale-state", "Gun", GUN, "Dart.cs:2");
    assert_rule("stale-state", "Gun", "public Shed shed; void Update() { shed.Out().life = 3; }",
                "");
}

static void handlers_pile_up_on_a_reused_object(void **state) {
    const char *gun = "public Shed shed; void Update() { var d = shed.Out(); d.Hit += Score; } ";
    put_component("Shed", sheds[0]);
    put_component("Dart", DART "public event Action<Dart> Hit; " ON_HIT("Hit(this);"));
    assert_rule("stale-state", "Gun", TEXT("%s void Score(Dart d) {}", gun), "Gun.cs:2");
    assert_rule("stale-state", "Gun", TEXT("%s void Score(Dart d) { d.Hit -= Score; }", gun), "");
}

static void a_row_must_drop_its_listeners_before_it_adds_more(void **state) {
    const char *row = "public Shed shed; public Button ok; " ON_HIT("") "public void Launch() { ";
    put_component("Gun", GUN);
    put_component("Shed", sheds[0]);
    assert_rule("stale-state", "Dart", TEXT("%s ok.onClick.AddListener(Go); }", row), "Dart.cs:2");
    assert_rule("stale-state", "Dart",
                TEXT("%s ok.onClick.RemoveAllListeners(); ok.onClick.AddListener(Go); }", row), "");
}

#define RIGHT(members) assert_rule("stale-state", "Dart", DART ON_HIT("") members, "")
#define WRONG(members) assert_rule("stale-state", "Dart", DART ON_HIT("") members, "Dart.cs:2")

static void put_gun_and_shed(void) {
    put_component("Gun", GUN);
    put_component("Shed", sheds[1]);
}

static void a_value_of_the_engines_can_go_stale(void **state) {
    put_gun_and_shed();
    WRONG("void Update() { transform.localScale *= 0.9f; }");
    RIGHT("void Update() { transform.localScale *= 0.9f; } void OnEnable() { transform.localScale "
          "= Vector3.one; }");
    RIGHT("void Update() { transform.localScale = transform.localScale.WithX(side); }");
    RIGHT("void Update() { transform.position += step; }");
    WRONG("public SpriteRenderer look; void Update() { look.color = Color.Lerp(look.color, gone, "
          "0.1f); }");
    WRONG("public SpriteRenderer look; void Update() { var c = look.color; c.a -= 0.1f; look.color "
          "= c; }");
    RIGHT("public SpriteRenderer look; void Update() { var c = look.color; c.a = fade; look.color "
          "= c; }");
    WRONG("void OnCollisionEnter(Collision c) { gameObject.layer = 9; }");
    RIGHT("void OnCollisionEnter(Collision c) { gameObject.layer = 9; } void OnDisable() { "
          "gameObject.layer = 0; }");
    RIGHT("void OnCollisionEnter(Collision c) { c.gameObject.layer = 9; }");
}

static void a_field_can_matter_with_no_condition(void **state) {
    put_gun_and_shed();
    WRONG(
        "public float pace = 5; void Update() { pace *= 0.9f; transform.Translate(0, 0, pace); }");
    WRONG("int next; void Update() { transform.position = route[next]; next++; }");
    RIGHT("int side = 1; void Update() { side *= -1; transform.Translate(side, 0, 0); }");
}

static void what_comes_round_by_itself_is_not_stale(void **state) {
    put_gun_and_shed();
    RIGHT("int frame; void Update() { frame = (frame + 1) % 4; Show(all[frame]); }");
    RIGHT("float wait; void Update() { wait -= Time.deltaTime; if (wait <= 0) wait += 1; }");
    RIGHT("float pace = 3; void OnMouseDown() { pace *= 0.5f; } void OnMouseUp() { pace *= 2; }");
    WRONG("int life = 3; void OnMouseDown() { life -= 1; if (life < 0) Fall(); } void OnMouseUp() "
          "{ life += 1; }");
}

static void some_flags_are_meant_to_last(void **state) {
    put_gun_and_shed();
    RIGHT("bool gone; void OnDestroy() { gone = true; } void Update() { if (gone) return; }");
    RIGHT("bool told; void Update() { if (!told) { Debug.LogWarning(text); told = true; } }");
    RIGHT("public AudioSource thud; void OnCollisionEnter(Collision c) { thud.volume = 0.5f; }");
}

static void a_message_that_is_sent_by_name_may_restore_it(void **state) {
    put_gun_and_shed();
    WRONG("bool hit; void Mend() { hit = false; } void OnMouseDown() { if (!hit) hit = true; }");
    assert_rule("stale-state", "Gun",
                "public Shed shed; void Update() { shed.Out().SendMessage(\"Mend\"); }", "");
}

static void an_enum_starts_at_its_first_name(void **state) {
    put_gun_and_shed();
    WRONG("enum Step { Flying, Stuck } Step step; void Update() { if (step == Step.Flying) step = "
          "Step.Stuck; }");
    RIGHT("enum Step { Flying, Stuck } Step step; void Update() { if (step == Step.Stuck) step = "
          "Step.Flying; }");
}

static void start_does_not_run_for_a_second_use(void **state) {
    put_gun_and_shed();
    WRONG("float born; void Start() { born = Time.time; } void Update() { if (Time.time - born > "
          "2) Fall(); }");
    RIGHT("float born; void OnEnable() { born = Time.time; } void Update() { if (Time.time - born "
          "> 2) Fall(); }");
    WRONG("void Start() { GetComponent<Rigidbody>().velocity = ahead; }");
    RIGHT("void Start() { GetComponent<Rigidbody>().velocity = Vector3.zero; }");
    RIGHT("void OnEnable() { GetComponent<Rigidbody>().velocity = ahead; }");
}

static void a_timer_goes_on_into_the_next_use(void **state) {
    put_gun_and_shed();
    RIGHT("void OnEnable() { Invoke(\"Hum\", 3); } void Hum() {}");
    WRONG("void OnEnable() { Invoke(\"End\", 3); } void End() { shed.In(this); }");
    RIGHT("void OnEnable() { Invoke(\"End\", 3); } void End() { shed.In(this); } void OnDisable() "
          "{ CancelInvoke(); }");
    assert_rule("stale-state", "Dart",
                DART "void OnEnable() { Invoke(\"End\", 3); } void End() { shed.In(this); }", "");
}

static void whoever_takes_an_object_may_spoil_it(void **state) {
    static const char *const cases[][2] = {
        {"d.transform.localScale *= 2;", "Gun.cs:2"},
        {"if (big) d.transform.localScale = huge;", "Gun.cs:2"},
        {"var m = d.GetComponent<ParticleSystem>().main; m.duration /= 2;", "Gun.cs:2"},
        {"d.transform.localScale = usual; if (big) d.transform.localScale *= 2;", ""},
        {"if (big) d.transform.localScale = huge; else d.transform.localScale = usual;", ""},
        {"if (big) d.transform.localScale = huge; if (!big) d.transform.localScale = usual;", ""},
        {"if (flat) d.transform.localScale = Vector3.one;", ""},
        {"if (d != null) d.transform.localScale = huge;", ""},
    };
    put_component("Shed", sheds[0]);
    put_component("Dart", DART ON_HIT(""));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_rule("stale-state", "Gun",
                    TEXT("public Shed shed; void Update() { var d = shed.Out(); %s }", cases[i][0]),
                    cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_kind_of_state_can_go_stale),
        TEST(whoever_takes_an_object_may_restore_it),
        TEST(handlers_pile_up_on_a_reused_object),
        TEST(a_row_must_drop_its_listeners_before_it_adds_more),
        TEST(a_value_of_the_engines_can_go_stale),
        TEST(a_field_can_matter_with_no_condition),
        TEST(what_comes_round_by_itself_is_not_stale),
        TEST(some_flags_are_meant_to_last),
        TEST(a_message_that_is_sent_by_name_may_restore_it),
        TEST(an_enum_starts_at_its_first_name),
        TEST(start_does_not_run_for_a_second_use),
        TEST(a_timer_goes_on_into_the_next_use),
        TEST(whoever_takes_an_object_may_spoil_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
