/* mma, mma.sp, wmma.mma and movmatrix.
 *
 * PTX does not say how a tensor core rounds. This is Hopper's way: it lines up a block of exact
 * products and the running sum on the largest exponent among them, drops what lies over 25 bits
 * below that, adds, and rounds an f32 toward zero or an f16 to nearest. */
#include "sim/asynchronous.h"
#include "sim/instructions/floats.h"
#include "sim/instructions/fragments.h"

#include <math.h>

enum { MOST_ELEMENTS = 4096, KEPT_BITS = 25, LEAST_EXPONENT = -133 };

/* The types of D, A, B and C. wmma.mma names only those of D and C when its factors are f16. */
typedef struct {
    const ct_sim_element *d, *a, *b, *c;
} operand_types;

static operand_types types_of(const ct_sim_variant *variant)
{
    const ct_sim_element *const *types = variant->types;
    if (types[2])
        return (operand_types){types[0], types[1], types[2], types[3]};
    const ct_sim_element *f16 = ct_sim_find_element("f16", 3);
    return (operand_types){types[0], f16, f16, types[1]};
}

/* B is kept by columns, so that both factors of a sum lie in order. */
static int index_of(char matrix, const ct_sim_fragment *fragment, int element, int thread)
{
    int row = fragment->places[element][thread].row;
    int column = fragment->places[element][thread].column;
    return matrix == 'b' ? column * fragment->row_count + row
                         : row * fragment->column_count + column;
}

/* Returns the rows after the fragment's. */
static const uint32_t *gather(const ct_sim_row *file, const uint32_t *rows, char matrix,
                              const ct_sim_variant *variant, int bits, uint64_t *elements)
{
    ct_sim_fragment fragment;
    ct_sim_lay_out(matrix, variant, bits, &fragment);
    for (int element = 0; element < fragment.element_count; element++) {
        const uint32_t *row = rows + element * bits / 32;
        for (int thread = 0; thread < CT_SIM_WARP; thread++) {
            uint64_t value = file[row[0]].of[thread] >> element * bits % 32 & ct_sim_low_bits(bits);
            if (bits == 64)
                value |= (uint64_t)file[row[1]].of[thread] << 32;
            elements[index_of(matrix, &fragment, element, thread)] = value;
        }
    }
    bool is_padded = matrix != 'c' && !variant->types[2];
    return rows + (is_padded ? 8 : fragment.element_count * bits / 32);
}

static void scatter(ct_sim_row *file, const uint32_t *rows, const ct_sim_variant *variant, int bits,
                    const uint64_t *elements)
{
    ct_sim_fragment fragment;
    ct_sim_lay_out('c', variant, bits, &fragment);
    for (int element = 0; element < fragment.element_count; element++) {
        const uint32_t *row = rows + element * bits / 32;
        for (int thread = 0; thread < CT_SIM_WARP; thread++) {
            uint64_t value = elements[index_of('c', &fragment, element, thread)];
            uint32_t *to = &file[row[0]].of[thread];
            *to = element * bits % 32 ? *to | (uint32_t)value << 16 : (uint32_t)value;
            if (bits == 64)
                file[row[1]].of[thread] = (uint32_t)(value >> 32);
        }
    }
}

static int64_t integer_of(const ct_sim_element *type, uint64_t bits)
{
    return type->kind == 's' ? (int64_t)(bits << (64 - type->bits)) >> (64 - type->bits)
                             : (int64_t)bits;
}

static uint64_t integer_sum(const ct_sim_variant *variant, operand_types types, const uint64_t *a,
                            const uint64_t *b, uint64_t c)
{
    int64_t sum = (int32_t)c;
    for (int i = 0; i < variant->k; i++)
        sum += ct_sim_has(variant, CT_SIM_XOR)
                   ? (int64_t)(a[i] ^ b[i])
                   : integer_of(types.a, a[i]) * integer_of(types.b, b[i]);
    if (ct_sim_has(variant, CT_SIM_SATFINITE))
        sum = sum < INT32_MIN ? INT32_MIN : sum > INT32_MAX ? INT32_MAX : sum;
    return (uint32_t)sum;
}

