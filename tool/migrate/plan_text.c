#include "migrate/plan_text.h"

#include "base/json_output.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>

#define HEADING "// Written by weir apply"
#define RECORD "// weir: "
#define DEFINITION "const weir_plan weir_applied_plan = "
#define EDITED                                                                                     \
    "its generated lines have been edited, which this would lose; undo that, or delete the file"

static const char *const kinds[REAL_POLICIES] = {"WEIR_KEEP_FOREVER", "WEIR_KEEP_N",
                                                 "WEIR_DESTROY_ON_RECOVERY"};

// Octal escapes end by themselves, and leave no trigraph or line splice.
static const char *c_string(Arena *arena, const char *text) {
    char *literal = arena_alloc(arena, 4 * strlen(text) + 3);
    char *end = literal;
    *end++ = '"';
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        unsigned byte = *at;
        // A trace gives a byte that is not UTF-8 as one of U+EF80 to U+EFFF.
        if (byte == 0xEE && (at[1] & 0xFE) == 0xBE && at[2]) {
            byte = (at[1] & 3U) << 6 | (at[2] & 0x3FU);
            at += 2;
        }
        bool plain = byte >= ' ' && byte <= '~' && !strchr("\"\\?", (int)byte);
        end += snprintf(end, sizeof "\\000", plain ? "%c" : "\\%03o", byte);
    }
    *end = '"';
    return literal;
}

// One line of ASCII that ends in a bracket, so no name can end the comment or extend it.
static const char *record_of(Arena *arena, const char *kind, const char *name,
                             const int64_t *numbers, size_t count) {
    json_t *values = json_pack("[so]", kind, json_text(name));
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(values, json_integer(numbers[i]));
    }
    char *text = dump_json(values, JSON_ENSURE_ASCII);
    const char *record = arena_printf(arena, RECORD "%s\n", text);
    free(text);
    json_decref(values);
    return record;
}

FileRow policy_row(Arena *arena, const char *source, int64_t keeps) {
    Policy policy = policy_that_keeps(keeps);
    int64_t count = keeps == KEEP_ALL ? 0 : keeps;
    return (FileRow){source,
                     arena_printf(arena, "{%s, {%s, %" PRId64 "}}", c_string(arena, source),
                                  kinds[policy], count),
                     record_of(arena, "policy", source, (int64_t[]){policy, count}, 2)};
}

FileRow pool_row(Arena *arena, const char *pool, int64_t prewarm, int64_t keep) {
    return (FileRow){
        pool,
        arena_printf(arena, "{%s, %" PRId64 ", %" PRId64 "}", c_string(arena, pool), prewarm, keep),
        record_of(arena, "pool", pool, (int64_t[]){prewarm, keep}, 2)};
}

// A record has these, and then the rates in thousandths.
enum {
    RECORDED_SPARED,
    RECORDED_REBUILD_NS,
    RECORDED_BYTES,
    RECORDED_RATES,
};

static FileRow recorded_source_row(Arena *arena, const char *source, const int64_t *numbers,
                                   size_t count) {
    Strings rates = {0};
    for (size_t i = RECORDED_RATES; i < count; i++) {
        PUSH(arena, &rates,
             arena_printf(arena, "%" PRId64 ".%03dF", numbers[i] / 1000, (int)(numbers[i] % 1000)));
    }
    return (FileRow){
        source,
        arena_printf(arena, "{%s, {%s}, %" PRId64 "U, %" PRId64 "U, %s}", c_string(arena, source),
                     join(arena, rates.items, rates.count, ", "), numbers[RECORDED_REBUILD_NS],
                     numbers[RECORDED_BYTES], numbers[RECORDED_SPARED] ? "true" : "false"),
        record_of(arena, "source", source, numbers, count)};
}

FileRow source_row(Arena *arena, const char *source, const Forecast *forecast) {
    int64_t numbers[RECORDED_RATES + DEMAND_LEVELS] = {
        forecast->spared, llround(forecast->rebuild_ms * 1e6), forecast->bytes};
    for (size_t level = 0; level < DEMAND_LEVELS; level++) {
        numbers[RECORDED_RATES + level] = llround(forecast->per_minute[level] * 1000);
    }
    return recorded_source_row(arena, source, numbers, RECORDED_RATES + levels_of(forecast));
}

bool lets_budget_evict(const FileRow *source) {
    return same(strrchr(source->text, ' '), " false}");
}

