/* --dump: a failure's arrays as NumPy files. Without the flag, these do nothing. */
#ifndef CT_CHECKS_DUMP_H
#define CT_CHECKS_DUMP_H

#include "buffers/storage.h"
#include "support/text.h"

/* Keeps what a launch is given until the iteration ends, as it may work in place. */
void ct_dump_remember(const char *kernel, const char *parameter, ct_storage *storage);

/* Saves the remembered inputs and these two, which may be NULL, and says where in `message`. */
void ct_dump(ct_storage *actual, ct_storage *expected, ct_text *message);

#endif
