/* Tells whether the program has freed some of its heap, by standing in front of the C library's
 * free. */
#ifndef CT_SUPPORT_FREES_H
#define CT_SUPPORT_FREES_H

#include <stdbool.h>

/* Only the last few addresses are watched. One thread at a time may call this. */
void ct_watch_for_free(const void *address);

/* Whether the block that holds a watched address has been freed since. */
bool ct_was_freed(const void *address);

#endif
