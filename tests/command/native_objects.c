// native-leak: what is made, where it goes, and whether anything frees it.
#include "judging.h"

#define LEAKS ".findings[] | select(.rule == \"native-leak\" and .severity != \"note\")"

// The file and line of each error and warning.
static const char *leaks(void) {
    verify("");
    return query(LEAKS " | \"\\(.path | ltrimstr(\"Assets/\")):\\(.line)\"");
}

static bool hud_leaks(const char *members) {
    judge(members);
    return *query(LEAKS " | .rule");
}

#define assert_leaks(members) assert_string_equal(hud_leaks(members) ? "" : (members), "")
#define assert_sound(members) assert_string_equal(hud_leaks(members) ? (members) : "", "")

static void each_kind_is_known(void **state) {
    static const char *const makers[] = {
        "new Texture2D(4, 4)",
        "new RenderTexture(4, 4, 0)",
        "RenderTexture.GetTemporary(4, 4)",
        "new Material(model)",
        "Instantiate(model)",
        "new Mesh()",
        "Sprite.Create(atlas, area, pivot)",
        "new NativeArray<int>(4, Allocator.Persistent)",
        "new ComputeBuffer(4, 4)",
        "DownloadHandlerTexture.GetContent(request)",
        "((DownloadHandlerTexture)request.downloadHandler).texture",
        "(request.downloadHandler as DownloadHandlerTexture).texture",
        "Microphone.Start(null, false, 1, 44100)",
        "Instantiate(GetComponent<Renderer>().sharedMaterial)",
        "Instantiate(GetComponent<MeshFilter>().sharedMesh)",
        "query.ToEntityArray(Allocator.TempJob)",
        "ScreenCapture.CaptureScreenshotAsTexture()",
    };
    for (size_t i = 0; i < COUNT_OF(makers); i++) {
        assert_leaks(TEXT("Material model; void Update() { var made = %s; }", makers[i]));
    }
    assert_leaks("Mesh shape; void Update() { shape = new(); }");
    assert_sound("void Update() { var cells = new NativeArray<int>(4, Allocator.Temp); }");
}

static void a_class_of_the_projects_is_not_the_engines(void **state) {
    put_asset("Mesh.cs", "class Mesh {}");
    assert_sound("void Update() { var shape = new Mesh(); }");
}

static void each_way_of_freeing_counts(void **state) {
    assert_sound("void Update() { var t = new Texture2D(4, 4); Destroy(t); }");
    assert_sound("void Update() { var t = RenderTexture.GetTemporary(4, 4); Graphics.Blit(a, t); "
                 "RenderTexture.ReleaseTemporary(t); }");
    assert_sound("void Update() { using var b = new ComputeBuffer(4, 4); }");
    assert_sound("void Update() { using (var b = new ComputeBuffer(4, 4)) {} }");
    assert_sound("ComputeBuffer b; void Update() { b?.Release(); b = new ComputeBuffer(4, 4); } "
                 "void OnDestroy() { b.Release(); }");
    assert_sound("void Update() { Drop(new Mesh()); } void Drop(Mesh m) { Destroy(m); }");
    assert_sound("List<Mesh> all; void Update() { all.Add(new Mesh()); } "
                 "void OnDestroy() { foreach (var m in all) Destroy(m); }");
    assert_sound("List<Mesh> all; void Update() { all.Add(new Mesh()); } "
                 "void OnDestroy() { all.ForEach(Destroy); }");
    assert_sound("RawImage view; void Update() { Destroy(view.texture); view.texture = new "
                 "Texture2D(4, 4); } void OnDestroy() { Destroy(view.texture); }");
}

static void freeing_something_else_does_not_count(void **state) {
    assert_leaks("Mesh a, b; void Start() { a = new Mesh(); } void OnDestroy() { Destroy(b); }");
    assert_leaks("RawImage a, b; void Update() { a.texture = new Texture2D(4, 4); "
                 "Destroy(b.texture); }");
}

static void a_sprite_does_not_free_its_texture(void **state) {
    const char *start =
        "Sprite icon; void Start() { icon = Sprite.Create(new Texture2D(4, 4), area, pivot); }";
    assert_leaks(TEXT("%s void OnDestroy() { Destroy(icon); }", start));
    assert_sound(TEXT("%s void OnDestroy() { Destroy(icon.texture); Destroy(icon); }", start));
}

