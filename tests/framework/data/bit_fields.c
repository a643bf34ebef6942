/* Bit-fields are lanes, wherever the compiler puts them. */
#include "backends/watch.h"
#include "complaints.h"
#include "packed_types.h"
#include "sizes.h"

#define TAGS "[data][types]"
#define PAIR CT_TYPE(int4_pair)

CT_KERNEL(widen, "bit_fields.inl", const int4_pair *in, int32_t *out, int count);
CT_KERNEL(swap, "bit_fields.inl", const int4_pair *in, int4_pair *out, int count);
CT_KERNEL(copy_fields, "bit_fields.inl", const header *in, header *out, bool with_flag);

CT_TEST(bit_fields, are_what_kernels_read, TAGS, CT_RUNS(widen), BOTH_SIZES)
{
    const size_t count = count_for(PAIR, p->SIZE);
    ct_buffer *in = ct_random(PAIR, count), *out = ct_alloc(CT_TYPE(int32_t), 2 * count);
    ct_buffer *expected = ct_alloc(out->type, out->count);
    ct_launch(widen, ct_grid(1, 32), in, out, count);
    unsigned seen = 0;
    for (size_t lane = 0; lane < out->count; ++lane) {
        ct_store(expected, lane, ct_load(in, lane));
        seen |= 1U << (int)(ct_load(in, lane) + 8);
    }
    ct_check(out, expected);
    cr_assert_eq(seen, 0xffff);
}

CT_TEST(bit_fields, are_what_kernels_write, TAGS, CT_RUNS(swap), BOTH_SIZES)
{
    const size_t count = count_for(PAIR, p->SIZE);
    ct_buffer *in = ct_random_between(PAIR, count, -8, 7), *out = ct_alloc(PAIR, count);
    ct_buffer *back = ct_alloc(PAIR, count);
    ct_launch(swap, ct_grid(1, 32), in, out, count);
    ct_launch(swap, ct_grid(1, 32), out, back, count);
    ct_check(back, in);
    cr_assert(!ACCEPTS(out, in));
}

CT_TEST(bit_fields, are_written_one_by_one, TAGS, CT_RUNS(copy_fields))
{
    ct_buffer *in = ct_random(CT_TYPE(header), 1), *out = ct_alloc(in->type, 1);
    ct_launch(copy_fields, ct_grid(1, 1), in, out, true);
    ct_check(out, in);

    out = ct_alloc(in->type, 1);
    ct_launch(copy_fields, ct_grid(1, 1), in, out, false);
    if (ct_watch_follows_undefined()) {
        cr_assert(!ACCEPTS(out, in));
        require_said("first [0].flag");
    }
    ct_store(out, 1, ct_load(in, 1));
    ct_check(out, in);
}

CT_TEST(bit_fields, lie_where_the_compiler_puts_them, TAGS)
{
    const header fields = {.version = 5,
                           .flag = true,
                           .offset = -300,
                           .tail = 200,
                           .wide = -(INT64_C(1) << 39),
                           .pairs = {{1, -2}, {-8, 7}},
                           .scale = 0.5F};
    const double lanes[] = {5, 1, -300, 200, -0x1p39, 1, -2, -8, 7, 0.5};
    ct_buffer *read = ct_from(CT_TYPE(header), 1, &fields), *made = ct_alloc(read->type, 1);
    cr_assert_eq(read->type->lane_count, sizeof lanes / sizeof *lanes);
    for (size_t lane = read->type->lane_count; lane-- > 0;) {
        cr_assert_eq(ct_load(read, lane), lanes[lane], "%s", read->type->lanes[lane].name);
        ct_store(made, lane, lanes[lane]);
    }
    ct_check(made, read, .bitwise = true);
    cr_assert_eq(ct_as(int, ct_lane_of(ct_get(read, 0), 2)), -300);
}

CT_TEST(bit_fields, are_generated_within_their_range, TAGS, BOTH_SIZES)
{
    const size_t count = count_for(PAIR, p->SIZE);
    ct_buffer *some = ct_random_between(PAIR, count, -2, 1), *edges = ct_edges(PAIR, count, false);
    ct_buffer *sorted = ct_sorted(PAIR, count, -INFINITY, INFINITY);
    unsigned in_some = 0, in_edges = 0;
    for (size_t lane = 0; lane < 2 * count; ++lane) {
        in_some |= 1U << (int)(ct_load(some, lane) + 8);
        in_edges |= 1U << (int)(ct_load(edges, lane) + 8);
    }
    cr_assert_eq(in_some, 0x03c0);
    cr_assert_eq(in_edges, 0xc383);
    cr_assert(ct_load(sorted, 1) == -8 && ct_load(sorted, 2 * count - 2) == 7);
}

CT_TEST(bit_fields, have_their_own_limits_and_wrap, TAGS)
{
    const ct_traits traits = ct_traits_of(PAIR);
    cr_assert(traits.is_signed && traits.digits == 3 && traits.lowest == -8 && traits.highest == 7);
    const int4_pair sum = ct_add(int4_pair, ct_highest(int4_pair), ((int4_pair){1, -1}));
    cr_assert(sum.low == -8 && sum.high == 6);
    const header most = ct_highest(header), least = ct_lowest(header);
    cr_assert(most.version == 7 && most.flag && most.offset == 1023 && least.offset == -1024);
    cr_assert_eq(ct_as(int4_pair, ct_number(CT_TYPE(int2), 9)).high, -7);
}

CT_TEST(bit_fields, are_ordered_by_value, TAGS)
{
    ct_buffer *keys = ct_from(PAIR, 3, (int4_pair[]){{1, -8}, {-1, 7}, {1, 0}});
    ct_check(ct_sort_order(keys, false), ct_from(CT_TYPE(uint64_t), 3, (uint64_t[]){1, 0, 2}));
    ct_check(ct_key_bits(keys, 0, 8),
             ct_from(CT_TYPE(uint64_t), 3, (uint64_t[]){0x90, 0x7f, 0x98}));
}

CT_TEST(bit_fields, are_printed_as_their_values, TAGS, BOTH_SIZES)
{
    ct_buffer *expected = ct_constant(ct_number(PAIR, -3), count_for(PAIR, p->SIZE));
    ct_buffer *out = ct_copy(expected);
    ct_set(out, 5, (ct_value){PAIR, &(int4_pair){-3, -8}});
    cr_assert(!ACCEPTS(out, expected));
    require_said("> [5].high        -3      -8  off by -5");
}

CT_TEST(bit_fields, leave_the_bits_between_them_out, TAGS, BOTH_SIZES)
{
    ct_buffer *expected = ct_random(CT_TYPE(header), count_for(CT_TYPE(header), p->SIZE));
    ct_buffer *out = ct_copy(expected);
    *(uint8_t *)ct_write(out) ^= 0x80;
    ct_check(out, expected, .bitwise = true);
    *(uint8_t *)ct_write(out) ^= 0x08;
    cr_assert(!ACCEPTS(out, expected));
    require_said("[0].flag");
}
