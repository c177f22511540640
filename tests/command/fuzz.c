// libFuzzer targets. WEIR_FUZZ names a file of a small project; each input replaces that file, and
// the subcommands then read the project. WEIR_CORPUS is a folder that gets the first inputs.
#include "media.h"

#include "cli/cli.h"
#include "cli/command.h"

#define EVENT(phase, category, name, more)                                                         \
    "{\"ph\":\"" phase "\",\"cat\":\"" category "\",\"name\":\"" name "\",\"ts\":1," more "},\n"

static const char *target;

static void put_sample_assets(void) {
    put_png("Icon.png", 100, 60, true, PLAIN_SPRITE);
    put_wav("Click.wav", 8, "  defaultSettings:\n    loadType: 1\n    sampleRateSetting: 2\n");
    put_prefab(
        "Icons.spriteatlas",
        TEXT(
            "--- !u!1 &1\nSpriteAtlas:\n  padding: 4\n  maxTextureSize: 64\n  packables:\n  - %s\n",
            reference(1, "Icon.png")));
    put_prefab("Font.asset",
               "--- !u!28 &1\nTexture2D:\n  m_CompleteImageSize: 9\n  m_IsReadable: 1\n--- !u!84 "
               "&2\nRenderTexture:\n  m_Width: 4\n  m_Height: 4\n  m_ColorFormat: 8\n");
    put_panel("Media", TEXT("%s%s%s", image(12, 10, "Icon.png"), image(13, 10, "Click.wav"),
                            image(14, 10, "Font.asset")));
    put_panel("Variant", instance(512, 10, "Media.prefab",
                                  TEXT("%s    m_RemovedGameObjects:\n    - {fileID: 20}\n",
                                       override(12, "Media.prefab", "m_Sprite", ""))));
}

static void put_scenes(void) {
    put_asset("Flow.cs", "enum Stage { Boot, Play = 1 }\nclass Flow : Single<Flow> { public Hud "
                         "card; public Transform row;\n"
                         "[SerializeField] string next; const string Home = \"Level\"; Model made; "
                         "bool Stays => true;\n"
                         "void Awake() { if (Stays) DontDestroyOnLoad(transform.root.gameObject); "
                         "made ?\?= new Model(); }\n"
                         "public void Go(Stage s, LoadSceneMode m = LoadSceneMode.Additive) { "
                         "SceneManager.LoadScene((int)s, m); }\n"
                         "void Update() { Go(Stage.Play); SceneManager.UnloadSceneAsync(a ? next : "
                         "Home); Game.Over += Update;\n"
                         "Destroy(Make(a switch { 1 => card, _ => Resources.Load<Hud>(\"Card\") "
                         "})); Instantiate(row, transform); }\n"
                         "static T Make<T>(T p) => Instantiate(p); }\n"
                         "class Single<T> : MonoBehaviour { static T only; static T Only => only "
                         "?\?= new GameObject().AddComponent<T>(); }\n");
    put_prefab(
        "Level.unity",
        TEXT(
            "%s%s%s%s", hierarchy("Level", 2),
            behaviour(12, 10, guid_of("Flow.cs"),
                      TEXT("  card: {fileID: 13, guid: %s}\n  row: {fileID: 21}\n  next: Level\n"
                           "  m_MethodName: Go\n  link:\n    m_AssetGUID: %s\n"
                           "  - m_GUID: %s\n    m_Address: Card\n",
                           guid_of("Card.prefab"), guid_of("Page.prefab"), guid_of("Card.prefab"))),
            behaviour(22, 20, guid_of("Bar.cs"), ""),
            instance(500, 20, "Card.prefab", override(13, "Card.prefab", "next", "Level"))));
    put_file("ProjectSettings/EditorBuildSettings.asset",
             TEXT("%s--- !u!1045 &1\nEditorBuildSettings:\n  m_Scenes:\n  - enabled: 1\n"
                  "    path: Assets/Level.unity\n    guid: %s\n",
                  UNITY_HEADER, guid_of("Level.unity")));
    put_file("weir-settings.json",
             "{\"permanentScenes\": [], \"exclude\": [\"Assets/V*\"], \"disable\": \"churn\"}");
}

