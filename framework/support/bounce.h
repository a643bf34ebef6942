/* A system call fails on a protected page, where any other access would fault and go on. So the C
 * library's usual calls for input and output are replaced by ones that use a spare buffer. */
#ifndef CT_SUPPORT_BOUNCE_H
#define CT_SUPPORT_BOUNCE_H

#include <stdbool.h>
#include <stddef.h>

/* Says that this memory may be protected from now on. One thread at a time may call it. */
void ct_bounce_io_of(const void *address, size_t bytes);

/* False in a shared library that the process loaded after the C library. */
bool ct_is_io_bounced(void);

#endif
