#include "csharp/syntax/readings.h"

// Other scripts' conditions can ask for a script in more builds than were planned for it. A library
// that is joined into one file would be parsed hundreds of times, so their text has this limit.
#define MAX_UNPLANNED_BYTES ((size_t)4 << 20)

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

static int differences(const Build *one, const Build *other) {
    return __builtin_popcountll(one->met ^ other->met);
}

static Reading *nearest_reading(const Readings *readings, const Build *build) {
    Reading *nearest = readings->first;
    EACH(each, &readings->all) {
        if (differences(&(*each)->build, build) < differences(&nearest->build, build)) {
            nearest = *each;
        }
    }
    return nearest;
}

Reading *reading_in_build(Arena *arena, Readings *readings, const Build *build, bool *is_stand_in) {
    *is_stand_in = false;
    if (!readings->source.branches.count) {
        return readings->first;
    }
    const Build *whole = plan_builds(arena, &readings->source.logic, build, 1).items;
    if (readings->first->build.met == whole->met) {
        return readings->first;
    }
    read_other_builds(arena, readings);
    Reading *reading = nearest_reading(readings, whole);
    size_t unplanned = readings->all.count - readings->planned.count;
    if (reading->build.met != whole->met &&
        (unplanned + 1) * readings->source.size <= MAX_UNPLANNED_BYTES) {
        Precedent precedent = {0};
        reading = add_reading(arena, readings, whole, &precedent);
        forget_precedent(&precedent);
    }
    *is_stand_in = reading->build.met != whole->met;
    return reading->is_usable ? reading : readings->first;
}
