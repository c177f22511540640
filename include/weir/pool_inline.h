// The inline half of pool.h. Nothing named weir_impl_ is for users, and it changes with each minor
// version. docs/architecture.md explains the layout.
#ifndef WEIR_POOL_INLINE_H
#define WEIR_POOL_INLINE_H

#ifndef WEIR_POOL_H
#error "include weir/pool.h instead"
#endif

#include "memory_inline.h"

WEIR_BEGIN_DECLS

// Sits just before each object. An overrun of the one before meets the tag first, so a sound tag
// vouches for the generation.
typedef struct weir_impl_header {
    uint32_t tag;        // odd if the object is live
    uint32_t generation; // of the last handle that was issued for this slot
} weir_impl_header;

// What may be added to a live tag. These are in its last byte, so a short overrun forges none.
#define WEIR_IMPL_IN_HOOK ((uint32_t)1 << 31) // a get or release hook has the object
#define WEIR_IMPL_ADDRESS_HANDLE                                                                   \
    ((uint32_t)1 << 30)                           // its lease has a handle that holds its address
#define WEIR_IMPL_SLAB_HANDLE ((uint32_t)1 << 29) // ... or one that holds its slab's number

// No object needs more alignment than divides its size. The default is max_align_t's unless that
// would make the slot larger for nothing.
#define WEIR_IMPL_ALIGNMENT(size, alignment)                                                       \
    ((size_t)(alignment) == 0 && (size_t)(size) % WEIR_IMPL_MAX_ALIGN <= 8 ? WEIR_IMPL_MAX_ALIGN   \
     : (size_t)(alignment) < 8                                             ? (size_t)8             \
                                                                           : (size_t)(alignment))
#define WEIR_IMPL_STRIDE(size, alignment)                                                          \
    (((size_t)(size) + sizeof(weir_impl_header) + WEIR_IMPL_ALIGNMENT(size, alignment) - 1) &      \
     ~(WEIR_IMPL_ALIGNMENT(size, alignment) - 1))
#define WEIR_IMPL_BUFFER_BASE (256 + 96 * sizeof(void *))
#define WEIR_IMPL_BUFFER_PER_OBJECT (sizeof(void *) + 1)

// The start of every weir_pool. Whatever inline code must not do (reach a new peak, overfill a
// KeepN stack, lend a poisoned object) is ruled out by narrowing its limits, not by flags.
//
// A pool lies below its slabs where it can, and each reach counts bytes from the pool's own
// address. So a release loads neither a base nor a key, which is worth a fifth of its time.
typedef struct weir_impl_pool {
    void **top;         // of the idle stack
    void **plain_floor; // a get with no hook may pop while top is above this
    size_t plain_reach; // an object within this may be pushed, with no hook and no ceiling

    const weir_impl_map *plain_frames; // the same for one whose header is listed here; or NULL

    size_t reach;                // an address within this has a header that can be read
    const weir_impl_map *frames; // so does one whose header is listed here
    void **floor;
    void **ceiling; // a release may push while top is below this

    size_t handle_reach;     // a handle may hold an address within this
    size_t new_handle_reach; // the handle of an object within this does

    // Each is NULL, the only hook on its side, or a function that runs both levels.
    weir_hook *on_get;
    void *on_get_user;
    weir_checked_hook *on_release;
    void *on_release_user;

    size_t slabs_freed; // tells an iterator that its pointers may dangle
} weir_impl_pool;

struct weir_pool_iter {
    weir_pool *pool;
    uint64_t bits;        // candidates left among the 64 slots at `base`
    const uint64_t *word; // the marks that follow
    const uint64_t *end;
    uintptr_t base;
    uintptr_t visited; // the last address looked at
    uintptr_t last;    // every slot up to here is a candidate too, and comes first
    size_t stride;
    size_t slabs_freed;
};

// Stands in for a NULL pool, and lets nothing through. A compiler can hoist that choice out of a
// loop, as it cannot a branch.
extern WEIR_API const weir_impl_pool weir_impl_no_pool;

