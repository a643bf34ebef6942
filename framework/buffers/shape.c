#include "buffers/layout.h"
#include "buffers/storage.h"
#include "cases/verdict.h"

#include <cuterion/shape.h>

#include <stdio.h>

/* Odd, so that padded rows are aligned to nothing but their element. */
enum { PADDING = 3 };

typedef struct {
    char text[CT_MAX_RANK * 24];
} number_list;

static number_list listed(size_t count, const size_t *numbers)
{
    number_list list = {""};
    for (size_t at = 0, length = 0; at < count; ++at)
        length += (size_t)snprintf(list.text + length, sizeof list.text - length, "%s%td",
                                   at ? ", " : "", (ptrdiff_t)numbers[at]);
    return list;
}

static void require_rank(const char *call, const ct_buffer *buffer, size_t given)
{
    if (given != buffer->rank)
        ct_misuse("%s needs a number for each dimension of the shape (%s), and got %zu", call,
                  listed(buffer->rank, buffer->shape).text, given);
}

ct_buffer *ct_shape_(ct_buffer *buffer, size_t rank, const size_t *sizes)
{
    ct_storage *storage = ct_storage_of(buffer);
    if (rank < 1 || rank > CT_MAX_RANK)
        ct_misuse("a buffer has from 1 to %d dimensions, not %zu", CT_MAX_RANK, rank);
    ct_buffer shaped = {.type = buffer->type, .count = 1, .rank = rank};
    bool is_absurd = false;
    for (size_t dimension = rank; dimension-- > 0;) {
        shaped.shape[dimension] = sizes[dimension];
        shaped.strides[dimension] = shaped.count;
        is_absurd |= sizes[dimension] > PTRDIFF_MAX ||
                     __builtin_mul_overflow(shaped.count, sizes[dimension], &shaped.count);
    }
    if (is_absurd || shaped.count != buffer->count)
        ct_misuse("ct_shape: the product of (%s) is not the buffer's count, %zu",
                  listed(rank, sizes).text, buffer->count);
    if (storage->whole == storage)
        ct_storage_lay_out(storage, &shaped, storage->bytes);
    else if (storage->whole->is_scattered)
        ct_misuse("ct_shape cannot reshape a slice of a buffer that has strides");
    else
        *buffer = shaped;
    return buffer;
}

/* The room that the dimensions with a lesser stride take, or SIZE_MAX if that overflows. */
static size_t room_inside(const ct_buffer *buffer, size_t stride, size_t outer)
{
    size_t room = 1;
    for (size_t dimension = 0; dimension < buffer->rank; ++dimension) {
        size_t reach = 0;
        const size_t own = buffer->strides[dimension];
        if (own > stride || (own == stride && dimension >= outer))
            continue;
        if (__builtin_mul_overflow(buffer->shape[dimension] - 1, own, &reach) ||
            __builtin_add_overflow(room, reach, &room))
            return SIZE_MAX;
    }
    return room;
}

static size_t span_of(const ct_buffer *buffer)
{
    if (!buffer->count)
        return 0;
    const number_list strides = listed(buffer->rank, buffer->strides);
    const size_t room = room_inside(buffer, SIZE_MAX, CT_MAX_RANK);
    if (room > SIZE_MAX / 4 / buffer->type->size)
        ct_misuse("the strides (%s) are negative, or fit in no memory", strides.text);
    for (size_t dimension = 0; dimension < buffer->rank; ++dimension) {
        const size_t stride = buffer->strides[dimension];
        if (buffer->shape[dimension] > 1 && stride < room_inside(buffer, stride, dimension))
            ct_misuse("the strides (%s) make the dimensions of the shape (%s) overlap",
                      strides.text, listed(buffer->rank, buffer->shape).text);
    }
    return room * buffer->type->size;
}

ct_buffer *ct_strides_(ct_buffer *buffer, size_t rank, const size_t *strides)
{
    ct_storage *storage = ct_storage_whole_of(buffer, "be given strides");
    require_rank("ct_strides", buffer, rank);
    ct_buffer strided = *buffer;
    memcpy(strided.strides, strides, rank * sizeof *strides);
    ct_storage_lay_out(storage, &strided, span_of(&strided));
    return buffer;
}

const char *ct_layout_name_(int64_t layout)
{
    static const char *const names[] = {"contiguous", "padded", "strided", "transposed"};
    if (layout < 0 || layout > CT_LAYOUT_TRANSPOSED)
        ct_misuse("%lld is no ct_layout", (long long)layout);
    return names[layout];
}

ct_buffer *ct_arrange(ct_buffer *buffer, ct_layout layout)
{
    ct_storage_of(buffer);
    ct_layout_name_(layout);
    const bool has_gaps = layout == CT_LAYOUT_PADDED || layout == CT_LAYOUT_STRIDED;
    size_t strides[CT_MAX_RANK] = {0}, stride = layout == CT_LAYOUT_STRIDED ? 2 : 1;
    for (size_t step = 0; step < buffer->rank; ++step) {
        const size_t dimension = layout == CT_LAYOUT_TRANSPOSED ? step : buffer->rank - 1 - step;
        strides[dimension] = stride;
        stride = stride * buffer->shape[dimension] + (has_gaps ? PADDING : 0);
    }
    return ct_strides_(buffer, buffer->rank, strides);
}

size_t ct_at_(ct_buffer *buffer, size_t rank, const size_t *coordinates)
{
    ct_storage_of(buffer);
    require_rank("ct_at", buffer, rank);
    size_t index = 0;
    for (size_t dimension = 0; dimension < rank; ++dimension) {
        if (coordinates[dimension] >= buffer->shape[dimension])
            ct_misuse("there is no element [%s] in the shape (%s)", listed(rank, coordinates).text,
                      listed(rank, buffer->shape).text);
        index = index * buffer->shape[dimension] + coordinates[dimension];
    }
    return index;
}
