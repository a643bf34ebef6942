/* CUDA's declarations, with the differences between toolkits 12 and 13 evened out. */
#ifndef CT_SIM_FRONTS_CUDART_TOOLKIT_H
#define CT_SIM_FRONTS_CUDART_TOOLKIT_H

/* The runtime defines the deprecated calls too. */
#define CUDA_ENABLE_DEPRECATED
#include <cuda_runtime_api.h>

#if CUDART_VERSION < 12000
#error "the simulator needs CUDA 12 or later"
#endif

/* CUDA 13 gave the plain names to the calls that CUDA 12 has with a suffix. */
#if CUDART_VERSION >= 13000
#define SINCE_13(name, suffix) name
#else
#define SINCE_13(name, suffix) name##suffix
#endif

/* Where one of the core's names has the toolkit's number, a cast translates it. */
#define SAME(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #ours " is " #theirs)

#if CUDART_VERSION < 12030
typedef struct {
    unsigned char bytes[8];
} cudaGraphEdgeData;
#define CT_CUDART_PROGRAMMATIC_EDGE ((cudaGraphEdgeData){{1, 0, 1}})
#else
#define CT_CUDART_PROGRAMMATIC_EDGE                                        \
    ((cudaGraphEdgeData){.from_port = cudaGraphKernelNodePortProgrammatic, \
                         .type = cudaGraphDependencyTypeProgrammatic})
#endif

#endif