// C has no empty array. Returns the plan's two fields for it.
static const char *add_table(Arena *arena, Strings *parts, const char *type, const char *name,
                             const FileRows *rows) {
    if (rows->count) {
        PUSH(arena, parts, arena_printf(arena, "static const %s %s[] = {\n", type, name));
        EACH(row, rows) {
            PUSH(arena, parts, arena_printf(arena, "    %s,\n", row->text));
        }
        PUSH(arena, parts, "};\n\n");
    }
    return arena_printf(arena, "%s, %zu", rows->count ? name : "NULL", rows->count);
}

// With no last line end.
static const char *code_of(Arena *arena, const PlanValues *values) {
    Strings parts = {0};
    const char *policies =
        add_table(arena, &parts, "weir_policy_entry", "policies", &values->policies);
    FileRows pool_rows = {0};
    EACH(row, &values->pools) {
        PUSH(arena, &pool_rows, *row);
    }
    if (values->sources.count) {
        PUSH(arena, &parts,
             "// Requests a minute, nanoseconds to rebuild, bytes, and whether the budget spares "
             "it.\n");
        const char *sources =
            add_table(arena, &parts, "weir_source_plan", "sources", &values->sources);
        PUSH(arena, &parts,
             arena_printf(arena,
                          "static const weir_forecast forecast = {\"\", %s, %" PRId64 "%s};\n\n",
                          sources, values->half_life_s, values->half_life_s ? "000000000U" : ""));
        PUSH(arena, &pool_rows, (FileRow){.text = "WEIR_FORECAST_ENTRY(forecast)"});
    }
    const char *pools = add_table(arena, &parts, "weir_pool_plan", "pools", &pool_rows);
    PUSH(
        arena, &parts,
        arena_printf(arena, DEFINITION "{%s, %s, %" PRId64 "U};", policies, pools, values->budget));
    return join(arena, parts.items, parts.count, "");
}

static const char *own_lines(Arena *arena, const PlanValues *values) {
    Strings parts = {0};
    PUSH(arena, &parts,
         "// clang-format off\n"
         "// The next apply replaces these lines, and keeps what you add above or below them.\n");
    EACH(row, &values->policies) {
        PUSH(arena, &parts, row->record);
    }
    EACH(row, &values->pools) {
        PUSH(arena, &parts, row->record);
    }
    EACH(row, &values->sources) {
        PUSH(arena, &parts, row->record);
    }
    const char *half_life =
        values->sources.count ? arena_printf(arena, ", %" PRId64, values->half_life_s) : "";
    PUSH(arena, &parts,
         arena_printf(arena, RECORD "[\"budget\", %" PRId64 "%s]\n\n%s\n// clang-format on",
                      values->budget, half_life, code_of(arena, values)));
    return join(arena, parts.items, parts.count, "");
}

const char *plan_text(Arena *arena, const PlanFile *plan) {
    return arena_printf(arena, "%s%s%s", plan->head, own_lines(arena, &plan->values), plan->tail);
}

static void read_record(Arena *arena, const char *line, PlanValues *values) {
    json_t *record = starts_with(line, RECORD) ? json_loads(line + strlen(RECORD), 0, NULL) : NULL;
    const char *kind = json_string_value(json_array_get(record, 0));
    const char *name = json_string_value(json_array_get(record, 1));
    int64_t first = json_integer_value(json_array_get(record, 2));
    int64_t second = json_integer_value(json_array_get(record, 3));
    if (name && same(kind, "policy") && first >= 0 && first < REAL_POLICIES) {
        PUSH(arena, &values->policies,
             policy_row(arena, arena_string(arena, name), policy_keeps((Policy)first, second)));
    } else if (name && same(kind, "pool")) {
        PUSH(arena, &values->pools, pool_row(arena, arena_string(arena, name), first, second));
    } else if (name && same(kind, "source")) {
        int64_t numbers[RECORDED_RATES + DEMAND_LEVELS] = {0};
        size_t count = MIN(json_array_size(record) - 2, COUNT_OF(numbers));
        for (size_t i = 0; i < count; i++) {
            numbers[i] = json_integer_value(json_array_get(record, i + 2));
        }
        PUSH(arena, &values->sources,
             recorded_source_row(arena, arena_string(arena, name), numbers, count));
    } else if (same(kind, "budget")) {
        values->budget = json_integer_value(json_array_get(record, 1));
        values->half_life_s = first;
    }
    json_decref(record);
}

