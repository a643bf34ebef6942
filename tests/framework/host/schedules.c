/* The orders in which threads and blocks run, and the races that those expose. */
#include "direct.h"

#include "look_back.h"

enum { THREADS = 70, BLOCKS = 5, ALL = THREADS * BLOCKS, SEEDS = 20 };

static __global__ void log_order(int *log)
{
    log[++log[0]] = blockIdx.x * THREADS + threadIdx.x;
}

Test(schedules, forward_and_reverse_are_exact_opposites)
{
    int forward[1 + ALL] = {0}, reverse[1 + ALL] = {0};
    assert_runs(log_order, shape(BLOCKS, THREADS), forward, CT_SCHEDULE_FORWARD, 1);
    assert_runs(log_order, shape(BLOCKS, THREADS), reverse, CT_SCHEDULE_REVERSE, 1);
    for (int i = 0; i < ALL; ++i)
        cr_assert(forward[1 + i] == i && reverse[ALL - i] == i, "at %d", i);
}

Test(schedules, a_seed_replays_its_order_and_another_does_not)
{
    int first[1 + ALL] = {0}, again[1 + ALL] = {0}, other[1 + ALL] = {0}, runs[ALL] = {0};
    assert_runs(log_order, shape(BLOCKS, THREADS), first, CT_SCHEDULE_SEEDED, 1);
    assert_runs(log_order, shape(BLOCKS, THREADS), other, CT_SCHEDULE_SEEDED, 2);
    assert_runs(log_order, shape(BLOCKS, THREADS), again, CT_SCHEDULE_SEEDED, 1);
    cr_assert_arr_eq(first, again, sizeof first);
    cr_assert_arr_neq(first, other, sizeof first);
    for (int i = 1; i <= ALL; ++i)
        cr_assert_eq(++runs[first[i]], 1);
}

/* Each sync stands between one pair of threads alone: after a write, before one, and across an
 * atomic or a shuffle. */
enum { SYNC_COUNT = 6 };
static int omitted_sync;
static unsigned writer, reader;

#define SYNC(number, call) (omitted_sync == (number) ? (void)0 : (call))

static __global__ void hand_over(int *seen)
{
    __shared__ int slot, counter;
    unsigned me = threadIdx.x, neighbour = writer ^ 1;
    if (me == writer)
        slot = counter = 1;
    SYNC(0, __syncthreads());
    (void)__shfl_xor_sync(FULL, me, 1);
    if (me == reader)
        seen[0] = slot;
    SYNC(1, __syncthreads());
    if (me == writer) {
        atomicAdd(&counter, 1);
        slot = 2;
    }
    SYNC(2, __syncwarp());
    if (me == neighbour)
        seen[1] = slot;
    SYNC(3, __syncwarp());
    if (me == writer)
        slot = 3;
    SYNC(4, __syncthreads());
    if (me == reader)
        seen[2] = slot;
    SYNC(5, __syncthreads());
    if (me == writer)
        slot = 4;
}

static bool hands_over(ct_schedule schedule, uint64_t seed)
{
    int seen[3] = {0};
    assert_runs(hand_over, shape(1, 96), seen, schedule, seed);
    return seen[0] == 1 && seen[1] == 2 && seen[2] == 3;
}

Test(schedules, forward_or_reverse_exposes_every_missing_sync)
{
    for (uint64_t seed = 0; seed < SEEDS; ++seed) {
        writer = seed * 31 % 96;
        reader = (writer + 32 * (1 + seed % 2)) % 96;
        omitted_sync = -1;
        FOR_SCHEDULES(schedule)
        cr_assert(hands_over(schedule, seed));
        for (omitted_sync = 0; omitted_sync < SYNC_COUNT; ++omitted_sync)
            cr_assert(!hands_over(CT_SCHEDULE_FORWARD, seed) ||
                          !hands_over(CT_SCHEDULE_REVERSE, seed),
                      "sync %d between threads %u and %u", omitted_sync, writer, reader);
    }
}

/* Each of these is right as long as a warp, or a block, runs to its end undisturbed. */
static __global__ void warps_share_a_slot(int *wrong)
{
    __shared__ unsigned slots[32];
    slots[threadIdx.x % 32] = threadIdx.x;
    __syncwarp();
    *wrong |= slots[threadIdx.x % 32] != threadIdx.x;
}

static __global__ void blocks_share_a_slot(int *wrong)
{
    static unsigned slot;
    for (int round = 0; round < 4; ++round) {
        slot = blockIdx.x;
        __syncthreads();
        *wrong |= slot != blockIdx.x;
        __syncthreads();
    }
}

