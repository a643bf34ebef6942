#include "checks/ordering.h"

#include "buffers/storage.h"
#include "buffers/value.h"
#include "cases/verdict.h"
#include "elements/type.h"

#include <cuterion/order.h>

#include <stdlib.h>

/* The bits that a radix sort looks at. Unlike in a rank, those of a negative float are inverted. */
static ct_uint128 sorting_bits(const ct_lane *lane, const char *element, bool joins_zeros)
{
    const ct_uint128 top = (ct_uint128)1 << (ct_lane_width(lane) - 1);
    const ct_uint128 bits = ct_lane_read(lane, element) & (2 * top - 1);
    if (!ct_scalar_is_float(lane->scalar))
        return ct_scalar_is_signed_integer(lane->scalar) ? bits ^ top : bits;
    if (joins_zeros && bits == top)
        return top;
    return bits & top ? ~bits & ct_scalar_mask(lane->scalar) : bits | top;
}

static int order_lanes(const ct_type *type, const char *a, const char *b, bool joins_zeros)
{
    for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane) {
        const ct_uint128 one = sorting_bits(lane, a, joins_zeros);
        const ct_uint128 other = sorting_bits(lane, b, joins_zeros);
        if (one != other)
            return one < other ? -1 : 1;
    }
    return 0;
}

int ct_order_by_lanes(const ct_type *type, const void *a, const void *b)
{
    return order_lanes(type, a, b, true);
}

int ct_order_by_bits(const ct_type *type, const void *a, const void *b)
{
    return order_lanes(type, a, b, false);
}

static int order_as_type(const ct_type *type, const void *a, const void *b)
{
    return type->less_ ? type->less_(b, a) - type->less_(a, b) : ct_order_by_lanes(type, a, b);
}

typedef struct {
    const ct_type *type;
    const char *elements;
    ct_ordering *order;
    int direction;
} sorting;

static int compare_indices(const void *left, const void *right, void *context)
{
    const sorting *self = context;
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    const int order = self->order(self->type, self->elements + a * self->type->size,
                                  self->elements + b * self->type->size);
    return order ? order * self->direction : (a > b) - (a < b);
}

void ct_sort_indices(const ct_type *type, const char *elements, size_t count, ct_ordering *order,
                     bool descending, uint64_t *indices)
{
    for (size_t index = 0; index < count; ++index)
        indices[index] = index;
    qsort_r(indices, count, sizeof *indices, compare_indices,
            &(sorting){type, elements, order, descending ? -1 : 1});
}

int(ct_compare)(ct_value a, ct_value b)
{
    if (!ct_type_same(ct_value_required(a).type, ct_value_required(b).type))
        ct_misuse("ct_compare needs values of one type, not %s and %s", a.type->name, b.type->name);
    return order_as_type(a.type, a.bytes, b.bytes);
}

static ct_buffer *new_input(ct_scalar scalar, size_t count)
{
    return &ct_storage_create(ct_scalar_type(scalar), count, CT_ROLE_INPUT)->buffer;
}

ct_buffer *(ct_sort_order)(ct_buffer *keys, bool descending)
{
    const char *elements = ct_read(keys);
    ct_buffer *order = new_input(CT_UINT64, keys->count);
    ct_sort_indices(keys->type, elements, keys->count, order_as_type, descending, ct_write(order));
    return order;
}

static ct_uint128 key_bits(const ct_type *type, const char *element, int begin, int end)
{
    ct_uint128 bits = 0;
    int at = 0;
    for (size_t index = type->lane_count; index-- > 0 && at < end;) {
        const ct_lane *lane = &type->lanes[index];
        const int width = (int)ct_lane_width(lane);
        const ct_uint128 own = sorting_bits(lane, element, true);
        if (at + width > begin)
            bits |= at >= begin ? own << (at - begin) : own >> (begin - at);
        at += width;
    }
    return end - begin == 128 ? bits : bits & (((ct_uint128)1 << (end - begin)) - 1);
}

ct_buffer *(ct_key_bits)(ct_buffer *keys, int begin_bit, int end_bit)
{
    const char *elements = ct_read(keys);
    const ct_type *type = keys->type;
    int width = 0;
    for (size_t lane = 0; lane < type->lane_count; ++lane)
        width += (int)ct_lane_width(&type->lanes[lane]);
    if (begin_bit < 0 || end_bit < begin_bit || end_bit > width || end_bit - begin_bit > 128)
        ct_misuse("ct_key_bits takes up to 128 of the %d bits of %s, not [%d, %d)", width,
                  type->name, begin_bit, end_bit);
    const ct_scalar scalar = end_bit - begin_bit > 64 ? CT_UINT128 : CT_UINT64;
    ct_buffer *bits = new_input(scalar, keys->count);
    char *data = ct_write(bits);
    for (size_t index = 0; index < keys->count; ++index)
        ct_lane_store(scalar, data + index * bits->type->size,
                      key_bits(type, elements + index * type->size, begin_bit, end_bit));
    return bits;
}

ct_buffer *(ct_gather)(ct_buffer *buffer, ct_buffer *indices)
{
    ct_storage *source = ct_storage_of(buffer);
    const char *numbers = ct_read(indices);
    const ct_scalar scalar = indices->type->lanes->scalar;
    if (indices->type->lane_count != 1 || ct_scalar_is_float(scalar))
        ct_misuse("ct_gather needs indices that are integers, not %s", indices->type->name);
    ct_buffer *gathered = &ct_storage_create_for(source, indices->count)->buffer;
    char *data = ct_write(gathered);
    for (size_t at = 0; at < indices->count; ++at) {
        const ct_uint128 index = ct_lane_extend(
            scalar, ct_lane_read(indices->type->lanes, numbers + at * indices->type->size));
        if (index >= buffer->count)
            ct_misuse("ct_gather: index [%zu] is %lld, in a buffer of %zu", at, (long long)index,
                      buffer->count);
        memcpy(data + at * buffer->type->size, ct_get(buffer, (size_t)index).bytes,
               buffer->type->size);
    }
    return gathered;
}
