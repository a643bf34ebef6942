/* Keeps poison from passing a check. A lane that equals poison may also be a right result, so where
 * that is possible these note a doubt, and fail only in the second run that cases/doubts.h asks
 * for. */
#ifndef CT_CHECKS_UNWRITTEN_H
#define CT_CHECKS_UNWRITTEN_H

#include "checks/compare.h"

/* For a check that has nothing to compare the buffer with. */
void ct_require_written(ct_site_ site, const char *name, ct_storage *storage);

/* Before a comparison: its scale, and a reference that nothing has touched. */
void ct_require_references_written(ct_site_ site, const ct_storage *actual,
                                   const ct_comparison *comparison);

/* After a comparison that found no difference. */
void ct_require_match_written(ct_site_ site, const char *subject, const ct_matchup *matchup);

#endif
