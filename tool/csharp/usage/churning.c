#include "csharp/usage/churning.h"

#include "csharp/analysis/known_objects.h"
#include "unity/layout.h"

// What a prefab's file has for a particle system whose Stop Action is Destroy.
#define DESTROYS_WHEN_STOPPED "\n  stopAction: 2"

enum {
    MAX_PREFABS = 8,
    SLOW_ROUND = 2, // in seconds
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
    bool is_guessed; // it is that of one among many prefabs, as a table of assets gives
} End;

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
        *end = (End){ending, call, false};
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

static End end_of_spawn(const Instantiation *spawn) {
    End end = {0};
    EACH(call, &spawn->trail.ends) {
        consider_end(&end, *call, false);
    }
    bool is_one_of_many = spawn->prefabs.count > MAX_PREFABS;
    for (size_t i = 0; i < spawn->classes.count; i++) {
        End own = own_end_of(spawn->classes.items[i]);
        own.is_guessed = is_one_of_many && i >= spawn->named_classes;
        end = own.ending > end.ending ? own : end;
    }
    for (size_t i = 0; i < spawn->prefabs.count && i < MAX_PREFABS; i++) {
        if (end.ending < ENDING_TIMED &&
            ends_with_its_particles(spawn->call.judge->program, spawn->prefabs.items[i])) {
            end = (End){ENDING_TIMED, {0}, is_one_of_many};
        }
    }
    return end;
}

// A list is rebuilt by destroying the children of the object that it is made under.
static End end_among_children(const Instantiation *spawn) {
    End end = {0};
    const Node *parent = last_child(last_child(arguments_of(spawn->call.node)));
    const Node *code = short_code(member_around(spawn->call.node));
    Pointers uses =
        named_within(spawn->call.judge, parent == argument_of(spawn->call.node, 0) ? NULL : code,
                     name_of(parent));
    EACH(use, &uses) {
        const Node *loop = *use;
        while (contains(code, loop) && !is(loop, N_FOREACH) && !is(loop, N_LOOP)) {
            loop = parent_of(loop);
        }
        const Node *searched =
            contains(code, loop) && !contains(loop, spawn->call.node) ? loop : NULL;
        EACH_WITHIN(each, searched) {
            if (is(each, N_CALL) && one_of(name_of(each), DESTROYERS)) {
                consider_end(&end, (Spot){spawn->call.judge, each}, false);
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

static bool is_placed_in_the_world(const Instantiation *spawn) {
    const Node *third = spawn->original.node ? argument_of(spawn->call.node, 2) : NULL;
    bool found = third && !is_literal(third, "true") && !is_literal(third, "false");
    EACH(access, &spawn->trail.accesses) {
        const Node *code = code_around(access->node);
        found |=
            (code == code_around(spawn->call.node) || code == code_around(spawn->asked_at.node)) &&
            one_of(name_of(access->node), PLACINGS);
    }
    return found;
}

static bool ends_itself(End end) {
    return end.call.node && destroys_itself(end.call.judge, end.call.node);
}

// By the code that makes it, or by the script that ends it.
static bool is_launched(const Trail *trail, End end) {
    const Node *script =
        ends_itself(end) ? short_code(part_around(end.call.judge, end.call.node)->node) : NULL;
    bool found = mentions(script, LAUNCHES);
    EACH_WITHIN(each, script) {
        found |= is(each, N_ASSIGN) && same(each->text, "+=") &&
                 same(name_of(child(each, R_LEFT)), "position");
    }
    EACH(access, &trail->accesses) {
        found |= one_of(name_of(access->node), LAUNCHES);
    }
    return found;
}

static Severity severity_of(const Instantiation *spawn, Frequency frequency, End end) {
    bool is_often = frequency.rate == RATE_OFTEN;
    if (is_often && (!frequency.doubts || (frequency.doubts == 1 && end.ending >= ENDING_TIMED))) {
        return end.is_guessed ? SEVERITY_WARNING : SEVERITY_ERROR;
    }
    // What is built in code is cheap, and is often a probe or a marker that goes at once.
    if (!spawn->original.node) {
        return is_often && end.ending >= ENDING_TIMED && !ends_itself(end) ? SEVERITY_WARNING
                                                                           : SEVERITY_NOTE;
    }
    // A shot is hot however it is fired.
    bool is_placed = is_placed_in_the_world(spawn);
    bool is_shot = end.ending >= ENDING_IN_PLAY && is_launched(&spawn->trail, end)
                       ? is_placed || ends_itself(end)
                       : end.ending == ENDING_AT_CONTACT && is_placed;
    return is_shot || (is_often && is_placed && end.ending >= ENDING_BY_ITSELF) ? SEVERITY_WARNING
                                                                                : SEVERITY_NOTE;
}

static bool copies_a_scriptable_object(const Instantiation *spawn) {
    Type type = type_of(spawn->original.judge, spawn->original.node);
    return type.class ? type.class->traits & TRAIT_ASSET : same(type.name, "ScriptableObject");
}

bool find_churn(const Instantiation *spawn, Churn *churn) {
    Spot call = spawn->asked_at;
    Judge *judge = call.judge;
    Frequency frequency = spawn->frequency;
    if (frequency.rate < RATE_ONCE || copies_a_scriptable_object(spawn)) {
        return false;
    }
    const Node *start = frequency.cause.node;
    if ((is(start, N_LOOP) || is(start, N_FOREACH)) && longest_delay_in(start) >= SLOW_ROUND) {
        frequency.doubts = MAX(frequency.doubts, TRIGGER_DOUBTS);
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
    End end = end_of_spawn(spawn);
    end = end.ending ? end : end_among_children(spawn);
    // What is made for each spawn, and is not short-lived, is a part of what is spawned.
    if (frequency.rate < RATE_UNKNOWN || !end.ending ||
        (end.ending < ENDING_TIMED && (frequency.rate < RATE_OFTEN || is_at_each_spawn) &&
         !(end.ending == ENDING_IN_PLAY && !is_at_each_spawn))) {
        return false;
    }
    const UnityFile *prefab = spawn->prefabs.count == 1 ? spawn->prefabs.items[0] : NULL;
    *churn = (Churn){severity_of(spawn, frequency, end), frequency, end.call,
                     prefab                 ? path_stem(judge->arena, prefab->path)
                     : spawn->original.node ? spell(judge->arena, spawn->original.node)
                                            : "A new GameObject",
                     end.is_guessed};
    return true;
}
