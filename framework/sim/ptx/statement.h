/* One instruction of PTX, with each of its names resolved. It needs neither the text around it nor
 * the statements before it. */
#ifndef CT_SIM_PTX_STATEMENT_H
#define CT_SIM_PTX_STATEMENT_H

#include "sim/ptx/module.h"
#include "sim/ptx/opcode.h"
#include "sim/source.h"

enum { CT_SIM_MOST_STATEMENT_OPERANDS = 16 };

typedef enum {
    /* The `_` that takes a result and drops it. */
    CT_SIM_TERM_SINK,
    CT_SIM_TERM_REGISTER,
    CT_SIM_TERM_NUMBER,
    CT_SIM_TERM_VARIABLE,
    CT_SIM_TERM_FUNCTION,
    CT_SIM_TERM_LABEL,
    /* Nothing declares it, so it is a special register or a mistake. */
    CT_SIM_TERM_OTHER_NAME
} ct_sim_term_kind;

typedef struct {
    /* Empty for a number. */
    ct_sim_word name;
    /* For a variable, what is added to its address. */
    ct_sim_numeral number;
    union {
        /* A register's first row, among those of its body. */
        uint32_t row;
        /* The position in the body of the statement after a label. */
        uint32_t target;
        ct_sim_variable *variable;
        ct_sim_function *function;
    };
    ct_sim_term_kind kind;
    /* Of a register. */
    ct_sim_type type;
    bool is_negated;
    /* The `x` of `%tid.x`, `?` for any other suffix, or 0. */
    char axis;
} ct_sim_term;

/* One term, the two of `p|q`, or those in brackets. That of `brx` is its list of labels. */
typedef struct {
    const ct_sim_term *terms;
    uint32_t length;
    /* In square brackets; in round ones. */
    bool is_address, is_list;
    int64_t offset;
} ct_sim_operand;

/* A kernel has its own copy of each statement, and shares what that points to. So a pass may set
 * any field, and changes an operand by pointing to new ones, from ct_sim_rewrite_operand. */
typedef struct {
    const ct_sim_opcode *opcode;
    const ct_sim_operand *operands;
    uint32_t operand_count;
    /* Of a call in a kernel: the routine, or 0 if a pointer gives it. */
    uint32_t callee;
    /* A predicate, or NULL. */
    const ct_sim_term *guard;
    /* What the simulator lacks for these operands, or NULL. */
    const char *lack;
    const ct_sim_place *place;
    /* As it stands in the module, from its guard to its semicolon. */
    ct_sim_word text;
    int ptx_line;
} ct_sim_statement;

/* The registers that a value of this type takes are this many rows of 32 bits. */
static inline unsigned ct_sim_rows_in(ct_sim_type type)
{
    return (type.bits + 31U) / 32;
}

/* NULL if the statement has no such operand, or that has not exactly one term. */
static inline const ct_sim_term *ct_sim_lone_term(const ct_sim_statement *statement, size_t operand)
{
    return operand < statement->operand_count && statement->operands[operand].length == 1
               ? statement->operands[operand].terms
               : NULL;
}

/* Makes an operand of one statement this one term. The arena keeps what is new. */
void ct_sim_rewrite_operand(ct_sim_arena *arena, ct_sim_statement *statement, size_t operand,
                            ct_sim_term term);

#endif
