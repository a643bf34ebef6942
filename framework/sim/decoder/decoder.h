/* What the parts of the decoder share.
 *
 * While a kernel is decoded, each register has rows of its own. The last step, in registers.c, lets
 * those that are never needed at once share a row. */
#ifndef CT_SIM_DECODER_DECODER_H
#define CT_SIM_DECODER_DECODER_H

#include "sim/decoder/decode.h"

/* Marks a row as a position in the kernel's `presets`. */
#define CT_SIM_PRESET_BIT (UINT32_C(1) << 31)

enum { CT_SIM_MOST_MODIFIERS = 16, CT_SIM_MOST_ROWS = 1 << 22, CT_SIM_MOST_STEP_ROWS = 64 };

/* The rows of a value of up to 128 bits. */
typedef struct {
    uint32_t of[4];
} ct_sim_value;

/* What a name in a body stands for. */
typedef struct {
    ct_sim_space space;
    ct_sim_type type;
    /* Of registers: the first one's first row, and how many there are. */
    uint32_t row, count;
    /* In the frame; or, for a kernel's parameter, among the arguments. */
    ct_sim_span span;
    bool is_argument;
    /* In the kernel's `objects` or `shared`. */
    uint32_t number;
} ct_sim_symbol;

typedef struct {
    enum { CT_SIM_TERM_REGISTER, CT_SIM_TERM_NUMBER, CT_SIM_TERM_NAME, CT_SIM_TERM_SINK } kind;
    bool is_negated;
    uint32_t row;
    ct_sim_type type;
    /* For a name, what is added to its address. */
    ct_sim_numeral number;
    /* The suffix is the `.x` of `%tid.x`. */
    ct_sim_word name, suffix;
} ct_sim_term;

typedef struct {
    const ct_sim_term *terms;
    size_t length;
    /* In square brackets; in round ones. */
    bool is_address, is_list;
    int64_t offset;
} ct_sim_operand;

typedef struct {
    /* As it is written, and in parts with no dots. */
    char opcode[160];
    ct_sim_word stem, modifiers[CT_SIM_MOST_MODIFIERS];
    size_t modifier_count, operand_count;
    ct_sim_operand operands[CT_SIM_MOST_OPERANDS];
    uint32_t guard;
    bool guard_is_negated;
    /* What the simulator lacks, if that is something other than the opcode. */
    char lack[200];
} ct_sim_statement;

typedef struct {
    ct_sim_module *module;
    ct_sim_kernel *kernel;
    ct_sim_lexer lexer;
    ct_sim_statement statement;
    CT_SIM_LIST(ct_sim_term) terms;
    /* Registers whose high row must follow the low one once the statement has run. */
    CT_SIM_LIST(struct ct_sim_widening {
        uint32_t row;
        bool is_signed;
    })
    widenings;
    uint32_t row_count, ordinal;
    ct_sim_table presets, shared_variables, routines, intrinsics;

    /* The routine that is being decoded. */
    size_t routine;
    uint32_t frame_row, carry_row, frame_top;
    size_t first_object;
    /* Each pair of braces is a scope, and these are by its number and a name. */
    ct_sim_table names, labels;
    CT_SIM_LIST(ct_sim_symbol) symbols;
    CT_SIM_LIST(struct ct_sim_braces {
        uint32_t parent;
        uint32_t frame_top;
    })
    scopes;
    uint32_t scope;
    CT_SIM_LIST(struct ct_sim_jump {
        size_t instruction;
        ct_sim_word label;
        uint32_t scope;
        int line;
    })
    jumps;
    /* The lists of labels that `brx` chooses from. */
    CT_SIM_LIST(ct_sim_lexer) jump_tables;

    /* From the last .loc; NULL before the first. */
    const ct_sim_place *place;
    /* No instruction has come since that .loc. */
    bool place_is_new;
    ct_sim_table places, latest_places;
} ct_sim_decoder;

typedef void ct_sim_lowering(ct_sim_decoder *decoder);

/* body.c */
void ct_sim_decode_routine(ct_sim_decoder *decoder, size_t routine);
/* NULL for a name that no scope declares. Of `%r7`, `number` gets the 7. */
const ct_sim_symbol *ct_sim_find_symbol(const ct_sim_decoder *decoder, ct_sim_word name,
                                        uint32_t *number);
/* Its position in the kernel's `shared`. */
uint32_t ct_sim_add_shared(ct_sim_decoder *decoder, const ct_sim_variable *variable);
/* Its position in the kernel's `objects`, or 0 when there are too many. */
uint32_t ct_sim_add_object(ct_sim_decoder *decoder, ct_sim_span span);
/* Its position in the kernel's `routines`. It is decoded later. */
uint32_t ct_sim_add_routine(ct_sim_decoder *decoder, const ct_sim_function *function);
/* The same, even if the function has one already. */
uint32_t ct_sim_new_routine(ct_sim_decoder *decoder, const ct_sim_function *function);

/* intrinsics.c */
uint32_t ct_sim_routine_for_call(ct_sim_decoder *decoder, const ct_sim_function *function);

/* places.c */
/* NULL if no .file has that number. */
const char *ct_sim_file_of(const ct_sim_decoder *decoder, uint32_t number);
void ct_sim_take_place(ct_sim_decoder *decoder);
const ct_sim_place *ct_sim_current_place(ct_sim_decoder *decoder);

