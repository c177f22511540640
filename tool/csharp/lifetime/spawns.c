#include "csharp/lifetime/spawns.h"

#include "csharp/analysis/known.h"

#include <inttypes.h>

// The engine's, and those of Addressables, Netcode, Photon, Zenject, VContainer and ViewSystem.
#define INSTANTIATORS                                                                              \
    "Instantiate InstantiateAsync " NETWORK_INSTANTIATORS " " CONTAINER_INSTANTIATORS
#define COMPONENT_ADDERS "AddComponent GetOrAddComponent " CONTAINER_ADDERS

typedef struct SpawnIndex {
    Table by_prefab;
    Table by_template;    // by its file and its GameObject
    Table with_templates; // the paths of those files
    Table by_class;
} SpawnIndex;

typedef ARRAY(Spawn) Spawns;

static void add_asset(Arena *arena, Spawns *spawns, Spawn spawn, UnityFile *asset) {
    if (asset && asset->kind == FILE_PREFAB) {
        spawn.prefab = asset;
        PUSH(arena, spawns, spawn);
    }
}

static void add_originals(Judge *judge, const Node *expression, Spot call, Spawns *spawns) {
    const Layouts *layouts = layouts_of(judge->program->project);
    Values values = trace_value(judge, expression);
    EACH(value, &values) {
        Spawn spawn = {.call = call, .asked_at = value->given_at};
        spawn.asked_at = contains(call.node, spawn.asked_at.node) ? call : spawn.asked_at;
        const Pointers *named =
            table_all(&layouts->by_address, text_of_literal(judge->arena, value->at.node));
        EACH(file, named) {
            add_asset(judge->arena, spawns, spawn, *file);
        }
        const Pointers *wires =
            value->field ? wires_of_field(judge->program, value->field) : &(Pointers){0};
        EACH(each, wires) {
            const Wire *wire = *each;
            add_asset(judge->arena, spawns, spawn, wire->asset);
            if (wire->to) {
                PUSH(judge->arena, spawns, spawn);
                spawns->items[spawns->count - 1].template = wire;
            }
        }
    }
}

Pointers prefabs_given_by(Judge *judge, const Node *expression) {
    Spawns spawns = {0};
    Pointers prefabs = {0};
    add_originals(judge, expression, (Spot){judge, expression}, &spawns);
    EACH(spawn, &spawns) {
        if (spawn->prefab) {
            PUSH(judge->arena, &prefabs, spawn->prefab);
        }
    }
    files_sort_unique(&prefabs);
    return prefabs;
}

static Class *class_in_type_argument(Judge *judge, const Node *call) {
    const Node *first = argument_of(call, 0);
    const Node *written = first && starts_with(first->source, "typeof")
                              ? child(first, R_TYPE)
                              : last_type_argument(call + 1);
    Class *class = type_written(judge, part_around(judge, call), written).class;
    // It may be declared only in another build.
    const Pointers *files =
        table_all(&judge->program->files_by_type, class ? NULL : name_of(written));
    Class *attached = files->count == 1 ? attached_class(judge->program, files->items[0]) : NULL;
    return attached && attached->program != judge->program && same(attached->name, name_of(written))
               ? attached
               : class;
}

// T in Instantiate(p).GetComponent<T>(), or in the same on the local that it is put in.
static Class *class_asked_of(Judge *judge, const Node *call) {
    Binding local = bind(judge, destination_of(call));
    Nodes uses = local.local ? uses_of(judge, local) : (Nodes){0};
    PUSH(judge->arena, &uses, call);
    EACH(use, &uses) {
        const Node *next = parent_of(parent_of(*use));
        if (is(next, N_CALL) && receiver_of(next) == *use &&
            one_of(name_of(next), "GetComponent GetComponentInChildren TryGetComponent")) {
            return class_in_type_argument(judge, next);
        }
    }
    return NULL;
}

static Class *class_made_by(Judge *judge, const Node *call, const Node *original) {
    const Node *whole = same(name_of(original), "gameObject") ? receiver_of(original) : original;
    Class *classes[] = {class_in_type_argument(judge, call),
                        whole ? type_of(judge, whole).class : judge->class,
                        class_asked_of(judge, call)};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (may_be_component(classes[i]) && (i != 1 || original)) {
            return classes[i];
        }
    }
    return NULL;
}

