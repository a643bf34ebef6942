/* The floor for a run: one CUDA context, and nothing in it. */
#include <cuda_runtime_api.h>

int main(void)
{
    return cudaSetDevice(0) != cudaSuccess;
}
