/* Follows undefined values. Beside each register and each byte of memory lie the bits of it that
 * are undefined, and beside each word lies where they came from. */
#ifndef CT_SIM_CHECKS_UNDEFINED_UNDEFINED_H
#define CT_SIM_CHECKS_UNDEFINED_UNDEFINED_H

#include "sim/checks/reports.h"
#include "sim/machine/events.h"

typedef struct ct_sim_undefined ct_sim_undefined;

ct_sim_undefined *ct_sim_make_undefined(ct_sim_reports *reports);
void ct_sim_free_undefined(ct_sim_undefined *check);
ct_sim_observer ct_sim_undefined_observer(ct_sim_undefined *check);

/* Says that bytes were set through ct_sim_bytes_at: to data, or to poison that stands for none. */
void ct_sim_mark(ct_sim_undefined *check, const void *address, size_t bytes, bool is_defined);

/* The offset of the first byte of a range that holds an undefined value, or `bytes`. */
size_t ct_sim_find_undefined(ct_sim_undefined *check, const void *address, size_t bytes);

/* The bits of one byte that are undefined. */
uint8_t ct_sim_undefined_bits(ct_sim_undefined *check, const void *address);

/* Appends where an undefined byte's value arose. False, with nothing appended, if no kernel ever
 * wrote the byte. */
bool ct_sim_explain_undefined(ct_sim_undefined *check, const void *address, ct_text *text);

/* Before a copy by the host or the runtime, carries along which bytes are undefined. */
void ct_sim_copy_marks(ct_sim_undefined *check, const void *to, const void *from, size_t bytes);

#endif
