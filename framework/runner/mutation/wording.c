#include "runner/mutation/wording.h"

#include "report/escape.h"
#include "runner/command_line/replay.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *what, *advice;
} fates[] = {
    [CT_FATE_ACCEPTED] = {"changed an output, and the check accepted that",
                          "Tighten the bound, or check more of the output."},
    [CT_FATE_MASKED] = {"changed a value that never reached an output",
                        "Add an input for which that value matters."},
    [CT_FATE_SAME] = {"ran, and no input made a difference",
                      "Add a size or an input that needs this code as it is."},
    [CT_FATE_UNREACHED] = {"never ran", "Add a case that comes here."},
    [CT_FATE_KILLED] = {"died", ""},
    [CT_FATE_EXCUSED] = {"had an excuse", ""},
};

void ct_count_fates(const ct_campaign *campaign, size_t counts[CT_FATE_COUNT])
{
    memset(counts, 0, CT_FATE_COUNT * sizeof *counts);
    for (size_t index = 0; index < campaign->count; ++index)
        counts[campaign->candidates[index].fate] += 1;
}

size_t ct_count_scored(const size_t counts[CT_FATE_COUNT])
{
    size_t count = 0;
    for (ct_fate fate = 0; fate <= CT_FATE_KILLED; ++fate)
        count += counts[fate];
    return count;
}

static const char *base_name(const char *path, const char *file)
{
    const char *slash = strrchr(file, '/');
    return path + (slash ? slash + 1 - file : 0);
}

static void add_percent(ct_text *text, double share)
{
    ct_text_printf(text, "%.*g%%", share < 0.99 ? 2 : 3, 100 * share);
}

static void explain_acceptance(ct_text *text, const ct_campaign *campaign,
                               const ct_candidate *candidate)
{
    const ct_bound_share *bound = &candidate->bound;
    if (bound->line) {
        ct_text_printf(text, "%s at %s:%d used ", bound->subject,
                       base_name(bound->file, bound->file), bound->line);
        add_percent(text, bound->share);
        ct_text_printf(text, " of its bound, and ");
        add_percent(text, candidate->control_share);
        ct_text_printf(text, " with no mutant,");
    } else {
        ct_text_printf(text, "the change did not show in any check");
    }
    ct_text_printf(text, " in %s\n", ct_subject_name(campaign, candidate->witness));
}

static const char *hint_for(const ct_candidate *candidate)
{
    /* No bound could tell these two apart. */
    if (candidate->fate == CT_FATE_ACCEPTED && candidate->bound.line &&
        candidate->bound.share < 2 * candidate->control_share)
        return "that is near the kernel's own error, so it needs a harder input or a wider type\n";
    if (candidate->fate != CT_FATE_SAME)
        return "";
    switch (candidate->mutant.mutator) {
    case CT_MUTATOR_WIDTH:
        return "it needs a product past 2^31, as CT_PAST_LIMITS gives on a GPU\n";
    case CT_MUTATOR_EDGE:
        return "it needs a case in which the two sides are equal\n";
    case CT_MUTATOR_BARRIER:
    case CT_MUTATOR_FENCE:
    case CT_MUTATOR_WAIT:
    case CT_MUTATOR_ATOMIC:
        return "no race came of it: it is not needed, or no case has the threads that need it\n";
    default:
        return "";
    }
}

static void add_details(ct_text *text, const ct_campaign *campaign, const ct_candidate *candidate)
{
    if (candidate->fate == CT_FATE_ACCEPTED)
        explain_acceptance(text, campaign, candidate);
    if (candidate->fate == CT_FATE_KILLED)
        ct_text_printf(text, "killed by %s\n", ct_subject_name(campaign, candidate->witness));
    if (candidate->fate == CT_FATE_EXCUSED)
        ct_text_printf(text, "%s\n", candidate->mutant.excuse);
    ct_text_printf(text, "%s", hint_for(candidate));
    if (candidate->remedy.length)
        ct_text_printf(text, "%s\n", candidate->remedy.data);
}

