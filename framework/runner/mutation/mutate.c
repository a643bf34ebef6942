#include "runner/mutation/mutate.h"

#include "backends/backend.h"
#include "runner/executors/signals.h"
#include "runner/mutation/schema.h"
#include "runner/mutation/wording.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The value is a choice, a threshold, or both with a comma between. */
static void parse_value(ct_mutation_run *run, const char *value, ct_text *error)
{
    size_t length = strcmp(value, "-") ? strlen(value) : 0;
    const char *comma = strrchr(value, ','), *number = comma ? comma + 1 : value;
    char *end;
    const double percent = strtod(number, &end);
    if (length && (value[length - 1] == '%' || !*end)) {
        if (end == number || strcmp(end, "%") != 0 || !(percent >= 0 && percent <= 100))
            ct_text_printf(error, "--mutate takes a threshold from 0%% to 100%%, not '%.200s'",
                           number);
        run->threshold = percent;
        length = comma ? (size_t)(comma - value) : 0;
    }
    ct_text_append(&run->choice, value, length);
}

static const char *find_conflict(const ct_options *options)
{
    if (!options->mutate)
        return options->mutation_report ? "--mutation-report goes with --mutate" : NULL;
    if (strcmp(ct_backend_name(), "sim") != 0)
        return "--mutate changes kernels as the simulator loads them, so it needs the sim backend";
    if (options->isolate || options->no_fork)
        return "--mutate needs executors, so it takes no --isolate and no --no-fork";
    return NULL;
}

static void refuse_report(const ct_mutation_run *run, ct_text *error)
{
    ct_text_printf(error, "cannot write %s: %s\n", run->report_path.data, strerror(errno));
}

/* In a folder, each executable and shard has a file of its own. */
static void open_report(ct_mutation_run *run, const ct_options *options, ct_text *error)
{
    struct stat status;
    const char *path = options->mutation_report, *slash = strrchr(options->executable, '/');
    ct_text_printf(&run->report_path, "%s", path);
    if (!stat(path, &status) && S_ISDIR(status.st_mode)) {
        ct_text_printf(&run->report_path, "/%s", slash ? slash + 1 : options->executable);
        if (options->mutant_shard_count)
            ct_text_printf(&run->report_path, ".%zu", options->mutant_shard_index);
        ct_text_printf(&run->report_path, ".mutants.json");
    } else if (!strcmp(path, "-") || (options->harness && !options->is_only_test)) {
        ct_text_printf(error, "--mutation-report needs %s",
                       options->harness ? "a folder that exists, as each test writes a report"
                                        : "a file or a folder");
        return;
    }
    run->report = fopen(run->report_path.data, "we");
    if (!run->report)
        refuse_report(run, error);
}

bool ct_mutation_open(ct_mutation_run *run, const ct_options *options, ct_text *error)
{
    run->campaign.options = options;
    if (find_conflict(options))
        ct_text_printf(error, "%s", find_conflict(options));
    else if (options->mutate)
        parse_value(run, options->mutate, error);
    if (options->mutation_report && !error->length)
        open_report(run, options, error);
    return !error->length;
}

/* A case may skip after it has launched, as for a size that needs a GPU. */
static void choose_subjects(ct_campaign *campaign, const ct_selection *selection,
                            const ct_results *results)
{
    campaign->subjects = ct_reallocate(NULL, (selection->count + 1) * sizeof(ct_subject));
    for (size_t index = 0; index < selection->count; ++index) {
        const ct_entry *entry = &campaign->catalog->entries[selection->entries[index]];
        if (results->cases[index].verdict != CT_VERDICT_KNOWN_FAILURE && !entry->skip &&
            !entry->is_parameterized)
            campaign->subjects[campaign->subject_count++] =
                (ct_subject){.entry = selection->entries[index]};
    }
}

/* A choice is a kind, or the start of a mutant's name from some folder on. */
static bool is_chosen(const ct_candidate *candidate, const char *choice)
{
    const char *name = candidate->name.data;
    for (const char *at = name; *choice && (at = strstr(at, choice)); ++at)
        if ((at == name || at[-1] == '/') && strchr(":/", at[strlen(choice)]))
            return true;
    return !*choice || !strcmp(choice, ct_mutator_name(candidate->mutant.mutator));
}

