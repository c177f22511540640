// A compact copy of tree-sitter's syntax tree: the named nodes of one file, in one array, parents
// first. Every function here accepts NULL for a node.
#ifndef TOOL_SYNTAX_H
#define TOOL_SYNTAX_H

#include "base/input.h"
#include "base/table.h"

#define MAX_SYNTAX_DEPTH 4000

// X(enumerator, tree-sitter's names for it). Anything else is N_OTHER.
// clang-format off
#define NODE_KINDS(X) \
    X(N_IDENTIFIER, "identifier predefined_type") \
    X(N_IMPLICIT_PARAMETER, "implicit_parameter") \
    X(N_THIS, "this") \
    X(N_BASE, "base") \
    X(N_NULL, "null_literal default_expression") \
    X(N_GENERIC, "generic_name") \
    X(N_WRAPPED_TYPE, "nullable_type array_type") \
    X(N_MEMBER, "member_access_expression qualified_name alias_qualified_name") \
    X(N_CONDITIONAL_ACCESS, "conditional_access_expression") \
    X(N_ELEMENT, "element_access_expression") \
    X(N_CALL, "invocation_expression") \
    X(N_ARGUMENT, "argument") \
    X(N_NEW, "object_creation_expression implicit_object_creation_expression") \
    X(N_INITIALIZER, "initializer_expression") \
    X(N_ASSIGN, "assignment_expression") \
    X(N_BINARY, "binary_expression") \
    X(N_UNARY, "prefix_unary_expression") \
    X(N_TYPE_TEST, "is_expression") \
    X(N_INTERPOLATION, "interpolation") \
    X(N_CHOICE, "conditional_expression") \
    X(N_WRAPPER, "parenthesized_expression postfix_unary_expression as_expression") \
    X(N_CAST, "cast_expression") \
    X(N_AWAIT, "await_expression") \
    X(N_IS, "is_pattern_expression") \
    X(N_LAMBDA, "lambda_expression anonymous_method_expression") \
    X(N_BLOCK, "block") \
    X(N_STATEMENT, "expression_statement") \
    X(N_IF, "if_statement") \
    X(N_LOOP, "while_statement do_statement for_statement") \
    X(N_FOREACH, "foreach_statement") \
    X(N_SWITCH_BODY, "switch_body") \
    X(N_TRY, "try_statement") \
    X(N_CATCH, "catch_clause") \
    X(N_RETURN, "return_statement") \
    X(N_YIELD, "yield_statement") \
    X(N_THROW, "throw_statement") \
    X(N_JUMP, "break_statement continue_statement") \
    X(N_ARROW, "arrow_expression_clause") \
    X(N_VARIABLES, "variable_declaration") \
    X(N_DECLARATOR, "variable_declarator") \
    X(N_INLINE_DECLARATION, "declaration_expression declaration_pattern catch_declaration") \
    X(N_PARAMETER, "parameter") \
    X(N_FIELD, "field_declaration") \
    X(N_EVENT_FIELD, "event_field_declaration") \
    X(N_PROPERTY, "property_declaration event_declaration indexer_declaration") \
    X(N_ACCESSOR, "accessor_declaration") \
    X(N_CONSTRUCTOR_CALL, "constructor_initializer") \
    X(N_METHOD, "method_declaration constructor_declaration operator_declaration conversion_operator_declaration") \
    X(N_LOCAL_FUNCTION, "local_function_statement") \
    X(N_ATTRIBUTES, "attribute_list") \
    X(N_CLASS, "class_declaration record_declaration struct_declaration") \
    X(N_INTERFACE, "interface_declaration") \
    X(N_BASE_LIST, "base_list") \
    X(N_TYPE_PARAMETERS, "type_parameter_list") \
    X(N_EXPLICIT_INTERFACE, "explicit_interface_specifier") \
    X(N_NAMESPACE, "namespace_declaration") \
    X(N_FILE_NAMESPACE, "file_scoped_namespace_declaration") \
    X(N_USING, "using_directive") \
    X(N_MODIFIER, "modifier") \
    X(N_COMMENT, "comment")
// clang-format on

#define NODE_ENUMERATOR(name, names) name,
typedef enum NodeKind {
    N_OTHER,
    NODE_KINDS(NODE_ENUMERATOR) N_KIND_COUNT
} NodeKind;

// A child's role. They are in the order of their names in parser.c.
typedef enum Role {
    R_NONE,
    R_NAME,
    R_TYPE,
    R_RETURNS,
    R_LEFT,
    R_RIGHT,
    R_FUNCTION,
    R_ARGUMENTS,
    R_PARAMETERS,
    R_BODY,
    R_CONDITION,
    R_CONSEQUENCE,
    R_ALTERNATIVE,
    R_VALUE,
} Role;

typedef enum Modifier {
    M_STATIC = 1 << 0,
    M_ASYNC = 1 << 1,
    M_READONLY = 1 << 2,
    M_ABSTRACT = 1 << 3,
    M_OVERRIDE = 1 << 4,
    M_PUBLIC = 1 << 5, // or internal
    M_PROTECTED = 1 << 6,
    M_PARTIAL = 1 << 7,
} Modifier;

