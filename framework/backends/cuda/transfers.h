/* Small copies between host and device. They pass through pinned memory, and one kernel carries a
 * whole batch: a cudaMemcpyAsync for each would cost more than the launch under test. */
#ifndef CT_BACKENDS_CUDA_TRANSFERS_H
#define CT_BACKENDS_CUDA_TRANSFERS_H

#include "backends/cuda/status.h"

CT_BEGIN_C_

/* The framework's stream, which waits for every blocking one. NULL would mean another stream in
 * code that is compiled with --default-stream=per-thread. */
#define CT_OWN_STREAM cudaStreamLegacy

enum { CT_BATCH_COPIES = 32 };

/* `to` and `from` are equally far from a 16-byte boundary. */
typedef struct {
    char *to;
    const char *from;
    size_t bytes;
} ct_cuda_copy;

typedef struct {
    ct_cuda_copy copies[CT_BATCH_COPIES];
    unsigned count;
} ct_copy_batch;

cudaError_t ct_transfers_open(void);

/* Starts the copies that wait for a batch. Call it before any other work on the device. */
void ct_transfers_flush(void);

/* Starts only waiting uploads. Work that changes no buffer needs no more, and the downloads that
 * wait can then share a batch with later ones. */
void ct_transfers_flush_uploads(void);

/* Waits for the device, and delivers the downloads. */
void ct_transfers_complete(void);

/* Starts the kernel that makes the copies. */
void ct_cuda_run_batch(const ct_copy_batch *batch);

CT_END_C_

#endif
