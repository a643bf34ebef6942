/* One launch of a kernel on the simulator, and its place among other work. */
#ifndef CT_SIM_LAUNCH_H
#define CT_SIM_LAUNCH_H

#include "sim/suspect.h"
#include "support/settings.h"

/* The limits that only the assembler can tell. */
typedef struct {
    size_t resident_blocks, stack_bytes;
    /* For each of the kernel's routines; NULL if they are not known. */
    const size_t *frame_bytes;
} ct_sim_limits;

/* The GPU and the host around a launch. */
typedef struct ct_sim_surroundings {
    /* Each holds at least one block. */
    size_t multiprocessors, heap_bytes;
    /* The first call may be slow, so it is made only when the answer can matter. */
    ct_sim_limits (*ask_limits)(const struct ct_sim_surroundings *self);
    /* The kernel can go on only if the host writes, as it has found `count` times in a row. Gives
     * the host a moment; false if it has no thread that could. */
    bool (*await_host)(unsigned count);
    /* Now and then in a launch that seems to be endless. It need not return. */
    void (*linger)(void);
    /* How many threads a launch may use now, its own among them. */
    unsigned (*count_threads)(void);
    /* Called often in a long launch. */
    void (*show_progress)(const struct ct_sim_surroundings *self, uint64_t ended_blocks,
                          uint64_t block_count);
} ct_sim_surroundings;

typedef struct {
    unsigned grid[3], block[3];
    /* In blocks; zeros for no clusters. It divides the grid. */
    unsigned cluster[3];
    size_t dynamic_shared_bytes;
    /* Points at each argument in turn. */
    void *const *arguments;
    /* Gives the grid what cooperative groups need to synchronise it. */
    bool is_cooperative;
    /* Never CT_SCHEDULE_MIXED. The seed also varies the poison in shared and local memory. */
    ct_schedule schedule;
    uint64_t seed;
    /* Nobody chose that schedule, so others may be tried too. */
    bool is_mixed;
    /* Called now and then in a long launch with a line that is running, so that a timeout can name
     * it; may be NULL. */
    void (*note_line)(const char *file, int line);
    /* With NULL, there are no limits and no host. */
    const ct_sim_surroundings *surroundings;
    /* From 1, as `--trace launch=N` counts. */
    uint64_t number;
    /* Hears of the threads that reports name; may be NULL. */
    ct_sim_suspect *suspect;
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
    /* For a dependent launch, else NULL: by stream, the number of a kernel that it may start
     * beside, or 0. `after` then leaves out what it follows only through those. */
    const uint64_t *prerequisites;
    /* Of the program's call; and what would mend a race with it, if not the usual. Either may be
     * NULL. */
    const void *return_address;
    const char *remedy;
} ct_sim_work;

#endif
