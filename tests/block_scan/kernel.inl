/* The kernel around either subject, which defines CT(subject) after including this. One block scans
 * `tiles` tiles in turn, and the thread `reader` stores the aggregate. */
#include "forms.h"

/* A prefix callback's state. Each thread keeps its own. */
typedef struct {
    int thread;
    T running;
} CT(carry);

/* Returns the identity on every thread but 0, so a scan that listens to another goes wrong. */
DEVICE_INLINE T CT(next_prefix)(void *state, T aggregate)
{
    CT(carry) *carry = (CT(carry) *)state;
    const T prefix = carry->thread == 0 ? carry->running : CT(identity)();
    carry->running = CT(combine)(carry->running, aggregate);
    return prefix;
}

/* Scans the items in place. Returns the aggregate, in the forms that have one. */
DEVICE_INLINE T CT(subject)(T *items, T initial, CT(carry) *carry);

static __global__ void __launch_bounds__(THREADS)
    CT(scan)(const T *in, T *out, int tiles, T initial, int reader, T *aggregate)
{
    const int thread = (int)((threadIdx.z * YZ + threadIdx.y) * X + threadIdx.x);
    CT(carry) carry = {thread, initial};
    for (int tile = 0; tile < (FORM == FORM_PREFIX ? tiles : 1); ++tile) {
        if (tile > 0)
            __syncthreads(); /* The subject's shared memory is free again. */
        const int first = (tile * X * YZ * YZ + thread) * ITEMS;
        T items[ITEMS];
        for (int i = 0; i < ITEMS; ++i)
            items[i] = in[first + i];

        const T total = CT(subject)(items, initial, &carry);
        (void)total; /* Only some forms read it. */

        for (int i = 0; i < ITEMS; ++i)
            /* NOMUTATE(edge): no check can read an item that is undefined. */
            if (first + i > 0 || !FIRST_IS_UNDEFINED(FORM, MODE, OP))
                out[first + i] = items[i];
        if (HAS_AGGREGATE(FORM) && thread == reader)
            *aggregate = total;
    }
}
