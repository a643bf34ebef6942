/* Cases that leave something behind, each followed by one that would notice. */
#include <cuterion/cuterion.h>

#include <cuda_runtime_api.h>

CT_KERNEL(store, "leftovers.cu", int32_t *out);
CT_FUNCTION(greedy, "leftovers.cu", int32_t *out, int opts_in);
CT_FUNCTION(opt_in_once, "leftovers.cu", int32_t *out);
CT_FUNCTION(two_steps, "leftovers.cu", int32_t *between, int32_t *out);
CT_FUNCTION(race, "leftovers.cu", int32_t *between, int32_t *out);
CT_FUNCTION(exit_on_error, "leftovers.cu", int32_t *out, int threads);

enum { UNREAD_ERROR, LIMIT, RESET, OPEN_CAPTURE };
enum { BY_KERNEL, BY_FUNCTION };

static ct_buffer *cell(void)
{
    return ct_alloc(CT_TYPE(int32_t), 1);
}

static void check_two(ct_buffer *out)
{
    ct_check(out, ct_constant(ct_number(out->type, 2), 1));
}

static void leave_behind(int what)
{
    void *memory;
    cudaStream_t stream;
    if (what == UNREAD_ERROR)
        cr_assert_eq(cudaMalloc(&memory, (size_t)1 << 50), cudaErrorMemoryAllocation);
    if (what == LIMIT)
        cr_assert_eq(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 28), cudaSuccess);
    if (what == RESET)
        cr_assert_eq(cudaDeviceReset(), cudaSuccess);
    if (what == OPEN_CAPTURE) {
        cr_assert_eq(cudaStreamCreate(&stream), cudaSuccess);
        cr_assert_eq(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    }
}

CT_TEST(sound, state, "", CT_RUNS(store), CT_AXIS(WHAT, UNREAD_ERROR, LIMIT, RESET, OPEN_CAPTURE),
        CT_AXIS(TURN, 0, 1))
{
    size_t heap_bytes;
    cr_assert_eq(cudaPeekAtLastError(), cudaSuccess);
    cr_assert_eq(cudaDeviceGetLimit(&heap_bytes, cudaLimitMallocHeapSize), cudaSuccess);
    cr_assert_lt(heap_bytes, 1 << 28);
    ct_buffer *out = cell();
    ct_launch(store, ct_grid(1, 1), out);
    check_two(out);
    if (p->TURN == 0)
        leave_behind(p->WHAT);
}

CT_TEST(sound, error_before_a_launch, "", CT_RUNS(store, two_steps))
{
    ct_buffer *out = cell();
    leave_behind(UNREAD_ERROR);
    ct_launch(store, ct_grid(1, 1), out);
    ct_launch(two_steps, ct_via(CT_ROUTE_DEFAULT_STREAM), cell(), out);
    check_two(out);
}

CT_TEST(sound, opt_in_once, "", CT_RUNS(opt_in_once), CT_AXIS(ROUTE, CT_ROUTES))
{
    ct_buffer *out = cell();
    ct_launch(opt_in_once, ct_via(p->ROUTE), out);
    check_two(out);
}

CT_TEST(sound, slow_work, "", CT_RUNS(two_steps), CT_AXIS(ROUTE, CT_ROUTES))
{
    ct_buffer *out = cell();
    ct_launch(two_steps, ct_via(p->ROUTE), cell(), out);
    check_two(out);
}

CT_TEST(sound, a_race_between_streams_shows, "", CT_RUNS(race))
{
    int seen = 0;
    for (int launch = 0; launch < 20; ++launch) {
        ct_buffer *out = cell();
        ct_launch(race, ct_via(CT_ROUTE_DEFAULT_STREAM), cell(), out);
        seen += ct_load(out, 0) != 3;
    }
    cr_assert_geq(seen, 15);
}

/* The second turn of each never opts in, and must fail. */
CT_TEST(greedy, opt_in, "", CT_RUNS(store, greedy), CT_AXIS(WAY, BY_KERNEL, BY_FUNCTION),
        CT_AXIS(TURN, 0, 1))
{
    const ct_config large = {.grid = {1}, .block = {1}, .shared_bytes = 65536};
    ct_buffer *out = cell();
    if (p->TURN == 0 && p->WAY == BY_KERNEL)
        ct_launch(store, large, out);
    else
        ct_launch(greedy, ct_via(CT_ROUTE_DEFAULT_STREAM), out, p->TURN == 0);
    check_two(out);
}

CT_TEST(exits, on_error, "", CT_RUNS(exit_on_error), CT_AXIS(THREADS, 1, 2048))
{
    ct_launch(exit_on_error, ct_via(CT_ROUTE_DEFAULT_STREAM), NULL, p->THREADS);
}
