/* Memory traffic by kernel and by source line, as docs/inspecting.md defines it. */
#ifndef CT_SUPPORT_TRAFFIC_H
#define CT_SUPPORT_TRAFFIC_H

#include "support/text.h"

#include <stdint.h>

enum { CT_SECTOR_BYTES = 32 };

typedef enum { CT_GLOBAL_MEMORY, CT_SHARED_MEMORY, CT_LOCAL_MEMORY, CT_MEMORY_COUNT } ct_memory;
typedef enum { CT_LOADS, CT_STORES, CT_ATOMICS, CT_OPERATION_COUNT } ct_operation;

typedef struct {
    /* A request is one instruction of one warp. `lanes` sums the threads that took part. */
    uint64_t requests, lanes;
    /* In global or local memory; the most in one request; and the bytes used, each once. */
    uint64_t sectors, most_sectors, bytes;
    /* In shared memory: passes through the banks, and how many of them conflicts caused. */
    uint64_t wavefronts, conflicts;
    /* The sectors and wavefronts that the best layout would save. */
    uint64_t excess;
} ct_traffic_counts;

/* This and the next hold no pointers, so they can be copied to another process. */
typedef struct {
    /* A position among the kernels. */
    size_t kernel;
    char file[512];
    int line;
    ct_memory memory;
    ct_operation operation;
    /* Its conflicts are in accesses that have a neighbour, which ptxas may join them with. */
    bool may_merge;
    ct_traffic_counts counts;
} ct_line_traffic;

typedef struct {
    /* 0 if ptxas was not asked, or gave no answer. */
    unsigned registers;
    size_t spill_store_bytes, spill_load_bytes;
    /* The share of a multiprocessor's warps that it can keep resident. */
    double occupancy;
} ct_kernel_resources;

typedef struct {
    char name[96], file[512];
    int line;
    uint64_t launches;
    /* With the least occupancy of those launches. */
    ct_kernel_resources resources;
} ct_kernel_traffic;

typedef struct {
    ct_kernel_traffic *kernels;
    /* The worst first. */
    ct_line_traffic *lines;
    size_t kernel_count, line_count;
    /* Lines that there was no room for. */
    size_t omitted;
} ct_traffic;

/* Such as "shared", and "load". */
const char *ct_memory_name(ct_memory memory);
const char *ct_operation_name(ct_operation operation);

/* Appends a table for each kernel. */
void ct_describe_traffic(ct_text *text, const ct_traffic *traffic);

#endif
