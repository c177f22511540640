#include "evidence/advice_file.h"

#include "base/json_input.h"
#include "base/text.h"
#include "base/units.h"
#include "model/candidate.h"

#define MAX_REBUILD_MS 1e12
#define MAX_ROOM_BYTES (INT64_C(1) << 40)

static Policy policy_field(JsonInput *input, const json_t *entry, const char *key) {
    int policy = name_field(input, entry, key, policy_names, COUNT_OF(policy_names));
    if (policy < 0) {
        blame_field(input, entry, key, "is missing");
    }
    return policy < 0 ? POLICY_UNKNOWN : (Policy)policy;
}

static int64_t keep_field(JsonInput *input, const json_t *object, const char *key) {
    int64_t count = count_field(input, object, key);
    if (count > INT32_MAX) {
        blame_field(input, object, key, "must be below 2^31");
    }
    return MAX(count, 0);
}

static void add_texts(Arena *arena, const json_t *object, const char *key, Strings *texts) {
    EACH_JSON(text, json_object_get(object, key)) {
        if (json_string_length(text)) {
            PUSH(arena, texts, arena_string(arena, json_string_value(text)));
        }
    }
}

// A report of version 0.1 names no evidence, so only reading the scripts again can confirm it.
static void read_evidence(JsonInput *input, const json_t *object, Advised *entry) {
    Arena *arena = input->arena;
    const json_t *escapes = list_field(input, object, "escapes");
    Strings kinds = {0};
    add_texts(arena, object, "safetyEvidence", &kinds);
    entry->read_clean = place_among("Read", kinds.items, kinds.count) >= 0;
    entry->rehearsed = place_among("Measured", kinds.items, kinds.count) >= 0;
    entry->complete = flag_field(input, object, "complete");
    entry->unresolved_scripts = count_field(input, object, count_names[COUNT_UNRESOLVED_SCRIPTS]);
    add_texts(arena, object, "ownedChildren", &entry->children);
    add_texts(arena, object, "inspectedScripts", &entry->scripts);
    add_texts(arena, object, "supportingComponentScripts", &entry->scripts);
    strings_sort_unique(&entry->scripts);
    EACH_JSON(escape, escapes) {
        PUSH(arena, &entry->escapes, arena_string(arena, text_field(input, escape, "identity")));
    }
}

static Forecast read_forecast(JsonInput *input, const json_t *object) {
    const json_t *rates = json_object_get(object, "requestsPerMinute");
    Forecast forecast = {.rebuild_ms = amount_field(input, object, "rebuildMs"),
                         .bytes = count_field(input, object, "bytes"),
                         .spared = flag_field(input, object, "goesWithOwner")};
    bool is_sound = !rates || (json_is_array(rates) && json_array_size(rates) <= DEMAND_LEVELS);
    for (size_t level = 0; is_sound && level < json_array_size(rates); level++) {
        const json_t *rate = json_array_get(rates, level);
        forecast.per_minute[level] = json_number_value(rate);
        is_sound = json_is_number(rate) && json_number_value(rate) >= 0 &&
                   json_number_value(rate) <= MAX_PER_MINUTE;
    }
    if (!is_sound) {
        blame_field(input, object, "requestsPerMinute",
                    "must be a list of up to 12 rates, each from 0 to 10^9");
    }
    forecast.rebuild_ms = MIN(MAX(forecast.rebuild_ms, 0), MAX_REBUILD_MS);
    forecast.bytes = MAX(forecast.bytes, 0);
    forecast.room_if_spared =
        (double)MIN(MAX(count_field(input, object, "roomIfSparedBytes"), 0), MAX_ROOM_BYTES);
    return forecast;
}

// Whatever one field says of safety, another can veto.
static Advised read_entry(JsonInput *input, const json_t *object) {
    Arena *arena = input->arena;
    const char *traced = text_field(input, object, "traceSourceName");
    const char *status = text_field(input, object, "migrationStatus");
    const json_t *blockers = json_object_get(object, "safetyBlockers");
    json_require(input, object, "migrationStatus");
    if (!json_is_array(blockers)) {
        blame_field(input, object, "safetyBlockers", "must be a list");
    }
    Advised entry = {
        .name = arena_string(arena, *traced ? traced : text_field(input, object, "sourceName"))};
    entry.guid = lower_case(arena, text_field(input, object, "prefabGuid"));
    entry.path = with_slashes(arena, text_field(input, object, "prefabPath"));
    entry.policy = policy_field(input, object, "currentPolicy");
    entry.keep_count = keep_field(input, object, "currentKeepCount");
    entry.target = policy_field(input, object, "targetPolicy");
    entry.target_keep_count = keep_field(input, object, "targetKeepCount");
    entry.next_action = arena_string(arena, text_field(input, object, "nextAction"));
    const json_t *curve = list_field(input, json_object_get(object, "measured"), "curve");
    EACH_JSON(point, curve) {
        entry.most_needed = keep_field(input, point, "keep"); // the last keeps them all
    }
    read_evidence(input, object, &entry);
    entry.traced = count_field(input, object, "openCount") > 0;
    entry.pinned = same(status, status_names[STATUS_PINNED]);
    entry.blocked = json_array_size(blockers) || one_of(status, "NeedsCode* Blocked");
    entry.safe = flag_field(input, object, "safeToApplyAutomatically") &&
                 same(status, status_names[STATUS_READY_TO_APPLY]) && !entry.blocked;
    entry.safe_to_destroy = flag_field(input, object, "safeToDestroy") && !entry.blocked;
    const json_t *measured = json_object_get(object, "measured");
    entry.left_to_budget = flag_field(input, measured, "leftToBudget");
    entry.forecast = read_forecast(input, json_object_get(measured, "forecast"));
    return entry;
}

