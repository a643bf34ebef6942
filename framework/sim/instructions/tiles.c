/* What a wgmma computes. It rounds as matrices.c says of mma, but for 8-bit floats, where it keeps
 * only 13 bits below the largest exponent and in an f32 result. A kernel makes millions of these
 * sums, so a whole row of them is made at once. */
#include "sim/asynchronous.h"
#include "sim/instructions/fragments.h"
#include "sim/instructions/number.h"

#include <math.h>
#include <string.h>

enum {
    ROWS = CT_SIM_TILE_ROWS,
    COLUMNS = CT_SIM_TILE_COLUMNS,
    DEPTH = CT_SIM_TILE_DEPTH,
    KEPT_BITS = 25,
    FP8_KEPT_BITS = 13,
    LEAST_EXPONENT = -133,
    EXPONENT_OF_ZERO = -1000,
    /* A product with this exponent is infinite or NaN, even if its other factor is zero. */
    EXPONENT_OF_UNBOUNDED = 4000
};

#define INLINE static inline __attribute__((always_inline))

/* Each is digits * 2^(exponent - the format's fraction bits). A sign is 0 or ~0. */
typedef struct {
    uint32_t digits[ROWS + COLUMNS], signs[ROWS + COLUMNS];
    int32_t exponents[ROWS + COLUMNS];
} numbers;

static const ct_sim_element *type_named(const char *name)
{
    return ct_sim_find_element(name, strlen(name));
}

INLINE uint32_t factor_at(const uint8_t *line, uint32_t k, int bits)
{
    uint32_t word;
    memcpy(&word, line + (size_t)(k * (uint32_t)bits / 32 * 4), sizeof word);
    /* A tf32 is the top 19 bits of its word. */
    return bits == 32 ? word >> 13 : word >> k * (uint32_t)bits % 32 & ((1U << bits) - 1);
}

INLINE void split(const ct_sim_format *given, const uint32_t *restrict bits, uint32_t first,
                  uint32_t end, numbers *restrict into)
{
    const ct_sim_format format = *given;
    const uint32_t sign = (uint32_t)ct_sim_sign_bit(&format), one = 1U << format.fraction_bits;
    const uint32_t infinity = (uint32_t)ct_sim_infinity(&format);
    const int32_t bias = (1 << (format.exponent_bits - 1)) - 1;
    for (size_t at = first; at < end; ++at) {
        const uint32_t magnitude = bits[at] & (sign - 1);
        const int32_t field = (int32_t)(magnitude >> format.fraction_bits);
        into->signs[at] = bits[at] & sign ? UINT32_MAX : 0;
        into->digits[at] = (magnitude & (one - 1)) | (field ? one : 0);
        into->exponents[at] = magnitude >= infinity ? EXPONENT_OF_UNBOUNDED
                              : magnitude           ? (field ? field : 1) - bias
                                                    : EXPONENT_OF_ZERO;
    }
}

INLINE uint32_t shifted(uint32_t digits, int32_t distance)
{
    return digits >> (distance < 31 ? distance : 31);
}

typedef struct {
    const ct_sim_multiply_form *form;
    const ct_sim_element *a, *b, *sum;
    const ct_sim_tile_line *factors;
    /* The elements in a row of A, and in a column of B. */
    uint32_t depth, column_depth;
    int kept_bits;
    /* For each element of A, which of B's it meets. */
    uint8_t partners[ROWS][DEPTH];
    numbers by_k[2 * DEPTH];
} product;

static double value_of(const ct_sim_element *type, uint32_t bits)
{
    return ct_sim_to_double(ct_sim_decode(type->format, bits));
}

static uint32_t unbounded_sum(const product *self, size_t row, size_t column, uint32_t old)
{
    double sum = value_of(self->sum, old);
    for (uint32_t k = 0; k < self->depth; ++k)
        sum += (self->form->is_negated ? -1 : 1) *
               value_of(self->a, factor_at(self->factors[row], k, self->a->bits)) *
               value_of(self->b, factor_at(self->factors[ROWS + column], self->partners[row][k],
                                           self->b->bits));
    return (uint32_t)ct_sim_encode(self->sum->format, ct_sim_from_double(sum), CT_SIM_NEAREST);
}

/* No zero is negative, and what is too large is infinite however it is rounded. */
INLINE uint32_t rounded(const product *self, int64_t digits, int32_t exponent)
{
    const uint64_t scale_bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &scale_bits, sizeof value);
    value *= (double)digits;
    const bool is_single = self->sum->bits == 32;
    if (is_single && fabs(value) >= 0x1p-126) {
        uint64_t wide;
        memcpy(&wide, &value, sizeof wide);
        wide &= UINT64_MAX << (52 - (self->kept_bits < 23 ? self->kept_bits : 23));
        memcpy(&value, &wide, sizeof value);
        const float narrow = (float)value;
        uint32_t bits;
        memcpy(&bits, &narrow, sizeof bits);
        return bits;
    }
    const uint64_t bits = digits ? ct_sim_encode(self->sum->format, ct_sim_from_double(value),
                                                 is_single ? CT_SIM_TOWARD_ZERO : CT_SIM_NEAREST)
                                 : 0;
    return ct_sim_magnitude(self->sum->format, bits) ? (uint32_t)bits : 0;
}

/* A group of columns stays in vector registers, unless the compiler unrolls it first. */
enum { GROUP = 16 };
#define FOR_EACH(at) _Pragma("GCC unroll 1") for (size_t at = 0; at < GROUP; ++at)

