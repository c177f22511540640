// The syntax tree that the analysis gets, and when scripts are parsed.
#include "run.h"

#include "csharp/syntax/syntax.h"

static const Node *tree_of(const char *text) {
    Precedent precedent = {0};
    Syntax syntax = parse_syntax(&scratch, text, &precedent);
    forget_precedent(&precedent);
    assert_null(syntax.fault.cause);
    return syntax.root;
}

static const char *shape_of(const char *text) {
    const Node *root = tree_of(text);
    const char *shape = "";
    EACH_WITHIN(each, root) {
        shape = TEXT("%s %d/%d/%u/%u/%u:%s", shape, each->kind, each->role, (unsigned)each->size,
                     (unsigned)each->up, (unsigned)each->to_member, each->text ? each->text : "");
    }
    return shape;
}

// Names with a space after the dot are not joined, so the parser sees each.
static void dotted_names_give_the_tree_that_the_parser_would(void **state) {
    static const char *const members[] = {
        "void F() { a.b.c(d.e, !f.g) ; x = int.MaxValue - h.i.j<K>(); return this.a.b; }",
        "void F() { A.B v = new A.C(); var n = (A.B)m.n; s = a?.b.c + @if.x + y.@else; }",
        "[A.B(C.D), E.F] int P => a.b.c.d.e.f.g.h.i.j.k.l;",
        "void I.F(A.B p, C.D<E.F> q) {} (int, int) I.G() => default.x; int? I.H { get; }",
        "int F() => v switch { A.B => c.d, { E.F: 1 } => g.h ? i.j : k.l, _ => 0 };",
    };
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        const char *spaced = "";
        for (const char *at = members[i]; *at; at++) {
            spaced = TEXT("%s%c%s", spaced, *at, *at == '.' ? " " : "");
        }
        assert_string_equal(shape_of(TEXT("class C { %s }", members[i])),
                            shape_of(TEXT("class C { %s }", spaced)));
    }
}

// For each "x", the line of the local that it stands for, or 0.
static const char *locals_in(const char *members) {
    const Node *root = tree_of(TEXT("class C { %s }", members));
    const char *lines = "";
    EACH_WITHIN(each, root) {
        const Node *local = local_named_by(each);
        if (same(each->text, "x")) {
            lines = TEXT("%s%u", lines, local ? (unsigned)local->line : 0);
        }
    }
    return lines;
}

static void a_name_stands_for_the_local_in_sight(void **state) {
    assert_string_equal(locals_in("int x;\nvoid F(int x) { G(x); }\nvoid H() { G(x); }"), "0220");
    assert_string_equal(locals_in("void F() { { int x; x++; }\n{ int x; x++; }\nx++; }"), "11220");
    assert_string_equal(locals_in("void F(int x) {\nG(x => x);\nG(x); }"), "1221");
    assert_string_equal(locals_in("void F() { x();\nvoid x() {} }"), "22");
}

static void a_script_that_advice_does_not_reach_has_no_effect(void **state) {
    put_asset("Broken.cs", "class Broken { void F() { ( }");
    put_asset("Hud.cs", "class Hud : MonoBehaviour {}");
    put_prefab("Hud.prefab",
               TEXT("%s%s", hierarchy("Hud", 1), behaviour(12, 10, guid_of("Hud.cs"), "")));
    assert_int_equal(weir("advise . --jobs 8"), 0);
    assert_string_equal(err, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(dotted_names_give_the_tree_that_the_parser_would),
        TEST(a_name_stands_for_the_local_in_sight),
        TEST(a_script_that_advice_does_not_reach_has_no_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