static void a_sprite_and_its_texture_are_one_finding(void **state) {
    put_asset("Face.cs", "class Face : MonoBehaviour { Image view; void Update() {\n"
                         "var t = new Texture2D(4, 4);\nview.sprite = Sprite.Create(t, a, b); } }");
    assert_string_equal(leaks(), "Face.cs:2");
}

static void what_is_replaced_must_be_freed_first(void **state) {
    const char *ends = "Mesh shape; void OnDestroy() { Destroy(shape); }";
    assert_leaks(TEXT("%s void Update() { shape = new Mesh(); }", ends));
    assert_sound(TEXT("%s void Start() { shape = new Mesh(); }", ends));
    assert_sound(TEXT("%s void Update() { if (shape == null) shape = new Mesh(); }", ends));
    assert_sound(TEXT("%s void Update() { if (shape) return; shape = new Mesh(); }", ends));
    assert_sound(TEXT("%s void Update() { shape ?\?= new Mesh(); }", ends));
    assert_leaks(
        TEXT("%s void Update() { if (shape == null || dirty) shape = new Mesh(); }", ends));
    assert_leaks(TEXT("%s void OnEnable() { shape = new Mesh(); }", ends));
    assert_sound("Mesh shape; void OnEnable() { shape = new Mesh(); } "
                 "void OnDisable() { Destroy(shape); }");
}

static void the_last_one_must_be_freed_too(void **state) {
    assert_leaks("Mesh shape; void Update() { Destroy(shape); shape = new Mesh(); }");
}

static void what_is_made_once_for_the_game_is_no_leak(void **state) {
    assert_sound("static Material shared; void Start() { if (shared == null) shared = new "
                 "Material(shader); }");
    assert_sound("static Dictionary<int, Mesh> known; void Update() { if (!known.TryGetValue(size, "
                 "out var m)) { m = new Mesh(); known[size] = m; } }");
    assert_sound("void Unused() { var m = new Mesh(); }");
    assert_sound("void OnValidate() { var m = new Mesh(); }");
}

static void code_with_no_source_may_free_it(void **state) {
    assert_sound("void Update() { Uploader.Send(new Texture2D(4, 4)); }");
    assert_leaks("Material skin; void Update() { skin.SetTexture(1, new Texture2D(4, 4)); }");
}

static void reading_a_renderers_material_copies_it(void **state) {
    assert_leaks("void Start() { GetComponent<Renderer>().material.color = tint; }");
    assert_leaks("public MeshFilter filter; void Start() { filter.mesh.Clear(); }");
    assert_sound("void Start() { GetComponent<Renderer>().sharedMaterial.color = tint; }");
    assert_sound("public Material red; void Start() { GetComponent<Renderer>().material = red; }");
    assert_sound("public Image icon; void Start() { icon.material.color = tint; }");
    assert_sound("Material skin; void Start() { skin = GetComponent<Renderer>().material; } "
                 "void OnDestroy() { Destroy(skin); }");
    assert_sound("public Renderer body; void Update() { body.material.color = tint; } "
                 "void OnDestroy() { Destroy(body.material); }");
}

static void a_helpers_result_is_its_callers_to_free(void **state) {
    put_asset("Pictures.cs",
              "static class Pictures {\nstatic Texture2D Blank() { return new Texture2D(2, 2); }\n"
              "public static Texture2D Decode(this byte[] b) { var t = Blank(); t.LoadImage(b); "
              "return t; } }");
    put_asset("Tidy.cs", "class Tidy : MonoBehaviour { byte[] b; void Update() {\n"
                         "Destroy(b.Decode()); } }");
    put_asset("Messy.cs", "class Messy : MonoBehaviour { RawImage view; void Update() {\n\n"
                          "view.texture = Pictures.Decode(bytes); } }");
    assert_string_equal(leaks(), "Messy.cs:3");
}

static void a_callback_receives_what_is_downloaded(void **state) {
    put_asset("Web.cs", "static class Web { public static IEnumerator Get(Action<Texture2D> done) {"
                        "yield return r.SendWebRequest();\n"
                        "done?.Invoke(DownloadHandlerTexture.GetContent(r)); } }");
    put_asset("Cover.cs", "class Cover : MonoBehaviour { RawImage view; public void Next() {\n"
                          "StartCoroutine(Web.Get(t => view.texture = t));\n"
                          "StartCoroutine(Web.Get(t => Destroy(t))); } }");
    assert_string_equal(leaks(), "Cover.cs:2");
}

