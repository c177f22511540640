// Whether the project shows that an injected or found object outlasts the one that uses it.
#include "csharp/analysis/libraries.h"
#include "csharp/lifetime/lifetimes.h"

static bool is_permanent(Program *program, const Class *class) {
    return is_made_once(lifetime_of(program, class).fate);
}

// `site` names a class. Whether that is the type of a field which a static or permanent owner
// fills for itself.
static bool declares_a_lasting_field(Program *program, Spot site) {
    const Node *variables = parent_of(site.node);
    const Node *field = parent_of(variables);
    if (!is(variables, N_VARIABLES) || !is(field, N_FIELD) || has_attribute(field, INJECTIONS)) {
        return false;
    }
    const Member *member =
        find_member(site.judge->class, name_of(child_of_kind(variables, N_DECLARATOR)));
    Nodes values = member ? values_of(site.judge, binding_of(member), false) : (Nodes){0};
    EACH(value, &values) {
        if ((is(*value, N_NEW) || is(*value, N_CALL)) &&
            (is_static(member) || is_permanent(program, site.judge->class))) {
            return true;
        }
    }
    return false;
}

static bool lasts_for_good(Program *program, Class *class) {
    Table *known = &lifetimes_of(program)->services;
    const char *key = address_key(program->arena, class);
    bool *lasts = table_get(known, key);
    if (!lasts) {
        lasts = NEW(program->arena, bool);
        table_add(program->arena, known, key, lasts);
        *lasts = is_permanent(program, class);
        const Spots *sites =
            may_be_component(class) ? &(Spots){0} : sites_named(program, class->name);
        EACH(site, sites) {
            *lasts = *lasts || declares_a_lasting_field(program, *site);
        }
    }
    return *lasts;
}

Outliving compare_with_service(Program *program, const Class *class, Class *service) {
    if (service && lasts_for_good(program, service)) {
        return OUTLIVES_IT;
    }
    // What a library's class is the base of, such as a visual element, is not known to be a
    // service.
    if (service && (service->traits & TRAIT_UNKNOWN_BASE) && !is_component(service)) {
        return GOES_WITH_IT;
    }
    // A container keeps its services for a scene at least.
    bool goes_sooner = lifetime_of(program, class).is_spawned || !scenes_of(program)->all.count;
    bool comes_and_goes = service && lifetime_of(program, service).is_spawned;
    return goes_sooner && !comes_and_goes ? MAY_OUTLIVE_IT : GOES_WITH_IT;
}
