/* Cases that do next to nothing, to time the framework around them. */

// %PARAM% THOUSANDS thousands 1:10:100

#include <cuterion/cuterion.h>

#define DIGITS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)

CT_TEST(bench, empty, "", CT_AXIS(A, DIGITS), CT_AXIS(B, DIGITS), CT_AXIS(C, DIGITS),
        CT_AXIS(D, DIGITS), CT_AXIS(E, DIGITS), CT_WHERE(10 * A + B < THOUSANDS))
{
    cr_assert_lt(p->A, 10);
}
