/* Segments. Each one starts where the last ended, so they are made on the host at any size. */
#include "buffers/storage.h"
#include "cases/current.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "elements/recipe.h"
#include "elements/type.h"

#include <cuterion/gen.h>

typedef struct {
    uint64_t seed;
    size_t items, shortest, longest;
} segments;

static segments plan(const char *caller, const ct_type *type, size_t items, size_t shortest,
                     size_t longest)
{
    if (!type || type->lane_count != 1 || ct_scalar_is_float(type->lanes->scalar) ||
        ct_type_has_bit_fields(type))
        ct_misuse("%s needs an integer type, not %s", caller, type ? type->name : "NULL");
    if (shortest > longest || longest == 0)
        ct_misuse("%s: no segment of 1 item or more has a length in [%zu, %zu]", caller, shortest,
                  longest);
    if (items > SIZE_MAX / 2)
        ct_misuse("%s cannot cut up %td items", caller, (ptrdiff_t)items);
    ct_require_case();
    return (segments){ct_next_seed(), items, shortest, longest};
}

static size_t end_of(const segments *cut, uint64_t segment, size_t start)
{
    const ct_uint128 choices = (ct_uint128)(cut->longest - cut->shortest) + 1;
    const size_t length =
        cut->shortest + (size_t)ct_recipe_scale(ct_philox(cut->seed, 0, segment), choices);
    return length < cut->items - start ? start + length : cut->items;
}

ct_buffer *ct_segment_offsets(const ct_type *type, size_t items, size_t shortest, size_t longest)
{
    const segments cut = plan("ct_segment_offsets", type, items, shortest, longest);
    const ct_scalar scalar = type->lanes->scalar;
    if (ct_lane_extend(scalar, ct_lane_from_integer(scalar, items)) != items)
        ct_misuse("ct_segment_offsets: %s cannot hold the offset %zu", type->name, items);

    size_t count = 0;
    for (size_t start = 0; start < items; ++count)
        start = end_of(&cut, count, start);

    ct_buffer *offsets = &ct_storage_create(type, count + 1, CT_ROLE_INPUT)->buffer;
    char *data = ct_write(offsets);
    for (size_t segment = 0, start = 0; segment <= count; ++segment) {
        ct_lane_store(scalar, data + segment * type->size, start);
        start = end_of(&cut, segment, start);
    }
    return offsets;
}

ct_buffer *ct_segment_keys(const ct_type *type, size_t items, size_t shortest, size_t longest)
{
    const segments cut = plan("ct_segment_keys", type, items, shortest ? shortest : 1, longest);
    const ct_scalar scalar = type->lanes->scalar;
    const unsigned bits = scalar == CT_BOOL ? 1 : 8 * ct_scalar_size(scalar);
    ct_buffer *keys = &ct_storage_create(type, items, CT_ROLE_INPUT)->buffer;
    char *data = ct_write(keys);

    /* Neighbouring keys differ in one bit, so a comparison that drops any bit joins segments, and
     * keys come back, so one that looks beyond the neighbour does too. */
    ct_uint128 key = ct_philox(cut.seed, 2, 0) >> (128 - bits);
    for (size_t segment = 0, item = 0; item < items; ++segment) {
        key ^= (ct_uint128)1 << (uint64_t)ct_philox(cut.seed, 1, segment) % bits;
        for (const size_t end = end_of(&cut, segment, item); item < end; ++item)
            ct_lane_store(scalar, data + item * type->size, key);
    }
    return keys;
}

ct_buffer *ct_segment_numbers(const ct_type *type, ct_buffer *offsets)
{
    ct_storage_of(offsets);
    if (!type || !offsets->count || offsets->type->lane_count != 1 || ct_load(offsets, 0) != 0)
        ct_misuse("ct_segment_numbers needs a type, and offsets that start with 0");
    for (size_t segment = 1; segment < offsets->count; ++segment)
        if (!(ct_load(offsets, segment) >= ct_load(offsets, segment - 1)))
            ct_misuse("ct_segment_numbers: offset [%zu] is less than the one before", segment);
    const size_t items = (size_t)ct_load(offsets, offsets->count - 1);
    ct_buffer *keys = &ct_storage_create(type, items, CT_ROLE_INPUT)->buffer;
    for (size_t segment = 0, lane = 0; segment + 1 < offsets->count; ++segment)
        for (const size_t end = (size_t)ct_load(offsets, segment + 1) * type->lane_count;
             lane < end; ++lane)
            ct_store(keys, lane, segment);
    return keys;
}
