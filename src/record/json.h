// Buffered JSON text, to a file or a callback. After the first failure it takes and drops the rest.
#ifndef WR_JSON_H
#define WR_JSON_H

#include "record/file.h"

#include <weir/record.h>

#include <string.h>

// The least that a buffer may hold, and the most that one raw write may add.
enum {
    WR_JSON_MIN_BUFFER = 256
};

typedef struct wr_json {
    char *at;
    char *end;
    char *buffer;
    weir_output output;
    wr_output_file *file;
    const char *failure; // why writing stopped, or NULL
} wr_json;

// Reports WEIR_ERR_INVALID or WEIR_ERR_IO for `call`.
weir_status wr_json_open(wr_json *json, weir_output output, char *buffer, size_t size,
                         wr_context *context, const char *call);
void wr_json_flush(wr_json *json);
void wr_json_close(wr_json *json);

// Reports why it failed.
weir_status wr_json_report(const wr_json *json, wr_context *context, const char *call);

static inline char *wr_json_room(wr_json *json, size_t size) {
    if (WEIR_UNLIKELY((size_t)(json->end - json->at) < size)) {
        wr_json_flush(json);
    }
    return json->at;
}

// Text that needs no escaping. Inline, so that a literal's length is known.
WEIR_INLINE void wr_json_raw(wr_json *json, const char *text) {
    size_t size = strlen(text);
    json->at = (char *)memcpy(wr_json_room(json, size), text, size) + size;
}

// With its quotes. NULL is the empty string, and a byte that is not UTF-8 becomes U+EF00 plus its
// value.
void wr_json_string(wr_json *json, const char *text);

void wr_json_integer(wr_json *json, uint64_t value);

// `value` / 1000, with three decimals, whatever the locale.
void wr_json_thousandths(wr_json *json, uint64_t value);

// Each writes `prefix`, which holds the punctuation and the key, and then a value.
WEIR_INLINE void wr_json_put_string(wr_json *json, const char *prefix, const char *value) {
    wr_json_raw(json, prefix);
    wr_json_string(json, value);
}

WEIR_INLINE void wr_json_put_integer(wr_json *json, const char *prefix, uint64_t value) {
    wr_json_raw(json, prefix);
    wr_json_integer(json, value);
}

WEIR_INLINE void wr_json_put_thousandths(wr_json *json, const char *prefix, uint64_t value) {
    wr_json_raw(json, prefix);
    wr_json_thousandths(json, value);
}

WEIR_INLINE void wr_json_put_bool(wr_json *json, const char *prefix, bool value) {
    wr_json_raw(json, prefix);
    wr_json_raw(json, value ? "true" : "false");
}

#endif
