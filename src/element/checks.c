#include "element/checks.h"

#include "element/schedule.h"
#include "element/sizing.h"
#include "element/tracking.h"

#include <stdio.h>
#include <string.h>

#define DEFAULT_LINGER_NS (5 * WR_SECOND_NS)

// A cache that is still filling looks like a leak, so the tick gives it this many cycles.
enum {
    CYCLES_BEFORE_TICK_REPORTS = 16
};

static const struct {
    const char *name;
    const char *message;
} check_texts[WR_CHECKS] = {
    {"ownerless-pool", "has a child pool with no owner, so its children outlast their screen"},
    {"nested-unique", "contains a unique element, so its policy cannot destroy it"},
    {"idle-event", "got an event while queued; subscribe with the lease scope instead"},
    {"lingering", "has been pending for a long time; is the tick keeping up?"},
    {"lingering-hold", "has been waiting a long time for a hold to be dropped"},
    {"unowned-asset", "is held, but by no element; hold it as WEIR_ASSET_PINNED if that is meant"},
    {"leak", "leaves memory or a registration behind each time that it is rebuilt"},
};

const char *weir_check_name(weir_check check) {
    return (unsigned)check < WR_CHECKS ? check_texts[check].name : NULL;
}

static weir_status set_checks(weir_runtime *runtime, const weir_checks_desc *desc) {
    if (!runtime) {
        return WEIR_ERR_NULL;
    }
    weir_checks_desc *checks = &runtime->checking.desc;
    *checks = desc ? *desc : (weir_checks_desc){0};
    checks->linger_ns = checks->linger_ns ? checks->linger_ns : DEFAULT_LINGER_NS;
    wr_set_leak_watching(runtime,
                         runtime->desc.heap_in_use && (checks->automatic || checks->rehearse));
    wr_choose_path(runtime);
    WR_NOTIFY(runtime, checks, checks);
    wr_wake_if_needed(runtime);
    return WEIR_OK;
}

weir_status weir_runtime_set_checks(weir_runtime *runtime, const weir_checks_desc *desc) {
    WR_RETURN_GUARDED(runtime, set_checks(runtime, desc));
}

// Where findings go: into a list, or else, if they are new, to the diagnostics.
typedef struct check_run {
    weir_runtime *runtime;
    uint64_t now_ns;
    uint64_t least_leak_cycles;
    bool lists;
    weir_finding *findings;
    size_t capacity;
    size_t count;
} check_run;

static void report_finding(weir_runtime *runtime, const weir_finding *finding) {
    const char *call = "weir_runtime_tick";
    char cause[512];
    (void)snprintf(cause, sizeof cause, "%s: \"%s\" %s", check_texts[finding->check].name,
                   finding->subject, check_texts[finding->check].message);
    if (finding->check == WEIR_CHECK_LINGERING_HOLD) {
        wr_report_with_holds(&runtime->context, WEIR_ERR_CHECK, call, cause,
                             runtime->desc.lifetimes, runtime->scopes.parent_node);
    } else {
        wr_report_because(&runtime->context, WEIR_ERR_CHECK, call, NULL, cause);
    }
}

// `reported` has a bit for each check that has been reported for this subject.
static void add_finding(check_run *run, const weir_finding *finding, unsigned *reported) {
    if (run->lists) {
        WR_NOTIFY(run->runtime, found, finding);
        if (run->count < run->capacity) {
            run->findings[run->count] = *finding;
        }
        run->count++;
    } else if (!(*reported & 1U << finding->check)) {
        *reported |= 1U << finding->check;
        WR_NOTIFY(run->runtime, found, finding);
        report_finding(run->runtime, finding);
    }
}

static void check_source(const check_run *run, weir_source *source) {
    wr_source_checks *checks = &source->checks;
    wr_leak_result leak = wr_judge_leaks(source);
    memset(checks->findings, 0, sizeof checks->findings);
    checks->findings[WEIR_CHECK_OWNERLESS_POOL] = checks->ownerless_pools;
    checks->findings[WEIR_CHECK_IDLE_EVENT] = checks->idle_deliveries;
    checks->findings[WEIR_CHECK_LEAK] = leak.cycles >= run->least_leak_cycles ? leak.bytes : 0;
}

static void check_element(const check_run *run, const wr_element *element) {
    wr_element_view view = wr_inspect_element(element);
    wr_source_checks *checks = &view.source->checks;
    checks->findings[WEIR_CHECK_IDLE_EVENT] += view.idle_deliveries;
    if ((view.state == WR_PENDING || view.state == WR_DYING) && !view.is_finishing &&
        run->now_ns >= wr_time_after(view.since_ns, run->runtime->checking.desc.linger_ns)) {
        checks->findings[view.is_held ? WEIR_CHECK_LINGERING_HOLD : WEIR_CHECK_LINGERING]++;
    }
    checks->seen_with_unique |= wr_holds_a_unique(element);
}

