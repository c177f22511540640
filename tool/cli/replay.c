#include "advice/replay.h"
#include "advice/summary.h"
#include "cli/cli.h"
#include "cli/command.h"
#include "evidence/advice_file.h"
#include "report/report.h"

// UNKNOWN leaves the source its recorded policy.
static int64_t advised_keeps(const Advised *entry, bool only_safe) {
    if (entry && only_safe && !entry->safe) {
        return entry->policy < REAL_POLICIES ? policy_keeps(entry->policy, entry->keep_count)
                                             : UNKNOWN;
    }
    return entry && entry->target < REAL_POLICIES
               ? policy_keeps(entry->target, entry->target_keep_count)
               : UNKNOWN;
}

static int read_scenario(Arena *arena, const char *path, const Recording *recording, bool only_safe,
                         Scenario *scenario) {
    AdviceFile advice = {0};
    if (fail_on_fault(arena, path, read_advice_file(arena, path, UNKNOWN, &advice))) {
        return EXIT_UNUSABLE;
    }
    size_t count = recording->sources.count;
    bool has_budget = advice.has_forecasts && (!only_safe || has_safe_budget(&advice));
    *scenario = (Scenario){.keeps = arena_alloc(arena, count * sizeof(int64_t))};
    if (has_budget) {
        scenario->budget = runtime_budget(advice.budget);
        scenario->half_life_s = (double)advice.half_life_s;
        scenario->forecasts = arena_alloc(arena, count * sizeof(Forecast));
    }
    size_t matched = 0;
    for (size_t i = 0; i < count; i++) {
        const Advised *entry = entry_for(&advice, identity_of_source(&recording->sources.items[i]));
        matched += entry != NULL;
        scenario->keeps[i] = advised_keeps(entry, only_safe);
        if (has_budget) {
            scenario->forecasts[i] = entry ? entry->forecast : (Forecast){0};
            scenario->forecasts[i].spared |= !entry || (only_safe && !entry->safe_to_destroy);
            scenario->budget +=
                scenario->forecasts[i].spared ? (size_t)scenario->forecasts[i].room_if_spared : 0;
        }
    }
    return matched || !count
               ? EXIT_FINE
               : fail(arena, arena_printf(arena, "%s: none of its entries is a source of the trace",
                                          path));
}

static int replay_recording(Arena *arena, const Arguments *arguments, const Recording *recording) {
    const char *report = option_value(arguments, "report");
    double budget = option_amount(arguments, "budget");
    Scenario scenario = {0};
    if (report &&
        read_scenario(arena, report, recording, option_value(arguments, "safe-part"), &scenario)) {
        return EXIT_UNUSABLE;
    }
    scenario.budget = budget == UNKNOWN ? scenario.budget : runtime_budget(budget);
    const char *unsized = scenario.budget ? describe_unsized(arena, recording) : NULL;
    if (unsized) {
        warn(arena, unsized);
    }
    ReplayOptions options = options_for(&scenario);
    if (same(option_value(arguments, "evict"), "oldest")) {
        options.budget.eviction = WEIR_EVICT_OLDEST;
    }
    Replay result = replay(recording, &options);
    if (same(option_value(arguments, "format"), "json")) {
        return write_json(arena, option_value(arguments, "output"), replay_json(&result));
    }
    Page *page = page_open(arena);
    print_replay(arena, page->out, &result);
    return page_write(arena, page, option_value(arguments, "output"));
}

static int run(Arena *arena, const Arguments *arguments) {
    Recording recording;
    if (same(option_value(arguments, "evict"), "oldest") && !option_value(arguments, "budget")) {
        return fail(arena, "--evict needs --budget");
    }
    if (option_value(arguments, "safe-part") && !option_value(arguments, "report")) {
        return fail(arena, "--safe-part needs --report");
    }
    Strings traces = {0};
    Strings more = option_values(arguments, "trace");
    PUSH(arena, &traces, arguments->operands.items[0]);
    EACH(path, &more) {
        PUSH(arena, &traces, *path);
    }
    if (open_recording(arena, traces, &recording, &(Strings){0})) {
        return EXIT_UNUSABLE;
    }
    int status = replay_recording(arena, arguments, &recording);
    spool_free(&recording.steps);
    return status;
}

const Command replay_command = {
    .name = "replay",
    .operands = "TRACE",
    .wants = "one trace",
    .summary = "Runs a trace through the runtime again, under other policies or a budget.",
    .options =
        (const Option[]){
            {"trace", "FILE", "add this run, such as a rehearsal for its costs; may be repeated",
             0},
            {"report", "FILE", "use this report's advice, not the recorded policies", 0},
            {"safe-part", NULL, "with --report, only what weir apply would take by itself", 0},
            {"budget", "SIZE", "evict idle elements beyond this, in place of a report's budget", 0},
            {"evict", "value|oldest", "what the budget evicts first; default value", 0},
            {"format", "table|json", "default table", 0},
            OUTPUT_OPTION,
            {0}},
    .examples = (const Example[]){{"weir replay run.json --report report.json",
                                   "shows what the advice would have retained and rebuilt"},
                                  {0}},
    .run = run};
