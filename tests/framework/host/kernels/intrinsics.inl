#include "../known_answers.h"

static __global__ void CT(intrinsics)(int64_t *out, float zero)
{
#define EVALUATE(expression, value) *out++ = (int64_t)(expression);
    INTRINSICS(EVALUATE)
#undef EVALUATE
}
