/* What a case owns, as a stack: an iteration releases what it added, and the case the rest. */
#ifndef CT_CASES_OWNERSHIP_H
#define CT_CASES_OWNERSHIP_H

#include <stddef.h>

/* Fails unless a case is running, which is what owns buffers and values. */
void ct_require_case(void);

/* `release` must return: it also runs after a fatal assertion. */
void ct_own(void *object, void (*release)(void *object));
void *ct_own_memory(size_t bytes, size_t alignment);

size_t ct_ownership_mark(void);

/* Releases everything since the mark, newest first. */
void ct_ownership_release(size_t mark);

#endif
