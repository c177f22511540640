#include "unity/project.h"

#include "base/text.h"
#include "unity/packages.h"

#include <ctype.h>

#define MAX_META_BYTES ((size_t)256 << 20)

Guid parse_guid(const char *text) {
    Guid guid = {0};
    for (size_t i = 0; i < sizeof guid.text - 1; i++) {
        if (!isxdigit((unsigned char)text[i])) {
            return (Guid){0};
        }
        guid.text[i] = (char)tolower((unsigned char)text[i]);
    }
    return isxdigit((unsigned char)text[sizeof guid.text - 1]) ? (Guid){0} : guid;
}

// Finds the GUID, and any other. Many .meta files are not valid YAML, so this looks only for lines.
static Fault read_meta_text(const FileBytes *meta, Guid *guid, Guid *rival) {
    static const char key[] = "guid:";
    for (const char *at = meta->bytes; (at = strstr(at, key)); at++) {
        if (at == meta->bytes || at[-1] == '\n' || at[-1] == '\r') {
            const char *value = at + strlen(key);
            *(guid->text[0] ? rival : guid) = parse_guid(value + strspn(value, " \t\"'"));
        }
    }
    if (rival->text[0] && !same(rival->text, guid->text)) {
        Fault conflict = find_merge_conflict(meta);
        return conflict.cause ? conflict : (Fault){"it has two GUIDs", 0};
    }
    *rival = (Guid){0};
    return (Fault){guid->text[0] ? NULL : "it has no GUID", 0};
}

char *project_path(Arena *arena, const Project *project, const char *path) {
    return arena_printf(arena, "%s/%s", project->root, path);
}

bool is_in_package_cache(const UnityFile *file) {
    return starts_with(file->path, PACKAGE_CACHE "/");
}

UnityFile *project_file(const Project *project, const char *guid) {
    return table_get(&project->by_guid, guid);
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(((const UnityFile *)left)->path, ((const UnityFile *)right)->path);
}

UnityFile *project_file_at(const Project *project, const char *path) {
    return project->files.count ? bsearch(&(UnityFile){.path = path}, project->files.items,
                                          project->files.count, sizeof(UnityFile), compare_paths)
                                : NULL;
}

static int compare_files(const void *left, const void *right) {
    return COMPARE(*(const UnityFile *const *)left, *(const UnityFile *const *)right);
}

void files_sort_unique(Pointers *files) {
    SORT(files, compare_files);
    DROP_REPEATS(files, compare_files);
}

void project_error(Project *project, const char *path, Fault fault) {
    PUSH(project->arena, &project->errors, describe_fault(project->arena, path, fault));
}

void project_obstacle(Project *project, Obstacle obstacle) {
    PUSH(project->arena, &project->obstacles, obstacle);
    project_error(project, obstacle.path, obstacle.fault);
}

const char *project_field(const Project *project, const char *path, const char *key) {
    Arena *arena = project->arena;
    FileBytes text;
    if (read_text(project_path(arena, project, path), MAX_META_BYTES, &text).cause) {
        return NULL;
    }
    const char *label = arena_printf(arena, "%s: ", key);
    const char *found = strstr(text.bytes, label);
    found = found ? found + strlen(label) : NULL;
    const char *value = found ? arena_text(arena, found, strcspn(found, "\r\n")) : NULL;
    free(text.bytes);
    return value;
}

const char *project_setting(const Project *project, const char *file, const char *key) {
    return project_field(project, arena_printf(project->arena, "ProjectSettings/%s", file), key);
}

// The names that Unity itself ignores.
static bool is_hidden(const char *name) {
    return name[0] == '.' || name[strlen(name) - 1] == '~' || same_ignoring_case(name, "cvs");
}

static FileKind kind_of(const char *path) {
    static const char *const extensions[] = {
        [FILE_PREFAB] = ".prefab",   [FILE_SCENE] = ".unity",
        [FILE_ASSET] = ".asset",     [FILE_SCRIPT] = ".cs",
        [FILE_ASSEMBLY] = ".asmdef", [FILE_ASSEMBLY_REFERENCE] = ".asmref"};
    int kind = FILE_ASSEMBLY_REFERENCE;
    while (kind > FILE_OTHER && !has_extension(path, extensions[kind])) {
        kind--;
    }
    return (FileKind)kind;
}

bool is_model(const char *path) {
    static const char *const models[] = {".fbx", ".obj", ".blend", ".dae", ".glb", ".gltf",
                                         ".psb", ".max", ".ma",    ".mb",  ".3ds", ".aseprite"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        found = found || has_extension(path, models[i]);
    }
    return found;
}

