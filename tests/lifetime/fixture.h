// One weir_lifetimes on the test host, and callbacks that log their argument.
#ifndef TEST_LIFETIME_FIXTURE_H
#define TEST_LIFETIME_FIXTURE_H

#include "support.h"

static weir_lifetimes *lifetimes;

static inline weir_lifetimes_desc test_lifetimes_desc(void) {
    return (weir_lifetimes_desc){.shared_allocator = test_env().allocator, .env = test_env()};
}

static inline weir_scope child_of(weir_scope parent) {
    weir_scope scope;
    assert_ok(weir_scope_create(parent, &scope));
    return scope;
}

// Makes the instance, and returns a child of its root.
static inline weir_scope begin(void) {
    weir_lifetimes_desc desc = test_lifetimes_desc();
    assert_ok(weir_lifetimes_create(&desc, &lifetimes));
    return child_of(weir_lifetimes_root(lifetimes));
}

static inline void end(void) {
    assert_ok(weir_lifetimes_destroy(lifetimes));
}

static inline void say(void *text) {
    log_step(text);
}

static inline void hear(void *payload, void *text) {
    log_step(text);
}

static inline void dispose_scope(void *scope) {
    weir_scope_dispose(*(weir_scope *)scope);
}

static inline weir_registration say_at_cleanup(weir_scope scope, char *text) {
    weir_registration registration;
    assert_ok(weir_scope_add_cleanup(scope, say, text, &registration));
    return registration;
}

#endif
