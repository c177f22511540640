// Where the rest of the project names a member.
#include "csharp/analysis/libraries.h"
#include "csharp/analysis/running.h"

enum {
    MAX_FILES = 48
};

static int compare_files(const void *left, const void *right) {
    return COMPARE(*(const UnityFile *const *)left, *(const UnityFile *const *)right);
}

// A name that many scripts have is looked for only in those that name its class too.
static Pointers files_naming(Program *program, const Member *member, bool *are_all) {
    const Pointers *few = files_with_word(program, member->name);
    const Pointers *many = few;
    if (few->count > MAX_FILES) {
        *are_all = false;
        const Pointers *of_class = files_with_word(program, member->part->name);
        *(of_class->count < few->count ? &few : &many) = of_class;
    }
    Pointers files = {0};
    EACH(file, few) {
        if (!((const UnityFile *)*file)->third_party &&
            bsearch(file, many->items, many->count, sizeof(void *), compare_files)) {
            PUSH(program->arena, &files, *file);
        }
    }
    return files;
}

static bool may_be_related(const Class *class, const Class *owner) {
    return is(class->parts.items[0]->node, N_INTERFACE) || derives_from(class, owner) ||
           derives_from(owner, class);
}

static bool may_stand_for(const Judge *judge, const Node *use, const Member *member) {
    const Class *owner = member->part->whole;
    if (is(parent_of(use), N_ASSIGN) && is(parent_of(parent_of(use)), N_INITIALIZER)) {
        return false;
    }
    if (!receiver_of(use)) {
        // A nested class and "using static" reach it by its name alone.
        Binding binding = bind(judge, use);
        return is_free_name(is(use, N_GENERIC) ? use + 1 : use) && !binding.local &&
               (!binding.member || may_be_related(judge->class, owner));
    }
    Type type = type_of(judge, receiver_of(use));
    return type.class ? may_be_related(type.class, owner)
                      : !type.name || (type.name[0] == 'I' && is_method(member));
}

static void add_usages(Program *program, const Script *script, const Member *member,
                       Usages *usages) {
    bool has_name = false;
    Spots sites = {0};
    EACH(part, &script->types) {
        has_name |= uses_in(program->arena, *part, member->name)->count > 0;
        add_sites(program, *part, member->name, &sites);
    }
    EACH(site, &sites) {
        if (site->judge->class != member->part->whole &&
            may_stand_for(site->judge, site->node, member)) {
            PUSH(program->arena, usages, *site);
        }
    }
    // It may be in another build, in text that could not be read, or in SendMessage's string.
    usages->are_all &=
        (has_name || !script->text || !varies_by_build(script, script->syntax.root)) &&
        !script->syntax.fault.cause && script->text &&
        !strstr(script->text, arena_printf(program->arena, "\"%s\"", member->name));
}

Usages usages_elsewhere(const Judge *judge, const Member *member) {
    Program *program = judge->program;
    Table *known = &facts_of(judge_of(program, member->part->whole))->usages;
    const char *key = member->name;
    if (table_get(known, key)) {
        return *(const Usages *)table_get(known, key);
    }
    Usages usages = {.are_all = !member->part->script->third_party && !program->without_text.count};
    Pointers files = {0};
    if (member->declaration->modifiers & (M_PUBLIC | M_PROTECTED)) {
        files = files_naming(program, member, &usages.are_all);
    } else {
        PUSH(program->arena, &files, member->part->script->file);
    }
    program_load(program, &files);
    EACH(file, &files) {
        const Script *script = script_of(program, *file);
        if (script->syntax.root) {
            add_usages(program, script, member, &usages);
        } else {
            usages.are_all = false;
        }
    }
    table_add(program->arena, known, key, arena_copy(program->arena, &usages, sizeof usages));
    return usages;
}

const Spots *library_calls(const Judge *judge, unsigned purpose) {
    Program *program = judge->program;
    const char *names = names_for(purpose);
    Spots *sites = table_get(&program->cache->library_calls, names);
    if (!sites) {
        sites = NEW(program->arena, Spots);
        table_add(program->arena, &program->cache->library_calls, names, sites);
        Spots named = calls_named(program, names);
        EACH(call, &named) {
            if (!part_around(call->judge, call->node)->script->third_party &&
                serves(call->judge, call->node, purpose)) {
                PUSH(program->arena, sites, *call);
            }
        }
    }
    return sites;
}

const Table *library_calls_by_method(const Judge *judge, unsigned purpose) {
    Table *known = &judge->program->cache->library_calls_by_method;
    Table *methods = table_get(known, names_for(purpose));
    if (!methods) {
        methods = NEW(judge->arena, Table);
        table_add(judge->arena, known, names_for(purpose), methods);
        const Spots *sites = library_calls(judge, purpose);
        EACH(site, sites) {
            const Node *method = function_around(site->node);
            if (is(method, N_METHOD) && name_of(method)) {
                table_add(judge->arena, methods, name_of(method), site);
            }
        }
    }
    return methods;
}

Spot library_call_behind(Judge *judge, const Node *call, const Table *helpers) {
    const Pointers *sites = table_all(helpers, name_of(call));
    Callees callees =
        sites->count && sites->count <= MAX_FILES ? callees_of(judge, call) : (Callees){0};
    for (size_t i = 0; callees.count == 1 && i < sites->count; i++) {
        const Spot *site = sites->items[i];
        if (contains(callees.items[0].function, site->node)) {
            Judge *inner = enter(judge, call, callees.items[0]);
            return (Spot){inner, inner ? site->node : NULL};
        }
    }
    return (Spot){0};
}

bool is_newly_made(const Judge *judge, const Node *expression) {
    enum {
        MAX_STEPS = 8
    };
    for (int step = 0; expression && step < MAX_STEPS; step++) {
        if (is(expression, N_NEW) ||
            (is(expression, N_CALL) && one_of(name_of(expression), "Instantiate AddComponent"))) {
            return true;
        }
        const Node *local = bind(judge, expression).local;
        expression = is(parent_of(local), N_DECLARATOR)             ? unwrap(declared_value(local))
                     : one_of(name_of(expression), "GetComponent*") ? receiver_of(expression)
                                                                    : NULL;
    }
    return false;
}
