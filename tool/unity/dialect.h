// Unity writes a few things that YAML does not allow.
#ifndef TOOL_DIALECT_H
#define TOOL_DIALECT_H

#include "base/platform.h"

// A copy of a document's body that libyaml takes, with every line in its place. An empty key gets
// quotes, a pair of surrogate escapes becomes one escape, and a lone one becomes U+FFFD. Characters
// that YAML forbids, and text that is not UTF-8, become '?'. Vectors and colours are emptied.
FileBytes standard_yaml(const char *body, size_t size);

#endif
