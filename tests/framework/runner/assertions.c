/* New-style assertions that Criterion 2.4.1 gets wrong, in a file with no header of Cuterion's. */
#include <criterion/criterion.h>
#include <criterion/new/assert.h>

#include <math.h>

/* A condition is tried as it is and negated, so that neither verdict can be a constant. */
#define HOLDS(name, ...)             \
    Test(passed, name)               \
    {                                \
        cr_assert(__VA_ARGS__);      \
    }                                \
    Test(failed, name)               \
    {                                \
        cr_assert(not(__VA_ARGS__)); \
    }
#define FAILS(name, ...)             \
    Test(failed, name)               \
    {                                \
        cr_assert(__VA_ARGS__);      \
    }                                \
    Test(passed, name)               \
    {                                \
        cr_assert(not(__VA_ARGS__)); \
    }

static double half = 0.5;
static long long high_bit = 1LL << 32;
static int low[] = {1, 2}, high[] = {2, 3};
static const struct cr_mem a = {"a", 1}, b = {"b", 1};

HOLDS(greater, gt(int, 2, 1))
FAILS(equal_is_not_greater, gt(int, 1, 1))
FAILS(less_is_not_greater, gt(u64, 1, 2))
HOLDS(equal_is_at_least, ge(sz, 1, 1))
FAILS(less_is_not_at_least, ge(i8, -1, 1))
FAILS(nan_is_not_greater, gt(flt, NAN, 1))
FAILS(nan_is_not_at_least, ge(dbl, NAN, 1))
FAILS(nan_is_not_at_most, le(dbl, NAN, 1))
FAILS(equal_is_not_less, lt(int, 1, 1))
HOLDS(greater_string, gt(str, "b", "a"))
FAILS(equal_string, gt(str, "a", "a"))
HOLDS(greater_memory, gt(mem, b, a))
FAILS(equal_memory, gt(mem, a, a))
HOLDS(greater_array, gt(int[2], high, low))
FAILS(equal_array, gt(int[2], low, low))
HOLDS(a_fraction_is_true, half)
HOLDS(a_high_bit_is_true, high_bit)
HOLDS(all_true, all(true, true))
HOLDS(any_first, any(true, false))
FAILS(any_of_none, any(false, false))
HOLDS(none_true, none(false, false))
HOLDS(nested, any(all(true, true), all(true, false)))
