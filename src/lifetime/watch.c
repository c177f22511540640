#include "lifetime/watch.h"

#include "lifetime/scope.h"

void wr_lifetimes_add_provider(weir_lifetimes *lifetimes, wr_scope_provider *provider) {
    wr_list_push_back(&lifetimes->providers, &provider->link);
    lifetimes->runtimes++;
}

void wr_lifetimes_remove_provider(weir_lifetimes *lifetimes, wr_scope_provider *provider) {
    wr_list_remove(&provider->link);
    lifetimes->runtimes--;
}

size_t wr_lifetimes_provider_count(const weir_lifetimes *lifetimes) {
    return lifetimes->runtimes;
}

uint64_t *wr_lifetimes_last_id(weir_lifetimes *lifetimes) {
    return &lifetimes->last_serial;
}

weir_scope wr_scope_with_id(const weir_lifetimes *lifetimes, uint64_t id) {
    return (weir_scope){lifetimes->root.node, id};
}

void wr_note_lazy_scope_disposed(weir_lifetimes *lifetimes, uint64_t id) {
    wr_tracker *tracker = wr_tracker_of(&lifetimes->context);
    if (WEIR_UNLIKELY(tracker)) {
        wr_ending_note(tracker, (wr_ending){.key = id, .ended = wr_call_stack(tracker)});
    }
}

wr_scope *wr_scope_make_watched(wr_scope *parent, uint64_t id, const wr_scope_watcher *watcher,
                                void *user, uint32_t *deliveries) {
    wr_scope *scope = wr_indirect_scope_take(parent->lifetimes, id);
    if (scope) {
        wr_scope_start(parent->lifetimes, scope, parent);
        scope->watcher = watcher;
        scope->watcher_user = user;
        scope->deliveries = deliveries;
    }
    return scope;
}

wr_scope *wr_scope_watch(weir_scope scope, const wr_scope_watcher *watcher, void *user) {
    scope.node->watcher = watcher;
    scope.node->watcher_user = user;
    return scope.node;
}

bool wr_scope_free_if_empty(wr_scope *scope) {
    if (!scope->head.serial || scope->retains != 1 || scope->head.count || scope->has_tokens ||
        !wr_list_empty(&scope->cleanups) || !wr_list_empty(&scope->cancels) ||
        !wr_list_empty(&scope->pools)) {
        return false;
    }
    wr_list_remove(&scope->sibling);
    scope->parent->retains--;
    scope->lifetimes->scopes--;
    scope->head.serial = 0;
    wr_scope_make_spare(scope);
    return true;
}

weir_scope wr_scope_reference(wr_scope *scope) {
    return wr_scope_ref(scope);
}

void wr_scope_postpone_end(wr_scope *scope) {
    scope->retains++;
}

void wr_scope_allow_end(wr_scope *scope) {
    wr_scope_release(scope);
}

wr_context *wr_lifetimes_context(weir_lifetimes *lifetimes) {
    return &lifetimes->context;
}

size_t wr_lifetimes_registrations(const weir_lifetimes *lifetimes) {
    return lifetimes->entries;
}

size_t wr_scope_bytes(void) {
    return sizeof(wr_scope);
}

size_t wr_registration_bytes(void) {
    return sizeof(wr_entry);
}