/* For the `count` sums from that column on. The factors beyond the last column are zeros. */
INLINE void add_group(const product *self, size_t row, size_t column, size_t count, uint32_t *sums)
{
    const int32_t dropped = KEPT_BITS - self->kept_bits;
    const int point = self->a->format->fraction_bits + self->b->format->fraction_bits;
    const int sum_shift = KEPT_BITS - self->sum->format->fraction_bits;
    const size_t first = ROWS + column;
    numbers old;
    int32_t tops[GROUP];
    uint32_t given[GROUP] = {0}, gains[GROUP], losses[GROUP];
    memcpy(given, sums, count * sizeof *sums);
    split(self->sum->format, given, 0, GROUP, &old);
    FOR_EACH(at)
        tops[at] = old.exponents[at] > LEAST_EXPONENT ? old.exponents[at] : LEAST_EXPONENT;
    for (uint32_t k = 0; k < self->depth; ++k) {
        const int32_t own = self->by_k[k].exponents[row];
        const int32_t *others = self->by_k[self->partners[row][k]].exponents + first;
        FOR_EACH(at)
            tops[at] = own + others[at] > tops[at] ? own + others[at] : tops[at];
    }
    FOR_EACH(at) {
        const uint32_t term =
            shifted(old.digits[at] << sum_shift, tops[at] - old.exponents[at] + dropped);
        gains[at] = term & ~old.signs[at];
        losses[at] = term & old.signs[at];
    }
    for (uint32_t k = 0; k < self->depth; ++k) {
        const numbers *a = &self->by_k[k], *b = &self->by_k[self->partners[row][k]];
        const uint32_t digits = a->digits[row] << (KEPT_BITS - point);
        const uint32_t sign = a->signs[row] ^ -(uint32_t)self->form->is_negated;
        const int32_t exponent = a->exponents[row] - dropped;
        FOR_EACH(at) {
            const uint32_t term = shifted(digits * b->digits[first + at],
                                          tops[at] - exponent - b->exponents[first + at]);
            gains[at] += term & ~(sign ^ b->signs[first + at]);
            losses[at] += term & (sign ^ b->signs[first + at]);
        }
    }
    for (size_t at = 0; at < count; ++at)
        sums[at] = tops[at] >= EXPONENT_OF_UNBOUNDED + EXPONENT_OF_ZERO
                       ? unbounded_sum(self, row, column + at, sums[at])
                       : rounded(self, (int64_t)gains[at] - losses[at], tops[at] - self->kept_bits);
}

/* There is a multiple of 8 columns. */
CT_SIM_VECTORISED static void add_row(const product *self, size_t row, uint32_t sums[COLUMNS])
{
    size_t column = 0;
    for (; column + GROUP <= self->form->columns; column += GROUP)
        add_group(self, row, column, GROUP, sums + column);
    if (column < self->form->columns)
        add_group(self, row, column, GROUP / 2, sums + column);
}

CT_SIM_VECTORISED static void split_factors(product *self)
{
    const uint32_t end = ROWS + self->form->columns;
    for (uint32_t k = 0; k < self->column_depth; ++k) {
        uint32_t bits[ROWS + COLUMNS] = {0};
        for (uint32_t line = k < self->depth ? 0 : ROWS; line < end; ++line)
            bits[line] = factor_at(self->factors[line], k, self->a->bits);
        split(self->a->format, bits, 0, ROWS, &self->by_k[k]);
        split(self->b->format, bits, ROWS, end, &self->by_k[k]);
    }
}

static uint32_t integer_sum(const product *self, size_t row, size_t column, uint32_t old)
{
    const uint8_t *a = self->factors[row], *b = self->factors[ROWS + column];
    const uint8_t *partners = self->partners[row];
    int64_t sum = (int32_t)old;
    for (int k = 0; k < DEPTH; ++k)
        sum += self->a->bits == 1
                   ? __builtin_popcount(a[k] & b[k])
                   : (self->a->kind == 's' ? (int8_t)a[k] : a[k]) *
                         (self->b->kind == 's' ? (int8_t)b[partners[k]] : b[partners[k]]);
    if (self->form->saturates)
        sum = sum < INT32_MIN ? INT32_MIN : sum > INT32_MAX ? INT32_MAX : sum;
    return (uint32_t)sum;
}

static void find_partners(product *self, const uint32_t *metadata)
{
    for (int row = 0; row < ROWS; ++row)
        for (int k = 0; k < DEPTH; ++k)
            self->partners[row][k] =
                (uint8_t)(self->form->is_sparse && k < (int)self->depth
                              ? ct_sim_sparse_column(metadata, self->form->selector, self->a->bits,
                                                     (int)self->depth, row, k)
                              : k);
}

void ct_sim_multiply_tile(const ct_sim_multiply_form *form, const ct_sim_tile_line *factors,
                          const uint32_t *metadata, uint32_t sums[ROWS][COLUMNS])
{
    product self;
    self.form = form;
    self.a = type_named(form->types[0]);
    self.b = type_named(form->types[1]);
    self.sum = type_named(form->sum_type);
    self.factors = factors;
    self.depth = 8 * DEPTH / (uint32_t)self.a->bits;
    self.kept_bits = self.a->bits == 8 ? FP8_KEPT_BITS : KEPT_BITS;
    self.column_depth = self.depth << form->is_sparse;
    find_partners(&self, metadata);
    if (!self.sum->format) {
        for (size_t row = 0; row < ROWS; ++row)
            for (size_t at = 0; at < form->columns; ++at)
                sums[row][at] = integer_sum(&self, row, at, sums[row][at]);
        return;
    }
    memset(self.by_k, 0, self.column_depth * sizeof *self.by_k);
    split_factors(&self);
    for (size_t row = 0; row < ROWS; ++row)
        add_row(&self, row, sums[row]);
}
