// Cleanups and cancel callbacks, and the early removal of any registration.
#include "lifetime/registration.h"

static wr_entry *new_direct_entry(weir_lifetimes *lifetimes) {
    wr_entry *entry = wr_entry_node_new(lifetimes);
    if (entry) {
        entry->serial = ++lifetimes->last_serial;
    }
    return entry;
}

wr_entry *wr_entry_make_slowly(weir_scope scope, wr_entry_kind kind) {
    wr_scope *node = wr_scope_if_alive(scope, true);
    if (!node) {
        return NULL;
    }
    wr_entry *entry = node->lookup == WR_LOOKUP_DIRECT ? new_direct_entry(node->lifetimes)
                                                       : wr_indirect_entry_take(node->lifetimes);
    if (entry) {
        node->lifetimes->entries++;
        entry->scope = node;
        entry->kind = kind;
    }
    return entry;
}

static inline weir_status register_callback(wr_entry *entry, wr_link *list, weir_callback *callback,
                                            void *user, weir_registration *registration) {
    entry->as.callback.call = callback;
    entry->as.callback.user = user;
    return wr_entry_register(entry, list, registration);
}

// The calls that add a callback own it even if they fail.
static weir_status run_refused(weir_status status, weir_callback *callback, void *user,
                               weir_registration *registration) {
    wr_no_registration(status, registration);
    if (callback) {
        callback(user);
    }
    return status;
}

static weir_status add_callback(weir_scope scope, wr_link *(*list_of)(wr_scope *scope),
                                weir_callback *callback, void *user,
                                weir_registration *registration, const char *call) {
    if (!callback) {
        return wr_no_registration(wr_scope_refuse_null(scope, call), registration);
    }
    wr_entry *entry = wr_entry_make(scope, WR_ENTRY_CALLBACK);
    if (!entry) {
        return run_refused(wr_scope_refuse(scope, call), callback, user, registration);
    }
    wr_link *list = list_of(entry->scope);
    return register_callback(entry, list, callback, user, registration);
}

// A tracker shuts the inline path, and an indirect reference never takes it. The room in the scope
// is still used, so that no more is allocated.
static weir_status add_any_cleanup(weir_scope scope, weir_callback *cleanup, void *user,
                                   weir_registration *registration, const char *call) {
    wr_scope *node = cleanup ? wr_scope_if_alive(scope, true) : NULL;
    if (cleanup && !node) {
        return run_refused(wr_scope_refuse(scope, call), cleanup, user, registration);
    }
    if (node && !registration && wr_list_empty(&node->cleanups) &&
        node->head.count < WEIR_IMPL_FIRST_CLEANUPS) {
        node->head.cleanups[node->head.count].call = cleanup;
        node->head.cleanups[node->head.count++].user = user;
        return WEIR_OK;
    }
    return add_callback(scope, wr_scope_cleanups, cleanup, user, registration, call);
}

WR_NOINLINE static weir_status add_cleanup_slowly(weir_scope scope, weir_callback *cleanup,
                                                  void *user, weir_registration *registration,
                                                  const void *caller) {
    const char *call = "weir_scope_add_cleanup";
    WR_RETURN_GUARDED_AS(call, caller, WR_LIFETIMES_OF(scope),
                         add_any_cleanup(scope, cleanup, user, registration, call),
                         run_refused(WEIR_ERR_WRONG_THREAD, cleanup, user, registration));
}

// The common case calls nothing, and so saves no register.
weir_status weir_impl_scope_add_cleanup(weir_scope scope, weir_callback *cleanup, void *user,
                                        weir_registration *registration) {
    if (WEIR_UNLIKELY(!cleanup || !scope.node || wr_tracker_of(&scope.node->lifetimes->context) ||
                      !wr_is_direct_and_alive(scope) || !scope.node->lifetimes->spare_entries)) {
        return add_cleanup_slowly(scope, cleanup, user, registration, WR_CALLER);
    }
    wr_entry *entry = wr_entry_take_spare(scope.node, WR_ENTRY_CALLBACK);
    return register_callback(entry, wr_scope_cleanups(scope.node), cleanup, user, registration);
}

static wr_link *cancels_of(wr_scope *scope) {
    return &scope->cancels;
}

WR_COLD static weir_status on_cancel_guarded(weir_scope scope, weir_callback *callback, void *user,
                                             weir_registration *registration, const char *call,
                                             const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, scope.node->lifetimes,
                         add_callback(scope, cancels_of, callback, user, registration, call),
                         run_refused(WEIR_ERR_WRONG_THREAD, callback, user, registration));
}

