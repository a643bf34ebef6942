/* Which earlier accesses of a launch happen before a thread's next one.
 *
 * Whole barriers and __syncwarp need only a time each. Whatever passes through a fence, a flag or a
 * barrier for part of a block is kept as knowledge, which most kernels never have. */
#ifndef CT_SIM_CHECKS_RACES_ORDERING_H
#define CT_SIM_CHECKS_RACES_ORDERING_H

#include "sim/checks/races/knowledge.h"
#include "sim/checks/races/shadow.h"

/* Indexes what differs between the block's scope and the device's. */
enum { CT_SIM_NEAR, CT_SIM_FAR, CT_SIM_REACH_COUNT };
enum { CT_SIM_BARRIER_COUNT_IN_BLOCK = 16 };

/* What a thread can vouch for by itself: accesses before these times. */
typedef struct {
    uint32_t thread, warp, block;
} ct_sim_moment;

typedef struct {
    ct_sim_knowledge *known;
    /* Read from flags, and known after the next fence. */
    ct_sim_knowledge *seen[CT_SIM_REACH_COUNT];
    /* The part of that which holds at once for strong and volatile accesses, as no cache serves
     * them. */
    ct_sim_knowledge *glimpsed;
    /* What a write to a flag passes on: these, and the moment of the last fence. */
    ct_sim_knowledge *offered[CT_SIM_REACH_COUNT];
    ct_sim_moment fenced[CT_SIM_REACH_COUNT];
} ct_sim_view;

/* The last lock that a thread took with a compare-and-swap. */
typedef struct {
    const char *word;
    uint64_t free_value;
    /* Of the widest fence between that and its next write. */
    ct_sim_scope scope;
} ct_sim_lock;

typedef struct {
    /* Of the last __syncwarp of all of its threads. */
    uint32_t sync_time;
    /* Threads: that exist; that have a view; that hold a lock; that have not written since. */
    uint32_t threads, viewers, holders, entering;
    /* Whether `met` is in use. */
    bool has_met;
} ct_sim_warp_order;

/* Too large to clear for each block. */
typedef struct {
    /* Thread N is after thread M's accesses before met[N][M], through a __syncwarp with a mask. */
    uint32_t met[CT_SIM_WARP][CT_SIM_WARP];
    ct_sim_view views[CT_SIM_WARP];
    ct_sim_lock locks[CT_SIM_WARP];
} ct_sim_warp_details;

typedef struct {
    uint32_t number, warp_count;
    /* Accesses are made at `now`. */
    uint32_t now, barrier_time;
    /* Whether any view, or any of `arrivals`, has ever been used. */
    bool has_views;
    bool has_copied;
    /* What all of its threads share, since a whole barrier. */
    ct_sim_view view;
    ct_sim_shadow *shared;
    ct_sim_warp_order warps[CT_SIM_MOST_WARPS];
    ct_sim_warp_details *details;
    /* What bar.arrive has left at each barrier. */
    ct_sim_view arrivals[CT_SIM_BARRIER_COUNT_IN_BLOCK];
} ct_sim_block_order;

/* By slot. */
extern ct_sim_block_order **ct_sim_block_orders;

static inline ct_sim_block_order *ct_sim_order_of(const ct_sim_block *block)
{
    return ct_sim_block_orders[block->slot];
}

void ct_sim_order_begin_block(const ct_sim_block *block);
void ct_sim_order_end_block(const ct_sim_block *block);
void ct_sim_order_end_launch(void);
void ct_sim_order_fence(const ct_sim_step *step);
void ct_sim_order_sync_warp(const ct_sim_step *step);
void ct_sim_order_arrive(const ct_sim_step *step, unsigned barrier);
void ct_sim_order_meet(const ct_sim_barrier_pass *pass, unsigned barrier);

/* Sets later accesses apart from those so far. */
void ct_sim_tick(ct_sim_block_order *order);

/* A thread's own view, to add to. */
ct_sim_view *ct_sim_view_of(ct_sim_block_order *order, uint32_t thread);

/* Adds all that happens before a thread's next access. */
void ct_sim_add_past(ct_sim_knowledge **knowledge, ct_sim_block_order *order, uint32_t thread);

/* Adds what happened before a thread's last fence with that reach. */
void ct_sim_add_fenced(ct_sim_knowledge **knowledge, ct_sim_block_order *order, uint32_t thread,
                       int reach);

typedef enum {
    CT_SIM_BY_KNOWN,
    CT_SIM_BY_GLIMPSED,
    /* Whether a fence here would have been enough. */
    CT_SIM_BY_SEEN
} ct_sim_evidence;

/* Whether the access that a record gives for an offset happens before a thread's next one. */
bool ct_sim_happens_before(ct_sim_record record, uint64_t offset, const ct_sim_block_order *order,
                           uint32_t thread, ct_sim_evidence evidence);

#endif
