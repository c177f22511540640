// Joins pools and churn, which are found in code, to the prefabs that they are about.
#include "survey/survey.h"

#include "csharp/rules/verifier.h"
#include "csharp/usage/churning.h"
#include "csharp/usage/pools.h"

// It is looked up among the findings, so that a comment which excuses it counts here too.
static const Finding *finding_of(Program *program, const Instantiation *spawn) {
    const char *path = path_at(spawn->call);
    const Findings *findings = &verify_class(program, spawn->call.judge->class)->findings;
    EACH(finding, findings) {
        if (finding->rule == RULE_CHURN && finding->severity > SEVERITY_NOTE &&
            finding->line == spawn->call.node->line && same(finding->path, path)) {
            return finding;
        }
    }
    return NULL;
}

Table survey_churn(Program *program) {
    Table by_prefab = {0};
    const Pointers *spawns = all_instantiations(program);
    EACH(each, spawns) {
        const Instantiation *spawn = *each;
        Churn churn;
        bool churns =
            spawn->prefabs.count && find_churn(spawn, &churn) && churn.severity > SEVERITY_NOTE;
        const Finding *finding = churns ? finding_of(program, spawn) : NULL;
        for (size_t i = 0; finding && i < spawn->prefabs.count; i++) {
            table_add(program->arena, &by_prefab,
                      ((const UnityFile *)spawn->prefabs.items[i])->path, finding);
        }
    }
    return by_prefab;
}

Pooling pooling_of(Program *program, const Table *churn, const UnityFile *prefab) {
    const Pool *pool = table_get(&pools_of(program)->by_prefab, prefab->path);
    Pooling pooling = {.pool = pool ? pool->name : NULL,
                       .follows_policy = pool && pool->library && pool->library->follows_policy};
    const Pointers *findings = table_all(churn, prefab->path);
    EACH(each, findings) {
        const Finding *finding = *each;
        if (!pooling.churn || finding->severity > pooling.churn->severity) {
            pooling.churn = finding;
        }
    }
    return pooling;
}
