// The rules that rest on what is known of UniTask, DOTween and Addressables.
#include "raising.h"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a long case takes several lines

#define SPIN "transform.DORotate(up, 1).SetLoops(-1)"
#define LOAD "Addressables.LoadAssetAsync<GameObject>(\"crate\")"

static void a_tween_that_never_ends_must_be_killed(void **state) {
    assert_each_raises(
        "tween-leak", "void Start() { " SPIN ".SetEase(Ease.Linear); }",
        "void Start() => transform.DOScale(2, 1).SetLoops(-1, LoopType.Yoyo);",
        "const int Ever = -1; void Start() { transform.DOScale(2, 1).SetLoops(Ever); }",
        "Tween spin; void Start() { spin = " SPIN "; } void OnDisable() { spin.Pause(); }",
        "Tween spin; public void Go() { spin?.Kill(); spin = " SPIN "; }",
        "void Start() { var all = DOTween.Sequence(); all.Append(transform.DOMove(up, 1)); "
        "all.SetLoops(-1); }",
        "Tween open; void Awake() { open = transform.DOScale(2, 1).SetAutoKill(false).Pause(); }",
        "public Image icon; void Start() { " SPIN "; } void OnDestroy() { icon.DOKill(); }",
        "void Start() { DOTween.Sequence().Append(transform.DOMove(up, 1)).SetLoops(-1); } void "
        "OnDestroy() { transform.DOKill(); }");
    assert_each_is_clean(
        "void Start() { transform.DOScale(2, 1).SetLoops(3); }",
        "public int loops = -1; void Start() { transform.DOScale(2, 1).SetLoops(loops); }",
        "void Start() { " SPIN ".SetLink(gameObject); }",
        "void Start() { transform.DOScale(2, 1).SetLink(gameObject).SetLoops(-1); }",
        "void Start() { var spin = " SPIN "; spin.SetLink(gameObject); }",
        "Tween spin; void OnEnable() { spin = " SPIN "; } void OnDisable() { spin?.Kill(); }",
        "void Start() { " SPIN "; } void OnDestroy() { this.transform.DOKill(); }",
        "void Start() { " SPIN ".SetId(this); } void OnDestroy() { DOTween.Kill(this); }",
        "void Start() { DOTween.Sequence(gameObject).SetLoops(-1); } void OnDestroy() { "
        "DOTween.Kill(gameObject); }",
        "void Start() { DOTween.Sequence().Append(" SPIN "); }",
        "public Tween Spin() { return " SPIN "; }",
        "void Start() { " SPIN ".WithCancellation(destroyCancellationToken); }");
    put_asset("Loader.cs", "class Loader { public void Leave() { DOTween.KillAll(); } }");
    assert_each_is_noted("void Start() { " SPIN "; }");
}

static void a_release_must_be_of_its_own_load(void **state) {
    assert_each_raises(
        "asset-unreleased",
        "AsyncOperationHandle other; void Start() { var load = " LOAD "; } void OnDestroy() { "
        "Addressables.Release(other); }",
        "List<Sprite> icons; async void Start() { var crate = await " LOAD "; } void OnDestroy() { "
        "foreach (var icon in icons) Addressables.Release(icon); }",
        "void Start() { " LOAD ".Completed += done => Instantiate(done.Result); }",
        "AsyncOperationHandle load; void Start() { load = " LOAD "; } void Unload() { "
        "load.Release(); }",
        "AsyncOperationHandle load; void OnEnable() { load = " LOAD "; } void OnDestroy() { "
        "load.Release(); }",
        "AsyncOperationHandle load; void Start() { foreach (var key in keys) load = " LOAD
        "; } void OnDestroy() { load.Release(); }",
        "public AssetReference a, b; void Start() { a.LoadAssetAsync<Sprite>(); } void OnDestroy() "
        "{ b.ReleaseAsset(); }");
    assert_each_is_clean(
        "GameObject crate; void Start() { " LOAD ".Completed += Keep; } void "
        "Keep(AsyncOperationHandle<GameObject> done) { crate = done.Result; } void OnDestroy() { "
        "Addressables.Release(crate); }",
        "List<AsyncOperationHandle> all = new(); void Start() { all.Add(" LOAD "); } void "
        "OnDestroy() { all.ForEach(Addressables.Release); }",
        "Dictionary<int, AsyncOperationHandle> all = new(); void Start() { all[1] = " LOAD "; } "
        "void OnDestroy() { foreach (var pair in all) Free(pair.Value); } void "
        "Free(AsyncOperationHandle load) { load.Release(); }",
        "public Image icon; void Start() { icon.sprite = " LOAD ".WaitForCompletion(); } void "
        "OnDestroy() { Addressables.Release(icon.sprite); }",
        "public AssetReference a; void Start() { a.LoadAssetAsync<Sprite>(); } void OnDestroy() { "
        "a.ReleaseAsset(); }",
        "void Start() { Cache.Keep(" LOAD "); }", "public object Load() => " LOAD ";");
    assert_each_is_noted("public Image icon; void Start() { icon.sprite = "
                         "Addressables.LoadAssetAsync<Sprite>(1).WaitForCompletion(); }");
}

