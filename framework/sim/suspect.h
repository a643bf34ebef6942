/* The first thread that a report names, so that a failure can say how to trace it. */
#ifndef CT_SIM_SUSPECT_H
#define CT_SIM_SUSPECT_H

#include <stdbool.h>
#include <stdint.h>

/* Starts as {0}. */
typedef struct {
    bool is_named;
    char choice[80];
} ct_sim_suspect;

/* `suspect` may be NULL, and the launch's number 0 if it is not known. */
void ct_sim_note_suspect(ct_sim_suspect *suspect, uint64_t launch_number, uint64_t block_number,
                         uint32_t thread);

/* Gives it as --trace spells it, or "", and makes room for the next. */
const char *ct_sim_take_suspect(ct_sim_suspect *suspect);

#endif
