// Get + release. Every contestant writes to each object that it gets, and reads it before release.
#include "allocators.hpp"
#include "harness.hpp"
#include "suites.hpp"

#include <weir/weir.h>

#include <algorithm>
#include <boost/pool/pool.hpp>
#include <memory>

namespace {

constexpr size_t pairs_per_pass = 1 << 19;
constexpr uint32_t small_keep_count = 64;

BENCH_INLINE void *fill(void *object, uint64_t value) {
    require(object, "out of memory");
    *static_cast<uint64_t *>(object) = value;
    opaque_work();
    return object;
}

BENCH_INLINE uint64_t read(const void *object) {
    return *static_cast<const uint64_t *>(object);
}

// A lender is copied into each loop, so that its fields sit in registers as a caller's locals
// would.
struct Heap {
    Allocator allocator;
    size_t size;
    BENCH_INLINE void *get(uint64_t value) const {
        return fill(allocator.allocate(size), value);
    }
    BENCH_INLINE uint64_t release(void *object) const {
        uint64_t value = read(object);
        allocator.free(object);
        return value;
    }
};

void reset_on_get(void *object, void * /*user*/) {
    *static_cast<uint64_t *>(object) = 1;
}

bool reset_on_release(void *object, void * /*user*/) {
    *static_cast<uint64_t *>(object) = 0;
    return true;
}

struct HookedHeap : Heap {
    weir_hook *on_get = opaque(&reset_on_get);
    weir_checked_hook *on_release = opaque(&reset_on_release);
    BENCH_INLINE void *get(uint64_t value) const {
        void *object = allocator.allocate(size);
        on_get(object, nullptr);
        return fill(object, value);
    }
    BENCH_INLINE uint64_t release(void *object) const {
        uint64_t value = read(object);
        if (on_release(object, nullptr)) {
            allocator.free(object);
        }
        return value;
    }
};

struct Boost {
    boost::pool<> *pool;
    BENCH_INLINE void *get(uint64_t value) const {
        return fill(pool->malloc(), value);
    }
    BENCH_INLINE uint64_t release(void *object) const {
        uint64_t value = read(object);
        pool->free(object);
        return value;
    }
};

struct Weir {
    weir_pool *pool;
    BENCH_INLINE void *get(uint64_t value) const {
        return fill(weir_pool_get(pool), value);
    }
    BENCH_INLINE uint64_t release(void *object) const {
        uint64_t value = read(object);
        weir_pool_release(pool, object);
        return value;
    }
};

struct WeirBatches : Weir {};

// Reading the object takes a resolve, which is timed too.
struct WeirHandles {
    weir_pool *pool;
    BENCH_INLINE weir_handle get(uint64_t value) const {
        weir_handle handle;
        fill(weir_pool_get_with_handle(pool, &handle), value);
        return handle;
    }
    BENCH_INLINE uint64_t release(weir_handle handle) const {
        const void *object = weir_pool_resolve(pool, handle);
        require(object, "a stale handle");
        uint64_t value = read(object);
        weir_pool_release_handle(pool, handle);
        return value;
    }
};

struct WeirRegistry {
    const weir_type *type;
    BENCH_INLINE void *get(uint64_t value) const {
        return fill(weir_registry_get(WEIR_DEFAULT_REGISTRY, type), value);
    }
    static BENCH_INLINE uint64_t release(void *object) {
        uint64_t value = read(object);
        weir_release(object);
        return value;
    }
};

template <class Lender>
using Ref = decltype(std::declval<Lender>().get(0));

template <class Lender>
BENCH_INLINE void release(const Lender &lender, Ref<Lender> ref) {
    opaque(lender.release(ref));
    opaque_work();
}

template <class Lender>
__attribute__((noinline)) size_t run_pairs(const Lender &shared) {
    const Lender lender = shared;
    for (size_t i = 0; i < pairs_per_pass; i++) {
        release(lender, opaque(lender.get(i)));
    }
    return pairs_per_pass;
}

template <class Lender>
__attribute__((noinline)) size_t run_bursts(const Lender &shared, Ref<Lender> *held, size_t count) {
    const Lender lender = shared;
    for (size_t done = 0; done < pairs_per_pass; done += count) {
        for (size_t i = 0; i < count; i++) {
            held[i] = lender.get(i);
        }
        for (size_t i = 0; i < count; i++) {
            release(lender, held[i]);
        }
    }
    return pairs_per_pass;
}

size_t run_bursts(const WeirBatches &lender, void **held, size_t count) {
    for (size_t done = 0; done < pairs_per_pass; done += count) {
        require(weir_pool_get_batch(lender.pool, held, count) == WEIR_OK, "a batch failed");
        for (size_t i = 0; i < count; i++) {
            fill(held[i], i);
        }
        for (size_t i = 0; i < count; i++) {
            opaque(read(held[i]));
        }
        weir_pool_release_batch(lender.pool, held, count);
    }
    return pairs_per_pass;
}

template <class Lender>
__attribute__((noinline)) size_t run_churn(const Lender &shared, Ref<Lender> *held,
                                           const std::vector<int32_t> &victims) {
    const Lender lender = shared;
    for (int32_t victim : victims) {
        release(lender, held[victim]);
        held[victim] = lender.get(1);
    }
    return victims.size();
}

template <class Lender>
__attribute__((noinline)) size_t run_groups(const Lender &shared, Ref<Lender> *held,
                                            const std::vector<int32_t> &victims, size_t count) {
    const Lender lender = shared;
    for (const int32_t *group = victims.data(); group <= &victims.back(); group += count) {
        for (size_t i = 0; i < count; i++) {
            release(lender, held[group[i]]);
        }
        for (size_t i = 0; i < count; i++) {
            held[group[i]] = lender.get(i);
        }
    }
    return victims.size();
}

size_t run_groups(const WeirBatches &lender, void **held, const std::vector<int32_t> &victims,
                  size_t count) {
    std::vector<void *> storage(count);
    void **batch = storage.data();
    for (const int32_t *group = victims.data(); group <= &victims.back(); group += count) {
        for (size_t i = 0; i < count; i++) {
            opaque(read(batch[i] = held[group[i]]));
        }
        weir_pool_release_batch(lender.pool, batch, count);
        require(weir_pool_get_batch(lender.pool, batch, count) == WEIR_OK, "a batch failed");
        for (size_t i = 0; i < count; i++) {
            held[group[i]] = fill(batch[i], i);
        }
    }
    return victims.size();
}

template <class Lender>
__attribute__((noinline)) size_t run_recording(const Lender &shared, Ref<Lender> *held,
                                               const std::vector<int32_t> &steps) {
    const Lender lender = shared;
    for (int32_t step : steps) {
        if (step > 0) {
            held[step] = lender.get(1);
        } else {
            release(lender, held[-step]);
        }
    }
    return steps.size() / 2;
}

template <class Make>
Contestant contestant(const Workload &workload, Make make) {
    return [&workload, make]() -> Pass {
        auto lender = make();
        std::vector<Ref<decltype(lender)>> held(workload.live);
        if (workload.shape == Workload::churn) {
            std::generate(held.begin(), held.end(), [&] { return lender.get(0); });
        }
        return [&workload, lender, held]() mutable {
            switch (workload.shape) {
            case Workload::pair:
                return run_pairs(lender);
            case Workload::burst:
                return run_bursts(lender, held.data(), workload.live);
            case Workload::churn:
                return workload.group == 1
                           ? run_churn(lender, held.data(), workload.steps)
                           : run_groups(lender, held.data(), workload.steps, workload.group);
            default:
                return run_recording(lender, held.data(), workload.steps);
            }
        };
    };
}

template <class Lender>
Contestant weir_contestant(const Workload &workload, weir_pool_desc desc = {}) {
    desc.object_size = workload.size;
    desc.env.diagnostics.report = [](const weir_diagnostic *d, void *) { fail(d->cause); };
    return contestant(workload, [desc] {
        Lender lender{};
        weir_pool_create(&desc, &lender.pool);
        return lender;
    });
}

weir_pool_desc keeping(size_t count) {
    weir_pool_desc desc{};
    desc.policy = {WEIR_KEEP_N, static_cast<uint32_t>(count)};
    return desc;
}

enum Column {
    plain,
    keep_all,
    keep_few,
    handles,
    hooks,
    batches,
    by_type,
    boost_pool,
    heaps
};

std::vector<Contestant> contestants_for(const Workload &workload) {
    weir_pool_desc hooked{};
    hooked.on_get = reset_on_get;
    hooked.on_release = reset_on_release;
    size_t size = workload.size;
    std::vector<Contestant> all{
        weir_contestant<Weir>(workload),
        weir_contestant<Weir>(workload, keeping(workload.live)),
        weir_contestant<Weir>(workload, keeping(small_keep_count)),
        weir_contestant<WeirHandles>(workload),
        weir_contestant<Weir>(workload, hooked),
        workload.group > 1 ? weir_contestant<WeirBatches>(workload) : Contestant{},
        contestant(workload,
                   [size] {
                       static weir_type type;
                       type.size = size;
                       return WeirRegistry{&type};
                   }),
        contestant(workload, [size] { return Boost{new boost::pool<>(size)}; }),
    };
    for (Allocator allocator : allocators()) {
        all.push_back(contestant(workload, [=] { return Heap{allocator, size}; }));
    }
    return all;
} // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of std::function

// A race of its own: two contestants on one allocator would share, and scatter, its free lists.
std::vector<Contestant> hooked_heaps_for(const Workload &workload) {
    std::vector<Contestant> all;
    for (Allocator allocator : allocators()) {
        Heap heap{allocator, workload.size};
        all.push_back(contestant(workload, [heap] { return HookedHeap{heap}; }));
    }
    return all;
}

} // namespace

