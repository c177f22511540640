#include "evidence/visits.h"

enum {
    MAX_DEPTH = 256,
    MAX_CHILD_KINDS = 256,
};

typedef struct ChildCount {
    uint32_t now;
    uint32_t most;
} ChildCount;

typedef struct Visit {
    uint32_t number;
    uint32_t source;
    ChildCount *children; // by kind
    size_t kind_count;
    bool skips_policy;
    bool is_rehearsed;
} Visit;

typedef struct Element {
    int64_t id; // first, for its IdMap
    uint32_t source;
    uint32_t leases;
    uint32_t uniques_held;
    bool idle_with_unique; // it has held one ever since it settled
    bool in_use;           // leased or pending
    bool owned;

    // Its own, or if it is owned, that of the owner at the top. An owned child that was built
    // before its owner, or stays attached to an idle one, has none until that one is in use.
    Visit *visit;
    uint32_t kind; // its place among the top owner's kinds of child
    uint32_t depth;

    struct Element *owner;
    struct Element *first_child;
    struct Element *next_sibling;
    struct Element **link; // what points at it among its siblings
} Element;

typedef struct Lease {
    int64_t id;
    Element *element;
    Element *holder; // the owner of a unique, or NULL
} Lease;

static Element *element_with(Visits *visits, int64_t id) {
    Element *element = id_map_find(&visits->elements, id);
    return element ? element : id_map_add(&visits->elements, id, sizeof *element);
}

static Source *source_at(const Visits *visits, uint32_t source) {
    return &visits->recording->sources.items[source];
}

static void record_step(Visits *visits, Step step) {
    if (visits->ended) {
        return;
    }
    while (visits->idle.count <= step.source) {
        PUSH(visits->arena, &visits->idle, (IdleCount){0});
    }
    step.seconds = visits->now;
    add_step(visits->recording, &visits->idle.items[step.source], &step);
}

static Visit *open_visit(Visits *visits, uint32_t source) {
    Visit *visit = must(calloc(1, sizeof *visit));
    if (visits->open == visits->numbers.count) {
        uint32_t fresh = visits->open;
        PUSH(visits->arena, &visits->numbers, fresh);
        visits->recording->visit_numbers =
            MAX(visits->recording->visit_numbers, visits->numbers.count);
    }
    visit->source = source;
    visit->is_rehearsed = visits->rehearsing;
    visit->number = visits->numbers.items[visits->open++];
    record_step(visits, (Step){.kind = STEP_OPEN, .source = source, .visit = visit->number});
    return visit;
}

static void close_visit(Visits *visits, Visit *visit) {
    visits->recording->has_use |= !visit->is_rehearsed && !visits->rehearsing && !visits->ended;
    record_step(visits, (Step){.kind = STEP_CLOSE,
                               .source = visit->source,
                               .visit = visit->number,
                               .value = visit->skips_policy});
    visits->numbers.items[--visits->open] = visit->number;
    free(visit->children);
    free(visit);
}

static const char *join_visit(Visits *visits, Element *child, Visit *visit) {
    Source *owner = source_at(visits, visit->source);
    uint32_t kind = 0;
    while (kind < owner->child_kinds.count &&
           owner->child_kinds.items[kind].source != child->source) {
        kind++;
    }
    if (kind == MAX_CHILD_KINDS || child->owner->depth == MAX_DEPTH) {
        return kind == MAX_CHILD_KINDS ? "an element owns more than 256 kinds of child"
                                       : "elements are nested more than 256 deep";
    }
    if (kind == owner->child_kinds.count) {
        PUSH(visits->arena, &owner->child_kinds, (ChildKind){.source = child->source});
        source_at(visits, child->source)->is_owned = true;
    }
    if (kind >= visit->kind_count) {
        visit->children = must(realloc(visit->children, (kind + 1) * sizeof(ChildCount)));
        memset(visit->children + visit->kind_count, 0,
               (kind + 1 - visit->kind_count) * sizeof(ChildCount));
        visit->kind_count = kind + 1;
    }
    child->visit = visit;
    child->kind = kind;
    child->depth = child->owner->depth + 1;
    ChildCount *count = &visit->children[kind];
    if (++count->now > count->most) {
        count->most++;
        owner->child_kinds.items[kind].most = MAX(owner->child_kinds.items[kind].most, count->most);
        record_step(visits, (Step){.kind = STEP_ADD_CHILD,
                                   .source = visit->source,
                                   .visit = visit->number,
                                   .value = kind});
    }
    return NULL;
}

// Gives an element its visit, and then the owned children that were waiting for it.
static const char *begin_use(Visits *visits, Element *element) {
    const char *fault = NULL;
    if (!element->owned) {
        element->visit = open_visit(visits, element->source);
        element->depth = 0;
    } else if (element->owner->visit) {
        fault = join_visit(visits, element, element->owner->visit);
    }
    for (Element *child = element->first_child; child && element->visit && !fault;
         child = child->next_sibling) {
        fault = child->owned && !child->visit ? begin_use(visits, child) : NULL;
    }
    return fault;
}

static void end_use(Visits *visits, Element *element) {
    if (!element->visit) {
        return;
    }
    for (Element *child = element->first_child; child; child = child->next_sibling) {
        if (child->owned && child->visit && child->leases && !element->owned &&
            visits->settles_later) {
            source_at(visits, element->source)->child_kinds.items[child->kind].stays_attached =
                true;
        }
        if (child->owned) {
            end_use(visits, child);
        }
    }
    if (element->owned) {
        element->visit->children[element->kind].now--;
    } else {
        close_visit(visits, element->visit);
    }
    element->visit = NULL;
}

static void forget_if_unused(Visits *visits, Element *element) {
    if (!element->in_use && !element->first_child && !element->uniques_held) {
        id_map_drop(&visits->elements, element);
    }
}

