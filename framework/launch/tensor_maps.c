/* From ct_tiles to a tensor map, once its buffer has an address on the device. */
#include "backends/tensor_map.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "launch/launch.h"

enum { CHUNK = 16, MOST_BOX = 256, FIRST_WITH_MAPS = 90 };

/* Its CUtensorMapDataType. Only a reduction tells types of one size apart. */
static int data_type_of(const ct_type *type)
{
    enum { UINT8, UINT16, UINT32, INT32, UINT64, INT64, FLOAT16, FLOAT32, FLOAT64, BFLOAT16 };
    static const int own[] = {
        [CT_INT32] = INT32,       [CT_INT64] = INT64,   [CT_HALF] = FLOAT16,
        [CT_BFLOAT16] = BFLOAT16, [CT_FLOAT] = FLOAT32, [CT_DOUBLE] = FLOAT64};
    if (type->lane_count == 1 && own[type->lanes->scalar])
        return own[type->lanes->scalar];
    return type->size == 1   ? UINT8
           : type->size == 2 ? UINT16
           : type->size == 4 ? UINT32
           : type->size == 8 ? UINT64
                             : -1;
}

/* The driver would give only a number. NULL if there is nothing to say. */
static const char *fault_of(const ct_tensor_map *tiles, const ct_tensor *tensor)
{
    const ct_buffer *buffer = tiles->buffer;
    const size_t row_bytes = tensor->box[0] * buffer->type->size;
    if (tensor->type < 0)
        return "elements of 1, 2, 4 or 8 bytes";
    for (size_t axis = 0; axis < CT_MAX_RANK; ++axis) {
        if (axis < buffer->rank ? tiles->box[axis] - 1 >= MOST_BOX : tiles->box[axis] != 0)
            return "a box of 1 to 256 elements along each dimension of its buffer";
        if (axis && axis < buffer->rank && tensor->strides[axis] % CHUNK)
            return "strides that are multiples of 16 bytes: pad the rows with ct_strides";
    }
    if (!buffer->count || buffer->strides[buffer->rank - 1] != 1 ||
        (uintptr_t)tensor->address % CHUNK)
        return "a buffer that has elements, starts at a multiple of 16 bytes, and has a last "
               "stride of 1";
    if (tiles->swizzle && tiles->swizzle != 32 && tiles->swizzle != 64 && tiles->swizzle != 128)
        return "a swizzle of 0, 32, 64 or 128";
    if (row_bytes % CHUNK || (tiles->swizzle && row_bytes > tiles->swizzle))
        return "a box whose rows are a multiple of 16 bytes, and no wider than its swizzle";
    return NULL;
}

void *ct_launch_encode_map(const ct_launch_state *launch, const ct_argument_ *argument)
{
    const ct_tensor_map *tiles = argument->object;
    const ct_buffer *buffer = tiles->buffer;
    if (ct_on_gpu() && ct_backend_device()->architecture < FIRST_WITH_MAPS)
        ct_skip_unsupported("a tensor map needs compute capability 9.0");
    ct_tensor tensor = {.type = data_type_of(buffer->type),
                        .swizzle = tiles->swizzle ? __builtin_ctz(tiles->swizzle) - 4 : 0,
                        .rank = (uint32_t)buffer->rank,
                        .address = ct_storage_address(ct_storage_of(tiles->buffer), 0)};
    for (size_t axis = 0; axis < buffer->rank; ++axis) {
        const size_t own = buffer->rank - 1 - axis;
        tensor.sizes[axis] = buffer->shape[own];
        tensor.strides[axis] = buffer->strides[own] * buffer->type->size;
        tensor.box[axis] = tiles->box[own];
        tensor.steps[axis] = 1;
    }
    void *map = ct_own_memory(CT_TENSOR_MAP_BYTES, CT_TENSOR_MAP_BYTES);
    const char *fault = fault_of(tiles, &tensor);
    if (fault || !ct_backend_encode_map(map, &tensor))
        ct_misuse_at(launch->site, "the tensor map `%s` of %s needs %s", argument->name,
                     launch->name,
                     fault ? fault : "a box that fits in shared memory, and a backend with CUDA");
    return map;
}
