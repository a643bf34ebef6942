/* cuBLAS's handles, its copies, and GEMM and GEMV in their many forms. */
#include "sim/fronts/cudart/call.h"
#include "sim/fronts/libraries/gemm.h"
#include "sim/runtime/handles.h"

#include <cublas_v2.h>
#include <string.h>

#undef REQUIRE
#define REQUIRE(condition, status) \
    do {                           \
        if (!(condition))          \
            return status;         \
    } while (0)

#define ENTER_WITH(handle) \
    LOCK();                \
    REQUIRE(ct_runtime_object_of(&handles, handle), CUBLAS_STATUS_NOT_INITIALIZED)

enum { TF32_FRACTION_BITS = 10, BFLOAT16_FRACTION_BITS = 7 };

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
    cublasMath_t math;
};

static ct_runtime_handles handles;

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    LOCK();
    REQUIRE(handle, CUBLAS_STATUS_INVALID_VALUE);
    REQUIRE(cudaFree(NULL) == cudaSuccess, CUBLAS_STATUS_NOT_INITIALIZED);
    *handle = ct_runtime_new(sizeof **handle);
    ct_runtime_add_handle(&handles, *handle, *handle);
    return CUBLAS_STATUS_SUCCESS;
}

/* Its manual says that this waits for the device. */
cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    ENTER_WITH(handle);
    cudaDeviceSynchronize();
    ct_runtime_remove_handle(&handles, handle);
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

#define SETTING(set, get, Type, member)                    \
    cublasStatus_t set(cublasHandle_t handle, Type value)  \
    {                                                      \
        ENTER_WITH(handle);                                \
        handle->member = value;                            \
        return CUBLAS_STATUS_SUCCESS;                      \
    }                                                      \
    cublasStatus_t get(cublasHandle_t handle, Type *value) \
    {                                                      \
        ENTER_WITH(handle);                                \
        REQUIRE(value, CUBLAS_STATUS_INVALID_VALUE);       \
        *value = handle->member;                           \
        return CUBLAS_STATUS_SUCCESS;                      \
    }

SETTING(cublasSetStream, cublasGetStream, cudaStream_t, stream)
SETTING(cublasSetPointerMode, cublasGetPointerMode, cublasPointerMode_t, pointer_mode)
SETTING(cublasSetMathMode, cublasGetMathMode, cublasMath_t, math)

/* No work needs any here. */
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes)
{
    (void)bytes;
    ENTER_WITH(handle);
    return (uintptr_t)workspace % 256 ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version)
{
    (void)handle;
    REQUIRE(version, CUBLAS_STATUS_INVALID_VALUE);
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t copy(int rows, int columns, int size, const void *from, int from_leading,
                           void *to, int to_leading)
{
    REQUIRE(rows >= 0 && columns >= 0 && size > 0 && from_leading > 0 && to_leading > 0,
            CUBLAS_STATUS_INVALID_VALUE);
    const size_t each = (size_t)size;
    return cudaMemcpy2D(to, each * (size_t)to_leading, from, each * (size_t)from_leading,
                        each * (size_t)rows, (size_t)columns, cudaMemcpyDefault)
               ? CUBLAS_STATUS_MAPPING_ERROR
               : CUBLAS_STATUS_SUCCESS;
}

#define COPIES(way)                                                                          \
    cublasStatus_t cublas##way##Matrix(int rows, int columns, int size, const void *from,    \
                                       int from_leading, void *to, int to_leading)           \
    {                                                                                        \
        LOCK();                                                                              \
        return copy(rows, columns, size, from, from_leading, to, to_leading);                \
    }                                                                                        \
    cublasStatus_t cublas##way##Vector(int count, int size, const void *from, int from_step, \
                                       void *to, int to_step)                                \
    {                                                                                        \
        LOCK();                                                                              \
        return copy(1, count, size, from, from_step, to, to_step);                           \
    }

COPIES(Set)
COPIES(Get)

