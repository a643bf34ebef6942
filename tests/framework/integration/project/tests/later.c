#include <cuterion/cuterion.h>

CT_TEST(later, is_skipped, "[later]")
{
    cr_skip_test("so that a whole target has no case that ran");
}