static void read_report(JsonInput *input, AdviceFile *advice) {
    const json_t *entries =
        versioned_list(input, "entries", "schemaVersion", REPORT_SCHEMA,
                       "it is not a report of schema 5; make one with weir advise --format json");
    const json_t *pools = list_field(input, input->root, "pools");
    EACH_JSON(object, entries) {
        Advised entry = read_entry(input, object);
        advice->has_prefabs |= *entry.path != '\0';
        PUSH(input->arena, &advice->entries, entry);
        add_identity(input->arena, &advice->index, (Identity){entry.guid, entry.path, entry.name});
    }
    EACH_JSON(object, pools) {
        json_require(input, object, "name");
        AdvisedPool pool = {.name = arena_string(input->arena, text_field(input, object, "name"))};
        pool.prewarm = keep_field(input, object, "prewarm");
        pool.keep = keep_field(input, object, "cap");
        PUSH(input->arena, &advice->pools, pool);
    }
    const json_t *plan = json_object_get(input->root, "plan");
    int64_t replayed = count_field(input, plan, "runtimeBudgetBytes");
    int strategy = name_field(input, plan, "strategy", strategy_names, STRATEGIES);
    advice->has_forecasts = replayed != UNKNOWN;
    advice->budget =
        (double)(advice->has_forecasts ? replayed : count_field(input, plan, "budgetBytes"));
    advice->strategy =
        strategy < 0 || !advice->has_forecasts ? STRATEGY_POLICIES : (Strategy)strategy;
    advice->half_life_s = keep_field(input, plan, "halfLifeSeconds");
}

static JsonInput open_report(Arena *arena, const char *path) {
    FileBytes file;
    JsonInput input = {.arena = arena, .fault = read_text(path, MAX_JSON_BYTES, &file)};
    if (input.fault.cause) {
        return input;
    }
    bool is_page = file.bytes[strspn(file.bytes, " \t\r\n")] == '<' &&
                   !starts_with(file.bytes, CONFLICT_MARKER);
    char *data = is_page ? strstr(file.bytes, REPORT_IN_PAGE) : NULL;
    if (!is_page) {
        return json_input_of_file(arena, file, 1);
    }
    if (!data) {
        input.fault.cause =
            "it is a page with no report in it; make one with weir advise --format html";
        free(file.bytes);
        return input;
    }
    uint32_t line = line_at(file.bytes, data);
    data += strlen(REPORT_IN_PAGE);
    file.size = strcspn(data, "<");
    memmove(file.bytes, data, file.size);
    file.bytes[file.size] = '\0';
    return json_input_of_file(arena, file, line);
}

// Makes the report into the one that weir advise would have written for `budget`.
static void take_budget(JsonInput *input, double budget) {
    json_t *root = input->root;
    const json_t *page = json_object_get(root, "page");
    const json_t *others = list_field(input, page, "budgets");
    const json_t *chosen = NULL;
    bool has_every_step = flag_field(input, page, "hasEveryStep");
    if (amount_field(input, json_object_get(root, "plan"), "budgetBytes") == budget) {
        return;
    }
    EACH_JSON(other, others) {
        double bytes = amount_field(input, json_object_get(other, "plan"), "budgetBytes");
        chosen = bytes == budget || (has_every_step && bytes < budget) ? other : chosen;
    }
    if (!chosen && !input->fault.cause) {
        input->fault.cause = arena_printf(
            input->arena, "it has no advice for a budget of %s; %sweir advise --budget makes that",
            size_text(input->arena, budget),
            json_array_size(others) ? "pick one that the page offers, or " : "");
    }
    json_t *entries = json_object_get(root, "entries");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_object_update_recursive(json_array_get(entries, i),
                                     json_object_get(json_object_get(chosen, "entries"),
                                                     arena_printf(input->arena, "%zu", i)));
    }
    json_object_update(json_object_get(root, "plan"), json_object_get(chosen, "plan"));
    json_object_set_new(json_object_get(root, "plan"), "budgetBytes", json_real(budget));
}

Fault read_advice_file(Arena *arena, const char *path, double budget, AdviceFile *advice) {
    JsonInput input = open_report(arena, path);
    if (budget != UNKNOWN) {
        take_budget(&input, budget);
    }
    read_report(&input, advice);
    return json_input_close(&input);
}
