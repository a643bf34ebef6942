/* A single-pass scan in CUDA C, by decoupled look-back (Merrill and Garland, 2016). Each block
 * scans a tile, publishes the tile's aggregate at once, and then walks back over its predecessors'
 * aggregates until it meets one that knows its whole prefix. */
#include "../block_scan/forms.h"
#include "forms.h"

#ifndef DEVICE_SCAN_TILE_STATUS
#define DEVICE_SCAN_TILE_STATUS
enum { TILE_EMPTY, TILE_HAS_AGGREGATE, TILE_HAS_PREFIX };
#endif

#define SCAN_TYPE ACC
#define THREADS 128
#define ITEMS (sizeof(ACC) <= 8 ? 4 : sizeof(ACC) <= 64 ? 2 : 1)
#define TILE ((size_t)THREADS * ITEMS)
#define ALG ALG_WARP_SCANS
#include "../block_scan/block_scan.inl"

/* All in scratch space. */
typedef struct {
    /* Each tile's own items combined, and everything up to its end combined. */
    ACC *aggregates, *prefixes;
    /* Tiles go to blocks in the order in which those start, so none waits for one that cannot. */
    unsigned *next_tile;
    unsigned *statuses;
} CT(tile_states);

typedef struct {
    CT(tile_states) states;
    int64_t tile;
    /* Whether anything comes before the tile: other tiles, or `start`. */
    bool has_prefix;
    ACC start;
} CT(walk);

DEVICE_INLINE void CT(publish)(const CT(walk) *walk, unsigned status, ACC value)
{
    if (threadIdx.x != 0)
        return;
    (status == TILE_HAS_PREFIX ? walk->states.prefixes : walk->states.aggregates)[walk->tile] =
        value;
    ct_store_release(&walk->states.statuses[walk->tile], status);
}

/* Combines, in lane 0, the 32 tiles that end with `nearest`, or as many as lead to a prefix. */
DEVICE_INLINE ACC CT(window)(const CT(walk) *walk, int64_t nearest, bool *met_prefix)
{
    const int lane = (int)threadIdx.x;
    const int64_t tile = nearest - lane;
    unsigned status = TILE_HAS_PREFIX;
    ACC value = CT(identity)();
    if (tile >= 0) {
        do
            status = ct_load_acquire(&walk->states.statuses[tile]);
        while (status == TILE_EMPTY);
        value = (status == TILE_HAS_PREFIX ? walk->states.prefixes : walk->states.aggregates)[tile];
    }
    const unsigned with_prefix = __ballot_sync(~0U, status == TILE_HAS_PREFIX);
    const int lanes = with_prefix ? __ffs((int)with_prefix) : 32;
    for (int distance = 1; distance < lanes; distance *= 2) {
        const ACC earlier = ct_shfl_down(~0U, value, distance);
        if (lane + distance < lanes)
            value = CT(combine)(earlier, value);
    }
    *met_prefix = with_prefix != 0;
    return value;
}

/* The block scan's callback: the first warp finds what comes before this tile. */
DEVICE_INLINE ACC CT(look_back)(void *state, ACC aggregate)
{
    const CT(walk) *walk = (const CT(walk) *)state;
    ACC before = walk->start;
    if (walk->tile > 0) {
        CT(publish)(walk, TILE_HAS_AGGREGATE, aggregate);
        bool met_prefix = false, has_window = false;
        for (int64_t nearest = walk->tile - 1; !met_prefix; nearest -= 32) {
            const ACC window = CT(window)(walk, nearest, &met_prefix);
            before = has_window ? CT(combine)(window, before) : window;
            has_window = true;
        }
    }
    CT(publish)(walk, TILE_HAS_PREFIX,
                walk->has_prefix ? CT(combine)(before, aggregate) : aggregate);
    return before;
}

static __global__ void __launch_bounds__(THREADS)
    CT(scan_tiles)(CT(tile_states) states, const T *in, OUT *out, size_t count, ACC initial,
                   const ACC *initial_on_device)
{
    __shared__ CT(storage) storage;
    __shared__ unsigned tile;
    if (threadIdx.x == 0)
        tile = atomicAdd(states.next_tile, 1);
    __syncthreads(); /* The tile is chosen. */

    const size_t first = tile * TILE + threadIdx.x * ITEMS;
    ACC items[ITEMS];
    for (size_t i = 0; i < ITEMS; ++i)
        items[i] = first + i < count ? ct_cast(ACC, T, in[first + i]) : CT(identity)();

    const bool has_prefix = tile > 0 || !BEGINS_AT_FIRST_ITEM(START, MODE);
    CT(walk) walk = {states, tile, has_prefix, START == START_VALUE ? initial : CT(identity)()};
    if (START == START_ON_DEVICE)
        walk.start = *initial_on_device;
    CT(block_scan_after)(&storage, items, has_prefix, CT(look_back), &walk);

    for (size_t i = 0; i < ITEMS; ++i)
        if (first + i < count)
            out[first + i] = ct_cast(OUT, ACC, items[i]);
}

/* As in CUB: with no scratch space, it says how much it needs. That may start at any address. */
static cudaError_t CT(scan)(void *scratch, size_t *scratch_bytes, const T *in, OUT *out,
                            size_t count, ACC initial, const ACC *initial_on_device,
                            cudaStream_t stream)
{
    const size_t tiles = (count + TILE - 1) / TILE;
    const size_t alignment = __alignof__(ACC) < 4 ? 4 : __alignof__(ACC);
    const size_t value_bytes = (2 * tiles * sizeof(ACC) + 3) / 4 * 4;
    const size_t flag_bytes = (1 + tiles) * sizeof(unsigned);
    const size_t needed = alignment - 1 + value_bytes + flag_bytes;
    if (!scratch) {
        *scratch_bytes = needed;
        return cudaSuccess;
    }
    if (*scratch_bytes < needed)
        return cudaErrorInvalidValue;
    if (count == 0)
        return cudaSuccess;

    char *values = (char *)scratch + -(uintptr_t)scratch % alignment;
    unsigned *flags = (unsigned *)(values + value_bytes);
    const CT(tile_states) states = {(ACC *)values, (ACC *)values + tiles, flags, flags + 1};
    const cudaError_t status = cudaMemsetAsync(flags, 0, flag_bytes, stream);
    if (status != cudaSuccess)
        return status;
    // clang-format off
    CT(scan_tiles)<<<(unsigned)tiles, THREADS, 0, stream>>>(states, in, out, count, initial,
                                                            initial_on_device);
    // clang-format on
    return cudaGetLastError();
}

static cudaError_t CT(measure_tile)(size_t *items, cudaStream_t stream)
{
    (void)stream;
    *items = TILE;
    return cudaSuccess;
}

#undef SCAN_TYPE
#undef THREADS
#undef ITEMS
#undef TILE
#undef ALG
