/* The sim backend: kernels that nvcc compiled, on the simulator's runtime. */
#include "backends/backend.h"

#include "backends/graph_route.h"
#include "backends/sim/architecture.h"
#include "backends/sim/faults.h"
#include "backends/sim/lanes.h"
#include "backends/tensor_map.h"
#include "sim/runtime/surroundings.h"
#include "sim/source.h"
#include "support/cores.h"

#include <cuda.h>
#include <cuterion/types.h>
#include <stdlib.h>
#include <unistd.h>

static ct_device device = {.device_count = 1};

/* It does not wait for the default stream, so work that strays there is seen. */
static cudaStream_t other_stream;

/* The buffers whose allocations have their limits, until ct_backend_finish. */
static const void **limited;
static size_t limited_count;

const char *ct_backend_name(void)
{
    return "sim";
}

static unsigned count_free_cores(void)
{
    const unsigned share = ct_count_cores() / (1 + ct_run_workload->busy_others);
    return share ? share : 1;
}

static void note_progress(const char *kernel, uint64_t ended_blocks, uint64_t block_count)
{
    (void)kernel;
    ct_run_workload->ended_blocks = ended_blocks;
    ct_run_workload->block_count = block_count;
}

/* The stamp tool ends each name that a template defines with one such as _i1a2b3c4d_17. */
static size_t own_name_length(const char *name, size_t length)
{
    for (size_t at = 1; at + 11 < length; ++at)
        if (strncmp(name + at, "_i", 2) == 0 && strspn(name + at + 2, "0123456789abcdef") == 8 &&
            name[at + 10] == '_')
            return at;
    return length;
}

bool ct_backend_open(int device_index, ct_fault *fault)
{
    const ct_settings *settings = &ct_run_settings;
    *fault = (ct_fault){0};
    if (device_index != 0) {
        snprintf(fault->text, sizeof fault->text,
                 "there is no device %d: the simulator has only device 0", device_index);
        return false;
    }
    ct_sim_device_checks()->reports.settings =
        (ct_sim_check_settings){.reports_same_value = settings->reports_same_value,
                                .ignores_downloads = true,
                                .counts_coverage = settings->coverage_path[0] != '\0',
                                .covers_libraries = settings->covers_libraries};
    if (settings->unchecked[0] &&
        !ct_sim_turn_off(&ct_sim_device_checks()->reports.settings, settings->unchecked)) {
        snprintf(fault->text, sizeof fault->text, "the simulator has no check among %.128s",
                 settings->unchecked);
        return false;
    }
    const char *architecture =
        settings->architecture[0] ? settings->architecture : CT_SIM_BUILT_FOR;
    snprintf(device.name, sizeof device.name, CT_SIMULATOR_NAME "%.3s", architecture);
    device.architecture = (int)strtol(architecture, NULL, 10);
    ct_sim_own_name_length = own_name_length;
    ct_sim_take_over(ct_sim_hear, device.architecture);
    ct_sim_watch_lines(ct_sim_hear_line);
    ct_sim_serve_long_launches(count_free_cores, note_progress);
    device.executor_count = (int)ct_count_cores();
    return true;
}

const ct_device *ct_backend_device(void)
{
    return &device;
}

static void set_limits(const ct_launch_request *request)
{
    limited = ct_reallocate(limited, (request->buffer_count + 1) * sizeof *limited);
    for (size_t index = 0; index < request->buffer_count; ++index) {
        const ct_launch_buffer *buffer = &request->buffers[index];
        ct_sim_extent *extent = &ct_sim_allocation_near((uintptr_t)buffer->device)->extent;
        *extent = (ct_sim_extent){.address = (uintptr_t)buffer->device,
                                  .bytes = buffer->bytes,
                                  .element_size = buffer->type->size,
                                  .element_type = buffer->type,
                                  .print = ct_sim_print_lanes,
                                  .is_read_only = buffer->is_input};
        snprintf(extent->name, sizeof extent->name, "`%s`", buffer->name);
        limited[limited_count++] = buffer->device;
    }
}