static void put_pools(void) {
    put_asset(
        "Shed.cs",
        "class Shed : MonoBehaviour { public Hud card; Queue<Hud> idle = new(); Sprite icon;\n"
        "ObjectPool<Dart> darts; Dictionary<int, List<Dart>> all; float wait;\n"
        "public Hud Out() => idle.TryDequeue(out var h) ? h : Instantiate(card);\n"
        "public void In(Hud h) { h.gameObject.SetActive(false); idle.Enqueue(h); }\n"
        "public void Begin() { darts = new(() => Instantiate(dart), null, null, Destroy); "
        "idle.Clear(); }\n"
        "void Update() { if ((wait -= Time.deltaTime) > 0) return; var d = darts.Get(); d.Hit += "
        "Begin;\n"
        "Destroy(Instantiate(card, a, b), 1); Load(t => icon = Sprite.Create(t, r, p)); In(Out()); "
        "}\n"
        "void Load(Action<Texture2D> done) { using var b = new ComputeBuffer(1, 4); "
        "done?.Invoke(new Texture2D(1, 1)); }\n"
        "static GameObject Make(GameObject g) { var o = Instantiate(g); return o; }\n"
        "void OnMouseDown() { Destroy(Make(new GameObject()), 1); Resources.UnloadUnusedAssets();\n"
        "var d = darts.Get(); if (big) d.transform.localScale *= 2; var m = d.main; m.duration /= "
        "2;\n"
        "if (!all.TryGetValue(1, out var l) || l == null) all[1] = Instantiate(r.material); }\n"
        "void OnDestroy() { Destroy(icon.texture); foreach (var l in all.Values) "
        "l.ForEach(darts.Release); } }\n"
        "class Dart : MonoBehaviour { public event Action Hit; int life = 3; bool spent;\n"
        "enum Step { On, Off } Step step; void OnBecameInvisible() { gameObject.SetActive(false); "
        "}\n"
        "void Update() { var c = look.color; c.a -= 1; look.color = c; if (step == Step.On) step = "
        "Step.Off; }\n"
        "void Start() => Invoke(nameof(End), 1); void End() => WeirPool.Despawn(gameObject);\n"
        "void OnTriggerEnter(Collider c) { if (spent || --life > 0) return; spent = true;\n"
        "GetComponent<Renderer>().material.color = red; GetComponent<Collider>().enabled = false; "
        "Hit(); } }\n");
}