void bench_objects(const std::vector<Workload> &workloads) {
    print_heading("get + release, ns",
                  {"weir", "KeepN", "Keep64", "handles", "2 hooks", "batches", "by type", "Boost",
                   "glibc", "mimalloc", "tcmalloc", "jemalloc", "+2 hooks"});
    std::array<Ratios, boost_pool> over_heaps;
    Ratios in_cache;
    Ratios over_boost;
    Ratios batches_over_boost;
    for (const Workload &workload : workloads) {
        std::vector<double> ns = race(contestants_for(workload));
        double best = *std::min_element(ns.begin() + heaps, ns.end());
        ns.push_back(std::ranges::min(race(hooked_heaps_for(workload))));
        print_row(workload.name, ns);
        for (size_t column = 0; column < over_heaps.size(); column++) {
            over_heaps[column].add(workload.name,
                                   (column == hooks ? ns.back() : best) / ns[column]);
        }
        if (workload.shape != Workload::churn || workload.live < 1'000'000 || workload.group > 1) {
            in_cache.add(workload.name, best / ns[plain]);
        }
        over_boost.add(workload.name, ns[boost_pool] / ns[plain]);
        batches_over_boost.add(workload.name, ns[boost_pool] / ns[batches]);
    }
    over_heaps[plain].print_mean("over the best allocator", 2.4);
    in_cache.print_worst("over the best allocator", 1.5);
    over_boost.print_mean("over Boost.Pool", 1.0);
    batches_over_boost.print_mean("in batches, over Boost.Pool", 1.1);
    over_heaps[keep_all].print_mean("KeepN that holds the peak, over the best allocator", 1.9);
    over_heaps[keep_few].print_mean("KeepN of 64, over the best allocator", 1.9);
    over_heaps[handles].print_mean("with handles, over the best allocator", 1.4);
    over_heaps[hooks].print_mean("with two hooks, over the best allocator", 1.3);
    over_heaps[by_type].print_mean("by type, over the best allocator", 0);
}
