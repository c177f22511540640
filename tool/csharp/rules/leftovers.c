#include "csharp/rules/leftovers.h"

#include "csharp/analysis/escapes.h"
#include "csharp/analysis/libraries.h"
#include "csharp/lifetime/lifetime.h"

enum {
    MAX_CLEARINGS = 256
};

bool can_run_for(Judge *judge, const Node *node) {
    return judge->caller ? !in_static_member(node) && is_ever_run(judge, node, NULL)
                         : !is_hidden_by_subclass(judge, node);
}

bool is_any_run(Judge *judge, const Node *start, const Removals *removals) {
    EACH(removal, &removals->nodes) {
        if (!only_clears_the_way(judge, *removal, start) && is_ever_run(judge, *removal, NULL)) {
            return true;
        }
    }
    return removals->is_handed_on;
}

static const char *explain_hider(Judge *judge, Defect *defect, Spot hider, const char *noun) {
    const char *subclass = part_around(hider.judge, hider.node)->name;
    const char *method = name_of(hider.node);
    bool overrides = hider.node->modifiers & M_OVERRIDE;
    add_related(hider.judge, &defect->related, child(hider.node, R_NAME),
                arena_printf(judge->arena, "%s.%s runs in place of its base's.", subclass, method));
    defect->cause = arena_printf(judge->arena, "%s.%s", subclass, method);
    return arena_printf(
        judge->arena, "and the %s never runs, because %s.%s %s its base's. %s base.%s() from it.",
        noun, subclass, method, overrides ? "overrides and does not call" : "hides",
        overrides ? "Call" : "Make the base's protected and virtual, override it, and call",
        method);
}

const char *explain_idle(Judge *judge, Defect *defect, Nodes undos, const char *noun) {
    EACH(undo, &undos) {
        Spot hider = {0};
        if (is_ever_run(judge, *undo, &hider)) {
            continue;
        }
        const char *method = name_of(member_around(*undo));
        add_related(judge, &defect->related, *undo,
                    arena_printf(judge->arena, "This %s never runs.", noun));
        if (hider.node) {
            return explain_hider(judge, defect, hider, noun);
        }
        if (!method) {
            return arena_printf(judge->arena,
                                "and the %s is in a finalizer, which cannot run while the object "
                                "is held. Move it to a method that OnDestroy calls.",
                                noun);
        }
        defect->cause =
            arena_printf(judge->arena, "%s.%s", part_around(judge, *undo)->full_name, method);
        return same(method, "OnApplicationQuit")
                   ? arena_printf(judge->arena,
                                  "and the %s runs only as the game quits. Move it to OnDestroy.",
                                  noun)
                   : arena_printf(
                         judge->arena, "and the %s is in %s, which nothing calls. Call it from %s.",
                         noun, method, judge->caller ? "the maker's OnDestroy" : "OnDestroy");
    }
    return NULL;
}

const char *explain_removals(Judge *judge, Defect *defect, const Subscription *subscription,
                             const Removals *removals) {
    const char *ending = explain_idle(judge, defect, removals->nodes, "removal");
    if (ending || !removals->variable || subscription->manner == BY_EVENT) {
        return ending;
    }
    const char *variable = spell(judge->arena, removals->variable);
    if (bind(judge, removals->variable).member) {
        defect->cause = arena_printf(judge->arena, "%s.%s", judge->class->name, variable);
    }
    return arena_printf(judge->arena,
                        "and the subscription is kept in %s, which is never disposed of. Dispose "
                        "of it in OnDestroy.",
                        variable);
}

// The calls of a method that is given only a key, if it drops what a table has under that.
static const Spots *key_clearings_at(Program *program, const Node *use) {
    use = is(parent_of(use), N_ELEMENT) ? parent_of(use) : use;
    const Node *method = member_around(use);
    const Node *change = call_made_on(use) ? call_made_on(use) : write_at(use);
    bool clears = is(method, N_METHOD) && nth_parameter(method, 0) && !nth_parameter(method, 1) &&
                  place_emptied_by(change) == use &&
                  mentions(change, name_of(nth_parameter(method, 0)));
    return clears ? calls_to(program, method) : NULL;
}

Emptier emptier_for(Judge *judge, const Subscription *subscription, const Publisher *publisher) {
    const Member *table = publisher->member;
    Emptier best = table ? emptier_of(judge, table) : (Emptier){0};
    const Node *key = subscription->manner == BY_METHOD ? argument_of(subscription->node, 0) : NULL;
    if (best.how != EMPTIED_ON_REQUEST || !table || !is_constant(judge, key)) {
        return best;
    }
    const char *wanted = spell(judge->arena, key);
    Nodes uses = uses_of(judge_of(judge->program, table->part->whole), binding_of(table));
    EACH(use, &uses) {
        const Spots *calls = key_clearings_at(judge->program, *use);
        for (size_t i = 0; calls && i < calls->count && i < MAX_CLEARINGS; i++) {
            Spot call = calls->items[i];
            const char *evidence = NULL;
            if (is(call.node, N_CALL) && is_component(call.judge->class) &&
                same(spell(judge->arena, argument_of(call.node, 0)), wanted) &&
                is_called_from(call.judge, call.node, "OnDisable OnDestroy") &&
                lifetime_of(judge->program, call.judge->class).fate != FATE_UNUSED &&
                (best.how != EMPTIED_WITH_OWNER ||
                 compare_lives(judge->program, judge->class, call.judge->class, &evidence) ==
                     GOES_WITH_IT)) {
                best = (Emptier){EMPTIED_WITH_OWNER, call};
            }
        }
    }
    return best;
}

