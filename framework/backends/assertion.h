/* A failed ct_assert. */
#ifndef CT_BACKENDS_ASSERTION_H
#define CT_BACKENDS_ASSERTION_H

#include "backends/backend.h"

#include <cuterion/internal/assertion_record.h>

/* After ct_backend_finish, for an instance that has an `assertion`: reads its unit's record, and
 * clears it. False if no thread failed. */
bool ct_backend_take_assertion(const ct_instance_ *instance, ct_assertion_ *record);

/* As --trace counts, with x fastest. */
uint64_t ct_number_of_index(const ct_index_ *index);

void ct_describe_assertion(const ct_assertion_ *record, ct_fault *fault);

#endif
