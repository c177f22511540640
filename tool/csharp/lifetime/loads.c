// The calls that load and unload scenes, and which scenes the game has.
#include "csharp/lifetime/lifetimes.h"

#include "csharp/analysis/known.h"
#include "unity/build_scenes.h"

// The engine's, old and new, and those of Addressables and the network libraries.
#define SINGLE_LOADERS "LoadScene LoadSceneAsync LoadLevel LoadLevelAsync " NETWORK_SINGLE_LOADERS
#define ADDITIVE_LOADERS "LoadLevelAdditive LoadLevelAdditiveAsync " NETWORK_ADDITIVE_LOADERS
#define UNLOADERS                                                                                  \
    "UnloadScene UnloadSceneAsync UnloadLevel " ASSET_SCENE_UNLOADER " " NETWORK_UNLOADERS

size_t place_of_scene(const Scenes *scenes, const UnityFile *scene) {
    return (size_t)((void **)table_get(&scenes->places, scene->path) - scenes->all.items);
}

bool is_unread_scene(Program *program, const UnityFile *scene) {
    return !scene->exists || layout_of(layouts_of(program->project), scene)->is_unread;
}

static bool read_number(const Node *node, int64_t *number) {
    char *end = NULL;
    *number = is(node, N_OTHER) ? strtoll(node->source, &end, 10) : 0;
    return end && end == node->source + node->length;
}

static bool number_in_enum(const Node *declaration, const char *name, int64_t *number) {
    *number = 0;
    EACH_CHILD(member, child(declaration, R_BODY)) {
        if (child(member, R_VALUE) && !read_number(child(member, R_VALUE), number)) {
            return false;
        }
        if (same(name_of(member), name)) {
            return true;
        }
        *number += name_of(member) && *number < INT64_MAX;
    }
    return false;
}

static const Node *enum_named(Program *program, const char *name) {
    Table *known = &lifetimes_of(program)->enums;
    if (name && !table_all(known, name)->count) {
        const Node *found = NULL;
        const Pointers *files = files_with_word(program, name);
        program_load(program, files);
        EACH(file, files) {
            const Script *script = ((const UnityFile *)*file)->script;
            const Node *root =
                script->text && strstr(script->text, "enum ") ? script->syntax.root : NULL;
            EACH_WITHIN(each, root) {
                if (is(each, N_OTHER) && child(each, R_BODY) && same(name_of(each), name)) {
                    found = each;
                }
            }
        }
        table_add(program->arena, known, name, found);
    }
    return table_get(known, name);
}

static bool is_active_scene(const Node *value) {
    return one_of(name_of(value), "GetActiveScene scene loadedLevel*") && !is(value, N_IDENTIFIER);
}

static bool is_next_scene(Spot value) {
    if (!is(value.node, N_BINARY) || !same(value.node->text, "+") ||
        !is_literal(child(value.node, R_RIGHT), "1")) {
        return false;
    }
    Values values = trace_value(value.judge, child(value.node, R_LEFT));
    return values.count == 1 && is_active_scene(values.items[0].at.node);
}

// An enumerator is a build index where the call casts it, and otherwise a name.
static void name_scene(Program *program, const Scenes *scenes, const Node *call, Spot spot,
                       Load *load) {
    const Node *value = spot.node;
    const Layouts *layouts = layouts_of(program->project);
    const char *text = text_of_literal(program->arena, value);
    const Node *enumeration =
        is(value, N_MEMBER) ? enum_named(program, name_of(receiver_of(value))) : NULL;
    int64_t index = 0;
    if (enumeration && !mentions(member_around(call), "int") &&
        scenes_named(layouts, name_of(value))->count) {
        text = name_of(value);
    }
    if (text) {
        const Pointers *named = scenes_named(layouts, text);
        load->scene = named->count ? named->items[0] : table_get(&layouts->by_address, text);
        EACH(each, named) {
            load->scene =
                has_scene(scenes->used, place_of_scene(scenes, *each)) ? *each : load->scene;
        }
        load->scene =
            load->scene ? load->scene : table_get(&scenes->absent, path_stem(program->arena, text));
    } else if (read_number(value, &index) || number_in_enum(enumeration, name_of(value), &index)) {
        load->scene =
            (uint64_t)index < scenes->in_build.count ? scenes->in_build.items[index] : NULL;
        load->is_any_scene = !scenes->in_build.count;
    } else {
        load->is_own_scene = is_active_scene(value);
        load->is_next_scene = scenes->in_build.count && is_next_scene(spot);
        load->is_any_scene = !load->is_own_scene && !load->is_next_scene;
    }
}

