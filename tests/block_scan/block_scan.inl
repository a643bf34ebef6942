/* A block-wide scan in CUDA C. Each of THREADS threads holds ITEMS neighbouring items of SCAN_TYPE.
 * It also needs OP, MODE and ALG.
 *
 * Like CUB, it never combines an item with an identity: 0 + -0 is 0, and the minimum of an infinity
 * and the highest finite value is finite. */
#include "../scan/operator.inl"
#include "forms.h"

#define WARPS ((THREADS + 31) / 32)
/* Raking: each thread of the first warp takes a segment of the threads' totals. */
#define SEGMENT WARPS
#define RAKERS ((THREADS + SEGMENT - 1) / SEGMENT)

/* Put one in shared memory. Before it is used again, the block must pass a barrier. */
typedef struct {
#if ALG == ALG_WARP_SCANS
    SCAN_TYPE warp_totals[WARPS];
#else
    SCAN_TYPE totals[THREADS];
    SCAN_TYPE aggregate;
#endif
#if ALG == ALG_RAKING
    SCAN_TYPE segment_totals[RAKERS];
#endif
    SCAN_TYPE prefix;
} CT(storage);

/* The threads' totals combined: those before this thread, those through it, and all. Thread 0's
 * `before` means nothing. */
typedef struct {
    SCAN_TYPE before, through, aggregate;
} CT(totals);

