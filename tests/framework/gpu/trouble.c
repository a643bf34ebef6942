/* A few cases that wreck their CUDA context, among many that need a sound one. */
#include <cuterion/cuterion.h>

#include <signal.h>
#include <stdio.h>

CT_KERNEL(misbehave, "trouble.cu", int32_t *out, int how);
CT_FUNCTION(ignore_stream, "trouble.cu", int32_t *out);
CT_FUNCTION(free_memory, "trouble.cu", CT_HOST size_t *bytes);

enum { BEHAVE, BAD_ADDRESS, TRAP, SLOW };

#define DIGITS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)
#define FOUR_DIGITS CT_AXIS(A, DIGITS), CT_AXIS(B, DIGITS), CT_AXIS(C, DIGITS), CT_AXIS(D, DIGITS)

static void count_threads(size_t threads, int how)
{
    ct_buffer *out = ct_alloc(CT_TYPE(int32_t), threads);
    ct_launch(misbehave, ct_grid(1, threads), out, how);
    ct_check(out, ct_counting(CT_TYPE(int32_t), threads, threads));
}

CT_TEST(gpu, mixed, "", CT_RUNS(misbehave), FOUR_DIGITS, CT_TIMEOUT(1.5))
{
    const int trouble = p->B || p->C || p->D ? 0 : p->A;
    if (trouble == 4)
        raise(SIGSEGV);
    if (trouble == 5)
        exit(0);
    count_threads(trouble == 6 ? 2048 : 32, trouble <= SLOW ? trouble : BEHAVE);
}

CT_TEST(gpu, stray_stream, "", CT_RUNS(ignore_stream), CT_AXIS(ROUTE, CT_ROUTES))
{
    ct_buffer *out = ct_alloc(CT_TYPE(int32_t), 32);
    ct_launch(ignore_stream, ct_via(p->ROUTE), out);
    ct_check(out, ct_counting(CT_TYPE(int32_t), 32, 32));
}

static size_t resident_pages(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    cr_assert(file && fgets(line, sizeof line, file));
    fclose(file);
    return strtoul(strchr(line, ' '), NULL, 10);
}

/* Every 10,000th case notes the memory in use. */
CT_TEST(gpu, memory, "", CT_RUNS(misbehave, free_memory), FOUR_DIGITS, CT_AXIS(E, DIGITS))
{
    count_threads(1 + 100 * p->D + p->E, BEHAVE);
    if (p->B || p->C || p->D || p->E)
        return;
    size_t device_free = 0;
    ct_launch(free_memory, ct_via(CT_ROUTE_DEFAULT_STREAM), &device_free);
    cr_log_info("%zu %zu", device_free, resident_pages());
}
