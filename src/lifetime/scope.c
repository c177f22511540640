#include "lifetime/scope.h"

#include "lifetime/mailbox.h"
#include "lifetime/registration.h"

weir_status wr_scope_refuse(weir_scope scope, const char *call) {
    if (!scope.node) {
        return WEIR_ERR_NULL;
    }
    wr_context *context = &scope.node->lifetimes->context;
    return weir_scope_is_alive(scope)
               ? wr_report(context, WEIR_ERR_NO_MEMORY, call, NULL)
               : wr_report_ended(context, WEIR_ERR_DEAD, call, scope.serial, NULL, "disposed at");
}

weir_status wr_scope_refuse_null(weir_scope scope, const char *call) {
    return scope.node ? wr_reportf(&scope.node->lifetimes->context, WEIR_ERR_NULL, call,
                                   "the callback is NULL")
                      : WEIR_ERR_NULL;
}

WEIR_INLINE weir_scope start_direct_scope(weir_lifetimes *lifetimes, wr_scope *scope,
                                          wr_scope *parent) {
    uint64_t serial = scope->identity = scope->head.serial = ++lifetimes->last_serial;
    wr_scope_start(lifetimes, scope, parent);
    return (weir_scope){scope, serial};
}

wr_scope *wr_scope_make(weir_lifetimes *lifetimes, wr_scope *parent) {
    wr_scope *scope = lifetimes->spare_scopes;
    if (WEIR_LIKELY(scope)) {
        lifetimes->spare_scopes = scope->next;
    } else if (!(scope = wr_scope_node_new(lifetimes))) {
        return NULL;
    }
    start_direct_scope(lifetimes, scope, parent);
    return scope;
}

WR_NOINLINE static weir_status create_scope_slowly(weir_scope parent, weir_scope *scope,
                                                   const char *call) {
    wr_scope *node = wr_scope_if_alive(parent, true);
    wr_scope *made = !node ? NULL
                     : node->lookup == WR_LOOKUP_DIRECT
                         ? wr_scope_make(node->lifetimes, node)
                         : wr_scope_make_watched(node, 0, NULL, NULL, node->deliveries);
    *scope = made ? wr_scope_ref(made) : (weir_scope){0};
    return made ? WEIR_OK : wr_scope_refuse(parent, call);
}

// The common case calls nothing, and so saves no register.
WEIR_INLINE weir_status create_scope(weir_scope parent, weir_scope *scope, const char *call) {
    if (WEIR_UNLIKELY(!wr_is_direct_and_alive(parent) || !parent.node->lifetimes->spare_scopes)) {
        return create_scope_slowly(parent, scope, call);
    }
    weir_lifetimes *lifetimes = parent.node->lifetimes;
    wr_scope *made = lifetimes->spare_scopes;
    lifetimes->spare_scopes = made->next;
    *scope = start_direct_scope(lifetimes, made, parent.node);
    return WEIR_OK;
}

WR_COLD static weir_status create_scope_guarded(weir_scope parent, weir_scope *scope,
                                                const char *call, const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, parent.node->lifetimes, create_scope(parent, scope, call),
                         *scope = (weir_scope){0});
}

weir_status weir_scope_create(weir_scope parent, weir_scope *scope) {
    if (WEIR_UNLIKELY(!scope)) {
        return WEIR_ERR_NULL;
    }
    if (WR_HAS_TRACKED_LIFETIMES(parent)) {
        return create_scope_guarded(parent, scope, __func__, WR_CALLER);
    }
    return create_scope(parent, scope, __func__);
}

bool weir_scope_is_alive(weir_scope scope) {
    return wr_scope_if_alive(scope, false) || (scope.node && wr_provider_of_lazy_scope(scope));
}

// The first living child of `parent` from `link` on, or NULL.
static wr_scope *living_child(const wr_scope *parent, const wr_link *link) {
    while (link != &parent->children && !WR_CONTAINER(link, wr_scope, sibling)->head.serial) {
        link = link->next;
    }
    return link == &parent->children ? NULL : WR_CONTAINER(link, wr_scope, sibling);
}