DEVICE_INLINE int CT(thread_rank)(void)
{
    return (int)((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}

DEVICE_INLINE unsigned CT(first_lanes)(int count)
{
    return count < 32 ? (1U << count) - 1 : ~0U;
}

#if ALG != ALG_RAKING
/* An inclusive scan across the first `lanes` lanes of a warp, by shuffles. Lane 0's `before` means
 * nothing. */
DEVICE_INLINE SCAN_TYPE CT(warp_scan)(SCAN_TYPE value, int lane, int lanes, SCAN_TYPE *before)
{
    const unsigned mask = CT(first_lanes)(lanes);
    for (int distance = 1; distance < lanes; distance *= 2) {
        const SCAN_TYPE earlier = ct_shfl_up(mask, value, distance);
        if (lane >= distance)
            value = CT(combine)(earlier, value);
    }
    *before = ct_shfl_up(mask, value, 1);
    return value;
}
#endif

#if ALG == ALG_WARP_SCANS

/* Every warp scans its own totals, then adds those of the warps before it. */
DEVICE_INLINE CT(totals) CT(scan_totals)(CT(storage) *storage, SCAN_TYPE total)
{
    const int warp = CT(thread_rank)() / 32, lane = CT(thread_rank)() % 32;
    const int lanes = min(32, THREADS - 32 * warp);
    CT(totals) totals;
    totals.through = CT(warp_scan)(total, lane, lanes, &totals.before);
    if (lane == lanes - 1)
        storage->warp_totals[warp] = totals.through;
    __syncthreads();

    totals.aggregate = storage->warp_totals[0];
    for (int other = 1; other < WARPS; ++other) {
        if (other == warp) {
            totals.before =
                lane > 0 ? CT(combine)(totals.aggregate, totals.before) : totals.aggregate;
            totals.through = CT(combine)(totals.aggregate, totals.through);
        }
        totals.aggregate = CT(combine)(totals.aggregate, storage->warp_totals[other]);
    }
    return totals;
}

#else

#if ALG == ALG_RAKING
/* Uses few registers: it reads its segment twice, and scans the segments in shared memory. */
DEVICE_INLINE void CT(rake)(CT(storage) *storage, int raker, int length)
{
    SCAN_TYPE *segment = &storage->totals[raker * SEGMENT];
    SCAN_TYPE total = segment[0];
    for (int i = 1; i < length; ++i)
        total = CT(combine)(total, segment[i]);

    const unsigned mask = CT(first_lanes)(RAKERS);
    for (int distance = 1; distance < RAKERS; distance *= 2) {
        storage->segment_totals[raker] = total;
        __syncwarp(mask); /* All have written. */
        if (raker >= distance)
            total = CT(combine)(storage->segment_totals[raker - distance], total);
        __syncwarp(mask); /* All have read. */
    }
    storage->segment_totals[raker] = total;
    __syncwarp(mask); /* All are final. */
    if (raker == RAKERS - 1)
        storage->aggregate = total;

    SCAN_TYPE running = raker > 0 ? storage->segment_totals[raker - 1] : segment[0];
    for (int i = raker > 0 ? 0 : 1; i < length; ++i) {
        const SCAN_TYPE next = CT(combine)(running, segment[i]);
        segment[i] = running;
        running = next;
    }
}
#else
/* Uses little shared memory: it keeps its segment's own scan in registers, and shuffles. */
DEVICE_INLINE void CT(rake)(CT(storage) *storage, int raker, int length)
{
    SCAN_TYPE *segment = &storage->totals[raker * SEGMENT];
    SCAN_TYPE memo[SEGMENT], total = segment[0];
    for (int i = 1; i < SEGMENT; ++i) {
        memo[i] = total;
        if (i < length)
            total = CT(combine)(total, segment[i]);
    }

    SCAN_TYPE before;
    const SCAN_TYPE through = CT(warp_scan)(total, raker, RAKERS, &before);
    if (raker == RAKERS - 1)
        storage->aggregate = through;
    segment[0] = before;
    for (int i = 1; i < SEGMENT; ++i)
        if (i < length)
            segment[i] = raker > 0 ? CT(combine)(before, memo[i]) : memo[i];
}
#endif

/* The totals go to shared memory, where the first warp scans them all. */
DEVICE_INLINE CT(totals) CT(scan_totals)(CT(storage) *storage, SCAN_TYPE total)
{
    const int thread = CT(thread_rank)();
    storage->totals[thread] = total;
    __syncthreads(); /* The totals are in. */
    if (thread < RAKERS)
        /* NOMUTATE(operator.minus): one item too many lands in `aggregate`, as its right value. */
        CT(rake)(storage, thread, min(SEGMENT, THREADS - thread * SEGMENT));
    __syncthreads(); /* They are scanned. */

    CT(totals) totals;
    totals.before = storage->totals[thread];
    totals.through = thread > 0 ? CT(combine)(totals.before, total) : total;
    totals.aggregate = storage->aggregate;
    return totals;
}

#endif

DEVICE_INLINE SCAN_TYPE CT(reduce_items)(const SCAN_TYPE *items)
{
    SCAN_TYPE total = items[0];
    for (int i = 1; i < ITEMS; ++i)
        total = CT(combine)(total, items[i]);
    return total;
}

DEVICE_INLINE SCAN_TYPE CT(after)(bool has_start, SCAN_TYPE start, SCAN_TYPE value)
{
    return has_start ? CT(combine)(start, value) : value;
}

DEVICE_INLINE void CT(scan_items)(SCAN_TYPE *items, bool has_start, SCAN_TYPE start,
                                  const CT(totals) *totals)
{
    const bool is_first = CT(thread_rank)() == 0;
    SCAN_TYPE running = is_first ? start : CT(after)(has_start, start, totals->before);
    for (int i = 0; i < ITEMS - 1; ++i) {
        const SCAN_TYPE next = CT(after)(has_start || !is_first || i > 0, running, items[i]);
        items[i] = MODE == MODE_INCLUSIVE ? next : running;
        running = next;
    }
    items[ITEMS - 1] =
        MODE == MODE_INCLUSIVE ? CT(after)(has_start, start, totals->through) : running;
}

/* Scans the items in place, from `initial` if it `has_start`. Returns the aggregate, which leaves
 * `initial` out. */
DEVICE_INLINE SCAN_TYPE CT(block_scan)(CT(storage) *storage, SCAN_TYPE *items, bool has_start,
                                       SCAN_TYPE initial)
{
    const CT(totals) totals = CT(scan_totals)(storage, CT(reduce_items)(items));
    CT(scan_items)(items, has_start, initial, &totals);
    return totals.aggregate;
}

/* Scans from a prefix that depends on the aggregate. The whole first warp calls `callback`, and
 * thread 0's answer counts, unless nothing comes before these items. */
DEVICE_INLINE void CT(block_scan_after)(CT(storage) *storage, SCAN_TYPE *items, bool has_prefix,
                                        SCAN_TYPE (*callback)(void *state, SCAN_TYPE aggregate),
                                        void *state)
{
    const CT(totals) totals = CT(scan_totals)(storage, CT(reduce_items)(items));
    if (CT(thread_rank)() < 32) {
        const SCAN_TYPE prefix = callback(state, totals.aggregate);
        if (CT(thread_rank)() == 0)
            storage->prefix = prefix;
    }
    __syncthreads(); /* The prefix is known. */
    CT(scan_items)(items, has_prefix, storage->prefix, &totals);
}

#undef WARPS
#undef SEGMENT
#undef RAKERS
