// The ways into the game that classes and prefabs share: being placed, and being made by code.
#include "csharp/lifetime/subjects.h"

const Blind *blind_spots(Program *program) {
    Lifetimes *lifetimes = lifetimes_of(program);
    if (!lifetimes->blind) {
        Blind *blind = NEW(program->arena, Blind);
        blind->unread = scenes_of(program)->unread;
        bool names_its_bundles = false;
        EACH(file, &program->project->files) {
            names_its_bundles |= file->in_bundle;
            if (!blind->unread && file->kind == FILE_PREFAB && !file->third_party &&
                layout_of(layouts_of(program->project), file)->is_unread && !is_sample(file)) {
                blind->unread = file;
            }
        }
        Pointers files = files_with_any_word(program, "prefab AssetBundle");
        EACH(file, &files) {
            UnityFile *own = ((UnityFile *)*file)->third_party ? NULL : *file;
            program_load(program, &(Pointers){file, own != NULL});
            const Script *script = own ? own->script : NULL;
            blind->loads_by_path |=
                script && script->text &&
                (strstr(script->text, ".prefab\"") ||
                 (!names_its_bundles && strstr(script->text, "AssetBundle.Load")));
        }
        lifetimes->blind = blind;
    }
    return lifetimes->blind;
}

// A project may be nothing but a library and its demo.
bool is_part_of_game(Program *program, const UnityFile *file) {
    return !is_sample(file) || scenes_of(program)->has_only_samples;
}

void add_way(Program *program, Subject *subject, Way way) {
    PUSH(program->arena, &subject->ways, way);
}

void set_unplaced(Subject *subject, const char *doubt) {
    subject->presence.is_used = subject->presence.is_unplaced = true;
    subject->presence.doubt = (Evidence){.clause = doubt};
}

void set_lasting(Subject *subject, const char *why) {
    subject->presence.is_used = subject->presence.is_kept = true;
    subject->presence.lasting = (Evidence){.clause = why};
}

// Whether what is made becomes the one instance of the class that makes it.
static bool fills_instance_slot(Spot site) {
    return is_instance_slot(site.judge, site.judge->class,
                            bind(site.judge, destination_of(site.node)).member);
}

static Evidence end_by_maker(Spot site) {
    bool is_related = false;
    Evidence end = evidence_at("is destroyed by", destruction_by_maker(site, &is_related));
    end.is_doubtful = !is_related;
    return end;
}

// What a static member makes for itself goes with whichever scene is open, and is made again.
void add_making(Program *program, Subject *subject, Spot site, const char *verb, Way way) {
    Timing timing = timing_of(site);
    Evidence made = evidence_at(verb, site);
    void *game = NULL;
    bool is_detached = way.is_detached;
    bool is_unity_object = subject->file || is_ever_component(subject->class);
    made.is_doubtful = timing.is_doubtful;
    timing.pace = timing.is_aside ? PACE_ONCE : timing.pace;
    // Nothing destroys a plain object, so there is no other sign that it comes and goes.
    if (timing.is_presumed && !timing.is_aside && !is_unity_object) {
        timing.pace = PACE_ONCE;
        way.doubt = made;
    }
    if (timing.pace == PACE_OFTEN && is_unity_object && fills_instance_slot(site)) {
        timing.pace = PACE_WHEN_EMPTY;
        timing.starters = in_static_member(site.node) ? (Pointers){&game, 1} : timing.starters;
    }
    Evidence end = is_unity_object && timing.pace == PACE_OFTEN
                       ? first_of(end_by_maker(site), way.destroyed)
                       : made;
    EACH(starter, &timing.starters) {
        way.from = class_subject(program, *starter, true);
        way.made = made;
        way.is_detached = is_detached || (is_unity_object && !may_be_component(*starter));
        way.remade = timing.pace == PACE_WHEN_EMPTY && is_unity_object ? made : (Evidence){0};
        way.repeated = timing.pace == PACE_OFTEN ? made : (Evidence){0};
        way.destroyed = timing.pace == PACE_OFTEN ? end : (Evidence){0};
        if (!*starter && is_unity_object) {
            way.with_any_scene = made;
        }
        add_way(program, subject, way);
    }
}

