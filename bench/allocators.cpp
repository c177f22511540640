#include "allocators.hpp"

#include "harness.hpp"

#include <dlfcn.h>

namespace {

Allocator load(const char *library, const char *allocate, const char *free) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_NOLOAD);
    require(handle, "an allocator's library is not loaded");
    Allocator allocator{reinterpret_cast<void *(*)(size_t)>(dlsym(handle, allocate)),
                        reinterpret_cast<void (*)(void *)>(dlsym(handle, free))};
    require(allocator.allocate && allocator.free, "an allocator lacks malloc or free");
    return allocator;
}

} // namespace

const std::array<Allocator, 4> &allocators() {
    static const std::array<Allocator, 4> all{
        load("libc.so.6", "malloc", "free"), load(MIMALLOC_PATH, "mi_malloc", "mi_free"),
        load(TCMALLOC_PATH, "tc_malloc", "tc_free"), load(JEMALLOC_PATH, "malloc", "free")};
    require(reinterpret_cast<void *>(all[0].allocate) == dlsym(RTLD_DEFAULT, "malloc"),
            "a peer has replaced malloc");
    return all;
}
