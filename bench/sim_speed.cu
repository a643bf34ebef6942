// Runs one workload on the simulator, and prints its seconds and its threads' instructions.
//
//     sim-speed saxpy|sgemm|scan SIZE
#include <chrono>
#include <cstdio>
#include <cstring>
#include <cub/device/device_scan.cuh>

extern "C" uint64_t ct_sim_instruction_count(void);

__global__ void saxpy(const float *x, float *y, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += 2 * x[i];
}

__global__ void sgemm(const float *a, const float *b, float *c, int n)
{
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

static float *zeros(size_t count)
{
    float *values;
    cudaMalloc(&values, count * sizeof *values);
    cudaMemset(values, 0, count * sizeof *values);
    return values;
}

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    const int n = atoi(words[2]);
    const bool is_sgemm = strcmp(words[1], "sgemm") == 0;
    float *in = zeros(is_sgemm ? n * n : n), *out = zeros(is_sgemm ? n * n : n);
    float *other = zeros(is_sgemm ? n * n : n / 16 + 1024);
    size_t bytes = (n / 16 + 1024) * sizeof *other;
    cudaDeviceSynchronize();

    const auto start = std::chrono::steady_clock::now();
    if (is_sgemm)
        sgemm<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(in, other, out, n);
    else if (strcmp(words[1], "saxpy") == 0)
        saxpy<<<(n + 255) / 256, 256>>>(in, out, n);
    else if (cub::DeviceScan::InclusiveSum(other, bytes, (int *)in, (int *)out, n) != cudaSuccess)
        return 1;
    const cudaError_t status = cudaDeviceSynchronize();
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    printf("%g %llu\n", seconds.count(), (unsigned long long)ct_sim_instruction_count());
    return status;
}
