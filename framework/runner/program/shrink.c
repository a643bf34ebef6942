#include "runner/program/shrink.h"

#include "runner/command_line/replay.h"

#include <inttypes.h>
#include <string.h>

/* The least size of one loop at which something happened. */
typedef struct {
    bool was_seen;
    int64_t size;
} sighting;

typedef struct {
    ct_crew *crew;
    const ct_failure *failure;
    ct_batch batch;
    /* The smallest iteration known to fail in the same way. */
    ct_iteration best;
    /* The loop that is being searched: its depth, and its least size. */
    int depth;
    int64_t least;
    /* The pins of a trial. The searched loop's is the first. */
    ct_iteration pins;
    /* The size that job 0 of the batch tries, counted from `least`; or its combination. */
    uint64_t first;
    /* For each depth: a trial that failed in another way, and one that tested nothing. */
    sighting other_failures[CT_MAX_LOOPS], skips[CT_MAX_LOOPS];
} search;

static uint64_t best_size(const search *state)
{
    return (uint64_t)state->best.values[state->depth].value - (uint64_t)state->least;
}

static int64_t value_of(const search *state, size_t job)
{
    return (int64_t)((uint64_t)state->least + state->first + job);
}

static void describe_trial(void *context, size_t job, ct_request *request)
{
    const search *state = context;
    *request = state->failure->request;
    request->is_trial = true;
    request->pins = state->pins;
    request->pins.values[0].value = value_of(state, job);
}

static void note_sighting(sighting *least, int64_t size)
{
    if (!least->was_seen || size < least->size)
        *least = (sighting){true, size};
}

static bool finish_trial(void *context, size_t job, const ct_record *record)
{
    search *state = context;
    const int64_t size = value_of(state, job);
    const ct_iteration *at = &record->first.iteration;
    const bool failed_in_loop = at->count > state->depth &&
                                at->values[state->depth].value == size &&
                                !strcmp(at->values[state->depth].name, state->pins.values[0].name);
    if (failed_in_loop && record->failure_identity == state->failure->identity) {
        if (size < state->best.values[state->depth].value)
            state->best = *at;
        return false;
    }
    /* A failure after the loop may only be due to the iterations that the pins left out. */
    const bool reached_loop = record->position.pins_used & 1;
    if (at->count || (record->failure_count && !reached_loop))
        note_sighting(&state->other_failures[state->depth], size);
    else if (record->skips && (reached_loop || record->needs_sandbox))
        note_sighting(&state->skips[state->depth], size);
    return true;
}

/* Tries `count` sizes upwards, up to the first that fails. False if it was cut short. */
static bool try_sizes(search *state, uint64_t first, uint64_t count)
{
    state->first = first;
    state->batch.count = count;
    return ct_crew_run(state->crew, &state->batch);
}

/* Pins the searched loop and the sizes around it, and perhaps the other loops too. The values that
 * an inner loop takes may depend on the size, so its pin is optional. */
static void choose_pins(search *state, bool holds_others)
{
    state->pins = state->best;
    state->pins.count = 1;
    state->pins.values[0] = state->best.values[state->depth];
    for (int i = 0; i < state->best.count; ++i) {
        ct_loop_value pin = state->best.values[i];
        pin.is_optional = i > state->depth;
        if (i != state->depth && (holds_others || (i < state->depth && pin.is_size)))
            state->pins.values[state->pins.count++] = pin;
    }
}

/* Doubling and then bisecting finds a threshold quickly. Only trying every size from the least
 * finds a failure that, say, one size in 32 has. True if every smaller size was tried. */
