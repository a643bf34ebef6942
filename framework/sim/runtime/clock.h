/* A vector clock: for each queue, the number of its last work that is certain to have ended. */
#ifndef CT_SIM_RUNTIME_CLOCK_H
#define CT_SIM_RUNTIME_CLOCK_H

#include "support/text.h"

#include <stdlib.h>

/* Starts as {0}. */
typedef struct {
    uint64_t *numbers;
    size_t count;
} ct_runtime_clock;

static inline uint64_t ct_runtime_clock_at(const ct_runtime_clock *clock, size_t queue)
{
    return queue < clock->count ? clock->numbers[queue] : 0;
}

/* Gives it a number for each of that many queues. */
static inline void ct_runtime_clock_widen(ct_runtime_clock *clock, size_t count)
{
    if (count > clock->count)
        clock->numbers = ct_reallocate(clock->numbers, count * sizeof *clock->numbers);
    while (count > clock->count)
        clock->numbers[clock->count++] = 0;
}

static inline void ct_runtime_clock_raise(ct_runtime_clock *clock, size_t queue, uint64_t number)
{
    if (number <= ct_runtime_clock_at(clock, queue))
        return;
    ct_runtime_clock_widen(clock, queue + 1);
    clock->numbers[queue] = number;
}

static inline void ct_runtime_clock_join(ct_runtime_clock *clock, const ct_runtime_clock *other)
{
    for (size_t queue = other->count; queue-- > 0;)
        ct_runtime_clock_raise(clock, queue, other->numbers[queue]);
}

static inline bool ct_runtime_clock_covers(const ct_runtime_clock *clock,
                                           const ct_runtime_clock *other)
{
    for (size_t queue = 0; queue < other->count; ++queue)
        if (ct_runtime_clock_at(clock, queue) < other->numbers[queue])
            return false;
    return true;
}

static inline void ct_runtime_clock_free(ct_runtime_clock *clock)
{
    free(clock->numbers);
    *clock = (ct_runtime_clock){0};
}

#endif
