#include "csharp/analysis/escapes.h"

#include "csharp/analysis/callers.h"
// The work for one component is bounded by its own size, however large the project is.
enum {
    STEPS_FOR_A_COMPONENT = 20000,
    STEPS_FOR_A_NODE = 4,
    STEPS_FOR_A_CALL = 400,
    DEEPEST_MAKER = 1,
    ENOUGH_ESCAPES = 8, // after which other objects are left alone
};

bool is_first_visit(Search *search, const void *what, const void *where) {
    return table_add_once(search->arena, &search->seen, addresses_key(search->arena, what, where));
}

static void add_suspect(Search *search, Spot at, const char *message, const char *subject) {
    const TypePart *part = part_around(at.judge, at.node);
    const char *member = name_of(member_around(at.node));
    const char *identity =
        arena_printf(search->arena, "%s.%s %s", part->name, member ? member : "", subject);
    PUSH(search->arena, &search->suspects,
         (Suspect){{part->script->path, at.node->line, message, identity}, at.node});
}

// It is cited where the value left the class that it came from.
void note_escape(Search *search, Judge *judge, const Node *at, const char *how) {
    Arena *arena = search->arena;
    Spot cited = {judge, at};
    for (const Judge *frame = judge; frame->caller && frame != search->source.judge;
         frame = frame->caller) {
        if (frame->class != search->source.judge->class) {
            cited = (Spot){frame->caller, frame->site};
        }
    }
    const Node *source = search->source.node;
    const char *what = is(source, N_LAMBDA)  ? "a lambda that holds it"
                       : is_function(source) ? name_of(source)
                                             : spell(arena, source);
    const char *where = cited.node == at
                            ? ""
                            : arena_printf(arena, " (%s:%u)", part_around(judge, at)->script->path,
                                           (unsigned)at->line);
    add_suspect(search, cited, arena_printf(arena, "%s %s%s", what, how, where),
                arena_printf(arena, "%s %s", what, how));
}

void enqueue_object(Search *search, Judge *judge) {
    bool is_new = is_first_visit(search, judge->class, NULL);
    // Each creation has arguments of its own.
    if (is(judge->site, N_NEW) && nth_parameter(judge->callee.function, 0)
            ? is_first_visit(search, judge->site, judge->callee.function)
            : is_new) {
        PUSH(search->arena, &search->queue, judge);
    }
}

static bool is_third_party(const Judge *judge, const char *type) {
    const UnityFile *file = table_get(&judge->program->files_by_type, type);
    return file && file->third_party;
}

// What the component makes goes with it, so a leak of that is a leak of the component's. A
// library's objects are looked into only if they are given the component.
static void enqueue_created(Search *search, Judge *judge, const Node *creation) {
    Callees callees =
        is_third_party(judge, name_of(creation)) ? (Callees){0} : callees_of(judge, creation);
    EACH(callee, &callees) {
        enqueue_object(search, enter(judge, creation, *callee));
    }
}

static void check_for_pool(Search *search, Judge *judge, const Node *node) {
    if ((is(node, N_NEW) || is(node, N_CALL)) && is_ownerless_pool(judge, node)) {
        add_suspect(search, (Spot){judge, node}, "a helper of its makes a pool with no owner",
                    "pool");
    }
}

static void enqueue_products(Search *search, Judge *judge, const Node *call) {
    Spots products = products_of(judge, call);
    EACH(product, &products) {
        check_for_pool(search, product->judge, product->node);
        if (is(product->node, N_NEW)) {
            enqueue_created(search, product->judge, product->node);
        }
    }
}

static void enqueue_creations(Search *search, Judge *judge) {
    if (judge->depth > DEEPEST_MAKER) {
        return;
    }
    EACH_IN_CLASS(creation, judge, creations) {
        if (!in_static_member(*creation)) {
            enqueue_created(search, judge, *creation);
        }
    }
    EACH_IN_CLASS(call, judge, calls) {
        if (!judge->caller && !in_static_member(*call)) {
            enqueue_products(search, judge, *call);
        }
    }
}

