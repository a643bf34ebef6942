#include "sim/fronts/cudart/call.h"

#include <string.h>

SAME(CT_SIM_BAD_VALUE, cudaErrorInvalidValue);
SAME(CT_SIM_OUT_OF_MEMORY, cudaErrorMemoryAllocation);
SAME(CT_SIM_BAD_PITCH, cudaErrorInvalidPitchValue);
SAME(CT_SIM_BAD_SYMBOL, cudaErrorInvalidSymbol);
SAME(CT_SIM_BAD_DIRECTION, cudaErrorInvalidMemcpyDirection);
SAME(CT_SIM_BAD_FUNCTION, cudaErrorInvalidDeviceFunction);
SAME(CT_SIM_BAD_PTX, cudaErrorInvalidPtx);
SAME(CT_SIM_BAD_HANDLE, cudaErrorInvalidResourceHandle);
SAME(CT_SIM_BAD_STATE, cudaErrorIllegalState);
SAME(CT_SIM_NOT_READY, cudaErrorNotReady);
SAME(CT_SIM_TOO_MANY_REGISTERS, cudaErrorLaunchOutOfResources);
SAME(CT_SIM_ALREADY_REGISTERED, cudaErrorHostMemoryAlreadyRegistered);
SAME(CT_SIM_NOT_REGISTERED, cudaErrorHostMemoryNotRegistered);
SAME(CT_SIM_TOO_MANY_BLOCKS, cudaErrorCooperativeLaunchTooLarge);
SAME(CT_SIM_IN_HOST_FUNCTION, cudaErrorNotPermitted);
SAME(CT_SIM_UNSUPPORTED, cudaErrorNotSupported);
SAME(CT_SIM_CAPTURE_FORBIDS, cudaErrorStreamCaptureUnsupported);
SAME(CT_SIM_CAPTURE_INVALIDATED, cudaErrorStreamCaptureInvalidated);
SAME(CT_SIM_CAPTURE_MERGE, cudaErrorStreamCaptureMerge);
SAME(CT_SIM_CAPTURE_UNMATCHED, cudaErrorStreamCaptureUnmatched);
SAME(CT_SIM_CAPTURE_UNJOINED, cudaErrorStreamCaptureUnjoined);
SAME(CT_SIM_CAPTURE_ISOLATION, cudaErrorStreamCaptureIsolation);
SAME(CT_SIM_CAPTURE_IMPLICIT, cudaErrorStreamCaptureImplicit);
SAME(CT_SIM_CAPTURED_EVENT, cudaErrorCapturedEvent);
SAME(CT_SIM_CAPTURE_WRONG_THREAD, cudaErrorStreamCaptureWrongThread);
SAME(CT_SIM_UPDATE_FAILED, cudaErrorGraphExecUpdateFailure);
SAME(CT_SIM_BAD_SHAPE, cudaErrorInvalidConfiguration);
SAME(CT_SIM_ILLEGAL_ADDRESS, cudaErrorIllegalAddress);
SAME(CT_SIM_STUCK, cudaErrorLaunchTimeout);
SAME(CT_SIM_ASSERTION, cudaErrorAssert);
SAME(CT_SIM_STACK_OVERFLOW, cudaErrorHardwareStackError);
SAME(CT_SIM_ILLEGAL_INSTRUCTION, cudaErrorIllegalInstruction);
SAME(CT_SIM_MISALIGNED, cudaErrorMisalignedAddress);
SAME(CT_SIM_WRONG_SPACE, cudaErrorInvalidAddressSpace);
SAME(CT_SIM_BAD_CALL, cudaErrorInvalidPc);
SAME(CT_SIM_TRAP, cudaErrorLaunchFailure);
SAME(CT_SIM_LACKS, cudaErrorNotSupported);

_Thread_local cudaError_t ct_cudart_last_error;
_Thread_local bool ct_cudart_was_used;

cudaError_t ct_cudart_polled(ct_sim_status status)
{
    return status == CT_SIM_NOT_READY ? cudaErrorNotReady : ct_cudart_error(status);
}

cudaError_t ct_cudart_lacks(const char *feature)
{
    return ct_cudart_error(ct_runtime_lacks(feature));
}

ct_runtime_stream *ct_cudart_stream(cudaStream_t handle)
{
    if (handle == cudaStreamPerThread || (!handle && ct_runtime_thread.has_own_default))
        return ct_runtime_own_stream();
    if (handle == cudaStreamLegacy || !handle)
        return ct_runtime_legacy_stream();
    return ct_runtime_stream_of(handle);
}

cudaError_t ct_cudart_check_edges(const cudaGraphEdgeData *edges, size_t count)
{
    for (size_t index = 0; edges && index < count; ++index)
        if (memcmp(&edges[index], &(cudaGraphEdgeData){0}, sizeof *edges) != 0)
            return ct_cudart_lacks("this kind of dependency");
    return cudaSuccess;
}

bool ct_cudart_is_programmatic(const cudaGraphEdgeData *edges, size_t index)
{
    return edges && memcmp(&edges[index], &CT_CUDART_PROGRAMMATIC_EDGE, sizeof *edges) == 0;
}

cudaError_t ct_cudart_check_graph_edges(const cudaGraphEdgeData *edges, size_t count)
{
    for (size_t index = 0; edges && index < count; ++index)
        if (!ct_cudart_is_programmatic(edges, index))
            TRY(ct_cudart_check_edges(&edges[index], 1));
    return cudaSuccess;
}

cudaError_t cudaPeekAtLastError(void)
{
    return ct_cudart_last_error;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = ct_cudart_last_error;
    ct_cudart_last_error = cudaSuccess;
    return error;
}
