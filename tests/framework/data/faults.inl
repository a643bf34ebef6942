#include "faults.h"

static __device__ unsigned CT(runs);

/* Copies `in` to `out`, with a fault. Run it with one block. */
static __global__ void CT(copy)(const T *in, T *out, int count, int fault)
{
    for (int i = (int)threadIdx.x; i < (fault == SKIP_TAIL ? count - 3 : count); i += 32)
        out[i] = in[i];
    __syncthreads();
    if (threadIdx.x != 0)
        return;

    uint8_t *bytes = (uint8_t *)out;
    T *input = (T *)in;
    if (fault == OFF_BY_ONE)
        bytes[50 * sizeof(T)] ^= 1;
    for (int i = 0; fault == DROP_LOW_WORDS && i < count; ++i)
        for (int byte = 0; byte < 4; ++byte)
            bytes[i * sizeof(T) + byte] = 0;
    if (fault == WRONG_LAST_BYTE)
        bytes[count * sizeof(T) - 1] ^= 1;
    if (fault == WRITE_PAST_END)
        out[count] = ct_zero(T);
    if (fault == WRITE_BEFORE_START)
        out[-1] = out[-3] = ct_zero(T);
    if (fault == COPY_PAST_END)
        out[count] = in[count];
    if (fault == CHANGE_FIRST_INPUT || fault == CHANGE_LAST_INPUT)
        input[fault == CHANGE_FIRST_INPUT ? 0 : count - 1] = ct_highest(T);
    if (fault == SWAP_INPUTS)
        input[16] = out[32], input[32] = out[16];
    if (fault == READ_PAST_END || fault == READ_BEFORE_START) {
        const volatile uint8_t *stray =
            (const uint8_t *)(fault == READ_PAST_END ? in + count : in - 1);
        CT(runs) += 2U * *stray;
    }
    if (fault == VARY)
        bytes[0] ^= (uint8_t)(CT(runs)++ % 2);
}
