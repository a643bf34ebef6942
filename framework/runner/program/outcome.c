#include "runner/program/outcome.h"

#include "report/escape.h"
#include "runner/command_line/replay.h"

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

static void fail(ct_result *result, const ct_entry *entry, const ct_record *record,
                 const ct_options *options)
{
    ct_details *details = ct_result_edit(result);
    result->verdict = CT_VERDICT_FAILED;
    describe_failures(&details->message, record, false);
    if (entry->known_failure)
        ct_text_printf(&details->message, "\nCT_KNOWN_FAILURE does not excuse a wrong call");
    if (ct_count_lines(details->message.data) > SHORT_MESSAGE_LINES)
        describe_failures(&details->brief, record, true);
    else
        ct_text_printf(&details->brief, "%s", details->message.data);
    ct_replay_command(&details->replay, options, entry->name, &record->first.iteration,
                      record->first.schedule);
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
                   const char *detail)
{
    ct_details *details = ct_result_edit(result);
    result->verdict = CT_VERDICT_FAILED;
    ct_text_printf(&details->message, "%s:%d: %s%s", result->site.file, result->site.line, cause,
                   detail);
    ct_text_printf(&details->brief, "%s", details->message.data);
    ct_replay_command(&details->replay, options, result->name, &options->pins, CT_SCHEDULE_MIXED);
}

static void skip(ct_result *result, const ct_options *options, const char *reason,
                 bool is_unsupported)
{
    if (is_unsupported && options->strict) {
        refuse(result, options, "--strict fails a case that this backend cannot run: ", reason);
        return;
    }
    result->verdict = CT_VERDICT_SKIPPED;
    ct_text_printf(&ct_result_edit(result)->message, "%s", reason);
}

void ct_judge_unrunnable(ct_result *result, const ct_entry *entry, const ct_options *options)
{
    /* A plain test is skipped because it is disabled, and a CT_TEST for want of a backend. */
    skip(result, options, entry->skip, !entry->plain);
}

void ct_judge(ct_result *result, const ct_entry *entry, const ct_record *record,
              const ct_options *options)
{
    result->seconds = record->seconds;
    result->excused_races = record->excused_races;
    if (record->failure_count && entry->known_failure && !record->was_misused) {
        result->verdict = CT_VERDICT_KNOWN_FAILURE;
        ct_text_printf(&ct_result_edit(result)->message, "%s", entry->known_failure);
    } else if (record->failure_count) {
        fail(result, entry, record, options);
    } else if (record->skips && (record->skips >= record->runs || record->is_unsupported)) {
        skip(result, options, record->reason, record->is_unsupported);
    } else if (entry->known_failure) {
        refuse(result, options, "passed, but is marked as a known failure: ", entry->known_failure);
    } else if (!record->has_checked && options->strict) {
        refuse(result, options, "--strict fails a case that checked nothing", "");
    } else {
        result->verdict = CT_VERDICT_PASSED;
        result->checked_nothing = !record->has_checked;
        if (record->timing_count)
            keep_timings(result, record);
    }
    if (record->notes_length)
        keep_notes(result, record);
    if (record->output[0] && (options->verbose || result->verdict == CT_VERDICT_FAILED))
        ct_text_printf(&ct_result_edit(result)->output, "%s", record->output);
}
