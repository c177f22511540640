#include "pool/tables.h"

#include "pool/idle.h"

// A run is not used again once it has less than a quarter of its generations left.
#define WORN_GENERATION UINT32_C(0xC0000000)

enum {
    MAX_RUNS = 1 << 16,
    MIN_SLAB_ENTRIES = 4,
    SMALL_GUARD = 64,
    SLOTS_PER_SPARE_GUARD_ENTRY = 4,
    MAX_GUARD_ENTRIES_PER_GRANULE = 64,
};

const weir_impl_guard wr_empty_guard = {0, 0};

size_t wr_tables_bytes(wr_table_sizes sizes) {
    return sizes.guard * sizeof(weir_impl_guard) + sizes.idle * sizeof(void *) +
           sizes.slabs * (sizeof(weir_impl_run) + sizeof(void *));
}

void wr_tables_init(weir_pool *pool) {
    pool->fast.guard = (char *)&wr_empty_guard;
    pool->fast.top = pool->idle = &pool->user; // any valid address: the stack has no room
    wr_idle_set_limits(pool);
}

size_t wr_slab_granules(const weir_pool *pool, const wr_slab *slab) {
    uintptr_t first = (uintptr_t)wr_slab_first(slab);
    uintptr_t last = (uintptr_t)wr_slab_object(pool, slab, slab->capacity - 1);
    return wr_min(slab->capacity, last / WEIR_IMPL_GRANULE - first / WEIR_IMPL_GRANULE + 1);
}

// An address in the slab's `index`th granule.
static uintptr_t granule_address(const weir_pool *pool, const wr_slab *slab, size_t index) {
    return (uintptr_t)wr_slab_first(slab) + index * wr_max(pool->fast.stride, WEIR_IMPL_GRANULE);
}

static bool claim_guard_entries(weir_pool *pool, const wr_slab *slab) {
    bool alone = true;
    for (size_t i = 0, count = wr_slab_granules(pool, slab); i < count; i++) {
        uintptr_t address = granule_address(pool, slab, i);
        uintptr_t holder = weir_impl_guard_for(&pool->fast, address)->first;
        alone &= holder == 0 || holder == (uintptr_t)wr_slab_first(slab);
        wr_guard_admit(pool, slab, address);
    }
    return alone;
}

void wr_tables_move(weir_pool *pool, void *block, wr_table_sizes sizes) {
    weir_impl_guard *guard = block;
    weir_impl_run *runs = (weir_impl_run *)(guard + sizes.guard);
    wr_slab **sorted = (wr_slab **)(runs + sizes.slabs);
    memset(guard, 0, sizes.guard * sizeof *guard);
    if (pool->tables.slabs) {
        memcpy(runs, pool->fast.runs, pool->fast.run_count * sizeof *runs);
        memcpy(sorted, pool->sorted, pool->slab_count * sizeof(void *));
    }
    wr_idle_move(pool, (void **)(sorted + sizes.slabs));
    pool->fast.guard = block;
    pool->fast.guard_mask = (sizes.guard - 1) * sizeof *guard;
    pool->fast.runs = runs;
    pool->sorted = sorted;
    pool->tables = sizes;
    for (size_t i = 0; i < pool->slab_count; i++) {
        (void)claim_guard_entries(pool, sorted[i]);
    }
    wr_idle_set_limits(pool);
}

static bool resize_tables(weir_pool *pool, wr_table_sizes sizes) {
    void *block = wr_allocate(&pool->context, wr_tables_bytes(sizes), sizeof(weir_impl_guard));
    if (!block) {
        return false;
    }
    void *old = pool->tables.guard ? pool->fast.guard : NULL;
    size_t old_bytes = wr_tables_bytes(pool->tables);
    wr_tables_move(pool, block, sizes);
    wr_free(&pool->context, old, old_bytes);
    return true;
}

static bool is_free_run(const weir_impl_run *run) {
    return !run->first && run->generation < WORN_GENERATION;
}

weir_status wr_tables_reserve(weir_pool *pool, size_t slabs, size_t slots, size_t granules) {
    size_t new_runs = slabs;
    for (size_t i = 0; i < pool->fast.run_count && new_runs; i++) {
        new_runs -= is_free_run(&pool->fast.runs[i]);
    }
    size_t runs = pool->fast.run_count + new_runs;
    if (runs > MAX_RUNS) {
        return WEIR_ERR_CAP;
    }
    wr_directory *directory = pool->directory;
    if (directory && !wr_map_reserve(&directory->pools, directory->context, granules)) {
        return WEIR_ERR_NO_MEMORY;
    }
    wr_table_sizes sizes = pool->tables;
    sizes.guard = wr_max(sizes.guard, wr_ceil_power_of_two(pool->granules + granules));
    if (sizes.idle < pool->slots + slots) {
        sizes.idle = wr_min(wr_max(pool->slots + slots, sizes.idle + sizes.idle / 8), WR_MAX_SLOTS);
    }
    if (sizes.slabs < runs) {
        sizes.slabs = wr_max(runs + runs / 4, MIN_SLAB_ENTRIES);
    }
    bool fits = wr_tables_bytes(sizes) == wr_tables_bytes(pool->tables);
    return fits || resize_tables(pool, sizes) ? WEIR_OK : WEIR_ERR_NO_MEMORY;
}

// A heap slab takes one run. A buffer's only slab may take several, which are then consecutive.
static void assign_runs(weir_pool *pool, wr_slab *slab) {
    uint32_t run = 0;
    while (run < pool->fast.run_count && !is_free_run(&pool->fast.runs[run])) {
        run++;
    }
    slab->first_id = run * WEIR_IMPL_RUN_SLOTS;
    for (size_t slot = 0; slot < slab->capacity; slot += WEIR_IMPL_RUN_SLOTS, run++) {
        if (run == pool->fast.run_count) {
            pool->fast.runs[pool->fast.run_count++] =
                (weir_impl_run){.generation = pool->first_generation};
        }
        pool->fast.runs[run].first = wr_slab_object(pool, slab, slot);
    }
}

