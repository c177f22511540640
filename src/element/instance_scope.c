#include "element/instance_scope.h"

#include "element/sizing.h"
#include "element/waits.h"

// Takes a step that may run the scope's cleanups, whose time is part of the element's destruction.
static void step_toward_end(wr_element *element, void (*advance)(wr_scope *scope)) {
    weir_source *source = element->source;
    weir_runtime *runtime = source->runtime;
    runtime->callers++;
    element->waits++;
    wr_measurement measurement = wr_gauge_begin(&runtime->gauge, false);
    advance(element->scope);
    uint64_t ns = wr_end_work(source, &measurement).ns;
    element->as.cleanup_ns += ns;
    wr_end_wait(element);
    runtime->callers--;
}

// Its scope is dead. One with no node has no cleanups, and so ends as soon as it may.
static void end_after_calls(wr_element *element) {
    element->ending = element->calls ? WR_ENDING_AFTER_CALLS : WR_ENDING_SCOPE;
    if (element->scope && element->calls) {
        wr_scope_postpone_end(element->scope);
    } else if (!element->scope && !element->calls) {
        element->ending = WR_ENDING_AFTER_CHILDREN;
        wr_runtime_of(element)->scopes.watcher->ended(element);
    }
}

void wr_instance_scope_resume_end(wr_element *element) {
    if (element->scope) {
        element->ending = WR_ENDING_SCOPE;
        step_toward_end(element, wr_scope_allow_end);
    } else {
        end_after_calls(element);
    }
}

static void scope_node_died(void *user) {
    wr_element *element = user;
    wr_runtime_of(element)->scopes.watcher->died(element);
    end_after_calls(element);
}

static void scope_node_ended(void *user) {
    wr_element *element = user;
    element->scope = NULL;
    element->ending = WR_ENDING_AFTER_CHILDREN;
    wr_count_extra_bytes(element, wr_scope_bytes(), SIZE_MAX);
    wr_runtime_of(element)->scopes.watcher->ended(element);
}

static bool has_lazy_scope(const wr_element *element) {
    return element && !element->scope && element->ending == WR_NOT_ENDING;
}

wr_scope *wr_instance_scope_node(wr_element *element) {
    static const wr_scope_watcher watcher = {scope_node_died, scope_node_ended};
    if (has_lazy_scope(element)) {
        element->scope =
            wr_scope_make_watched(wr_runtime_of(element)->scopes.parent_node, element->id, &watcher,
                                  element, &element->deliveries);
        wr_count_extra_bytes(element, element->scope ? wr_scope_bytes() : 0, 1);
    }
    return element->ending == WR_NOT_ENDING ? element->scope : NULL;
}

void wr_instance_scope_free_if_empty(wr_element *element) {
    if (element->scope && !element->lease_scope_id && wr_scope_free_if_empty(element->scope)) {
        element->scope = NULL;
        wr_count_extra_bytes(element, wr_scope_bytes(), SIZE_MAX);
    }
}

static void kill_lazy_scope(wr_element *element) {
    weir_runtime *runtime = wr_runtime_of(element);
    wr_note_lazy_scope_disposed(runtime->desc.lifetimes, element->id);
    runtime->scopes.watcher->died(element);
}

void wr_instance_scope_dispose(wr_element *element) {
    if (has_lazy_scope(element)) {
        kill_lazy_scope(element);
        end_after_calls(element);
    } else if (element->ending == WR_NOT_ENDING) {
        step_toward_end(element, wr_scope_dispose);
    }
}

static wr_element *element_of_provider(wr_scope_provider *provider, uint64_t id) {
    return wr_element_with_id(WR_CONTAINER(provider, weir_runtime, scopes.provider), id);
}

static wr_scope *find_instance_scope(wr_scope_provider *provider, uint64_t id, bool make) {
    wr_element *element = element_of_provider(provider, id);
    if (element && make) {
        wr_instance_scope_node(element);
    }
    return element ? element->scope : NULL;
}

static bool is_instance_scope_lazy(wr_scope_provider *provider, uint64_t id) {
    return has_lazy_scope(element_of_provider(provider, id));
}

static void dispose_lazy_scope(wr_scope_provider *provider, uint64_t id) {
    wr_instance_scope_dispose(element_of_provider(provider, id));
}

// The scopes that have nodes die with their parent. These two see to the rest.
static void parent_scope_died(void *user) {
    const weir_runtime *runtime = user;
    size_t cursor = 0;
    for (wr_element *element; (element = wr_ids_next(&runtime->elements, &cursor));) {
        if (has_lazy_scope(element)) {
            kill_lazy_scope(element);
            element->ending = WR_ENDING_WITH_RUNTIME;
        }
    }
}

static void end_lazy_scopes(void *user) {
    weir_runtime *runtime = user;
    runtime->callers++;
    for (bool any = true; any;) {
        size_t cursor = 0;
        any = false;
        for (wr_element *element; (element = wr_ids_next(&runtime->elements, &cursor));) {
            if (element->ending == WR_ENDING_WITH_RUNTIME) {
                end_after_calls(element);
                any = true;
            }
        }
    }
    runtime->callers--;
}

weir_status wr_instance_scopes_create(weir_runtime *runtime, const wr_scope_watcher *watcher) {
    static const wr_scope_watcher parent_watcher = {parent_scope_died, NULL};
    wr_instance_scopes *scopes = &runtime->scopes;
    scopes->watcher = watcher;
    scopes->provider = (wr_scope_provider){.find = find_instance_scope,
                                           .is_lazy = is_instance_scope_lazy,
                                           .dispose_lazy = dispose_lazy_scope};
    weir_status status =
        weir_scope_create(weir_lifetimes_root(runtime->desc.lifetimes), &scopes->parent);
    if (status != WEIR_OK) {
        return status;
    }
    scopes->parent_node = wr_scope_watch(scopes->parent, &parent_watcher, runtime);
    return weir_scope_on_cancel(scopes->parent, end_lazy_scopes, runtime, NULL);
}
