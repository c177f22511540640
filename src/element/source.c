#include "element/source.h"

#include "core/policy.h"
#include "core/text.h"
#include "element/build.h"
#include "element/queue.h"
#include "element/room.h"
#include "element/schedule.h"
#include "element/tracking.h"

#include <inttypes.h>

// Finds a source that was created, or only named by a policy table.
static weir_source *find_named(const weir_runtime *runtime, const char *name) {
    return wr_text_find(&runtime->by_name, name, offsetof(weir_source, desc.name));
}

weir_source *weir_source_find(const weir_runtime *runtime, const char *name) {
    weir_source *source = runtime && name ? find_named(runtime, name) : NULL;
    return source && source->desc.instantiate ? source : NULL;
}

void wr_source_free(weir_source *source) {
    wr_context *context = &source->runtime->context;
    wr_leaks_free(source->checks.leaks, context);
    wr_text_free(context, source->desc.name);
    wr_text_free(context, source->desc.guid);
    wr_text_free(context, source->desc.asset_key);
    wr_free(context, source, sizeof *source);
}

weir_source *wr_source_find_or_add(weir_runtime *runtime, const char *name) {
    weir_source *source = find_named(runtime, name);
    if (source || !wr_map_reserve(&runtime->by_name, &runtime->context, 1) ||
        !(source = wr_allocate(&runtime->context, sizeof *source, _Alignof(weir_source)))) {
        return source;
    }
    *source = (weir_source){.runtime = runtime, .desc.name = wr_text_copy(&runtime->context, name)};
    if (!source->desc.name || !wr_queue_init(&source->queue, source)) {
        wr_source_free(source);
        return NULL;
    }
    wr_list_init(&source->overfull);
    wr_list_init(&source->owners);
    wr_list_init(&source->asset.awaiting);
    wr_list_init(&source->checks.unsized);
    wr_map_insert(&runtime->by_name, wr_text_hash(name), source);
    return source;
}

static void set_policy(weir_source *source, weir_policy policy) {
    source->keeps = wr_policy_keeps(policy);
    policy.keep_count = policy.kind == WEIR_KEEP_N ? (uint32_t)source->keeps : 0;
    source->desc.policy = policy;
    if (source->queue.count > source->keeps && wr_list_empty(&source->overfull)) {
        wr_list_push_back(&source->runtime->overfull_sources, &source->overfull);
        wr_wake_if_needed(source->runtime);
    }
    if (source->desc.instantiate) {
        WR_NOTIFY(source->runtime, source, source);
    }
}

static weir_status check_named_policy(weir_runtime *runtime, const char *name, weir_policy policy,
                                      const char *call) {
    if (!name || !name[0]) {
        return wr_reportf(&runtime->context, WEIR_ERR_INVALID, call, "a source needs a name");
    }
    return weir_policy_name(policy.kind) ? WEIR_OK
                                         : wr_reportf(&runtime->context, WEIR_ERR_INVALID, call,
                                                      "\"%s\": the policy is unknown", name);
}

static const char *fault_in_source(const weir_runtime *runtime, const weir_source_desc *desc) {
    if (!desc->instantiate) {
        return "there is no instantiate callback";
    }
    if (desc->asset_key && (!desc->asset_key[0] || !runtime->desc.assets)) {
        return desc->asset_key[0] ? "it has an asset key, but the runtime has no assets"
                                  : "the asset key is empty";
    }
    return weir_source_find(runtime, desc->name) ? "the name is taken" : NULL;
}

