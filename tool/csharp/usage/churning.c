#include "csharp/usage/churning.h"

#include "csharp/lifetime/spawns.h"
#include "csharp/usage/pools.h"
#include "unity/layout.h"

// What a prefab's file has for a particle system whose Stop Action is Destroy.
#define DESTROYS_WHEN_STOPPED "\n  stopAction: 2"

enum {
    MAX_PREFABS = 8,
    MAX_VARIANTS = 8,
};

// In order of how soon it is likely to come.
typedef enum Ending {
    ENDING_NONE,
    ENDING_SOMETIME,
    ENDING_BY_ITSELF,
    ENDING_IN_PLAY, // in a frame's update, or at a contact
    ENDING_TIMED,
    ENDING_AT_CONTACT, // or by either of those, as a projectile does
} Ending;

typedef struct End {
    Ending ending;
    Spot call;
} End;

// A child that destroys itself does not end the whole. A variant's root is an instance of its base.
static void add_classes_at_root(Program *program, const UnityFile *file, Pointers *classes,
                                int depth) {
    const Layout *layout = layout_of(layouts_of(program->project), file);
    bool has_met_base = false;
    EACH(resident, &layout->residents) {
        if (attached_to(layout, game_object_of(layout, resident->id))) {
            continue;
        }
        Class *class = attached_class(program, resident->what);
        if (class) {
            PUSH(program->arena, classes, class);
        } else if (resident->what->kind == FILE_PREFAB && !has_met_base && depth < MAX_VARIANTS) {
            has_met_base = true;
            add_classes_at_root(program, resident->what, classes, depth + 1);
        }
    }
}

static Pointers classes_made_by(const Instantiation *spawn, const Trail *trail) {
    Pointers classes = {0};
    const Node *whole = same(name_of(spawn->original), "gameObject") && receiver_of(spawn->original)
                            ? receiver_of(spawn->original)
                            : spawn->original;
    add_class(spawn->judge, &classes, type_of(spawn->judge, whole).class);
    add_classes_on_trail(&classes, trail);
    for (size_t i = 0; i < spawn->prefabs.count && i < MAX_PREFABS; i++) {
        add_classes_at_root(spawn->judge->program, spawn->prefabs.items[i], &classes, 0);
    }
    return classes;
}

static void add_instantiations(Codebase *codebase, const char *name) {
    Arena *arena = codebase->program->arena;
    const Spots *spots = spots_named(codebase->program, name);
    EACH(spot, spots) {
        Spot call = {spot->judge, parent_of(spot->node)};
        // An AssetReference instantiates itself.
        const Node *original =
            receiver_of(call.node) &&
                    (is(receiver_of(call.node), N_ELEMENT) ||
                     one_of(type_of(call.judge, receiver_of(call.node)).name, ASSET_REFERENCES))
                ? receiver_of(call.node)
                : argument_of(call.node, 0);
        if (spot->node->role == R_FUNCTION && original && !native_made_by(call.judge, call.node)) {
            Instantiation *spawn = NEW(arena, Instantiation);
            *spawn = (Instantiation){call.judge, call.node, original,
                                     prefabs_given_by(call.judge, original)};
            PUSH(arena, &codebase->instantiations, spawn);
            file_for_judging(codebase->spawns, call, call, spawn);
        }
    }
}

const Pointers *all_instantiations(const Program *program) {
    Codebase *codebase = codebase_of(program);
    if (!codebase->spawns) {
        codebase->spawns = NEW(program->arena, Table);
        add_instantiations(codebase, "Instantiate");
        add_instantiations(codebase, "InstantiateAsync");
    }
    return &codebase->instantiations;
}

Pointers instantiations_in(const Judge *judge) {
    all_instantiations(judge->program);
    return filed_for(judge, codebase_of(judge->program)->spawns);
}

// A pool's makers are left out: it is their takes that happen often.
Frequency frequency_of_spawning(const Class *class) {
    Codebase *codebase = codebase_of(class->program);
    Arena *arena = class->program->arena;
    if (!codebase->spawn_frequencies) {
        codebase->spawn_frequencies = NEW(arena, Table);
        const Pointers *spawns = all_instantiations(codebase->program);
        EACH(each, spawns) {
            const Instantiation *spawn = *each;
            Spot call = {spawn->judge, spawn->call};
            if (is_pool_business(class->program, call.node)) {
                continue;
            }
            Frequency frequency = frequency_of(call, IN_THE_GAME);
            Trail trail = trail_of(call, false);
            Pointers classes = classes_made_by(spawn, &trail);
            EACH(made, &classes) {
                Frequency *known = table_get(codebase->spawn_frequencies, class_key(*made));
                if (!known) {
                    table_add(arena, codebase->spawn_frequencies, class_key(*made),
                              arena_copy(arena, &frequency, sizeof frequency));
                } else if (is_busier(frequency, *known)) {
                    *known = frequency;
                }
            }
        }
    }
    const Frequency *frequency = table_get(codebase->spawn_frequencies, class_key(class));
    return frequency ? *frequency : (Frequency){0};
}

