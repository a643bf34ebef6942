static cudaError_t CT(report)(const T *in, T *out, cudaStream_t stream)
{
    (void)stream;
    *out = *in + 1;
    return cudaSuccess;
}
