// Writes traces by hand, with no more than any writer must give.
#ifndef TEST_TRACING_H
#define TEST_TRACING_H

#include "run.h"

// Each is one event or more, with a comma and a line end after each.
const char *event(const char *phase, const char *category, const char *name, const char *more);
const char *source_event(const char *name, const char *guid, const char *policy, const char *more);
const char *checks_on(void);
const char *watched(const char *name, int cycles, bool clean);

// Builds one, then opens and closes it `opens` times. If `rehearsed`, each close destroys it, and
// it is watched for leaks and found clean.
const char *uses(const char *name, int opens, int bytes, int build_us, bool rehearsed);

// A KeepForever source, and then its `uses`.
const char *used(const char *name, const char *guid, int opens, int bytes, int build_us,
                 bool rehearsed);

// Sets the events a millisecond apart.
void put_trace(const char *path, const char *events);

// `filter` is applied to the report's entry for a source.
#define assert_source(name, filter, expected)                                                      \
    assert_query(TEXT(".entries[] | select(.traceSourceName == \"%s\") | %s", name, filter),       \
                 expected)

#endif
