// The owning thread's side of async work.
#include "core/deadline.h"
#include "lifetime/mailbox.h"
#include "lifetime/registration.h"

static weir_status issue_token(weir_scope scope, weir_token *token, const char *call) {
    wr_scope *node = wr_scope_if_alive(scope, true);
    if (node && !node->has_tokens) {
        wr_list_init(&node->tokens);
        node->has_tokens = true;
    }
    return node && wr_mailbox_issue(node->lifetimes->mailbox, scope, &node->tokens, token)
               ? WEIR_OK
               : wr_scope_refuse(scope, call);
}

weir_status weir_scope_token(weir_scope scope, weir_token *token) {
    if (!token) {
        return WEIR_ERR_NULL;
    }
    *token = (weir_token){0};
    WR_RETURN_GUARDED(WR_LIFETIMES_OF(scope), issue_token(scope, token, __func__));
}

// A live scope stays retained through the destructor too, which may use what the scope owns.
static void deliver_posted(const wr_posted *posted) {
    const weir_result *result = &posted->result;
    wr_scope *scope = wr_scope_if_alive(posted->scope, false);
    if (scope) {
        scope->retains++;
    }
    if (scope && result->deliver) {
        result->deliver(result->value, result->user);
    }
    if (result->destroy) {
        result->destroy(result->value);
    }
    if (result->hold.node) {
        weir_hold_drop(result->hold);
    }
    if (scope) {
        wr_scope_release(scope);
    }
}

static weir_status drain_results(weir_lifetimes *lifetimes, weir_limit limit, const char *call) {
    if (!lifetimes) {
        return WEIR_ERR_NULL;
    }
    if (lifetimes->draining) {
        return wr_reportf(&lifetimes->context, WEIR_ERR_BUSY, call, "a drain is in progress");
    }
    lifetimes->draining = true;
    wr_retry_busy_pools(lifetimes);
    wr_deadline deadline = wr_deadline_start(&lifetimes->context, limit);
    size_t waiting = wr_mailbox_count(lifetimes->mailbox);
    wr_posted posted;
    for (size_t left = waiting;
         left && wr_deadline_step(&deadline) && wr_mailbox_take(lifetimes->mailbox, &posted);
         left--) {
        deliver_posted(&posted);
    }
    lifetimes->draining = false;
    if (lifetimes->abandoned) {
        wr_lifetimes_finish_abandoned(lifetimes);
        return WEIR_OK;
    }
    // A post to a queue that was not empty woke nobody.
    return waiting && wr_mailbox_wake_if_any(lifetimes->mailbox) ? WEIR_INCOMPLETE : WEIR_OK;
}

weir_status weir_lifetimes_drain(weir_lifetimes *lifetimes, weir_limit limit) {
    WR_RETURN_GUARDED(lifetimes, drain_results(lifetimes, limit, __func__));
}