static void add_replay(ct_text *text, const ct_options *options, const ct_candidate *candidate)
{
    ct_text_printf(text, "replay: %s", options->command.data);
    for (const char *filter = NULL; (filter = ct_next_string(&options->filters, filter));)
        ct_replay_add_flag(text, "--filter", filter);
    for (const char *tag = NULL; (tag = ct_next_string(&options->tags, tag));)
        ct_replay_add_flag(text, "--tag", tag);
    if (ct_run_settings.seed != CT_DEFAULT_SEED)
        ct_text_printf(text, " --seed %" PRIu64, ct_run_settings.seed);
    if (options->recorded.length)
        ct_text_printf(text, " %s", options->recorded.data);
    ct_replay_add_flag(text, "--mutate", base_name(candidate->name.data, candidate->mutant.file));
}

void ct_explain_fate(ct_text *text, const ct_campaign *campaign, const ct_candidate *candidate)
{
    if (ct_has_survived(candidate))
        ct_text_printf(text, "It %s. %s\n", fates[candidate->fate].what,
                       fates[candidate->fate].advice);
    add_details(text, campaign, candidate);
    add_replay(text, campaign->options, candidate);
}

static void write_mutant(FILE *file, const ct_campaign *campaign, const ct_candidate *candidate)
{
    const ct_mutant *mutant = &candidate->mutant;
    ct_text text = {0};
    ct_text_printf(&text, "%s:%d: %s [%s]", base_name(mutant->file, mutant->file), mutant->line,
                   mutant->change, ct_kind_of(candidate));
    ct_write_lines(file, "  ", text.data);
    ct_write_lines(file, "    | ", mutant->quote);
    ct_text_clear(&text);
    add_details(&text, campaign, candidate);
    if (campaign->count > 1)
        add_replay(&text, campaign->options, candidate);
    else
        ct_text_printf(&text, "%s", ct_text_string(&candidate->failure));
    ct_write_lines(file, "    ", text.data);
    ct_text_free(&text);
}

static void write_kind(FILE *file, const ct_campaign *campaign, ct_fate fate, size_t count)
{
    fprintf(file, "\n%zu mutant%s %s.%s%s\n", count, count == 1 ? "" : "s", fates[fate].what,
            *fates[fate].advice ? " " : "", fates[fate].advice);
    for (size_t index = 0; index < campaign->count; ++index)
        if (campaign->candidates[index].fate == fate)
            write_mutant(file, campaign, &campaign->candidates[index]);
}

void ct_write_mutants(FILE *file, const ct_campaign *campaign, double seconds)
{
    size_t counts[CT_FATE_COUNT];
    ct_count_fates(campaign, counts);
    const size_t scored = ct_count_scored(counts);
    const bool shows_all = campaign->console->verbose || campaign->count == 1;
    for (ct_fate fate = 0; fate < CT_FATE_COUNT; ++fate)
        if (counts[fate] && (fate < CT_FATE_KILLED || shows_all))
            write_kind(file, campaign, fate, counts[fate]);
    fputc('\n', file);
    if (counts[CT_FATE_KILLED] < scored)
        fputs("To excuse a mutant that no test can kill, write /* NOMUTATE(kind): reason */ on or "
              "above its line.\n",
              file);
    if (!campaign->count)
        fputs("no mutants: they are made in the kernels that the cases launch, outside libraries, "
              "and need -lineinfo and the source\n",
              file);
    if (counts[CT_FATE_EXCUSED])
        fprintf(file, "%zu excused, ", counts[CT_FATE_EXCUSED]);
    if (campaign->options->mutant_shard_count)
        fprintf(file, "shard %zu/%zu, ", campaign->options->mutant_shard_index,
                campaign->options->mutant_shard_count);
    fprintf(file, "%.2f s\n%zu of %zu mutants killed\n", seconds, counts[CT_FATE_KILLED], scored);
}
