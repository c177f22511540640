// Plays seeded programs on libweir, and holds the advisor's curves equal to its replay, and to what
// the same program really rebuilds under each policy.
#include "run.h"

#include "advice/curves.h"
#include "advice/replay.h"
#include "evidence/trace.h"

#include <math.h>

enum {
    PAGE,  // owns rows, which come and go, and a badge that stays attached
    TOAST, // owns nothing
    FREE,  // a page's child under its own policy
    ROW,
    BADGE,
    KINDS,
    SLOTS = 5,
    MOST_ROWS = 6,
};

typedef struct Page {
    weir_child_pool rows;
    weir_child_pool free;
    weir_element row_leases[MOST_ROWS];
} Page;

typedef struct Game {
    weir_runtime *runtime;
    weir_source *sources[KINDS];
    weir_element open[2][SLOTS];
    size_t builds;
} Game;

static Game game;
static weir_child_mode free_mode = WEIR_USE_CHILD_POLICY;
static const char *const names[KINDS] = {"Page", "Toast", "Free", "Row", "Badge"};

static weir_child_pool pool_of(weir_instance owner, size_t kind, weir_child_mode mode) {
    weir_child_pool pool;
    weir_child_pool_desc desc = {
        .source = game.sources[kind], .owner = owner, .mode = mode, .stay_attached = kind == BADGE};
    assert_ok(weir_child_pool_create(&desc, &pool));
    return pool;
}

static void *instantiate(const weir_build *build, void *user) {
    Page *page = calloc(1, sizeof *page);
    weir_element badge;
    game.builds++;
    host.now_ns += 1000 * (1 + (uintptr_t)user);
    if ((uintptr_t)user == PAGE) {
        page->rows = pool_of(build->instance, ROW, WEIR_DESTROY_WITH_OWNER);
        page->free = pool_of(build->instance, FREE, free_mode);
        assert_ok(weir_child_pool_request(pool_of(build->instance, BADGE, WEIR_DESTROY_WITH_OWNER),
                                          NULL, &badge));
    }
    return page;
}

static weir_size measure(void *object, void *user) {
    return (weir_size){.bytes = 1000 >> (uintptr_t)user};
}

static void destroy(void *object, void *user) {
    free(object);
}

static void toggle_row(Page *page) {
    weir_element *row = &page->row_leases[random_below(MOST_ROWS)];
    weir_element other;
    if (!random_below(4)) {
        assert_ok(weir_child_pool_request(page->free, NULL, &other));
    } else if (weir_element_object(*row)) {
        assert_ok(weir_element_recover(*row));
    } else {
        assert_ok(weir_child_pool_request(page->rows, NULL, row));
    }
}

// Not every action is followed by a tick, so some elements are asked for while others are pending.
static void act(void) {
    size_t kind = random_below(2);
    weir_element *element = &game.open[kind][random_below(SLOTS)];
    Page *page = weir_element_object(*element);
    if (!page) {
        assert_ok(weir_source_request(game.sources[kind], NULL, element));
    } else if (kind == PAGE && free_mode == WEIR_RETURN_TO_GLOBAL_POOL && !random_below(12)) {
        weir_instance instance = weir_element_instance(*element);
        assert_ok(weir_child_pool_destroy(page->free));
        page->free = pool_of(instance, FREE, free_mode);
    } else if (kind == PAGE && random_below(4)) {
        toggle_row(page);
    } else {
        assert_ok(weir_element_recover(*element));
    }
    host.now_ns += 1000000 * (1 + random_below(9));
    if (random_below(3)) {
        assert_ok(weir_runtime_tick(game.runtime, WEIR_NO_LIMIT));
    }
}

// Returns how many elements were built.
static size_t play(uint64_t seed, size_t limited, int64_t keeps, const char *trace) {
    weir_recorder *recorder = NULL;
    game = (Game){0};
    random_seed(seed);
    assert_ok(weir_runtime_create(&(weir_runtime_desc){.env = test_env()}, &game.runtime));
    for (uintptr_t kind = 0; kind < KINDS; kind++) {
        weir_source_desc desc = {.name = names[kind],
                                 .instantiate = instantiate,
                                 .measure = measure,
                                 .destroy = destroy,
                                 .user = (void *)kind};
        if (kind == limited) {
            desc.policy =
                (weir_policy){(weir_policy_kind)policy_that_keeps(keeps), (uint32_t)keeps};
        }
        assert_ok(weir_source_create(game.runtime, &desc, &game.sources[kind]));
    }
    if (trace) {
        weir_recorder_desc desc = {
            .output.path = trace, .runtime = game.runtime, .env = test_env()};
        assert_ok(weir_recorder_create(&desc, &recorder));
    }
    for (int i = 0; i < 600; i++) {
        act();
    }
    for (size_t i = 0; i < (size_t)2 * SLOTS; i++) {
        weir_element open = game.open[i / SLOTS][i % SLOTS];
        if (weir_element_object(open)) {
            assert_ok(weir_element_recover(open));
        }
    }
    assert_ok(weir_runtime_destroy(game.runtime));
    assert_ok(weir_recorder_destroy(recorder));
    return game.builds;
}

