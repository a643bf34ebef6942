// Device code that nvcc takes and ptxas does not; each macro chooses one fault.
#ifdef CONSTANTS
__constant__ int table[16385];
#else
__constant__ int table[16384];
#endif

__global__ void kernel(int *out, int index)
{
#ifdef SHARED
    __shared__ volatile int tile[12289];
    tile[index] = 1;
#endif
#ifdef INSTRUCTION
    if (!out)
        asm volatile("fence.acq_rel.cluster;");
#endif
    *out = table[index];
}

int main()
{
    int *out;
    cudaMalloc(&out, 4);
    kernel<<<1, 1>>>(out, 0);
    return cudaGetLastError() != cudaSuccess;
}
