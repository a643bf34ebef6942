/* Device memory that outlives cases: allocating and freeing cost more than a small launch. */
#ifndef CT_BUFFERS_POOL_H
#define CT_BUFFERS_POOL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *start;
    size_t bytes;
    bool is_fenced;
} ct_allocation;

/* At least `bytes`; under a sanitizer, exactly that. `start` is NULL if there is no room. */
ct_allocation ct_pool_take(size_t bytes, bool is_fenced);
void ct_pool_give(ct_allocation block);

/* Free device memory, with what the pool could give back. */
size_t ct_pool_available(void);

/* Between cases: gives back all but a little, for the sake of other executors. */
void ct_pool_trim(void);

#endif
