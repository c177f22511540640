#include "csharp/analysis/callers.h"

#include "unity/layout.h"

typedef struct CallIndex {
    Table by_name;   // of Spots
    Table resolved;  // the names whose sites are in `by_method`
    Table by_method; // of Spots
} CallIndex;

static CallIndex *index_of(Program *program) {
    if (!program->cache->calls) {
        program->cache->calls = NEW(program->arena, CallIndex);
    }
    return program->cache->calls;
}

static Spots *list_for(Arena *arena, Table *table, const char *key) {
    Spots *sites = table_get(table, key);
    if (!sites) {
        sites = NEW(arena, Spots);
        table_add(arena, table, key, sites);
    }
    return sites;
}

const Node *access_ending_in(const Node *identifier) {
    const Node *node = expression_ending_in(identifier);
    const Node *parent = parent_of(node);
    return is(parent, N_CONDITIONAL_ACCESS) && node != parent + 1 ? parent : node;
}

void add_sites(Program *program, TypePart *part, const char *name, Spots *sites) {
    const Pointers *uses = uses_in(program->arena, part, name);
    Judge *judge = uses->count ? judge_of(program, class_of(program, part)) : NULL;
    EACH(use, uses) {
        const Node *node = access_ending_in(*use);
        if (is(node, N_IDENTIFIER) || is(node, N_GENERIC) || is(node, N_MEMBER) ||
            is(node, N_CONDITIONAL_ACCESS)) {
            PUSH(program->arena, sites, (Spot){judge, node});
        }
    }
}

// A library is slow to parse and mostly unused, so only its components that are in use count.
static Pointers load_searched(Program *program, const Pointers *files) {
    Pointers searched = {0};
    EACH(each, files) {
        const UnityFile *file = *each;
        if (!file->third_party ||
            table_get(&layouts_of(program->project)->residents_by_path, file->path)) {
            PUSH(program->arena, &searched, *each);
        }
    }
    program_load(program, &searched);
    return searched;
}

const Spots *sites_named(Program *program, const char *name) {
    program = program->cache->first;
    Table *known = &index_of(program)->by_name;
    if (table_get(known, name)) {
        return table_get(known, name);
    }
    Spots *sites = list_for(program->arena, known, name);
    Pointers files = load_searched(program, files_with_word(program, name));
    EACH(file, &files) {
        EACH(part, &((UnityFile *)*file)->script->types) {
            add_sites(program, *part, name, sites);
        }
    }
    return sites;
}

Spots calls_named(Program *program, const char *names) {
    Spots calls = {0};
    Pointers files = files_with_any_word(program, names);
    load_searched(program, &files);
    while (*names) {
        size_t length = strcspn(names, " ");
        const Spots *sites = sites_named(program, arena_text(program->arena, names, length));
        EACH(site, sites) {
            if (site->node->role == R_FUNCTION) {
                PUSH(program->arena, &calls, (Spot){site->judge, parent_of(site->node)});
            }
        }
        names += length + strspn(names + length, " ");
    }
    return calls;
}

static void resolve(Program *program, Spot site) {
    const Node *parent = parent_of(site.node);
    bool is_run = site.node->role == R_FUNCTION || (is(parent, N_NEW) && site.node->role == R_TYPE);
    if (!is_run && (site.node->role == R_TYPE || bind(site.judge, site.node).local)) {
        return;
    }
    Callees callees = is_run
                          ? callees_of(site.judge, parent)
                          : methods_named(site.judge, receiver_of(site.node), name_of(site.node));
    EACH(callee, &callees) {
        if (callee->function && (is_run || child(callee->function, R_RETURNS))) {
            Spots *sites = list_for(program->arena, &index_of(program)->by_method,
                                    address_key(program->arena, callee->function));
            PUSH(program->arena, sites, (Spot){site.judge, is_run ? parent : site.node});
        }
    }
}

// A base calls what a subclass overrides, though the base's own text does not show it.
static void add_calls_from_bases(Program *program, const Spots *sites, const char *name) {
    Table done = {0};
    EACH(site, sites) {
        Class *class = site->judge->class;
        const Node *receiver = receiver_of(site->node);
        if (site->node->role != R_FUNCTION || (receiver && !is(receiver, N_THIS)) ||
            !is_method(find_member(class, name)) ||
            !table_add_once(program->arena, &done,
                            address_key(program->arena, member_around(site->node)))) {
            continue;
        }
        Pointers family = family_of_class(program, class);
        EACH(each, &family) {
            Class *derived = *each;
            const Member *method = find_member(derived, name);
            if (derived != class && method && method->part->whole == derived &&
                (method->declaration->modifiers & M_OVERRIDE)) {
                PUSH(program->arena,
                     list_for(program->arena, &index_of(program)->by_method,
                              address_key(program->arena, method->declaration)),
                     (Spot){site->judge, parent_of(site->node)});
            }
        }
    }
}

const Spots *calls_to(Program *program, const Node *method) {
    program = program->cache->first;
    CallIndex *index = index_of(program);
    const char *name = name_of(method);
    if (name && table_add_once(program->arena, &index->resolved, name)) {
        const Spots *sites = sites_named(program, name);
        EACH(site, sites) {
            resolve(program, *site);
        }
        add_calls_from_bases(program, sites, name);
    }
    return list_for(program->arena, &index->by_method, address_key(program->arena, method));
}

Pointers family_of_class(Program *program, Class *class) {
    Pointers family = {0};
    Table seen = {0};
    PUSH(program->arena, &family, class);
    table_add_once(program->arena, &seen, address_key(program->arena, class));
    for (size_t i = 0; i < family.count; i++) {
        const Class *base = family.items[i];
        const Pointers *files = table_all(&program->files_by_base, base->name);
        program_load(program, files);
        EACH(file, files) {
            const Script *script = script_of(program, *file);
            EACH(part, &script->types) {
                Class *derived = class_of(program, *part);
                bool is_derived =
                    is(base->parts.items[0]->node, N_INTERFACE)
                        ? mentions(child_of_kind((*part)->node, N_BASE_LIST), base->name)
                        : derives_from(derived, base);
                if (is_derived &&
                    table_add_once(program->arena, &seen, address_key(program->arena, derived))) {
                    PUSH(program->arena, &family, derived);
                }
            }
        }
    }
    return family;
}