// A wrapper's mode comes from the same caller as its scene does.
static unsigned modes_for(Spot call, const Values *modes, const Value *scene) {
    const char *name = name_of(call.node);
    if (!one_of(name, SINGLE_LOADERS)) {
        return one_of(name, UNLOADERS) ? UNLOAD : LOAD_ADDITIVE;
    }
    unsigned found = 0;
    EACH(mode, modes) {
        const Node *asked = mode->given_at.node;
        if (contains(call.node, asked) || contains(call.node, scene->given_at.node) ||
            asked == scene->given_at.node) {
            found |= mentions(mode->at.node, "Additive") ? LOAD_ADDITIVE
                     : mentions(mode->at.node, "Single") ? LOAD_SINGLE
                                                         : LOAD_SINGLE | LOAD_ADDITIVE;
        }
    }
    return found ? found : LOAD_SINGLE;
}

static void add_load(Arena *arena, Scenes *scenes, Load load) {
    bool is_listed = load.scene && table_get(&scenes->places, load.scene->path);
    load.scene = is_listed ? load.scene : NULL;
    PUSH(arena, &scenes->loads, load);
}

// A field that the Inspector sets to scenes gives those. One that code sets gives what it does.
static void add_loads_of_field(Program *program, Scenes *scenes, const Member *field, Load load) {
    const Pointers *wires = wires_of_field(program, field);
    size_t before = scenes->loads.count;
    EACH(each, wires) {
        load.scene = ((const Wire *)*each)->asset;
        if (load.scene && load.scene->kind == FILE_SCENE) {
            load.field = *each;
            add_load(program->arena, scenes, load);
        }
    }
    bool is_open = (field->declaration->modifiers & M_PUBLIC) ||
                   has_attribute(field->declaration, "SerializeField");
    if (scenes->loads.count == before && is_open) {
        add_load(program->arena, scenes,
                 (Load){load.modes, .is_any_scene = true, .site = load.site, .place = load.place});
    }
}

static void read_load(Program *program, Scenes *scenes, Spot call) {
    const Node *receiver = receiver_of(call.node);
    bool is_reference = one_of(type_of(call.judge, receiver).name, ASSET_REFERENCES);
    Values targets = trace_value(call.judge, is_reference ? receiver : argument_of(call.node, 0));
    Values modes = trace_value(call.judge, argument_of(call.node, is_reference ? 0 : 1));
    if (!targets.are_all || !targets.count) {
        PUSH(program->arena, &targets, (Value){call, NULL, call});
    }
    EACH(target, &targets) {
        Spot site = contains(call.node, target->given_at.node) ? call : target->given_at;
        Load load = {.modes = modes_for(call, &modes, target),
                     .is_one_of_many = targets.count > 1,
                     .site = site,
                     .place = evidence_at("", site)};
        if (target->field) {
            add_loads_of_field(program, scenes, target->field, load);
        } else {
            name_scene(program, scenes, call.node, target->at, &load);
            add_load(program->arena, scenes, load);
        }
    }
}

