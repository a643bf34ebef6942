#include "sim/runtime/schedule.h"

#include "sim/runtime/call.h"
#include "support/hash.h"

static struct choices {
    ct_schedule schedule;
    uint64_t seed, launches, waits, draws;
} choices;

static void (*line_watcher)(const char *file, int line);

void ct_sim_set_schedule(ct_schedule schedule, uint64_t seed)
{
    LOCK();
    choices = (struct choices){.schedule = schedule, .seed = seed};
}

void ct_sim_watch_lines(void (*note_line)(const char *file, int line))
{
    line_watcher = note_line;
}

/* Mixed takes the other three in turn, from one that the seed chooses. With the default seed that
 * is not forward, as many programs have one launch. */
static ct_schedule at_turn(uint64_t turn)
{
    if (choices.schedule != CT_SCHEDULE_MIXED)
        return choices.schedule;
    return (ct_schedule)(CT_SCHEDULE_FORWARD + (choices.seed - CT_DEFAULT_SEED + 1 + turn) % 3);
}

void ct_runtime_schedule_launch(ct_sim_launch *launch)
{
    launch->schedule = at_turn(choices.launches);
    launch->is_mixed = choices.schedule == CT_SCHEDULE_MIXED;
    launch->note_line = line_watcher;
    launch->seed = ct_hash(choices.seed, choices.launches++);
}

ct_schedule ct_runtime_schedule_wait(void)
{
    return at_turn(choices.waits++);
}

uint64_t ct_runtime_schedule_draw(void)
{
    return ct_hash(~choices.seed, choices.draws++);
}
