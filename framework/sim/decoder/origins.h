/* Which variable a shared address came from, which its value alone cannot tell: one past the end of
 * a variable is the start of the next.
 *
 * A pass follows addresses through registers and the parameters of calls. Where a register holds
 * now one variable's and now another's, as with two buffers that swap, a second row tells which as
 * the kernel runs. A generic address tells it in its high word, even through memory. */
#ifndef CT_SIM_ORIGINS_H
#define CT_SIM_ORIGINS_H

#include "sim/decoder/rows.h"

/* These are for the decoder's statement, and give the row of a high word as kernel.h has it. */

/* For a term that holds a shared address. */
uint32_t ct_sim_shared_high(ct_sim_decoder *decoder, const ct_sim_term *term);

/* For the generic address that such a term becomes. */
uint32_t ct_sim_generic_high(ct_sim_decoder *decoder, const ct_sim_term *term);

/* Whether any register of the kernel needs a second row. */
bool ct_sim_origins_vary(const ct_sim_decoder *decoder);

/* Sets the second row of the statement's destination, if it has one. It comes before the lowering,
 * which may overwrite the sources. */
void ct_sim_emit_origin(ct_sim_decoder *decoder);

#endif
