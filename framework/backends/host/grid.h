/* The state of the one grid that is running, and what the parts of the host backend ask of each
 * other. Every thread is a fiber, and one runs at a time. */
#ifndef CT_BACKENDS_HOST_GRID_H
#define CT_BACKENDS_HOST_GRID_H

#include "backends/backend.h"
#include "backends/host/fiber.h"
#include "support/hash.h"

#include <cuterion/internal/host_calls.h>

enum {
    CT_WARP_SIZE = 32,
    CT_MAX_BLOCK_THREADS = 1024,
    CT_MAX_STATIC_SHARED = 48 * 1024,
    CT_MAX_SHARED = 227 * 1024
};

typedef struct {
    /* NULL until the thread starts. */
    ct_fiber *fiber;
    ct_dim3 index;
    /* Its position in the block, x first. */
    unsigned number;
    /* Its last barrier or warp-level call. */
    ct_kernel_site_ site;
    ct_sync_ kind;
    /* The mask of its last warp-level call, and how many it has made. */
    unsigned mask, sync_count;
    /* Its predicate on the way into a vote, and the result on the way out. */
    unsigned vote;
    const ct_shuffle_ *shuffle;
    /* The cost of its polls since it last let other threads run. */
    unsigned poll_cost;
} ct_thread;

/* A warp's threads are its members, and a set of them has a bit for each. A live member that is in
 * no other set is running, or is at the block's barrier. */
typedef struct {
    uint32_t live, ready;
    /* Ready at the block's next turn. */
    uint32_t yielded;
    /* In a shuffle, a vote or __syncwarp. */
    uint32_t waiting;
    /* In __activemask. */
    uint32_t gathering;
    ct_thread *members;
} ct_warp;

typedef struct {
    ct_dim3 index;
    unsigned live_count;
    /* The warp that runs until it cannot, or NULL; then the others that have a ready member. */
    ct_warp *warp;
    uint32_t ready_warps;
    struct {
        const ct_thread *first;
        unsigned arrived, votes;
        int result;
    } barrier;
    /* Its latest poll, if any. A poll is any call that a waiting loop could make. */
    const ct_thread *poller;
    ct_kernel_site_ polled_at;
    unsigned syncs_since_poll;
    /* A seeded schedule ends a turn after `turn_left` polls and barriers. */
    unsigned turn_count, turn_left;
    /* Whether it has made its first counting atomic, by which blocks often number themselves. */
    bool has_ticket;
    /* Its shared memory, while another block runs. */
    char *saved_shared;
    size_t saved_capacity;
    ct_warp warps[CT_MAX_BLOCK_THREADS / CT_WARP_SIZE];
    ct_thread threads[CT_MAX_BLOCK_THREADS];
} ct_host_block;

typedef struct {
    /* No dimension in its configuration is 0. */
    ct_launch_request request;
    void (*enter)(void **arguments);
    ct_fault *fault;
    ct_error_ error;
    bool is_running, has_trapped;
    /* The most shared memory that the launch may have. */
    size_t shared_limit;
    unsigned block_threads, block_warps;
    ct_host_block *block;
    ct_thread *thread;
    uint64_t draw_count;
    /* Since the last sign of progress. */
    uint64_t idle_polls, idle_sweeps;
    uintptr_t lowest_polled, highest_polled;
} ct_grid_state;

extern ct_grid_state ct_host;

static inline uint32_t ct_host_draw(void)
{
    return (uint32_t)ct_hash(ct_host.request.seed, ct_host.draw_count++);
}

static inline void ct_host_note_progress(void)
{
    ct_host.idle_polls = ct_host.idle_sweeps = 0;
}

static inline uint32_t ct_member_bit(const ct_thread *thread)
{
    return UINT32_C(1) << thread->number % CT_WARP_SIZE;
}

static inline ct_warp *ct_host_warp(void)
{
    return &ct_host.block->warps[ct_host.thread->number / CT_WARP_SIZE];
}

/* The first of a set of members, which must not be empty. */
static inline ct_thread *ct_first_member(const ct_warp *warp, uint32_t members)
{
    return &warp->members[__builtin_ctz(members)];
}

/* limits.c */

/* Whether a GPU would take the launch, as far as is known before it runs. */
bool ct_host_accepts(const ct_launch_request *request, size_t shared_limit, ct_fault *fault);
/* Prepares the checks that the kernel itself makes as it runs. */
void ct_host_begin_limits(void);

/* memory.c */

/* Whether the bytes start in an allocation and end beyond it. */
bool ct_host_overruns_allocation(const void *memory, size_t bytes);

/* leftovers.c */

/* Asks for a new process after this case, as memory that outlives it may have been written. */
void ct_host_spend_process(void);

/* threads.c: which thread of a block runs */

ct_error_ ct_host_run_grid(const ct_launch_request *request, void (*enter)(void **),
                           size_t shared_limit, ct_fault *fault);
void ct_host_start_threads(ct_host_block *block);
/* Runs other threads until the running one is ready and its turn has come. */
void ct_host_suspend(void);
/* Lets members of the running warp go on from a warp-level call. */
void ct_host_release_members(ct_warp *warp, uint32_t members);
/* Lets every thread of the running block go on from a barrier. */
void ct_host_release_block(void);

/* blocks.c: which block runs */

void ct_host_begin_blocks(void);
/* Ends the turn of ct_host.block, if any, and begins another's. False when the grid is done. */
bool ct_host_next_block(void);
/* Makes the running block the youngest of the resident ones. */
void ct_host_requeue_block(void);

/* sync.c: barriers, shuffles and votes */

/* Completes whatever was waiting only for the running thread, which has just exited. */
void ct_host_stop_waiting_for_thread(void);
/* Answers the earliest __activemask of a warp that has no ready member. */
void ct_host_gather(ct_warp *warp);

/* shared.c */

void ct_host_begin_shared(void);
void ct_host_end_shared(void);
void ct_host_poison_shared(uint64_t block_number);
void ct_host_save_shared(ct_host_block *block);
void ct_host_restore_shared(const ct_host_block *block);
/* Fails if the running block has written beside its shared memory. */
void ct_host_check_shared(void);
/* Fills memory with bytes that depend on the seed and the key, none of them zero. */
void ct_host_poison(void *memory, size_t size, uint64_t key);

/* faults.c. Each ct_host_fail function abandons the grid. */

/* Signals and failed assertions become faults between these two calls. */
void ct_host_catch_signals(void);
void ct_host_restore_signals(void);

/* Leaves the grid, whose fault has been described. */
CT_NORETURN_ void ct_host_abandon(ct_error_ error);
/* A thread of NULL blames the running block as a whole. */
CT_NORETURN_ CT_PRINTF_(2) void ct_host_fail(const ct_thread *thread, const char *format, ...);
CT_NORETURN_ void ct_host_fail_barrier(const ct_thread *first, const ct_thread *other);
/* `waiter` names `other` in its mask, and `other` will never join it. */
CT_NORETURN_ void ct_host_fail_mask(const ct_thread *waiter, const ct_thread *other);
/* No thread of the running block can ever run again. */
CT_NORETURN_ void ct_host_fail_stuck(void);
/* Every resident block, the running one first, waits in a loop. */
CT_NORETURN_ void ct_host_fail_spinning(unsigned resident_count, uint64_t unstarted_count);
const char *ct_host_sync_name(ct_sync_ kind);

#endif
