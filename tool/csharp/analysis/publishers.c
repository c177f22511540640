// What a handler is given to, and whether that outlives the subscriber.
#include "csharp/analysis/known.h"
#include "csharp/analysis/subscriptions.h"

enum {
    MAX_STREAM_DEPTH = 6,
    MAX_VALUES = 16,
    MAX_SWITCHES = 128,
};

// Unity's operations drop their handlers when they complete.
static bool is_operation(const Judge *judge, const Node *publisher, int aliases_left) {
    Type type = type_of(judge, publisher);
    if (type.name) {
        return !type.class && one_of(type.name, OPERATION_TYPES) &&
               !is_inherited(judge, publisher, OPERATION_TYPES);
    }
    if (is(publisher, N_CALL)) {
        return one_of(name_of(publisher), OPERATION_STARTERS) && !member_of(judge, publisher + 1);
    }
    Nodes values = values_of(judge, bind(judge, publisher), false);
    return aliases_left && values.count && is_operation(judge, values.items[0], aliases_left - 1);
}

static bool has_a_period(const Judge *judge, const Node *timer) {
    const Node *second = argument_of(timer, 1);
    return second &&
           ((second->source[0] >= '0' && second->source[0] <= '9') ||
            mentions(second, "TimeSpan") || one_of(type_of(judge, second).name, "TimeSpan int"));
}

// Its timer runs until the subject before it completes, even if nothing else refers to that.
static bool ticks_for_ever(const Judge *judge, const Node *call) {
    const Node *period =
        is(call, N_CALL) && one_of(name_of(call), TICKING_OPERATORS) ? argument_of(call, 0) : NULL;
    if (!period || !serves(judge, call, PASSES_STREAM_ON) ||
        !(mentions(period, "TimeSpan") || same(type_of(judge, period).name, "TimeSpan"))) {
        return false;
    }
    const Member *subject = bind(judge, receiver_of(call)).member;
    bool is_endless = subject && one_of(name_of(subject->type), "Subject IObservable") &&
                      (same(name_of(subject->type), "Subject") ||
                       !mentions(subject->declaration, "*AsObservable Take* First*"));
    EACH(part, &judge->class->parts) {
        is_endless = is_endless && !uses_in(judge->arena, *part, "OnCompleted")->count;
    }
    return is_endless;
}

static bool is_driven_by_library(const Judge *judge, const Node *source) {
    return serves(judge, source, STREAMS_FOR_EVER) || ticks_for_ever(judge, source) ||
           (serves(judge, source, STREAMS_A_TIMER) && has_a_period(judge, source)) ||
           (is(source, N_CALL) && same(name_of(source), REPEATER) && !argument_of(source, 0) &&
            serves(judge, receiver_of(source), STREAMS_A_TIMER));
}

static const Node *event_added_to(const Node *code) {
    EACH_WITHIN(each, code) {
        if (same(each->text, "+=")) {
            return unwrap(child(each, R_LEFT));
        }
    }
    return NULL;
}

static Origin origin_of_source(Judge *judge, const Node *source) {
    return !source                               ? ORIGIN_OWN
           : is_driven_by_library(judge, source) ? ORIGIN_STATIC
                                                 : origin_of(judge, source);
}

// The stream that a method of the project's gives must be one that it has, with no operator that
// may end it.
static bool is_projects_getter(const Judge *judge, const Node *call) {
    Callees callees = callees_of(judge, call);
    bool is_getter = callees.are_all;
    EACH(callee, &callees) {
        Nodes results = returns_of(judge->arena, callee->function);
        is_getter &= !is_library_part(callee->class->parts.items[0]);
        EACH(result, &results) {
            for (const Node *link = *result; is(link, N_CALL); link = receiver_of(link)) {
                is_getter &= may_serve(name_of(link), PASSES_STREAM_ON);
            }
        }
    }
    return is_getter;
}

