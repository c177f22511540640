// Splits C# into tokens. It knows where strings and comments end, and nothing of the grammar.
#ifndef TOOL_TOKENS_H
#define TOOL_TOKENS_H

#include "base/input.h"

#define MAX_STRING_NESTING 16

typedef enum TokenKind {
    T_END,
    T_WORD,
    T_LITERAL,   // an interpolated string is one for each run of text, around its holes
    T_MARK,      // one character of punctuation
    T_DIRECTIVE, // a whole line
    T_BROKEN,    // a stray character, or a string or comment that never ends
} TokenKind;

typedef struct Token {
    const char *start;
    uint32_t length;
    int32_t partner; // how many tokens away a bracket's other half is; 0 if it has none
    uint8_t kind;
    char mark; // of a T_MARK, or else 0. The braces of a string's hole count as parentheses.
} Token;

typedef struct OpenString {
    bool verbatim;
    bool in_text;
    uint32_t brackets; // that are open in the hole, its own brace included
} OpenString;

// Start with `text` and `at` set, and the rest zeroed.
typedef struct Lexer {
    const char *text;
    const char *at;
    size_t depth;
    OpenString strings[MAX_STRING_NESTING];
} Lexer;

// Steps over space and comments.
Token next_token(Lexer *lexer);

// A T_END lies before the first item and after the last, so each has two neighbours.
typedef ARRAY(Token) Tokens;

// All but the directives, with their brackets paired. They point into `text`.
Tokens tokenize(Arena *arena, const char *text);

// As one_of, but no word may start with *.
bool is_word(const Token *token, const char *words);

static inline bool is_mark(const Token *token, const char *marks) {
    return token->mark && strchr(marks, token->mark);
}

static inline const char *end_of(const Token *token) {
    return token->start + token->length;
}

bool is_word_byte(char byte);

// Turns all but the line ends into spaces.
void blank(char *start, size_t length);

#endif
