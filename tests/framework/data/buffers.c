/* Buffers keep their contents wherever those are, and loops give their values. */
#include "buffers/storage.h"
#include "sizes.h"
#include "support/settings.h"

#define TAGS "[data][buffers]"
#define SHAPES(X) X(uint8_t) X(uchar3) X(ct_half) X(int64_t) X(ct_padded) X(ct_over_aligned)

CT_KERNEL(copy, "copy.inl", const T *in, T *out, size_t count, uint64_t *addresses);

static ct_buffer *copied(ct_buffer *in)
{
    ct_buffer *out = ct_alloc(in->type, in->count);
    ct_launch(copy, ct_grid(1, 32), in, out, in->count, NULL);
    return out;
}

static bool same_bytes(ct_buffer *a, ct_buffer *b)
{
    return memcmp(ct_read(a), ct_read(b), a->count * a->type->size) == 0;
}

CT_TEST(buffers, travel_to_a_kernel_and_back, TAGS, CT_AXIS(T, SHAPES), CT_RUNS(copy))
{
    const int64_t most_small = (int64_t)(CT_SMALL_BYTES / p->T->size);
    CT_FOR_VALUES(count, 0, 1, 17, most_small, most_small + 1, 5 * most_small) {
        ct_buffer *in = ct_random(p->T, count), *out = copied(in);
        ct_check(out, in, .bitwise = true);
        ct_check(copied(ct_from(p->T, count, ct_read(out))), in, .bitwise = true);
    }
}

CT_TEST(buffers, start_where_they_are_asked_to, TAGS, CT_AXIS(T, SHAPES), BOTH_SIZES, CT_RUNS(copy))
{
    const size_t count = count_for(p->T, p->SIZE), step = p->T->alignment;
    ct_buffer *in = ct_random(p->T, count), *addresses = ct_alloc(CT_TYPE(uint64_t), 2);
    CT_FOR_VALUES(shift, 1, 3, 0) {
        ct_buffer *out = ct_misalign(ct_alloc(p->T, count), (3 - shift) * step);
        ct_launch(copy, ct_grid(1, 32), ct_misalign(in, shift * step), out, count, addresses);
        ct_check(out, in, .bitwise = true);
        if (ct_run_settings.fence == CT_FENCE_NONE) {
            const uint64_t *at = ct_read(addresses);
            cr_assert_eq(at[0] % 256, shift * step);
            cr_assert_eq(at[1] % 256, (3 - shift) * step);
        }
    }
}

/* The simulator's check for undefined values reads the host's copy. */
#if !ON_SIMULATOR
CT_TEST(buffers, that_are_large_stay_on_the_device, TAGS, CT_AXIS(T, int64_t), CT_RUNS(copy))
{
    ct_buffer *in = ct_sorted(p->T, count_for(p->T, LARGE), 0, 1e9), *out = copied(in);
    ct_buffer *twin = ct_copy(out);
    ct_set(twin, 5, ct_get(in, 5));
    ct_check(twin, in);
    ct_check_monotonic(out, 0);
    cr_assert(!ct_storage_of(in)->host && !ct_storage_of(out)->host && !ct_storage_of(twin)->host);
}
#endif

/* A plain array is the model. The first elements of a large buffer travel singly, later ones not.
 */
CT_TEST(buffers, follow_any_mix_of_edits, TAGS, CT_AXIS(T, int64_t), BOTH_SIZES, CT_RUNS(copy))
{
    enum { SET, GET, STORE, WRITE, LAUNCH_ON, LAUNCH_FROM, COPY, MOVE, EDITS };
    const size_t count = count_for(p->T, p->SIZE);
    CT_FOR_SEEDS(seed, 10) {
        ct_buffer *data = ct_in_out(ct_counting(p->T, count, UINT64_MAX));
        ct_buffer *model = ct_counting(p->T, count, UINT64_MAX);
        int64_t *plain = ct_write(model);
        const uint32_t *choices = ct_read(ct_random(CT_TYPE(uint32_t), 40));
        for (int turn = 0; turn < 40; ++turn) {
            const uint32_t edit = choices[turn] % EDITS, at = choices[turn] / EDITS % 8 * 14;
            if (edit == SET)
                ct_set(data, at, ct_number(CT_TYPE(int8_t), plain[at] = -turn));
            else if (edit == GET)
                cr_assert_eq(*(int64_t *)ct_get(data, at).bytes, plain[at]);
            else if (edit == STORE)
                ct_store(data, at, plain[at] = 1000 + turn);
            else if (edit == WRITE)
                ((int64_t *)ct_write(data))[at] = plain[at] = 2000 + turn;
            else if (edit == LAUNCH_ON)
                ct_launch(copy, ct_grid(1, 1), ct_constant(ct_number(p->T, plain[0] = turn), 1),
                          data, 1, NULL);
            else if (edit == LAUNCH_FROM)
                data = copied(data);
            else
                data = edit == COPY ? ct_copy(data) : ct_misalign(data, 8 * (size_t)(turn % 4));
        }
        cr_assert(same_bytes(data, model));
    }
}

