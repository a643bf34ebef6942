#include "sim/fronts/cudart/callbacks.h"

/* On a GPU these two run in another thread, which has a last error of its own. */
static void run_host_function(const ct_runtime_callback *callback, ct_sim_status fault)
{
    const cudaError_t saved = cudaGetLastError();
    if (fault == CT_SIM_FINE)
        ((cudaHostFn_t)callback->function)(callback->data);
    ct_cudart_last_error = saved;
}

static void run_stream_callback(const ct_runtime_callback *callback, ct_sim_status fault)
{
    const cudaError_t saved = cudaGetLastError();
    ((cudaStreamCallback_t)callback->function)(callback->stream, (cudaError_t)fault,
                                               callback->data);
    ct_cudart_last_error = saved;
}

ct_runtime_operation ct_cudart_host_function(const struct cudaHostNodeParams *parameters)
{
    if (!parameters)
        return ct_runtime_failed_operation(CT_SIM_BAD_VALUE);
    return ct_runtime_host_operation((ct_runtime_callback){
        run_host_function, (void (*)(void))parameters->fn, parameters->userData, NULL});
}

struct cudaHostNodeParams ct_cudart_host_parameters(const ct_runtime_callback *callback)
{
    return (struct cudaHostNodeParams){(cudaHostFn_t)callback->function, callback->data};
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data)
{
    ENTER();
    return ct_cudart_error(
        ct_runtime_submit(ct_cudart_stream(stream),
                          ct_cudart_host_function(&(struct cudaHostNodeParams){function, data})));
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void *data,
                                  unsigned flags)
{
    ENTER();
    REQUIRE(callback && flags == 0, cudaErrorInvalidValue);
    ct_runtime_stream *stream = ct_cudart_stream(handle);
    TRY(ct_runtime_refuse_if_captured(stream));
    const ct_runtime_callback call = {run_stream_callback, (void (*)(void))callback, data, handle};
    return ct_cudart_error(ct_runtime_submit(stream, ct_runtime_host_operation(call)));
}
