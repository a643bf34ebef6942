/* `.summed_in` passes right sums in the orders that kernels use, and fails those that lose a tile.
 * `--seeds 100` gives the figures of docs/checks.md. */
#include "complaints.h"
#include "elements/lane.h"

#define TAGS "[data][sums]"
#define HALF CT_TYPE(ct_half)
#define FLOAT CT_TYPE(float)

enum { TILE = 32, LONGEST = 4096, SUMS = 32 };

enum inputs { BOTH_SIGNS, POSITIVE };

static ct_buffer *factors(enum inputs inputs, size_t count)
{
    return inputs == POSITIVE ? ct_random_between(HALF, count, 0, 1) : ct_normal(HALF, count, 0, 1);
}

/* On tensor cores */

CT_KERNEL(multiply, "sums.cu", const ct_half *a, const ct_half *b, T *c, int k, int terms);

CT_TEST(sums, on_tensor_cores, TAGS, CT_RUNS(multiply), CT_AXIS(T, ct_half, float),
        CT_AXIS(INPUTS, BOTH_SIGNS, POSITIVE))
{
    CT_FOR_SEEDS(seed, 1)
        CT_FOR_VALUES(k, 64, 384, 1024, LONGEST) {
            ct_buffer *a = factors(p->INPUTS, 16 * k);
            ct_buffer *b = factors(p->INPUTS, 16 * k);
            ct_buffer *expected = ct_sums(256), *c = ct_alloc(p->T, 256);
            for (int64_t at = 0; at < 256; ++at)
                for (int64_t i = 0; i < k; ++i)
                    ct_accumulate(expected, at,
                                  ct_load(a, at / 16 * k + i) * ct_load(b, at % 16 * k + i));
            ct_launch(multiply, ct_grid(1, 32), a, b, c, k, k);
            ct_check(c, expected, .summed_in = p->T);
            ct_launch(multiply, ct_grid(1, 32), a, b, c, k, k - TILE);
            cr_assert(!ACCEPTS(c, expected, .summed_in = p->T));
            require_said("of 256 %s differ", p->T->name);
        }
}

/* In other orders, on the host */

enum order { IN_ORDER, UNFUSED, BACKWARDS, PAIRS, SPLIT_K, WARP, PAIRWISE, TRUNCATING, SHUFFLED };

static double rounded(ct_scalar scalar, double value)
{
    return ct_lane_decode(scalar, ct_lane_encode(scalar, value));
}

static double chain(ct_scalar scalar, const double *terms, int count, ptrdiff_t step)
{
    double sum = 0;
    for (int i = 0; i < count; ++i)
        sum = rounded(scalar, sum + terms[i * step]);
    return sum;
}

static double tree(ct_scalar scalar, double *terms, int count)
{
    for (int width = 1; width < count; width *= 2)
        for (int i = 0; i + width < count; i += 2 * width)
            terms[i] = rounded(scalar, terms[i] + terms[i + width]);
    return terms[0];
}

/* As the first tensor cores add: a few terms at a time, each cut off at a float's last bit. */
static double truncating(ct_scalar scalar, const double *terms, int count)
{
    enum { STEP = 8 };
    double sum = 0;
    for (const double *first = terms; first < terms + count; first += STEP) {
        double largest = fmax(fabs(sum), FLT_MIN);
        for (int i = 0; i < STEP; ++i)
            largest = fmax(largest, fabs(first[i]));
        const double unit = ldexp(1, ilogb(largest) - 23);
        for (int i = 0; i < STEP; ++i)
            sum += trunc(first[i] / unit) * unit;
        sum = rounded(scalar, sum);
    }
    return sum;
}

static double sum_in(enum order order, ct_scalar scalar, const double *terms, int count)
{
    static double work[LONGEST];
    if (order == IN_ORDER || order == BACKWARDS)
        return order == IN_ORDER ? chain(scalar, terms, count, 1)
                                 : chain(scalar, terms + count - 1, count, -1);
    if (order == TRUNCATING)
        return truncating(scalar, terms, count);
    if (order == UNFUSED || order == PAIRWISE || order == SHUFFLED) {
        for (int i = 0; i < count; ++i)
            work[i] = rounded(scalar, terms[order == SHUFFLED ? i * 1237 % count : i]);
        return order == PAIRWISE ? tree(scalar, work, count) : chain(scalar, work, count, 1);
    }
    const int parts = order == PAIRS ? 2 : order == SPLIT_K ? 4 : 32, length = count / parts;
    for (ptrdiff_t part = 0; part < parts; ++part)
        work[part] = order == SPLIT_K ? chain(scalar, terms + part * length, length, 1)
                                      : chain(scalar, terms + part, length, parts);
    return tree(scalar, work, parts);
}

