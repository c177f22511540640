// Tarjan's search for strongly connected components, with no recursion.
#include "csharp/usage/settling.h"

typedef struct Search {
    Arena *arena;
    Arena scratch;
    const Solver *solver;
    Pointers path;
    Pointers waiting; // met, and not yet settled
    size_t met;
} Search;

static void enqueue(Search *search, Pointers *queue, Vertex *vertex) {
    if (!vertex->is_queued) {
        vertex->is_queued = true;
        PUSH(&search->scratch, queue, vertex);
    }
}

// What the group needs from outside is final, and within it the order is the solver's own.
static void update_group(Search *search, Pointers group) {
    Pointers queue = {0};
    SORT(&group, search->solver->compare);
    EACH(each, &group) {
        Vertex *vertex = *each;
        EACH(need, &vertex->needs) {
            Vertex *needed = *need;
            if (needed->group == vertex->group) {
                PUSH(search->arena, &needed->dependents, vertex);
            }
        }
    }
    // Outwards from the first, so that news goes round a ring in one pass.
    enqueue(search, &queue, group.items[0]);
    for (size_t i = 0; i < queue.count; i++) {
        const Vertex *vertex = queue.items[i];
        EACH(dependent, &vertex->dependents) {
            enqueue(search, &queue, *dependent);
        }
    }
    for (size_t i = 0; i < queue.count; i++) {
        Vertex *vertex = queue.items[i];
        vertex->is_queued = false;
        bool has_grown = search->solver->update(vertex, search->solver->user);
        for (size_t j = 0; has_grown && j < vertex->dependents.count; j++) {
            enqueue(search, &queue, vertex->dependents.items[j]);
        }
    }
}

static void close_group(Search *search, const Vertex *first) {
    size_t end = search->waiting.count;
    for (Vertex *vertex = NULL; vertex != first;) {
        vertex = search->waiting.items[--search->waiting.count];
        vertex->group = first;
    }
    if (search->solver->update) {
        update_group(search, (Pointers){search->waiting.items + search->waiting.count,
                                        end - search->waiting.count});
    }
}

static void meet(Search *search, Vertex *vertex) {
    vertex->number = vertex->lowest = ++search->met;
    PUSH(&search->scratch, &search->path, vertex);
    PUSH(&search->scratch, &search->waiting, vertex);
    if (search->solver->explore) {
        search->solver->explore(vertex, search->solver->user);
    }
}

void settle(Arena *arena, Vertex *start, const Solver *solver) {
    if (start->number) {
        return;
    }
    Search search = {.arena = arena, .solver = solver};
    meet(&search, start);
    while (search.path.count) {
        Vertex *vertex = search.path.items[search.path.count - 1];
        Vertex *next = vertex->needs_seen < vertex->needs.count
                           ? vertex->needs.items[vertex->needs_seen]
                           : NULL;
        if (next && !next->number) {
            meet(&search, next);
        } else if (next) {
            vertex->lowest = next->group ? vertex->lowest : MIN(vertex->lowest, next->lowest);
            vertex->needs_seen++;
        } else {
            search.path.count--;
            if (vertex->lowest == vertex->number) {
                close_group(&search, vertex);
            }
        }
    }
    arena_free(&search.scratch);
}
