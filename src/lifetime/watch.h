// What the layers above may do with scopes, beyond the public calls.
//
// A reference to an ordinary scope points at its node, which must therefore last as long as its
// weir_lifetimes. The scopes made here, and all that is put in them, are found by id instead, so
// their memory can be given back.
#ifndef WR_LIFETIME_WATCH_H
#define WR_LIFETIME_WATCH_H

#include "core/deadline.h"
#include "core/list.h"

#include <weir/scope.h>

typedef struct weir_impl_scope wr_scope;

// Either may be NULL.
typedef struct wr_scope_watcher {
    weir_callback *died;  // before any cancel callback; it must run no host code
    weir_callback *ended; // after its cleanups and pools
} wr_scope_watcher;

// Hands out references to scopes that take no memory until something is put in them. Such a scope
// is *lazy* while it is alive and has no node.
typedef struct wr_scope_provider {
    wr_link link;
    // The node with this id, dead or alive, or NULL. Given `make`, a lazy scope gets one.
    wr_scope *(*find)(struct wr_scope_provider *self, uint64_t id, bool make);
    bool (*is_lazy)(struct wr_scope_provider *self, uint64_t id);
    void (*dispose_lazy)(struct wr_scope_provider *self, uint64_t id);
} wr_scope_provider;

// A provider keeps its weir_lifetimes from being destroyed.
void wr_lifetimes_add_provider(weir_lifetimes *lifetimes, wr_scope_provider *provider);
void wr_lifetimes_remove_provider(weir_lifetimes *lifetimes, wr_scope_provider *provider);
size_t wr_lifetimes_provider_count(const weir_lifetimes *lifetimes);

// The counter that a provider takes its ids from, so that no other scope has them.
uint64_t *wr_lifetimes_last_id(weir_lifetimes *lifetimes);

weir_scope wr_scope_with_id(const weir_lifetimes *lifetimes, uint64_t id);

// For debugging's reports.
void wr_note_lazy_scope_disposed(weir_lifetimes *lifetimes, uint64_t id);

// A child of a living scope: a provider's, or with an `id` of 0, one that gets an id of its own.
// Events that reach it or its descendants are counted in `*deliveries`, unless that is NULL. NULL
// when out of memory.
wr_scope *wr_scope_make_watched(wr_scope *parent, uint64_t id, const wr_scope_watcher *watcher,
                                void *user, uint32_t *deliveries);

// Has a watcher hear of an ordinary scope, which is alive. Returns its node.
wr_scope *wr_scope_watch(weir_scope scope, const wr_scope_watcher *watcher, void *user);

// Frees the node of a provider's scope if nothing is in it, so that it is lazy again.
bool wr_scope_free_if_empty(wr_scope *scope);

weir_scope wr_scope_reference(wr_scope *scope);

// `scope` is alive.
void wr_scope_dispose(wr_scope *scope);

// Puts off the cleanups of a scope that has not ended, as a hold does, but cannot fail.
void wr_scope_postpone_end(wr_scope *scope);
void wr_scope_allow_end(wr_scope *scope);

// Whether a scope or any descendant has a hold or a running callback, or is waiting to end.
// O(tree).
bool wr_scope_tree_is_retained(const wr_scope *top);

// Why a weir_lifetimes that has no provider could not be destroyed now, or NULL.
const char *wr_lifetimes_obstacle(const weir_lifetimes *lifetimes);

// Gives back the spare memory of scopes that were found by id. False if time ran out. Shrinking
// a table that is not empty allocates, and cannot be stopped.
bool wr_lifetimes_trim(weir_lifetimes *lifetimes, bool shrinks_tables, const wr_deadline *deadline);

wr_context *wr_lifetimes_context(weir_lifetimes *lifetimes);

// In all its scopes, leaving out owned things, whose entries may outlast them.
size_t wr_lifetimes_registrations(const weir_lifetimes *lifetimes);

// The memory of one of each.
size_t wr_scope_bytes(void);
size_t wr_registration_bytes(void);

// Reports through `context`, with where the holds in the tree of `top` were taken. A NULL `top`
// stands for every scope.
WR_COLD weir_status wr_report_with_holds(wr_context *context, weir_status status, const char *call,
                                         const char *cause, const weir_lifetimes *lifetimes,
                                         const wr_scope *top);

#endif
