#include "lifetime/mailbox.h"

#include "core/threads.h"

#include <stdatomic.h>

// A token, a queued result, or a spare. A token can become its own last result.
typedef struct mail_node {
    atomic_size_t state; // equals `serial` until it is cancelled or dropped
    size_t serial;       // changes when it is dropped
    wr_mailbox *mailbox;
    wr_link link; // in its scope's tokens, the queue or the spares; or to itself
    wr_posted posted;
} mail_node;

_Static_assert(sizeof(atomic_size_t) == sizeof(size_t), "weir_token reads the state as a size_t");

struct wr_mailbox {
    wr_mutex lock; // guards all that changes here and in the nodes
    wr_link queue;
    wr_link spares;
    size_t queued;
    size_t users;  // the owner, tokens, and posts in progress
    size_t wakers; // threads inside the wake-up callback
    bool closed;
    weir_callback *wake;
    void *wake_user;
    weir_allocator allocator;
};

static WR_THREAD_LOCAL const wr_mailbox *waking_on_this_thread;

wr_mailbox *wr_mailbox_create(weir_allocator allocator, weir_callback *wake, void *wake_user) {
    wr_mailbox *mailbox = allocator.allocate(sizeof *mailbox, _Alignof(wr_mailbox), allocator.user);
    if (!mailbox) {
        return NULL;
    }
    *mailbox =
        (wr_mailbox){.users = 1, .wake = wake, .wake_user = wake_user, .allocator = allocator};
    wr_list_init(&mailbox->queue);
    wr_list_init(&mailbox->spares);
    if (!wr_mutex_init(&mailbox->lock)) {
        allocator.free(mailbox, sizeof *mailbox, allocator.user);
        return NULL;
    }
    return mailbox;
}

static mail_node *pop_mail_node(wr_link *list) {
    return WR_CONTAINER(wr_list_pop_front(list), mail_node, link);
}

// Gives up one use, and the lock.
static void unlock_and_leave(wr_mailbox *mailbox) {
    bool last = --mailbox->users == 0;
    wr_mutex_unlock(&mailbox->lock);
    if (last) {
        weir_allocator allocator = mailbox->allocator;
        while (!wr_list_empty(&mailbox->spares)) {
            allocator.free(pop_mail_node(&mailbox->spares), sizeof(mail_node), allocator.user);
        }
        wr_mutex_destroy(&mailbox->lock);
        allocator.free(mailbox, sizeof *mailbox, allocator.user);
    }
}

static mail_node *get_mail_node(wr_mailbox *mailbox) {
    if (!wr_list_empty(&mailbox->spares)) {
        return pop_mail_node(&mailbox->spares);
    }
    mail_node *fresh =
        mailbox->allocator.allocate(sizeof *fresh, _Alignof(mail_node), mailbox->allocator.user);
    if (fresh) {
        atomic_init(&fresh->state, 0);
        fresh->serial = 1;
        fresh->mailbox = mailbox;
    }
    return fresh;
}

static void cancel_mail_node(mail_node *token) {
    atomic_store_explicit(&token->state, 0, memory_order_release);
    wr_list_detach(&token->link);
}

static void retire_token(mail_node *token) {
    cancel_mail_node(token);
    token->serial += 2; // odd, so never the cancelled state
}

bool wr_mailbox_issue(wr_mailbox *mailbox, weir_scope scope, wr_link *tokens, weir_token *token) {
    wr_mutex_lock(&mailbox->lock);
    mail_node *issued = get_mail_node(mailbox);
    if (issued) {
        issued->posted.scope = scope;
        atomic_store_explicit(&issued->state, issued->serial, memory_order_release);
        wr_list_push_back(tokens, &issued->link);
        mailbox->users++;
        *token = (weir_token){(const size_t *)&issued->state, issued->serial};
    }
    wr_mutex_unlock(&mailbox->lock);
    return issued != NULL;
}

void wr_mailbox_cancel(wr_mailbox *mailbox, wr_link *tokens) {
    wr_mutex_lock(&mailbox->lock);
    while (!wr_list_empty(tokens)) {
        cancel_mail_node(WR_CONTAINER(tokens->next, mail_node, link));
    }
    wr_mutex_unlock(&mailbox->lock);
}

