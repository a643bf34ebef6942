// Runs one launch that is long enough for several threads. Prints a digest of the memory and the
// count of instructions; and, last, how many blocks ran ahead of their turn.
//
//     sim-threads NAME
#include <cstdint>
#include <cstdio>
#include <cuda_pipeline.h>
#include <map>
#include <string>
#include <vector>

extern "C" uint64_t ct_sim_instruction_count(void);
extern "C" uint64_t ct_sim_speculated_count(void);

enum { BLOCKS = 2048, THREADS = 128, COUNT = BLOCKS * THREADS, LATE = BLOCKS - 100 };

#define KERNEL(name) __global__ void name(const float *in, float *out, float *unwritten)
#define INDEX (blockIdx.x * THREADS + threadIdx.x)

// Gives each block enough work for threads to be worth it.
__device__ float churn(float value)
{
    for (int turn = 0; turn < 48; ++turn)
        value = value * 0.75F + 0.5F;
    return value;
}

KERNEL(in_place)
{
    out[INDEX] += churn(in[INDEX]);
}

KERNEL(scattered)
{
    if (threadIdx.x % 3)
        unwritten[INDEX * 40503 % COUNT] = churn(in[INDEX * 7 % COUNT]);
    reinterpret_cast<char *>(out)[INDEX * 3] += 1;
}

KERNEL(summed_in_order)
{
    atomicAdd(&out[threadIdx.x % 5], churn(in[INDEX]) * in[INDEX]);
}

KERNEL(through_shared)
{
    __shared__ float tile[THREADS];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[INDEX], sizeof(float));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[INDEX] = churn(tile[THREADS - 1 - threadIdx.x]);
}

// Only the barriers keep these accesses from racing.
KERNEL(ordered_by_barriers)
{
    float sum = out[INDEX ^ 1];
    __syncwarp();
    out[INDEX] = sum;
    __syncthreads();
    out[INDEX ^ 64] = sum = churn(sum);
    if (threadIdx.x < 32)
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    else if (threadIdx.x < 64)
        asm volatile("bar.sync 1, 64;" ::: "memory");
    if (threadIdx.x / 32 == 1)
        out[INDEX ^ 96] = sum + 1;
}

KERNEL(reads_its_own_writes)
{
    out[INDEX] = churn(in[INDEX]);
    __syncthreads();
    unwritten[INDEX] = blockIdx.x >= LATE ? out[INDEX ^ 33] : 0;
}

KERNEL(prints)
{
    out[INDEX] = churn(in[INDEX]);
    if (blockIdx.x % 700 == 699 && threadIdx.x == 3)
        printf("block %d\n", blockIdx.x);
}

KERNEL(reads_a_neighbour)
{
    out[INDEX] = churn(in[INDEX]) + (blockIdx.x > LATE ? out[INDEX - THREADS] : 0);
}

KERNEL(writes_over_a_neighbour)
{
    out[INDEX - (blockIdx.x == LATE)] = churn(in[INDEX]) + threadIdx.x;
}

KERNEL(waits_with_plain_reads)
{
    while (blockIdx.x == LATE && out[INDEX - THREADS] != -1)
        asm volatile("" ::: "memory");
    out[INDEX] = churn(in[INDEX]) > -1e9F ? -1 : 0;
}

KERNEL(races_in_shared)
{
    __shared__ float tile[THREADS];
    tile[threadIdx.x] = churn(in[INDEX]);
    if (blockIdx.x != LATE)
        __syncthreads();
    out[INDEX] = tile[threadIdx.x ^ 32];
}

KERNEL(strays)
{
    out[INDEX] = churn(in[INDEX + (blockIdx.x == LATE ? COUNT : 0)]);
}

KERNEL(reads_unwritten)
{
    out[INDEX] = churn(blockIdx.x == LATE ? unwritten[INDEX] : in[INDEX]);
}

KERNEL(reads_unwritten_output)
{
    unwritten[INDEX] = churn(in[INDEX]) + (blockIdx.x == LATE ? unwritten[INDEX] : 0);
    out[INDEX] = unwritten[INDEX];
}

KERNEL(stores_unwritten)
{
    __shared__ float tile[THREADS];
    if (blockIdx.x != LATE)
        tile[threadIdx.x] = in[INDEX];
    __syncthreads();
    out[INDEX] = churn(tile[threadIdx.x ^ 1]);
}

KERNEL(traps)
{
    out[INDEX] = churn(in[INDEX]);
    if (blockIdx.x == LATE)
        __trap();
}

KERNEL(counts_for_ever)
{
    while (blockIdx.x == LATE)
        atomicAdd(reinterpret_cast<int *>(out), 1);
}

// Its reads race with a later fill on another stream.
KERNEL(overlaps_a_fill)
{
    out[INDEX] = churn(in[INDEX]);
}

int main(int count, char **words)
{
#define ENTRY(name) \
    {               \
#name, name \
    }
    const std::map<std::string, void (*)(const float *, float *, float *)> kernels = {
        ENTRY(in_place),
        ENTRY(scattered),
        ENTRY(summed_in_order),
        ENTRY(through_shared),
        ENTRY(ordered_by_barriers),
        ENTRY(reads_its_own_writes),
        ENTRY(prints),
        ENTRY(reads_a_neighbour),
        ENTRY(writes_over_a_neighbour),
        ENTRY(waits_with_plain_reads),
        ENTRY(races_in_shared),
        ENTRY(strays),
        ENTRY(reads_unwritten),
        ENTRY(reads_unwritten_output),
        ENTRY(stores_unwritten),
        ENTRY(traps),
        ENTRY(counts_for_ever),
        ENTRY(overlaps_a_fill)};
    if (count != 2 || !kernels.count(words[1]))
        return 2;
    const auto kernel = kernels.at(words[1]);
    std::vector<float> values(COUNT);
    for (size_t index = 0; index < COUNT; ++index)
        values[index] = static_cast<float>(index * 2654435761U % 1000) / 7;
    float *arrays[3];
    for (float *&array : arrays) {
        cudaMalloc(&array, sizeof(float[COUNT]));
        if (&array < arrays + 2)
            cudaMemcpy(array, values.data(), sizeof(float[COUNT]), cudaMemcpyHostToDevice);
    }
    cudaStream_t streams[2] = {};
    for (cudaStream_t &stream : streams)
        if (kernel == overlaps_a_fill)
            cudaStreamCreate(&stream);
    kernel<<<BLOCKS, THREADS, 0, streams[0]>>>(arrays[0], arrays[1], arrays[2]);
    if (kernel == overlaps_a_fill)
        cudaMemsetAsync(arrays[0] + LATE * THREADS, 0, sizeof(float), streams[1]);
    uint64_t digest = cudaDeviceSynchronize();
    for (float *array : arrays) {
        cudaMemcpy(values.data(), array, sizeof(float[COUNT]), cudaMemcpyDeviceToHost);
        for (const float &value : values)
            digest = digest * 1000003 + reinterpret_cast<const uint32_t &>(value);
    }
    printf("%lx %lu\n%lu\n", digest, ct_sim_instruction_count(), ct_sim_speculated_count());
}
