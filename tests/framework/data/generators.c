/* The generators: their ranges, their spread, and the bits that a seed gives. */
#include "buffers/storage.h"
#include "cases/current.h"
#include "elements/type.h"
#include "sizes.h"

#include <stdlib.h>

#define TAGS "[data][generators]"
#define SCALARS(X) X(bool) CT_INTEGERS(X) CT_FLOATS(X)

static ct_scalar scalar_at(const ct_buffer *buffer, size_t position)
{
    return buffer->type->lanes[position % buffer->type->lane_count].scalar;
}

static ct_uint128 bits_at(ct_buffer *buffer, size_t position)
{
    const ct_type *type = buffer->type;
    const ct_lane *lane = &type->lanes[position % type->lane_count];
    const char *element = (const char *)ct_read(buffer) + position / type->lane_count * type->size;
    return ct_lane_load(lane->scalar, element + lane->offset);
}

static long double number_at(ct_buffer *buffer, size_t position)
{
    return ct_lane_to_number(scalar_at(buffer, position), bits_at(buffer, position));
}

static size_t lanes_in(const ct_buffer *buffer)
{
    return buffer->count * buffer->type->lane_count;
}

static bool holds(ct_buffer *buffer, long double number)
{
    for (size_t position = 0; position < lanes_in(buffer); ++position)
        if (number_at(buffer, position) == number &&
            !signbit(number_at(buffer, position)) == !signbit(number))
            return true;
    return false;
}

/* Known answers */

/* Random123's test vectors for Philox4x32-10. */
Test(philox, gives_the_published_answers)
{
    static const struct {
        uint64_t seed, subsequence, block, low, high;
    } answers[] = {
        {0, 0, 0, 0xe169c58d6627e8d5, 0x9b00dbd8bc57ac4c},
        {UINT64_MAX, UINT64_MAX, UINT64_MAX, 0x41c83b0e408f276d, 0x6d5451fda20bc7c6},
        {0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3243f6a88, 0x94fdccebd16cfe09,
         0x24126ea15001e420},
    };
    for (size_t row = 0; row < sizeof answers / sizeof *answers; ++row) {
        const ct_uint128 bits =
            ct_philox(answers[row].seed, answers[row].subsequence, answers[row].block);
        cr_assert_eq((uint64_t)bits, answers[row].low, "row %zu", row);
        cr_assert_eq((uint64_t)(bits >> 64), answers[row].high, "row %zu", row);
    }
}

enum generator {
    RANDOM,
    BETWEEN,
    SORTED,
    DRIFTING,
    CONSTANT,
    COUNTING,
    EDGES,
    SUMMANDS,
    OFFSETS,
    KEYS
};
#define RECIPES(X) \
    X(RANDOM) X(BETWEEN) X(SORTED) X(DRIFTING) X(CONSTANT) X(COUNTING) X(EDGES) X(SUMMANDS)
#define GENERATORS(X) RECIPES(X) X(OFFSETS) X(KEYS)

/* The pinned ranges are wider than some lanes. In ct_padded only the first is unsigned, which no
 * range of a test can say, so the others are widened afterwards. */
static ct_buffer *ranged(ct_buffer *(*make)(const ct_type *, size_t, long double, long double),
                         const ct_type *type, size_t count, long double from, long double to)
{
    const ct_traits limits = ct_traits_of(type);
    ct_buffer *made = make(type, count, fminl(fmaxl(from, limits.lowest), limits.highest),
                           fminl(fmaxl(to, limits.lowest), limits.highest));
    if (type == CT_TYPE(ct_padded)) {
        ct_recipe_lane *lanes = (ct_recipe_lane *)ct_storage_of(made)->recipe->lanes;
        const long double least = fminl(from, to);
        lanes[1].least = ct_lane_from_number(CT_DOUBLE, least);
        lanes[2].least = ct_lane_from_number(CT_INT16, least);
    }
    return made;
}

static ct_buffer *generate(enum generator generator, const ct_type *type, size_t count)
{
    switch (generator) {
    case RANDOM:
        return ct_random(type, count);
    case BETWEEN:
        return ranged(ct_random_between, type, count, -3.3, 100.7);
    case SORTED:
        return ct_sorted(type, count, -INFINITY, INFINITY);
    case DRIFTING:
        return ranged(ct_drifting, type, count, 100, -100);
    case CONSTANT:
        return ct_constant(ct_number(type, 7), count);
    case COUNTING:
        return ct_counting(type, count, 1000);
    case EDGES:
        return ct_edges(type, count, true);
    case SUMMANDS:
        return ct_exact_summands(type, count);
    case OFFSETS:
        return ct_segment_offsets(CT_TYPE(int32_t), count, 0, 5);
    default:
        return ct_segment_keys(CT_TYPE(uint16_t), count, 1, 5);
    }
}

