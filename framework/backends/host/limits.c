/* The launches that a GPU refuses. The limits are those of sm_90. */
#include "backends/host/grid.h"

#include <stdarg.h>
#include <stdio.h>

CT_PRINTF_(2) static bool refuse(ct_fault *fault, const char *format, ...)
{
    int length = snprintf(fault->text, sizeof fault->text, "a GPU would refuse this launch: ");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->text + length, sizeof fault->text - (size_t)length, format, arguments);
    va_end(arguments);
    return false;
}

static bool fits(const char *what, ct_dim3 size, ct_dim3 most, ct_fault *fault)
{
    if (size.x == 0)
        return refuse(fault, "the %s is empty", what);
    if (size.x > most.x || size.y > most.y || size.z > most.z)
        return refuse(fault, "the %s is %u x %u x %u, and the limit is %u x %u x %u", what, size.x,
                      size.y, size.z, most.x, most.y, most.z);
    return true;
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

    /* Variables in headers are left out, as this kernel may use none of them. Which of a template's
     * variables it uses is not known either, so it is charged an even share. */
    const ct_instance_ *instance = request->instance;
    size_t fixed = (uintptr_t)instance->shared_end - (uintptr_t)instance->shared_begin;
    fixed /= instance->kernel_count > 1 ? (size_t)instance->kernel_count : 1;
    if (fixed > CT_MAX_STATIC_SHARED)
        return refuse(fault,
                      "the template has %zu bytes of static shared memory, and the limit is %d",
                      fixed, CT_MAX_STATIC_SHARED);
    if (request->config.shared_bytes > shared_limit - fixed)
        return refuse(fault,
                      "it needs %zu bytes of dynamic and %zu of static shared memory, and the "
                      "limit is %zu in all",
                      request->config.shared_bytes, fixed, shared_limit);
    return true;
}
