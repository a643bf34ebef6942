#include "report/timings.h"

#include "report/escape.h"

#include <string.h>

static void write_duration(FILE *file, double seconds)
{
    if (seconds < 1e-3)
        fprintf(file, "%9.2f us", seconds * 1e6);
    else if (seconds < 1)
        fprintf(file, "%9.3f ms", seconds * 1e3);
    else
        fprintf(file, "%9.3f s ", seconds);
}

static void write_row(FILE *file, const ct_timed_launch *launch)
{
    const double rate = launch->seconds > 0 ? (double)launch->bytes / launch->seconds : 0;
    const double copy = launch->copy_bytes_per_second;
    write_duration(file, launch->seconds);
    fprintf(file, " %7.1f%% %8zu %9.1f %7.1f%%  ", 100 * launch->spread, launch->samples,
            rate / 1e9, copy > 0 ? 100 * rate / copy : 0);
    ct_write_escaped(file, CT_ESCAPE_LINE, launch->kernel, strlen(launch->kernel));
    fprintf(file, ", line %d%s", launch->line, launch->at[0] ? ", at " : "");
    ct_write_escaped(file, CT_ESCAPE_LINE, launch->at, strlen(launch->at));
    fputc('\n', file);
}

void ct_write_timing_tables(FILE *file, const ct_results *results)
{
    for (size_t i = 0; i < results->count; ++i) {
        const ct_details *details = ct_result_details(&results->cases[i]);
        if (!details->timing_count)
            continue;
        fprintf(file, "%s\n%12s %8s %8s %9s %8s  launch\n", results->cases[i].name, "median",
                "spread", "samples", "GB/s", "of copy");
        for (size_t row = 0; row < details->timing_count; ++row)
            write_row(file, &details->timings[row]);
        fputc('\n', file);
    }
}

static void write_text(FILE *file, const char *name, const char *value)
{
    fprintf(file, "\"%s\": \"", name);
    ct_write_escaped(file, CT_ESCAPE_JSON, value, strlen(value));
    fputs("\", ", file);
}

void ct_write_timings_json(FILE *file, const ct_details *details)
{
    for (size_t i = 0; i < details->timing_count; ++i) {
        const ct_timed_launch *launch = &details->timings[i];
        fputs(i ? ", {" : "\"timings\": [{", file);
        write_text(file, "kernel", launch->kernel);
        write_text(file, "at", launch->at);
        write_text(file, "series", launch->series);
        fprintf(file,
                "\"line\": %d, \"size\": %.17g, \"seconds\": %.6g, \"spread\": %.4g, "
                "\"samples\": %zu, \"bytes\": %zu, \"copy_bytes_per_second\": %.6g}",
                launch->line, launch->size, launch->seconds, launch->spread, launch->samples,
                launch->bytes, launch->copy_bytes_per_second);
    }
    if (details->timing_count)
        fputs("], ", file);
}
