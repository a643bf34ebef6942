#include "runner/mutation/campaign.h"

#include "runner/executors/signals.h"

#include <stdlib.h>

void ct_add_job(ct_jobs *jobs, ct_job job)
{
    if (jobs->count == jobs->capacity) {
        jobs->capacity = 2 * jobs->capacity + 16;
        jobs->items = ct_reallocate(jobs->items, jobs->capacity * sizeof job);
    }
    jobs->items[jobs->count++] = job;
}

typedef struct {
    ct_campaign *campaign;
    const ct_job *jobs;
    ct_job_finisher *finish;
    void *context;
} batch_state;

static void describe_job(void *context, size_t number, ct_request *request)
{
    /* A survey's probes slow a case down. */
    enum { SURVEY_PATIENCE = 10 };
    const batch_state *state = context;
    const ct_job *job = &state->jobs[number];
    const ct_options *options = state->campaign->options;
    const double own_timeout = state->campaign->catalog->entries[job->subject->entry].timeout;
    *request = (ct_request){.entry = job->subject->entry,
                            .pins = options->pins,
                            .timeout = own_timeout > 0 ? own_timeout : options->timeout,
                            .is_trial = true,
                            .trial = job->trial};
    if (job->trial.kind == CT_TRIAL_SURVEY)
        request->timeout *= SURVEY_PATIENCE;
    if (job->size.name[0] && request->pins.count < CT_MAX_LOOPS)
        request->pins.values[request->pins.count++] = job->size;
}

static bool finish_job(void *context, size_t number, const ct_record *record)
{
    const batch_state *state = context;
    state->finish(state->context, &state->jobs[number], record);
    return true;
}

static void show_progress(void *context)
{
    const ct_campaign *campaign = ((const batch_state *)context)->campaign;
    if (!campaign->console->shows_progress)
        return;
    fprintf(campaign->console->file, "\r\033[K%zu of %zu %s", campaign->done, campaign->total,
            campaign->stage);
    fflush(campaign->console->file);
}

bool ct_run_jobs(ct_campaign *campaign, ct_jobs *jobs, ct_job_finisher *finish, void *context)
{
    batch_state state = {campaign, jobs->items, finish, context};
    const bool has_ended = ct_crew_run(&campaign->crew, &(ct_batch){.count = jobs->count,
                                                                    .context = &state,
                                                                    .describe = describe_job,
                                                                    .finish = finish_job,
                                                                    .tick = show_progress});
    free(jobs->items);
    *jobs = (ct_jobs){0};
    return has_ended && !ct_interruption() && !campaign->problems->length;
}

void ct_open_executors(ct_campaign *campaign)
{
    campaign->crew = (ct_crew){
        .catalog = campaign->catalog, .options = campaign->options, .problems = campaign->problems};
}

void ct_close_executors(ct_campaign *campaign)
{
    ct_crew_close(&campaign->crew);
    ct_text_free(&campaign->crew.interrupted);
}

uint64_t ct_hang_limit(uint64_t instructions)
{
    enum { FACTOR = 8, SLACK = 200000 };
    return FACTOR * instructions + SLACK;
}

void ct_free_candidate(ct_candidate *candidate)
{
    ct_text_free(&candidate->name);
    ct_text_free(&candidate->failure);
    ct_text_free(&candidate->remedy);
    free(candidate->subjects);
}
