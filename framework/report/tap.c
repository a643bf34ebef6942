/* TAP version 13. Nothing that a case wrote can start a line. */
#include "report/escape.h"
#include "report/results.h"

#include <inttypes.h>
#include <string.h>

/* CTest takes these words at the start of a line, or after the plan, for a skipped target. */
#define NOTHING_RAN "# SKIP no case ran"

static void end_line_with(FILE *file, const char *words, const char *text, size_t length)
{
    fputs(words, file);
    ct_write_escaped(file, CT_ESCAPE_LINE, text, length);
    fputc('\n', file);
}

static void write_verdict(FILE *file, const ct_result *result, size_t number)
{
    const ct_text *reason = &ct_result_details(result)->message;
    bool is_ok = result->verdict == CT_VERDICT_PASSED || result->verdict == CT_VERDICT_SKIPPED;
    fprintf(file, "%s %zu - %s", is_ok ? "ok" : "not ok", number, result->name);
    if (result->verdict == CT_VERDICT_SKIPPED || result->verdict == CT_VERDICT_KNOWN_FAILURE)
        end_line_with(file, is_ok ? " # SKIP " : " # TODO ", ct_text_string(reason),
                      reason->length);
    else
        fputc('\n', file);
}

static void write_comments(FILE *file, const ct_result *result)
{
    const ct_details *details = ct_result_details(result);
    if (result->verdict == CT_VERDICT_FAILED) {
        ct_text text = {0};
        ct_result_describe(result, &text);
        ct_text_printf(&text, "\nreplay: %s", ct_text_string(&details->replay));
        ct_write_lines(file, "#   ", text.data);
        ct_text_free(&text);
    }
    for (const char *note = NULL; (note = ct_next_string(&details->notes, note));)
        ct_write_lines(file, "#   note: ", note);
}

static void write_tap(FILE *file, const ct_results *results, bool explains)
{
    fputs("TAP version 13\n", file);
    if (!results->count && !results->problems.length) {
        end_line_with(file, "1..0 " NOTHING_RAN ": ", results->why_empty,
                      strlen(results->why_empty));
        return;
    }
    fprintf(file, "1..%zu\n", ct_results_finished(results));
    if (explains) {
        fprintf(file, "# seed %" PRIu64 ", %s backend", results->seed, results->backend);
        end_line_with(file, *results->device ? ", " : "", results->device, strlen(results->device));
    }
    size_t number = 0;
    for (size_t i = 0; i < results->count; ++i) {
        if (results->cases[i].verdict == CT_VERDICT_NONE)
            continue;
        write_verdict(file, &results->cases[i], ++number);
        if (explains)
            write_comments(file, &results->cases[i]);
    }
    const char *problems = ct_text_string(&results->problems);
    if (*problems)
        end_line_with(file, "Bail out! ", problems, strcspn(problems, "\n"));
    else if (results->totals[CT_VERDICT_SKIPPED] == results->count)
        fputs(NOTHING_RAN "\n", file);
}

void ct_write_tap(FILE *file, const ct_results *results)
{
    write_tap(file, results, true);
}

void ct_write_bare_tap(FILE *file, const ct_results *results)
{
    write_tap(file, results, false);
}
