/* Planted faults, and what the backend says of each. */
#include "direct.h"

/* Makes a call, and notes its line for the test to look for. */
static int lines[2];
#define AT(index, call) (lines[index] = __LINE__, (void)(call))

static __global__ void count_threads(int *count)
{
    __syncthreads();
    atomicAdd(count, 1);
}

/* Also shows that the backend runs a sound kernel afterwards. */
static void assert_fails(kernel *subject, ct_config config, int *data, ct_schedule schedule)
{
    cr_assert_not(launch(subject, config, data, schedule, 1));
    ct_fault reported = fault;
    int count = 0;
    assert_runs(count_threads, shape(2, 40), &count, schedule, 1);
    cr_assert_eq(count, 80);
    fault = reported;
}

static __global__ void diverge(int *on_one_line)
{
    bool strays = blockIdx.y == 2 && threadIdx.x == 3 && threadIdx.y == 1;
    if (*on_one_line)
        strays ? __syncthreads() : __syncthreads();
    else if (strays)
        AT(0, __syncthreads());
    else
        AT(1, __syncthreads());
}

Test(reports, a_divergent_barrier)
{
    ct_config config = {.grid = {1, 4, 1}, .block = {40, 2, 1}};
    FOR_SCHEDULES(schedule)
    {
        assert_fails(diverge, config, &(int){1}, schedule);
        assert_says("divergent barrier");
        assert_fails(diverge, config, &(int){0}, schedule);
        assert_says("block (0,2,0), thread (");
        assert_says("thread (3,1,0)");
        assert_says("reports.c:%d", lines[0]);
        assert_says("reports.c:%d", lines[1]);
    }
}

enum { NOT_IN_MASK, OTHER_MASK, OTHER_MASK_THEN_EXIT, AT_BARRIER, OTHER_CALL, WIDTH, SIZE };

static __global__ void misuse_warp(int *how)
{
    unsigned rank = threadIdx.x % 32;
    bool strays = threadIdx.x == 37;
    if (*how == NOT_IN_MASK)
        AT(0, __shfl_sync(threadIdx.x < 32 ? FULL : ~(1U << 5), rank, 0));
    else if (*how == OTHER_MASK)
        AT(0, __ballot_sync(strays ? 0xff : FULL, 1));
    else if (*how == OTHER_MASK_THEN_EXIT)
        AT(0, __shfl_up_sync(strays ? 1U << 5 : FULL, rank, 1));
    else if (*how == WIDTH)
        AT(0, __shfl_sync(FULL, rank, 0, strays ? 12 : 32));
    else if (!strays)
        AT(0, ct_shfl(FULL, rank, 5));
    else if (*how == AT_BARRIER)
        AT(1, __syncthreads());
    else if (*how == OTHER_CALL)
        AT(1, __syncwarp());
    else
        AT(1, ct_shfl(FULL, (char)rank, 5));
}

static void assert_misuse(int how, const char *expected)
{
    FOR_SCHEDULES(schedule)
    {
        assert_fails(misuse_warp, shape(1, 64), &how, schedule);
        assert_says("block (0,0,0), thread (");
        assert_says("reports.c:%d", lines[0]);
        assert_says("%s", expected);
    }
}

Test(reports, a_wrong_mask)
{
    assert_misuse(NOT_IN_MASK, "mask 0xffffffdf, without the calling lane 5");
    assert_misuse(OTHER_MASK, "lane 5, thread (37,0,0), never arrives: it called __ballot_sync");
    assert_says("with mask 0x000000ff");
    assert_misuse(OTHER_MASK_THEN_EXIT, "with mask 0x00000020");
    assert_misuse(AT_BARRIER, "lane 5, thread (37,0,0), never arrives: it called __syncthreads");
    assert_misuse(OTHER_CALL, "lane 5, thread (37,0,0), never arrives: it called __syncwarp");
}

Test(reports, a_malformed_shuffle)
{
    assert_misuse(WIDTH, "width 12, not a power of two");
    assert_misuse(SIZE, "takes 4 bytes, and lane 5 sends 1");
}

static __global__ void wait_for_the_last_block(int *flag)
{
    int seen = 0;
    while (threadIdx.x == 1 && blockIdx.x < gridDim.x - 1 && !seen)
        AT(0, seen = ct_load_acquire(flag));
    __syncthreads();
    ct_store_release(flag, 1);
}