static void attach(Element *child, Element *owner) {
    child->owner = owner;
    child->next_sibling = owner->first_child;
    child->link = &owner->first_child;
    if (owner->first_child) {
        owner->first_child->link = &child->next_sibling;
    }
    owner->first_child = child;
}

static void detach(Visits *visits, Element *child) {
    Element *owner = child->owner;
    if (owner) {
        *child->link = child->next_sibling;
        if (child->next_sibling) {
            child->next_sibling->link = child->link;
        }
        child->owner = NULL;
        forget_if_unused(visits, owner);
    }
}

// A writer may hand back an owner just before its children, so only what comes next can tell.
static void note_kept_unique(Visits *visits, const Element *element) {
    source_at(visits, element->source)->contains_unique |= element->idle_with_unique;
}

static void settle(Visits *visits, Element *element) {
    end_use(visits, element);
    detach(visits, element);
    element->in_use = false;
    element->idle_with_unique = element->uniques_held > 0;
    forget_if_unused(visits, element);
}

static void skip_policy_if(const Element *element, bool skips) {
    if (skips && element->visit && !element->owned) {
        element->visit->skips_policy = true;
    }
}

// A writer that names no instances gets one for each lease, or for each unique source.
static int64_t instance_of(const Visits *visits, const LeaseStart *start) {
    if (source_at(visits, start->source)->unique && start->instance == UNKNOWN) {
        return INT64_MIN + start->source;
    }
    return start->instance == UNKNOWN ? -2 - start->id : start->instance;
}

const char *visits_lease(Visits *visits, const LeaseStart *start) {
    const Source *source = source_at(visits, start->source);
    int64_t instance = instance_of(visits, start);
    if (id_map_find(&visits->leases, start->id)) {
        return "a lease with this id is open already";
    }
    if (start->owner == instance) {
        return "an element is its own owner";
    }
    Element *element = element_with(visits, instance);
    if (element->leases && (!source->unique || element->source != start->source)) {
        return "this instance is leased already";
    }
    if (element->in_use && !element->leases) {
        settle(visits, element);
        element = element_with(visits, instance);
    }
    note_kept_unique(visits, element);
    Lease *lease = id_map_add(&visits->leases, start->id, sizeof *lease);
    lease->element = element;
    if (source->unique && start->owner != UNKNOWN) {
        lease->holder = element_with(visits, start->owner);
        lease->holder->uniques_held++;
    }
    if (element->leases++) {
        return NULL;
    }
    element->source = start->source;
    element->in_use = true;
    element->owned = start->owner != UNKNOWN && start->dies_with_owner && !is_source_pinned(source);
    // Only libweir is known to numbers a pinned child when its owner goes.
    Element *owner = start->owner == UNKNOWN ? NULL : id_map_find(&visits->elements, start->owner);
    if (owner && owner->in_use && start->dies_with_owner && !element->owned && !source->unique &&
        !visits->settles_later) {
        source_at(visits, owner->source)->contains_unique = true;
    }
    if (element->owned) {
        attach(element, element_with(visits, start->owner));
    }
    const char *fault = begin_use(visits, element);
    skip_policy_if(element, start->skips_policy);
    return fault;
}

const Source *visits_source_of(const Visits *visits, int64_t instance) {
    const Element *element = instance == UNKNOWN ? NULL : id_map_find(&visits->elements, instance);
    return element && element->in_use ? &visits->recording->sources.items[element->source] : NULL;
}

const char *visits_recover(Visits *visits, int64_t lease_id, uint32_t source) {
    Lease *lease = id_map_find(&visits->leases, lease_id);
    if (!lease || lease->element->source != source) {
        return lease ? "this lease began with another source" : "no lease with this id is open";
    }
    Element *element = lease->element;
    if (lease->holder) {
        lease->holder->idle_with_unique &= --lease->holder->uniques_held > 0;
        forget_if_unused(visits, lease->holder);
    }
    id_map_drop(&visits->leases, lease);
    if (!--element->leases && (!visits->settles_later || element->id < 0)) {
        settle(visits, element);
    }
    return NULL;
}

bool visits_settle(Visits *visits, int64_t instance, bool skips_policy) {
    Element *element = id_map_find(&visits->elements, instance);
    bool in_use = element && element->in_use;
    if (element && !element->leases) {
        element->idle_with_unique |= in_use && element->uniques_held;
        note_kept_unique(visits, element);
    }
    if (in_use && !element->leases) {
        skip_policy_if(element, skips_policy);
        settle(visits, element);
    }
    return in_use;
}

void visits_prewarm(Visits *visits, uint32_t source) {
    record_step(visits, (Step){.kind = STEP_PREWARM, .source = source});
}

void visits_set_policy(Visits *visits, uint32_t source, int64_t keeps) {
    record_step(visits, (Step){.kind = STEP_POLICY, .source = source, .value = (uint32_t)keeps});
}

void visits_rehearse(Visits *visits, bool on) {
    if (on != visits->rehearsing) {
        visits->rehearsing = on;
        visits->recording->has_rehearsal |= on;
        record_step(visits, (Step){.kind = STEP_REHEARSE, .value = on});
    }
}

void visits_end(Visits *visits) {
    record_step(visits, (Step){.kind = STEP_END});
    visits->ended = true;
}

void visits_free(Visits *visits) {
    visits_end(visits);
    for (size_t i = 0; i < visits->elements.capacity; i++) {
        Element *element = (Element *)visits->elements.slots[i];
        if (!element) {
            continue;
        }
        note_kept_unique(visits, element);
        if (element->visit && !element->owned) {
            close_visit(visits, element->visit);
        }
    }
    id_map_free(&visits->elements);
    id_map_free(&visits->leases);
}
