/* Reports of what the host's own code does wrong. */
#ifndef CT_SIM_RUNTIME_FINDINGS_H
#define CT_SIM_RUNTIME_FINDINGS_H

#include "sim/runtime/call.h"
#include "sim/source.h"

/* The line of host code, or NULL if that is not known. */
const ct_sim_place *ct_runtime_place_at(const void *return_address);

/* True once for each pair of places, unless the check is off or one is excused. Either may be NULL.
 */
bool ct_runtime_is_news(const ct_sim_place *one, const ct_sim_place *other);
void ct_runtime_report(const char *text);

/* Explains why a GPU would refuse the current call, and gives the status back. */
ct_sim_status ct_runtime_refuse(ct_sim_status status, const char *reason);

/* The same, from a whole text. */
void ct_runtime_report_refusal(const char *text);

#endif