static void a_helper_gives_an_object_to_its_own_callers_lambda(void **state) {
    put_asset("Fluent.cs", "static class Fluent { public static void With<T>(this T it, Action<T> "
                           "act) { act(it); } }");
    put_asset("Horn.cs", "class Horn : MonoBehaviour { AudioSource sound; void Update() { "
                         "sound.With(s => s.Play()); } }");
    const char *paint =
        "class Paint : MonoBehaviour { void Update() { var made = new Texture2D(4, 4);";
    put_asset("Paint.cs", TEXT("%s made.With(t => Destroy(t)); } }", paint));
    assert_string_equal(leaks(), "");
    put_asset("Paint.cs",
              TEXT("%s made.With(t => t.Apply()); made.With(t => Destroy(t)); } }", paint));
    assert_string_equal(leaks(), "");
    put_asset("Paint.cs", TEXT("%s made.With(t => t.Apply()); } }", paint));
    assert_string_equal(leaks(), "Paint.cs:1");
}

static void a_plain_class_is_judged_by_who_calls_it(void **state) {
    put_asset("Chunk.cs", "class Chunk { public Mesh shape;\n"
                          "public Chunk() { shape = new Mesh(); } }");
    const char *world = "class World : MonoBehaviour { Chunk last; void Update() { ";
    put_asset("World.cs", TEXT("%s last = new Chunk(); } }", world));
    assert_string_equal(leaks(), "Chunk.cs:2");
    put_asset("World.cs", TEXT("%s Destroy(last.shape); last = new Chunk(); } }", world));
    assert_string_equal(leaks(), "");
}

static void a_wrapper_must_be_disposed_of(void **state) {
    put_asset("Sheet.cs", "class Sheet : IDisposable { Texture2D t = new Texture2D(4, 4); public "
                          "void Dispose() { Object.Destroy(t); } }");
    assert_leaks("void Update() { var s = new Sheet(); }");
    assert_sound("void Update() { using var s = new Sheet(); }");
    assert_sound("void Update() { using (new Sheet()) {} }");
}

static void a_cleanup_counts_only_if_it_runs(void **state) {
    const char *members = "Mesh m; void Start() { m = new Mesh(); } void Tidy() { Destroy(m); }";
    assert_leaks(members);
    assert_sound(TEXT("%s void OnDestroy() { Tidy(); }", members));
}

static void each_build_is_judged(void **state) {
    assert_leaks("Mesh shape; void Start() { shape = new Mesh(); }\n#if UNITY_IOS\n"
                 "void OnDestroy() { Destroy(shape); }\n#endif\n");
}

static void an_early_return_skips_the_release(void **state) {
    const char *start = "void Update() { var t = RenderTexture.GetTemporary(4, 4);";
    assert_leaks(TEXT("%s if (paused) return; RenderTexture.ReleaseTemporary(t); }", start));
    assert_sound(TEXT(
        "%s try { if (paused) return; } finally { RenderTexture.ReleaseTemporary(t); } }", start));
}

// A scene that is loaded again and again, with one object whose script makes a texture.
static void loading_a_scene_frees_what_went_with_the_last(void **state) {
    put_asset(
        "Sky.cs",
        "class Sky : MonoBehaviour { Texture2D t; void Start() { t = new Texture2D(4, 4); } }");
    put_asset("Level.unity", TEXT("%s%s%s%s", UNITY_HEADER, object(10, 0, "Sky"),
                                  behaviour(12, 10, guid_of("Sky.cs"), ""),
                                  behaviour(13, 10, guid_of("Door.cs"), "")));
    put_asset("Door.cs", "class Door : MonoBehaviour { void OnTriggerEnter(Collider c) { "
                         "SceneManager.LoadScene(\"Level\"); } }");
    assert_string_equal(leaks(), "");
    assert_query(".findings[] | .rule, .severity", "native-leak note");
    put_asset("Door.cs", "class Door : MonoBehaviour { void OnTriggerEnter(Collider c) { "
                         "SceneManager.UnloadSceneAsync(\"Level\"); "
                         "SceneManager.LoadScene(\"Level\", LoadSceneMode.Additive); } }");
    assert_string_equal(leaks(), "Sky.cs:1");
}