static weir_status create_source(weir_runtime *runtime, const weir_source_desc *desc,
                                 weir_source **source, const char *call) {
    if (!runtime || !desc || !source) {
        return WEIR_ERR_NULL;
    }
    wr_context *context = &runtime->context;
    weir_status status = check_named_policy(runtime, desc->name, desc->policy, call);
    if (status != WEIR_OK) {
        return status;
    }
    const char *fault = fault_in_source(runtime, desc);
    if (fault) {
        return wr_reportf(context, WEIR_ERR_INVALID, call, "\"%s\": %s", desc->name, fault);
    }
    weir_source *made = wr_source_find_or_add(runtime, desc->name);
    char *guid = wr_text_copy(context, desc->guid);
    char *asset_key = wr_text_copy(context, desc->asset_key);
    if (!made || !guid != !desc->guid || !asset_key != !desc->asset_key) {
        wr_text_free(context, guid);
        wr_text_free(context, asset_key);
        return wr_report(context, WEIR_ERR_NO_MEMORY, call, NULL);
    }
    weir_policy policy = made->planning.has_policy ? made->desc.policy : desc->policy;
    const char *name = made->desc.name;
    made->desc = *desc;
    made->desc.name = name;
    made->desc.guid = guid;
    made->desc.asset_key = asset_key;
    made->desc.max_live = desc->max_live ? desc->max_live : SIZE_MAX;
    made->is_never_destroyed = desc->unique || desc->contains_unique || desc->unsafe_to_destroy;
    made->index = runtime->source_count++;
    wr_list_push_back(&runtime->sources, &made->link);
    set_policy(made, policy);
    *source = made;
    return WEIR_OK;
}

weir_status weir_source_create(weir_runtime *runtime, const weir_source_desc *desc,
                               weir_source **source) {
    if (source) {
        *source = NULL;
    }
    WR_RETURN_GUARDED(runtime, create_source(runtime, desc, source, __func__));
}

static weir_status change_policy(weir_source *source, weir_policy policy, const char *call) {
    weir_status status = source
                             ? check_named_policy(source->runtime, source->desc.name, policy, call)
                             : WEIR_ERR_NULL;
    if (source && status == WEIR_OK) {
        set_policy(source, policy);
    }
    return status;
}

weir_status weir_source_set_policy(weir_source *source, weir_policy policy) {
    WR_RETURN_GUARDED(WR_RUNTIME_OF(source), change_policy(source, policy, __func__));
}

static weir_status set_policies(weir_runtime *runtime, const weir_policy_entry *table, size_t count,
                                const char *call) {
    if (!runtime || (!table && count)) {
        return WEIR_ERR_NULL;
    }
    for (size_t i = 0; i < count; i++) {
        weir_status status = check_named_policy(runtime, table[i].source, table[i].policy, call);
        if (status != WEIR_OK) {
            return status;
        }
        if (!wr_source_find_or_add(runtime, table[i].source)) {
            return wr_report(&runtime->context, WEIR_ERR_NO_MEMORY, call, NULL);
        }
    }
    for (size_t i = 0; i < count; i++) {
        weir_source *source = find_named(runtime, table[i].source);
        source->planning.has_policy = true;
        set_policy(source, table[i].policy);
    }
    return WEIR_OK;
}

weir_status weir_runtime_set_policies(weir_runtime *runtime, const weir_policy_entry *table,
                                      size_t count) {
    WR_RETURN_GUARDED(runtime, set_policies(runtime, table, count, __func__));
}

static weir_status prewarm_source(weir_source *source, size_t queued, weir_limit limit,
                                  const char *call) {
    if (!source) {
        return WEIR_ERR_NULL;
    }
    weir_runtime *runtime = source->runtime;
    bool unique = source->desc.unique;
    if (queued > (unique ? 1 : source->keeps) || queued > source->desc.max_live) {
        weir_status status = queued > source->desc.max_live ? WEIR_ERR_CAP : WEIR_ERR_POLICY;
        return wr_reportf(&runtime->context, status, call, "\"%s\" cannot keep %" PRIuPTR,
                          source->desc.name, (uintptr_t)queued);
    }
    wr_deadline deadline = wr_deadline_start(&runtime->context, limit);
    for (size_t wanted = source->unique ? 0 : wr_sub_or_zero(queued, source->queue.count); wanted;
         wanted--) {
        weir_status status =
            wr_deadline_step(&deadline) ? wr_build_and_queue(source, call) : WEIR_INCOMPLETE;
        size_t retries = 0;
        while (status == WEIR_ERR_NO_MEMORY && wr_should_try_again(runtime, &retries, call)) {
            status = wr_build_and_queue(source, call);
        }
        if (status != WEIR_OK) {
            return status;
        }
    }
    return WEIR_OK;
}

weir_status weir_source_prewarm(weir_source *source, size_t queued, weir_limit limit) {
    WR_RETURN_GUARDED(WR_RUNTIME_OF(source), prewarm_source(source, queued, limit, __func__));
}
