// Holds, which put off the end of a scope.
#include "lifetime/registration.h"
#include "lifetime/scope.h"

WEIR_INLINE weir_status take_hold(weir_scope scope, weir_hold *hold, const char *call) {
    wr_entry *entry = wr_entry_make(scope, WR_ENTRY_HOLD);
    if (!entry) {
        *hold = (weir_hold){0};
        return wr_scope_refuse(scope, call);
    }
    wr_list_push_back(&entry->lifetimes->held, &entry->link);
    entry->scope->retains++;
    entry->scope->holds++;
    entry->lifetimes->holds++;
    *hold = (weir_hold){wr_entry_ref_node(entry), entry->serial};
    return WEIR_OK;
}

static weir_status take_tracked_hold(weir_scope scope, weir_hold *hold, const char *call) {
    weir_status status = take_hold(scope, hold, call);
    if (status == WEIR_OK) {
        wr_track_hold(*hold);
    }
    return status;
}

WR_COLD static weir_status take_hold_guarded(weir_scope scope, weir_hold *hold, const char *call,
                                             const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, scope.node->lifetimes, take_tracked_hold(scope, hold, call),
                         *hold = (weir_hold){0});
}

weir_status weir_scope_hold(weir_scope scope, weir_hold *hold) {
    if (!hold) {
        return WEIR_ERR_NULL;
    }
    if (WR_HAS_TRACKED_LIFETIMES(scope)) {
        return take_hold_guarded(scope, hold, __func__, WR_CALLER);
    }
    return take_hold(scope, hold, __func__);
}

WEIR_INLINE weir_status drop_hold(weir_hold hold, const char *call) {
    wr_entry *entry = wr_entry_of(hold.node, hold.serial);
    if (WEIR_UNLIKELY(!entry || entry->serial != hold.serial)) {
        return !entry ? WEIR_ERR_NULL : wr_report_stale_hold(hold, call);
    }
    wr_entry_remove(entry);
    entry->scope->holds--;
    entry->lifetimes->holds--;
    wr_scope_release(entry->scope);
    return WEIR_OK;
}

static weir_status drop_tracked_hold(weir_hold hold, const char *call) {
    wr_track_hold_end(hold);
    return drop_hold(hold, call);
}

WR_COLD static weir_status drop_hold_guarded(weir_hold hold, const char *call, const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, hold.node->lifetimes, drop_tracked_hold(hold, call),
                         (void)0);
}

weir_status weir_hold_drop(weir_hold hold) {
    if (WR_HAS_TRACKED_LIFETIMES(hold)) {
        return drop_hold_guarded(hold, __func__, WR_CALLER);
    }
    return drop_hold(hold, __func__);
}
