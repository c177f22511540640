// Spreads presence along the ways of the graph. A spawner may spawn what spawns it.
#include "csharp/lifetime/subjects.h"

static Subject *subject_for(Program *program, Subject wanted) {
    Table *known = &lifetimes_of(program)->subjects;
    const char *key = addresses_key(program->arena, wanted.class,
                                    wanted.is_family ? (void *)wanted.class : wanted.file);
    Subject *subject = table_get(known, key);
    if (!subject) {
        wanted.presence.homes = new_scene_set(program->arena, scenes_of(program));
        subject = arena_copy(program->arena, &wanted, sizeof wanted);
        table_add(program->arena, known, key, subject);
    }
    return subject;
}

Subject *class_subject(Program *program, Class *class, bool is_family) {
    return subject_for(program, (Subject){.class = class, .is_family = class && is_family});
}

Subject *file_subject(Program *program, UnityFile *file) {
    return subject_for(program, (Subject){.file = file});
}

// The first evidence of each kind stays, until there is surer.
static bool learn(Evidence *known, Evidence nearer, Evidence further) {
    bool is_news = is_surer(first_of(nearer, further), *known);
    if (is_news) {
        *known = first_of(nearer, further);
    }
    return is_news;
}

// Whether that told the presence anything new.
static bool follow(const Scenes *scenes, Subject *subject, const Way *way) {
    Presence *presence = &subject->presence;
    const Presence *from = &way->from->presence;
    Evidence none = {0};
    if (!from->is_used) {
        return false;
    }
    bool is_news = !presence->is_used;
    presence->is_used = true;
    if (way->kept.clause) {
        // Code that is handed a new one each time may also get rid of the old.
        is_news |= learn(&presence->doubt, from->destroyed.clause ? from->repeated : none, none);
        is_news |= learn(&presence->doubt, way->destroyed.clause ? way->repeated : none, none);
        is_news |= learn(&presence->with_any_scene, way->with_any_scene, none);
        is_news |= !presence->is_kept;
        presence->is_kept = true;
        return learn(&presence->lasting, way->kept, none) || is_news;
    }
    for (size_t i = 0; i < scenes->words; i++) {
        is_news |= (from->homes[i] & ~presence->homes[i]) != 0;
        presence->homes[i] |= from->homes[i];
    }
    bool is_kept = from->is_kept && !way->is_detached;
    is_news |= is_kept && !presence->is_kept;
    presence->is_kept |= is_kept;
    is_news |= from->is_unplaced && !presence->is_unplaced;
    presence->is_unplaced |= from->is_unplaced;
    // What is made once for each of many is repeated too, at its own site.
    Evidence inherited = from->repeated.clause && way->made.clause ? way->made : from->repeated;
    inherited.is_doubtful |= from->repeated.is_doubtful;
    Evidence repeated = first_of(way->repeated, inherited);
    Evidence again = first_of(repeated, first_of(way->remade, from->remade));
    Evidence end = first_of(subject->end, way->destroyed);
    Evidence with_maker =
        way->repeated.clause || way->remade.clause ? from->destroyed : from->cycle_end;
    if (!way->is_detached && is_surer(with_maker, end)) {
        end = with_maker;
        again = way->made.clause ? again : from->cycle_start;
    }
    again.is_doubtful |= end.is_doubtful;
    if (again.clause && end.clause && learn(&presence->cycle_start, again, none)) {
        presence->cycle_end = end;
        is_news = true;
    }
    is_news |= learn(&presence->lasting, none, from->lasting);
    is_news |= learn(&presence->with_any_scene, way->with_any_scene, from->with_any_scene);
    is_news |= learn(&presence->made, way->made, from->made);
    is_news |= learn(&presence->remade, way->remade, from->remade);
    is_news |= learn(&presence->repeated, repeated, none);
    is_news |=
        learn(&presence->destroyed, way->destroyed, way->is_detached ? none : from->destroyed);
    return learn(&presence->doubt, way->doubt, from->doubt) || is_news;
}

static void explore_subject(Vertex *vertex, void *user) {
    Program *program = user;
    Subject *subject = (Subject *)vertex;
    explore(program, subject);
    Presence *presence = &subject->presence;
    presence->destroyed = subject->end;
    if (presence->repeated.clause && subject->end.clause) {
        presence->cycle_start = presence->repeated;
        presence->cycle_end = subject->end;
    }
    EACH(way, &subject->ways) {
        PUSH(program->arena, &vertex->needs, way->from);
    }
}

static bool update_subject(Vertex *vertex, void *user) {
    Subject *subject = (Subject *)vertex;
    bool is_news = false;
    Presence *presence = &subject->presence;
    EACH(way, &subject->ways) {
        if (!way->from->presence.is_stray && way->from->presence.is_used) {
            is_news |= follow(scenes_of(user), subject, way) || presence->is_stray;
            presence->is_stray = false;
        }
    }
    // A prefab that may be left over says nothing of a class that is known to be elsewhere.
    EACH(way, &subject->ways) {
        if (way->from->presence.is_stray && (!presence->is_used || presence->is_stray)) {
            is_news |= follow(scenes_of(user), subject, way);
            presence->is_stray = true;
        }
    }
    if (subject->may_be_in_unread_scene && !presence->is_kept) {
        subject->may_be_in_unread_scene = false;
        explain_absence(user, subject);
        is_news = true;
    }
    return is_news;
}

// The game itself needs nothing, so it is never compared.
static int compare_subjects(const void *left, const void *right) {
    const Subject *pair[] = {*(void *const *)left, *(void *const *)right};
    const TypePart *a = pair[0]->class ? pair[0]->class->parts.items[0] : NULL;
    const TypePart *b = pair[1]->class ? pair[1]->class->parts.items[0] : NULL;
    int order = strcmp(a ? a->script->path : pair[0]->file->path,
                       b ? b->script->path : pair[1]->file->path);
    order = order || !a || !b ? order : COMPARE((uintptr_t)a->node, (uintptr_t)b->node);
    return order ? order : COMPARE(pair[0]->is_family, pair[1]->is_family);
}

const Presence *presence_of(Program *program, Class *class, bool family) {
    program = program->cache->first;
    Subject *subject = class_subject(program, class, family);
    settle(program->arena, &subject->vertex,
           &(Solver){explore_subject, update_subject, compare_subjects, program});
    return &subject->presence;
}
