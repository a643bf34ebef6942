/* The host backend's way in, and the little of CUDA's runtime that a CT_FUNCTION may call. */
#include "backends/host/grid.h"
#include "backends/tensor_map.h"
#include "support/cores.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static ct_device device = {.name = "host", .device_count = 1};

/* The CT_FUNCTION that is running. */
static struct {
    const ct_launch_request *request;
    ct_fault *fault;
    uint64_t start_count;
    /* A kernel's fault is sticky. A refused launch is not, and the function may deal with it. */
    ct_error_ sticky_error, last_error;
    /* The last error that `fault` describes. */
    ct_error_ described_error;
} function;

const char *ct_backend_name(void)
{
    return "host";
}

bool ct_backend_open(int device_index, ct_fault *fault)
{
    if (device_index != 0) {
        *fault = (ct_fault){0};
        snprintf(fault->text, sizeof fault->text,
                 "there is no device %d: the host backend has only device 0", device_index);
        return false;
    }
    device.executor_count = (int)ct_count_cores();
    return true;
}

const ct_device *ct_backend_device(void)
{
    return &device;
}

void ct_backend_take_coverage(FILE *file)
{
    (void)file;
}

static ct_dim3 with_defaults(ct_dim3 size)
{
    return (ct_dim3){size.x, size.y ? size.y : 1, size.z ? size.z : 1};
}

static ct_error_ run_kernel(const ct_launch_request *request, void (*enter)(void **),
                            size_t shared_limit, ct_fault *fault)
{
    if (!ct_host_accepts(request, shared_limit, fault))
        return CT_INVALID_VALUE_;
    return ct_host_run_grid(request, enter, shared_limit, fault);
}

/* The function's fault describes the error. */
static ct_error_ raise_error(ct_error_ error)
{
    function.last_error = function.described_error = error;
    if (error != CT_INVALID_VALUE_)
        function.sticky_error = error;
    if (function.request->announce)
        function.request->announce(function.fault);
    return error;
}

void ct_host_start_(void (*enter)(void **), void **arguments, ct_config config)
{
    if (function.sticky_error)
        return;
    ct_launch_request request = *function.request;
    request.config = config;
    request.arguments = arguments;
    request.seed = ct_hash(request.seed, function.start_count++);
    /* More shared memory takes cudaFuncSetAttribute, which is outside the subset. */
    ct_error_ error = run_kernel(&request, enter, CT_MAX_STATIC_SHARED, function.fault);
    if (error != CT_SUCCESS_)
        raise_error(error);
}

ct_error_ ct_host_last_error_(bool clear)
{
    ct_error_ error = function.last_error;
    if (clear)
        function.last_error = function.sticky_error;
    return error;
}

ct_error_ ct_host_memset_(void *memory, int byte, size_t count, ct_stream_ stream)
{
    (void)stream;
    if (count == 0 || function.sticky_error)
        return function.sticky_error;
    if (!memory || ct_host_overruns_allocation(memory, count)) {
        snprintf(function.fault->text, sizeof function.fault->text,
                 "cudaMemsetAsync of %zu bytes %s (cudaErrorInvalidValue)", count,
                 memory ? "leaves its allocation" : "at NULL");
        return raise_error(CT_INVALID_VALUE_);
    }
    memset(memory, byte, count);
    return CT_SUCCESS_;
}

static const char *error_name(int error)
{
    switch (error) {
    case CT_INVALID_VALUE_:
        return "cudaErrorInvalidValue";
    case CT_INVALID_CONFIGURATION_:
        return "cudaErrorInvalidConfiguration";
    case CT_ILLEGAL_ADDRESS_:
        return "cudaErrorIllegalAddress";
    case CT_ASSERTION_:
        return "cudaErrorAssert";
    case CT_LAUNCH_FAILURE_:
        return "cudaErrorLaunchFailure";
    default:
        return "an error";
    }
}

/* The host also stops a kernel for faults that a GPU lets pass, such as a wrong mask. */
static const char *name_on_gpu(ct_error_ error)
{
    return error == CT_LAUNCH_FAILURE_ && !ct_host.has_trapped ? NULL : error_name((int)error);
}

static bool call_function(const ct_launch_request *request, ct_fault *fault)
{
    function = (__typeof__(function)){.request = request, .fault = fault};
    int returned = request->instance->call(NULL, request->arguments);
    int error = returned ? returned : (int)function.last_error;
    fault->error = function.sticky_error ? name_on_gpu(function.sticky_error) : error_name(error);
    if (function.sticky_error)
        return false;
    if (error && error != (int)function.described_error)
        snprintf(fault->text, sizeof fault->text, "the function %s %s (%d)",
                 returned ? "returned" : "ignored", error_name(error), error);
    return !error;
}

bool ct_backend_launch(const ct_launch_request *request, ct_fault *fault)
{
    fault->address = NULL;
    if (request->instance->call)
        return call_function(request, fault);
    ct_launch_request whole = *request;
    whole.config.grid = with_defaults(request->config.grid);
    whole.config.block = with_defaults(request->config.block);
    const ct_error_ error = run_kernel(&whole, request->instance->enter, CT_MAX_SHARED, fault);
    fault->error = name_on_gpu(error);
    return error == CT_SUCCESS_;
}

/* Each launch has ended by the time that ct_backend_launch returns. */
bool ct_backend_finish(ct_fault *fault)
{
    (void)fault;
    return true;
}

bool ct_backend_encode_map(void *map, const ct_tensor *tensor)
{
    (void)map, (void)tensor;
    return false;
}
