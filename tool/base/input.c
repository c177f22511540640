#include "base/input.h"

#include "base/text.h"

#define MAX_JSON_BYTES ((size_t)256 << 20)

Fault read_text(const char *path, size_t limit, FileBytes *file) {
    Fault fault = {read_file(path, limit, file), 0};
    if (fault.cause) {
        return fault;
    }
    if (!decode_text(file)) {
        fault.cause = "its UTF-16 is broken or cut short";
    } else if (memchr(file->bytes, '\0', file->size)) {
        fault.cause = "it is binary, not text";
    } else if (starts_with(file->bytes, "version https://git-lfs")) {
        fault.cause = "it is a Git LFS pointer; run git lfs pull";
    }
    if (fault.cause) {
        free(file->bytes);
        *file = (FileBytes){0};
    }
    return fault;
}

Fault find_merge_conflict(const FileBytes *file) {
    const char *marker = strspn(file->bytes, "<") >= strlen("<<<<<<<")
                             ? file->bytes
                             : strstr(file->bytes, "\n<<<<<<<");
    return marker ? (Fault){"it has an unresolved merge conflict", line_at(file->bytes, marker + 1)}
                  : (Fault){0};
}

json_t *read_json(Arena *arena, const char *path, Fault *fault) {
    FileBytes file;
    json_error_t error;
    *fault = read_text(path, MAX_JSON_BYTES, &file);
    if (!file.bytes) {
        return NULL;
    }
    json_t *value = json_loadb(file.bytes, file.size, 0, &error);
    if (!value) {
        *fault = find_merge_conflict(&file);
        if (!fault->cause) {
            *fault = (Fault){arena_printf(arena, "it is not valid JSON: %s", error.text),
                             error.line > 0 ? (uint32_t)error.line : 0};
        }
    }
    free(file.bytes);
    return value;
}

char *describe_fault(Arena *arena, const char *path, Fault fault) {
    return fault.line ? arena_printf(arena, "%s:%u: %s", path, (unsigned)fault.line, fault.cause)
                      : arena_printf(arena, "%s: %s", path, fault.cause);
}
