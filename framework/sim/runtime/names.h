/* What a message calls the program's kernels and calls. */
#ifndef CT_SIM_RUNTIME_NAMES_H
#define CT_SIM_RUNTIME_NAMES_H

#include "support/text.h"

/* Appends a kernel's name as its source spells it, without its parameters. */
void ct_runtime_append_kernel_name(ct_text *text, const char *mangled);

/* Appends " at FILE:LINE", if the executable has line tables and addr2line is installed. */
void ct_runtime_append_call_site(ct_text *text, const void *return_address);

#endif
