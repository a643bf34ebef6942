// The floor for work on a large array: the seconds that one copy of it takes.

static cudaError_t CT(time_copy)(const T *from, T *to, size_t count, double *seconds, cudaStream_t)
{
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDeviceToDevice);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop);
    *seconds = milliseconds / 1000;
    cudaEventDestroy(start);
    return cudaEventDestroy(stop);
}
