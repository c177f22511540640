#include "csharp/syntax/respell.h"

#include "base/text.h"

enum {
    MOST_JOINED = 8
};

// Whether a modifier such as "partial" stands where only a name can.
static bool is_modifier_as_name(const Token *token) {
    const Token *next = token + 1;
    if (next->mark == '(') {
        return next->partner && is_mark(next + next->partner + 1, ";.,)");
    }
    return next->mark || is_word(next, "is as in switch");
}

static bool is_keyword_as_name(const Token *token) {
    const Token *next = token + 1;
    if (is_word(token, "partial required async")) {
        return is_modifier_as_name(token);
    }
    if (is_word(token, "await")) {
        return is_mark(next, "=.,;)]}?:</%|>*") || is_word(next, "is as in") ||
               (is_mark(next, "+-&^!") && is_mark(next + 1, "=+-")) ||
               (next->mark == '(' && next->partner == 1);
    }
    if (is_word(token, "and or")) {
        return is_mark(next, "=,;)") || is_word(next, "in");
    }
    return is_word(token, "nint nuint") || (is_word(token, "with") && next->mark != '{');
}

static bool is_dereference(const Token *token) {
    const Token *before = token - 1;
    if (before->mark == ')' && before->partner) {
        const Token *open = before + before->partner;
        bool is_cast =
            before[-1].mark == '*' ||
            (before - open == 2 &&
             is_word(open + 1, "byte sbyte short ushort int uint long ulong float double char"));
        return is_word(open - 1, "if while for foreach fixed") ||
               (is_cast && !is_word(open - 1, "sizeof default"));
    }
    bool follows_postfix =
        ((is_mark(before, "+-") && before[-1].mark == before->mark) ||
         (before->mark == '!' && (!before[-1].mark || is_mark(before - 1, ")]"))));
    return (is_mark(before, "=(,[{};:?+-/%&|^!~<") && !follows_postfix) ||
           is_word(before, "ref return out in else") ||
           (before->mark == '>' && before[-1].mark == '=');
}

static bool is_assignment(const Token *token) {
    return token->mark == '=' && !is_mark(token + 1, "=>");
}

// Marks that mean nothing to any rule, in places where the grammar does not expect them.
static bool is_in_the_way(const Token *token) {
    const Token *next = token + 1;
    switch (token->mark) {
    case '*':
        return (next->mark == '&' || is_word(next, "stackalloc") ||
                (is_mark(next, "+-") && next[1].mark == next->mark)) &&
               is_dereference(token);
    case ',':
        return next->mark == '}';
    case '!':
        return end_of(token) != next->start && is_assignment(next);
    case '+':
    case '-': // in "*p++ = 1"
        return (next->mark == token->mark && is_assignment(next + 1)) ||
               (token[-1].mark == token->mark && is_assignment(next));
    default:
        return false;
    }
}

// The "ref" of a partial struct, or the modifier of a lambda's first parameter.
static bool is_unexpected_modifier(const Token *token) {
    const Token *open = token - 1;
    if (open->mark == '(' && open->partner && is_word(token, "in out ref")) {
        return open[open->partner + 1].mark == '=' && open[open->partner + 2].mark == '>' &&
               (open[-1].mark == '>' ? open[-2].mark == '='
                                     : open[-1].mark || is_word(open - 1, "return static async"));
    }
    return is_word(token, "ref") && is_word(token + 1, "partial") && is_word(token + 2, "struct");
}

static void respell_word(const Token *token, char *at) {
    if (!strchr("ainoprw", *at) || token->length > strlen("required")) {
        return;
    }
    if (is_keyword_as_name(token)) {
        *at = '_';
    } else if (is_unexpected_modifier(token)) {
        blank(at, token->length);
    }
}

// Quotes and escapes within an interpolated string confuse the grammar, as does an empty one.
static void respell_literal(const Token *token, char *at) {
    bool follows_hole = token[-1].mark == ')' && end_of(token - 1)[-1] == '}';
    bool precedes_hole = token[1].mark == '(' && *token[1].start == '{';
    size_t opening = follows_hole ? 0 : strspn(at, "$@") + 1;
    if ((starts_with(at, "'\\U") || starts_with(at, "'\\x")) && !follows_hole) {
        at[0] = at[token->length - 1] = '"';
    } else if (follows_hole || precedes_hole) {
        size_t closing = !precedes_hole;
        for (size_t i = opening; i + closing < token->length; i++) {
            at[i] = at[i] == '\n' ? '\n' : '_';
        }
    }
    if (!follows_hole && !precedes_hole) {
        for (size_t i = 0; i + 1 < opening; i++) {
            at[i] = (char)(at[i] == '$' ? ' ' : at[i]);
        }
    }
    if (!follows_hole && token->length > 2 && (starts_with(at, "@$") || starts_with(at, "@ "))) {
        at[0] = at[1];
        at[1] = '@';
    }
}

// "*(p + 1)" becomes "_[p + 1]", and "*(int *)p" becomes "p".
static void respell_dereference(const Token *star, char *at) {
    const Token *open = star + 1;
    const Token *close = open + open->partner;
    if (close[-1].mark == '*') {
        blank(at, (size_t)(end_of(close) - star->start));
        open = close + 1;
        close = open + open->partner;
    }
    if (open->mark == '(') {
        at[0] = '_';
        at[open->start - star->start] = '[';
        at[close->start - star->start] = ']';
    }
}

static bool is_joinable(const Token *word) {
    return word->kind == T_WORD && *word->start != '@' && !is_word(word, "this base");
}

// The parser weighs "a.b.c" both as a type and as a value, which is a fifth of all its work, so it
// gets "a_b_c". This is kept to places where one name would be read just as they are.
static void join_names(const Token *first, char *at) {
    const Token *before = first - 1;
    if (first[1].mark != '.' || !is_joinable(first) || is_word(first, "true false null default") ||
        !((is_mark(before, ";{}(,=!&|+-[") || is_word(before, "return new else")) ||
          (before->mark == '>' && before[-1].mark == '='))) {
        return;
    }
    for (const Token *dot = first + 1;
         (dot - first) / 2 < MOST_JOINED && dot->mark == '.' && is_joinable(dot + 1) &&
         dot[1].start == end_of(dot - 1) + 1 && !is_mark(dot + 2, "<:") &&
         !(dot[2].mark == '=' && dot[3].mark == '>');
         dot += 2) {
        at[dot->start - first->start] = '_';
    }
}

char *respell(Arena *arena, const char *text, const Tokens *tokens) {
    char *copy = arena_string(arena, text);
    for (const Token *token = tokens->items; token <= tokens->items + tokens->count; token++) {
        char *at = copy + (token->start - text);
        for (char *gap = copy + (end_of(token - 1) - text); gap < at; gap++) {
            *gap = (char)((*gap & 0x80) || *gap == 0x1A ? ' ' : *gap);
        }
        if (token->kind == T_LITERAL) {
            respell_literal(token, at);
        } else if (token->kind == T_WORD) {
            respell_word(token, at);
            join_names(token, at);
        } else if (token->mark == ')' && *at == ':') {
            blank(at, token->length - 1);
        } else if (token->mark == '*' && token[1].mark == '(' && is_dereference(token)) {
            respell_dereference(token, at);
        } else if (is_in_the_way(token)) {
            *at = ' ';
        }
    }
    return copy;
}
