/* How streams wait for each other, through events, and how the host waits for them. */
#ifndef CT_SIM_RUNTIME_WAITS_H
#define CT_SIM_RUNTIME_WAITS_H

#include "sim/runtime/streams.h"

/* In a capture, an external record or wait becomes a node, and any other only makes edges. */
ct_sim_status ct_runtime_record_event(ct_runtime_event *event, ct_runtime_stream *stream,
                                      bool is_external);
ct_sim_status ct_runtime_wait_in_stream(ct_runtime_event *event, ct_runtime_stream *stream,
                                        bool is_external);

/* A poll may give CT_SIM_NOT_READY instead of waiting. */
ct_sim_status ct_runtime_wait_for_event(ct_runtime_event *event, bool is_poll);
ct_sim_status ct_runtime_wait_for_stream(ct_runtime_stream *stream, bool is_poll);
ct_sim_status ct_runtime_wait_for_device(void);

ct_sim_status ct_runtime_seconds_between(ct_runtime_event *start, ct_runtime_event *end,
                                         double *seconds);

#endif
