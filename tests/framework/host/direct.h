/* Makes a test file its own kernel unit, so that it can hand the backend a schedule and a seed and
 * read the fault. Every kernel takes one pointer. */
#ifndef DIRECT_H
#define DIRECT_H

#include "backends/backend.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define CT_KERNEL_UNIT_ 1
#define CT_INSTANCE_ direct
#include <cuterion/kernel.h>
CT_INSTANCE_BEGIN_

#define FULL 0xffffffffU
#define FOR_SCHEDULES(name) \
    for (ct_schedule name = CT_SCHEDULE_FORWARD; (name) <= CT_SCHEDULE_SEEDED; ++(name))

typedef void kernel(int *data);

static ct_fault fault;

static inline void enter(void **arguments)
{
    (*(kernel **)arguments[0])(arguments[1]);
}

static inline ct_config shape(unsigned blocks, unsigned threads)
{
    return (ct_config){.grid = {.x = blocks}, .block = {.x = threads}};
}

static inline bool launch(kernel *subject, ct_config config, int *data, ct_schedule schedule,
                          uint64_t seed)
{
    static const ct_instance_ instance = {.enter = enter, CT_INSTANCE_SHARED_};
    void *arguments[] = {&subject, data};
    ct_launch_request request = {.instance = &instance,
                                 .config = config,
                                 .arguments = arguments,
                                 .schedule = schedule,
                                 .seed = seed};
    fault.text[0] = '\0';
    return ct_backend_launch(&request, &fault);
}

#define assert_runs(...) cr_assert(launch(__VA_ARGS__), "%s", fault.text)

/* Asserts that the fault's text holds what the format gives. */
#define assert_says(...)                                                                    \
    do {                                                                                    \
        char words[256];                                                                    \
        snprintf(words, sizeof words, __VA_ARGS__);                                         \
        cr_assert(strstr(fault.text, words), "\"%s\" is not in \"%s\"", words, fault.text); \
    } while (0)

#endif
