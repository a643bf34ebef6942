#include "sim/decoder/lives.h"

#include "sim/decoder/passes.h"

#include <assert.h>

static void count_writes(const ct_sim_decoder *decoder)
{
    for (size_t at = 0; at < decoder->kernel->code.count; ++at) {
        const ct_sim_instruction *instruction = &decoder->kernel->code.items[at];
        for (unsigned index = 0; index < instruction->destination_count; ++index) {
            assert(instruction->rows[index] < decoder->row_count);
            decoder->lives[instruction->rows[index]].write_count += 1;
        }
    }
    for (size_t index = 0; index < decoder->kernel->routines.count; ++index)
        if (decoder->kernel->routines.items[index].function->has_body)
            decoder->lives[decoder->kernel->routines.items[index].first_row].write_count = 2;
}

/* A register that only ever gets a copy of a preset is that preset. */
static bool absorb_copy(const ct_sim_decoder *decoder, const ct_sim_instruction *instruction)
{
    if (!instruction->is_copy || instruction->guard != CT_SIM_NO_ROW)
        return false;
    const unsigned count = instruction->destination_count;
    uint32_t sources[4];
    for (unsigned index = 0; index < count; ++index) {
        sources[index] = instruction->rows[count + index];
        if (!(sources[index] & CT_SIM_PRESET_BIT))
            sources[index] = decoder->lives[sources[index]].row;
        if (!(sources[index] & CT_SIM_PRESET_BIT) ||
            decoder->lives[instruction->rows[index]].write_count != 1)
            return false;
    }
    for (unsigned index = 0; index < count; ++index)
        decoder->lives[instruction->rows[index]].row = sources[index];
    return true;
}

void ct_sim_remove_copies(ct_sim_decoder *decoder)
{
    ct_sim_kernel *kernel = decoder->kernel;
    decoder->lives = ct_sim_zeros(decoder->row_count * sizeof *decoder->lives);
    count_writes(decoder);
    uint32_t *moved = ct_sim_zeros(kernel->code.count * sizeof *moved), kept = 0;
    for (size_t at = 0; at < kernel->code.count; ++at) {
        moved[at] = kept;
        if (!absorb_copy(decoder, &kernel->code.items[at]))
            kernel->code.items[kept++] = kernel->code.items[at];
    }
    kernel->code.count = kept;
    for (size_t index = 0; index < kernel->routines.count; ++index)
        kernel->routines.items[index].entry = moved[kernel->routines.items[index].entry];
    for (size_t at = 0; at < kept; ++at) {
        ct_sim_instruction *instruction = &kernel->code.items[at];
        if (instruction->kind == CT_SIM_BRANCH)
            instruction->target = moved[instruction->target];
        for (unsigned index = 0; index <= ct_sim_row_count_of(instruction); ++index) {
            uint32_t *row = ct_sim_register_at(instruction, index);
            if (row && !decoder->lives[*row].write_count)
                *row = ct_sim_preset_row(decoder, (ct_sim_preset){.kind = CT_SIM_NOTHING});
            else if (row && decoder->lives[*row].row)
                *row = decoder->lives[*row].row;
        }
    }
    free(moved);
}

void ct_sim_find_leaders(ct_sim_decoder *decoder)
{
    ct_sim_instruction *code = decoder->kernel->code.items;
    const uint32_t count = (uint32_t)decoder->kernel->code.count;
    ct_sim_stretch *stretches = decoder->stretches = ct_sim_zeros(count * sizeof *stretches);
    code[0].is_leader = true;
    for (uint32_t at = 0; at < count; ++at) {
        const ct_sim_kind kind = code[at].kind;
        const bool can_wait =
            kind == CT_SIM_EXCHANGE || kind == CT_SIM_BARRIER || kind == CT_SIM_AWAIT;
        code[at].is_leader |= can_wait;
        if (at + 1 < count && (can_wait || kind >= CT_SIM_SLEEP))
            code[at + 1].is_leader = true;
        if (kind == CT_SIM_BRANCH)
            code[code[at].target].is_leader = true;
        stretches[at].loop_end = at;
        if (kind == CT_SIM_BRANCH && code[at].target <= at)
            stretches[code[at].target].loop_end = at;
    }
    for (uint32_t at = 0, start = 0, end = 0; at < count; ++at) {
        stretches[at].leader = code[at].is_leader ? at : stretches[at - 1].leader;
        start = at > end ? at : start;
        end = stretches[at].loop_end > end ? stretches[at].loop_end : end;
        stretches[at].loop_start = start;
    }
    for (uint32_t at = count; at-- > 0;)
        stretches[at].loop_end =
            at + 1 < count && stretches[at + 1].loop_start == stretches[at].loop_start
                ? stretches[at + 1].loop_end
                : at;
}

void ct_sim_measure_lives(ct_sim_decoder *decoder)
{
    for (uint32_t at = 0; at < decoder->kernel->code.count; ++at) {
        ct_sim_instruction *instruction = &decoder->kernel->code.items[at];
        for (unsigned index = ct_sim_row_count_of(instruction) + 1; index-- > 0;) {
            const uint32_t *row = ct_sim_register_at(instruction, index);
            if (!row)
                continue;
            ct_sim_life *known = &decoder->lives[*row];
            if (!known->is_seen) {
                known->first = at;
                known->is_temporary =
                    index < instruction->destination_count && instruction->guard == CT_SIM_NO_ROW &&
                    instruction->kind != CT_SIM_EXCHANGE && instruction->kind != CT_SIM_BARRIER;
            }
            known->is_seen = true;
            known->last = at;
            known->is_temporary &=
                decoder->stretches[at].leader == decoder->stretches[known->first].leader;
        }
    }
}
