#include "csharp/lifetime/lifetimes.h"

Lifetimes *lifetimes_of(Program *program) {
    if (!program->cache->lifetimes) {
        program->cache->lifetimes = NEW(program->arena, Lifetimes);
        program->cache->lifetimes->program = program->cache->first;
    }
    return program->cache->lifetimes;
}

Evidence evidence_at(const char *verb, Spot site) {
    if (!site.node) {
        return (Evidence){0};
    }
    const char *path = part_around(site.judge, site.node)->script->path;
    return (Evidence){arena_printf(site.judge->arena, "%s%s%s:%u", verb, *verb ? " " : "",
                                   file_name(path), (unsigned)site.node->line),
                      path, site.node->line, false};
}

bool is_sample(const UnityFile *file) {
    Arena passing = {0};
    char *folder = folder_of(&passing, file->inner);
    bool found = has_word(folder, "Sample Samples Example Examples Demo Demos Test Tests");
    folder = lower_case(&passing, file->inner);
    for (char *end = NULL; (end = strchr(folder, '/')); folder = end + 1) {
        *end = '\0';
        found |=
            one_of(folder, "sample *samples example *examples examples* demo demos test tests");
    }
    arena_free(&passing);
    return found;
}

bool is_in_the_game(const Class *class) {
    return !scenes_of(class->program)->all.count ||
           presence_of(class->program, first_form_of(class), false)->is_used ||
           presence_of(class->program, first_form_of(class), true)->is_used;
}

static void cite(Arena *arena, Lifetime *lifetime, Evidence evidence, const char *message) {
    if (evidence.path) {
        PUSH(arena, &lifetime->related, (Related){evidence.path, evidence.line, message});
    }
}

static Lifetime shown_by(Arena *arena, const Class *class, Fate fate, Evidence evidence) {
    Lifetime lifetime = {.fate = fate,
                         .evidence = arena_printf(arena, "%s %s.", class->name, evidence.clause)};
    cite(arena, &lifetime, evidence, lifetime.evidence);
    return lifetime;
}

static Lifetime made_and_destroyed(Arena *arena, const Class *class, Evidence made,
                                   Evidence ended) {
    Lifetime lifetime = shown_by(arena, class, FATE_REPEATED, made);
    if (!same(made.clause, ended.clause) && !starts_with(ended.clause, MADE_BY)) {
        lifetime.evidence =
            arena_printf(arena, "%s %s, and %s.", class->name, made.clause, ended.clause);
        cite(arena, &lifetime, ended, arena_printf(arena, "%s %s.", class->name, ended.clause));
    }
    return lifetime;
}

// The lifetime that the shortest-lived of its scenes gives it.
static Lifetime lifetime_by_scenes(Program *program, const Class *class, const Presence *presence) {
    const Scenes *scenes = scenes_of(program);
    const SceneFate *worst = NULL;
    const UnityFile *home = NULL;
    for (size_t i = 0; i < scenes->all.count; i++) {
        const SceneFate *fate = has_scene(presence->homes, i) ? fate_of_scene(program, i) : NULL;
        if (fate && (!worst || fate->fate > worst->fate)) {
            worst = fate;
            home = scenes->all.items[i];
        }
    }
    if (!worst) {
        return (Lifetime){0};
    }
    Arena *arena = program->arena;
    Evidence made = presence->repeated.clause ? presence->repeated : presence->made;
    Lifetime lifetime = {.fate = worst->fate};
    lifetime.evidence =
        arena_printf(arena, "%s %s in %s, which %s.", class->name, made.clause ? made.clause : "is",
                     file_name(home->path), worst->evidence.clause);
    cite(arena, &lifetime, made, arena_printf(arena, "%s is made here.", class->name));
    cite(arena, &lifetime, worst->evidence,
         arena_printf(arena, "%s is %s here.", file_name(home->path),
                      worst->fate == FATE_LEFT_ONCE ? "unloaded" : "loaded"));
    return lifetime;
}

// Code that destroys some objects of a kind is taken to mean those that are spawned.
static Evidence early_end_of(const Presence *presence) {
    return presence->destroyed.is_doubtful && !presence->repeated.clause ? (Evidence){0}
                                                                         : presence->destroyed;
}

static bool may_any_scene_return(Program *program) {
    const Scenes *scenes = scenes_of(program);
    EACH_SCENE(place, scenes, scenes->used) {
        if (fate_of_scene(program, place)->fate >= FATE_UNKNOWN) {
            return true;
        }
    }
    return !scenes->all.count && scenes->loads.count;
}

