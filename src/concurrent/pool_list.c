#include "concurrent/pool_list.h"

#include "concurrent/cache.h"
#include "concurrent/report.h"
#include "core/process.h"

// In order of place. Both are under WR_LOCK_INSTANCES.
static wr_link concurrent_pools = {&concurrent_pools, &concurrent_pools};
static size_t concurrent_pool_count;

static weir_concurrent_pool *listed_pool(wr_link *link) {
    return WR_CONTAINER(link, weir_concurrent_pool, in_pool_list);
}

static bool try_lock_all_pools(void) {
    WR_EACH_LINK(link, &concurrent_pools) {
        if (!wr_mutex_try_lock(&listed_pool(link)->lock)) {
            while ((link = link->prev) != &concurrent_pools) {
                wr_mutex_unlock(&listed_pool(link)->lock);
            }
            return false;
        }
    }
    return true;
}

static void unlock_all_pools(bool in_child) {
    WR_EACH_LINK(link, &concurrent_pools) {
        weir_concurrent_pool *pool = listed_pool(link);
        if (in_child) {
            wr_caches_retire_others(pool);
            wr_concurrent_forget_other_reporter(pool);
        }
        wr_mutex_unlock(&pool->lock);
    }
}

// Places stay low, since each thread's table is as long as the highest that it has used.
void wr_pool_list_add(weir_concurrent_pool *pool) {
    static const wr_fork_hooks hooks = {try_lock_all_pools, unlock_all_pools};
    wr_process_enter(WR_LOCK_INSTANCES);
    wr_process_set_fork_hooks(&hooks);
    bool has_gap =
        concurrent_pool_count && listed_pool(concurrent_pools.prev)->place > concurrent_pool_count;
    wr_link *next = has_gap ? concurrent_pools.next : &concurrent_pools;
    pool->place = WR_DEFAULT_REGISTRY_PLACE + 1 + (has_gap ? 0 : concurrent_pool_count);
    for (; next != &concurrent_pools && listed_pool(next)->place == pool->place;
         next = next->next) {
        pool->place++;
    }
    wr_list_insert(next->prev, &pool->in_pool_list, next);
    concurrent_pool_count++;
    wr_process_leave(WR_LOCK_INSTANCES);
}

void wr_pool_list_remove(weir_concurrent_pool *pool) {
    wr_process_enter(WR_LOCK_INSTANCES);
    wr_list_remove(&pool->in_pool_list);
    concurrent_pool_count--;
    wr_process_leave(WR_LOCK_INSTANCES);
}
