// event-leak: a handler stays with a publisher after its object has gone, or is added once more at
// each use. The plain objects that a component makes are judged with it.
#include "csharp/analysis/escapes.h"
#include "csharp/analysis/wiring.h"
#include "csharp/lifetime/lifetime.h"
#include "csharp/lifetime/spawns.h"
#include "csharp/rules/leftovers.h"
#include "csharp/usage/frequency.h"

enum {
    MAX_TWINS = 64
};

static void note_signals(Judge *judge) {
    EACH_IN_CLASS(node, judge, assignments) {
        if (one_of((*node)->text, "+= -=") && holds_component(judge, child(*node, R_RIGHT))) {
            note_signal(judge, (*node)->text[0] == '+' ? SIGNAL_EVENT_ADD : SIGNAL_EVENT_REMOVE,
                        *node);
        }
    }
    EACH_IN_CLASS(call, judge, calls) {
        const char *name = name_of(*call);
        if (one_of(name, "AddListener RemoveListener RemoveAllListeners") && receiver_of(*call)) {
            note_signal(judge, name[0] == 'A' ? SIGNAL_ADD_LISTENER : SIGNAL_REMOVE_LISTENER,
                        *call);
        }
    }
}

// A class that removes another handler from the same object knows that the object outlives it.
static bool removes_others_from(const Ledger *ledger, const Subscription *subscription) {
    Judge *judge = ledger->judge;
    const Node *event = subscription->event;
    const Pointers *removals = table_all(&ledger->removals_by_holder, holder_key(judge, event));
    EACH(removal, removals) {
        if (!only_clears_the_way(judge, *removal, subscription->node)) {
            // A component further up is most often on the same prefab.
            Nodes values = values_of(judge, bind(judge, root_of(event)), false);
            return !values.count || !one_of(name_of(values.items[0]), "*InParent");
        }
    }
    return false;
}

static bool is_in_an_ending(const Node *node) {
    return one_of(name_of(function_around(node)), "OnDisable OnDestroy OnNetworkDespawn Dispose");
}

// The other half of a pair in which the same handler is added at the start and again at the end.
static const Subscription *repeated_at_the_end(const Ledger *ledger, const Subscription *one) {
    Judge *judge = ledger->judge;
    const char *handler = handler_key(judge, one->handler);
    const Pointers *all =
        table_all(&ledger->additions_by_pair, pair_key(judge, one->event, handler));
    for (size_t i = 0; i < all->count && i < MAX_TWINS; i++) {
        const Subscription *other = all->items[i];
        if (is_in_an_ending(other->node) != is_in_an_ending(one->node) &&
            same(spell(judge->arena, other->node), spell(judge->arena, one->node))) {
            return other;
        }
    }
    return NULL;
}

static const char *spell_event(const Judge *judge, const Subscription *subscription) {
    const Node *node = subscription->node;
    return spell(judge->arena, subscription->manner == BY_EVENT ? subscription->event : node + 1);
}

static const char *spell_handler(const Judge *judge, const Subscription *subscription) {
    const Node *handler = bare_handler(judge, subscription->handler);
    return is(handler, N_LAMBDA) ? "A lambda" : spell(judge->arena, handler);
}

static Defect defect_at(const Judge *judge, const Subscription *subscription) {
    return (Defect){.rule = RULE_EVENT_LEAK,
                    .at = subscription->node,
                    .subject = arena_printf(judge->arena, "%s %s", spell_event(judge, subscription),
                                            spell_handler(judge, subscription))};
}

static void report_pile(Judge *judge, const Subscription *subscription, Repetition repetition) {
    Defect defect = defect_at(judge, subscription);
    const char *method = name_of(member_around(subscription->node));
    const char *handler = spell_handler(judge, subscription);
    const char *event = spell_event(judge, subscription);
    defect.worst = repetition.evidence.node ? SEVERITY_WARNING : SEVERITY_NOTE;
    defect.harm = HARM_WHILE_ALIVE;
    defect.message =
        repetition.is_at_each_enabling
            ? arena_printf(
                  judge->arena,
                  "%s is added to %s at each OnEnable, and OnDisable does not remove it, so "
                  "it runs once more after each use. Remove it in OnDisable, or add it in Awake.",
                  handler, event)
            : arena_printf(judge->arena,
                           "%s is added to %s each time that %s runs, and the earlier ones stay. "
                           "Remove the last one first, or add it once in Awake.",
                           handler, event, method);
    defect.cause = arena_printf(judge->arena, "%s.%s again",
                                part_around(judge, subscription->node)->full_name, method);
    if (repetition.evidence.node) {
        add_related(repetition.evidence.judge, &defect.related, repetition.evidence.node,
                    repetition.is_at_each_enabling ? "The object is switched off here."
                                                   : "This runs it again and again.");
    }
    report_defect(judge, defect);
}