/* `count` dot products of `k` terms each. */
typedef struct {
    ct_buffer *terms, *expected;
    int count, k;
} products;

static products products_of(ct_buffer *matrix, ct_buffer *vector)
{
    const size_t k = vector->count, count = matrix->count / k;
    const products self = {ct_alloc(CT_TYPE(double), count * k), ct_sums(count), (int)count,
                           (int)k};
    double *terms = ct_write(self.terms);
    for (size_t at = 0; at < count * k; ++at) {
        terms[at] = ct_load(matrix, at) * ct_load(vector, at % k);
        ct_accumulate(self.expected, at / k, terms[at]);
    }
    return self;
}

static products random_products(enum inputs inputs, size_t count, size_t k)
{
    ct_buffer *matrix = factors(inputs, count * k);
    return products_of(matrix, factors(inputs, k));
}

/* The sums, without their last `lost` terms. */
static ct_buffer *summed(products from, enum order order, const ct_type *type, int lost)
{
    ct_buffer *out = ct_alloc(type, from.count);
    for (ptrdiff_t index = 0; index < from.count; ++index) {
        double terms[LONGEST] = {0};
        memcpy(terms, (const double *)ct_read(from.terms) + index * from.k,
               (size_t)(from.k - lost) * sizeof *terms);
        ct_store(out, index, sum_in(order, type->lanes->scalar, terms, from.k));
    }
    return out;
}

CT_TEST(sums, in_any_order, TAGS, CT_AXIS(T, ct_half, float), CT_AXIS(INPUTS, BOTH_SIGNS, POSITIVE))
{
    CT_FOR_SEEDS(seed, 1)
        CT_FOR_VALUES(k, 64, 384, 1024, 2048, LONGEST) {
            const products dots = random_products(p->INPUTS, SUMS, k);
            const bool is_beyond_reach = p->T == HALF && p->INPUTS == POSITIVE && k >= 2048;
            for (enum order order = IN_ORDER; order <= SHUFFLED; ++order) {
                if (order != SHUFFLED || !is_beyond_reach)
                    ct_check(summed(dots, order, p->T, 0), dots.expected, .summed_in = p->T);
                cr_assert(
                    !ACCEPTS(summed(dots, order, p->T, TILE), dots.expected, .summed_in = p->T),
                    "order %d", order);
            }
        }
}

/* Where rounding hides a tile, the check says so. */

CT_TEST(sums, that_round_a_tile_away_in_an_unknown_order_fail, TAGS)
{
    const products dots = random_products(POSITIVE, SUMS, LONGEST);
    cr_assert(!ACCEPTS(summed(dots, SHUFFLED, HALF, 0), dots.expected, .summed_in = HALF));
    require_said("these inputs cannot tell which");
}

/* An H200's tensor cores are 0.04% short of such a sum. */
CT_TEST(sums, that_are_long_enough_to_truncate_a_tile_away_fail, TAGS)
{
    ct_buffer *expected = ct_sums(1), *out = ct_alloc(FLOAT, 1);
    for (int term = 0; term < 65536; ++term)
        ct_accumulate(expected, 0, 0.25);
    ct_store(out, 0, 16384 * 0.9996);
    cr_assert(!ACCEPTS(out, expected, .summed_in = FLOAT));
    require_said("these inputs cannot tell which");
}

CT_TEST(sums, that_plainly_lose_a_tile_leave_no_doubt, TAGS, CT_AXIS(INPUTS, BOTH_SIGNS, POSITIVE))
{
    const products dots = random_products(p->INPUTS, SUMS, p->INPUTS == POSITIVE ? 128 : 2048);
    cr_assert(!ACCEPTS(summed(dots, IN_ORDER, HALF, TILE), dots.expected, .summed_in = HALF));
    cr_assert(!strstr(complaint, "cannot tell"), "%s", complaint);
}

