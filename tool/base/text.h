// Tests on strings, any of which may be NULL, and safe output of users' text.
#ifndef TOOL_TEXT_H
#define TOOL_TEXT_H

#include "base/memory.h"

#include <jansson.h>
#include <stdio.h>

static inline bool same(const char *a, const char *b) {
    return a && b && *a == *b && strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix) {
    return text && (!*prefix || (*text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0));
}

static inline char lower_letter(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

// Both ignore the case of ASCII letters, in any locale.
bool same_ignoring_case(const char *a, const char *b);
const char *find_ignoring_case(const char *text, const char *part);

// Where `part`, which is not empty, first lies in the `size` bytes at `bytes`; or NULL.
const char *find_text(const char *bytes, size_t size, const char *part);

// The caller frees it.
char *copy_string(const char *text);

// Each copies to `end`, and returns the new end. Only `append_text` puts a NUL there.
static inline char *append_bytes(char *end, const char *bytes, size_t size) {
    return (char *)memcpy(end, bytes, size) + size;
}

static inline char *append_text(char *end, const char *text) {
    return append_bytes(end, text, strlen(text) + 1) - 1;
}

// Whether `text` is one of `words`, which are separated by spaces. A word may start or end with *.
bool one_of(const char *text, const char *words);

// Whether the path, or a folder that it lies in, fits a pattern with *, ? and [a-z] or [!a-z] in
// it. A * takes slashes too. Ignores the case of ASCII letters.
bool matches_glob(const char *glob, const char *path);

// From one real folder to another: "." if they are the same, and `to` itself if it is on another of
// Windows's drives or shares.
const char *relative_path(Arena *arena, const char *from, const char *to);

// Ignores the case of ASCII letters.
bool has_extension(const char *path, const char *extension);

// The end of a path, after its last slash.
static inline const char *file_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

// The file's name with no folder or extension.
char *path_stem(Arena *arena, const char *path);

// "." for a path with no folder.
char *folder_of(Arena *arena, const char *path);

// `text`, whose lines end in LF, with CRLF instead if the first line of `model` has that.
const char *with_line_ends_of(Arena *arena, const char *model, const char *text);

// A copy with each backslash turned into a slash.
char *with_slashes(Arena *arena, const char *path);

// A copy with its ASCII letters in lower case.
char *lower_case(Arena *arena, const char *text);

// Which of `names` the text is, ignoring case; -1 if none.
int place_among(const char *text, const char *const *names, size_t count);

char *join(Arena *arena, const char *const *words, size_t count, const char *separator);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

bool is_utf8(const char *text, size_t size);

// The columns that UTF-8 text takes on a terminal.
size_t text_width(const char *text);

// The line, from 1, on which `at` lies.
uint32_t line_at(const char *text, const char *at);

// Unless the text is UTF-8, turns each byte that is not ASCII into '?'. Returns it.
char *mask_unless_utf8(char *text);

// Both replace what is not UTF-8 with '?'. `printable` replaces control characters too.
char *printable(Arena *arena, const char *text);
json_t *json_text(const char *text);

#endif
