#include "support/traffic.h"

#include <inttypes.h>
#include <string.h>

const char *ct_memory_name(ct_memory memory)
{
    return (const char *[]){"global", "shared", "local"}[memory];
}

const char *ct_operation_name(ct_operation operation)
{
    return (const char *[]){"load", "store", "atomic"}[operation];
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void describe_kernel(ct_text *text, const ct_kernel_traffic *kernel)
{
    const ct_kernel_resources *resources = &kernel->resources;
    ct_text_printf(text, "`%s`, %" PRIu64 " launch%s: ", kernel->name, kernel->launches,
                   kernel->launches == 1 ? "" : "es");
    if (!resources->registers) {
        ct_text_printf(text, "ptxas gave no figures\n");
        return;
    }
    ct_text_printf(text, "%u registers, ", resources->registers);
    if (resources->spill_store_bytes || resources->spill_load_bytes)
        ct_text_printf(text, "spills of %zu bytes stored and %zu loaded",
                       resources->spill_store_bytes, resources->spill_load_bytes);
    else
        ct_text_printf(text, "no spills");
    ct_text_printf(text, ", %.0f%% occupancy\n", 100 * resources->occupancy);
}

static void describe_line(ct_text *text, const ct_line_traffic *line)
{
    const ct_traffic_counts *counts = &line->counts;
    const double requests = (double)counts->requests, sectors = (double)counts->sectors;
    ct_text_printf(text, "  %-6s %-6s %10" PRIu64 " %6.1f", ct_memory_name(line->memory),
                   ct_operation_name(line->operation), counts->requests,
                   (double)counts->lanes / requests);
    if (line->memory == CT_SHARED_MEMORY)
        ct_text_printf(text, "%22s %10" PRIu64 "%c", "", counts->conflicts,
                       line->may_merge ? '*' : ' ');
    else
        ct_text_printf(text, " %15.1f %4.0f%% %11s", sectors / requests,
                       100 * (double)counts->bytes / (CT_SECTOR_BYTES * sectors), "");
    ct_text_printf(text, " %s:%d\n", base_name(line->file), line->line);
}

void ct_describe_traffic(ct_text *text, const ct_traffic *traffic)
{
    bool may_merge = false;
    for (size_t kernel = 0; kernel < traffic->kernel_count; ++kernel) {
        describe_kernel(text, &traffic->kernels[kernel]);
        size_t shown = 0;
        for (size_t index = 0; index < traffic->line_count; ++index) {
            const ct_line_traffic *line = &traffic->lines[index];
            if (line->kernel != kernel)
                continue;
            if (!shown++)
                ct_text_printf(text, "  %24s  lanes sectors/request  used  conflicts\n",
                               "requests");
            describe_line(text, line);
            may_merge |= line->may_merge;
        }
    }
    if (may_merge)
        ct_text_printf(text, "* ptxas may merge these accesses into wider ones, with fewer "
                             "conflicts\n");
    if (traffic->omitted)
        ct_text_printf(text, "and %zu more lines\n", traffic->omitted);
}
