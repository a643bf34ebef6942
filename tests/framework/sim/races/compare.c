/* Runs random programs under both race detectors, which must find the first race at the same step.
 *
 *     sim-races FIRST_SEED PROGRAMS [SECONDS]
 *
 * The statement that raced is then taken out and the program is run again, until it has no race.
 * So the later runs have long stretches that only just keep the rules. */
#include "generator.h"
#include "sim/device/device.h"
#include "sim/machine/machine.h"

#include <inttypes.h>
#include <time.h>

/* Where a detector found its first race, with steps counted from 1 through the whole program. */
typedef struct {
    uint64_t step;
    size_t work;
    int statement;
} finding;

typedef struct {
    ct_sim_checks *checks;
    reference *slow;
    ct_sim_observer fast_observer;
    size_t work;
    uint64_t step;
    finding by_fast, by_slow;
} comparison;

static void note_findings(comparison *self, int statement)
{
    const finding here = {++self->step, self->work, statement};
    if (!self->by_fast.step && self->checks->reports.counts.findings)
        self->by_fast = here;
    if (!self->by_slow.step && has_found_race(self->slow))
        self->by_slow = here;
}

static void on_access(void *state, const ct_sim_access *access)
{
    note_findings(state, (int)access->step.instruction->site.ptx_line - FIRST_LINE);
}

static void on_begin_async(void *state, const ct_sim_async *async)
{
    note_findings(state, async->step.instruction->site.ptx_line - FIRST_LINE);
}

static void on_end_block(void *state, const ct_sim_block *block)
{
    (void)block;
    note_findings(state, line_of_late_use(((comparison *)state)->slow) - FIRST_LINE);
}

static void on_pass_barrier(void *state, const ct_sim_barrier_pass *pass, unsigned barrier)
{
    const comparison *self = state;
    const ct_sim_observer detectors[] = {self->fast_observer, reference_observer(self->slow)};
    for (int index = 0; barrier != HIDDEN_BARRIER && index < 2; ++index)
        detectors[index].on->pass_barrier(detectors[index].state, pass, barrier);
}

static void launch(comparison *self, const work *now, const ct_sim_allocation *memory)
{
    ct_sim_observer observers[] = {self->fast_observer,
                                   reference_observer(self->slow),
                                   {&(ct_sim_callbacks){.access = on_access,
                                                        .begin_async = on_begin_async,
                                                        .end_block = on_end_block,
                                                        .pass_barrier = on_pass_barrier},
                                    self}};
    ct_sim_callbacks deaf[2];
    for (int index = 0; index < 2; ++index) {
        deaf[index] = *observers[index].on;
        deaf[index].pass_barrier = NULL;
        observers[index].on = &deaf[index];
    }
    ct_text ptx = {0};
    write_ptx(now, &ptx);
    ct_sim_problem problem = {0};
    ct_sim_module *module = ct_sim_load(ptx.data, ptx.length, &problem);
    const ct_sim_kernel *kernel = module ? ct_sim_find_kernel(module, "random", &problem) : NULL;
    ct_sim_launch shape = now->launch;
    shape.arguments = (void *[]){(void *)&memory->address};
    if (kernel)
        ct_sim_execute(kernel, &shape,
                       &(ct_sim_setup){observers, 3, true, .counters = &(ct_sim_counters){0}},
                       &problem);
    /* A warp that has exited may leave another at a named barrier. */
    if (problem.status && problem.status != CT_SIM_STUCK) {
        printf("%s\n%s", problem.text, ptx.data);
        exit(2);
    }
    ct_sim_unload(module);
    ct_text_free(&ptx);
}

static void transfer(comparison *self, const work *now, ct_sim_allocation *memory)
{
    const ct_sim_observer detectors[] = {self->fast_observer, reference_observer(self->slow)};
    for (int index = 0; index < 2; ++index)
        detectors[index].on->transfer(detectors[index].state, memory, now->offset, now->bytes,
                                      now->is_write);
    note_findings(self, 0);
}

