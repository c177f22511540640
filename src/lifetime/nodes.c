#include "lifetime/nodes.h"

// A spare scope keeps these as they are here, since ending a scope empties its lists.
wr_scope *wr_scope_node_new(weir_lifetimes *lifetimes) {
    wr_scope *scope = wr_allocate(&lifetimes->context, sizeof *scope, _Alignof(wr_scope));
    if (scope) {
        *scope = (wr_scope){.lifetimes = lifetimes};
        wr_list_init(&scope->cleanups);
        wr_list_init(&scope->cancels);
        wr_list_init(&scope->pools);
        wr_list_init(&scope->children);
    }
    return scope;
}

wr_entry *wr_entry_node_new(weir_lifetimes *lifetimes) {
    wr_entry *entry = wr_allocate(&lifetimes->context, sizeof *entry, _Alignof(wr_entry));
    if (entry) {
        *entry = (wr_entry){.lifetimes = lifetimes};
    }
    return entry;
}

wr_scope *wr_indirect_scope_take(weir_lifetimes *lifetimes, uint64_t id) {
    wr_id_table *table = &lifetimes->scopes_by_id;
    if (!id && !wr_ids_make_room(table, &lifetimes->context)) {
        return NULL;
    }
    wr_scope *scope = lifetimes->spare_indirect_scopes;
    if (scope) {
        lifetimes->spare_indirect_scopes = scope->next;
    } else if (!(scope = wr_scope_node_new(lifetimes))) {
        return NULL;
    }
    scope->lookup = id ? WR_LOOKUP_BY_PROVIDER : WR_LOOKUP_BY_TABLE;
    if (!id) {
        wr_ids_reserve(table);
        id = wr_ids_insert(table, scope, &lifetimes->last_serial);
    }
    scope->identity = scope->head.serial = id;
    return scope;
}

wr_entry *wr_indirect_entry_take(weir_lifetimes *lifetimes) {
    wr_id_table *table = &lifetimes->entries_by_id;
    if (!wr_ids_make_room(table, &lifetimes->context)) {
        return NULL;
    }
    wr_entry *entry = lifetimes->spare_indirect_entries;
    if (entry) {
        lifetimes->spare_indirect_entries = (wr_entry *)entry->link.next;
    } else if (!(entry = wr_entry_node_new(lifetimes))) {
        return NULL;
    }
    entry->is_indirect = true;
    wr_ids_reserve(table);
    entry->serial = wr_ids_insert(table, entry, &lifetimes->last_serial);
    return entry;
}

wr_scope *wr_indirect_scope_find(weir_scope scope, bool make) {
    weir_lifetimes *lifetimes = scope.node->lifetimes;
    if (scope.node != lifetimes->root.node) {
        return NULL;
    }
    wr_scope *found = wr_ids_candidate(&lifetimes->scopes_by_id, scope.serial);
    if (found && found->identity == scope.serial) {
        return found;
    }
    WR_EACH_LINK(link, &lifetimes->providers) {
        wr_scope_provider *provider = WR_CONTAINER(link, wr_scope_provider, link);
        if ((found = provider->find(provider, scope.serial, make))) {
            return found;
        }
    }
    return NULL;
}

wr_scope_provider *wr_provider_of_lazy_scope(weir_scope scope) {
    WR_EACH_LINK(link, &scope.node->lifetimes->providers) {
        wr_scope_provider *provider = WR_CONTAINER(link, wr_scope_provider, link);
        if (provider->is_lazy(provider, scope.serial)) {
            return provider;
        }
    }
    return NULL;
}

static bool free_spare_nodes(wr_context *context, wr_scope **scopes, wr_entry **entries,
                             const wr_deadline *deadline) {
    for (size_t freed = 0; *scopes || *entries; freed++) {
        if (!wr_deadline_allows_chore(deadline, freed)) {
            return false;
        }
        if (*scopes) {
            wr_scope *scope = *scopes;
            *scopes = scope->next;
            wr_free(context, scope, sizeof *scope);
        } else {
            wr_entry *entry = *entries;
            *entries = (wr_entry *)entry->link.next;
            wr_free(context, entry, sizeof *entry);
        }
    }
    return true;
}

bool wr_lifetimes_trim(weir_lifetimes *lifetimes, bool shrinks_tables,
                       const wr_deadline *deadline) {
    wr_context *context = &lifetimes->context;
    wr_ids_shrink(&lifetimes->scopes_by_id, context, shrinks_tables);
    wr_ids_shrink(&lifetimes->entries_by_id, context, shrinks_tables);
    return free_spare_nodes(context, &lifetimes->spare_indirect_scopes,
                            &lifetimes->spare_indirect_entries, deadline);
}

void wr_nodes_free(weir_lifetimes *lifetimes) {
    wr_deadline deadline = wr_deadline_start(&lifetimes->context, WEIR_NO_LIMIT);
    wr_lifetimes_trim(lifetimes, false, &deadline);
    free_spare_nodes(&lifetimes->context, &lifetimes->spare_scopes, &lifetimes->spare_entries,
                     &deadline);
}
