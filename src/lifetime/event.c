#include "lifetime/registration.h"

static wr_entry *subscription_at(const wr_link *link) {
    return WR_CONTAINER(link, wr_entry, as.subscription.link);
}

WEIR_INLINE weir_status create_event(weir_scope publisher, weir_event *event, const char *call) {
    wr_entry *entry = wr_entry_make(publisher, WR_ENTRY_EVENT);
    if (!entry) {
        *event = (weir_event){0};
        return wr_scope_refuse(publisher, call);
    }
    wr_list_init(&entry->as.event.subscriptions);
    entry->as.event.emits = NULL;
    *event = (weir_event){wr_entry_ref_node(entry), entry->serial};
    return wr_entry_register(entry, wr_scope_cleanups(entry->scope), NULL);
}

WR_COLD static weir_status create_event_guarded(weir_scope publisher, weir_event *event,
                                                const char *call, const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, publisher.node->lifetimes,
                         create_event(publisher, event, call), *event = (weir_event){0});
}

weir_status weir_event_create(weir_scope publisher, weir_event *event) {
    if (!event) {
        return WEIR_ERR_NULL;
    }
    if (WR_HAS_TRACKED_LIFETIMES(publisher)) {
        return create_event_guarded(publisher, event, __func__, WR_CALLER);
    }
    return create_event(publisher, event, __func__);
}

void wr_subscription_remove(wr_entry *subscription) {
    wr_link *link = &subscription->as.subscription.link;
    for (wr_emit *emit = subscription->as.subscription.event->as.event.emits; emit;
         emit = emit->outer) {
        if (emit->next == link) {
            emit->next = link->next;
        }
    }
    wr_list_remove(link);
    wr_entry_remove(subscription);
}

void wr_event_remove(wr_entry *event) {
    while (!wr_list_empty(&event->as.event.subscriptions)) {
        wr_subscription_remove(subscription_at(event->as.event.subscriptions.next));
    }
    for (wr_emit *emit = event->as.event.emits; emit; emit = emit->outer) {
        emit->event = NULL;
    }
    wr_entry_remove(event);
}

static weir_status destroy_event(weir_event event, const char *call) {
    event.node = wr_entry_of(event.node, event.serial);
    weir_status status = wr_entry_check(event.node, event.serial, call);
    if (status == WEIR_OK) {
        wr_event_remove(event.node);
    }
    return status;
}

weir_status weir_event_destroy(weir_event event) {
    WR_RETURN_GUARDED(WR_LIFETIMES_OF(event), destroy_event(event, __func__));
}

WEIR_INLINE weir_status subscribe_to_event(weir_event event, weir_scope subscriber,
                                           weir_handler *handler, void *user,
                                           weir_registration *registration, const char *call) {
    event.node = wr_entry_of(event.node, event.serial);
    weir_status status = wr_entry_check(event.node, event.serial, call);
    if (WEIR_UNLIKELY(status != WEIR_OK || !handler)) {
        return wr_no_registration(status ? status : wr_scope_refuse_null(subscriber, call),
                                  registration);
    }
    if (WEIR_UNLIKELY(subscriber.node && subscriber.node->lifetimes != event.node->lifetimes)) {
        status = wr_reportf(&event.node->lifetimes->context, WEIR_ERR_FOREIGN, call,
                            "the scope is from another weir_lifetimes");
        return wr_no_registration(status, registration);
    }
    wr_entry *entry = wr_entry_make(subscriber, WR_ENTRY_SUBSCRIPTION);
    if (WEIR_UNLIKELY(!entry)) {
        return wr_no_registration(wr_scope_refuse(subscriber, call), registration);
    }
    entry->as.subscription.event = event.node;
    entry->as.subscription.handler = handler;
    entry->as.subscription.user = user;
    wr_list_push_back(&event.node->as.event.subscriptions, &entry->as.subscription.link);
    return wr_entry_register(entry, &entry->scope->cancels, registration);
}

WR_COLD static weir_status subscribe_guarded(weir_event event, weir_scope subscriber,
                                             weir_handler *handler, void *user,
                                             weir_registration *registration, const char *call,
                                             const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, event.node->lifetimes,
                         subscribe_to_event(event, subscriber, handler, user, registration, call),
                         wr_no_registration(WEIR_ERR_WRONG_THREAD, registration));
}