static void an_instance_must_not_be_ended_with_destroy(void **state) {
#define MAKE                                                                                       \
    "GameObject made; async void Start() { made = await Addressables.InstantiateAsync(1).Task; } "
    assert_each_raises(
        "asset-unreleased", MAKE "public void Close() { Destroy(made); }",
        "public Transform list; public void Fill() { "
        "Destroy(list.GetChild(0).gameObject); Addressables.InstantiateAsync(1, list); }");
    assert_each_is_clean(MAKE, MAKE "void OnDestroy() { Addressables.ReleaseInstance(made); }",
                         MAKE "public GameObject other; public void Close() { Destroy(other); }");
    put_asset("Self.cs", "class Self : MonoBehaviour { void OnDestroy() { "
                         "Addressables.ReleaseInstance(gameObject); } }");
    assert_each_is_clean(MAKE "public void Close() { Destroy(made); }");
}

static void only_a_use_of_the_engine_throws_after_an_await(void **state) {
    put_asset("Lamp.cs",
              "class Lamp : MonoBehaviour { public int watts; public bool On { get; set; }\n"
              "public bool Lit { set { gameObject.SetActive(value); } }\n"
              "public void Count() { watts++; } public void Turn() { Spin(); }\n"
              "void Spin() { transform.Rotate(); } }");
#define AFTER "public Lamp lamp; async void Start() { await Task.Delay(900); "
    assert_each_is_clean(AFTER "lamp.watts = 1; }", AFTER "lamp.On = true; }",
                         AFTER "lamp.Count(); }");
    assert_each_raises("await-unguarded", AFTER "lamp.Lit = true; }", AFTER "lamp.Turn(); }",
                       AFTER "lamp.enabled = false; }");
}

static void a_polled_condition_needs_a_token(void **state) {
    assert_each_raises(
        "await-unguarded",
        "void Start() { UniTask.WaitWhile(() => gameObject.activeSelf).Forget(); }",
        "async void Start() { await foreach (var _ in UniTaskAsyncEnumerable.EveryUpdate()) "
        "transform.Rotate(); }",
        "async void Start() { await UniTask.WaitWhile(() => transform.position.y > 0); }",
        "bool Landed() { return transform.position.y < 0; } async void Start() { await "
        "UniTask.WaitUntil(Landed); transform.Rotate(); }");
    assert_each_is_clean(
        "async void Start() { await UniTask.WaitUntil(() => Game.Ready); }",
        "async void Start() { await UniTask.WaitUntil(() => this == null || "
        "!gameObject.activeSelf); }",
        "async void Start() { await UniTask.WaitUntil(() => gameObject.activeSelf, "
        "cancellationToken: destroyCancellationToken); }");
}

static void a_wait_for_a_frame_or_a_flag_is_a_note(void **state) {
    assert_each_is_noted("async void Start() { await Task.Yield(); transform.Rotate(); }",
                         "bool done; async void Start() { await UniTask.WaitUntil(() => done); "
                         "transform.Rotate(); }",
                         "bool done; async void Start() { while (!done) { await Task.Yield(); "
                         "transform.Rotate(); } }",
                         "async void Start() { try { await UniTask.WaitWhile(() => "
                         "gameObject.activeSelf); } catch {} }");
}

