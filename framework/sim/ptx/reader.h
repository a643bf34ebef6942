/* Reads the statements of one body. */
#ifndef CT_SIM_PTX_READER_H
#define CT_SIM_PTX_READER_H

#include "sim/ptx/places.h"
#include "sim/ptx/scopes.h"

/* A label may come after its use, so these wait for the end of the body. */
typedef struct {
    ct_sim_term *label;
    uint32_t scope;
    int line;
} ct_sim_label_use;

typedef struct {
    ct_sim_module *module;
    ct_sim_lexer lexer;
    ct_sim_scopes scopes;
    ct_sim_places places;
    /* Of the operand that is being read. */
    CT_SIM_LIST(ct_sim_term) terms;
    CT_SIM_LIST(ct_sim_label_use) label_uses;
    /* The operands that `brx` can name, by that name. */
    ct_sim_table label_lists;
} ct_sim_reader;

/* Holds nothing of use if the lexer's problem is set. */
ct_sim_statement ct_sim_take_statement(ct_sim_reader *reader);

/* Takes what follows `name: .branchtargets`. */
void ct_sim_take_label_list(ct_sim_reader *reader, ct_sim_word name);

/* Resolves the labels, and frees the reader. */
void ct_sim_finish_reading(ct_sim_reader *reader);

#endif
