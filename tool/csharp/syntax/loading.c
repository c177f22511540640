// Parses scripts when they are needed, or on idle cores just before.
#include "csharp/syntax/program.h"

#include "csharp/syntax/readings.h"
#include "unity/layout.h"

// What may be parsed in vain, in bytes of text.
enum {
    LARGEST_AHEAD = 256 << 10,
    MOST_AHEAD = 8 << 20,
};

typedef struct Batch {
    const Project *project;
    ScriptSlot *slots;
    Pointers files;
} Batch;

static ScriptSlot *slot_of(const Batch *batch, const UnityFile *file) {
    return &batch->slots[file - batch->project->files.items];
}

static void parse_script(Arena *arena, const Project *project, UnityFile *file, ScriptSlot *slot) {
    FileBytes text;
    Script *script = &slot->script;
    *script = (Script){.path = file->path, .third_party = file->third_party, .file = file};
    script->syntax.fault =
        read_text(project_path(arena, project, file->path), MAX_SCRIPT_BYTES, &text);
    script->syntax.is_invalid = script->syntax.fault.cause;
    if (!script->syntax.fault.cause) {
        // Libraries are thick with #if, and little of them is ever judged.
        script->readings = read_builds(arena, &text, project->unity_version,
                                       !file->third_party  ? READ_ALL
                                       : slot->is_attached ? READ_FIRST_AND_PREPARE_ALL
                                                           : READ_FIRST);
        index_script(arena, script, script->readings->first);
    }
    free(text.bytes);
}

static void parse_once(Arena *arena, size_t index, void *user) {
    const Batch *batch = user;
    UnityFile *file = batch->files.items[index];
    ScriptSlot *slot = slot_of(batch, file);
    if (begin_once(&slot->parsing)) {
        parse_script(arena, batch->project, file, slot);
        end_once(&slot->parsing);
    }
}

static void add_unloaded(Arena *arena, Batch *batch, const Pointers *files) {
    EACH(each, files) {
        UnityFile *file = *each;
        if (!file->script) {
            file->script = &slot_of(batch, file)->script;
            PUSH(arena, &batch->files, file);
        }
    }
}

static void add_relatives(Program *program, Batch *batch, const TypePart *part) {
    const Node *bases = child_of_kind(part->node, N_BASE_LIST);
    if (part->node->modifiers & M_PARTIAL) {
        add_unloaded(program->arena, batch, table_all(&program->files_by_type, part->name));
    }
    EACH_CHILD(base, bases) {
        add_unloaded(program->arena, batch, table_all(&program->files_by_type, name_of(base)));
    }
}

void program_load(Program *program, const Pointers *files) {
    Batch batch = {program->project, program->cache->slots, .files = {0}};
    add_unloaded(program->arena, &batch, files);
    while (batch.files.count) {
        parallel_for(program->arena, "Parsing scripts", batch.files.count, parse_once, &batch);
        Pointers loaded = batch.files;
        batch.files = (Pointers){0};
        EACH(each, &loaded) {
            const Script *script = ((UnityFile *)*each)->script;
            if (script->syntax.fault.cause) {
                project_error(program->project, script->path, script->syntax.fault);
            }
            EACH(part, &script->types) {
                add_relatives(program, &batch, *part);
            }
        }
    }
}

// Components that are in use come first, and then the rest of the project's own code.
Job *program_parse_ahead(Program *program) {
    Project *project = program->project;
    const Table *residents = &layouts_of(project)->residents_by_path;
    Batch *batch = NEW(program->arena, Batch);
    *batch = (Batch){project, program->cache->slots, .files = {0}};
    size_t total = 0;
    for (int round = 0; round < 2; round++) {
        EACH(file, &project->files) {
            ScriptSlot *slot = slot_of(batch, file);
            slot->is_attached = table_get(residents, file->path);
            bool is_due = round ? !slot->is_attached && !file->third_party : slot->is_attached;
            if (is_due && slot->size && slot->size <= LARGEST_AHEAD && total < MOST_AHEAD &&
                !is_in_package_cache(file)) {
                PUSH(program->arena, &batch->files, file);
                total += slot->size;
            }
        }
    }
    return start_job(program->arena, batch->files.count, parse_once, batch);
}
