/* A generator for the device is the toolkit's one for the host, which gives the same numbers. They
 * are drawn at once, and reach the device as a copy on the generator's stream. */
#include "sim/fronts/libraries/real.h"

#include "sim/call_site.h"
#include "sim/fronts/cudart/transfers.h"
#include "sim/runtime/handles.h"
#include "sim/runtime/transfers.h"

#include <curand.h>

/* The stream of each generator for the device. */
static ct_runtime_handles streams;

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t kind)
{
    LOCK();
    const curandStatus_t status = curandCreateGeneratorHost(generator, kind);
    if (status == CURAND_STATUS_SUCCESS)
        ct_runtime_add_handle(&streams, *generator, ct_runtime_new(sizeof(cudaStream_t)));
    return status;
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator)
{
    LOCK();
    free(ct_runtime_object_of(&streams, generator));
    ct_runtime_remove_handle(&streams, generator);
    return REAL(curandDestroyGenerator)(generator);
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream)
{
    LOCK();
    cudaStream_t *kept = ct_runtime_object_of(&streams, generator);
    if (kept)
        *kept = stream;
    return generator ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
}

static curandStatus_t deliver(cudaStream_t handle, void *to, const void *numbers, size_t bytes)
{
    ct_runtime_stream *stream = ct_cudart_stream(handle);
    if (ct_runtime_device_status() != CT_SIM_FINE)
        return CURAND_STATUS_PREEXISTING_FAILURE;
    if (stream && stream->capture)
        ct_runtime_lacks("cuRAND in a graph");
    if (bytes && !ct_runtime_holder_of(to, bytes)) {
        ct_text site = {0};
        ct_sim_append_call_site(&site, ct_runtime_thread.call.return_address);
        ct_sim_problem problem = {0};
        ct_sim_fail(&problem, CT_SIM_ILLEGAL_ADDRESS,
                    "%s%s writes %zu bytes at %p, which no allocation holds",
                    ct_runtime_thread.call.name, ct_text_string(&site), bytes, to);
        ct_text_free(&site);
        ct_runtime_state.fault = ct_runtime_raise(&problem);
        return CURAND_STATUS_LAUNCH_FAILURE;
    }
    /* The host never waits for a kernel, as it might for some copies, so this is staged here. */
    ct_runtime_operation copy = ct_cudart_linear_copy(to, numbers, bytes, cudaMemcpyDefault);
    if (bytes) {
        copy.is_staged = true;
        ct_runtime_stage(&copy.copy);
    }
    return ct_runtime_submit(stream, copy) ? CURAND_STATUS_LAUNCH_FAILURE : CURAND_STATUS_SUCCESS;
}

/* The last two, in parentheses, are the parameters that follow the count, and their names. */
#define UNPACKED(...) __VA_ARGS__
#define GENERATE(name, Number, parameters, arguments)                                              \
    curandStatus_t name(curandGenerator_t generator, Number *to, size_t count UNPACKED parameters) \
    {                                                                                              \
        LOCK();                                                                                    \
        const cudaStream_t *stream = ct_runtime_object_of(&streams, generator);                    \
        if (!stream)                                                                               \
            return REAL(name)(generator, to, count UNPACKED arguments);                            \
        Number *numbers = calloc(count ? count : 1, sizeof *numbers);                              \
        curandStatus_t status = numbers ? REAL(name)(generator, numbers, count UNPACKED arguments) \
                                        : CURAND_STATUS_ALLOCATION_FAILED;                         \
        if (status == CURAND_STATUS_SUCCESS)                                                       \
            status = deliver(*stream, to, numbers, count * sizeof *numbers);                       \
        free(numbers);                                                                             \
        return status;                                                                             \
    }

GENERATE(curandGenerate, unsigned, (), ())
GENERATE(curandGenerateLongLong, unsigned long long, (), ())
GENERATE(curandGenerateUniform, float, (), ())
GENERATE(curandGenerateUniformDouble, double, (), ())
GENERATE(curandGenerateNormal, float, (, float mean, float spread), (, mean, spread))
GENERATE(curandGenerateNormalDouble, double, (, double mean, double spread), (, mean, spread))
GENERATE(curandGenerateLogNormal, float, (, float mean, float spread), (, mean, spread))
GENERATE(curandGenerateLogNormalDouble, double, (, double mean, double spread), (, mean, spread))
GENERATE(curandGeneratePoisson, unsigned, (, double lambda), (, lambda))