CT_TEST(sums, that_stall_are_refused, TAGS)
{
    ct_buffer *ones = ct_constant(ct_number(HALF, 1), LONGEST);
    const products dots = products_of(ones, ones);
    cr_assert(!ACCEPTS(summed(dots, IN_ORDER, HALF, 0), dots.expected, .summed_in = HALF));
    require_said("too large for half to take in their last terms");
    ct_check(summed(dots, PAIRWISE, HALF, 0), dots.expected, .summed_in = HALF);
}

/* Other faults, and other uses */

CT_TEST(sums, show_a_tile_that_few_of_them_lose, TAGS, CT_AXIS(INPUTS, BOTH_SIGNS, POSITIVE))
{
    const products dots = random_products(p->INPUTS, 256, 1024);
    ct_buffer *out = summed(dots, WARP, HALF, 0), *wrong = summed(dots, WARP, HALF, TILE);
    for (size_t index = 0; index < 16; ++index)
        ct_set(out, index, ct_get(wrong, index));
    cr_assert(!ACCEPTS(out, dots.expected, .summed_in = HALF));
}

CT_TEST(sums, show_an_accumulator_that_is_too_narrow, TAGS)
{
    const products dots = random_products(BOTH_SIGNS, SUMS, LONGEST);
    cr_assert(!ACCEPTS(summed(dots, WARP, HALF, 0), dots.expected, .summed_in = FLOAT));
}

CT_TEST(sums, may_be_stored_in_a_narrower_type, TAGS, CT_AXIS(T, ct_half, ct_bfloat16),
        CT_AXIS(INPUTS, BOTH_SIGNS, POSITIVE))
{
    const products dots = random_products(p->INPUTS, SUMS, LONGEST);
    CT_FOR_VALUES(lost, 0, TILE) {
        ct_buffer *wide = summed(dots, TRUNCATING, FLOAT, (int)lost), *out = ct_alloc(p->T, SUMS);
        for (size_t index = 0; index < SUMS; ++index)
            ct_set(out, index, ct_get(wide, index));
        cr_assert_eq(ACCEPTS(out, dots.expected, .summed_in = FLOAT), !lost, "%s", complaint);
    }
}

CT_TEST(sums, of_hard_inputs_pass, TAGS, CT_AXIS(T, ct_half, float))
{
    CT_FOR_SEEDS(seed, 1)
        CT_FOR_PATTERNS(pattern, CT_PATTERN_SUBNORMAL)
            CT_FOR_VALUES(k, 64, 512) {
                /* These overflow a half. */
                if (p->T == HALF &&
                    (pattern == CT_PATTERN_HUGE || pattern == CT_PATTERN_LARGE_MEAN))
                    continue;
                const products dots = products_of(ct_patterned(HALF, SUMS, k, pattern),
                                                  ct_constant(ct_number(HALF, 1), k));
                for (enum order order = IN_ORDER; order <= SHUFFLED; ++order)
                    cr_assert(
                        ACCEPTS(summed(dots, order, p->T, 0), dots.expected, .summed_in = p->T),
                        "order %d: %s", order, complaint);
            }
}

CT_TEST(sums, keep_a_bound_of_the_test_s_own, TAGS)
{
    const products dots = random_products(POSITIVE, SUMS, 64);
    ct_buffer *out = summed(dots, IN_ORDER, HALF, TILE);
    ct_check(out, dots.expected, .summed_in = HALF, .absolute = 14);
}

CT_TEST(sums, of_any_size_have_a_bound, TAGS)
{
    CT_FOR_VALUES(exponent, -600, 0, 600) {
        ct_buffer *expected = ct_sums(1), *out = ct_alloc(CT_TYPE(double), 1);
        for (int term = 1; term <= 100; ++term)
            ct_accumulate(expected, 0, ldexp(term, (int)exponent));
        ct_store(out, 0, ldexp(nextafter(5050, 0), (int)exponent));
        ct_check(out, expected, .summed_in = out->type);
        ct_store(out, 0, ldexp(5049, (int)exponent));
        cr_assert(!ACCEPTS(out, expected, .summed_in = out->type));
    }
}

CT_TEST(sums, need_an_output_of_as_many_floats, TAGS)
{
    cr_assert(!ACCEPTS(ct_alloc(FLOAT, 3), ct_sums(4), .summed_in = FLOAT));
    require_said("cannot compare 3 x float with 4 sums");
    cr_assert(!ACCEPTS(ct_alloc(CT_TYPE(int), 4), ct_sums(4), .summed_in = FLOAT));
}
