/* A decoupled look-back in which tile t holds the number t. Its __shared__ variable is one that
 * lives in a header. */
#ifndef LOOK_BACK_H
#define LOOK_BACK_H

#include <cuterion/kernel.h>

enum { EMPTY, AGGREGATE, DONE };

typedef struct {
    /* How often a poll found the tile just before in each state. */
    unsigned nearest[3];
    unsigned most_windows;
} look_back_log;

static __device__ unsigned long long status_of(unsigned state, unsigned sum)
{
    return (unsigned long long)state << 32 | sum;
}

/* One warp's work. Thread i watches the tile i + 1 places back. */
static __device__ unsigned look_back(unsigned long long *statuses, int tile, look_back_log *log)
{
    int rank = (int)threadIdx.x;
    unsigned sum = 0, done = 0, windows = 0;
    for (int watched = tile - 1 - rank; !done; watched -= 32, ++windows) {
        unsigned long long status;
        do {
            status = watched < 0 ? status_of(DONE, 0) : ct_load_acquire(&statuses[watched]);
            if (log && watched == tile - 1)
                ++log->nearest[status >> 32];
        } while (__any_sync(0xffffffff, status >> 32 == EMPTY));
        done = __ballot_sync(0xffffffff, status >> 32 == DONE);
        unsigned part = !done || rank < __ffs(done) ? (unsigned)status : 0;
        for (int bits = 16; bits; bits /= 2)
            part += __shfl_xor_sync(0xffffffff, part, bits);
        sum += part;
    }
    if (log)
        log->most_windows = max(log->most_windows, windows);
    return sum;
}

/* Sets sums[t] to 0 + 1 + ... + t. Without a ticket counter the tile is blockIdx.x. */
static __device__ void sum_earlier_tiles(unsigned long long *statuses, unsigned *ticket, int *sums,
                                         look_back_log *log)
{
    __shared__ unsigned tile, sum;
    if (threadIdx.x == 0) {
        tile = ticket ? atomicAdd(ticket, 1) : blockIdx.x;
        ct_store_release(&statuses[tile], status_of(AGGREGATE, tile));
    }
    __syncthreads();
    if (threadIdx.x < 32) {
        unsigned earlier = look_back(statuses, (int)tile, log);
        if (threadIdx.x == 0) {
            sum = earlier + tile;
            ct_store_release(&statuses[tile], status_of(DONE, sum));
        }
    }
    __syncthreads();
    if (threadIdx.x == blockDim.x - 1)
        sums[tile] = (int)sum;
}

#endif
