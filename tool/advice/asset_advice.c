#include "advice/asset_advice.h"

#include "base/text.h"

bool holds_large_assets(const Candidate *candidate) {
    return has_large_assets(candidate) && is_kept_by_nothing(&candidate->assets);
}

static const char *way_of(Arena *arena, const Keeper *keeper) {
    bool is_direct = same(keeper->root, keeper->path);
    if (keeper->field) {
        return arena_printf(arena, "through %s%s%s", keeper->field, is_direct ? "" : " in ",
                            is_direct ? "" : file_name(keeper->path));
    }
    return keeper->kind == KEEPER_PLACED ? "by placing it in the scene"
           : is_direct                   ? "by nesting it"
                       : arena_printf(arena, "as part of %s", file_name(keeper->path));
}

static const char *keeping_sentence(Arena *arena, const Candidate *candidate) {
    const AssetBytes *assets = &candidate->assets;
    const char *name = path_stem(arena, candidate->path);
    const char *size = total_text(arena, &assets->own);
    if (!assets->keeper_count && assets->unread) {
        return arena_printf(arena,
                            "%s loads %s of its own; %s could not be read, and may keep it loaded",
                            name, size, file_name(assets->unread));
    }
    if (!assets->keeper_count) {
        return arena_printf(
            arena, "%s loads %s of its own, and no reference keeps it loaded%s", name, size,
            has_large_assets(candidate) && !is_pinned(candidate) ? "; release it after use" : "");
    }
    size_t others = assets->keeper_count - 1;
    return arena_printf(
        arena, "%s keeps %s loaded, %s, %s%s%s", file_name(assets->keepers.items[0].root), name,
        size, way_of(arena, assets->keepers.items),
        others ? arena_printf(arena, " and through %zu other reference%s", others, plural(others))
               : "",
        should_load_on_demand(candidate) ? "; load it on demand" : "");
}

Frees target_frees(const Candidate *candidate) {
    bool keeps_none = candidate->decision.target == POLICY_DESTROY_ON_RECOVERY;
    if (!changes_policy(candidate) || reuses_more(candidate)) {
        return FREES_NOTHING;
    }
    bool holds_assets = candidate->assets.is_known
                            ? candidate->assets.own.bytes && is_kept_by_nothing(&candidate->assets)
                            : candidate->source && candidate->source->asset_bytes > 0;
    return keeps_none && holds_assets ? FREES_INSTANCES_AND_ASSETS : FREES_INSTANCES;
}

static const char *freeing_reason(Arena *arena, const Candidate *candidate) {
    const AssetBytes *assets = &candidate->assets;
    if (candidate->decision.frees == FREES_INSTANCES_AND_ASSETS) {
        return arena_printf(arena,
                            "Its target frees its instances. It frees %s of assets too, once the "
                            "code that loaded the prefab releases it.",
                            total_text(arena, &assets->own));
    }
    return arena_printf(arena, "Its target frees instances, not assets: %s.",
                        assets->keeper_count ? "the prefab is still referred to"
                        : assets->unread ? "a file that could not be read may refer to the prefab"
                        : assets->own.bytes            ? "an instance that is kept holds them"
                        : is_lower_bound(&assets->own) ? "none that could be sized is its own"
                                                       : "it has none of its own");
}

void explain_assets(Arena *arena, Candidate *candidate) {
    Decision *decision = &candidate->decision;
    const AssetBytes *assets = &candidate->assets;
    if (assets->own.bytes) {
        decision->asset_advice = keeping_sentence(arena, candidate);
        PUSH(arena, &decision->reasons, arena_printf(arena, "%s.", decision->asset_advice));
    }
    if (assets->own.bytes && assets->unread) {
        PUSH(arena, &candidate->warnings,
             arena_printf(arena,
                          "%s could not be read, so it may share the assets that are counted as "
                          "this prefab's own.",
                          assets->unread));
    }
    if (assets->is_known && decision->frees != FREES_NOTHING) {
        PUSH(arena, &decision->reasons, freeing_reason(arena, candidate));
    }
}
