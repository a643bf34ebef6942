#include "runner/program/shrink.h"

#include "runner/command_line/replay.h"

#include <inttypes.h>
#include <string.h>

/* The search along one loop. Sizes are counted from the loop's least. */
typedef struct {
    ct_crew *crew;
    ct_batch batch;
    /* Its pins are the smallest iteration known to fail. */
    ct_request *best;
    ct_loop_value *loop;
    /* The size that job 0 of the batch tries. */
    uint64_t first;
} search;

static uint64_t best_size(const search *state)
{
    return (uint64_t)state->loop->value - (uint64_t)state->loop->least;
}

static int64_t value_of(const search *state, size_t job)
{
    return (int64_t)((uint64_t)state->loop->least + state->first + job);
}

static void describe_trial(void *context, size_t job, ct_request *request)
{
    const search *state = context;
    *request = *state->best;
    request->pins.values[state->loop - state->best->pins.values].value = value_of(state, job);
}

/* A failure outside the loop says nothing about its size. */
static bool failed_in_loop(const search *state, const ct_record *record)
{
    for (int i = 0; record->failure_count && i < record->failed_at.count; ++i)
        if (!strncmp(record->failed_at.values[i].name, state->loop->name, CT_LOOP_NAME_SIZE))
            return true;
    return false;
}

static bool finish_trial(void *context, size_t job, const ct_record *record)
{
    search *state = context;
    bool failed = failed_in_loop(state, record);
    if (failed && value_of(state, job) < state->loop->value)
        state->loop->value = value_of(state, job);
    return !failed;
}

/* Tries `count` sizes upwards, up to the first that fails. False if it was cut short. */
static bool try_sizes(search *state, uint64_t first, uint64_t count)
{
    state->first = first;
    state->batch.count = count;
    return ct_crew_run(state->crew, &state->batch);
}

/* Doubling and then bisecting finds a threshold quickly. Only trying every size from the least
 * finds a failure that, say, one size in 32 has. True if every smaller size was tried. */
static bool shrink_loop(search *state)
{
    uint64_t above_passed = 0;
    for (uint64_t size = 0; size < best_size(state); size = 2 * size + 1) {
        if (!try_sizes(state, size, 1))
            return false;
        above_passed = size < best_size(state) ? size + 1 : above_passed;
    }
    while (above_passed < best_size(state)) {
        uint64_t size = above_passed + (best_size(state) - above_passed) / 2;
        if (!try_sizes(state, size, 1))
            return false;
        above_passed = size < best_size(state) ? size + 1 : above_passed;
    }
    return try_sizes(state, 0, best_size(state));
}

void ct_shrink(ct_crew *crew, const ct_request *failure, bool in_sandbox, double deadline,
               ct_text *report)
{
    ct_request best = *failure;
    best.is_trial = true;
    search state = {.crew = crew, .best = &best};
    state.batch = (ct_batch){.context = &state,
                             .describe = describe_trial,
                             .finish = finish_trial,
                             .in_sandbox = in_sandbox,
                             .deadline = deadline};
    bool is_complete = true, has_shrunk = false;
    for (int i = 0; i < best.pins.count; ++i) {
        state.loop = &best.pins.values[i];
        if (!state.loop->is_size || state.loop->value <= state.loop->least)
            continue;
        is_complete &= shrink_loop(&state);
        has_shrunk |= state.loop->value != failure->pins.values[i].value;
        ct_text_printf(report, "%s%.*s=%" PRId64,
                       report->length ? ", " : "smallest failing size: ", CT_LOOP_NAME_SIZE,
                       state.loop->name, state.loop->value);
    }
    if (report->length)
        ct_text_printf(report, is_complete
                                   ? " (no smaller size fails)"
                                   : " (the search was cut short; --shrink gives it longer)");
    if (has_shrunk) {
        ct_text_printf(report, "\nreplay the smallest: ");
        ct_replay_command(report, crew->options, crew->catalog->entries[best.entry].name,
                          &best.pins);
    }
}
