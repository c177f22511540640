#include "core/context.h"

#include "core/debug_flags.h"
#include "core/platform.h"

#include <stdio.h>

weir_status wr_context_init(wr_context *context, const weir_env *env, const char *name,
                            const char *call) {
    *context = (wr_context){0};
    if (env) {
        context->env = *env;
    }
    (void)snprintf(context->name, sizeof context->name, "%s", name);
    context->env.debug = wr_debug_flags_resolve(context->env.debug);
    if (!context->env.clock.now_ns) {
        context->env.clock.now_ns = wr_system_now_ns;
    }
    if (!WR_HAS_DEBUG && env && env->debug && !(env->debug & WEIR_DEBUG_NEVER)) {
        return wr_report_because(context, WEIR_ERR_INVALID, call, NULL,
                                 "built without WEIR_DEBUGGING");
    }
    return wr_allocator_resolve(&context->env.allocator, context, call);
}

weir_status wr_allocator_resolve(weir_allocator *allocator, wr_context *context, const char *call) {
    if (!allocator->allocate != !allocator->free) {
        return wr_reportf(context, WEIR_ERR_INVALID, call,
                          "an allocator needs both allocate and free");
    }
    if (!allocator->allocate) {
        *allocator = (weir_allocator){.allocate = wr_system_allocate, .free = wr_system_free};
    }
    return WEIR_OK;
}

void wr_meter_add(wr_context *context, wr_meter *meter) {
    meter->next = context->meters;
    context->meters = meter;
}

void wr_meter_remove(wr_context *context, const wr_meter *meter) {
    wr_meter **at = &context->meters;
    while (*at != meter) {
        at = &(*at)->next;
    }
    *at = meter->next;
}

// `sign` is SIZE_MAX before the allocator is called, and 1 after.
static void read_meters(wr_meter *meters, size_t sign) {
    for (wr_meter *meter = meters; meter; meter = meter->next) {
        meter->seen += *meter->readers ? sign * meter->read(meter->user) : 0;
    }
}

void *wr_allocate(wr_context *context, size_t size, size_t alignment) {
    context->allocating = true;
    read_meters(context->meters, SIZE_MAX);
    void *memory = context->env.allocator.allocate(size, alignment, context->env.allocator.user);
    read_meters(context->meters, 1);
    context->allocating = false;
    if (memory) {
        context->bytes += size;
    }
    return memory;
}

void wr_free(wr_context *context, void *memory, size_t size) {
    if (memory) {
        wr_meter *meters = context->meters;
        context->bytes -= size;
        read_meters(meters, SIZE_MAX);
        context->env.allocator.free(memory, size, context->env.allocator.user);
        read_meters(meters, 1);
    }
}
