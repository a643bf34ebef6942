/* All that the runner knows of Criterion's insides.
 *
 * Criterion's assertions talk to its own runner through a socket. Executables are linked with
 * `--wrap`, which turns those calls to the ct_hook_ functions, and they write the case's record.
 * probe/ checks, when configuring, that the installed Criterion works that way. */
#ifndef CT_RUNNER_CRITERION_BRIDGE_H
#define CT_RUNNER_CRITERION_BRIDGE_H

#include "runner/records/record.h"

#include <sys/types.h>

/* The version that the framework was built against. */
const char *ct_criterion_version(void);

/* Adds every Test(), ParameterizedTest() and Theory(). */
void ct_criterion_add_tests(ct_catalog *catalog);

typedef void ct_step(const ct_entry *entry);

/* Runs one step of a case until it returns, skips or fails fatally. */
void ct_criterion_run(const ct_entry *entry, ct_record *record, ct_step *step);

/* The steps of a plain test: its .init functions and body, then its .fini functions. */
void ct_criterion_run_plain(const ct_entry *entry);
void ct_criterion_finish_plain(const ct_entry *entry);

/* Takes what the framework's own functions report, while ct_criterion_run runs a step. */
extern const ct_sink ct_step_sink;

/* Registers a case as a Criterion test, and has Criterion call `enter` in a new process, which
 * starts the executable afresh. Once in a process. */
void ct_criterion_run_in_sandbox(const ct_entry *entry, ct_record *record, void (*enter)(void));

/* All that `enter` does. It runs `body`, which must write the case's record. */
void ct_criterion_serve_sandbox(void (*body)(void), bool is_parameterized);

/* Removes what a process that was killed in ct_criterion_run_in_sandbox left on disk. */
void ct_criterion_clean_up_after(pid_t process);

#endif
