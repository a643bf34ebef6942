/* The runner's signals. It takes them only while it waits, so none is lost and none cuts a report
 * short. */
#ifndef CT_RUNNER_EXECUTORS_SIGNALS_H
#define CT_RUNNER_EXECUTORS_SIGNALS_H

#include <poll.h>
#include <stdbool.h>
#include <sys/types.h>

/* With no executors there is no waiting: the first signal is noted at once, and a second kills. */
void ct_signals_catch(bool has_executors);

/* Under --no-fork: the case that an interruption must wait for, or NULL. */
void ct_signals_name_case(const char *name);

/* The SIGINT, SIGTERM or SIGHUP that arrived, or 0. */
int ct_interruption(void);

/* poll, which a signal or a child's death also ends. */
void ct_signals_wait(struct pollfd *files, size_t count, double seconds);

/* In a new executor: restores the signals, and ties its life to its parent's. */
void ct_signals_enter_child(pid_t parent);

/* Ends the process by the interrupting signal, if there was one, so that a shell's loop stops too.
 */
void ct_signals_pass_on(void);

#endif
