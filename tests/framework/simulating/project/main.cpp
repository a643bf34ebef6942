#include "kernels.h"

#include <cuda_runtime_api.h>

#include <cstdio>

int main(int count, char **)
{
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    printf("%d on %s %d.%d\n", reverse(count == 1), device.name, device.major, device.minor);
}
