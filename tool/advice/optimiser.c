// The multiple-choice knapsack. Buying along each choice's convex hull, the best buy first, is
// optimal but for the one step that does not fit. That step's rate then prices every other option,
// and only the few that lose little at that rate can be part of a better answer. Those are
// searched.
#include "advice/optimiser.h"

#include <math.h>

enum {
    MAX_MOVES = 512,
    MAX_STATES = 2048,
};

#define TIE 1e-9

// A change of one choice's option.
typedef struct Move {
    size_t choice;
    size_t option;
    Price change;
    double rank; // the least is the best
} Move;

typedef ARRAY(Move) Moves;

typedef struct State {
    Price change;
    double loss;
    const Move *move; // NULL at the start
    const struct State *before;
} State;

typedef ARRAY(State) States;

static int compare_places(const void *left, const void *right) {
    const Move *a = left;
    const Move *b = right;
    return a->choice != b->choice ? COMPARE(a->choice, b->choice) : COMPARE(a->option, b->option);
}

static int compare_changes(const void *a, const void *b) {
    int order = compare_prices(&((const Move *)a)->change, &((const Move *)b)->change);
    return order ? order : compare_places(a, b);
}

static int compare_ranks(const void *a, const void *b) {
    int order = COMPARE(((const Move *)a)->rank, ((const Move *)b)->rank);
    return order ? order : compare_places(a, b);
}

static Price difference(Price to, Price from) {
    return (Price){to.bytes - from.bytes, to.cost - from.cost};
}

static Price sum(Price a, Price b) {
    return (Price){a.bytes + b.bytes, a.cost + b.cost};
}

static double slope(Price to, Price from) {
    return (to.cost - from.cost) / (to.bytes - from.bytes);
}

// The options on the lower convex hull, by bytes, each with its own price as `change`.
static Moves hull_of(Arena *arena, const Choices *choices, size_t index) {
    const Prices *options = &choices->items[index].options;
    Moves hull = {arena_alloc(arena, options->count * sizeof(Move)), options->count};
    for (size_t i = 0; i < hull.count; i++) {
        hull.items[i] = (Move){index, i, options->items[i], 0};
    }
    SORT(&hull, compare_changes);
    Move *top = hull.items;
    for (const Move *next = hull.items + 1; next < hull.items + hull.count; next++) {
        if (next->change.cost < top->change.cost) {
            while (top > hull.items && slope(next->change, top->change) < top->rank) {
                top--;
            }
            double rank = slope(next->change, top->change);
            *++top = *next;
            top->rank = rank;
        }
    }
    hull.count = (size_t)(top - hull.items) + 1;
    return hull;
}

// The steps along all hulls, the best buy first. `smallest` gets where each hull starts.
static Moves purchases_of(Arena *arena, const Choices *choices, size_t *smallest) {
    Moves purchases = {0};
    for (size_t i = 0; i < choices->count; i++) {
        Moves hull = hull_of(arena, choices, i);
        smallest[i] = hull.items[0].option;
        double rank = -INFINITY;
        for (const Move *corner = hull.items + 1; corner < hull.items + hull.count; corner++) {
            // Steps of one slope must still sort in their own order.
            rank = MAX(corner->rank, nextafter(rank, 0));
            PUSH(arena, &purchases,
                 (Move){i, corner->option, difference(corner->change, corner[-1].change), rank});
        }
    }
    SORT(&purchases, compare_ranks);
    return purchases;
}

Price total_taken(const Choices *choices) {
    Price total = {0};
    EACH(choice, choices) {
        total = sum(total, choice->options.items[choice->taken]);
    }
    return total;
}

Prices trade_off(Arena *arena, const Choices *choices) {
    Arena scratch = {0};
    size_t *smallest = arena_alloc(&scratch, choices->count * sizeof *smallest);
    Moves purchases = purchases_of(&scratch, choices, smallest);
    Price total = {0};
    Prices corners = {0};
    for (size_t i = 0; i < choices->count; i++) {
        total = sum(total, choices->items[i].options.items[smallest[i]]);
    }
    PUSH(arena, &corners, total);
    EACH(purchase, &purchases) {
        total = sum(total, purchase->change);
        PUSH(arena, &corners, (Price){total.bytes, MAX(total.cost, 0)});
    }
    arena_free(&scratch);
    return corners;
}