// Runs no callback. Returns the scopes that it killed, chained so that children come before their
// parents and newer siblings before older ones.
static wr_scope *kill_tree(wr_scope *top) {
    wr_scope *killed = NULL;
    for (wr_scope *scope = top; scope;) {
        scope->head.serial = 0;
        if (WEIR_UNLIKELY(scope->has_tokens)) {
            wr_mailbox_cancel(scope->lifetimes->mailbox, &scope->tokens);
            scope->has_tokens = false;
        }
        scope->next = killed;
        killed = scope;
        wr_scope *next = living_child(scope, scope->children.next);
        for (; !next && scope != top; scope = scope->parent) {
            next = living_child(scope->parent, scope->sibling.next);
        }
        scope = next;
    }
    return killed;
}

static inline void end_entries(wr_link *list) {
    while (!wr_list_empty(list)) {
        wr_entry_end(WR_CONTAINER(list->next, wr_entry, link));
    }
}

// Each is removed before it runs, so that one which closes the scope runs only the rest.
static inline void run_cleanups(wr_scope *scope) {
    end_entries(&scope->cleanups);
    WR_UNROLL
    for (uint32_t last = scope->head.count; scope->head.count;) {
        scope->head.count = --last;
        scope->head.cleanups[last].call(scope->head.cleanups[last].user);
    }
}

// A scope keeps its parent retained until its own callbacks are over, whatever those dispose.
void wr_scope_end(wr_scope *scope) {
    weir_lifetimes *lifetimes = scope->lifetimes;
    lifetimes->callers++;
    do {
        scope->retains = 1; // so that an entry's callback can retain and release it
        run_cleanups(scope);
        end_entries(&scope->pools);
        if (scope->watcher && scope->watcher->ended) {
            scope->watcher->ended(scope->watcher_user);
        }
        if (WEIR_LIKELY(scope->parent)) {
            wr_list_remove(&scope->sibling);
        }
        lifetimes->scopes--;
        wr_scope_make_spare(scope);
        scope = scope->parent;
    } while (scope && --scope->retains == 0);
    wr_lifetimes_leave(lifetimes);
}

// Each killed scope stays retained for having been alive until the last loop, so that no
// callback can end one from under the chain.
void wr_scope_dispose(wr_scope *scope) {
    weir_lifetimes *lifetimes = scope->lifetimes;
    wr_scope *killed = kill_tree(scope);
    if (WEIR_UNLIKELY(wr_tracker_of(&lifetimes->context))) {
        wr_track_deaths(killed);
    }
    lifetimes->callers++;
    for (wr_scope *each = killed; each; each = each->next) {
        if (each->watcher && each->watcher->died) {
            each->watcher->died(each->watcher_user);
        }
    }
    for (wr_scope *each = killed; each; each = each->next) {
        end_entries(&each->cancels);
    }
    while (killed) {
        wr_scope *each = killed;
        killed = each->next;
        wr_scope_release(each);
    }
    wr_lifetimes_leave(lifetimes);
}

WR_NOINLINE static void dispose_if_indirect(weir_scope scope) {
    wr_scope *node = wr_scope_if_alive(scope, false);
    wr_scope_provider *provider = node ? NULL : wr_provider_of_lazy_scope(scope);
    if (node) {
        wr_scope_dispose(node);
    } else if (provider) {
        weir_lifetimes *lifetimes = scope.node->lifetimes;
        lifetimes->callers++;
        provider->dispose_lazy(provider, scope.serial);
        wr_lifetimes_leave(lifetimes);
    }
}

WEIR_INLINE void dispose_if_alive(weir_scope scope) {
    if (wr_is_direct_and_alive(scope)) {
        wr_scope_dispose(scope.node);
    } else if (scope.node) {
        dispose_if_indirect(scope);
    }
}