// What the project shows of a shared keeper's life. With nothing to go by, it goes with the object.
static Outliving life_of_keeper(const Judge *judge, const Publisher *keeper) {
    const Class *service = keeper->service.class;
    if (keeper->is_lasting || (keeper->holder && (keeper->holder->traits & TRAIT_ASSET)) ||
        ((service ? service->traits : builtin_traits(keeper->service.name)) & TRAIT_ASSET)) {
        return OUTLIVES_IT;
    }
    while (judge->caller) {
        judge = judge->caller;
    }
    const char *evidence = NULL;
    if (keeper->holder && is_component(keeper->holder) &&
        compare_lives(judge->program, judge->class, keeper->holder, &evidence) == OUTLIVES_IT) {
        return OUTLIVES_IT;
    }
    if (keeper->is_global) {
        return MAY_OUTLIVE_IT;
    }
    return service || one_of(keeper->service.name, BUS_TYPES)
               ? compare_with_service(judge->program, judge->class, keeper->service.class)
               : GOES_WITH_IT;
}

bool is_shown_to_last(const Judge *judge, const Publisher *keeper) {
    return keeper->origin != ORIGIN_SHARED || life_of_keeper(judge, keeper) != GOES_WITH_IT;
}

void weigh_keeper(const Judge *judge, Defect *defect, Publisher keeper, Emptier emptier,
                  bool is_meant_to_go) {
    bool is_asset = keeper.holder && (keeper.holder->traits & TRAIT_ASSET);
    defect->holder = is_asset ? NULL : keeper.holder;
    defect->static_holder = keeper.is_lasting || is_asset;
    defect->worst = keeper.origin == ORIGIN_GIVEN
                        ? (is_meant_to_go ? SEVERITY_WARNING : SEVERITY_NOTE)
                    : defect->static_holder || keeper.holder ? SEVERITY_ERROR
                                                             : SEVERITY_WARNING;
    // One of a shared object's many parts may well be dropped with the component that shows it.
    if (keeper.handing.node) {
        defect->worst = SEVERITY_WARNING;
        add_related(keeper.handing.judge, &defect->related, keeper.handing.node,
                    "The publisher is handed over here.");
    }
    if (emptier.how == EMPTIED_WITH_OWNER) {
        defect->holder = emptier.at.judge->class;
        defect->static_holder = false;
        defect->worst = MIN(defect->worst, SEVERITY_WARNING);
    } else if (emptier.how == EMPTIED_AT_TIMES) {
        defect->worst = SEVERITY_NOTE;
    }
    if (emptier.how >= EMPTIED_WITH_OWNER) {
        add_related(emptier.at.judge, &defect->related, emptier.at.node,
                    arena_printf(judge->arena, "%s is reset here, and holds it until then.",
                                 keeper.member->name));
    }
}

const char *spell_storage(const Judge *judge, const Storage *storage) {
    const Member *member = storage->keeper.member;
    return member ? arena_printf(judge->arena, "%s.%s", member->part->name, member->name)
                  : spell(judge->arena, storage->place);
}

const char *describe_lifetime(const Judge *judge, const Publisher *keeper) {
    const char *object = judge->caller ? judge->class->name : "component";
    return keeper->origin == ORIGIN_STATIC ? "is static"
           : keeper->origin == ORIGIN_SHARED && life_of_keeper(judge, keeper) == OUTLIVES_IT
               ? arena_printf(judge->arena, "outlives the %s", object)
               : arena_printf(judge->arena, "comes from outside and may outlive the %s", object);
}

void add_trail(const Judge *judge, Defect *defect, const Subscription *subscription) {
    Spot store = subscription->storage.store;
    if (store.node && store.node != subscription->node) {
        add_related(store.judge, &defect->related, store.node, "It is stored here.");
    }
    add_makers(judge, defect);
}

void add_makers(const Judge *judge, Defect *defect) {
    for (const char *made = NULL; judge->caller; judge = judge->caller) {
        bool is_made = is(judge->site, N_NEW) || judge->callee.is_product;
        made = is(judge->site, N_CALL) && !is_made ? made : judge->class->name;
        add_related(judge->caller, &defect->related, judge->site,
                    arena_printf(judge->arena, "%s %s the %s here.", judge->caller->class->name,
                                 is_made ? "makes" : "has", made));
    }
}
