#include "runner/program/idle_tests.h"

#include "support/text.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* suites/meson.build and cuterion_add_suite set these. */
#define FILE_VARIABLE "CUTERION_IDLE_TESTS"
#define NUMBER_VARIABLE "CUTERION_TEST_NUMBER"
#define COUNT_VARIABLE "CUTERION_PROJECT_TESTS"

static void read_all(int file, ct_text *text)
{
    char bytes[4096];
    for (ssize_t count; (count = read(file, bytes, sizeof bytes)) > 0;)
        ct_text_append(text, bytes, (size_t)count);
}

/* Empty if it cannot be read. */
static ct_text read_about(long process, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/%s", process, name);
    ct_text text = {0};
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        read_all(file, &text);
        close(file);
    }
    return text;
}

/* A field of /proc/PID/stat after the name, by its number in proc(5); 0 if it cannot be read. */
static long status_field(long process, int number)
{
    ct_text status = read_about(process, "stat");
    const char *field = strrchr(ct_text_string(&status), ')');
    for (int i = 2; field && i < number; ++i)
        field = strchr(field + 1, ' ');
    const long value = field ? strtol(field, NULL, 10) : 0;
    ct_text_free(&status);
    return value;
}

/* A wrapper, such as a sanitizer, was started with this test's variables. The harness was not. */
static bool is_wrapper(long process)
{
    ct_text environment = read_about(process, "environ");
    const bool has_variable = environment.length && memmem(environment.data, environment.length,
                                                           FILE_VARIABLE, strlen(FILE_VARIABLE));
    ct_text_free(&environment);
    return has_variable;
}

/* Process numbers come round again, as in each new container, so the start time is part of it. */
static bool name_run(ct_text *name)
{
    enum { PARENT = 4, START_TIME = 22 };
    long harness = getppid();
    while (is_wrapper(harness))
        harness = status_field(harness, PARENT);
    const long start = status_field(harness, START_TIME);
    ct_text_printf(name, "%ld %ld\n", harness, start);
    return start != 0;
}

/* The file holds the run's name, and then a line with the number of each idle test. Gives how many
 * there are. A test that the harness repeats counts once. */
static long sign(int file, const ct_text *run, const char *number)
{
    ct_text signed_so_far = {0}, line = {0};
    read_all(file, &signed_so_far);
    if (strncmp(ct_text_string(&signed_so_far), run->data, run->length) != 0) {
        ct_text_clear(&signed_so_far);
        ct_text_append(&signed_so_far, run->data, run->length);
    }
    ct_text_printf(&line, "\n%s\n", number);
    if (!strstr(signed_so_far.data, line.data))
        ct_text_printf(&signed_so_far, "%s\n", number);

    long count = 0;
    if (!ftruncate(file, 0) && write(file, signed_so_far.data, signed_so_far.length) > 0)
        for (size_t i = run->length; i < signed_so_far.length; ++i)
            count += signed_so_far.data[i] == '\n';
    ct_text_free(&signed_so_far);
    ct_text_free(&line);
    return count;
}

bool ct_idle_tests_join(void)
{
    const char *path = getenv(FILE_VARIABLE), *number = getenv(NUMBER_VARIABLE);
    const char *count = getenv(COUNT_VARIABLE);
    const int file =
        path && number && count ? open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
    if (file < 0)
        return false;
    ct_text run = {0};
    const bool is_last = name_run(&run) && !flock(file, LOCK_EX) &&
                         sign(file, &run, number) == strtol(count, NULL, 10);
    ct_text_free(&run);
    close(file);
    return is_last;
}
