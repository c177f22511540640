// Respells valid C# that the grammar stumbles on, or is slow over. Nothing moves, so names and
// messages can still come from the text as it was written.
#ifndef TOOL_RESPELL_H
#define TOOL_RESPELL_H

#include "csharp/syntax/tokens.h"

// A copy of `text`, whose tokens are given, for the parser.
char *respell(Arena *arena, const char *text, const Tokens *tokens);

#endif
