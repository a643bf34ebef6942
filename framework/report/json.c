/* The JSON result, as docs/results.md describes it. */
#include "report/escape.h"
#include "report/inspection.h"
#include "report/results.h"
#include "report/timings.h"

#include <cuterion/version.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static void write_string(FILE *file, const char *bytes, size_t count)
{
    fputc('"', file);
    ct_write_escaped(file, CT_ESCAPE_JSON, bytes, count);
    fputc('"', file);
}

static void write_member(FILE *file, const char *name, const char *value)
{
    fprintf(file, "\"%s\": ", name);
    write_string(file, value, strlen(value));
    fputs(", ", file);
}

static void write_tags(FILE *file, const char *tags)
{
    size_t length;
    const char *separator = "";
    for (const char *tag; (tag = ct_next_tag(&tags, &length)); separator = ", ") {
        fputs(separator, file);
        write_string(file, tag, length);
    }
}

static void write_notes(FILE *file, const ct_text *notes)
{
    for (const char *note = NULL; (note = ct_next_string(notes, note));) {
        fputs(note == notes->data ? "" : ", ", file);
        write_string(file, note, strlen(note));
    }
}

static void write_excused_races(FILE *file, size_t count)
{
    if (count)
        fprintf(file, "\"excused_races\": %zu, ", count);
}

static void write_bounds(FILE *file, const ct_details *details)
{
    for (size_t i = 0; i < details->bound_count; ++i) {
        const ct_bound_share *bound = &details->bounds[i];
        fputs(i ? ", {" : "\"bounds\": [{", file);
        write_member(file, "file", bound->file);
        write_member(file, "subject", bound->subject);
        /* JSON has no infinity and no NaN. */
        fprintf(file, "\"line\": %d, \"share\": %.4g}", bound->line, fmin(bound->share, FLT_MAX));
    }
    if (details->bound_count)
        fputs("], ", file);
}

static void write_case(FILE *file, const ct_result *result)
{
    const ct_details *details = ct_result_details(result);
    ct_text message = {0};
    ct_result_describe(result, &message);
    fputc('{', file);
    write_member(file, "name", result->name);
    fputs("\"tags\": [", file);
    write_tags(file, result->tags);
    fputs("], ", file);
    write_member(file, "file", result->site.file);
    fprintf(file, "\"line\": %d, ", result->site.line);
    write_member(file, "verdict", ct_verdict_name(result->verdict));
    fprintf(file, "\"seconds\": %.6f, ", result->seconds);
    write_excused_races(file, result->excused_races);
    ct_write_timings_json(file, details);
    write_bounds(file, details);
    ct_write_inspection_json(file, result);
    write_member(file, "message", ct_text_string(&message));
    write_member(file, "replay", ct_text_string(&details->replay));
    fputs("\"notes\": [", file);
    write_notes(file, &details->notes);
    fputs("]}", file);
    ct_text_free(&message);
}

void ct_write_json(FILE *file, const ct_results *results)
{
    fprintf(file, "{\"format\": \"%s\", \"version\": %d, ", CT_RESULTS_FORMAT, CT_RESULTS_VERSION);
    write_member(file, "cuterion", CT_VERSION);
    write_member(file, "executable", results->executable);
    write_member(file, "backend", results->backend);
    write_member(file, "device", results->device);
    write_member(file, "flags", results->flags);
    write_excused_races(file, results->excused_races);
    fprintf(file, "\"seed\": \"%" PRIu64 "\", \"shard\": ", results->seed);
    if (results->shard_count)
        fprintf(file, "{\"index\": %zu, \"count\": %zu}", results->shard_index,
                results->shard_count);
    else
        fputs("null", file);
    bool complete = ct_results_finished(results) == results->count && !results->problems.length;
    fprintf(file, ", \"selected\": %zu, \"complete\": %s, \"seconds\": %.6f, \"cases\": [",
            results->selected, complete ? "true" : "false", results->seconds);
    const char *separator = "\n";
    for (size_t i = 0; i < results->count; ++i) {
        if (results->cases[i].verdict == CT_VERDICT_NONE)
            continue;
        fputs(separator, file);
        write_case(file, &results->cases[i]);
        separator = ",\n";
    }
    fputs("\n]}\n", file);
}