// Whether the only removals are in methods that destroy the object, which a change of scene skips.
static bool is_removed_only_as_it_dies(Judge *judge, const Subscription *subscription,
                                       const Removals *removals) {
    bool only = !removals->is_handed_on && removals->nodes.count && !judge->caller &&
                one_of(name_of(function_around(subscription->node)), "Awake Start OnEnable");
    EACH(removal, &removals->nodes) {
        const Node *method = member_around(*removal);
        only = only && is(method, N_METHOD) && !(method->modifiers & M_OVERRIDE) &&
               !same(name_of(method), handler_key(judge, subscription->handler)) &&
               !is_called_from(judge, *removal, "OnDisable OnDestroy") &&
               self_destruction_in(judge, method);
    }
    return only && files_with_any_word(judge->program, "LoadScene LoadSceneAsync").count;
}

static const char *describe_addition(Judge *judge, const Subscription *subscription,
                                     const Publisher *publisher) {
    Arena *arena = judge->arena;
    const char *handler =
        is(subscription->handler, N_THIS) ? judge->class->name : spell_handler(judge, subscription);
    const char *lifetime = describe_lifetime(judge, publisher);
    if (subscription->manner == BY_METHOD &&
        subscription->storage.store.node != subscription->node) {
        return arena_printf(arena, "%s is handed to %s and kept in %s, which %s", handler,
                            spell_event(judge, subscription),
                            spell_storage(judge, &subscription->storage), lifetime);
    }
    if (subscription->manner == BY_LIBRARY) {
        const Node *source = source_of_stream(judge, subscription->event);
        return arena_printf(
            arena, "%s is subscribed to %s, which %s", handler, spell(arena, source),
            is(source, N_CALL) && publisher->origin == ORIGIN_STATIC ? "never ends" : lifetime);
    }
    return arena_printf(arena, "%s is added to %s, which %s", handler,
                        spell(arena, subscription->event), lifetime);
}

static const char *suggest_fix(const Judge *judge, const Subscription *subscription) {
    const char *place = judge->caller ? "a method that its maker calls from OnDestroy"
                        : same(name_of(member_around(subscription->node)), "OnEnable")
                            ? "OnDisable"
                            : "OnDestroy";
    if (subscription->manner == BY_LIBRARY) {
        return arena_printf(judge->arena, "Dispose of the subscription or unsubscribe in %s%s.",
                            place,
                            judge->caller ? "" : ", or tie it to the object with AddTo(this)");
    }
    return arena_printf(judge->arena, "%s it in %s%s.",
                        is(bare_handler(judge, subscription->handler), N_LAMBDA)
                            ? "Keep the handler in a field or method, and remove"
                            : "Remove",
                        place,
                        judge->has_lifetime_api ? ", or add it with Lifetime.Subscribe" : "");
}

// As in Subscribe(this, Show).
static bool names_its_owner(Judge *judge, const Subscription *subscription) {
    const Node *arguments =
        subscription->manner == BY_EVENT ? NULL : arguments_of(subscription->node);
    bool has_owner = false;
    bool has_handler = false;
    EACH_CHILD(argument, arguments) {
        const Node *value = unwrap(last_child(argument));
        bool is_owner = is_component_itself(judge, value);
        has_owner |= is_owner;
        has_handler |= !is_owner && (value == subscription->handler || is(value, N_LAMBDA) ||
                                     holds_component(judge, value));
    }
    return has_owner && has_handler;
}

// A bus that is told who the handler's owner is may drop it when that goes.
static bool may_watch_the_owner(Judge *judge, const Subscription *subscription) {
    return names_its_owner(judge, subscription) &&
           (subscription->manner == BY_LIBRARY
                ? !is_a_known_stream(judge, subscription->event)
                : mentions(member_around(subscription->storage.store.node),
                           "AddComponent *Destroy* WeakReference"));
}