weir_status weir_scope_on_cancel(weir_scope scope, weir_callback *callback, void *user,
                                 weir_registration *registration) {
    if (WR_HAS_TRACKED_LIFETIMES(scope)) {
        return on_cancel_guarded(scope, callback, user, registration, __func__, WR_CALLER);
    }
    return add_callback(scope, cancels_of, callback, user, registration, __func__);
}

void weir_impl_registration_box(weir_registration registration, weir_callback *discard) {
    wr_entry *entry = wr_entry_of(registration.node, registration.serial);
    entry->kind = WR_ENTRY_BOXED_CALLBACK;
    entry->as.callback.discard = discard;
}

static void forget_entry(wr_entry *entry) {
    if (entry->kind == WR_ENTRY_SUBSCRIPTION) {
        wr_subscription_remove(entry);
    } else if (entry->kind == WR_ENTRY_EVENT) {
        wr_event_remove(entry);
    } else if (entry->kind == WR_ENTRY_OWNED) {
        wr_owned_remove(entry);
    } else {
        wr_entry_remove(entry);
    }
}

void wr_entry_end_other(wr_entry *entry) {
    if (entry->kind == WR_ENTRY_OWNED) {
        wr_owned_end(entry);
        return;
    }
    forget_entry(entry);
    if (entry->kind == WR_ENTRY_BOXED_CALLBACK) {
        entry->as.callback.call(entry->as.callback.user);
    } else if (entry->kind == WR_ENTRY_BINDING) {
        entry->as.binding.remove(entry->as.binding.publisher, entry->as.binding.user,
                                 entry->as.binding.id);
    }
}

// An entry that was removed in any other way has its serial, unmarked, until it is used again.
static bool has_lapsed(weir_registration registration) {
    return WEIR_UNLIKELY(registration.serial & WR_MAY_LAPSE) && registration.node &&
           (registration.node->serial | WR_MAY_LAPSE) != registration.serial;
}

WEIR_INLINE weir_status end_registration(weir_registration registration, const char *call) {
    registration.node = wr_entry_of(registration.node, registration.serial);
    if (has_lapsed(registration)) {
        return WEIR_OK;
    }
    weir_status status = wr_entry_check(registration.node, registration.serial, call);
    if (status == WEIR_OK) {
        wr_scope *scope = registration.node->scope;
        weir_lifetimes *lifetimes = scope->lifetimes;
        lifetimes->callers++;
        scope->retains++;
        wr_entry_end(registration.node);
        wr_scope_release(scope);
        wr_lifetimes_leave(lifetimes);
    }
    return status;
}

WR_COLD static weir_status end_registration_guarded(weir_registration registration,
                                                    const char *call, const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, registration.node->lifetimes,
                         end_registration(registration, call), (void)0);
}

weir_status weir_registration_end(weir_registration registration) {
    if (WR_HAS_TRACKED_LIFETIMES(registration)) {
        return end_registration_guarded(registration, __func__, WR_CALLER);
    }
    return end_registration(registration, __func__);
}

WEIR_INLINE weir_status forget_registration(weir_registration registration, const char *call) {
    registration.node = wr_entry_of(registration.node, registration.serial);
    if (has_lapsed(registration)) {
        return WEIR_OK;
    }
    wr_entry *entry = registration.node;
    weir_status status = wr_entry_check(entry, registration.serial, call);
    if (status == WEIR_OK) {
        forget_entry(entry);
    }
    if (status == WEIR_OK && entry->kind == WR_ENTRY_BOXED_CALLBACK) {
        entry->as.callback.discard(entry->as.callback.user);
    }
    return status;
}

WR_COLD static weir_status forget_registration_guarded(weir_registration registration,
                                                       const char *call, const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, registration.node->lifetimes,
                         forget_registration(registration, call), (void)0);
}

weir_status weir_registration_forget(weir_registration registration) {
    if (WR_HAS_TRACKED_LIFETIMES(registration)) {
        return forget_registration_guarded(registration, __func__, WR_CALLER);
    }
    return forget_registration(registration, __func__);
}

bool weir_registration_is_active(weir_registration registration) {
    const wr_entry *entry = wr_entry_of(registration.node, registration.serial);
    return entry && entry->serial == registration.serial;
}