static uint64_t hash_bytes(uint64_t hash, ct_buffer *buffer)
{
    const uint8_t *bytes = ct_read(buffer);
    for (size_t at = 0; at < buffer->count * buffer->type->size; ++at)
        hash = (hash ^ bytes[at]) * UINT64_C(0x100000001b3);
    return hash;
}

/* Stored seeds rely on these bits, on both backends and every machine. Never update this table. */
CT_TEST(generators, keep_their_bits, TAGS, CT_AXIS(GENERATOR, GENERATORS), BOTH_SIZES)
{
    static const uint64_t pinned[][2] = {
        [RANDOM] = {0x0ece081dedaf3110, 0x0e0423ac56866434},
        [BETWEEN] = {0xc4b17f3b57be0d69, 0xcb277c6d3470cdf3},
        [SORTED] = {0x928b94cc6d2a60d7, 0xfe90f6811806716d},
        [DRIFTING] = {0xee9a4157a82636ae, 0x25e76e01ea0cb2be},
        [CONSTANT] = {0x2002d90acb8203ed, 0x96535c61426a6d93},
        [COUNTING] = {0xb2bd78fe6b4adb49, 0xcbdb66527088cb36},
        [EDGES] = {0x40873a1ff8566db0, 0x7df60229809c1ac3},
        [SUMMANDS] = {0xcd926833e67c854d, 0x35b31d04168924aa},
        [OFFSETS] = {0xcef60cb04df9088c, 0x69ad9f06db72815e},
        [KEYS] = {0x082524f44f574675, 0x72b19cfd7a12f104},
    };
    const ct_type *const types[] = {CT_TYPE(bool),    CT_TYPE(uint8_t),     CT_TYPE(int32_t),
                                    CT_TYPE(int64_t), CT_TYPE(ct_uint128),  CT_TYPE(ct_fp8_e4m3),
                                    CT_TYPE(ct_half), CT_TYPE(ct_fp8_e5m2), CT_TYPE(ct_bfloat16),
                                    CT_TYPE(float),   CT_TYPE(double),      CT_TYPE(uchar3),
                                    CT_TYPE(float3),  CT_TYPE(ct_padded),   NULL};
    *ct_current_scope() = (ct_scope){.key = 1}; /* Whatever --seed is. */
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t row = 0; types[row]; ++row)
        hash = hash_bytes(hash, generate(p->GENERATOR, types[row], count_for(types[row], p->SIZE)));
    cr_assert_eq(hash, pinned[p->GENERATOR][p->SIZE], "the hash is %#018" PRIx64, hash);
}

/* Where the test above fails on one backend, this one says for which type and byte. */
CT_TEST(generators, agree_on_host_and_device, TAGS, CT_AXIS(T, CT_ALL))
{
    CT_FOR_VALUES(generator, RANDOM, BETWEEN, SORTED, DRIFTING, CONSTANT, COUNTING, EDGES,
                  SUMMANDS) {
        ct_buffer *made = generate((enum generator)generator, p->T, count_for(p->T, LARGE));
        ct_misalign(made, generator % 2 ? 0 : p->T->alignment);
        const size_t bytes = made->count * p->T->size;
        ct_buffer *on_host = ct_alloc(CT_TYPE(uint8_t), bytes);
        ct_recipe_run(ct_storage_of(made)->recipe, ct_write(on_host));
        ct_check(ct_from(CT_TYPE(uint8_t), bytes, ct_read(made)), on_host);
    }
}

CT_TEST(generators, make_empty_buffers, TAGS, CT_AXIS(GENERATOR, RECIPES))
{
    ct_buffer *empty = generate(p->GENERATOR, CT_TYPE(float), 0);
    cr_assert_eq(empty->count, 0);
    ct_check(empty, ct_alloc(CT_TYPE(float), 0));
}

/* Spread */