static void add_source_findings(check_run *run, weir_source *source) {
    const weir_source_desc *desc = wr_inspect_source(source);
    wr_source_checks *checks = &source->checks;
    checks->findings[WEIR_CHECK_NESTED_UNIQUE] =
        (checks->seen_with_unique || desc->contains_unique) && !desc->unique &&
        desc->policy.kind != WEIR_KEEP_FOREVER;
    for (unsigned check = 0; check < WR_CHECKS; check++) {
        if (checks->findings[check]) {
            add_finding(run,
                        &(weir_finding){(weir_check)check, desc->name, checks->findings[check]},
                        &checks->reported);
        }
    }
}

// Finds a loaded asset whose holders have no reason that the runtime knows of.
static void check_asset(check_run *run, wr_asset *asset) {
    weir_asset_info info = wr_asset_describe(asset);
    size_t holders = info.holders[WEIR_ASSET_ACTIVE] + info.holders[WEIR_ASSET_LOADING] +
                     info.holders[WEIR_ASSET_POOLED];
    if (holders && info.status == WEIR_OK && !info.holders[WEIR_ASSET_PINNED] &&
        !wr_asset_has_holder(asset, run->runtime)) {
        add_finding(run, &(weir_finding){WEIR_CHECK_UNOWNED_ASSET, info.key, holders},
                    wr_asset_reported_checks(asset));
    }
}

// Looks at one more thing, or returns false at the end of the stage.
static bool check_next(check_run *run, wr_check_pass *pass) {
    weir_runtime *runtime = run->runtime;
    if (pass->stage == WR_CHECKING_ELEMENTS) {
        const wr_element *element = wr_ids_candidate(&runtime->elements, pass->element_slot);
        if (pass->element_slot++ > runtime->elements.mask) {
            return false;
        }
        if (element) {
            check_element(run, element);
        }
        return true;
    }
    if (pass->stage == WR_CHECKING_ASSETS) {
        wr_asset *asset = wr_assets_next(&pass->assets);
        if (asset) {
            check_asset(run, asset);
        }
        return asset != NULL;
    }
    weir_source *source = pass->source = wr_next_source(runtime, pass->source);
    if (source && pass->stage == WR_CHECKING_SOURCES) {
        check_source(run, source);
    } else if (source) {
        add_source_findings(run, source);
    }
    return source != NULL;
}

static bool run_check_pass(check_run *run, wr_check_pass *pass, const wr_deadline *deadline) {
    run->now_ns = wr_now_ns(&run->runtime->context);
    for (size_t done = 0; pass->stage != WR_CHECKS_DONE; done++) {
        if (!wr_deadline_allows_chore(deadline, done)) {
            return false;
        }
        if (!check_next(run, pass)) {
            pass->stage = pass->stage == WR_CHECKING_ASSETS ? WR_CHECKS_DONE
                                                            : (wr_check_stage)(pass->stage + 1);
            pass->assets = wr_assets_visit(run->runtime->desc.assets);
        }
    }
    return true;
}

bool wr_run_due_checks(weir_runtime *runtime, const wr_deadline *deadline) {
    wr_checking *checking = &runtime->checking;
    if (checking->pass.stage == WR_CHECKS_DONE) {
        if (runtime->now_ns - checking->last_pass_ns < WR_CHECK_INTERVAL_NS) {
            return true;
        }
        checking->last_pass_ns = runtime->now_ns;
        checking->pass = (wr_check_pass){.stage = WR_CHECKING_SOURCES};
    }
    check_run run = {.runtime = runtime, .least_leak_cycles = CYCLES_BEFORE_TICK_REPORTS};
    return run_check_pass(&run, &checking->pass, deadline);
}

// It shares the sources' findings with the tick's pass, which starts again if it was adding to
// them.
static size_t run_whole_check_pass(check_run run) {
    wr_check_pass *ticks = &run.runtime->checking.pass;
    if (ticks->stage == WR_CHECKING_SOURCES || ticks->stage == WR_CHECKING_ELEMENTS) {
        *ticks = (wr_check_pass){.stage = WR_CHECKING_SOURCES};
    }
    wr_deadline deadline = wr_deadline_start(&run.runtime->context, WEIR_NO_LIMIT);
    run_check_pass(&run, &(wr_check_pass){.stage = WR_CHECKING_SOURCES}, &deadline);
    return run.count;
}

void wr_run_last_checks(weir_runtime *runtime) {
    run_whole_check_pass((check_run){.runtime = runtime});
}

size_t weir_runtime_check(weir_runtime *runtime, weir_finding *findings, size_t capacity) {
    check_run run = {.runtime = runtime,
                     .lists = true,
                     .findings = findings,
                     .capacity = findings ? capacity : 0};
    size_t count = 0;
    WR_GUARDED(runtime, count = runtime ? run_whole_check_pass(run) : 0);
    return count;
}
