/* Starting kernels, and the launches that a GPU refuses. */
#ifndef CT_SIM_RUNTIME_LAUNCHES_H
#define CT_SIM_RUNTIME_LAUNCHES_H

#include "sim/runtime/streams.h"

typedef struct {
    /* The function's handle. */
    const void *function;
    /* Its arguments are copied, and its schedule is chosen later. */
    ct_sim_launch launch;
    /* Before the kernel ahead of it has ended. */
    bool may_start_early;
    /* The call through which the kernel must ask for more shared memory, for a refusal to name.
     * With NULL it need not ask, and may have all that it could have asked for. */
    const char *opt_in_call;
} ct_runtime_request;

/* In blocks. */
unsigned ct_runtime_most_cluster(const ct_runtime_function *function);

/* How many of the launch's clusters the GPU holds at once; and the largest that it could have. */
ct_sim_status ct_runtime_count_clusters(const ct_runtime_request *request, int *count,
                                        int *largest);

ct_runtime_operation ct_runtime_kernel_operation(const ct_runtime_request *request);
ct_sim_status ct_runtime_submit_launch(ct_runtime_stream *stream,
                                       const ct_runtime_request *request);

#endif
