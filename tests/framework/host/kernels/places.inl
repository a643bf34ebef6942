/* Each thread writes its own number plus gridDim.z, and that of the first thread in its warp. */
static __global__ void __launch_bounds__(128) CT(places)(uint32_t *__restrict__ out)
{
    unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    unsigned number = thread + block * blockDim.x * blockDim.y * blockDim.z;
    out[2 * number] = number + gridDim.z;
    out[2 * number + 1] = __shfl_sync(0xffffffff, thread, 0);
}