// An AssetReference and a NetworkObject instantiate themselves.
static void read_instantiation(Spot site, Spawns *spawns) {
    const Node *original = argument_of(site.node, 0);
    const Node *receiver = receiver_of(site.node);
    if (one_of(type_of(site.judge, receiver).name, ASSET_REFERENCES " " NETWORK_OBJECT) &&
        member_of(site.judge, receiver)) {
        original = receiver;
    }
    add_originals(site.judge, original, site, spawns);
    Class *class = spawns->count ? NULL : class_made_by(site.judge, site.node, original);
    if (class) {
        PUSH(site.judge->arena, spawns, (Spawn){.call = site, .asked_at = site, .class = class});
    }
}

// A generic singleton adds the class that derives from it.
static void read_addition(Spot site, Spawns *spawns) {
    Class *class = class_in_type_argument(site.judge, site.node);
    const char *name = name_of(last_type_argument(site.node + 1));
    const TypePart *part = part_around(site.judge, site.node);
    if (!class && name && mentions(child_of_kind(part->node, N_TYPE_PARAMETERS), name) &&
        may_be_component(site.judge->class)) {
        class = site.judge->class;
    }
    if (class) {
        PUSH(site.judge->arena, spawns,
             (Spawn){.call = site, .asked_at = site, .class = class, .adds_component = true});
    }
}

static const char *object_key(Arena *arena, const UnityFile *file, int64_t id) {
    return arena_printf(arena, "%" PRId64 " %s", id, file->path);
}

static void index_calls(Program *program, SpawnIndex *index, const char *names,
                        void (*read)(Spot, Spawns *)) {
    Arena *arena = program->arena;
    Spots calls = calls_named(program, names);
    EACH(call, &calls) {
        Spawns spawns = {0};
        read(*call, &spawns);
        EACH(spawn, &spawns) {
            if (spawn->class) {
                table_add(arena, &index->by_class, address_key(arena, spawn->class), spawn);
            } else if (spawn->prefab) {
                table_add(arena, &index->by_prefab, spawn->prefab->path, spawn);
            } else {
                const UnityFile *file = spawn->template->file;
                int64_t id = game_object_of(layout_of(layouts_of(program->project), file),
                                            spawn->template->to);
                table_add(arena, &index->by_template, object_key(arena, file, id), spawn);
                table_add_once(arena, &index->with_templates, file->path);
            }
        }
    }
}

static const SpawnIndex *index_of(Program *program) {
    if (!program->cache->spawns) {
        program->cache->spawns = NEW(program->arena, SpawnIndex);
        index_calls(program, program->cache->spawns, INSTANTIATORS, read_instantiation);
        index_calls(program, program->cache->spawns, COMPONENT_ADDERS, read_addition);
    }
    return program->cache->spawns;
}

const Pointers *spawns_of_prefab(Program *program, const UnityFile *prefab) {
    return table_all(&index_of(program)->by_prefab, prefab->path);
}

Pointers spawns_of_resident(Program *program, const Resident *resident) {
    const SpawnIndex *index = index_of(program);
    const Layout *layout = layout_of(layouts_of(program->project), resident->file);
    Pointers found = {0};
    int64_t id = table_get(&index->with_templates, resident->file->path) ? resident->id : 0;
    for (int depth = 0; id && depth < MAX_HIERARCHY_DEPTH; depth++, id = attached_to(layout, id)) {
        const Pointers *spawns =
            table_all(&index->by_template, object_key(program->arena, resident->file, id));
        EACH(spawn, spawns) {
            PUSH(program->arena, &found, *spawn);
        }
    }
    return found;
}

const Pointers *spawns_of_class(Program *program, const Class *class) {
    return table_all(&index_of(program)->by_class, address_key(program->arena, class));
}

Class *attached_class(Program *program, UnityFile *script) {
    if (script->kind != FILE_SCRIPT || script->is_editor_code || is_in_package_cache(script)) {
        return NULL;
    }
    program = program->cache->first;
    program_load(program, &(Pointers){(void **)&script, 1});
    return class_of_script(program, script);
}

Pointers classes_on(Program *program, UnityFile *prefab) {
    const Layouts *layouts = layouts_of(program->project);
    Pointers files = {0};
    Pointers classes = {0};
    Table seen = {0};
    PUSH(program->arena, &files, prefab);
    for (size_t i = 0; i < files.count; i++) {
        Class *class = attached_class(program, files.items[i]);
        if (class) {
            PUSH(program->arena, &classes, class);
        }
        const Layout *layout = layout_of(layouts, files.items[i]);
        EACH(resident, &layout->residents) {
            if (table_add_once(program->arena, &seen, resident->what->path)) {
                PUSH(program->arena, &files, resident->what);
            }
        }
    }
    return classes;
}
