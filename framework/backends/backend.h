/* What the framework asks of a backend. Only the backends know where memory lives and how a kernel
 * starts. */
#ifndef CT_BACKENDS_BACKEND_H
#define CT_BACKENDS_BACKEND_H

#include "support/settings.h"

#include <cuterion/internal/registry.h>
#include <cuterion/launch.h>

#include <stdio.h>

CT_BEGIN_C_

/* `cuterion stamp` refuses more. */
enum { CT_MOST_ARGUMENTS = 32 };

/* The simulator's name is this and its architecture. */
#define CT_SIMULATOR_NAME "simulator of sm_"

typedef struct {
    /* Such as "NVIDIA H100 80GB HBM3". */
    char name[256];
    /* Compute capability times ten; 0 on the host, which runs every type. */
    int architecture;
    /* How many devices there are to choose from; 1 on the host. */
    int device_count;
    /* How many executors keep the machine busy: its GPUs, or its cores. */
    int executor_count;
} ct_device;

typedef struct {
    char text[4096];
    /* The address that a kernel could not touch, where that is known. */
    const void *address;
    /* The name of a GPU's error. NULL for what a GPU would not notice, such as a race. */
    const char *error;
    /* The backend lacks an instruction or a call, so the case is skipped with `text` as reason. */
    bool is_skip;
    /* The test is wrong, and not the code under test. */
    bool is_misuse;
} ct_fault;

/* Such as "cuda" or "host". The only call here that does not start CUDA. */
const char *ct_backend_name(void);

/* Once in each process that runs cases, after any fork. Fails if the device is not usable. */
bool ct_backend_open(int device_index, ct_fault *fault);

/* The device that ct_backend_open opened. */
const ct_device *ct_backend_device(void);

/* True once this process can run no more cases, as after a sticky CUDA error. */
bool ct_backend_broken(void);

/* Called around each case, however it ends. The backend undoes what the case has left behind. */
void ct_backend_begin_case(const char *name);
void ct_backend_end_case(void);

/* What a case that has ended means for its process. */
typedef enum {
    CT_PROCESS_CLEAN,
    /* The verdict stands, but the case left something that the next one could notice. */
    CT_PROCESS_SPENT,
    /* The case may have been misled by an earlier one. It must run again in a new process. */
    CT_PROCESS_MISLEADING
} ct_process_state;

ct_process_state ct_backend_process_state(void);

/* Writes the kernel coverage gathered since the last call, if the backend gathers any. */
void ct_backend_take_coverage(FILE *file);

/* A buffer that a launch may use, without its guard zones. No two lie in one allocation. */
typedef struct {
    /* The parameter's, such as "out". */
    const char *name;
    const void *device;
    size_t bytes;
    const struct ct_type *type;
    /* The launch may not write to it. */
    bool is_input;
} ct_launch_buffer;

typedef struct {
    const ct_instance_ *instance;
    ct_config config;
    void **arguments;
    /* These limits hold until the next ct_backend_finish. The guard zones are read before it. */
    const ct_launch_buffer *buffers;
    size_t buffer_count;
    /* Without a GPU: the order of threads and blocks, never CT_SCHEDULE_MIXED, and the seed of a
     * seeded one. The seed also varies the poison in shared memory. */
    ct_schedule schedule;
    uint64_t seed;
    /* If not NULL, hears of an error while a host function still runs, as that may call exit. It
     * does not return from a fault that is a skip. */
    void (*announce)(const ct_fault *fault);
} ct_launch_request;

/* Starts a kernel or calls a host function. The work may go on until ct_backend_finish. */
bool ct_backend_launch(const ct_launch_request *request, ct_fault *fault);

/* Waits for every launch and copy so far. What a backend's own checks have reported, such as a
 * race, is a fault too. */
bool ct_backend_finish(ct_fault *fault);

CT_END_C_

#endif
