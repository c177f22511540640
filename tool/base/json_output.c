#include "base/json_output.h"

#include "base/text.h"

typedef struct Text {
    char *bytes;
    size_t size;
    size_t capacity;
} Text;

void put(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, must(value));
}

void put_text(json_t *object, const char *key, const char *text) {
    put(object, key, json_text(text));
}

void put_count(json_t *object, const char *key, int64_t count) {
    put(object, key, count < 0 ? json_null() : json_integer(count));
}

void put_flag(json_t *object, const char *key, bool flag) {
    put(object, key, json_boolean(flag));
}

json_t *strings_json(const Strings *strings) {
    json_t *list = json_array();
    EACH(each, strings) {
        json_array_append_new(list, json_text(*each));
    }
    return list;
}

static int append_to_text(const char *bytes, size_t size, void *user) {
    Text *text = user;
    if (text->size + size >= text->capacity) {
        text->capacity = 2 * (text->size + size) + 1;
        text->bytes = must(realloc(text->bytes, text->capacity));
    }
    *append_bytes(text->bytes + text->size, bytes, size) = '\0';
    text->size += size;
    return 0;
}

static Text text_of(const json_t *value, size_t flags) {
    Text text = {0};
    must(json_dump_callback(value, append_to_text, &text, flags) == 0 ? text.bytes : NULL);
    return text;
}

char *dump_json(const json_t *value, size_t flags) {
    return text_of(value, flags).bytes;
}

char *json_file_text(json_t *value) {
    Text text = text_of(value, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(value);
    append_to_text("\n", 1, &text);
    return text.bytes;
}
