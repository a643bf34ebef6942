/* Each measurement is queued whole behind a kernel that holds the stream, so the time that the CPU
 * takes to start the work is not counted. */
#include "backends/stopwatch.h"

#include "backends/cuda/streams.h"
#include "backends/cuda/transfers.h"
#include "backends/memory.h"

#include <stdlib.h>

enum { COPY_BYTES = 256 << 20, COPIES = 101, CALIBRATIONS = 101 };

/* CUDA's own figure for an event's resolution. */
#define SHORTEST_SECONDS 0.5e-6

static struct {
    bool is_open;
    cudaEvent_t start, stop;
    /* In mapped memory. The stream is held while it is 0. */
    volatile int *release;
    /* Twice the size of the L2 cache. Reading it evicts all else, and leaves nothing to write. */
    void *filler;
    size_t filler_bytes;
    /* What the two events add to the work between them. */
    double overhead;
} watch;

static void begin_interval(cudaStream_t stream)
{
    ct_transfers_flush();
    *watch.release = 0;
    ct_cuda_read_through(watch.filler, watch.filler_bytes, stream);
    ct_cuda_hold(watch.release, stream);
    ct_cuda_note(cudaEventRecord(watch.start, stream));
}

static double end_interval(cudaStream_t stream)
{
    float milliseconds = 0;
    ct_cuda_note(cudaEventRecord(watch.stop, stream));
    *watch.release = 1;
    if (ct_cuda_note(cudaEventSynchronize(watch.stop)))
        ct_cuda_note(cudaEventElapsedTime(&milliseconds, watch.start, watch.stop));
    return 1e-3 * milliseconds;
}

static int compare_seconds(const void *left, const void *right)
{
    const double first = *(const double *)left, second = *(const double *)right;
    return (first > second) - (first < second);
}

static double median(double *seconds, size_t count)
{
    qsort(seconds, count, sizeof *seconds, compare_seconds);
    return seconds[count / 2];
}

static double time_empty_kernels(int count)
{
    double seconds[CALIBRATIONS];
    for (int sample = 0; sample < CALIBRATIONS; ++sample) {
        begin_interval(CT_OWN_STREAM);
        for (int kernel = 0; kernel < count; ++kernel)
            ct_cuda_do_nothing(CT_OWN_STREAM);
        seconds[sample] = end_interval(CT_OWN_STREAM);
    }
    return median(seconds, CALIBRATIONS);
}

static bool open_stopwatch(void)
{
    if (watch.is_open)
        return true;
    int index = 0, cache_bytes = 0;
    ct_cuda_note(cudaGetDevice(&index));
    ct_cuda_note(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, index));
    watch.filler_bytes = 2 * (size_t)cache_bytes;
    watch.is_open =
        ct_cuda_note(cudaMalloc(&watch.filler, watch.filler_bytes)) &&
        ct_cuda_note(cudaMemsetAsync(watch.filler, 0, watch.filler_bytes, CT_OWN_STREAM)) &&
        ct_cuda_note(cudaHostAlloc((void **)&watch.release, sizeof(int), cudaHostAllocMapped)) &&
        ct_cuda_note(cudaEventCreate(&watch.start)) && ct_cuda_note(cudaEventCreate(&watch.stop));
    /* A second kernel adds a kernel's time alone, and the rest of the first's is the events'. */
    if (watch.is_open)
        watch.overhead = 2 * time_empty_kernels(1) - time_empty_kernels(2);
    return watch.is_open;
}

bool ct_stopwatch_time(const ct_launch_request *request, double *seconds, ct_fault *fault)
{
    bool started = true;
    if (open_stopwatch()) {
        cudaStream_t stream = ct_cuda_stream_of(request->config.route);
        begin_interval(stream);
        started = ct_backend_launch(request, fault);
        *seconds = end_interval(stream) - watch.overhead;
        if (*seconds < SHORTEST_SECONDS)
            *seconds = SHORTEST_SECONDS;
    }
    ct_fault later_fault;
    return ct_backend_finish(started ? fault : &later_fault) && started;
}

double ct_stopwatch_copy_speed(void)
{
    static double speed;
    char *memory =
        speed == 0 && open_stopwatch() ? ct_memory_allocate((size_t)2 * COPY_BYTES) : NULL;
    if (!memory)
        return speed;
    double seconds[COPIES];
    for (int sample = 0; sample < COPIES; ++sample) {
        begin_interval(CT_OWN_STREAM);
        ct_memory_copy(memory + COPY_BYTES, memory, COPY_BYTES);
        seconds[sample] = end_interval(CT_OWN_STREAM) - watch.overhead;
    }
    ct_memory_free(memory);
    speed = 2.0 * COPY_BYTES / median(seconds, COPIES);
    return speed;
}