static uint64_t double_sum(const ct_sim_variant *variant, const uint64_t *a, const uint64_t *b,
                           uint64_t c)
{
    for (int i = 0; i < variant->k; i++) {
        ct_sim_number product =
            ct_sim_product(ct_sim_decode(&ct_sim_f64, a[i]), ct_sim_decode(&ct_sim_f64, b[i]));
        c = ct_sim_write_result(
            variant, ct_sim_sum(product, ct_sim_decode(&ct_sim_f64, c), variant->rounding), b[i], c,
            a[i]);
    }
    return c;
}

static ct_sim_number number_of(const ct_sim_element *type, uint64_t bits)
{
    return ct_sim_decode(type->format, type->format == &ct_sim_tf32 ? bits >> 13 : bits);
}

static uint64_t block_sum(operand_types types, const uint64_t *a, const uint64_t *b, int count,
                          uint64_t c)
{
    ct_sim_number terms[33], unbounded = {.class = CT_SIM_ZERO};
    int top = LEAST_EXPONENT;
    for (int i = 0; i <= count; i++) {
        terms[i] = i == count ? number_of(types.c, c)
                              : ct_sim_product(number_of(types.a, a[i]), number_of(types.b, b[i]));
        int point = i == count ? types.c->format->fraction_bits
                               : types.a->format->fraction_bits + types.b->format->fraction_bits;
        if (terms[i].class & (CT_SIM_INFINITE | CT_SIM_NAN))
            unbounded = ct_sim_sum(unbounded, terms[i], CT_SIM_NEAREST);
        else if (terms[i].class != CT_SIM_ZERO && terms[i].exponent + point > top)
            top = terms[i].exponent + point;
    }
    if (unbounded.class != CT_SIM_ZERO)
        return ct_sim_encode(types.d->format, unbounded, CT_SIM_NEAREST);

    int64_t sum = 0;
    for (int i = 0; i <= count; i++) {
        int shift = top - terms[i].exponent;
        if (terms[i].class == CT_SIM_ZERO || shift >= 64)
            continue;
        int64_t kept = (int64_t)((uint64_t)terms[i].digits << KEPT_BITS >> shift);
        sum += terms[i].is_negative ? -kept : kept;
    }
    ct_sim_number result = ct_sim_from_integer((uint64_t)sum, true);
    result.exponent = top - KEPT_BITS;
    const ct_sim_format *format = types.d->format;
    const uint64_t bits =
        ct_sim_encode(format, result, types.d->bits == 16 ? CT_SIM_NEAREST : CT_SIM_TOWARD_ZERO);
    /* No zero is negative, and what is too large is infinite however it is rounded. */
    if (!ct_sim_magnitude(format, bits))
        return 0;
    return bits + (types.d->bits == 32 && fabs(ct_sim_to_double(result)) >= 0x1p128);
}

static uint64_t converted(const ct_sim_element *to, const ct_sim_element *from, uint64_t bits)
{
    return ct_sim_encode(to->format, number_of(from, bits), CT_SIM_NEAREST);
}

/* The factors become f16, each half of a register in a step of its own, and C is added last. */
static uint64_t fp8_sum(operand_types types, const uint64_t *a, const uint64_t *b, int count,
                        uint64_t c)
{
    const ct_sim_element *f16 = ct_sim_find_element("f16", 3);
    uint64_t left[16] = {0}, right[16] = {0}, sum = 0;
    for (int step = 0; step < 2; step++) {
        for (int i = 0; i < count / 2; i++) {
            const int k = i / 2 * 4 + step * 2 + i % 2;
            left[i] = converted(f16, types.a, a[k]);
            right[i] = converted(f16, types.b, b[k]);
        }
        sum = block_sum((operand_types){types.d, f16, f16, types.d}, left, right, count / 2, sum);
    }
    return ct_sim_encode(types.d->format,
                         ct_sim_sum(number_of(types.d, sum), number_of(types.c, c), CT_SIM_NEAREST),
                         CT_SIM_NEAREST);
}

/* What a tensor core lacks, the driver's compiler builds from what it has. */
static uint64_t float_sum(const ct_sim_variant *variant, operand_types types, const uint64_t *a,
                          const uint64_t *b, uint64_t c)
{
    if (types.a->bits == 8)
        return fp8_sum(types, a, b, variant->k, c);
    if (types.a->format == &ct_sim_tf32 && variant->n == 16)
        return block_sum(types, a + 4, b + 4, 4, block_sum(types, a, b, 4, c));
    if (types.c == types.d)
        return block_sum(types, a, b, variant->k, c);
    const ct_sim_element *f32 = types.c->bits == 32 ? types.c : types.d;
    const operand_types wide = {f32, types.a, types.b, f32};
    return converted(types.d, f32, block_sum(wide, a, b, variant->k, converted(f32, types.c, c)));
}

