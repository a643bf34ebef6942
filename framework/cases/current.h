/* The case that is running, and the scopes that its loops have opened. */
#ifndef CT_CASES_CURRENT_H
#define CT_CASES_CURRENT_H

#include "cases/case.h"

/* The body, or one iteration of a loop. What happens in a scope depends only on the values of the
 * loops around it, never on earlier iterations: that is what makes a replay exact. */
typedef struct {
    /* Seeds derive from this. */
    uint64_t key;
    /* Grows by one when a loop's value does, so that poisons take turns. */
    uint64_t turn;
    /* The same for schedules, but it grows by one with each iteration, whatever its value. */
    uint64_t schedule_turn;
    /* How many of each the scope has started. */
    uint64_t draws, loops, buffers, launches;
    /* How many kernels those launches ran. */
    uint64_t kernels;
} ct_scope;

typedef struct {
    const char *name;
    ct_site_ site;
    /* NULL in a plain Test(). */
    const ct_case_ *combination;
    bool nondeterministic;
    /* Under --bench: the case has passed, and runs again so that each launch is timed. */
    bool is_timed;
    /* Which run of a non-deterministic body this is. */
    int repetition;
    const ct_iteration *pins;
    ct_position *position;
    /* NULL outside a case. */
    const ct_sink *sink;
    /* How many launches took a default schedule, and a bit for each schedule that they took. */
    uint64_t scheduled_launches;
    unsigned schedules_met;
    /* Set by a launch that was meant to leave the device unusable, and did. */
    const char *expected_loss;
    /* The first size of a CT_PAST_LIMITS that needed a GPU and had none, or 0. */
    int64_t size_left_out;
    ct_scope scopes[CT_MAX_LOOPS + 1];
} ct_current_case;

extern ct_current_case ct_current;

/* The innermost scope. */
ct_scope *ct_current_scope(void);

/* A seed for one generator. */
uint64_t ct_next_seed(void);

/* The schedule for a launch, never CT_SCHEDULE_MIXED. `ordinal` is what the scope's `launches` was
 * at the launch, and `repetition` counts its runs under --repeat from 0. */
ct_schedule ct_choose_schedule(uint64_t ordinal, int repetition);

#endif
