// An instance's name and its resolved weir_env.
#ifndef WR_CONTEXT_H
#define WR_CONTEXT_H

#include "core/base.h"

#include <weir/env.h>

// Reads a host's heap counter around each of a context's allocations and frees, and so knows how
// much of that counter is weir's own, whichever heap it counts and however that rounds sizes.
typedef struct wr_meter {
    size_t (*read)(void *user);
    void *user;
    const size_t *readers; // while this is 0, nobody is taking differences, and it rests
    size_t seen;           // wraps
    struct wr_meter *next;
} wr_meter;

typedef struct wr_context {
    weir_env env;
    struct wr_tracker *tracker; // src/debug owns these two, which are NULL without it
    void (*explain)(struct wr_context *context, weir_diagnostic *diagnostic); // and delivers it
    size_t bytes; // allocated through this context and not yet freed
    wr_meter *meters;
    uint64_t last_print_ns;
    uint32_t printed;
    uint32_t suppressed;
    bool reporting;  // inside the diagnostic callback, where the instance must not be destroyed
    bool allocating; // inside the allocator, where the instance may be halfway through a change
    char name[64];
} wr_context;

// Fills in the defaults. `env` may be NULL. A bad one is reported as a misuse of `call`.
weir_status wr_context_init(wr_context *context, const weir_env *env, const char *name,
                            const char *call);

// Makes a zeroed allocator the default one. Half of one is reported as a misuse of `call`.
weir_status wr_allocator_resolve(weir_allocator *allocator, wr_context *context, const char *call);

void *wr_allocate(wr_context *context, size_t size, size_t alignment);

// `memory` may be NULL, or may hold `context` itself.
void wr_free(wr_context *context, void *memory, size_t size);

// A meter must be removed before the context is freed.
void wr_meter_add(wr_context *context, wr_meter *meter);
void wr_meter_remove(wr_context *context, const wr_meter *meter);

static inline uint64_t wr_now_ns(const wr_context *context) {
    return context->env.clock.now_ns(context->env.clock.user);
}

// Hands a finished diagnostic to the callback or stderr, and aborts if the user asked for that.
void wr_deliver(wr_context *context, const weir_diagnostic *diagnostic);

// Each reports a diagnostic and returns `status`. The first gives the status's own message as
// cause. Formats avoid %zu and %td, which the printf of a small C library may lack.
WR_COLD weir_status wr_report(wr_context *context, weir_status status, const char *call,
                              const void *pointer);
WR_COLD weir_status wr_report_because(wr_context *context, weir_status status, const char *call,
                                      const void *pointer, const char *cause);
WR_COLD weir_status wr_reportf(wr_context *context, weir_status status, const char *call,
                               const char *format, ...) WR_PRINTF(4);

#endif
