/* Every type is widened to double, and each result is rounded once. */
#include "sim/fronts/libraries/gemm.h"

#include "sim/call_site.h"

#include <complex.h>
#include <cuterion/internal/narrow.h>

_Static_assert(sizeof(ct_gemm) <= sizeof((ct_runtime_routine){0}.arguments), "a routine holds it");

typedef struct {
    const ct_gemm *gemm;
    const ct_runtime_call *call;
    ct_sim_problem *problem;
} work;

/* By columns, with no gaps. Only a complex one has the second part. */
typedef struct {
    size_t rows, columns;
    double *real, *imaginary;
} matrix;

bool ct_gemm_is_complex(cudaDataType type)
{
    return type == CUDA_C_32F || type == CUDA_C_64F;
}

size_t ct_gemm_bytes_of(cudaDataType type)
{
    switch (type) {
    case CUDA_R_8I:
        return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF:
        return 2;
    case CUDA_R_64F:
    case CUDA_C_32F:
        return 8;
    case CUDA_C_64F:
        return 16;
    default:
        return 4;
    }
}

typedef union {
    int8_t byte;
    uint16_t narrow;
    int32_t integer;
    float singles[2];
    double doubles[2];
} element;

static double complex decode(cudaDataType type, const char *bytes)
{
    element value = {.doubles = {0, 0}};
    memcpy(&value, bytes, ct_gemm_bytes_of(type));
    switch (type) {
    case CUDA_R_8I:
        return value.byte;
    case CUDA_R_32I:
        return value.integer;
    case CUDA_R_16F:
        return ct_narrow_decode_(ct_half_format_(), value.narrow);
    case CUDA_R_16BF:
        return ct_narrow_decode_(ct_bfloat16_format_(), value.narrow);
    case CUDA_R_32F:
    case CUDA_C_32F:
        return __builtin_complex((double)value.singles[0], (double)value.singles[1]);
    default:
        return __builtin_complex(value.doubles[0], value.doubles[1]);
    }
}

static void encode(cudaDataType type, double real, double imaginary, char *bytes)
{
    element value = {.doubles = {real, imaginary}};
    if (type == CUDA_R_32I)
        value.integer = (int32_t)(int64_t)real;
    else if (type == CUDA_R_16F)
        value.narrow = (uint16_t)ct_narrow_encode_(ct_half_format_(), real);
    else if (type == CUDA_R_16BF)
        value.narrow = (uint16_t)ct_narrow_encode_(ct_bfloat16_format_(), real);
    else if (type == CUDA_R_32F || type == CUDA_C_32F)
        value = (element){.singles = {(float)real, (float)imaginary}};
    memcpy(bytes, &value, ct_gemm_bytes_of(type));
}

static double rounded(double value, int fraction_bits)
{
    int exponent;
    const double fraction = frexp(value, &exponent);
    return ldexp(nearbyint(ldexp(fraction, fraction_bits + 1)), exponent - fraction_bits - 1);
}

/* Such as "cublasSgemm_v2 at test.cu:12". It holds until the next call. */
static const char *describe(const ct_runtime_call *call)
{
    static ct_text text;
    ct_text_clear(&text);
    ct_text_printf(&text, "%s", call->name);
    ct_sim_append_call_site(&text, call->return_address);
    return text.data;
}

static bool can_reach(const work *work, const char *name, const void *address, size_t bytes)
{
    return ct_runtime_holder_of(address, bytes) ||
           ct_sim_fail(work->problem, CT_SIM_ILLEGAL_ADDRESS,
                       "%s needs %zu bytes of %s at %p, which no allocation holds",
                       describe(work->call), bytes, name, address);
}

static bool download(const work *work, const char *name, void *to, const void *from, size_t bytes)
{
    if (!can_reach(work, name, from, bytes))
        return false;
    ct_sim_checks *checks = ct_sim_device_checks();
    /* The call stands for a line, so that it is reported once. */
    if (ct_sim_find_undefined(checks->undefined, from, bytes) < bytes &&
        ct_sim_is_first_report(&checks->reports, CT_SIM_CHECK_UNDEFINED,
                               &(ct_sim_place){.file = work->call->return_address, .line = *name},
                               NULL))
        ct_sim_report(&checks->reports, CT_SIM_CHECK_UNDEFINED, "%s reads undefined values from %s",
                      describe(work->call), name);
    return ct_sim_copy(to, from, bytes);
}

static bool read_scale(const work *work, const char *name, ct_gemm_scale scale,
                       double complex *value)
{
    const cudaDataType type = work->gemm->scale_type;
    if (work->gemm->has_scales_on_device &&
        !download(work, name, scale.bytes, scale.address, ct_gemm_bytes_of(type)))
        return false;
    *value = decode(type, scale.bytes);
    return true;
}

static matrix new_matrix(int rows, int columns, cudaDataType type)
{
    const size_t bytes = (size_t)rows * (size_t)columns * sizeof(double);
    return (matrix){(size_t)rows, (size_t)columns, ct_runtime_new(bytes),
                    ct_gemm_is_complex(type) ? ct_runtime_new(bytes) : NULL};
}

static void free_matrix(matrix *values)
{
    free(values->real);
    free(values->imaginary);
}

