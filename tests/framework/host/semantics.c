/* Sound kernels with known results. They run on every backend, so a GPU vouches for the rest. */
#include <cuterion/cuterion.h>

#include "known_answers.h"
#include "refusals.h"

CT_KERNEL(intrinsics, "kernels/intrinsics.inl", int64_t *out, float zero);
CT_KERNEL(atomics, "kernels/atomics.inl", void *cells, int64_t *out);
CT_KERNEL(warp_calls, "kernels/warp_calls.inl", int64_t *out);
CT_KERNEL(places, "kernels/places.inl", uint32_t *out);
CT_KERNEL(shuffles, "kernels/shuffles.inl", const T *in, T *out);
CT_KERNEL(early_exit, "kernels/early_exit.inl", int32_t *out, int staying);
CT_KERNEL(rotate, "kernels/rotate.inl", const uint32_t *in, uint32_t *out, uint32_t *arrivals,
          int count);
CT_KERNEL(locked, "kernels/locked.inl", int32_t *cells);
CT_FUNCTION(tile_sums, "kernels/tile_sums.inl", void *scratch, int32_t *sums, int tiles);
CT_FUNCTION(spellings, "kernels/spellings.inl", int32_t *cell);
CT_FUNCTION(attempt, "kernels/refusals.inl", int32_t *out, int what, CT_HOST int *errors);

/* Enough launches to meet every schedule. */
enum { LAUNCHES = 6 };

#define PLUS_ONE(...) +1

static void expect_value(const char *text, int64_t actual, int64_t expected)
{
    cr_expect_eq(actual, expected, "%s gave %lld, not %lld", text, (long long)actual,
                 (long long)expected);
}

static ct_buffer *zeros(const ct_type *type, size_t count)
{
    return ct_in_out(ct_constant(ct_number(type, 0), count));
}

CT_TEST(semantics, intrinsics, "[kernel]", CT_RUNS(intrinsics))
{
    ct_buffer *out = ct_alloc(CT_TYPE(int64_t), 0 INTRINSICS(PLUS_ONE));
    ct_launch(intrinsics, ct_grid(1, 1), out, 0.0F);
    const int64_t *next = ct_read(out);
#define EXPECT_INTRINSIC(expression, value) expect_value(#expression, *next++, value);
    INTRINSICS(EXPECT_INTRINSIC)
}

