// The data of scopes and of what is registered in them.
#ifndef WR_LIFETIME_STATE_H
#define WR_LIFETIME_STATE_H

#include "core/id_table.h"
#include "lifetime/owned.h"
#include "lifetime/watch.h"

#include <weir/async.h>
#include <weir/event.h>

typedef struct weir_impl_entry wr_entry;

// How a reference leads to a scope; nodes.h explains.
typedef enum wr_scope_lookup {
    WR_LOOKUP_DIRECT,
    WR_LOOKUP_BY_TABLE,
    WR_LOOKUP_BY_PROVIDER,
} wr_scope_lookup;

struct weir_impl_scope {
    weir_impl_scope_head head;
    weir_lifetimes *lifetimes;
    size_t retains;    // one for being alive, and one for each child, hold and running callback
    uint64_t identity; // its serial, which this keeps from its death until it has ended
    size_t holds;
    size_t until_prune; // things that it may be given before it looks for those that are gone
    uint8_t lookup;     // a wr_scope_lookup
    bool child_is_held; // as far as closing it has found
    bool has_tokens;

    // Of entries, newest first.
    wr_link cleanups;
    wr_link cancels;
    wr_link pools; // and, ahead of them, what a hold keeps after the scope is closed

    wr_scope *parent;
    wr_link sibling;
    wr_link children; // oldest first
    wr_scope *next;   // among those being disposed, or the spares

    wr_link tokens; // guarded by the mailbox's lock, and valid only if `has_tokens`

    // watch.h explains these, which may be NULL. Children inherit the first.
    uint32_t *deliveries;
    const wr_scope_watcher *watcher;
    void *watcher_user;
};

typedef enum wr_entry_kind {
    WR_ENTRY_CALLBACK,
    WR_ENTRY_BOXED_CALLBACK, // one that must be discarded if it is forgotten
    WR_ENTRY_OWNED,
    WR_ENTRY_BINDING,
    WR_ENTRY_EVENT,
    WR_ENTRY_SUBSCRIPTION,
    WR_ENTRY_HOLD,
} wr_entry_kind;

// An emit in progress.
typedef struct wr_emit {
    wr_link *next;   // the subscription to call next
    wr_entry *event; // NULL once that is destroyed
    struct wr_emit *outer;
} wr_emit;

struct weir_impl_entry {
    wr_link link; // in one of its scope's lists, or among the holds; `next` also chains the spares
    uint64_t serial; // once removed, one that no reference has
    weir_lifetimes *lifetimes;
    wr_scope *scope;
    wr_entry_kind kind;
    bool is_indirect;
    union {
        struct {
            weir_callback *call;
            void *user;
            weir_callback *discard; // only if it is boxed
        } callback;
        struct {
            const wr_owned_kind *kind;
            void *owner;
            uint64_t handle;
            wr_link dependent; // among the owner's, or to itself; orphaned if the owner has gone
        } owned;
        struct {
            void (*remove)(void *publisher, void *user, uint64_t id);
            void *publisher;
            void *user;
            uint64_t id;
        } binding;
        struct {
            wr_link subscriptions; // oldest first
            wr_emit *emits;        // innermost first
        } event;
        struct {
            wr_link link;
            wr_entry *event;
            weir_handler *handler;
            void *user;
        } subscription;
    } as;
};

struct weir_lifetimes {
    uint64_t last_serial;
    wr_entry *spare_entries;
    wr_scope *spare_scopes;
    size_t callers; // calls in progress that may run a callback
    size_t scopes;
    size_t entries; // in any scope, but for owned things, whose entries may outlast them
    size_t holds;
    size_t keepers;  // of its memory: its creator until destruction, and each C++ scope
    size_t runtimes; // that use it, and so keep it from being destroyed
    weir_scope root;
    wr_link held; // the entries of the holds

    // For indirect references. The root stands in for scopes.
    wr_id_table scopes_by_id;
    wr_id_table entries_by_id;
    wr_scope *spare_indirect_scopes;
    wr_entry *spare_indirect_entries;
    wr_entry stand_in;
    wr_link providers;

    wr_link busy_pools; // entries whose pool could not be destroyed yet
    struct wr_mailbox *mailbox;
    uint32_t inline_room; // of a new scope; none with a tracker, which must see every call
    bool draining;
    bool abandoned; // to be destroyed when the calls in progress have returned
    wr_context context;
};

#endif
