/* How a fault looks at one statement of PTX, and writes the statements that take its place. */
#ifndef CT_SIM_MUTATION_EDIT_H
#define CT_SIM_MUTATION_EDIT_H

#include "sim/mutation/flow.h"
#include "support/mutant.h"

enum { CT_SIM_LONGEST_EDIT = 4 };

typedef struct {
    const ct_sim_routine_flow *flow;
    const ct_sim_statement *statement;
    const ct_sim_statement_use *use;
    /* That of `use`. A fault may put another here, if the compiler has moved the statement. */
    const ct_sim_passage *passage;
    /* It is part of a library's function that the passage calls, such as atomicAdd. */
    bool is_inlined;
    ct_sim_arena *arena;
    /* The next of the routine's rows that is free. */
    uint32_t next_row;

    /* What the fault has written. */
    ct_sim_statement statements[CT_SIM_LONGEST_EDIT];
    size_t count;
    /* The simulator has no such instruction, so there is no such mutant. */
    bool is_lacking;
    char variety[sizeof((ct_mutant *)0)->variety], change[sizeof((ct_mutant *)0)->change];
} ct_sim_edit;

/* False if the fault does not apply to the statement. */
typedef bool ct_sim_fault_maker(ct_sim_edit *edit);

typedef struct {
    ct_mutator mutator;
    ct_sim_fault_maker *make;
    /* Its statements only compute, and the last sets the result. A survey runs them beside the
     * original. Any other fault is taken to differ wherever it is reached. */
    bool only_computes;
} ct_sim_fault;

/* Each list ends with a NULL `make`. */
extern const ct_sim_fault ct_sim_comparison_faults[], ct_sim_loop_faults[],
    ct_sim_arithmetic_faults[], ct_sim_effect_faults[];

/* Names the mutant, and gives true. The words must depend on nothing but the source. */
CT_PRINTF_(3)
bool ct_sim_describe_edit(ct_sim_edit *edit, const char *variety, const char *format, ...);

/* An operand of the statement, which must be one term. */
static inline ct_sim_term ct_sim_edit_term(const ct_sim_edit *edit, size_t operand)
{
    return *edit->statement->operands[operand].terms;
}

/* Whether the statement sets one register, from this many operands of one term each. */
bool ct_sim_edit_has_sources(const ct_sim_edit *edit, size_t count);

/* Such as "f32": the opcode's last modifier. */
ct_sim_word ct_sim_edit_type(const ct_sim_edit *edit);

ct_sim_term ct_sim_new_register(ct_sim_edit *edit, ct_sim_type type);

static inline ct_sim_term ct_sim_number_term(int64_t value)
{
    return (ct_sim_term){.kind = CT_SIM_TERM_NUMBER, .number.bits = (uint64_t)value};
}

/* Adds the statement as it is, to be changed. */
ct_sim_statement *ct_sim_copy_statement(ct_sim_edit *edit);

/* Adds a copy in which one operand is this term. */
ct_sim_statement *ct_sim_copy_with(ct_sim_edit *edit, size_t operand, ct_sim_term term);

CT_PRINTF_(1) const ct_sim_opcode *ct_sim_format_opcode(const char *format, ...);

/* Adds one that only computes, and gives its result, which is the first term. */
ct_sim_term ct_sim_add_computation(ct_sim_edit *edit, const ct_sim_opcode *opcode,
                                   const ct_sim_term *terms, size_t count);
#define CT_SIM_ADD_COMPUTATION(edit, opcode, ...)                      \
    ct_sim_add_computation(edit, opcode, (ct_sim_term[]){__VA_ARGS__}, \
                           sizeof(ct_sim_term[]){__VA_ARGS__} / sizeof(ct_sim_term))

/* Such as "sub.f32": a stem with the statement's type. */
const ct_sim_opcode *ct_sim_typed_opcode(const ct_sim_edit *edit, const char *stem);

#endif
