// Runs tree-sitter, and copies its tree.
#include "csharp/syntax/syntax.h"

#include "base/text.h"
#include "csharp/syntax/isolate.h"
#include "csharp/syntax/mistakes.h"
#include "csharp/syntax/respell.h"
#include "csharp/syntax/time_limit.h"

const TSLanguage *tree_sitter_c_sharp(void);

enum {
    MAX_SYMBOLS = 1024,
    MAX_FIELDS = 128,
    FIRST_CAPACITY = 1024,
    UNKNOWN_YET = 0,
};

// One more than each symbol's kind and each field's role, filled in as they are met.
static _Thread_local uint8_t kinds[MAX_SYMBOLS];
static _Thread_local uint8_t roles[MAX_FIELDS];

typedef struct Copy {
    Arena *arena;
    const char *text;
    Syntax syntax;
    Node *nodes;
    size_t count;
    size_t capacity;
} Copy;

static NodeKind kind_of(TSNode node) {
#define NODE_NAMES(name, names) names,
    static const char *const names[] = {"", NODE_KINDS(NODE_NAMES)};
    TSSymbol symbol = ts_node_symbol(node);
    if (symbol >= MAX_SYMBOLS) {
        return N_OTHER;
    }
    if (kinds[symbol] == UNKNOWN_YET) {
        int kind = N_KIND_COUNT - 1;
        while (kind > N_OTHER && !one_of(ts_node_type(node), names[kind])) {
            kind--;
        }
        kinds[symbol] = (uint8_t)(kind + 1);
    }
    return (NodeKind)(kinds[symbol] - 1);
}

static Role role_of(const TSTreeCursor *cursor) {
    static const char *const names[] = {
        "",          "name",       "type", "returns",   "left",        "right",       "function",
        "arguments", "parameters", "body", "condition", "consequence", "alternative", "value"};
    TSFieldId field = ts_tree_cursor_current_field_id(cursor) % MAX_FIELDS;
    if (roles[field] == UNKNOWN_YET) {
        size_t role = COUNT_OF(names) - 1;
        while (role > R_NONE && !same(ts_tree_cursor_current_field_name(cursor), names[role])) {
            role--;
        }
        roles[field] = (uint8_t)(role + 1);
    }
    return (Role)(roles[field] - 1);
}

static uint8_t modifier_named(const char *start, uint32_t length) {
    static const char *const words[] = {"static const", "async",           "readonly",  "abstract",
                                        "override",     "public internal", "protected", "partial"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (is_word(&(Token){start, length, .kind = T_WORD}, words[i])) {
            return (uint8_t)(1 << i);
        }
    }
    return 0;
}

static char *name_in(const Copy *copy, const char *source, size_t length) {
    size_t mark = length && *source == '@';
    return arena_text(copy->arena, source + mark, length - mark);
}

static void note_comment(Copy *copy, TSNode node) {
    const char *start = copy->text + ts_node_start_byte(node);
    const char *mark =
        find_text(start, ts_node_end_byte(node) - ts_node_start_byte(node), SUPPRESSION_MARK);
    if (mark) {
        uint32_t column = ts_node_start_point(node).column;
        Comment comment = {arena_text(copy->arena, mark, strcspn(mark, "\n")),
                           ts_node_end_point(node).row + 1,
                           strspn(start - column, " \t") >= column};
        PUSH(copy->arena, &copy->syntax.suppressions, comment);
    }
}

static uint32_t distance_to_member(const Copy *copy, NodeKind kind, size_t parent) {
    if (kind == N_METHOD || kind == N_PROPERTY || kind == N_FIELD || kind == N_EVENT_FIELD) {
        return 1;
    }
    uint32_t from_parent = copy->nodes[parent].to_member;
    return from_parent ? from_parent + (uint32_t)(copy->count - parent) : 0;
}

// It fills in the links to `parent`.
static void push_node(Copy *copy, Node node, size_t parent) {
    if (copy->count == copy->capacity) {
        copy->capacity *= 2;
        copy->nodes = must(realloc(copy->nodes, copy->capacity * sizeof(Node)));
    }
    node.up = (uint32_t)(copy->count - parent);
    node.to_member = distance_to_member(copy, node.kind, parent);
    if (node.kind == N_IDENTIFIER || node.kind == N_IMPLICIT_PARAMETER) {
        node.text = name_in(copy, node.source, node.length);
    }
    copy->nodes[copy->count++] = node;
}