static void a_comment_excuses_it(void **state) {
    assert_sound(
        "void Update() { var m = new Mesh(); } // weir-ignore native-leak: a test scene\n");
}

static void a_sibling_does_not_run_an_override(void **state) {
    put_asset(
        "Part.cs",
        "class Part : MonoBehaviour { void Awake() { Build(); } protected virtual void Build() {}\n"
        "protected void Redo() { Build(); } }");
    put_asset("Wheel.cs", "class Wheel : Part { void Update() { Build(); Redo(); } protected "
                          "override void Build() { base.Build(); } }");
    put_asset("Roof.cs", "class Roof : Part { Mesh shape; protected override void Build() { shape "
                         "= new Mesh(); } }");
    put_spawner("Wheel");
    verify("");
    assert_query(".findings[].message | startswith(\"This mesh is made for each Roof\")", "true");
}

static void a_helper_may_reuse_what_it_is_given(void **state) {
    const char *helper =
        "Material skin; void OnDestroy() { Destroy(skin); } Material Ensure(Material old) { "
        "if (old && old.shader == look) return old; return new Material(look); }";
    assert_sound(TEXT("%s void Update() { skin = Ensure(skin); }", helper));
    assert_leaks(TEXT("%s void Update() { skin = Ensure(null); }", helper));
}

static void a_cache_is_filled_once(void **state) {
    const char *ends =
        "static List<Mesh> all; static Mesh Find(string key) => all.Find(m => m.name == key);";
    const char *makes = "var made = new Mesh(); all.Add(made); }";
    assert_sound(
        TEXT("%s void Update() { var old = Find(key); if (old != null) return; %s", ends, makes));
    assert_leaks(
        TEXT("%s void Update() { var old = Other(key); if (old != null) return; %s", ends, makes));
}

static void a_helper_may_fill_the_cache(void **state) {
    const char *members =
        "static Dictionary<int, Mesh> all; Mesh Find(int key) => all[key]; void Update() { Mesh "
        "old = Find(key); if (old) return; Keep(key, new Mesh()); } void Keep(int key, Mesh made)";
    assert_sound(TEXT("%s { all[key] = made; }", members));
    assert_leaks(TEXT("%s { made.Clear(); }", members));
}

static void what_no_longer_fits_is_seldom_replaced(void **state) {
    assert_judged("Texture2D t; void Update() { if (t == null || t.width != size) t = new "
                  "Texture2D(size, size); }",
                  "native-leak warning");
    assert_sound("Material m; void Update() { if (m == null || m.shader != look) m = new "
                 "Material(look); } void OnDestroy() { Destroy(m); }");
}

static void an_initialiser_with_no_caller_runs_once(void **state) {
    const char *members = "Mesh shape; void OnDestroy() { Destroy(shape); } public void";
    assert_sound(TEXT("%s Initialize() { shape = new Mesh(); }", members));
    assert_leaks(TEXT("%s Refresh() { shape = new Mesh(); }", members));
    assert_leaks(
        TEXT("%s Initialize() { shape = new Mesh(); } void Update() { Initialize(); }", members));
}

static void releasing_a_render_texture_does_not_destroy_it(void **state) {
    const char *members = "RenderTexture t; void OnDestroy() { Drop(); } void Make() { Drop(); t = "
                          "new RenderTexture(4, 4, 0); }";
    assert_judged(TEXT("%s void Update() { Make(); } void Drop() { t.Release(); }", members),
                  "native-leak warning");
    assert_judged(
        TEXT("%s void Update() { Make(); } void Drop() { t.Release(); Destroy(t); }", members), "");
    assert_judged(TEXT("%s void Start() { Make(); } void Drop() { t.Release(); }", members), "");
}

static void swapping_materials_loses_their_copies(void **state) {
    const char *start =
        "static class Paint { public static void Coat(Renderer r, Material m) {\nvar all = r.";
    const char *end = "; all[0] = m; r.materials = all; } }";
    put_asset("Brush.cs",
              "class Brush : MonoBehaviour { void OnMouseDown() { Paint.Coat(wall, red); } }");
    put_asset("Paint.cs", TEXT("%smaterials%s", start, end));
    assert_string_equal(leaks(), "Paint.cs:2");
    put_asset("Paint.cs", TEXT("%ssharedMaterials%s", start, end));
    assert_string_equal(leaks(), "");
}

