// Parts of a recording, as recordings of their own.
#ifndef TOOL_EXCERPT_H
#define TOOL_EXCERPT_H

#include "model/recording.h"

// The steps from `first` up to `end`, as runs that start with nothing idle. The sources are copies
// whose `reopens` count only those steps. The caller frees its steps.
Recording excerpt_of(Arena *arena, const Recording *whole, size_t first, size_t end);

// Takes rehearsals out of the steps and the counts of use, unless there is no other use. The costs,
// sizes and reopens that they showed stay.
void leave_out_rehearsals(Arena *arena, Recording *recording);

#endif