static void put_sample_project(void) {
    put_pools();
    put_sample_assets();
    put_scenes();
    put_asset("Hud.cs",
              "using System;\nnamespace UI { partial class Hud : ViewElementBehaviour, IHud {\n"
              "static List<Hud> all = new(); public Image icon; Model Data => Game.Instance.data;\n"
              "#if !UNITY_EDITOR && (A || B)\nvoid OnEnable() { Data.Changed += () => Show(1); "
              "all.Add(this); }\n#endif\n"
              "void OnDisable() { foreach (var b in bars) b?.full.RemoveListener(Show); }\n"
              "async void Show(int n) { var h = Addressables.LoadAssetAsync<Sprite>($\"{n}\");\n"
              "while (n > 0) try { await h; if (!this) return; icon.sprite = h.Result; } catch {}\n"
              "_ = Task.Run(() => new ViewElementRequestedPool(cell)); } // weir-ignore "
              "async-void: why\n} }\n");
    put_prefab("Card.prefab", TEXT("%s%s%s", hierarchy("Card", 2),
                                   behaviour(12, 10, VIEW_ELEMENT, "  recoveryPolicy: 2\n"),
                                   behaviour(13, 20, guid_of("Hud.cs"), "")));
    put_prefab("Page.prefab",
               TEXT("%s%s%s", hierarchy("Page", 2),
                    behaviour(12, 10, VIEW_ELEMENT, "  a:\n    : \"\\uD83D\\uDE00\"\n"),
                    instance(500, 20, "Card.prefab",
                             TEXT("%s    m_RemovedGameObjects:\n    - {fileID: 20}\n",
                                  override(12, "Card.prefab", "IsUnique", "1")))));
    put_asset("Bar.cs",
              "#define A\nusing Base = UI.Hud;\nclass Bar :\n#if A && !B\nBase\n#elif UNITY_IOS\n"
              "Other\n#else\nMonoBehaviour\n#endif\n{ const string S = \"DEBUG\";\n"
              "[Conditional(S), Conditional(\"C\")] void Log() => Game.Over += Log;\n"
              "void Start() { switch (a) { case 1: Cell(1) = 2; partial += *(p + 1); break; }\n"
              "do { s = @$\"\"\"{a:N2}\"\" {'\\x1'}\"; } while (a is { b: 1 } c); } }\n");
    put_asset(
        "Bus.cs",
        "class Bus { public static Bus Main = new(); Dictionary<int, List<Action>> all; event "
        "Action E;\n"
        "public IDisposable On(int k, Action a) { all[k].Add(() => a()); E += a; return null; }\n"
        "public void Off(int k, Action a) { all[k].Remove(a); } public static Bus Make() => new "
        "Bus(); }\n"
        "class Top : MonoBehaviour { protected virtual void OnDestroy() { Bus.Main.Off(1, F); "
        "bag.Dispose(); }\n"
        "void F() {} CompositeDisposable bag = new(); Tween t; Bus own = Bus.Make(); Keys keys; "
        "Top next;\n"
        "public void Bind(Bus b) { b.On(1, F); b.E += F; keys.A.performed += F; keys.Enable(); }\n"
        "void OnEnable() { Bus.Main.On(1, F); next.Bind(Bus.Main); Observable.Timer(1, "
        "2).Merge(a.B)\n"
        ".Subscribe(_ => F()).AddTo(bag); t = DOTween.Sequence(this); t.SetLoops(-1).SetId(1); }\n"
        "async void Start() { r.InstantiateAsync(k, transform).Completed += h => "
        "Destroy(h.Result);\n"
        "await UniTask.WaitUntil(() => next.enabled); await Task.Delay(TimeSpan.FromSeconds(.1));\n"
        "await foreach (var x in Observable.EveryUpdate()) next.F(); transform.DOKill(); } }\n"
        "class Low : Top { protected override void OnDestroy() { gameObject.SetActive(false); } "
        "}\n");
    put_asset("UI.asmdef", "{\"name\": \"UI\", \"references\": [\"GUID:0\"], "
                           "\"defineConstraints\": [\"A || !UNITY_2021_1_OR_NEWER\"]}");
    put_file("Local/package.json", "{\"name\": \"com.acme.ui\", \"author\": \"Acme\"}");
    put_file("Packages/manifest.json",
             "{\"dependencies\": {\"com.acme.ui\": \"file:../Local\", \"a\": \"file:a.tgz\"}, "
             "\"scopedRegistries\": [{\"scopes\": [\"com.acme\"]}]}");
    put_file("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.1f1\n");
    put_prefab("Save.asset", save_data("Page.prefab"));
    put_file("snapshot.json", "{\"timestamp\": \"2027-01-02T09:30:00.5+08:00\", \"poolEntries\": "
                              "[{\"sourceName\": \"Page(Clone)\", \"activeInstances\": 3}]}");
    put_file(
        "trace.json",
        "[{\"ph\":\"M\",\"cat\":\"trace\",\"args\":{\"name\":\"weir\"}},\n" EVENT(
            "i", "check", "checks", "\"args\":{\"on\":true}")
            EVENT("i", "source", "Page",
                  "\"args\":{\"policy\":\"KeepN\",\"keepCount\":2,\"guid\":\"a\"}")
                EVENT("i", "source", "Card",
                      "\"args\":{\"policy\":\"KeepForever\",\"unique\":false}")
                    EVENT("i", "source", "Bar",
                          "\"args\":{\"policy\":\"KeepForever\",\"unique\":true}")
                        EVENT("X", "create", "Page",
                              "\"dur\":9,\"args\":{\"bytes\":70,\"instance\":1}")
                            EVENT("i", "queued", "Page", "\"args\":{\"instance\":1}") EVENT(
                                "b", "lease", "Card",
                                "\"id\":2,\"args\":{\"instance\":2,\"owner\":1}")
                                EVENT("b", "lease", "Page", "\"id\":1,\"args\":{\"instance\":1}")
                                    EVENT("b", "lease", "Card",
                                          "\"id\":3,\"args\":{\"instance\":3,\"owner\":2}")
                                        EVENT("b", "lease", "Bar",
                                              "\"id\":4,\"args\":{\"instance\":4,\"owner\":3}")
                                            EVENT("e", "lease", "Bar", "\"id\":4") EVENT(
                                                "e", "lease", "Card",
                                                "\"id\":3,\"args\":{\"bytes\":5}")
                                                EVENT("e", "lease", "Page", "\"id\":1") EVENT(
                                                    "X", "destroy", "Page",
                                                    "\"dur\":1,\"args\":{\"instance\":1}")
                                                    EVENT("b", "lease", "Page",
                                                          "\"id\":1,\"args\":{\"instance\":1}")
                                                        EVENT(
                                                            "C", "pool", "sparks",
                                                            "\"args\":{\"peak\":8,\"misses\":9}"));
    put_file("report.json",
             TEXT("{\"schemaVersion\": 5, \"plan\": {\"budgetBytes\": 9}, \"pools\": [{\"name\": "
                  "\"p\", \"cap\": 2}], "
                  "\"entries\": [{\"sourceName\": \"Card\", \"prefabPath\": "
                  "\"Assets/Plain.prefab\", \"prefabGuid\": \"%s\", "
                  "\"currentPolicy\": \"KeepForever\", \"targetPolicy\": \"KeepN\", "
                  "\"targetKeepCount\": 2, \"safetyBlockers\": [], "
                  "\"migrationStatus\": \"ReadyToApply\", \"safeToApplyAutomatically\": true}]}",
                  guid_of("Plain.prefab")));
    put_prefab("Plain.prefab", TEXT("%s%s", hierarchy("Plain", 1),
                                    behaviour(12, 10, VIEW_ELEMENT, "  recoveryPolicy: 0\n")));
    put_file("log.txt", "Loaded\r\n[1] System.NullReferenceException: no\n");
    put_file("baseline.json",
             "{\"weirBaselineVersion\": 1, \"findings\": [{\"fingerprint\": \"0\"}]}");
}

