#include "model/finding.h"

#include "base/table.h"
#include "base/text.h"

#include <inttypes.h>

#define RULE_INFO(rule, name, function, plain_classes, ...) {name, __VA_ARGS__},
const RuleInfo rules[RULE_COUNT] = {RULE_LIST(RULE_INFO)};

#define RULE_NAME(rule, name, ...) name,
const char *const rule_names[RULE_COUNT] = {RULE_LIST(RULE_NAME)};

const char *const severity_names[3] = {"note", "warning", "error"};

static int compare_places(const Finding *a, const Finding *b) {
    int order = strcmp(a->path, b->path);
    order = order ? order : COMPARE(a->line, b->line);
    order = order ? order : COMPARE(a->rule, b->rule);
    return order ? order : strcmp(a->identity, b->identity);
}

static int compare_findings(const void *left, const void *right) {
    const Finding *a = left;
    const Finding *b = right;
    int order = compare_places(a, b);
    order = order ? order : COMPARE(b->severity, a->severity);
    return order ? order : strcmp(a->message, b->message);
}

void findings_sort_unique(Findings *findings) {
    SORT(findings, compare_findings);
    DROP_REPEATS(findings, compare_places);
}

static const char *cause_key(Arena *arena, const Finding *finding) {
    return finding->cause ? arena_printf(arena, "%d %s", finding->rule, finding->cause) : NULL;
}

static void absorb(Arena *arena, Finding *leader, const Pointers *group) {
    enum {
        MOST_LISTED = 100
    };
    RelatedLines lines = {0};
    EACH(line, &leader->related) {
        PUSH(arena, &lines, *line);
    }
    EACH(each, group) {
        const Finding *other = *each;
        if (other != leader && lines.count < MOST_LISTED) {
            const char *end = strstr(other->message, ". ");
            PUSH(arena, &lines,
                 (Related){
                     other->path, other->line,
                     end ? arena_text(arena, other->message, (size_t)(end + 1 - other->message))
                         : other->message});
        }
    }
    leader->related = lines;
    leader->message = arena_printf(arena, "%s The same cause affects %zu more place%s.",
                                   leader->message, group->count - 1, plural(group->count - 1));
}

void findings_fold(Arena *arena, Findings *findings) {
    Table groups = {0};
    Table leaders = {0};
    EACH(finding, findings) {
        if (finding->cause) {
            table_add(arena, &groups, cause_key(arena, finding), finding);
        }
    }
    Findings folded = {0};
    EACH(finding, findings) {
        const char *key = cause_key(arena, finding);
        const Pointers *group = table_all(&groups, key);
        if (group->count > 1 && !table_get(&leaders, key)) {
            Finding *leader = finding;
            EACH(each, group) {
                leader = ((Finding *)*each)->severity > leader->severity ? *each : leader;
            }
            absorb(arena, leader, group);
            table_add(arena, &leaders, key, leader);
        }
        if (group->count <= 1 || table_get(&leaders, key) == finding) {
            PUSH(arena, &folded, *finding);
        }
    }
    *findings = folded;
}

const char *rule_and_place(Arena *arena, const Finding *finding) {
    return arena_printf(arena, "%s at %s:%u", rules[finding->rule].name, finding->path,
                        (unsigned)finding->line);
}

char *finding_fingerprint(Arena *arena, const Finding *finding) {
    const char *all = arena_printf(arena, "%s\n%s\n%s", rules[finding->rule].name, finding->path,
                                   finding->identity);
    return arena_printf(arena, "%016" PRIx64, hash_text(all));
}

static int compare_signals(const void *left, const void *right) {
    const Signal *a = left;
    const Signal *b = right;
    int order = strcmp(a->path, b->path);
    order = order ? order : COMPARE(a->type, b->type);
    return order ? order : COMPARE(a->offset, b->offset);
}

void signals_sort_unique(Signals *signals) {
    SORT(signals, compare_signals);
    DROP_REPEATS(signals, compare_signals);
}