WEIR_API void *weir_impl_pool_get(weir_pool *pool);
WEIR_API weir_status weir_impl_pool_release(weir_pool *pool, void *object);
// Keeps or destroys an object whose release hooks have run.
WEIR_API void weir_impl_pool_keep(weir_pool *pool, void *object);
// The handle of a live object.
WEIR_API weir_handle weir_impl_pool_issue_handle(weir_pool *pool, void *object);
WEIR_API void *weir_impl_pool_resolve(const weir_pool *pool, weir_handle handle);
WEIR_API weir_status weir_impl_pool_release_handle(weir_pool *pool, weir_handle handle);
// An iterator over what lies above `after`. Its pool is NULL when nothing does.
WEIR_API weir_pool_iter weir_impl_pool_seek(weir_pool *pool, uintptr_t after);
// The first run above `after`. Its count is 0 when there is none.
WEIR_API weir_pool_run weir_impl_pool_run_after(weir_pool *pool, uintptr_t after);

WEIR_INLINE weir_pool *weir_impl_or_no_pool(const weir_pool *pool) {
    return (weir_pool *)(pool ? (const void *)pool : (const void *)&weir_impl_no_pool);
}

WEIR_INLINE weir_impl_pool *weir_impl_fast(const weir_pool *pool) {
    return (weir_impl_pool *)(void *)pool;
}

// By way of an integer, or compilers warn about pointers that an earlier test has ruled out.
WEIR_INLINE weir_impl_header *weir_impl_header_of(const void *object) {
    return (weir_impl_header *)((uintptr_t)object - sizeof(weir_impl_header));
}

WEIR_INLINE size_t weir_impl_offset_of(const weir_impl_pool *fast, const void *pointer) {
    return (uintptr_t)pointer - (uintptr_t)fast;
}

// The constant is odd. Its last byte keeps live tags far from idle ones where addresses are small.
WEIR_INLINE uint32_t weir_impl_key(const weir_impl_pool *fast) {
    return (uint32_t)(uintptr_t)fast + UINT32_C(0x11000001);
}

// Depends on the address and the pool, so neither a copy of a header nor another pool's passes.
WEIR_INLINE uint32_t weir_impl_live_tag(uint32_t key, const void *object) {
    return (uint32_t)(uintptr_t)object + key;
}

// The header can be read, but `pointer` may be anything.
WEIR_INLINE bool weir_impl_has_live_tag(uint32_t key, const void *pointer) {
    return WEIR_LIKELY(weir_impl_read32((uintptr_t)pointer - sizeof(weir_impl_header)) ==
                       weir_impl_live_tag(key, pointer));
}

// Whether `pointer` is live, with no handle and in no hook. False leaves the question open.
WEIR_INLINE bool weir_impl_is_plainly_live(const weir_impl_pool *fast, const void *pointer) {
    return (WEIR_LIKELY(weir_impl_offset_of(fast, pointer) < fast->reach) ||
            (fast->frames &&
             weir_impl_is_listed(fast->frames, (uintptr_t)pointer - sizeof(weir_impl_header)))) &&
           weir_impl_has_live_tag(weir_impl_key(fast), pointer);
}

// An idle object's tag says where its entry is, so that it can be checked and removed in O(1).
WEIR_INLINE uint32_t weir_impl_idle_tag(void *const *entry) {
    return (uint32_t)((uintptr_t)entry * (8 / sizeof(void *)));
}

WEIR_INLINE void weir_impl_store_idle(void **entry, void *object) {
    weir_impl_header_of(object)->tag = weir_impl_idle_tag(entry);
    *entry = object;
}

WEIR_INLINE void weir_impl_push(weir_impl_pool *fast, void *object) {
    void **top = fast->top;
    weir_impl_store_idle(top, object);
    fast->top = top + 1;
}

// Whether the stack's top is above `floor`, and its object's header is sound.
WEIR_INLINE bool weir_impl_may_pop(const weir_impl_pool *fast, void **floor) {
    return WEIR_LIKELY(fast->top > floor) && WEIR_LIKELY(weir_impl_header_of(fast->top[-1])->tag ==
                                                         weir_impl_idle_tag(fast->top - 1));
}

WEIR_INLINE void *weir_impl_pop(weir_impl_pool *fast, uint32_t flags) {
    void **top = fast->top - 1;
    void *object = *top;
    WEIR_ASSUME(object != NULL);
    weir_impl_header_of(object)->tag = weir_impl_live_tag(weir_impl_key(fast), object) + flags;
    fast->top = top;
    return object;
}

