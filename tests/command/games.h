// Small games with one leak, whose scenes and spawn sites each test varies.
#ifndef TEST_GAMES_H
#define TEST_GAMES_H

#include "run.h"

#include "csharp/lifetime/lifetime.h"

#define LEAK "void Start() { Game.Over += Start; }\n"

static inline void put_component(const char *name, const char *members) {
    put_asset(TEXT("%s.cs", name), TEXT("class %s : MonoBehaviour {\n%s\n}\n", name, members));
}

// GameObject `id`, with the script of this class as `id` + 2.
static inline const char *holder(int id, int parent, const char *name, const char *fields) {
    return TEXT("%s%s", object(id, parent, name),
                behaviour(id + 2, id, guid_of(TEXT("%s.cs", name)), fields));
}

static inline const char *field(const char *name, const char *asset) {
    return TEXT("  %s: {fileID: 10, guid: %s, type: 3}\n", name, guid_of(asset));
}

// `scenes` are names, each followed by a space. One that starts with "-" is disabled.
static inline void put_build(const char *scenes) {
    const char *text = UNITY_HEADER "--- !u!1045 &1\nEditorBuildSettings:\n  m_Scenes:\n";
    for (const char *end = NULL; (end = strchr(scenes, ' ')); scenes = end + 1) {
        bool is_off = *scenes == '-';
        text = TEXT("%s  - enabled: %d\n    path: Assets/%.*s.unity\n", text, !is_off,
                    (int)(end - scenes - is_off), scenes + is_off);
    }
    put_file("ProjectSettings/EditorBuildSettings.asset", text);
}

static inline const char *severity(void) {
    verify("");
    return query(".findings[] | select(.rule == \"event-leak\") | .severity");
}

#define assert_leak(expected, evidence)                                                            \
    do {                                                                                           \
        assert_string_equal(severity(), expected);                                                 \
        assert_contains(query(".findings[].message"), evidence);                                   \
    } while (0)

// Boot, Menu and Level, which has the leak. Each has a script of its own name.
static inline void put_game(const char *boot, const char *menu, const char *level) {
    put_component("Hud", LEAK);
    put_component("Boot", boot);
    put_component("Menu", menu);
    put_component("Level", level);
    put_prefab("Boot.unity", holder(10, 0, "Boot", ""));
    put_prefab("Menu.unity", holder(10, 0, "Menu", ""));
    put_prefab("Level.unity", TEXT("%s%s", holder(10, 0, "Level", ""), holder(20, 0, "Hud", "")));
    put_build("Boot Menu Level ");
}

#define ON_START(call) "void Start() { " call "; }"
#define ON_CLICK(call) "public void Click() { " call "; }"
#define LOAD(scene) "SceneManager.LoadScene(" scene ")"

static inline void put_reloading_level(const char *objects) {
    put_component("Level", ON_CLICK(LOAD("0")));
    put_prefab("Level.unity", TEXT("%s%s", holder(10, 0, "Level", ""), objects));
    put_build("Level ");
}

// One scene that is never left, with a spawner that has these members and fields.
static inline void put_spawning(const char *members, const char *fields) {
    put_component("Spawner", members);
    put_prefab("Level.unity", holder(10, 0, "Spawner", fields));
}

static inline Program *open_program(void) {
    Project *project = NEW(&scratch, Project);
    Program *program = NEW(&scratch, Program);
    assert_true(project_open(project, &scratch, "."));
    program_open(program, project);
    return program;
}

static inline Lifetime lifetime_in(Program *program, const char *name) {
    UnityFile *file = project_file(program->project, guid_of(TEXT("%s.cs", name)));
    program_load(program, &(Pointers){(void **)&file, 1});
    return lifetime_of(program, class_of(program, file->script->types.items[0]));
}

#endif
