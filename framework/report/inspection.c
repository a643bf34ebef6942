#include "report/inspection.h"

#include "report/escape.h"

#include <inttypes.h>
#include <string.h>

static void write_section(FILE *file, const char *title, const ct_result *result,
                          const ct_text *text)
{
    if (!text->length)
        return;
    fprintf(file, "%s %s\n", title, result->name);
    ct_write_lines(file, "  ", text->data);
    fputc('\n', file);
}

void ct_write_inspections(FILE *file, const ct_results *results)
{
    for (const ct_result *result = results->cases; result < results->cases + results->count;
         ++result) {
        const ct_details *details = ct_result_details(result);
        ct_text tables = {0};
        ct_describe_traffic(&tables, &details->traffic);
        write_section(file, "TRAFFIC", result, &tables);
        write_section(file, "TRACE", result, &details->trace);
        ct_text_free(&tables);
    }
}

void ct_write_unchecked_traffic(FILE *file, const ct_results *results)
{
    size_t count = 0;
    for (size_t index = 0; index < results->count; ++index)
        count += results->cases[index].has_unchecked_traffic;
    if (count)
        fprintf(file, "traffic was not checked in %zu %s: that needs the sim backend\n", count,
                count == 1 ? "case" : "cases");
}

static void write_text(FILE *file, const char *name, const char *value)
{
    fprintf(file, "\"%s\": \"", name);
    ct_write_escaped(file, CT_ESCAPE_JSON, value, strlen(value));
    fputs("\", ", file);
}

static void write_line(FILE *file, const ct_line_traffic *line)
{
    const ct_traffic_counts *counts = &line->counts;
    write_text(file, "file", line->file);
    write_text(file, "memory", ct_memory_name(line->memory));
    write_text(file, "operation", ct_operation_name(line->operation));
    fprintf(file, "\"line\": %d, \"requests\": %" PRIu64 ", \"lanes\": %" PRIu64 ", ", line->line,
            counts->requests, counts->lanes);
    if (line->memory == CT_SHARED_MEMORY)
        fprintf(file, "\"wavefronts\": %" PRIu64 ", \"conflicts\": %" PRIu64 ", \"may_merge\": %s",
                counts->wavefronts, counts->conflicts, line->may_merge ? "true" : "false");
    else
        fprintf(file,
                "\"sectors\": %" PRIu64 ", \"most_sectors\": %" PRIu64 ", \"bytes\": %" PRIu64,
                counts->sectors, counts->most_sectors, counts->bytes);
    fprintf(file, ", \"excess\": %" PRIu64, counts->excess);
}

static void write_kernel(FILE *file, const ct_traffic *traffic, size_t number)
{
    const ct_kernel_traffic *kernel = &traffic->kernels[number];
    const ct_kernel_resources *resources = &kernel->resources;
    write_text(file, "kernel", kernel->name);
    write_text(file, "file", kernel->file);
    fprintf(file, "\"line\": %d, \"launches\": %" PRIu64 ", ", kernel->line, kernel->launches);
    if (resources->registers)
        fprintf(file,
                "\"registers\": %u, \"spill_store_bytes\": %zu, \"spill_load_bytes\": %zu, "
                "\"occupancy\": %.4f, ",
                resources->registers, resources->spill_store_bytes, resources->spill_load_bytes,
                resources->occupancy);
    fputs("\"lines\": [", file);
    size_t count = 0;
    for (size_t index = 0; index < traffic->line_count; ++index) {
        if (traffic->lines[index].kernel != number)
            continue;
        fputs(count++ ? ", {" : "{", file);
        write_line(file, &traffic->lines[index]);
        fputc('}', file);
    }
    fputc(']', file);
}

void ct_write_inspection_json(FILE *file, const ct_result *result)
{
    const ct_details *details = ct_result_details(result);
    for (size_t number = 0; number < details->traffic.kernel_count; ++number) {
        fputs(number ? ", {" : "\"traffic\": [{", file);
        write_kernel(file, &details->traffic, number);
        fputs(number + 1 < details->traffic.kernel_count ? "}" : "}], ", file);
    }
    if (details->traffic.omitted)
        fprintf(file, "\"traffic_lines_omitted\": %zu, ", details->traffic.omitted);
    if (result->has_unchecked_traffic)
        fputs("\"traffic_unchecked\": true, ", file);
    if (details->trace.length)
        write_text(file, "trace", details->trace.data);
    if (details->trace_replay.length)
        write_text(file, "trace_replay", details->trace_replay.data);
}