// The readers go by a file's contents, so one target serves for images and one for sounds.
static void put_other_formats(const char *corpus) {
    static const struct {
        const char *target, *bytes;
        size_t size;
    } seeds[] = {{"Assets/Icon.png", BYTES(JPEG_HEADER)},
                 {"Assets/Icon.png", BYTES(TGA_HEADER)},
                 {"Assets/Icon.png", BYTES(PSD_HEADER)},
                 {"Assets/Icon.png", BYTES(TIFF_HEADER)},
                 {"Assets/Icon.png", BYTES(EXR_HEADER)},
                 {"Assets/Icon.png", BYTES("GIF89a\1\0\1\0\0\0\0")},
                 {"Assets/Icon.png", BYTES("BM............\x0C\0\0\0\1\0\1\0\1\0\x18\0")},
                 {"Assets/Icon.png", BYTES("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n")},
                 {"Assets/Click.wav", BYTES(AIFF_HEADER)},
                 {"Assets/Click.wav", BYTES(FLAC_HEADER)},
                 {"Assets/Click.wav", BYTES(OGG_HEADER)},
                 {"Assets/Click.wav", BYTES("ID3\3\0\0\0\0\0\0\xFF\xFB\x90\0......................."
                                            ".........Xing\0\0\0\1\0\0\0\1")}};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        if (same(target, seeds[i].target)) {
            put_bytes(TEXT("%s/format-%zu", corpus, i), seeds[i].bytes, seeds[i].size);
        }
    }
}

// They take nearly all of a run's time.
static void drop_needless_scripts(void) {
    static const char *const scripts[] = {"Hud", "Bar", "Bus", "Shed", "Flow"};
    bool is_needless = one_of(target, "Assets/Icon* Assets/Click* Assets/Font* Assets/Variant* "
                                      "weir-settings.json snapshot.json");
    for (size_t i = 0; is_needless && i < COUNT_OF(scripts); i++) {
        (void)remove(TEXT("Assets/%s.cs", scripts[i]));
    }
}

static void clean_up(void) {
    remove_project(NULL);
}

static void run_if_it_reads_target(const Command *command, int argc, char **argv) {
    const char *word =
        one_of(target, "Assets/* Packages/* ProjectSettings/* weir-settings.json") ? "." : target;
    bool reads = false;
    for (int i = 0; i < argc; i++) {
        reads |= same(strchr(argv[i], '=') ? strchr(argv[i], '=') + 1 : argv[i], word);
    }
    Arena arena = {0};
    if (reads) {
        run_command(&arena, command, argc, argv);
    }
    arena_free(&arena);
}

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    target = must(getenv("WEIR_FUZZ"));
    enter_project(NULL);
    put_sample_project();
    drop_needless_scripts();
    FileBytes first;
    if (atexit(clean_up) || read_file(target, 1 << 20, &first)) {
        abort();
    }
    const char *corpus = must(getenv("WEIR_CORPUS"));
    put_bytes(TEXT("%s/first", corpus), first.bytes, first.size);
    put_other_formats(corpus);
    free(first.bytes);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *advise[] = {"advise",
                      ".",
                      "-j1",
                      "-o/dev/null",
                      "--snapshot=snapshot.json",
                      size % 2 ? "--format=json" : "--all"};
    char *verify[] = {"verify",        "-j1", "-o/dev/null", ".", "--baseline=baseline.json",
                      "--format=sarif"};
    char *measure[] = {"advise", "-o/dev/null", "--trace=trace.json",
                       size % 2 ? "--format=html" : "--budget=50"};
    char *replay[] = {"replay", "trace.json", "--report=report.json", "--budget=50"};
    char *validate[] = {"validate",      "Page",          "snapshot.json", "snapshot.json",
                        "snapshot.json", "snapshot.json", "snapshot.json", "--log=log.txt"};
    char *apply[] = {"apply", "report.json", size % 2 ? "--project=." : "-oplan.c"};
    put_bytes(target, (const char *)data, size);
    run_if_it_reads_target(&advise_command, COUNT_OF(advise), advise);
    run_if_it_reads_target(&verify_command, COUNT_OF(verify), verify);
    run_if_it_reads_target(&advise_command, COUNT_OF(measure), measure);
    run_if_it_reads_target(&replay_command, COUNT_OF(replay), replay);
    run_if_it_reads_target(&validate_command, COUNT_OF(validate), validate);
    run_if_it_reads_target(&apply_command, COUNT_OF(apply), apply);
    return 0;
}