/* The types of scales, inputs and results that go together. */
static const struct {
    cudaDataType scale, input, result;
} combinations[] = {{CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},   {CUDA_R_32I, CUDA_R_8I, CUDA_R_32I},
                    {CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF}, {CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
                    {CUDA_R_32F, CUDA_R_8I, CUDA_R_32F},    {CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F},
                    {CUDA_R_32F, CUDA_R_16F, CUDA_R_32F},   {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
                    {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},   {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
                    {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F}};

static bool is_supported(const ct_gemm *gemm)
{
    for (size_t index = 0; index < sizeof combinations / sizeof *combinations; ++index)
        if (combinations[index].scale == gemm->scale_type &&
            combinations[index].input == gemm->a.type && gemm->a.type == gemm->b.type &&
            combinations[index].result == gemm->c.type)
            return true;
    return false;
}

static cudaDataType scale_type_of(cublasComputeType_t compute, cudaDataType result)
{
    if (compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC)
        return CUDA_R_16F;
    if (compute == CUBLAS_COMPUTE_32I || compute == CUBLAS_COMPUTE_32I_PEDANTIC)
        return CUDA_R_32I;
    if (compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC)
        return ct_gemm_is_complex(result) ? CUDA_C_64F : CUDA_R_64F;
    return ct_gemm_is_complex(result) ? CUDA_C_32F : CUDA_R_32F;
}

static int fraction_bits_of(cublasComputeType_t compute, cublasMath_t math)
{
    if (compute == CUBLAS_COMPUTE_32F_FAST_16BF)
        return BFLOAT16_FRACTION_BITS;
    const bool may_use_tf32 =
        (math & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) == CUBLAS_TF32_TENSOR_OP_MATH;
    /* Half has as many as TF32. */
    return compute == CUBLAS_COMPUTE_32F_FAST_TF32 || compute == CUBLAS_COMPUTE_32F_FAST_16F ||
                   (compute == CUBLAS_COMPUTE_32F && may_use_tf32)
               ? TF32_FRACTION_BITS
               : 0;
}

static cublasStatus_t submit(cublasHandle_t handle, ct_gemm *gemm, const void *alpha,
                             const void *beta)
{
    REQUIRE(is_supported(gemm), CUBLAS_STATUS_NOT_SUPPORTED);
    if (!gemm->m || !gemm->n || !gemm->batch_count)
        return CUBLAS_STATUS_SUCCESS;
    REQUIRE(alpha && beta, CUBLAS_STATUS_INVALID_VALUE);
    gemm->has_scales_on_device = handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
    gemm->alpha.address = alpha;
    gemm->beta.address = beta;
    if (!gemm->has_scales_on_device) {
        memcpy(gemm->alpha.bytes, alpha, ct_gemm_bytes_of(gemm->scale_type));
        memcpy(gemm->beta.bytes, beta, ct_gemm_bytes_of(gemm->scale_type));
    }
    REQUIRE(!ct_runtime_device_status() &&
                !ct_runtime_submit(ct_cudart_stream(handle->stream), ct_gemm_operation(gemm)),
            CUBLAS_STATUS_EXECUTION_FAILED);
    return CUBLAS_STATUS_SUCCESS;
}

/* Says how the matrix is used, once `rows` by `columns`; false if it cannot be. */
static bool orient(ct_gemm_matrix *matrix, cublasOperation_t operation, int rows, int columns)
{
    matrix->is_transposed = operation != CUBLAS_OP_N;
    matrix->is_conjugated = operation == CUBLAS_OP_C;
    return (unsigned)operation <= CUBLAS_OP_C && rows >= 0 && columns >= 0 && matrix->leading > 0 &&
           matrix->leading >= (matrix->is_transposed ? columns : rows);
}

static cublasStatus_t gemm(cublasHandle_t handle, cublasOperation_t on_a, cublasOperation_t on_b,
                           const void *alpha, const void *beta, cublasComputeType_t compute,
                           ct_gemm gemm)
{
    REQUIRE(orient(&gemm.a, on_a, gemm.m, gemm.k) && orient(&gemm.b, on_b, gemm.k, gemm.n) &&
                orient(&gemm.c, CUBLAS_OP_N, gemm.m, gemm.n) && gemm.batch_count >= 0,
            CUBLAS_STATUS_INVALID_VALUE);
    gemm.scale_type = scale_type_of(compute, gemm.c.type);
    gemm.fraction_bits = fraction_bits_of(compute, handle->math);
    return submit(handle, &gemm, alpha, beta);
}

/* A vector is a transposed row, whose columns lie `step` apart. A negative step starts at its end.
 */
static ct_gemm_matrix vector(const void *base, cudaDataType type, int count, int step)
{
    const long long first = step < 0 ? (1LL - count) * step : 0;
    return (ct_gemm_matrix){.base = (const char *)base + first * (long long)ct_gemm_bytes_of(type),
                            .type = type,
                            .leading = step,
                            .is_transposed = true};
}

static cublasStatus_t gemv(cublasHandle_t handle, cublasOperation_t on_a, int m, int n,
                           const void *alpha, ct_gemm_matrix a, const void *x, int x_step,
                           const void *beta, void *y, int y_step)
{
    const int rows = on_a == CUBLAS_OP_N ? m : n, columns = on_a == CUBLAS_OP_N ? n : m;
    REQUIRE(orient(&a, on_a, rows, columns) && x_step && y_step, CUBLAS_STATUS_INVALID_VALUE);
    ct_gemm gemm = {.a = a,
                    .b = vector(x, a.type, columns, x_step),
                    .c = vector(y, a.type, rows, y_step),
                    .m = rows,
                    .n = columns ? 1 : 0,
                    .k = columns,
                    .batch_count = 1,
                    .scale_type = a.type};
    return submit(handle, &gemm, alpha, beta);
}

/* Every form of GEMM starts with these parameters, and has the names that MULTIPLY reads. */
#define SHAPE \
    cublasHandle_t handle, cublasOperation_t on_a, cublasOperation_t on_b, int m, int n, int k
#define MATRIX(name, of_type, apart)                                        \
    {                                                                       \
        .base = name, .type = of_type, .leading = ld##name, .stride = apart \
    }
#define MULTIPLY(compute, count, pointers, ...)                                      \
    ENTER_WITH(handle);                                                              \
    return gemm(handle, on_a, on_b, alpha, beta, compute,                            \
                (ct_gemm){__VA_ARGS__, .m = m, .n = n, .k = k, .batch_count = count, \
                          .has_pointers = pointers})

#define GEMMS(letter, T, type, compute)                                                            \
    cublasStatus_t cublas##letter##gemm(SHAPE, const T *alpha, const T *a, int lda, const T *b,    \
                                        int ldb, const T *beta, T *c, int ldc)                     \
    {                                                                                              \
        MULTIPLY(compute, 1, false, MATRIX(a, type, 0), MATRIX(b, type, 0), MATRIX(c, type, 0));   \
    }                                                                                              \
    cublasStatus_t cublas##letter##gemmBatched(SHAPE, const T *alpha, const T *const a[], int lda, \
                                               const T *const b[], int ldb, const T *beta,         \
                                               T *const c[], int ldc, int count)                   \
    {                                                                                              \
        MULTIPLY(compute, count, true, MATRIX(a, type, 0), MATRIX(b, type, 0),                     \
                 MATRIX(c, type, 0));                                                              \
    }                                                                                              \
    cublasStatus_t cublas##letter##gemmStridedBatched(                                             \
        SHAPE, const T *alpha, const T *a, int lda, long long a_stride, const T *b, int ldb,       \
        long long b_stride, const T *beta, T *c, int ldc, long long c_stride, int count)           \
    {                                                                                              \
        MULTIPLY(compute, count, false, MATRIX(a, type, a_stride), MATRIX(b, type, b_stride),      \
                 MATRIX(c, type, c_stride));                                                       \
    }

