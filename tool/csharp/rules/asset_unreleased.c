// asset-unreleased: each Addressables load needs a release of its own, or other code to take it
// over. So does an instance that is destroyed before its scene is.
#include "csharp/analysis/escapes.h"
#include "csharp/analysis/loads.h"
#include "csharp/rules/leftovers.h"
#include "csharp/usage/frequency.h"

// A project that loads these on the spot uses them as it would Resources, and each stays once.
#define SMALL_ASSETS "Sprite Texture2D Material"

// Whether one object makes a load again and again, without a look at the field that has the last.
static bool is_repeated_blindly(Judge *judge, const AssetLoad *load) {
    const Node *method = member_around(load->call);
    if (same(name_of(method), "OnEnable")) {
        return !remembers_that_it_ran(judge, method);
    }
    Pointers uses = named_within(judge, method, load->field->name);
    if (!uses.count || !contains(parent_of(load->call), uses.items[0]) ||
        gates_of((Spot){judge, load->call}).doubts) {
        return false;
    }
    Frequency frequency = frequency_of((Spot){judge, load->call}, IN_ONE_OBJECT);
    return frequency.rate >= RATE_ON_EVENTS && !frequency.crosses_objects;
}

// Whether one field takes the handle of each load in turn, and only the last is released.
static bool is_overwritten(Judge *judge, const AssetLoad *load) {
    const Node *loop = loop_around(load->call);
    if (!load->field || load->has_collection) {
        return false;
    }
    EACH(release, &load->releases) {
        if (!same(name_of(member_around(*release)), "OnDestroy") &&
            !(loop && same(name_of(member_around(*release)), "OnDisable"))) {
            return false;
        }
    }
    return loop || is_repeated_blindly(judge, load);
}

static Defect defect_at(const Judge *judge, const AssetLoad *load) {
    const Node *call = load->call;
    bool is_small = serves(judge, call_made_on(call), BLOCKS_UNTIL_LOADED) &&
                    one_of(name_of(last_type_argument(call + 1)), SMALL_ASSETS);
    return (Defect){.rule = RULE_ASSET_UNRELEASED,
                    .worst = in_static_member(call) || is_small
                                 ? SEVERITY_NOTE
                                 : allow_for_unread(judge, SEVERITY_WARNING, "Release"),
                    .at = call,
                    .subject = spell(judge->arena, call),
                    .static_holder = true};
}

static void judge_asset(Judge *judge, const AssetLoad *load) {
    Arena *arena = judge->arena;
    Defect defect = defect_at(judge, load);
    bool is_released = false;
    EACH(release, &load->releases) {
        is_released |= is_ever_run(judge, *release, NULL);
    }
    if (is_released && !is_overwritten(judge, load)) {
        return;
    }
    const char *ending =
        is_released ? NULL : explain_idle(judge, &defect, load->releases, "release");
    if (is_released) {
        defect.harm = loop_around(load->call) ? HARM_AT_DEATH : HARM_WHILE_ALIVE;
        defect.message = arena_printf(
            arena, "Each handle from %s replaces the last in %s, so only one is ever released. %s.",
            defect.subject, load->field->name,
            loop_around(load->call) ? "Keep them in a list" : "Release the last one first");
        add_related(judge, &defect.related, load->releases.items[0],
                    "This releases only the last.");
    } else if (ending) {
        defect.message =
            arena_printf(arena, "%s keeps its asset loaded, %s", defect.subject, ending);
    } else {
        defect.message =
            arena_printf(arena, "%s is never released, so the asset stays loaded. %s in OnDestroy.",
                         defect.subject,
                         same(name_of(receiver_of(load->call)), LOADER) ||
                                 !serves(judge, load->call, LOADS_AN_ASSET)
                             ? "Keep the handle, and pass it to Addressables.Release"
                             : "Call ReleaseAsset on the reference");
    }
    add_makers(judge, &defect);
    report_defect(judge, defect);
}

// Addressables releases what is left when a scene is unloaded, so only a Destroy is a fault.
static void judge_instance(Judge *judge, const AssetLoad *load) {
    EACH(release, &load->releases) {
        if (is_ever_run(judge, *release, NULL)) {
            return;
        }
    }
    if (!load->destruction || do_instances_release_themselves(judge)) {
        return;
    }
    Defect defect = defect_at(judge, load);
    defect.harm = HARM_WHILE_ALIVE;
    defect.message = arena_printf(
        judge->arena,
        "The instance from %s is ended with Destroy, so its prefab stays loaded until the scene "
        "goes. End it with Addressables.ReleaseInstance.",
        defect.subject);
    add_related(judge, &defect.related, load->destruction, "It is destroyed here.");
    add_makers(judge, &defect);
    report_defect(judge, defect);
}

// A helper that only returns the handle leaves the release to its caller.
static bool is_a_load(Judge *judge, const Node *call, const Table *helpers) {
    if (serves(judge, call, LOADS_AN_ASSET)) {
        return true;
    }
    const Node *load = library_call_behind(judge, call, helpers).node;
    const Node *helper = function_around(load);
    return (is(parent_of(load), N_RETURN) || is(parent_of(load), N_ARROW)) &&
           (helper->modifiers & M_PUBLIC) && same(name_of(receiver_of(load)), LOADER) &&
           returns_of(judge->arena, helper).count == 1;
}

static void judge_loads(Judge *judge, const Table *helpers) {
    EACH_IN_CLASS(call, judge, calls) {
        if (!may_serve(name_of(*call), LOADS_AN_ASSET | MAKES_AN_INSTANCE) &&
            !table_get(helpers, name_of(*call))) {
            continue;
        }
        bool is_asset = is_a_load(judge, *call, helpers);
        if (is_asset && !judge->caller) {
            note_signal(judge, SIGNAL_ADDRESSABLE, *call);
        }
        if ((is_asset || serves(judge, *call, MAKES_AN_INSTANCE)) && can_run_for(judge, *call)) {
            AssetLoad load = follow_load(judge, *call);
            if (!load.is_handed_on) {
                (is_asset ? judge_asset : judge_instance)(judge, &load);
            }
        }
    }
}

void judge_assets(Judge *judge) {
    Pointers objects = objects_going_with(judge);
    const Table *helpers = library_calls_by_method(judge, LOADS_AN_ASSET);
    bool is_in_use = helpers->count || library_calls(judge, MAKES_AN_INSTANCE)->count;
    for (size_t i = 0; i < (is_in_use ? objects.count : 1); i++) {
        judge_loads(objects.items[i], helpers);
    }
}
