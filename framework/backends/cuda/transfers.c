#include "backends/cuda/transfers.h"

#include "backends/memory.h"
#include "support/settings.h"

enum { STAGING_BYTES = 2 << 20, LARGEST_STAGED = 256 << 10, MOST_DELIVERIES = 128 };

static char *staging;
static size_t staged_bytes;

static ct_copy_batch batch;
static bool batch_is_upload;

/* Copies from the staging area to the caller's memory, to be made once the device is done. */
static ct_cuda_copy deliveries[MOST_DELIVERIES];
static size_t delivery_count;

cudaError_t ct_transfers_open(void)
{
    return cudaHostAlloc((void **)&staging, STAGING_BYTES, cudaHostAllocMapped);
}

void ct_transfers_flush(void)
{
    ct_cuda_use_opened_device();
    if (batch.count)
        ct_cuda_run_batch(&batch);
    batch.count = 0;
}

void ct_transfers_flush_uploads(void)
{
    ct_cuda_use_opened_device();
    if (batch_is_upload)
        ct_transfers_flush();
}

void ct_transfers_complete(void)
{
    ct_transfers_flush();
    if (ct_cuda_note(cudaStreamSynchronize(CT_OWN_STREAM)))
        for (size_t index = 0; index < delivery_count; ++index)
            memcpy(deliveries[index].to, deliveries[index].from, deliveries[index].bytes);
    delivery_count = 0;
    staged_bytes = 0;
}

/* A sanitizer would take the batch kernel's reads for the program's, and slow it down. */
static bool goes_directly(size_t bytes)
{
    return bytes > LARGEST_STAGED || ct_run_settings.buffers != CT_BUFFERS_GUARDED;
}

static void copy_directly(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    ct_transfers_flush();
    ct_cuda_note(cudaMemcpyAsync(to, from, bytes, kind, CT_OWN_STREAM));
    ct_cuda_note(cudaStreamSynchronize(CT_OWN_STREAM));
}

/* Room in the staging area, as far from a 16-byte boundary as `device` is. */
static char *stage(const void *device, size_t bytes)
{
    if (staged_bytes + bytes + 32 > STAGING_BYTES || delivery_count == MOST_DELIVERIES)
        ct_transfers_complete();
    char *place = staging + (staged_bytes + 15) / 16 * 16 + (uintptr_t)device % 16;
    staged_bytes = (size_t)(place - staging) + bytes;
    return place;
}

/* The copies of a batch run at once, so none may depend on another. */
static void enqueue(ct_cuda_copy copy, bool is_upload)
{
    bool must_wait = batch.count == CT_BATCH_COPIES || is_upload != batch_is_upload;
    for (const ct_cuda_copy *other = batch.copies; other < batch.copies + batch.count; ++other)
        must_wait |= copy.to < other->to + other->bytes && other->to < copy.to + copy.bytes;
    if (must_wait)
        ct_transfers_flush();
    batch_is_upload = is_upload;
    batch.copies[batch.count++] = copy;
}

void ct_memory_upload(void *device, const void *host, size_t bytes)
{
    if (bytes && goes_directly(bytes)) {
        copy_directly(device, host, bytes, cudaMemcpyHostToDevice);
    } else if (bytes) {
        enqueue((ct_cuda_copy){device, memcpy(stage(device, bytes), host, bytes), bytes}, true);
    }
}

void ct_memory_download(void *host, const void *device, size_t bytes)
{
    if (bytes && goes_directly(bytes)) {
        copy_directly(host, device, bytes, cudaMemcpyDeviceToHost);
    } else if (bytes) {
        char *place = stage(device, bytes);
        enqueue((ct_cuda_copy){place, device, bytes}, false);
        deliveries[delivery_count++] = (ct_cuda_copy){host, place, bytes};
    }
}

void ct_memory_copy(void *to, const void *from, size_t bytes)
{
    ct_transfers_flush();
    ct_cuda_note(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, CT_OWN_STREAM));
}

void ct_memory_fill(void *device, uint8_t byte, size_t bytes)
{
    ct_transfers_flush();
    ct_cuda_note(cudaMemsetAsync(device, byte, bytes, CT_OWN_STREAM));
}
