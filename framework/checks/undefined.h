/* What checks learn from a backend that watches kernels. On any other, these do nothing. */
#ifndef CT_CHECKS_UNDEFINED_H
#define CT_CHECKS_UNDEFINED_H

#include "buffers/storage.h"

/* Fails the case if a lane is in that state. */
void ct_require_defined(ct_site_ site, const char *name, ct_storage *storage,
                        ct_lane_state refused);

/* Appends the thread and the line that last wrote a lane. */
void ct_name_last_writer(const ct_storage *storage, size_t index, const ct_lane *lane,
                         ct_text *text);

#endif
