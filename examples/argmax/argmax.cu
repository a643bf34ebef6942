// All the C++ that the test needs: one call, stamped for each T.
#include "search.cuh"

static cudaError_t CT(argmax)(void *scratch, size_t *scratch_bytes, const T *values, int count,
                              int *index, cudaStream_t stream)
{
    return search::argmax(scratch, *scratch_bytes, values, count, index, stream);
}
