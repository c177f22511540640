// Judges a class by every rule that looks at code.
#ifndef TOOL_VERIFIER_H
#define TOOL_VERIFIER_H

#include "csharp/analysis/judge.h"

// Judged once, and then remembered.
const Component *verify_class(Program *program, Class *class);

// Fills in its escapes, templates and stale fields instead, which only advice needs.
const Component *study_class(Program *program, Class *class);

// For each rule, the words that make it judge a class which is no component.
extern const char *const plain_classes_of[RULE_COUNT];

#endif
