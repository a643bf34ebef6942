#include "sim/runtime/launches.h"

#include "sim/call_site.h"
#include "sim/runtime/findings.h"
#include "sim/runtime/functions.h"
#include "sim/runtime/gpu.h"
#include "sim/runtime/names.h"
#include "sim/runtime/status.h"

CT_PRINTF_(3)
static ct_sim_status refuse(const ct_runtime_function *function, ct_sim_status status,
                            const char *format, ...)
{
    ct_text text = {0};
    ct_text_printf(&text, "a GPU would refuse this launch of ");
    ct_runtime_append_kernel_name(&text, function->name);
    ct_sim_append_call_site(&text, ct_runtime_thread.call.return_address);
    ct_text_printf(&text, ": ");
    va_list arguments;
    va_start(arguments, format);
    ct_text_vprintf(&text, format, arguments);
    va_end(arguments);
    ct_runtime_report_refusal(text.data);
    ct_text_free(&text);
    return status;
}

static ct_sim_status check_shape(const ct_runtime_function *function, const char *what,
                                 const unsigned *size, const int *most)
{
    if (!size[0] || !size[1] || !size[2])
        return refuse(function, CT_SIM_BAD_SHAPE, "the %s is empty (%u x %u x %u)", what, size[0],
                      size[1], size[2]);
    if (size[0] > (unsigned)most[0] || size[1] > (unsigned)most[1] || size[2] > (unsigned)most[2])
        return refuse(function, CT_SIM_BAD_SHAPE,
                      "the %s is %u x %u x %u, and the limit is %d x %d x %d", what, size[0],
                      size[1], size[2], most[0], most[1], most[2]);
    return CT_SIM_FINE;
}

static ct_sim_status check_shared(const ct_runtime_function *function, size_t bytes,
                                  const char *opt_in_call)
{
    const size_t room = ct_runtime_dynamic_shared_room(function);
    const size_t limit = opt_in_call ? ct_runtime_dynamic_shared_limit(function) : room;
    const size_t fixed = ct_sim_facts_of(function->kernel)->static_shared_bytes;
    if (bytes <= limit)
        return CT_SIM_FINE;
    char remedy[80] = "";
    if (bytes <= room)
        snprintf(remedy, sizeof remedy, " until %s raises it", opt_in_call);
    return refuse(function, CT_SIM_BAD_VALUE,
                  "it needs %zu bytes of dynamic and %zu of static shared memory, and the limit is "
                  "%zu in all%s",
                  bytes, fixed, limit + fixed, remedy);
}

/* No kernel has too many registers for a small block, nor for the bounds that ptxas was given. */
static ct_sim_status check_resources(const ct_runtime_function *function, unsigned threads)
{
    const ct_sim_kernel_facts *facts = ct_sim_facts_of(function->kernel);
    if ((facts->most_threads ||
         threads * (CT_RUNTIME_THREAD_REGISTERS + 1) <= CT_RUNTIME_REGISTERS) &&
        facts->static_shared_bytes <= CT_RUNTIME_BLOCK_SHARED_BYTES &&
        facts->constant_bytes <= CT_RUNTIME_CONSTANT_BYTES)
        return CT_SIM_FINE;
    const ct_runtime_resources *resources = ct_runtime_resources_of(function);
    TRY(resources->status);
    if (threads <= ct_runtime_most_threads(function))
        return CT_SIM_FINE;
    ct_text place = {0};
    ct_sim_quote_place(&place, ct_runtime_place_of(function->kernel));
    refuse(
        function, CT_SIM_TOO_MANY_REGISTERS,
        "ptxas gives it %u registers a thread, so a block may have %u threads, and this has %u%s\n"
        "  Launch smaller blocks, or declare the kernel with __launch_bounds__(%u).",
        resources->registers, ct_runtime_most_threads(function), threads, place.data, threads);
    ct_text_free(&place);
    return CT_SIM_TOO_MANY_REGISTERS;
}

static ct_sim_status check_residence(const ct_runtime_function *function,
                                     const ct_sim_launch *launch, unsigned threads)
{
    const unsigned long long blocks = 1ULL * launch->grid[0] * launch->grid[1] * launch->grid[2];
    const int resident = ct_runtime_gpu()->multiprocessors *
                         ct_runtime_occupancy(function, threads, launch->dynamic_shared_bytes);
    if (blocks > (unsigned long long)resident)
        return refuse(function, CT_SIM_TOO_MANY_BLOCKS,
                      "it is cooperative and has %llu blocks, and the limit is %d\n  Size the grid "
                      "by the kernel's occupancy and the number of multiprocessors.",
                      blocks, resident);
    return CT_SIM_FINE;
}

/* Gives the launch the kernel's own size of cluster, if it has none. Appends what is wrong, if
 * anything is. */
static void settle_cluster(const ct_runtime_function *function, ct_sim_launch *launch,
                           ct_text *fault)
{
    const ct_sim_kernel_facts *facts = ct_sim_facts_of(function->kernel);
    const unsigned *own = facts->cluster[0] ? facts->cluster : function->cluster;
    const unsigned most = ct_runtime_most_cluster(function);
    unsigned *size = launch->cluster;
    if (!size[0])
        memcpy(size, own, sizeof launch->cluster);
    if (!size[0] && !facts->needs_cluster)
        return;
    if (!size[0] || !size[1] || !size[2])
        ct_text_printf(fault, "it needs the size of its clusters");
    else if (own[0] && memcmp(size, own, sizeof launch->cluster) != 0)
        ct_text_printf(fault, "the kernel needs clusters of %u x %u x %u", own[0], own[1], own[2]);
    else if (size[0] > most || size[1] > most || size[2] > most ||
             size[0] * size[1] * size[2] > most)
        ct_text_printf(fault, "a cluster is %u x %u x %u, and the limit is %u blocks", size[0],
                       size[1], size[2], most);
    else if (launch->grid[0] % size[0] || launch->grid[1] % size[1] || launch->grid[2] % size[2])
        ct_text_printf(fault, "clusters of %u x %u x %u do not divide the grid", size[0], size[1],
                       size[2]);
}

