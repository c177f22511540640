// Settles the size and alignment that a descriptor and its type ask for.
#ifndef WR_LAYOUT_H
#define WR_LAYOUT_H

#include "core/context.h"

#include <weir/type.h>

// Merges a descriptor's own `size` and `alignment` into `*type`, whose alignment ends at 8 or more.
// Bad values are reported as a misuse of `call`.
weir_status wr_layout_resolve(weir_type *type, size_t size, size_t alignment, wr_context *context,
                              const char *call);

static inline const char *wr_layout_name(const char *name, const weir_type *type,
                                         const char *fallback) {
    if (name) {
        return name;
    }
    return type && type->name ? type->name : fallback;
}

#endif
