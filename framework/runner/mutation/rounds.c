/* In each round every living mutant runs in its next cases, twice as many as in the round before.
 * Its killer is the first in its own order, so the result does not depend on which executor is
 * quicker. */
#include "runner/mutation/campaign.h"

#include <stdlib.h>
#include <string.h>

static void finish_control(void *context, const ct_job *job, const ct_record *record)
{
    ct_campaign *campaign = context;
    ct_subject *subject = job->subject;
    const size_t bytes = record->bound_count * sizeof *record->bounds;
    subject->control = record->outcome;
    subject->bounds = memcpy(ct_reallocate(NULL, bytes + 1), record->bounds, bytes);
    subject->bound_count = record->bound_count;
    if (record->failure_count)
        ct_text_printf(campaign->problems,
                       "--mutate: %s passed, and then failed with no mutant\n%s%s\n",
                       ct_subject_name(campaign, subject), record->failures, record->death);
}

static double control_share(const ct_subject *subject, const ct_bound_share *bound)
{
    for (size_t index = 0; index < subject->bound_count; ++index)
        if (subject->bounds[index].line == bound->line &&
            !strcmp(subject->bounds[index].file, bound->file))
            return subject->bounds[index].share;
    return 0;
}

/* The check that came nearest to failing, of those whose worst error the mutant has changed. */
static ct_bound_share nearest_bound(const ct_subject *subject, const ct_record *record)
{
    ct_bound_share nearest = {.share = -1};
    for (const ct_bound_share *each = record->bounds; each < record->bounds + record->bound_count;
         ++each)
        if (each->share > nearest.share && each->share != control_share(subject, each))
            nearest = *each;
    return nearest;
}

static void note_changed_output(const ct_job *job, const ct_record *record)
{
    ct_candidate *candidate = job->candidate;
    const ct_bound_share bound = nearest_bound(job->subject, record);
    if (candidate->fate == CT_FATE_ACCEPTED &&
        (bound.share < candidate->bound.share ||
         (bound.share == candidate->bound.share && job->rank > candidate->witness_rank)))
        return;
    candidate->fate = CT_FATE_ACCEPTED;
    candidate->witness = job->subject;
    candidate->witness_rank = job->rank;
    candidate->bound = bound;
    candidate->control_share = control_share(job->subject, &bound);
}

static void note_kill(const ct_job *job, const ct_record *record)
{
    ct_candidate *candidate = job->candidate;
    if (candidate->fate == CT_FATE_KILLED && job->rank > candidate->witness_rank)
        return;
    candidate->fate = CT_FATE_KILLED;
    candidate->witness = job->subject;
    candidate->witness_rank = job->rank;
    ct_text_clear(&candidate->failure);
    if (record->failures_kept)
        ct_text_append(&candidate->failure, record->failures, record->first_length);
    else
        ct_text_printf(&candidate->failure, "%s", record->death);
}

static bool is_undecided(const ct_candidate *candidate)
{
    return ct_has_survived(candidate) && candidate->reach == CT_MUTANT_DIFFERS &&
           candidate->tried_count < candidate->subject_count;
}

static void finish_trial(void *context, const ct_job *job, const ct_record *record)
{
    ct_campaign *campaign = context;
    ct_candidate *candidate = job->candidate;
    const bool was_undecided = is_undecided(candidate);
    candidate->tried_count += 1;
    if (record->failure_count)
        note_kill(job, record);
    else if (candidate->fate != CT_FATE_KILLED &&
             record->outcome.output_hash != job->subject->control.output_hash)
        note_changed_output(job, record);
    campaign->done += was_undecided && !is_undecided(candidate);
}

/* What becomes of a mutant unless a run changes an output. */
static ct_fate first_fate(const ct_candidate *candidate)
{
    const ct_mutator mutator = candidate->mutant.mutator;
    const bool only_orders = mutator == CT_MUTATOR_BARRIER || mutator == CT_MUTATOR_FENCE ||
                             mutator == CT_MUTATOR_WAIT || mutator == CT_MUTATOR_ATOMIC;
    if (candidate->mutant.excuse[0])
        return CT_FATE_EXCUSED;
    if (candidate->reach == CT_MUTANT_UNREACHED)
        return CT_FATE_UNREACHED;
    return candidate->reach == CT_MUTANT_REACHED || only_orders ? CT_FATE_SAME : CT_FATE_MASKED;
}

static void plan_round(ct_campaign *campaign, size_t width, ct_jobs *controls, ct_jobs *trials)
{
    for (size_t index = 0; index < campaign->count; ++index) {
        ct_candidate *candidate = &campaign->candidates[index];
        const size_t first = candidate->tried_count;
        for (size_t rank = first;
             is_undecided(candidate) && rank < first + width && rank < candidate->subject_count;
             ++rank) {
            ct_subject *subject = candidate->subjects[rank];
            if (!subject->has_control)
                ct_add_job(controls, (ct_job){subject, .trial.kind = CT_TRIAL_CONTROL});
            subject->has_control = true;
            ct_add_job(trials, (ct_job){subject,
                                        {CT_TRIAL_MUTANT, .mutant = candidate->mutant.id},
                                        .candidate = candidate,
                                        .rank = rank});
        }
    }
}

bool ct_try_mutants(ct_campaign *campaign)
{
    enum { WIDEST_ROUND = 64 };
    campaign->stage = "mutants tried";
    campaign->done = campaign->total = campaign->count;
    for (size_t index = 0; index < campaign->count; ++index) {
        campaign->candidates[index].fate = first_fate(&campaign->candidates[index]);
        campaign->done -= is_undecided(&campaign->candidates[index]);
    }
    for (size_t width = 1; campaign->done < campaign->total; width *= 1 + (width < WIDEST_ROUND)) {
        ct_jobs controls = {0}, trials = {0};
        plan_round(campaign, width, &controls, &trials);
        if (!ct_run_jobs(campaign, &controls, finish_control, campaign)) {
            free(trials.items);
            return false;
        }
        for (ct_job *job = trials.items; job < trials.items + trials.count; ++job)
            job->trial.most_instructions = ct_hang_limit(job->subject->control.instructions);
        if (!ct_run_jobs(campaign, &trials, finish_trial, campaign))
            return false;
    }
    return true;
}
