// Two threads on one concurrent pool, against the same two on each allocator. Every contestant
// writes to each object that it gets, and reads it before release.
#include "allocators.hpp"
#include "harness.hpp"
#include "lenders.hpp"
#include "suites.hpp"

#include <weir/weir.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <memory>
#include <sched.h>
#include <thread>

namespace {

constexpr size_t objects_per_pass = 1 << 17;
constexpr size_t line = 128; // two cache lines, which some processors fetch together

std::vector<size_t> allowed_cores() {
    cpu_set_t allowed;
    require(sched_getaffinity(0, sizeof allowed, &allowed) == 0, "no affinity");
    std::vector<size_t> cores;
    for (size_t core = 0; core < CPU_SETSIZE; core++) {
        if (CPU_ISSET(core, &allowed)) {
            cores.push_back(core);
        }
    }
    return cores;
}

void run_on_core(size_t core) {
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(core, &only);
    require(sched_setaffinity(0, sizeof only, &only) == 0, "cannot bind a thread to a core");
}

// The second thread. It lasts for the whole race, so its caches stay warm, and it spins between
// jobs, so no pass includes a wake-up.
class Partner {
public:
    static Partner &get() {
        static auto *partner = new Partner(allowed_cores());
        return *partner;
    }

    // Runs `work(0)` here and `work(1)` there, and waits for both.
    void together(const std::function<void(size_t)> &work) {
        job_ = &work;
        work(0);
        while (job_) {
        }
    }

private:
    explicit Partner(const std::vector<size_t> &cores) {
        run_on_core(cores[0]);
        std::thread([this, core = cores[1]] {
            for (run_on_core(core);;) {
                if (const auto *work = job_.load()) {
                    (*work)(1);
                    job_ = nullptr;
                }
            }
        }).detach();
    }

    alignas(line) std::atomic<const std::function<void(size_t)> *> job_ = nullptr;
};

// A ring from one thread to the other. Each side publishes its position once a `group`.
struct Ring {
    Ring(size_t length, size_t each) : slots(length), group(each) {}
    alignas(line) std::atomic<size_t> produced = 0;
    alignas(line) std::atomic<size_t> consumed = 0;
    alignas(line) std::vector<void *> slots; // a power of two
    size_t group;
};

template <class Lender>
__attribute__((noinline)) void produce(const Lender &shared, Ring &ring) {
    const Lender lender = shared;
    void **slots = ring.slots.data();
    const size_t length = ring.slots.size();
    for (size_t at = 0, room_to = 0; at < objects_per_pass;) {
        while (at == room_to) {
            room_to = ring.consumed.load(std::memory_order_acquire) + length;
        }
        for (size_t end = at + ring.group; at < end; at++) {
            slots[at & (length - 1)] = lender.get(at);
        }
        ring.produced.store(at, std::memory_order_release);
    }
}

template <class Lender>
__attribute__((noinline)) void consume(const Lender &shared, Ring &ring) {
    const Lender lender = shared;
    void **slots = ring.slots.data();
    const size_t length = ring.slots.size();
    for (size_t at = 0, ready_to = 0; at < objects_per_pass;) {
        while (at == ready_to) {
            ready_to = ring.produced.load(std::memory_order_acquire);
        }
        for (size_t end = at + ring.group; at < end; at++) {
            require(lender.release(slots[at & (length - 1)]) == at, "an object was lent twice");
        }
        ring.consumed.store(at, std::memory_order_release);
    }
}

struct Pipeline {
    size_t length;
    size_t group;

    template <class Lender>
    Pass operator()(Lender lender) const {
        return [lender, ring = std::make_shared<Ring>(length, group)] {
            ring->produced = ring->consumed = 0;
            Partner::get().together(
                [&](size_t side) { side ? consume(lender, *ring) : produce(lender, *ring); });
            return objects_per_pass;
        };
    }
};

// Each thread runs the whole workload on objects of its own. A figure is one thread's time.
struct SideBySide {
    const Workload &workload;

    template <class Lender>
    Pass operator()(Lender lender) const {
        std::array<Pass, 2> passes;
        Partner::get().together(
            [&](size_t side) { passes[side] = contestant(workload, [=] { return lender; })(); });
        return [passes = std::move(passes)] {
            std::array<size_t, 2> pairs{};
            Partner::get().together([&](size_t side) { pairs[side] = passes[side](); });
            return pairs[0];
        };
    }
};

// Virtual cores move between near and far physical ones, which changes every figure in a pipeline.
Pass round_trips() {
    return [turn = std::make_shared<Ring>(0, 0)] {
        constexpr size_t trips = 10'000;
        turn->produced = 0;
        Partner::get().together([&](size_t side) {
            for (size_t step = side; step < 2 * trips; step += 2) {
                while (turn->produced.load(std::memory_order_acquire) != step) {
                }
                turn->produced.store(step + 1, std::memory_order_release);
            }
        });
        return trips;
    };
}

// How much faster weir was than the best allocator.
struct Speedups {
    Ratios biased;
    Ratios unbiased;

    void print(const std::string &label, double goal) const {
        biased.print_mean(label + ", over the best allocator", goal);
        biased.print_worst(label, 0);
        unbiased.print_mean(label + " with no_bias", 0);
    }
};

template <class Scenario>
void race_on_two_threads(const std::string &name, size_t size, Scenario scenario,
                         Speedups &speedups) {
    std::vector<Contestant> all;
    for (bool no_bias : {false, true}) {
        all.emplace_back([=] { return scenario(make_shared_pool(size, no_bias)); });
    }
    all = with_allocators(
        all, [=]<class A>(A) -> Contestant { return [=] { return scenario(Heap<A>{size}); }; });
    all.emplace_back(round_trips);
    std::vector<double> ns = race(all);
    print_row(name, ns);
    ns.pop_back();
    double best = best_allocator(ns);
    speedups.biased.add(name, best / ns[0]);
    speedups.unbiased.add(name, best / ns[1]);
}

} // namespace

void bench_threads(const Options &options) {
    if (allowed_cores().size() < 2) {
        std::puts("\nThe threads suite needs two cores.");
        return;
    }
    std::vector<std::string> columns = with_allocator_names({"weir", "no_bias"});
    columns.emplace_back("ping");
    Speedups passed_on;
    print_heading("producer to consumer, ns", columns);
    for (size_t size : options.sizes) {
        for (Pipeline pipeline : {Pipeline{1024, 1}, {1024, 64}, {16384, 256}}) {
            std::string name = "ring " + std::to_string(pipeline.length) + " by " +
                               std::to_string(pipeline.group) + ", " + std::to_string(size) + " B";
            if (options.selects(name)) {
                race_on_two_threads(name, size, pipeline, passed_on);
            }
        }
    }
    Speedups local;
    print_heading("each thread for itself, ns", columns);
    for (const Workload &workload : selected_workloads(options)) {
        if (workload.live < 1'000'000) {
            race_on_two_threads(workload.name, workload.size, SideBySide{workload}, local);
        }
    }
    passed_on.print("producer to consumer", 2.5);
    local.print("thread-local churn", 1.1);
}
