#include "evidence/baseline.h"

#include "base/table.h"
#include "base/text.h"

#define VERSION_KEY "weirBaselineVersion"

enum {
    VERSION = 1
};

json_t *baseline_json(Arena *arena, const Findings *findings) {
    json_t *list = json_array();
    EACH(finding, findings) {
        json_array_append_new(
            list, json_pack("{s:s, s:o, s:o, s:s}", "rule", rules[finding->rule].name, "path",
                            json_text(finding->path), "about", json_text(finding->identity),
                            "fingerprint", finding_fingerprint(arena, finding)));
    }
    return must(json_pack("{s:i, s:o}", VERSION_KEY, VERSION, "findings", list));
}

Fault apply_baseline(Arena *arena, const json_t *baseline, Findings *findings, size_t *dropped) {
    const json_t *list = json_object_get(baseline, "findings");
    double version = json_number_value(json_object_get(baseline, VERSION_KEY));
    if (version != VERSION || !json_is_array(list)) {
        return (Fault){version > VERSION
                           ? "it is from a newer weir"
                           : "it is not a weir baseline; make one with --write-baseline",
                       0};
    }
    Table accepted = {0};
    Table used = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *fingerprint =
            json_string_value(json_object_get(json_array_get(list, i), "fingerprint"));
        if (!fingerprint) {
            return (Fault){arena_printf(arena, "findings[%zu] has no fingerprint", i), 0};
        }
        table_add(arena, &accepted, fingerprint, fingerprint);
    }
    size_t kept = 0;
    EACH(finding, findings) {
        const char *fingerprint = finding_fingerprint(arena, finding);
        table_add(arena, &used, fingerprint, fingerprint);
        if (table_all(&used, fingerprint)->count > table_all(&accepted, fingerprint)->count) {
            findings->items[kept++] = *finding;
        }
    }
    *dropped = findings->count - kept;
    findings->count = kept;
    return (Fault){0};
}
