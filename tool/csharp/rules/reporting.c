// Records what the rules find, unless a comment excuses it.
#include "csharp/rules/reporting.h"

#include "csharp/lifetime/lifetime.h"
#include "csharp/usage/frequency.h"

#include <ctype.h>

typedef enum Suppression {
    NOT_SUPPRESSED,
    NEEDS_REASON,
    SUPPRESSED
} Suppression;

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || (byte & 0x80);
}

// The rule whose name starts `text`, or RULE_COUNT.
static Rule rule_at(const char *text) {
    int rule = 0;
    while (rule < RULE_COUNT && !(starts_with(text, rules[rule].name) &&
                                  !is_word_byte(text[strlen(rules[rule].name)]))) {
        rule++;
    }
    return (Rule)rule;
}

// "weir-ignore RULE, RULE: REASON". The reason starts at the first word that names no rule.
static Suppression read_suppression(const char *comment, Rule wanted) {
    bool is_named = false;
    for (const char *at = comment + strlen(SUPPRESSION_MARK); *at;) {
        Rule rule = rule_at(at);
        if (rule < RULE_COUNT) {
            is_named |= rule == wanted;
            at += strlen(rules[rule].name);
        } else if (starts_with(at, SUPPRESSION_MARK) || starts_with(at, "and ")) {
            at += strcspn(at, " \t:");
        } else if (is_word_byte(*at)) {
            return is_named ? SUPPRESSED : NOT_SUPPRESSED;
        } else {
            at++;
        }
    }
    return is_named ? NEEDS_REASON : NOT_SUPPRESSED;
}

// The comment is at the end of the line, or alone on the one before.
static Suppression find_suppression(const Script *script, Rule rule, uint32_t line) {
    Suppression found = NOT_SUPPRESSED;
    EACH(comment, &script->syntax.suppressions) {
        if (comment->line + comment->alone == line) {
            Suppression suppression = read_suppression(comment->text, rule);
            found = MAX(found, suppression);
        }
    }
    return found;
}

static void explain(Arena *arena, Finding *finding, Severity most, const char *evidence) {
    finding->severity = MIN(finding->severity, most);
    finding->message = arena_printf(arena, "%s %s", finding->message, evidence);
}

// Lowers a finding to what it means in this game, and says what shows that.
static void weigh(const Judge *judge, Spot at, const Defect *defect, Finding *finding) {
    static const Severity by_fate[] = {[FATE_UNUSED] = SEVERITY_NOTE,
                                       [FATE_PERMANENT] = SEVERITY_NOTE,
                                       [FATE_LEFT_ONCE] = SEVERITY_NOTE,
                                       [FATE_UNKNOWN] = SEVERITY_WARNING,
                                       [FATE_REPEATED] = SEVERITY_ERROR};
    const Class *object = defect->object ? defect->object : judge->class;
    Lifetime lifetime = lifetime_of(judge->program, object);
    // A plain object may come and go many times within the life of the component that makes it,
    // though nothing shows that the old ones are done with.
    if (!defect->object && defect->harm == HARM_AT_DEATH && is_made_once(lifetime.fate) &&
        !may_be_component(at.judge->class) && !in_static_member(at.node) &&
        lifetime_of(judge->program, at.judge->class).fate == FATE_REPEATED) {
        object = at.judge->class;
        lifetime = lifetime_of(judge->program, object);
        lifetime.fate = FATE_UNKNOWN;
    }
    Frequency frequency = frequency_of_code(at, IN_THE_GAME);
    if (frequency.is_aside && lifetime.fate != FATE_UNUSED) {
        explain(judge->arena, finding, SEVERITY_NOTE,
                arena_printf(judge->arena,
                             "Only debugging code, or code that the game does not use, leads here "
                             "(from %s).",
                             line_of(frequency.cause)));
        return;
    }
    if (defect->harm == HARM_WHILE_ALIVE && lifetime.fate != FATE_UNUSED) {
        return;
    }
    const char *of_holder = NULL;
    Outliving outliving = defect->holder && !defect->static_holder && lifetime.fate >= FATE_UNKNOWN
                              ? compare_lives(judge->program, object, defect->holder, &of_holder)
                              : OUTLIVES_IT;
    if (outliving == GOES_WITH_IT) {
        explain(judge->arena, finding, SEVERITY_NOTE, of_holder);
        return;
    }
    explain(judge->arena, finding, by_fate[lifetime.fate], lifetime.evidence);
    if (outliving == MAY_OUTLIVE_IT && finding->severity == SEVERITY_ERROR) {
        explain(judge->arena, finding, SEVERITY_WARNING, of_holder);
    }
    EACH(line, &lifetime.related) {
        PUSH(judge->arena, &finding->related, *line);
    }
}

