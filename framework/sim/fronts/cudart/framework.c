#include "sim/fronts/cudart/call.h"

#include "sim/fronts/cudart/framework.h"
#include "sim/fronts/cudart/launches.h"
#include "sim/fronts/image.h"

const void *ct_sim_function_in(const void *image, const char *name)
{
    LOCK();
    ct_runtime_module *module = ct_runtime_module_from(image);
    if (!module)
        module = ct_runtime_add_module(image, ct_image_ptx(image));
    return ct_runtime_function_named(module, name)->handle;
}

void *ct_sim_variable_in(const void *image, const void *symbol)
{
    LOCK();
    ct_sim_allocation *allocation;
    if (image && ct_runtime_find_symbol(symbol, &allocation))
        ct_runtime_add_variable(ct_runtime_module_from(image), (void *)symbol, symbol, false);
    return ct_runtime_find_symbol(symbol, &allocation) ? NULL : allocation->storage;
}

cudaError_t ct_sim_launch_opted_in(const void *function, dim3 grid, dim3 block, dim3 cluster,
                                   void **arguments, size_t shared_bytes, cudaStream_t stream)
{
    ENTER();
    /* The caller is the framework, whose own line would mean nothing to a user. */
    ct_runtime_thread.call.return_address = NULL;
    ct_runtime_request request = ct_cudart_request(function, grid, block, arguments, shared_bytes);
    request.opt_in_call = NULL;
    memcpy(request.launch.cluster, &cluster, sizeof request.launch.cluster);
    return ct_cudart_error(ct_runtime_submit_launch(ct_cudart_stream(stream), &request));
}

void ct_sim_report_unjoined(cudaStream_t stream)
{
    LOCK();
    ct_runtime_report_unjoined(ct_cudart_stream(stream), "cudaEventRecord and cudaStreamWaitEvent");
}

void ct_sim_forget_errors(void)
{
    LOCK();
    ct_runtime_state.fault = CT_SIM_FINE;
    ct_cudart_last_error = cudaSuccess;
}
