// Carries frequencies from the engine's messages and from events, down through calls, to a line.
#include "csharp/analysis/callers.h"
#include "csharp/analysis/known_objects.h"
#include "csharp/usage/entry_points.h"
#include "csharp/usage/settling.h"

// They run a delegate at once, or once some work is done, and then forget it.
#define ONE_TIME_TAKERS                                                                            \
    "ForEach Select Lazy Invoke StartCoroutine Run ContinueWith Then completed Completed "         \
    "*Complete DelayedCall"

enum {
    MAX_CALLERS = 64,
    MAX_DOUBTS = 3,
};

typedef enum LinkKind {
    LINK_CALL,
    LINK_RAISE,    // of an event
    LINK_DELEGATE, // a lambda, or a method that is named without being called
} LinkKind;

// A place that makes some code run.
typedef struct Link {
    LinkKind kind;
    Spot site;
    struct Code *from;  // that the site is in
    struct Code *event; // the project's own that a delegate is added to, or NULL

    // These are read once the site is seen to run.
    bool is_read;
    bool is_aside;
    Gates gates;
    bool has_object;    // a call is made on another object
    bool is_on_fresh;   // which was made for it
    Frequency callback; // the rate at which a library runs a delegate, if that is known
} Link;

// A function, an initial value, or the raising of an event.
typedef struct Code {
    Vertex vertex;
    Spot spot;
    const Member *event;
    bool is_aside;
    Frequency own; // that which it has without its links. Its owner is NULL if there is none.
    ARRAY(Link) links;
    Starts starts[2]; // by Counting
} Code;

// Debugging code counts for less than any other that runs.
bool is_livelier(Frequency a, Frequency b) {
    if (a.is_aside != b.is_aside && !a.rate == !b.rate) {
        return b.is_aside;
    }
    if (a.rate != b.rate) {
        return a.rate > b.rate;
    }
    return a.doubts != b.doubts   ? a.doubts < b.doubts
           : a.refill != b.refill ? a.refill > b.refill
                                  : a.is_presumed < b.is_presumed;
}

static Frequency liveliest(const Starts *starts) {
    Frequency best = starts->count ? starts->items[0] : (Frequency){0};
    EACH(start, starts) {
        best = is_livelier(*start, best) ? *start : best;
    }
    return best;
}

// Whether it was kept. It takes the place of its class's, or else of the least if there is no room.
static bool add_start(Arena *arena, Starts *starts, Frequency start) {
    Frequency *rival = NULL;
    bool has_room = starts->count < MAX_STARTS;
    EACH(known, starts) {
        if (known->owner == start.owner && !known->rate == !start.rate) {
            rival = known;
            break;
        }
        rival = !has_room && (!rival || !is_livelier(*known, *rival)) ? known : rival;
    }
    if (!rival) {
        PUSH(arena, starts, start);
        return true;
    }
    bool is_better = is_livelier(start, *rival);
    *rival = is_better ? start : *rival;
    return is_better;
}

static Code *code_for(Spot spot, const void *key, const Member *event) {
    Memo *known = &codebase_of(spot.judge->program)->frequencies;
    void *const *found = memo_find(known, key, NULL);
    if (found) {
        return *found;
    }
    Code *code = NEW(spot.judge->arena, Code);
    code->spot = spot;
    code->event = event;
    memo_add(spot.judge->arena, known, key, NULL, code);
    return code;
}

// NULL if the spot is in no member.
static Code *code_at(Spot spot) {
    const Node *node = code_around(spot.node);
    if (!member_around(node)) {
        return NULL;
    }
    Judge *judge = judge_of_part(spot.judge->program, part_around(spot.judge, node));
    return code_for((Spot){judge, node}, node, NULL);
}

// The event that a delegate is added to, or NULL if it is no handler.
static const Node *event_handled_by(const Node *delegate) {
    const Node *parent = parent_of(delegate);
    const Node *call = call_given(delegate);
    if (is(parent, N_ASSIGN)) {
        const Node *left = child(parent, R_LEFT);
        return same(parent->text, "+=") && !one_of(name_of(left), "completed Completed") ? left
                                                                                         : NULL;
    }
    return !one_of(name_of(call), LISTENERS) ? NULL : receiver_of(call) ? receiver_of(call) : call;
}

