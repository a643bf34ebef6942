/* Lists of sizes, real loops, sections and ct_expect, for test_parts.py. */
#include <cuterion/cuterion.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Prints a word, and then fails, skips or crashes if the test's environment asks for that. */
static void step(const char *word)
{
    const char *fail = getenv("FAIL"), *skip = getenv("SKIP"), *crash = getenv("CRASH");
    printf("%s ", word);
    cr_assert(!fail || !strstr(fail, word), "%s is wrong", word);
    if (skip && strstr(skip, word))
        cr_skip_test("no %s here", word);
    if (crash && strstr(crash, word))
        abort();
}

static void set_up(const ct_axes *p)
{
    (void)p;
    step("up");
}

CT_TEST(sections, nested, "", CT_SETUP(set_up))
{
    int entered = 0;
    CT_SECTION(first) {
        step("A");
        ++entered;
    }
    CT_SECTION(second) {
        step("B");
        CT_SECTION(left) {
            step("C");
            ++entered;
        }
        CT_SECTION(right) {
            step("D");
            ++entered;
            break;
        }
    }
    CT_SECTION(last) {
        step("E");
        ++entered;
    }
    cr_assert_eq(entered, 1, "no section ran");
    step("Z");
}

CT_TEST(sections, in_a_loop, "")
{
    CT_FOR_SIZES(n, 1, 40) {
        ct_buffer *in = ct_random(CT_TYPE(int32_t), 1);
        CT_SECTION(reads)
            cr_assert(n != 3 && n < 20, "drew %.0f", ct_load(in, 0));
        CT_SECTION(writes)
            cr_assert(n < 2, "drew %.0f", ct_load(in, 0));
    }
}

CT_TEST(sections, with_loops, "")
{
    CT_SECTION(bare)
        step("A");
    CT_SECTION(looped)
        CT_FOR_VALUES(shift, 1, 2)
            step(shift == 1 ? "B" : "C");
}

Test(sections, returning)
{
    CT_SECTION(first) {
        step("A");
        return;
    }
    CT_SECTION(second)
        step("B");
}

CT_TEST(sections, unreachable, "")
{
    bool has_run = false;
    CT_SECTION(first)
        has_run = true;
    if (has_run)
        CT_SECTION(second)
            step("B");
}

/* Each section's unwritten output looks like a result until a second run, with other poison. */
CT_TEST(sections, unwritten, "")
{
    ct_buffer *out = ct_alloc(CT_TYPE(uint8_t), 1), *expected = ct_alloc(CT_TYPE(uint8_t), 1);
    ct_store(expected, 0, *(const uint8_t *)ct_read(out));
    CT_SECTION(first)
        ct_check(out, expected);
    CT_SECTION(second)
        ct_check(out, expected);
}

static void print(int64_t value)
{
    printf("%" PRId64 " ", value);
    cr_assert(!getenv("FAIL") || value < 500);
}

CT_TEST(lists, around, "", CT_AXIS(TILE, 1, 2, 32))
{
    CT_FOR_SIZES(n, 0, CT_AROUND(p->TILE), 1.5 * 101)
        print(n);
}

CT_TEST(lists, drawn, "")
{
    CT_FOR_SIZES(n, 700, CT_DRAWS(2, 10, 1000000), 800, CT_DRAWS(1, 10, 1000000))
        print(n);
}

CT_TEST(lists, limits, "", CT_AXIS(BITS, 17, 31, 40))
{
    CT_FOR_SEEDS(seed, 2)
        CT_FOR_SIZES(n, CT_PAST_LIMITS(INT64_C(1) << p->BITS), 1)
            print(n);
}

CT_TEST(lists, extremes, "")
{
    CT_FOR_VALUES(value, INT64_MIN, INT64_MAX, UINT64_MAX, 1e6, (INT64_C(1) << 53) + 1)
        print(value);
}

CT_TEST(lists, wrong, "", CT_AXIS(A, 0, 1, 2, 3, 4, 5), CT_KNOWN_FAILURE(1, "another fault"))
{
    CT_FOR_VALUES(rate,
                  p->A == 0   ? 1e-3
                  : p->A == 1 ? NAN
                              : 1,
                  CT_AROUND(p->A == 2 ? 0 : 1), CT_DRAWS(p->A == 3 ? -1 : 1, 5, p->A == 4 ? 4 : 5),
                  CT_PAST_LIMITS(p->A == 5 ? 1024 : 1025))
        print(rate);
}

CT_TEST(reals, listed, "")
{
    CT_FOR_REALS(rate, 1e-3, 0.1 + 0.2, -0.0, 0, 2, 1e20, -INFINITY, NAN) {
        printf("%.17g ", rate);
        cr_expect(!getenv("FAIL"));
    }
    CT_FOR_REALS(rate, 5, 6)
        break;
}

CT_TEST(shrink, square, "")
{
    CT_FOR_SIZES(rows, 1, 300)
        CT_FOR_SEEDS(seed, 2)
            CT_FOR_SIZES(columns, 1, 300)
                cr_assert(rows != columns || rows < 11);
}

CT_TEST(shrink, ratio, "")
{
    CT_FOR_SIZES(rows, 1, 96)
        CT_FOR_SIZES(columns, 1, 192)
            cr_assert(columns != 2 * rows || rows < 2);
}

CT_TEST(expect, goes_on, "")
{
    ct_buffer *first = ct_counting(CT_TYPE(float), 4, 4), *second = ct_counting(first->type, 4, 3);
    printf("%d", ct_expect(first, second));
    printf("%d", ct_expect(first, second, .absolute = 0.5));
    printf("%d", ct_expect(second, ct_copy(second), .bitwise = true));
    ct_check(second, first);
    printf("not reached");
}

CT_TEST(expect, holds, "")
{
    ct_expect(ct_counting(CT_TYPE(float), 4, 4), ct_counting(CT_TYPE(float), 4, 4));
}

CT_TEST(expect, misused, "")
{
    ct_expect(ct_counting(CT_TYPE(float), 4, 4), NULL);
    printf("not reached");
}
