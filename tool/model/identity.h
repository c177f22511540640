// Tells which source or prefab a trace, a snapshot, a report or a user means.
#ifndef TOOL_IDENTITY_H
#define TOOL_IDENTITY_H

#include "base/table.h"

typedef struct Identity {
    const char *guid; // in lower case, or ""
    const char *path; // with slashes, or ""
    const char *name; // or NULL, since an empty name is still a name
} Identity;

// Identities, numbered from 0 in the order that they were added. A zeroed one is empty.
typedef struct IdentityIndex {
    Pointers entries;
    Table by_guid;
    Table by_path;
    Table by_name;
} IdentityIndex;

// From worst to best.
typedef enum MatchKind {
    MATCH_NONE,
    MATCH_LOOSE, // but for letter case, or by the file's name alone
    MATCH_NAME,
    MATCH_STABLE, // by GUID or path
} MatchKind;

typedef struct IdentityMatch {
    MatchKind kind;
    size_t number;
} IdentityMatch;

typedef ARRAY(IdentityMatch) IdentityMatches;

// The texts are not copied.
void add_identity(Arena *arena, IdentityIndex *index, Identity identity);

// Of GUID, path and name, the first that both sides have decides. Where several share the GUID or
// path, one that has the name too comes first. A name that several share matches only the one that
// has nothing but that name.
IdentityMatch match_identity(const IdentityIndex *index, Identity wanted);

// All that fit best what a user typed, which may be a GUID, a path or a name.
IdentityMatches match_typed(Arena *arena, const IdentityIndex *index, const char *typed);

#endif