CT_TEST(semantics, atomics, "[kernel]", CT_RUNS(atomics))
{
    size_t count = 0 ATOMICS(PLUS_ONE);
    ct_buffer *out = ct_alloc(CT_TYPE(int64_t), 2 * count);
    ct_launch(atomics, ct_grid(1, 1), ct_scratch(8 * count), out);
    const int64_t *next = ct_read(out);
#define EXPECT_ATOMIC(Type, before, call, after)    \
    expect_value(#Type " " #call, *next++, before); \
    expect_value(#Type " *cell after " #call, *next++, after);
    ATOMICS(EXPECT_ATOMIC)
}

CT_TEST(semantics, shuffles_votes_and_barriers, "[kernel]", CT_RUNS(warp_calls))
{
    const size_t threads = 64;
    CT_FOR_SEEDS(seed, LAUNCHES) {
        ct_buffer *out = ct_alloc(CT_TYPE(int64_t), threads * (0 WARP_CALLS(PLUS_ONE)));
        ct_launch(warp_calls, ct_grid(1, threads), out);
        for (size_t thread = 0; thread < threads; ++thread) {
            const int64_t *next = (const int64_t *)ct_read(out) + thread;
            int rank = (int)thread % 32;
#define EXPECT_WARP_CALL(call, value)  \
    expect_value(#call, *next, value); \
    next += threads;
            WARP_CALLS(EXPECT_WARP_CALL)
        }
    }
}

CT_TEST(semantics, warps_fill_x_then_y_then_z, "[kernel]", CT_RUNS(places))
{
    const size_t threads = 105, count = 24 * threads;
    CT_FOR_SEEDS(seed, LAUNCHES) {
        ct_buffer *out = ct_alloc(CT_TYPE(uint32_t), 2 * count);
        ct_buffer *expected = ct_alloc(CT_TYPE(uint32_t), 2 * count);
        for (size_t i = 0; i < count; ++i) {
            ct_store(expected, 2 * i, i + 4);
            ct_store(expected, 2 * i + 1, i % threads & ~31U);
        }
        ct_config config = {.grid = {2, 3, 4}, .block = {5, 7, 3}};
        ct_launch(places, config, out);
        ct_check(out, expected);
    }
}

#define ODD_SIZES(X) X(uint8_t) X(uchar3) X(ct_half) X(ct_int128) X(ct_over_aligned) X(ct_huge)

CT_TEST(semantics, any_type_shuffles, "[kernel]", CT_RUNS(shuffles), CT_AXIS(T, ODD_SIZES))
{
    CT_FOR_SEEDS(seed, LAUNCHES) {
        ct_buffer *in = ct_random(p->T, 32);
        ct_buffer *out = ct_alloc(p->T, 128), *expected = ct_alloc(p->T, 128);
        for (size_t rank = 0; rank < 32; ++rank) {
            ct_set(expected, rank, ct_get(in, 5));
            ct_set(expected, 32 + rank, ct_get(in, rank < 2 ? rank : rank - 2));
            ct_set(expected, 64 + rank, ct_get(in, rank > 29 ? rank : rank + 2));
            ct_set(expected, 96 + rank, ct_get(in, rank ^ 9));
        }
        ct_launch(shuffles, ct_grid(1, 32), in, out);
        ct_check(out, expected, .bitwise = true);
    }
}

CT_TEST(semantics, nothing_waits_for_exited_threads, "[kernel]", CT_RUNS(early_exit))
{
    CT_FOR_SEEDS(seed, LAUNCHES) {
        CT_FOR_VALUES(staying, 1, 32, 45) {
            ct_buffer *out = ct_alloc(CT_TYPE(int32_t), staying);
            ct_launch(early_exit, ct_grid(1, 96), out, (int)staying);
            ct_check(out, ct_constant(ct_number(out->type, (staying - 1) % 32 + 1), staying));
        }
    }
}

CT_TEST(semantics, each_block_has_its_own_shared_memory, "[kernel]", CT_RUNS(rotate))
{
    const ct_type *word = CT_TYPE(uint32_t);
    const size_t blocks = 5;
    CT_FOR_SEEDS(seed, LAUNCHES) {
        /* The larger needs more than the 48 KB that a kernel gets without asking. */
        CT_FOR_VALUES(count, 100, 15000) {
            ct_buffer *in = ct_random(word, blocks * count), *arrivals = zeros(word, 1);
            ct_buffer *out = ct_alloc(word, in->count), *expected = ct_alloc(word, in->count);
            const uint32_t *words = ct_read(in);
            uint32_t *rotated = ct_write(expected);
            for (size_t i = 0; i < in->count; ++i)
                rotated[i] = words[i - i % count + (i + 1) % count];
            ct_config config = ct_grid(blocks, 48);
            config.shared_bytes = count * word->size;
            ct_launch(rotate, config, in, out, arrivals, (int)count);
            ct_check(out, expected);
            expect_value("arrivals", (int64_t)ct_load(arrivals, 0), 240);
        }
    }
}

CT_TEST(semantics, threads_take_turns_at_a_lock, "[kernel]", CT_RUNS(locked))
{
    CT_FOR_SEEDS(seed, LAUNCHES) {
        ct_buffer *cells = zeros(CT_TYPE(int32_t), 2);
        ct_launch(locked, ct_grid(4, 40), cells);
        ct_check(cells, ct_from(cells->type, 2, (int32_t[]){0, 160}));
    }
}

CT_TEST(semantics, a_function_launches_a_look_back, "[kernel]", CT_RUNS(tile_sums),
        CT_AXIS(ROUTE, CT_ROUTES))
{
    const size_t tiles = 300;
    CT_FOR_SEEDS(seed, LAUNCHES) {
        ct_buffer *sums = ct_alloc(CT_TYPE(int32_t), tiles);
        ct_buffer *expected = ct_alloc(CT_TYPE(int32_t), tiles);
        for (size_t tile = 0, sum = 0; tile < tiles; sum += ++tile)
            ct_store(expected, tile, sum);
        ct_launch(tile_sums, ct_via(p->ROUTE), ct_scratch(8 * (tiles + 1)), sums, (int)tiles);
        ct_check(sums, expected);
    }
}

CT_TEST(semantics, every_spelling_of_a_launch_runs, "[kernel]", CT_RUNS(spellings),
        CT_AXIS(TWIN, 0, 1))
{
    ct_buffer *cell = zeros(CT_TYPE(int32_t), 1);
    ct_launch(spellings, ct_via(CT_ROUTE_DEFAULT_STREAM), cell);
    expect_value("steps", (int64_t)ct_load(cell, 0), 9);
}

CT_TEST(semantics, a_function_may_deal_with_a_refused_launch, "[kernel]", CT_RUNS(attempt))
{
    enum { INVALID_VALUE = 1, INVALID_CONFIGURATION = 9 };
    CT_FOR_SIZE_RANGE(what, 0, ATTEMPT_COUNT - 1, 1) {
        ct_buffer *out = ct_alloc(CT_TYPE(int32_t), 1);
        int errors[3];
        ct_launch(attempt, ct_via(CT_ROUTE_DEFAULT_STREAM), out, (int)what, errors);
        /* CUDA 12 has another error for a bad shape. */
        const bool is_old_name = ct_on_gpu() && errors[0] == INVALID_CONFIGURATION;
        const int refusal = is_old_name ? INVALID_CONFIGURATION : INVALID_VALUE;
        expect_value("the error", errors[0], what < OVER_THE_BOUND ? 0 : refusal);
        expect_value("the error, peeked at", errors[1], errors[0]);
        expect_value("the error, once read", errors[2], 0);
        expect_value("the next launch", (int64_t)ct_load(out, 0), 1);
    }
}