void report_defect(Judge *judge, Defect defect) {
    const TypePart *part = part_around(judge, defect.at);
    Suppression suppression = find_suppression(part->script, defect.rule, defect.at->line);
    if (suppression == SUPPRESSED) {
        return;
    }
    Spot at = {judge, defect.at};
    while (judge->caller) {
        judge = judge->caller;
    }
    const char *member = name_of(member_around(defect.at));
    Finding finding = {.rule = defect.rule,
                       .severity = defect.worst,
                       .path = part->script->path,
                       .line = defect.at->line,
                       .message = defect.message,
                       .identity = arena_printf(judge->arena, "%s.%s %s", part->name,
                                                member ? member : "", defect.subject),
                       .third_party = part->script->third_party,
                       .cause = defect.cause};
    EACH(line, &defect.related) {
        PUSH(judge->arena, &finding.related, *line);
    }
    if (finding.third_party) {
        finding.severity = SEVERITY_NOTE;
    } else if (finding.severity != SEVERITY_NOTE) {
        weigh(judge, at, &defect, &finding);
    }
    if (suppression == NEEDS_REASON) {
        finding.message = arena_printf(
            judge->arena, "%s Its " SUPPRESSION_MARK " comment needs a reason.", finding.message);
    }
    PUSH(judge->arena, &judge->result->findings, finding);
}

void report(Judge *judge, Rule rule, Severity worst, const Node *at, const char *subject,
            const char *message) {
    report_defect(judge, (Defect){.rule = rule,
                                  .worst = worst,
                                  .harm = is_about_holding(rule) ? HARM_AT_DEATH : HARM_WHILE_ALIVE,
                                  .at = at,
                                  .subject = subject,
                                  .message = message});
}

void add_related(const Judge *judge, RelatedLines *lines, const Node *at, const char *message) {
    PUSH(judge->arena, lines, (Related){part_around(judge, at)->script->path, at->line, message});
}

void note_signal(Judge *judge, SignalType type, const Node *at) {
    const Script *script = part_around(judge, at)->script;
    PUSH(judge->arena, &judge->result->signals,
         (Signal){type, script->path, at->line, (uint32_t)(at->source - script->text)});
}

// Whether `name` is followed by what takes something out of it, or is itself such a word.
static bool may_let_go(const char *text, const char *name) {
    static const char *const undoings[] = {"-=", "= null", ".Remove", ".Clear", "("};
    for (const char *at = text; *name && (at = strstr(at, name));) {
        at += strlen(name);
        at += strspn(at, " \t\r\n?");
        for (size_t i = 0; i < COUNT_OF(undoings); i++) {
            if (starts_with(at, undoings[i])) {
                return true;
            }
        }
    }
    return false;
}

// Only what is missing from the tree can hold an undo that the rules have not seen.
static bool unread_may_let_go(const Script *script, const char *name) {
    if (script->syntax.is_invalid && !script->syntax.gaps.count) {
        return !script->text || may_let_go(script->text, name);
    }
    EACH(gap, &script->syntax.gaps) {
        if (may_let_go(*gap, name)) {
            return true;
        }
    }
    return false;
}

Severity allow_for_unread(const Judge *judge, Severity severity, const char *name) {
    EACH(part, &judge->class->parts) {
        if (unread_may_let_go((*part)->script, name)) {
            return SEVERITY_NOTE;
        }
        bool has_more_parts = !judge->class->complete && ((*part)->node->modifiers & M_PARTIAL);
        if (has_more_parts && judge->program->without_text.count) {
            return SEVERITY_NOTE;
        }
        EACH(file,
             table_all(&judge->program->files_by_type, has_more_parts ? (*part)->name : NULL)) {
            if (unread_may_let_go(((const UnityFile *)*file)->script, name)) {
                return SEVERITY_NOTE;
            }
        }
    }
    return severity;
}
