/* Copies through tensor maps, and the maps that the driver refuses. */
#include "trial.h"

#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TYPE(name) CU_TENSOR_MAP_DATA_TYPE_##name

/* An element stride of 0 means 1. */
typedef struct {
    const char *name;
    int type;
    unsigned dimensions;
    cuuint64_t sizes[6], strides[5];
    cuuint32_t box[6], steps[6];
    int swizzle, fill, interleave, promotion;
    int corner[5];
    unsigned offset;
} tensor;

static CUresult encode(CUtensorMap *map, const tensor *what, CUdeviceptr address)
{
    cuuint32_t steps[6];
    for (size_t axis = 0; axis < COUNT(steps); ++axis)
        steps[axis] = what->steps[axis] ? what->steps[axis] : 1;
    return cuTensorMapEncodeTiled(
        map, (CUtensorMapDataType)what->type, what->dimensions, (void *)(uintptr_t)address,
        what->sizes, what->strides, what->box, steps, (CUtensorMapInterleave)what->interleave,
        (CUtensorMapSwizzle)what->swizzle, (CUtensorMapL2promotion)what->promotion,
        (CUtensorMapFloatOOBfill)what->fill);
}

static unsigned bytes_of(const tensor *what)
{
    static const unsigned sizes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
    unsigned bytes = sizes[what->type] * what->box[0];
    for (size_t axis = 1; axis < what->dimensions; ++axis)
        bytes *=
            what->steps[axis] ? (what->box[axis] - 1) / what->steps[axis] + 1 : what->box[axis];
    return bytes;
}

/* `way` is "load", "store" or a reduction. */
static void copy(const tensor *what, const char *way)
{
    const bool is_load = *way == 'l', is_reduction = !is_load && *way != 's';
    char body[1024], corner[100], *end = corner;
    for (size_t axis = 0; axis < what->dimensions; ++axis)
        end += sprintf(end, "%s%d", axis ? ", " : "", what->corner[axis]);
    if (is_load)
        sprintf(body,
                "prefetch.tensormap [%%map]; cp.async.bulk.prefetch.tensor.%ud.L2.global.tile "
                "[%%map, {%s}];"
                "@%%p mbarrier.arrive.expect_tx.shared::cta.b64 _, [%%bar], %u;"
                "@%%p cp.async.bulk.tensor.%ud.shared::cluster.global" ON_MBARRIER
                " [%%tile + %u], [%%map, {%s}], [%%bar]; $",
                what->dimensions, corner, bytes_of(what), what->dimensions, what->offset, corner);
    else
        sprintf(body,
                "@%%p cp.%sasync.bulk.tensor.%ud.global.shared::cta%s%s.tile.bulk_group [%%map, "
                "{%s}], [%%tile + %u]; $",
                is_reduction ? "reduce." : "", what->dimensions, is_reduction ? "." : "",
                is_reduction ? way : "", corner, what->offset);
    trial made = {.body = body};
    if (encode(&made.map, what, is_load ? in + TILE_BYTES : out))
        printf("%s is refused\n", what->name);
    else
        run(&made, is_load ? AWAIT : DRAIN, "%s, %s of type %d", way, what->name, what->type);
}

static const tensor shapes[] = {
    {"1d", TYPE(UINT32), 1, {1000}, {0}, {64}, .corner = {8}},
    {"1d past the end", TYPE(UINT8), 1, {1001}, {0}, {64}, .corner = {976}},
    {"2d", TYPE(UINT16), 2, {100, 50}, {208}, {24, 7}, .corner = {16, 3}, .offset = 128},
    {"2d past the end", TYPE(UINT16), 2, {99, 50}, {208}, {24, 7}, .corner = {88, 46}},
    {"2d outside", TYPE(UINT16), 2, {99, 50}, {208}, {24, 7}, .corner = {104, 4}},
    {"3d", TYPE(UINT64), 3, {9, 7, 5}, {80, 640}, {4, 3, 4}, .corner = {6, 5, 2}},
    {"4d", TYPE(FLOAT32), 4, {8, 5, 4, 3}, {640, 32, 160}, {4, 2, 3, 2}, .corner = {4, 1, 1, 0}},
    {"5d",
     TYPE(INT32),
     5,
     {6, 3, 4, 3, 5},
     {32, 96, 384, 1152},
     {8, 2, 2, 2, 3},
     .corner = {0, 2, 1, 0, 3}},
    {"swizzle 32", TYPE(FLOAT16), 2, {100, 50}, {208}, {16, 20}, .swizzle = 1, .corner = {88, 40}},
    {"swizzle 64", TYPE(FLOAT16), 2, {100, 50}, {208}, {32, 20}, .swizzle = 2, .corner = {8, 1}},
    {"swizzle 128", TYPE(FLOAT16), 2, {100, 50}, {208}, {64, 20}, .swizzle = 3, .corner = {48, 1}},
    {"swizzle 128 at 384",
     TYPE(FLOAT16),
     2,
     {100, 50},
     {208},
     {64, 20},
     .swizzle = 3,
     .offset = 384},
    {"swizzle 128 of short rows", TYPE(FLOAT16), 2, {100, 50}, {208}, {16, 20}, .swizzle = 3},
    {"swizzle 64 of short rows", TYPE(FLOAT16), 2, {100, 50}, {208}, {24, 20}, .swizzle = 2},
    {"element strides",
     TYPE(UINT32),
     3,
     {8, 20, 9},
     {32, 640},
     {4, 7, 4},
     {1, 3, 2},
     .corner = {4, 15, 1}},
};

