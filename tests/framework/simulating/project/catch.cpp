#include "kernels.h"

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

TEST_CASE("racy")
{
    reverse(false);
}

TEST_CASE("sound")
{
    REQUIRE(reverse(true) == 100);
}

int main(int count, char **words)
{
    return Catch::Session().run(count, words);
}
