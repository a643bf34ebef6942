// It needs --extended-lambda, and reports -std and -rdc.
template <typename F> __global__ void CT(apply)(F function)
{
    function();
}

cudaError_t CT(report_flags)(int *out, cudaStream_t stream)
{
    CT(apply)<<<1, 1, 0, stream>>>([=] __device__() {
        out[0] = __cplusplus;
        out[1] = __CUDACC_RDC__;
    });
    return cudaGetLastError();
}
