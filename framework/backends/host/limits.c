/* The launches that a GPU refuses. The limits are those of sm_90. */
#include "backends/host/grid.h"

#include <stdarg.h>
#include <stdio.h>

/* CUDA 13 gives this error for all of them. */
CT_PRINTF_(2) static bool refuse(ct_fault *fault, const char *format, ...)
{
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    snprintf(fault->text, sizeof fault->text,
             "a GPU would refuse this launch: %s (cudaErrorInvalidValue)", reason);
    return false;
}

static bool fits(const char *what, ct_dim3 size, ct_dim3 most, ct_fault *fault)
{
    if (size.x == 0)
        return refuse(fault, "the %s is empty", what);
    if (size.y == 0 || size.z == 0)
        return refuse(fault, "the %s is empty: its dim3 is {%u, %u, %u}", what, size.x, size.y,
                      size.z);
    if (size.x > most.x || size.y > most.y || size.z > most.z)
        return refuse(fault, "the %s is %u x %u x %u, and the limit is %u x %u x %u", what, size.x,
                      size.y, size.z, most.x, most.y, most.z);
    return true;
}

static bool shared_fits(size_t fixed, size_t dynamic, size_t limit, ct_fault *fault)
{
    if (fixed > CT_MAX_STATIC_SHARED)
        return refuse(fault,
                      "the kernel has %zu bytes of static shared memory, and the limit is %d",
                      fixed, CT_MAX_STATIC_SHARED);
    if (dynamic > limit - fixed)
        return refuse(fault,
                      "it needs %zu bytes of dynamic and %zu of static shared memory, and the "
                      "limit is %zu in all",
                      dynamic, fixed, limit);
    return true;
}

/* Variables in headers are left out, as a kernel may use none of them. */
static size_t template_shared_bytes(const ct_instance_ *instance)
{
    return (uintptr_t)instance->shared_end - (uintptr_t)instance->shared_begin;
}

bool ct_host_accepts(const ct_launch_request *request, size_t shared_limit, ct_fault *fault)
{
    ct_dim3 block = request->config.block;
    if (!fits("grid", request->config.grid, (ct_dim3){INT32_MAX, 65535, 65535}, fault) ||
        !fits("block", block, (ct_dim3){CT_MAX_BLOCK_THREADS, CT_MAX_BLOCK_THREADS, 64}, fault))
        return false;
    unsigned threads = block.x * block.y * block.z;
    if (threads > CT_MAX_BLOCK_THREADS)
        return refuse(fault, "the block has %u threads, and the limit is %d", threads,
                      CT_MAX_BLOCK_THREADS);

    const ct_instance_ *instance = request->instance;
    return shared_fits(instance->kernel_count > 1 ? 0 : template_shared_bytes(instance),
                       request->config.shared_bytes, shared_limit, fault);
}

/* Where a template has several kernels, each is charged for the variables that it reaches. */
enum { MOST_CHARGED = 256 };

static struct {
    int variables[MOST_CHARGED];
    size_t count, bytes;
} charged;

void ct_host_begin_limits(void)
{
    const size_t fixed = template_shared_bytes(ct_host.request.instance);
    charged.count = charged.bytes = 0;
    ct_host_place_.counts_shared_ =
        fixed > CT_MAX_STATIC_SHARED ||
        fixed + ct_host.request.config.shared_bytes > ct_host.shared_limit;
}

void ct_host_charge_shared_(int variable, size_t bytes)
{
    for (size_t index = 0; index < charged.count; ++index)
        if (charged.variables[index] == variable)
            return;
    if (charged.count == MOST_CHARGED)
        return;
    charged.variables[charged.count++] = variable;
    charged.bytes += bytes;
    if (!shared_fits(charged.bytes, ct_host.request.config.shared_bytes, ct_host.shared_limit,
                     ct_host.fault))
        ct_host_abandon(CT_INVALID_VALUE_);
}

void ct_host_require_bound_(unsigned most_threads)
{
    if (most_threads == 0 || ct_host.block_threads <= most_threads)
        return;
    refuse(ct_host.fault, "the block has %u threads, and the kernel's __launch_bounds__ is %u",
           ct_host.block_threads, most_threads);
    ct_host_abandon(CT_INVALID_VALUE_);
}