static const Node *trace_stream(Judge *judge, const Node *stream, int depth) {
    while (is(stream, N_CALL) && serves(judge, stream, PASSES_STREAM_ON) &&
           !serves(judge, stream, JOINS_STREAMS) && !ticks_for_ever(judge, stream)) {
        stream = receiver_of(stream);
    }
    if (depth > MAX_STREAM_DEPTH) {
        return NULL;
    }
    if (!is(stream, N_CALL)) {
        Nodes values = values_of(judge, bind(judge, stream), false);
        bool is_built =
            values.count == 1 && is(values.items[0], N_CALL) && receiver_of(values.items[0]);
        const Member *member = is_built ? NULL : member_of(judge, stream);
        Nodes results = returns_of(judge->arena, member ? member->declaration : NULL);
        bool may_end = (results.count && is(results.items[0], N_CALL) &&
                        !may_serve(name_of(results.items[0]), PASSES_STREAM_ON)) ||
                       one_of(type_of(judge, stream).name, ONE_VALUE_STREAMS);
        return is_built ? trace_stream(judge, values.items[0], depth + 1) : may_end ? NULL : stream;
    }
    if (serves(judge, stream, JOINS_STREAMS)) {
        const Node *first = receiver_of(stream);
        const Node *longest =
            origin_of(judge, first) == ORIGIN_STATIC ? NULL : trace_stream(judge, first, depth + 1);
        const Node *arguments = arguments_of(stream);
        EACH_CHILD(argument, arguments) {
            const Node *other = trace_stream(judge, unwrap(last_child(argument)), depth + 1);
            longest =
                origin_of_source(judge, other) > origin_of_source(judge, longest) ? other : longest;
        }
        return longest;
    }
    if (same(name_of(stream), VALUE_WATCHER) &&
        one_of(name_of(receiver_of(stream)), STREAM_FACTORIES)) {
        return argument_of(stream, 0);
    }
    if (serves(judge, stream, STREAMS_AN_EVENT)) {
        return event_added_to(arguments_of(stream));
    }
    // Any other operator may end it, as Take and First do.
    return is_driven_by_library(judge, stream) || is_projects_getter(judge, stream) ||
                   one_of(name_of(stream), "Get* Resolve " OBJECT_FINDERS)
               ? stream
               : NULL;
}

const Node *source_of_stream(Judge *judge, const Node *stream) {
    return trace_stream(judge, stream, 0);
}

bool is_a_known_stream(Judge *judge, const Node *stream) {
    const Node *source = source_of_stream(judge, stream);
    return source != stream || is_driven_by_library(judge, source) ||
           one_of(type_of(judge, source).name, STREAM_TYPES);
}

// Whether the class itself puts one of its own objects somewhere on the way to an event.
static bool is_own_by_another_name(Judge *judge, const Node *event) {
    for (const Node *link = receiver_of(event); link; link = receiver_of(link)) {
        if (is_instance_slot(judge, judge->class, member_of(judge, link)) &&
            type_of(judge, link).class == judge->class) {
            return true;
        }
        EACH(part, &judge->class->parts) {
            const Pointers *names =
                uses_in(judge->arena, *part, receiver_of(link) ? name_of(link) : NULL);
            for (size_t i = 0; i < names->count && i < MAX_VALUES; i++) {
                const Node *use = expression_ending_in(names->items[i]);
                const Node *change = write_at(use);
                const Node *value = unwrap(child(change, R_RIGHT));
                if (value && same(change->text, "=") && !is(value, N_NULL) && !is(value, N_NEW) &&
                    have_same_publisher(judge, use, link) &&
                    origin_of(judge, value) == ORIGIN_OWN) {
                    return true;
                }
            }
        }
    }
    return false;
}

static Origin origin_of_event(Judge *judge, const Subscription *subscription) {
    const Node *event = subscription->event;
    const Member *member = is(event, N_CALL) ? NULL : member_of(judge, event);
    bool is_singleton = member ? is_instance_slot(judge, member->part->whole, member)
                               : one_of(name_of(event), SINGLETON_NAMES);
    if (is_static(member) && !is_singleton) {
        return ORIGIN_STATIC;
    }
    if (is(subscription->node, N_ASSIGN)) {
        const Node *holder = is(event, N_ELEMENT) ? nth_child(event, 0) : receiver_of(event);
        bool ends_itself =
            one_of(name_of(event), "completed Completed") && is_operation(judge, holder, 2);
        return holder && !ends_itself ? origin_of(judge, holder) : ORIGIN_OWN;
    }
    Origin origin = origin_of(judge, event);
    return origin == ORIGIN_SHARED && origin_of(judge, receiver_of(event)) == ORIGIN_STATIC &&
                   !is_singleton
               ? ORIGIN_STATIC
               : origin;
}

// The parameter of a method that the start of a chain of accesses has its object from, or NULL.
static const Node *parameter_behind(const Judge *judge, const Node *event) {
    for (int step = 0; event && step < MAX_STREAM_DEPTH; step++) {
        Binding root = bind(judge, root_of(event));
        if (is_parameter(root.local)) {
            return is(function_around(root.local), N_METHOD) ? root.local : NULL;
        }
        Nodes values = values_of(judge, root, false);
        event = values.count == 1 ? values.items[0] : NULL;
    }
    return NULL;
}

