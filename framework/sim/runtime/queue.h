/* Work that has been issued and has yet to run. It runs only when the host waits for it.
 *
 * A queue runs its work in order. Each stream has one, and each branch of a graph borrows one. */
#ifndef CT_SIM_RUNTIME_QUEUE_H
#define CT_SIM_RUNTIME_QUEUE_H

#include "sim/runtime/clock.h"
#include "sim/runtime/operation.h"

enum { CT_RUNTIME_LEGACY_QUEUE = 0 };

uint32_t ct_runtime_claim_queue(void);
void ct_runtime_release_queue(uint32_t index);

/* A queue that would not delay work that starts after `clock`; `preferred` if that will do. */
uint32_t ct_runtime_borrow_queue(uint32_t preferred, const ct_runtime_clock *clock);

/* Adds work that starts after `clock`, and moves `clock` on to its end. */
void ct_runtime_enqueue(uint32_t index, ct_runtime_clock *clock, ct_runtime_operation operation);

/* The same for a kernel that may start beside others, whose numbers `prerequisites` has. `certain`
 * is the part of `clock` that it does not owe to those. */
void ct_runtime_enqueue_dependent(uint32_t index, ct_runtime_clock *clock,
                                  ct_runtime_operation operation, const ct_runtime_clock *certain,
                                  const ct_runtime_clock *prerequisites);

/* Runs some work if too much waits. */
void ct_runtime_limit_waiting_work(void);

/* Runs the work up to `clock`. All work that is issued later starts after it. */
ct_sim_status ct_runtime_wait_for(const ct_runtime_clock *clock);

/* CT_SIM_NOT_READY the first time that work is asked about, and then as ct_runtime_wait_for. */
ct_sim_status ct_runtime_poll(const ct_runtime_clock *clock);

/* Runs all work that waits, even while a stream is captured. */
void ct_sim_finish(void);

/* As ct_sim_finish, without the host functions, whose data may be gone. */
void ct_runtime_finish_at_exit(void);

/* In a forked child, which has no other thread, and need not run its parent's work as it exits. */
void ct_runtime_disown_work(void);

/* Reports the last launch, copy or fill of each queue, unless `clock` or the host is after it.
 * `joining_calls` names the calls that would mend that. */
void ct_runtime_report_work_beyond(const ct_runtime_clock *clock, const char *joining_calls);

#endif
