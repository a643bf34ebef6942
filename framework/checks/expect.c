#include "cases/verdict.h"

#include <cuterion/expect.h>

typedef struct {
    ct_site_ site;
    const char *subject;
    ct_buffer *actual;
    const ct_comparison *comparison;
} expectation;

static void check(void *context)
{
    const expectation *self = context;
    ct_check_(self->site, self->subject, self->actual, self->comparison);
}

bool ct_expect_(ct_site_ site, const char *subject, ct_buffer *actual,
                const ct_comparison *comparison)
{
    return ct_attempt(check, &(expectation){site, subject, actual, comparison});
}
