/* Contexts. Each is a handle on the core's one context, so they share memory, streams and faults.
 */
#include "sim/fronts/driver/call.h"
#include "sim/runtime/context.h"
#include "sim/runtime/handles.h"

enum { DEEPEST_STACK = 256, CONTEXT_API_VERSION = 3020 };

struct CUctx_st {
    unsigned long long id;
    unsigned flags;
};

static bool is_initialised;
static struct CUctx_st primary = {.id = 1};
/* The runtime holds the primary context without retaining it. */
static int primary_retains;
static bool runtime_holds_primary;
static ct_runtime_handles created;

static _Thread_local CUcontext stack[DEEPEST_STACK];
static _Thread_local int depth;

static CUcontext current(void)
{
    return depth ? stack[depth - 1] : NULL;
}

static bool is_active(CUcontext context)
{
    return context == &primary ? primary_retains || runtime_holds_primary
                               : ct_runtime_object_of(&created, context) != NULL;
}

cudaError_t ct_driver_enter(void)
{
    ct_standalone_start();
    if (ct_cudart_was_used && !depth)
        stack[depth++] = &primary;
    is_initialised |= ct_cudart_was_used;
    runtime_holds_primary |= ct_cudart_was_used && current() == &primary;
    ct_cudart_was_used = false;
    return ct_cudart_last_error;
}

void ct_driver_leave(const cudaError_t *runtimes_error)
{
    ct_cudart_last_error = *runtimes_error;
    ct_cudart_was_used = false;
}

CUresult ct_driver_status(bool needs_context)
{
    REQUIRE(is_initialised, CUDA_ERROR_NOT_INITIALIZED);
    if (!needs_context)
        return CUDA_SUCCESS;
    REQUIRE(current(), CUDA_ERROR_INVALID_CONTEXT);
    REQUIRE(is_active(current()), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    return ct_driver_result(ct_runtime_device_status());
}

CUcontext ct_driver_context(void)
{
    return current() ? current() : &primary;
}

CUresult cuInit(unsigned flags)
{
    ENTER_ANY_TIME();
    REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE);
    is_initialised = true;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    ENTER_DRIVER();
    REQUIRE(context, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(context == &primary || is_active(context), CUDA_ERROR_INVALID_CONTEXT);
    if (depth == DEEPEST_STACK)
        return ct_driver_result(ct_runtime_lacks("a stack of more than 256 contexts"));
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    ENTER_DRIVER();
    REQUIRE(depth, CUDA_ERROR_INVALID_CONTEXT);
    if (context)
        *context = current();
    --depth;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    ENTER_DRIVER();
    REQUIRE(!context || context == &primary || is_active(context), CUDA_ERROR_INVALID_CONTEXT);
    depth -= depth > 0;
    return context ? cuCtxPushCurrent(context) : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    ENTER_DRIVER();
    REQUIRE(context, CUDA_ERROR_INVALID_VALUE);
    *context = current();
    return CUDA_SUCCESS;
}

static CUresult check_flags(CUdevice device, unsigned flags)
{
    const unsigned waiting = flags & CU_CTX_SCHED_MASK;
    REQUIRE(device == 0, CUDA_ERROR_INVALID_DEVICE);
    REQUIRE(!(flags & ~CU_CTX_FLAGS_MASK) && !(waiting & (waiting - 1)), CUDA_ERROR_INVALID_VALUE);
    return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device)
{
    static unsigned long long last_id = 1;
    ENTER_DRIVER();
    REQUIRE(context, CUDA_ERROR_INVALID_VALUE);
    TRY(check_flags(device, flags));
    *context = ct_runtime_new(sizeof **context);
    **context = (struct CUctx_st){++last_id, flags};
    ct_runtime_add_handle(&created, *context, *context);
    return cuCtxPushCurrent(*context);
}

#if CUDA_VERSION >= 12050
CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *parameters, unsigned flags,
                        CUdevice device)
{
    ENTER_DRIVER();
    if (parameters && (parameters->execAffinityParams || parameters->cigParams))
        return ct_driver_result(ct_runtime_lacks("contexts on part of a device"));
    return cuCtxCreate_v2(context, flags, device);
}
#endif

