/* The framework's own work on the simulator's memory. It runs natively, unseen by the checks. */
#include "backends/memory.h"

#include "sim/fronts/cudart/framework.h"
#include "support/host_memory.h"

#include <stdlib.h>

enum { PAGE_BYTES = 4096 };

/* Where some of the device's bytes are, once all work before has run. */
static char *reach(const void *device, size_t bytes)
{
    ct_sim_finish();
    char *storage = ct_sim_bytes_at(device, bytes);
    if (!storage && device) {
        fprintf(stderr, "cuterion: the code under test has freed the memory of a buffer\n");
        abort();
    }
    return storage;
}

size_t ct_memory_available(void)
{
    return ct_host_memory_available();
}

void *ct_memory_allocate(size_t bytes)
{
    ct_sim_finish();
    const ct_sim_allocation *allocation = ct_sim_allocate(CT_SIM_DEVICE, bytes);
    return allocation ? (void *)(uintptr_t)allocation->address : NULL;
}

void ct_memory_free(void *device)
{
    ct_sim_finish();
    ct_sim_allocation *allocation = ct_sim_allocation_at((uintptr_t)device);
    if (allocation)
        ct_sim_free(allocation);
}

size_t ct_memory_page_size(void)
{
    return PAGE_BYTES;
}

/* Nothing lies beside any allocation. */
void *ct_memory_map(size_t bytes)
{
    return ct_memory_allocate(bytes);
}

void ct_memory_unmap(void *device, size_t bytes)
{
    (void)bytes;
    ct_memory_free(device);
}

void ct_memory_upload(void *device, const void *host, size_t bytes)
{
    memcpy(reach(device, bytes), host, bytes);
    ct_sim_mark(ct_sim_device_checks()->undefined, device, bytes, true);
}

void ct_memory_download(void *host, const void *device, size_t bytes)
{
    memcpy(host, reach(device, bytes), bytes);
}

/* Through the runtime, so that the checks carry along which bytes are undefined. */
void ct_memory_copy(void *to, const void *from, size_t bytes)
{
    ct_sim_copy_now(to, from, bytes);
}

void ct_memory_fill(void *device, uint8_t byte, size_t bytes)
{
    memset(reach(device, bytes), byte, bytes);
    ct_sim_mark(ct_sim_device_checks()->undefined, device, bytes, true);
}

void ct_bulk_generate(const ct_recipe *recipe, void *device)
{
    const size_t bytes = recipe->count * recipe->size;
    ct_recipe_run(recipe, reach(device, bytes));
    ct_sim_mark(ct_sim_device_checks()->undefined, device, bytes, true);
}

void ct_bulk_checksum(const void *device, size_t bytes, uint64_t *checksum)
{
    const char *data = reach(device, bytes);
    uint64_t sum = 0;
    for (uint64_t word = 0; word < ct_checksum_words(data, bytes); ++word)
        sum += ct_checksum_term(data, bytes, word);
    *checksum = sum;
}

void ct_bulk_compare(const ct_compare_job *job, ct_mismatches *result)
{
    ct_compare_job native = *job;
    native.actual = reach(job->actual, 0);
    native.expected = reach(job->expected, 0);
    native.scale = (const double *)reach(job->scale, 0);
    *result = ct_survey_elements(&native);
}

void ct_bulk_steps(const ct_steps_job *job, ct_step_totals *result)
{
    ct_steps_job native = *job;
    native.data = reach(job->data, 0);
    *result = ct_survey_steps(&native);
}
