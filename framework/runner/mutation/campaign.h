/* What the runner knows under --mutate: the cases, the mutants, and what became of each. */
#ifndef CT_RUNNER_MUTATION_CAMPAIGN_H
#define CT_RUNNER_MUTATION_CAMPAIGN_H

#include "report/console.h"
#include "runner/executors/crew.h"

#include <string.h>

/* Survivors come first, in the order in which they are shown. */
typedef enum {
    CT_FATE_ACCEPTED,
    CT_FATE_MASKED,
    CT_FATE_SAME,
    CT_FATE_UNREACHED,
    CT_FATE_KILLED,
    CT_FATE_EXCUSED,
    CT_FATE_COUNT
} ct_fate;

/* A case that has passed. */
typedef struct {
    size_t entry;
    /* In the survey, so with its probes. */
    uint64_t cost;
    /* Its loops over sizes. */
    ct_iteration sizes;
    /* From a run with no mutant, which is made when it is first needed. */
    bool has_control;
    ct_trial_outcome control;
    ct_bound_share *bounds;
    size_t bound_count;
} ct_subject;

typedef struct {
    ct_mutant mutant;
    /* FILE:LINE:KIND, with the file's whole path. */
    ct_text name;
    ct_fate fate;
    /* The furthest that any case got, and the subjects that got so far, the likeliest first. */
    ct_mutant_reach reach;
    ct_subject **subjects;
    size_t subject_count, tried_count;
    /* The subject that killed it, or whose check came nearest to that; and its place among them. */
    const ct_subject *witness;
    size_t witness_rank;
    /* That check, whose `line` is 0 if none with a bound saw a change; and its share with no
     * mutant.
     */
    ct_bound_share bound;
    double control_share;
    /* The killer's failure; or the size or the input that would kill a survivor. */
    ct_text failure, remedy;
} ct_candidate;

typedef struct {
    const ct_catalog *catalog;
    const ct_options *options;
    const ct_console *console;
    ct_text *problems;
    ct_subject *subjects;
    size_t subject_count;
    /* In the order of the source. */
    ct_candidate *candidates;
    size_t count;
    ct_crew crew;
    /* For the progress line. */
    const char *stage;
    size_t done, total;
} ct_campaign;

/* One run of one case. */
typedef struct {
    ct_subject *subject;
    ct_trial trial;
    /* A size to run at, unless its name is "". */
    ct_loop_value size;
    /* The caller's. */
    ct_candidate *candidate;
    size_t rank;
} ct_job;

/* Starts as {0}. */
typedef struct {
    ct_job *items;
    size_t count, capacity;
} ct_jobs;

void ct_add_job(ct_jobs *jobs, ct_job job);

typedef void ct_job_finisher(void *context, const ct_job *job, const ct_record *record);

/* Runs the jobs on every core, and empties the list. False if the run has to end. */
bool ct_run_jobs(ct_campaign *campaign, ct_jobs *jobs, ct_job_finisher *finish, void *context);

void ct_open_executors(ct_campaign *campaign);
void ct_close_executors(ct_campaign *campaign);

/* A mutant that runs this many instructions hangs. */
uint64_t ct_hang_limit(uint64_t instructions);

static inline bool ct_has_survived(const ct_candidate *candidate)
{
    return candidate->fate < CT_FATE_KILLED;
}

/* The end of its name, such as "edge.2". */
static inline const char *ct_kind_of(const ct_candidate *candidate)
{
    return strrchr(candidate->name.data, ':') + 1;
}

static inline const char *ct_subject_name(const ct_campaign *campaign, const ct_subject *subject)
{
    return campaign->catalog->entries[subject->entry].name;
}

/* These stages run in this order. Each gives false if the run has to end. */

/* survey.c: finds the mutants, and the subjects in which each would differ. */
bool ct_survey_mutants(ct_campaign *campaign);

/* rounds.c: gives each its fate. */
bool ct_try_mutants(ct_campaign *campaign);

/* remedies.c: looks for a size or a hard input that kills each survivor. */
bool ct_seek_remedies(ct_campaign *campaign);

void ct_free_candidate(ct_candidate *candidate);

#endif
