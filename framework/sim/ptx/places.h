/* The .loc directives, which say where in the source each statement came from. */
#ifndef CT_SIM_PTX_PLACES_H
#define CT_SIM_PTX_PLACES_H

#include "sim/ptx/module.h"
#include "sim/source.h"

/* For one body. All but the first two start as 0. */
typedef struct {
    const ct_sim_module *module;
    const char *function;
    /* From the last .loc; NULL before the first. */
    const ct_sim_place *place;
    /* No statement has come since that .loc. */
    bool is_new;
    ct_sim_table known, latest;
} ct_sim_places;

/* Takes what follows a `.loc`. */
void ct_sim_take_place(ct_sim_places *places, ct_sim_lexer *lexer);

/* For the next statement, which is at this line of the PTX. */
const ct_sim_place *ct_sim_next_place(ct_sim_places *places, int ptx_line);

void ct_sim_free_places(ct_sim_places *places);

#endif