// A bus that has an Unsubscribe may put off its additions, and empty only the list of those.
static bool only_defers(const Subscription *subscription) {
    const char *name = name_of(subscription->node);
    const Class *bus =
        subscription->storage.store.node ? subscription->storage.store.judge->class : NULL;
    for (size_t i = 0; bus && one_of(name, "Subscribe* *Listen*") && i < bus->parts.count; i++) {
        EACH(method, &bus->parts.items[i]->functions) {
            if (name_of(*method) && is_opposite(name_of(*method), name)) {
                return true;
            }
        }
    }
    return false;
}

// A child that is handed a method of its own may remove that itself.
static bool is_removed_by_its_object(Judge *judge, const Subscription *subscription) {
    Class *class = type_of(judge, receiver_of(bare_handler(judge, subscription->handler))).class;
    return class && class != judge->class &&
           cleanups_of(judge_of(judge->program, class), place_name(subscription->event))->count;
}

// Copies of an asset that are made again and again pile up while their maker lives.
static bool is_a_passing_copy(const Judge *judge) {
    if (!judge->callee.is_product || !(judge->class->traits & TRAIT_ASSET)) {
        return false;
    }
    Timing timing = timing_of((Spot){judge->caller, judge->site});
    return timing.pace == PACE_OFTEN && !timing.is_presumed;
}

// A condition may leave out the very instances that come and go.
static bool is_conditional(Judge *judge, const Node *node) {
    bool found = false;
    for (; judge && !found; node = judge->site, judge = judge->caller) {
        found = gates_of((Spot){judge, node}).doubts;
    }
    return found;
}

// An addition in OnDestroy does no harm if the Inspector has set the publisher to an object of the
// same scene, and nothing shows that the component goes before that scene.
static bool is_a_slip_within_a_scene(const Judge *judge, const Subscription *twin,
                                     const Subscription *subscription, const Publisher *publisher) {
    Binding root = bind(judge, root_of(subscription->event));
    return twin && same(name_of(member_around(subscription->node)), "OnDestroy") &&
           publisher->origin == ORIGIN_GIVEN && !publisher->holder && root.member &&
           !values_of(judge, root, false).count &&
           wired_origin(judge, root.member) == ORIGIN_GIVEN &&
           !lifetime_of(judge->program, judge->class).is_spawned;
}

static void judge_lasting(const Ledger *ledger, const Subscription *subscription,
                          const Removals *removals, Publisher publisher, bool is_skipped) {
    Judge *judge = ledger->judge;
    Arena *arena = judge->arena;
    Emptier emptier = emptier_for(judge, subscription, &publisher);
    if (emptier.how == EMPTIED_IN_BATCHES && only_defers(subscription)) {
        emptier = (Emptier){0};
    }
    const Subscription *twin = repeated_at_the_end(ledger, subscription);
    // A list that it is handed is most often part of what it is about to use.
    bool is_a_lent_list =
        publisher.origin == ORIGIN_GIVEN && subscription->storage.store.node == subscription->node;
    if (emptier.how >= EMPTIED_IN_BATCHES || is_a_lent_list ||
        may_watch_the_owner(judge, subscription) ||
        (twin && !is_in_an_ending(subscription->node)) ||
        is_removed_by_its_object(judge, subscription)) {
        return;
    }
    Defect defect = defect_at(judge, subscription);
    bool is_meant_to_go = removals->futile || removals->nodes.count || twin;
    weigh_keeper(judge, &defect, publisher, emptier, is_meant_to_go);
    if (publisher.origin == ORIGIN_GIVEN && removes_others_from(ledger, subscription)) {
        defect.worst = MAX(defect.worst, SEVERITY_WARNING);
    }
    if (removals->futile && emptier.how < EMPTIED_WITH_OWNER) {
        defect.worst = SEVERITY_ERROR;
    }
    // What a method with no source does is known only from its name, and which subclasses of an
    // asset are copied is not known at all.
    if ((subscription->manner == BY_LIBRARY && !is_a_known_stream(judge, subscription->event)) ||
        (judge->class->traits & TRAIT_ASSET) || is_conditional(judge, subscription->node)) {
        defect.worst = MIN(defect.worst, SEVERITY_WARNING);
    }
    if (subscription->storage.replaces || !is_shown_to_last(judge, &publisher) ||
        is_a_slip_within_a_scene(judge, twin, subscription, &publisher)) {
        defect.worst = SEVERITY_NOTE;
    }
    defect.harm = publisher.is_lasting && is_a_passing_copy(judge) ? HARM_WHILE_ALIVE : defect.harm;
    const char *ending = explain_removals(judge, &defect, subscription, removals);
    if (is_skipped) {
        bool may_be_unloaded = !codebase_of(judge->program)->has_scenes ||
                               lifetime_of(judge->program, judge->class).fate == FATE_REPEATED;
        defect.worst = may_be_unloaded ? MIN(defect.worst, SEVERITY_WARNING) : SEVERITY_NOTE;
        ending = arena_printf(arena,
                              "and is removed only in %s, which does not run when its scene is "
                              "unloaded. Remove it in OnDestroy.",
                              name_of(member_around(removals->nodes.items[0])));
        add_related(judge, &defect.related, removals->nodes.items[0], "It is removed only here.");
    } else if (twin) {
        ending = arena_printf(arena, "and %s adds it again. Remove it there instead.",
                              name_of(member_around(subscription->node)));
        add_related(judge, &defect.related, twin->node, "It is first added here.");
    } else if (removals->futile) {
        ending =
            arena_printf(arena, "and the removal is given a new lambda, which removes nothing. %s",
                         suggest_fix(judge, subscription));
        add_related(judge, &defect.related, removals->futile, "This removes nothing.");
    } else if (!ending) {
        ending = arena_printf(arena, "and %s never removed. %s",
                              subscription->manner == BY_EVENT ? "is" : "the handler is",
                              suggest_fix(judge, subscription));
    }
    defect.message =
        arena_printf(arena, "%s, %s", describe_addition(judge, subscription, &publisher), ending);
    defect.worst = allow_for_unread(judge, defect.worst, place_name(subscription->event));
    add_trail(judge, &defect, subscription);
    report_defect(judge, defect);
}