static void a_short_wait_is_a_note(void **state) {
    assert_each_is_noted(
        "async void Start() { await Resources.LoadAsync(1); transform.Rotate(); }",
        "async Task Rest() { await Task.Delay(50); } async void Start() { await Rest(); "
        "transform.Rotate(); }",
        "async Task Rest() { await Task.Yield(); } async void Start() { await Rest(); "
        "transform.Rotate(); }");
    assert_each_raises(
        "await-unguarded",
        "async void Start() { while (true) { await UniTask.Yield(); transform.Rotate(); } }",
        "async Task Rest() { await Task.Delay(TimeSpan.FromSeconds(2)); } async void Start() { "
        "await Rest(); transform.Rotate(); }");
}

static void a_scene_seldom_goes_during_a_wait_that_is_not_a_delay(void **state) {
    const char *hud = "class Hud : MonoBehaviour { async void Start() { await";
    put_asset("Exit.cs",
              "class Exit : MonoBehaviour { void Update() { SceneManager.LoadScene(\"Town\"); } }");
    put_asset("Hud.cs", TEXT("%s Server.List(); transform.Rotate(); } }", hud));
    put_prefab("Town.unity",
               TEXT("%s%s%s", object(100, 0, "Hud"), behaviour(102, 100, guid_of("Hud.cs"), ""),
                    behaviour(103, 100, guid_of("Exit.cs"), "")));
    verify("");
    assert_query(FINDINGS, "await-unguarded note");
    put_asset("Hud.cs", TEXT("%s Task.Delay(3000); transform.Rotate(); } }", hud));
    verify("");
    assert_query(FINDINGS, "await-unguarded warning");
    put_asset("UniTask.cs", "namespace Cysharp.Threading.Tasks { struct UniTask {\n"
                            "public static UniTask Delay(int time) { return default; } } }");
    put_asset("Hud.cs",
              TEXT("using Cysharp.Threading.Tasks; %s UniTask.Delay(3000); transform.Rotate(); } }",
                   hud));
    verify("");
    assert_query(FINDINGS, "await-unguarded warning");
}

static void a_short_delay_matters_if_the_object_can_end_itself_meanwhile(void **state) {
#define FADES "async void Start() { await Task.Delay(900); transform.Rotate(); }"
    put_asset("Gun.cs",
              "class Gun : MonoBehaviour { void Update() { HudMaker.Flash(gameObject); } }");
    put_prefab("Town.unity",
               TEXT("%s%s", object(100, 0, "Gun"), behaviour(102, 100, guid_of("Gun.cs"), "")));
    assert_each_is_noted(FADES,
                         "async void Start() { await Task.Delay(900); Destroy(gameObject); }",
                         "async void Start() { while (true) { await Task.Yield(); if (Game.Ready) "
                         "break; } transform.Rotate(); }");
    assert_each_raises(
        "await-unguarded", FADES " void OnTriggerEnter() { Destroy(gameObject); }",
        "async void Start() { for (int i = 9; i > 0; i--) { await Task.Delay(900); "
        "transform.Rotate(); } }",
        "async void Start() { while (Application.isPlaying) { await Task.Yield(); "
        "transform.Rotate(); } }",
        "async void Start() { var body = transform; await Task.Delay(2000); body.Rotate(); }");
}

static void a_wait_for_its_own_button_ends_with_the_component(void **state) {
    assert_each_is_clean(
        "public Button ok; async void Start() { await ok.OnClickAsync(); transform.Rotate(); }",
        "async void Start() { await this.GetAsyncTriggerEnterTrigger().OnTriggerEnterAsync(); "
        "transform.Rotate(); }");
    assert_each_raises("await-unguarded",
                       "async void Start() { await Server.OnReadyAsync(); transform.Rotate(); }");
}

static void each_start_of_a_loop_adds_to_the_last(void **state) {
#define HIDES " public void Hide() { gameObject.SetActive(false); }"
    assert_each_raises("tween-leak", "void OnEnable() { " SPIN ".SetLink(gameObject); }" HIDES,
                       "Tween spin; void OnEnable() { spin = " SPIN
                       "; } void OnDestroy() { spin.Kill(); }" HIDES,
                       "void OnMouseDown() { " SPIN "; }");
    assert_contains(MESSAGES, "each run of OnMouseDown starts one more");
    assert_each_is_clean(
        "void OnEnable() { " SPIN ".SetLink(gameObject); }",
        "void OnEnable() { " SPIN ".SetLink(gameObject, LinkBehaviour.KillOnDisable); }" HIDES,
        "void OnEnable() { transform.DOKill(); " SPIN ".SetLink(gameObject); }" HIDES);
}

