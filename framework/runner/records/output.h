/* What an executor prints goes to a file in memory, which the runner can read after a crash. */
#ifndef CT_RUNNER_RECORDS_OUTPUT_H
#define CT_RUNNER_RECORDS_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

/* Gives the file, or -1. */
int ct_output_open(void);

/* Points this process's standard output and error at the file, and its input at nothing. */
void ct_output_attach(int file);

/* Keeps standard output in step with standard error, and out of a buffer that a crash would lose.
 */
void ct_output_keep_order(void);

/* False once a case has redirected or closed one of the three. */
bool ct_output_is_attached(void);

/* Empties the file into a string: all of it, or its start and end. */
void ct_output_take(int file, char *text, size_t size);

/* Frees the middle of the file, so that a case that prints for ever does not fill memory. */
void ct_output_trim(int file);

#endif
