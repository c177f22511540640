// All that other threads can reach: tokens, and the queue of posted results. It lasts until its
// weir_lifetimes is gone and the last token is dropped.
#ifndef WR_MAILBOX_H
#define WR_MAILBOX_H

#include "core/list.h"

#include <weir/async.h>

typedef struct wr_mailbox wr_mailbox;

typedef struct wr_posted {
    weir_scope scope;
    weir_result result;
} wr_posted;

// NULL when out of memory.
wr_mailbox *wr_mailbox_create(weir_allocator allocator, weir_callback *wake, void *wake_user);

// Adds a token for `scope` to its list of them. False when out of memory.
bool wr_mailbox_issue(wr_mailbox *mailbox, weir_scope scope, wr_link *tokens, weir_token *token);

// Cancels every token in the list, and leaves none linked to it.
void wr_mailbox_cancel(wr_mailbox *mailbox, wr_link *tokens);

size_t wr_mailbox_count(wr_mailbox *mailbox);

// Takes the oldest result. False if there is none.
bool wr_mailbox_take(wr_mailbox *mailbox, wr_posted *posted);

// Calls the wake-up callback if results are waiting, and returns whether they are.
bool wr_mailbox_wake_if_any(wr_mailbox *mailbox);

// Whether this thread is inside a wake-up callback of this mailbox.
bool wr_mailbox_is_waking(const wr_mailbox *mailbox);

// Refuses posts from now on, and waits for wake-up callbacks on other threads to return.
void wr_mailbox_close(wr_mailbox *mailbox);

// The owner's last call, on a closed and empty mailbox.
void wr_mailbox_leave(wr_mailbox *mailbox);

#endif
