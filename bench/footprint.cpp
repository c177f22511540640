// What a pool takes from its allocator, beyond the objects themselves.
#include "harness.hpp"
#include "suites.hpp"

#include <weir/weir.h>

#include <algorithm>

namespace {

constexpr size_t alignment = 8;

// The pool's counts once it has lent `count` objects, one by one.
weir_pool_counts counts_after(size_t size, size_t count) {
    weir_pool_desc desc{};
    desc.object_size = size;
    desc.alignment = alignment;
    weir_pool *pool = nullptr;
    require(weir_pool_create(&desc, &pool) == WEIR_OK, "no pool");
    for (size_t i = 0; i < count; i++) {
        require(weir_pool_get(pool), "out of memory");
    }
    weir_pool_counts counts = weir_pool_get_counts(pool);
    weir_pool_release_all(pool);
    weir_pool_destroy(pool);
    return counts;
}

} // namespace

void bench_footprint() {
    print_heading("bookkeeping, bytes a slot", {"1K", "10K", "100K", "1M", "10: all"});
    double worst = 0;
    double worst_small_pool = 0;
    for (size_t size : {8U, 64U, 256U, 1024U}) {
        std::vector<double> row;
        for (size_t count : {1000U, 10'000U, 100'000U, 1'000'000U}) {
            weir_pool_counts counts = counts_after(size, count);
            row.push_back(double(counts.bytes) / double(counts.capacity) - double(size));
        }
        worst = std::max(worst, std::ranges::max(row));
        row.push_back(double(counts_after(size, 10).bytes));
        worst_small_pool = std::max(worst_small_pool, size <= 256 ? row.back() : 0);
        print_row(std::to_string(size) + " B objects", row);
    }
    print_verdict("bookkeeping, worst", worst, " B", 24, worst <= 24);
    print_verdict("a pool of ten objects of up to 256 B, worst", worst_small_pool, " B", 4096,
                  worst_small_pool < 4096);
}
