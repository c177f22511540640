// The advisor's tables as data. The terminal and the page both show these, so they agree in order,
// words and marks.
#ifndef TOOL_LISTING_H
#define TOOL_LISTING_H

#include "base/table.h"
#include "model/candidate.h"
#include "report/grid.h"

#define NO_CANDIDATES "No prefab is a candidate. --all looks at every prefab."
#define NOT_MEASURED "Targets come from size, not cost; measure with --trace."

typedef struct Column {
    const char *title;
    char side; // 'l' for words, 'r' for amounts
    const char *meaning;
} Column;

typedef struct Listed {
    Row row;
    double amounts[MAX_COLUMNS]; // behind the cells of amounts, to sort by; UNKNOWN for "?"
    const Candidate *candidate;  // or NULL
    bool calls_for_action;
    bool is_safe;  // weir apply takes its change unasked
    bool is_minor; // left out unless the reader asks for all
} Listed;

typedef struct Listing {
    const Column *columns; // up to one with no title
    ARRAY(Listed) rows;
    const char *footer; // a sentence or two, or NULL
} Listing;

// One line of code, and the candidates that it blocks.
typedef struct Cause {
    const Finding *finding;
    Pointers blocked;
} Cause;

typedef ARRAY(Cause) Causes;

// listing.c

typedef Listed RowMaker(Arena *arena, const Report *report, const Candidate *candidate,
                        const char *label);

// A row for each candidate that a trace has or, unless `traced`, for each that none has.
Listing list_candidates(Arena *arena, const Report *report, const Column *columns, bool traced,
                        RowMaker *make_row);

// The cause that blocks the most comes first.
Causes blocking_causes(Arena *arena, const Report *report);

// It prints nothing for a listing with no rows.
void print_listing(Arena *arena, FILE *out, const Listing *listing);

// advice_table.c. The candidates that no trace has.
Listing list_prefabs(Arena *arena, const Report *report);

// plan_table.c. All but the first need a recording.
Listing list_sources(Arena *arena, const Report *report);
Listing list_scenarios(Arena *arena, const Report *report);
Listing list_strategies(Arena *arena, const Report *report);
Listing list_pools(Arena *arena, const Report *report);

#endif
