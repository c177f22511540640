// Judges a class by every rule that looks at code.
#ifndef TOOL_VERIFIER_H
#define TOOL_VERIFIER_H

#include "csharp/analysis/judge.h"

// Judged once, and then remembered.
const Component *verify_class(Program *program, Class *class);

// The one part of study_class that needs few other scripts.
void search_for_escapes(Program *program, Class *class);

// As verify_class, with its escapes and stale fields too, which only advice needs.
const Component *study_class(Program *program, Class *class);

// For each rule, the words that make it judge a class which is no component.
extern const char *const plain_classes_of[RULE_COUNT];

#endif
