/* What a message calls a kernel. */
#ifndef CT_SIM_RUNTIME_NAMES_H
#define CT_SIM_RUNTIME_NAMES_H

#include "support/text.h"

/* Appends a kernel's name as its source spells it, without its parameters. */
void ct_runtime_append_kernel_name(ct_text *text, const char *mangled);

#endif
