#include "model/identity.h"

#include "base/text.h"

typedef struct Entry {
    Identity identity;
    size_t number;
} Entry;

void add_identity(Arena *arena, IdentityIndex *index, Identity identity) {
    Entry *entry = arena_copy(arena, &(Entry){identity, index->entries.count}, sizeof *entry);
    PUSH(arena, &index->entries, entry);
    if (*identity.guid) {
        table_add(arena, &index->by_guid, identity.guid, entry);
    }
    if (*identity.path) {
        table_add(arena, &index->by_path, identity.path, entry);
    }
    if (identity.name) {
        table_add(arena, &index->by_name, identity.name, entry);
    }
}

static bool differ(const char *a, const char *b) {
    return *a && *b && !same(a, b);
}

static const Entry *best_of_stable(const Pointers *entries, Identity wanted) {
    const Entry *first = NULL;
    EACH(each, entries) {
        const Entry *entry = *each;
        if (differ(entry->identity.guid, wanted.guid)) {
            continue;
        }
        if (same(entry->identity.name, wanted.name)) {
            return entry;
        }
        first = first ? first : entry;
    }
    return first;
}

static const Entry *sole_namesake(const IdentityIndex *index, Identity wanted, bool only_named) {
    const Pointers *namesakes = table_all(&index->by_name, wanted.name);
    const Entry *found = NULL;
    EACH(each, namesakes) {
        const Identity *other = &((const Entry *)*each)->identity;
        if (differ(other->guid, wanted.guid) || differ(other->path, wanted.path) ||
            (only_named && (*other->guid || *other->path))) {
            continue;
        }
        if (found) {
            return NULL;
        }
        found = *each;
    }
    return found;
}

IdentityMatch match_identity(const IdentityIndex *index, Identity wanted) {
    const Entry *entry = best_of_stable(table_all(&index->by_guid, wanted.guid), wanted);
    entry = entry ? entry : best_of_stable(table_all(&index->by_path, wanted.path), wanted);
    if (entry) {
        return (IdentityMatch){MATCH_STABLE, entry->number};
    }
    entry = sole_namesake(index, wanted, false);
    entry = entry ? entry : sole_namesake(index, wanted, true);
    return entry ? (IdentityMatch){MATCH_NAME, entry->number} : (IdentityMatch){0};
}

static MatchKind fit_of(Arena *arena, const char *typed, const char *as_path, Identity identity) {
    const char *path = identity.path;
    if ((*identity.guid && same_ignoring_case(typed, identity.guid)) ||
        (*path && same(as_path, path))) {
        return MATCH_STABLE;
    }
    if (same(typed, identity.name)) {
        return MATCH_NAME;
    }
    bool is_file = *path && (same_ignoring_case(as_path, path) ||
                             same_ignoring_case(typed, path_stem(arena, path)));
    return is_file || same_ignoring_case(typed, identity.name) ? MATCH_LOOSE : MATCH_NONE;
}

IdentityMatches match_typed(Arena *arena, const IdentityIndex *index, const char *typed) {
    const char *as_path = with_slashes(arena, typed + (one_of(typed, "./* .\\*") ? 2 : 0));
    MatchKind best = MATCH_LOOSE;
    IdentityMatches matches = {0};
    EACH(each, &index->entries) {
        const Entry *entry = *each;
        MatchKind kind = fit_of(arena, typed, as_path, entry->identity);
        if (kind > best) {
            best = kind;
            matches.count = 0;
        }
        if (kind == best) {
            PUSH(arena, &matches, (IdentityMatch){kind, entry->number});
        }
    }
    return matches;
}
