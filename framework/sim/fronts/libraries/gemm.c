/* Every type is widened to double for the system's BLAS, and each result is rounded once. So which
 * BLAS that is, and how many threads it uses, shows in little but the last bits of a double. */
#include "sim/fronts/libraries/gemm.h"

#include "sim/call_site.h"
#include "sim/fronts/libraries/real.h"

#include <cuterion/internal/narrow.h>

_Static_assert(sizeof(ct_gemm) <= sizeof((ct_runtime_routine){0}.arguments), "a routine holds it");

typedef struct {
    const ct_gemm *gemm;
    const ct_runtime_call *call;
    ct_sim_problem *problem;
} work;

/* By columns, with no gaps. A complex element is two values. */
typedef struct {
    int rows, columns;
    double *values;
} matrix;

/* dgemm_ and zgemm_, which every libblas has, unlike CBLAS. Fortran adds each text's length. */
typedef void blas_gemm(const char *on_a, const char *on_b, const int *m, const int *n, const int *k,
                       const double *alpha, const double *a, const int *lda, const double *b,
                       const int *ldb, const double *beta, double *c, const int *ldc, size_t,
                       size_t);

static blas_gemm *real_gemm, *complex_gemm;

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

static size_t parts_of(cudaDataType type)
{
    return ct_gemm_is_complex(type) ? 2 : 1;
}

/* These two count the parts of complex numbers apart. */
static double decode(cudaDataType type, const void *parts, size_t index)
{
    switch (type) {
    case CUDA_R_8I:
        return ((const int8_t *)parts)[index];
    case CUDA_R_32I:
        return ((const int32_t *)parts)[index];
    case CUDA_R_16F:
        return ct_narrow_decode_(ct_half_format_(), ((const uint16_t *)parts)[index]);
    case CUDA_R_16BF:
        return ct_narrow_decode_(ct_bfloat16_format_(), ((const uint16_t *)parts)[index]);
    case CUDA_R_32F:
    case CUDA_C_32F:
        return ((const float *)parts)[index];
    default:
        return ((const double *)parts)[index];
    }
}

static void encode(cudaDataType type, void *parts, size_t index, double value)
{
    if (type == CUDA_R_32I)
        ((int32_t *)parts)[index] = (int32_t)(int64_t)value;
    else if (type == CUDA_R_16F)
        ((uint16_t *)parts)[index] = (uint16_t)ct_narrow_encode_(ct_half_format_(), value);
    else if (type == CUDA_R_16BF)
        ((uint16_t *)parts)[index] = (uint16_t)ct_narrow_encode_(ct_bfloat16_format_(), value);
    else if (type == CUDA_R_32F || type == CUDA_C_32F)
        ((float *)parts)[index] = (float)value;
    else
        ((double *)parts)[index] = value;
}