// The whole of a release that has no hook and no ceiling. False, with nothing done, for any other.
WEIR_INLINE bool weir_impl_release_plainly(weir_impl_pool *fast, void *object) {
    if (WEIR_LIKELY(weir_impl_offset_of(fast, object) < fast->plain_reach) &&
        weir_impl_has_live_tag(weir_impl_key(fast), object)) {
        weir_impl_push(fast, object);
        return true;
    }
    return false;
}

// The same for memory from an allocator, if the first look in the map finds its frame.
WEIR_INLINE bool weir_impl_release_listed(weir_impl_pool *fast, void *object) {
    const weir_impl_map *frames = fast->plain_frames;
    uintptr_t frame = (uintptr_t)weir_impl_header_of(object) / WEIR_IMPL_FRAME;
    if (frames && WEIR_LIKELY((uintptr_t)object % 8 == 0) && WEIR_LIKELY(frame) &&
        WEIR_LIKELY(frames->entries[weir_impl_map_start(frames, frame)].key == frame) &&
        weir_impl_has_live_tag(weir_impl_key(fast), object)) {
        weir_impl_push(fast, object);
        return true;
    }
    return false;
}

// `object` is marked WEIR_IMPL_IN_HOOK.
WEIR_INLINE void weir_impl_run_on_get(const weir_impl_pool *fast, void *object) {
    fast->on_get(object, fast->on_get_user);
    weir_impl_header_of(object)->tag -= WEIR_IMPL_IN_HOOK;
}

// Releases an object that is known to be live and in no hook. `on_release` does what the pool's own
// does, and is a parameter so that a constant one can be inlined.
WEIR_INLINE weir_status weir_impl_end_lease(weir_pool *pool, void *object,
                                            weir_checked_hook *on_release) {
    weir_impl_pool *fast = weir_impl_fast(pool);
    if (on_release) {
        weir_impl_header_of(object)->tag += WEIR_IMPL_IN_HOOK;
        if (WEIR_UNLIKELY(!on_release(object, fast->on_release_user))) {
            weir_impl_header_of(object)->tag -= WEIR_IMPL_IN_HOOK;
            return WEIR_ERR_REFUSED;
        }
    }
    if (WEIR_LIKELY(fast->top < fast->ceiling)) {
        weir_impl_push(fast, object);
    } else {
        weir_impl_pool_keep(pool, object);
    }
    return WEIR_OK;
}

// weir_pool_release, without the plain case. `pool` is not NULL.
WEIR_INLINE weir_status weir_impl_release_with(weir_pool *pool, void *object,
                                               weir_checked_hook *on_release) {
    return weir_impl_is_plainly_live(weir_impl_fast(pool), object)
               ? weir_impl_end_lease(pool, object, on_release)
               : weir_impl_pool_release(pool, object);
}

// A handle is a generation and a place, of 32 bits each. A place below 2^31 is an address, in steps
// of 8 bytes from the pool.
WEIR_INLINE weir_handle weir_impl_handle(uint32_t generation, size_t place) {
    weir_handle handle = {generation * ((uint64_t)1 << 32) | place};
    return handle;
}

// The object of a current handle that holds an address, if no hook has it. NULL leaves the question
// open.
WEIR_INLINE void *weir_impl_object_of_handle(const weir_impl_pool *fast, weir_handle handle) {
    uint64_t offset = (uint64_t)(uint32_t)handle.bits * 8;
    if (WEIR_LIKELY(offset < fast->handle_reach)) {
        void *object = (void *)((uintptr_t)fast + (uintptr_t)offset);
        WEIR_ASSUME(object != NULL);
        if (weir_impl_has_live_tag(weir_impl_key(fast) + WEIR_IMPL_ADDRESS_HANDLE, object) &&
            WEIR_LIKELY(weir_impl_header_of(object)->generation == handle.bits >> 32)) {
            return object;
        }
    }
    return NULL;
}

WEIR_INLINE void *weir_pool_get(weir_pool *pool) {
    pool = weir_impl_or_no_pool(pool);
    weir_impl_pool *fast = weir_impl_fast(pool);
    if (weir_impl_may_pop(fast, fast->plain_floor)) {
        return weir_impl_pop(fast, 0);
    }
    if (weir_impl_may_pop(fast, fast->floor)) {
        void *object = weir_impl_pop(fast, WEIR_IMPL_IN_HOOK);
        weir_impl_run_on_get(fast, object);
        return object;
    }
    return weir_impl_pool_get(pool);
}

