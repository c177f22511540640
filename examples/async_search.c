// Two screens each start a search on a worker thread. One screen closes before its search ends.
//
// The closed screen's worker sees its token cancelled, its result is never delivered, and the
// memory that it writes to is freed only after it has stopped.
#include <weir/weir.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Screen {
    const char *name;
    uint64_t search_below;
    uint64_t primes; // written by the worker
    weir_token token;
    weir_hold hold;
    pthread_t worker;
} Screen;

static bool is_prime(uint64_t number) {
    for (uint64_t divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0) {
            return false;
        }
    }
    return true;
}

static void show_result(void *value, void *user) {
    (void)user;
    const Screen *screen = value;
    printf("%s: found %llu primes\n", screen->name, (unsigned long long)screen->primes);
}

static void *search(void *user) {
    Screen *screen = user;
    for (uint64_t n = 2; n < screen->search_below && !weir_token_is_cancelled(screen->token); n++) {
        screen->primes += is_prime(n);
    }
    weir_token_finish(screen->token,
                      (weir_result){.value = screen, .deliver = show_result, .hold = screen->hold});
    return NULL;
}

static void free_screen(void *user) {
    Screen *screen = user;
    pthread_join(screen->worker, NULL);
    printf("%s: freed\n", screen->name);
    free(screen);
}

static weir_scope open_screen(weir_lifetimes *lifetimes, const char *name, uint64_t search_below) {
    weir_scope scope;
    Screen *screen = malloc(sizeof *screen);
    if (!screen) {
        exit(1);
    }
    *screen = (Screen){.name = name, .search_below = search_below};
    if (weir_scope_create(weir_lifetimes_root(lifetimes), &scope) ||
        weir_scope_token(scope, &screen->token) || weir_scope_hold(scope, &screen->hold) ||
        pthread_create(&screen->worker, NULL, search, screen) ||
        weir_scope_add_cleanup(scope, free_screen, screen, NULL)) {
        exit(1);
    }
    return scope;
}

// The event loop sleeps on a pipe.
static void wake(void *pipe_ends) {
    if (write(((int *)pipe_ends)[1], "!", 1) != 1) {
        abort();
    }
}

static void run_until_no_holds(weir_lifetimes *lifetimes, int wake_pipe) {
    for (char byte = 0;
         weir_lifetimes_get_counts(lifetimes).holds && read(wake_pipe, &byte, 1) == 1;) {
        weir_lifetimes_drain(lifetimes, (weir_limit){.time_ns = 1000000});
    }
}

int main(void) {
    int pipe_ends[2];
    weir_lifetimes *lifetimes = NULL;
    if (pipe(pipe_ends) ||
        weir_lifetimes_create(&(weir_lifetimes_desc){.wake = wake, .wake_user = pipe_ends},
                              &lifetimes)) {
        return 1;
    }
    weir_scope endless = open_screen(lifetimes, "endless", UINT64_MAX);
    weir_scope_dispose(endless);
    puts("endless: closed");
    run_until_no_holds(lifetimes, pipe_ends[0]);

    open_screen(lifetimes, "quick", 100000);
    run_until_no_holds(lifetimes, pipe_ends[0]);
    return (int)weir_lifetimes_destroy(lifetimes);
}

// Output:
// endless: closed
// endless: freed
// quick: found 9592 primes
// quick: freed