static void safe_mode_ends_a_loop_whose_target_has_gone(void **state) {
    put_asset("Resources/DOTweenSettings.asset",
              "%YAML 1.1\r\nMonoBehaviour:\r\n  useSafeMode: 1\r\n");
    assert_each_is_noted("void Start() { " SPIN "; }");
    assert_each_raises("tween-leak",
                       "void Start() { DOVirtual.DelayedCall(1, Show).SetLoops(-1); }",
                       "void Start() { transform.DOScale(2, 1).SetAutoKill(false); }");
    put_asset("Resources/DOTweenSettings.asset", "%YAML 1.1\nMonoBehaviour:\n  useSafeMode: 0\n");
    assert_judged("void Start() { " SPIN "; }", "tween-leak error");
}

static void a_tween_or_a_load_is_followed_out_of_its_helper(void **state) {
    put_asset("Kit.cs",
              "static class Kit { public static Tween Bob(this Transform t) => t.DOMoveY(1, "
              "1).SetLoops(-1);\n"
              "public static void Blink(Transform t) { t.DOScale(0, 1).SetLoops(-1); }\n"
              "public static Tween Glow(Light l) => l.DOIntensity(0, "
              "1).SetLoops(-1).SetLink(l.gameObject);\n"
              "public static AsyncOperationHandle<GameObject> Fetch() => " LOAD "; }\n"
              "class Skin { AsyncOperationHandle load; public Skin() { load = " LOAD "; }\n"
              "public void Dispose() { load.Release(); } }");
    assert_each_raises("tween-leak", "void Start() { transform.Bob(); }",
                       "void Start() { Kit.Blink(transform); }");
    assert_each_raises("asset-unreleased", "void Start() { Kit.Fetch(); }",
                       "Skin skin = new Skin();");
    assert_each_is_clean(
        "void Start() { transform.Bob().SetLink(gameObject); }",
        "void Start() { Kit.Blink(transform); } void OnDestroy() { transform.DOKill(); }",
        "public Light lamp; void Start() { Kit.Glow(lamp); }",
        "AsyncOperationHandle load; void Start() { load = Kit.Fetch(); } void OnDestroy() { "
        "load.Release(); }",
        "Skin skin = new Skin(); void OnDestroy() { skin.Dispose(); }");
}

static void a_handle_that_each_event_replaces_is_lost(void **state) {
#define KEEPS                                                                                      \
    "AsyncOperationHandle load; void OnDestroy() { load.Release(); } void OnMouseDown() { "
    assert_each_raises("asset-unreleased", KEEPS "load = " LOAD "; }");
    assert_each_is_clean(KEEPS "if (load.IsValid()) load.Release(); load = " LOAD "; }",
                         KEEPS "if (!load.IsValid()) load = " LOAD "; }");
}

static void a_static_helper_can_be_the_guard(void **state) {
    put_asset(
        "Checks.cs",
        "static class Checks { public static bool Gone(Component c) => c == null;\n"
        "public static bool Dead(this Component c) { return !ReferenceEquals(c, null) && !c; }\n"
        "public static bool Missing(object c) => c == null; }");
#define UNLESS(test)                                                                               \
    "async void Start() { await Task.Delay(900); if (" test ") return; transform.Rotate(); }"
    assert_each_is_clean(UNLESS("Checks.Gone(this)"), UNLESS("this.Dead()"));
    assert_each_raises("await-unguarded", UNLESS("!Checks.Gone(this)"),
                       UNLESS("Checks.Missing(this)"), UNLESS("Checks.Gone(Camera.main)"));
}

