/* Making streams, and putting work on them. */
#ifndef CT_SIM_RUNTIME_STREAMS_H
#define CT_SIM_RUNTIME_STREAMS_H

#include "sim/runtime/capture.h"
#include "sim/runtime/queue.h"

ct_runtime_stream *ct_runtime_new_stream(bool is_blocking, int priority);
ct_runtime_stream *ct_runtime_stream_of(const void *handle);
ct_sim_status ct_runtime_destroy_stream(ct_runtime_stream *stream);

/* The two default streams have no handle, and outlast a reset. */
ct_runtime_stream *ct_runtime_legacy_stream(void);
ct_runtime_stream *ct_runtime_own_stream(void);

/* Takes the nearest priority that the device has. */
void ct_runtime_set_priority(ct_runtime_stream *stream, int priority);

/* Puts an operation on the stream, or in its capture. */
ct_sim_status ct_runtime_submit(ct_runtime_stream *stream, ct_runtime_operation operation);

/* Work that a stream which is not captured does between these two starts after `stream->clock`. */
void ct_runtime_begin_issue(ct_runtime_stream *stream);
void ct_runtime_end_issue(ct_runtime_stream *stream);

/* Reports the work that neither the host nor the stream's next work would wait for. */
void ct_runtime_report_unjoined(ct_runtime_stream *stream, const char *joining_calls);

void ct_runtime_reset_streams(void);

#endif