CT_TEST(buffers, can_be_read_element_by_element, TAGS, CT_AXIS(T, SHAPES), BOTH_SIZES,
        CT_RUNS(copy))
{
    ct_buffer *out = copied(ct_counting(p->T, count_for(p->T, p->SIZE), 100));
    for (size_t index = out->count - 40; index < out->count; ++index)
        cr_assert_eq(ct_load(out, (index + 1) * p->T->lane_count - 1), index % 100);
}

CT_TEST(buffers, are_copied_whole_and_apart, TAGS, CT_AXIS(T, int64_t), BOTH_SIZES, CT_RUNS(copy))
{
    ct_buffer *in = ct_counting(p->T, count_for(p->T, p->SIZE), 10), *early = ct_copy(in);
    ct_set(in, 3, ct_number(p->T, 77));
    ct_buffer *late = ct_copy(in);
    ct_launch(copy, ct_grid(1, 32), late, late, late->count, NULL);
    ct_check(early, ct_counting(p->T, in->count, 10));
    ct_check(late, in);
    cr_assert_eq(ct_load(late, 3), 77);
}

CT_TEST(buffers, may_be_edited_between_launches, TAGS, CT_AXIS(T, int64_t), BOTH_SIZES,
        CT_RUNS(copy))
{
    ct_buffer *in = ct_counting(p->T, count_for(p->T, p->SIZE), 10);
    cr_assert_eq(ct_load(copied(in), 3), 3);
    ct_set(in, 3, ct_number(p->T, 77));
    cr_assert_eq(ct_load(copied(in), 3), 77);
}

CT_TEST(buffers, of_scratch_pass_for_any_type, TAGS, CT_AXIS(T, int64_t), BOTH_SIZES, CT_RUNS(copy))
{
    ct_buffer *in = ct_random(p->T, count_for(p->T, p->SIZE)), *out = ct_alloc(p->T, in->count);
    ct_buffer *scratch = ct_scratch(in->count * p->T->size);
    ct_launch(copy, ct_grid(1, 32), in, scratch, in->count, NULL);
    ct_launch(copy, ct_grid(1, 32), scratch, out, in->count, NULL);
    ct_check(out, in);
}

/* The simulator's check for undefined values forbids reading poison. */
#if !ON_SIMULATOR
CT_TEST(poison, reaches_the_kernel_and_varies, TAGS, CT_AXIS(T, uint8_t), BOTH_SIZES, CT_RUNS(copy))
{
    if (ct_run_settings.buffers == CT_BUFFERS_UNWRITTEN)
        cr_skip_test("there is no poison under initcheck");
    bool seen[256] = {false};
    CT_FOR_VALUES(turn, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9) {
        ct_buffer *fresh = ct_alloc(p->T, count_for(p->T, p->SIZE)), *other = ct_alloc(p->T, 1);
        ct_buffer *as_seen = copied(fresh);
        const uint8_t poison = (uint8_t)ct_load(as_seen, 0);
        ct_check(as_seen, ct_constant(ct_number(p->T, poison), fresh->count));
        cr_assert(poison != 0 && poison != 0xff && poison != ct_load(other, 0) && !seen[poison]);
        seen[poison] = true;
    }
}
#endif

CT_TEST(loops, give_their_values_in_order, TAGS)
{
    int64_t digits = 0;
    CT_FOR_VALUES(value, 3, 1, 3)
        digits = 10 * digits + value;
    CT_FOR_SIZES(size, 0, 9)
        digits = 10 * digits + size;
    CT_FOR_SIZE_RANGE(size, 2, 9, 3)
        digits = 10 * digits + size;
    cr_assert_eq(digits, 31309258);
}

CT_TEST(loops, draw_from_the_whole_range, TAGS)
{
    unsigned seen = 0, count = 0;
    CT_FOR_DRAWS(value, 300, -2, 2) {
        seen |= 1U << (value + 3);
        count += 1;
    }
    cr_assert(seen == 0x3e && count == 300);

    uint64_t ones = 0, zeros = 0;
    CT_FOR_DRAWS(value, 100, INT64_MIN, INT64_MAX) {
        ones |= (uint64_t)value;
        zeros |= ~(uint64_t)value;
    }
    cr_assert(ones == UINT64_MAX && zeros == UINT64_MAX);
}

static int64_t first_over(int64_t bar)
{
    CT_FOR_VALUES(value, 1, 5, 9)
        if (value > bar)
            return value;
    return -1;
}

CT_TEST(loops, can_be_left_early, TAGS)
{
    int64_t sum = 0;
    CT_FOR_VALUES(outer, 0, 1, 6) {
        CT_FOR_VALUES(inner, 100, 200, 400) {
            if (inner == 100)
                continue;
            sum += inner;
            break;
        }
        sum += first_over(outer);
    }
    cr_assert_eq(sum, 600 + 1 + 5 + 9);
}
