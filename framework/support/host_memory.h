#ifndef CT_SUPPORT_HOST_MEMORY_H
#define CT_SUPPORT_HOST_MEMORY_H

#include <stddef.h>

/* How much more this process can use before the kernel kills something. malloc does not tell. */
size_t ct_host_memory_available(void);

/* For the end of a message about memory that could not be had: what `ulimit -v` allows, as
 * "; ...", or "" if there is no such limit. It allocates nothing. */
const char *ct_address_limit_note(void);

#endif