// Parts the names that `respell` has joined, into the accesses that the parser would have made.
static void push_names(Copy *copy, Node node, size_t parent) {
    const char *dot = memchr(node.source, '.', node.length);
    if (!dot) {
        push_node(copy, node, parent);
        return;
    }
    uint32_t dots = 0;
    for (const char *at = node.source + node.length; at > node.source;) {
        dots += *--at == '.';
        dot = dots == 1 && *at == '.' ? at : dot;
    }
    size_t access = copy->count;
    Node left = {.source = node.source,
                 .length = (uint32_t)(dot - node.source),
                 .line = node.line,
                 .size = 1,
                 .kind = N_IDENTIFIER};
    Node right = {.source = dot + 1,
                  .length = node.length - left.length - 1,
                  .line = node.line,
                  .size = 1,
                  .kind = N_IDENTIFIER,
                  .role = R_NAME};
    node.kind = N_MEMBER;
    node.size = 2 * dots + 1;
    push_node(copy, node, parent);
    push_names(copy, left, access);
    push_node(copy, right, access);
}

// Returns whether it added a node that may have children. Modifiers and operators go into their
// parent instead.
static bool add_node(Copy *copy, const TSTreeCursor *cursor, size_t parent) {
    TSNode node = ts_tree_cursor_current_node(cursor);
    NodeKind kind = kind_of(node);
    if (kind == N_COMMENT) {
        note_comment(copy, node);
        return false;
    }
    if (kind == N_MODIFIER) {
        copy->nodes[parent].modifiers |=
            modifier_named(copy->text + ts_node_start_byte(node),
                           ts_node_end_byte(node) - ts_node_start_byte(node));
        return false;
    }
    if (kind == N_OTHER && copy->count && !ts_node_is_named(node)) {
        if (is(&copy->nodes[parent], N_ASSIGN) || is(&copy->nodes[parent], N_BINARY)) {
            copy->nodes[parent].text = ts_node_type(node);
        }
        return false;
    }
    uint32_t start = ts_node_start_byte(node);
    Node made = {.source = copy->text + start,
                 .length = ts_node_end_byte(node) - start,
                 .line = ts_node_start_point(node).row + 1,
                 .size = 1,
                 .kind = (uint8_t)kind,
                 .role = (uint8_t)role_of(cursor)};
    // Only an attribute's name can have dots.
    if (kind == N_IDENTIFIER &&
        (made.role != R_NAME || is(parent_of(&copy->nodes[parent]), N_ATTRIBUTES))) {
        push_names(copy, made, parent);
    } else {
        push_node(copy, made, parent);
    }
    return kind != N_IDENTIFIER && kind != N_IMPLICIT_PARAMETER;
}

// False if it is nested too deeply.
static bool copy_tree(Copy *copy, TSTreeCursor *cursor) {
    size_t parent = 0;
    for (size_t depth = 0;;) {
        if (add_node(copy, cursor, parent) && ts_tree_cursor_goto_first_child(cursor)) {
            parent = copy->count - 1;
            if (++depth > MAX_SYNTAX_DEPTH) {
                return false;
            }
            continue;
        }
        for (; !ts_tree_cursor_goto_next_sibling(cursor); depth--) {
            if (!ts_tree_cursor_goto_parent(cursor)) {
                return true;
            }
            copy->nodes[parent].size = (uint32_t)(copy->count - parent);
            parent -= copy->nodes[parent].up;
        }
    }
}

// NULL if it takes too long.
static TSTree *parse_tree(const char *text, const TSTree *edited) {
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, tree_sitter_c_sharp());
    TSTree *tree = parse_in_time(parser, edited, text);
    ts_parser_delete(parser);
    return tree;
}

static bool has_error(const TSTree *tree) {
    return tree && ts_node_has_error(ts_tree_root_node(tree));
}

static bool parses(const char *text) {
    TSTree *tree = parse_tree(text, NULL);
    bool is_clean = tree && !has_error(tree);
    ts_tree_delete(tree);
    return is_clean;
}

void forget_precedent(Precedent *precedent) {
    ts_tree_delete(precedent->tree);
    free(precedent->spelled);
    *precedent = (Precedent){0};
}

