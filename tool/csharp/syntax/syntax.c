#include "csharp/syntax/syntax.h"

#include "base/text.h"

#include <ctype.h>

const Node *child(const Node *node, Role role) {
    EACH_CHILD(each, node) {
        if (each->role == role) {
            return each;
        }
    }
    return NULL;
}

const Node *child_of_kind(const Node *node, NodeKind kind) {
    EACH_CHILD(each, node) {
        if (each->kind == kind) {
            return each;
        }
    }
    return NULL;
}

const Node *nth_child(const Node *node, size_t index) {
    EACH_CHILD(each, node) {
        if (index-- == 0) {
            return each;
        }
    }
    return NULL;
}

size_t child_count(const Node *node) {
    size_t count = 0;
    EACH_CHILD(each, node) {
        count++;
    }
    return count;
}

const Node *last_child(const Node *node) {
    const Node *last = NULL;
    EACH_CHILD(each, node) {
        last = each;
    }
    return last;
}

const char *name_of(const Node *node) {
    switch (node ? node->kind : N_NULL) {
    case N_NULL:
        return NULL;
    case N_IDENTIFIER:
    case N_IMPLICIT_PARAMETER:
        return node->text;
    case N_GENERIC:
    case N_WRAPPED_TYPE:
    case N_CALL:
        return name_of(nth_child(node, 0));
    case N_CONDITIONAL_ACCESS:
        return name_of(last_child(node));
    case N_NEW:
        return name_of(child(node, R_TYPE));
    default:
        return name_of(child(node, R_NAME));
    }
}

const char *dotted_name(Arena *arena, const Node *node) {
    enum {
        MOST_NAMES = 32
    };
    const char *names[MOST_NAMES];
    size_t first = MOST_NAMES;
    for (; is(node, N_MEMBER) && name_of(node) && first > 1; node = nth_child(node, 0)) {
        names[--first] = name_of(node);
    }
    if (!is(node, N_IDENTIFIER) && !is(node, N_GENERIC) && !is(node, N_WRAPPED_TYPE)) {
        return NULL;
    }
    if (name_of(node) && !starts_with(node->source, "global::")) {
        names[--first] = name_of(node);
    }
    return join(arena, names + first, MOST_NAMES - first, ".");
}

const Node *receiver_of(const Node *node) {
    node = is(node, N_CALL) ? nth_child(node, 0) : node;
    return is(node, N_MEMBER) || is(node, N_CONDITIONAL_ACCESS) ? unwrap(nth_child(node, 0)) : NULL;
}

const Node *root_of(const Node *expression) {
    while (receiver_of(expression) && !is(receiver_of(expression), N_THIS)) {
        expression = receiver_of(expression);
    }
    return expression;
}

const Node *end_of_chain(const Node *expression) {
    while (receiver_of(parent_of(expression)) == expression || expression->role == R_FUNCTION) {
        expression = parent_of(expression);
    }
    return expression;
}

const Node *unwrap(const Node *node) {
    while (is(node, N_WRAPPER) || is(node, N_CAST)) {
        node = is(node, N_CAST) ? last_child(node) : nth_child(node, 0);
    }
    return node;
}

const Node *argument_of(const Node *call, size_t index) {
    const Node *list = child(call, R_ARGUMENTS);
    list = list || !is(call, N_NEW) || child(call, R_TYPE) ? list : nth_child(call, 0);
    return unwrap(last_child(nth_child(list, index)));
}

const Node *function_around(const Node *node) {
    do {
        node = parent_of(node);
    } while (node && !is_function(node));
    return node;
}

static size_t first_from(const Pointers *nodes, const Node *start) {
    size_t low = 0;
    for (size_t high = nodes->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((const Node *)nodes->items[middle] < start) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Pointers nodes_within(const Pointers *nodes, const Node *outer) {
    if (!outer || !nodes->count) {
        return (Pointers){0};
    }
    size_t first = first_from(nodes, outer);
    return (Pointers){nodes->items + first, first_from(nodes, outer + outer->size) - first};
}

bool has_attribute(const Node *declaration, const char *words) {
    EACH_CHILD(list, declaration) {
        EACH_CHILD(attribute, is(list, N_ATTRIBUTES) ? list : NULL) {
            if (one_of(name_of(attribute), words)) {
                return true;
            }
        }
    }
    return false;
}

bool mentions(const Node *node, const char *words) {
    bool is_one_name = !words || !strpbrk(words, " *");
    EACH_WITHIN(each, node) {
        if (is(each, N_IDENTIFIER) &&
            (is_one_name ? same(each->text, words) : one_of(each->text, words))) {
            return true;
        }
    }
    return false;
}

char *spell(Arena *arena, const Node *node) {
    enum {
        LONGEST = 90
    };
    char text[LONGEST + 8];
    size_t length = 0;
    uint32_t at = 0;
    // A cut never falls inside a UTF-8 character.
    for (; node && at < node->length &&
           (length < LONGEST || ((node->source[at] & 0xC0) == 0x80 && length < LONGEST + 4));
         at++) {
        bool gap = isspace((unsigned char)node->source[at]);
        if (!gap ||
            (length && text[length - 1] != ' ' && !isspace((unsigned char)node->source[at + 1]) &&
             node->source[at + 1] != '.')) {
            text[length++] = (char)(gap ? ' ' : node->source[at]);
        }
    }
    return arena_printf(arena, "%.*s%s", (int)length, text, node && at < node->length ? "..." : "");
}

bool is_literal(const Node *node, const char *word) {
    return node && node->length == strlen(word) && starts_with(node->source, word);
}