static Code *own_event(Judge *judge, const Node *event) {
    const Member *member = event ? member_of(judge, event) : NULL;
    if (!member || member->part->arity ||
        (!is(member->declaration, N_EVENT_FIELD) && !is(member->declaration, N_FIELD))) {
        return NULL;
    }
    return code_for((Spot){judge_of_part(judge->program, member->part), member->declaration},
                    member, member);
}

static void add_link(Code *code, LinkKind kind, Spot site) {
    const Node *call = kind == LINK_DELEGATE ? call_given(site.node) : NULL;
    site.node =
        same(name_of(call), "nameof") || one_of(name_of(call), DELEGATE_TYPES) ? call : site.node;
    const Node *parent = parent_of(site.node);
    Link link = {kind, site, .from = code_at(site)};
    if (!link.from || (kind == LINK_DELEGATE && is(parent, N_ASSIGN) && same(parent->text, "-="))) {
        return;
    }
    link.event = kind == LINK_DELEGATE ? own_event(site.judge, event_handled_by(site.node)) : NULL;
    PUSH(site.judge->arena, &code->links, link);
    PUSH(site.judge->arena, &code->vertex.needs, link.from);
    if (link.event) {
        PUSH(site.judge->arena, &code->vertex.needs, link.event);
    }
}

// InvokeRepeating and the like take a method's name as text.
static void add_links_by_name(Code *code) {
    static const char *const callers[] = {"InvokeRepeating", "Invoke", "StartCoroutine"};
    Judge *judge = code->spot.judge;
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        const Pointers *uses =
            uses_in(judge->arena, part_around(judge, code->spot.node), callers[i]);
        for (size_t j = 0; j < uses->count && j < MAX_CALLERS; j++) {
            const Node *name = argument_of(parent_of(expression_ending_in(uses->items[j])), 0);
            if (is(name, N_OTHER) &&
                same(text_of_literal(judge->arena, name), name_of(code->spot.node))) {
                add_link(code, LINK_DELEGATE, (Spot){judge, name});
            }
        }
    }
}

static void add_callers(Code *code) {
    const Node *node = code->spot.node;
    if (is(node, N_METHOD)) {
        add_links_by_name(code);
    }
    Spots callers = callers_in_project(code->spot.judge, node);
    for (size_t i = 0; i < callers.count && i < MAX_CALLERS; i++) {
        const Node *caller = callers.items[i].node;
        bool is_call = is(caller, N_CALL) || is(caller, N_NEW) || !is_function(node);
        add_link(code, is_call ? LINK_CALL : LINK_DELEGATE, callers.items[i]);
    }
    if (is_called_by_inspector(code->spot)) {
        code->own = starting_at(code->spot, RATE_ON_EVENTS, "at each event");
    } else if (!callers.count && !code->links.count) {
        code->own = frequency_without_callers(code->spot);
    }
}

static void explore_code(Vertex *vertex, void *user) {
    (void)user;
    Code *code = (Code *)vertex;
    if (code->event) {
        const Spots *uses = &uses_in_project(code->spot.judge, code->event)->sure;
        for (size_t i = 0; i < uses->count && i < MAX_CALLERS; i++) {
            const Node *use = uses->items[i].node;
            if (use->role == R_FUNCTION || same(name_of(parent_of(use)), "Invoke")) {
                add_link(code, LINK_RAISE, uses->items[i]);
            }
        }
        return;
    }
    code->is_aside = is_for_developers(code->spot);
    if (is(code->spot.node, N_LAMBDA)) {
        add_link(code, LINK_DELEGATE, code->spot);
        return;
    }
    Frequency own = frequency_from_engine(code->spot);
    if (own.rate) {
        code->own = own;
    } else {
        add_callers(code);
    }
}

static Frequency in_place_of(Frequency old, Frequency new) {
    new.is_aside = old.is_aside;
    return new;
}

