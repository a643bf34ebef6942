/* Cases for the runner's tests to choose, fail, replay and shrink. */
#include "support/settings.h"

#include <cuterion/cuterion.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DIGITS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)

CT_TEST(choose, sum, "[scan][block]", CT_AXIS(T, int32_t, int64_t, float), CT_AXIS(BLOCK, 3, 32))
{
    cr_assert_gt(p->T->size, 0);
}

CT_TEST(choose, sum_twice, "[scan][device]", CT_AXIS(T, int32_t, float))
{
    cr_assert_gt(p->T->size, 0);
}

CT_TEST(choose, sort, "[device][large]")
{
    cr_log_info("pid %d", (int)getpid());
    cr_assert_gt(getpid(), 1);
}

CT_TEST(settings, show, "")
{
    const ct_settings *s = &ct_run_settings;
    cr_log_info("seed=%llu seeds=%d repeat=%d fence=%d schedule=%d buffers=%d limit=%zu dump=%s",
                (unsigned long long)s->seed, s->seeds, s->repeat, s->fence, s->schedule, s->buffers,
                s->memory_limit, s->dump_directory);
    cr_log_info("unchecked=%s same_value=%d", s->unchecked, s->reports_same_value);
}

CT_TEST(process, identity, "", CT_AXIS(A, DIGITS))
{
    cr_log_info("%d %d", (int)getpid(), (int)getppid());
    cr_assert_eq(usleep(5000), 0);
}

CT_TEST(known, failure, "", CT_AXIS(A, 0, 1, 2, 3),
        CT_KNOWN_FAILURE(A > 0, "carries are lost", "SIGABRT"))
{
    if (p->A == 2)
        abort();
    cr_assert_neq(p->A, 1);
}

static void note_tear_down(const ct_axes *p)
{
    cr_log_info("torn down");
    cr_assert_neq(p->A, 2, "the tear-down failed");
}

CT_TEST(fixture, tear_down, "", CT_AXIS(A, 0, 1, 2, 3), CT_TEARDOWN(note_tear_down))
{
    if (p->A == 3)
        cr_skip_test("not today");
    cr_assert_neq(p->A, 1);
}

CT_TEST(loops, fail, "")
{
    CT_FOR_SEEDS(seed, 5) {
        CT_FOR_VALUES(shift, -1, 7) {
            ct_capture("tiles", "%d", (int)(seed * 10));
            cr_log_info("ran %d %d", (int)seed, (int)shift);
            cr_assert(seed != 3 || shift != -1, "first line\nsecond line");
        }
    }
}

static void exit_quietly(void)
{
    exit(0);
}

static void crash(void)
{
    raise(SIGSEGV);
}

static void hang(void)
{
    pause();
}

static void die_in_a_loop(void (*die)(void))
{
    CT_FOR_VALUES(round, 4, 5) {
        ct_capture("tiles", "%d", 9);
        puts("last words");
        if (round == 5)
            die();
    }
}

CT_TEST(die, crash, "")
{
    die_in_a_loop(crash);
}

CT_TEST(die, exit, "")
{
    die_in_a_loop(exit_quietly);
}

CT_TEST(die, hang, "", CT_TIMEOUT(0.2))
{
    die_in_a_loop(hang);
}

CT_KERNEL(spin, "spin.inl", int *out);

CT_TEST(kernel, hang, "", CT_RUNS(spin), CT_TIMEOUT(0.3))
{
    ct_launch(spin, ct_grid(1, 1), ct_alloc(CT_TYPE(int32_t), 1));
}

CT_TEST(shrink, threshold, "")
{
    CT_FOR_SEEDS(seed, 3) {
        CT_FOR_SIZES(n, 1, 100000) {
            cr_assert(seed != 2 || n < 257);
        }
    }
}

/* Doubling and bisecting miss 40. */
CT_TEST(shrink, sparse, "")
{
    CT_FOR_SIZES(n, 2, 1000) {
        cr_assert(n != 40 && n != 1000);
    }
}

CT_TEST(shrink, crash, "")
{
    CT_FOR_SIZES(n, 0, 5000) {
        if (n >= 33)
            abort();
    }
}

CT_TEST(shrink, two_sizes, "")
{
    CT_FOR_SIZES(rows, 1, 90) {
        CT_FOR_SIZES(columns, 1, 70) {
            cr_assert(rows < 5 || columns < 9);
        }
    }
}

CT_TEST(shrink, hanging, "")
{
    CT_FOR_SIZES(n, 1000, 0) {
        cr_assert_neq(n, 1000);
        pause();
    }
}

/* Each size that runs while dumps are on leaves a line there. */
CT_TEST(shrink, dump, "")
{
    CT_FOR_SIZES(n, 50, 0) {
        FILE *file = fopen(ct_run_settings.dump_directory, "a");
        if (file) {
            fprintf(file, "%d\n", (int)n);
            fclose(file);
        }
        cr_assert_lt(n, 10);
    }
}

static const char hostile_text[] = "\"quoted\" 'single' \\ <a> & ]]> \x01\x1b[2J\r caf\xc3\xa9 "
                                   "\xf0\x9f\x98\x80 \xff\xc0\x80\xed\xa0\x80 \xef\xbf\xbf %s\n"
                                   "ok 99 - forged\n1..0 # SKIP no case ran\nBail out! # TODO\n"
                                   "cut short \xe2\x82";

CT_TEST(hostile, message, "")
{
    cr_log_info("%s", hostile_text);
    cr_assert_fail("%s", hostile_text);
}

CT_TEST(hostile, reason, "")
{
    cr_skip_test("%s", hostile_text);
}

CT_TEST(hostile, output, "", CT_AXIS(A, 0, 1))
{
    fwrite(hostile_text, 1, sizeof hostile_text, stdout);
    fputs("\nnot ok 98 - forged\n", stderr);
    cr_assert_eq(p->A, 0);
}

CT_TEST(hostile, megabytes, "")
{
    static char text[3 << 20];
    for (size_t i = 0; i + 1 < sizeof text; ++i)
        text[i] = "\xe2\x82\xac<\"\n"[i % 6];
    puts("first words");
    fputs(text, stdout);
    puts("\nlast words");
    cr_log_info("%s", text);
    cr_assert_fail("%s", text);
}

CT_TEST(hostile, thousands, "")
{
    for (int i = 0; i < 5000; ++i) {
        cr_log_info("note %d", i);
        cr_expect_fail("expectation %d\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n14", i);
    }
    abort();
}

CT_TEST(many, fail, "", CT_AXIS(T, uint8_t, float), CT_AXIS(A, DIGITS), CT_AXIS(B, DIGITS),
        CT_AXIS(C, DIGITS))
{
    if (p->T->size > 1)
        cr_skip_test("reason %d", p->A);
    for (int line = 0; line < 100; ++line)
        printf("line %d\n", line);
    cr_assert_fail("wrong\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n14");
}

/* Writes its process id where the test that will signal the run can see it. */
CT_TEST(stop, hang, "", CT_AXIS(A, 0, 1, 2, 3))
{
    const char *path = getenv("RUNNER_PID_FILE");
    cr_assert_lt(p->A, 4);
    FILE *file = p->A == 2 && path ? fopen(path, "w") : NULL;
    if (!file)
        return;
    fprintf(file, "%d %d\n", (int)getpid(), (int)getppid());
    fclose(file);
    pause();
}
