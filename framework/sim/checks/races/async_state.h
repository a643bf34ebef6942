/* The parts of the race detector for what sm_90 added. Each file calls only those before it here.
 */
#ifndef CT_SIM_CHECKS_RACES_ASYNC_STATE_H
#define CT_SIM_CHECKS_RACES_ASYNC_STATE_H

#include "sim/checks/races/detector.h"

/* A clock can hold a key again under each of these views, which say more or less than the plain
 * key: a proxy fence for that space has followed; the access has been made, but may not be seen; a
 * lingering read is over. */
#define CT_SIM_SHARED_PROXIED (UINT64_C(1) << CT_SIM_VIEW_SHIFT)
#define CT_SIM_GLOBAL_PROXIED (UINT64_C(2) << CT_SIM_VIEW_SHIFT)
#define CT_SIM_EXECUTED (UINT64_C(3) << CT_SIM_VIEW_SHIFT)
#define CT_SIM_FINISHED (UINT64_C(4) << CT_SIM_VIEW_SHIFT)

/* A thread's access, or an asynchronous one that it issued. */
typedef struct {
    const ct_sim_site *site;
    uint32_t serial, thread, time;
    ct_sim_access_kind kind;
} ct_sim_party;

/* One end of an asynchronous operation. It precedes whatever has a later time for its key. */
typedef struct {
    ct_sim_party party;
    uint64_t key;
    uint32_t time;
    /* Unless it is 0, it is the same for two copies that move the same bytes to the same places. */
    uint64_t route;
} ct_sim_async_access;

/* A use of a block's shared memory by another block. */
typedef struct {
    ct_sim_party party;
    uint64_t offset;
    ct_sim_class class;
    /* Its position in `accesses`, plus 1, if it is asynchronous. */
    size_t access;
} ct_sim_remote_use;

/* Of one launch, from the first time that it is needed. */
typedef struct ct_sim_async_races {
    /* For each operation in turn, its source and its destination. */
    CT_SIM_LIST(ct_sim_async_access) accesses;
    /* By operation: what preceded it, until its mbarrier releases that. */
    CT_SIM_LIST(ct_sim_clock *) pasts;
    uint32_t completion_count;
    /* Keys in clocks; and positions in `lines`, plus 1. */
    ct_sim_table keys, line_numbers;
    CT_SIM_LIST(struct ct_sim_marked_line *) lines;
    /* Neighbouring threads mostly use one line. */
    ct_sim_key last_key;
    uint64_t last_position;
    /* By block slot. The table has positions in the list, plus 1. */
    CT_SIM_LIST(struct ct_sim_remote_uses {
        CT_SIM_LIST(ct_sim_remote_use) list;
        ct_sim_table positions;
    })
    remote_uses;
} ct_sim_async_races;

static inline ct_sim_async_races *ct_sim_async_races_of(struct ct_sim_races *races)
{
    if (!races->async)
        races->async = ct_sim_zeros(sizeof *races->async);
    return races->async;
}

static inline ct_sim_party ct_sim_party_of(const ct_sim_block_order *order, const ct_sim_step *step,
                                           unsigned lane, ct_sim_access_kind kind)
{
    return (ct_sim_party){ct_sim_site_at(step->instruction->site_number), order->serial,
                          step->warp * CT_SIM_WARP + lane, order->now, kind};
}

/* Whether clocks hold a thread's access at that time under a view. */
static inline bool ct_sim_is_in_view(const ct_sim_viewpoint *later, uint64_t view, uint32_t serial,
                                     uint32_t thread, uint32_t time)
{
    const uint32_t warp = CT_SIM_FIRST_WARP_KEY + thread / CT_SIM_WARP;
    return ct_sim_is_covered(later, view | ct_sim_key_of(serial, CT_SIM_BLOCK_KEY), time) ||
           ct_sim_is_covered(later, view | ct_sim_key_of(serial, warp), time) ||
           ct_sim_is_covered(later, view | ct_sim_key_of(serial, thread), time);
}

/* async_wording.c */
typedef enum {
    CT_SIM_UNORDERED,
    CT_SIM_NO_PROXY_FENCE,
    CT_SIM_OVERTAKEN,
    CT_SIM_UNFINISHED,
    CT_SIM_UNINITIALISED,
    /* These two have no earlier party, and are of the block whose memory it is. */
    CT_SIM_NOT_STARTED,
    CT_SIM_EXITED
} ct_sim_async_fault;

typedef struct {
    ct_sim_async_fault fault;
    const ct_sim_allocation *allocation;
    const ct_sim_block *block;
    uint64_t offset;
    ct_sim_party earlier, later;
} ct_sim_async_race;

void ct_sim_report_async_race(struct ct_sim_races *races, const ct_sim_async_race *race);

/* clusters.c */
void ct_sim_order_cluster(struct ct_sim_races *races, const ct_sim_step *step, uint32_t phase);
void ct_sim_use_remote(struct ct_sim_races *races, const ct_sim_viewpoint *user,
                       const ct_sim_block *owner, ct_sim_remote_use use);
void ct_sim_check_exit(struct ct_sim_races *races, const ct_sim_block *block);

/* dependents.c */
void ct_sim_order_dependents(struct ct_sim_races *races, const ct_sim_step *step);
void ct_sim_trigger_by_exit(ct_sim_block_order *order);

/* marks.c: the bytes that asynchronous operations use. */
typedef struct {
    struct ct_sim_races *races;
    ct_sim_viewpoint viewpoint;
    ct_sim_party party;
    const ct_sim_allocation *allocation;
    const ct_sim_block *block;
    /* Its position in `accesses`, plus 1, if it is asynchronous; it is then marked too. */
    size_t access;
} ct_sim_marker;

/* Bit N of `bytes` is byte N of the line with that number. */
void ct_sim_visit_marks(const ct_sim_marker *marker, uint64_t number, __uint128_t bytes);
void ct_sim_free_marks(ct_sim_async_races *async);

static inline __uint128_t ct_sim_bytes_between(uint64_t begin, uint64_t end)
{
    return ~(__uint128_t)0 >> (CT_SIM_LINE_BYTES - (end - begin)) << begin % CT_SIM_LINE_BYTES;
}

/* proxies.c. Compares an asynchronous access with the threads' own earlier ones of some classes. */
void ct_sim_check_history(const ct_sim_marker *marker, const ct_sim_visit *visit, unsigned classes,
                          uint64_t number, __uint128_t bytes);
void ct_sim_order_proxy_fence(ct_sim_block_order *order, const ct_sim_step *step);
void ct_sim_finish_reads(ct_sim_block_order *order, const ct_sim_step *step);

/* asynchronous.c */
void ct_sim_begin_async_race(void *state, const ct_sim_async *async);
void ct_sim_end_async_race(void *state, const ct_sim_async *async, bool completes_phase);
void ct_sim_order_async(void *state, const ct_sim_step *step, uint32_t count);
/* After a thread's own access has been visited. */
void ct_sim_check_beside_async(const ct_sim_visit *visit);
void ct_sim_free_async_races(struct ct_sim_races *races);

#endif
