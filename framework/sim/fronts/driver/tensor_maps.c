/* Tensor maps, with the refusals of the real driver. */
#include "sim/fronts/driver/call.h"
#include "sim/machine/tensor_map.h"

#include <stdio.h>

enum {
    ALIGNMENT = 16,
    MOST_BOX = 256,
    MOST_PIXELS = 1024,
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

/* What both kinds of map are given. */
typedef struct {
    CUtensorMapDataType type;
    cuuint32_t dimensions;
    void *address;
    const cuuint64_t *sizes, *strides;
    const cuuint32_t *steps;
    CUtensorMapInterleave interleave;
    CUtensorMapSwizzle swizzle;
    CUtensorMapL2promotion promotion;
    CUtensorMapFloatOOBfill fill;
} tensor;

static CUresult take_shape(ct_sim_tensor_map *map, const tensor *given, unsigned alignment)
{
    for (size_t axis = 0; axis < map->dimensions; ++axis) {
        const uint64_t stride = axis ? given->strides[axis - 1] : 0;
        REQUIRE(given->sizes[axis] - 1 <= UINT32_MAX, refuse("each size must be from 1 to 2^32"));
        REQUIRE(given->steps[axis] - 1 < MOST_STEP,
                refuse("each element stride must be from 1 to 8"));
        REQUIRE(stride % alignment == 0 && !(stride >> STRIDE_BITS),
                refuse("each stride must be a multiple of 16 bytes, and below 2^40"));
        map->lasts[axis] = (uint32_t)(given->sizes[axis] - 1);
        map->steps[axis] = (uint8_t)given->steps[axis];
        if (axis)
            map->strides[axis - 1] = stride;
    }
    return CUDA_SUCCESS;
}

static CUresult take_tensor(ct_sim_tensor_map *map, const tensor *given)
{
    const CUtensorMapDataType type = given->type;
    REQUIRE(given->sizes && given->strides && given->steps, refuse("an argument is NULL"));
    REQUIRE((unsigned)type < sizeof types / sizeof *types &&
                (unsigned)given->interleave <= CU_TENSOR_MAP_INTERLEAVE_32B &&
                (unsigned)given->swizzle <= CU_TENSOR_MAP_SWIZZLE_128B &&
                (unsigned)given->promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B &&
                (unsigned)given->fill <= CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA,
            refuse("sm_90 has no such type, interleave, swizzle, promotion or fill"));
    REQUIRE(given->dimensions <= CT_SIM_MOST_DIMENSIONS &&
                given->dimensions >= (given->interleave || map->is_im2col ? 3 : 1),
            refuse("it must have 1 to 5 dimensions, and 3 or more if it is interleaved or for "
                   "im2col"));
    const unsigned alignment =
        given->interleave == CU_TENSOR_MAP_INTERLEAVE_32B ? 2 * ALIGNMENT : ALIGNMENT;
    REQUIRE((uintptr_t)given->address % alignment == 0,
            refuse("the address must be a multiple of 16"));
    REQUIRE(!given->fill || type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
            refuse("an integer has no NaN to fill with"));
    map->mark = CT_SIM_TENSOR_MAP_MARK;
    map->address = (uintptr_t)given->address;
    map->dimensions = (uint8_t)given->dimensions;
    map->element_bytes = types[type].bytes;
    map->swizzle = (uint8_t)(given->swizzle ? ALIGNMENT << given->swizzle : 0);
    map->flushes =
        type == CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ || type == CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ;
    map->fills_with_nan = given->fill;
    map->is_tf32 = type >= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32;
    map->interleave = (uint8_t)(given->interleave ? alignment : 0);
    snprintf(map->type, sizeof map->type, "%s", types[type].name);
    return take_shape(map, given, alignment);
}

static CUresult give(CUtensorMap *result, const ct_sim_tensor_map *map, uint64_t box_elements)
{
    const unsigned row_bytes = map->box[0] * map->element_bytes;
    REQUIRE(row_bytes % ALIGNMENT == 0, refuse("a row of the box must be a multiple of 16 bytes"));
    REQUIRE(map->interleave || !map->swizzle || row_bytes <= map->swizzle,
            refuse("a row of the box must be no wider than the swizzle"));
    REQUIRE(box_elements * map->element_bytes <= MOST_BOX_BYTES,
            refuse("the box must fit in shared memory"));
    memset((void *)result, 0, CT_SIM_TENSOR_MAP_BYTES);
    memcpy((void *)result, map, sizeof *map);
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
    REQUIRE(result && box, refuse("an argument is NULL"));
    ct_sim_tensor_map map = {0};
    TRY(take_tensor(&map, &(tensor){type, dimensions, address, sizes, strides, steps, interleave,
                                    swizzle, promotion, fill}));
    uint64_t elements = 1;
    for (size_t axis = 0; axis < dimensions; ++axis) {
        REQUIRE(box[axis] - 1 < MOST_BOX, refuse("each side of the box must be from 1 to 256"));
        map.box[axis] = (uint16_t)box[axis];
        elements *= box[axis] / steps[axis];
    }
    return give(result, &map, elements);
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap *result, CUtensorMapDataType type,
                                 cuuint32_t dimensions, void *address, const cuuint64_t *sizes,
                                 const cuuint64_t *strides, const int *lower, const int *upper,
                                 cuuint32_t channels, cuuint32_t pixels, const cuuint32_t *steps,
                                 CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                 CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill)
{
    ENTER_DRIVER();
    REQUIRE(result && lower && upper, refuse("an argument is NULL"));
    ct_sim_tensor_map map = {.box = {(uint16_t)channels, (uint16_t)pixels}, .is_im2col = true};
    TRY(take_tensor(&map, &(tensor){type, dimensions, address, sizes, strides, steps, interleave,
                                    swizzle, promotion, fill}));
    REQUIRE(channels - 1 < MOST_BOX && pixels - 1 < MOST_PIXELS,
            refuse("it must have 1 to 256 channels a pixel, and 1 to 1024 pixels"));
    const int reach = 1 << (ct_sim_corner_bits(&map) - 1);
    for (size_t axis = 1; axis + 1 < dimensions; ++axis) {
        const int low = lower[axis - 1], high = upper[axis - 1];
        REQUIRE(low >= -reach && low < reach && high >= -reach && high < reach,
                refuse("each corner must fit in 16, 8 or 5 bits, for 3, 4 or 5 dimensions"));
        REQUIRE(low <= (int64_t)map.lasts[axis] + high, refuse("the bounding box is empty"));
        map.lower[axis] = (int16_t)low;
        map.upper[axis] = (int16_t)high;
    }
    return give(result, &map, (uint64_t)channels * pixels);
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
