// How the instances of a prefab come into the game.
#include "csharp/lifetime/subjects.h"

#include "csharp/analysis/known.h"
#include "unity/prefab.h"

// True if it is unique, so that ViewSystem makes it once and never destroys it.
static bool read_view_element(Program *program, Subject *subject) {
    UnityFile *file = subject->file;
    expand_prefabs(program->project, &(Pointers){(void **)&file, 1});
    EACH(object, &file->prefab->objects) {
        if (object->class_id == CLASS_MONO_BEHAVIOUR && object->owner == file->prefab->root) {
            if (object->is_unique) {
                set_lasting(subject, "is on a unique ViewElement");
                return true;
            }
            if (object->policy == POLICY_KEEP_N || object->policy == POLICY_DESTROY_ON_RECOVERY) {
                subject->presence.is_used = true;
                subject->presence.repeated = subject->end = (Evidence){
                    arena_printf(program->arena, "is destroyed by the policy of %s.prefab",
                                 path_stem(program->arena, file->path)),
                    file->path, MAX(object->policy_line, 1), false};
            }
        }
    }
    return false;
}

// ViewSystem keeps an element that its pages show, unless a policy says otherwise.
static bool is_kept_by_view_system(Program *program, const Subject *subject, const Wire *wire) {
    const Scenes *scenes = scenes_of(program);
    return same(wire->field, "viewElementObject") && !subject->end.clause && scenes->all.count &&
           !scenes->loads.count;
}

// No spawn site is known. A library spawns what its fields refer to, and so may code that could not
// be followed. If code also destroys the prefab's instances, they are taken to come and go.
static void add_references(Program *program, Subject *subject) {
    const UnityFile *file = subject->file;
    const Layouts *layouts = layouts_of(program->project);
    const Pointers *wires = table_all(&layouts->wires_by_asset, file->path);
    bool is_destroyed = subject->end.clause;
    EACH(each, wires) {
        const Wire *wire = *each;
        Way way = {.from = file_subject(program, wire->file)};
        bool is_player = one_of(wire->field, PLAYER_PREFABS);
        bool is_kept = is_kept_by_view_system(program, subject, wire);
        bool is_repeated = is_player || (is_destroyed && !subject->ways.count);
        Evidence evidence = {arena_printf(program->arena, "%s spawned from the field %s of %s",
                                          is_repeated || is_kept ? "is" : "may be", wire->field,
                                          file_name(wire->file->path)),
                             wire->file->path, wire->line, false};
        *(is_repeated ? &way.repeated : is_kept ? &way.made : &way.doubt) = evidence;
        way.destroyed = is_player ? evidence : way.destroyed;
        add_way(program, subject, way);
    }
    if (table_get(&layouts->addressed, file->path) && is_part_of_game(program, file)) {
        set_unplaced(subject, "may be loaded by name");
        if (is_destroyed) {
            subject->presence.repeated = (Evidence){.clause = "is loaded by name"};
        }
    }
}

static bool is_root_container(Program *program, const UnityFile *prefab) {
    const Pointers *wires = table_all(&layouts_of(program->project)->wires_by_asset, prefab->path);
    bool found = same(file_name(prefab->path), ROOT_CONTAINER_PREFAB);
    EACH(wire, wires) {
        found |= one_of(((const Wire *)*wire)->field, ROOT_CONTAINER_FIELDS);
    }
    return found && is_part_of_game(program, prefab);
}

void explore_prefab(Program *program, Subject *subject) {
    const Layouts *layouts = layouts_of(program->project);
    const Layout *layout = layout_of(layouts, subject->file);
    bool is_variant = false;
    size_t spawns = 0;
    if (is_root_container(program, subject->file)) {
        set_lasting(subject, "is on the prefab of the root container");
        return;
    }
    EACH(resident, &layout->residents) {
        bool is_at_root = !attached_to(layout, game_object_of(layout, resident->id));
        Class *class = is_at_root ? attached_class(program, resident->what) : NULL;
        is_variant |= is_at_root && layout_of(layouts, resident->what)->has_view_element;
        if (class) {
            subject->end = first_of(subject->end, end_of_class(program, class, true));
            spawns += add_spawns_of_class(program, subject, class, true);
        }
    }
    if ((layout->has_view_element || is_variant) && read_view_element(program, subject)) {
        subject->ways.count = 0;
        return;
    }
    const Pointers *direct = spawns_of_prefab(program, subject->file);
    EACH(spawn, direct) {
        add_spawn(program, subject, *spawn);
    }
    spawns += direct->count;
    add_placements(program, subject, subject->file);
    if (!spawns) {
        add_references(program, subject);
    }
    const Blind *blind = blind_spots(program);
    if (!subject->ways.count && !subject->presence.is_used &&
        is_part_of_game(program, subject->file) &&
        (!layouts->has_scenes || blind->unread || blind->loads_by_path)) {
        set_unplaced(subject, "is on a prefab that nothing here is seen to spawn");
        subject->presence.is_stray = true;
    }
}