static void lift_limits(void)
{
    while (limited_count > 0) {
        ct_sim_allocation *allocation = ct_sim_allocation_near((uintptr_t)limited[--limited_count]);
        if (allocation)
            allocation->extent =
                (ct_sim_extent){.address = allocation->address, .bytes = allocation->bytes};
    }
}

void ct_backend_begin_case(const char *name)
{
    (void)name;
    ct_sim_set_broken(false);
    ct_sim_forget_errors();
    ct_sim_reset_reports(&ct_sim_device_checks()->reports);
    ct_sim_set_schedule(ct_run_settings.schedule, ct_run_settings.seed);
}

/* The simulator rises to the architecture of the code that it loads. */
static void follow_architecture(void)
{
    int major, minor;
    if (!cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0) &&
        !cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, 0))
        device.architecture = 10 * major + minor;
}

void ct_backend_end_case(void)
{
    follow_architecture();
    ct_sim_announce_to(NULL);
    /* A skip may have left a launch half way. */
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    if (other_stream && !cudaStreamIsCapturing(other_stream, &capture) && capture)
        cudaStreamEndCapture(other_stream, NULL);
    /* What the body's own CUDA calls did after the last wait must not pass unseen. */
    ct_fault fault;
    if (!ct_backend_finish(&fault)) {
        fprintf(stderr, "%s\n", fault.text);
        ct_sim_set_broken(true);
    }
}

ct_process_state ct_backend_process_state(void)
{
    return ct_sim_has_lasting_changes() ? CT_PROCESS_SPENT : CT_PROCESS_CLEAN;
}

void ct_backend_take_coverage(FILE *file)
{
    ct_sim_take_coverage(ct_sim_device_checks()->coverage, file);
}

bool ct_backend_encode_map(void *map, const ct_tensor *tensor)
{
    return cuInit(0) == CUDA_SUCCESS && CT_ENCODE_TILED(cuTensorMapEncodeTiled, map, tensor);
}

static dim3 as_cuda(ct_dim3 size)
{
    return (dim3){size.x, size.y, size.z};
}

static cudaError_t start(const ct_launch_request *request, cudaStream_t stream)
{
    const ct_instance_ *instance = request->instance;
    if (instance->call) {
        const cudaError_t returned = (cudaError_t)instance->call(stream, request->arguments);
        return returned != cudaSuccess ? returned : cudaGetLastError();
    }
    const void *kernel = instance->module
                             ? ct_sim_function_in(instance->module->image, instance->name)
                             : instance->kernel;
    const ct_config *config = &request->config;
    return ct_sim_launch_opted_in(kernel, as_cuda(config->grid), as_cuda(config->block),
                                  as_cuda(config->cluster), request->arguments,
                                  config->shared_bytes, stream);
}

static cudaError_t start_as_graph(const ct_launch_request *request, cudaStream_t stream)
{
    const cudaError_t status = cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    if (status != cudaSuccess)
        return status;
    return ct_launch_captured(stream, start(request, stream));
}

bool ct_backend_launch(const ct_launch_request *request, ct_fault *fault)
{
    const ct_route route = request->config.route;
    ct_sim_finish();
    if (route != CT_ROUTE_DEFAULT_STREAM && !other_stream)
        cudaStreamCreateWithFlags(&other_stream, cudaStreamNonBlocking);
    cudaStream_t stream = route == CT_ROUTE_DEFAULT_STREAM ? NULL : other_stream;
    /* An error that the test's body has left unread is not this launch's. */
    cudaGetLastError();
    lift_limits();
    set_limits(request);
    ct_sim_set_schedule(request->schedule, request->seed);
    ct_sim_announce_to(request->announce);
    const cudaError_t status =
        route == CT_ROUTE_GRAPH ? start_as_graph(request, stream) : start(request, stream);
    if (status == cudaSuccess)
        ct_sim_report_unjoined(stream);
    ct_sim_finish();
    ct_sim_announce_to(NULL);
    return status == cudaSuccess || ct_sim_take_fault(status, fault);
}

bool ct_backend_finish(ct_fault *fault)
{
    const bool is_fine = ct_sim_take_fault(cudaSuccess, fault);
    lift_limits();
    return is_fine;
}
