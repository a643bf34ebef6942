/* What --bench measures. */
#ifndef CT_SUPPORT_TIMING_H
#define CT_SUPPORT_TIMING_H

#include <cuterion/internal/common.h>

/* The time of one launch. */
typedef struct {
    const char *kernel;
    ct_site_ site;
    /* The median, and the interquartile range as a share of it. */
    double seconds, spread;
    size_t samples;
    /* Of the buffers that were passed, with scratch space left out. */
    size_t bytes;
    /* What a plain copy reads and writes on this device. */
    double copy_bytes_per_second;
} ct_timing;

/* A timing with its place in a case. It holds no pointers, so it can pass between processes. */
typedef struct {
    char kernel[64];
    /* The loops, as in "seed=0,n=100", and those of them that are not sizes. */
    char at[256], series[256];
    int line;
    /* The product of the sizes, or 0 if no loop is a size. */
    double size;
    double seconds, spread, copy_bytes_per_second;
    size_t samples, bytes;
} ct_timed_launch;

#endif
