/* Work on a buffer moves to the device above 128 KiB, so most tests here run on both sides. */
#ifndef SIZES_H
#define SIZES_H

#include <cuterion/cuterion.h>

enum size { SMALL, LARGE };
#define BOTH_SIZES CT_AXIS(SIZE, SMALL, LARGE)

/* Odd, so that the bytes of a small type end inside a word. */
static inline size_t count_for(const ct_type *type, enum size size)
{
    return size == LARGE ? (128 * 1024 / type->size + 30) | 1 : 101;
}

#endif
