#include "element/settle.h"

#include "element/destroy.h"
#include "element/instance_scope.h"
#include "element/lease.h"
#include "element/present.h"
#include "element/queue.h"
#include "element/sizing.h"
#include "element/waits.h"

// An entered element that is inactive and measured.
WR_NOINLINE static void apply_policy(wr_element *element) {
    weir_source *source = element->source;
    wr_child_pool *pool = element->pool;
    bool local = pool && pool->mode == WEIR_DESTROY_WITH_OWNER && !source->desc.unique;
    bool has_room = local ? pool->queue.count < pool->max_queued
                          : source->queue.count < source->keeps || element->outlived;
    bool may_destroy = wr_may_destroy(element);
    bool rehearses = source->runtime->checking.desc.rehearse;
    if (may_destroy &&
        (!has_room || rehearses || source->runtime->context.env.debug & WEIR_DEBUG_NO_REUSE)) {
        wr_element_destroy(element, has_room && rehearses ? WR_BY_REHEARSAL : WR_BY_POLICY);
        return;
    }
    if (!local) {
        uint32_t version = element->version;
        wr_unparent(element);
        if (element->version != version) {
            return;
        }
        wr_attach(element, NULL);
    }
    wr_instance_scope_free_if_empty(element);
    wr_queue_add(local ? &pool->queue : &source->queue, element, may_destroy);
    element->outlived = false;
    wr_let_owner_go(element);
    if (WEIR_UNLIKELY(!has_room)) {
        wr_warn_kept(element);
    }
}

// Whether the policy would only put an element with no children in a queue.
WEIR_INLINE bool has_plain_room(const wr_element *element, const weir_source *source,
                                const weir_runtime *runtime) {
    const wr_child_pool *pool = element->pool;
    if (WEIR_UNLIKELY((element->has_unique | element->outlived) ||
                      !wr_list_empty(&element->pools) || runtime->needs_slow_path ||
                      source->is_never_destroyed)) {
        return false;
    }
    return pool ? pool->mode == WEIR_DESTROY_WITH_OWNER && pool->queue.count < pool->max_queued
                : source->queue.count < source->keeps;
}

// Does in less time what apply_policy would then do. Returns whether there is no more to do.
WEIR_INLINE bool queue_plainly(wr_element *element, weir_source *source, weir_runtime *runtime) {
    if (!has_plain_room(element, source, runtime)) {
        return false;
    }
    if (element->pool) {
        wr_change_plain_state(element, source, runtime, WR_PENDING, WR_OWNER_QUEUED);
        wr_queue_link(&element->pool->queue, &element->pool->queue.evictable, element, runtime);
    } else {
        if (source->desc.reparent) {
            uint32_t version = element->version;
            wr_unparent(element);
            if (element->version != version || !has_plain_room(element, source, runtime)) {
                return element->version != version;
            }
        }
        wr_change_plain_state(element, source, runtime, WR_PENDING, WR_QUEUED);
        wr_queue_link(&source->queue, &source->queue.evictable, element, runtime);
    }
    if (WEIR_UNLIKELY(element->extra_bytes)) {
        wr_follow_plain_change(element);
        wr_instance_scope_free_if_empty(element);
    }
    wr_let_owner_go(element);
    return true;
}

// The wait that this takes keeps a nested call from putting the element back on the ready list.
WEIR_INLINE void deactivate_and_place(wr_element *element, weir_runtime *runtime) {
    wr_list_init(&element->link);
    if (WEIR_UNLIKELY(element->waits)) {
        return; // a child was recovered since; it comes back when that has settled
    }
    weir_source *source = element->source;
    uint32_t version = element->version;
    wr_enter_element(element);
    element->waits = 1;
    if (element->object_stage == WR_SHOWN) {
        element->object_stage = WR_HIDDEN;
        source->counters.last_use_ns = runtime->now_ns;
        if (source->desc.deactivate) {
            source->desc.deactivate(element->object, source->desc.user);
        }
    }
    if (wr_needs_measuring(source) && element->version == version) {
        wr_element_measure(element);
        if (WEIR_UNLIKELY(!element->bytes)) {
            wr_note_if_unsized(source);
        }
    }
    if (WEIR_LIKELY(element->version == version && element->waits == 1) &&
        !queue_plainly(element, source, runtime)) {
        apply_policy(element);
    }
    if (WEIR_LIKELY(wr_is_idle(element))) {
        element->waits--;
    } else {
        wr_end_wait(element);
    }
    wr_leave_element(element);
}

WR_NOINLINE static void settle_watched(wr_element *element, weir_runtime *runtime) {
    wr_ledger_frame frame;
    wr_enter_account(element, &frame);
    wr_ledger_set_in_use(&runtime->ledger, element->ledger, false);
    deactivate_and_place(element, runtime);
    wr_leave_account(runtime, &frame);
}

// Callbacks may recover more elements as fast as these settle. The quota makes sure that this ends,
// and leaves room for each owner to be put off once by a child.
weir_status wr_settle_ready(weir_runtime *runtime, wr_link *ready, wr_deadline *deadline) {
    const bool is_limited = deadline->limit.count || deadline->limit.time_ns;
    for (size_t quota = 2 * wr_busy_in(&runtime->tally); !wr_list_empty(ready); quota--) {
        if (!quota || (is_limited && !wr_deadline_step(deadline))) {
            return WEIR_INCOMPLETE;
        }
        wr_element *element = wr_element_at(wr_list_pop_front(ready));
        if (WEIR_UNLIKELY(runtime->ledger.on)) {
            settle_watched(element, runtime);
        } else {
            deactivate_and_place(element, runtime);
        }
    }
    return WEIR_OK;
}
