// Joins the declarations of scripts into classes.
#include "csharp/syntax/program.h"

#include "base/text.h"
#include "csharp/syntax/lookup.h"
#include "csharp/syntax/readings.h"
#include "unity/assemblies.h"

#include <ctype.h>

enum {
    MAX_BASES = 64
};

static bool has_branches(const UnityFile *file) {
    return file->script->readings && file->script->readings->source.branches.count;
}

Script *script_of(Program *program, UnityFile *file) {
    Readings *readings = file->script->readings;
    if (!program->build || !readings) {
        return file->script;
    }
    void *const *known = memo_find(&program->scripts, file, NULL);
    if (known) {
        return *known;
    }
    Script *script = NEW(program->arena, Script);
    *script = (Script){
        .path = file->path, .third_party = file->third_party, .file = file, .readings = readings};
    index_script(program->arena, script,
                 reading_in_build(program->arena, readings, program->build, &script->is_stand_in));
    memo_add(program->arena, &program->scripts, file, NULL, script);
    return script;
}

Class *find_class(Program *program, const TypePart *from, const Node *type) {
    // Most names that are asked about are the engine's, or no type's at all.
    if (!type ||
        (!from->script->aliases.count && !table_get(&program->files_by_type, name_of(type)))) {
        return NULL;
    }
    void *const *known = memo_find(&program->classes, type, from);
    if (known) {
        return *known;
    }
    // What a name means can depend on the bases of the class that it is in.
    bool is_settled = from->whole && !program->base_depth;
    TypePart *part = look_up_type(program, from, type).part;
    Class *class = part ? class_of(program, part) : NULL;
    if (is_settled) {
        memo_add(program->arena, &program->classes, type, from, class);
    }
    return class;
}

static void note_varying(Class *class, UnityFile *file) {
    bool is_new = has_branches(file);
    EACH(known, &class->varying) {
        is_new &= *known != file;
    }
    if (is_new) {
        PUSH(class->program->arena, &class->varying, file);
    }
}

// Any of the files that seem to declare a name may do so in another build.
static void note_varying_named(Class *class, const char *name) {
    EACH(file, table_all(&class->program->files_by_type, name)) {
        note_varying(class, *file);
    }
}

// Only the first in a list of bases can be a class. IAPListener is one, and IListener is not.
static bool may_be_class(const Node *type) {
    const char *name = name_of(type);
    return type == nth_child(parent_of(type), 0) &&
           !(name[0] == 'I' && isupper((unsigned char)name[1]) && islower((unsigned char)name[2]));
}

static void inherit(Program *program, Class *class, const TypePart *part, const Node *type) {
    Lookup found = look_up_type(program, part, type);
    note_varying_named(class, found.name);
    class->traits |= found.builtin_traits;
    if (!found.part || found.part->whole == class) {
        class->complete &= !found.may_be_unread;
        class->traits |= !found.builtin_traits && may_be_class(type) ? TRAIT_UNKNOWN_BASE : 0;
        return;
    }
    Class *base = class_of(program, found.part);
    class->traits |= base->traits;
    class->complete &= base->complete;
    for (size_t i = 0; i < base->varying.count; i++) {
        note_varying(class, base->varying.items[i]);
    }
    if (is(found.part->node, N_CLASS) && class->parts.count == class->own_parts) {
        base->has_subclass = true;
        class->traits |= found.is_doubtful ? TRAIT_UNKNOWN_BASE : 0;
        class->complete &= base->parts.count < MAX_BASES + base->own_parts;
        for (size_t i = 0; i < base->parts.count && i < MAX_BASES + base->own_parts; i++) {
            PUSH(program->arena, &class->parts, base->parts.items[i]);
        }
    }
}

static void add_part(Class *class, TypePart *part) {
    part->whole = class;
    class->complete &= !part->script->is_stand_in;
    class->is_abstract |= (part->node->modifiers & M_ABSTRACT) != 0;
    PUSH(class->program->arena, &class->parts, part);
}

// The parts of a class are all in one assembly, where any file that has no text may hold another.
static void add_partial_parts(Program *program, Class *class, const TypePart *part) {
    const Assembly *assembly = part->script->file->assembly;
    bool may_be_unread = false;
    Pointers parts = parts_named(program, part->name, &may_be_unread);
    note_varying_named(class, part->name);
    EACH(file, &program->without_text) {
        may_be_unread |= ((UnityFile *)*file)->assembly == assembly;
    }
    class->complete &= !may_be_unread;
    EACH(each, &parts) {
        TypePart *other = *each;
        if (same(other->scope, part->scope) && other->arity == part->arity && !other->whole &&
            (other->node->modifiers & M_PARTIAL) && other->script->file->assembly == assembly) {
            add_part(class, other);
        }
    }
}

// A class is entered before its bases are followed, so a cycle of them ends.
Class *class_of(Program *program, TypePart *part) {
    if (part->whole) {
        return part->whole;
    }
    Class *class = NEW(program->arena, Class);
    *class = (Class){
        .name = part->name, .complete = !part->script->syntax.fault.cause, .program = program};
    note_varying(class, part->script->file);
    if (part->node->modifiers & M_PARTIAL) {
        add_partial_parts(program, class, part);
    }
    if (!part->whole) {
        add_part(class, part);
    }
    class->own_parts = class->parts.count;
    class->complete &= ++program->base_depth <= MAX_BASES;
    for (size_t i = 0; i < class->own_parts && program->base_depth <= MAX_BASES; i++) {
        const Node *bases = child_of_kind(class->parts.items[i]->node, N_BASE_LIST);
        EACH_CHILD(base, bases) {
            if (name_of(base)) {
                inherit(program, class, class->parts.items[i], base);
            }
        }
    }
    program->base_depth--;
    return class;
}

// Unity attaches only components, so one that reaches no base of the engine's has a base unseen.
static Class *main_class(Program *program, const Script *script) {
    const char *stem = path_stem(program->arena, script->path);
    Pointers classes = classes_in(program, script);
    Class *best = NULL;
    int best_score = 0;
    EACH(each, &classes) {
        Class *class = *each;
        const TypePart *part = class->parts.items[0];
        int score = 2 * same(class->name, stem) +
                    ((class->traits & (TRAIT_COMPONENT | TRAIT_UNKNOWN_BASE)) != 0);
        if (is(part->node, N_CLASS) && !part->arity && score > best_score) {
            best = class;
            best_score = score;
        }
    }
    if (best && !(best->traits & (TRAIT_COMPONENT | TRAIT_ASSET))) {
        best->traits |= TRAIT_UNKNOWN_BASE;
    }
    return best;
}

Class *class_of_script(Program *program, UnityFile *file) {
    if (file && !file->script->has_main_class) {
        file->script->main_class = main_class(program, file->script);
        file->script->has_main_class = true;
    }
    return file ? file->script->main_class : NULL;
}

const Member *find_member(const Class *class, const char *name) {
    TableKey key = table_key(name);
    EACH(part, &class->parts) {
        const Pointers *members = table_find(&(*part)->members, key);
        if (members->count) {
            return members->items[0];
        }
    }
    return NULL;
}
