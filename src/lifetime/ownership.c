// Pools, pooled objects and other leases that a scope owns.
//
// A pool's release tells no scope, so that it costs nothing. Instead a scope looks through what it
// owns each time that has doubled, and removes what has gone.
#include "lifetime/registration.h"

#include "array/array_pool.h"
#include "pool/lease.h"
#include "pool/pool.h"

static wr_entry *entry_at(const wr_link *link) {
    return WR_CONTAINER(link, wr_entry, link);
}

static bool has_owner(const wr_entry *entry) {
    return entry->as.owned.dependent.next != NULL;
}

static bool is_there(const wr_entry *entry) {
    const wr_owned_kind *kind = entry->as.owned.kind;
    return has_owner(entry) &&
           (!kind->is_lent || kind->is_lent(entry->as.owned.owner, entry->as.owned.handle));
}

static bool is_busy(const wr_entry *entry) {
    const wr_owned_kind *kind = entry->as.owned.kind;
    return has_owner(entry) && kind->is_busy && kind->is_busy(entry->as.owned.owner);
}

void wr_owned_remove(wr_entry *entry) {
    uint64_t serial = entry->serial;
    if (has_owner(entry)) {
        wr_list_remove(&entry->as.owned.dependent);
    }
    if (entry->as.owned.kind->entry_count) {
        --*entry->as.owned.kind->entry_count(entry->as.owned.owner);
    }
    entry->lifetimes->entries++;
    wr_entry_remove(entry);
    entry->serial = serial & ~WR_MAY_LAPSE;
}

void wr_owned_end(wr_entry *entry) {
    if (is_busy(entry)) {
        wr_list_remove(&entry->link);
        entry->serial &= ~WR_MAY_LAPSE;
        wr_list_push_back(&entry->lifetimes->busy_pools, &entry->link);
        return;
    }
    bool there = is_there(entry);
    wr_owned_remove(entry);
    if (there) {
        entry->as.owned.kind->end(entry->as.owned.owner, entry->as.owned.handle);
    }
}

// Returns how many entries of any kind are left.
static size_t prune_owned(wr_link *list) {
    size_t left = 0;
    for (wr_link *link = list->next; link != list;) {
        wr_entry *entry = entry_at(link);
        link = link->next;
        if (entry->kind == WR_ENTRY_OWNED && !is_there(entry)) {
            wr_owned_remove(entry);
            entry->serial = 0;
        } else {
            left++;
        }
    }
    return left;
}

// The calls that give a scope something own it even if they fail.
static weir_status end_refused(weir_status status, const wr_owned_kind *kind, void *owner,
                               uint64_t handle, weir_registration *registration) {
    wr_no_registration(status, registration);
    if (!kind->is_lent || kind->is_lent(owner, handle)) {
        kind->end(owner, handle);
    }
    return status;
}

static weir_status add_owned(weir_scope scope, wr_link *(*list_of)(wr_scope *scope),
                             const wr_owned_kind *kind, void *owner, uint64_t handle,
                             weir_registration *registration, const char *call) {
    wr_scope *node = wr_scope_if_alive(scope, false);
    if (node && node->until_prune-- == 0) {
        node->until_prune =
            WR_OWNED_BEFORE_PRUNE + prune_owned(&node->cleanups) + prune_owned(&node->pools);
    }
    wr_entry *entry = wr_entry_make(scope, WR_ENTRY_OWNED);
    if (!entry) {
        return end_refused(wr_scope_refuse(scope, call), kind, owner, handle, registration);
    }
    entry->lifetimes->entries--;
    entry->serial |= WR_MAY_LAPSE;
    entry->as.owned.kind = kind;
    entry->as.owned.owner = owner;
    entry->as.owned.handle = handle;
    if (!owner) {
        entry->as.owned.dependent.next = NULL;
    } else if (kind->dependents) {
        wr_list_push_back(kind->dependents(owner), &entry->as.owned.dependent);
    } else {
        wr_list_init(&entry->as.owned.dependent);
        ++*kind->entry_count(owner);
    }
    return wr_entry_register(entry, list_of(entry->scope), registration);
}

WR_COLD static weir_status own_guarded(weir_scope scope, wr_link *(*list_of)(wr_scope *scope),
                                       const wr_owned_kind *kind, void *owner, uint64_t handle,
                                       weir_registration *registration, const char *call) {
    WR_RETURN_GUARDED_AS(call, WR_CALLER, scope.node->lifetimes,
                         add_owned(scope, list_of, kind, owner, handle, registration, call),
                         end_refused(WEIR_ERR_WRONG_THREAD, kind, owner, handle, registration));
}

