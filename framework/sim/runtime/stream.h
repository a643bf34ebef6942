/* A stream's state. capture.h and streams.h have what can be done with one. */
#ifndef CT_SIM_RUNTIME_STREAM_H
#define CT_SIM_RUNTIME_STREAM_H

#include "sim/runtime/clock.h"
#include "sim/runtime/node_list.h"

typedef struct ct_runtime_stream {
    uint32_t queue;
    /* The end of its work, and of the events that it waits for. */
    ct_runtime_clock clock;
    unsigned long long id;
    /* The legacy default stream and the blocking ones wait for each other. It is blocking too. */
    bool is_legacy, is_blocking;
    /* These change no result. The hints are the front's, and are freed with the stream. */
    int priority;
    void *hints;
    /* While it is captured: the nodes that its next one depends on, and the next such stream. */
    struct ct_runtime_capture *capture;
    ct_runtime_nodes frontier;
    struct ct_runtime_stream *next_captured;
} ct_runtime_stream;

#endif
