/* Lowers what threads do together: shuffles, votes, reductions and barriers. */
#include "sim/decoder/lowerings.h"

#define WORD CT_SIM_TYPE('b', 32)
#define PREDICATE CT_SIM_TYPE('p', 32)

static uint32_t word_at(ct_sim_decoder *decoder, size_t operand)
{
    return ct_sim_source_at(decoder, operand, WORD).of[0];
}

/* The first operand is a value, a predicate, or `value|predicate`; the last is the mask. */
static ct_sim_instruction *lower(ct_sim_decoder *decoder, ct_sim_exchange_kind kind,
                                 size_t mask_operand, const uint32_t operands[3])
{
    ct_sim_value results = ct_sim_new_value(decoder);
    const bool gives_predicate = ct_sim_has(decoder, "pred");
    results.of[gives_predicate] =
        ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), WORD).of[0];
    if (ct_sim_operand_at(decoder, 0)->length > 1)
        results.of[1] = ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 1), WORD).of[0];
    return ct_sim_emit_exchange(decoder, kind, results.of, word_at(decoder, mask_operand),
                                operands);
}

void ct_sim_lower_warp_barrier(ct_sim_decoder *decoder)
{
    ct_sim_emit_exchange(decoder, CT_SIM_SYNC_WARP, ct_sim_new_value(decoder).of,
                         word_at(decoder, 0), ct_sim_literal(decoder, 0).of);
}

void ct_sim_lower_shuffle(ct_sim_decoder *decoder)
{
    static const char *const modes[] = {"up", "down", "bfly", "idx", NULL};
    uint32_t operands[3];
    for (size_t index = 0; index < 3; ++index)
        operands[index] = word_at(decoder, index + 1);
    lower(decoder, CT_SIM_SHUFFLE_UP + ct_sim_which(decoder, modes), 4, operands);
}

/* Of up to 64 bits, with zeros for the other operands. */
static ct_sim_value lone_operand(ct_sim_decoder *decoder, ct_sim_type type)
{
    ct_sim_value operands = ct_sim_literal(decoder, 0);
    memcpy(operands.of, ct_sim_source_at(decoder, 1, type).of,
           ct_sim_rows_in(type) * sizeof *operands.of);
    return operands;
}

void ct_sim_lower_vote(ct_sim_decoder *decoder)
{
    static const char *const modes[] = {"all", "any", "uni", "ballot", NULL};
    lower(decoder, CT_SIM_VOTE_ALL + ct_sim_which(decoder, modes), 2,
          lone_operand(decoder, PREDICATE).of);
}

void ct_sim_lower_match(ct_sim_decoder *decoder)
{
    lower(decoder, ct_sim_has(decoder, "any") ? CT_SIM_MATCH_ANY : CT_SIM_MATCH_ALL, 2,
          lone_operand(decoder, decoder->statement->opcode->type).of);
}

void ct_sim_lower_reduction(ct_sim_decoder *decoder)
{
    static const char *const operations[] = {"add", "min", "max", "and", "or", "xor", NULL};
    static const char *const types[] = {"u32", "s32", "b32", NULL};
    ct_sim_atomic *combine = ct_sim_find_atomic(operations[ct_sim_which(decoder, operations)],
                                                types[ct_sim_which(decoder, types)]);
    lower(decoder, CT_SIM_REDUCE, 2, lone_operand(decoder, WORD).of)->combine = combine;
}

void ct_sim_lower_election(ct_sim_decoder *decoder)
{
    lower(decoder, CT_SIM_ELECT, 1, ct_sim_literal(decoder, 0).of);
}

void ct_sim_lower_active_mask(ct_sim_decoder *decoder)
{
    ct_sim_emit(decoder, CT_SIM_ACTIVE_MASK,
                ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), WORD).of, 1, 0);
}

void ct_sim_lower_barrier(ct_sim_decoder *decoder)
{
    static const char *const modes[] = {"sync", "arrive", "popc", "and", "or", NULL};
    const ct_sim_barrier_kind kind = CT_SIM_BARRIER_SYNC + ct_sim_which(decoder, modes);
    const size_t reduces = kind >= CT_SIM_BARRIER_COUNT;
    const bool is_counted = decoder->statement->operand_count > 1 + 2 * reduces;
    const uint32_t zero = ct_sim_literal(decoder, 0).of[0];
    const ct_sim_value unused = ct_sim_new_value(decoder);
    uint32_t rows[] = {unused.of[0], unused.of[1], word_at(decoder, reduces), zero, zero};
    if (is_counted)
        rows[3] = word_at(decoder, reduces + 1);
    if (reduces) {
        rows[kind != CT_SIM_BARRIER_COUNT] =
            ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), WORD).of[0];
        rows[4] = ct_sim_source_at(decoder, 2 + (size_t)is_counted, PREDICATE).of[0];
    }
    ct_sim_instruction *barrier = ct_sim_emit(decoder, CT_SIM_BARRIER, rows, 2, 3);
    barrier->detail = kind;
    barrier->is_aligned = !is_counted && (ct_sim_is(decoder->statement->opcode->stem, "bar") ||
                                          ct_sim_has(decoder, "aligned"));
}