// Builds keep every line's place and length, so each line that differs is replaced by itself.
static void mark_changes(TSTree *tree, const char *before, const char *after) {
    uint32_t row = 0;
    for (uint32_t start = 0; after[start]; row++) {
        uint32_t length = (uint32_t)strcspn(after + start, "\n");
        if (memcmp(before + start, after + start, length) != 0) {
            TSPoint end = {row, length};
            ts_tree_edit(tree,
                         &(TSInputEdit){start, start + length, start + length, {row, 0}, end, end});
        }
        start += length + (after[start + length] != '\0');
    }
}

// How the parser recovers from an error can depend on the old tree, so only a clean result counts.
static TSTree *parse_after(Precedent *precedent, const char *spelled) {
    TSTree *tree = NULL;
    if (precedent->tree && strlen(precedent->spelled) == strlen(spelled)) {
        mark_changes(precedent->tree, precedent->spelled, spelled);
        tree = parse_tree(spelled, precedent->tree);
    }
    if (!tree || has_error(tree)) {
        ts_tree_delete(tree);
        tree = parse_tree(spelled, NULL);
    }
    forget_precedent(precedent);
    if (tree && !has_error(tree)) {
        *precedent = (Precedent){ts_tree_copy(tree), copy_string(spelled)};
    }
    return tree;
}

// The first mistake is named, or else the first gap.
static void note_gap(Copy *copy, const Gap *gap) {
    const Token *first = gap->tokens.items;
    if (gap->tokens.count) {
        PUSH(copy->arena, &copy->syntax.gaps,
             arena_text(copy->arena, first->start,
                        (size_t)(end_of(first + gap->tokens.count - 1) - first->start)));
    }
    const Token *mistake =
        gap->lacks_semicolon ? gap->lacks_semicolon : find_misplaced(&gap->tokens);
    bool is_invalid = mistake || !may_be_beyond_grammar(&gap->tokens);
    if (!copy->syntax.fault.cause || is_invalid > copy->syntax.is_invalid) {
        copy->syntax.fault =
            (Fault){gap->lacks_semicolon ? "it lacks a semicolon"
                    : is_invalid         ? "it has a syntax error"
                                         : "weir cannot follow the syntax here",
                    line_at(copy->text, (mistake ? mistake : gap->tokens.items)->start)};
        copy->syntax.is_invalid = is_invalid;
    }
}

// Parses as much as can be, and notes why the rest cannot.
static TSTree *parse_around_gaps(Copy *copy, Arena *scratch, Precedent *precedent) {
    Tokens tokens = tokenize(scratch, copy->text);
    char *spelled = respell(scratch, copy->text, &tokens);
    const Token *loose_end = find_loose_end(&tokens);
    TSTree *tree = parse_after(precedent, spelled);
    if (loose_end) {
        copy->syntax.fault = (Fault){"it is cut short, or has a stray bracket, quote or character",
                                     line_at(copy->text, loose_end->start)};
        copy->syntax.is_invalid = true;
    } else if (has_error(tree)) {
        Gaps gaps = isolate_gaps(scratch, copy->text, spelled, &tokens, parses);
        EACH(gap, &gaps) {
            const char *start = gap->tokens.items->start;
            blank(spelled + (start - copy->text),
                  (size_t)(end_of(gap->tokens.items + gap->tokens.count - 1) - start));
            note_gap(copy, gap);
        }
        if (!gaps.count) {
            note_gap(copy, &(Gap){tokens, NULL});
        }
        ts_tree_delete(tree);
        tree = parse_tree(spelled, NULL);
    }
    return tree;
}

Syntax parse_syntax(Arena *arena, const char *text, Precedent *precedent) {
    Arena scratch = {0};
    Copy copy = {.arena = arena, .text = text};
    TSTree *tree = parse_around_gaps(&copy, &scratch, precedent);
    arena_free(&scratch);
    if (!tree) {
        return (Syntax){.fault = {"it took more than 30 seconds to parse", 0}, .is_invalid = true};
    }
    copy.capacity = FIRST_CAPACITY;
    copy.nodes = must(calloc(copy.capacity, sizeof(Node)));
    TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
    if (!copy_tree(&copy, &cursor)) {
        copy.syntax.fault =
            (Fault){"its syntax is nested more than 4000 deep", copy.nodes[copy.count - 1].line};
        copy.syntax.is_invalid = true;
    } else if (copy.count) {
        link_locals(copy.nodes);
        copy.syntax.root = arena_copy(arena, copy.nodes, copy.count * sizeof(Node));
    }
    ts_tree_cursor_delete(&cursor);
    ts_tree_delete(tree);
    free(copy.nodes);
    return copy.syntax;
}