// A call into the project's own code is followed from the other end. One within a library counts
// only in a component, since the game may not use that part of it.
static bool is_games_own_load(Spot call) {
    Callees callees = callees_of(call.judge, call.node);
    EACH(callee, &callees) {
        if (!callee->class->parts.items[0]->script->third_party &&
            mentions(callee->function, SINGLE_LOADERS " " ADDITIVE_LOADERS " " UNLOADERS)) {
            return false;
        }
    }
    return (!callees.count || callees.items[0].class->parts.items[0]->script->third_party) &&
           (!part_around(call.judge, call.node)->script->third_party ||
            may_be_component(call.judge->class));
}

static void add_session_loads(Program *program, Scenes *scenes, const UnityFile *scene) {
    const Pointers *wires = table_all(&layouts_of(program->project)->wires_by_asset, scene->path);
    EACH(each, wires) {
        const Wire *wire = *each;
        if (one_of(wire->field, SESSION_SCENES) && !is_sample(wire->file)) {
            const char *place = arena_printf(program->arena, "the field %s", wire->field);
            add_load(
                program->arena, scenes,
                (Load){LOAD_SINGLE, scene, .place = {place, wire->file->path, wire->line, false}});
        }
    }
}

// Without build settings, samples are left out unless the project has nothing else.
static void mark_built_scenes(Program *program, Scenes *scenes) {
    bool has_own = false;
    EACH(scene, &scenes->all) {
        has_own |= !is_sample(*scene);
    }
    scenes->has_only_samples = scenes->in_build.count ? is_sample(scenes->in_build.items[0])
                                                      : scenes->all.count && !has_own;
    const Pointers *built = scenes->in_build.count ? &scenes->in_build : &scenes->all;
    EACH(scene, built) {
        if (table_get(&scenes->places, ((const UnityFile *)*scene)->path) &&
            (scenes->in_build.count || !has_own || !is_sample(*scene))) {
            add_scene(scenes->used, place_of_scene(scenes, *scene));
        }
    }
    EACH(scene, &scenes->all) {
        if (table_get(&layouts_of(program->project)->addressed,
                      ((const UnityFile *)*scene)->path)) {
            add_scene(scenes->used, place_of_scene(scenes, *scene));
        }
    }
}

const Scenes *scenes_of(Program *program) {
    Lifetimes *lifetimes = lifetimes_of(program);
    if (lifetimes->scenes) {
        return lifetimes->scenes;
    }
    program = lifetimes->program;
    Arena *arena = program->arena;
    Scenes *scenes = lifetimes->scenes = NEW(arena, Scenes);
    EACH(file, &program->project->files) {
        if (file->kind == FILE_SCENE && !is_in_package_cache(file)) {
            PUSH(arena, &scenes->all, file);
        }
    }
    scenes->in_build = build_scenes(program->project);
    EACH(each, &scenes->in_build) {
        const UnityFile *scene = *each;
        if (!scene->exists || is_in_package_cache(scene)) {
            PUSH(arena, &scenes->all, *each);
            table_add(arena, &scenes->absent, path_stem(arena, scene->path), scene);
        }
    }
    EACH(scene, &scenes->all) {
        table_add(arena, &scenes->places, ((const UnityFile *)*scene)->path, scene);
        add_session_loads(program, scenes, *scene);
    }
    scenes->words = scenes->all.count / 64 + 1;
    scenes->used = new_scene_set(arena, scenes);
    mark_built_scenes(program, scenes);
    Spots calls = calls_named(program, SINGLE_LOADERS " " ADDITIVE_LOADERS " " UNLOADERS);
    EACH(call, &calls) {
        if (is_games_own_load(*call)) {
            read_load(program, scenes, *call);
        }
    }
    // A scene outside the build may come from an asset bundle.
    EACH(load, &scenes->loads) {
        if (load->scene && !is_sample(load->scene)) {
            add_scene(scenes->used, place_of_scene(scenes, load->scene));
        }
    }
    EACH(scene, &scenes->all) {
        if (!scenes->unread && has_scene(scenes->used, place_of_scene(scenes, *scene)) &&
            is_unread_scene(program, *scene)) {
            scenes->unread = *scene;
        }
    }
    return scenes;
}
