/* What --trace asks for. */
#ifndef CT_SUPPORT_TRACE_CHOICE_H
#define CT_SUPPORT_TRACE_CHOICE_H

#include <stdbool.h>
#include <stdint.h>

/* One number, in which x counts fastest; or two or three coordinates. */
typedef struct {
    uint64_t along[3];
    int axis_count;
} ct_trace_index;

/* Starts as {0}, which traces nothing. */
typedef struct {
    ct_trace_index block, thread;
    /* Both count from 1. With 0, every launch is traced, and from its first step. */
    uint64_t launch, first_step;
} ct_trace_choice;

/* Gives NULL, or what it expected in place of the text. */
const char *ct_parse_trace_choice(const char *text, ct_trace_choice *choice);

#endif
