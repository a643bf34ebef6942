#include "report/results.h"

#include <stdlib.h>
#include <string.h>

const ct_details *ct_result_details(const ct_result *result)
{
    static const ct_details none;
    return result->details ? result->details : &none;
}

ct_details *ct_result_edit(ct_result *result)
{
    if (!result->details) {
        result->details = ct_reallocate(NULL, sizeof *result->details);
        *result->details = (ct_details){0};
    }
    return result->details;
}

static void free_details(ct_details *details)
{
    ct_text_free(&details->message);
    ct_text_free(&details->brief);
    ct_text_free(&details->output);
    ct_text_free(&details->replay);
    ct_text_free(&details->shrunk);
    ct_text_free(&details->later_replays);
    ct_text_free(&details->notes);
    ct_text_free(&details->trace_replay);
    ct_text_free(&details->trace);
    free(details->traffic.kernels);
    free(details->traffic.lines);
    free(details->timings);
    free(details->bounds);
    free(details);
}

void ct_results_free(ct_results *results)
{
    for (size_t i = 0; i < results->count; ++i)
        if (results->cases[i].details)
            free_details(results->cases[i].details);
    free(results->cases);
    ct_text_free(&results->problems);
}

const char *ct_verdict_name(ct_verdict verdict)
{
    static const char *const names[] = {"", "passed", "failed", "skipped", "known_failure"};
    return names[verdict];
}

size_t ct_results_finished(const ct_results *results)
{
    size_t finished = 0;
    for (int verdict = CT_VERDICT_PASSED; verdict < CT_VERDICT_COUNT; ++verdict)
        finished += results->totals[verdict];
    return finished;
}

bool ct_results_any_ran(const ct_results *results)
{
    return ct_results_finished(results) > results->totals[CT_VERDICT_SKIPPED];
}

size_t ct_test_name_length(const char *name)
{
    return strcspn(name, ",");
}

const char *ct_next_string(const ct_text *strings, const char *previous)
{
    size_t at = previous ? (size_t)(previous - strings->data) + strlen(previous) + 1 : 0;
    return at < strings->length ? strings->data + at : NULL;
}

const char *ct_next_tag(const char **tags, size_t *length)
{
    const char *open = strchr(*tags, '[');
    if (!open)
        return NULL;
    *length = strcspn(open + 1, "]");
    *tags = open + 1 + *length;
    return open + 1;
}

void ct_result_describe(const ct_result *result, ct_text *text)
{
    const ct_details *details = ct_result_details(result);
    ct_text_append(text, details->message.data, details->message.length);
    if (result->verdict != CT_VERDICT_FAILED)
        return;
    if (details->shrunk.length)
        ct_text_printf(text, "\n%s", details->shrunk.data);
    if (details->later_replays.length)
        ct_text_printf(text, "\n%s", details->later_replays.data);
    size_t length = details->output.length;
    if (length && details->output.data[length - 1] == '\n')
        --length;
    if (length)
        ct_text_printf(text, "\noutput:\n%.*s", (int)length, details->output.data);
}
