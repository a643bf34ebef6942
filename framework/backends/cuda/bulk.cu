// The framework's own kernels. What they do to each element is in headers that the host shares.
#include "backends/cuda/streams.cuh"
#include "backends/cuda/transfers.h"
#include "backends/memory.h"

namespace
{
constexpr unsigned THREADS = 256, MOST_BLOCKS = 2048;

unsigned blocks_for(uint64_t items)
{
    return (unsigned)ct_min(uint64_t, items / THREADS + 1, MOST_BLOCKS);
}

#define FOR_EACH(index, begin, end)                                                              \
    for (uint64_t index = (begin) + (uint64_t)blockIdx.x * THREADS + threadIdx.x; index < (end); \
         index += (uint64_t)gridDim.x * THREADS)

// Adds a value from each thread to a total. Atomics on one address wait for each other, so a block
// makes only one, and none if it has nothing to add.
template <class Combine, class Atomic>
__device__ void add_to(ct_tally *total, ct_tally value, ct_tally nothing, Combine combine,
                       Atomic atomic)
{
    __shared__ ct_tally warps[THREADS / 32];
    if (!__syncthreads_or(value != nothing))
        return;
    for (int distance = 16; distance > 0; distance /= 2)
        value = combine(value, __shfl_xor_sync(~0U, value, distance));
    if (threadIdx.x % 32 == 0)
        warps[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    for (unsigned warp = 1; warp < THREADS / 32; ++warp)
        value = combine(value, warps[warp]);
    atomic(total, value);
}

__device__ void total_sum(ct_tally *total, ct_tally value)
{
    add_to(
        total, value, 0, [](ct_tally a, ct_tally b) { return a + b; },
        [](ct_tally *to, ct_tally sum) { atomicAdd(to, sum); });
}

__device__ void total_min(ct_tally *total, ct_tally value)
{
    add_to(
        total, value, ~0ULL, [](ct_tally a, ct_tally b) { return min(a, b); },
        [](ct_tally *to, ct_tally least) { atomicMin(to, least); });
}

__device__ void total_max(ct_tally *total, ct_tally value)
{
    add_to(
        total, value, 0, [](ct_tally a, ct_tally b) { return max(a, b); },
        [](ct_tally *to, ct_tally most) { atomicMax(to, most); });
}

// Finds infinities and NaN in an array of one kind of float, 16 bytes at a time: adding 1 to an
// exponent of all ones carries into the sign.
struct float_filter {
    uint64_t exponents, ones, signs;

    __device__ bool flags(ct_uint128 bits) const
    {
        const uint64_t low = (uint64_t)bits, high = (uint64_t)(bits >> 64);
        return (((low & exponents) + ones) | ((high & exponents) + ones)) & signs;
    }
};

// All zeros, which flags nothing, unless the type is an array of one kind of float.
template <class Lane> float_filter filter_for(const Lane *lanes, uint32_t count, uint32_t size)
{
    const ct_scalar scalar = lanes->scalar;
    bool is_uniform = ct_scalar_is_float(scalar) && count * ct_scalar_size(scalar) == size;
    for (uint32_t lane = 1; lane < count; ++lane)
        is_uniform &= lanes[lane].scalar == scalar;
    if (!is_uniform)
        return {};
    const uint64_t each_lane = UINT64_MAX / (uint64_t)ct_scalar_mask(scalar);
    const uint64_t ones = each_lane << ct_scalar_fraction_bits(scalar);
    const uint64_t signs = each_lane * (uint64_t)ct_scalar_top_bit(scalar);
    return {signs - ones, ones, signs};
}

__global__ void copy_batch(ct_copy_batch batch)
{
    const ct_cuda_copy copy = batch.copies[blockIdx.y];
    const size_t head = min(copy.bytes, (size_t)(-(uintptr_t)copy.to % 16));
    const size_t words = (copy.bytes - head) / 16, tail = head + 16 * words;
    FOR_EACH(word, 0, words)
        ((uint4 *)(copy.to + head))[word] = ((const uint4 *)(copy.from + head))[word];
    FOR_EACH(edge, 0, head + copy.bytes - tail) {
        const size_t at = edge < head ? edge : tail + edge - head;
        copy.to[at] = copy.from[at];
    }
}

// Fills the array with random bytes, then makes finite the lanes that `filter` flags.
__global__ void generate_bytes(ct_recipe recipe, char *data, float_filter filter)
{
    const uint64_t bytes = recipe.count * recipe.size;
    FOR_EACH(block, 0, (bytes + 15) / 16) {
        const ct_uint128 bits = ct_philox(recipe.seed, 0, block);
        const uint64_t end = min(16 * block + 16, bytes);
        if ((uintptr_t)data % 16 == 0 && end % 16 == 0)
            ((ct_uint128 *)data)[block] = bits;
        else
            for (uint64_t at = 16 * block; at < end; ++at)
                data[at] = (char)(bits >> 8 * (at % 16));
        if (!filter.flags(bits))
            continue;
        const ct_scalar scalar = recipe.lanes->scalar;
        const unsigned size = ct_scalar_size(scalar), shift = __ffs((int)size) - 1;
        for (uint64_t at = 16 * block; at < end; at += size)
            if (const ct_uint128 lane = bits >> 8 * (at % 16) & ct_scalar_mask(scalar);
                filter.flags(lane))
                ct_lane_store(scalar, data + at,
                              ct_recipe_finite(recipe.seed, scalar, at >> shift, lane));
    }
}

__global__ void generate_lanes(ct_recipe recipe, char *data)
{
    FOR_EACH(index, 0, recipe.count)
        for (uint32_t lane = 0; lane < recipe.lane_count; ++lane)
            ct_recipe_set_lane(&recipe, data, index, lane);
}

__global__ void sum_words(const char *data, uint64_t bytes, ct_tally *total)
{
    ct_tally sum = 0;
    FOR_EACH(word, 0, ct_checksum_words(data, bytes))
        sum += ct_checksum_term(data, bytes, word);
    total_sum(total, sum);
}

// A job's totals, and the flag by which the quick pass tells the careful one to run.
struct comparison_totals {
    ct_mismatches found;
    ct_tally bytes_differ;
};

// The quick pass. Equal bytes that `filter` does not flag are equal by value too.
__global__ void compare_bytes(const char *a, const char *b, uint64_t bytes, float_filter filter,
                              ct_tally *differ)
{
    bool is_doubtful = false;
    FOR_EACH(word, 0, (bytes + 15) / 16) {
        ct_uint128 left = 0, right = 0;
        if (16 * word + 16 <= bytes) {
            left = ((const ct_uint128 *)a)[word];
            right = ((const ct_uint128 *)b)[word];
        } else {
            for (uint64_t at = bytes; at-- > 16 * word;) {
                left = left << 8 | (uint8_t)a[at];
                right = right << 8 | (uint8_t)b[at];
            }
        }
        is_doubtful |= left != right || filter.flags(left);
    }
    total_max(differ, is_doubtful);
}

__global__ void compare_elements(ct_compare_job job, comparison_totals *totals)
{
    if (!totals->bytes_differ)
        return;
    ct_mismatches mine = CT_NO_MISMATCHES;
    FOR_EACH(index, job.begin, job.end)
        ct_survey_element(&job, index, &mine);
    total_sum(&totals->found.count, mine.count);
    total_sum(&totals->found.poisoned, mine.poisoned);
    total_min(&totals->found.first, mine.first);
    total_max(&totals->found.last, mine.last);
    total_max(&totals->found.expects_nonzero, mine.expects_nonzero);
    total_max(&totals->found.rejects_zero, mine.rejects_zero);
    total_sum(&totals->found.nans, mine.nans);
    total_sum(&totals->found.infinities, mine.infinities);
    total_max(&totals->found.worst, mine.worst);
}

__global__ void measure_steps(ct_steps_job job, ct_step_totals *totals)
{
    ct_step_totals mine = CT_NO_STEPS;
    FOR_EACH(index, 1, job.count)
        ct_survey_step(&job, index, &mine);
    total_sum(&totals->down, mine.down);
    total_min(&totals->first_down, mine.first_down);
    total_min(&totals->smallest, mine.smallest);
    total_max(&totals->largest, mine.largest);
}

// Puts a small table on the device, in a ring that is far longer than one piece of work needs.
template <class Item> Item *on_device(const Item *items, size_t count = 1)
{
    constexpr size_t RING_BYTES = 2 << 20;
    static char *ring;
    static size_t used;
    ct_cuda_use_opened_device();
    if (!ring && !ct_cuda_note(cudaMalloc(&ring, RING_BYTES)))
        return nullptr;
    const size_t bytes = count * sizeof(Item);
    used = (used + alignof(Item) - 1) / alignof(Item) * alignof(Item);
    used = used + bytes > RING_BYTES ? bytes : used + bytes;
    ct_memory_upload(ring + used - bytes, items, bytes);
    return (Item *)(ring + used - bytes);
}

// Every launch on large buffers takes checksums, so their totals are cleared many at a time.
ct_tally *zeroed_tally()
{
    constexpr size_t COUNT = 4096;
    static ct_tally *tallies;
    static size_t used;
    ct_cuda_use_opened_device();
    if (!tallies && !ct_cuda_note(cudaMalloc(&tallies, COUNT * sizeof *tallies)))
        return nullptr;
    if (used % COUNT == 0)
        ct_memory_fill(tallies, 0, COUNT * sizeof *tallies);
    return &tallies[used++ % COUNT];
}

// cudaGetLastError would also give an error that the test has caused and expects.
template <class... Parameters, class... Arguments>
void start_kernel(void (*kernel)(Parameters...), dim3 grid, Arguments... arguments)
{
    const cudaLaunchConfig_t config = {grid, THREADS, 0, CT_OWN_STREAM, nullptr, 0};
    ct_cuda_note(cudaLaunchKernelEx(&config, kernel, arguments...));
}

template <class... Parameters, class... Arguments>
void run(void (*kernel)(Parameters...), uint64_t items, Arguments... arguments)
{
    ct_transfers_flush();
    start_kernel(kernel, blocks_for(items), arguments...);
}
} // namespace

void ct_cuda_run_batch(const ct_copy_batch *batch)
{
    size_t longest = 0;
    for (unsigned index = 0; index < batch->count; ++index)
        longest = max(longest, batch->copies[index].bytes);
    start_kernel(copy_batch, dim3(blocks_for(longest / 16), batch->count), *batch);
}

void ct_bulk_generate(const ct_recipe *recipe, void *device)
{
    float_filter filter = {};
    if (recipe->kind == CT_RECIPE_BITS)
        filter = filter_for(recipe->lanes, recipe->lane_count, recipe->size);
    ct_recipe copy = *recipe;
    if (recipe->needs_lanes)
        copy.lanes = on_device(recipe->lanes, recipe->lane_count);
    if (recipe->needs_bytes)
        run(generate_bytes, recipe->count * recipe->size / 16, copy, (char *)device, filter);
    if (recipe->needs_lanes && !filter.signs)
        run(generate_lanes, recipe->count, copy, (char *)device);
}

void ct_bulk_checksum(const void *device, size_t bytes, uint64_t *checksum)
{
    ct_tally *total = zeroed_tally();
    ct_transfers_flush_uploads();
    start_kernel(sum_words, blocks_for(bytes / 64), (const char *)device, bytes, total);
    ct_memory_download(checksum, total, sizeof *total);
}

void ct_bulk_compare(const ct_compare_job *job, ct_mismatches *result)
{
    const char *actual = job->actual + job->begin * job->size;
    const char *expected = job->expected + job->begin * job->size;
    const uint64_t count = job->end - job->begin;
    float_filter filter = {};
    if (!job->equal_bytes_pass && !job->is_wide && !job->is_approximate)
        filter = filter_for(job->lanes, job->lane_count, job->size);
    const bool is_quick = (job->equal_bytes_pass || filter.signs) &&
                          ((uintptr_t)actual | (uintptr_t)expected) % 16 == 0;
    const comparison_totals start = {CT_NO_MISMATCHES, !is_quick};
    comparison_totals *totals = on_device(&start);
    ct_compare_job copy = *job;
    copy.lanes = on_device(job->lanes, job->lane_count);
    if (is_quick)
        run(compare_bytes, count * job->size / 16, actual, expected, count * job->size, filter,
            &totals->bytes_differ);
    run(compare_elements, count / 4, copy, totals);
    ct_memory_download(result, &totals->found, sizeof *result);
}

void ct_bulk_steps(const ct_steps_job *job, ct_step_totals *result)
{
    const ct_step_totals start = CT_NO_STEPS;
    ct_step_totals *totals = on_device(&start);
    run(measure_steps, job->count / 4, *job, totals);
    ct_memory_download(result, totals, sizeof *result);
}
