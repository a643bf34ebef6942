#include "../known_answers.h"

static __device__ double deduced(float value)
{
    const auto copy = value;
    return copy;
}

static __device__ float atomic_sum(float *cell, float value)
{
    atomicExch(cell, 0.0F);
    atomicAdd(cell, value);
    return atomicExch(cell, 0.0F);
}

static __global__ void CT(intrinsics)(int64_t *out, float zero)
{
    __shared__ float shared;
    int64_t result;
#define EVALUATE(expression, value) \
    result = (int64_t)(expression); \
    *(volatile int64_t *)out++ = result;
    INTRINSICS(EVALUATE)
#undef EVALUATE
}
