/* Each survivor runs in one case at sizes, and with inputs, that the test does not have. A remedy
 * is named only if the case then fails with the mutant and passes without it. */
#include "runner/mutation/campaign.h"

#include <cuterion/gen.h>

#include <inttypes.h>
#include <stdlib.h>

/* A run at a larger size is given up after this many. */
enum { MOST_INSTRUCTIONS = 4000000 };

static const struct {
    int64_t size;
    const char *source;
} sizes[] = {{1, ""},
             {32, " (as in CT_AROUND(32))"},
             {33, " (as in CT_AROUND(32))"},
             {31, " (as in CT_AROUND(32))"},
             {65, " (as in CT_AROUND(32))"},
             {256, " (as in CT_AROUND(256))"},
             {257, " (as in CT_AROUND(256))"},
             {255, " (as in CT_AROUND(256))"},
             {1025, " (as in CT_PAST_LIMITS)"},
             {12289, " (as in CT_PAST_LIMITS)"},
             {65537, " (as in CT_PAST_LIMITS)"}};

#define PATTERN(name) \
    {                 \
        name, #name   \
    }
static const struct {
    ct_pattern pattern;
    const char *name;
} patterns[] = {
    PATTERN(CT_PATTERN_NORMAL),    PATTERN(CT_PATTERN_LARGE_MEAN), PATTERN(CT_PATTERN_OUTLIER),
    PATTERN(CT_PATTERN_EQUAL),     PATTERN(CT_PATTERN_ZERO),       PATTERN(CT_PATTERN_CANCELLING),
    PATTERN(CT_PATTERN_SUBNORMAL), PATTERN(CT_PATTERN_HUGE),       PATTERN(CT_PATTERN_MASKED)};

enum {
    SIZE_COUNT = sizeof sizes / sizeof *sizes,
    PATTERN_COUNT = sizeof patterns / sizeof *patterns
};

/* Each size for each loop in turn, and then each pattern. */
enum { SIZE_TRIES = SIZE_COUNT * CT_MAX_LOOPS, TRY_COUNT = SIZE_TRIES + PATTERN_COUNT };

typedef struct {
    ct_campaign *campaign;
    size_t try;
    /* By subject, in this try: how the run with no mutant went. */
    struct control {
        bool is_planned, has_passed;
        uint64_t instructions;
        /* For each loop: a size has been too large. */
        bool is_exhausted[CT_MAX_LOOPS];
    } * controls;
} search;

static struct control *control_of(const search *self, const ct_subject *subject)
{
    return &self->controls[subject - self->campaign->subjects];
}

static ct_subject *subject_for(const ct_candidate *candidate)
{
    return candidate->subjects[candidate->fate == CT_FATE_ACCEPTED ? candidate->witness_rank : 0];
}

/* False if the candidate needs no such try, or its subject has no such loop. */
static bool plan_try(const search *self, ct_candidate *candidate, ct_job *job)
{
    /* No size that the simulator has time for passes 2^31. */
    if (!ct_has_survived(candidate) || candidate->remedy.length || !candidate->subject_count ||
        candidate->mutant.mutator == CT_MUTATOR_WIDTH)
        return false;
    *job = (ct_job){subject_for(candidate), .candidate = candidate};
    if (self->try >= SIZE_TRIES) {
        job->trial.pattern = 1 + (int)patterns[self->try - SIZE_TRIES].pattern;
        return true;
    }
    const size_t loop = self->try % CT_MAX_LOOPS;
    job->size = job->subject->sizes.values[loop];
    job->size.value = sizes[self->try / CT_MAX_LOOPS].size;
    job->size.may_exceed = true;
    return job->size.name[0] && !control_of(self, job->subject)->is_exhausted[loop];
}

static void finish_control(void *context, const ct_job *job, const ct_record *record)
{
    const search *self = context;
    struct control *control = control_of(self, job->subject);
    control->instructions = record->outcome.instructions;
    control->has_passed = !record->failure_count && !record->skips;
    if (job->size.name[0])
        control->is_exhausted[self->try % CT_MAX_LOOPS] =
            control->instructions >= MOST_INSTRUCTIONS;
    else
        /* A case with no random floats is as it was. */
        control->has_passed &= record->outcome.output_hash != job->subject->control.output_hash;
}

static void finish_trial(void *context, const ct_job *job, const ct_record *record)
{
    const search *self = context;
    ct_text *remedy = &job->candidate->remedy;
    if (!record->failure_count)
        return;
    if (job->size.name[0])
        ct_text_printf(remedy, "%s=%" PRId64 "%s", job->size.name, job->size.value,
                       sizes[self->try / CT_MAX_LOOPS].source);
    else
        ct_text_printf(remedy, "%s in place of random floats",
                       patterns[self->try - SIZE_TRIES].name);
    ct_text_printf(remedy, " would kill it in %s", ct_subject_name(self->campaign, job->subject));
}

static bool run_controls(search *self)
{
    ct_campaign *campaign = self->campaign;
    ct_jobs jobs = {0};
    for (size_t index = 0; index < campaign->subject_count; ++index)
        self->controls[index].is_planned = self->controls[index].has_passed = false;
    for (size_t index = 0; index < campaign->count; ++index) {
        ct_job job;
        if (!plan_try(self, &campaign->candidates[index], &job) ||
            control_of(self, job.subject)->is_planned)
            continue;
        control_of(self, job.subject)->is_planned = true;
        job.trial.kind = CT_TRIAL_CONTROL;
        job.trial.most_instructions =
            job.size.name[0] ? MOST_INSTRUCTIONS : ct_hang_limit(job.subject->cost);
        ct_add_job(&jobs, job);
    }
    return ct_run_jobs(campaign, &jobs, finish_control, self);
}

static bool run_trials(search *self)
{
    ct_campaign *campaign = self->campaign;
    ct_jobs jobs = {0};
    for (size_t index = 0; index < campaign->count; ++index) {
        ct_job job;
        if (!plan_try(self, &campaign->candidates[index], &job) ||
            !control_of(self, job.subject)->has_passed)
            continue;
        job.trial.kind = CT_TRIAL_MUTANT;
        job.trial.mutant = job.candidate->mutant.id;
        job.trial.most_instructions = ct_hang_limit(control_of(self, job.subject)->instructions);
        ct_add_job(&jobs, job);
    }
    return ct_run_jobs(campaign, &jobs, finish_trial, self);
}

bool ct_seek_remedies(ct_campaign *campaign)
{
    search self = {campaign,
                   .controls = calloc(campaign->subject_count + 1, sizeof *self.controls)};
    campaign->stage = "sizes and inputs tried on the survivors";
    campaign->total = SIZE_COUNT + PATTERN_COUNT;
    bool goes_on = self.controls != NULL;
    for (; goes_on && self.try < TRY_COUNT; ++self.try) {
        campaign->done =
            self.try < SIZE_TRIES ? self.try / CT_MAX_LOOPS : SIZE_COUNT + self.try - SIZE_TRIES;
        goes_on = run_controls(&self) && run_trials(&self);
    }
    free(self.controls);
    return goes_on;
}
