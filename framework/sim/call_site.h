/* The line of the program's host code that made a call. */
#ifndef CT_SIM_CALL_SITE_H
#define CT_SIM_CALL_SITE_H

#include "support/text.h"

/* Appends " at FILE:LINE", if the executable has line tables and addr2line is installed. */
void ct_sim_append_call_site(ct_text *text, const void *return_address);

/* Appends a line that tells which call freed some memory, and what would mend its use; or nothing,
 * if `call` is NULL. */
void ct_sim_explain_free(ct_text *text, const char *call, const void *return_address);

#endif
