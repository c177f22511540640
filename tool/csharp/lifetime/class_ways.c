// How the objects of a class come into the game.
#include "csharp/lifetime/subjects.h"

#include "csharp/analysis/known.h"

// Where another script names it as a type argument or in a typeof, a library may make it.
static void add_mentions(Program *program, Subject *subject) {
    const Spots *sites = sites_named(program, subject->class->name);
    EACH(site, sites) {
        const Node *outer = parent_of(site->node);
        const Node *generic = is(parent_of(outer), N_GENERIC) ? parent_of(outer) : NULL;
        const Node *user = generic ? expression_ending_in(generic + 1) : outer;
        bool is_given = generic ? user->role == R_FUNCTION &&
                                      !one_of(name_of(generic), "GetComponent* TryGet* Find* *Of*")
                                : is(outer, N_OTHER) && starts_with(outer->source, "typeof");
        if (is_given && !derives_from(site->judge->class, subject->class)) {
            Class *class = in_static_member(site->node) ? NULL : site->judge->class;
            Way way = {.from = class_subject(program, class, true)};
            // [RequireComponent] adds it wherever the other class is.
            way.doubt =
                member_around(site->node) ? evidence_at("may be made by way of", *site) : way.doubt;
            add_way(program, subject, way);
        }
    }
}

static bool keeps_its_one_instance(Program *program, Class *class) {
    Judge *judge = judge_of(program, class);
    EACH(part, &class->parts) {
        EACH_CHILD(declaration, child((*part)->node, R_BODY)) {
            const Node *named =
                child_of_kind(child_of_kind(declaration, N_VARIABLES), N_DECLARATOR);
            const Member *slot = find_member(class, name_of(named ? named : declaration));
            if (is_instance_slot(judge, class, slot) &&
                (named || !returns_of(program->arena, declaration).count)) {
                return !cleanups_of(judge, slot->name)->count;
            }
        }
    }
    return false;
}

void explain_absence(Program *program, Subject *subject) {
    const Layouts *layouts = layouts_of(program->project);
    const UnityFile *script = subject->class->parts.items[0]->script->file;
    const UnityFile *unread = blind_spots(program)->unread;
    const Endings *endings = endings_of_class(program, subject->class);
    if (is_sample(script) ||
        (layouts->has_scenes && !unread && script->guid.text[0] && !script->meta_fault.cause)) {
        return;
    }
    if (endings->survival == SURVIVES) {
        subject->presence.is_used = subject->presence.is_kept = true;
        subject->presence.lasting = evidence_at("is kept across scenes by", endings->keeps_itself);
    } else if (!unread && !scenes_of(program)->loads.count && !subject->end.clause &&
               keeps_its_one_instance(program, subject->class)) {
        set_lasting(subject, "is a singleton, and nothing unloads a scene");
    } else {
        set_unplaced(subject,
                     unread ? arena_printf(program->arena,
                                           "may be in a file that could not be read, such as %s",
                                           file_name(unread->path))
                            : "is in no scene or prefab here");
    }
}

static bool has_way_from_another(const Subject *subject) {
    EACH(way, &subject->ways) {
        if (!way->from->class || !derives_from(subject->class, way->from->class)) {
            return true;
        }
    }
    return false;
}

void explore_component(Program *program, Subject *subject) {
    Class *class = subject->class;
    if (class->traits & TRAIT_SINGLETON) {
        set_lasting(subject, "is one of ViewSystem's singletons");
        return;
    }
    subject->end = end_of_class(program, class, false);
    bool is_placed = false;
    for (size_t i = 0; i < class->own_parts; i++) {
        UnityFile *script = class->parts.items[i]->script->file;
        const Class *attached = attached_class(program, script);
        if (attached && same(attached->name, class->name)) {
            is_placed |= add_placements(program, subject, script);
        }
    }
    size_t first_spawn = subject->ways.count;
    add_spawns_of_class(program, subject, class, is_placed);
    const Endings *endings = endings_of_class(program, class);
    for (size_t i = first_spawn; i < subject->ways.count && endings->survival == SURVIVES; i++) {
        subject->ways.items[i].kept =
            evidence_at("is kept across scenes by", endings->keeps_itself);
    }
    if (!is_placed && subject->ways.count == first_spawn) {
        add_mentions(program, subject);
    }
    if (!has_way_from_another(subject)) {
        explain_absence(program, subject);
    } else {
        subject->may_be_in_unread_scene = scenes_of(program)->unread;
    }
}

// `site` names the class. Gives the "new" that it is the type of, or that it stands for in "new()".
static const Node *creation_at(Spot site) {
    const Node *outer = parent_of(site.node);
    const Node *value = is(outer, N_VARIABLES)  ? initial_value(child_of_kind(outer, N_DECLARATOR))
                        : is(outer, N_PROPERTY) ? child(outer, R_VALUE)
                                                : outer;
    return is(value, N_NEW) && (value == outer || !child(value, R_TYPE)) ? value : NULL;
}

static const Node *call_with_type_argument(const Node *type) {
    const Node *generic = parent_of(parent_of(type));
    const Node *callee = is(generic, N_GENERIC) ? expression_ending_in(generic + 1) : NULL;
    return callee && callee->role == R_FUNCTION ? parent_of(callee) : NULL;
}

// What a container makes once lives as its installer does. "Bind<T>().FromInstance(x)" and the like
// make nothing.
static bool is_shared_by_container(const Node *call) {
    const Node *chain = call ? end_of_chain(call) : NULL;
    return one_of(name_of(call), CONTAINER_BINDERS) && mentions(chain, CONTAINER_SHARING) &&
           !mentions(chain, "From*");
}

void explore_plain_class(Program *program, Subject *subject) {
    Class *class = subject->class;
    if ((class->parts.items[0]->node->modifiers & M_STATIC) || (class->traits & TRAIT_ASSET)) {
        set_lasting(subject, class->traits & TRAIT_ASSET ? "is an asset" : "is static");
        return;
    }
    const Spots *sites = sites_named(program, class->name);
    EACH(site, sites) {
        const Node *creation = creation_at(*site);
        const Node *call = call_with_type_argument(site->node);
        bool is_product = call && product_of_factory(site->judge, call) == class;
        creation = is_product ? call : creation;
        if (is_shared_by_container(call) && !is(class->parts.items[0]->node, N_INTERFACE)) {
            add_making(program, subject, (Spot){site->judge, call}, "is registered by", (Way){0});
        }
        if (is_product || (creation && type_of(site->judge, creation).class == class)) {
            Spot made = {site->judge, creation};
            const Member *keeper = member_of(site->judge, destination_of(creation));
            bool is_kept = is_static(keeper) && timing_of(made).pace != PACE_OFTEN;
            add_making(program, subject, made, MADE_BY,
                       (Way){.kept = is_kept ? evidence_at("is kept in a static member by", made)
                                             : (Evidence){0}});
        }
    }
    if (!subject->ways.count && !class->is_abstract &&
        !is(class->parts.items[0]->node, N_INTERFACE) &&
        is_part_of_game(program, class->parts.items[0]->script->file)) {
        set_unplaced(subject, "is made in a way that cannot be followed");
    }
}

void explore_family(Program *program, Subject *subject) {
    Pointers family = family_of_class(program, subject->class);
    EACH(each, &family) {
        Class *class = *each;
        bool is_only_a_base =
            family.count > 1 && (class->is_abstract || class->parts.items[0]->arity);
        if (!is_only_a_base) {
            add_way(program, subject, (Way){.from = class_subject(program, class, false)});
        }
    }
}
