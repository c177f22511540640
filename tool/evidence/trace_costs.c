// A trace's events about what an element costs beyond its instantiate, and about weir's own memory.
#include "base/text.h"
#include "evidence/trace_reader.h"

typedef struct AssetInRun {
    uint32_t place; // from 1
    bool was_loaded;
} AssetInRun;

double read_duration(Reader *reader) {
    json_require(reader->event, reader->event->root, "dur");
    double duration = amount_field(reader->event, reader->event->root, "dur");
    if (duration / 1e6 > MAX_RUN_SECONDS) {
        blame(reader, "dur is over 30 years; times are microseconds");
    }
    return duration;
}

// What was built before the recording began has no build to add its cost to.
void read_cost(Reader *reader, SourceInRun *in_run) {
    double milliseconds = read_duration(reader) / 1e3;
    Source *source = source_of(reader, in_run);
    const char *kind = text_field(reader->event, reader->args, "kind");
    int64_t instance = count_arg(reader, "instance");
    ColdAndWarm *times = same(kind, "activate") ? &source->activation : &source->added;
    bool is_first = instance == UNKNOWN ? in_run->built == 1 : instance == in_run->first_built;
    if (in_run->built && (instance == UNKNOWN || instance >= in_run->first_built)) {
        add_sample(is_first ? &times->cold : &times->warm, milliseconds);
    }
}

static AssetInRun *index_asset(Reader *reader, size_t index) {
    AssetInRun *in_run = NEW(reader->arena, AssetInRun);
    in_run->place = (uint32_t)index + 1;
    table_add(reader->arena, &reader->assets, reader->recording->assets.items[index].key, in_run);
    return in_run;
}

void index_assets(Reader *reader) {
    for (size_t i = 0; i < reader->recording->assets.count; i++) {
        index_asset(reader, i);
    }
}

void read_asset(Reader *reader, SourceInRun *in_run) {
    Recording *recording = reader->recording;
    double milliseconds = read_duration(reader) / 1e3;
    const char *key = text_field(reader->event, reader->args, "key");
    int64_t bytes = count_arg(reader, "bytes");
    blame(reader, *key ? NULL : "key is missing");
    blame(reader, bytes < MAX_ELEMENT_BYTES ? NULL : "an asset is over the size limit of 256 GiB");
    if (reader->event->fault.cause) {
        return;
    }
    AssetInRun *asset_in_run = table_get(&reader->assets, key);
    if (!asset_in_run) {
        PUSH(reader->arena, &recording->assets,
             (SourceAsset){.key = arena_string(reader->arena, key), .held_elsewhere = true});
        asset_in_run = index_asset(reader, recording->assets.count - 1);
        blame(reader, asset_in_run->place > MAX_NAMES ? "it has more than 10,000 assets" : NULL);
    }
    SourceAsset *asset = &recording->assets.items[asset_in_run->place - 1];
    source_of(reader, in_run)->asset = asset_in_run->place;
    asset->bytes = MAX(asset->bytes, bytes);
    double grace_s = amount_field(reader->event, reader->args, "grace") / 1e6;
    recording->asset_grace_s = MAX(recording->asset_grace_s, MIN(grace_s, MAX_RUN_SECONDS));
    asset->held_elsewhere &= flag_arg(reader, "shared");
    // One that was in memory gives the time of its last load, which may be before the recording.
    if (flag_arg(reader, "loaded") || !asset_in_run->was_loaded) {
        add_sample(asset_in_run->was_loaded ? &asset->later_load : &asset->first_load,
                   milliseconds);
        asset_in_run->was_loaded = true;
    }
}

void read_memory(Reader *reader) {
    reader->recording->weir_bytes = MAX(reader->recording->weir_bytes, count_arg(reader, "own"));
}

// An instance is activated for the first time once at most, but a host may add work many times.
Costs usual_costs(const Source *source) {
    const ColdAndWarm *activation = &source->activation;
    Mean added = has_warm_cost(source)
                     ? (Mean){source->added.warm.total,
                              source->further_builds.count + source->rebuilds.count}
                     : (Mean){source->added.cold.total, source->first_builds.count};
    return (Costs){.instantiate = mean_of(source->rebuilds.count         ? source->rebuilds
                                          : source->further_builds.count ? source->further_builds
                                                                         : source->first_builds),
                   .activate =
                       mean_of(activation->warm.count ? activation->warm : activation->cold),
                   .added = mean_of(added),
                   .destroy = mean_of(source->destruction)};
}