/* The commonest forms are what a wgmma makes a row at a time. False for any other. */
static bool multiply_as_tile(const ct_sim_variant *variant, operand_types types, const uint64_t *a,
                             const uint64_t *b, uint64_t *sums)
{
    const int m = variant->m, n = variant->n, k = variant->k;
    if (types.a->bits != 16 || types.c != types.d || m != CT_SIM_TILE_ROWS ||
        2 * k > CT_SIM_TILE_DEPTH)
        return false;
    uint16_t factors[CT_SIM_TILE_ROWS + CT_SIM_WARP][sizeof(ct_sim_tile_line) / 2] = {0};
    uint32_t tile[CT_SIM_TILE_ROWS][CT_SIM_TILE_COLUMNS];
    for (int line = 0; line < m + n; line++)
        for (int i = 0; i < k; i++)
            factors[line][i] = (uint16_t)(line < m ? a[line * k + i] : b[(line - m) * k + i]);
    for (int row = 0; row < m; row++)
        for (int column = 0; column < n; column++)
            tile[row][column] = (uint32_t)sums[row * n + column];
    const ct_sim_multiply_form form = {
        {types.a->name, types.b->name}, types.d->name, .columns = (uint32_t)n};
    ct_sim_multiply_tile(&form, (const ct_sim_tile_line *)factors, NULL, tile);
    for (int row = 0; row < m; row++)
        for (int column = 0; column < n; column++)
            sums[row * n + column] = tile[row][column];
    return true;
}

static void multiply_matrices(ct_sim_row *file, const uint32_t *rows, uint32_t detail,
                              uint32_t threads)
{
    (void)threads;
    const ct_sim_variant *variant = ct_sim_variant_of(detail);
    operand_types types = types_of(variant);
    static uint64_t a[MOST_ELEMENTS], b[MOST_ELEMENTS], sums[MOST_ELEMENTS];
    const uint32_t *sources = rows + variant->m * variant->n / CT_SIM_WARP * types.d->bits / 32;
    sources = gather(file, sources, 'a', variant, types.a->bits, a);
    sources = gather(file, sources, 'b', variant, types.b->bits, b);
    gather(file, sources, 'c', variant, types.c->bits, sums);

    const bool is_done = multiply_as_tile(variant, types, a, b, sums);
    for (int i = 0; !is_done && i < variant->m * variant->n; i++) {
        const uint64_t *row = a + i / variant->n * variant->k;
        const uint64_t *column = b + i % variant->n * variant->k;
        sums[i] = !types.d->format      ? integer_sum(variant, types, row, column, sums[i])
                  : types.d->bits == 64 ? double_sum(variant, row, column, sums[i])
                                        : float_sum(variant, types, row, column, sums[i]);
    }
    scatter(file, rows, variant, types.d->bits, sums);
}

static void multiply_sparse(ct_sim_row *file, const uint32_t *rows, uint32_t detail,
                            uint32_t threads)
{
    (void)threads;
    const ct_sim_variant *variant = ct_sim_variant_of(detail);
    const operand_types types = types_of(variant);
    ct_sim_variant given = *variant;
    given.k /= 2;
    static uint64_t a[MOST_ELEMENTS], b[MOST_ELEMENTS], sums[MOST_ELEMENTS];
    const uint32_t *sources = rows + variant->m * variant->n / CT_SIM_WARP * types.d->bits / 32;
    sources = gather(file, sources, 'a', &given, types.a->bits, a);
    sources = gather(file, sources, 'b', variant, types.b->bits, b);
    sources = gather(file, sources, 'c', variant, types.c->bits, sums);

    for (int i = 0; i < variant->m * variant->n; i++) {
        uint64_t chosen[64] = {0};
        for (int element = 0; element < given.k; element++)
            chosen[element] =
                b[i % variant->n * variant->k +
                  ct_sim_sparse_column(file[sources[0]].of, file[sources[1]].of[0], types.a->bits,
                                       given.k, i / variant->n, element)];
        const uint64_t *row = a + i / variant->n * given.k;
        sums[i] = types.d->format ? float_sum(&given, types, row, chosen, sums[i])
                                  : integer_sum(&given, types, row, chosen, sums[i]);
    }
    scatter(file, rows, variant, types.d->bits, sums);
}

