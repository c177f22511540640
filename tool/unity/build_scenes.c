#include "unity/build_scenes.h"

#include "base/platform.h"
#include "base/text.h"
#include "unity/documents.h"

typedef struct Reader {
    Project *project;
    Pointers scenes;
    bool is_enabled;
    UnityFile *scene;
} Reader;

// A scene that was deleted takes its .meta with it, and the build leaves it out.
static UnityFile *absent_scene(Project *project, const char *path) {
    Arena *arena = project->arena;
    if (!starts_with(path, "Assets/") || !has_extension(path, ".unity") ||
        !path_exists(project_path(arena, project, arena_printf(arena, "%s.meta", path)))) {
        return NULL;
    }
    UnityFile *scene = NEW(arena, UnityFile);
    scene->path = arena_printf(arena, "%s", path);
    scene->inner = scene->path + strlen("Assets");
    scene->kind = FILE_SCENE;
    return scene;
}

// The GUID comes last and wins, since it survives a move. Old projects have only the path.
static bool visit_field(const char *path, const char *value, uint32_t line, void *user) {
    (void)line;
    Reader *reader = user;
    if (value && same(path, "m_Scenes[].enabled")) {
        reader->is_enabled = !same(value, "0");
    } else if (value && one_of(path, "m_Scenes[].path m_Scenes[].guid")) {
        UnityFile *file = same(path, "m_Scenes[].path")
                              ? project_file_at(reader->project, value)
                              : project_file(reader->project, parse_guid(value).text);
        file = file || !same(path, "m_Scenes[].path") ? file : absent_scene(reader->project, value);
        reader->scene = file && file->kind == FILE_SCENE ? file : reader->scene;
    } else if (!value && same(path, "m_Scenes[]")) {
        if (reader->is_enabled && reader->scene) {
            PUSH(reader->project->arena, &reader->scenes, reader->scene);
        }
        reader->is_enabled = false;
        reader->scene = NULL;
    }
    return true;
}

Pointers build_scenes(Project *project) {
    Arena *arena = project->arena;
    Reader reader = {.project = project};
    Documents documents = {0};
    FileBytes text;
    bool is_read =
        !read_text(project_path(arena, project, "ProjectSettings/EditorBuildSettings.asset"),
                   MAX_ASSET_BYTES, &text)
             .cause &&
        !split_documents(arena, &text, &documents).cause && documents.count &&
        !walk_document(arena, documents.items, visit_field, &reader).cause;
    free(text.bytes);
    return is_read ? reader.scenes : (Pointers){0};
}
