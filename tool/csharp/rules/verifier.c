#include "csharp/rules/verifier.h"

#include "csharp/analysis/known.h"
#include "csharp/rules/reporting.h"
#include "csharp/usage/engine_state.h"

static bool text_mentions(const Class *class, const char *word) {
    EACH(part, &class->parts) {
        if (find_text((*part)->node->source, (*part)->node->length, word) &&
            mentions((*part)->node, word)) {
            return true;
        }
    }
    return false;
}

void judge_nothing(Judge *judge) {
    (void)judge;
}

#define JUDGING_FUNCTION(rule, name, function, ...) function,
static void (*const judging_functions[RULE_COUNT])(Judge *) = {RULE_LIST(JUDGING_FUNCTION)};

#define PLAIN_CLASSES(rule, name, function, plain_classes, ...) plain_classes,
const char *const plain_classes_of[RULE_COUNT] = {RULE_LIST(PLAIN_CLASSES)};

static bool is_for_rule(const Class *class, Rule rule) {
    bool found = is_component(class);
    for (size_t i = 0; !found && *plain_classes_of[rule] && i < class->own_parts; i++) {
        found = mentions(class->parts.items[i]->node, plain_classes_of[rule]);
    }
    return found;
}

// It only adds to `result`.
static void judge_class(Program *program, Class *class, Component *result) {
    bool has_scope = text_mentions(class, SCOPE_TYPE);
    result->traits |= class->traits | (has_scope ? TRAIT_LIFETIME_OWNER : 0);
    result->complete &= class->complete;
    EACH(part, &class->parts) {
        PUSH(program->arena, &result->scripts, (*part)->script->path);
    }
    Judge *judge = judge_of(program, class);
    judge->result = result;
    judge->has_lifetime_api =
        has_scope || table_get(&program->files_by_type, SCOPE_TYPE) ||
        ((class->traits & TRAIT_LIFETIME_OWNER) && text_mentions(class, "Lifetime"));
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        if (is_for_rule(class, (Rule)rule)) {
            judging_functions[rule](judge);
        }
    }
}

// A class's forms in all builds share one.
static Component *component_of(Program *program, Class *class) {
    if (!class->component) {
        Class *first = first_form_of(class);
        first->component = first->component ? first->component : NEW(program->arena, Component);
        class->component = first->component;
    }
    return class->component;
}

const Component *verify_class(Program *program, Class *class) {
    Component *result = component_of(program, class);
    if (result->is_verified) {
        return result;
    }
    result->is_verified = result->complete = true;
    const Pointers *forms = class_in_each_build(first_form_of(class));
    EACH(each, forms) {
        Class *built = *each;
        judge_class(built->program, built, result);
    }
    strings_sort_unique(&result->scripts);
    findings_sort_unique(&result->findings);
    return result;
}

static void find_templates(Judge *judge, Templates *templates) {
    EACH_IN_CLASS(call, judge, calls) {
        const char *field =
            same(name_of(*call), "Instantiate") ? place_name(argument_of(*call, 0)) : "";
        if (*field && origin_of(judge, *call) == ORIGIN_OWN) {
            PUSH(judge->arena, templates,
                 (Template){field, part_around(judge, *call)->script->path, (*call)->line});
        }
    }
}

void search_for_escapes(Program *program, Class *class) {
    Component *result = component_of(program, class);
    if (!result->has_escapes) {
        result->has_escapes = true;
        EACH(each, class_in_each_build(class)) {
            Class *built = *each;
            find_escapes(judge_of(built->program, built), &result->escapes, &result->companions);
        }
    }
}

// The search follows a companion's events and statics itself.
static void add_holding_findings(Program *program, Class *companion, Escapes *escapes) {
    const Findings *findings = &verify_class(program, companion)->findings;
    EACH(finding, findings) {
        if (is_about_holding(finding->rule) && finding->rule != RULE_EVENT_LEAK &&
            finding->rule != RULE_STATIC_RETENTION) {
            const char *message = arena_printf(program->arena, "%s, which goes with it, has %s",
                                               companion->name, rules[finding->rule].name);
            PUSH(program->arena, escapes,
                 (Escape){finding->path, finding->line, message, finding->identity});
        }
    }
}

const Component *study_class(Program *program, Class *class) {
    verify_class(program, class);
    search_for_escapes(program, class);
    Component *result = class->component;
    if (!result->is_studied) {
        result->is_studied = true;
        EACH(each, class_in_each_build(class)) {
            Class *built = *each;
            find_templates(judge_of(built->program, built), &result->templates);
            find_stale_fields(judge_of(built->program, built), &result->stale_fields);
            name_engine_state(judge_of(built->program, built), &result->stale_fields);
        }
        EACH(companion, &result->companions) {
            add_holding_findings(program, *companion, &result->escapes);
        }
        escapes_sort_unique(&result->escapes);
        strings_sort_unique(&result->stale_fields);
    }
    return result;
}
