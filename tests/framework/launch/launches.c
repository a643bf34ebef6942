/* The cases of `sound` must pass, and test_launch.py says how each of `wrong` must fail. */
#include <cuterion/cuterion.h>

#include "habits.h"

CT_KERNEL(stage, "launches.inl", const int32_t *in, int32_t *scratch);
CT_FUNCTION(reverse, "launches.inl", void *scratch, CT_HOST size_t *scratch_bytes,
            const int32_t *in, int32_t *out, int count, int habit);
CT_FUNCTION(locate, "launches.inl", int32_t *out, void *scratch, CT_HOST size_t *scratch_bytes);

#define PLAINLY ct_via(CT_ROUTE_DEFAULT_STREAM)
#define INVALID "cudaErrorInvalidValue"

static ct_buffer *words(size_t count)
{
    return ct_alloc(CT_TYPE(int32_t), count);
}

static ct_buffer *three(void)
{
    return ct_from(CT_TYPE(int32_t), 3, (int32_t[]){1, 2, 3});
}

static void check_reverse(ct_route route, int habit)
{
    ct_buffer *out = words(3);
    ct_launch(reverse, ct_via(route), CT_SCRATCH(4), three(), out, 3, habit);
    ct_check(out, ct_from(out->type, 3, (int32_t[]){3, 2, 1}));
}

CT_TEST(sound, scratch, "", CT_RUNS(reverse), CT_AXIS(ROUTE, CT_ROUTES))
{
    check_reverse(p->ROUTE, SOUND);
}

CT_TEST(sound, scratch_has_no_more_alignment_than_promised, "", CT_RUNS(locate))
{
    CT_FOR_VALUES(alignment, 1, 16, 128, 256) {
        ct_buffer *out = words(1);
        ct_launch(locate, PLAINLY, out, CT_SCRATCH(alignment));
        const int64_t offset = (int64_t)ct_load(out, 0);
        cr_assert_eq(offset % (2 * alignment), alignment % 256);
    }
}

CT_TEST(sound, refusals, "", CT_RUNS(stage, reverse))
{
    ct_launch_fails(INVALID, reverse, PLAINLY, CT_SCRATCH(4), three(), words(3), -1, SOUND);
    ct_launch_fails(INVALID, reverse, PLAINLY, CT_SCRATCH(4), three(), words(3), 1025, SOUND);
    ct_launch_fails(INVALID, stage, ct_grid(1, 1025), three(), words(3));
    check_reverse(CT_ROUTE_DEFAULT_STREAM, SOUND);
}

CT_TEST(sound, fault, "", CT_RUNS(reverse), CT_AXIS(HABIT, ASSERTS, TRAPS))
{
    const char *error = p->HABIT == ASSERTS ? "cudaErrorAssert" : "cudaErrorLaunchFailure";
    ct_launch_fails(error, reverse, PLAINLY, CT_SCRATCH(4), three(), words(3), 3, p->HABIT);
}

CT_TEST(wrong, scratch, "", CT_RUNS(reverse),
        CT_AXIS(HABIT, DOES_NOT_ANSWER, ASKS_TOO_LITTLE, READS_UNWRITTEN))
{
    check_reverse(CT_ROUTE_DEFAULT_STREAM, p->HABIT);
}

CT_TEST(wrong, error, "", CT_RUNS(reverse), CT_AXIS(HABIT, SOUND, STRAYS, ASSERTS))
{
    ct_launch_fails(INVALID, reverse, PLAINLY, CT_SCRATCH(4), three(), words(3), 3, p->HABIT);
}

CT_TEST(wrong, launch_after_a_fault, "", CT_RUNS(reverse))
{
    ct_buffer *in = three(), *out = words(3);
    ct_launch_fails("cudaErrorAssert", reverse, PLAINLY, CT_SCRATCH(4), in, out, 3, ASSERTS);
    ct_launch(reverse, PLAINLY, CT_SCRATCH(4), in, out, 3, SOUND);
}

CT_TEST(wrong, call, "", CT_RUNS(stage, locate), CT_AXIS(HOW, 0, 1, 2, 3))
{
    if (p->HOW == 0)
        ct_launch(locate, PLAINLY, words(1), CT_SCRATCH(3));
    if (p->HOW == 1)
        ct_launch_fails("1", stage, ct_grid(0, 0), three(), words(3));
    ct_excuse_race(p->HOW == 2 ? "" : "stage", " ");
}
