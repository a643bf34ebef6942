#include "report/console.h"

#include "report/escape.h"
#include "report/inspection.h"
#include "report/timings.h"

#include <inttypes.h>
#include <string.h>

/* With CT_FAILURES_IN_FULL, these keep any run's report under 200 lines. */
enum { MESSAGE_HEAD = 24, MESSAGE_TAIL = 8, OUTPUT_HEAD = 12, OUTPUT_TAIL = 4 };

static void clear_progress(const ct_console *console)
{
    if (console->shows_progress)
        fputs("\r\033[K", console->file);
}

void ct_console_progress(const ct_console *console, const ct_results *results, const char *more)
{
    if (!console->shows_progress)
        return;
    clear_progress(console);
    fprintf(console->file, "%zu of %zu cases, %zu failed%s", ct_results_finished(results),
            results->count, results->totals[CT_VERDICT_FAILED], more);
    fflush(console->file);
}

static void write_bound(FILE *file, const ct_bound_share *bound)
{
    ct_text line = {0};
    ct_text_printf(&line, "%s:%d: %s used %.*g%% of its bound", bound->file, bound->line,
                   bound->subject, bound->share < 0.99 ? 2 : 3, 100 * bound->share);
    ct_write_lines(file, "  ", line.data);
    ct_text_free(&line);
}

void ct_console_case(const ct_console *console, const ct_result *result)
{
    if (!console->verbose)
        return;
    const ct_details *details = ct_result_details(result);
    clear_progress(console);
    fprintf(console->file, "%s %s (%.3f s)\n", ct_verdict_name(result->verdict), result->name,
            result->seconds);
    ct_write_lines(console->file, "  ", ct_text_string(&details->message));
    for (const char *note = NULL; (note = ct_next_string(&details->notes, note));)
        ct_write_lines(console->file, "  note: ", note);
    for (size_t i = 0; i < details->bound_count; ++i)
        write_bound(console->file, &details->bounds[i]);
    ct_write_lines(console->file, "  | ", ct_text_string(&details->output));
    fflush(console->file);
}

static bool same_test(const char *left, const char *right)
{
    size_t length = ct_test_name_length(left);
    return length == ct_test_name_length(right) && !memcmp(left, right, length);
}

size_t ct_choose_failures(const ct_results *results, size_t chosen[CT_FAILURES_IN_FULL])
{
    size_t count = 0;
    for (int may_share_test = 0; may_share_test <= 1; ++may_share_test) {
        for (size_t i = 0; i < results->count && count < CT_FAILURES_IN_FULL; ++i) {
            bool wanted = results->cases[i].verdict == CT_VERDICT_FAILED;
            for (size_t j = 0; j < count && wanted; ++j)
                wanted = may_share_test
                             ? chosen[j] != i
                             : !same_test(results->cases[chosen[j]].name, results->cases[i].name);
            if (wanted)
                chosen[count++] = i;
        }
    }
    return count;
}

static void write_failure(FILE *file, const ct_result *result)
{
    const ct_details *details = ct_result_details(result);
    fprintf(file, "FAILED %s\n", result->name);
    ct_write_clipped(file, "  ", ct_text_string(&details->brief), MESSAGE_HEAD, MESSAGE_TAIL);
    ct_write_clipped(file, "  | ", ct_text_string(&details->output), OUTPUT_HEAD, OUTPUT_TAIL);
    ct_write_lines(file, "  replay: ", ct_text_string(&details->replay));
    ct_write_lines(file, "  ", ct_text_string(&details->shrunk));
    ct_write_lines(file, "  ", ct_text_string(&details->later_replays));
    ct_write_lines(file, "  trace: ", ct_text_string(&details->trace_replay));
    fputc('\n', file);
}

static void write_closing_lines(FILE *file, const ct_results *results)
{
    const size_t *totals = results->totals;
    size_t not_run = results->count - ct_results_finished(results);
    if (not_run)
        fprintf(file, "%zu of %zu cases did not run\n", not_run, results->count);
    if (!ct_results_any_ran(results) && !results->problems.length)
        fputs("no case ran\n", file);
    if (results->excused_races)
        fprintf(file, "%zu %s excused\n", results->excused_races,
                results->excused_races == 1 ? "finding was" : "findings were");
    ct_write_unchecked_traffic(file, results);
    fprintf(file, "seed %" PRIu64 ", %s backend, %s", results->seed, results->backend,
            *results->device ? results->device : "no device opened");
    if (results->shard_count)
        fprintf(file, ", shard %zu/%zu", results->shard_index, results->shard_count);
    fprintf(file, ", %.2f s\n%zu passed, %zu failed, %zu skipped\n", results->seconds,
            totals[CT_VERDICT_PASSED], totals[CT_VERDICT_FAILED],
            totals[CT_VERDICT_SKIPPED] + totals[CT_VERDICT_KNOWN_FAILURE]);
}

void ct_console_finish(const ct_console *console, const ct_results *results)
{
    FILE *file = console->file;
    clear_progress(console);
    ct_write_timing_tables(file, results);
    ct_write_inspections(file, results);
    size_t chosen[CT_FAILURES_IN_FULL];
    size_t count = ct_choose_failures(results, chosen);
    for (size_t i = 0; i < count; ++i)
        write_failure(file, &results->cases[chosen[i]]);
    if (count > 1)
        ct_summarise_failures(file, results);
    ct_summarise_skips(file, results);
    ct_write_clipped(file, "cuterion: ", ct_text_string(&results->problems),
                     console->verbose ? SIZE_MAX : OUTPUT_HEAD, OUTPUT_TAIL);
    ct_write_lines(file, "", results->why_empty);
    write_closing_lines(file, results);
}