static double rounded(double value, int fraction_bits)
{
    if (!fraction_bits)
        return value;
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

static bool read_scale(const work *work, const char *name, ct_gemm_scale scale, double value[2])
{
    const cudaDataType type = work->gemm->scale_type;
    if (work->gemm->has_scales_on_device &&
        !download(work, name, &scale, scale.address, ct_gemm_bytes_of(type)))
        return false;
    for (size_t part = 0; part < parts_of(type); ++part)
        value[part] = decode(type, &scale, part);
    return true;
}

/* In the shape that it is stored in, for one that is used as `rows` by `columns`. */
static matrix new_matrix(const ct_gemm_matrix *stored, int rows, int columns)
{
    const size_t count = (size_t)rows * (size_t)columns * parts_of(stored->type);
    double *values = ct_runtime_new(count * sizeof *values);
    return stored->is_transposed ? (matrix){columns, rows, values}
                                 : (matrix){rows, columns, values};
}

static void free_matrix(matrix *widened)
{
    free(widened->values);
}

/* Moves one matrix of the batch, a column at a time. */
static bool move(const work *work, const char *name, const ct_gemm_matrix *stored, int index,
                 matrix *widened, bool is_write)
{
    const long long size = (long long)ct_gemm_bytes_of(stored->type);
    char *base = (char *)stored->base + index * stored->stride * size;
    if (work->gemm->has_pointers &&
        !download(work, name, &base, (void *const *)stored->base + index, sizeof base))
        return false;
    const int fraction_bits = stored == &work->gemm->c ? 0 : work->gemm->fraction_bits;
    const size_t length = (size_t)widened->rows * parts_of(stored->type);
    const size_t bytes = (size_t)(widened->rows * size);
    void *line = ct_runtime_new(bytes);
    bool is_fine = true;
    for (long long column = 0; is_fine && column < widened->columns; ++column) {
        char *address = base + column * stored->leading * size;
        double *values = widened->values + (size_t)column * length;
        if (is_write) {
            for (size_t at = 0; at < length; ++at)
                encode(stored->type, line, at, values[at]);
            is_fine = can_reach(work, name, address, bytes) && ct_sim_copy(address, line, bytes);
        } else {
            is_fine = download(work, name, line, address, bytes);
            for (size_t at = 0; at < length; ++at)
                values[at] = rounded(decode(stored->type, line, at), fraction_bits);
        }
    }
    free(line);
    return is_fine;
}

static const char *letter_of(const ct_gemm_matrix *stored)
{
    return stored->is_conjugated ? "C" : stored->is_transposed ? "T" : "N";
}

/* As in any BLAS, what is scaled by zero is not read. */
static bool multiply(const work *work, int index, const double alpha[2], const double beta[2])
{
    const ct_gemm *gemm = work->gemm;
    const int k = alpha[0] == 0 && alpha[1] == 0 ? 0 : gemm->k;
    __attribute__((cleanup(free_matrix))) matrix a = new_matrix(&gemm->a, gemm->m, k);
    __attribute__((cleanup(free_matrix))) matrix b = new_matrix(&gemm->b, k, gemm->n);
    __attribute__((cleanup(free_matrix))) matrix c = new_matrix(&gemm->c, gemm->m, gemm->n);
    if (k && !(move(work, "A", &gemm->a, index, &a, false) &&
               move(work, "B", &gemm->b, index, &b, false)))
        return false;
    if ((beta[0] != 0 || beta[1] != 0) && !move(work, "C", &gemm->c, index, &c, false))
        return false;
    /* Only a vector is ever a transposed C, and with no gaps its row is its column. */
    const int lda = a.rows ? a.rows : 1, ldb = b.rows ? b.rows : 1, ldc = gemm->m;
    (ct_gemm_is_complex(gemm->c.type) ? complex_gemm : real_gemm)(
        letter_of(&gemm->a), letter_of(&gemm->b), &gemm->m, &gemm->n, &k, alpha, a.values, &lda,
        b.values, &ldb, beta, c.values, &ldc, 1, 1);
    return move(work, "C", &gemm->c, index, &c, true);
}

static void run(const void *arguments, const ct_runtime_call *call, ct_sim_problem *problem)
{
    const ct_gemm *gemm = arguments;
    const work work = {gemm, call, problem};
    double alpha[2] = {0}, beta[2] = {0};
    if (!read_scale(&work, "alpha", gemm->alpha, alpha) ||
        !read_scale(&work, "beta", gemm->beta, beta))
        return;
    for (int index = 0; index < gemm->batch_count; ++index)
        if (!multiply(&work, index, alpha, beta))
            return;
}

/* Only now, so that a program with no GEMM needs no BLAS, and gets none of its threads. */
static void load_blas(void)
{
    static const char file[] = "libblas.so.3", what[] = "a BLAS, such as libopenblas0-serial";
    real_gemm = (blas_gemm *)ct_function_of(file, what, "dgemm_");
    complex_gemm = (blas_gemm *)ct_function_of(file, what, "zgemm_");
}

ct_runtime_operation ct_gemm_operation(const ct_gemm *gemm)
{
    if (!real_gemm)
        load_blas();
    ct_runtime_operation operation = ct_runtime_new_operation(CT_RUNTIME_ROUTINE);
    operation.routine.run = run;
    memcpy(operation.routine.arguments, gemm, sizeof *gemm);
    return operation;
}
