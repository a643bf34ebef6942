/* The host backend, posing as one that counts what kernels run. */
#include "backends/backend.h"

#include <cuterion/cuterion.h>

#include <stdlib.h>
#include <unistd.h>

/* Line 2 runs if `a` is odd, and line 3 never does. */
static int entries, odd_entries;

const char *fake_name(void) __asm__("__wrap_ct_backend_name");
void fake_take_coverage(FILE *file) __asm__("__wrap_ct_backend_take_coverage");

const char *fake_name(void)
{
    const char *name = getenv("RUNNER_BACKEND");
    return name ? name : "sim";
}

void fake_take_coverage(FILE *file)
{
    const char *source = getenv("RUNNER_SOURCE");
    /* Each of two instantiations has a record of its own. */
    for (int instance = 0; source && instance < 2; ++instance)
        fprintf(file,
                "SF:%s\nDA:3,0\nDA:1,%d\nDA:2,%d\nBRDA:1,0,0,%d\nBRDA:1,0,1,%d\n"
                "BRDA:3,0,0,-\nend_of_record\n",
                source, entries, odd_entries, odd_entries, entries - odd_entries);
    entries = odd_entries = 0;
}

static void run_kernel(int64_t a)
{
    ++entries;
    odd_entries += a % 2 != 0;
}

CT_TEST(covers, kernel, "", CT_AXIS(A, 0, 1, 2, 3, 4))
{
    run_kernel(p->A);
    cr_assert_eq(chdir("/"), 0);
}

CT_TEST(shrinks, kernel, "")
{
    CT_FOR_SIZES(n, 0, 41) {
        run_kernel(n);
        cr_assert_lt(n, 20);
    }
}
