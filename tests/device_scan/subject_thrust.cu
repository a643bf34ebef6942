// thrust::inclusive_scan and exclusive_scan, as the subject.
#include <thrust/scan.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

#include "library.cu"

// Hands Thrust the test's poisoned scratch space in place of memory of its own.
struct CT(allocator) {
    using value_type = char;
    void *scratch;
    size_t size;

    char *allocate(ptrdiff_t bytes)
    {
        if ((size_t)bytes > size)
            throw thrust::system_error(cudaErrorMemoryAllocation, thrust::cuda_category());
        return (char *)scratch;
    }
    void deallocate(char *, size_t)
    {
    }
};

static cudaError_t CT(scan)(void *scratch, size_t *scratch_bytes, const T *in, OUT *out,
                            size_t count, ACC initial, const ACC *, cudaStream_t stream)
try {
    if (!scratch) {
        // Thrust does not say. This is enough for tiles of 128 items.
        *scratch_bytes = (count / 128 + 256) * 4 * sizeof(ACC) + 1024;
        return cudaSuccess;
    }
    CT(allocator) allocator = {scratch, *scratch_bytes};
    const auto policy = thrust::cuda::par_nosync(allocator).on(stream);
#if MODE == MODE_INCLUSIVE && START == START_NONE && OP == OP_SUM
    thrust::inclusive_scan(policy, in, in + count, out);
#elif MODE == MODE_INCLUSIVE && START == START_NONE
    thrust::inclusive_scan(policy, in, in + count, out, CT(op)());
#elif MODE == MODE_EXCLUSIVE && START == START_NONE && OP == OP_SUM
    thrust::exclusive_scan(policy, in, in + count, out);
#elif MODE == MODE_EXCLUSIVE && START == START_VALUE
    thrust::exclusive_scan(policy, in, in + count, out, initial, CT(op)());
#else
#error "Thrust does not offer this form"
#endif
    return cudaSuccess;
} catch (const thrust::system_error &error) {
    return (cudaError_t)error.code().value();
}