// What another class hands in outlives the component if it is shared, or is that class's one
// instance.
static Publisher ask_callers(const Judge *judge, const Node *event, Publisher keeper) {
    const Node *parameter = parameter_behind(judge, event);
    const Member *method = bind(judge, child(function_around(parameter), R_NAME)).member;
    Usages usages = method && !judge->caller ? usages_elsewhere(judge, method) : (Usages){0};
    for (size_t i = 0; i < usages.count && i < MAX_VALUES; i++) {
        Spot use = usages.items[i];
        const Node *argument =
            use.node->role == R_FUNCTION && type_of(use.judge, receiver_of(use.node)).class
                ? argument_named(parent_of(use.node), place_of_parameter(parameter),
                                 name_of(parameter))
                : NULL;
        bool is_a_singleton =
            is(argument, N_THIS) && is_static(find_member(use.judge->class, "Instance"));
        if (argument && (is_a_singleton || origin_of(use.judge, argument) >= ORIGIN_SHARED)) {
            Publisher given = keeper_of(use.judge, argument, ORIGIN_SHARED);
            return (Publisher){.origin = ORIGIN_SHARED,
                               .member = keeper.member,
                               .holder = keeper.holder ? keeper.holder : given.holder,
                               .is_lasting = !keeper.holder && given.is_lasting,
                               .is_global = given.is_global || is_a_singleton,
                               .service = given.service,
                               .handing = use};
        }
    }
    return keeper;
}

Publisher publisher_of(Judge *judge, const Subscription *subscription) {
    const Node *event = subscription->event;
    if (subscription->storage.store.node && subscription->manner == BY_METHOD) {
        bool is_own = subscription->storage.keeper.origin != ORIGIN_STATIC &&
                      is_own_by_another_name(judge, subscription->node);
        return is_own ? (Publisher){0} : subscription->storage.keeper;
    }
    Origin origin = ORIGIN_OWN;
    if (subscription->manner == BY_EVENT) {
        origin = origin_of_event(judge, subscription);
    } else {
        event = source_of_stream(judge, event);
        origin = origin_of_source(judge, event);
    }
    if (origin <= ORIGIN_UNKNOWN ||
        (origin != ORIGIN_STATIC && is_own_by_another_name(judge, event))) {
        return (Publisher){.origin = origin == ORIGIN_UNKNOWN ? origin : ORIGIN_OWN};
    }
    Publisher keeper = keeper_of(judge, event, origin);
    if (subscription->storage.store.node) {
        keeper.member = subscription->storage.keeper.member;
    }
    return origin == ORIGIN_GIVEN ? ask_callers(judge, event, keeper) : keeper;
}

// The variable that a chain of accesses starts at, looking through locals.
static Binding root_variable(const Judge *judge, const Node *event) {
    Binding binding = {0};
    for (int step = 0; event && step < MAX_STREAM_DEPTH; step++) {
        const Node *root = root_of(event);
        while (is(root, N_ELEMENT)) {
            root = root_of(unwrap(root + 1));
        }
        binding = bind(judge, root);
        event = binding.local ? unwrap(declared_value(binding.local)) : NULL;
        event = is(event, N_NEW) ? NULL : event;
    }
    return binding;
}

const Node *actions_left_enabled(Judge *judge, const Subscription *subscription) {
    const Node *event = subscription->event;
    if (!serves(judge, event, IS_AN_ACTIONS_EVENT) &&
        !may_serve(name_of(subscription->node), IS_AN_ACTIONS_EVENT)) {
        return NULL;
    }
    Binding actions = root_variable(judge, event);
    const Node *enabling = NULL;
    if (!is_bound(actions) || (actions.member && !is(actions.member->declaration, N_FIELD))) {
        return NULL;
    }
    Nodes switches = calls_that_may_serve(judge, ENABLES_ACTIONS | DISABLES_ACTIONS);
    for (size_t i = 0; i < switches.count && switches.count <= MAX_SWITCHES; i++) {
        const Node *call = switches.items[i];
        const char *name = name_of(call);
        if (may_serve(name, DISABLES_ACTIONS) && is_ever_run(judge, call, NULL)) {
            return NULL;
        }
        Binding root = may_serve(name, ENABLES_ACTIONS) ? root_variable(judge, call) : (Binding){0};
        if (!enabling && root.member == actions.member && root.local == actions.local) {
            enabling = call;
        }
    }
    return enabling;
}
