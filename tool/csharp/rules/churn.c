// churn: a prefab is instantiated and destroyed on a hot path, with no pool.
#include "csharp/rules/reporting.h"
#include "csharp/usage/churning.h"

static void judge_spawn(Judge *judge, const Instantiation *spawn) {
    Churn churn;
    if (!find_churn(spawn, &churn)) {
        return;
    }
    Arena *arena = judge->arena;
    Defect defect = {
        .rule = RULE_CHURN,
        .worst = churn.severity,
        .harm = HARM_WHILE_ALIVE,
        .at = spawn->call.node,
        .subject = spawn->original.node ? spell(arena, spawn->original.node) : "GameObject",
        .message = arena_printf(
            arena,
            "%s is instantiated %s, and destroyed %s. Take it from a pool, and give it back.",
            churn.name, describe_frequency(arena, churn.frequency),
            churn.is_end_guessed ? "by itself, to judge by some of the many prefabs that it may be"
            : churn.end.node     ? arena_printf(arena, "at %s", line_of(churn.end))
                                 : "when its particles stop"),
        // One pool serves all that a class makes and that one line destroys.
        .cause = arena_printf(arena, "%s %s", class_key(spawn->call.judge->class),
                              churn.end.node ? line_of(churn.end) : churn.name)};
    add_related(churn.frequency.cause.judge, &defect.related, churn.frequency.cause.node,
                "The path to it starts here.");
    if (spawn->asked_at.node != spawn->call.node) {
        add_related(spawn->asked_at.judge, &defect.related, spawn->asked_at.node,
                    "It is asked for here.");
    }
    if (churn.end.node && !churn.is_end_guessed) {
        add_related(churn.end.judge, &defect.related, churn.end.node, "It is destroyed here.");
    }
    report_defect(seen_from(judge, spawn->call.judge), defect);
}

void judge_churn(Judge *judge) {
    Pointers spawns = instantiations_in(judge);
    EACH(spawn, &spawns) {
        judge_spawn(judge, *spawn);
    }
}
