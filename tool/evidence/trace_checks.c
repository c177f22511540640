// A trace's events about its checks: what they found, and what they watched and found clean.
#include "base/text.h"
#include "base/units.h"
#include "evidence/trace_reader.h"

#include <weir/checks.h>

enum {
    LEAST_WATCHED_REBUILDS = 3
};

static const char *describe_finding(Reader *reader, const char *check) {
    int64_t bytes = count_arg(reader, "bytes");
    return bytes > 0
               ? arena_printf(reader->arena, "The run's checks found a %s of %s at each rebuild.",
                              check, size_text(reader->arena, (double)bytes))
               : arena_printf(reader->arena, "The run's checks found %s.", check);
}

static void add_finding(Reader *reader, Source *source, const char *check) {
    static const Rule blocks_as[] = {[WEIR_CHECK_OWNERLESS_POOL] = RULE_POOL_OWNERLESS,
                                     [WEIR_CHECK_NESTED_UNIQUE] = RULE_UNSAFE_POLICY,
                                     [WEIR_CHECK_IDLE_EVENT] = RULE_EVENT_LEAK,
                                     [WEIR_CHECK_LINGERING] = RULE_AWAIT_UNGUARDED,
                                     [WEIR_CHECK_LINGERING_HOLD] = RULE_AWAIT_UNGUARDED,
                                     [WEIR_CHECK_UNOWNED_ASSET] = RULE_COUNT,
                                     [WEIR_CHECK_LEAK] = RULE_STATIC_RETENTION};
    for (size_t kind = 0; kind < COUNT_OF(blocks_as); kind++) {
        bool is_new =
            blocks_as[kind] != RULE_COUNT && same(check, weir_check_name((weir_check)kind));
        EACH(earlier, &source->findings) {
            is_new &= earlier->rule != blocks_as[kind];
        }
        if (is_new && kind == WEIR_CHECK_NESTED_UNIQUE) {
            source->contains_unique = true;
        } else if (is_new) {
            PUSH(reader->arena, &source->findings,
                 (Finding){.rule = blocks_as[kind],
                           .severity = SEVERITY_ERROR,
                           .path = reader->trace.path,
                           .line = reader->event->first_line,
                           .message = describe_finding(reader, check),
                           .identity = source->name});
        }
    }
}

void read_check(Reader *reader) {
    Trace *trace = &reader->trace;
    const char *check = text_field(reader->event, reader->args, "check");
    const SourceInRun *in_run = table_get(&reader->by_name, reader->name);
    if (!*check && json_object_get(reader->args, "on")) {
        reader->checks_on = flag_arg(reader, "on");
        trace->checks_on |= reader->checks_on;
        reader->rehearsal_on = flag_arg(reader, "rehearsal");
        trace->rehearsal |= reader->rehearsal_on;
        visits_rehearse(&reader->visits, reader->rehearsal_on);
        return;
    }
    if (!trace->findings++) {
        trace->first_finding =
            describe_fault(reader->arena, trace->path,
                           (Fault){arena_printf(reader->arena, "%s in %s",
                                                *check ? check : "a finding", reader->name),
                                   reader->event->first_line});
    }
    if (in_run) {
        trace->leaks += same(check, weir_check_name(WEIR_CHECK_LEAK));
        source_of(reader, in_run)->had_finding = true;
        add_finding(reader, source_of(reader, in_run), check);
    }
}

void read_watch(Reader *reader, SourceInRun *in_run) {
    json_require(reader->event, reader->event->root, "args");
    reader->trace.watched_leaks = true;
    in_run->watched_cycles = count_arg(reader, "cycles");
    in_run->watched_clean = flag_arg(reader, "clean");
    in_run->watched_resolution = count_arg(reader, "resolution");
}

// The writer's word is not enough: the rebuilds must be in the trace too.
void weigh_checks(Reader *reader, const SourceInRun *in_run) {
    const Trace *trace = &reader->trace;
    Source *source = source_of(reader, in_run);
    bool is_sound = !trace->cut_off && trace->findings == trace->leaks;
    int64_t rebuilds = MAX(MIN(in_run->watched_cycles, in_run->checked_rebuilds), 0);
    source->clean_rebuilds += is_sound && in_run->watched_clean ? rebuilds : 0;
    if (is_sound && in_run->watched_clean) {
        source->leak_resolution = MAX(source->leak_resolution, in_run->watched_resolution);
    }
    source->survived_rebuild =
        source->clean_rebuilds >= LEAST_WATCHED_REBUILDS && !source->had_finding;
    source->leaks_unclear |= rebuilds >= LEAST_WATCHED_REBUILDS && !in_run->watched_clean;
    source->leaks_unclear &= !source->had_finding && !source->survived_rebuild;
}
