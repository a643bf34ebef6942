/* A machine with three devices, made by wrapping the host backend. The environment says what goes
 * wrong. */
#include "backends/backend.h"

#include <cuterion/cuterion.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int opened = -1;
static bool is_broken;

bool real_open(int index, ct_fault *fault) __asm__("__real_ct_backend_open");
bool fake_open(int index, ct_fault *fault) __asm__("__wrap_ct_backend_open");
const ct_device *fake_device(void) __asm__("__wrap_ct_backend_device");
bool fake_broken(void) __asm__("__wrap_ct_backend_broken");

bool fake_open(int index, ct_fault *fault)
{
    const char *trouble = getenv("RUNNER_OPEN");
    if (trouble && !strcmp(trouble, "crash"))
        abort();
    snprintf(fault->text, sizeof fault->text, "no GPU answers");
    opened = index;
    return !trouble && real_open(0, fault);
}

const ct_device *fake_device(void)
{
    static const ct_device device = {"Fake GPU", .device_count = 3, .executor_count = 3};
    return &device;
}

bool fake_broken(void)
{
    return is_broken;
}

/* Waits until RUNNER_MEETING holds a byte from each of RUNNER_EXECUTORS cases, which therefore run
 * at the same time. */
static void meet_the_others(void)
{
    const char *path = getenv("RUNNER_MEETING"), *count = getenv("RUNNER_EXECUTORS");
    FILE *file = path && count ? fopen(path, "a") : NULL;
    if (!file)
        return;
    fputc('x', file);
    while (!fflush(file) && !fseek(file, 0, SEEK_END) && ftell(file) < strtol(count, NULL, 10))
        usleep(1000);
    fclose(file);
}

CT_TEST(devices, where, "", CT_AXIS(A, 0, 1, 2, 3, 4, 5), CT_TIMEOUT(20))
{
    cr_log_info("%d %d", opened, (int)getpid());
    meet_the_others();
    cr_assert_not(is_broken);
}

CT_TEST(devices, sticky, "", CT_AXIS(A, 0, 1, 2, 3, 4))
{
    cr_assert_not(is_broken, "the case ran on a broken device");
    is_broken = p->A == 1 || p->A == 3;
    cr_assert_neq(p->A, 1, "illegal address");
}

Test(devices, disabled, .disabled = true)
{
}
