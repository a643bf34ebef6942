/* Each case runs once with probes, which work out what every mutant would compute and change
 * nothing. A mutant then needs to run only in the cases where it would differ. */
#include "runner/mutation/campaign.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The record keeps the last loop that was opened at each depth. */
static void keep_sizes(ct_subject *subject, const ct_record *record)
{
    for (int depth = 0; depth < CT_MAX_LOOPS; ++depth) {
        const ct_loop_value *loop = &record->position.iteration.values[depth];
        if (loop->is_size && !record->request.pins.count)
            subject->sizes.values[subject->sizes.count++] = *loop;
    }
}

static void finish_survey(void *context, const ct_job *job, const ct_record *record)
{
    ct_campaign *campaign = context;
    campaign->done += 1;
    job->subject->cost = record->outcome.instructions;
    keep_sizes(job->subject, record);
    if (record->failure_count || record->outcome.is_spool_lost)
        ct_text_printf(campaign->problems,
                       "--mutate: %s passed, and then failed in the survey\n%s%s\n",
                       ct_subject_name(campaign, job->subject), record->failures, record->death);
}

/* The checks have had their say, and would only be slow. */
static bool run_survey(ct_campaign *campaign, int spool)
{
    const ct_settings settings = ct_run_settings;
    strcpy(ct_run_settings.unchecked, "all");
    ct_jobs jobs = {0};
    for (size_t index = 0; index < campaign->subject_count; ++index)
        ct_add_job(&jobs, (ct_job){.subject = &campaign->subjects[index],
                                   .trial = {.kind = CT_TRIAL_SURVEY, .spool = spool}});
    campaign->stage = "cases surveyed";
    campaign->total = jobs.count;
    ct_open_executors(campaign);
    const bool has_ended = ct_run_jobs(campaign, &jobs, finish_survey, campaign);
    ct_close_executors(campaign);
    ct_run_settings = settings;
    return has_ended;
}

/* Until they are sorted by the source, the candidates are sorted by id. */
static size_t position_of(const ct_campaign *campaign, uint64_t id)
{
    size_t low = 0;
    for (size_t high = campaign->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (campaign->candidates[middle].mutant.id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static ct_candidate *find_candidate(const ct_campaign *campaign, uint64_t id)
{
    const size_t at = position_of(campaign, id);
    return at < campaign->count && campaign->candidates[at].mutant.id == id
               ? &campaign->candidates[at]
               : NULL;
}

static void add_candidate(ct_campaign *campaign, const ct_mutant *mutant)
{
    if (find_candidate(campaign, mutant->id))
        return;
    const size_t at = position_of(campaign, mutant->id);
    campaign->candidates =
        ct_reallocate(campaign->candidates, (campaign->count + 1) * sizeof(ct_candidate));
    ct_candidate *added = &campaign->candidates[at];
    memmove(added + 1, added, (campaign->count++ - at) * sizeof *added);
    *added = (ct_candidate){.mutant = *mutant};
    ct_text_printf(&added->name, "%s:%d:%s%s%s", mutant->file, mutant->line,
                   ct_mutator_name(mutant->mutator), mutant->variety[0] ? "." : "",
                   mutant->variety);
}

static void add_sighting(ct_candidate *candidate, ct_subject *subject, ct_mutant_reach reach)
{
    if (reach < candidate->reach)
        return;
    if (reach > candidate->reach)
        candidate->subject_count = 0;
    candidate->reach = reach;
    candidate->subjects =
        ct_reallocate(candidate->subjects, (candidate->subject_count + 1) * sizeof(void *));
    candidate->subjects[candidate->subject_count++] = subject;
}

static int compare_entry(const void *entry, const void *subject)
{
    const uint64_t one = *(const uint64_t *)entry, other = ((const ct_subject *)subject)->entry;
    return (one > other) - (one < other);
}

static void read_spool(ct_campaign *campaign, FILE *spool)
{
    ct_survey_header header;
    ct_mutant mutant;
    ct_sighting sighting;
    while (fread(&header, sizeof header, 1, spool)) {
        ct_subject *subject = bsearch(&header.entry, campaign->subjects, campaign->subject_count,
                                      sizeof *subject, compare_entry);
        while (header.mutant_count-- && fread(&mutant, sizeof mutant, 1, spool))
            add_candidate(campaign, &mutant);
        while (header.sighting_count-- && fread(&sighting, sizeof sighting, 1, spool)) {
            ct_candidate *candidate = find_candidate(campaign, sighting.id);
            if (subject && candidate)
                add_sighting(candidate, subject, sighting.reach);
        }
    }
}

static int compare_candidates(const void *left, const void *right)
{
    return strverscmp(((const ct_candidate *)left)->name.data,
                      ((const ct_candidate *)right)->name.data);
}

static int compare_costs(const void *left, const void *right)
{
    const ct_subject *one = *(ct_subject *const *)left, *other = *(ct_subject *const *)right;
    if (one->cost != other->cost)
        return one->cost < other->cost ? -1 : 1;
    return (one > other) - (one < other);
}

/* The cheapest case kills most mutants. One that it misses is likelier to die in a case unlike
 * those tried, so the rest are taken from the middle of the widest gap in cost. */
static void order_subjects(ct_candidate *candidate)
{
    const size_t count = candidate->subject_count;
    ct_subject **sorted = candidate->subjects;
    if (!count)
        return;
    qsort(sorted, count, sizeof(void *), compare_costs);
    candidate->subjects = ct_reallocate(NULL, count * sizeof(void *));
    candidate->subjects[0] = sorted[0];
    size_t next = 1, gap = 1;
    while (2 * gap < count)
        gap *= 2;
    for (; gap; gap /= 2)
        for (size_t at = gap; at < count; at += 2 * gap)
            candidate->subjects[next++] = sorted[at];
    free(sorted);
}

bool ct_survey_mutants(ct_campaign *campaign)
{
    const int file = memfd_create("cuterion-survey", MFD_CLOEXEC);
    FILE *spool = file >= 0 && !fcntl(file, F_SETFL, O_APPEND) ? fdopen(file, "r") : NULL;
    if (!spool) {
        ct_text_printf(campaign->problems, "--mutate: %s\n", strerror(errno));
        return false;
    }
    const bool has_ended = run_survey(campaign, file);
    if (has_ended && !fseek(spool, 0, SEEK_SET))
        read_spool(campaign, spool);
    fclose(spool);
    if (campaign->count)
        qsort(campaign->candidates, campaign->count, sizeof(ct_candidate), compare_candidates);
    for (size_t index = 0; index < campaign->count; ++index)
        order_subjects(&campaign->candidates[index]);
    return has_ended;
}
