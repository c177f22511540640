// The look-ups in library_table.h. The rules ask what a call is for, and never for its name.
#ifndef TOOL_LIBRARIES_H
#define TOOL_LIBRARIES_H

#include "csharp/analysis/judge.h"
#include "csharp/analysis/library_table.h"

// Whether a call or an access is a library's, and has any of these purposes.
bool serves(const Judge *judge, const Node *node, unsigned purposes);

// The same, by its name alone.
bool may_serve(const char *name, unsigned purposes);

// The calls in the judge's class whose names have any of these purposes.
Nodes calls_that_may_serve(const Judge *judge, unsigned purposes);

// The names in the first row that has a purpose.
const char *names_for(unsigned purpose);

// Whether a declaration is part of a library's source, which a project may hold.
bool is_library_part(const TypePart *part);

#endif
