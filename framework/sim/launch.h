/* One launch of a kernel on the simulator, and its place among other work. */
#ifndef CT_SIM_LAUNCH_H
#define CT_SIM_LAUNCH_H

#include "support/settings.h"

typedef struct {
    unsigned grid[3], block[3];
    size_t dynamic_shared_bytes;
    /* Points at each argument in turn. */
    void *const *arguments;
    /* Gives the grid what cooperative groups need to synchronise it. */
    bool is_cooperative;
    /* Never CT_SCHEDULE_MIXED. The seed also varies the poison in shared and local memory. */
    ct_schedule schedule;
    uint64_t seed;
    /* Called now and then in a long launch with a line that is running, so that a timeout can name
     * it; may be NULL. */
    void (*note_line)(const char *file, int line);
} ct_sim_launch;

/* A launch, copy or fill, and its place in the order that streams and events give. */
typedef struct {
    /* Such as "cudaMemcpyAsync"; NULL for a kernel, which is called by its own name. It must last.
     */
    const char *name;
    /* A small number; 0 is the default stream. Each branch of a graph counts as a stream. */
    uint32_t stream;
    /* From 1, and growing along each stream, even one whose number is used again. */
    uint64_t number;
    /* For each stream, the number of its last work that is certain to end before this starts,
     * through a stream, an event or a wait on the host; 0 for none. */
    const uint64_t *after;
    size_t stream_count;
    /* All work that has yet to run is certain to start after this ends. */
    bool is_awaited;
} ct_sim_work;

#endif