// Whether an earlier statement of its block waits for some time.
static bool follows_a_delay(const Node *call) {
    const Node *statement = parent_of(call);
    const Node *block = short_code(parent_of(statement));
    EACH_CHILD(each, block) {
        if (each < statement && (is(each, N_YIELD) || is(each + 1, N_AWAIT)) &&
            mentions(each, DELAYS)) {
            return true;
        }
    }
    return false;
}

static void consider_end(End *end, Spot call, bool by_itself) {
    Frequency frequency = frequency_of_code(call, IN_THE_GAME);
    const char *start = name_of(member_around(frequency.cause.node));
    const Node *code = short_code(code_around(call.node));
    bool is_delayed = argument_of(call.node, 1) || (!by_itself && follows_a_delay(call.node)) ||
                      (by_itself && frequency.rate == RATE_ONCE &&
                       (mentions(code, DELAYS " " FRAME_TIMES) ||
                        mentions(short_code(member_around(frequency.cause.node)), "Invoke")));
    // A singleton destroys its doubles as they wake.
    Ending ending = frequency.rate == RATE_NEVER                   ? ENDING_NONE
                    : by_itself && one_of(start, CONTACT_MESSAGES) ? ENDING_AT_CONTACT
                    : is_delayed                                   ? ENDING_TIMED
                    : frequency.rate == RATE_OFTEN                 ? ENDING_IN_PLAY

                    : !by_itself                              ? ENDING_SOMETIME
                    : runs_only_from(call, "Awake OnDestroy") ? ENDING_NONE
                                                              : ENDING_BY_ITSELF;
    if (ending > end->ending) {
        *end = (End){ending, call};
    }
}

static End own_end_of(Class *class) {
    Codebase *codebase = codebase_of(class->program);
    End *end = table_get(&codebase->own_ends, class_key(class));
    if (!end) {
        end = NEW(class->program->arena, End);
        table_add(class->program->arena, &codebase->own_ends, class_key(class), end);
        Judge *judge = judge_of_part(class->program, class->parts.items[0]);
        EACH_IN_CLASS(call, judge, calls) {
            if (destroys_itself(judge, *call)) {
                consider_end(end, (Spot){judge, *call}, true);
            }
        }
    }
    return *end;
}

static bool ends_with_its_particles(const Program *program, const UnityFile *prefab) {
    Table *known = &codebase_of(program)->particle_ends;
    if (!table_get(known, prefab->path)) {
        FileBytes text = {0};
        bool ends = !read_text(project_path(program->arena, program->project, prefab->path),
                               MAX_ASSET_BYTES, &text)
                         .cause &&
                    find_text(text.bytes, text.size, DESTROYS_WHEN_STOPPED);
        free(text.bytes);
        table_add(program->arena, known, prefab->path, ends ? "yes" : "");
    }
    return *(const char *)table_get(known, prefab->path);
}

static End end_of_spawn(const Instantiation *spawn, const Trail *trail) {
    End end = {0};
    EACH(call, &trail->ends) {
        consider_end(&end, *call, false);
    }
    Pointers classes = classes_made_by(spawn, trail);
    EACH(class, &classes) {
        End own = own_end_of(*class);
        end = own.ending > end.ending ? own : end;
    }
    for (size_t i = 0; i < spawn->prefabs.count && i < MAX_PREFABS; i++) {
        if (end.ending < ENDING_TIMED &&
            ends_with_its_particles(spawn->judge->program, spawn->prefabs.items[i])) {
            end = (End){ENDING_TIMED, {0}};
        }
    }
    return end;
}

