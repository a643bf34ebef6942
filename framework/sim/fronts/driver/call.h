/* What every call of libcuda does. The two APIs share their handles and most of their rules, so a
 * call that has a twin in libcudart passes its arguments on to that. */
#ifndef CT_SIM_FRONTS_DRIVER_CALL_H
#define CT_SIM_FRONTS_DRIVER_CALL_H

#include "sim/fronts/cudart/call.h"

#include <cuda.h>

#undef TRY
#undef REQUIRE
#undef ENTER

/* Takes a status of the core or an error of either API, and returns it unless all is well. */
#define TRY(call)                            \
    do {                                     \
        const int tried_ = (int)(call);      \
        if (tried_)                          \
            return ct_driver_result(tried_); \
    } while (0)

#define REQUIRE(condition, error) \
    do {                          \
        if (!(condition))         \
            return error;         \
    } while (0)

/* Starts a call that works even before cuInit. */
#define ENTER_ANY_TIME()                                                                  \
    LOCK();                                                                               \
    __attribute__((cleanup(ct_driver_leave), unused)) const cudaError_t runtimes_error_ = \
        ct_driver_enter()

/* These start a call that needs cuInit; one that needs a current context too; and one that needs
 * that only for a default stream. */
#define ENTER_DRIVER() \
    ENTER_ANY_TIME();  \
    TRY(ct_driver_status(false))
#define ENTER()       \
    ENTER_ANY_TIME(); \
    TRY(ct_driver_status(true))
#define ENTER_ON(stream) \
    ENTER_ANY_TIME();    \
    TRY(ct_driver_status((uintptr_t)(stream) <= (uintptr_t)CU_STREAM_PER_THREAD))

/* Defines a call that is all but its twin. */
#define TWIN(name, parameters, enter, twin) \
    CUresult name parameters                \
    {                                       \
        enter;                              \
        return ct_driver_result((int)twin); \
    }

/* The driver leaves cudaGetLastError alone, so the first gives that for the second to put back. */
cudaError_t ct_driver_enter(void);
void ct_driver_leave(const cudaError_t *runtimes_error);

CUresult ct_driver_status(bool needs_context);

/* The context that streams and memory are said to belong to. */
CUcontext ct_driver_context(void);

/* The runtime tells apart some errors that the driver does not. */
static inline CUresult ct_driver_result(int error)
{
    switch (error) {
    case CT_SIM_BAD_SHAPE:
    case CT_SIM_BAD_PITCH:
    case CT_SIM_BAD_DIRECTION:
        return CUDA_ERROR_INVALID_VALUE;
    case CT_SIM_BAD_SYMBOL:
        return CUDA_ERROR_NOT_FOUND;
    case CT_SIM_BAD_FUNCTION:
        return CUDA_ERROR_INVALID_HANDLE;
    default:
        return (CUresult)error;
    }
}

static inline void *ct_driver_pointer(CUdeviceptr address)
{
    return (void *)(uintptr_t)address;
}

#endif
