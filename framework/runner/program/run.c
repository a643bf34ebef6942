#include "runner/program/run.h"

#include "runner/executors/crew.h"
#include "runner/executors/signals.h"
#include "runner/program/idle_tests.h"
#include "runner/program/outcome.h"
#include "runner/program/shrink.h"

#include <stdlib.h>
#include <string.h>

/* What the runner keeps of a case beside its result. */
typedef struct {
    bool in_sandbox;
    /* Its first failure, if that lay in a loop; else NULL. */
    ct_failure *failure;
} case_state;

typedef struct {
    const ct_selection *selection;
    const ct_console *console;
    ct_results *results;
    ct_coverage_run *coverage;
    ct_crew crew;
    /* A bit for each pin of --at that some case took, and whether one case took them all. */
    unsigned pins_used;
    bool all_pins_met;
    /* The highest that any case ran on. */
    int architecture;
    /* One for each selected case. */
    case_state *states;
    /* The selected case of each job in the current batch. */
    size_t *jobs;
} run_state;

static const ct_entry *entry_of(const run_state *run, size_t index)
{
    return &run->crew.catalog->entries[run->selection->entries[index]];
}

static ct_request request_for(const run_state *run, size_t index, const ct_iteration *pins)
{
    double own_timeout = entry_of(run, index)->timeout;
    return (ct_request){.entry = run->selection->entries[index],
                        .pins = *pins,
                        .timeout = own_timeout > 0 ? own_timeout : run->crew.options->timeout};
}

static void describe_job(void *context, size_t job, ct_request *request)
{
    const run_state *run = context;
    *request = request_for(run, run->jobs[job], &run->crew.options->pins);
}

static void announce(run_state *run, const ct_result *result)
{
    ++run->results->totals[result->verdict];
    run->results->excused_races += result->excused_races;
    ct_console_case(run->console, result);
}

static bool fails_fast(const run_state *run)
{
    return run->crew.options->fail_fast && run->results->totals[CT_VERDICT_FAILED];
}

static unsigned all_pins(const ct_iteration *pins)
{
    return ((1U << pins->count) - 1) | (pins->section[0] ? CT_SECTION_PIN : 0);
}

static bool finish_job(void *context, size_t job, const ct_record *record)
{
    run_state *run = context;
    size_t index = run->jobs[job];
    ct_result *result = &run->results->cases[index];
    case_state *state = &run->states[index];
    ct_coverage_run_gather(run->coverage);
    if (record->needs_sandbox && !state->in_sandbox) {
        state->in_sandbox = true;
        return true;
    }
    ct_judge(result, entry_of(run, index), record, run->crew.options);
    if (result->verdict == CT_VERDICT_FAILED && record->first.iteration.count) {
        state->failure = ct_reallocate(NULL, sizeof *state->failure);
        *state->failure = (ct_failure){request_for(run, index, &record->first.iteration),
                                       record->failure_identity, state->in_sandbox};
        state->failure->request.schedule = record->first.schedule;
    }
    if (record->architecture > run->architecture)
        run->architecture = record->architecture;
    run->pins_used |= record->position.pins_used;
    run->all_pins_met |= record->position.pins_used == all_pins(&run->crew.options->pins);
    announce(run, result);
    return !fails_fast(run);
}

static void show_progress(void *context)
{
    const run_state *run = context;
    ct_text launches = {0};
    ct_crew_describe_launches(&run->crew, &launches);
    ct_console_progress(run->console, run->results, ct_text_string(&launches));
    ct_text_free(&launches);
}

static void run_batch(run_state *run, bool in_sandbox)
{
    ct_batch batch = {.context = run,
                      .describe = describe_job,
                      .finish = finish_job,
                      .tick = show_progress,
                      .in_sandbox = in_sandbox,
                      .stops_promptly = run->crew.options->fail_fast};
    for (size_t i = 0; i < run->results->count && !fails_fast(run); ++i)
        if (!run->results->cases[i].verdict && run->states[i].in_sandbox == in_sandbox)
            run->jobs[batch.count++] = i;
    if (run->crew.options->no_fork)
        ct_crew_run_in_process(&run->crew, &batch);
    else
        ct_crew_run(&run->crew, &batch);
}

static void prepare_case(run_state *run, size_t index)
{
    const ct_options *options = run->crew.options;
    const ct_entry *entry = entry_of(run, index);
    ct_result *result = &run->results->cases[index];
    *result = (ct_result){.name = entry->name, .tags = entry->tags, .site = entry->site};
    run->states[index] = (case_state){.in_sandbox = options->isolate ||
                                                    (entry->is_parameterized && !options->no_fork)};
    if (entry->skip) {
        ct_judge_unrunnable(result, entry, options);
        announce(run, result);
    }
}