Test(schedules, seeds_interleave_warps_and_blocks)
{
    for (uint64_t seed = 0; seed < SEEDS; ++seed) {
        int warps_clash = 0, blocks_clash = 0;
        assert_runs(warps_share_a_slot, shape(8, 256), &warps_clash, CT_SCHEDULE_SEEDED, seed);
        assert_runs(blocks_share_a_slot, shape(16, 2), &blocks_clash, CT_SCHEDULE_SEEDED, seed);
        cr_assert(warps_clash && blocks_clash);
    }
}

enum { TILES = 200 };
static unsigned long long statuses[TILES];
static unsigned ticket;
static bool by_ticket;
static look_back_log met;

static __global__ void sum_tiles(int *sums)
{
    sum_earlier_tiles(statuses, by_ticket ? &ticket : NULL, sums, &met);
}

static void run_look_back(unsigned threads, ct_schedule schedule, uint64_t seed)
{
    int sums[TILES] = {0};
    memset(statuses, 0, sizeof statuses);
    ticket = 0;
    met = (look_back_log){0};
    assert_runs(sum_tiles, shape(TILES, threads), sums, schedule, seed);
    for (int tile = 0; tile < TILES; ++tile)
        cr_assert_eq(sums[tile], tile * (tile + 1) / 2, "tile %d", tile);
}

Test(schedules, look_back_meets_predecessors_in_every_state)
{
    for (uint64_t seed = 0; seed < 4; ++seed) {
        by_ticket = seed % 2;
        run_look_back(64, CT_SCHEDULE_FORWARD, seed);
        cr_assert(met.nearest[DONE] && !met.nearest[EMPTY] && !met.nearest[AGGREGATE]);
        run_look_back(64, CT_SCHEDULE_REVERSE, seed);
        cr_assert(met.nearest[EMPTY] && met.nearest[AGGREGATE] && met.nearest[DONE]);
        cr_assert_eq(met.most_windows, 3);
        run_look_back(64, CT_SCHEDULE_SEEDED, seed);
        cr_assert(met.nearest[EMPTY] && met.nearest[AGGREGATE] && met.nearest[DONE]);
    }
}

Test(schedules, look_back_crosses_windows_with_blocks_of_512)
{
    by_ticket = true;
    run_look_back(512, CT_SCHEDULE_REVERSE, 1);
    cr_assert_geq(met.most_windows, 2);
}

static __global__ void wait_on_volatile(int *data)
{
    volatile int *flags = data;
    unsigned block = blockIdx.x;
    while (block > 0 && !flags[block - 1]) {
        if (block % 3 == 0)
            __threadfence();
        else if (block % 3 == 1)
            __nanosleep(100);
        else
            __syncwarp();
    }
    __syncthreads();
    flags[block] = 1;
}

Test(schedules, a_volatile_spin_gives_way_at_a_fence_a_sleep_or_a_sync)
{
    FOR_SCHEDULES(schedule)
    {
        int flags[7] = {0};
        assert_runs(wait_on_volatile, shape(7, 33), flags, schedule, 1);
        cr_assert(flags[6]);
    }
}

static __global__ void read_unwritten(int *seen)
{
    __shared__ int fixed;
    int *dynamic = CT_DYNAMIC_SHARED_;
    seen[2 * blockIdx.x] = fixed;
    seen[2 * blockIdx.x + 1] = *dynamic;
    fixed = *dynamic = 0;
}

Test(schedules, shared_memory_starts_with_poison_that_the_seed_varies)
{
    ct_config config = shape(2, 1);
    config.shared_bytes = sizeof(int);
    int first[4], again[4], other[4];
    assert_runs(read_unwritten, config, first, CT_SCHEDULE_FORWARD, 1);
    assert_runs(read_unwritten, config, other, CT_SCHEDULE_FORWARD, 2);
    assert_runs(read_unwritten, config, again, CT_SCHEDULE_REVERSE, 1);
    for (int i = 0; i < 4; ++i)
        cr_assert(first[i] != 0 && first[i] == again[i] && first[i] != other[i], "at %d", i);
}

static __global__ void shuffle_from_nobody(int *seen)
{
    int zero = 0;
    if (threadIdx.x < 4)
        seen[0] = __shfl_sync(0xf, zero, 4);
    else if (threadIdx.x >= 32)
        seen[1] = __shfl_sync(FULL, zero, 31);
}

Test(schedules, a_shuffle_from_outside_the_mask_or_the_block_gives_poison)
{
    int first[2], other[2];
    assert_runs(shuffle_from_nobody, shape(1, 40), first, CT_SCHEDULE_FORWARD, 1);
    assert_runs(shuffle_from_nobody, shape(1, 40), other, CT_SCHEDULE_FORWARD, 2);
    for (int i = 0; i < 2; ++i)
        cr_assert(first[i] != 0 && first[i] != other[i]);
}
