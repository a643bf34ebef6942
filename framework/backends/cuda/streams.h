/* The streams that launches use, and the small kernels that a measurement puts around one. */
#ifndef CT_BACKENDS_CUDA_STREAMS_H
#define CT_BACKENDS_CUDA_STREAMS_H

#include "backends/cuda/status.h"

CT_BEGIN_C_

/* A stream whose work is ordered with that of a launch by this route. */
cudaStream_t ct_cuda_stream_of(ct_route route);

/* Holds the stream until `*release`, in mapped memory, is not 0. It gives up after about a
 * millisecond, as a CT_FUNCTION may wait for the stream before the release comes. */
void ct_cuda_hold(const volatile int *release, cudaStream_t stream);

/* Reads memory that holds only zeros. */
void ct_cuda_read_through(void *zeros, size_t bytes, cudaStream_t stream);

void ct_cuda_do_nothing(cudaStream_t stream);

CT_END_C_

#endif
