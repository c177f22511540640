// A lock that is biased to one thread. Most instances only ever meet the thread that made them,
// so that one takes it with plain stores. The first other thread ends this bias for good.
#ifndef WR_DEBUG_BIASED_LOCK_H
#define WR_DEBUG_BIASED_LOCK_H

#include "core/atomic.h"
#include "core/process.h"

// Any number of locks can share one.
typedef struct wr_lock_bias {
    uintptr_t thread;
    wr_word ending; // 0 until another thread has come
} wr_lock_bias;

// Zeroed, it is free.
typedef struct wr_biased_lock {
    wr_word biased;
    wr_word unbiased;
    wr_word *held; // one of those
} wr_biased_lock;

// For the calling thread, if `is_wanted` and the system can end a bias.
void wr_lock_bias_init(wr_lock_bias *bias, bool is_wanted);

uintptr_t wr_biased_lock_try_unbiased(wr_biased_lock *lock, wr_lock_bias *bias, uintptr_t value);

// Takes it with a `value` that is not 0, and returns 0. If it is held, returns the holder's value.
static inline uintptr_t wr_biased_lock_try(wr_biased_lock *lock, wr_lock_bias *bias,
                                           uintptr_t value) {
    if (WEIR_LIKELY(bias->thread == wr_process_thread()) &&
        WEIR_LIKELY(!(wr_word_load(&bias->ending) | wr_word_load(&lock->biased)))) {
        wr_word_store(&lock->biased, value);
        wr_compiler_fence(); // the thread that ends the bias pays for the processor's
        if (WEIR_LIKELY(!wr_word_load(&bias->ending))) {
            lock->held = &lock->biased;
            return 0;
        }
        wr_word_store(&lock->biased, 0);
    }
    return wr_biased_lock_try_unbiased(lock, bias, value);
}

static inline void wr_biased_lock_release(wr_biased_lock *lock) {
    wr_word_store(lock->held, 0);
}

// Waits until it can be taken with `value`. A holder with any other value is taken to have gone.
void wr_biased_lock_wait(wr_biased_lock *lock, wr_lock_bias *bias, uintptr_t value);

#endif
