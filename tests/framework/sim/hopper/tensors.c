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
    /* For im2col, whose box is the channels and the pixels. */
    bool is_im2col;
    int lower[3], upper[3], shifts[3];
} tensor;

static CUresult encode(CUtensorMap *map, const tensor *what, CUdeviceptr address)
{
    cuuint32_t steps[6];
    for (size_t axis = 0; axis < COUNT(steps); ++axis)
        steps[axis] = what->steps[axis] ? what->steps[axis] : 1;
    if (what->is_im2col)
        return cuTensorMapEncodeIm2col(
            map, (CUtensorMapDataType)what->type, what->dimensions, (void *)(uintptr_t)address,
            what->sizes, what->strides, what->lower, what->upper, what->box[0], what->box[1], steps,
            (CUtensorMapInterleave)what->interleave, (CUtensorMapSwizzle)what->swizzle,
            (CUtensorMapL2promotion)what->promotion, (CUtensorMapFloatOOBfill)what->fill);
    return cuTensorMapEncodeTiled(
        map, (CUtensorMapDataType)what->type, what->dimensions, (void *)(uintptr_t)address,
        what->sizes, what->strides, what->box, steps, (CUtensorMapInterleave)what->interleave,
        (CUtensorMapSwizzle)what->swizzle, (CUtensorMapL2promotion)what->promotion,
        (CUtensorMapFloatOOBfill)what->fill);
}

static unsigned bytes_of(const tensor *what)
{
    static const unsigned sizes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
    unsigned bytes =
        what->interleave ? 16U * (unsigned)what->interleave : sizes[what->type] * what->box[0];
    if (what->is_im2col)
        return bytes * what->box[1];
    for (size_t axis = !what->interleave; axis < what->dimensions; ++axis)
        if (!what->interleave || axis + 2 != what->dimensions)
            bytes *=
                what->steps[axis] ? (what->box[axis] - 1) / what->steps[axis] + 1 : what->box[axis];
    return bytes;
}

static void list(char *text, const int *numbers, size_t count)
{
    for (size_t index = 0; index < count; ++index)
        text += sprintf(text, "%s%d", index ? ", " : "{", numbers[index]);
    sprintf(text, "}");
}

