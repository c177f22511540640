#include "migrate/migrate.h"

#include "base/text.h"

static void select_named(Migration *migration, Advised *entry) {
    if (entry->pinned || entry->blocked) {
        REFUSE(migration, "%s is %s. %s", entry->name, entry->pinned ? "pinned" : "blocked",
               entry->next_action);
    } else if (entry->target >= REAL_POLICIES) {
        REFUSE(migration, "%s has no target. %s", entry->name, entry->next_action);
    } else if (!is_a_change(entry) && entry->left_to_budget) {
        entry->named = true;
    } else if (!is_a_change(entry)) {
        NOTE(migration, "%s has its target already.", entry->name);
    } else if (!entry->selected) {
        entry->selected = entry->named = true;
        if (!entry->safe) {
            NOTE(migration, "%s is not known to be safe, and is changed because you named it.",
                 entry->name);
        }
    }
}

// A pool is taken too, unless an entry fits better.
static const char *select_by_name(Migration *migration, AdviceFile *advice,
                                  const IdentityIndex *pool_index, const char *typed) {
    Arena *arena = migration->arena;
    IdentityMatches entries = match_typed(arena, &advice->index, typed);
    IdentityMatches pools = match_typed(arena, pool_index, typed);
    if (!entries.count && !pools.count) {
        return arena_printf(arena, "the report has no source or pool \"%s\"", typed);
    }
    MatchKind entry_fit = entries.count ? entries.items[0].kind : MATCH_NONE;
    EACH(pool, &pools) {
        advice->pools.items[pool->number].selected |= pool->kind >= entry_fit;
    }
    if (pools.count && pools.items[0].kind > entry_fit) {
        return NULL;
    }
    if (entries.count > 1) {
        return arena_printf(arena, "%zu entries are called \"%s\"; give a path or GUID",
                            entries.count, typed);
    }
    select_named(migration, &advice->entries.items[entries.items[0].number]);
    return NULL;
}

const char *select_changes(Migration *migration, AdviceFile *advice, Strings only) {
    IdentityIndex pool_index = {0};
    EACH(pool, &advice->pools) {
        add_identity(migration->arena, &pool_index, (Identity){"", "", pool->name});
    }
    EACH(typed, &only) {
        const char *problem = select_by_name(migration, advice, &pool_index, *typed);
        if (problem) {
            return problem;
        }
    }
    advice->by_name = only.count > 0;
    if (only.count) {
        return NULL;
    }
    size_t passed_over = 0;
    EACH(entry, &advice->entries) {
        entry->selected = entry->safe && is_a_change(entry);
        passed_over += !entry->safe && !entry->pinned && is_a_change(entry);
    }
    EACH(pool, &advice->pools) {
        pool->selected = pool->keep > 0;
    }
    if (passed_over) {
        NOTE(migration,
             "%zu change%s left out as blocked or not known to be safe; weir advise says why.",
             passed_over, passed_over == 1 ? " is" : "s are");
    }
    return NULL;
}
