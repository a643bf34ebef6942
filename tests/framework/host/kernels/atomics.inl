#include "../known_answers.h"

/* Each call has a cell of its own. */
static __global__ void CT(atomics)(void *cells, int64_t *out)
{
    char *next = (char *)cells;
#define EVALUATE(Type, before, call, after) \
    {                                       \
        Type *cell = (Type *)next;          \
        next += 8;                          \
        *cell = before;                     \
        *out++ = (int64_t)(call);           \
        *out++ = (int64_t)*cell;            \
    }
    ATOMICS(EVALUATE)
#undef EVALUATE
}