static bool names_bundle(const FileBytes *meta) {
    static const char key[] = "assetBundleName: ";
    const char *found = strstr(meta->bytes, key);
    return found && !strchr(" \r\n", found[strlen(key)]);
}

static void read_meta_of(Arena *arena, const Project *project, UnityFile *file) {
    FileBytes meta;
    if (file->has_meta) {
        file->meta_fault = read_text(arena_printf(arena, "%s/%s.meta", project->root, file->path),
                                     MAX_META_BYTES, &meta);
        if (!file->meta_fault.cause) {
            file->meta_fault = read_meta_text(&meta, &file->guid, &file->rival_guid);
            file->in_bundle = names_bundle(&meta);
        }
        free(meta.bytes);
    }
}

static void read_meta(Arena *arena, size_t index, void *user) {
    const Project *project = user;
    read_meta_of(arena, project, &project->files.items[index]);
}

UnityFile *project_folder(const Project *project, const char *path) {
    UnityFile *folder = NEW(project->arena, UnityFile);
    *folder = (UnityFile){.path = path, .has_meta = true};
    read_meta_of(project->arena, project, folder);
    return folder;
}

typedef struct OtherAssets {
    const Project *project;
    Pointers files;
} OtherAssets;

static void read_other_meta(Arena *arena, size_t index, void *user) {
    const OtherAssets *others = user;
    read_meta_of(arena, others->project, others->files.items[index]);
}

Pointers project_other_assets(Project *project) {
    OtherAssets others = {.project = project};
    strings_sort_unique(&project->other_metas);
    EACH(path, &project->other_metas) {
        UnityFile *file = NEW(project->arena, UnityFile);
        *file = (UnityFile){.path = *path, .has_meta = true};
        PUSH(project->arena, &others.files, file);
    }
    parallel_for(project->arena, "Reading GUIDs", others.files.count, read_other_meta, &others);
    return others.files;
}

static void add_files(Project *project, Packages *packages, const Strings *listed) {
    Arena *arena = project->arena;
    Table present = {0};
    Strings paths = {0};
    EACH(each, listed) {
        const char *path = has_extension(*each, ".meta")
                               ? arena_text(arena, *each, strlen(*each) - strlen(".meta"))
                               : *each;
        if (kind_of(path) != FILE_OTHER || is_model(path)) {
            table_add(arena, &present, *each, *each);
            PUSH(arena, &paths, path);
        } else if (path != *each) {
            PUSH(arena, &project->other_metas, path);
        }
    }
    strings_sort_unique(&paths);
    EACH(path, &paths) {
        Place place = place_of(project, packages, *path);
        UnityFile file = {.path = *path,
                          .inner = place.inner,
                          .kind = kind_of(*path),
                          .exists = table_get(&present, *path),
                          .third_party = place.third_party,
                          .has_meta = table_get(&present, arena_printf(arena, "%s.meta", *path))};
        if (file.exists || file.kind == FILE_OTHER) {
            PUSH(arena, &project->files, file);
        }
    }
}

static void add_guid(Project *project, UnityFile *file, const Guid *guid) {
    const UnityFile *first = project_file(project, guid->text);
    if (first) {
        PUSH(project->arena, &project->warnings,
             arena_printf(project->arena, "%s: it has the same GUID as %s, which is used instead",
                          file->path, first->path));
    } else if (guid->text[0]) {
        table_add(project->arena, &project->by_guid, guid->text, file);
    }
}

bool project_open(Project *project, Arena *arena, const char *root) {
    *project = (Project){.arena = arena, .root = root};
    if (!is_folder(project_path(arena, project, "Assets"))) {
        return false;
    }
    const char *version = project_setting(project, "ProjectVersion.txt", "m_EditorVersion");
    project->unity_version = version && isdigit((unsigned char)*version) ? version : NULL;
    Packages packages = read_manifest(project);
    Strings listed = {0};
    Strings unreadable = {0};
    list_files(arena, root, &packages.folders, is_hidden, &listed, &unreadable);
    check_tarballs(project, &packages, &listed);
    EACH(folder, &unreadable) {
        Place place = place_of(project, &packages, arena_printf(arena, "%s/", *folder));
        project_obstacle(project, (Obstacle){*folder,
                                             "folder",
                                             {"the folder cannot be read", 0},
                                             place.third_party ? SEVERITY_NOTE : SEVERITY_ERROR});
    }
    add_files(project, &packages, &listed);
    parallel_for(arena, "Reading GUIDs", project->files.count, read_meta, project);
    EACH(file, &project->files) {
        add_guid(project, file, &file->guid);
        add_guid(project, file, &file->rival_guid);
        if (file->meta_fault.cause) {
            project_error(project, arena_printf(arena, "%s.meta", file->path), file->meta_fault);
        }
    }
    return true;
}