static uint64_t element_of(const ct_sim_row *file, const uint32_t *rows, int bits, int element,
                           int thread)
{
    return file[rows[element * bits / 32]].of[thread] >> element * bits % 32 &
           ct_sim_low_bits(bits);
}

/* Volta's m8n8k4 is four products, each by two quads of threads that lie 16 apart. This is the
 * thread that holds a line, in the same product as another thread. */
static int holder_of(int line, int thread)
{
    return line / 4 * 16 + (thread & 12) + line % 4;
}

/* A thread holds one line of a factor along k, or else one k of four lines. */
static uint64_t factor_of(const ct_sim_row *file, const uint32_t *rows, bool is_along_k, int line,
                          int k, int thread)
{
    return element_of(file, rows, 16, is_along_k ? k : line % 4,
                      holder_of(is_along_k ? line : (line & 4) + k, thread));
}

/* Hopper has no such product, and adds in floats. An f32 sum takes C last, and an f16 one first. */
static uint64_t sum_in_floats(const ct_sim_number terms[5], bool takes_c_last)
{
    ct_sim_number sum = takes_c_last ? (ct_sim_number){.class = CT_SIM_ZERO} : terms[4];
    uint64_t bits = 0;
    for (int i = 0; i < 4 + takes_c_last; i++) {
        bits =
            ct_sim_encode(&ct_sim_f32, ct_sim_sum(terms[i], sum, CT_SIM_NEAREST), CT_SIM_NEAREST);
        sum = ct_sim_decode(&ct_sim_f32, bits);
    }
    return bits;
}

static void multiply_by_quads(ct_sim_row *file, const uint32_t *rows, uint32_t detail,
                              uint32_t threads)
{
    (void)threads;
    const ct_sim_variant *variant = ct_sim_variant_of(detail);
    const operand_types types = types_of(variant);
    const ct_sim_element *f32 = ct_sim_find_element("f32", 3);
    const int count = types.d->bits / 4;
    const uint32_t *a = rows + count, *b = a + 2, *c = b + 2;
    ct_sim_row results[8] = {0};
    for (int thread = 0; thread < CT_SIM_WARP; thread++) {
        for (int i = 0; i < 8; i++) {
            const bool is_wide = types.d->bits == 32;
            const int row = thread / 16 * 4 + (is_wide ? (thread & 1) + (i & 2) : thread % 4);
            const int column = is_wide ? (i & 5) + (thread & 2) : i;
            ct_sim_number terms[5];
            for (int k = 0; k < 4; k++)
                terms[k] = ct_sim_product(
                    number_of(types.a,
                              factor_of(file, a, !variant->is_by_columns[0], row, k, thread)),
                    number_of(types.b,
                              factor_of(file, b, variant->is_by_columns[1], column, k, thread)));
            terms[4] = number_of(types.c, types.c->bits == 32 ? element_of(file, c, 32, i, thread)
                                                              : element_of(file, c, 16, column,
                                                                           holder_of(row, thread)));
            const uint64_t sum = sum_in_floats(terms, is_wide);
            results[i * types.d->bits / 32].of[thread] |= (uint32_t)converted(types.d, f32, sum)
                                                          << i * types.d->bits % 32;
        }
    }
    for (int index = 0; index < count; index++)
        file[rows[index]] = results[index];
}

static void transpose(ct_sim_row *file, const uint32_t *rows, uint32_t detail, uint32_t threads)
{
    (void)detail, (void)threads;
    ct_sim_row from = file[rows[1]];
    for (int thread = 0; thread < CT_SIM_WARP; thread++) {
        int column = thread / 4, shift = column % 2 * 16;
        const uint32_t *first = &from.of[thread % 4 * 8 + column / 2];
        file[rows[0]].of[thread] = (first[0] >> shift & 0xffff) | first[4] >> shift << 16;
    }
}

#define WARP(operation) .run = operation, .flow = CT_SIM_FLOW_WARP
#define MMA(modifiers, operands)                                                 \
    {                                                                            \
        "mma sync aligned row col " modifiers, operands, WARP(multiply_matrices) \
    }
