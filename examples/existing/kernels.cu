// A program as people write them, which knows nothing of Cuterion.
#include <cstdio>
#include <stdexcept>

namespace ops
{

// A block to each of the B * T rows of C values.
template <class Value, int THREADS> __global__ void row_maxima(const Value *in, Value *out, int C)
{
    __shared__ Value best[THREADS];
    const Value *row = in + blockIdx.x * C;
    Value mine = row[0];
    for (int i = threadIdx.x; i < C; i += THREADS)
        mine = row[i] > mine ? row[i] : mine;
    best[threadIdx.x] = mine;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half && best[threadIdx.x + half] > best[threadIdx.x])
            best[threadIdx.x] = best[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = best[0];
}

template <class Value> void maxima(const Value *in, Value *out, int B, int T, int C)
{
    if (C < 1)
        throw std::invalid_argument("a row needs a value");
    row_maxima<Value, 128><<<B * T, 128>>>(in, out, C);
}

} // namespace ops

int main()
{
    float *values;
    cudaMalloc(&values, 1001 * sizeof *values);
    cudaMemset(values, 0, 1000 * sizeof *values);
    ops::maxima(values, values + 1000, 1, 1, 1000);
    std::puts(cudaGetErrorString(cudaDeviceSynchronize()));
}
