/* Linked with LeakSanitizer. */
#include <cuterion/cuterion.h>

#include <stdlib.h>

static void *volatile block;

CT_TEST(leak, blocks, "", CT_AXIS(A, 0, 1))
{
    for (int i = 0; i < 100; ++i) {
        block = malloc(1000);
        cr_assert_not_null(block);
        if (!p->A)
            free(block);
    }
    block = NULL;
}
