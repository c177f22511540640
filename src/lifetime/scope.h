// The life and death of scope nodes.
#ifndef WR_SCOPE_H
#define WR_SCOPE_H

#include "lifetime/nodes.h"
#include "lifetime/tracking.h"

// A scope that owns no more than this never looks for things that were released early.
#define WR_OWNED_BEFORE_PRUNE 16

// The list of cleanups, for adding one.
static inline wr_link *wr_scope_cleanups(wr_scope *scope) {
    scope->head.room = 0;
    return &scope->cleanups;
}

// Reports why nothing could be added to a scope: it is zeroed or dead, or else memory ran out.
WR_COLD weir_status wr_scope_refuse(weir_scope scope, const char *call);

// Reports a NULL callback.
WR_COLD weir_status wr_scope_refuse_null(weir_scope scope, const char *call);

// A direct scope. `parent` is alive, or NULL for the root. NULL when out of memory.
wr_scope *wr_scope_make(weir_lifetimes *lifetimes, wr_scope *parent);

// Brings a node that has its serial to life.
static inline void wr_scope_start(weir_lifetimes *lifetimes, wr_scope *scope, wr_scope *parent) {
    lifetimes->scopes++;
    scope->child_is_held = false;
    scope->until_prune = WR_OWNED_BEFORE_PRUNE;
    scope->head.count = 0;
    scope->head.room = lifetimes->inline_room;
    scope->retains = 1;
    scope->parent = parent;
    scope->watcher = NULL;
    if (WEIR_LIKELY(parent)) {
        scope->deliveries = parent->deliveries;
        parent->retains++;
        wr_list_push_back(&parent->children, &scope->sibling);
    }
}

// Ends a dead scope that is no longer retained, then each ancestor that was waiting only for that.
void wr_scope_end(wr_scope *scope);

// Destroys an abandoned instance, if no call is in progress any more.
WR_COLD void wr_lifetimes_finish_abandoned(weir_lifetimes *lifetimes);

// Ends a call that was counted among the `callers`. If it was the last, the instance may be gone.
static inline void wr_lifetimes_leave(weir_lifetimes *lifetimes) {
    lifetimes->callers--;
    if (WEIR_UNLIKELY(lifetimes->abandoned)) {
        wr_lifetimes_finish_abandoned(lifetimes);
    }
}

static inline void wr_scope_release(wr_scope *scope) {
    if (WEIR_UNLIKELY(--scope->retains == 0)) {
        wr_scope_end(scope);
    }
}

#endif
