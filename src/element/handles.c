// What a host can get from, and add to, the handles of leases and instances.
#include "element/instance_scope.h"
#include "element/lease.h"
#include "element/tracking.h"
#include "element/waits.h"

void *weir_element_object(weir_element element) {
    const wr_lease *lease = wr_lease_resolve(element);
    return lease ? lease->element->object : NULL;
}

weir_instance weir_element_instance(weir_element element) {
    const wr_lease *lease = wr_lease_resolve(element);
    return lease ? (weir_instance){element.node, lease->element->id} : (weir_instance){0};
}

weir_scope weir_instance_scope(weir_instance instance) {
    const wr_element *element = wr_instance_resolve(instance);
    return element && element->state != WR_DYING
               ? wr_scope_with_id(instance.runtime->desc.lifetimes, element->id)
               : (weir_scope){0};
}

static void lease_scope_ended(void *user) {
    wr_element *element = user;
    element->lease_scopes--;
    wr_end_wait(element);
}

static weir_scope lease_scope_of(weir_element element) {
    static const wr_scope_watcher watcher = {NULL, lease_scope_ended};
    const wr_lease *lease = wr_lease_resolve(element);
    if (!lease || lease != wr_top_lease(lease->element)) {
        return (weir_scope){0};
    }
    wr_element *leased = lease->element;
    weir_lifetimes *lifetimes = element.node->desc.lifetimes;
    if (!leased->lease_scope_id) {
        wr_scope *parent = wr_instance_scope_node(leased);
        wr_scope *scope = parent ? wr_scope_make_watched(parent, 0, &watcher, leased, NULL) : NULL;
        if (!scope) {
            wr_report(wr_lifetimes_context(lifetimes), WEIR_ERR_NO_MEMORY, "weir_element_scope",
                      NULL);
            return (weir_scope){0};
        }
        leased->lease_scopes++;
        leased->waits++;
        leased->lease_scope_id = wr_scope_reference(scope).serial;
    }
    return wr_scope_with_id(lifetimes, leased->lease_scope_id);
}

WR_COLD static weir_scope lease_scope_guarded(weir_element element, const char *call,
                                              const void *caller) {
    weir_scope scope = {0};
    WR_GUARDED_AS(call, caller, element.node, scope = lease_scope_of(element), (void)0);
    return scope;
}

weir_scope weir_element_scope(weir_element element) {
    return WR_IS_TRACKED(element.node) ? lease_scope_guarded(element, __func__, WR_CALLER)
                                       : lease_scope_of(element);
}

static weir_status add_instance_cost(weir_instance instance, uint64_t ns) {
    const wr_element *element = wr_instance_resolve(instance);
    if (!element || element->ending == WR_ENDING_OBJECT) {
        return instance.runtime ? WEIR_ERR_STALE : WEIR_ERR_NULL;
    }
    wr_costs *costs = &element->source->costs;
    costs->added_ns = wr_time_after(costs->added_ns, ns);
    instance.runtime->stats.cost_ns = wr_time_after(instance.runtime->stats.cost_ns, ns);
    WR_NOTIFY(instance.runtime, cost, element, WR_COST_ADDED, ns);
    return WEIR_OK;
}

weir_status weir_instance_add_cost(weir_instance instance, uint64_t ns) {
    WR_RETURN_GUARDED(instance.runtime, add_instance_cost(instance, ns));
}

void *weir_element_to_user_data(weir_element element) {
    return (void *)(uintptr_t)element.id;
}

void *weir_instance_to_user_data(weir_instance instance) {
    return (void *)(uintptr_t)instance.bits;
}

// Where pointers are narrower than ids, the record that the low bits lead to has the rest.
weir_element weir_element_from_user_data(weir_runtime *runtime, const void *user_data) {
    uintptr_t bits = (uintptr_t)user_data;
    const wr_lease *lease = runtime ? wr_ids_candidate(&runtime->leases, bits) : NULL;
    uint64_t id = lease && (uintptr_t)lease->id == bits ? lease->id : bits;
    return runtime && id ? (weir_element){runtime, id} : (weir_element){0};
}

weir_instance weir_instance_from_user_data(weir_runtime *runtime, const void *user_data) {
    uintptr_t bits = (uintptr_t)user_data;
    const wr_element *element = runtime ? wr_ids_candidate(&runtime->elements, bits) : NULL;
    uint64_t id = element && (uintptr_t)element->id == bits ? element->id : bits;
    return runtime && id ? (weir_instance){runtime, id} : (weir_instance){0};
}
