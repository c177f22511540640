// Works out facts that depend on one another, even in a circle, so that the answers are the same
// whichever of them is asked for first.
#ifndef TOOL_SETTLING_H
#define TOOL_SETTLING_H

#include "base/table.h"

// The first member of whatever holds a fact. A zeroed one has not been met.
typedef struct Vertex {
    Pointers needs;             // of Vertex
    const struct Vertex *group; // once it is settled: the same for all that need one another

    Pointers dependents; // within its group
    size_t number;
    size_t lowest;
    size_t needs_seen;
    bool is_queued;
} Vertex;

// A function that is NULL is not called. None of them may settle another vertex of the same graph.
typedef struct Solver {
    void (*explore)(Vertex *vertex, void *user); // fills in `needs`
    bool (*update)(Vertex *vertex,
                   void *user); // true if its fact grew, which cannot go on for ever
    int (*compare)(const void *a, const void *b); // an order for pointers to vertices
    void *user;
} Solver;

// Settles a vertex, after all that it needs.
void settle(Arena *arena, Vertex *start, const Solver *solver);

#endif
