#include "backends/cuda/leftovers.h"

#include "backends/cuda/driver.h"
#include "backends/cuda/variables.h"

#include <cuterion/scalars.h>

#include <stdlib.h>

/* Declares the function that the linker calls in place of a CUDA call, and the call itself. */
#define INTERCEPT(call)                                       \
    __typeof__(call) ct_wrap_##call __asm__("__wrap_" #call); \
    __typeof__(call) real_##call __asm__("__real_" #call)

INTERCEPT(cudaGetLastError);
INTERCEPT(cudaPeekAtLastError);
INTERCEPT(cudaGetErrorString);
INTERCEPT(cudaFuncSetAttribute);
INTERCEPT(cudaDeviceSetLimit);
INTERCEPT(cudaDeviceReset);
void **ct_wrap_register_code(void *image) __asm__("__wrap___cudaRegisterFatBinary");
void **real_register_code(void *image) __asm__("__real___cudaRegisterFatBinary");

static ct_process_state state;

/* The CT_FUNCTION that is running, or NULL. */
static const ct_launch_request *running;

ct_process_state ct_backend_process_state(void)
{
    return state;
}

static void spend_process(void)
{
    if (state == CT_PROCESS_CLEAN)
        state = CT_PROCESS_SPENT;
}

/* Opt-ins to large shared memory by CT_FUNCTIONs
 *
 * Each is withdrawn when its case ends. A function that opts in only once in a process is correct
 * too, so a launch that is then refused proves nothing until a new process has refused it. */

enum { MOST_OPT_INS = 1024 };

typedef struct {
    const void *kernel;
    int original_bytes;
    bool is_withdrawn;
} opt_in;

static opt_in opt_ins[MOST_OPT_INS];
static size_t opt_in_count;

static bool remember_opt_in(const void *kernel)
{
    for (opt_in *known = opt_ins; known < opt_ins + opt_in_count; ++known) {
        if (known->kernel == kernel) {
            known->is_withdrawn = false;
            return true;
        }
    }
    struct cudaFuncAttributes attributes;
    if (opt_in_count == MOST_OPT_INS || cudaFuncGetAttributes(&attributes, kernel) != cudaSuccess)
        return false;
    opt_ins[opt_in_count++] = (opt_in){kernel, attributes.maxDynamicSharedSizeBytes, false};
    return true;
}

static void withdraw_opt_ins(void)
{
    for (opt_in *known = opt_ins; known < opt_ins + opt_in_count; ++known) {
        if (!known->is_withdrawn &&
            real_cudaFuncSetAttribute(known->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      known->original_bytes) != cudaSuccess)
            spend_process();
        known->is_withdrawn = true;
    }
}

static bool may_come_from_withdrawal(cudaError_t status)
{
    if (status != cudaErrorInvalidValue && status != cudaErrorInvalidConfiguration &&
        status != cudaErrorCooperativeLaunchTooLarge)
        return false;
    for (const opt_in *known = opt_ins; known < opt_ins + opt_in_count; ++known)
        if (known->is_withdrawn)
            return true;
    return false;
}

cudaError_t ct_wrap_cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute,
                                         int value)
{
    const bool is_hint = attribute == cudaFuncAttributePreferredSharedMemoryCarveout;
    const bool is_opt_in = running && attribute == cudaFuncAttributeMaxDynamicSharedMemorySize;
    if (!is_hint && !(is_opt_in && remember_opt_in(kernel)))
        spend_process();
    return real_cudaFuncSetAttribute(kernel, attribute, value);
}

/* The framework's own opt-in, for one launch of a CT_KERNEL */

static struct {
    const ct_instance_ *instance;
    CUfunction kernel;
    int original_bytes;
} allowed;

