#include "csharp/syntax/tokens.h"

#include "base/text.h"

enum {
    LONGEST_KEYWORD = 31
};

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

bool is_word_byte(char byte) {
    return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || is_digit(byte) || byte == '_' ||
           (byte & 0x80);
}

// The length of the white space character at `at`, or 0. C# takes Unicode's, and Ctrl-Z.
static size_t space_length(const char *at) {
    const unsigned char *byte = (const unsigned char *)at;
    if (*byte < 0x80) {
        return *byte == ' ' || (*byte >= '\t' && *byte <= '\r') || *byte == 0x1A;
    }
    if (byte[0] == 0xC2) {
        return byte[1] == 0xA0 || byte[1] == 0x85 ? 2 : 0;
    }
    bool is_general = starts_with(at, "\xE2\x80") && byte[2] >= 0x80 &&
                      (byte[2] <= 0x8B || byte[2] == 0xA8 || byte[2] == 0xA9 || byte[2] == 0xAF);
    return is_general || starts_with(at, "\xE3\x80\x80") || starts_with(at, "\xEF\xBB\xBF") ? 3 : 0;
}

// Stops at a comment that never ends.
static const char *skip_space(const char *at) {
    for (const char *close = NULL;;) {
        size_t space = space_length(at);
        if (space) {
            at += space;
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*' && (close = strstr(at + 2, "*/"))) {
            at = close + 2;
        } else {
            return at;
        }
    }
}

static Token take(Lexer *lexer, TokenKind kind, const char *end) {
    Token token = {lexer->at, (uint32_t)(end - lexer->at), .kind = (uint8_t)kind};
    lexer->at = end;
    return token;
}

static Token take_mark(Lexer *lexer, char mark) {
    Token token = take(lexer, T_MARK, lexer->at + 1);
    token.mark = mark;
    return token;
}

// Finds the closing quote, the brace of a hole, or the place where the text breaks off.
static const char *end_of_text(const char *at, char quote, bool verbatim, bool has_holes) {
    for (; *at && (verbatim || *at != '\n'); at++) {
        bool is_doubled = at[1] == at[0] && (*at == quote ? verbatim : has_holes && *at == '{');
        if (is_doubled || (!verbatim && *at == '\\' && at[1] && at[1] != '\n')) {
            at++;
        } else if (*at == quote || (has_holes && *at == '{')) {
            break;
        }
    }
    return at;
}

static Token take_closed(Lexer *lexer, const char *end, char quote) {
    return *end == quote ? take(lexer, T_LITERAL, end + 1 + (starts_with(end, "\"u8") ? 2 : 0))
                         : take(lexer, T_BROKEN, end);
}

static Token take_interpolated_text(Lexer *lexer, const char *from) {
    OpenString *string = &lexer->strings[lexer->depth - 1];
    const char *end = end_of_text(from, '"', string->verbatim, true);
    string->in_text = false;
    if (*end == '{') {
        return take(lexer, T_LITERAL, end);
    }
    lexer->depth--;
    return take_closed(lexer, end, '"');
}

static Token take_raw_string(Lexer *lexer, const char *quote) {
    size_t count = strspn(quote, "\"");
    const char *at = quote + count;
    while (*(at += strcspn(at, "\"")) && strspn(at, "\"") < count) {
        at += strspn(at, "\"");
    }
    return take_closed(lexer, *at ? at + count - 1 : at, '"');
}

// `quote` follows any "$" and "@".
static Token take_string(Lexer *lexer, const char *quote) {
    size_t prefix = (size_t)(quote - lexer->at);
    bool verbatim = memchr(lexer->at, '@', prefix);
    if (!verbatim && starts_with(quote, "\"\"\"")) {
        return take_raw_string(lexer, quote);
    }
    if (!memchr(lexer->at, '$', prefix) || lexer->depth == MAX_STRING_NESTING) {
        return take_closed(lexer, end_of_text(quote + 1, '"', verbatim, false), '"');
    }
    lexer->strings[lexer->depth++] = (OpenString){.verbatim = verbatim};
    return take_interpolated_text(lexer, quote + 1);
}

