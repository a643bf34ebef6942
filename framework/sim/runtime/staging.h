/* A copy from pageable memory reads its source during the call, and not in the order of its stream.
 */
#ifndef CT_SIM_RUNTIME_STAGING_H
#define CT_SIM_RUNTIME_STAGING_H

#include "sim/runtime/operation.h"

/* Whether it is such a copy, and the start of its source is still there, as the call found it. */
bool ct_runtime_is_source_as_staged(const ct_runtime_operation *operation);

/* After a host function before which that held. */
void ct_runtime_report_if_staged_early(const ct_runtime_operation *copy,
                                       const ct_runtime_call *function);

#endif
