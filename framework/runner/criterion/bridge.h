/* All that the runner knows of Criterion's insides.
 *
 * Criterion's assertions talk to its own runner through a socket. Executables are linked with
 * `--wrap`, which turns those calls to the ct_hook_ functions, and they write the case's record. */
#ifndef CT_RUNNER_CRITERION_BRIDGE_H
#define CT_RUNNER_CRITERION_BRIDGE_H

#include "runner/record.h"

#include <sys/types.h>

/* The version that the framework was built against. */
const char *ct_criterion_version(void);

/* Whether the hooks are known to catch all that a test can send. Under any other version only
 * Criterion's sandbox is safe, where what they miss still reaches Criterion. */
bool ct_criterion_is_known(const char *version);

/* Adds every Test(), ParameterizedTest() and Theory(). */
void ct_criterion_add_tests(ct_catalog *catalog);

typedef void ct_step(const ct_entry *entry);

/* Runs one step of a case until it returns, skips or fails fatally. */
void ct_criterion_run(const ct_entry *entry, ct_record *record, ct_step *step);

/* The steps of a plain test: its .init functions and body, then its .fini functions. */
void ct_criterion_run_plain(const ct_entry *entry);
void ct_criterion_finish_plain(const ct_entry *entry);

/* Registers a case as a Criterion test, and has Criterion run it in a new process. The record is
 * the first in the ring of `shared_file`. Once in a process. */
void ct_criterion_run_in_sandbox(const ct_entry *entry, ct_record *record, int shared_file);

/* Removes what a process that was killed in ct_criterion_run_in_sandbox left on disk. */
void ct_criterion_clean_up_after(pid_t process);

#endif