// The rules report these for the component itself.
static void check_other_object(Search *search, Judge *judge) {
    if (is_component(judge->class)) {
        PUSH(search->arena, search->companions, judge->class);
    } else {
        EACH(part, &judge->class->parts) {
            EACH_WITHIN(each, (*part)->node) {
                check_for_pool(search, judge, each);
            }
        }
    }
    if (!judge->class->complete ||
        (is_component(judge->class) && (judge->class->traits & TRAIT_UNKNOWN_BASE))) {
        const char *message = arena_printf(
            search->arena, "%s, which goes with it, could not be read whole", judge->class->name);
        add_suspect(search, (Spot){judge->caller, judge->site}, message, message);
    }
}

static size_t size_of(const Class *class) {
    size_t nodes = 0;
    EACH(part, &class->parts) {
        nodes += (*part)->node->size;
    }
    return nodes;
}

// Such a method is checked by itself.
static bool is_own_task(const Judge *judge, const Node *task) {
    const Member *method = is(task, N_CALL) ? bind(judge, task + 1).member : NULL;
    return method && !is_static(method) && (method->declaration->modifiers & M_ASYNC);
}

static void search_object(Search *search, Judge *judge) {
    Nodes holders = holders_in(judge);
    for (size_t i = 0; i < holders.count && search->steps_left; i++) {
        const Node *holder = holders.items[i];
        bool is_part = is(holder, N_CALL) && origin_of(judge, holder) == ORIGIN_OWN;
        Type type = is_part ? type_of(judge, holder) : (Type){0};
        Judge *part =
            type.class ? enter(judge, holder, (Callee){.class = type.class, .receiver = holder})
                       : NULL;
        if (part) {
            enqueue_object(search, part);
        }
        search->source = (Spot){judge, holder};
        follow_value(search, judge, holder);
    }
    follow_closures(search, judge);
    EACH_IN_CLASS(await, judge, awaits) {
        const Node *task = nth_child(*await, 0);
        if (!in_static_member(*await) && !is_hidden_by_subclass(judge, *await) &&
            !is_own_task(judge, task) && may_never_end(search, judge, task)) {
            add_suspect(search, (Spot){judge, *await},
                        "it awaits work that need never end, which holds it", "work");
        }
    }
    EACH_IN_CLASS(function, judge, functions) {
        const Node *await = in_static_member(*function) ? NULL : endless_await(judge, *function);
        if (await) {
            add_suspect(search, (Spot){judge, await},
                        "it can go on awaiting after it is destroyed, which holds it", "loop");
        }
    }
    enqueue_creations(search, judge);
    if (judge->caller) {
        check_other_object(search, judge);
    }
}

static bool is_escape(const Search *search, const Suspect *suspect) {
    return !table_get(&search->undoings, address_key(search->arena, suspect->call));
}

static size_t count_escapes(const Search *search) {
    size_t count = 0;
    EACH(suspect, &search->suspects) {
        count += is_escape(search, suspect);
    }
    return count;
}

void find_escapes(Judge *judge, Escapes *escapes, Pointers *companions) {
    enum {
        NODES_FOR_A_STEP = 50
    };
    Search search = {.arena = judge->arena,
                     .root = judge,
                     .companions = companions,
                     .steps_left =
                         STEPS_FOR_A_COMPONENT + STEPS_FOR_A_NODE * size_of(judge->class)};
    enqueue_object(&search, judge);
    for (size_t i = 0;
         i < search.queue.count && search.steps_left && count_escapes(&search) < ENOUGH_ESCAPES;
         i++) {
        Judge *object = search.queue.items[i];
        search.steps_left -= MIN(search.steps_left, 1 + size_of(object->class) / NODES_FOR_A_STEP);
        search_object(&search, object);
    }
    if (!search.steps_left) {
        add_suspect(&search, (Spot){judge, child(judge->class->parts.items[0]->node, R_NAME)},
                    "it is passed through more code than weir follows", "too far");
    }
    EACH(suspect, &search.suspects) {
        if (is_escape(&search, suspect)) {
            PUSH(search.arena, escapes, suspect->escape);
        }
    }
}

Stores stores_made_by(Judge *judge, const Node *call, const Node *value) {
    Stores stores = {0};
    Search search = {.arena = judge->arena,
                     .root = judge,
                     .source = {judge, value},
                     .stores = &stores,
                     .steps_left = STEPS_FOR_A_CALL};
    follow_argument(&search, judge, call, value);
    return stores;
}
