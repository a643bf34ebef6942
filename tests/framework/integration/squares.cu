#include <cstdio>

__global__ void square(int *out)
{
    out[threadIdx.x] = threadIdx.x * threadIdx.x;
}

int main()
{
    int *device = nullptr, host[4] = {};
    cudaMalloc(&device, sizeof host);
    square<<<1, 4>>>(device);
    const cudaError_t status = cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    std::printf("%d %d %d %d\n", host[0], host[1], host[2], host[3]);
    return status;
}
