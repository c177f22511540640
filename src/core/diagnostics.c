// Hands an instance's diagnostics to its callback, or prints them.
#include "core/context.h"
#include "core/debug_flags.h"
#include "core/stack_text.h"
#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define LINE_INTERVAL_NS WR_SECOND_NS

enum {
    UNLIMITED_LINES = 10,
    CAUSE_SIZE = 512,
};

static void print_diagnostic(wr_context *context, const weir_diagnostic *diagnostic) {
    uint64_t now = wr_now_ns(context);
    if (context->printed < UNLIMITED_LINES) {
        context->printed++;
    } else if (now - context->last_print_ns < LINE_INTERVAL_NS) {
        context->suppressed++;
        return;
    }
    char pointer[32] = "";
    char suppressed[48] = "";
    if (diagnostic->pointer) {
        (void)snprintf(pointer, sizeof pointer, "(%p)", diagnostic->pointer);
    }
    if (context->suppressed) {
        (void)snprintf(suppressed, sizeof suppressed, " (%lu more not shown)",
                       (unsigned long)context->suppressed);
    }
    char line[CAUSE_SIZE + 256];
    (void)snprintf(line, sizeof line, "weir: %s: %s%s: %s [%s]%s", diagnostic->subject,
                   diagnostic->call, pointer, diagnostic->cause,
                   weir_status_name(diagnostic->status), suppressed);
    wr_text_mask_controls(line);
    (void)fprintf(stderr, "%s\n", line);
    wr_stacks_print(diagnostic->stacks, diagnostic->stack_count);
    context->last_print_ns = now;
    context->suppressed = 0;
}

// As against a shortage, or a failure of the host's, which a correct program may meet.
static bool is_fault(weir_status status) {
    switch (status) {
    case WEIR_ERR_NO_MEMORY:
    case WEIR_ERR_CAP:
    case WEIR_ERR_POLICY:
    case WEIR_ERR_CONSTRUCT:
    case WEIR_ERR_HOST:
    case WEIR_ERR_LOAD:
    case WEIR_ERR_KEPT:
    case WEIR_ERR_CHECK:
    case WEIR_ERR_IO:
    case WEIR_ERR_CEILING:
    case WEIR_ERR_NO_SIZE:
        return false;
    default:
        return true;
    }
}

void wr_deliver(wr_context *context, const weir_diagnostic *diagnostic) {
    if (context->reporting) {
        return;
    }
    const weir_diagnostics *sink = &context->env.diagnostics;
    unsigned flags = WR_HAS_DEBUG && is_fault(diagnostic->status) ? context->env.debug : 0;
    context->reporting = true;
    if (flags & WEIR_DEBUG_ABORT) {
        context->printed = 0;
    }
    if (!sink->report || (flags & (WEIR_DEBUG_ABORT | WR_DEBUG_FROM_ENVIRONMENT))) {
        print_diagnostic(context, diagnostic);
    }
    if (sink->report) {
        sink->report(diagnostic, sink->user);
    }
    if (flags & WEIR_DEBUG_ABORT) {
        abort();
    }
    context->reporting = false;
}

weir_status wr_report(wr_context *context, weir_status status, const char *call,
                      const void *pointer) {
    return wr_report_because(context, status, call, pointer, weir_status_message(status));
}

weir_status wr_report_because(wr_context *context, weir_status status, const char *call,
                              const void *pointer, const char *cause) {
    weir_diagnostic diagnostic = {status, context->name, call, cause, pointer, NULL, 0};
    if (WR_HAS_DEBUG && context->explain && !context->reporting) {
        context->explain(context, &diagnostic);
    } else {
        wr_deliver(context, &diagnostic);
    }
    return status;
}

weir_status wr_reportf(wr_context *context, weir_status status, const char *call,
                       const char *format, ...) {
    char cause[CAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses the line above
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return wr_report_because(context, status, call, NULL, cause);
}