// On WEIR_OK the lock is held.
static weir_status lock_token(weir_token token, mail_node **found) {
    if (!token.state) {
        return WEIR_ERR_NULL;
    }
    *found = WR_CONTAINER(token.state, mail_node, state);
    wr_mutex_lock(&(*found)->mailbox->lock);
    if ((*found)->serial != token.serial) {
        wr_mutex_unlock(&(*found)->mailbox->lock);
        return WEIR_ERR_STALE;
    }
    return WEIR_OK;
}

weir_status weir_token_drop(weir_token token) {
    mail_node *found = NULL;
    weir_status status = lock_token(token, &found);
    if (status == WEIR_OK) {
        retire_token(found);
        wr_list_push_front(&found->mailbox->spares, &found->link);
        unlock_and_leave(found->mailbox);
    }
    return status;
}

// The lock is held before and after, but not during, so that the callback may post or drain.
static void wake_owner(wr_mailbox *mailbox) {
    if (mailbox->wake) {
        const wr_mailbox *outer = waking_on_this_thread;
        waking_on_this_thread = mailbox;
        mailbox->wakers++;
        wr_mutex_unlock(&mailbox->lock);
        mailbox->wake(mailbox->wake_user);
        wr_mutex_lock(&mailbox->lock);
        mailbox->wakers--;
        waking_on_this_thread = outer;
    }
}

// Called with the lock held, and gives it up.
static weir_status queue_result(mail_node *token, weir_result result, bool last) {
    wr_mailbox *mailbox = token->mailbox;
    mail_node *carrier = token;
    if (last) {
        retire_token(token);
    } else {
        mailbox->users++;
        carrier = mailbox->closed ? NULL : get_mail_node(mailbox);
    }
    weir_status status = WEIR_OK;
    if (mailbox->closed || !carrier) {
        status = mailbox->closed ? WEIR_ERR_DEAD : WEIR_ERR_NO_MEMORY;
        if (carrier) {
            wr_list_push_front(&mailbox->spares, &carrier->link);
        }
    } else {
        carrier->posted = (wr_posted){token->posted.scope, result};
        wr_list_push_back(&mailbox->queue, &carrier->link);
        if (mailbox->queued++ == 0) {
            wake_owner(mailbox);
        }
    }
    unlock_and_leave(mailbox);
    return status;
}

static weir_status post_result(weir_token token, weir_result result, bool last) {
    mail_node *found = NULL;
    weir_status status = lock_token(token, &found);
    if (status == WEIR_OK) {
        status = queue_result(found, result, last);
    }
    if (status != WEIR_OK && result.destroy) {
        result.destroy(result.value);
    }
    return status;
}

weir_status weir_token_post(weir_token token, weir_result result) {
    return post_result(token, result, false);
}

weir_status weir_token_finish(weir_token token, weir_result result) {
    return post_result(token, result, true);
}

size_t wr_mailbox_count(wr_mailbox *mailbox) {
    wr_mutex_lock(&mailbox->lock);
    size_t queued = mailbox->queued;
    wr_mutex_unlock(&mailbox->lock);
    return queued;
}

bool wr_mailbox_take(wr_mailbox *mailbox, wr_posted *posted) {
    wr_mutex_lock(&mailbox->lock);
    bool any = mailbox->queued > 0;
    if (any) {
        mail_node *oldest = pop_mail_node(&mailbox->queue);
        *posted = oldest->posted;
        wr_list_push_front(&mailbox->spares, &oldest->link);
        mailbox->queued--;
    }
    wr_mutex_unlock(&mailbox->lock);
    return any;
}

bool wr_mailbox_wake_if_any(wr_mailbox *mailbox) {
    wr_mutex_lock(&mailbox->lock);
    bool any = mailbox->queued > 0;
    if (any) {
        wake_owner(mailbox);
    }
    wr_mutex_unlock(&mailbox->lock);
    return any;
}

bool wr_mailbox_is_waking(const wr_mailbox *mailbox) {
    return waking_on_this_thread == mailbox;
}

void wr_mailbox_close(wr_mailbox *mailbox) {
    wr_mutex_lock(&mailbox->lock);
    mailbox->closed = true;
    while (mailbox->wakers) {
        wr_mutex_unlock(&mailbox->lock);
        wr_thread_yield();
        wr_mutex_lock(&mailbox->lock);
    }
    wr_mutex_unlock(&mailbox->lock);
}

void wr_mailbox_leave(wr_mailbox *mailbox) {
    wr_mutex_lock(&mailbox->lock);
    unlock_and_leave(mailbox);
}
