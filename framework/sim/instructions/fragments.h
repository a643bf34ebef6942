/* Where the elements of a matrix product's operands lie in a warp's registers. */
#ifndef CT_SIM_INSTRUCTIONS_FRAGMENTS_H
#define CT_SIM_INSTRUCTIONS_FRAGMENTS_H

#include "sim/form.h"
#include "sim/instructions/variant.h"

/* For the `matrix` 'a', 'b' or 'c' of a product with the variant's shape. Each element appears
 * once. */
void ct_sim_lay_out(char matrix, const ct_sim_variant *shape, int element_bits,
                    ct_sim_fragment *fragment);

#endif