static void an_awaited_helper_that_throws_is_a_guard(void **state) {
#define RESTS(body)                                                                                \
    "async void Start() { await Rest(); transform.Rotate(); } async Task Rest() { " body " }"
    assert_each_is_clean(RESTS("await Task.Delay(900, destroyCancellationToken);"),
                         RESTS("await Task.Delay(900); if (!this) throw new Exception();"));
    assert_each_raises(
        "await-unguarded", RESTS("await Task.Delay(900); if (!this) return;"),
        RESTS("if (!this) throw new Exception(); await Task.Delay(900);"),
        RESTS("try { await Task.Delay(900); if (!this) throw new Exception(); } catch {}"));
}

static void a_wait_in_another_class_is_a_note(void **state) {
    put_asset("Clock.cs", "class Clock { public async Task Rest() { await Task.Delay(900); } }");
    assert_each_is_noted(
        "Clock clock; async void Start() { await clock.Rest(); transform.Rotate(); }");
}

static void a_property_may_give_a_part_of_the_component(void **state) {
#define PLAYS " async void Start() { await Task.Delay(900); Horn.Play(); }"
    assert_each_raises("await-unguarded", "AudioSource Horn => GetComponent<AudioSource>();" PLAYS,
                       "[Inject(Search.GetComponent)] AudioSource Horn { get; set; }" PLAYS);
    assert_each_is_clean("[Inject] AudioSource Horn { get; set; }" PLAYS);
}

static void a_delegates_invoke_is_no_extension_of_a_component(void **state) {
    put_asset("Later.cs", "static class Later { public static void Invoke(this MonoBehaviour host, "
                          "Action act, float delay) { host.StartCoroutine(Wait(act, delay)); } }");
    assert_each_is_clean(
        "static EventHandler<Loot> Found; void Start() { Found?.Invoke(this, new Loot()); }",
        "delegate void Told(Hud hud, int count); static Told Found; void Start() { "
        "Found.Invoke(this, 1); }");
}

static void a_dropped_task_is_a_note(void **state) {
#define DROPS "void Start() { _ = Work(); } "
    assert_each_is_noted(DROPS "async Task Work() { await Server.List(); }", DROPS
                         "async Task Work() { await Server.Join(); try { await Server.List(); "
                         "} catch {} }");
    assert_query(".findings[].related[].message", "Nothing catches a failure here.");
    assert_each_is_noted(DROPS "async Task Work() { await Task.Delay(9); }",
                         DROPS "async UniTask Work() { await Server.List(); }");
    assert_each_is_clean(DROPS "async Task Work() { await Awaitable.BackgroundThreadAsync(); try { "
                               "await Server.List(); } catch { await Server.Log(); } }");
}

static void async_void_matters_if_a_caller_means_to_catch(void **state) {
#define SAVE " async void Save() { await Cloud.Upload(); }"
    assert_each_is_noted("void Start() { Save(); }" SAVE,
                         "void Start() { try { Save(); } catch {} } async void Save() {}");
    assert_each_raises("async-void", "void Start() { try { Save(); } catch {} }" SAVE);
}

// NOLINTEND(bugprone-suspicious-missing-comma)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_tween_that_never_ends_must_be_killed),
        TEST(a_release_must_be_of_its_own_load),
        TEST(an_instance_must_not_be_ended_with_destroy),
        TEST(only_a_use_of_the_engine_throws_after_an_await),
        TEST(a_polled_condition_needs_a_token),
        TEST(a_wait_for_a_frame_or_a_flag_is_a_note),
        TEST(a_short_wait_is_a_note),
        TEST(a_scene_seldom_goes_during_a_wait_that_is_not_a_delay),
        TEST(a_short_delay_matters_if_the_object_can_end_itself_meanwhile),
        TEST(a_wait_for_its_own_button_ends_with_the_component),
        TEST(each_start_of_a_loop_adds_to_the_last),
        TEST(safe_mode_ends_a_loop_whose_target_has_gone),
        TEST(a_tween_or_a_load_is_followed_out_of_its_helper),
        TEST(a_handle_that_each_event_replaces_is_lost),
        TEST(a_static_helper_can_be_the_guard),
        TEST(an_awaited_helper_that_throws_is_a_guard),
        TEST(a_wait_in_another_class_is_a_note),
        TEST(a_property_may_give_a_part_of_the_component),
        TEST(a_delegates_invoke_is_no_extension_of_a_component),
        TEST(a_dropped_task_is_a_note),
        TEST(async_void_matters_if_a_caller_means_to_catch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
