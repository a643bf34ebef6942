/* Launchers with the habits that a launch must ask about or expect. */
#include "habits.h"

#include <assert.h>

static __global__ void CT(stage)(const int32_t *in, int32_t *scratch)
{
    scratch[threadIdx.x] = in[threadIdx.x];
}

static __global__ void CT(unstage)(const int32_t *scratch, int32_t *out, int habit)
{
    assert(habit != ASSERTS);
    if (habit == TRAPS)
        __trap();
    out[threadIdx.x] = scratch[blockDim.x - 1 - threadIdx.x];
}

static __global__ void CT(misalignment)(const void *scratch, int32_t *out)
{
    *out = (int32_t)((uintptr_t)scratch % 256);
}

static cudaError_t CT(reverse)(void *scratch, size_t *scratch_bytes, const int32_t *in,
                               int32_t *out, int count, int habit, cudaStream_t stream)
{
    if (count < 0)
        return cudaErrorInvalidValue;
    if (!scratch) {
        if (habit != DOES_NOT_ANSWER)
            *scratch_bytes = sizeof *in * (size_t)count - (habit == ASKS_TOO_LITTLE);
        return cudaSuccess;
    }
    if (habit != READS_UNWRITTEN)
        CT(stage)<<<1, count, 0, stream>>>(in, (int32_t *)scratch);
    CT(unstage)<<<1, count, 0, stream>>>((int32_t *)scratch, out + (habit == STRAYS), habit);
    return habit == STRAYS ? cudaErrorInvalidValue : cudaGetLastError();
}

static cudaError_t CT(locate)(int32_t *out, void *scratch, size_t *scratch_bytes,
                              cudaStream_t stream)
{
    if (scratch)
        CT(misalignment)<<<1, 1, 0, stream>>>(scratch, out);
    *scratch_bytes = 0;
    return cudaGetLastError();
}