Frequency only_the_first_time(Frequency frequency, Spot spot) {
    return frequency.rate > RATE_ONCE ? in_place_of(frequency, for_each_instance(spot)) : frequency;
}

static Refill refill_of(const Gates *gates, bool is_asked_again) {
    if (gates->gap) {
        return same(name_of(gates->gap->type), "bool") ? REFILL_NEVER : REFILL_WHEN_EMPTY;
    }
    return is_asked_again ? REFILL_FOR_EACH_KEY : REFILL_FOR_EACH_OWNER;
}

static Frequency through_first_time(Frequency frequency, Spot spot, const Gates *gates) {
    Frequency first =
        gates->is_static || in_static_member(spot.node)
            ? in_place_of(frequency, starting_at(spot, RATE_AT_START, "when it is first wanted"))
            : only_the_first_time(frequency, spot);
    first.refill = refill_of(gates, frequency.rate > RATE_ONCE || frequency.is_deferred ||
                                        frequency.refill > REFILL_FOR_EACH_OWNER);
    first.owner = first.refill == REFILL_FOR_EACH_OWNER ? frequency.owner : first.owner;
    first.filled = gates->gap || gates->fills_a_cache ? spot.judge->class : NULL;
    first.is_presumed = frequency.is_presumed;
    return first;
}

static Frequency through_gates(Frequency frequency, Spot spot, const Gates *gates) {
    if (gates->only_first_time) {
        return through_first_time(frequency, spot, gates);
    }
    if (gates->loop) {
        frequency = in_place_of(frequency, starting_at((Spot){spot.judge, gates->loop}, RATE_OFTEN,
                                                       "in each round of a loop"));
    }
    // Whatever else must hold for a timer to run, it then fires time after time.
    frequency.doubts += gates->doubts;
    frequency.doubts = gates->is_timed ? MIN(frequency.doubts, 1) : frequency.doubts;
    if (frequency.rate == RATE_OFTEN &&
        (gates->on_press || gates->is_seldom || frequency.doubts > MAX_DOUBTS)) {
        frequency.rate = RATE_ON_EVENTS;
        frequency.when = gates->on_press ? "at each press" : "again and again";
    }
    return frequency;
}

static void read_link(Link *link) {
    Spot site = link->site;
    link->is_read = true;
    link->is_aside = is_only_in_development(site.node);
    link->gates = gates_of(site);
    if (link->kind == LINK_CALL) {
        const Node *object = is(site.node, N_NEW) ? site.node : receiver_of(site.node);
        link->has_object = object && !is(object, N_THIS) && !is(object, N_BASE);
        link->is_on_fresh = link->has_object && is_fresh(site.judge, object);
    } else if (link->kind == LINK_DELEGATE) {
        link->callback = frequency_of_callback(site, call_given(site.node));
        const Node *event = link->callback.rate ? NULL : event_handled_by(site.node);
        link->callback = event ? frequency_of_known_event(site, event) : link->callback;
    }
}

// A handler of an event that its publisher raises once runs as often as it is added.
static Frequency through_delegate(Frequency adding, const Link *link, Counting counting) {
    if (link->callback.rate) {
        return in_place_of(adding, link->callback);
    }
    // A callback may be for a failure, or for something else that seldom happens.
    const char *taker = name_of(call_given(link->site.node));
    adding.doubts += one_of(taker, "ForEach Select Invoke StartCoroutine") ? 0 : 2;
    const Node *event = event_handled_by(link->site.node);
    if (!event) {
        const Node *parent = parent_of(link->site.node);
        taker = is(parent, N_ASSIGN) ? name_of(child(parent, R_LEFT)) : taker;
        adding.is_deferred |= !one_of(taker, ONE_TIME_TAKERS);
        return adding;
    }
    Frequency raising = link->event ? liveliest(&link->event->starts[counting]) : (Frequency){0};
    if (raising.rate == RATE_OFTEN && !raising.is_aside) {
        raising.crosses_objects = true;
        raising.doubts++;
        return in_place_of(adding, raising);
    }
    bool is_raised_once =
        raising.rate && raising.rate <= RATE_ONCE && !is_static(link->event->event);
    return is_raised_once
               ? adding
               : in_place_of(adding, starting_at(link->site, RATE_ON_EVENTS, "at each event"));
}