static void show(const program *whole, const comparison *result)
{
    ct_text text = {0};
    ct_sim_take_reports(&result->checks->reports, &text);
    for (size_t index = 0; index <= result->work; ++index) {
        const work *each = &whole->works[index];
        ct_text_printf(&text, "\nwork %zu, on stream %u after 0x%x%s: ", index, each->place.stream,
                       each->certain, each->place.is_awaited ? ", awaited" : "");
        if (each->prerequisites)
            ct_text_printf(&text, "beside 0x%x, ", each->prerequisites);
        if (each->bytes) {
            ct_text_printf(&text, "%s %zu bytes at %zu", each->is_write ? "writes" : "reads",
                           each->bytes, each->offset);
        } else {
            ct_text_printf(&text, "%u blocks of %u, in clusters of %u, schedule %d\n",
                           each->launch.grid[0], each->launch.block[0], each->launch.cluster[0],
                           each->launch.schedule);
            write_ptx(each, &text);
        }
    }
    const finding *first = result->by_slow.step && (!result->by_fast.step ||
                                                    result->by_slow.step < result->by_fast.step)
                               ? &result->by_slow
                               : &result->by_fast;
    printf("%s, at line %d of work %zu\n%s\n",
           first == &result->by_slow ? "a race is missed" : "a false alarm",
           first->statement + FIRST_LINE, first->work, text.data);
    ct_text_free(&text);
}

static comparison run(ct_sim_checks *checks, const program *whole)
{
    comparison self = {checks, make_reference(whole->reports_same_value),
                       ct_sim_race_observer(checks->races), .work = 0};
    ct_text old_reports = {0};
    ct_sim_take_reports(&checks->reports, &old_reports);
    ct_text_free(&old_reports);
    ct_sim_reset_reports(&checks->reports);
    checks->reports.settings.reports_same_value = whole->reports_same_value;
    ct_sim_allocation *memory = ct_sim_allocate(CT_SIM_DEVICE, MEMORY_BYTES);
    memset(memory->storage, 0, MEMORY_BYTES);
    for (size_t index = 0; index < whole->work_count && !self.by_fast.step && !self.by_slow.step;
         ++index) {
        const work *now = &whole->works[self.work = index];
        if (now->follows_settling)
            ct_sim_settle(checks->races);
        ct_sim_begin_work(checks->races, &now->place);
        begin_reference_work(self.slow, now->certain, now->prerequisites);
        if (now->bytes)
            transfer(&self, now, memory);
        else
            launch(&self, now, memory);
    }
    ct_sim_free(memory);
    free_reference(self.slow);
    return self;
}

typedef struct {
    uint64_t runs, racy_runs;
} totals;

static bool agree_on(ct_sim_checks *checks, uint64_t seed, totals *sums)
{
    static program whole;
    for (generate(&whole, seed);; sums->racy_runs += 1) {
        const comparison result = run(checks, &whole);
        sums->runs += 1;
        if (result.by_fast.step != result.by_slow.step) {
            printf("seed %" PRIu64 ": ", seed);
            show(&whole, &result);
            return false;
        }
        if (!result.by_slow.step)
            return true;
        work *racy = &whole.works[result.by_slow.work];
        racy->bytes = 0;
        racy->statements[result.by_slow.statement][0] = 0;
    }
}

int main(int count, char **words)
{
    if (count < 3)
        return 2;
    const uint64_t first = strtoull(words[1], NULL, 10), most = strtoull(words[2], NULL, 10);
    const double seconds = count > 3 ? strtod(words[3], NULL) : 0;
    ct_sim_checks *checks = ct_sim_make_checks();
    totals sums = {0};
    uint64_t done = 0;
    bool do_agree = true;
    while (do_agree && done < most && (!seconds || (double)clock() < seconds * CLOCKS_PER_SEC))
        do_agree = agree_on(checks, first + done++, &sums);
    ct_sim_free_checks(checks);
    printf("%" PRIu64 " programs in %" PRIu64 " runs, %" PRIu64 " of them with a race\n", done,
           sums.runs, sums.racy_runs);
    return !do_agree || !sums.racy_runs;
}
