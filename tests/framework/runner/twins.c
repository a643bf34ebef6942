/* Two cases with one name. */
#include <cuterion/cuterion.h>

CT_TEST(twins, same, "")
{
}

Test(twins, same)
{
}
