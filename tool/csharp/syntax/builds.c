// Gives each build that a class needs a program of its own, so that no rule need know of #if.
#include "csharp/syntax/program.h"

#include "base/text.h"
#include "csharp/syntax/readings.h"

static Program *program_in_build(Program *program, const Build *build) {
    Arena *arena = program->arena;
    const char *key =
        arena_printf(arena, "%s\n\n%s", join(arena, build->on.items, build->on.count, "\n"),
                     join(arena, build->off.items, build->off.count, "\n"));
    Program *built = table_get(&program->cache->programs, key);
    if (!built) {
        built = arena_copy(arena, program, sizeof *program);
        built->build = build;
        built->scripts = built->classes = (Memo){0};
        built->base_depth = 0;
        table_add(arena, &program->cache->programs, key, built);
    }
    return built;
}

static const char *key_of(Arena *arena, const TypePart *part) {
    return arena_printf(arena, "%s %zu", part->full_name, part->arity);
}

static void add_classes(Program *program, const Script *script, Table *seen, Pointers *classes) {
    EACH(part, &script->types) {
        if (table_add_once(program->arena, seen, key_of(program->arena, *part))) {
            Class *class = class_of(program, *part);
            PUSH(program->arena, classes, class);
        }
    }
}

Pointers classes_in(Program *program, const Script *script) {
    Table seen = {0};
    Pointers classes = {0};
    add_classes(program, script, &seen, &classes);
    if (script->readings) {
        read_other_builds(program->arena, script->readings);
    }
    for (size_t i = 0; script->readings && i < script->readings->all.count; i++) {
        const Reading *reading = script->readings->all.items[i];
        if (reading != script->readings->first && reading->is_usable) {
            Program *built = program_in_build(program, &reading->build);
            add_classes(built, script_of(built, script->file), &seen, &classes);
        }
    }
    return classes;
}

static Class *find_first_form(Program *first, const TypePart *part) {
    Pointers classes = classes_in(first, part->script->file->script);
    EACH(each, &classes) {
        const TypePart *other = ((const Class *)*each)->parts.items[0];
        if (same(other->full_name, part->full_name) && other->arity == part->arity) {
            return *each;
        }
    }
    return part->whole;
}

Class *first_form_of(const Class *class) {
    const TypePart *part = class->parts.items[0];
    Program *first = class->program->cache->first;
    if (class->program != first && !part->whole->first_form) {
        part->whole->first_form = find_first_form(first, part);
    }
    return class->program == first ? part->whole : part->whole->first_form;
}

// NULL if that build has no such class.
static Class *counterpart(Program *built, const Class *class) {
    const TypePart *own = class->parts.items[0];
    for (size_t i = 0; i < class->own_parts; i++) {
        const Script *script = script_of(built, class->parts.items[i]->script->file);
        EACH(each, table_all(&script->types_by_name, own->name)) {
            TypePart *part = *each;
            if (same(part->scope, own->scope) && part->arity == own->arity) {
                return class_of(built, part);
            }
        }
    }
    return NULL;
}

// Returns whether any of its files was new.
static bool join_files(Arena *arena, Table *by_path, Strings *paths, const Class *class) {
    size_t before = paths->count;
    EACH(each, &class->varying) {
        const UnityFile *file = *each;
        if (!table_get(by_path, file->path)) {
            table_add(arena, by_path, file->path, file);
            PUSH(arena, paths, file->path);
        }
    }
    return paths->count > before;
}

static const Builds *plan_for(Program *program, const Table *by_path, const Strings *paths) {
    Arena *arena = program->arena;
    const char *key = join(arena, paths->items, paths->count, "\n");
    Builds *builds = table_get(&program->cache->plans, key);
    if (!builds) {
        Logic logic = new_logic(arena);
        EACH(path, paths) {
            const UnityFile *file = table_get(by_path, *path);
            join_logic(&logic, &file->script->readings->source.logic);
        }
        builds = NEW(arena, Builds);
        *builds = plan_builds(arena, &logic, NULL, MAX_BUILDS);
        table_add(arena, &program->cache->plans, key, builds);
        if (!builds->complete && paths->count > 1) {
            const UnityFile *file = table_get(by_path, paths->items[0]);
            project_obstacle(program->project,
                             (Obstacle){file->path,
                                        "conditions",
                                        {"with its bases and other parts, " TOO_MANY_CONDITIONS, 0},
                                        builds->meets_all || file->third_party ? SEVERITY_NOTE
                                                                               : SEVERITY_ERROR});
        }
    }
    return builds;
}

// A build may give the class another base, with conditions of its own. Then the plan is made again.
const Pointers *class_in_each_build(Class *class) {
    Arena *arena = class->program->arena;
    if (class->in_builds.count) {
        return &class->in_builds;
    }
    Table by_path = {0};
    Strings paths = {0};
    for (bool grew = join_files(arena, &by_path, &paths, class); grew;) {
        const Builds *builds = plan_for(class->program, &by_path, &paths);
        class->in_builds = (Pointers){0};
        grew = false;
        EACH(build, builds) {
            Class *built = counterpart(program_in_build(class->program, build), class);
            if (built) {
                built->complete &= builds->complete;
                PUSH(arena, &class->in_builds, built);
                grew |= join_files(arena, &by_path, &paths, built);
            }
        }
    }
    if (!class->in_builds.count) {
        PUSH(arena, &class->in_builds, class);
    }
    return &class->in_builds;
}
