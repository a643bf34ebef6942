/* What the observers share in order to report each fault once. */
#ifndef CT_SIM_CHECKS_REPORTS_H
#define CT_SIM_CHECKS_REPORTS_H

#include "sim/checks/checks.h"
#include "sim/source.h"

/* True once for each check and pair of lines, in either order, until the checks are reset; never
 * for a check that is off. `other` may be NULL. */
bool ct_sim_is_first_report(ct_sim_check check, const ct_sim_place *one, const ct_sim_place *other);

/* Whether ct_sim_excuse covers the place or a call that is certain to lead to it. */
bool ct_sim_is_excused(const ct_sim_place *place);

/* Counts a pair of lines for ct_sim_take_excused, once. */
void ct_sim_count_excused(const ct_sim_place *one, const ct_sim_place *other);

/* Changes whenever a fault that was passed over may have to be reported after all. */
extern uint64_t ct_sim_report_round;

#endif
