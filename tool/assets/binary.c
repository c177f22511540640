#include "assets/binary.h"

#include <errno.h>
#include <limits.h>

const char *binary_open(Arena *arena, const char *path, Binary *file) {
    *file = (Binary){.stream = open_input(path)};
    if (!file->stream) {
        return errno == ENOENT ? "only its .meta is here" : arena_string(arena, last_failure());
    }
    file->size = fseek(file->stream, 0, SEEK_END) == 0 ? ftell(file->stream) : -1;
    const char *fault = file->size < 0 ? "it cannot be read"
                        : binary_has(file, 0, "version https://git-lfs")
                            ? "it is a Git LFS pointer; run git lfs pull"
                            : NULL;
    if (fault) {
        binary_close(file);
    }
    return fault;
}

void binary_close(Binary *file) {
    (void)fclose(file->stream);
}

size_t binary_read(Binary *file, int64_t offset, void *bytes, size_t size) {
    memset(bytes, 0, size);
    return offset >= 0 && offset < file->size && fseek(file->stream, (long)offset, SEEK_SET) == 0
               ? fread(bytes, 1, size, file->stream)
               : 0;
}

int64_t binary_number(Binary *file, int64_t offset, size_t size) {
    unsigned char bytes[7];
    int64_t number = 0;
    file->is_cut_short |= binary_read(file, offset, bytes, size) < size;
    for (size_t i = 0; i < size; i++) {
        number = number << CHAR_BIT | bytes[file->big_endian ? i : size - 1 - i];
    }
    return number;
}

bool binary_has(Binary *file, int64_t offset, const char *text) {
    char bytes[32];
    size_t size = MIN(strlen(text), sizeof bytes);
    return binary_read(file, offset, bytes, size) == size && memcmp(bytes, text, size) == 0;
}