// The closing token of a hole includes any format.
static Token take_mark_in_hole(Lexer *lexer) {
    OpenString *string = &lexer->strings[lexer->depth - 1];
    const char *at = lexer->at;
    if (string->brackets == 1 && (*at == '}' || (*at == ':' && at[1] != ':' && at[-1] != ':'))) {
        const char *close = at + strcspn(at, "}\"");
        Token token = take(lexer, T_MARK, close + (*close == '}'));
        token.mark = ')';
        *string = (OpenString){.verbatim = string->verbatim, .in_text = true};
        return token;
    }
    char mark = (char)(string->brackets ? *at : '(');
    string->brackets += strchr("([{", mark) != NULL;
    string->brackets -= string->brackets > 1 && strchr(")]}", mark);
    return take_mark(lexer, mark);
}

static const char *end_of_word(const char *at, bool is_number) {
    while ((is_word_byte(*at) && !((*at & 0x80) && space_length(at))) ||
           (at[0] == '\\' && (at[1] | 0x20) == 'u') ||
           (is_number && at[0] == '.' && is_digit(at[1]))) {
        at++;
    }
    return at;
}

// Whether only space, of any kind, lies before the lexer on its line.
static bool starts_line(const Lexer *lexer, const char *gap) {
    const char *line_end = memchr(gap, '\n', (size_t)(lexer->at - gap));
    return line_end || gap == lexer->text || gap[-1] == '\n';
}

Token next_token(Lexer *lexer) {
    const char *gap = lexer->at;
    if (lexer->depth && lexer->strings[lexer->depth - 1].in_text) {
        return take_interpolated_text(lexer, gap);
    }
    const char *at = lexer->at = skip_space(gap);
    const char *word_end = end_of_word(at + (*at == '@'), is_digit(*at));
    if (word_end > at + (*at == '@')) {
        return take(lexer, is_digit(*at) ? T_LITERAL : T_WORD, word_end);
    }
    switch (*at) {
    case '\0':
        return take(lexer, T_END, at);
    case '#':
        return take(lexer, starts_line(lexer, gap) ? T_DIRECTIVE : T_BROKEN,
                    at + strcspn(at, "\n"));
    case '\'':
        return take_closed(lexer, end_of_text(at + 1, '\'', false, false), '\'');
    case '"':
    case '$':
    case '@':
        at += strspn(at, "$@");
        return *at == '"' ? take_string(lexer, at) : take(lexer, T_BROKEN, at);
    default:
        if (at[0] == '/' && at[1] == '*') {
            return take(lexer, T_BROKEN, at + strlen(at));
        }
        if (*at < ' ' || *at == '\\' || *at == '`' || *at == 0x7F) {
            return take(lexer, T_BROKEN, at + 1);
        }
        return lexer->depth ? take_mark_in_hole(lexer) : take_mark(lexer, *at);
    }
}

static char closer_of(char mark) {
    return (char)(mark == '(' ? ')' : mark == '[' ? ']' : mark == '{' ? '}' : '\0');
}

// While a bracket is open, its `partner` holds the place of the one around it.
static void pair_brackets(Token *tokens) {
    int32_t open = 0;
    for (int32_t at = 1; tokens[at].kind != T_END; at++) {
        if (closer_of(tokens[at].mark)) {
            tokens[at].partner = open;
            open = at;
        } else if (open && tokens[at].mark == closer_of(tokens[open].mark)) {
            int32_t outer = tokens[open].partner;
            tokens[open].partner = at - open;
            tokens[at].partner = open - at;
            open = outer;
        }
    }
    while (open) {
        Token *unclosed = &tokens[open];
        open = unclosed->partner;
        unclosed->partner = 0;
    }
}

Tokens tokenize(Arena *arena, const char *text) {
    Lexer lexer = {.text = text, .at = text};
    Tokens all = {0};
    PUSH(arena, &all, (Token){.start = text});
    for (Token token = {.kind = T_WORD}; token.kind != T_END;) {
        token = next_token(&lexer);
        if (token.kind != T_DIRECTIVE) {
            PUSH(arena, &all, token);
        }
    }
    pair_brackets(all.items);
    return (Tokens){all.items + 1, all.count - 2};
}

bool is_word(const Token *token, const char *words) {
    char word[LONGEST_KEYWORD + 1];
    if (token->kind != T_WORD || token->length > LONGEST_KEYWORD || !strchr(words, *token->start)) {
        return false;
    }
    memcpy(word, token->start, token->length);
    word[token->length] = '\0';
    return one_of(word, words);
}

void blank(char *start, size_t length) {
    for (size_t i = 0; i < length; i++) {
        start[i] = start[i] == '\n' ? '\n' : ' ';
    }
}
