/* Cases that could pass for what they are not, for test_verdicts.py. */
#include "cases/current.h"
#include "cases/ownership.h"
#include "cases/verdict.h"

#include <cuterion/cuterion.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

CT_TEST(checks, none, "", CT_AXIS(A, 0, 1, 2, 3))
{
    ct_random(CT_TYPE(float), 1);
}

CT_TEST(checks, assertion, "")
{
    cr_expect(true);
}

CT_TEST(checks, comparison, "")
{
    ct_check(ct_counting(CT_TYPE(float), 4, 3), ct_counting(CT_TYPE(float), 4, 3));
}

CT_TEST(skips, on_request, "")
{
    cr_skip_test("not today");
}

CT_TEST(skips, unsupported, "")
{
    ct_skip_unsupported("there is no wgmma here");
}

CT_TEST(skips, memory, "")
{
    const char *bytes = getenv("RUNNER_BYTES");
    ct_own_memory(bytes ? strtoull(bytes, NULL, 10) : 1, 1);
    ct_pass();
}

CT_TEST(skips, after_one_on_request, "")
{
    CT_SECTION(first)
        cr_skip_test("not today");
    CT_SECTION(second)
        ct_skip_unsupported("there is no wgmma here");
}

CT_TEST(bounds, shares, "")
{
    CT_FOR_VALUES(percent, 5, 40, 12)
        ct_report_share((ct_site_){"a.c", 1}, "\"out\"", (double)percent / 100);
    ct_report_share((ct_site_){"a.c", 2}, "sum", 1);
    ct_pass();
}

CT_KERNEL(store, "store.inl", int *out, int index);

enum { WRONG_RESULT, STRAY_WRITE, CRASH, UNSUPPORTED };

static void go_wrong(const ct_axes *p)
{
    cr_expect(false, "the known failure");
    if (p->FAULT == CRASH)
        abort();
    if (p->FAULT == UNSUPPORTED)
        ct_skip_unsupported("there is no wgmma here");
    ct_launch(store, ct_grid(1, 1), ct_alloc(CT_TYPE(int), 1), p->FAULT == STRAY_WRITE);
}

#define FAULTS CT_RUNS(store), CT_AXIS(FAULT, WRONG_RESULT, STRAY_WRITE, CRASH, UNSUPPORTED)

CT_TEST(known, result, "", FAULTS, CT_KNOWN_FAILURE(1, "a wrong sum"))
{
    go_wrong(p);
}

CT_TEST(known, stray_write, "", FAULTS, CT_KNOWN_FAILURE(1, "no guard", "out of bounds|wrote past"))
{
    go_wrong(p);
}

CT_TEST(known, crash, "", FAULTS, CT_KNOWN_FAILURE(1, "it asserts", "SIGABRT"))
{
    go_wrong(p);
}

CT_TEST(races, excused, "", CT_AXIS(A, 1, 2))
{
    ct_count_excused_races((size_t)p->A);
    ct_pass();
}

static const char *capture_and_name(void)
{
    ct_capture("inner", "%d", 1);
    return NULL;
}

CT_TEST(misuse, known, "", CT_AXIS(A, 0, 1, 2), CT_KNOWN_FAILURE(1, "a wrong sum"))
{
    if (p->A == 0)
        CT_FOR_SEEDS(seed, 0) /* The line of misuse 0. */
            continue;
    cr_expect(p->A != 2, "the known failure");
    ct_capture(capture_and_name(), "%d", 1); /* The line of misuse 1 and misuse 2. */
}

CT_TEST(misuse, quoted, "")
{
    cr_assert(CT_CALL_(abs(CT_CALL_(abs(-1)))) == 2);
}

static void *fail_in_thread(void *unused)
{
    ct_misuse("from another thread");
    return unused;
}

CT_TEST(misuse, thread, "", CT_KNOWN_FAILURE(1, "a wrong sum"))
{
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, fail_in_thread, NULL), 0);
    pthread_join(thread, NULL);
}

