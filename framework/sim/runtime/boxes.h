/* Copies and fills of up to three dimensions: which are well formed, and doing them. */
#ifndef CT_SIM_RUNTIME_BOXES_H
#define CT_SIM_RUNTIME_BOXES_H

#include "sim/problem.h"

/* The width is in bytes. */
typedef struct {
    size_t width, height, depth;
} ct_runtime_size;

/* Where the program says that some memory is. */
typedef enum { CT_RUNTIME_ANYWHERE, CT_RUNTIME_ON_HOST, CT_RUNTIME_ON_DEVICE } ct_runtime_place;

/* An array of slices of rows, and where a box starts in it. */
typedef struct {
    void *base;
    /* A row takes `pitch` bytes, of which the array uses `width`. A slice has `height` rows. */
    size_t pitch, width, height;
    size_t x, y, z;
    ct_runtime_place place;
} ct_runtime_array;

typedef struct {
    ct_runtime_array to, from;
    ct_runtime_size size;
} ct_runtime_copy;

typedef struct {
    void *to;
    size_t pitch;
    unsigned value, element_bytes;
    /* In elements, and in rows. */
    size_t width, height;
} ct_runtime_fill;

bool ct_runtime_is_empty(ct_runtime_size size);

/* The start of a row of the box. */
char *ct_runtime_row_at(const ct_runtime_array *array, size_t y, size_t z);

ct_sim_status ct_runtime_check_copy(const ct_runtime_copy *copy);
ct_sim_status ct_runtime_check_fill(const ct_runtime_fill *fill, bool checks_address);

/* Whether a copy that is well formed writes bytes that it reads. One onto itself moves nothing. */
bool ct_runtime_overlaps(const ct_runtime_copy *copy);

/* Reads the source now, into memory that becomes `from.base` and that the caller must free. */
void ct_runtime_stage(ct_runtime_copy *copy);

/* False if memory that they use has been freed since they were checked. */
bool ct_runtime_perform_copy(const ct_runtime_copy *copy);
bool ct_runtime_perform_fill(const ct_runtime_fill *fill);

#endif