/* Of 2,048 fair coins, 1,024 +- 23 come up heads. Leaving out e5m2's non-finite eighth moves that
 * by 34. C2H's int32 are never odd, and its int64 have a zero low word. */
enum { COINS = 2048, UNFAIR = 200 };

CT_TEST(random, sets_every_bit_of_every_lane_on_its_own, TAGS, CT_AXIS(T, CT_ALL))
{
    ct_buffer *in = ct_random(p->T, COINS);
    const size_t lanes = p->T->lane_count;
    for (size_t lane = 0; lane < lanes; lane += 1 + lanes / 8) {
        const ct_scalar scalar = p->T->lanes[lane].scalar;
        int ones[128] = {0}, like_next_lane[128] = {0}, like_next_bit[128] = {0};
        const unsigned width = scalar == CT_BOOL ? 1 : 8 * ct_scalar_size(scalar);
        for (size_t index = 0; index < COINS; ++index) {
            const ct_uint128 bits = bits_at(in, index * lanes + lane);
            const ct_uint128 next = bits_at(in, (index * lanes + lane + 1) % lanes_in(in));
            for (unsigned bit = 0; bit < width; ++bit) {
                ones[bit] += (int)(bits >> bit & 1);
                like_next_lane[bit] += (int)(~(bits ^ next) >> bit & 1);
                like_next_bit[bit] += (int)(~(bits ^ bits >> 1) >> bit & 1);
            }
        }
        for (unsigned bit = 0; bit < width; ++bit) {
            ct_capture("bit", "%u of lane %zu", bit, lane);
            cr_assert_lt(abs(ones[bit] - COINS / 2), UNFAIR);
            cr_assert_lt(abs(like_next_lane[bit] - COINS / 2), UNFAIR);
            cr_assert_lt(abs(like_next_bit[bit] - COINS / 2), UNFAIR);
        }
    }
}

CT_TEST(random, gives_finite_floats_and_valid_bools, TAGS, CT_AXIS(T, SCALARS), BOTH_SIZES,
        CT_WHERE(ct_is_float(T) || T == bool))
{
    ct_buffer *in = ct_random(p->T, count_for(p->T, p->SIZE));
    const long double most = p->T == CT_TYPE(bool) ? 1 : DBL_MAX;
    size_t strays = 0;
    for (size_t index = 0; index < in->count; ++index)
        strays += !(fabsl(number_at(in, index)) <= most);
    cr_assert_eq(strays, 0);
}

CT_TEST(random, reaches_both_limits, TAGS, CT_AXIS(T, int8_t, uint8_t, ct_fp8_e4m3, ct_fp8_e5m2))
{
    ct_buffer *in = ct_random(p->T, 10000);
    cr_assert(holds(in, ct_load(ct_constant(ct_identity(p->T, CT_MIN), 1), 0)));
    cr_assert(holds(in, ct_load(ct_constant(ct_identity(p->T, CT_MAX), 1), 0)));
}

CT_TEST(random, differs_between_calls, TAGS)
{
    cr_assert_neq(bits_at(ct_random(CT_TYPE(uint64_t), 1), 0),
                  bits_at(ct_random(CT_TYPE(uint64_t), 1), 0));
}

/* Ranges */

static void require_within(ct_buffer *buffer, long double least, long double most)
{
    size_t position = 0;
    while (position < lanes_in(buffer) && least <= number_at(buffer, position) &&
           number_at(buffer, position) <= most)
        ++position;
    cr_assert_eq(position, lanes_in(buffer), "lane %zu is outside [%Lg, %Lg]", position, least,
                 most);
}

CT_TEST(between, stays_within_random_bounds, TAGS, CT_AXIS(T, SCALARS))
{
    CT_FOR_SEEDS(seed, 50) {
        ct_buffer *bounds = ct_random(p->T, 2);
        const long double a = number_at(bounds, 0), b = number_at(bounds, 1);
        require_within(ct_random_between(p->T, 100, fminl(a, b), fmaxl(a, b)), fminl(a, b),
                       fmaxl(a, b));
    }
}

