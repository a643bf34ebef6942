/* wgmma: each type with ordinary, wide and arbitrary values; each layout; and each width. */
#include "trial.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *types;
    int depth;
    filling factors, sums;
} product;

typedef struct {
    unsigned columns, swizzle, start, base;
    bool is_from_registers, is_transposed[2], is_negated[2], drops_sums, is_sparse;
    unsigned selector;
} layout;

static char *put_descriptor(char *end, const char *name, const layout *how, unsigned start)
{
    const unsigned long long fields = 16ULL << 16 | 64ULL << 32 |
                                      (unsigned long long)how->base << 49 |
                                      (unsigned long long)how->swizzle << 62;
    return end + sprintf(end,
                         "add.u32 %%a, %%tile, %u; bfe.u32 %%a, %%a, 4, 14; cvt.u64.u32 %s, %%a; "
                         "or.b64 %s, %s, %#llx;",
                         start + how->start, name, name, name, fields);
}

/* Leaves random metadata in `%b`. A tf32 has only two of the six ways to choose two places. */
static char *put_metadata(char *end, const product *what)
{
    return end + sprintf(end,
                         "ld.global.v2.b32 {%%a, %%b}, [%%z + %d]; shr.u32 %%i, %%a, 1;"
                         "and.b32 %%i, %%i, %s; mul.lo.u32 %%i, %%i, 15;"
                         "and.b32 %%a, %%a, 0x11111111; mad.lo.u32 %%a, %%a, 10, 0x44444444;"
                         "lop3.b32 %%b, %%b, 0x55555555, 0x88888888, 0xea;"
                         "lop3.b32 %%b, %%i, %%b, %%a, 0xca;",
                         TILE_BYTES + 128, what->depth == 8 ? "0" : "0x11111111");
}

static void multiply(const product *what, const layout *how, const char *note)
{
    static char body[16384];
    const unsigned count = how->columns * (strncmp(what->types, "f16", 3) ? 2 : 1) / 4;
    char *end = body + sprintf(body, "mad.wide.u32 %%z, %%t, 256, %%in;");
    for (unsigned index = 0; index < count; ++index)
        end += sprintf(end, "ld.global.b32 %%r%u, [%%z + %u];", index, TILE_BYTES + index % 64 * 4);
    end += sprintf(end, "ld.global.v4.b32 {%%r128, %%r129, %%r130, %%r131}, [%%z];");
    end = put_descriptor(put_descriptor(end, "%x", how, 1024), "%y", how, 0);
    end = how->is_sparse ? put_metadata(end, what) : end;
    end += sprintf(end,
                   "setp.eq.u32 %%q, %d, 0; wgmma.fence.sync.aligned; "
                   "wgmma.mma_async%s.sync.aligned.m64n%uk%d.%s {",
                   how->drops_sums, how->is_sparse ? ".sp" : "", how->columns,
                   what->depth << how->is_sparse, what->types);
    for (unsigned index = 0; index < count; ++index)
        end += sprintf(end, "%s%%r%u", index ? ", " : "", index);
    end +=
        sprintf(end, "}, %s, %%y", how->is_from_registers ? "{%r128, %r129, %r130, %r131}" : "%x");
    if (how->is_sparse)
        end += sprintf(end, ", %%b, %u", how->selector);
    end += sprintf(end, ", %%q");
    if (what->factors.bits)
        end += sprintf(end, ", %d, %d", 1 - 2 * how->is_negated[0], 1 - 2 * how->is_negated[1]);
    for (int which = how->is_from_registers; what->depth == 16 && which < 2; ++which)
        end += sprintf(end, ", %d", how->is_transposed[which]);
    end += sprintf(end,
                   "; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; bar.sync 0;"
                   "mad.wide.u32 %%z, %%t, 256, %%out; mad.lo.u32 %%a, %%t, 256, %%tile;");
    for (unsigned index = 0; index < count; ++index)
        end += sprintf(end, "st.%s + %u], %%r%u;", index < 64 ? "global.b32 [%z" : "shared.b32 [%a",
                       index % 64 * 4, index);
    run(&(trial){body, {what->factors, what->sums}, .cluster = {0}}, "",
        "%swgmma n%u %s, %s, swizzle %u at %u, %d%d%d", how->is_sparse ? "sparse " : "",
        how->columns, what->types, note, how->swizzle, how->start, how->is_from_registers,
        how->is_transposed[0], how->is_transposed[1]);
}

#define F32      \
    {            \
        32, 8, 4 \
    }
#define F16      \
    {            \
        16, 5, 3 \
    }
#define FP8     \
    {           \
        8, 5, 2 \
    }

static const product products[] = {{"f32.bf16.bf16", 16, {16, 8, 4}, F32},
                                   {"f32.f16.f16", 16, F16, F32},
                                   {"f16.f16.f16", 16, F16, F16},
                                   {"f32.tf32.tf32", 8, F32, F32},
                                   {"f32.e4m3.e4m3", 32, {8, 4, 3}, F32},
                                   {"f32.e5m2.e5m2", 32, FP8, F32},
                                   {"f32.e4m3.e5m2", 32, FP8, F32},
                                   {"f16.e5m2.e4m3", 32, FP8, F16},
                                   {"f16.e4m3.e4m3", 32, {8, 4, 2}, F16},
                                   {"s32.s8.s8", 32, {0}, {0}},
                                   {"s32.u8.s8", 32, {0}, {0}},
                                   {"s32.s8.u8", 32, {0}, {0}},
                                   {"s32.u8.u8.satfinite", 32, {0}, {32, 8, 127}},
                                   {"s32.b1.b1.and.popc", 256, {0}, {0}}};

static void try_type(product what, bool is_sparse)
{
    const layout wide = {.columns = 128, .is_sparse = is_sparse};
    multiply(&what, &wide, "ordinary");
    multiply(&what,
             &(layout){.columns = 24,
                       .is_from_registers = true,
                       .is_negated = {true},
                       .is_sparse = is_sparse,
                       .selector = what.depth <= 16},
             "negated");
    multiply(
        &what,
        &(layout){
            .columns = 8, .drops_sums = true, .is_negated = {true, true}, .is_sparse = is_sparse},
        "fresh");
    if (!what.factors.bits)
        return;
    /* From the subnormals up to the largest. */
    what.factors.spread = (1 << (what.factors.exponent_bits - 1)) - 1;
    what.sums.spread = (1 << (what.sums.exponent_bits - 1)) - 1;
    multiply(&what, &wide, "wide");
    what.factors.spread = what.sums.spread = 0;
    multiply(&what, &wide, "any bits");
}

void try_multiplies(bool is_sparse)
{
    /* Single bits come last, and have no sparse form. */
    for (size_t index = 0; index < sizeof products / sizeof *products - is_sparse; ++index)
        try_type(products[index], is_sparse);
    for (unsigned way = 0; way < 4 * 4; ++way) {
        layout how = {.columns = 96,
                      .swizzle = way / 4,
                      .is_transposed = {way & 1, way & 2},
                      .is_sparse = is_sparse};
        multiply(&products[0], &how, "laid out");
        how.start = 32 + 384 * (way % 3);
        multiply(&products[0], &how, "moved");
        how.start = 384;
        how.base = 3;
        multiply(&products[0], &how, "with a base offset");
    }
    for (unsigned columns = 8; columns <= 256; columns += 8)
        multiply(&products[columns / 8 % 4],
                 &(layout){.columns = columns, .swizzle = 1, .is_sparse = is_sparse}, "each width");
}
