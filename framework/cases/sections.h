/* CT_SECTION. A body runs once for each innermost section, and passes over the others. Sections
 * become known only as a run meets them. */
#ifndef CT_CASES_SECTIONS_H
#define CT_CASES_SECTIONS_H

#include <stdbool.h>

/* After a case's last run. */
void ct_sections_forget(void);

/* Before each run. It enters the same sections as the last, until ct_sections_advance. */
void ct_sections_begin_run(void);

/* When the body has returned. Fails the case if the section whose turn it was did not come, and
 * skips it if it has none that --section names. */
void ct_sections_end_run(void);

/* Whether the body must run again for some other section. */
bool ct_sections_remain(void);

/* Whether this run has found no new section yet. One that a failure or a skip cut short is followed
 * by a run that looks for the sections after it. With none of them entered, a check after the
 * sections may well fail, so such a run has no verdict of its own. */
bool ct_sections_are_sought(void);

/* Moves on to the next section. False if there is none. */
bool ct_sections_advance(void);

#endif
