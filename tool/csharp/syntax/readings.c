#include "csharp/syntax/readings.h"

static Reading *add_reading(Arena *arena, Readings *readings, const Build *build,
                            Precedent *precedent) {
    Reading *reading = NEW(arena, Reading);
    reading->build = *build;
    reading->text = text_in_build(arena, &readings->source, build);
    reading->syntax = parse_syntax(arena, reading->text, precedent);
    reading->is_usable = !reading->syntax.is_invalid;
    PUSH(arena, &readings->all, reading);
    return reading;
}

// Text under a symbol that nothing defines need not be C#, and some is broken on purpose.
static bool is_built_by_default(const Logic *logic, uint64_t conditions) {
    for (size_t i = 0; i < logic->conditions.count; i++) {
        if ((conditions >> i & 1) &&
            can_hold_with_only(logic, logic->conditions.items[i], TARGET_PREFIX)) {
            return true;
        }
    }
    return false;
}

// A mix of symbols under which a script does not compile is never shipped. It matters only if it
// has a branch that no other reading does.
static void weigh_readings(Readings *readings) {
    readings->is_all_weighed = readings->all.count == readings->planned.count;
    uint64_t read = 0;
    EACH(each, &readings->all) {
        if ((*each)->is_usable) {
            read |= (*each)->build.met;
            readings->first = readings->first ? readings->first : *each;
        }
    }
    bool none_is_valid = !readings->first;
    readings->first = none_is_valid ? readings->all.items[0] : readings->first;
    EACH(each, &readings->all) {
        Reading *reading = *each;
        uint64_t only_here = reading->build.met & ~read;
        reading->is_usable |= none_is_valid || only_here;
        bool is_invalid =
            reading->syntax.is_invalid &&
            (none_is_valid || is_built_by_default(&readings->source.logic, only_here));
        if (reading->is_usable && (!readings->fault.cause || is_invalid > readings->is_invalid)) {
            readings->fault = reading->syntax.fault;
            readings->is_invalid = is_invalid;
            if (reading->syntax.is_invalid && !is_invalid) {
                readings->fault.cause = "a branch of an #if that may never be on is not C#";
            }
        }
    }
}

static void add_planned_readings(Arena *arena, Readings *readings, Precedent *precedent) {
    while (readings->all.count < readings->planned.count) {
        add_reading(arena, readings, &readings->planned.items[readings->all.count], precedent);
    }
}

void read_other_builds(Arena *arena, Readings *readings) {
    if (!readings->is_all_weighed) {
        Precedent precedent = {0};
        add_planned_readings(arena, readings, &precedent);
        forget_precedent(&precedent);
        weigh_readings(readings);
    }
}

Readings *read_builds(Arena *arena, FileBytes *text, const char *unity_version, Extent extent) {
    Readings *readings = NEW(arena, Readings);
    readings->source = prepare_source(arena, text, unity_version);
    if (readings->source.fault.cause) {
        *readings = (Readings){.first = NEW(arena, Reading),
                               .fault = readings->source.fault,
                               .is_invalid = true,
                               .is_all_weighed = true};
        return readings;
    }
    const Logic *logic = &readings->source.logic;
    size_t room = MAX_SCRIPT_BYTES / (readings->source.size + 1);
    Builds *planned = &readings->planned;
    *planned = plan_builds(arena, logic, NULL,
                           logic->conditions.count ? MIN(MAX_BUILDS, MAX(room, 2)) : 1);
    if (!planned->complete) {
        readings->fault = (Fault){TOO_MANY_CONDITIONS, 0};
        readings->is_invalid = !planned->meets_all;
    }
    Precedent precedent = {0};
    if (add_reading(arena, readings, planned->items, &precedent)->syntax.is_invalid ||
        extent == READ_ALL) {
        add_planned_readings(arena, readings, &precedent);
    }
    weigh_readings(readings);
    if (extent == READ_FIRST_AND_PREPARE_ALL) {
        add_planned_readings(arena, readings, &precedent);
    }
    forget_precedent(&precedent);
    return readings;
}

Reading *reading_in_build(Arena *arena, Readings *readings, const Build *build) {
    if (!readings->source.branches.count) {
        return readings->first;
    }
    const Build *whole = plan_builds(arena, &readings->source.logic, build, 1).items;
    if (readings->first->build.met == whole->met) {
        return readings->first;
    }
    read_other_builds(arena, readings);
    Reading *reading = NULL;
    EACH(each, &readings->all) {
        reading = (*each)->build.met == whole->met ? *each : reading;
    }
    Precedent precedent = {0};
    reading = reading ? reading : add_reading(arena, readings, whole, &precedent);
    forget_precedent(&precedent);
    return reading->is_usable ? reading : readings->first;
}
