/* Prints what cuBLAS and cuRAND give. The matrices hold small integers, so every sum is exact.
 * With an argument, it makes that mistake instead. */
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <curand.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 256 };

static const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;

static cublasHandle_t handle;
static void *a, *b, *c;
static union {
    signed char bytes[16 * COUNT];
    unsigned short narrow[8 * COUNT];
    int integers[COUNT];
    float singles[2 * COUNT];
    double doubles[2 * COUNT];
} host;

static void fill(void *to, cudaDataType type, int start)
{
    static const unsigned short halves[] = {0, 0x3c00, 0x4000, 0x4200, 0xbc00};
    static const unsigned short bfloats[] = {0, 0x3f80, 0x4000, 0x4040, 0xbf80};
    for (int index = 0; index < COUNT; ++index) {
        const int pick = (index * index / 3 + start) % 5, value = pick == 4 ? -1 : pick;
        if (type == CUDA_R_8I)
            host.bytes[index] = (signed char)value;
        else if (type == CUDA_R_32I)
            host.integers[index] = value;
        else if (type == CUDA_R_16F || type == CUDA_R_16BF)
            host.narrow[index] = type == CUDA_R_16F ? halves[pick] : bfloats[pick];
        else if (type == CUDA_R_32F)
            host.singles[index] = (float)value;
        else
            host.doubles[index] = value;
    }
    cudaMemcpy(to, &host, sizeof host, cudaMemcpyHostToDevice);
}

static void prepare(cudaDataType input, cudaDataType result)
{
    fill(a, input, 1);
    fill(b, input, 2);
    memset(&host, 0, sizeof host);
    fill(c, result, 3);
}