WR_COLD static void dispose_guarded(weir_scope scope, const char *call, const void *caller) {
    WR_GUARDED_AS(call, caller, scope.node->lifetimes, dispose_if_alive(scope), (void)0);
}

void weir_scope_dispose(weir_scope scope) {
    if (WR_HAS_TRACKED_LIFETIMES(scope)) {
        dispose_guarded(scope, __func__, WR_CALLER);
    } else {
        dispose_if_alive(scope);
    }
}

static wr_scope *newest_leaf(wr_scope *scope) {
    while (!wr_list_empty(&scope->children)) {
        scope = WR_CONTAINER(scope->children.prev, wr_scope, sibling);
    }
    return scope;
}

// Visits a dead, retained tree in the order of disposal. A visit may end any scope but the one that
// it was given, which is retained and so keeps its ancestors.
static void visit_dead_tree(wr_scope *top, void (*visit)(wr_scope *scope, const wr_scope *top)) {
    wr_scope *scope = newest_leaf(top);
    scope->retains++;
    for (visit(scope, top); scope != top; visit(scope, top)) {
        wr_scope *visited = scope;
        wr_link *older = visited->sibling.prev;
        scope = older == &visited->parent->children
                    ? visited->parent
                    : newest_leaf(WR_CONTAINER(older, wr_scope, sibling));
        scope->retains++;
        wr_scope_release(visited);
    }
    wr_scope_release(scope);
}

static void run_cancels(wr_scope *scope, const wr_scope *top) {
    (void)top;
    end_entries(&scope->cancels);
}

static void run_cleanups_early(wr_scope *scope, const wr_scope *top) {
    bool held = scope->holds || scope->child_is_held;
    if (held) {
        wr_put_off_leases(scope);
    }
    run_cleanups(scope);
    if (!held) {
        end_entries(&scope->pools);
    } else if (scope != top) {
        scope->parent->child_is_held = true;
    }
}

// Disposal leaves something undone only under a hold, or inside one of the tree's own callbacks.
WR_COLD static void finish_disposal(wr_scope *top) {
    top->retains++;
    visit_dead_tree(top, run_cancels);
    visit_dead_tree(top, run_cleanups_early);
    wr_scope_release(top);
}

WEIR_INLINE void close_scope(weir_scope scope) {
    if (!scope.node) {
        return;
    }
    weir_lifetimes *lifetimes = scope.node->lifetimes;
    lifetimes->callers++;
    dispose_if_alive(scope);
    if (WEIR_UNLIKELY(scope.node->identity == scope.serial)) {
        finish_disposal(scope.node);
    } else if (WEIR_UNLIKELY(scope.node == lifetimes->root.node)) {
        wr_scope *node = wr_indirect_scope_find(scope, false);
        if (node) {
            finish_disposal(node);
        }
    }
    wr_lifetimes_leave(lifetimes);
}

WR_COLD static void close_scope_guarded(weir_scope scope, const char *call, const void *caller) {
    WR_GUARDED_AS(call, caller, scope.node->lifetimes, close_scope(scope), (void)0);
}

void weir_scope_close(weir_scope scope) {
    if (WR_HAS_TRACKED_LIFETIMES(scope)) {
        close_scope_guarded(scope, __func__, WR_CALLER);
    } else {
        close_scope(scope);
    }
}

bool wr_scope_tree_is_retained(const wr_scope *top) {
    const wr_scope *scope = top;
    for (;;) {
        size_t expected = 1;
        WR_EACH_LINK(link, &scope->children) {
            expected++;
        }
        if (!scope->head.serial || scope->retains != expected) {
            return true;
        }
        const wr_link *next = scope->children.next;
        for (; next == &scope->children; scope = scope->parent) {
            if (scope == top) {
                return false;
            }
            next = scope->sibling.next;
        }
        scope = WR_CONTAINER(next, wr_scope, sibling);
    }
}
