/* The `descr` of a .npy header, in any of the ways that NumPy lets a writer spell it. */
#ifndef CT_CHECKS_NPY_HEADER_H
#define CT_CHECKS_NPY_HEADER_H

#include "support/text.h"

#define CT_NPY_SPACES " \t\r\n\f"

typedef struct {
    /* With no spaces, commas, quotes or byte orders, and with each type as in "f4". */
    ct_text spelling;
    /* Whether some type of more than one byte has that order. */
    bool has_little_endian, has_big_endian;
} ct_npy_description;

/* Reads the Python literal that starts `text`. The caller frees the spelling. */
ct_npy_description ct_npy_read_description(const char *text);

#endif
