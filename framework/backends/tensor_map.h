/* A tensor map, as a launch asks a backend for one. */
#ifndef CT_BACKENDS_TENSOR_MAP_H
#define CT_BACKENDS_TENSOR_MAP_H

#include <cuterion/shape.h>

enum { CT_TENSOR_MAP_BYTES = 128 };

/* The arguments of cuTensorMapEncodeTiled, in its order: the last dimension comes first. */
typedef struct {
    int type, swizzle;
    uint32_t rank;
    void *address;
    uint64_t sizes[CT_MAX_RANK], strides[CT_MAX_RANK];
    uint32_t box[CT_MAX_RANK], steps[CT_MAX_RANK];
} ct_tensor;

/* `map` is aligned to its size. False if the driver refuses it, or there is none. */
bool ct_backend_encode_map(void *map, const ct_tensor *tensor);

/* The call, for a backend that has included cuda.h. */
#define CT_ENCODE_TILED(function, map, tensor)                                             \
    (function(map, (CUtensorMapDataType)(tensor)->type, (tensor)->rank, (tensor)->address, \
              (tensor)->sizes, (tensor)->strides + 1, (tensor)->box, (tensor)->steps,      \
              CU_TENSOR_MAP_INTERLEAVE_NONE, (CUtensorMapSwizzle)(tensor)->swizzle,        \
              CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS)

#endif
