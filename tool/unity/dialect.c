#include "unity/dialect.h"

#include "base/text.h"

#include <ctype.h>

enum {
    ESCAPE_LENGTH = 6,
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_COUNT = 0x400,
};

typedef struct Rewriter {
    const char *at;
    const char *end;
    char *out;
    size_t brackets; // of flow collections that are open
} Rewriter;

static char peek(const Rewriter *text, size_t ahead) {
    return (char)(ahead < (size_t)(text->end - text->at) ? text->at[ahead] : '\0');
}

static void copy(Rewriter *text, size_t length) {
    length = MIN(length, (size_t)(text->end - text->at));
    text->out = append_bytes(text->out, text->at, length);
    text->at += length;
}

static bool is_indicator(const Rewriter *text, char mark) {
    return peek(text, 0) == mark && (!peek(text, 1) || isspace((unsigned char)peek(text, 1)));
}

// Which surrogate of a kind the escape that lies `ahead` is, or -1.
static long surrogate_at(const Rewriter *text, size_t ahead, long first) {
    char digits[5] = "";
    for (size_t i = 0; i < 4; i++) {
        digits[i] = peek(text, ahead + 2 + i);
    }
    long offset = strtol(digits, NULL, 16) - first;
    bool is_escape = peek(text, ahead) == '\\' && peek(text, ahead + 1) == 'u';
    return is_escape && offset >= 0 && offset < SURROGATE_COUNT ? offset : -1;
}

static void copy_escape(Rewriter *text) {
    long high = surrogate_at(text, 0, HIGH_SURROGATE);
    long low = surrogate_at(text, high < 0 ? 0 : ESCAPE_LENGTH, LOW_SURROGATE);
    if (high >= 0 && low >= 0) {
        text->out += snprintf(text->out, sizeof "\\U0010FFFF", "\\U%08X",
                              (unsigned)(0x10000 + high * SURROGATE_COUNT + low));
        text->at += (size_t)2 * ESCAPE_LENGTH;
    } else if (high >= 0 || low >= 0) {
        text->out = append_text(text->out, "\\uFFFD");
        text->at += ESCAPE_LENGTH;
    } else if (peek(text, 1) == '\'') {
        *text->out++ = '\'';
        text->at += 2;
    } else {
        copy(text, 2);
    }
}

// Two single quotes within a scalar are copied as the end of one scalar and the start of another.
static void copy_quoted(Rewriter *text) {
    char quote = *text->at;
    for (copy(text, 1); text->at < text->end && *text->at != quote;) {
        if (quote == '"' && *text->at == '\\') {
            copy_escape(text);
        } else {
            *text->out++ = *text->at++;
        }
    }
    copy(text, 1);
}

static bool is_at_flow_mark(const Rewriter *text) {
    char mark = *text->at;
    return text->brackets && (mark == ',' || mark == ']' || mark == '}');
}

static void copy_plain(Rewriter *text) {
    do {
        *text->out++ = *text->at++;
    } while (text->at < text->end && *text->at != '\n' && !is_indicator(text, ':') &&
             !is_at_flow_mark(text));
}

// A plain value goes on through blank lines and those indented past its key, whatever they hold.
static void copy_continuation(Rewriter *text, size_t column) {
    while (peek(text, 0) == '\n') {
        size_t indent = 0;
        while (peek(text, 1 + indent) == ' ') {
            indent++;
        }
        if (indent <= column && !isspace((unsigned char)peek(text, 1 + indent))) {
            return;
        }
        const char *next = memchr(text->at + 1, '\n', (size_t)(text->end - text->at - 1));
        copy(text, (size_t)((next ? next : text->end) - text->at));
    }
}

// That of the vector or colour that starts here, such as "{x: 0, y: 1}"; or 0.
static size_t vector_length(const Rewriter *text) {
    bool may_be = *text->at == '{' && (peek(text, 1) == 'x' || peek(text, 1) == 'r');
    size_t length = may_be ? 1 + strspn(text->at + 1, "xyzwrgba: ,-.0123456789e") : 0;
    return may_be && peek(text, length) == '}' ? length + 1 : 0;
}

static void copy_line(Rewriter *text) {
    const char *line = text->at;
    const char *scalar = NULL; // where the last one started, until a ": " makes it a key
    size_t column = 0;         // of the last key or dash
    while (text->at < text->end && *text->at != '\n') {
        if (is_indicator(text, ':') || (!scalar && is_indicator(text, '-'))) {
            text->out = !scalar && *text->at == ':' ? append_text(text->out, "''") : text->out;
            column = (size_t)((scalar ? scalar : text->at) - line);
            scalar = NULL;
            copy(text, 1);
        } else if (vector_length(text)) { // no reader wants one, and they are most of the tokens
            text->at += vector_length(text);
            text->out = append_text(text->out, "{}");
            scalar = NULL;
        } else if (*text->at == '{' || *text->at == '[' || is_at_flow_mark(text)) {
            text->brackets += *text->at == '{' || *text->at == '[';
            text->brackets -= *text->at == '}' || *text->at == ']';
            scalar = NULL;
            copy(text, 1);
        } else if (isspace((unsigned char)*text->at)) {
            *text->out++ = *text->at++;
        } else if (*text->at == '"' || *text->at == '\'') {
            scalar = scalar ? scalar : text->at;
            copy_quoted(text);
        } else {
            scalar = text->at;
            copy_plain(text);
            if (!text->brackets) {
                copy_continuation(text, column);
            }
        }
    }
    copy(text, 1);
}

// The length of a character that libyaml refuses, or would count as a line's end; or 0.
static size_t forbidden_length(const unsigned char *at) {
    if (at[0] < 0x80) {
        return (at[0] < ' ' && !strchr("\t\r\n", at[0])) || at[0] == 0x7F;
    }
    if (at[0] == 0xC2) {
        return at[1] < 0xA0 ? 2 : 0;
    }
    bool is_separator = at[0] == 0xE2 && at[1] == 0x80 && (at[2] | 1) == 0xA9;
    return is_separator || (at[0] == 0xEF && at[1] == 0xBF && at[2] >= 0xBE) ? 3 : 0;
}

static void mask_forbidden(FileBytes *text) {
    bool is_checked = false;
    for (char *at = text->bytes; *at; at++) {
        if ((*at & 0x80) && !is_checked) {
            mask_unless_utf8(at);
            is_checked = true;
        }
        if (*at < ' ' || *at >= 0x7F) {
            memset(at, '?', forbidden_length((const unsigned char *)at));
        }
    }
}

// Only an empty key grows, by two bytes for each colon.
FileBytes standard_yaml(const char *body, size_t size) {
    char *bytes = must(malloc(3 * size + 1));
    Rewriter text = {body, body + size, bytes, 0};
    while (text.at < text.end) {
        copy_line(&text);
    }
    *text.out = '\0';
    FileBytes standard = {bytes, (size_t)(text.out - bytes)};
    mask_forbidden(&standard);
    return standard;
}