unsigned ct_runtime_most_cluster(const ct_runtime_function *function)
{
    enum { PORTABLE = 8 };
    return !ct_runtime_is_sm90_or_later()    ? 1
           : function->allows_large_clusters ? CT_SIM_MOST_CLUSTER
                                             : PORTABLE;
}

/* A cluster lies in one group of multiprocessors. Chips differ, and these are one H200's groups;
 * the rest are pairs. */
static int clusters_held(int size, int blocks_each)
{
    static const int groups[] = {18, 18, 16, 16, 16, 16, 16, 8};
    enum { PAIR = 2, MOST_BLOCKS_EACH = 8 };
    const int each = blocks_each < MOST_BLOCKS_EACH ? blocks_each : MOST_BLOCKS_EACH;
    int count = 0;
    for (size_t index = 0; index < sizeof groups / sizeof *groups; ++index)
        count += groups[index] < size ? 0 : groups[index] * each / size;
    return size <= PAIR ? ct_runtime_gpu()->multiprocessors * each / size : count;
}

ct_sim_status ct_runtime_count_clusters(const ct_runtime_request *request, int *count, int *largest)
{
    ct_runtime_function *function;
    ct_sim_launch launch = request->launch;
    const unsigned *grid = launch.grid, *block = launch.block, *size = launch.cluster;
    const unsigned threads = block[0] * block[1] * block[2];
    TRY(ct_runtime_find_function(request->function, &function));
    REQUIRE(grid[0] && grid[1] && grid[2] && threads, CT_SIM_BAD_VALUE);
    ct_text fault = {0};
    settle_cluster(function, &launch, &fault);
    const bool is_possible = !fault.data;
    ct_text_free(&fault);
    REQUIRE(is_possible, CT_SIM_BAD_CLUSTER);
    int each;
    TRY(ct_runtime_ask_occupancy(function, threads, launch.dynamic_shared_bytes, &each));
    *count = size[0] ? clusters_held((int)(size[0] * size[1] * size[2]), each) : 0;
    *largest = each ? (int)ct_runtime_most_cluster(function) : 0;
    return CT_SIM_FINE;
}

static ct_sim_status check(const ct_runtime_function *function, const ct_runtime_request *request)
{
    const ct_sim_launch *launch = &request->launch;
    TRY(check_shape(function, "grid", launch->grid, ct_runtime_gpu()->most_grid));
    TRY(check_shape(function, "block", launch->block, ct_runtime_gpu()->most_block));
    const unsigned threads = launch->block[0] * launch->block[1] * launch->block[2];
    if (threads > CT_RUNTIME_BLOCK_THREADS)
        return refuse(function, CT_SIM_BAD_SHAPE, "the block has %u threads, and the limit is %d",
                      threads, CT_RUNTIME_BLOCK_THREADS);
    const unsigned bound = ct_sim_facts_of(function->kernel)->most_threads;
    if (bound && threads > bound)
        return refuse(function, CT_SIM_BAD_VALUE,
                      "the block has %u threads, and the limit is %u, from its __launch_bounds__",
                      threads, bound);
    TRY(check_resources(function, threads));
    TRY(check_shared(function, launch->dynamic_shared_bytes, request->opt_in_call));
    if (launch->is_cooperative)
        TRY(check_residence(function, launch, threads));
    REQUIRE(launch->arguments || !ct_sim_facts_of(function->kernel)->parameter_count,
            CT_SIM_BAD_VALUE);
    return CT_SIM_FINE;
}

ct_runtime_operation ct_runtime_kernel_operation(const ct_runtime_request *request)
{
    ct_runtime_function *function;
    ct_sim_status status = ct_runtime_find_function(request->function, &function);
    if (status == CT_SIM_FINE)
        status = check(function, request);
    ct_sim_launch launch = request->launch;
    ct_text fault = {0};
    if (status == CT_SIM_FINE)
        settle_cluster(function, &launch, &fault);
    if (fault.data)
        status = refuse(function, CT_SIM_BAD_CLUSTER, "%s", fault.data);
    ct_text_free(&fault);
    if (status != CT_SIM_FINE)
        return ct_runtime_failed_operation(status);
    ct_runtime_operation operation = ct_runtime_new_operation(CT_RUNTIME_KERNEL);
    operation.function = function;
    operation.launch = launch;
    operation.may_start_early = request->may_start_early;
    operation.launch.arguments = ct_runtime_copy_arguments(function, request->launch.arguments);
    return operation;
}

ct_sim_status ct_runtime_submit_launch(ct_runtime_stream *stream, const ct_runtime_request *request)
{
    REQUIRE(stream, CT_SIM_BAD_HANDLE);
    const ct_runtime_operation operation = ct_runtime_kernel_operation(request);
    if (operation.status != CT_SIM_FINE && stream->capture)
        return ct_runtime_invalidate(stream->capture, operation.status);
    return ct_runtime_submit(stream, operation);
}
