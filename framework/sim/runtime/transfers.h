/* Putting copies and fills on a stream. As on a GPU, whether the host waits depends on the memory
 * as well as on the call. */
#ifndef CT_SIM_RUNTIME_TRANSFERS_H
#define CT_SIM_RUNTIME_TRANSFERS_H

#include "sim/runtime/streams.h"

ct_sim_status ct_runtime_submit_copy(ct_runtime_stream *stream, ct_runtime_operation copy,
                                     bool is_async);
ct_sim_status ct_runtime_submit_fill(ct_runtime_stream *stream, const ct_runtime_array *to,
                                     uint8_t byte, ct_runtime_size size, bool is_async);

/* Copies after all work so far, whatever the state of the device and of any capture. */
void ct_sim_copy_now(void *to, const void *from, size_t bytes);

#endif
