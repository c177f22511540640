#include "element/recover.h"

#include "element/instance_scope.h"
#include "element/lease.h"
#include "element/present.h"
#include "element/sizing.h"
#include "element/tracking.h"
#include "element/waits.h"

// Any callback may destroy the pool, so it is found afresh for each child.
void wr_recover_leases(weir_child_pool pool, uint64_t newest) {
    pool.runtime->callers++;
    for (wr_lease *lease; (lease = wr_oldest_lease(wr_child_pool_resolve(pool), newest));) {
        wr_recover(lease);
    }
    pool.runtime->callers--;
}

// Ends what belongs to the lease that was on top: its scope, and the children that do not stay
// attached. The element is entered.
static void end_top_lease(wr_element *element) {
    weir_runtime *runtime = wr_runtime_of(element);
    uint64_t newest = runtime->last_lease;
    if (element->lease_scope_id) {
        weir_scope scope = wr_scope_with_id(runtime->desc.lifetimes, element->lease_scope_id);
        element->lease_scope_id = 0;
        weir_scope_dispose(scope);
    }
    for (const wr_link *link = element->pools.next; link != &element->pools;) {
        const wr_child_pool *pool = WR_CONTAINER(link, wr_child_pool, link);
        weir_child_pool handle = {runtime, pool->id};
        if (!pool->stay_attached) {
            wr_recover_leases(handle, newest);
        }
        link = wr_child_pool_resolve(handle) ? link->next : element->pools.next;
    }
}

void wr_hand_over(wr_element *unique) {
    uint32_t version = ++unique->version;
    wr_ledger_frame frame;
    wr_enter_account(unique, &frame);
    end_top_lease(unique);
    wr_leave_account(wr_runtime_of(unique), &frame);
    if (unique->version == version) {
        const wr_owner *top = wr_owner_at(unique->source->owners.prev);
        wr_attach(unique, top->lease.pool);
        wr_present(&top->lease, top->argument, false);
    }
}

// It has other owners.
static void leave_unique(wr_lease *lease) {
    wr_element *unique = lease->element;
    bool was_top = lease == wr_top_lease(unique);
    WR_NOTIFY(wr_runtime_of(unique), recovered, unique, lease->id);
    wr_lease_end(lease);
    if (was_top) {
        wr_enter_element(unique);
        wr_hand_over(unique);
        wr_leave_element(unique);
    }
}

// The element waits for this call as it would for a hold, so no nested tick can settle it halfway.
void wr_recover(wr_lease *lease) {
    wr_element *element = lease->element;
    weir_runtime *runtime = wr_runtime_of(element);
    const wr_link *owners = &element->source->owners;
    if (owners->next != owners->prev) {
        leave_unique(lease);
        return;
    }
    uint64_t id = lease->id;
    wr_lease_end(lease);
    wr_change_state(element, WR_PENDING, WR_IN_USE);
    element->since_ns = runtime->desc.wake ? wr_now_ns(&runtime->context) : runtime->now_ns;
    wr_keep_owner_waiting(element);
    wr_enter_element(element);
    element->waits++;
    wr_ledger_frame frame;
    wr_enter_account(element, &frame);
    end_top_lease(element);
    if (runtime->observer) {
        wr_element_measure(element);
        WR_NOTIFY(runtime, recovered, element, id);
    }
    if (frame.entered && element->state == WR_PENDING && !element->lease_scopes) {
        wr_ledger_set_in_use(&runtime->ledger, element->ledger, false);
    }
    wr_leave_account(runtime, &frame);
    wr_end_wait(element);
    wr_leave_element(element);
}

static weir_status recover_if_leased(weir_element element, const char *call) {
    wr_lease *lease = wr_lease_resolve(element);
    if (!lease) {
        return element.node ? wr_report_stale_element(element, call) : WEIR_ERR_NULL;
    }
    wr_recover(lease);
    return WEIR_OK;
}

WR_NOINLINE static weir_status recover_slowly(weir_element element, const void *caller) {
    const char *call = "weir_element_recover";
    WR_RETURN_GUARDED_AS(call, caller, element.node, recover_if_leased(element, call), (void)0);
}

// With no lease scope to wait for and no child, there is no callback to run.
weir_status weir_element_recover(weir_element element) {
    weir_runtime *runtime = element.node;
    wr_lease *lease = runtime && !runtime->needs_slow_path ? wr_lease_resolve(element) : NULL;
    wr_element *leased = lease ? lease->element : NULL;
    if (WEIR_UNLIKELY(!leased || lease != &leased->lease || (leased->waits | leased->idleness) ||
                      leased->lease_scope_id || !wr_list_empty(&leased->pools))) {
        return recover_slowly(element, WR_CALLER);
    }
    weir_source *source = leased->source;
    wr_lease_close(lease, source, runtime);
    wr_change_plain_state(leased, source, runtime, WR_ACTIVE, WR_PENDING);
    leased->since_ns = runtime->now_ns;
    wr_keep_owner_waiting(leased);
    wr_list_push_back(&runtime->ready, &leased->link);
    return WEIR_OK;
}
