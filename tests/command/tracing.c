#include "tracing.h"

#define NO_TIME "\"ts\":0"

static long last_lease;

const char *event(const char *phase, const char *category, const char *name, const char *more) {
    return TEXT("{\"ph\":\"%s\",\"cat\":\"%s\",\"name\":\"%s\"," NO_TIME
                ",\"pid\":1,\"tid\":1%s},\n",
                phase, category, name, more);
}

const char *source_event(const char *name, const char *guid, const char *policy, const char *more) {
    return event(
        "i", "source", name,
        TEXT(",\"args\":{\"version\":1,\"guid\":\"%s\",\"policy\":\"%s\",\"keepCount\":0%s}", guid,
             policy, more));
}

const char *checks_on(void) {
    return event("i", "check", "checks", ",\"args\":{\"on\":true}");
}

const char *watched(const char *name, int cycles, bool clean) {
    return event("i", "watch", name,
                 TEXT(",\"args\":{\"cycles\":%d,\"clean\":%s}", cycles, clean ? "true" : "false"));
}

const char *uses(const char *name, int opens, int bytes, int build_us, bool rehearsed) {
    const char *text = "";
    for (int i = 0; i < opens; i++) {
        const char *id = TEXT(",\"id\":%ld", ++last_lease);
        if (!i || rehearsed) {
            text = TEXT("%s%s", text,
                        event("X", "create", name,
                              TEXT(",\"dur\":%d,\"args\":{\"bytes\":%d,\"nodes\":1}",
                                   i ? build_us : 2 * build_us, bytes)));
        }
        text = TEXT("%s%s", text, event("b", "lease", name, id));
        text = TEXT("%s%s", text, event("e", "lease", name, id));
        text = TEXT("%s%s", text, rehearsed ? event("X", "destroy", name, ",\"dur\":0") : "");
    }
    return rehearsed ? TEXT("%s%s", text, watched(name, opens, true)) : text;
}

const char *used(const char *name, const char *guid, int opens, int bytes, int build_us,
                 bool rehearsed) {
    const char *source = source_event(name, guid, "KeepForever", "");
    return TEXT("%s%s", source, uses(name, opens, bytes, build_us, rehearsed));
}

void put_trace(const char *path, const char *events) {
    FILE *file = fopen(path, "w");
    int now_us = 0;
    (void)fputs("[\n", file);
    for (const char *at = NULL; (at = strstr(events, NO_TIME)); events = at + strlen(NO_TIME)) {
        (void)fprintf(file, "%.*s\"ts\":%d", (int)(at - events), events, now_us += 1000);
    }
    (void)fprintf(file, "%.*s\n]\n", (int)strlen(events) - 2, events);
    assert_int_equal(fclose(file), 0);
}
