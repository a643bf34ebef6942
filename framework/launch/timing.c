/* --bench: runs a launch again and again from the same state, until its median time is certain. */
#include "backends/memory.h"
#include "backends/stopwatch.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "launch/launch.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { WARM_UPS = 2, FEWEST_SAMPLES = 5, ENOUGH_SAMPLES = 50, MOST_SAMPLES = 2000 };

/* Sampling ends once the median is known to this share of itself, or after this many seconds. */
#define WANTED_PRECISION 0.002
#define MOST_SECONDS 1.0

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* A copy on the device of each buffer that the launch may change; NULL for the others. */
static void **save_outputs(const ct_launch_state *launch)
{
    void **copies = ct_own_memory(launch->audit_count * sizeof(void *), _Alignof(void *));
    for (size_t index = 0; index < launch->audit_count; ++index) {
        const ct_storage *storage = launch->audits[index].storage;
        copies[index] = NULL;
        if (!launch->audits[index].may_change || storage->span == 0)
            continue;
        copies[index] = ct_memory_allocate(storage->span);
        if (!copies[index])
            ct_skip_unsupported("--bench has no room for a copy of `%s`",
                                launch->audits[index].name);
        ct_own(copies[index], ct_memory_free);
        ct_memory_copy(copies[index], storage->device, storage->span);
    }
    return copies;
}

static double take_sample(ct_launch_state *launch, void *const *copies)
{
    ct_fault fault = {0};
    double seconds = 0;
    ct_launch_begin_activity(launch);
    const bool is_timed = ct_stopwatch_time(&launch->request, &seconds, &fault);
    ct_launch_end_activity();
    if (!is_timed)
        ct_launch_fail(launch, &fault);
    for (size_t index = 0; index < launch->audit_count; ++index) {
        const ct_storage *storage = launch->audits[index].storage;
        if (copies[index])
            ct_memory_copy(storage->device, copies[index], storage->span);
    }
    return seconds;
}

/* Keeps the samples in order. */
static void add_sample(double *samples, double seconds, ct_timing *timing)
{
    size_t at = timing->samples++;
    for (; at > 0 && samples[at - 1] > seconds; --at)
        samples[at] = samples[at - 1];
    samples[at] = seconds;
    const size_t last = timing->samples - 1;
    timing->seconds = (samples[last / 2] + samples[(last + 1) / 2]) / 2;
    timing->spread = (samples[last - last / 4] - samples[last / 4]) / timing->seconds;
}

static bool is_settled(const ct_timing *timing, double elapsed)
{
    /* The half-width of the median's 95% interval, as in the notches of a box plot. */
    const double precision = 1.58 * timing->spread / sqrt((double)timing->samples);
    return timing->samples == MOST_SAMPLES ||
           (timing->samples >= ENOUGH_SAMPLES && precision <= WANTED_PRECISION) ||
           (timing->samples >= FEWEST_SAMPLES && elapsed >= MOST_SECONDS);
}

void ct_launch_time(ct_launch_state *launch)
{
    const size_t mark = ct_ownership_mark();
    ct_timing timing = {.kernel = launch->name,
                        .site = launch->site,
                        .copy_bytes_per_second = ct_stopwatch_copy_speed()};
    ct_launch_place(launch);
    for (size_t index = 0; index < launch->audit_count; ++index) {
        const ct_storage *storage = launch->audits[index].storage;
        if (storage->role != CT_ROLE_SCRATCH)
            timing.bytes += (launch->audits[index].end_given - launch->audits[index].first_given) *
                            storage->buffer.type->size;
    }
    void *const *copies = save_outputs(launch);
    for (int round = 0; round < WARM_UPS; ++round)
        take_sample(launch, copies);

    double *samples = ct_own_memory(MOST_SAMPLES * sizeof *samples, _Alignof(double));
    const double start = now();
    do
        add_sample(samples, take_sample(launch, copies), &timing);
    while (!is_settled(&timing, now() - start));
    ct_storage_wait();
    ct_report_timing(&timing);
    ct_ownership_release(mark);
}