// A list is rebuilt by destroying the children of the object that it is made under.
static End end_among_children(const Instantiation *spawn) {
    End end = {0};
    const Node *parent = last_child(last_child(arguments_of(spawn->call)));
    const Node *code = short_code(member_around(spawn->call));
    Pointers uses =
        named_within(spawn->judge, parent == spawn->original ? NULL : code, name_of(parent));
    EACH(use, &uses) {
        const Node *loop = *use;
        while (contains(code, loop) && !is(loop, N_FOREACH) && !is(loop, N_LOOP)) {
            loop = parent_of(loop);
        }
        const Node *searched = contains(code, loop) && !contains(loop, spawn->call) ? loop : NULL;
        EACH_WITHIN(each, searched) {
            if (is(each, N_CALL) && one_of(name_of(each), DESTROYERS)) {
                consider_end(&end, (Spot){spawn->judge, each}, false);
                return end;
            }
        }
    }
    return end;
}

// As an enemy does when it leaves an explosion behind.
static bool ends_its_own_object(Spot spawn) {
    const Node *code = short_code(code_around(spawn.node));
    EACH_WITHIN(each, code) {
        if (destroys_itself(spawn.judge, each) && !are_alternatives(each, spawn.node)) {
            return true;
        }
    }
    return false;
}

static bool is_placed_in_the_world(const Node *call, const Trail *trail) {
    const Node *third = argument_of(call, 2);
    bool found =
        third && !starts_with(third->source, "true") && !starts_with(third->source, "false");
    EACH(access, &trail->accesses) {
        found |= code_around(access->node) == code_around(call) &&
                 one_of(name_of(access->node), PLACINGS);
    }
    return found;
}

// By the code that makes it, or by the script that ends it.
static bool is_launched(const Trail *trail, End end) {
    bool found = end.call.node && destroys_itself(end.call.judge, end.call.node) &&
                 mentions(short_code(part_around(end.call.judge, end.call.node)->node), LAUNCHES);
    EACH(access, &trail->accesses) {
        found |= one_of(name_of(access->node), LAUNCHES);
    }
    return found;
}

static Severity severity_of(Frequency frequency, Ending ending, bool is_placed, bool flies) {
    if (frequency.rate == RATE_OFTEN) {
        return !frequency.doubts || (frequency.doubts == 1 && ending >= ENDING_TIMED)
                   ? SEVERITY_ERROR
               : ending >= ENDING_BY_ITSELF && is_placed ? SEVERITY_WARNING
                                                         : SEVERITY_NOTE;
    }
    // A shot is hot however it is fired.
    return is_placed && (ending == ENDING_AT_CONTACT || (flies && ending >= ENDING_IN_PLAY))
               ? SEVERITY_WARNING
               : SEVERITY_NOTE;
}

bool find_churn(const Instantiation *spawn, Churn *churn) {
    Judge *judge = spawn->judge;
    Spot call = {judge, spawn->call};
    if (is_pool_business(judge->program, call.node)) {
        return false;
    }
    Frequency frequency = frequency_of(call, IN_THE_GAME);
    if (frequency.rate < RATE_ONCE) {
        return false;
    }
    bool is_at_each_spawn = frequency.rate == RATE_ONCE || ends_its_own_object(call);
    if (is_at_each_spawn) {
        Frequency owner =
            frequency_of_spawning(frequency.rate == RATE_ONCE ? frequency.owner : judge->class);
        owner.doubts = MAX(owner.doubts, 2);
        frequency = frequency.rate == RATE_ONCE || owner.rate != RATE_NEVER ? owner : frequency;
        if (owner.rate == RATE_NEVER && frequency.rate == RATE_OFTEN) {
            frequency.rate = RATE_ON_EVENTS;
            frequency.when = "as its maker goes";
        }
    }
    Trail trail = trail_of(call, false);
    End end = end_of_spawn(spawn, &trail);
    end = end.ending ? end : end_among_children(spawn);
    // What is made for each spawn, and is not short-lived, is a part of what is spawned.
    if (frequency.rate < RATE_UNKNOWN || !end.ending ||
        (end.ending < ENDING_TIMED && (frequency.rate < RATE_OFTEN || is_at_each_spawn) &&
         !(end.ending == ENDING_IN_PLAY && !is_at_each_spawn))) {
        return false;
    }
    const UnityFile *prefab = spawn->prefabs.count == 1 ? spawn->prefabs.items[0] : NULL;
    *churn = (Churn){severity_of(frequency, end.ending, is_placed_in_the_world(call.node, &trail),
                                 is_launched(&trail, end)),
                     frequency, end.call,
                     prefab ? path_stem(judge->arena, prefab->path)
                            : spell(judge->arena, spawn->original)};
    return true;
}
