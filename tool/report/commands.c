#include "report/commands.h"

#include "base/text.h"

#include <math.h>

#define NEEDS_NO_QUOTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:"

// Double quotes mean the same to sh, PowerShell and cmd, unless they hold one of a few characters.
// A word with one of those is quoted for sh.
static const char *quoted(Arena *arena, const char *word) {
    if (*word && !word[strspn(word, NEEDS_NO_QUOTES)]) {
        return word;
    }
    if (!strpbrk(word, "\"$`\\!")) {
        return arena_printf(arena, "\"%s\"", word);
    }
    char *inside = arena_alloc(arena, 4 * strlen(word) + 1);
    char *end = inside;
    for (; *word; word++) {
        end = *word == '\'' ? append_text(end, "'\\''") : append_bytes(end, word, 1);
    }
    return arena_printf(arena, "'%s'", inside);
}

// A path that starts with a dash would be read as an option.
static const char *operand(Arena *arena, const char *path) {
    return quoted(arena, *path == '-' ? arena_printf(arena, "./%s", path) : path);
}

static const char *option(Arena *arena, const char *name, const char *value) {
    return value ? arena_printf(arena, " --%s%s%s", name, *value == '-' && value[1] ? "=" : " ",
                                quoted(arena, value))
                 : arena_printf(arena, " --%s", name);
}

static const char *page_operand(Arena *arena, const Invocation *invocation) {
    return operand(arena, invocation->page ? invocation->page : DEFAULT_PAGE);
}

// In the largest unit that loses nothing.
static const char *exact_size(Arena *arena, double bytes) {
    static const char *const units[] = {"", "KiB", "MiB", "GiB"};
    size_t unit = 0;
    for (; bytes > 0 && fmod(bytes, 1024) == 0 && unit + 1 < COUNT_OF(units); unit++) {
        bytes /= 1024;
    }
    return arena_printf(arena, "%.0f%s", bytes, units[unit]);
}

const char *advise_command_line(Arena *arena, const Report *report, const Invocation *invocation) {
    Strings words = {0};
    EACH(input, &invocation->inputs) {
        PUSH(arena, &words, option(arena, input->name, input->value));
    }
    return arena_printf(arena, "weir advise%s%s%s --format html -o %s", report->project ? " " : "",
                        report->project ? operand(arena, report->project) : "",
                        join(arena, words.items, words.count, ""), page_operand(arena, invocation));
}

// Only a Unity game knows its sources by GUID.
bool writes_c_plan(const Report *report) {
    bool is_unity = report->project != NULL;
    EACH(candidate, &report->candidates) {
        is_unity |= *candidate->guid && !report->plan.is_for_libweir;
    }
    return !is_unity;
}

static const char *destination(Arena *arena, const Report *report) {
    return report->project         ? option(arena, "project", report->project)
           : writes_c_plan(report) ? " -o plan.c"
                                   : " -o weir-policies.json";
}

const char *apply_command_line(Arena *arena, const Report *report, const Invocation *invocation,
                               double budget) {
    return arena_printf(arena, "weir apply %s%s%s", page_operand(arena, invocation),
                        budget == UNKNOWN ? "" : option(arena, "budget", exact_size(arena, budget)),
                        destination(arena, report));
}

const char *only_option(Arena *arena, const Candidate *candidate) {
    return option(arena, "only",
                  has_prefab(candidate) ? candidate->path
                  : *candidate->guid    ? candidate->guid
                                        : candidate->name);
}

const char *verify_command_line(Arena *arena, const Report *report) {
    return arena_printf(arena, "weir verify %s --notes", operand(arena, report->project));
}

const char *rollback_command_line(Arena *arena, const char *manifest) {
    return arena_printf(arena, "weir rollback %s", operand(arena, manifest));
}
