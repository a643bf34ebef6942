#ifndef CT_SUPPORT_HOST_MEMORY_H
#define CT_SUPPORT_HOST_MEMORY_H

#include <stddef.h>

/* How much more this process can use before the kernel kills something. malloc does not tell. */
size_t ct_host_memory_available(void);

#endif
