// The memory of scopes and entries, and the way from a reference to it.
//
// A direct reference is a node and a serial number. Such a node is kept as a spare, never freed, so
// that a stale reference can be checked with one load. An indirect reference names a stand-in node,
// which never has its serial, and the real one is then looked up by id.
#ifndef WR_LIFETIME_NODES_H
#define WR_LIFETIME_NODES_H

#include "lifetime/state.h"

// A node that has never been used, with its lists empty. NULL when out of memory.
wr_scope *wr_scope_node_new(weir_lifetimes *lifetimes);
wr_entry *wr_entry_node_new(weir_lifetimes *lifetimes);

// An indirect node with its serial set. A scope takes `id`, unless that is 0. NULL when out of
// memory.
wr_scope *wr_indirect_scope_take(weir_lifetimes *lifetimes, uint64_t id);
wr_entry *wr_indirect_entry_take(weir_lifetimes *lifetimes);

// The node of an indirect reference that has not ended, or else NULL. `scope` is not zeroed. Given
// `make`, a lazy scope gets its node now.
wr_scope *wr_indirect_scope_find(weir_scope scope, bool make);

// Its provider, if the scope is lazy. `scope` is not zeroed.
wr_scope_provider *wr_provider_of_lazy_scope(weir_scope scope);

// Every scope has ended.
void wr_nodes_free(weir_lifetimes *lifetimes);

static inline bool wr_is_direct_and_alive(weir_scope scope) {
    return WEIR_LIKELY(scope.node && scope.node->head.serial == scope.serial);
}

// NULL unless it is alive and has a node, or `make` could give it one.
static inline wr_scope *wr_scope_if_alive(weir_scope scope, bool make) {
    if (wr_is_direct_and_alive(scope)) {
        return scope.node;
    }
    wr_scope *node = scope.node ? wr_indirect_scope_find(scope, make) : NULL;
    return node && node->head.serial ? node : NULL;
}

static inline weir_scope wr_scope_ref(wr_scope *scope) {
    return (weir_scope){
        WEIR_LIKELY(scope->lookup == WR_LOOKUP_DIRECT) ? scope : scope->lifetimes->root.node,
        scope->head.serial};
}

// The entry that a reference names, if it is still there. Otherwise one with another serial.
static inline wr_entry *wr_entry_of(wr_entry *node, uint64_t serial) {
    if (WEIR_LIKELY(!node || node->serial == serial) || node != &node->lifetimes->stand_in) {
        return node;
    }
    wr_entry *found = wr_ids_candidate(&node->lifetimes->entries_by_id, serial);
    return found ? found : node;
}

// What goes in a reference to it.
static inline wr_entry *wr_entry_ref_node(wr_entry *entry) {
    return WEIR_UNLIKELY(entry->is_indirect) ? &entry->lifetimes->stand_in : entry;
}

static inline void wr_scope_make_spare(wr_scope *scope) {
    weir_lifetimes *lifetimes = scope->lifetimes;
    wr_scope **spares = &lifetimes->spare_scopes;
    if (WEIR_UNLIKELY(scope->lookup != WR_LOOKUP_DIRECT)) {
        spares = &lifetimes->spare_indirect_scopes;
        if (scope->lookup == WR_LOOKUP_BY_TABLE) {
            wr_ids_remove(&lifetimes->scopes_by_id, scope->identity);
        }
    }
    scope->identity = 0;
    scope->next = *spares;
    *spares = scope;
}

// Its contents can be read until host code next runs, or another entry is made.
static inline void wr_entry_make_spare(wr_entry *entry) {
    weir_lifetimes *lifetimes = entry->lifetimes;
    wr_entry **spares = &lifetimes->spare_entries;
    if (WEIR_UNLIKELY(entry->is_indirect)) {
        spares = &lifetimes->spare_indirect_entries;
        wr_ids_remove(&lifetimes->entries_by_id, entry->serial);
    }
    entry->serial = 0;
    entry->link.next = (wr_link *)*spares;
    *spares = entry;
}

#endif