static bool shrink_with_others_held(search *state)
{
    choose_pins(state, true);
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

/* A smaller size may fail with another seed or another draw. */
static bool shrink_with_others_free(search *state)
{
    choose_pins(state, false);
    return state->pins.count == state->best.count || try_sizes(state, 0, best_size(state));
}

static bool same_iteration(const ct_iteration *one, const ct_iteration *other)
{
    for (int i = 0; i < one->count && i < other->count; ++i)
        if (one->values[i].value != other->values[i].value)
            return false;
    return one->count == other->count;
}

/* Shrinks each size, outermost first, and gives their number. -1 if it was cut short. */
static int shrink_each_size(search *state, bool (*shrink)(search *))
{
    int sizes = 0;
    for (state->depth = 0; state->depth < state->best.count; ++state->depth) {
        if (!state->best.values[state->depth].is_size)
            continue;
        ++sizes;
        state->least = state->best.values[state->depth].least;
        if (!shrink(state))
            return -1;
    }
    return sizes;
}

/* Combination 0 has the sizes of `pins`, and higher numbers count down through all below it. */
static ct_iteration joint_pins(const search *state, size_t job)
{
    ct_iteration pins = state->pins;
    for (int i = pins.count; i-- > 0;) {
        ct_loop_value *pin = &pins.values[i];
        pin->is_optional = !pin->is_size;
        if (pin->is_size && job) {
            const uint64_t choices = (uint64_t)pin->value - (uint64_t)pin->least + 1;
            pin->value -= (int64_t)(job % choices);
            job /= choices;
        }
    }
    return pins;
}

static void describe_joint_trial(void *context, size_t job, ct_request *request)
{
    const search *state = context;
    *request = state->failure->request;
    request->is_trial = true;
    request->pins = joint_pins(state, state->first - job);
}

static bool finish_joint_trial(void *context, size_t job, const ct_record *record)
{
    search *state = context;
    const ct_iteration *at = &record->first.iteration, pins = joint_pins(state, state->first - job);
    bool is_smaller = at->count == pins.count && at->count == state->best.count;
    for (int i = 0; is_smaller && i < at->count; ++i)
        is_smaller = !at->values[i].is_size || (at->values[i].value == pins.values[i].value &&
                                                at->values[i].value <= state->best.values[i].value);
    if (!is_smaller || record->failure_identity != state->failure->identity)
        return true;
    state->best = *at;
    return false;
}

/* Tries `count` of the combinations at and below `pins`, from number `first` upwards. */
static bool try_combinations(search *state, uint64_t first, uint64_t count)
{
    ct_batch batch = state->batch;
    batch.describe = describe_joint_trial;
    batch.finish = finish_joint_trial;
    batch.count = count;
    state->first = first;
    return ct_crew_run(state->crew, &batch);
}

static bool try_every_combination(search *state)
{
    state->pins = state->best;
    uint64_t count = 1;
    for (const ct_loop_value *pin = state->pins.values;
         pin < state->pins.values + state->pins.count; ++pin)
        if (pin->is_size &&
            __builtin_mul_overflow(count, (uint64_t)pin->value - (uint64_t)pin->least + 1, &count))
            return false;
    return try_combinations(state, count - 1, count - 1);
}

/* Pins each size at (size - step) / divisor, or at its least. False unless two sizes change. */
static bool pin_smaller_sizes(search *state, int64_t step, int64_t divisor)
{
    state->pins = state->best;
    int changed = 0;
    for (ct_loop_value *pin = state->pins.values; pin < state->pins.values + state->pins.count;
         ++pin) {
        if (!pin->is_size || pin->value <= 0 || pin->value == pin->least)
            continue;
        const int64_t smaller = (pin->value - step) / divisor;
        pin->value = smaller > pin->least ? smaller : pin->least;
        ++changed;
    }
    return changed > 1;
}

/* Shrinks all sizes by one rule for as long as that fails. False if it was cut short. */
static bool shrink_together_by(search *state, int64_t step, int64_t divisor)
{
    while (pin_smaller_sizes(state, step, divisor)) {
        const ct_iteration before = state->best;
        if (!try_combinations(state, 0, 1))
            return false;
        if (same_iteration(&before, &state->best))
            break;
    }
    return true;
}

/* A failure that needs a ratio or a difference between sizes, as of a square matrix, goes away when
 * any one of them shrinks alone. */
static bool shrink_together(search *state)
{
    enum { LARGEST_DIVISOR = 7, LARGEST_STEP = 1 << 16 };
    for (int64_t divisor = 2; divisor <= LARGEST_DIVISOR; ++divisor)
        if (!shrink_together_by(state, 0, divisor))
            return false;
    for (int64_t step = LARGEST_STEP; step > 0; step /= 2)
        if (!shrink_together_by(state, step, 1))
            return false;
    return true;
}

/* One smaller size may let another shrink further, so nested sizes go round until none changes. */
static bool shrink_fully(search *state)
{
    for (;;) {
        const ct_iteration before = state->best;
        if (!shrink_together(state))
            return false;
        const int sizes = shrink_each_size(state, shrink_with_others_held);
        if (sizes < 0 || shrink_each_size(state, shrink_with_others_free) < 0)
            return false;
        if (sizes < 2)
            return true;
        if (same_iteration(&before, &state->best) && !try_every_combination(state))
            return false;
        if (same_iteration(&before, &state->best))
            return true;
    }
}

/* Appends the first sighting that lies below the smallest failing size, if there is one. */
static bool describe_smaller(ct_text *report, const search *state, const sighting *sightings,
                             const char *event)
{
    for (int i = 0; i < state->best.count; ++i) {
        const ct_loop_value *loop = &state->best.values[i];
        if (sightings[i].was_seen && sightings[i].size < loop->value) {
            ct_text_printf(report, "%s=%" PRId64 " %s", loop->name, sightings[i].size, event);
            return true;
        }
    }
    return false;
}

static void describe_claim(ct_text *report, const search *state, bool is_complete)
{
    ct_text_printf(report, " (");
    const bool has_caveat =
        describe_smaller(report, state, state->other_failures, "fails too, but in another way") ||
        describe_smaller(report, state, state->skips, "is smaller, but was skipped");
    if (!is_complete)
        ct_text_printf(report, "%sthe search was cut short; --shrink gives it longer",
                       has_caveat ? "; " : "");
    else if (!has_caveat)
        ct_text_printf(report, "no smaller size fails");
    ct_text_printf(report, ")");
}

void ct_shrink(ct_crew *crew, const ct_failure *failure, double deadline, ct_text *report)
{
    const ct_iteration *start = &failure->request.pins;
    bool can_shrink = false;
    for (int i = 0; i < start->count; ++i)
        can_shrink |= start->values[i].is_size && start->values[i].value > start->values[i].least;
    if (!can_shrink)
        return;
    search state = {.crew = crew, .failure = failure, .best = *start};
    state.batch = (ct_batch){.context = &state,
                             .describe = describe_trial,
                             .finish = finish_trial,
                             .in_sandbox = failure->in_sandbox,
                             .deadline = deadline};
    const bool is_complete = shrink_fully(&state);
    for (int i = 0; i < state.best.count; ++i)
        if (state.best.values[i].is_size)
            ct_text_printf(report, "%s%s=%" PRId64,
                           report->length ? ", " : "smallest failing size: ",
                           state.best.values[i].name, state.best.values[i].value);
    describe_claim(report, &state, is_complete);
    if (!same_iteration(start, &state.best)) {
        ct_text_printf(report, "\nreplay the smallest: ");
        ct_replay_command(report, crew->options,
                          crew->catalog->entries[failure->request.entry].name, &state.best,
                          failure->request.schedule);
    }
}