static void an_animators_state_can_make_a_copy(void **state) {
    put_asset(
        "Blush.cs",
        "class Blush : StateMachineBehaviour { public override void OnStateEnter(Animator a) { "
        "a.GetComponent<Renderer>().material.color = red; } }");
    verify("");
    assert_query(FINDINGS, "native-leak note");
}

static void what_is_spawned_once_goes_with_its_scene(void **state) {
    put_asset("Dial.cs", "class Dial : MonoBehaviour { Mesh m; void Start() { m = new Mesh(); } }");
    const char *desk = "class Desk : MonoBehaviour { public Dial model; static Dial dial; void "
                       "Make() { dial = Instantiate(model); } void OnMouseDown() {";
    put_asset("Desk.cs", TEXT("%s if (!dial) Make(); } }", desk));
    assert_string_equal(leaks(), "");
    put_asset("Desk.cs", TEXT("%s Destroy(dial.gameObject); Make(); } }", desk));
    assert_string_equal(leaks(), "Dial.cs:1");
}

static void a_cache_may_be_asked_in_many_ways(void **state) {
    static const char *const lookups[] = {
        "if (all.TryGetValue(key, out var old) && old != null) return;",
        "if (Has(key)) return;",
        "if (all.ContainsKey(key)) { if (all[key].isReadable) return; }",
    };
    const char *start =
        "static Dictionary<int, Mesh> all; bool Has(int k) => all.ContainsKey(k); void Update() {";
    for (size_t i = 0; i < COUNT_OF(lookups); i++) {
        assert_sound(TEXT("%s %s all[key] = new Mesh(); }", start, lookups[i]));
    }
    assert_leaks(TEXT("%s if (Has(key)) all[key] = new Mesh(); }", start));
    assert_leaks(TEXT("%s %s all[key] = new Mesh(); } void OnMouseDown() { all.Remove(key); }",
                      start, lookups[2]));
}

static void a_view_of_an_array_frees_the_array(void **state) {
    const char *start = "void Update() { var view = new NativeArray<int>(4, "
                        "Allocator.TempJob).Reinterpret<float>();";
    assert_leaks(TEXT("%s }", start));
    assert_sound(TEXT("%s view.Dispose(); }", start));
}

// The severity of the one finding, in a game whose class Door has these members.
static void assert_swept(const char *door, const char *members, const char *severity) {
    put_asset("Door.cs", TEXT("class Door : MonoBehaviour { %s }", door));
    judge(members);
    assert_query(".findings[] | select(.rule == \"native-leak\") | .severity", severity);
}

static void a_game_that_sweeps_loses_only_what_is_heavy_or_hot(void **state) {
    static const char *const doors[] = {
        "void OnMouseDown() { Resources.UnloadUnusedAssets(); }",
        "void OnMouseDown() { SceneManager.LoadScene(next); }",
    };
    for (size_t i = 0; i < COUNT_OF(doors); i++) {
        assert_swept(doors[i], "void OnMouseDown() { var m = new Mesh(); }", "note");
        assert_contains(out, "until Door.cs:1 frees unused assets");
        assert_swept(doors[i], "void OnMouseDown() { var t = new Texture2D(2, 2); }", "note");
        assert_swept(doors[i],
                     "void OnMouseDown() { var t = new Texture2D(2, 2); t.LoadImage(b); }",
                     "warning");
        assert_swept(doors[i], "void OnMouseDown() { var t = new Texture2D(512, 512); }",
                     "warning");
        assert_swept(doors[i], "void OnMouseDown() { var t = new RenderTexture(w, h, 0); }",
                     "warning");
        assert_swept(doors[i], "void OnMouseDown() { var b = new ComputeBuffer(4, 4); }",
                     "warning");
        assert_swept(doors[i], "void Update() { var m = new Mesh(); }", "error");
    }
}