/* What the driver sets overrides what the runtime sets later, so it is only for modules. */
static cudaError_t set_allowed_bytes(int bytes)
{
    if (!allowed.instance->module)
        return real_cudaFuncSetAttribute(allowed.instance->kernel,
                                         cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    return (cudaError_t)DRIVER(cuFuncSetAttribute)(
        allowed.kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes);
}

cudaError_t ct_cuda_allow_shared(const ct_instance_ *instance, cudaFunction_t kernel, size_t bytes)
{
    int most = 0;
    DRIVER(cuFuncGetAttribute)(&most, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel);
    if (bytes <= (size_t)most)
        return cudaSuccess;
    allowed = (__typeof__(allowed)){instance, kernel, most};
    return set_allowed_bytes((int)ct_min(uint64_t, bytes, INT_MAX));
}

void ct_cuda_withdraw_shared(void)
{
    if (allowed.instance && set_allowed_bytes(allowed.original_bytes) != cudaSuccess)
        spend_process();
    allowed.instance = NULL;
}

/* Errors that a CT_FUNCTION sees. The usual CUDA_CHECK calls exit straight afterwards. */

static cudaError_t announce(cudaError_t status, bool may_skip)
{
    const ct_launch_request *request = running;
    if (!request || !request->announce || status == cudaSuccess)
        return status;
    /* Describing the error makes intercepted calls too. */
    running = NULL;
    ct_fault fault = {0};
    ct_cuda_describe(status, "", &fault);
    if (may_skip && may_come_from_withdrawal(status)) {
        state = CT_PROCESS_MISLEADING;
        fault.is_skip = true;
        snprintf(fault.text, sizeof fault.text,
                 "it may rely on an earlier case's opt-in to large shared memory, and needs a "
                 "process of its own");
    }
    request->announce(&fault);
    running = request;
    return status;
}

cudaError_t ct_wrap_cudaGetLastError(void)
{
    return announce(real_cudaGetLastError(), true);
}

cudaError_t ct_wrap_cudaPeekAtLastError(void)
{
    return announce(real_cudaPeekAtLastError(), true);
}

const char *ct_wrap_cudaGetErrorString(cudaError_t status)
{
    return real_cudaGetErrorString(announce(status, true));
}

static void announce_at_exit(void)
{
    if (running)
        announce(real_cudaPeekAtLastError(), false);
}

cudaError_t ct_cuda_call_function(const ct_launch_request *request, cudaStream_t stream)
{
    /* Registered after CUDA's own exit handler, so that it runs while CUDA still answers. */
    static bool watches_exit;
    if (!watches_exit)
        watches_exit = atexit(announce_at_exit) == 0;
    /* An error that the test's body has left unread is not the function's. */
    real_cudaGetLastError();
    running = request;
    const cudaError_t returned = (cudaError_t)request->instance->call(stream, request->arguments);
    const cudaError_t status =
        announce(returned != cudaSuccess ? returned : real_cudaGetLastError(), true);
    running = NULL;
    return status;
}

/* Settings of the device that only a new process takes back */

cudaError_t ct_wrap_cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    spend_process();
    return real_cudaDeviceSetLimit(limit, value);
}

cudaError_t ct_wrap_cudaDeviceReset(void)
{
    spend_process();
    return real_cudaDeviceReset();
}

static bool is_capture_error(cudaError_t status)
{
    return status >= cudaErrorStreamCaptureUnsupported && status <= cudaErrorCapturedEvent;
}

void ct_cuda_clean_up(int device_index)
{
    running = NULL;
    if (state != CT_PROCESS_CLEAN)
        return;
    cudaSetDevice(device_index);
    /* Work on a stream that was never joined could write to memory that the next case is given. */
    const cudaError_t status = cudaDeviceSynchronize();
    if (status != cudaSuccess) {
        spend_process();
        if (!is_capture_error(status))
            ct_cuda_mark_broken();
        return;
    }
    if (!ct_run_settings.no_fork)
        withdraw_opt_ins();
    if (!ct_cuda_restore_variables())
        spend_process();
    real_cudaGetLastError();
}

/* Each object that nvcc made with host code registers its kernels before main. */

static int registered_count;

void **ct_wrap_register_code(void *image)
{
    ++registered_count;
    return real_register_code(image);
}

bool ct_cuda_has_launchers(void)
{
    /* One is bulk.cu. */
    return registered_count > 1;
}
