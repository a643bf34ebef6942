/* The instructions that touch memory, other threads or the flow of control. Each line has a pattern
 * of instructions/pattern.h. An opcode that fits none only computes, or else is lacking. */
#include "sim/decoder/vocabulary.h"

#include "sim/decoder/hopper.h"
#include "sim/instructions/pattern.h"

#define DATA "v2|v4? b8|u8|s8|b16|u16|s16|b32|u32|s32|f32|b64|u64|s64|f64|b128"
#define SCOPE "cta|gpu|sys"
#define STORE_HINTS                                                                         \
    "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate? " \
    "L2::cache_hint?"
#define LOAD_HINTS STORE_HINTS " L2::64B|L2::128B|L2::256B?"
#define ATOMIC "relaxed|acquire|release|acq_rel? cta|gpu|sys? global|shared? "
#define REDUCTION "relaxed|release? cta|gpu|sys? global|shared? "
#define FLOAT_SUM "add v2|v4? f32|f64|f16|f16x2|bf16|bf16x2 noftz? L2::cache_hint?"
#define SHAPE "m16n16k16|m8n32k16|m32n8k16|m16n16k8|m8n8k4|m8n8k32|m8n8k128"
#define FRAGMENT "sync aligned row|col " SHAPE " global|shared? "