// The changes that lose least at `rate`, and less than `limit`, grouped by choice.
static Moves promising_moves(Arena *arena, const Choices *choices, double rate, double limit) {
    Moves moves = {0};
    EACH(choice, choices) {
        for (size_t i = 0; i < choice->options.count; i++) {
            Price change =
                difference(choice->options.items[i], choice->options.items[choice->taken]);
            double loss = change.cost + rate * change.bytes;
            if (loss < limit && (change.bytes < 0 || change.cost < 0)) {
                PUSH(arena, &moves, (Move){(size_t)(choice - choices->items), i, change, loss});
            }
        }
    }
    SORT(&moves, compare_ranks);
    moves.count = MIN(moves.count, MAX_MOVES);
    SORT(&moves, compare_places);
    return moves;
}

static int compare_states(const void *a, const void *b) {
    return compare_prices(&((const State *)a)->change, &((const State *)b)->change);
}

static int compare_losses(const void *a, const void *b) {
    int order = COMPARE(((const State *)a)->loss, ((const State *)b)->loss);
    return order ? order : compare_states(a, b);
}

// Drops each state that another beats on both counts, and then those that have lost the most.
static States without_beaten(Arena *arena, States states) {
    SORT(&states, compare_states);
    size_t kept = 0;
    EACH(state, &states) {
        if (!kept || state->change.cost < states.items[kept - 1].change.cost) {
            states.items[kept++] = *state;
        }
    }
    states.count = kept;
    if (kept > MAX_STATES) {
        SORT(&states, compare_losses);
        states.count = MAX_STATES;
    }
    states.items = arena_copy(arena, states.items, states.count * sizeof(State));
    return states;
}

// No answer saves more than `rate` x `room`, less its loss.
static void improve(Arena *arena, Choices *choices, double rate, double room) {
    Moves moves = promising_moves(arena, choices, rate, rate * room);
    State best = {0};
    States states = {arena_copy(arena, &best, sizeof best), 1};
    for (size_t at = 0; at < moves.count;) {
        Arena round = {0};
        States next = {0};
        EACH(state, &states) {
            PUSH(&round, &next, *state);
        }
        for (size_t choice = moves.items[at].choice;
             at < moves.count && moves.items[at].choice == choice; at++) {
            const Move *move = &moves.items[at];
            EACH(state, &states) {
                State moved = {sum(state->change, move->change), state->loss + move->rank, move,
                               state};
                if (moved.change.bytes <= room && moved.change.cost < best.change.cost) {
                    best = moved;
                }
                if (moved.loss < rate * room + best.change.cost) {
                    PUSH(&round, &next, moved);
                }
            }
        }
        states = without_beaten(arena, next);
        arena_free(&round);
    }
    for (const State *state = &best; state->move; state = state->before) {
        choices->items[state->move->choice].taken = state->move->option;
    }
}

void optimise(Choices *choices, double budget) {
    Arena scratch = {0};
    size_t *smallest = arena_alloc(&scratch, choices->count * sizeof *smallest);
    Moves purchases = purchases_of(&scratch, choices, smallest);
    for (size_t i = 0; i < choices->count; i++) {
        choices->items[i].taken = smallest[i];
    }
    double room = budget - total_taken(choices).bytes;
    EACH(purchase, &purchases) {
        if (purchase->change.bytes > room) {
            improve(&scratch, choices, -purchase->rank, MAX(room, 0));
            break;
        }
        room -= purchase->change.bytes;
        choices->items[purchase->choice].taken = purchase->option;
    }
    arena_free(&scratch);
}

void choose_at_rate(Choices *choices, double cost_per_byte) {
    EACH(choice, choices) {
        const Price *options = choice->options.items;
        choice->taken = choice->present;
        for (size_t i = 0; i < choice->options.count; i++) {
            double worth =
                options[choice->taken].cost + cost_per_byte * options[choice->taken].bytes;
            double gain = worth - options[i].cost - cost_per_byte * options[i].bytes;
            if (gain > TIE * worth || (choice->taken != choice->present && gain >= -TIE * worth)) {
                choice->taken = i;
            }
        }
    }
}