/* The bounds are 4 values apart, anywhere that a long double can tell them apart. */
CT_TEST(between, reaches_both_ends, TAGS, CT_AXIS(T, SCALARS),
        CT_WHERE(sizeof(T) <= 8 && T != bool))
{
    const ct_scalar scalar = p->T->lanes->scalar;
    CT_FOR_SEEDS(seed, 20) {
        ct_buffer *start = ct_random(p->T, 1);
        const ct_uint128 rank = ct_lane_rank(scalar, bits_at(start, 0));
        const ct_uint128 other = rank > ct_scalar_top_bit(scalar) ? rank - 4 : rank + 4;
        const long double a = number_at(start, 0) + 0.0L;
        const long double b = ct_lane_to_number(scalar, ct_lane_from_rank(scalar, other));
        ct_buffer *in = ct_random_between(p->T, 1000, fminl(a, b), fmaxl(a, b));
        cr_assert(holds(in, a) && holds(in, b), "[%Lg, %Lg]", a, b);
    }
}

CT_TEST(between, is_uniform, TAGS, CT_AXIS(T, int8_t, int64_t, ct_int128, float, double, float3))
{
    ct_buffer *in = ct_random_between(p->T, 8000, -40, p->T->lanes->scalar >= CT_FLOAT ? 40 : 39);
    int bins[8] = {0};
    for (size_t index = 0; index < in->count; ++index)
        bins[(int)((number_at(in, index * p->T->lane_count) + 40) / 10.00001L + 1e-5L) % 8] += 1;
    for (int bin = 0; bin < 8; ++bin)
        cr_assert_lt(abs(bins[bin] - 1000), 200, "%d in bin %d", bins[bin], bin);
}

CT_TEST(between, rounds_bounds_inwards_and_takes_infinity_for_a_limit, TAGS)
{
    require_within(ct_random_between(CT_TYPE(int32_t), 100, -1.5, 1.5), -1, 1);
    require_within(ct_random_between(CT_TYPE(ct_fp8_e5m2), 100, 1.1, 1.7), 1.25, 1.5);
    require_within(ct_random_between(CT_TYPE(uint8_t), 100, -0.5, 0.5), 0, 0);
    require_within(ct_random_between(CT_TYPE(ct_half), 100, 65504, INFINITY), 65504, 65504);
    ct_buffer *mixed = ct_random_between(CT_TYPE(ct_padded), 5000, 250, INFINITY);
    require_within(mixed, 250, DBL_MAX);
    cr_assert(holds(mixed, 250) && holds(mixed, 255));
}

CT_TEST(between, fills_the_low_bits_of_a_wide_range, TAGS, CT_AXIS(T, int64_t, ct_uint128, double))
{
    ct_buffer *in = ct_random_between(p->T, 100, 1, fminl(0x1p100L, ct_traits_of(p->T).highest));
    ct_uint128 seen = 0;
    for (size_t index = 0; index < in->count; ++index)
        seen |= bits_at(in, index);
    cr_assert_eq((uint32_t)seen, UINT32_MAX);
}

/* Shapes */

CT_TEST(sorted, runs_from_one_bound_to_the_other, TAGS, CT_AXIS(T, SCALARS), BOTH_SIZES)
{
    const size_t count = count_for(p->T, p->SIZE);
    ct_buffer *up = ct_sorted(p->T, count, -INFINITY, INFINITY);
    ct_check_monotonic(up, 0);
    cr_assert_lt(number_at(up, 0), number_at(up, count - 1));

    ct_buffer *down = ct_sorted(p->T, count, p->T == CT_TYPE(bool) ? 1 : 96, 0);
    cr_assert_leq(ct_steps_of(down).largest, 0);
    require_within(down, 0, 96);
    cr_assert_geq(number_at(down, 0), p->T == CT_TYPE(bool) ? 1 : 95);
    cr_assert_leq(number_at(down, count - 1), 1);
}

CT_TEST(drifting, keeps_changing_the_minimum_but_not_at_every_item, TAGS,
        CT_AXIS(T, int32_t, float))
{
    ct_buffer *in = ct_drifting(p->T, 1000, 1e6, -1e6);
    int records = 0;
    long double least = INFINITY;
    for (size_t index = 0; index < in->count; ++index) {
        records += number_at(in, index) < least;
        least = fminl(least, number_at(in, index));
    }
    cr_assert(records > 100 && records < 600, "%d records", records);
}