/* statement.c */
void ct_sim_decode_statement(ct_sim_decoder *decoder);
bool ct_sim_has(const ct_sim_decoder *decoder, const char *modifier);
/* The position in a list, which ends with NULL, of the first word that is a modifier; or -1. */
int ct_sim_which(const ct_sim_decoder *decoder, const char *const *words);
/* From the last modifier that is a type, and the first that is a state space. */
ct_sim_type ct_sim_type_of(const ct_sim_decoder *decoder);
ct_sim_space ct_sim_space_of(const ct_sim_decoder *decoder);
/* These fail the kernel as malformed, and give a stand-in, if the statement has no such part. */
const ct_sim_operand *ct_sim_operand_at(ct_sim_decoder *decoder, size_t operand);
const ct_sim_term *ct_sim_term_at(ct_sim_decoder *decoder, size_t operand, size_t term);
/* Turns the whole statement into a stop that names what is lacking. */
CT_PRINTF_(2) void ct_sim_lack(ct_sim_decoder *decoder, const char *format, ...);

/* vocabulary.c; NULL for an opcode that is none of the decoder's own. */
ct_sim_lowering *ct_sim_find_lowering(const ct_sim_statement *statement);

/* values.c */
static inline unsigned ct_sim_rows_in(ct_sim_type type)
{
    return (type.bits + 31U) / 32;
}
#define CT_SIM_TYPE(kind, bits) ((ct_sim_type){kind, bits})
uint32_t ct_sim_new_rows(ct_sim_decoder *decoder, uint64_t count);
ct_sim_value ct_sim_new_value(ct_sim_decoder *decoder);
uint32_t ct_sim_preset_row(ct_sim_decoder *decoder, ct_sim_preset preset);
ct_sim_value ct_sim_literal(ct_sim_decoder *decoder, uint64_t bits);
ct_sim_value ct_sim_pattern_value(ct_sim_decoder *decoder, const struct ct_sim_pattern *pattern);
ct_sim_value ct_sim_source(ct_sim_decoder *decoder, const ct_sim_term *term, ct_sim_type type);
/* The first term of an operand. */
ct_sim_value ct_sim_source_at(ct_sim_decoder *decoder, size_t operand, ct_sim_type type);
ct_sim_value ct_sim_destination(ct_sim_decoder *decoder, const ct_sim_term *term, ct_sim_type type);
/* Of an operand in square brackets, without its offset. */
ct_sim_value ct_sim_address(ct_sim_decoder *decoder, size_t operand);
ct_sim_value ct_sim_local_address(ct_sim_decoder *decoder, uint32_t object, uint64_t offset);

/* emit.c. An instruction's address holds until the next is emitted. */
ct_sim_instruction *ct_sim_emit(ct_sim_decoder *decoder, ct_sim_kind kind, const uint32_t *rows,
                                unsigned destination_count, unsigned source_count);
void ct_sim_emit_copy(ct_sim_decoder *decoder, ct_sim_value to, ct_sim_value from, unsigned rows);
/* Gives the result of an instruction whose operands are one register each. */
ct_sim_value ct_sim_emit_form(ct_sim_decoder *decoder, const char *opcode,
                              const ct_sim_value *sources, size_t count);
#define CT_SIM_COMPUTED(decoder, opcode, ...)                        \
    ct_sim_emit_form(decoder, opcode, (ct_sim_value[]){__VA_ARGS__}, \
                     sizeof(ct_sim_value[]){__VA_ARGS__} / sizeof(ct_sim_value))
ct_sim_lowering ct_sim_lower_computation;

/* accesses.c. `values` are the rows that are loaded or stored. */
ct_sim_instruction *ct_sim_emit_access(ct_sim_decoder *decoder, ct_sim_kind kind,
                                       ct_sim_value address, int64_t offset, const uint32_t *values,
                                       unsigned element_bytes, unsigned bytes);
ct_sim_instruction *ct_sim_emit_atomic(ct_sim_decoder *decoder, size_t address_operand,
                                       ct_sim_atomic *combine, unsigned bytes,
                                       const ct_sim_value values[3]);
ct_sim_lowering ct_sim_lower_load, ct_sim_lower_store, ct_sim_lower_atomic, ct_sim_lower_fence,
    ct_sim_lower_conversion, ct_sim_lower_space_test, ct_sim_lower_copy, ct_sim_lower_copy_group,
    ct_sim_lower_hint;

/* exchanges.c. With the whole warp. */
ct_sim_value ct_sim_emit_shuffle(ct_sim_decoder *decoder, ct_sim_value value, ct_sim_value from);
void ct_sim_emit_meeting(ct_sim_decoder *decoder, ct_sim_exchange_kind kind);
ct_sim_lowering ct_sim_lower_shuffle, ct_sim_lower_vote, ct_sim_lower_match, ct_sim_lower_reduction,
    ct_sim_lower_election, ct_sim_lower_warp_barrier, ct_sim_lower_active_mask,
    ct_sim_lower_barrier;

/* mbarrier.c, matrices.c and control.c */
ct_sim_lowering ct_sim_lower_mbarrier, ct_sim_lower_tile, ct_sim_lower_fragment,
    ct_sim_lower_branch, ct_sim_lower_jump_table, ct_sim_lower_call, ct_sim_lower_end,
    ct_sim_lower_sleep;

/* registers.c: makes the kernel ready to run. */
void ct_sim_assign_rows(ct_sim_decoder *decoder);

/* habits.c: once it has its rows. */
void ct_sim_assign_habits(ct_sim_kernel *kernel);

#endif
