/* What the parts of the check for undefined values share. */
#ifndef CT_SIM_CHECKS_UNDEFINED_STATE_H
#define CT_SIM_CHECKS_UNDEFINED_STATE_H

#include "sim/checks/undefined/undefined.h"
#include "sim/machine/rows.h"

/* An origin counts from 1 in the check's `origins`, or is 0 for memory that no kernel wrote. This
 * bit says that the value was more than copied since then. */
#define CT_SIM_WAS_COMPUTED (UINT32_C(1) << 31)

/* One block of memory. It holds `origins`, and then `bits`. */
typedef struct {
    ct_sim_attachment attachment;
    /* NULL while every byte is defined. */
    char *bits;
    uint32_t *origins;
    bool has_origins;
} ct_sim_marks;

/* Rows as in the warp's file, or none before its first undefined value. */
typedef struct {
    ct_sim_registers *registers;
    ct_sim_row *bits, *origins;
    /* For each register row, the threads with an undefined bit; and how many rows have any. The
     * check watches a warp for as long as some have. */
    uint32_t *followed;
    uint32_t followed_count, row_count;
} ct_sim_warp_marks;

typedef struct {
    ct_sim_marks *shared;
    ct_sim_warp_marks warps[CT_SIM_MOST_WARPS];
} ct_sim_block_marks;

struct ct_sim_undefined {
    ct_sim_reports *reports;
    CT_SIM_LIST(struct ct_sim_origin {
        const ct_sim_place *place;
        char *what;
    })
    origins;
    ct_sim_table origin_numbers;
    /* Of the launch that is running, by block slot. */
    CT_SIM_LIST(ct_sim_block_marks *) blocks;
};

CT_SIM_INLINE ct_sim_warp_marks *ct_sim_marks_of_warp(const ct_sim_undefined *check,
                                                      const ct_sim_step *step)
{
    return &check->blocks.items[step->block->slot]->warps[step->warp];
}

/* origins.c */
uint32_t ct_sim_origin_of_read(ct_sim_undefined *check, const ct_sim_access *access,
                               unsigned thread);
uint32_t ct_sim_origin_of_shuffle(ct_sim_undefined *check, const ct_sim_step *step);
/* Appends a sentence and the line, quoted. */
void ct_sim_describe_origin(const ct_sim_undefined *check, ct_text *text, uint32_t number);
const ct_sim_place *ct_sim_place_of_origin(const ct_sim_undefined *check, uint32_t number);

/* marks.c. NULL for memory that the host can write unseen, and, unless it `needs_bits`, for memory
 * that is all defined. */
ct_sim_marks *ct_sim_marks_of(const ct_sim_undefined *check, ct_sim_allocation *allocation,
                              bool needs_bits);
ct_sim_marks *ct_sim_make_marks(size_t bytes, bool is_defined);

/* flow.c. Gives the warp its rows, as many as its file has. */
void ct_sim_open_rows(ct_sim_warp_marks *warp);
/* After a row's bits have changed. */
void ct_sim_note_row(ct_sim_warp_marks *warp, uint32_t row);
void ct_sim_define_row(ct_sim_warp_marks *warp, uint32_t row, uint32_t threads);
void ct_sim_follow_computation(ct_sim_warp_marks *warp, const ct_sim_step *step);
/* The instruction's results are undefined for the threads whose guard is. */
void ct_sim_follow_guard(ct_sim_warp_marks *warp, const ct_sim_step *step, uint32_t threads);
void ct_sim_follow_exchange(ct_sim_undefined *check, const ct_sim_exchange *exchange);

#endif
