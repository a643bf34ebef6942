/* What the machine announces as it runs. The checks are observers of these events, and have no say
 * in what runs next. */
#ifndef CT_SIM_MACHINE_EVENTS_H
#define CT_SIM_MACHINE_EVENTS_H

#include "sim/kernel.h"
#include "sim/launch.h"

enum { CT_SIM_MOST_WARPS = 32 };

typedef struct {
    const ct_sim_kernel *kernel;
    const ct_sim_launch *launch;
    uint64_t block_count;
    /* Of one block. */
    uint32_t thread_count, warp_count;
    size_t shared_bytes;
    /* For each instruction: how many threads came to it, and for how many its guard held. NULL
     * unless an observer asks for counts. */
    uint64_t *visits, *executions;
} ct_sim_grid;

typedef struct {
    const ct_sim_grid *grid;
    /* x counts fastest. */
    uint64_t number;
    /* Small, and different for each of the blocks that are running. */
    uint32_t seat;
} ct_sim_block;

/* Some threads of one warp, at one instruction. */
typedef struct {
    const ct_sim_block *block;
    uint32_t warp;
    /* Bit N is thread 32 * warp + N of the block. */
    uint32_t threads;
    const ct_sim_instruction *instruction;
} ct_sim_step;

/* A cp.async is a READ of its source and a PENDING write when it starts, and a WRITE when the
 * thread has waited for it. */
typedef enum { CT_SIM_READ, CT_SIM_WRITE, CT_SIM_UPDATE, CT_SIM_PENDING } ct_sim_motion;

/* What threads do to one allocation, to shared memory or to their stacks. It is within bounds, and
 * aligned to `bytes`, which is a power of two. */
typedef struct {
    ct_sim_step step;
    ct_sim_motion motion;
    /* CT_SIM_GLOBAL, CT_SIM_SHARED or CT_SIM_LOCAL. */
    ct_sim_space space;
    /* For global memory, which takes in constants. */
    ct_sim_allocation *allocation;
    /* The first byte of the allocation, or of the block's shared memory. A WRITE has yet to change
     * it, and an UPDATE has been made. */
    char *storage;
    uint32_t bytes;
    /* Thread N is at `first + N * stride`, where the stride is 0 or `bytes`; or, if `offsets` is not
     * NULL, at `offsets[N]`. The first may lie outside if thread 0 takes no part. */
    uint64_t first;
    uint32_t stride;
    const uint64_t *offsets;
    /* For a WRITE, thread N's bytes start at `values + N * bytes`. */
    const char *values;
    /* For an UPDATE, by thread: what it found, what it left, and what a compare-and-swap expected.
     * Threads took their turns from the lowest up, or from the highest down. */
    const uint64_t *found, *left, *expected;
    bool is_descending;
} ct_sim_access;

static inline uint64_t ct_sim_offset_of(const ct_sim_access *access, unsigned thread)
{
    return access->offsets ? access->offsets[thread]
                           : access->first + (uint64_t)thread * access->stride;
}

/* A barrier of the block lets its threads go. */
typedef struct {
    const ct_sim_block *block;
    /* By warp: the threads that came, and those of them that waited, as bar.arrive does not. */
    const uint32_t *arrived, *waited;
    /* Every thread of the block that has not exited waited here. */
    bool is_whole;
} ct_sim_meeting;

/* One thread's access that was not made. A read gives poison. */
typedef struct {
    ct_sim_step step;
    ct_sim_motion motion;
    ct_sim_space space;
    uint64_t address;
    uint32_t bytes;
    /* What the pointer came from: one or the other. */
    const ct_sim_allocation *allocation;
    const ct_sim_span *span;
    /* From the start of that. */
    int64_t offset;
} ct_sim_stray;

/* Ways to misuse a warp's or a block's synchronisation, after which the kernel goes on. */
typedef enum {
    /* The step's threads are not in the mask that they gave. */
    CT_SIM_OUTSIDE_MASK,
    /* They met threads that gave another mask. */
    CT_SIM_MASKS_DIFFER,
    /* They met threads at another barrier instruction, where all must use the same one. */
    CT_SIM_BARRIERS_DIFFER
} ct_sim_misstep;

/* Any of these may be NULL. */
typedef struct {
    bool needs_counts;
    void (*begin_launch)(const ct_sim_grid *grid);
    /* Also when the kernel cannot go on, and then some blocks have not ended. */
    void (*end_launch)(const ct_sim_grid *grid);
    void (*begin_block)(const ct_sim_block *block);
    void (*end_block)(const ct_sim_block *block);

    /* To global or shared memory; and to a stack. */
    void (*access)(const ct_sim_access *access);
    void (*access_stack)(const ct_sim_access *access);
    void (*stray)(const ct_sim_stray *stray);
    /* A copy or a fill by the host or the runtime, before it is made. */
    void (*transfer)(ct_sim_allocation *allocation, size_t offset, size_t bytes, bool is_write);

    /* The instruction's site has the scope. */
    void (*fence)(const ct_sim_step *step);
    /* All of the step's threads have met at __syncwarp, or at an instruction that implies it. */
    void (*sync_warp)(const ct_sim_step *step);
    /* Threads come to a barrier with bar.arrive, and go on before it lets the others go. */
    void (*arrive)(const ct_sim_step *step, unsigned barrier);
    void (*meet)(const ct_sim_meeting *meeting, unsigned barrier);
    void (*misstep)(ct_sim_misstep kind, const ct_sim_step *step, uint32_t mask,
                    const ct_sim_step *other, uint32_t other_mask);
} ct_sim_observer;

/* Appends "thread 5 of block 2", with (x, y, z) where the launch has more than one axis. */
void ct_sim_name_thread(ct_text *text, const unsigned grid[3], const unsigned block[3],
                        uint64_t block_number, uint32_t thread);

/* Appends "element 7 of `out`", or "byte 28 of ..." where the elements' size is not known. */
void ct_sim_name_global(ct_text *text, const ct_sim_allocation *allocation, int64_t offset);

/* The same for an offset in a block's shared memory, in elements of the access's size. */
void ct_sim_name_shared(ct_text *text, const ct_sim_kernel *kernel, uint64_t offset, uint32_t bytes);

#endif
