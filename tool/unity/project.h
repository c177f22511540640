// The files of a Unity project, by path and by GUID.
#ifndef TOOL_PROJECT_H
#define TOOL_PROJECT_H

#include "base/input.h"
#include "base/table.h"
#include "model/candidate.h"

#define MAX_ASSET_BYTES ((size_t)1 << 30)

typedef struct Guid {
    char text[33]; // lower case, or empty
} Guid;

typedef enum FileKind {
    FILE_OTHER,
    FILE_PREFAB,
    FILE_SCENE,
    FILE_ASSET,
    FILE_SCRIPT,
    FILE_ASSEMBLY,
    FILE_ASSEMBLY_REFERENCE,
} FileKind;

typedef struct UnityFile {
    const char *path;  // relative to the project; that of a local package may start with ".."
    const char *inner; // the end of `path`, from the slash after Assets or its package's folder
    FileKind kind;
    bool exists; // or else there is only its .meta
    bool has_meta;
    bool third_party;
    bool in_bundle; // its .meta names an asset bundle
    Guid guid;
    Guid rival_guid;  // the other side of a merge conflict
    Fault meta_fault; // its GUID cannot be trusted

    const char *draft; // if set, a prefab is read from this text and not from the disk

    // Filled in by other readers.
    struct Prefab *prefab;
    struct Script *script;
    struct Links *links;
    const struct Assembly *assembly; // of a script; NULL for one of Unity's predefined ones
    Usage usage;
    Strings used_by;
    bool is_editor_code;
    bool is_save_data;
    bool has_view_element;
} UnityFile;

// Something that keeps code from being read, other than a fault in one script.
typedef struct Obstacle {
    const char *path;
    const char *identity; // tells it from others in the same file
    Fault fault;
    Severity severity;
} Obstacle;

typedef struct Project {
    Arena *arena;
    const char *root;
    ARRAY(UnityFile) files; // by path
    Table by_guid;
    Strings other_metas;       // of folders, and of the files that `files` leaves out
    const char *unity_version; // such as "2022.3.42f1"; NULL if the project does not say
    ARRAY(Obstacle) obstacles; // each is among the errors too
    Strings errors;
    Strings warnings;
    Table permanent_scenes; // the paths of those that its settings for weir call so
    size_t expanded_objects;
    struct Layouts *layouts; // once they are asked for
    struct Wiring *wiring;   // once a rule has asked for it
} Project;

// False if `root` has no Assets folder.
bool project_open(Project *project, Arena *arena, const char *root);

// The rest of the project's assets, and its folders, each as a UnityFile that has only a path and
// what its .meta says. `project_file` does not find them.
Pointers project_other_assets(Project *project);

// A folder, in the same form.
UnityFile *project_folder(const Project *project, const char *path);

// Whether it is a model, which can be the source of a prefab.
bool is_model(const char *path);

// Whether it is in Unity's cache of downloaded packages.
bool is_in_package_cache(const UnityFile *file);

// NULL if it is not in the project.
UnityFile *project_file(const Project *project, const char *guid);

UnityFile *project_file_at(const Project *project, const char *path);

// Sorts a list of UnityFile by path, and drops repeats.
void files_sort_unique(Pointers *files);

char *project_path(Arena *arena, const Project *project, const char *path);

// Names a file that could not be used.
void project_error(Project *project, const char *path, Fault fault);

void project_obstacle(Project *project, Obstacle obstacle);

// The value of a field in a small file of the project, or NULL.
const char *project_field(const Project *project, const char *path, const char *key);

// The same for a file of the ProjectSettings folder.
const char *project_setting(const Project *project, const char *file, const char *key);

// Reads 32 hex digits. Gives an empty GUID for anything else.
Guid parse_guid(const char *text);

#endif
