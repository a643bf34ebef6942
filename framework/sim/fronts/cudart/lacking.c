/* NVIDIA's libraries hold machine code and talk to the driver. Each needs a handle or a plan before
 * it does any work, so the calls that make one stand for the whole library. */
#include "sim/fronts/cudart/lacking.h"

/* It takes any arguments, as it reads none. */
#define LACKING(name, feature)           \
    __attribute__((weak)) int name(void) \
    {                                    \
        return LACK(#name, feature);     \
    }

int ct_cudart_lack_call(const char *name, const char *feature, const void *return_address)
{
    LOCK_AS(name);
    ct_runtime_thread.call.return_address = return_address;
    ct_standalone_start();
    return (int)ct_cudart_lacks(feature);
}

void ct_cudart_shadow_closed_libraries(void)
{
}

LACKING(cublasCreate_v2, "cuBLAS")
LACKING(cublasInit, "cuBLAS")
LACKING(cublasLtCreate, "cuBLAS")
LACKING(cublasXtCreate, "cuBLAS")
LACKING(cudnnCreate, "cuDNN")
LACKING(cudssCreate, "cuDSS")
LACKING(cufftCreate, "cuFFT")
LACKING(cufftPlan1d, "cuFFT")
LACKING(cufftPlan2d, "cuFFT")
LACKING(cufftPlan3d, "cuFFT")
LACKING(cufftPlanMany, "cuFFT")
LACKING(curandCreateGenerator, "cuRAND's generators on the device")
LACKING(cusolverDnCreate, "cuSOLVER")
LACKING(cusolverMgCreate, "cuSOLVER")
LACKING(cusolverRfCreate, "cuSOLVER")
LACKING(cusolverSpCreate, "cuSOLVER")
LACKING(cusparseCreate, "cuSPARSE")
LACKING(cusparseLtInit, "cuSPARSELt")
LACKING(cutensorCreate, "cuTENSOR")
LACKING(ncclCommInitAll, "NCCL")
LACKING(ncclCommInitRank, "NCCL")
LACKING(ncclGetUniqueId, "NCCL")
LACKING(nvjpegCreateEx, "nvJPEG")
LACKING(nvjpegCreateSimple, "nvJPEG")

/* Programs call this before the first call that needs a texture, often to set a global variable. */
struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}