#define WMMA(modifiers, operands)                                             \
    {                                                                         \
        "wmma mma sync aligned " modifiers, operands, WARP(multiply_matrices) \
    }
#define SPARSE(modifiers, operands)                                                         \
    {                                                                                       \
        "mma sp|sp::ordered_metadata sync aligned row col " modifiers, operands " b32 b32", \
            WARP(multiply_sparse), .controls = 1 << 4 | 1 << 5                              \
    }
#define QUADS(types, operands)                                                              \
    {                                                                                       \
        "mma sync aligned m8n8k4 row|col row|col " types, operands, WARP(multiply_by_quads) \
    }
#define FP8 " e4m3|e5m2 e4m3|e5m2 "
#define ANY_LAYOUT "row|col row|col "
#define SHAPES "m16n16k16|m32n8k16|m8n32k16 "
#define BYTES " satfinite? s32 s8|u8 s8|u8 s32"
#define NIBBLES " satfinite? s32 s4|u4 s4|u4 s32"
#define BITS " xor|and popc s32 b1 b1 s32"
#define DOUBLES " rn|rz|rm|rp? f64 f64 f64 f64"

const ct_sim_rule ct_sim_matrix_rules[] = {
    MMA("m16n8k8 f16 f16 f16 f16", "b32*2 b32*2 b32*1 b32*2"),
    MMA("m16n8k16 f16 f16 f16 f16", "b32*2 b32*4 b32*2 b32*2"),
    MMA("m16n8k8 f32 f16 f16 f32", "f32*4 b32*2 b32*1 f32*4"),
    MMA("m16n8k16 f32 f16 f16 f32", "f32*4 b32*4 b32*2 f32*4"),
    MMA("m16n8k8 f32 bf16 bf16 f32", "f32*4 b32*2 b32*1 f32*4"),
    MMA("m16n8k16 f32 bf16 bf16 f32", "f32*4 b32*4 b32*2 f32*4"),
    MMA("m16n8k4 f32 tf32 tf32 f32", "f32*4 b32*2 b32*1 f32*4"),
    MMA("m16n8k8 f32 tf32 tf32 f32", "f32*4 b32*4 b32*2 f32*4"),
    MMA("m16n8k16 f16" FP8 "f16", "b32*2 b32*2 b32*1 b32*2"),
    MMA("m16n8k32 f16" FP8 "f16", "b32*2 b32*4 b32*2 b32*2"),
    MMA("m16n8k16 f32" FP8 "f32", "f32*4 b32*2 b32*1 f32*4"),
    MMA("m16n8k32 f32" FP8 "f32", "f32*4 b32*4 b32*2 f32*4"),
    MMA("m8n8k4" DOUBLES, "f64*2 f64*1 f64*1 f64*2"),
    MMA("m16n8k4" DOUBLES, "f64*4 f64*2 f64*1 f64*4"),
    MMA("m16n8k8" DOUBLES, "f64*4 f64*4 f64*2 f64*4"),
    MMA("m16n8k16" DOUBLES, "f64*4 f64*8 f64*4 f64*4"),
    MMA("m8n8k16" BYTES, "s32*2 b32*1 b32*1 s32*2"),
    MMA("m16n8k16" BYTES, "s32*4 b32*2 b32*1 s32*4"),
    MMA("m16n8k32" BYTES, "s32*4 b32*4 b32*2 s32*4"),
    MMA("m8n8k32" NIBBLES, "s32*2 b32*1 b32*1 s32*2"),
    MMA("m16n8k32" NIBBLES, "s32*4 b32*2 b32*1 s32*4"),
    MMA("m16n8k64" NIBBLES, "s32*4 b32*4 b32*2 s32*4"),
    MMA("m8n8k128" BITS, "s32*2 b32*1 b32*1 s32*2"),
    MMA("m16n8k128" BITS, "s32*4 b32*2 b32*1 s32*4"),
    MMA("m16n8k256" BITS, "s32*4 b32*4 b32*2 s32*4"),
    QUADS("f16 f16 f16 f16", "b32*4 b32*2 b32*2 b32*4"),
    QUADS("f32 f16 f16 f16", "f32*8 b32*2 b32*2 b32*4"),
    QUADS("f32 f16 f16 f32", "f32*8 b32*2 b32*2 f32*8"),
    SPARSE("m16n8k16 f16 f16 f16 f16", "b32*2 b32*2 b32*2 b32*2"),
    SPARSE("m16n8k32 f16 f16 f16 f16", "b32*2 b32*4 b32*4 b32*2"),
    SPARSE("m16n8k16 f32 f16 f16 f32", "f32*4 b32*2 b32*2 f32*4"),
    SPARSE("m16n8k32 f32 f16 f16 f32", "f32*4 b32*4 b32*4 f32*4"),
    SPARSE("m16n8k16 f32 bf16 bf16 f32", "f32*4 b32*2 b32*2 f32*4"),
    SPARSE("m16n8k32 f32 bf16 bf16 f32", "f32*4 b32*4 b32*4 f32*4"),
    SPARSE("m16n8k8 f32 tf32 tf32 f32", "f32*4 b32*2 b32*2 f32*4"),
    SPARSE("m16n8k16 f32 tf32 tf32 f32", "f32*4 b32*4 b32*4 f32*4"),
    SPARSE("m16n8k64 f32" FP8 "f32", "f32*4 b32*4 b32*4 f32*4"),
    SPARSE("m16n8k32" BYTES, "s32*4 b32*2 b32*2 s32*4"),
    SPARSE("m16n8k64" BYTES, "s32*4 b32*4 b32*4 s32*4"),
    SPARSE("m16n8k64" NIBBLES, "s32*4 b32*2 b32*2 s32*4"),
    SPARSE("m16n8k128" NIBBLES, "s32*4 b32*4 b32*4 s32*4"),
    WMMA(ANY_LAYOUT SHAPES "f16 f16", "b32*4 b32*8 b32*8 b32*4"),
    WMMA(ANY_LAYOUT SHAPES "f16 f32", "b32*4 b32*8 b32*8 f32*8"),
    WMMA(ANY_LAYOUT SHAPES "f32 f16", "f32*8 b32*8 b32*8 b32*4"),
    WMMA(ANY_LAYOUT SHAPES "f32 f32", "f32*8 b32*8 b32*8 f32*8"),
    WMMA(ANY_LAYOUT "m16n16k16 f32 bf16 bf16 f32", "f32*8 b32*4 b32*4 f32*8"),
    WMMA(ANY_LAYOUT "m32n8k16 f32 bf16 bf16 f32", "f32*8 b32*8 b32*2 f32*8"),
    WMMA(ANY_LAYOUT "m8n32k16 f32 bf16 bf16 f32", "f32*8 b32*2 b32*8 f32*8"),
    WMMA(ANY_LAYOUT "m16n16k8 f32 tf32 tf32 f32", "f32*8 b32*4 b32*4 f32*8"),
    WMMA(ANY_LAYOUT "m8n8k4" DOUBLES, "f64*2 f64*1 f64*1 f64*2"),
    WMMA(ANY_LAYOUT "m16n16k16 satfinite? s32 s8 s8 s32", "s32*8 b32*2 b32*2 s32*8"),
    WMMA(ANY_LAYOUT "m16n16k16 satfinite? s32 u8 u8 s32", "s32*8 b32*2 b32*2 s32*8"),
    WMMA(ANY_LAYOUT "m32n8k16 satfinite? s32 s8 s8 s32", "s32*8 b32*4 b32*1 s32*8"),
    WMMA(ANY_LAYOUT "m32n8k16 satfinite? s32 u8 u8 s32", "s32*8 b32*4 b32*1 s32*8"),
    WMMA(ANY_LAYOUT "m8n32k16 satfinite? s32 s8 s8 s32", "s32*8 b32*1 b32*4 s32*8"),
    WMMA(ANY_LAYOUT "m8n32k16 satfinite? s32 u8 u8 s32", "s32*8 b32*1 b32*4 s32*8"),
    WMMA("row col m8n8k32 satfinite? s32 s4 s4 s32", "s32*2 b32*1 b32*1 s32*2"),
    WMMA("row col m8n8k32 satfinite? s32 u4 u4 s32", "s32*2 b32*1 b32*1 s32*2"),
    WMMA("row col m8n8k128" BITS, "s32*2 b32*1 b32*1 s32*2"),
    {"movmatrix sync aligned m8n8 trans b16", "b32 b32", WARP(transpose)},
    {0}};
