/* As vocabulary.c, for what sm_90 added. The reader has made `.shared::cluster` into `.shared`, and
 * the scope `.cluster` into `.cta`. */
#include "sim/decoder/hopper.h"
#include "sim/instructions/pattern.h"

#define TENSOR "tensor 1d|2d|3d|4d|5d tile? "
#define COLUMNS "tensor 3d|4d|5d "
#define ON_MBARRIER " mbarrier::complete_tx::bytes "
#define HINT " L2::cache_hint?"
#define OPERATION " add|min|max|inc|dec|and|or|xor "

static const struct {
    const char *pattern;
    ct_sim_lowering *lower;
} words[] = {
    {"mbarrier arrive|arrive_drop expect_tx? release|relaxed? cta? shared? b64",
     ct_sim_lower_mbarrier},
    {"mbarrier expect_tx|complete_tx relaxed? cta? shared? b64", ct_sim_lower_mbarrier},
    {"mbarrier test_wait|try_wait parity? relaxed cta shared? b64", ct_sim_lower_mbarrier},

    {"cp async bulk shared global" ON_MBARRIER "multicast::cluster?" HINT, ct_sim_lower_bulk_copy},
    {"cp async bulk shared shared mbarrier::complete_tx::bytes", ct_sim_lower_bulk_copy},
    {"cp async bulk global shared bulk_group" HINT, ct_sim_lower_bulk_copy},
    {"cp async bulk " TENSOR "shared global" ON_MBARRIER "multicast::cluster?" HINT,
     ct_sim_lower_bulk_copy},
    {"cp async bulk " TENSOR "global shared bulk_group" HINT, ct_sim_lower_bulk_copy},
    {"cp async bulk " COLUMNS "im2col shared global" ON_MBARRIER "multicast::cluster?" HINT,
     ct_sim_lower_bulk_copy},
    {"cp async bulk " COLUMNS "im2col_no_offs global shared bulk_group" HINT,
     ct_sim_lower_bulk_copy},
    {"cp reduce async bulk " COLUMNS "im2col_no_offs global shared" OPERATION "bulk_group" HINT,
     ct_sim_lower_bulk_copy},
    {"cp reduce async bulk shared shared" ON_MBARRIER
     "add|min|max|inc|dec|and|or|xor b32|u32|s32|u64",
     ct_sim_lower_bulk_copy},
    {"cp reduce async bulk global shared bulk_group" OPERATION
     "noftz? b32|b64|u32|s32|u64|s64|f32|f64|f16|bf16" HINT,
     ct_sim_lower_bulk_copy},
    {"cp reduce async bulk " TENSOR "global shared" OPERATION "bulk_group" HINT,
     ct_sim_lower_bulk_copy},
    {"cp async bulk commit_group", ct_sim_lower_bulk_group},
    {"cp async bulk wait_group read?", ct_sim_lower_bulk_group},
    {"st async weak? shared?" ON_MBARRIER "v2|v4? b32|u32|s32|f32|b64|u64|s64|f64",
     ct_sim_lower_send},
    {"red async relaxed cta shared?" ON_MBARRIER "add|min|max|inc|dec|and|or|xor b32|u32|s32|u64",
     ct_sim_lower_send},
    {"fence proxy async global|shared?", ct_sim_lower_proxy_fence},

    {"cp async bulk prefetch L2 global" HINT, ct_sim_lower_ignored},
    {"cp async bulk prefetch " TENSOR "L2 global" HINT, ct_sim_lower_ignored},
    {"cp async bulk prefetch " COLUMNS "im2col L2 global" HINT, ct_sim_lower_ignored},
    {"prefetch const|param? tensormap", ct_sim_lower_ignored},
    /* A kernel cannot change a map here, as tensormap.replace is lacking. */
    {"fence proxy tensormap::generic acquire|release cta|gpu|sys", ct_sim_lower_ignored},
    {"setmaxnreg inc|dec sync aligned u32", ct_sim_lower_register_count},

    {"wgmma fence|commit_group|wait_group sync aligned", ct_sim_lower_multiply_group},

    {"barrier cluster arrive release|relaxed? aligned?", ct_sim_lower_cluster_barrier},
    {"barrier cluster wait acquire? aligned?", ct_sim_lower_cluster_barrier},
    {"fence mbarrier_init|sync_restrict::shared::cta release cta", ct_sim_lower_cluster_fence},
    {"fence sync_restrict::shared::cluster acquire cta", ct_sim_lower_cluster_fence},
    {"mapa shared? u32|u64", ct_sim_lower_mapping},
    {"getctarank shared? u32|u64", ct_sim_lower_rank},
};

ct_sim_lowering *ct_sim_find_hopper_lowering(const ct_sim_opcode *opcode)
{
    for (size_t index = 0; index < sizeof words / sizeof *words; ++index)
        if (ct_sim_pattern_fits(words[index].pattern, opcode->plain))
            return words[index].lower;
    /* It has too many shapes for a pattern, so its lowering reads them. */
    return ct_sim_is(opcode->stem, "wgmma") && ct_sim_has_modifier(opcode, "mma_async")
               ? ct_sim_lower_multiply
               : NULL;
}
