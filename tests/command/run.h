// Runs the built command in the fixture's project, as a user would.
#ifndef TEST_RUN_H
#define TEST_RUN_H

#include "fixture.h"

#undef COUNT_OF
#include "support.h"

#undef TEST
#define TEST(function)                                                                             \
    { #function, test_or_skip(#function, function), enter_project, remove_project, NULL }

// The test, or one that skips if it cannot run against this build of the command.
CMUnitTestFunction test_or_skip(const char *name, CMUnitTestFunction test);

// What the last run printed.
extern const char *out;
extern const char *err;

// Returns the exit status.
int shell(const char *line);

// Returns its exit status. A shell splits `arguments`.
int weir(const char *arguments);

// Both must succeed, and leave JSON in `out`.
void advise(const char *options);
void verify(const char *options);

// Puts the JSON that an HTML report holds in `out`.
void read_page(const char *path);

// What a jq filter makes of `out`, on one line.
const char *query(const char *filter);

#define assert_query(filter, expected) assert_string_equal(query(filter), expected)

// `filter` is applied to the report's entry for Assets/`name`.prefab.
#define assert_entry(name, filter, expected)                                                       \
    assert_query(                                                                                  \
        TEXT(".entries[] | select(.prefabPath == \"Assets/%s.prefab\") | %s", name, filter),       \
        expected)

// An array of strings, and then their number.
#define CASES(...)                                                                                 \
    (const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)

#define assert_contains(text, part) assert_string_equal(strstr(text, part) ? (part) : (text), part)

#endif
