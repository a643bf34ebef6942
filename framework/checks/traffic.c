#include "backends/backend.h"
#include "backends/inspect.h"
#include "cases/verdict.h"

#include <cuterion/traffic.h>

#include <inttypes.h>

enum { MOST_LINES_SHOWN = 8 };

bool ct_begin_traffic_(ct_site_ site, ct_traffic_limits limits)
{
    if (limits.sectors_per_request < 0)
        ct_misuse_at(site, "ct_check_traffic: no request has %d sectors",
                     limits.sectors_per_request);
    if (!limits.no_bank_conflicts && !limits.sectors_per_request && !limits.no_spills)
        ct_misuse_at(site, "ct_check_traffic needs a limit: .no_bank_conflicts = true, "
                           ".sectors_per_request = N or .no_spills = true");
    if (ct_inspect_begin_count(limits.no_spills))
        return true;
    ct_leave_traffic_unchecked();
    return false;
}

static bool has_conflicts(const ct_line_traffic *line, ct_traffic_limits limits)
{
    return limits.no_bank_conflicts && line->counts.conflicts;
}

static bool is_too_scattered(const ct_line_traffic *line, ct_traffic_limits limits)
{
    return limits.sectors_per_request && line->memory == CT_GLOBAL_MEMORY &&
           line->counts.most_sectors > (uint64_t)limits.sectors_per_request;
}

static void describe_line(ct_text *text, const ct_line_traffic *line, ct_traffic_limits limits)
{
    const ct_traffic_counts *counts = &line->counts;
    ct_text_printf(text, "\n  %s:%d: its %s %ss", line->file, line->line,
                   ct_memory_name(line->memory), ct_operation_name(line->operation));
    if (is_too_scattered(line, limits))
        ct_text_printf(text, " take up to %" PRIu64 " sectors a request, over the limit of %d",
                       counts->most_sectors, limits.sectors_per_request);
    else
        ct_text_printf(text, " have %" PRIu64 " bank conflicts in %" PRIu64 " requests",
                       counts->conflicts, counts->requests);
    if (line->may_merge)
        ct_text_printf(text, "\n    ptxas may merge them; a vector type makes that certain, and "
                             "is counted as merged");
}

static void judge_kernel(ct_text *text, const ct_traffic *traffic, size_t number,
                         ct_traffic_limits limits)
{
    size_t count = 0;
    for (size_t index = 0; index < traffic->line_count; ++index) {
        const ct_line_traffic *line = &traffic->lines[index];
        if (line->kernel == number &&
            (has_conflicts(line, limits) || is_too_scattered(line, limits)) &&
            ++count <= MOST_LINES_SHOWN)
            describe_line(text, line, limits);
    }
    if (count > MOST_LINES_SHOWN)
        ct_text_printf(text, "\n  and %zu more lines", count - MOST_LINES_SHOWN);
    const ct_kernel_traffic *kernel = &traffic->kernels[number];
    const ct_kernel_resources *resources = &kernel->resources;
    if (limits.no_spills && (resources->spill_store_bytes || resources->spill_load_bytes))
        ct_text_printf(text, "\n  %s:%d: with %u registers, ptxas spills %zu bytes and reloads %zu",
                       kernel->file, kernel->line, resources->registers,
                       resources->spill_store_bytes, resources->spill_load_bytes);
}

void ct_end_traffic_(ct_site_ site, ct_traffic_limits limits)
{
    const ct_traffic traffic = ct_inspect_end_count();
    if (!traffic.kernel_count)
        ct_misuse_at(site, "ct_check_traffic saw no kernel run; give it a launch as its first "
                           "argument, and not another ct_check_traffic");
    ct_text message = {0}, faults = {0};
    for (size_t number = 0; number < traffic.kernel_count; ++number) {
        ct_text_clear(&faults);
        judge_kernel(&faults, &traffic, number, limits);
        if (faults.length)
            ct_text_printf(&message, "%s`%s` is over its limits on traffic:%s",
                           message.length ? "\n" : "", traffic.kernels[number].name, faults.data);
    }
    ct_text_free(&faults);
    if (message.length)
        ct_fail_with(site, &message);
    for (size_t number = 0; limits.no_spills && number < traffic.kernel_count; ++number)
        if (!traffic.kernels[number].resources.registers)
            ct_skip_unsupported("ptxas did not say whether `%s` spills",
                                traffic.kernels[number].name);
    ct_pass();
}