WEIR_INLINE weir_status own(weir_scope scope, wr_link *(*list_of)(wr_scope *scope),
                            const wr_owned_kind *kind, void *owner, uint64_t handle,
                            weir_registration *registration, const char *call) {
    return (WR_HAS_TRACKED_LIFETIMES(scope) ? own_guarded : add_owned)(scope, list_of, kind, owner,
                                                                       handle, registration, call);
}

weir_status wr_scope_own_lease(weir_scope scope, const wr_owned_kind *kind, void *owner,
                               uint64_t handle, weir_registration *registration, const char *call) {
    return own(scope, wr_scope_cleanups, kind, owner, handle, registration, call);
}

void wr_put_off_leases(wr_scope *scope) {
    for (wr_link *link = scope->cleanups.prev; link != &scope->cleanups;) {
        wr_entry *entry = entry_at(link);
        link = link->prev;
        if (entry->kind == WR_ENTRY_OWNED) {
            wr_list_remove(&entry->link);
            wr_list_push_front(&scope->pools, &entry->link);
        }
    }
}

bool wr_has_busy_pool(const weir_lifetimes *lifetimes) {
    WR_EACH_LINK(link, &lifetimes->busy_pools) {
        if (is_busy(entry_at(link))) {
            return true;
        }
    }
    return false;
}

void wr_retry_busy_pools(weir_lifetimes *lifetimes) {
    while (!wr_list_empty(&lifetimes->busy_pools) && !wr_has_busy_pool(lifetimes)) {
        wr_owned_end(entry_at(lifetimes->busy_pools.next));
    }
}

bool wr_abandon_busy_pools(weir_lifetimes *lifetimes) {
    bool any = !wr_list_empty(&lifetimes->busy_pools);
    while (!wr_list_empty(&lifetimes->busy_pools)) {
        wr_owned_remove(entry_at(lifetimes->busy_pools.next));
    }
    return any;
}

static wr_link *pools_of(wr_scope *scope) {
    return &scope->pools;
}

static wr_link *pool_dependents(void *pool) {
    return wr_pool_dependents(pool);
}

static void release_owned_object(void *pool, uint64_t bits) {
    weir_pool_release_handle(pool, (weir_handle){bits});
}

static bool object_is_lent(void *pool, uint64_t bits) {
    return weir_pool_resolve(pool, (weir_handle){bits}) != NULL;
}

weir_status weir_scope_own_object(weir_scope scope, weir_pool *pool, void *object,
                                  weir_registration *registration) {
    static const wr_owned_kind kind = {
        .end = release_owned_object, .is_lent = object_is_lent, .dependents = pool_dependents};
    weir_handle handle = weir_pool_handle_of(pool, object);
    if (!handle.bits) {
        return wr_no_registration(pool ? wr_lease_check(pool, object) : WEIR_ERR_NULL,
                                  registration);
    }
    return wr_scope_own_lease(scope, &kind, pool, handle.bits, registration, __func__);
}

static void destroy_owned_pool(void *pool, uint64_t no_handle) {
    (void)no_handle;
    weir_pool_destroy(pool);
}

static bool pool_is_busy(void *pool) {
    return wr_pool_is_busy(pool);
}

weir_status weir_scope_own_pool(weir_scope scope, weir_pool *pool,
                                weir_registration *registration) {
    static const wr_owned_kind kind = {
        .end = destroy_owned_pool, .is_busy = pool_is_busy, .dependents = pool_dependents};
    return own(scope, pools_of, &kind, pool, 0, registration, __func__);
}

static void destroy_array_pool(void *pool, uint64_t no_handle) {
    (void)no_handle;
    weir_array_pool_destroy(pool);
}

static bool array_pool_is_busy(void *pool) {
    return wr_array_pool_is_busy(pool);
}

static wr_link *array_pool_dependents(void *pool) {
    return wr_array_pool_dependents(pool);
}

weir_status weir_scope_own_array_pool(weir_scope scope, weir_array_pool *pool,
                                      weir_registration *registration) {
    static const wr_owned_kind kind = {.end = destroy_array_pool,
                                       .is_busy = array_pool_is_busy,
                                       .dependents = array_pool_dependents};
    return own(scope, pools_of, &kind, pool, 0, registration, __func__);
}