/* A fault ends with its context. What the context allocated stays, as another may be using it. */
static void end_context(void)
{
    ct_sim_finish();
    ct_runtime_state.fault = CT_SIM_FINE;
}

/* The handle is never freed, so that no later context can be taken for it. */
CUresult cuCtxDestroy(CUcontext context)
{
    ENTER_DRIVER();
    REQUIRE(context, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(ct_runtime_object_of(&created, context), CUDA_ERROR_INVALID_CONTEXT);
    end_context();
    ct_runtime_remove_handle(&created, context);
    depth -= current() == context;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    ENTER_DRIVER();
    REQUIRE(context, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(device == 0, CUDA_ERROR_INVALID_DEVICE);
    ++primary_retains;
    *context = &primary;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
    ENTER_DRIVER();
    REQUIRE(device == 0, CUDA_ERROR_INVALID_DEVICE);
    REQUIRE(primary_retains, CUDA_ERROR_INVALID_CONTEXT);
    if (--primary_retains == 0 && !runtime_holds_primary)
        end_context();
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset(CUdevice device)
{
    ENTER_DRIVER();
    REQUIRE(device == 0, CUDA_ERROR_INVALID_DEVICE);
    end_context();
    return ct_runtime_any_object(&created) ? CUDA_SUCCESS : ct_driver_result(ct_runtime_reset());
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags)
{
    ENTER_DRIVER();
    TRY(check_flags(device, flags));
    primary.flags = flags;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active)
{
    ENTER_DRIVER();
    REQUIRE(device == 0, CUDA_ERROR_INVALID_DEVICE);
    REQUIRE(flags && active, CUDA_ERROR_INVALID_VALUE);
    *flags = primary.flags;
    *active = is_active(&primary);
    return CUDA_SUCCESS;
}

static CUcontext or_current(CUcontext context)
{
    return context ? context : current();
}

/* The primary context keeps its device and its flags after its last release. */
static CUresult check_question(CUcontext context, const void *answer)
{
    context = or_current(context);
    REQUIRE(answer, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(context, CUDA_ERROR_INVALID_CONTEXT);
    REQUIRE(context == &primary || is_active(context), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext context)
{
    ENTER_DRIVER();
    TRY(check_question(context, device));
    *device = 0;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id)
{
    ENTER_DRIVER();
    TRY(check_question(context, id));
    REQUIRE(is_active(or_current(context)), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    *id = or_current(context)->id;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned *version)
{
    ENTER_DRIVER();
    TRY(check_question(context, version));
    REQUIRE(is_active(or_current(context)), CUDA_ERROR_INVALID_CONTEXT);
    *version = CONTEXT_API_VERSION;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetFlags(unsigned *flags)
{
    ENTER_DRIVER();
    TRY(check_question(NULL, flags));
    *flags = current()->flags;
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize_v2(CUcontext context)
{
    ENTER_DRIVER();
    TRY(check_question(context, &context));
    REQUIRE(is_active(or_current(context)), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    return ct_driver_result(cudaDeviceSynchronize());
}

/* clang-format off */
TWIN(cuCtxGetDevice, (CUdevice *device), ENTER_DRIVER(), cuCtxGetDevice_v2(device, NULL))
TWIN(cuCtxSynchronize, (void), ENTER(), cudaDeviceSynchronize())
TWIN(cuCtxSetLimit, (CUlimit limit, size_t value), ENTER(),
     cudaDeviceSetLimit((enum cudaLimit)limit, value))
TWIN(cuCtxGetLimit, (size_t *value, CUlimit limit), ENTER(),
     cudaDeviceGetLimit(value, (enum cudaLimit)limit))
TWIN(cuCtxSetCacheConfig, (CUfunc_cache cache), ENTER(),
     cudaDeviceSetCacheConfig((enum cudaFuncCache)cache))
TWIN(cuCtxGetCacheConfig, (CUfunc_cache *cache), ENTER(),
     cudaDeviceGetCacheConfig((enum cudaFuncCache *)cache))
TWIN(cuCtxGetStreamPriorityRange, (int *least, int *greatest), ENTER(),
     cudaDeviceGetStreamPriorityRange(least, greatest))
TWIN(cuCtxResetPersistingL2Cache, (void), ENTER(), cudaCtxResetPersistingL2Cache())
/* clang-format on */