typedef struct Node {
    const char *text;   // an identifier's, or an operator; otherwise NULL
    const char *source; // where it starts
    uint32_t length;
    uint32_t line;
    uint32_t size;      // itself and its descendants
    uint32_t up;        // how far back its parent is; 0 for the root
    uint32_t to_member; // one more than how far back member_around is; 0 if there is none
    int32_t to_local;   // how far ahead local_named_by is, if `is_local`
    uint8_t kind;
    uint8_t role;
    uint8_t modifiers;
    bool is_local;
} Node;

typedef ARRAY(const Node *) Nodes;

typedef struct Comment {
    const char *text;
    uint32_t line;
    bool alone; // no code comes before it on its line
} Comment;

typedef struct Syntax {
    const Node *root; // NULL if it could not be parsed at all
    ARRAY(Comment) suppressions;
    Strings gaps;    // the text that was left out of the tree
    Fault fault;     // with a root, the tree lacks whatever could not be parsed
    bool is_invalid; // the fault is the script's. Otherwise it may be C# that the grammar lacks.
} Syntax;

#define SUPPRESSION_MARK "weir-ignore"

// The last build of a script to be parsed. The next differs only in its branches, so the parser can
// take most of its tree from this one. It starts zeroed.
typedef struct Precedent {
    struct TSTree *tree;
    char *spelled;
} Precedent;

// parser.c. `text` has been through prepare_source, and must outlive the result.
Syntax parse_syntax(Arena *arena, const char *text, Precedent *precedent);
void forget_precedent(Precedent *precedent);

#define EACH_CHILD(child, node)                                                                    \
    for (const Node *child = (node) ? (node) + 1 : NULL; child && child < (node) + (node)->size;   \
         child += child->size)

// The node itself, and all below it.
#define EACH_WITHIN(each, node)                                                                    \
    for (const Node *each = (node); each && each < (node) + (node)->size; each++)

static inline bool is(const Node *node, NodeKind kind) {
    return node && node->kind == kind;
}

static inline const Node *parent_of(const Node *node) {
    return node && node->up ? node - node->up : NULL;
}

static inline bool contains(const Node *outer, const Node *inner) {
    return outer && (uintptr_t)inner - (uintptr_t)outer < outer->size * sizeof(Node);
}

static inline bool is_function(const Node *node) {
    return is(node, N_METHOD) || is(node, N_LOCAL_FUNCTION) || is(node, N_LAMBDA);
}

const Node *child(const Node *node, Role role);
const Node *child_of_kind(const Node *node, NodeKind kind);
const Node *nth_child(const Node *node, size_t index);
const Node *last_child(const Node *node);
size_t child_count(const Node *node);

// The last name in a type, an access, a call, a creation or a declaration: b in a.b<T>(c).
const char *name_of(const Node *node);

// A name with all that qualifies it, but no type arguments: "a.b" for global::a<T>.b. NULL if it is
// not made of names alone.
const char *dotted_name(Arena *arena, const Node *node);

// What an access or a call is made on: a in a.b(c) or a?.b. NULL if there is nothing.
const Node *receiver_of(const Node *node);

// Where a chain of accesses starts: a in a.b().c, and this.a in this.a.b.
const Node *root_of(const Node *expression);

// Where such a chain ends: a.b().c for a.
const Node *end_of_chain(const Node *expression);

// Looks through parentheses, casts, "as" and "!".
const Node *unwrap(const Node *node);

// The value of a call's or creation's `index`th argument.
const Node *argument_of(const Node *call, size_t index);

// The method, property or field declaration that a node is in.
static inline const Node *member_around(const Node *node) {
    return node && node->to_member ? node - (node->to_member - 1) : NULL;
}

const Node *function_around(const Node *node);

static inline bool is_scope_of_locals(const Node *node) {
    return is(node, N_BLOCK) || is(node, N_FOREACH) || is(node, N_LOOP) || is(node, N_PROPERTY) ||
           is_function(node);
}

// The identifier that declares the local or parameter with a name's text that is in sight of it.
static inline const Node *local_named_by(const Node *name) {
    return name && name->is_local ? name + name->to_local : NULL;
}

// locals.c

bool declares_local(const Node *node);
const Node *scope_of_local(const Node *local);

// Fills in what local_named_by gives, throughout a tree.
void link_locals(Node *root);

// syntax.c

// Those of `nodes`, which are in source order, that lie within `outer`.
Pointers nodes_within(const Pointers *nodes, const Node *outer);

bool has_attribute(const Node *declaration, const char *words);

// Whether an identifier within `node` is one of `words`.
bool mentions(const Node *node, const char *words);

// Whether a node's source is just this word, such as "true".
bool is_literal(const Node *node, const char *word);

// A node's source on one line, cut short if it is long.
char *spell(Arena *arena, const Node *node);

#endif
