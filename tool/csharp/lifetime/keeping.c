// Which objects of a scene or a prefab outlast their scene.
#include "csharp/lifetime/lifetimes.h"

#include "unity/documents.h"

enum {
    MAX_NESTING = 64
};

typedef struct Kept {
    int64_t id;
    Survival survival;
    Spot keeper;
} Kept;

typedef ARRAY(Kept) KeptObjects;

// A file that is read only if one of its saved values is wanted.
typedef struct SavedFile {
    bool is_read;
    Arena arena;
    FileBytes text;
    Documents documents;
} SavedFile;

typedef struct Switch {
    const char *names;
    Survival survival;
} Switch;

static const KeptObjects *kept_in(Program *program, const UnityFile *file, int depth);

static bool detaches_itself(const Class *class) {
    bool found = false;
    EACH(part, &class->parts) {
        found = found || mentions((*part)->node, "SetParent parent");
    }
    return found;
}

static bool read_switch(const char *path, const char *value, uint32_t line, void *user) {
    (void)line;
    Switch *wanted = user;
    if (value && one_of(path, wanted->names)) {
        wanted->survival = same(value, "0") ? GOES_WITH_SCENE : SURVIVES;
    }
    return true;
}

static Survival saved_survival(Program *program, const Resident *script, const Member *flag,
                               SavedFile *saved) {
    if (!saved->is_read) {
        saved->is_read = true;
        const char *path = project_path(&saved->arena, program->project, script->file->path);
        if (read_text(path, MAX_ASSET_BYTES, &saved->text).cause ||
            split_documents(&saved->arena, &saved->text, &saved->documents).cause) {
            saved->documents.count = 0;
        }
    }
    Switch wanted = {arena_printf(&saved->arena, "%s <%s>k__BackingField", flag->name, flag->name),
                     is_literal(flag->value, "true") ? SURVIVES : MAY_SURVIVE};
    EACH(document, &saved->documents) {
        if (document->file_id == script->id &&
            walk_document(&saved->arena, document, read_switch, &wanted).cause) {
            return MAY_SURVIVE;
        }
    }
    return wanted.survival;
}

// The engine keeps only an object that has no parent. A helper or a library is taken to see to
// that.
static void add_kept_by_script(Program *program, const Resident *script, SavedFile *saved,
                               KeptObjects *kept) {
    const Layout *layout = layout_of(layouts_of(program->project), script->file);
    Class *class = attached_class(program, script->what);
    const Endings *endings = class ? endings_of_class(program, class) : &(Endings){0};
    int64_t own = game_object_of(layout, script->id);
    Survival survival = endings->survival == MAY_SURVIVE && endings->flag
                            ? saved_survival(program, script, endings->flag, saved)
                            : endings->survival;
    if (survival && (endings->keeps_root || !attached_to(layout, own) || detaches_itself(class) ||
                     !same(name_of(endings->keeps_itself.node), KEEPER))) {
        PUSH(program->arena, kept,
             (Kept){endings->keeps_root ? top_of(layout, own, 0) : own, survival,
                    endings->keeps_itself});
    }
    EACH(each, &endings->kept_fields) {
        const Member *field = *each;
        for (size_t i = script->first_wire;
             i < layout->wires.count && layout->wires.items[i].from == script->id; i++) {
            const Wire *wire = &layout->wires.items[i];
            if (wire->to && same(wire->field, field->name)) {
                PUSH(program->arena, kept,
                     (Kept){game_object_of(layout, wire->to),
                            SURVIVES,
                            {judge_of(program, class), field->declaration}});
            }
        }
    }
}

static void add_kept_instance(Program *program, const Resident *instance, int depth,
                              KeptObjects *kept) {
    const Layout *source = layout_of(layouts_of(program->project), instance->what);
    const KeptObjects *inner = kept_in(program, instance->what, depth + 1);
    EACH(each, inner) {
        if (!attached_to(source, each->id)) {
            PUSH(program->arena, kept, (Kept){instance->id, each->survival, each->keeper});
            return;
        }
    }
}

static int compare_kept(const void *left, const void *right) {
    return COMPARE(((const Kept *)left)->id, ((const Kept *)right)->id);
}

static const KeptObjects *kept_in(Program *program, const UnityFile *file, int depth) {
    Table *known = &lifetimes_of(program)->kept_objects;
    KeptObjects *kept = table_get(known, file->path);
    if (kept) {
        return kept;
    }
    kept = NEW(program->arena, KeptObjects);
    table_add(program->arena, known, file->path, kept);
    KeptObjects found = {0};
    SavedFile saved = {0};
    const Layout *layout = layout_of(layouts_of(program->project), file);
    EACH(resident, &layout->residents) {
        if (resident->what->kind == FILE_SCRIPT) {
            add_kept_by_script(program, resident, &saved, &found);
        } else if (depth < MAX_NESTING) {
            add_kept_instance(program, resident, depth, &found);
        }
    }
    free(saved.text.bytes);
    arena_free(&saved.arena);
    SORT(&found, compare_kept);
    *kept = found;
    return kept;
}

Survival survival_of(Program *program, const UnityFile *file, int64_t id, Spot *keeper) {
    const KeptObjects *kept = kept_in(program->cache->first, file, 0);
    const Layout *layout = layout_of(layouts_of(program->project), file);
    for (int depth = 0; kept->count && id && depth < MAX_HIERARCHY_DEPTH; depth++) {
        const Kept *found =
            bsearch(&(Kept){.id = id}, kept->items, kept->count, sizeof(Kept), compare_kept);
        if (found) {
            *keeper = found->keeper;
            return found->survival;
        }
        id = attached_to(layout, id);
    }
    return GOES_WITH_SCENE;
}