static void report_enabled_actions(Judge *judge, const Subscription *subscription,
                                   const Node *enabling) {
    Defect defect = defect_at(judge, subscription);
    defect.worst = allow_for_unread(judge, SEVERITY_ERROR, "Disable");
    defect.static_holder = true;
    defect.cause = arena_printf(judge->arena, "%s:%u", part_around(judge, enabling)->script->path,
                                (unsigned)enabling->line);
    defect.message = arena_printf(
        judge->arena,
        "%s is added to %s, and the action is never disabled, so the Input System goes on calling "
        "it. Disable the actions in OnDisable, or dispose of them in OnDestroy.",
        spell_handler(judge, subscription), spell_event(judge, subscription));
    add_related(judge, &defect.related, enabling, "The actions are enabled here.");
    add_trail(judge, &defect, subscription);
    report_defect(judge, defect);
}

static void judge_subscription(const Ledger *ledger, const Subscription *subscription) {
    Judge *judge = ledger->judge;
    const Node *node = subscription->node;
    if (!can_run_for(judge, node)) {
        return;
    }
    Removals removals = removals_of(ledger, subscription);
    Repetition repetition = repetition_of(judge, subscription, &removals);
    bool repeats = repetition.evidence.node != NULL;
    bool is_ended = is_any_run(judge, node, &removals);
    bool is_skipped = is_ended && is_removed_only_as_it_dies(judge, subscription, &removals);
    if (is_ended && !is_skipped && !repeats && !repetition.is_at_each_enabling) {
        return;
    }
    Publisher publisher = publisher_of(judge, subscription);
    const Node *enabling = !is_ended && publisher.origin <= ORIGIN_UNKNOWN
                               ? actions_left_enabled(judge, subscription)
                               : NULL;
    // A handler that both stays and piles up is reported for whichever does more harm.
    bool stays = !is_ended && publisher.origin >= ORIGIN_GIVEN &&
                 !(repeats && (!publisher.is_lasting ||
                               lifetime_of(judge->program, judge->class).fate == FATE_PERMANENT));
    if (enabling) {
        report_enabled_actions(judge, subscription, enabling);
    } else if (stays || (is_skipped && publisher.is_lasting)) {
        judge_lasting(ledger, subscription, &removals, publisher, is_skipped);
    } else if (repeats || (repetition.is_at_each_enabling && publisher.origin >= ORIGIN_SHARED)) {
        report_pile(judge, subscription, repetition);
    }
}

void judge_events(Judge *judge) {
    note_signals(judge);
    Pointers objects = objects_going_with(judge);
    EACH(object, &objects) {
        const Ledger *ledger = open_ledger(*object, false);
        EACH(subscription, &ledger->subscriptions) {
            judge_subscription(ledger, subscription);
        }
        judge_timers(*object);
    }
}
