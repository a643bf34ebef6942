/* Declaring tests. `cuterion stamp` reads these declarations and writes one case for each
 * combination of a test's axes. */
#ifndef CUTERION_TEST_H
#define CUTERION_TEST_H

#include <cuterion/internal/common.h>

/** The axes of a case, by name: a `const ct_type *` for a type, an `int` for the rest (`int64_t`
 * where a value needs it). It has a member for every axis in the file, so tests can share
 * functions. */
typedef struct ct_axes ct_axes;

/** Defines a test: suite, name, tags, then any of the options below. The body gets
 * `const ct_axes *p`.
 *
 *     CT_TEST(types, have_a_size, "[quick]", CT_AXIS(T, CT_ALL))
 *     {
 *         cr_assert_gt(p->T->size, 0);
 *     }
 */
#define CT_TEST(suite, name, ...)                                                                \
    CT_DECLARATION_(test, test_##suite##_0_##name##_, (__VA_ARGS__), #suite, #name, __VA_ARGS__) \
    static void ct_body_##suite##_0_##name##_(const ct_axes *p __attribute__((unused)))

/** Defines a test whose body wants real types: suite, name, tags, a template file, then options.
 * The template defines `static void CT(body)(const ct_axes *p)` and sees each type axis as a
 * macro, so its descriptor is `CT_TYPE(T)` there, not `p->T`.
 *
 *     CT_TYPED_TEST(types, start_at_zero, "[quick]", "zero.inl", CT_AXIS(T, CT_INTEGERS));
 */
#define CT_TYPED_TEST(suite, name, ...)                                                   \
    CT_DECLARATION_(typed_test, test_##suite##_0_##name##_, (__VA_ARGS__), #suite, #name, \
                    __VA_ARGS__)                                                          \
    struct ct_axes

/** An axis: a name, then X-macro lists and values, in any order. Values are types, integers or
 * enumerators. Names in parentheses take tuples.
 *
 *     CT_AXIS(T, CT_FLOATS), CT_AXIS(BLOCK, 17, 32), CT_AXIS((IN, OUT), WIDENING_PAIRS)
 */
#define CT_AXIS(name, ...) ct_axis_(#name, (name), CT_AS_LISTS_(__VA_ARGS__(CT_ITEM_)))

/** Keeps the combinations for which an integer constant expression holds. It may use axes,
 * enumerators, `sizeof`, `_Alignof`, `==` and `!=` on types, and the traits `ct_is_integer`,
 * `ct_is_float`, `ct_is_signed` and `ct_lane_count`.
 *
 *     CT_WHERE(sizeof(T) * BLOCK <= 48 * 1024)
 */
#define CT_WHERE(condition) ct_where_(condition)

/** Keeps only enough combinations that every two values of every two axes meet. */
#define CT_PAIRWISE ct_pairwise_()

/** Names the kernels and functions that the test launches: `CT_RUNS(reverse)`. */
#define CT_RUNS(...) ct_runs_(__VA_ARGS__)

/** Expects the combinations that meet a condition to give a wrong result, and fails them if they
 * pass. A stray access, a race, an error or a crash still fails them, unless its report holds the
 * text of a third argument. `|` separates several such texts, for backends that word it
 * differently.
 *
 *     CT_KNOWN_FAILURE(BLOCK % 32 != 0, "partial warps are not handled")
 *     CT_KNOWN_FAILURE(BLOCK > 32, "a barrier is missing", "race in")
 */
#define CT_KNOWN_FAILURE(condition, ...) CT_KNOWN_FAILURE_(condition, __VA_ARGS__, "", )

/** The kernels of the combinations that meet a condition must not compile. Such a case does not run
 * its body. It passes if the compiler's first error has `text` in it.
 *
 *     CT_COMPILE_ERROR(BLOCK % 32 != 0, "whole warps only")
 */
#define CT_COMPILE_ERROR(condition, text) ct_compile_error_(condition, text)

/** A `void function(const ct_axes *p)` that runs before each case: `CT_SETUP(open_plan)`. */
#define CT_SETUP(function) ct_setup_(function)

/** As CT_SETUP, after each case, also after a fatal assertion: `CT_TEARDOWN(close_plan)`. */
#define CT_TEARDOWN(function) ct_teardown_(function)

/** Gives each case its own time limit, in seconds: `CT_TIMEOUT(300)`. */
#define CT_TIMEOUT(seconds) ct_timeout_(seconds)

/** Declares that two runs on one input may differ. `--repeat` then runs the whole body again, so
 * that each result is held to the body's own checks. */
#define CT_NONDETERMINISTIC ct_nondeterministic_()

/** In a template, gives a name that belongs to this instantiation: `void CT(reverse)(T *data)`. */
#define CT(name) CT_PASTE_(name##_, CT_INSTANCE_)

/* The runner finds the fault behind the reason's NUL. */
#define CT_KNOWN_FAILURE_(condition, reason, fault, ...) \
    ct_known_failure_(condition, reason "\0" fault)

#define CT_ITEM_(...) ct_item_(__VA_ARGS__)

/* Calls each of the first 32 arguments as a list. The stamp drops the calls of those that are none.
 */
#define CT_AS_LISTS_(...) \
    CT_CALL_EACH_(__VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , )
#define CT_CALL_EACH_(v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16,  \
                      v17, v18, v19, v20, v21, v22, v23, v24, v25, v26, v27, v28, v29, v30, v31,  \
                      ...)                                                                        \
    v0(CT_ITEM_), v1(CT_ITEM_), v2(CT_ITEM_), v3(CT_ITEM_), v4(CT_ITEM_), v5(CT_ITEM_),           \
        v6(CT_ITEM_), v7(CT_ITEM_), v8(CT_ITEM_), v9(CT_ITEM_), v10(CT_ITEM_), v11(CT_ITEM_),     \
        v12(CT_ITEM_), v13(CT_ITEM_), v14(CT_ITEM_), v15(CT_ITEM_), v16(CT_ITEM_), v17(CT_ITEM_), \
        v18(CT_ITEM_), v19(CT_ITEM_), v20(CT_ITEM_), v21(CT_ITEM_), v22(CT_ITEM_), v23(CT_ITEM_), \
        v24(CT_ITEM_), v25(CT_ITEM_), v26(CT_ITEM_), v27(CT_ITEM_), v28(CT_ITEM_), v29(CT_ITEM_), \
        v30(CT_ITEM_), v31(CT_ITEM_), __VA_ARGS__

#endif
