#include "csharp/usage/makings.h"

#include "csharp/usage/frequency.h"

enum {
    MAX_HANDINGS = 5,
    MAX_SETTINGS = 200,
    LARGE_PIXELS = 256 * 256,
};

// A filter gives back the mesh that it was set to, where a renderer copies even such a material.
static bool gives_what_was_set(Judge *judge, const Node *access) {
    const Pointers *uses = uses_in(judge->arena, part_around(judge, access), name_of(access));
    for (size_t i = 0; same(name_of(access), "mesh") && i < uses->count && i < MAX_SETTINGS; i++) {
        const Node *use = expression_ending_in(uses->items[i]);
        if (is(use, N_MEMBER) && write_at(use)) {
            return true;
        }
    }
    return false;
}

// Every reading of one property of one member gives the same copy, so they share a trail.
static Trail trail_of_copy(Spot access, Table *known) {
    if (is(access.node, N_CALL)) {
        return trail_of_slot(access);
    }
    Arena *arena = access.judge->arena;
    const char *key = arena_printf(
        arena, "%s%s", address_key(arena, member_of(access.judge, receiver_of(access.node))),
        name_of(access.node));
    if (!table_get(known, key)) {
        Trail trail = trail_of_slot(access);
        table_add(arena, known, key, arena_copy(arena, &trail, sizeof trail));
    }
    return *(const Trail *)table_get(known, key);
}

// Copies are left out if there is no table for their trails.
static void add_making(Pointers *makings, Spot spot, Table *copies) {
    Judge *judge = spot.judge;
    Making making = {.kind = native_made_by(judge, spot.node), .spot = spot, .origin = spot};
    making.is_copy = !making.kind;
    making.kind = making.kind || !copies ? making.kind : native_copied_by(judge, spot.node);
    if (making.kind && !(making.is_copy && gives_what_was_set(judge, spot.node))) {
        making.trail = making.is_copy ? trail_of_copy(spot, copies) : trail_of(spot, false);
        PUSH(judge->arena, makings, arena_copy(judge->arena, &making, sizeof making));
    }
}

static void add_own_makings(Pointers *makings, Judge *judge, const TypePart *part, Table *copies) {
    for (const Node *node = part->node + 1; contains(part->node, node);
         node += is(node, N_CLASS) ? node->size : 1) {
        if (is(node, N_NEW) || is(node, N_CALL) || is(node, N_MEMBER)) {
            add_making(makings, (Spot){judge, node}, copies);
        }
    }
}

bool only_hands_on(const Making *making) {
    bool is_kept = making->is_copy || making->trail.is_lost;
    EACH(keep, &making->trail.keeps) {
        is_kept |= keep->member != NULL;
    }
    return !is_kept;
}

// As in "kept = Ensure(kept)", where the function may return what it was given.
static bool is_given_its_last_result(Spot made, Spot call) {
    const Node *function = function_around(made.node);
    const char *kept = is(call.node, N_CALL) ? name_of(destination_of(call.node)) : NULL;
    Nodes results = kept && function ? returns_of(made.judge->arena, function) : (Nodes){0};
    EACH(result, &results) {
        const Node *value = unwrap(*result);
        value = is(value, N_CHOICE)   ? child(value, R_CONSEQUENCE)
                : is(value, N_BINARY) ? child(value, R_LEFT)
                                      : value;
        const Node *parameter = bind(made.judge, value).local;
        if (is_parameter(parameter) &&
            same(name_of(
                     argument_named(call.node, place_of_parameter(parameter), name_of(parameter))),
                 kept)) {
            return true;
        }
    }
    return false;
}

static void hand_on(Table *makings, Table *seen, const Making *from, int depth) {
    Arena *arena = from->spot.judge->arena;
    if (depth == MAX_HANDINGS || !only_hands_on(from) ||
        (from->trail.handed.count && gates_of(from->spot).fills_a_cache)) {
        return;
    }
    EACH(receiver, &from->trail.handed) {
        if (table_add_once(arena, seen, addresses_key(arena, receiver->node, from->kind))) {
            Making *making = arena_copy(arena, from, sizeof *from);
            making->spot = *receiver;
            making->is_reused |= is_given_its_last_result(from->spot, *receiver);
            making->is_wrapped = from->trail.hands_wrapped;
            making->trail = trail_of(*receiver, making->is_wrapped);
            file_for_judging(makings, making->spot, making->origin, making);
            hand_on(makings, seen, making, depth + 1);
        }
    }
}

static const Table *handed_makings(const Program *program) {
    Codebase *codebase = codebase_of(program);
    if (!codebase->makings) {
        codebase->makings = NEW(program->arena, Table);
        Declarations parts = parts_with_words(codebase, NATIVE_WORDS, false);
        Pointers makings = {0};
        Table seen = {0};
        EACH(each, &parts) {
            add_own_makings(&makings, each->judge, each->part, NULL);
        }
        EACH(making, &makings) {
            hand_on(codebase->makings, &seen, *making, 0);
        }
    }
    return codebase->makings;
}

Pointers makings_in(Judge *judge) {
    Pointers makings = filed_for(judge, handed_makings(judge->program));
    EACH(part, &judge->class->parts) {
        if (!is_engine_part(*part)) {
            add_own_makings(&makings, judge_of_part(judge->program, *part), *part, &(Table){0});
        }
    }
    return makings;
}

// Of a creation whose first two arguments are written as numbers. Otherwise 0.
static long long pixels_of(const Node *creation) {
    long long pixels = 1;
    for (size_t i = 0; i < 2; i++) {
        const Node *side = argument_of(creation, i);
        long long length = is(side, N_OTHER) ? strtoll(side->source, NULL, 10) : 0;
        pixels *= MAX(0, MIN(length, LARGE_PIXELS));
    }
    return pixels;
}

bool is_heavy(const Making *making) {
    const Node *origin = making->origin.node;
    bool starts_blank = is(origin, N_NEW) ? !same(name_of(origin), "WebCamTexture")
                                          : one_of(name_of(origin), "Create Instantiate");
    return !making->is_copy && is_bulky(making->kind) &&
           (!starts_blank || outlives_release(making->kind) || pixels_of(origin) >= LARGE_PIXELS ||
            mentions(arguments_of(origin), "Screen") ||
            mentions(short_code(code_around(origin)), PICTURE_FILLERS));
}
