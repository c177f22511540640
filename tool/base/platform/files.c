// Reads files, and answers questions about them, in the same way on every system.
#include "base/platform/system.h"
#include "base/platform_replace.h"

#include <inttypes.h>
#include <pthread.h>

#define TOO_LARGE "it is over the size limit"

static FILE *open_noted(const char *path, FileFacts *facts) {
    FILE *stream = open_to_read(path);
    if (stream) {
        *facts = stream_facts(stream);
        note_input(path, facts);
    }
    return stream;
}

FILE *open_input(const char *path) {
    FileFacts facts;
    return open_noted(path, &facts);
}

static const char *read_all(FILE *stream, size_t capacity, size_t limit, FileBytes *file) {
    (void)setvbuf(stream, NULL, _IONBF, 0);
    for (;; capacity = 2 * capacity + 4096) {
        file->bytes = must(realloc(file->bytes, capacity + 1));
        file->size += fread(file->bytes + file->size, 1, capacity - file->size, stream);
        if (file->size > limit) {
            return TOO_LARGE;
        }
        if (file->size < capacity) {
            file->bytes[file->size] = '\0';
            return ferror(stream) ? last_failure() : NULL;
        }
    }
}

const char *read_file(const char *path, size_t limit, FileBytes *file) {
    *file = (FileBytes){0};
    FileFacts facts;
    FILE *stream = open_noted(path, &facts);
    if (!stream) {
        return last_failure();
    }
    const char *fault =
        facts.size > limit ? TOO_LARGE : read_all(stream, (size_t)facts.size + 1, limit, file);
    (void)fclose(stream);
    if (fault) {
        free(file->bytes);
        *file = (FileBytes){0};
    }
    return fault;
}

void require_temporary_file(bool done) {
    if (!done) {
        (void)fprintf(stderr, "weir: cannot use a temporary file: %s\n", last_failure());
        _Exit(2);
    }
}

size_t read_temporary_file(FILE *file, FilePosition *position, void *bytes, size_t size) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    require_temporary_file(
        !(position->is_set ? fsetpos(file, &position->at) : fseek(file, 0, SEEK_SET)));
    size_t count = fread(bytes, 1, size, file);
    require_temporary_file(!ferror(file) && !fgetpos(file, &position->at));
    pthread_mutex_unlock(&lock);
    position->is_set = true;
    return count;
}

bool holds_text(const char *path, const char *text) {
    if (!text) {
        return !path_exists(path);
    }
    FileBytes file;
    size_t size = strlen(text);
    read_file(path, size, &file);
    bool holds = file.bytes && file.size == size && memcmp(file.bytes, text, size) == 0;
    free(file.bytes);
    return holds;
}

bool is_read_only(const char *path) {
    return file_facts(path).is_read_only;
}

bool is_folder(const char *path) {
    return file_facts(path).is_folder;
}

bool has_hard_links(const char *path) {
    return file_facts(path).names > 1;
}

bool is_same_file(const char *a, const char *b) {
    FileFacts left = file_facts(a);
    FileFacts right = file_facts(b);
    return are_one_file(&left, &right);
}

char *id_text(Arena *arena, FileId id) {
    return arena_printf(arena, "%" PRIx64 "-%" PRIx64 "-%" PRIx64, id.volume, id.number[0],
                        id.number[1]);
}

bool wants_colour(const char *path) {
    const char *refusal = getenv("NO_COLOR");
    return is_stdout(path) && !(refusal && *refusal) && enable_escape_codes();
}