void add_spawn(Program *program, Subject *subject, const Spawn *spawn) {
    Spot call = spawn->call;
    const Node *receiver = receiver_of(call.node);
    if (spawn->adds_component && receiver && is_component_itself(call.judge, receiver)) {
        add_way(program, subject,
                (Way){class_subject(program, call.judge->class, true),
                      .made = evidence_at("is added by", call)});
        return;
    }
    Way way = {.kept = is_kept_as_made(call) ? evidence_at("is kept across scenes by", call)
                                             : (Evidence){0}};
    // A helper that is handed the prefab may destroy the instance too.
    Evidence end = call.node == spawn->asked_at.node ? (Evidence){0} : end_by_maker(call);
    way.destroyed = end.is_doubtful ? way.destroyed : end;
    size_t arguments = child_count(arguments_of(call.node));
    way.is_detached =
        (arguments == 1 || (arguments == 3 && mentions(call.node, "Quaternion rotation"))) &&
        !mentions(member_around(call.node), "SetParent parent");
    add_making(program, subject, spawn->asked_at,
               spawn->adds_component ? "is added by" : "is spawned by", way);
}

size_t add_spawns_of_class(Program *program, Subject *subject, const Class *class, bool is_placed) {
    size_t before = subject->ways.count;
    EACH(part, &class->parts) {
        const Class *type = (*part)->whole;
        const Pointers *spawns =
            *part == type->parts.items[0] ? spawns_of_class(program, type) : &(Pointers){0};
        EACH(each, spawns) {
            const Spawn *spawn = *each;
            bool only_gets = is_placed && (same(name_of(spawn->call.node), "GetOrAddComponent") ||
                                           fills_instance_slot(spawn->call));
            if (!spawn->adds_component ||
                (subject->class && !only_gets && (type == class || (*part)->arity))) {
                add_spawn(program, subject, spawn);
            }
        }
    }
    return subject->ways.count - before;
}

bool add_placements(Program *program, Subject *subject, const UnityFile *what) {
    const Pointers *residents =
        table_all(&layouts_of(program->project)->residents_by_path, what->path);
    EACH(each, residents) {
        const Resident *resident = *each;
        Spot keeper = {0};
        Survival survival = survival_of(program, resident->file, resident->id, &keeper);
        Way way = {.from = file_subject(program, resident->file)};
        if (survival == SURVIVES) {
            way.kept = evidence_at("is kept across scenes by", keeper);
        } else if (survival == MAY_SURVIVE) {
            way.kept = way.with_any_scene = evidence_at("may be kept across scenes by", keeper);
        }
        add_way(program, subject, way);
        Pointers copies = spawns_of_resident(program, resident);
        EACH(spawn, &copies) {
            add_spawn(program, subject, *spawn);
        }
    }
    return residents->count;
}

// Destroy(this) takes the component, and leaves its GameObject.
Evidence end_of_class(Program *program, Class *class, bool of_game_object) {
    Spot own = endings_of_class(program, class)->destroys_itself;
    bool counts = own.node && !(of_game_object && is(argument_of(own.node, 0), N_THIS));
    Evidence end = evidence_at("is destroyed by",
                               counts ? own : destruction_of(program, class, of_game_object));
    // A variable of a class that is on many prefabs may never refer to this one.
    const char *path = class->parts.items[0]->script->path;
    end.is_doubtful = !counts && of_game_object &&
                      table_all(&layouts_of(program->project)->residents_by_path, path)->count > 1;
    return end;
}

void explore(Program *program, Subject *subject) {
    const Scenes *scenes = scenes_of(program);
    if (subject->is_family) {
        explore_family(program, subject);
    } else if (subject->class && is_ever_component(subject->class)) {
        explore_component(program, subject);
    } else if (subject->class) {
        explore_plain_class(program, subject);
    } else if (!subject->file) {
        set_lasting(subject, "is made as the game starts");
    } else if (subject->file->kind == FILE_PREFAB) {
        explore_prefab(program, subject);
    } else if (subject->file->kind == FILE_SCENE) {
        size_t place = place_of_scene(scenes, subject->file);
        subject->presence.is_used = has_scene(scenes->used, place);
        add_scene(subject->presence.homes, place);
    } else if (is_part_of_game(program, subject->file)) {
        set_lasting(subject, "is in an asset");
    }
}
