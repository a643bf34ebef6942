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

static void fail(ct_result *result, const ct_entry *entry, const ct_record *record,
                 const ct_options *options)
{
    ct_details *details = ct_result_edit(result);
    result->verdict = CT_VERDICT_FAILED;
    if (record->failure_count) {
        describe_failures(&details->message, record, false);
        describe_failures(&details->brief, record,
                          ct_count_lines(details->message.data) > SHORT_MESSAGE_LINES);
    } else {
        ct_text_printf(&details->message, "%s:%d: passed, but is marked as a known failure: %s",
                       entry->site.file, entry->site.line, entry->known_failure);
        ct_text_printf(&details->brief, "%s", details->message.data);
    }
    ct_replay_command(&details->replay, options, entry->name, &record->failed_at);
}

void ct_judge(ct_result *result, const ct_entry *entry, const ct_record *record,
              const ct_options *options)
{
    result->seconds = record->seconds;
    if (record->failure_count && entry->known_failure && !record->was_misused) {
        result->verdict = CT_VERDICT_KNOWN_FAILURE;
        ct_text_printf(&ct_result_edit(result)->message, "%s", entry->known_failure);
    } else if (!record->failure_count && record->skips && record->skips >= record->runs) {
        result->verdict = CT_VERDICT_SKIPPED;
        ct_text_printf(&ct_result_edit(result)->message, "%s", record->reason);
    } else if (record->failure_count || entry->known_failure) {
        fail(result, entry, record, options);
    } else {
        result->verdict = CT_VERDICT_PASSED;
    }
    if (record->notes_length)
        keep_notes(result, record);
    if (record->output[0] && (options->verbose || result->verdict == CT_VERDICT_FAILED))
        ct_text_printf(&ct_result_edit(result)->output, "%s", record->output);
}
