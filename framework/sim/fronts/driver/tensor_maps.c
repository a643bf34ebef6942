/* Tensor maps, with the refusals of the real driver. */
#include "sim/fronts/driver/call.h"
#include "sim/machine/tensor_map.h"

#include <stdio.h>

enum {
    ALIGNMENT = 16,
    MOST_BOX = 256,
    MOST_STEP = 8,
    STRIDE_BITS = 40,
    MOST_BOX_BYTES = 228 * 1024
};

static const struct {
    const char *name;
    uint8_t bytes;
} types[] = {[CU_TENSOR_MAP_DATA_TYPE_UINT8] = {"u8", 1},
             [CU_TENSOR_MAP_DATA_TYPE_UINT16] = {"u16", 2},
             [CU_TENSOR_MAP_DATA_TYPE_UINT32] = {"u32", 4},
             [CU_TENSOR_MAP_DATA_TYPE_INT32] = {"s32", 4},
             [CU_TENSOR_MAP_DATA_TYPE_UINT64] = {"u64", 8},
             [CU_TENSOR_MAP_DATA_TYPE_INT64] = {"s64", 8},
             [CU_TENSOR_MAP_DATA_TYPE_FLOAT16] = {"f16", 2},
             [CU_TENSOR_MAP_DATA_TYPE_FLOAT32] = {"f32", 4},
             [CU_TENSOR_MAP_DATA_TYPE_FLOAT64] = {"f64", 8},
             [CU_TENSOR_MAP_DATA_TYPE_BFLOAT16] = {"bf16", 2},
             [CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ] = {"f32", 4},
             [CU_TENSOR_MAP_DATA_TYPE_TFLOAT32] = {"f32", 4},
             [CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ] = {"f32", 4}};

/* The driver gives only a number, so the reason is reported beside it. */
static CUresult refuse(const char *reason)
{
    char text[256];
    snprintf(text, sizeof text, "a GPU would refuse this tensor map: %s", reason);
    ct_sim_report_refusal(&ct_sim_device_checks()->reports, text);
    return CUDA_ERROR_INVALID_VALUE;
}

static CUresult take_shape(ct_sim_tensor_map *map, const cuuint64_t *sizes,
                           const cuuint64_t *strides, const cuuint32_t *box,
                           const cuuint32_t *steps, unsigned alignment)
{
    uint64_t box_bytes = map->element_bytes;
    for (size_t axis = 0; axis < map->dimensions; ++axis) {
        REQUIRE(sizes[axis] - 1 <= UINT32_MAX, refuse("each size must be from 1 to 2^32"));
        REQUIRE(box[axis] - 1 < MOST_BOX, refuse("each side of the box must be from 1 to 256"));
        REQUIRE(steps[axis] - 1 < MOST_STEP, refuse("each element stride must be from 1 to 8"));
        REQUIRE(!axis ||
                    (strides[axis - 1] % alignment == 0 && !(strides[axis - 1] >> STRIDE_BITS)),
                refuse("each stride must be a multiple of 16 bytes, and below 2^40"));
        map->lasts[axis] = (uint32_t)(sizes[axis] - 1);
        map->box[axis] = (uint16_t)box[axis];
        map->steps[axis] = (uint8_t)steps[axis];
        if (axis)
            map->strides[axis - 1] = strides[axis - 1];
        box_bytes *= box[axis] / steps[axis];
    }
    const unsigned row_bytes = map->box[0] * map->element_bytes;
    REQUIRE(row_bytes % ALIGNMENT == 0, refuse("a row of the box must be a multiple of 16 bytes"));
    REQUIRE(map->is_interleaved || !map->swizzle || row_bytes <= map->swizzle,
            refuse("a row of the box must be no wider than the swizzle"));
    REQUIRE(box_bytes <= MOST_BOX_BYTES, refuse("the box must fit in shared memory"));
    return CUDA_SUCCESS;
}

CUresult cuTensorMapEncodeTiled(CUtensorMap *result, CUtensorMapDataType type,
                                cuuint32_t dimensions, void *address, const cuuint64_t *sizes,
                                const cuuint64_t *strides, const cuuint32_t *box,
                                const cuuint32_t *steps, CUtensorMapInterleave interleave,
                                CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                CUtensorMapFloatOOBfill fill)
{
    ENTER_DRIVER();
    REQUIRE(result && sizes && strides && box && steps, refuse("an argument is NULL"));
    REQUIRE((unsigned)type < sizeof types / sizeof *types &&
                (unsigned)interleave <= CU_TENSOR_MAP_INTERLEAVE_32B &&
                (unsigned)swizzle <= CU_TENSOR_MAP_SWIZZLE_128B &&
                (unsigned)promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B &&
                (unsigned)fill <= CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA,
            refuse("sm_90 has no such type, interleave, swizzle, promotion or fill"));
    REQUIRE(dimensions <= CT_SIM_MOST_DIMENSIONS && dimensions >= (interleave ? 3 : 1),
            refuse("it must have 1 to 5 dimensions, and 3 or more if it is interleaved"));
    const unsigned alignment =
        interleave == CU_TENSOR_MAP_INTERLEAVE_32B ? 2 * ALIGNMENT : ALIGNMENT;
    REQUIRE((uintptr_t)address % alignment == 0, refuse("the address must be a multiple of 16"));
    REQUIRE(!fill || type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
            refuse("an integer has no NaN to fill with"));
    ct_sim_tensor_map map = {.mark = CT_SIM_TENSOR_MAP_MARK,
                             .address = (uintptr_t)address,
                             .dimensions = (uint8_t)dimensions,
                             .element_bytes = types[type].bytes,
                             .swizzle = (uint8_t)(swizzle ? ALIGNMENT << swizzle : 0),
                             .flushes = type == CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ ||
                                        type == CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
                             .fills_with_nan = fill,
                             .is_tf32 = type >= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
                             .is_interleaved = interleave};
    snprintf(map.type, sizeof map.type, "%s", types[type].name);
    TRY(take_shape(&map, sizes, strides, box, steps, alignment));
    memset((void *)result, 0, CT_SIM_TENSOR_MAP_BYTES);
    memcpy((void *)result, &map, sizeof map);
    return CUDA_SUCCESS;
}

CUresult cuTensorMapReplaceAddress(CUtensorMap *map, void *address)
{
    ENTER_DRIVER();
    REQUIRE(map && address && (uintptr_t)address % ALIGNMENT == 0,
            refuse("the address must be a multiple of 16"));
    memcpy((char *)map + offsetof(ct_sim_tensor_map, address), (const void *)&address,
           sizeof address);
    return CUDA_SUCCESS;
}
