// What the paths to a line come to: the busiest in this game, and all of them together.
#include "csharp/lifetime/subjects.h"

static int turnover_of(const Class *class) {
    Lifetime lifetime = lifetime_of(class->program, class);
    return 2 * (int)lifetime.fate + lifetime.is_spawned;
}

bool is_busier(Frequency a, Frequency b) {
    if (a.rate == RATE_ONCE && b.rate == RATE_ONCE && a.owner != b.owner &&
        a.is_aside == b.is_aside) {
        return turnover_of(a.owner) > turnover_of(b.owner);
    }
    return is_livelier(a, b);
}

static Frequency busiest(Starts starts) {
    Frequency best = {0};
    EACH(each, &starts) {
        Frequency start = *each;
        if (start.rate && is_busier(start, best)) {
            start.is_aside =
                start.is_aside || (is_ever_component(start.owner) && !is_in_the_game(start.owner));
            best = is_busier(start, best) ? start : best;
        }
    }
    return best;
}

Frequency frequency_of(Spot spot, Counting counting) {
    return busiest(starts_of(spot, counting));
}

Frequency frequency_of_code(Spot spot, Counting counting) {
    return busiest(starts_of_code(spot, counting));
}

Pace pace_of(const Frequency *start) {
    if (start->rate > RATE_ONCE || start->refill == REFILL_FOR_EACH_KEY ||
        (!start->refill && (!start->rate || start->is_deferred))) {
        return PACE_OFTEN;
    }
    return start->refill == REFILL_WHEN_EMPTY ? PACE_WHEN_EMPTY : PACE_ONCE;
}

// A project whose scenes call no method by name may be a library, or a part of a game.
static bool shows_its_callers(const Frequency *start) {
    return layouts_of(start->owner->program->project)->methods.count;
}

bool is_doubtful_start(const Frequency *start) {
    return !start->rate && shows_its_callers(start);
}

Class *starter_of(const Frequency *start) {
    bool is_games = start->rate == RATE_AT_START && start->refill != REFILL_FOR_EACH_OWNER;
    return is_games ? NULL : first_form_of(start->owner);
}

static void add_starter(Arena *arena, Timing *timing, Class *starter) {
    EACH(known, &timing->starters) {
        if (*known == starter) {
            return;
        }
    }
    PUSH(arena, &timing->starters, starter);
}

// A path counts only if there is none that is surer to run in play.
static int standing_of(const Frequency *start) {
    return start->is_aside ? 0 : is_doubtful_start(start) ? 1 : 2;
}

Starts surest_starts(Spot site) {
    Starts all = starts_of(site, IN_ONE_OBJECT);
    Starts starts = {0};
    int best = 0;
    bool is_own_sample = is_sample(part_around(site.judge, site.node)->script->file);
    EACH(start, &all) {
        const UnityFile *file = part_around(start->cause.judge, start->cause.node)->script->file;
        start->is_aside |= !is_own_sample && !is_part_of_game(site.judge->program, file);
        best = MAX(best, standing_of(start));
    }
    EACH(start, &all) {
        if (standing_of(start) == best) {
            PUSH(site.judge->arena, &starts, *start);
        }
    }
    // The call of a base's constructor is not written out.
    const Node *member = member_around(site.node);
    bool is_constructor = is(member, N_METHOD) && !child(member, R_RETURNS);
    if (!starts.count || (is_constructor && !starts.items[0].rate)) {
        starts.count = 0;
        PUSH(site.judge->arena, &starts,
             (Frequency){is_constructor ? RATE_ONCE : RATE_NEVER, .cause = site,
                         .owner = site.judge->class});
    }
    return starts;
}

Timing timing_of(Spot site) {
    Arena *arena = site.judge->arena;
    Starts starts = surest_starts(site);
    Timing timing = {.is_presumed = true, .is_doubtful = true, .is_aside = starts.items->is_aside};
    EACH(start, &starts) {
        Pace pace = pace_of(start);
        timing.pace = MAX(timing.pace, pace);
        timing.is_presumed &= pace != PACE_OFTEN || !start->rate || start->is_presumed;
        bool is_guessed =
            !start->rate || start->is_presumed || (start->rate <= RATE_ONCE && !start->refill);
        timing.is_doubtful &= pace != PACE_OFTEN || (is_guessed && shows_its_callers(start));
        bool is_games = in_static_member(site.node) && pace != PACE_OFTEN && !start->rate;
        add_starter(arena, &timing, is_games ? NULL : starter_of(start));
    }
    timing.is_presumed &= timing.pace == PACE_OFTEN;
    timing.is_doubtful &= timing.pace == PACE_OFTEN;
    if (timing.pace == PACE_OFTEN && !in_static_member(site.node)) {
        timing.starters.count = 0;
        add_starter(arena, &timing, site.judge->class);
    }
    return timing;
}
