#include "kernels.h"

#include <gtest/gtest.h>

TEST(Reverse, racy)
{
    reverse(false);
}

TEST(Reverse, sound)
{
    EXPECT_EQ(reverse(true), 100);
}

TEST(Reverse, racy_again)
{
    reverse(false);
}
