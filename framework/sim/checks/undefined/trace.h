/* Follows undefined values. Beside each register and each byte of memory lie the bits of it that
 * are undefined, and beside each word lies where they came from. */
#ifndef CT_SIM_CHECKS_UNDEFINED_TRACE_H
#define CT_SIM_CHECKS_UNDEFINED_TRACE_H

#include "sim/checks/reports.h"
#include "sim/machine/rows.h"

/* An origin is a number from ct_sim_keep_origin, or 0 for memory that no kernel wrote. This bit
 * says that the value was more than copied since then. */
#define CT_SIM_WAS_COMPUTED (UINT32_C(1) << 31)

/* One block of memory. It holds `origins`, and then `bits`. */
typedef struct ct_sim_marks {
    /* NULL while every byte is defined. */
    char *bits;
    uint32_t *origins;
    bool has_origins;
} ct_sim_marks;

/* Rows as in the warp's file, or none before its first undefined value. */
typedef struct ct_sim_trace {
    ct_sim_row *bits, *origins;
    uint32_t *followed;
    uint32_t row_count;
} ct_sim_trace;

/* marks.c. NULL for memory that the host can write unseen. */
ct_sim_marks *ct_sim_marks_of(ct_sim_allocation *allocation, bool needs_bits);
ct_sim_marks *ct_sim_make_marks(size_t bytes, bool is_defined);

/* origins.c */
uint32_t ct_sim_origin_of_read(const ct_sim_access *access, unsigned thread);
uint32_t ct_sim_origin_of_shuffle(const ct_sim_step *step);
/* Appends a sentence and the line, quoted. */
void ct_sim_describe_origin(ct_text *text, uint32_t number);
const ct_sim_place *ct_sim_place_of_origin(uint32_t number);

/* flow.c. Gives the warp its rows, as many as its file has. */
ct_sim_trace *ct_sim_open_trace(ct_sim_registers *registers);
/* After a row's bits have changed. */
void ct_sim_note_row(ct_sim_registers *registers, uint32_t row);
void ct_sim_define_row(ct_sim_registers *registers, uint32_t row, uint32_t threads);
void ct_sim_follow_computation(const ct_sim_step *step);
/* The instruction's results are undefined for the threads whose guard is. */
void ct_sim_follow_guard(const ct_sim_step *step, uint32_t threads);
void ct_sim_follow_exchange(const ct_sim_exchange *exchange);

#endif