static __global__ void keep_a_lock(int *lock)
{
    int held = 1;
    while (held)
        AT(0, held = atomicExch(lock, 1));
}

Test(reports, a_wait_for_a_block_that_cannot_start)
{
    assert_runs(wait_for_the_last_block, shape(72, 2), &(int){0}, CT_SCHEDULE_FORWARD, 1);
    assert_fails(wait_for_the_last_block, shape(100, 2), &(int){0}, CT_SCHEDULE_REVERSE);
    assert_says("block (0,0,0), thread (1,0,0): deadlock");
    assert_says("reports.c:%d", lines[0]);
    assert_says("72 blocks are waiting, and 28 more cannot start");
}

Test(reports, a_lock_that_is_never_freed)
{
    assert_fails(keep_a_lock, shape(1, 2), &(int){0}, CT_SCHEDULE_FORWARD);
    assert_says("block (0,0,0), thread (1,0,0): deadlock");
    assert_says("reports.c:%d", lines[0]);
}

enum { LONG_SEARCH = 5000000 };

static __global__ void search(int *zeros)
{
    for (int i = 0; i < LONG_SEARCH; ++i)
        ct_load_acquire(&zeros[i]);
}

Test(reports, a_long_search_is_no_deadlock)
{
    static int zeros[LONG_SEARCH];
    assert_runs(search, shape(1, 1), zeros, CT_SCHEDULE_FORWARD, 1);
}

/* AddressSanitizer would end the test at these writes, before the backend's own check. */
__attribute__((no_sanitize_address)) static void write_shared(int *offset)
{
    __shared__ char fixed[16];
    char *volatile start = offset[1] ? (char *)CT_DYNAMIC_SHARED_ : fixed;
    if (blockIdx.x == 1)
        start[offset[0]] = 0;
}

Test(reports, a_write_beside_shared_memory)
{
    ct_config config = shape(3, 1);
    config.shared_bytes = 10;
    assert_runs(write_shared, config, (int[]){9, true}, CT_SCHEDULE_FORWARD, 1);
    assert_fails(write_shared, config, (int[]){10, true}, CT_SCHEDULE_FORWARD);
    assert_says("block (1,0,0): wrote past the end of its 10 bytes of dynamic shared memory");
    assert_fails(write_shared, config, (int[]){-1, true}, CT_SCHEDULE_FORWARD);
    assert_says("wrote before the start of its 10 bytes of dynamic");
    assert_fails(write_shared, config, (int[]){16, false}, CT_SCHEDULE_FORWARD);
    assert_says("wrote past the end of its 16 bytes of static");
}

static void assert_refused(ct_config config, const char *reason)
{
    int count = 0;
    assert_fails(count_threads, config, &count, CT_SCHEDULE_FORWARD);
    assert_says("%s", reason);
    cr_assert_eq(count, 0);
}

Test(reports, a_launch_that_a_gpu_would_refuse)
{
    ct_dim3 one = {1, 1, 1};
    assert_refused(shape(0, 1), "the grid is empty");
    assert_refused(shape(1, 0), "the block is empty");
    assert_refused(shape(1, 1025), "the block is 1025 x 1 x 1");
    assert_refused(shape(1U << 31, 1), "the grid is 2147483648 x 1 x 1");
    assert_refused((ct_config){.grid = one, .block = {33, 32, 1}}, "has 1056 threads");
    assert_refused((ct_config){.grid = one, .block = {1, 1, 65}}, "the block is 1 x 1 x 65");
    assert_refused((ct_config){.grid = {1, 65536, 1}, .block = one}, "the grid is 1 x 65536 x 1");
    assert_refused((ct_config){.grid = {1, 1, 65536}, .block = one}, "the grid is 1 x 1 x 65536");

    /* This file has 16 bytes of static shared memory. */
    ct_config largest = {.grid = one, .block = {16, 1, 64}, .shared_bytes = 227 * 1024 - 16};
    assert_runs(count_threads, largest, &(int){0}, CT_SCHEDULE_FORWARD, 1);
    ++largest.shared_bytes;
    assert_refused(largest, "the limit is 232448");
    largest.shared_bytes = SIZE_MAX;
    assert_refused(largest, "the limit is 232448");
}
