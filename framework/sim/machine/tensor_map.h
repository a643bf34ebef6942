/* What the simulator's driver keeps in the 128 opaque bytes of a CUtensorMap. */
#ifndef CT_SIM_MACHINE_TENSOR_MAP_H
#define CT_SIM_MACHINE_TENSOR_MAP_H

#include "sim/asynchronous.h"

#include <stddef.h>

#define CT_SIM_TENSOR_MAP_MARK UINT64_C(0x70616d726f736e74)
enum { CT_SIM_TENSOR_MAP_BYTES = 128, CT_SIM_TENSOR_MAP_ALIGNMENT = 64 };

typedef struct {
    /* A GPU's has the address first too. CUTLASS clears a bit of its second word, to mend a fault
     * of the driver's. */
    uint64_t address, unused, mark;
    /* In bytes, from the second dimension on. */
    uint64_t strides[CT_SIM_MOST_DIMENSIONS - 1];
    /* Each dimension's size, less one. */
    uint32_t lasts[CT_SIM_MOST_DIMENSIONS];
    /* For im2col, the channels and the pixels of a copy. */
    uint16_t box[CT_SIM_MOST_DIMENSIONS];
    /* For im2col, by dimension: how far the pixels go on past the tensor's first and its last. */
    int16_t lower[CT_SIM_MOST_DIMENSIONS], upper[CT_SIM_MOST_DIMENSIONS];
    uint8_t steps[CT_SIM_MOST_DIMENSIONS];
    uint8_t dimensions, element_bytes;
    /* The bytes in a row of the pattern, or 0. */
    uint8_t swizzle;
    /* The bytes of a pixel that lie together, or 0 if its channels are not interleaved. */
    uint8_t interleave;
    /* A sum of its floats flushes subnormals. */
    bool flushes;
    bool fills_with_nan, is_tf32, is_im2col;
    /* As PTX names it, for a reduction. */
    char type[8];
} ct_sim_tensor_map;

_Static_assert(sizeof(ct_sim_tensor_map) <= CT_SIM_TENSOR_MAP_BYTES, "a map fits a CUtensorMap");
_Static_assert(offsetof(ct_sim_tensor_map, unused) == 8, "CUTLASS may change the second word");

/* For im2col: the width of each corner, and of each offset of a copy. */
static inline int ct_sim_corner_bits(const ct_sim_tensor_map *map)
{
    return map->dimensions == 3 ? 16 : map->dimensions == 4 ? 8 : 5;
}

/* Moves 16-byte chunks within a row of `swizzle` bytes, by the number of their 128-byte line. */
static inline uint32_t ct_sim_swizzled(uint32_t address, uint32_t swizzle, uint32_t first_line)
{
    return swizzle ? address ^ (((address >> 7) - first_line) << 4 & (swizzle - 1)) : address;
}

#endif
