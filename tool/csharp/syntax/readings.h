// A script's syntax in each build that has been asked for.
#ifndef TOOL_READINGS_H
#define TOOL_READINGS_H

#include "csharp/syntax/source.h"
#include "csharp/syntax/syntax.h"

typedef struct Reading {
    Build build;
    const char *text;
    Syntax syntax;
    const struct Script *indexed; // the first script that was made of it
    bool is_usable;               // it is valid, or no valid one has all of its branches
} Reading;

typedef struct Readings {
    ScriptText source;
    Builds planned;
    ARRAY(Reading *) all; // first those that were planned, in order
    Reading *first;       // the usable one with the most code
    bool is_all_weighed;  // or else `first` and `fault` take no account of the other builds
    Fault fault;          // of the script as a whole
    bool is_invalid;      // as for a Syntax
} Readings;

typedef enum Extent {
    READ_FIRST,                 // as many builds as it takes to know the first reading
    READ_FIRST_AND_PREPARE_ALL, // the same, but read_other_builds will have nothing to parse
    READ_ALL,
} Extent;

// Plans enough builds to see each branch with and without each other. It changes `text`.
Readings *read_builds(Arena *arena, FileBytes *text, const char *unity_version, Extent extent);

// Reads the rest, which may bring a fault to light.
void read_other_builds(Arena *arena, Readings *readings);

// Symbols that `build` leaves open are chosen to give the most code. Where the script would not
// compile, it gives the first reading. Once a large script has too many, the nearest stands in.
Reading *reading_in_build(Arena *arena, Readings *readings, const Build *build, bool *is_stand_in);

#endif
