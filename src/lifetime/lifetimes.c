// Creates and destroys the instance that scopes live in.
#include "lifetime/mailbox.h"
#include "lifetime/registration.h"

static void free_lifetimes(weir_lifetimes *lifetimes) {
    if (lifetimes->mailbox) {
        wr_mailbox_leave(lifetimes->mailbox);
    }
    wr_nodes_free(lifetimes);
    wr_tracker_close(&lifetimes->context);
    wr_free(&lifetimes->context, lifetimes, sizeof *lifetimes);
}

static void stop_keeping(weir_lifetimes *lifetimes) {
    if (WEIR_UNLIKELY(--lifetimes->keepers == 0)) {
        free_lifetimes(lifetimes);
    }
}

static bool init_lifetimes(weir_lifetimes *lifetimes, const weir_lifetimes_desc *desc,
                           weir_allocator shared) {
    wr_tracker_open(&lifetimes->context, NULL);
    lifetimes->inline_room = wr_tracker_of(&lifetimes->context) ? 0 : WEIR_IMPL_FIRST_CLEANUPS;
    wr_list_init(&lifetimes->busy_pools);
    wr_list_init(&lifetimes->held);
    wr_list_init(&lifetimes->providers);
    wr_ids_init(&lifetimes->scopes_by_id, offsetof(wr_scope, identity));
    wr_ids_init(&lifetimes->entries_by_id, offsetof(wr_entry, serial));
    lifetimes->stand_in.lifetimes = lifetimes;
    lifetimes->mailbox = wr_mailbox_create(shared, desc->wake, desc->wake_user);
    wr_scope *root = lifetimes->mailbox ? wr_scope_make(lifetimes, NULL) : NULL;
    if (root) {
        lifetimes->root = wr_scope_ref(root);
    }
    return root != NULL;
}

weir_status weir_lifetimes_create(const weir_lifetimes_desc *desc, weir_lifetimes **lifetimes) {
    if (!lifetimes) {
        return WEIR_ERR_NULL;
    }
    *lifetimes = NULL;
    const weir_lifetimes_desc given = desc ? *desc : (weir_lifetimes_desc){0};
    weir_allocator shared = given.shared_allocator;
#ifdef WEIR_BARE_METAL
    shared = shared.allocate || shared.free ? shared : given.env.allocator;
#endif
    wr_context context;
    weir_status status =
        wr_context_init(&context, &given.env, given.name ? given.name : "lifetimes", __func__);
    if (status == WEIR_OK) {
        status = wr_allocator_resolve(&shared, &context, __func__);
    }
    if (status != WEIR_OK) {
        return status;
    }
    weir_lifetimes *made = wr_allocate(&context, sizeof *made, _Alignof(weir_lifetimes));
    if (made) {
        *made = (weir_lifetimes){.keepers = 1, .context = context};
        if (init_lifetimes(made, &given, shared)) {
            *lifetimes = made;
            return WEIR_OK;
        }
        free_lifetimes(made);
    }
    return wr_report(&context, WEIR_ERR_NO_MEMORY, __func__, NULL);
}

static bool is_in_a_call(const weir_lifetimes *lifetimes) {
    return lifetimes->callers || lifetimes->draining;
}

const char *wr_lifetimes_obstacle(const weir_lifetimes *lifetimes) {
    if (is_in_a_call(lifetimes) || lifetimes->context.reporting ||
        wr_mailbox_is_waking(lifetimes->mailbox) || wr_has_busy_pool(lifetimes)) {
        return "called from a callback";
    }
    return lifetimes->holds ? "a hold is still out" : NULL;
}

static weir_status destroy_lifetimes(weir_lifetimes *lifetimes, const char *call) {
    if (!lifetimes) {
        return WEIR_OK;
    }
    const char *obstacle = lifetimes->runtimes ? "a runtime still uses it; destroy that first"
                                               : wr_lifetimes_obstacle(lifetimes);
    if (obstacle) {
        return wr_report_with_holds(&lifetimes->context, WEIR_ERR_BUSY, call, obstacle, lifetimes,
                                    NULL);
    }
    weir_scope_dispose(lifetimes->root);
    wr_mailbox_close(lifetimes->mailbox);
    weir_lifetimes_drain(lifetimes, WEIR_NO_LIMIT);
    if (wr_abandon_busy_pools(lifetimes)) {
        wr_reportf(&lifetimes->context, WEIR_ERR_LEAK, call,
                   "called from an owned pool's hook, so that pool is left");
    }
    stop_keeping(lifetimes);
    return WEIR_OK;
}

weir_status weir_lifetimes_destroy(weir_lifetimes *lifetimes) {
    WR_RETURN_GUARDED(lifetimes, destroy_lifetimes(lifetimes, __func__));
}

static void abandon_lifetimes(weir_lifetimes *lifetimes) {
    lifetimes->abandoned = is_in_a_call(lifetimes) && !lifetimes->runtimes;
    if (lifetimes->abandoned || weir_lifetimes_destroy(lifetimes) != WEIR_OK) {
        weir_scope_close(lifetimes->root);
    }
}

void weir_impl_lifetimes_abandon(weir_lifetimes *lifetimes) {
    WR_GUARDED(lifetimes, abandon_lifetimes(lifetimes));
}

void wr_lifetimes_finish_abandoned(weir_lifetimes *lifetimes) {
    if (!is_in_a_call(lifetimes)) {
        lifetimes->abandoned = false;
        weir_lifetimes_destroy(lifetimes);
    }
}

WEIR_INLINE weir_scope create_kept_scope(weir_scope parent) {
    weir_scope scope;
    if (weir_scope_create(parent, &scope) == WEIR_OK) {
        scope.node->lifetimes->keepers++;
    }
    return scope;
}

WR_COLD static weir_scope create_kept_guarded(weir_scope parent, const char *call,
                                              const void *caller) {
    weir_scope scope = {0};
    WR_GUARDED_AS(call, caller, parent.node->lifetimes, scope = create_kept_scope(parent), (void)0);
    return scope;
}

weir_scope weir_impl_scope_create_kept(weir_scope parent) {
    if (WR_HAS_TRACKED_LIFETIMES(parent)) {
        return create_kept_guarded(parent, __func__, WR_CALLER);
    }
    return create_kept_scope(parent);
}

WEIR_INLINE void close_kept_scope(weir_scope scope) {
    weir_scope_close(scope);
    stop_keeping(scope.node->lifetimes);
}

WR_COLD static void close_kept_guarded(weir_scope scope, const char *call, const void *caller) {
    WR_GUARDED_AS(call, caller, scope.node->lifetimes, close_kept_scope(scope), (void)0);
}

void weir_impl_scope_close_kept(weir_scope scope) {
    if (WR_IS_TRACKED(scope.node->lifetimes)) {
        close_kept_guarded(scope, __func__, WR_CALLER);
    } else {
        close_kept_scope(scope);
    }
}

weir_scope weir_lifetimes_root(const weir_lifetimes *lifetimes) {
    return lifetimes ? lifetimes->root : (weir_scope){0};
}

weir_lifetimes_counts weir_lifetimes_get_counts(const weir_lifetimes *lifetimes) {
    if (!lifetimes) {
        return (weir_lifetimes_counts){0};
    }
    return (weir_lifetimes_counts){.scopes = lifetimes->scopes,
                                   .holds = lifetimes->holds,
                                   .results = wr_mailbox_count(lifetimes->mailbox),
                                   .bytes = lifetimes->context.bytes};
}
