/* What the names in a body stand for. Each pair of braces is a scope. */
#ifndef CT_SIM_PTX_SCOPES_H
#define CT_SIM_PTX_SCOPES_H

#include "sim/ptx/statement.h"

/* A variable, or else one register or a run of them, such as `%r<9>`. */
typedef struct {
    ct_sim_variable *variable;
    ct_sim_type type;
    uint32_t row, count;
    bool is_vector;
} ct_sim_symbol;

/* Starts as {0}, in the outermost scope, which is number 0. */
typedef struct {
    uint32_t current;
    /* That of scope N is at N - 1. */
    CT_SIM_LIST(uint32_t) parents;
    CT_SIM_LIST(ct_sim_symbol) symbols;
    /* By a name and a scope. */
    ct_sim_table names, labels;
} ct_sim_scopes;

void ct_sim_open_scope(ct_sim_scopes *scopes);
void ct_sim_close_scope(ct_sim_scopes *scopes);
void ct_sim_free_scopes(ct_sim_scopes *scopes);

void ct_sim_add_symbol(ct_sim_scopes *scopes, const ct_sim_variable *declared,
                       ct_sim_symbol symbol);

/* NULL for a name that no open scope declares. Of `%r7`, `number` gets the 7. */
const ct_sim_symbol *ct_sim_find_symbol(const ct_sim_scopes *scopes, ct_sim_word name,
                                        uint32_t *number);

void ct_sim_add_label(ct_sim_scopes *scopes, ct_sim_word name, uint32_t target);

/* Looks from a scope outwards, whether it is still open or not. */
bool ct_sim_find_label(const ct_sim_scopes *scopes, uint32_t scope, ct_sim_word name,
                       uint32_t *target);

#endif
