/* Every fragment is made of tiles. A tile has 8 lines, and each line lies in one register of four
 * neighbouring threads, or in two registers for 32-bit and 64-bit sums. PTX states this for `mma`,
 * and a GPU builds `wmma` from the same tiles. */
#include "sim/instructions/fragments.h"

#include "sim/instructions/pattern.h"

#include <stdio.h>
#include <string.h>

void ct_sim_lay_out(char matrix, const ct_sim_variant *shape, int element_bits,
                    ct_sim_fragment *fragment)
{
    fragment->row_count = matrix == 'b' ? shape->k : shape->m;
    fragment->column_count = matrix == 'a' ? shape->k : shape->n;
    fragment->element_count = fragment->row_count * fragment->column_count / CT_SIM_WARP;
    fragment->element_bits = element_bits;

    /* A GPU computes the transpose of m8n32, as an m32n8 in which A and B have changed places. */
    bool is_transposed = shape->n == 32;
    bool are_lines_columns = matrix == 'b' || (matrix == 'c' && is_transposed);
    int lines = are_lines_columns ? fragment->column_count : fragment->row_count;
    int run = matrix == 'c' ? 2 : element_bits == 64 ? 1 : 32 / element_bits;
    int tiles_along = fragment->element_count * 8 / (lines * run);
    bool is_right_factor = matrix == (is_transposed ? 'a' : 'b');
    int tiles_across = is_right_factor || lines == 8 ? 1 : 2;

    for (int element = 0; element < fragment->element_count; element++) {
        int tile = element / run, group = tile / (tiles_across * tiles_along);
        for (int thread = 0; thread < CT_SIM_WARP; thread++) {
            int line = (group * tiles_across + tile % tiles_across) * 8 + thread / 4;
            int place = (tile / tiles_across % tiles_along * 4 + thread % 4) * run + element % run;
            fragment->places[element][thread].row = (uint8_t)(are_lines_columns ? place : line);
            fragment->places[element][thread].column = (uint8_t)(are_lines_columns ? line : place);
        }
    }
}

static const char *const fragments[] = {
    "a|b m16n16k16|m32n8k16|m8n32k16 row|col f16|bf16|s8|u8",
    "c m16n16k16|m32n8k16|m8n32k16 row|col f16|f32|s32",
    "a|b m16n16k8 row|col tf32",
    "c m16n16k8 row|col f32",
    "a|b|c m8n8k4 row|col f64",
    "a m8n8k32 row s4|u4",
    "b m8n8k32 col s4|u4",
    "a m8n8k128 row b1",
    "b m8n8k128 col b1",
    "c m8n8k32|m8n8k128 row|col s32",
};

bool ct_sim_find_fragment(char matrix, const char *shape, const char *type, bool is_row_major,
                          ct_sim_fragment *fragment)
{
    char words[CT_SIM_LONGEST_OPCODE];
    snprintf(words, sizeof words, "%c.%s.%s.%s", matrix, shape, is_row_major ? "row" : "col", type);
    bool exists = false;
    for (size_t i = 0; i < sizeof fragments / sizeof *fragments; i++)
        exists |= ct_sim_pattern_fits(fragments[i], words);
    if (!exists)
        return false;

    ct_sim_variant variant = ct_sim_read_variant(words);
    ct_sim_lay_out(matrix, &variant, variant.types[0]->bits, fragment);
    /* A factor in f16 has 16 elements in every shape, and repeats itself to fill them. */
    if (matrix != 'c' && variant.types[0]->format == &ct_sim_f16) {
        for (int element = fragment->element_count; element < 16; element++)
            memcpy(fragment->places[element], fragment->places[element - fragment->element_count],
                   sizeof *fragment->places);
        fragment->element_count = 16;
    }
    return true;
}

/* For each group of columns, four bits say which two places have elements. A place is half of a
 * tf32, or a pair of 4-bit elements. */
int ct_sim_sparse_column(const uint32_t metadata[CT_SIM_WARP], uint32_t selector, int bits,
                         int count, int row, int element)
{
    const int place_bits = bits >= 16 ? 16 : 8;
    const int places = count * bits / place_bits, place = element * bits / place_bits;
    /* Of the four threads that hold two rows, this many have their metadata. */
    const int threads = places / 8;
    const int index = place_bits == 16 ? place / 8 * 16 + row / 8 * 8 + place % 8
                                       : place / 16 * 32 + row / 8 * 16 + place % 16;
    const uint32_t word = metadata[row % 8 * 4 + ((int)(selector % 4) * threads + index / 16) % 4];
    const int found = place / 2 * 4 + (int)(word >> index % 16 * 2 & 3);
    return found * place_bits / bits + (bits == 4 ? element % 2 : 0);
}
