#include "runner/program/outcome.h"

#include "report/escape.h"
#include "runner/command_line/replay.h"
#include "runner/fallback.h"

#include <string.h>

/* The console shows all of a case's failures if they are this short, and else only the first. */
enum { SHORT_MESSAGE_LINES = 20 };

static void describe_failures(ct_text *text, const ct_record *record, bool only_first)
{
    size_t shown = only_first ? record->failures_kept > 0 : record->failures_kept;
    ct_text_append(text, record->failures,
                   only_first ? record->first_length : strlen(record->failures));
    size_t others = record->failure_count - shown - (record->death[0] != '\0');
    if (others && shown)
        ct_text_printf(text, "\nand %zu more failure%s in this case", others,
                       others > 1 ? "s" : "");
    if (record->death[0])
        ct_text_printf(text, "%s%s", shown ? "\n" : "", record->death);
}

static void keep_notes(ct_result *result, const ct_record *record)
{
    ct_text *notes = &ct_result_edit(result)->notes;
    ct_text_append(notes, record->notes, record->notes_length);
    if (record->notes_dropped) {
        ct_text_printf(notes, "[%zu more notes left out]", record->notes_dropped);
        ct_text_append(notes, "", 1);
    }
}

static void keep_timings(ct_result *result, const ct_record *record)
{
    ct_details *details = ct_result_edit(result);
    const size_t bytes = record->timing_count * sizeof *record->timings;
    details->timings = memcpy(ct_reallocate(NULL, bytes), record->timings, bytes);
    details->timing_count = record->timing_count;
}

static void keep_bounds(ct_result *result, const ct_record *record)
{
    ct_details *details = ct_result_edit(result);
    const size_t bytes = record->bound_count * sizeof *record->bounds;
    details->bounds = memcpy(ct_reallocate(NULL, bytes), record->bounds, bytes);
    details->bound_count = record->bound_count;
}

static const char *why_not_excused(const ct_record *record)
{
    return record->was_misused ? "does not excuse a wrong call"
                               : "excuses a wrong result; to expect this fault, give words of its "
                                 "report as a third argument";
}

static void fail(ct_result *result, const ct_entry *entry, const ct_record *record,
                 const ct_options *options)
{
    ct_details *details = ct_result_edit(result);
    result->verdict = CT_VERDICT_FAILED;
    describe_failures(&details->message, record, false);
    if (entry->known_failure)
        ct_text_printf(&details->message, "\nCT_KNOWN_FAILURE %s", why_not_excused(record));
    if (ct_count_lines(details->message.data) > SHORT_MESSAGE_LINES)
        describe_failures(&details->brief, record, true);
    else
        ct_text_printf(&details->brief, "%s", details->message.data);
    ct_replay_command(&details->replay, options, entry->name, &record->first.iteration,
                      record->first.schedule);
    if (record->suspect[0]) {
        ct_text_printf(&details->trace_replay, "%s", details->replay.data);
        ct_replay_add_flag(&details->trace_replay, "--trace", record->suspect);
    }
    for (size_t i = 0; i < record->later_section_count; ++i) {
        const ct_failure_place *place = &record->later_sections[i];
        ct_text_printf(&details->later_replays, "%ssection %s failed too: ", i ? "\n" : "",
                       place->iteration.section);
        ct_replay_command(&details->later_replays, options, entry->name, &place->iteration,
                          place->schedule);
    }
}

/* Fails a case in which nothing failed, at the test's own line. */
static void refuse(ct_result *result, const ct_options *options, const char *cause,
                   const char *detail, const char *advice)
{
    ct_details *details = ct_result_edit(result);
    result->verdict = CT_VERDICT_FAILED;
    ct_text_printf(&details->message, "%s:%d: %s%s%s%s", result->site.file, result->site.line,
                   cause, detail, *advice ? "\n" : "", advice);
    ct_text_printf(&details->brief, "%s", details->message.data);
    ct_replay_command(&details->replay, options, result->name, &options->pins, CT_SCHEDULE_MIXED);
}

static void excuse(ct_result *result, ct_verdict verdict, const char *reason)
{
    result->verdict = verdict;
    ct_text_printf(&ct_result_edit(result)->message, "%s", reason);
}

void ct_judge_unrunnable(ct_result *result, const ct_entry *entry, const ct_options *options)
{
    /* A plain test is disabled by its author. A CT_TEST is CUDA C++ on the host backend, and
     * whoever chooses that backend asks to leave those out. */
    if (entry->plain || options->allow_skips || !(options->strict || CT_HOST_IS_FALLBACK))
        excuse(result, CT_VERDICT_SKIPPED, entry->skip);
    else
        refuse(result, options, "the case cannot run here: ", entry->skip,
               options->strict ? "--strict does not skip it"
                               : "Cuterion found no CUDA toolkit. To skip such cases, set it up "
                                 "with -Dct_backend=host, or pass --allow-skips");
}

void ct_judge(ct_result *result, const ct_entry *entry, const ct_record *record,
              const ct_options *options)
{
    result->seconds = record->seconds;
    result->excused_races = record->excused_races;
    const size_t known = entry->known_failure ? record->wrong_results + record->expected_faults : 0;
    if (record->failure_count > known) {
        fail(result, entry, record, options);
    } else if (record->is_unsupported && !options->allow_skips) {
        refuse(result, options, "the case cannot run here: ", record->reason,
               "To skip it, call cr_skip_test first, or pass --allow-skips");
    } else if (record->failure_count) {
        excuse(result, CT_VERDICT_KNOWN_FAILURE, entry->known_failure);
    } else if (record->skips && (record->skips >= record->runs || record->is_unsupported)) {
        excuse(result, CT_VERDICT_SKIPPED, record->reason);
    } else if (entry->known_failure) {
        refuse(result, options, "passed, but is marked as a known failure: ", entry->known_failure,
               "");
    } else if (!record->has_checked) {
        refuse(result, options, "the case checked nothing: ", "no assertion, check or launch ran",
               "To skip it, call cr_skip_test");
    } else {
        result->verdict = CT_VERDICT_PASSED;
        if (record->timing_count)
            keep_timings(result, record);
    }
    result->has_unchecked_traffic = record->has_unchecked_traffic;
    ct_inspection_keep(&record->inspection, record->inspection_sizes, result);
    if (record->bound_count)
        keep_bounds(result, record);
    if (record->notes_length)
        keep_notes(result, record);
    if (record->output[0] && (options->verbose || result->verdict == CT_VERDICT_FAILED))
        ct_text_printf(&ct_result_edit(result)->output, "%s", record->output);
}