static void a_sweep_counts_only_if_play_repeats_it(void **state) {
    static const char *const doors[] = {
        "[RuntimeInitializeOnLoadMethod] static void Boot() { Resources.UnloadUnusedAssets(); }",
        "void Start() { Application.lowMemory += () => Resources.UnloadUnusedAssets(); }",
        "void Start() { Application.lowMemory += T; } void T() { Resources.UnloadUnusedAssets(); }",
        "void OnMouseDown() { SceneManager.LoadScene(next, LoadSceneMode.Additive); }",
    };
    for (size_t i = 0; i < COUNT_OF(doors); i++) {
        assert_swept(doors[i], "void OnMouseDown() { var m = new Mesh(); }", "warning");
    }
}

static void a_load_that_the_game_never_repeats_sweeps_once(void **state) {
    put_asset("Sky.cs", "class Sky : MonoBehaviour { void OnMouseDown() { var m = new Mesh(); } }");
    put_asset(
        "Door.cs",
        "class Door : MonoBehaviour { void OnMouseDown() { SceneManager.LoadScene(\"Level\"); } }");
    const char *start = TEXT("%s%s", UNITY_HEADER, object(10, 0, "Hall"));
    const char *door = behaviour(13, 10, guid_of("Door.cs"), "");
    const char *level = TEXT("%s%s", start, behaviour(12, 10, guid_of("Sky.cs"), ""));
    put_asset("Menu.unity", TEXT("%s%s", start, door));
    put_asset("Level.unity", level);
    assert_string_equal(leaks(), "Sky.cs:1");
    put_asset(
        "Exit.cs",
        "class Exit : MonoBehaviour { void OnMouseDown() { SceneManager.LoadScene(\"Menu\"); } }");
    put_asset("Level.unity", TEXT("%s%s", level, behaviour(13, 10, guid_of("Exit.cs"), "")));
    assert_string_equal(leaks(), "");
}

static void copies_that_one_sweep_would_free_are_one_finding(void **state) {
    const char *tint =
        "MonoBehaviour { void Start() { GetComponent<Renderer>().material.color = c; } }";
    put_asset("Lamp.cs", TEXT("class Lamp : %s", tint));
    put_asset("Sign.cs", TEXT("class Sign : %s", tint));
    assert_string_equal(leaks(), "Lamp.cs:1 Sign.cs:1");
    put_asset("Door.cs", "class Door : MonoBehaviour { void OnMouseDown() { "
                         "SceneManager.LoadScene(next, LoadSceneMode.Additive); } }");
    assert_string_equal(leaks(), "Lamp.cs:1");
    assert_query(LEAKS " | .related[].path", "Assets/Sign.cs");
}

static void a_member_that_is_filled_on_first_use_is_its_own_classes(void **state) {
    put_asset("Gem.cs", "class Gem : MonoBehaviour { Mesh m; public Mesh Shape() { if (m == null) "
                        "m = new Mesh(); return m; } }");
    put_asset("Slot.cs",
              "class Slot : MonoBehaviour { public Gem gem; void Start() { gem.Shape(); } }");
    put_spawner("Slot");
    verify("");
    assert_query(".findings[].message | startswith(\"This mesh is made for each Gem\")", "true");
}

static void a_nested_class_calls_its_own_outer_classes_overload(void **state) {
    const char *members =
        "static Mesh Build(int a) => new Mesh(); static int Build(int a, int b) => a; "
        "void Update() { Inner.Run(); } static class Inner { public static void Run()";
    assert_leaks(TEXT("%s { Build(1); } }", members));
    assert_sound(TEXT("%s { Build(1, 2); } }", members));
    put_asset("Shapes.cs", "class Shapes { public static Mesh Count(int a) => new Mesh(); }");
    assert_sound("static int Count(int a) => a; void Update() { Inner.Run(); } "
                 "static class Inner { public static void Run() { Count(1); } }");
}

static void a_guarded_call_may_raise_its_own_flag(void **state) {
    const char *members =
        "Mesh shape; bool ready; void OnDestroy() { Destroy(shape); } void Update() "
        "{ if (!ready) Prepare(); } void Prepare() { shape = new Mesh();";
    assert_sound(TEXT("%s ready = true; }", members));
    assert_leaks(TEXT("%s if (late) ready = true; }", members));
}

static void a_cache_may_be_a_librarys(void **state) {
    const char *members =
        "static Shelf shelf; void Update() { if (shelf.TryGetShape(key, out var old)) "
        "return; var made = new Mesh();";
    assert_sound(TEXT("%s shelf.Keep(key, made.vertexCount); }", members));
    assert_leaks(TEXT("%s shelf.Keep(other, made.vertexCount); }", members));
}

