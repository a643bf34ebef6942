#include "sim/kernel.h"

#include <assert.h>

static CT_SIM_LIST(ct_sim_site) sites;

const ct_sim_site *ct_sim_site_at(uint32_t number)
{
    assert(number && number <= sites.count);
    return &sites.items[number - 1];
}

uint32_t ct_sim_keep_site(ct_sim_site site)
{
    *CT_SIM_ADD(sites) = site;
    return (uint32_t)sites.count;
}

void ct_sim_free_kernel(ct_sim_kernel *kernel)
{
    ct_sim_arena_free(&kernel->arena);
    free(kernel->statements.items);
    free(kernel->code.items);
    free(kernel->rows.items);
    free(kernel->presets.items);
    free(kernel->lane_values.items);
    free(kernel->routines.items);
    free(kernel->calls.items);
    free(kernel->spans.items);
    free(kernel->shared.items);
    free(kernel->objects.items);
    free(kernel->footprint.high_words.items);
    free(kernel->parameter_sizes);
    free(kernel);
}