static void note_complaints(const ct_campaign *campaign)
{
    const char *last = "";
    for (size_t index = 0; index < campaign->count; ++index) {
        const ct_mutant *mutant = &campaign->candidates[index].mutant;
        if (mutant->complaint[0] && strcmp(mutant->complaint, last) != 0)
            ct_text_printf(campaign->problems, "%s:%s\n", mutant->file, mutant->complaint);
        last = mutant->complaint;
    }
}

static bool choose_candidates(ct_mutation_run *run)
{
    ct_campaign *campaign = &run->campaign;
    const ct_options *options = campaign->options;
    const size_t shards = options->mutant_shard_count ? options->mutant_shard_count : 1;
    size_t chosen = 0, kept = 0;
    note_complaints(campaign);
    for (size_t index = 0; index < campaign->count; ++index) {
        ct_candidate *candidate = &campaign->candidates[index];
        if (is_chosen(candidate, ct_text_string(&run->choice)) &&
            chosen++ % shards == options->mutant_shard_index)
            campaign->candidates[kept++] = *candidate;
        else
            ct_free_candidate(candidate);
    }
    campaign->count = kept;
    /* Under a harness the mutants may be another test's. */
    if (!chosen && (!options->harness || options->is_only_test)) {
        if (run->choice.length)
            ct_text_printf(campaign->problems,
                           "--mutate: the chosen cases have no mutant at '%s'; --verbose lists "
                           "those that they have\n",
                           run->choice.data);
        else if (run->threshold > 0)
            ct_text_printf(campaign->problems, "--mutate: there is no mutant, and so no score\n");
    }
    return !campaign->problems->length;
}

static void judge_score(const ct_mutation_run *run)
{
    size_t counts[CT_FATE_COUNT];
    ct_count_fates(&run->campaign, counts);
    const size_t killed = counts[CT_FATE_KILLED], scored = ct_count_scored(counts);
    if (100 * (double)killed < run->threshold * (double)scored)
        ct_text_printf(run->campaign.problems,
                       "--mutate: %zu of %zu is under the threshold of %g%%\n", killed, scored,
                       run->threshold);
}

void ct_mutate(ct_mutation_run *run, const ct_catalog *catalog, const ct_selection *selection,
               const ct_console *console, ct_results *results)
{
    ct_campaign *campaign = &run->campaign;
    if (!campaign->options->mutate || results->problems.length)
        return;
    if (results->totals[CT_VERDICT_FAILED]) {
        ct_text_printf(&results->problems,
                       "--mutate: no mutant ran, as a case fails without one\n");
        return;
    }
    const double start = ct_now();
    campaign->catalog = catalog;
    campaign->console = console;
    campaign->problems = &results->problems;
    choose_subjects(campaign, selection, results);
    if (ct_survey_mutants(campaign) && choose_candidates(run)) {
        ct_open_executors(campaign);
        run->has_ended = ct_try_mutants(campaign) && ct_seek_remedies(campaign);
        ct_close_executors(campaign);
    }
    run->seconds = ct_now() - start;
    if (ct_interruption())
        ct_text_printf(&results->problems, "--mutate was stopped by a signal (%s)\n",
                       strsignal(ct_interruption()));
    else if (run->has_ended)
        judge_score(run);
}

void ct_mutation_show(const ct_mutation_run *run)
{
    if (run->has_ended)
        ct_write_mutants(run->campaign.console->file, &run->campaign, run->seconds);
}

void ct_mutation_close(ct_mutation_run *run, ct_text *error)
{
    ct_campaign *campaign = &run->campaign;
    if (run->report) {
        if (run->has_ended)
            ct_write_mutation_report(run->report, campaign);
        const bool has_failed = ferror(run->report);
        if (fclose(run->report) || has_failed)
            refuse_report(run, error);
    }
    for (size_t index = 0; index < campaign->count; ++index)
        ct_free_candidate(&campaign->candidates[index]);
    for (size_t index = 0; index < campaign->subject_count; ++index)
        free(campaign->subjects[index].bounds);
    free(campaign->candidates);
    free(campaign->subjects);
    ct_text_free(&run->choice);
    ct_text_free(&run->report_path);
}