void try_tensors(void)
{
    for (size_t index = 0; index < COUNT(shapes); ++index) {
        copy(&shapes[index], "load");
        copy(&shapes[index], "store");
    }
    for (int type = TYPE(UINT8); type <= TYPE(TFLOAT32_FTZ); ++type) {
        tensor what = {
            "every type",       type, 2, {63, 60}, {512}, {64, 64}, .fill = type >= TYPE(FLOAT16),
            .corner = {-16, -1}};
        copy(&what, "load");
        what.corner[0] = what.corner[1] = 0;
        copy(&what, "store");
        if (type >= TYPE(UINT32) && type != TYPE(INT64))
            copy(&what, "add");
        if (type == TYPE(INT32) || type == TYPE(INT64) || type == TYPE(FLOAT16) ||
            type == TYPE(BFLOAT16))
            copy(&what, "min");
        static const char *const others[] = {"max", "inc", "dec", "and", "or", "xor"};
        for (size_t index = 0; type == TYPE(UINT32) && index < COUNT(others); ++index)
            copy(&what, others[index]);
    }
}

void try_stop(int number)
{
    static const tensor stops[] = {
        {"a corner between chunks", TYPE(UINT32), 2, {64, 8}, {256}, {8, 2}, .corner = {1, 0}},
        {"a negative corner", TYPE(UINT32), 2, {64, 8}, {256}, {8, 2}, .corner = {0, -1}},
        {"a misaligned tile", TYPE(UINT32), 2, {64, 8}, {256}, {8, 2}, .offset = 64},
        {"a corner between chunks", TYPE(UINT32), 2, {64, 8}, {256}, {8, 2}, .corner = {1, 0}},
        {"no such reduction", TYPE(FLOAT32), 2, {64, 8}, {256}, {8, 2}, .offset = 0}};
    static const char *const ways[] = {"load", "store", "load", "store", "min"};
    copy(&stops[number], ways[number]);
}

void try_refusals(void)
{
    static const tensor maps[] = {
        {"a right map", 2, 2, {64, 8}, {256}, {8, 2}, .offset = 16},
        {"an address of 8", 2, 2, {64, 8}, {256}, {8, 2}, .offset = 8},
        {"no dimensions", 2, 0, {64, 8}, {256}, {8, 2}, .fill = 0},
        {"six dimensions",
         2,
         6,
         {4, 1, 1, 1, 1, 1},
         {16, 16, 16, 16, 16},
         {4, 1, 1, 1, 1, 1},
         .fill = 0},
        {"a size of 0", 2, 2, {64, 0}, {256}, {8, 2}, .fill = 0},
        {"a size of 2^32", 2, 2, {64, 1ULL << 32}, {256}, {8, 2}, .fill = 0},
        {"a size over 2^32", 2, 2, {64, (1ULL << 32) + 1}, {256}, {8, 2}, .fill = 0},
        {"a stride of 264", 2, 2, {64, 8}, {264}, {8, 2}, .fill = 0},
        {"a stride of 0", 2, 2, {64, 8}, {0}, {8, 2}, .fill = 0},
        {"rows that overlap", 2, 2, {64, 8}, {16}, {8, 2}, .fill = 0},
        {"a stride of 2^40", 2, 2, {64, 8}, {1ULL << 40}, {8, 2}, .fill = 0},
        {"a box of 0", 2, 2, {64, 8}, {256}, {8, 0}, .fill = 0},
        {"a box of 257", 2, 2, {64, 8}, {256}, {8, 257}, .fill = 0},
        {"a box larger than the tensor", 2, 2, {64, 8}, {256}, {128, 16}, .fill = 0},
        {"a box of 227 KB", 2, 2, {256, 256}, {1024}, {256, 227}, .fill = 0},
        {"a box of 228 KB", 2, 2, {256, 256}, {1024}, {256, 228}, .fill = 0},
        {"a box of 229 KB", 2, 2, {256, 256}, {1024}, {256, 229}, .fill = 0},
        {"a row of 24 bytes", 2, 2, {64, 8}, {256}, {6, 2}, .fill = 0},
        {"an element stride of 9", 2, 2, {64, 8}, {256}, {8, 2}, {1, 9}, .fill = 0},
        {"a row wider than its swizzle", 2, 2, {64, 8}, {256}, {12, 2}, .swizzle = 1},
        {"a swizzle of sm_100", 2, 2, {64, 8}, {256}, {8, 2}, .swizzle = 4},
        {"a type of sm_100", 13, 2, {128, 8}, {256}, {128, 2}, .fill = 0},
        {"no such type", 99, 2, {64, 8}, {256}, {8, 2}, .fill = 0},
        {"no such promotion", 2, 2, {64, 8}, {256}, {8, 2}, .promotion = 4},
        {"NaN for an integer", 2, 2, {64, 8}, {256}, {8, 2}, .fill = 1},
        {"interleaved in 2d", 2, 2, {64, 8}, {256}, {8, 2}, .interleave = 1},
        {"interleaved in 3d", 2, 3, {4, 8, 8}, {16, 128}, {4, 2, 2}, .interleave = 1},
    };
    for (size_t index = 0; index < COUNT(maps); ++index) {
        CUtensorMap map;
        printf("%s: %d\n", maps[index].name, encode(&map, &maps[index], in + maps[index].offset));
    }
}