static Lifetime judge_presence(Program *program, const Class *class, const Presence *presence) {
    Arena *arena = program->arena;
    bool in_samples = is_sample(class->parts.items[0]->script->file);
    if (!presence->is_used && !in_samples && !scenes_of(program)->all.count) {
        return shown_by(arena, class, FATE_UNKNOWN,
                        (Evidence){.clause = "may be in a scene that is not here"});
    }
    if (!presence->is_used) {
        return shown_by(
            arena, class, FATE_UNUSED,
            (Evidence){.clause = in_samples
                                     ? "is sample or test code that the game does not use"
                                     : "is in no scene of the game, and nothing there spawns it"});
    }
    if (presence->cycle_start.clause && !presence->cycle_start.is_doubtful) {
        return made_and_destroyed(arena, class, presence->cycle_start, presence->cycle_end);
    }
    Lifetime by_scenes = lifetime_by_scenes(program, class, presence);
    if (by_scenes.fate == FATE_REPEATED) {
        return by_scenes;
    }
    if (presence->repeated.clause) {
        bool may_go_unseen = !scenes_of(program)->all.count;
        return shown_by(arena, class, may_go_unseen ? FATE_REPEATED : FATE_UNKNOWN,
                        presence->repeated);
    }
    if (by_scenes.fate == FATE_UNKNOWN) {
        return by_scenes;
    }
    Evidence doubt = first_of(presence->doubt, early_end_of(presence));
    if (!doubt.clause && presence->with_any_scene.clause && may_any_scene_return(program)) {
        doubt = presence->with_any_scene;
    }
    if (doubt.clause) {
        Lifetime lifetime =
            shown_by(arena, class, FATE_UNKNOWN,
                     presence->is_unplaced ? first_of(presence->made, doubt) : doubt);
        lifetime.evidence = arena_printf(arena, "%.*s, so it is not known how often it goes.",
                                         (int)strlen(lifetime.evidence) - 1, lifetime.evidence);
        return lifetime;
    }
    if (by_scenes.fate) {
        return by_scenes;
    }
    Lifetime lifetime =
        shown_by(arena, class, FATE_PERMANENT, first_of(presence->made, presence->lasting));
    lifetime.evidence = arena_printf(arena, "%.*s, so it lasts as long as the game.",
                                     (int)strlen(lifetime.evidence) - 1, lifetime.evidence);
    return lifetime;
}

Lifetime lifetime_of(Program *program, const Class *class) {
    Class *first = first_form_of(class);
    Table *known = &lifetimes_of(program)->verdicts;
    const char *key = address_key(program->arena, first);
    Lifetime *lifetime = table_get(known, key);
    if (!lifetime) {
        bool is_only_a_base = first->is_abstract || first->parts.items[0]->arity ||
                              is(first->parts.items[0]->node, N_INTERFACE);
        const Presence *presence = presence_of(program, first, is_only_a_base);
        lifetime = NEW(program->arena, Lifetime);
        *lifetime = judge_presence(program, first, presence);
        lifetime->is_spawned = presence->repeated.clause;
        table_add(program->arena, known, key, lifetime);
    }
    return *lifetime;
}

// Whether the holder is on each prefab that the class is on, and the class is nowhere else.
static bool share_their_prefabs(Program *program, const Class *class, const Class *holder) {
    const Table *residents = &layouts_of(program->project)->residents_by_path;
    const Pointers *own = table_all(residents, class->parts.items[0]->script->path);
    const Pointers *held = table_all(residents, holder->parts.items[0]->script->path);
    Table files = {0};
    EACH(resident, held) {
        table_add_once(program->arena, &files, ((const Resident *)*resident)->file->path);
    }
    bool all = own->count && !spawns_of_class(program, class)->count;
    EACH(resident, own) {
        const UnityFile *file = ((const Resident *)*resident)->file;
        all = all && file->kind == FILE_PREFAB && table_get(&files, file->path) &&
              !spawns_of_resident(program, *resident).count;
    }
    return all;
}

// What is spawned again and again but never destroyed, as in a pool, still goes with its scene.
// In a scene without the holder, it has none to leak into, unless that one is permanent.
static bool share_their_scenes(Program *program, const Presence *own, const Presence *other) {
    if (other->is_kept || other->is_unplaced || early_end_of(own).clause) {
        return false;
    }
    bool meet = false;
    for (size_t i = 0; i < scenes_of(program)->all.count; i++) {
        if (has_scene(other->homes, i)) {
            meet |= has_scene(own->homes, i);
            if (fate_of_scene(program, i)->fate == FATE_PERMANENT) {
                return false;
            }
        }
    }
    return meet;
}

Outliving compare_lives(Program *program, const Class *class, const Class *holder,
                        const char **evidence) {
    Arena *arena = program->arena;
    Class *first = first_form_of(class);
    Class *first_holder = first_form_of(holder);
    const Presence *own = presence_of(program, first, true);
    const Presence *other = presence_of(program, first_holder, true);
    bool is_other_class = !derives_from(first, first_holder);
    if (is_other_class && share_their_prefabs(program, first, first_holder)) {
        *evidence = arena_printf(arena, "%s is on the same prefab as %s, so they go together.",
                                 class->name, holder->name);
        return GOES_WITH_IT;
    }
    if (is_other_class && share_their_scenes(program, own, other)) {
        *evidence = arena_printf(arena, "%s goes only with its scene, and %s goes with it.",
                                 class->name, holder->name);
        return GOES_WITH_IT;
    }
    bool holder_comes_and_goes =
        other->cycle_start.clause || (other->repeated.clause && !other->is_kept);
    bool goes_early = (own->destroyed.clause && !own->destroyed.is_doubtful) ||
                      (own->repeated.clause && own->is_unplaced);
    if (!holder_comes_and_goes && (goes_early || (other->is_kept && !other->repeated.clause) ||
                                   is_made_once(lifetime_of(program, holder).fate))) {
        return OUTLIVES_IT;
    }
    *evidence = arena_printf(arena, "It is not known whether %s outlives it.", holder->name);
    return MAY_OUTLIVE_IT;
}