/* The failures shown in full share the time of --shrink. What one leaves goes to the later ones. */
static void shrink_failures(run_state *run)
{
    size_t chosen[CT_FAILURES_IN_FULL];
    size_t count = ct_choose_failures(run->results, chosen);
    double end = ct_now() + run->crew.options->shrink;
    for (size_t i = 0; i < count; ++i) {
        const case_state *state = &run->states[chosen[i]];
        if (!state->failure)
            continue;
        double now = ct_now();
        ct_shrink(&run->crew, state->failure, now + (end - now) / (double)(count - i),
                  &ct_result_edit(&run->results->cases[chosen[i]])->shrunk);
    }
}

/* Under a harness the loops may be another target's, as a filter may be. */
static void require_pins_met(const run_state *run)
{
    const ct_iteration *pins = &run->crew.options->pins;
    ct_results *results = run->results;
    if (!all_pins(pins) || run->all_pins_met || run->crew.options->harness || !results->count ||
        ct_results_finished(results) < results->count)
        return;
    if (pins->section[0] && !(run->pins_used & CT_SECTION_PIN)) {
        ct_text_printf(&results->problems, "--section: no chosen case reached a section %s\n",
                       pins->section);
        return;
    }
    for (int i = 0; i < pins->count; ++i) {
        if (run->pins_used >> i & 1)
            continue;
        ct_text_printf(&results->problems,
                       "--at: no chosen case reached a loop named %s that takes the value ",
                       pins->values[i].name);
        ct_describe_loop_value(&results->problems, &pins->values[i]);
        ct_text_printf(&results->problems, "\n");
        return;
    }
    ct_text_printf(&results->problems, "--at: no one chosen case has all of these loops\n");
}

/* Kernels that were compiled for a later architecture have raised the simulator to that. */
static void name_device(const run_state *run)
{
    ct_results *results = run->results;
    snprintf(results->device, sizeof results->device, "%s", run->crew.device.name);
    if (strcmp(results->backend, "sim") != 0 || run->architecture <= run->crew.device.architecture)
        return;
    snprintf(results->device, sizeof results->device, CT_SIMULATOR_NAME "%d", run->architecture);
    if (ct_run_settings.architecture[0])
        ct_text_printf(&results->problems, "--arch %s cannot run kernels compiled for sm_%d\n",
                       ct_run_settings.architecture, run->architecture);
}

static void note_problems(const run_state *run)
{
    ct_results *results = run->results;
    if (ct_interruption())
        ct_text_printf(&results->problems, "the run was stopped by a signal (%s)%s\n",
                       strsignal(ct_interruption()), ct_text_string(&run->crew.interrupted));
    /* Other shards, or a harness's other tests, may have the cases that run. */
    const ct_options *options = run->crew.options;
    const bool is_spare_shard = !results->count && results->selected;
    if (ct_results_any_ran(results) || is_spare_shard || results->problems.length)
        return;
    if (!options->harness || options->is_only_test || options->strict)
        ct_text_printf(&results->problems, "no case ran, and so the run fails\n");
    else if (ct_idle_tests_join())
        ct_text_printf(&results->problems,
                       "no case ran in any test of the project, and so the run fails\n");
}

void ct_run(const ct_catalog *catalog, const ct_selection *selection, const ct_options *options,
            const ct_console *console, ct_coverage_run *coverage, ct_results *results)
{
    run_state run = {
        .selection = selection, .console = console, .results = results, .coverage = coverage};
    run.crew = (ct_crew){.catalog = catalog, .options = options, .problems = &results->problems};
    results->count = selection->count;
    results->cases = ct_reallocate(NULL, results->count * sizeof *results->cases);
    run.states = ct_reallocate(NULL, results->count * sizeof *run.states);
    run.jobs = ct_reallocate(NULL, results->count * sizeof *run.jobs);
    for (size_t i = 0; i < results->count; ++i)
        prepare_case(&run, i);

    run_batch(&run, false);
    run_batch(&run, true);
    if (options->shrink > 0 && !options->no_fork && !ct_interruption())
        shrink_failures(&run);
    ct_crew_close(&run.crew);

    name_device(&run);
    require_pins_met(&run);
    note_problems(&run);
    for (size_t i = 0; i < results->count; ++i)
        free(run.states[i].failure);
    free(run.states);
    free(run.jobs);
    ct_text_free(&run.crew.interrupted);
}
