/* Criterion's new-style assertions, less the false verdicts that they give in 2.4.1. This folder
 * comes before Criterion's on the include path, so every test file gets this header. */
#ifndef CUTERION_INTERNAL_MENDED_ASSERT_H
#define CUTERION_INTERNAL_MENDED_ASSERT_H

#pragma GCC system_header

#include_next <criterion/new/assert.h>

/* clang-format off */

/* Criterion takes "not less" for "greater", which passes equal values in gt and NaN in both. */
#ifndef __cplusplus
#undef CRI_BINOP_T_GT
#define CRI_BINOP_T_GT(Tag, Actual, Ref) CRI_BINOP_T_LT(Tag, Ref, Actual)
#undef CRI_BINOP_T_GE
#define CRI_BINOP_T_GE(Tag, Actual, Ref) CRI_BINOP_T_LE(Tag, Ref, Actual)
#endif

/* Criterion cuts a plain condition to an int and takes only 1 for true, which passes not(0.5) and
 * fails `flags & 4`. */
#undef CRI_ASSERT_SPECIFIER_VALUE
#define CRI_ASSERT_SPECIFIER_VALUE(Val)                              \
    1; do {                                                          \
        cri_cond_un = !!(Val);                                       \
        if (cri_cond_un != cri_cond_expect) {                        \
            cri_assert_node_init(&cri_tmpn);                         \
            cri_tmpn.repr = CR_STR(Val);                             \
            cri_tmpn.pass = cri_cond_un;                             \
            cri_prevnode = cri_assert_node_add(cri_node, &cri_tmpn); \
        }                                                            \
    } while (0)

/* Criterion's `any` looks only at its last operand, and its `all` and `none` are always false inside
 * `not` and `any`, which passes not(all(true, true)). A specifier is a value, which its caller
 * assigns to cri_cond_un, and then statements that put the true result there. */
#define CT_ASSERT_GROUP_(start, Step, ...)                                          \
    1; do {                                                                         \
        cri_assert_node_init(&cri_tmpn);                                            \
        struct cri_assert_node *cri_tmp = cri_assert_node_add(cri_node, &cri_tmpn); \
        struct cri_assert_node *cri_node = cri_tmp;                                 \
        int cri_cond = start CRITERION_APPLY(Step, cri_cond, __VA_ARGS__);          \
        cri_node->pass = cri_cond_un = cri_cond;                                    \
        cri_prevnode = cri_node;                                                    \
    } while (0)
#define CT_ASSERT_ANY_STEP_(Cond, E)                              \
    ; cri_cond_un = CRI_OBSTRUCT_N(CRI_SPECIFIER_INDIRECT)()(E); \
    Cond = Cond || cri_cond_un

#undef CRI_ASSERT_SPECIFIER_all
#define CRI_ASSERT_SPECIFIER_all(...) \
    CT_ASSERT_GROUP_(1, CRI_ASSERT_SPECIFIER_ALL_INDIRECT, __VA_ARGS__)
#undef CRI_ASSERT_SPECIFIER_none
#define CRI_ASSERT_SPECIFIER_none(...) \
    CT_ASSERT_GROUP_(1, CRI_ASSERT_SPECIFIER_NONE_INDIRECT, __VA_ARGS__)
#undef CRI_ASSERT_SPECIFIER_any
#define CRI_ASSERT_SPECIFIER_any(...) CT_ASSERT_GROUP_(0, CT_ASSERT_ANY_STEP_, __VA_ARGS__)

/* clang-format on */

#endif