static Frequency through_call(Frequency frequency, const Link *link, Spot code, Counting counting) {
    Class *class = code.judge->class;
    bool is_static_code = in_static_member(code.node);
    frequency.crosses_objects |= link->has_object || is_static_code;
    // Where the path into a shared base is a sibling's, the least is assumed of this class.
    bool is_siblings = frequency.rate > RATE_AT_START && !frequency.crosses_objects &&
                       frequency.owner != class && are_unrelated(frequency.owner, class) &&
                       is_kind_of(class, link->site.judge->class);
    if (is_siblings || (link->is_on_fresh && !is_static_code &&
                        (counting == IN_ONE_OBJECT || may_be_component(class)))) {
        frequency = in_place_of(frequency, for_each_instance(link->site));
        frequency.owner = class;
    } else if (frequency.rate == RATE_ONCE && !link->has_object &&
               is_kind_of(class, frequency.owner)) {
        frequency.owner = class;
    }
    return frequency;
}

static Frequency through_link(Frequency frequency, Link *link, const Code *code,
                              Counting counting) {
    frequency.is_aside |= code->is_aside;
    if (!frequency.rate) {
        return frequency;
    }
    if (!link->is_read) {
        read_link(link);
    }
    frequency.is_aside |= link->is_aside;
    frequency = through_gates(frequency, link->site, &link->gates);
    return link->kind == LINK_CALL       ? through_call(frequency, link, code->spot, counting)
           : link->kind == LINK_DELEGATE ? through_delegate(frequency, link, counting)
                                         : frequency;
}

static bool update_code(Vertex *vertex, void *user) {
    Code *code = (Code *)vertex;
    bool has_grown = false;
    code->own.is_aside |= code->is_aside;
    for (Counting counting = IN_THE_GAME; counting <= IN_ONE_OBJECT; counting++) {
        Starts *starts = &code->starts[counting];
        EACH(link, &code->links) {
            const Starts *given = &link->from->starts[counting];
            for (size_t i = 0; i < given->count; i++) {
                has_grown |=
                    add_start(user, starts, through_link(given->items[i], link, code, counting));
            }
        }
        has_grown |= code->own.owner && add_start(user, starts, code->own);
    }
    return has_grown;
}

static int compare_code(const void *left, const void *right) {
    const Code *a = *(void *const *)left;
    const Code *b = *(void *const *)right;
    int order = strcmp(path_at(a->spot), path_at(b->spot));
    return order ? order : COMPARE((uintptr_t)a->spot.node, (uintptr_t)b->spot.node);
}

Starts starts_of_code(Spot spot, Counting counting) {
    Arena *arena = spot.judge->arena;
    Code *code = code_at(spot);
    if (!code) {
        return (Starts){0};
    }
    settle(arena, &code->vertex, &(Solver){explore_code, update_code, compare_code, arena});
    return code->starts[counting];
}

Starts starts_of(Spot spot, Counting counting) {
    Starts of_code = starts_of_code(spot, counting);
    Link link = {LINK_RAISE, spot, .from = NULL};
    Starts starts = {0};
    EACH(start, &of_code) {
        Frequency frequency = through_link(*start, &link, code_at(spot), counting);
        // What would limit the line, if something unseen did call it.
        Gates gates = start->rate ? (Gates){0} : gates_of(spot);
        frequency.refill = gates.only_first_time ? refill_of(&gates, true) : frequency.refill;
        add_start(spot.judge->arena, &starts, frequency);
    }
    return starts;
}

const char *describe_frequency(Arena *arena, Frequency frequency) {
    const char *name = is(frequency.cause.node, N_METHOD) ? name_of(frequency.cause.node) : NULL;
    bool is_sure = frequency.rate != RATE_OFTEN || !frequency.doubts;
    return arena_printf(arena, "%s (from %s%s%s)", is_sure ? frequency.when : "again and again",
                        name ? name : "", name ? " at " : "", line_of(frequency.cause));
}
