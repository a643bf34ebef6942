/* The axes that the block-scan tests share with their kernels. */
#ifndef BLOCK_SCAN_FORMS_H
#define BLOCK_SCAN_FORMS_H

#include "../scan/scan.h"

/* In the order of ALGO_TYPE. CUB's own enum has another. */
enum block_algorithm { ALG_RAKING, ALG_WARP_SCANS, ALG_RAKING_MEMOIZE };
#define ALGORITHMS(X) X(ALG_RAKING) X(ALG_WARP_SCANS) X(ALG_RAKING_MEMOIZE)

/* Which overload is called. */
enum block_form {
    FORM_ARRAY,
    /* One item a thread, not in an array. */
    FORM_SCALAR,
    /* Also gives every thread the combination of all items. */
    FORM_AGGREGATE,
    /* Starts from a given value. */
    FORM_INITIAL,
    /* Both; the aggregate leaves the initial value out. */
    FORM_INITIAL_AGGREGATE,
    /* Starts from what a callback returns for the aggregate. */
    FORM_PREFIX
};

#define HAS_AGGREGATE(form) ((form) == FORM_AGGREGATE || (form) == FORM_INITIAL_AGGREGATE)
#define HAS_START(form) ((form) >= FORM_INITIAL)

/* Only a sum knows what to put first when it has nothing to start from. */
#define STARTS_AT_FIRST_ITEM(form, mode, op) \
    (!HAS_START(form) && ((mode) == MODE_INCLUSIVE || (op) != OP_SUM))
#define FIRST_IS_UNDEFINED(form, mode, op) \
    ((mode) == MODE_EXCLUSIVE && STARTS_AT_FIRST_ITEM(form, mode, op))

#endif