WEIR_INLINE weir_status weir_pool_release(weir_pool *pool, void *object) {
    pool = weir_impl_or_no_pool(pool);
    weir_impl_pool *fast = weir_impl_fast(pool);
    return WEIR_LIKELY(weir_impl_release_plainly(fast, object)) ||
                   weir_impl_release_listed(fast, object)
               ? WEIR_OK
               : weir_impl_release_with(pool, object, fast->on_release);
}

// A slot's last generation is issued out of line, where its retirement is arranged.
WEIR_INLINE void *weir_pool_get_with_handle(weir_pool *pool, weir_handle *handle) {
    pool = weir_impl_or_no_pool(pool);
    weir_impl_pool *fast = weir_impl_fast(pool);
    if (weir_impl_may_pop(fast, fast->plain_floor)) {
        size_t offset = weir_impl_offset_of(fast, fast->top[-1]);
        uint32_t generation = weir_impl_header_of(fast->top[-1])->generation;
        if (WEIR_LIKELY(offset < fast->new_handle_reach) &&
            WEIR_LIKELY(generation < UINT32_MAX - 1)) {
            void *object = weir_impl_pop(fast, WEIR_IMPL_ADDRESS_HANDLE);
            weir_impl_header_of(object)->generation = generation + 1;
            *handle = weir_impl_handle(generation + 1, offset / 8);
            return object;
        }
    }
    void *object = weir_pool_get(pool);
    *handle = object ? weir_impl_pool_issue_handle(pool, object) : weir_impl_handle(0, 0);
    return object;
}

WEIR_INLINE void *weir_pool_resolve(const weir_pool *pool, weir_handle handle) {
    pool = weir_impl_or_no_pool(pool);
    void *object = weir_impl_object_of_handle(weir_impl_fast(pool), handle);
    return WEIR_LIKELY(object) ? object : weir_impl_pool_resolve(pool, handle);
}

WEIR_INLINE weir_status weir_pool_release_handle(weir_pool *pool, weir_handle handle) {
    pool = weir_impl_or_no_pool(pool);
    weir_impl_pool *fast = weir_impl_fast(pool);
    void *object = weir_impl_object_of_handle(fast, handle);
    if (WEIR_UNLIKELY(!object || !fast->plain_reach)) {
        return weir_impl_pool_release_handle(pool, handle);
    }
    weir_impl_push(fast, object);
    return WEIR_OK;
}

WEIR_INLINE weir_pool_iter weir_pool_iterate(weir_pool *pool) {
    return weir_impl_pool_seek(pool, 0);
}

// The iterator is replaced by value, never passed by address, so that it can live in registers.
WEIR_INLINE void *weir_pool_next(weir_pool_iter *it) {
    while (WEIR_LIKELY(it->pool)) {
        bool intact = it->slabs_freed == weir_impl_fast(it->pool)->slabs_freed;
        if (WEIR_LIKELY(intact) && WEIR_LIKELY(it->visited < it->last)) {
            it->visited += it->stride;
        } else if (WEIR_LIKELY(intact && it->bits)) {
            it->visited = it->base + weir_impl_lowest_bit(it->bits) * it->stride;
            it->bits &= it->bits - 1;
        } else if (WEIR_LIKELY(intact && it->word != it->end)) {
            it->bits = *it->word++;
            it->base += 64 * it->stride;
            continue;
        } else {
            *it = weir_impl_pool_seek(it->pool, it->visited);
            continue;
        }
        void *object = (void *)it->visited;
        WEIR_ASSUME(object != NULL);
        if (WEIR_LIKELY(weir_impl_header_of(object)->tag & 1)) {
            return object;
        }
    }
    return NULL;
}

WEIR_INLINE void *weir_pool_run_at(const weir_pool_run *run, size_t index) {
    return (char *)run->first + index * run->stride;
}

WEIR_INLINE bool weir_pool_next_run(weir_pool_iter *it, weir_pool_run *run) {
    const weir_pool_run found = weir_impl_pool_run_after(it->pool, it->visited);
    *run = found;
    if (!found.count) {
        it->pool = NULL;
        return false;
    }
    it->visited = (uintptr_t)weir_pool_run_at(&found, found.count - 1);
    it->bits = it->last = 0;
    it->word = it->end;
    return true;
}

WEIR_END_DECLS

#endif
