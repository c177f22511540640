# A project of its own, so that it sees libweir as users do: installed.
cmake_minimum_required(VERSION 3.21)
project(weir_bench LANGUAGES C CXX)

include(../cmake/warnings.cmake)
set(CMAKE_CXX_STANDARD 20)

# GCC 12 packs plf::colony's iterator into vector registers, which halves its speed.
add_compile_options(-fno-tree-slp-vectorize)

find_package(weir REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(peers REQUIRED IMPORTED_TARGET talloc apr-1 gio-2.0)
find_library(MIMALLOC mimalloc REQUIRED)
find_library(TCMALLOC tcmalloc_minimal REQUIRED)
find_library(JEMALLOC jemalloc REQUIRED)

add_executable(bench
    allocators.cpp
    arrays.cpp
    assets.cpp
    elements.cpp
    footprint.cpp
    frames.cpp
    harness.cpp
    lifetimes.cpp
    main.cpp
    objects.cpp
    workloads.cpp)
target_compile_definitions(bench PRIVATE
    MIMALLOC_PATH="${MIMALLOC}" TCMALLOC_PATH="${TCMALLOC}" JEMALLOC_PATH="${JEMALLOC}")

# The allocators load at start-up, which gives them their fastest thread-local storage. The C and
# C++ libraries come first, so that malloc and new stay theirs.
target_link_options(bench PRIVATE LINKER:--no-as-needed -l:libc.so.6 -lstdc++)
target_link_libraries(bench PRIVATE weir::weir ZLIB::ZLIB PkgConfig::peers
    ${MIMALLOC} ${TCMALLOC} ${JEMALLOC})
