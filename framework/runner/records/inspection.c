#include "runner/records/inspection.h"

#include "backends/inspect.h"

#include <string.h>

static size_t at_most(size_t count, size_t most)
{
    return count < most ? count : most;
}

void ct_inspection_fill(ct_inspection *inspection, ct_inspection_sizes *sizes)
{
    ct_text trace = {0};
    const ct_traffic traffic = ct_inspect_end_case(&trace);
    *sizes =
        (ct_inspection_sizes){.kernel_count = at_most(traffic.kernel_count, CT_MAX_TRAFFIC_KERNELS),
                              .trace_length = at_most(trace.length, CT_TRACE_SIZE)};
    memcpy(inspection->trace, ct_text_string(&trace), sizes->trace_length);
    ct_text_free(&trace);
    for (size_t index = 0; index < sizes->kernel_count; ++index)
        inspection->kernels[index] = traffic.kernels[index];
    for (size_t index = 0; index < traffic.line_count; ++index)
        if (traffic.lines[index].kernel < sizes->kernel_count &&
            sizes->line_count < CT_MAX_TRAFFIC_LINES)
            inspection->lines[sizes->line_count++] = traffic.lines[index];
    sizes->omitted = traffic.line_count - sizes->line_count;
}

static void keep_traffic(const ct_inspection *inspection, ct_inspection_sizes sizes,
                         ct_traffic *traffic)
{
    const size_t kernel_count = at_most(sizes.kernel_count, CT_MAX_TRAFFIC_KERNELS);
    const size_t line_count = at_most(sizes.line_count, CT_MAX_TRAFFIC_LINES);
    *traffic = (ct_traffic){ct_reallocate(NULL, kernel_count * sizeof *traffic->kernels),
                            ct_reallocate(NULL, (line_count + 1) * sizeof *traffic->lines),
                            kernel_count, line_count, sizes.omitted};
    for (size_t index = 0; index < kernel_count; ++index) {
        ct_kernel_traffic *kernel = &traffic->kernels[index];
        *kernel = inspection->kernels[index];
        kernel->name[sizeof kernel->name - 1] = kernel->file[sizeof kernel->file - 1] = '\0';
    }
    for (size_t index = 0; index < line_count; ++index) {
        ct_line_traffic *line = &traffic->lines[index];
        *line = inspection->lines[index];
        line->file[sizeof line->file - 1] = '\0';
        line->memory %= CT_MEMORY_COUNT;
        line->operation %= CT_OPERATION_COUNT;
    }
}

void ct_inspection_keep(const ct_inspection *inspection, ct_inspection_sizes sizes,
                        ct_result *result)
{
    if (sizes.kernel_count)
        keep_traffic(inspection, sizes, &ct_result_edit(result)->traffic);
    if (sizes.trace_length)
        ct_text_append(&ct_result_edit(result)->trace, inspection->trace,
                       at_most(sizes.trace_length, CT_TRACE_SIZE));
}
