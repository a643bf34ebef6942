/* Lays out a block's shared memory. */
#include "sim/decoder/passes.h"

enum { LARGEST_SHARED = 1 << (CT_SIM_SHARED_SLOT_BITS - 2) };

static ct_sim_variable reserved = {
    .name = {"reserved_memory", 15}, .space = CT_SIM_SHARED, .bytes = 1024, .alignment = 1};

static void add_shared(ct_sim_decoder *decoder, const ct_sim_variable *variable)
{
    ct_sim_kernel *kernel = decoder->kernel;
    if (*ct_sim_position_of(decoder, variable))
        return;
    const char *name = ct_sim_plain_name(variable->name);
    ct_sim_span *dynamic = &kernel->shared.items[0];
    if (variable->is_extern) {
        dynamic->name = name;
        return;
    }
    if (variable->bytes + dynamic->offset > LARGEST_SHARED ||
        kernel->shared.count == CT_SIM_MOST_SHARED_VARIABLES) {
        ct_sim_refuse(decoder, "there is no room for `%s` in shared memory", name);
        return;
    }
    const ct_sim_span span = {name, dynamic->offset, (uint32_t)variable->bytes};
    dynamic->offset += (uint32_t)ct_sim_round_up(variable->bytes, CT_SIM_FRAME_ALIGNMENT);
    if (variable != &reserved)
        kernel->facts.static_shared_bytes =
            ct_sim_round_up(kernel->facts.static_shared_bytes, variable->alignment) +
            variable->bytes;
    *ct_sim_position_of(decoder, variable) = kernel->shared.count;
    *CT_SIM_ADD(kernel->shared) = span;
}

/* Cooperative groups keep their scratch space where the driver reserves some for them. */
static void name_variables(ct_sim_decoder *decoder, ct_sim_statement *statement)
{
    decoder->statement = statement;
    for (size_t index = 0; index < statement->operand_count; ++index) {
        const ct_sim_operand operand = statement->operands[index];
        for (const ct_sim_term *term = operand.terms; term < operand.terms + operand.length;
             ++term) {
            if (term->kind == CT_SIM_TERM_VARIABLE && term->variable->space == CT_SIM_SHARED)
                add_shared(decoder, term->variable);
            if (term->kind != CT_SIM_TERM_OTHER_NAME || operand.length != 1 ||
                !ct_sim_is(term->name, "%reserved_smem_offset_1"))
                continue;
            add_shared(decoder, &reserved);
            ct_sim_rewrite_operand(&decoder->kernel->arena, statement, index,
                                   (ct_sim_term){.name = term->name,
                                                 .variable = &reserved,
                                                 .kind = CT_SIM_TERM_VARIABLE});
        }
    }
}

void ct_sim_lay_out_shared_memory(ct_sim_decoder *decoder)
{
    ct_sim_kernel *kernel = decoder->kernel;
    CT_SIM_ADD(kernel->shared)->name = "dynamic memory";
    for (size_t at = 0; at < kernel->statements.count; ++at)
        name_variables(decoder, &kernel->statements.items[at]);
}
