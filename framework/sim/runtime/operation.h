/* One thing that a stream or a node of a graph does. */
#ifndef CT_SIM_RUNTIME_OPERATION_H
#define CT_SIM_RUNTIME_OPERATION_H

#include "sim/runtime/call.h"

/* Whoever is passed one by value must release it. */
typedef struct {
    enum cudaGraphNodeType type;
    /* Why it could not be made; it then holds nothing. */
    cudaError_t error;
    ct_runtime_call call;
    union {
        struct {
            struct ct_runtime_function *function;
            /* Owns kernelParams, which is one block with the arguments that it points at. */
            struct cudaKernelNodeParams parameters;
            bool is_cooperative;
        } kernel;
        struct {
            struct cudaMemcpy3DParms parameters;
            /* The source is the operation's own copy of the program's bytes. */
            bool is_staged;
        } copy;
        struct cudaMemsetParams fill;
        struct {
            struct cudaHostNodeParams parameters;
            /* In place of parameters.fn, from cudaStreamAddCallback. */
            cudaStreamCallback_t callback;
            cudaStream_t stream;
        } host;
        /* Owned. */
        cudaGraph_t child;
        /* These two hold a reference. */
        cudaEvent_t event;
        struct ct_runtime_block *block;
    };
} ct_runtime_operation;

ct_runtime_operation ct_runtime_new_operation(enum cudaGraphNodeType type);

/* Notes the error. */
ct_runtime_operation ct_runtime_failed_operation(cudaError_t error);

ct_runtime_operation ct_runtime_clone_operation(const ct_runtime_operation *operation);
void ct_runtime_release_operation(ct_runtime_operation *operation);

/* Each checks its arguments as CUDA does. */
ct_runtime_operation ct_runtime_kernel_operation(const struct cudaKernelNodeParams *parameters);
ct_runtime_operation ct_runtime_host_operation(const struct cudaHostNodeParams *parameters);
ct_runtime_operation ct_runtime_fill_operation(const struct cudaMemsetParams *parameters);
ct_runtime_operation ct_runtime_copy_operation(const struct cudaMemcpy3DParms *parameters);
ct_runtime_operation ct_runtime_linear_copy(void *to, const void *from, size_t bytes,
                                            enum cudaMemcpyKind kind);
ct_runtime_operation ct_runtime_copy_to_symbol(const void *symbol, const void *from, size_t bytes,
                                               size_t offset, enum cudaMemcpyKind kind);
ct_runtime_operation ct_runtime_copy_from_symbol(void *to, const void *symbol, size_t bytes,
                                                 size_t offset, enum cudaMemcpyKind kind);
ct_runtime_operation ct_runtime_event_operation(enum cudaGraphNodeType type, cudaEvent_t event);

/* These two are for the memory of a graph. */
ct_runtime_operation ct_runtime_allocate_operation(size_t bytes, void **address);
ct_runtime_operation ct_runtime_free_operation(void *address);

/* Whether it is a launch, a copy or a fill. */
bool ct_runtime_has_effect(const ct_runtime_operation *operation);

/* A block for kernelParams. */
void **ct_runtime_copy_arguments(const struct ct_runtime_function *function,
                                 void *const *arguments);

/* False if memory that they use has been freed since they were made. */
bool ct_runtime_perform_copy(const struct cudaMemcpy3DParms *copy);
bool ct_runtime_perform_fill(const struct cudaMemsetParams *fill);

/* Does it now. Once a kernel has faulted, only frees and callbacks are done. */
void ct_runtime_perform(const ct_runtime_operation *operation);

#endif
