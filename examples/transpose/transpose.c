/* A two-dimensional launch with dynamic shared memory, over the project's own list of types. The
 * directive makes two executables, which compile side by side. */
// %PARAM% PADDING pad 0:1
#include "image_types.h"

#include <cuterion/cuterion.h>

CT_KERNEL(transpose, "transpose.inl", const T *in, T *out, int rows, int columns);

static ct_buffer *reference(ct_buffer *in, size_t rows, size_t columns)
{
    ct_buffer *expected = ct_alloc(in->type, in->count);
    for (size_t row = 0; row < rows; ++row)
        for (size_t column = 0; column < columns; ++column)
            ct_set(expected, column * rows + row, ct_get(in, row * columns + column));
    return expected;
}

CT_TEST(transpose, swaps_rows_and_columns, "[example][shared]", CT_RUNS(transpose),
        CT_AXIS(T, IMAGE_TYPES), CT_AXIS(TILE, 16, 32))
{
    const size_t tile = p->TILE;
    CT_FOR_VALUES(rows, 1, 32, 70) {
        CT_FOR_SIZES(columns, 1, 32, 45) {
            ct_buffer *in = ct_random(p->T, rows * columns);
            ct_buffer *out = ct_alloc(p->T, in->count);
            const ct_config tiles = {
                .grid = {.x = (columns + tile - 1) / tile, .y = (rows + tile - 1) / tile},
                .block = {.x = tile, .y = 8},
                .shared_bytes = tile * (tile + PADDING) * p->T->size,
            };

            ct_launch(transpose, tiles, in, out, rows, columns);
            ct_check(out, reference(in, rows, columns), .bitwise = true);
        }
    }
}

/* A column of 32 floats lies in one bank, unless each row is one longer. */
#if PADDING
CT_TEST(transpose, is_coalesced_with_no_conflicts, "[example][shared]", CT_RUNS(transpose),
        CT_AXIS(T, float), CT_AXIS(TILE, 32))
{
    ct_buffer *in = ct_random(p->T, 64 * 64), *out = ct_alloc(p->T, in->count);
    const ct_config tiles = {
        .grid = {2, 2}, .block = {32, 8}, .shared_bytes = 32 * (32 + PADDING) * sizeof(float)};

    ct_check_traffic(ct_launch(transpose, tiles, in, out, 64, 64), .no_bank_conflicts = true,
                     .sectors_per_request = 4, .no_spills = true);
    ct_check(out, reference(in, 64, 64), .bitwise = true);
}
#endif
