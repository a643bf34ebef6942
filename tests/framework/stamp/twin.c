/* Has the names and the template of axes.c, to be linked with it. */

// %PARAM% LEFT twin 7:8

#include <cuterion/cuterion.h>

enum colour { COLOUR_RED, COLOUR_BLUE };

CT_KERNEL(describe, "describe.inl", int64_t *facts);

CT_TEST(stamp, own_kernel, "[stamp]", CT_RUNS(describe), CT_AXIS(T, int),
        CT_AXIS(COLOUR, COLOUR_RED))
{
    ct_buffer *facts = ct_alloc(CT_TYPE(int64_t), 4);
    ct_launch(describe, ct_grid(1, 1), facts);
    ct_check(facts, ct_from(CT_TYPE(int64_t), 4, (int64_t[]){4, 0, 0, LEFT}));
    cr_log_info("twin.c %d", LEFT);
}
