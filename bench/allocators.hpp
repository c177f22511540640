// The general allocators that weir is measured against.
#pragma once

#include <array>
#include <cstddef>

struct Allocator {
    void *(*allocate)(size_t);
    void (*free)(void *);
};

// glibc, mimalloc, tcmalloc and jemalloc. Each is called straight through these pointers, which is
// one jump fewer than a program's call to malloc.
const std::array<Allocator, 4> &allocators();

inline const Allocator &glibc() {
    return allocators()[0];
}

inline const Allocator &mimalloc() {
    return allocators()[1];
}
