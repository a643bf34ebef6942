/* One operation in a queue, with its place among the others. */
#ifndef CT_SIM_RUNTIME_WORK_H
#define CT_SIM_RUNTIME_WORK_H

#include "sim/runtime/overlap.h"
#include "sim/runtime/pending.h"

typedef struct ct_runtime_work {
    ct_runtime_operation operation;
    ct_runtime_clock after;
    /* In its queue, and in the order of issue. */
    uint64_t number, age;
    struct ct_runtime_work *next;
    /* Of a dependent launch: the kernels that it may start beside; and the part of `after` that it
     * does not owe to those. */
    ct_runtime_clock prerequisites, certain;
    ct_runtime_unseen unseen;
    CT_SIM_LIST(struct ct_runtime_work *) dependents;
} ct_runtime_work;

/* Tells the check for races of it, before it runs. */
void ct_runtime_announce_work(const ct_runtime_work *self, uint32_t queue, bool is_awaited);

/* The first is for all but host functions, and gives whether it may have told the host that it has
 * run. */
bool ct_runtime_perform_work(ct_runtime_work *self, ct_runtime_cause cause);
void ct_runtime_run_host_function(const ct_runtime_work *function, ct_runtime_cause cause);

void ct_runtime_free_work(ct_runtime_work *self);

#endif