// Undoes c_string, from after its first quote. `*at` ends at the second, or the end of the line.
static const char *read_name(Arena *arena, const char **at) {
    char *name = arena_alloc(arena, strlen(*at) + 1);
    for (char *end = name; **at && **at != '"'; end++) {
        bool is_escape = **at == '\\' && strspn(*at + 1, "01234567") >= 3;
        *end = (char)(is_escape ? strtol(arena_text(arena, *at + 1, 3), NULL, 8) : **at);
        *at += is_escape ? 4 : 1;
    }
    return name;
}

// The number after the last comma before `end`.
static int64_t last_number(const char *line, const char **end) {
    while (*end > line && *--*end != ',') {
    }
    return strtoll(*end + (**end == ','), NULL, 10);
}

// Version 0.1 wrote no records. This guesses at one of its lines, and the caller tests the guess.
static void read_unrecorded(Arena *arena, const char *line, PlanValues *values) {
    const char *end = line + strcspn(line, starts_with(line, DEFINITION) ? "}" : "\"");
    if (starts_with(line, DEFINITION)) {
        values->budget = last_number(line, &end);
    } else if (starts_with(line, "    {\"")) {
        line = end + 1;
        const char *name = read_name(arena, &line);
        end = line + strcspn(line, "}");
        int64_t last = last_number(line, &end);
        for (size_t policy = 0; policy < REAL_POLICIES; policy++) {
            if (strstr(line, kinds[policy])) {
                PUSH(arena, &values->policies,
                     policy_row(arena, name, policy_keeps((Policy)policy, last)));
                return;
            }
        }
        PUSH(arena, &values->pools, pool_row(arena, name, last_number(line, &end), last));
    }
}

static Strings lines_of(Arena *arena, const char *text) {
    Strings lines = {0};
    for (bool more = true; more; text += more) {
        size_t length = strcspn(text, "\n");
        PUSH(arena, &lines, arena_text(arena, text, length - (length && text[length - 1] == '\r')));
        text += length;
        more = *text;
    }
    return lines;
}

static bool is_same_but_for_spaces(const char *line, const char *expected) {
    return starts_with(line, expected) &&
           !line[strlen(expected) + strspn(line + strlen(expected), " \t")];
}

// Where the expected lines start, or else where most of them do. Gives how many match there.
static size_t find_lines(const Strings *lines, const Strings *expected, size_t *matched) {
    size_t best = 0;
    *matched = 0;
    for (size_t start = 0; start < lines->count; start++) {
        size_t count = 0;
        while (count < MIN(expected->count, lines->count - start) &&
               is_same_but_for_spaces(lines->items[start + count], expected->items[count])) {
            count++;
        }
        best = count > *matched ? start : best;
        *matched = MAX(*matched, count);
    }
    return best;
}

Fault read_plan_text(Arena *arena, const char *text, PlanFile *plan) {
    *plan = (PlanFile){.head = HEADING ". Compile it in, and hand weir_applied_plan to\n"
                                       "// weir_runtime_apply_plan and weir_pool_create_planned.\n"
                                       "#include <weir/weir.h>\n\n",
                       .tail = "\n"};
    if (!text || !*text) {
        return (Fault){0};
    }
    Strings lines = lines_of(arena, text);
    bool has_records = strstr(text, "\n" RECORD "[");
    if (!has_records && !strstr(text, HEADING)) {
        return (Fault){"weir did not write this file, and will not replace it", 0};
    }
    EACH(line, &lines) {
        (has_records ? read_record : read_unrecorded)(arena, *line, &plan->values);
    }
    Strings own = lines_of(arena, (has_records ? own_lines : code_of)(arena, &plan->values));
    size_t matched = 0;
    size_t start = find_lines(&lines, &own, &matched);
    size_t end = start + matched;
    if (matched < own.count) {
        return (Fault){EDITED, matched ? (uint32_t)end + 1 : 0};
    }
    for (size_t i = 0; i < lines.count; i++) {
        if ((i < start || i >= end) && strstr(lines.items[i], DEFINITION)) {
            return (Fault){EDITED, (uint32_t)i + 1};
        }
    }
    plan->head =
        arena_printf(arena, "%s%s", join(arena, lines.items, start, "\n"), start ? "\n" : "");
    plan->tail =
        arena_printf(arena, "\n%s", join(arena, lines.items + end, lines.count - end, "\n"));
    return (Fault){0};
}
