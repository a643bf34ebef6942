/* Times generating and comparing 1 GiB, as a test sees it. Each iteration leaves a note. */
#include <cuterion/cuterion.h>

#include <time.h>

CT_FUNCTION(time_copy, "copy.cu", const T *from, T *to, size_t count, CT_HOST double *seconds);

static double now(void)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

CT_TEST(bench, bulk, "", CT_RUNS(time_copy), CT_AXIS(T, int32_t, float))
{
    const size_t count = ((size_t)1 << 30) / p->T->size;
    CT_FOR_SEEDS(seed, 9) {
        /* A buffer is generated when it is first read. */
        const double before_generating = now();
        ct_buffer *original = ct_random(p->T, count);
        ct_get(original, 0);
        const double generating = now() - before_generating;

        ct_buffer *copy = ct_alloc(p->T, count);
        double copying = 0;
        ct_launch(time_copy, ct_via(CT_ROUTE_DEFAULT_STREAM), original, copy, count, &copying);

        const double before_comparing = now();
        ct_check(copy, original);
        cr_log_info("%g %g %g", copying, generating, now() - before_comparing);
    }
}
