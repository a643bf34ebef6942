#include "buffers/layout.h"

#include <string.h>

ct_buffer ct_layout_flat(const ct_type *type, size_t count)
{
    return (ct_buffer){.type = type, .count = count, .rank = 1, .shape = {count}, .strides = {1}};
}

bool ct_layout_is_scattered(const ct_buffer *buffer)
{
    size_t dense = 1;
    for (size_t dimension = buffer->rank; buffer->count && dimension-- > 0;) {
        if (buffer->shape[dimension] > 1 && buffer->strides[dimension] != dense)
            return true;
        dense *= buffer->shape[dimension];
    }
    return false;
}

size_t ct_layout_place(const ct_buffer *buffer, size_t index)
{
    size_t place = 0;
    for (size_t dimension = buffer->rank; dimension-- > 0;) {
        place += index % buffer->shape[dimension] * buffer->strides[dimension];
        index /= buffer->shape[dimension];
    }
    return place;
}

size_t ct_layout_index_before(const ct_buffer *buffer, size_t place)
{
    size_t best = 0, best_place = 0;
    for (size_t index = 0; index < buffer->count; ++index) {
        const size_t tried = ct_layout_place(buffer, index);
        if (tried <= place && tried > best_place) {
            best = index;
            best_place = tried;
        }
    }
    return best;
}

static void copy_elements(const ct_buffer *buffer, char *to, const char *from, bool is_scatter)
{
    const size_t size = buffer->type->size, row = buffer->shape[buffer->rank - 1];
    const size_t stride = buffer->strides[buffer->rank - 1], run = stride == 1 ? row : 1;
    for (size_t start = 0; start < buffer->count; start += row) {
        const size_t first_place = ct_layout_place(buffer, start);
        for (size_t column = 0; column < row; column += run) {
            const size_t ordered = (start + column) * size;
            const size_t placed = (first_place + column * stride) * size;
            memcpy(to + (is_scatter ? placed : ordered), from + (is_scatter ? ordered : placed),
                   run * size);
        }
    }
}

void ct_layout_scatter(const ct_buffer *buffer, char *placed, const char *ordered)
{
    copy_elements(buffer, placed, ordered, true);
}

void ct_layout_gather(const ct_buffer *buffer, char *ordered, const char *placed)
{
    copy_elements(buffer, ordered, placed, false);
}

void ct_layout_print_index(ct_text *text, const ct_buffer *buffer, size_t index)
{
    size_t inner = buffer->count;
    for (size_t dimension = 0; dimension < buffer->rank; ++dimension) {
        inner /= buffer->shape[dimension];
        ct_text_printf(text, "%s%zu", dimension ? ", " : "[", index / inner);
        index %= inner;
    }
    ct_text_printf(text, "]");
}

void ct_layout_print_shape(ct_text *text, const ct_buffer *buffer)
{
    for (size_t dimension = 0; dimension < buffer->rank; ++dimension)
        ct_text_printf(text, "%zu x ", buffer->shape[dimension]);
    ct_text_printf(text, "%s", buffer->type->name);
}