CT_TEST(loops, names, "")
{
    const int64_t close = 2;
    CT_FOR_SEEDS(seeds, 1)
        CT_FOR_VALUES(next, 1, 2)
            CT_FOR_SIZES(values, 10)
                CT_FOR_SIZE_RANGE(range, 100, 100, 1)
                    CT_FOR_DRAWS(draws, 1, 1000, 1000)
                        CT_FOR_SIZE_DRAWS(close, 1, close, close)
                            CT_FOR_VALUES(cleanup, 0)
                                CT_FOR_VALUES(name, 0)
                                    cr_assert_eq(seeds + values + range + draws + close, 1112);
}

CT_TEST(loops, shift, "")
{
    CT_FOR_VALUES(shift, 1, 2)
        cr_assert_gt(shift, 0);
}

/* Fails only under flags that --rerun-failed must not lose. */
CT_TEST(rerun, flags, "", CT_AXIS(A, 0, 1))
{
    CT_FOR_SEEDS(seed, 2)
        cr_assert(getenv("RUNNER_MENDED") || seed < 5 || ct_run_settings.fence != CT_FENCE_END);
}

CT_TEST(shrink, two_lines, "")
{
    CT_FOR_SIZES(n, 1, 500) {
        cr_assert(n != 3, "an unrelated fault");
        cr_assert(n < 97, "the fault that was found");
    }
}

CT_TEST(shrink, crash_below, "")
{
    CT_FOR_SIZES(n, 1, 50) {
        if (n == 7)
            abort();
        cr_assert(n < 20);
    }
}

CT_TEST(shrink, skip_below, "")
{
    CT_FOR_SIZES(n, 1, 50) {
        if (n == 7)
            cr_skip_test("not this size");
        cr_assert(n < 20);
    }
}

CT_TEST(shrink, dependent_draw, "")
{
    CT_FOR_SIZES(n, 1, 100000)
        CT_FOR_DRAWS(k, 2, 0, n - 1)
            cr_assert(n < 100);
}

CT_TEST(shrink, other_seed, "")
{
    CT_FOR_SEEDS(seed, 3)
        CT_FOR_SIZES(n, 1, 90)
            cr_assert(n < (seed == 2 ? 10 : 50));
}

/* The rows can shrink only after the columns have. */
CT_TEST(shrink, in_turn, "")
{
    CT_FOR_SIZES(rows, 1, 30)
        CT_FOR_SIZES(columns, 1, 20)
            cr_assert(rows < 3 || columns < 5 || (rows < 30 && columns == 20));
}

/* Asks for a schedule as a launch does. */
static void launch(void)
{
    const ct_schedule schedule = ct_choose_schedule(ct_current_scope()->launches++, 0);
    const ct_iteration *at = &ct_current.position->iteration;
    for (int i = 0; i < at->count; ++i)
        printf("%s%s=%" PRId64, i ? "," : "", at->values[i].name, at->values[i].value);
    printf(" %s\n", ct_schedule_name(schedule));
    const char *fails = getenv("RUNNER_FAILING_SCHEDULE");
    cr_assert(!fails || strcmp(fails, ct_schedule_name(schedule)) != 0);
}

CT_TEST(schedules, sizes, "")
{
    CT_FOR_SIZES(n, 1, 31, 256, 1000)
        launch();
}

CT_TEST(schedules, range, "")
{
    CT_FOR_SIZE_RANGE(n, 0, 6, 3)
        launch();
}

CT_TEST(schedules, draws, "")
{
    CT_FOR_DRAWS(lane, 3, 0, 1000000)
        launch();
}

CT_TEST(schedules, nested, "")
{
    CT_FOR_VALUES(a, 0, 3)
        CT_FOR_VALUES(b, 0, 3)
            launch();
}

CT_TEST(schedules, in_sequence, "")
{
    CT_FOR_VALUES(a, 3)
        launch();
    launch();
    CT_FOR_VALUES(b, 3)
        launch();
}

CT_TEST(schedules, sparse, "")
{
    CT_FOR_SIZE_RANGE(n, 0, 6, 1)
        if (n % 3 == 0)
            launch();
}
