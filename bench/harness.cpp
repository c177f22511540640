#include "harness.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

constexpr size_t rounds = 9;

// The first pass refills the caches and predictors that the last contestant used.
double time_pass(const Pass &pass) {
    pass();
    auto start = std::chrono::steady_clock::now();
    size_t operations = pass();
    std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
    return elapsed.count() / static_cast<double>(operations);
}

[[noreturn]] void race_and_exit(const std::vector<Contestant> &contestants, double *medians) {
    std::vector<Pass> passes;
    passes.reserve(contestants.size());
    for (const Contestant &contestant : contestants) {
        passes.push_back(contestant ? contestant() : Pass{});
    }
    std::vector<std::vector<double>> times(passes.size());
    for (size_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < passes.size(); i++) {
            times[i].push_back(passes[i] ? time_pass(passes[i]) : 0);
        }
    }
    for (size_t i = 0; i < passes.size(); i++) {
        std::sort(times[i].begin(), times[i].end());
        medians[i] = passes[i] ? times[i][rounds / 2] : NAN;
    }
    _exit(0);
}

} // namespace

void fail(const std::string &what) {
    (void)std::fflush(stdout);
    (void)std::fprintf(stderr, "bench: %s\n", what.c_str());
    _exit(1);
}

std::vector<double> race(const std::vector<Contestant> &contestants) {
    size_t bytes = contestants.size() * sizeof(double);
    void *shared = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(shared != MAP_FAILED, "mmap failed");
    auto *medians = static_cast<double *>(shared);
    (void)std::fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        race_and_exit(contestants, medians);
    }
    int status = -1;
    require(child > 0 && waitpid(child, &status, 0) == child && status == 0, "a race failed");
    std::vector<double> result(medians, medians + contestants.size());
    munmap(shared, bytes);
    return result;
}

void print_heading(const std::string &title, const std::vector<std::string> &columns) {
    std::printf("\n%-34s", title.c_str());
    for (const std::string &column : columns) {
        std::printf("%9s", column.c_str());
    }
    std::printf("\n");
}

void print_row(const std::string &label, const std::vector<double> &values) {
    std::printf("  %-32s", label.c_str());
    for (double value : values) {
        if (std::isnan(value)) {
            std::printf("%9s", "-");
        } else {
            std::printf(value < 1000 ? "%9.2f" : "%9.0f", value);
        }
    }
    std::printf("\n");
}

void print_verdict(const std::string &label, double value, const std::string &unit, double goal,
                   bool met) {
    std::printf("= %-72s%8.2f%s", label.c_str(), value, unit.c_str());
    if (goal > 0 || !met) {
        std::printf("  (goal %g: %s)", goal, met ? "met" : "MISSED");
    }
    std::printf("\n");
}

void Ratios::add(const std::string &workload, double ratio) {
    if (!std::isnan(ratio)) {
        ratios_.emplace_back(ratio, workload);
    }
}

void Ratios::print_mean(const std::string &label, double goal) const {
    if (ratios_.empty()) {
        return;
    }
    double logs = 0;
    for (const auto &[ratio, workload] : ratios_) {
        logs += std::log(ratio);
    }
    double mean = std::exp(logs / static_cast<double>(ratios_.size()));
    print_verdict(label + ", geometric mean", mean, "x", goal, mean >= goal);
}

void Ratios::print_worst(const std::string &label, double goal) const {
    if (ratios_.empty()) {
        return;
    }
    const auto &[ratio, workload] = *std::min_element(ratios_.begin(), ratios_.end());
    print_verdict(label + ", worst: " + workload, ratio, "x", goal, ratio >= goal);
}