static void assert_close(double actual, double expected) {
    if (fabs(actual - expected) > 1e-6 * (1 + fabs(expected))) {
        fail_msg("%.9g != %.9g", actual, expected);
    }
}

static Outcome replay_with(const Recording *recording, size_t limited, int64_t keeps) {
    int64_t all[KINDS] = {0};
    all[limited] = keeps;
    return replay(recording, &(ReplayOptions){.keeps = all}).outcome;
}

// With every other source keeping nothing, all that is idle is this one's.
static void assert_equal_to_replay(const Recording *recording, size_t kind, int64_t keeps) {
    Outcome expected = *outcome_at(&recording->sources.items[kind], keeps);
    Outcome actual = replay_with(recording, kind, keeps);
    for (size_t other = 0; other < KINDS; other++) {
        const Outcome *none = outcome_at(&recording->sources.items[other], 0);
        expected.rebuilds += other == kind ? 0 : none->rebuilds;
        expected.rebuild_ms += other == kind ? 0 : none->rebuild_ms;
    }
    assert_close(actual.rebuilds, expected.rebuilds);
    assert_close(actual.rebuild_ms, expected.rebuild_ms);
    assert_close(actual.retained_bytes, expected.retained_bytes);
    assert_close(actual.mean_bytes, expected.mean_bytes);
}

static void every_point_equals_replay_and_the_real_program(void **state) {
    size_t points = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        Recording recording = {0};
        size_t needed = play(seed, KINDS, 0, NULL);
        // What is recorded must not depend on the policies that it was recorded under.
        play(seed, seed % KINDS, (int64_t)seed % 3, "trace");
        assert_null(read_trace(&scratch, "trace", &recording).cause);
        draw_curves(&scratch, &recording);
        assert_int_equal(recording.sources.items[PAGE].child_kinds.count, 2);
        for (size_t kind = PAGE; kind <= FREE; kind++) {
            EACH(point, &recording.sources.items[kind].curve) {
                size_t built = play(seed, kind, point->keeps, NULL);
                assert_equal_to_replay(&recording, kind, point->keeps);
                assert_close(point->outcome.rebuilds, (double)(MAX(built, needed) - needed));
                points += point->outcome.rebuilds > 0;
            }
        }
        spool_free(&recording.steps);
    }
    assert_true(points > 100);
}

static void children_that_outlive_their_pool_equal_replay_and_the_real_program(void **state) {
    free_mode = WEIR_RETURN_TO_GLOBAL_POOL;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        Recording recording = {0};
        size_t needed = play(seed, KINDS, 0, NULL);
        play(seed, FREE, (int64_t)seed % 3, "trace");
        assert_null(read_trace(&scratch, "trace", &recording).cause);
        draw_curves(&scratch, &recording);
        const Source *child = &recording.sources.items[FREE];
        assert_true(outcome_at(child, 0)->retained_bytes > 0);
        assert_true(outcome_at(child, 0)->rebuilds > 0);
        EACH(point, &child->curve) {
            assert_equal_to_replay(&recording, FREE, point->keeps);
            assert_close(point->outcome.rebuilds,
                         (double)(play(seed, FREE, point->keeps, NULL) - needed));
        }
        spool_free(&recording.steps);
    }
    free_mode = WEIR_USE_CHILD_POLICY;
}

static void several_runs_and_prewarming_equal_replay(void **state) {
    Recording recording = {0};
    play(1, KINDS, 0, "first");
    play(2, KINDS, 0, "second");
    assert_int_equal(shell("sed -i "
                           "'/\"source\",\"name\":\"Badge\"/{p;s/source/queued/;s/Badge/Page/p;s/"
                           "Page/Toast/p}' second"),
                     0);
    assert_null(read_trace(&scratch, "first", &recording).cause);
    assert_null(read_trace(&scratch, "second", &recording).cause);
    draw_curves(&scratch, &recording);
    assert_int_equal(recording.sources.count, KINDS);
    for (int64_t keeps = 0; keeps <= SLOTS + 3; keeps++) {
        assert_equal_to_replay(&recording, PAGE, keeps);
        assert_equal_to_replay(&recording, TOAST, keeps);
    }
    spool_free(&recording.steps);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_point_equals_replay_and_the_real_program),
        TEST(children_that_outlive_their_pool_equal_replay_and_the_real_program),
        TEST(several_runs_and_prewarming_equal_replay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