bool wr_tables_add(weir_pool *pool, wr_slab *slab) {
    size_t at = wr_slabs_up_to(pool, (uintptr_t)wr_slab_first(slab));
    memmove(pool->sorted + at + 1, pool->sorted + at, (pool->slab_count - at) * sizeof(void *));
    pool->sorted[at] = slab;
    pool->slab_count++;
    pool->slots += slab->capacity;
    size_t granules = wr_slab_granules(pool, slab);
    pool->granules += granules;
    for (size_t i = 0; pool->directory && i < granules; i++) {
        wr_map_insert(&pool->directory->pools, granule_address(pool, slab, i) / WEIR_IMPL_GRANULE,
                      pool);
    }
    assign_runs(pool, slab);
    wr_list_push_back(&pool->open_slabs, &slab->open);
    return claim_guard_entries(pool, slab);
}

void wr_tables_remove(weir_pool *pool, wr_slab *slab) {
    size_t at = wr_slabs_up_to(pool, (uintptr_t)wr_slab_first(slab)) - 1;
    pool->slab_count--;
    memmove(pool->sorted + at, pool->sorted + at + 1, (pool->slab_count - at) * sizeof(void *));
    pool->slots -= slab->capacity;
    size_t granules = wr_slab_granules(pool, slab);
    pool->granules -= granules;
    for (size_t i = 0; i < granules; i++) {
        uintptr_t address = granule_address(pool, slab, i);
        weir_impl_guard *guard = weir_impl_guard_for(&pool->fast, address);
        if (guard->first == (uintptr_t)wr_slab_first(slab)) {
            *guard = (weir_impl_guard){0, 0};
        }
        if (pool->directory) {
            wr_map_remove(&pool->directory->pools, address / WEIR_IMPL_GRANULE, pool);
        }
    }
    for (size_t i = 0; slab->max_generation == UINT32_MAX && i < slab->carved; i++) {
        pool->retired -= wr_state_of(wr_slab_object(pool, slab, i)) == WR_RETIRED;
    }
    weir_impl_run *run = &pool->fast.runs[slab->first_id / WEIR_IMPL_RUN_SLOTS];
    *run = (weir_impl_run){.generation = (uint32_t)wr_max(run->generation, slab->max_generation)};
    if (wr_slab_has_room(slab)) {
        wr_list_remove(&slab->open);
    }
    pool->fast.slabs_freed++;
}

static bool guard_has_collision(weir_pool *pool) {
    bool alone = true;
    for (size_t i = 0; i < pool->slab_count; i++) {
        alone &= claim_guard_entries(pool, pool->sorted[i]);
    }
    return !alone;
}

// A collision costs only speed, so the guard may spend about four bytes a slot to avoid one.
void wr_tables_spread_guard(weir_pool *pool) {
    size_t most = wr_min(wr_max(SMALL_GUARD, pool->slots / SLOTS_PER_SPARE_GUARD_ENTRY),
                         pool->granules * MAX_GUARD_ENTRIES_PER_GRANULE);
    wr_table_sizes sizes = pool->tables;
    do {
        sizes.guard *= 2;
    } while (sizes.guard <= most && resize_tables(pool, sizes) && guard_has_collision(pool));
}

void wr_tables_shrink(weir_pool *pool) {
    if (pool->slots < pool->tables.idle / 2) {
        wr_table_sizes sizes = {wr_ceil_power_of_two(pool->granules), pool->slots,
                                pool->fast.run_count};
        if (resize_tables(pool, sizes) && guard_has_collision(pool)) {
            wr_tables_spread_guard(pool);
        }
    }
}

void wr_tables_free(weir_pool *pool) {
    if (pool->tables.guard) {
        wr_free(&pool->context, pool->fast.guard, wr_tables_bytes(pool->tables));
    }
}

size_t wr_slabs_up_to(const weir_pool *pool, uintptr_t address) {
    size_t low = 0;
    for (size_t count = pool->slab_count; count;) {
        size_t half = count / 2;
        bool below = (uintptr_t)wr_slab_first(pool->sorted[low + half]) <= address;
        low += below ? count - half : 0;
        count = half;
    }
    return low;
}

weir_status wr_slab_find(const weir_pool *pool, const void *pointer, wr_slab **slab) {
    if (!pointer) {
        return WEIR_ERR_NULL;
    }
    const weir_impl_guard *guard = weir_impl_guard_for(&pool->fast, (uintptr_t)pointer);
    if (weir_impl_covers(guard, pointer)) {
        *slab = wr_slab_from_first(guard->first);
    } else {
        size_t below = wr_slabs_up_to(pool, (uintptr_t)pointer);
        if (!below) {
            return WEIR_ERR_FOREIGN;
        }
        *slab = pool->sorted[below - 1];
        if ((uintptr_t)pointer - (uintptr_t)wr_slab_first(*slab) >=
            (*slab)->capacity * pool->fast.stride - sizeof(weir_impl_header)) {
            return WEIR_ERR_FOREIGN;
        }
    }
    uint32_t slot = wr_slab_slot(pool, *slab, pointer);
    if (slot >= (*slab)->capacity || pointer != wr_slab_object(pool, *slab, slot)) {
        return WEIR_ERR_INTERIOR;
    }
    if (slot >= (*slab)->carved) {
        return WEIR_ERR_NOT_LIVE;
    }
    wr_guard_admit(pool, *slab, (uintptr_t)pointer);
    return WEIR_OK;
}