#define GEMV(letter, T, type)                                                                   \
    cublasStatus_t cublas##letter##gemv(cublasHandle_t handle, cublasOperation_t on_a, int m,   \
                                        int n, const T *alpha, const T *a, int lda, const T *x, \
                                        int x_step, const T *beta, T *y, int y_step)            \
    {                                                                                           \
        ENTER_WITH(handle);                                                                     \
        return gemv(handle, on_a, m, n, alpha, (ct_gemm_matrix)MATRIX(a, type, 0), x, x_step,   \
                    beta, y, y_step);                                                           \
    }

/* The header declares the forms for half only to C++. */
GEMMS(H, uint16_t, CUDA_R_16F, CUBLAS_COMPUTE_16F)
GEMMS(S, float, CUDA_R_32F, CUBLAS_COMPUTE_32F)
GEMMS(D, double, CUDA_R_64F, CUBLAS_COMPUTE_64F)
GEMMS(C, cuComplex, CUDA_C_32F, CUBLAS_COMPUTE_32F)
GEMMS(Z, cuDoubleComplex, CUDA_C_64F, CUBLAS_COMPUTE_64F)
GEMV(S, float, CUDA_R_32F)
GEMV(D, double, CUDA_R_64F)
GEMV(C, cuComplex, CUDA_C_32F)
GEMV(Z, cuDoubleComplex, CUDA_C_64F)

cublasStatus_t cublasSgemmEx(SHAPE, const float *alpha, const void *a, cudaDataType a_type, int lda,
                             const void *b, cudaDataType b_type, int ldb, const float *beta,
                             void *c, cudaDataType c_type, int ldc)
{
    MULTIPLY(CUBLAS_COMPUTE_32F, 1, false, MATRIX(a, a_type, 0), MATRIX(b, b_type, 0),
             MATRIX(c, c_type, 0));
}

cublasStatus_t cublasGemmEx(SHAPE, const void *alpha, const void *a, cudaDataType a_type, int lda,
                            const void *b, cudaDataType b_type, int ldb, const void *beta, void *c,
                            cudaDataType c_type, int ldc, cublasComputeType_t compute,
                            cublasGemmAlgo_t algorithm)
{
    (void)algorithm;
    MULTIPLY(compute, 1, false, MATRIX(a, a_type, 0), MATRIX(b, b_type, 0), MATRIX(c, c_type, 0));
}

cublasStatus_t cublasGemmBatchedEx(SHAPE, const void *alpha, const void *const a[],
                                   cudaDataType a_type, int lda, const void *const b[],
                                   cudaDataType b_type, int ldb, const void *beta, void *const c[],
                                   cudaDataType c_type, int ldc, int count,
                                   cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
{
    (void)algorithm;
    MULTIPLY(compute, count, true, MATRIX(a, a_type, 0), MATRIX(b, b_type, 0),
             MATRIX(c, c_type, 0));
}

cublasStatus_t cublasGemmStridedBatchedEx(SHAPE, const void *alpha, const void *a,
                                          cudaDataType a_type, int lda, long long a_stride,
                                          const void *b, cudaDataType b_type, int ldb,
                                          long long b_stride, const void *beta, void *c,
                                          cudaDataType c_type, int ldc, long long c_stride,
                                          int count, cublasComputeType_t compute,
                                          cublasGemmAlgo_t algorithm)
{
    (void)algorithm;
    MULTIPLY(compute, count, false, MATRIX(a, a_type, a_stride), MATRIX(b, b_type, b_stride),
             MATRIX(c, c_type, c_stride));
}
