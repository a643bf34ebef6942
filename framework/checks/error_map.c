/* Draws where in a matrix the wrong elements lie. */
#include "checks/compare.h"

enum { MOST_ROWS = 16, MOST_COLUMNS = 64, MOST_ELEMENTS = 1 << 24 };

/* The least power of two that fits a length in so many marks, so that marks line up with tiles. */
static size_t step_for(size_t length, size_t most)
{
    size_t step = 1;
    while ((length + step - 1) / step > most)
        step *= 2;
    return step;
}

static char mark_for(const ct_matchup *matchup, size_t columns, const size_t first[2],
                     const size_t end[2])
{
    uint64_t wrong = 0;
    for (size_t row = first[0]; row < end[0]; ++row)
        wrong += ct_matchup_survey(matchup, row * columns + first[1], row * columns + end[1]).count;
    return !wrong ? '.' : wrong == (end[0] - first[0]) * (end[1] - first[1]) ? '#' : 'x';
}

void ct_matchup_draw(const ct_matchup *matchup, uint64_t first_wrong, ct_text *text)
{
    const ct_buffer *buffer = &matchup->actual->buffer;
    if (buffer->rank < 2 || buffer->count > MOST_ELEMENTS)
        return;
    ct_matchup near = *matchup;
    near.on_device = false;
    ct_matchup_locate_all(&near);
    const size_t rows = buffer->shape[buffer->rank - 2], columns = buffer->shape[buffer->rank - 1];
    const size_t top = first_wrong / (rows * columns) * rows;
    const size_t height = step_for(rows, MOST_ROWS), width = step_for(columns, MOST_COLUMNS);
    ct_text_printf(text, "\nerrors in the %s%zu x %zu matrix, %zu x %zu to a mark (x some, # all):",
                   buffer->rank > 2 ? "first wrong " : "", rows, columns, height, width);
    for (size_t row = 0; row < rows; row += height) {
        ct_text_printf(text, "\n  %6zu  ", row);
        for (size_t column = 0; column < columns; column += width)
            ct_text_printf(text, "%c",
                           mark_for(&near, columns, (size_t[]){top + row, column},
                                    (size_t[]){top + ct_min(uint64_t, row + height, rows),
                                               ct_min(uint64_t, column + width, columns)}));
    }
}
