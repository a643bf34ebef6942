/* Kernels that crash. */
#include "direct.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Runs a check in a child, because a broken backend stays broken. Gives the wait status. */
static int wait_status_of(bool (*check)(void))
{
    pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child == 0)
        _exit(check() ? 0 : 1);
    int status;
    cr_assert_eq(waitpid(child, &status, 0), child);
    return status;
}

static bool breaks(kernel *subject, int *data, const char *expected)
{
    return !launch(subject, shape(3, 40), data, CT_SCHEDULE_SEEDED, 1) && ct_backend_broken() &&
           strstr(fault.text, "block (2,0,0), thread (33,0,0)") && strstr(fault.text, expected);
}

static bool is_culprit(void)
{
    __syncthreads();
    return blockIdx.x == 2 && threadIdx.x == 33;
}

static __global__ void read_fence(int *page)
{
    if (is_culprit())
        (void)((volatile int *)page)[5];
}

static int *unmapped_page(void)
{
    return mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static bool reports_the_address(void)
{
    int *page = unmapped_page();
    return !ct_backend_broken() && breaks(read_fence, page, "illegal address") &&
           fault.address == page + 5 && breaks(read_fence, page, "SIGSEGV");
}

Test(crashes, an_illegal_address)
{
    cr_assert_eq(wait_status_of(reports_the_address), 0);
}

static int recurse(int depth)
{
    char frame[1000] = {0};
    char *volatile escaped = frame;
    return (depth ? recurse(depth - 1) : 0) + *escaped;
}

static __global__ void use_stack(int *kilobytes)
{
    if (is_culprit())
        *kilobytes = recurse(*kilobytes);
}

static bool reports_overflow(void)
{
    return launch(use_stack, shape(3, 40), &(int){100}, CT_SCHEDULE_FORWARD, 1) &&
           breaks(use_stack, &(int){1000}, "stack overflow");
}

Test(crashes, a_stack_overflow)
{
    cr_assert_eq(wait_status_of(reports_overflow), 0);
}

static __global__ void trap(int *data)
{
    if (is_culprit() && !data)
        __trap();
}

static bool reports_trap(void)
{
    return breaks(trap, NULL, "__trap at ");
}

Test(crashes, a_trap)
{
    cr_assert_eq(wait_status_of(reports_trap), 0);
}

__attribute__((no_sanitize("undefined"))) static void divide(int *divisor)
{
    if (is_culprit())
        *divisor = 7 / *divisor;
}

static bool reports_division(void)
{
    return breaks(divide, &(int){0}, "division by zero");
}

Test(crashes, a_division_by_zero)
{
#ifndef __x86_64__
    cr_skip_test("this processor need not trap a division by zero");
#endif
    cr_assert_eq(wait_status_of(reports_division), 0);
}

enum { HANDLED = 42 };

static void exit_handled(int number)
{
    _exit(number == SIGSEGV ? HANDLED : 1);
}

static bool faults_after_a_kernel(void)
{
    int *page = unmapped_page();
    signal(SIGSEGV, exit_handled);
    return breaks(read_fence, page, "illegal address") && *(volatile int *)page;
}

Test(crashes, outside_kernels_a_signal_goes_to_its_own_handler)
{
    int status = wait_status_of(faults_after_a_kernel);
    cr_assert(WIFEXITED(status) && WEXITSTATUS(status) == HANDLED, "status %#x", status);
}
