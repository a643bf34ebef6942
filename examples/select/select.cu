#include <cub/device/device_select.cuh>

struct CT(is_under) {
    T limit;
    __device__ bool operator()(const T &item) const
    {
        return item < limit;
    }
};

static cudaError_t CT(select_under)(void *scratch, size_t *scratch_bytes, const T *in, T limit,
                                    int count, T *out, int *selected, cudaStream_t stream)
{
    return cub::DeviceSelect::If(scratch, *scratch_bytes, in, out, selected, count,
                                 CT(is_under){limit}, stream);
}

// Items under the limit go to the front and the rest to the back, in the order that threads come.
__global__ void CT(partition)(const T *in, T limit, int count, T *out, int *taken)
{
    const int index = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (index >= count)
        return;
    if (in[index] < limit)
        out[atomicAdd(&taken[0], 1)] = in[index];
    else
        out[count - 1 - atomicAdd(&taken[1], 1)] = in[index];
}