static void an_owner_frees_what_is_added_to_it(void **state) {
    assert_sound("Mesh shape; void Start() { shape = new Mesh().AddTo(this); }");
    assert_sound("void Update() { new Mesh().AddTo(this); }");
    assert_leaks("void Update() { new Mesh().Clear(); }");
}

static void listing_a_renderers_materials_copies_them(void **state) {
    const char *members = "List<Material> all = new(); void Start() { GetComponent<Renderer>()";
    assert_leaks(TEXT("%s.GetMaterials(all); }", members));
    assert_sound(TEXT("%s.GetSharedMaterials(all); }", members));
    assert_sound(
        TEXT("%s.GetMaterials(all); } void OnDestroy() { foreach (var m in all) Destroy(m); }",
             members));
}

static void a_plain_objects_cache_is_not_its_askers(void **state) {
    put_asset("Model.cs", "class Model { Mesh shape; public void Show() { if (shape == null) shape "
                          "= new Mesh(); } }");
    put_asset("Models.cs", "static class Models { public static Model Car = new Model(); }");
    put_spawner("Hud");
    put_asset("Hud.cs", "class Hud : MonoBehaviour { void Start() { Models.Car.Show(); } }");
    assert_string_equal(leaks(), "");
    put_asset(
        "Hud.cs",
        "class Hud : MonoBehaviour { Model own = new Model(); void Start() { own.Show(); } }");
    assert_string_equal(leaks(), "Model.cs:1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_kind_is_known),
        TEST(a_plain_objects_cache_is_not_its_askers),
        TEST(a_nested_class_calls_its_own_outer_classes_overload),
        TEST(a_guarded_call_may_raise_its_own_flag),
        TEST(a_cache_may_be_a_librarys),
        TEST(an_owner_frees_what_is_added_to_it),
        TEST(listing_a_renderers_materials_copies_them),
        TEST(a_class_of_the_projects_is_not_the_engines),
        TEST(each_way_of_freeing_counts),
        TEST(freeing_something_else_does_not_count),
        TEST(a_sprite_does_not_free_its_texture),
        TEST(a_sprite_and_its_texture_are_one_finding),
        TEST(what_is_replaced_must_be_freed_first),
        TEST(the_last_one_must_be_freed_too),
        TEST(what_is_made_once_for_the_game_is_no_leak),
        TEST(code_with_no_source_may_free_it),
        TEST(reading_a_renderers_material_copies_it),
        TEST(a_helpers_result_is_its_callers_to_free),
        TEST(a_callback_receives_what_is_downloaded),
        TEST(a_helper_gives_an_object_to_its_own_callers_lambda),
        TEST(a_plain_class_is_judged_by_who_calls_it),
        TEST(a_wrapper_must_be_disposed_of),
        TEST(a_cleanup_counts_only_if_it_runs),
        TEST(each_build_is_judged),
        TEST(an_early_return_skips_the_release),
        TEST(loading_a_scene_frees_what_went_with_the_last),
        TEST(a_comment_excuses_it),
        TEST(a_sibling_does_not_run_an_override),
        TEST(a_helper_may_reuse_what_it_is_given),
        TEST(a_cache_is_filled_once),
        TEST(a_helper_may_fill_the_cache),
        TEST(what_no_longer_fits_is_seldom_replaced),
        TEST(an_initialiser_with_no_caller_runs_once),
        TEST(releasing_a_render_texture_does_not_destroy_it),
        TEST(swapping_materials_loses_their_copies),
        TEST(an_animators_state_can_make_a_copy),
        TEST(what_is_spawned_once_goes_with_its_scene),
        TEST(a_cache_may_be_asked_in_many_ways),
        TEST(a_view_of_an_array_frees_the_array),
        TEST(a_game_that_sweeps_loses_only_what_is_heavy_or_hot),
        TEST(a_sweep_counts_only_if_play_repeats_it),
        TEST(a_load_that_the_game_never_repeats_sweeps_once),
        TEST(copies_that_one_sweep_would_free_are_one_finding),
        TEST(a_member_that_is_filled_on_first_use_is_its_own_classes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
