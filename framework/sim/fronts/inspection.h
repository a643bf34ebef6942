/* CT_SIM_TRACE and CT_SIM_TRAFFIC, for a stand-alone program. */
#ifndef CT_SIM_FRONTS_INSPECTION_H
#define CT_SIM_FRONTS_INSPECTION_H

#include <stdbool.h>

/* `trace` may be NULL. Gives NULL, or what it expected in its place. */
const char *ct_standalone_inspect(const char *trace, bool counts_traffic);

/* When the program ends: prints what they found, and how to trace the first finding's thread. */
void ct_standalone_show_inspection(bool has_findings);

#endif
