/* Each thread writes its own number, and that of the first thread in its warp. */
static __global__ void __launch_bounds__(128) CT(places)(int32_t *__restrict__ out)
{
    int block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    int number = thread + block * blockDim.x * blockDim.y * blockDim.z;
    out[2 * number] = number + gridDim.z;
    out[2 * number + 1] = __shfl_sync(0xffffffff, thread, 0);
}
