// What names stand for, and what they are given.
#include "csharp/analysis/known.h"

static char *spell_address(char *at, const void *address) {
    for (uintptr_t bits = (uintptr_t)address; bits; bits >>= 6) {
        *at++ = (char)('0' + (bits & 63));
    }
    *at++ = ' ';
    return at;
}

const char *addresses_key(Arena *arena, const void *first, const void *second) {
    char key[4 * sizeof(void *)];
    return arena_text(arena, key, (size_t)(spell_address(spell_address(key, first), second) - key));
}

Judge *judge_of(Program *program, Class *class) {
    Judge *judge = NEW(program->arena, Judge);
    *judge = (Judge){.arena = program->arena, .program = program, .class = class};
    return judge;
}

ClassFacts *facts_of(const Judge *judge) {
    if (!judge->class->facts) {
        judge->class->facts = NEW(judge->arena, ClassFacts);
    }
    return judge->class->facts;
}

TypePart *part_around(const Judge *judge, const Node *node) {
    EACH(part, &judge->class->parts) {
        if (contains((*part)->node, node)) {
            return *part;
        }
    }
    return judge->class->parts.items[0];
}

bool is_static(const Member *member) {
    return member && (member->declaration->modifiers & M_STATIC);
}

bool is_method(const Member *member) {
    return member && is(member->declaration, N_METHOD);
}

bool is_parameter(const Node *local) {
    return is(local, N_IMPLICIT_PARAMETER) || is(parent_of(local), N_PARAMETER);
}

bool in_static_member(const Node *node) {
    const Node *member = member_around(node);
    return member && (member->modifiers & M_STATIC);
}

bool is_disposed_by_using(const Node *node) {
    const Node *statement = parent_of(node);
    statement = is(statement, N_DECLARATOR) ? parent_of(parent_of(statement)) : statement;
    return is(statement, N_OTHER) && (starts_with(statement->source, "using") ||
                                      starts_with(statement->source, "await using"));
}

// The left of "a = b" in an initialiser names a member of the new object.
static bool is_initialised_member(const Node *node) {
    return node->role == R_LEFT && is(parent_of(node), N_ASSIGN) &&
           is(parent_of(parent_of(node)), N_INITIALIZER);
}

bool is_free_name(const Node *node) {
    if (!is(node, N_IDENTIFIER) || is_initialised_member(node)) {
        return false;
    }
    node = is(parent_of(node), N_GENERIC) ? parent_of(node) : node;
    const Node *parent = parent_of(node);
    return node->role != R_NAME && node->role != R_TYPE && node->role != R_RETURNS &&
           !is(parent, N_WRAPPED_TYPE) && !is(parent_of(parent), N_GENERIC) &&
           !(is(parent, N_FOREACH) && node->role == R_LEFT) &&
           !((is(parent, N_WRAPPER) || is(parent, N_TYPE_TEST)) && node->role == R_RIGHT);
}

static const Node *type_of_local(const Node *local) {
    const Node *declaration = parent_of(local);
    return child(is(declaration, N_DECLARATOR) ? parent_of(declaration) : declaration, R_TYPE);
}

Pointers named_within(const Judge *judge, const Node *outer, const char *name) {
    return nodes_within(uses_in(judge->arena, part_around(judge, outer), name), outer);
}

Binding bind(const Judge *judge, const Node *expression) {
    const Node *receiver = is(expression, N_MEMBER) ? receiver_of(expression) : NULL;
    bool is_plain = is(expression, N_IDENTIFIER) || is(expression, N_GENERIC) ||
                    is(expression, N_IMPLICIT_PARAMETER);
    Binding binding = {0};
    if (is_plain && is_initialised_member(expression)) {
        return binding;
    }
    binding.local = local_named_by(expression);
    if (binding.local) {
        binding.type = type_of_local(binding.local);
    } else if (is_plain || is(receiver, N_THIS) || is(receiver, N_BASE) ||
               (is(receiver, N_IDENTIFIER) && same(name_of(receiver), judge->class->name))) {
        binding.member = find_member(judge->class, name_of(expression));
        binding.type = binding.member ? binding.member->type : NULL;
    }
    return binding;
}

bool is_inherited(const Judge *judge, const Node *expression, const char *names) {
    const Node *receiver = receiver_of(expression);
    return (is(expression, N_IDENTIFIER) || is(expression, N_GENERIC) ||
            (is(expression, N_MEMBER) && (is(receiver, N_THIS) || is(receiver, N_BASE)))) &&
           one_of(name_of(expression), names) && !is_bound(bind(judge, expression));
}

const Node *expression_ending_in(const Node *identifier) {
    const Node *node = is(parent_of(identifier), N_GENERIC) ? parent_of(identifier) : identifier;
    return node->role == R_NAME ? parent_of(node) : node;
}

static const void *key_of(Binding binding) {
    return binding.member ? (const void *)binding.member : binding.local;
}

static Nodes remember(const Judge *judge, Memo *memo, Binding binding, Nodes nodes) {
    memo_add(judge->arena, memo, key_of(binding), NULL,
             arena_copy(judge->arena, &nodes, sizeof nodes));
    return nodes;
}

// What is not bound has no uses and no values.
static const Nodes *remembered(const Memo *memo, Binding binding) {
    static const Nodes none = {0};
    if (!is_bound(binding)) {
        return &none;
    }
    void *const *known = memo_find(memo, key_of(binding), NULL);
    return known ? *known : NULL;
}

