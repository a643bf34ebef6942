/* Lowers mbarrier, which cuda::barrier and cuda::pipeline use, to atomics on its 64 bits.
 * asynchronous.h has their layout. */
#include "sim/decoder/accesses.h"
#include "sim/decoder/hopper.h"

#define WORD CT_SIM_TYPE('b', 32)
#define STATE CT_SIM_TYPE('b', 64)

/* `counts` has the arrivals in its low word, and the bytes to expect in its high one. */
static uint64_t arrive(uint64_t old, uint64_t counts, uint64_t dropped, bool is_shared)
{
    (void)is_shared;
    return ct_sim_count_on_mbarrier(old, (uint32_t)counts, (uint32_t)dropped,
                                    (int32_t)(counts >> 32));
}

static ct_sim_value count_at(ct_sim_decoder *decoder, size_t operand)
{
    ct_sim_value count = ct_sim_literal(decoder, 1);
    if (operand < decoder->statement->operand_count)
        count.of[0] = ct_sim_source_at(decoder, operand, WORD).of[0];
    return count;
}

/* Gives the machine its chance to complete bulk copies, which only sm_90 has. */
static void emit_notice(ct_sim_decoder *decoder, ct_sim_async_kind kind, size_t place,
                        ct_sim_value awaited)
{
    if (decoder->module->architecture < CT_SIM_HOPPER)
        return;
    const ct_sim_value address =
        ct_sim_whole_address(decoder, place, decoder->statement->opcode->space);
    ct_sim_emit_async(decoder, kind, (uint32_t[]){address.of[0], address.of[1], awaited.of[0]}, 0,
                      3);
}

static void emit_arrival(ct_sim_decoder *decoder, size_t place, ct_sim_value state,
                         ct_sim_value counts, bool releases)
{
    const ct_sim_value dropped =
        ct_sim_has(decoder, "arrive_drop") ? counts : ct_sim_literal(decoder, 0);
    ct_sim_site *site =
        &ct_sim_emit_atomic(decoder, place, arrive, 8, (ct_sim_value[]){state, counts, dropped})
             ->site;
    site->scope = CT_SIM_BLOCK_SCOPE;
    site->releases = releases;
    site->is_arrival = true;
}

static void lower_arrival(ct_sim_decoder *decoder)
{
    ct_sim_value counts = count_at(decoder, 2);
    if (ct_sim_has(decoder, "expect_tx"))
        counts = (ct_sim_value){{ct_sim_literal(decoder, 1).of[0], counts.of[0]}};
    emit_notice(decoder, CT_SIM_BEFORE_ARRIVAL, 1, counts);
    emit_arrival(decoder, 1, ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), STATE),
                 counts, !ct_sim_has(decoder, "relaxed"));
}

static void lower_transaction(ct_sim_decoder *decoder)
{
    ct_sim_value bytes = ct_sim_source_at(decoder, 1, WORD);
    if (ct_sim_has(decoder, "complete_tx"))
        bytes = CT_SIM_COMPUTED(decoder, "neg.s32", bytes);
    emit_arrival(decoder, 0, ct_sim_new_value(decoder),
                 (ct_sim_value){{ct_sim_literal(decoder, 0).of[0], bytes.of[0]}}, false);
}

static void lower_test(ct_sim_decoder *decoder)
{
    const ct_sim_value awaited =
        ct_sim_has(decoder, "parity")
            ? CT_SIM_COMPUTED(decoder, "shl.b32", ct_sim_source_at(decoder, 2, WORD),
                              ct_sim_literal(decoder, 31))
            : (ct_sim_value){{ct_sim_source_at(decoder, 2, STATE).of[1]}};
    emit_notice(decoder, CT_SIM_BEFORE_TEST, 1, awaited);
    const ct_sim_value state = ct_sim_new_value(decoder), address = ct_sim_address(decoder, 1);
    ct_sim_site *site = &ct_sim_emit_access(decoder, CT_SIM_LOAD, address,
                                            ct_sim_operand_at(decoder, 1)->offset, state.of, 8, 8)
                             ->site;
    site->scope = CT_SIM_BLOCK_SCOPE;
    site->acquires = !ct_sim_has(decoder, "relaxed");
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
                     ct_sim_literal(decoder, ct_sim_has(decoder, "noinc")), true);
    } else if (ct_sim_has(decoder, "init")) {
        const ct_sim_value state = CT_SIM_COMPUTED(decoder, "mul.wide.u32", count_at(decoder, 1),
                                                   ct_sim_literal(decoder, CT_SIM_COUNT_MASK + 2));
        ct_sim_emit_access(decoder, CT_SIM_STORE, ct_sim_address(decoder, 0),
                           ct_sim_operand_at(decoder, 0)->offset, state.of, 8, 8);
    } else if (ct_sim_has(decoder, "pending_count")) {
        const ct_sim_value sources[] = {ct_sim_source_at(decoder, 1, STATE),
                                        ct_sim_literal(decoder, CT_SIM_COUNT_MASK)};
        ct_sim_emit_into(decoder, "and.b32",
                         ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), WORD), sources,
                         2);
    } else if (ct_sim_has(decoder, "test_wait") || ct_sim_has(decoder, "try_wait")) {
        lower_test(decoder);
        /* How long it may sleep. */
        if (ct_sim_has(decoder, "try_wait"))
            ct_sim_ignore_operand(decoder, 3);
    } else if (ct_sim_has(decoder, "inval")) {
        ct_sim_ignore_operand(decoder, 0);
    } else if (ct_sim_has(decoder, "arrive") || ct_sim_has(decoder, "arrive_drop")) {
        lower_arrival(decoder);
    } else {
        lower_transaction(decoder);
    }
}