weir_status weir_event_subscribe(weir_event event, weir_scope subscriber, weir_handler *handler,
                                 void *user, weir_registration *registration) {
    if (WR_HAS_TRACKED_LIFETIMES(event)) {
        return subscribe_guarded(event, subscriber, handler, user, registration, __func__,
                                 WR_CALLER);
    }
    return subscribe_to_event(event, subscriber, handler, user, registration, __func__);
}

// Removing a subscription moves any emit past it, so destroying the event moves them all to `end`.
WEIR_INLINE weir_status emit_event(weir_event event, void *payload, const char *call) {
    event.node = wr_entry_of(event.node, event.serial);
    weir_status status = wr_entry_check(event.node, event.serial, call);
    if (WEIR_UNLIKELY(status != WEIR_OK)) {
        return status;
    }
    weir_lifetimes *lifetimes = event.node->lifetimes;
    const uint64_t newest = lifetimes->last_serial;
    const wr_link *end = &event.node->as.event.subscriptions;
    wr_emit emit = {end->next, event.node, event.node->as.event.emits};
    event.node->as.event.emits = &emit;
    lifetimes->callers++;
    while (emit.next != end && subscription_at(emit.next)->serial <= newest) {
        const wr_entry *subscription = subscription_at(emit.next);
        wr_scope *scope = subscription->scope;
        emit.next = emit.next->next;
        if (WEIR_LIKELY(scope->head.serial)) {
            if (WEIR_UNLIKELY(scope->deliveries)) {
                ++*scope->deliveries;
            }
            scope->retains++;
            subscription->as.subscription.handler(payload, subscription->as.subscription.user);
            wr_scope_release(scope);
        }
    }
    if (emit.event) {
        emit.event->as.event.emits = emit.outer;
    }
    wr_lifetimes_leave(lifetimes);
    return WEIR_OK;
}

WR_COLD static weir_status emit_guarded(weir_event event, void *payload, const char *call,
                                        const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, event.node->lifetimes, emit_event(event, payload, call),
                         (void)0);
}

weir_status weir_event_emit(weir_event event, void *payload) {
    if (WR_HAS_TRACKED_LIFETIMES(event)) {
        return emit_guarded(event, payload, __func__, WR_CALLER);
    }
    return emit_event(event, payload, __func__);
}

static weir_status bind_to_scope(weir_scope scope, const weir_binding *binding,
                                 weir_registration *registration, const char *call) {
    if (!binding || !binding->add || !binding->remove) {
        return wr_no_registration(wr_scope_refuse_null(scope, call), registration);
    }
    wr_entry *entry = wr_entry_make(scope, WR_ENTRY_BINDING);
    if (!entry) {
        return wr_no_registration(wr_scope_refuse(scope, call), registration);
    }
    wr_list_init(&entry->link);
    entry->as.binding.remove = binding->remove;
    entry->as.binding.publisher = binding->publisher;
    entry->as.binding.user = binding->user;
    entry->as.binding.id = 0;

    // Connecting may fire the handler, which may dispose the scope.
    weir_lifetimes *lifetimes = entry->lifetimes;
    weir_status status = WEIR_OK;
    lifetimes->callers++;
    wr_scope *node = entry->scope;
    node->retains++;
    if (!binding->add(binding->publisher, binding->user, &entry->as.binding.id)) {
        wr_entry_remove(entry);
        status = wr_no_registration(WEIR_ERR_HOST, registration);
    } else if (!node->head.serial) {
        wr_entry_end(entry);
        status = wr_no_registration(WEIR_ERR_DEAD, registration);
    } else {
        wr_entry_register(entry, &node->cancels, registration);
    }
    wr_scope_release(node);
    wr_lifetimes_leave(lifetimes);
    return status;
}

weir_status weir_scope_bind(weir_scope scope, const weir_binding *binding,
                            weir_registration *registration) {
    WR_RETURN_GUARDED_AS(__func__, WR_CALLER, WR_LIFETIMES_OF(scope),
                         bind_to_scope(scope, binding, registration, __func__),
                         wr_no_registration(WEIR_ERR_WRONG_THREAD, registration));
}
