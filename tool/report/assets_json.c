// The asset bytes of one entry in the advisor's report.
#include "report/report.h"

static json_t *assets_json(const NamedAssets *assets, bool are_sized) {
    json_t *list = json_array();
    EACH(asset, assets) {
        json_t *object = json_object();
        put_text(object, "path", asset->path);
        if (are_sized) {
            put_count(object, "bytes", asset->bytes);
        }
        put_text(object, are_sized ? "importedAs" : "reason", asset->note);
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *keepers_json(const AssetBytes *assets) {
    static const char *const kinds[] = {"Field", "Placed", "Nested"};
    json_t *list = json_array();
    EACH(keeper, &assets->keepers) {
        json_t *object = json_object();
        put_text(object, "kind", kinds[keeper->kind]);
        put_text(object, "root", keeper->root);
        put_text(object, "path", keeper->path);
        put_count(object, "line", keeper->line);
        put_text(object, "field", keeper->field);
        json_array_append_new(list, object);
    }
    return list;
}

void put_assets(json_t *entry, const Candidate *candidate) {
    static const char *const frees[] = {"Nothing", "Instances", "InstancesAndAssets"};
    const AssetBytes *assets = &candidate->assets;
    put_count(entry, "assetBytes", assets->is_known ? known_bytes(&assets->all) : UNKNOWN);
    put_count(entry, "ownAssetBytes", assets->is_known ? known_bytes(&assets->own) : UNKNOWN);
    put_flag(entry, "assetBytesAreLowerBound", is_lower_bound(&assets->all));
    put_flag(entry, "ownAssetBytesAreLowerBound", is_lower_bound(&assets->own));
    put(entry, "largestAssets", assets_json(&assets->all.largest, true));
    put(entry, "largestOwnAssets", assets_json(&assets->own.largest, true));
    put(entry, "unsizedAssets", assets_json(&assets->all.unsized, false));
    put(entry, "keptLoadedBy", keepers_json(assets));
    put_count(entry, "keptLoadedByCount",
              assets->is_known ? (int64_t)assets->keeper_count : UNKNOWN);
    put_text(entry, "assetAdvice", candidate->decision.asset_advice);
    put_text(entry, "targetFrees", frees[candidate->decision.frees]);
}
