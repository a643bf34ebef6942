/* Where a routine's registers are set, and what becomes of them. */
#ifndef CT_SIM_MUTATION_FLOW_H
#define CT_SIM_MUTATION_FLOW_H

#include "sim/mutation/passage.h"
#include "sim/ptx/body.h"

typedef struct {
    /* The last statement that sets it. */
    const ct_sim_statement *definition;
    uint32_t definition_count;
    /* Some access has it in square brackets. */
    bool is_address;
    /* It is what its statement of the source computes, and no step on the way to that. */
    bool is_final;
    /* It is a thread's or a lane's number, or a sum or a part of one. */
    bool is_thread_index;
    /* A predicate that chooses between the two values that it compares. */
    bool picks_extreme;
} ct_sim_register_use;

/* What is known of a statement. */
typedef struct {
    /* The innermost place on its way that is the user's, and the text there; or NULL. */
    const ct_sim_place *place;
    const ct_sim_passage *passage;
    /* Of a setp: which of that place's comparisons it is a copy of, counted among all of them and
     * among those of order. */
    uint32_t comparison, ordering;
} ct_sim_statement_use;

typedef struct {
    const ct_sim_statement *statements;
    size_t count;
    ct_sim_statement_use *uses;
    /* By row. */
    ct_sim_register_use *registers;
} ct_sim_routine_flow;

ct_sim_routine_flow ct_sim_trace_flow(const ct_sim_statement *statements, const ct_sim_body *body);
void ct_sim_free_flow(ct_sim_routine_flow *flow);

/* The one register that a statement sets, or NULL. */
const ct_sim_term *ct_sim_result_of(const ct_sim_statement *statement);

/* The only statement that sets a term, or NULL. */
const ct_sim_statement *ct_sim_definition_of(const ct_sim_routine_flow *flow,
                                             const ct_sim_term *term);

/* The number that a term is, or that it is a copy of; or NULL. */
const ct_sim_term *ct_sim_constant_of(const ct_sim_routine_flow *flow, const ct_sim_term *term);

bool ct_sim_is_thread_index(const ct_sim_routine_flow *flow, const ct_sim_term *term);
bool ct_sim_is_same_register(const ct_sim_term *one, const ct_sim_term *other);

/* Whether the opcode's stem is in a list such as "add sub". */
bool ct_sim_has_stem(const ct_sim_statement *statement, const char *list);

/* A plain setp: one predicate from two values. */
bool ct_sim_is_comparison(const ct_sim_statement *statement);

/* One for less or greater. */
bool ct_sim_is_ordering(const ct_sim_statement *statement);

#endif
