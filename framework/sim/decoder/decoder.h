/* What the passes share, and how a lowering reads its statement. */
#ifndef CT_SIM_DECODER_H
#define CT_SIM_DECODER_H

#include "sim/kernel.h"

#define CT_SIM_TYPE(kind, bits) ((ct_sim_type){kind, bits})

typedef struct {
    ct_sim_module *module;
    ct_sim_kernel *kernel;
    ct_sim_problem *problem;
    /* See decode.h; may be NULL. */
    void (*edit)(void *context, ct_sim_kernel *kernel);
    void *edit_context;
    /* Positions in the kernel's `shared` and `objects`, by the address of a variable. */
    ct_sim_table variables;
    bool uses_dynamic_shared;
    /* See origins.h. */
    struct ct_sim_origins *origins;
    /* Until the rows are assigned, each register has rows of its own. */
    uint32_t row_count;
    ct_sim_table presets;
    /* Once the statements are lowered: see lives.h. */
    struct ct_sim_life *lives;
    struct ct_sim_stretch *stretches;

    /* The routine that is being lowered, and where its rows are. */
    size_t routine;
    uint32_t frame_row, carry_row, register_row, origin_row;

    /* The statement that is being lowered, and how many terms of each operand have been read. */
    const ct_sim_statement *statement;
    uint32_t terms_read[CT_SIM_MOST_STATEMENT_OPERANDS];
    /* What the simulator lacks for it, or NULL. */
    const char *lack;
    /* Registers whose high row must follow the low one once it has run. */
    CT_SIM_LIST(struct ct_sim_widening {
        uint32_t row;
        bool is_signed;
    })
    widenings;
} ct_sim_decoder;

/* Fails the kernel as malformed, at the line of the decoder's statement. */
CT_PRINTF_(2) void ct_sim_refuse(ct_sim_decoder *decoder, const char *format, ...);

/* These turn the whole statement into a stop that names what is lacking. */
CT_PRINTF_(2) void ct_sim_lack(ct_sim_decoder *decoder, const char *format, ...);
void ct_sim_lack_opcode(ct_sim_decoder *decoder);

static inline bool ct_sim_has(const ct_sim_decoder *decoder, const char *modifier)
{
    return ct_sim_has_modifier(decoder->statement->opcode, modifier);
}

/* The position of the first word that is a modifier. The statement's pattern must ensure one. */
int ct_sim_which(const ct_sim_decoder *decoder, const char *const *words);

/* These refuse the statement, and give a stand-in, if it has no such part. */
const ct_sim_operand *ct_sim_operand_at(ct_sim_decoder *decoder, size_t operand);
const ct_sim_term *ct_sim_term_at(ct_sim_decoder *decoder, size_t operand, size_t term);

/* A statement is refused if its lowering leaves a term unread. This counts the first term of an
 * operand as read, if there is one: it is for those that change no result. */
void ct_sim_ignore_operand(ct_sim_decoder *decoder, size_t operand);

/* Where ct_sim_decoder's `variables` has a variable's position. */
static inline uint64_t *ct_sim_position_of(ct_sim_decoder *decoder, const ct_sim_variable *variable)
{
    return ct_sim_table_at(&decoder->variables, (ct_sim_key){.first = (uintptr_t)variable});
}

/* The same for an extern shared array's offset, as they all have position 0. */
static inline uint64_t *ct_sim_extern_offset_of(ct_sim_decoder *decoder,
                                                const ct_sim_variable *array)
{
    return ct_sim_table_at(&decoder->variables,
                           (ct_sim_key){.first = (uintptr_t)array, .second = 1});
}

#endif
