// Every kind of instance behind the same calls, with debugging on, and a log of the last report.
#ifndef TEST_LENDERS_H
#define TEST_LENDERS_H

#include "support.h"

#define NOINLINE __attribute__((noinline))

typedef enum lender_kind {
    POOL,
    POOL_THAT_DESTROYS,
    POOL_IN_BUFFER,
    ARRAY_POOL,
    REGISTRY,
    CONCURRENT_POOL,
    HEAP,
    HEAP_IN_BUFFER,
} lender_kind;

#define EACH_LENDER(kind) for (lender_kind kind = POOL; (kind) <= HEAP_IN_BUFFER; (kind)++)

// The test host, whose reports also fill in `last_report`.
weir_env debug_env(test_memory memory, unsigned flags);

// One instance is open at a time, and lends objects of `size` bytes.
void open_lender(lender_kind kind, size_t size, unsigned flags);
void open_lender_on(lender_kind kind, size_t size, weir_env env);
void close_lender(void);
size_t lender_live(void);

// WebAssembly has no stacks, so all that it lends falls into one group.
#ifdef __wasm__
#define LACKS_STACKS true
#else
#define LACKS_STACKS false
#endif

// The address that a call returned to, which its stack must hold.
typedef const void *site;

// `called_from` may be NULL.
void *lend(site *called_from);
weir_status take_back(void *object, site *called_from);

// A write that no sanitizer sees, as in a program built without one.
void write_unseen(void *object, ptrdiff_t offset, char value);

typedef struct report_log {
    size_t stack_count;
    char labels[24][128];
    size_t depths[24];
    const void *frames[24][32];
} report_log;

extern report_log last_report;

// Whether a stack leads through the site. Always true where only a return address can be had.
bool leads_through(const void *const *frames, size_t depth, site called_from);

// The last report has a stack with this label, which leads through the site.
void assert_cites(const char *label, site called_from);

#define assert_contains(text, part) assert_string_equal(strstr(text, part) ? (part) : (text), part)

#endif
