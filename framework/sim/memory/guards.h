/* Finds out what the host's own code does to memory that it shares with the device.
 *
 * A guarded page is protected. Its first read and its first write each fault, and are noted; from
 * then on the program has it as before. A copy from before that write shows every byte that
 * changed.
 */
#ifndef CT_SIM_MEMORY_GUARDS_H
#define CT_SIM_MEMORY_GUARDS_H

#include "sim/memory/memory.h"

enum { CT_SIM_MOST_GUARDS = 64, CT_SIM_CALLERS = 6 };

/* Return addresses, from the innermost. The rest are NULL. */
typedef struct {
    const void *of[CT_SIM_CALLERS];
} ct_sim_callers;

/* What was done to one allocation's part of one page. */
typedef struct {
    const char *start;
    size_t bytes;
    /* The byte that was used first, or NULL if that is not known; and whether that was a write. */
    const char *first;
    bool was_first_written;
    ct_sim_callers first_user, first_writer;
    /* Those bytes as they were, if they may have been written; else NULL. */
    const char *before;
    /* Its page has been protected again, and will get another touch. */
    bool is_closed;
    /* It was there at the last renewal. A newer access may have yet to be tried again, and a second
     * fault would make it look like a poll. */
    bool is_old;
} ct_sim_touch;

/* Guards the pages that hold some bytes of an allocation which has no guard yet. */
void ct_sim_guard(const ct_sim_allocation *allocation, uint64_t start, uint64_t end);

/* Protects the pages of old touches again. True if one instruction has read one byte after each
 * of two such renewals, as a poll does. */
bool ct_sim_renew_guards(void);

/* Lifts every guard. The touches hold until the next guard. */
size_t ct_sim_lift_guards(const ct_sim_touch **found);

#endif