/* `way` is "load", "store" or a reduction. */
static void copy(const tensor *what, const char *way)
{
    const bool is_load = *way == 'l', is_reduction = !is_load && *way != 's';
    const char *mode = !what->is_im2col ? "tile" : is_load ? "im2col" : "im2col_no_offs";
    char body[1024], corner[100], shifts[100] = "";
    list(corner, what->corner, what->dimensions);
    if (what->is_im2col)
        list(shifts + sprintf(shifts, ", "), what->shifts, what->dimensions - 2);
    if (is_load)
        sprintf(body,
                "prefetch.tensormap [%%map]; cp.async.bulk.prefetch.tensor.%ud.L2.global.%s "
                "[%%map, %s]%s;"
                "@%%p mbarrier.arrive.expect_tx.shared::cta.b64 _, [%%bar], %u;"
                "@%%p cp.async.bulk.tensor.%ud.shared::cluster.global.%s" ON_MBARRIER
                " [%%tile + %u], [%%map, %s], [%%bar]%s; $",
                what->dimensions, mode, corner, shifts, bytes_of(what), what->dimensions, mode,
                what->offset, corner, shifts);
    else
        sprintf(body,
                "@%%p cp.%sasync.bulk.tensor.%ud.global.shared::cta%s%s.%s.bulk_group [%%map, "
                "%s], [%%tile + %u]; $",
                is_reduction ? "reduce." : "", what->dimensions, is_reduction ? "." : "",
                is_reduction ? way : "", mode, corner, what->offset);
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

static void try_maps(const tensor *maps, size_t count)
{
    for (const tensor *each = maps; each < maps + count; ++each) {
        CUtensorMap map;
        printf("%s: %d\n", each->name, encode(&map, each, in + each->offset));
    }
}

/* Images of 7, 7 x 5 and 5 x 4 x 3 pixels, with 20 channels. */
#define IMAGES_3D                 \
    TYPE(FLOAT32), 3, {20, 7, 4}, \
    {                             \
        80, 640                   \
    }
#define IMAGES_4D                    \
    TYPE(FLOAT32), 4, {20, 7, 5, 3}, \
    {                                \
        80, 640, 3200                \
    }
#define IMAGES_5D                       \
    TYPE(FLOAT32), 5, {20, 5, 4, 3, 2}, \
    {                                   \
        80, 400, 1600, 4800             \
    }
#define IM2COL .is_im2col = true

void try_columns(void)
{
    static const tensor plain[] = {
        {"im2col 3d", IMAGES_3D, {8, 16}, .corner = {4, 2, 1}, IM2COL},
        {"im2col 4d", IMAGES_4D, {16, 64}, .corner = {0, 3, 2, 0}, IM2COL},
        {"im2col 5d", IMAGES_5D, {4, 70}, .corner = {16, 1, 2, 1, 0}, IM2COL},
        {"im2col past the end", IMAGES_4D, {8, 100}, .corner = {16, 3, 2, 1}, IM2COL},
        {"im2col swizzled", IMAGES_4D, {16, 40}, .swizzle = 2, .corner = {4, 3, 2, 0}, IM2COL},
        {"im2col swizzled short rows", IMAGES_4D, {8, 40}, .swizzle = 3, IM2COL},
        {"im2col in a small box",
         IMAGES_4D,
         {8, 40},
         .corner = {0, 2, 1, 0},
         IM2COL,
         {1, 0},
         {-2, -1}},
        {"im2col with strides", IMAGES_4D, {8, 30}, {1, 2, 3, 1}, .corner = {0, 1, 1, 0}, IM2COL},
        {"im2col with a stride for images", IMAGES_3D, {8, 20}, {1, 1, 2}, IM2COL},
    };
    for (size_t index = 0; index < COUNT(plain); ++index) {
        copy(&plain[index], "load");
        copy(&plain[index], "store");
    }
    copy(&plain[1], "add");
    static const tensor padded[] = {
        {"im2col padded 3d", IMAGES_3D, {8, 24}, .corner = {0, -2, 0}, IM2COL, {-2}, {1}, {3}},
        {"im2col padded 4d",
         IMAGES_4D,
         {8, 90},
         .corner = {8, -1, -2, 0},
         IM2COL,
         {-1, -2},
         {-1, 0},
         {2, 1}},
        {"im2col padded 5d",
         IMAGES_5D,
         {8, 200},
         .corner = {0, 0, -1, 1, 0},
         IM2COL,
         {-1, -2, 0},
         {0, -1, 1},
         {1, 2, 1}},
        {"im2col padded with NaN and strides",
         IMAGES_4D,
         {8, 50},
         {1, 2, 2, 1},
         .fill = 1,
         .corner = {0, 2, -1, 0},
         IM2COL,
         {-1, -1},
         {-1, -1},
         {0, 2}},
        {"im2col before the first channel and image",
         IMAGES_3D,
         {8, 16},
         .corner = {-4, 2, -1},
         IM2COL},
        {"im2col with far offsets",
         IMAGES_4D,
         {8, 40},
         .corner = {0, -128, 0, 0},
         IM2COL,
         {-128, 0},
         {-128, 0},
         {130, 0}},
    };
    for (size_t index = 0; index < COUNT(padded); ++index)
        copy(&padded[index], "load");
    static const tensor maps[] = {
        {"im2col in 2d", 2, 2, {64, 8}, {256}, {8, 2}, IM2COL},
        {"no channels", IMAGES_3D, {0, 8}, IM2COL},
        {"6 channels", IMAGES_3D, {6, 8}, IM2COL},
        {"260 channels", IMAGES_3D, {260, 8}, IM2COL},
        {"no pixels", IMAGES_3D, {8, 0}, IM2COL},
        {"1024 pixels", IMAGES_3D, {8, 1024}, IM2COL},
        {"1025 pixels", IMAGES_3D, {8, 1025}, IM2COL},
        {"pixels of 228 KB", IMAGES_3D, {256, 228}, IM2COL},
        {"pixels of 229 KB", IMAGES_3D, {256, 229}, IM2COL},
        {"channels wider than their swizzle", IMAGES_3D, {12, 8}, .swizzle = 1, IM2COL},
        {"the widest corners in 3d", IMAGES_3D, {8, 8}, IM2COL, {-32768}, {32767}},
        {"too low a corner in 3d", IMAGES_3D, {8, 8}, IM2COL, {-32769}},
        {"too high a corner in 4d", IMAGES_4D, {8, 8}, IM2COL, {0}, {0, 128}},
        {"the widest corners in 5d", IMAGES_5D, {8, 8}, IM2COL, {-16, 0, -16}, {0, 15, 15}},
        {"too low a corner in 5d", IMAGES_5D, {8, 8}, IM2COL, {0, 0, -17}},
        {"a bounding box of one pixel", IMAGES_3D, {8, 8}, IM2COL, {3}, {-3}},
        {"an empty bounding box", IMAGES_3D, {8, 8}, IM2COL, {4}, {-3}},
        {"a bounding box with no height", IMAGES_4D, {8, 8}, IM2COL, {0, 0}, {0, -6}},
    };
    try_maps(maps, COUNT(maps));
}

/* Two images of 16 x 6 pixels, with 3 groups of channels. */
#define GROUPED                      \
    TYPE(FLOAT16), 4, {16, 6, 3, 2}, \
    {                                \
        512, 3072, 9216              \
    }

void try_interleaves(void)
{
    static const tensor maps[] = {
        {"interleaved", GROUPED, {8, 2, 2, 2}, .interleave = 1, .corner = {3, 1, 1, 0}},
        {"interleaved past the end",
         GROUPED,
         {8, 3, 1, 2},
         .interleave = 1,
         .corner = {11, 4, 2, 1}},
        {"interleaved past the groups",
         GROUPED,
         {8, 3, 1, 2},
         .fill = 1,
         .interleave = 1,
         .corner = {0, 0, 3, 0}},
        {"interleaved with strides", GROUPED, {8, 4, 2, 2}, {3, 2, 2, 2}, .interleave = 1},
        {"interleaved by 32",
         GROUPED,
         {16, 2, 2, 2},
         .swizzle = 1,
         .interleave = 2,
         .corner = {3, 1, 1, 0}},
        {"interleaved and swizzled", GROUPED, {24, 3, 1, 2}, .swizzle = 3, .interleave = 1},
        {"interleaved 3d",
         TYPE(UINT32),
         3,
         {20, 5, 4},
         {1024, 5120},
         {4, 2, 2},
         .interleave = 1,
         .corner = {1, 1, 1}},
        {"interleaved 5d",
         TYPE(UINT8),
         5,
         {12, 4, 3, 3, 2},
         {384, 1536, 4608, 13824},
         {16, 2, 2, 2, 2},
         .interleave = 2,
         .corner = {0, 1, 1, 1, 0}},
        {"interleaved im2col", GROUPED, {8, 120}, .interleave = 1, .corner = {2, 1, 1, 0}, IM2COL},
        {"interleaved im2col with strides",
         GROUPED,
         {16, 40},
         {2, 3, 1, 1},
         .swizzle = 1,
         .interleave = 2,
         .corner = {2, 1, 2, 0},
         IM2COL,
         {1, 0},
         {-1, -2},
         {1, 2}},
    };
    for (size_t index = 0; index < COUNT(maps); ++index) {
        copy(&maps[index], "load");
        copy(&maps[index], "store");
    }
}

void try_stop(int number)
{
    static const struct {
        const char *way;
        tensor what;
    } stops[] = {
        {"load",
         {"a corner between chunks", TYPE(UINT32), 2, {64, 8}, {256}, {8, 2}, .corner = {1, 0}}},
        {"store",
         {"a negative corner", TYPE(UINT32), 2, {64, 8}, {256}, {8, 2}, .corner = {0, -1}}},
        {"load", {"a misaligned tile", TYPE(UINT32), 2, {64, 8}, {256}, {8, 2}, .offset = 64}},
        {"store",
         {"a corner between chunks", TYPE(UINT32), 2, {64, 8}, {256}, {8, 2}, .corner = {1, 0}}},
        {"min", {"no such reduction", TYPE(FLOAT32), 2, {64, 8}, {256}, {8, 2}, .offset = 0}},
        {"load", {"im2col before its box", IMAGES_4D, {8, 40}, .corner = {0, -1, 0, 0}, IM2COL}},
        {"load", {"im2col after its box", IMAGES_4D, {8, 40}, .corner = {0, 0, 5, 0}, IM2COL}},
        {"load", {"im2col between chunks", IMAGES_4D, {8, 40}, .corner = {1, 0, 0, 0}, IM2COL}},
        {"store", {"im2col padded below", IMAGES_4D, {8, 40}, IM2COL, {-1, 0}}},
        {"store", {"im2col padded above", IMAGES_4D, {8, 40}, IM2COL, {0, 0}, {1, 0}}},
    };
    copy(&stops[number].what, stops[number].way);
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
    try_maps(maps, COUNT(maps));
}