/* Moves one matrix of the batch, a stored column at a time. */
static bool move(const work *work, const char *name, const ct_gemm_matrix *stored, int index,
                 matrix *values, bool is_write)
{
    const long long size = (long long)ct_gemm_bytes_of(stored->type);
    char *base = (char *)stored->base + index * stored->stride * size;
    if (work->gemm->has_pointers &&
        !download(work, name, &base, (void *const *)stored->base + index, sizeof base))
        return false;
    const size_t length = stored->is_transposed ? values->columns : values->rows;
    const size_t count = stored->is_transposed ? values->rows : values->columns;
    const size_t bytes = length * (size_t)size;
    char *line = ct_runtime_new(bytes);
    bool is_fine = true;
    for (size_t column = 0; is_fine && bytes && column < count; ++column) {
        char *address = base + (long long)column * stored->leading * size;
        is_fine = is_write ? can_reach(work, name, address, bytes)
                           : download(work, name, line, address, bytes);
        for (size_t row = 0; is_fine && row < length; ++row) {
            const size_t at = stored->is_transposed ? row * count + column : column * length + row;
            char *place = line + row * (size_t)size;
            if (is_write) {
                encode(stored->type, values->real[at],
                       values->imaginary ? values->imaginary[at] : 0, place);
                continue;
            }
            const double complex value = decode(stored->type, place);
            values->real[at] = creal(value);
            if (values->imaginary)
                values->imaginary[at] = stored->is_conjugated ? -cimag(value) : cimag(value);
        }
        is_fine = is_fine && (!is_write || ct_sim_copy(address, line, bytes));
    }
    free(line);
    return is_fine;
}

static void round_matrix(matrix *values, int fraction_bits)
{
    for (size_t at = 0; fraction_bits && at < values->rows * values->columns; ++at) {
        values->real[at] = rounded(values->real[at], fraction_bits);
        if (values->imaginary)
            values->imaginary[at] = rounded(values->imaginary[at], fraction_bits);
    }
}

/* Adds the product of one part of A and one of B, whose shapes `a` and `b` give. */
static void add_product(double *restrict sum, double sign, const matrix *a, const double *a_part,
                        const matrix *b, const double *b_part)
{
    const size_t m = a->rows, k = a->columns;
    for (size_t column = 0; column < b->columns; ++column) {
        for (size_t inner = 0; inner < k; ++inner) {
            const double factor = sign * b_part[column * k + inner];
            for (size_t row = 0; row < m; ++row)
                sum[column * m + row] += a_part[inner * m + row] * factor;
        }
    }
}

static void combine(matrix *c, double complex alpha, const matrix *product, double complex beta)
{
    for (size_t at = 0; at < c->rows * c->columns; ++at) {
        if (!c->imaginary) {
            c->real[at] = creal(alpha) * product->real[at] + creal(beta) * c->real[at];
            continue;
        }
        const double complex value =
            alpha * __builtin_complex(product->real[at], product->imaginary[at]) +
            beta * __builtin_complex(c->real[at], c->imaginary[at]);
        c->real[at] = creal(value);
        c->imaginary[at] = cimag(value);
    }
}

/* As in any BLAS, what is scaled by zero is not read. */
static bool multiply(const work *work, int index, double complex alpha, double complex beta)
{
    const ct_gemm *gemm = work->gemm;
    const int k = alpha == 0 ? 0 : gemm->k;
    __attribute__((cleanup(free_matrix))) matrix a = new_matrix(gemm->m, k, gemm->c.type);
    __attribute__((cleanup(free_matrix))) matrix b = new_matrix(k, gemm->n, gemm->c.type);
    __attribute__((cleanup(free_matrix))) matrix c = new_matrix(gemm->m, gemm->n, gemm->c.type);
    __attribute__((cleanup(free_matrix))) matrix sum = new_matrix(gemm->m, gemm->n, gemm->c.type);
    if (k && !(move(work, "A", &gemm->a, index, &a, false) &&
               move(work, "B", &gemm->b, index, &b, false)))
        return false;
    if (beta != 0 && !move(work, "C", &gemm->c, index, &c, false))
        return false;
    round_matrix(&a, gemm->fraction_bits);
    round_matrix(&b, gemm->fraction_bits);
    add_product(sum.real, 1, &a, a.real, &b, b.real);
    if (sum.imaginary) {
        add_product(sum.real, -1, &a, a.imaginary, &b, b.imaginary);
        add_product(sum.imaginary, 1, &a, a.real, &b, b.imaginary);
        add_product(sum.imaginary, 1, &a, a.imaginary, &b, b.real);
    }
    combine(&c, alpha, &sum, beta);
    return move(work, "C", &gemm->c, index, &c, true);
}

static void run(const void *arguments, const ct_runtime_call *call, ct_sim_problem *problem)
{
    const ct_gemm *gemm = arguments;
    const work work = {gemm, call, problem};
    double complex alpha, beta;
    if (!read_scale(&work, "alpha", gemm->alpha, &alpha) ||
        !read_scale(&work, "beta", gemm->beta, &beta))
        return;
    for (int index = 0; index < gemm->batch_count; ++index)
        if (!multiply(&work, index, alpha, beta))
            return;
}

ct_runtime_operation ct_gemm_operation(const ct_gemm *gemm)
{
    ct_runtime_operation operation = ct_runtime_new_operation(CT_RUNTIME_ROUTINE);
    operation.routine.run = run;
    memcpy(operation.routine.arguments, gemm, sizeof *gemm);
    return operation;
}
