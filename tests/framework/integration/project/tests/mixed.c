/* One file whose cases have three sets of tags. */
#include <cuterion/cuterion.h>

CT_TEST(mixed, short_one, "[short]")
{
    cr_assert(true);
}

CT_TEST(mixed, long_one, "[long][nightly]")
{
    cr_assert(true);
}

Test(mixed, untagged)
{
    cr_assert(true);
}
