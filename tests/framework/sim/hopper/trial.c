#include "trial.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

CUdeviceptr in, out;

static const char opening[] =
    ".version 8.4\n.target sm_90a\n.address_size 64\n"
    ".extern .shared .align 1024 .b8 tile[];\n"
    ".visible .entry trial(.param .u64 in, .param .u64 out, .param .align 64 .b8 map[128]) "
    ".maxntid 128 .minnctapersm 1 {\n"
    ".reg .pred %p, %q; .reg .b16 %h; .reg .b32 %tile, %bar, %t, %i, %rank, %a, %b, %r<132>;\n"
    ".reg .b64 %in, %out, %map, %x, %y, %z;\n"
    "ld.param.u64 %in, [in]; ld.param.u64 %out, [out]; mov.u64 %map, map; cvta.param.u64 %map, "
    "%map;\n"
    "mov.u32 %tile, tile; add.u32 %bar, %tile, 32768; mov.u32 %t, %tid.x; setp.eq.u32 %p, %t, 0;\n"
    "mov.u32 %rank, %cluster_ctarank; shl.b32 %i, %t, 4;\n"
    "FILL: cvt.u64.u32 %x, %i; add.u64 %x, %x, %in; ld.global.v2.b64 {%y, %z}, [%x];\n"
    "add.u32 %a, %tile, %i; st.shared.v2.b64 [%a], {%y, %z};\n"
    "add.u32 %i, %i, 2048; setp.lt.u32 %q, %i, 32768; @%q bra FILL;\n"
    "@%p mbarrier.init.shared::cta.b64 [%bar], 1; fence.proxy.async;\n"
    "barrier.cluster.arrive; barrier.cluster.wait;\n";

static const char closing[] =
    "\nbarrier.cluster.arrive.release.aligned; barrier.cluster.wait.acquire.aligned;\n"
    "mov.u32 %a, %ctaid.x; mov.u32 %b, %ctaid.y; mov.u32 %i, %nctaid.x; mad.lo.u32 %a, %b, %i, "
    "%a;\n"
    "mad.wide.u32 %out, %a, 32768, %out; shl.b32 %i, %t, 4;\n"
    "SHOW: add.u32 %a, %tile, %i; ld.shared.v2.b64 {%y, %z}, [%a];\n"
    "cvt.u64.u32 %x, %i; add.u64 %x, %x, %out; st.global.v2.b64 [%x + 32768], {%y, %z};\n"
    "add.u32 %i, %i, 2048; setp.lt.u32 %q, %i, 32768; @%q bra SHOW; ret; }\n";

static void fill(unsigned char *bytes, filling how, uint64_t *state)
{
    const int bits = how.bits ? how.bits : 32, point = bits - 1 - how.exponent_bits;
    for (size_t at = 0; at < TILE_BYTES; at += (size_t)bits / 8) {
        *state = *state * 6364136223846793005U + 1442695040888963407U;
        uint32_t value = (uint32_t)(*state >> 32);
        if (how.spread) {
            const uint32_t mask = (1U << how.exponent_bits) - 1, spread = (uint32_t)how.spread;
            const uint32_t exponent =
                mask / 2 - spread + (uint32_t)(*state >> 16 & 0xffff) % (2 * spread + 1);
            value = (value & ~(mask << point)) | exponent << point;
        }
        memcpy(bytes + at, &value, (size_t)bits / 8);
    }
}

static CUresult launch(const trial *what, const char *ptx, const unsigned grid[2])
{
    CUmodule module;
    CUfunction function;
    CUlaunchAttribute cluster = {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
    cluster.value.clusterDim.x = what->cluster[0];
    cluster.value.clusterDim.y = what->cluster[1];
    cluster.value.clusterDim.z = 1;
    const CUlaunchConfig config = {grid[0], grid[1],         1,    128,      1,
                                   1,       TILE_BYTES + 16, NULL, &cluster, what->cluster[0] != 0};
    CUresult result = cuModuleLoadData(&module, ptx);
    if (result)
        return result;
    cuModuleGetFunction(&function, module, "trial");
    result = cuLaunchKernelEx(&config, function, (void *[]){&in, &out, (void *)&what->map}, NULL);
    result = result ? result : cuCtxSynchronize();
    cuModuleUnload(module);
    return result;
}

void run(const trial *what, const char *word, const char *name, ...)
{
    static char ptx[32768];
    static unsigned char data[(1 + MOST_BLOCKS) * TILE_BYTES];
    char *end = ptx + sprintf(ptx, "%s", opening);
    for (const char *at = what->body; *at; ++at)
        end += *at == '$' ? sprintf(end, "%s", word) : sprintf(end, "%c", *at);
    sprintf(end, "%s", closing);
    uint64_t state = 1, hash = 0;
    fill(data, what->fillings[0], &state);
    fill(data + TILE_BYTES, what->fillings[1], &state);
    cuMemcpyHtoD(in, data, 2 * (size_t)TILE_BYTES);
    cuMemcpyHtoD(out, data + TILE_BYTES, TILE_BYTES);
    const unsigned grid[] = {what->cluster[0] ? 2 : 1, what->cluster[0] ? 2 : 1};
    const size_t bytes = (1 + (size_t)grid[0] * grid[1]) * TILE_BYTES;
    const CUresult result = launch(what, ptx, grid);
    cuMemcpyDtoH(data, out, bytes);
    for (size_t at = 0; !result && at < bytes; ++at)
        hash = (hash ^ data[at]) * 1099511628211U;
    va_list arguments;
    va_start(arguments, name);
    vprintf(name, arguments);
    va_end(arguments);
    if (result)
        printf(": error %d\n", result);
    else
        printf(": %016llx\n", (unsigned long long)hash);
    fflush(stdout);
}

/* Chips differ in these, so they are kept apart from the other answers. */
static void show_occupancy(void)
{
    CUmodule module;
    CUfunction function;
    cuModuleLoadData(&module, ".version 8.4\n.target sm_90\n.address_size 64\n"
                              ".visible .entry empty() { ret; }");
    cuModuleGetFunction(&function, module, "empty");
    static const unsigned sizes[] = {1, 2, 3, 4, 6, 8, 9};
    for (unsigned threads = 1024; threads >= 128; threads /= 8) {
        CUlaunchAttribute cluster = {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
        CUlaunchConfig config = {72, 1, 1, threads, 1, 1, 0, NULL, &cluster, 0};
        int answer = 0;
        cuOccupancyMaxPotentialClusterSize(&answer, function, &config);
        printf("up to %d:", answer);
        config.numAttrs = cluster.value.clusterDim.y = cluster.value.clusterDim.z = 1;
        for (size_t index = 0; index < sizeof sizes / sizeof *sizes; ++index) {
            cluster.value.clusterDim.x = sizes[index];
            const CUresult result = cuOccupancyMaxActiveClusters(&answer, function, &config);
            printf(result ? " error %d" : " %d", result ? (int)result : answer);
        }
        puts("");
    }
}

int main(int count, char **words)
{
    CUcontext context;
    if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
        cuMemAlloc(&in, 2 * (size_t)TILE_BYTES) ||
        cuMemAlloc(&out, (1 + MOST_BLOCKS) * (size_t)TILE_BYTES))
        return 2;
    if (count > 1) {
        if (strcmp(words[1], "occupancy") == 0)
            show_occupancy();
        else
            try_stop((int)strtol(words[1], NULL, 10));
        return 0;
    }
    try_refusals();
    try_multiplies(false);
    try_copies();
    try_clusters();
    try_tensors();
    try_multiplies(true);
    try_columns();
    try_interleaves();
    return 0;
}
