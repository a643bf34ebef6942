/* Turns numbers into a probability distribution, and sums that in double. Each thread takes a few
 * items in turn, which is plain enough to serve as the study's oracle. */

#define THREADS 512
#define RUN 8
#define SPAN (THREADS * RUN)

/* Combines a value from each thread, in order, and gives what the threads before this one had. */
static __device__ double CT(sum_before)(double value, double *total)
{
    __shared__ double warp_totals[THREADS / 32];
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    double through = value;
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        const double earlier = __shfl_up_sync(~0U, through, distance);
        through += lane >= distance ? earlier : 0;
    }
    __syncthreads();
    if (lane == 31)
        warp_totals[warp] = through;
    __syncthreads();
    double before = through - value;
    *total = 0;
    for (unsigned other = 0; other < THREADS / 32; ++other) {
        before += other < warp ? warp_totals[other] : 0;
        *total += warp_totals[other];
    }
    return before;
}

static __device__ size_t CT(first_item)(void)
{
    return (size_t)blockIdx.x * SPAN + (size_t)threadIdx.x * RUN;
}

static __device__ double CT(run_sum)(const float *items)
{
    double sum = 0;
    for (int i = 0; i < RUN; ++i)
        sum += items[CT(first_item)() + i];
    return sum;
}

/* The blocks before this one, and all of them. There are at most THREADS. */
static __device__ double CT(blocks_before)(const double *block_sums, double *total)
{
    const double mine = threadIdx.x < gridDim.x ? block_sums[threadIdx.x] : 0;
    double before;
    CT(sum_before)(threadIdx.x < blockIdx.x ? mine : 0, &before);
    CT(sum_before)(mine, total);
    return before;
}

/* Sums each block's items, and finds the least of all if `least_bits` is not NULL. The items are
 * not negative, so their bits are in the same order as they are. */
static __global__ void CT(survey)(const float *items, double *block_sums, unsigned *least_bits)
{
    double total;
    CT(sum_before)(CT(run_sum)(items), &total);
    if (threadIdx.x == 0)
        block_sums[blockIdx.x] = total;
    if (!least_bits)
        return;
    unsigned least = ~0U;
    for (int i = 0; i < RUN; ++i)
        least = min(least, __float_as_uint(items[CT(first_item)() + i]));
    for (int distance = 16; distance > 0; distance /= 2)
        least = min(least, __shfl_xor_sync(~0U, least, distance));
    if (threadIdx.x % 32 == 0)
        atomicMin(least_bits, least);
}

static __global__ void CT(divide)(const float *numbers, const double *block_sums,
                                  const unsigned *least_bits, float *shares)
{
    const double least = __uint_as_float(*least_bits);
    double total;
    CT(blocks_before)(block_sums, &total);
    total -= least * gridDim.x * SPAN;
    for (size_t i = (size_t)blockIdx.x * SPAN + threadIdx.x; i < (blockIdx.x + 1UL) * SPAN;
         i += THREADS)
        shares[i] = (float)((numbers[i] - least) / total);
}

static __global__ void CT(accumulate)(const float *shares, const double *block_sums, double *sums)
{
    double total;
    double sum = CT(blocks_before)(block_sums, &total);
    sum += CT(sum_before)(CT(run_sum)(shares), &total);
    for (int i = 0; i < RUN; ++i) {
        sum += shares[CT(first_item)() + i];
        sums[CT(first_item)() + i] = sum;
    }
}

/* `work` has 257 doubles, and `count` is a multiple of 4,096 up to 2^20. */
static cudaError_t CT(make_distribution)(const float *numbers, size_t count, void *work,
                                         float *shares, double *sums, cudaStream_t stream)
{
    const unsigned blocks = (unsigned)(count / SPAN);
    if (count % SPAN != 0 || blocks > 256)
        return cudaErrorInvalidValue;
    double *block_sums = (double *)work;
    unsigned *least_bits = (unsigned *)(block_sums + 256);
    cudaMemsetAsync(least_bits, 0xff, sizeof *least_bits, stream);
    // clang-format off
    CT(survey)<<<blocks, THREADS, 0, stream>>>(numbers, block_sums, least_bits);
    CT(divide)<<<blocks, THREADS, 0, stream>>>(numbers, block_sums, least_bits, shares);
    CT(survey)<<<blocks, THREADS, 0, stream>>>(shares, block_sums, NULL);
    CT(accumulate)<<<blocks, THREADS, 0, stream>>>(shares, block_sums, sums);
    // clang-format on
    return cudaGetLastError();
}

#undef THREADS
#undef RUN
#undef SPAN