static const struct {
    const char *pattern;
    ct_sim_lowering *lower;
} words[] = {
    {"ld global|shared|local|const|param? weak|volatile? " DATA " nc? ca|cg|cs|lu|cv? " LOAD_HINTS,
     ct_sim_lower_load},
    {"ld relaxed|acquire " SCOPE " global|shared? " DATA " mmio? " LOAD_HINTS, ct_sim_lower_load},
    {"ldu global? " DATA, ct_sim_lower_load},
    {"st global|shared|local|param? weak|volatile? " DATA " wb|cg|cs|wt? " STORE_HINTS,
     ct_sim_lower_store},
    {"st relaxed|release " SCOPE " global|shared? " DATA " mmio? " STORE_HINTS, ct_sim_lower_store},
    {"atom " ATOMIC "and|or|xor|exch|cas b16|b32|b64 L2::cache_hint?", ct_sim_lower_atomic},
    {"atom " ATOMIC "exch|cas b128", ct_sim_lower_atomic},
    {"atom " ATOMIC "add|min|max|inc|dec u32|s32|u64|s64 L2::cache_hint?", ct_sim_lower_atomic},
    {"atom " ATOMIC FLOAT_SUM, ct_sim_lower_atomic},
    {"red " REDUCTION "and|or|xor b32|b64 L2::cache_hint?", ct_sim_lower_atomic},
    {"red " REDUCTION "add|min|max|inc|dec u32|s32|u64|s64 L2::cache_hint?", ct_sim_lower_atomic},
    {"red " REDUCTION FLOAT_SUM, ct_sim_lower_atomic},
    {"membar cta|gl|sys", ct_sim_lower_fence},
    {"fence sc|acq_rel|acquire|release? " SCOPE, ct_sim_lower_fence},
    {"cvta to? global|shared|local|const|param u64", ct_sim_lower_conversion},
    {"isspacep global|shared|local|const|param", ct_sim_lower_space_test},
    {"discard global? L2", ct_sim_lower_discard},
    {"alloca u64", ct_sim_lower_stack_move},
    {"stacksave u64", ct_sim_lower_stack_move},
    {"stackrestore u64", ct_sim_lower_stack_move},
    {"applypriority global? L2::evict_normal", ct_sim_lower_hint},
    {"pmevent mask?", ct_sim_lower_hint},
    {"cp async ca|cg shared global L2::cache_hint? L2::64B|L2::128B|L2::256B?", ct_sim_lower_copy},
    {"cp async commit_group|wait_group|wait_all", ct_sim_lower_copy_group},
    {"prefetch global|local? L1|L2|L2::evict_last|L2::evict_normal", ct_sim_lower_hint},
    {"prefetchu L1", ct_sim_lower_hint},
    {"createpolicy fractional b64 "
     "L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged? "
     "L2::evict_first|L2::evict_unchanged?",
     ct_sim_lower_hint},
    {"griddepcontrol launch_dependents|wait", ct_sim_lower_dependency},

    {"shfl sync up|down|bfly|idx b32", ct_sim_lower_shuffle},
    {"vote sync all|any|uni pred", ct_sim_lower_vote},
    {"vote sync ballot b32", ct_sim_lower_vote},
    {"match any|all sync b32|b64", ct_sim_lower_match},
    {"redux sync add|min|max u32|s32", ct_sim_lower_reduction},
    {"redux sync and|or|xor b32", ct_sim_lower_reduction},
    {"elect sync", ct_sim_lower_election},
    {"activemask b32", ct_sim_lower_active_mask},
    {"bar warp sync", ct_sim_lower_warp_barrier},
    {"bar cta? sync|arrive", ct_sim_lower_barrier},
    {"bar cta? red popc|and|or u32|pred", ct_sim_lower_barrier},
    {"barrier cta? sync|arrive aligned?", ct_sim_lower_barrier},
    {"barrier cta? red popc|and|or aligned? u32|pred", ct_sim_lower_barrier},
    {"mbarrier init|inval shared? b64", ct_sim_lower_mbarrier},
    {"mbarrier arrive|arrive_drop noComplete? release? cta? shared? b64", ct_sim_lower_mbarrier},
    {"mbarrier test_wait|try_wait parity? acquire? cta? shared? b64", ct_sim_lower_mbarrier},
    {"mbarrier pending_count b64", ct_sim_lower_mbarrier},
    {"cp async mbarrier arrive noinc? shared? b64", ct_sim_lower_mbarrier},

    {"ldmatrix sync aligned m8n8 x1|x2|x4 trans? shared? b16", ct_sim_lower_tile},
    {"stmatrix sync aligned m8n8 x1|x2|x4 trans? shared? b16", ct_sim_lower_tile},
    {"wmma load a|b " FRAGMENT "f16|bf16|tf32|f64|s8|u8|s4|u4|b1", ct_sim_lower_fragment},
    {"wmma load c " FRAGMENT "f16|f32|f64|s32", ct_sim_lower_fragment},
    {"wmma store d " FRAGMENT "f16|f32|f64|s32", ct_sim_lower_fragment},

    {"bra uni?", ct_sim_lower_branch},
    {"brx idx uni?", ct_sim_lower_jump_table},
    {"call uni?", ct_sim_lower_call},
    {"ret uni?", ct_sim_lower_end},
    {"exit", ct_sim_lower_end},
    {"trap", ct_sim_lower_end},
    {"brkpt", ct_sim_lower_end},
    {"nanosleep u32", ct_sim_lower_sleep},
};

const char *ct_sim_pattern_at(size_t index)
{
    return index < sizeof words / sizeof *words ? words[index].pattern : NULL;
}

static ct_sim_lowering *find_lowering(const ct_sim_opcode *opcode)
{
    for (size_t index = 0; index < sizeof words / sizeof *words; ++index)
        if (ct_sim_pattern_fits(words[index].pattern, opcode->plain))
            return words[index].lower;
    ct_sim_lowering *lower = ct_sim_find_hopper_lowering(opcode);
    return lower ? lower : ct_sim_lower_computation;
}

ct_sim_lowering *ct_sim_lowering_of(const ct_sim_opcode *opcode)
{
    static CT_SIM_LIST(ct_sim_lowering *) known;
    while (known.count <= opcode->number)
        (void)CT_SIM_ADD(known);
    if (!known.items[opcode->number])
        known.items[opcode->number] = find_lowering(opcode);
    return known.items[opcode->number];
}
