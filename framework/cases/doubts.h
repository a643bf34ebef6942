/* Lanes that hold poison, and may have been written with that value or never written at all. Only a
 * second run of the case, with other poison, can tell: a result stays, and poison changes. */
#ifndef CT_CASES_DOUBTS_H
#define CT_CASES_DOUBTS_H

#include <stdbool.h>
#include <stdint.h>

/* Before a case's first run. */
void ct_doubts_forget(void);

/* After a first run that passed: whether the case must run again, which then begins. */
bool ct_doubts_begin_second_run(void);
bool ct_doubts_in_second_run(void);

/* Each check calls this first, so that both runs give it the same number. */
void ct_doubts_begin_check(void);

/* Asks for a second run, in which the checks will decide by their ordinary rules. */
void ct_doubts_ask_for_second_run(void);

/* In the first run: this check found `poison` in lane number `lane`. Lanes come in order. */
void ct_doubts_record(uint64_t lane, uint8_t poison);

/* In the second run: whether this check had any doubt in the first, and the poison that it found in
 * a lane then, or -1. */
bool ct_doubts_concern_this_check(void);
int ct_doubts_earlier_poison(uint64_t lane);

#endif