static void show(const char *name, int status)
{
    cudaMemcpy(&host, c, sizeof host, cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    /* The sign of a zero is not promised. */
    for (size_t at = 0; at < sizeof host; at += 2)
        hash = hash * 31 + (host.narrow[at / 2] == 0x8000 ? 0 : host.narrow[at / 2]);
    printf("%s gives %d and %08x\n", name, status, hash);
}

#define SINGLE(call) (prepare(CUDA_R_32F, CUDA_R_32F), show(#call, (int)(call)))
#define DOUBLE(call) (prepare(CUDA_R_64F, CUDA_R_64F), show(#call, (int)(call)))
#define EX(input, result, alpha, beta, compute)                                              \
    (prepare(input, result),                                                                 \
     show(#input " " #result " " #compute,                                                   \
          (int)cublasGemmEx(handle, T, N, 4, 4, 8, alpha, a, input, 8, b, input, 8, beta, c, \
                            result, 4, compute, CUBLAS_GEMM_DEFAULT)))

static const float two = 2, three = 3, zero = 0;

static void ask_cublas(void)
{
    SINGLE(cublasSgemm(handle, N, N, 3, 4, 5, &two, a, 6, b, 7, &three, c, 4));
    SINGLE(cublasSgemm(handle, T, N, 3, 4, 5, &two, a, 6, b, 7, &zero, c, 4));
    SINGLE(cublasSgemm(handle, N, T, 3, 4, 5, &two, a, 6, b, 7, &three, c, 4));
    SINGLE(cublasSgemm(handle, N, N, 3, 4, 0, &two, a, 6, b, 7, &three, c, 4));
    SINGLE(cublasSgemm(handle, N, N, 3, 4, 5, &two, a, 2, b, 7, &three, c, 4));
    SINGLE(cublasSgemm(handle, N, N, -1, 4, 5, &two, a, 6, b, 7, &three, c, 4));
    SINGLE(cublasSgemm(NULL, N, N, 3, 4, 5, &two, a, 6, b, 7, &three, c, 4));
    SINGLE(cublasSgemmStridedBatched(handle, T, T, 3, 4, 5, &two, a, 6, 30, b, 7, 0, &three, c, 4,
                                     20, 3));
    SINGLE(cublasSgemv(handle, T, 3, 4, &two, a, 5, b, -2, &three, c, 3));
    DOUBLE(cublasDgemv(handle, N, 3, 4, &(double){2}, a, 5, b, 1, &(double){3}, c, -1));
    DOUBLE(cublasDgemm(handle, T, T, 3, 4, 5, &(double){2}, a, 6, b, 7, &(double){3}, c, 4));
    SINGLE(cublasCgemm(handle, C, N, 3, 4, 5, &(cuComplex){1, 2}, a, 6, b, 7, &(cuComplex){3, 1}, c,
                       4));
    DOUBLE(cublasZgemm(handle, T, C, 3, 4, 5, &(cuDoubleComplex){1, 2}, a, 6, b, 7,
                       &(cuDoubleComplex){3, 1}, c, 4));
    EX(CUDA_R_16F, CUDA_R_16F, &(short){0x4000}, &(short){0x3c00}, CUBLAS_COMPUTE_16F);
    EX(CUDA_R_16F, CUDA_R_32F, &two, &three, CUBLAS_COMPUTE_32F);
    EX(CUDA_R_16BF, CUDA_R_16BF, &two, &three, CUBLAS_COMPUTE_32F);
    EX(CUDA_R_8I, CUDA_R_32I, &(int){1}, &(int){1}, CUBLAS_COMPUTE_32I);
    EX(CUDA_R_32F, CUDA_R_32F, &two, &three, CUBLAS_COMPUTE_32F_FAST_TF32);
    EX(CUDA_R_32F, CUDA_R_16F, &two, &three, CUBLAS_COMPUTE_32F);

    const struct {
        void *a[2], *b[2], *c[2];
        float alpha, beta;
    } table = {{a, b}, {b, a}, {(float *)c + 64, c}, 2, 3};
    __typeof__(table) *on_device;
    cudaMalloc((void **)&on_device, sizeof table);
    cudaMemcpy((void *)on_device, &table, sizeof table, cudaMemcpyHostToDevice);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    SINGLE(cublasSgemmBatched(handle, N, N, 3, 4, 5, &on_device->alpha,
                              (const float **)on_device->a, 6, (const float **)on_device->b, 7,
                              &on_device->beta, (float **)on_device->c, 4, 2));
}

static void ask_curand(void)
{
    const curandRngType_t kinds[] = {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10,
                                     CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_QUASI_SOBOL32};
    for (size_t index = 0; index < sizeof kinds / sizeof *kinds; ++index) {
        curandGenerator_t generator;
        curandCreateGenerator(&generator, kinds[index]);
        SINGLE(curandSetPseudoRandomGeneratorSeed(generator, 7));
        SINGLE(curandGenerate(generator, c, 101));
        SINGLE(curandGenerateUniform(generator, c, 100));
        curandDestroyGenerator(generator);
    }
}

static void make_mistake(const char *name)
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    if (strcmp(name, "undefined") != 0)
        prepare(CUDA_R_32F, CUDA_R_32F);
    if (strcmp(name, "stream") == 0)
        cublasSetStream(handle, stream);
    curandGenerator_t generator;
    if (strcmp(name, "random") == 0 && !curandCreateGenerator(&generator, CURAND_RNG_QUASI_SOBOL32))
        curandGenerate(generator, c, sizeof host);
    if (strcmp(name, "unawaited") == 0) {
        cublasSgemm(handle, N, N, 3, 4, 5, &two, a, 6, b, 7, &zero, c, 1000);
        return;
    }
    const int ldc = strcmp(name, "bounds") == 0 ? 1000 : 4;
    show(name, cublasSgemm(handle, N, N, 3, 4, 5, &two, a, 6, b, 7, &zero, c, ldc));
    cudaDeviceSynchronize();
}

int main(int count, char **words)
{
    cudaMalloc(&a, sizeof host);
    cudaMalloc(&b, sizeof host);
    cudaMalloc(&c, sizeof host);
    cublasCreate(&handle);
    if (count > 1 && strcmp(words[1], "lacking") == 0)
        return (int)cublasSscal(handle, 1, &two, a, 1);
    if (count > 1) {
        make_mistake(words[1]);
        return 0;
    }
    ask_cublas();
    ask_curand();
}