CT_TEST(counting, and_constants_fill_every_lane, TAGS, CT_AXIS(T, CT_SUMMABLE), BOTH_SIZES)
{
    const size_t count = count_for(p->T, p->SIZE);
    ct_buffer *counting = ct_counting(p->T, count, 7);
    size_t wrong = 0;
    for (size_t position = 0; position < lanes_in(counting); ++position)
        wrong += number_at(counting, position) != position / p->T->lane_count % 7;
    cr_assert_eq(wrong, 0);

    const ct_value value = ct_get(ct_random(p->T, 1), 0);
    ct_buffer *copies = ct_alloc(p->T, count);
    for (size_t index = 0; index < count; ++index)
        ct_set(copies, index, value);
    ct_check(ct_constant(value, count), copies, .bitwise = true);
}

CT_TEST(edges, are_all_in_the_first_sixteen, TAGS, CT_AXIS(T, SCALARS))
{
    ct_buffer *in = ct_edges(p->T, 16, false);
    cr_assert(holds(in, 0) && holds(in, 1));
    cr_assert(holds(in, number_at(ct_constant(ct_identity(p->T, CT_MIN), 1), 0)));
    cr_assert(holds(in, number_at(ct_constant(ct_identity(p->T, CT_MAX), 1), 0)));
    cr_assert(p->T->lanes->scalar < CT_INT8 || holds(in, -1));
    require_within(ct_edges(p->T, 500, false), -DBL_MAX, DBL_MAX);
}

CT_TEST(edges, of_floats_include_the_odd_ones, TAGS, CT_AXIS(T, CT_FLOATS))
{
    ct_buffer *in = ct_edges(p->T, 16, true);
    const double least_subnormal = ct_lane_decode(p->T->lanes->scalar, 1);
    cr_assert(holds(in, -0.0) && holds(in, least_subnormal) && holds(in, -least_subnormal));
    cr_assert_eq(holds(in, INFINITY) && holds(in, -INFINITY), p->T != CT_TYPE(ct_fp8_e4m3));
    bool has_nan = false;
    for (size_t index = 0; index < in->count; ++index)
        has_nan |= isnan(number_at(in, index)) != 0;
    cr_assert(has_nan);
}

/* Sums from any start are exact if the type's own additions give what long doubles give. */
CT_TEST(summands, add_up_exactly, TAGS, CT_AXIS(T, CT_FLOATS), BOTH_SIZES)
{
    ct_buffer *in = ct_exact_summands(p->T, count_for(p->T, p->SIZE));
    CT_FOR_DRAWS(start, 3, 0, 50) {
        const ct_value total = ct_identity(p->T, CT_SUM);
        const ct_scalar scalar = p->T->lanes->scalar;
        long double exact = 0;
        size_t inexact = 0, zeros = 0;
        for (size_t index = (size_t)start; index < in->count; ++index) {
            exact += number_at(in, index);
            zeros += number_at(in, index) == 0;
            ct_fold(total, CT_SUM, ct_get(in, index));
            inexact += ct_lane_decode(scalar, ct_lane_load(scalar, total.bytes)) != exact;
        }
        cr_assert_eq(inexact, 0);
        cr_assert_lt(zeros, in->count * 3 / 4);
    }
}

CT_TEST(segments, cover_the_items_within_the_lengths, TAGS, CT_AXIS(T, int16_t, uint32_t, int64_t))
{
    CT_FOR_SIZES(items, 0, 1, 9, 5000)
        CT_FOR_VALUES(shortest, 0, 2, 6) {
            ct_buffer *offsets = ct_segment_offsets(p->T, items, shortest, 6);
            const size_t last = offsets->count - 1;
            cr_assert(ct_load(offsets, 0) == 0 && ct_load(offsets, last) == items);
            unsigned lengths = 0;
            for (size_t segment = 1; segment < last; ++segment)
                lengths |= 1U << (int)(ct_load(offsets, segment) - ct_load(offsets, segment - 1));
            const unsigned allowed = 0x7fU >> shortest << shortest;
            cr_assert_eq(items == 5000 ? lengths : lengths | allowed, allowed);
        }
}

CT_TEST(segments, have_keys_that_change_at_each_border, TAGS, CT_AXIS(T, bool, int8_t, ct_uint128))
{
    ct_buffer *keys = ct_segment_keys(p->T, 5000, 2, 4);
    unsigned lengths = 0;
    for (size_t index = 1, start = 0; index < keys->count; ++index) {
        if (bits_at(keys, index) != bits_at(keys, start)) {
            lengths |= 1U << (index - start) % 32;
            start = index;
        }
    }
    cr_assert_eq(lengths, 1U << 2 | 1U << 3 | 1U << 4);
}
