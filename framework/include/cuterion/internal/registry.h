/* The tables that `cuterion stamp` writes and the runner reads. */
#ifndef CUTERION_INTERNAL_REGISTRY_H
#define CUTERION_INTERNAL_REGISTRY_H

#include <cuterion/internal/common.h>

CT_BEGIN_C_

/* A kernel unit that was compiled for the GPU alone, and its CUmodule once it is loaded. */
typedef struct ct_module_ {
    const void *image;
    void *handle;
} ct_module_;

/* One template, compiled for one combination. `arguments` points at each argument in turn. */
typedef struct ct_instance_ {
    /* CT_KERNEL on the CUDA backend: the kernel's address in host code, or see `module`. */
    const void *kernel;
    /* CT_KERNEL on the host backend: runs one thread. */
    void (*enter)(void **arguments);
    /* CT_FUNCTION: returns a cudaError_t. */
    int (*call)(void *stream, void **arguments);
    /* Where a failed ct_assert leaves its record, if the unit has any under nvcc: the variable's
     * address in host code, or with a `module` its name. */
    const void *assertion;
    /* The host backend's view of the instance's __shared__ variables. */
    char *shared_begin, *shared_end;
    /* Likewise, those in the headers that its unit includes. */
    char *common_begin, *common_end;
    /* How many kernels those variables belong to. */
    int kernel_count;
    /* CT_KERNEL on the CUDA backend, where it has no host code: its module and its mangled name. */
    ct_module_ *module;
    const char *name;
} ct_instance_;

/* device_assert.h replaces it. */
#define CT_ASSERTION_RECORD_ NULL

typedef void ct_body_(const void *axes);

/* One combination of one test. */
typedef struct ct_case_ {
    /* What follows "suite/test" in the name: "" or ",T=int32_t,block=17". */
    const char *suffix;
    const void *axes;
    ct_body_ *body;
    /* Indexed by the order in which the file declares its kernels; NULL for one not in CT_RUNS. */
    const ct_instance_ *const *instances;
    /* Why this backend cannot run the case, or NULL. */
    const char *skip;
    /* Why the case is expected to fail, or NULL. */
    const char *known_failure;
    /* The type that asks most of the GPU, or NULL if any GPU will do. */
    const struct ct_type *demanding_type;
} ct_case_;

/* One CT_TEST in one variant of one file. */
typedef struct ct_test_ {
    const char *suite, *name;
    /* "[scan][block]", or "". */
    const char *tags;
    ct_site_ site;
    ct_body_ *setup, *teardown;
    /* In seconds; 0 leaves it to --timeout. */
    double timeout;
    bool nondeterministic;
    const ct_case_ *cases;
    size_t case_count;
    struct ct_test_ *next;
} ct_test_;

/* Called from constructors, so that a sandbox that skips main has the tests too. */
void ct_register_(ct_test_ *test);

CT_END_C_

#endif
