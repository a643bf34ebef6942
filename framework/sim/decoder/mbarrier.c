/* Lowers mbarrier, which cuda::barrier and cuda::pipeline use, to atomics on its 64 bits. The low
 * word holds the arrivals still awaited; the high one, how many each phase has, and the phase. */
#include "sim/decoder/accesses.h"
#include "sim/decoder/lowerings.h"

#define WORD CT_SIM_TYPE('b', 32)
#define STATE CT_SIM_TYPE('b', 64)

static uint64_t arrive(uint64_t old, uint64_t count, uint64_t dropped, bool is_shared)
{
    (void)is_shared;
    const uint64_t state = old - count - (dropped << 32);
    return (uint32_t)state ? state : (state ^ CT_SIM_PHASE_BIT) | (state & ~CT_SIM_PHASE_BIT) >> 32;
}

static ct_sim_value count_at(ct_sim_decoder *decoder, size_t operand)
{
    ct_sim_value count = ct_sim_literal(decoder, 1);
    if (operand < decoder->statement->operand_count)
        count.of[0] = ct_sim_source_at(decoder, operand, WORD).of[0];
    return count;
}

static void emit_arrival(ct_sim_decoder *decoder, size_t place, ct_sim_value state,
                         ct_sim_value count)
{
    const ct_sim_value dropped =
        ct_sim_has(decoder, "arrive_drop") ? count : ct_sim_literal(decoder, 0);
    ct_sim_site *site =
        &ct_sim_emit_atomic(decoder, place, arrive, 8, (ct_sim_value[]){state, count, dropped})
             ->site;
    site->scope = CT_SIM_BLOCK_SCOPE;
    site->releases = site->is_arrival = true;
}

static void lower_test(ct_sim_decoder *decoder)
{
    const ct_sim_value state = ct_sim_new_value(decoder), address = ct_sim_address(decoder, 1);
    ct_sim_site *site = &ct_sim_emit_access(decoder, CT_SIM_LOAD, address,
                                            ct_sim_operand_at(decoder, 1)->offset, state.of, 8, 8)
                             ->site;
    site->scope = CT_SIM_BLOCK_SCOPE;
    site->acquires = true;
    const ct_sim_value awaited =
        ct_sim_has(decoder, "parity")
            ? CT_SIM_COMPUTED(decoder, "shl.b32", ct_sim_source_at(decoder, 2, WORD),
                              ct_sim_literal(decoder, 31))
            : (ct_sim_value){{ct_sim_source_at(decoder, 2, STATE).of[1]}};
    const ct_sim_value change = CT_SIM_COMPUTED(decoder, "xor.b32", awaited, {{state.of[1]}});
    ct_sim_emit_copy(decoder, ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), WORD),
                     CT_SIM_COMPUTED(decoder, "setp.lt.s32", change, ct_sim_literal(decoder, 0)),
                     1);
}

void ct_sim_lower_mbarrier(ct_sim_decoder *decoder)
{
    if (ct_sim_has(decoder, "async")) {
        /* Whoever waits on the barrier finds the data there, and nobody else is ordered after it.
         */
        ct_sim_emit(decoder, CT_SIM_AWAIT_COPIES, NULL, 0, 0)->detail = CT_SIM_BOUND_COPIES;
        emit_arrival(decoder, 0, ct_sim_new_value(decoder),
                     ct_sim_literal(decoder, ct_sim_has(decoder, "noinc")));
    } else if (ct_sim_has(decoder, "init")) {
        const uint32_t count = count_at(decoder, 1).of[0];
        ct_sim_emit_access(decoder, CT_SIM_STORE, ct_sim_address(decoder, 0),
                           ct_sim_operand_at(decoder, 0)->offset, (uint32_t[]){count, count}, 8, 8);
    } else if (ct_sim_has(decoder, "pending_count")) {
        const ct_sim_value state = ct_sim_source_at(decoder, 1, STATE);
        ct_sim_emit_copy(decoder, ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), WORD),
                         state, 1);
    } else if (ct_sim_has(decoder, "test_wait") || ct_sim_has(decoder, "try_wait")) {
        lower_test(decoder);
        /* How long it may sleep. */
        if (ct_sim_has(decoder, "try_wait"))
            ct_sim_ignore_operand(decoder, 3);
    } else if (ct_sim_has(decoder, "inval")) {
        ct_sim_ignore_operand(decoder, 0);
    } else {
        const ct_sim_value count = count_at(decoder, 2);
        emit_arrival(decoder, 1, ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), STATE),
                     count);
    }
}