static Variables *variables_with(const Judge *judge, Binding binding) {
    return binding.local ? &part_around(judge, binding.local)->facts->locals
                         : &facts_of(judge)->members;
}

Nodes uses_of(const Judge *judge, Binding wanted) {
    Memo *known = &variables_with(judge, wanted)->uses;
    const Nodes *found_before = remembered(known, wanted);
    if (found_before) {
        return *found_before;
    }
    const char *name = wanted.member ? wanted.member->name : name_of(wanted.local);
    Nodes uses = {0};
    EACH(part, &judge->class->parts) {
        if (wanted.local && !contains((*part)->node, wanted.local)) {
            continue;
        }
        const Pointers *all = uses_in(judge->arena, *part, name);
        Pointers named = wanted.local ? nodes_within(all, scope_of_local(wanted.local)) : *all;
        EACH(each, &named) {
            const Node *use = expression_ending_in(*each);
            Binding found = bind(judge, use);
            if (is_bound(found) && found.local == wanted.local &&
                (use != *each || is_free_name(use))) {
                PUSH(judge->arena, &uses, use);
            }
        }
    }
    return remember(judge, known, wanted, uses);
}

static void add_value(Arena *arena, Nodes *values, const Node *value) {
    value = unwrap(value);
    if (value && !is(value, N_NULL)) {
        PUSH(arena, values, value);
    }
}

// The value that one use of a variable gives it, or NULL.
static const Node *value_given_at(const Node *use, bool elements) {
    const Node *target = elements && is(parent_of(use), N_ELEMENT) ? parent_of(use) : use;
    const Node *parent = parent_of(target);
    if (is(parent, N_ASSIGN) && target->role == R_LEFT && one_of(parent->text, "= ?\?=") &&
        !is(parent_of(parent), N_INITIALIZER)) {
        return child(parent, R_RIGHT);
    }
    if (is(parent, N_ARGUMENT) &&
        (starts_with(parent->source, "out ") || starts_with(parent->source, "ref "))) {
        return parent_of(parent_of(parent));
    }
    const Node *call = parent_of(parent);
    bool adds =
        elements && is(call, N_CALL) && receiver_of(call) == use && one_of(name_of(call), ADDERS);
    return adds ? last_child(last_child(child(call, R_ARGUMENTS))) : NULL;
}

const Node *write_at(const Node *use) {
    const Node *parent = parent_of(use);
    if (is(parent, N_ASSIGN)) {
        return use->role == R_LEFT && !is_initialised_member(use) ? parent : NULL;
    }
    if (is(parent, N_ARGUMENT)) {
        const Node *tuple = parent_of(parent);
        return tuple->role == R_LEFT ? write_at(tuple)
               : starts_with(parent->source, "out ") || starts_with(parent->source, "ref ") ? parent
                                                                                            : NULL;
    }
    const char *sign = is(parent, N_UNARY)     ? parent->source
                       : is(parent, N_WRAPPER) ? parent->source + parent->length - 2
                                               : "";
    return starts_with(sign, "++") || starts_with(sign, "--") ? parent : NULL;
}

const Node *declared_value(const Node *local) {
    const Node *declaration = parent_of(local);
    const Node *outer = parent_of(declaration);
    if (is(declaration, N_DECLARATOR)) {
        return initial_value(declaration);
    }
    if (is(declaration, N_FOREACH)) {
        return child(declaration, R_RIGHT);
    }
    if (is(outer, N_ARGUMENT)) {
        return parent_of(parent_of(outer));
    }
    return is(outer, N_IS) ? nth_child(outer, 0) : NULL;
}

Nodes returns_of(Arena *arena, const Node *function) {
    Nodes values = {0};
    if (is(function, N_LAMBDA) && !is(last_child(function), N_BLOCK)) {
        add_value(arena, &values, last_child(function));
    }
    for (const Node *each = function ? function + 1 : NULL; contains(function, each);
         each += is_function(each) ? each->size : 1) {
        const Node *parent = parent_of(each);
        bool is_setter = is(parent, N_ACCESSOR) && mentions(each, "value");
        if (is(each, N_RETURN) || is(each, N_YIELD) || (is(each, N_ARROW) && !is_setter)) {
            add_value(arena, &values, nth_child(each, 0));
        }
    }
    return values;
}

Nodes values_of(const Judge *judge, Binding binding, bool elements) {
    Memo *known = &variables_with(judge, binding)->values[elements];
    const Nodes *found_before = remembered(known, binding);
    if (found_before) {
        return *found_before;
    }
    const Member *member = binding.member;
    Nodes values = returns_of(
        judge->arena, member && !is(member->declaration, N_FIELD) ? member->declaration : NULL);
    add_value(judge->arena, &values,
              !member                      ? declared_value(binding.local)
              : is(member->value, N_ARROW) ? NULL
                                           : member->value);
    Nodes uses = uses_of(judge, binding);
    EACH(use, &uses) {
        add_value(judge->arena, &values, value_given_at(*use, elements));
    }
    return remember(judge, known, binding, values);
}

const Node *destination_of(const Node *expression) {
    const Node *parent = parent_of(expression);
    if (is(parent, N_ASSIGN)) {
        return expression->role == R_RIGHT ? child(parent, R_LEFT) : NULL;
    }
    return is(parent, N_DECLARATOR) || (is(parent, N_PROPERTY) && expression->role == R_VALUE)
               ? child(parent, R_NAME)
               : NULL;
}
