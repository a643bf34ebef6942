/* Where the elements of a matrix product's operands lie in a warp's registers. */
#ifndef CT_SIM_INSTRUCTIONS_FRAGMENTS_H
#define CT_SIM_INSTRUCTIONS_FRAGMENTS_H

#include "sim/form.h"
#include "sim/instructions/variant.h"

/* For the `matrix` 'a', 'b' or 'c' of a product with the variant's shape. Each element appears
 * once. */
void ct_sim_lay_out(char matrix, const ct_sim_variant *shape, int element_bits,
                    ct_sim_fragment *fragment);

/* A sparse A gives only `count` elements of `bits` in each row, which is half of them. This is the
 * column of one. */
int ct_sim_sparse_column(const uint32_t metadata[CT_SIM_WARP], uint32_t selector, int bits,
                         int count, int row, int element);

#endif
