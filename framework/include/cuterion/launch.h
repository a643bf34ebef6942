/* Declaring kernels and launching them. */
#ifndef CUTERION_LAUNCH_H
#define CUTERION_LAUNCH_H

#include <cuterion/internal/call_site.h>

CT_BEGIN_C_

/** Declares a kernel: its name, its template file and its parameters. The template defines
 * `__global__ void CT(name)(parameters)` and sees each axis as a macro. A `.cu` template is C++
 * and runs on `cuda` and `sim`; any other is CUDA C and runs on `host` too.
 *
 *     CT_KERNEL(reverse, "reverse.inl", const T *in, T *out, int count);
 */
#define CT_KERNEL(name, ...) CT_DECLARE_ENTRY_(kernel, name##_, #name, __VA_ARGS__)

/** As CT_KERNEL, for a host function that starts kernels itself. The template defines
 * `static cudaError_t CT(name)(parameters, cudaStream_t stream)`. Its work must be done when that
 * stream's is.
 *
 *     CT_FUNCTION(sort, "sort.cu", void *scratch, T *keys, int count);
 */
#define CT_FUNCTION(name, ...) CT_DECLARE_ENTRY_(function, name##_, #name, __VA_ARGS__)

/** Stands in a CT_KERNEL or CT_FUNCTION for the template, and names what your own `.cu` or `.cuh`
 * file has already. `symbol` may have a namespace, and template arguments from the axes. A launcher
 * returns `void` or `cudaError_t`, and may take a stream after the parameters, or throw.
 *
 *     CT_KERNEL(softmax, CT_EXISTING("softmax.cu", ops::softmax<T, BLOCK>), T *rows, int count);
 */
#define CT_EXISTING(file, /* symbol */...) ct_existing_(file, __VA_ARGS__)

/** Gives a kernel or function a second name, with some axes fixed, for a test that needs it twice.
 *
 *     CT_SPECIALIZE(sum_in_double, sum, T = double);
 */
#define CT_SPECIALIZE(name, ...) CT_DECLARE_ENTRY_(specialization, name##_, #name, __VA_ARGS__)

/** The size of a grid or a block. A `y` or `z` of 0 means 1. */
typedef struct ct_dim3 {
    unsigned x, y, z;
} ct_dim3;

/** The ways to get work to the device. `CT_AXIS(ROUTE, CT_ROUTES)` tests the three from the host.
 * CT_ROUTE_DEVICE launches from a kernel, and fails without a GPU; a CT_FUNCTION needs
 * CT_FROM_DEVICE for it. `CT_AXIS(ROUTE, CT_ROUTES, CT_ROUTE_DEVICE)` tests all four. */
typedef enum ct_route {
    CT_ROUTE_DEFAULT_STREAM,
    CT_ROUTE_OTHER_STREAM,
    CT_ROUTE_GRAPH,
    CT_ROUTE_DEVICE
} ct_route;
#define CT_ROUTES(X) X(CT_ROUTE_DEFAULT_STREAM) X(CT_ROUTE_OTHER_STREAM) X(CT_ROUTE_GRAPH)

/** How a launch runs. A CT_FUNCTION reads only `route`.
 *
 *     ct_config tiles = {.grid = {4, 4}, .block = {32, 8}, .shared_bytes = 4096};
 */
typedef struct ct_config {
    ct_dim3 grid, block;
    /** Dynamic shared memory. */
    size_t shared_bytes;
    ct_route route;
    /** The blocks in a cluster, from sm_90 on. With an `x` of 0, it is the kernel's to say. */
    ct_dim3 cluster;
} ct_config;

/** A one-dimensional launch on the default stream: `ct_grid(1, p->BLOCK)`. */
ct_config ct_grid(size_t blocks, size_t threads);
#define ct_grid(...) CT_CALL_(ct_grid(__VA_ARGS__))

/** The configuration of a CT_FUNCTION: `ct_via(CT_ROUTE_GRAPH)`. */
ct_config ct_via(ct_route route);

/** Runs the current case's instantiation of a kernel or function, waits for it, and checks its
 * status, every guard zone and every input. Pass a `ct_buffer *` or NULL for a pointer, a
 * `ct_value` for a parameter whose type is an axis, and anything else as it is.
 *
 *     ct_launch(reverse, ct_grid(1, 32), in, out, 32);
 */
#define ct_launch(name, ...) CT_CALL_(ct_launcher_of_##name##_(CT_HERE_, __VA_ARGS__))

/** As ct_launch, for a launch that must fail. `error` is the name of its `cudaError_t`, as a
 * string. An error from inside a kernel, such as "cudaErrorAssert", leaves the device unusable, so
 * such a launch must be the last thing that its case does.
 *
 *     ct_launch_fails("cudaErrorInvalidValue", reverse, ct_grid(1, 2048), in, out, 2048);
 */
#define ct_launch_fails(error, name, ...) \
    CT_CALL_(ct_launcher_of_##name##_(ct_expect_error_(CT_HERE_, error), __VA_ARGS__))

/** Stands for two arguments of a CT_FUNCTION that takes scratch space as CUB does:
 * `void *scratch, CT_HOST size_t *scratch_bytes`. The launch calls the function with NULL to ask
 * for the size, and then with that many poisoned bytes. They have the `alignment` that the function
 * may rely on, a power of two up to 256, and no more. CUB needs 1.
 *
 *     ct_launch(sort, ct_via(p->ROUTE), CT_SCRATCH(1), keys, count);
 */
#define CT_SCRATCH(alignment) ct_scratch_to_ask_for_(alignment), &ct_scratch_bytes_

/** Marks a pointer parameter of a CT_FUNCTION that points at host memory, and is passed as it is.
 *
 *     CT_FUNCTION(sort, "sort.cu", void *scratch, CT_HOST size_t *scratch_bytes, T *keys);
 */
#ifndef CT_SCANNING_
#define CT_HOST
#endif

/** Excuses an intended race, which `sim` would otherwise report, until the case ends. `place` names
 * one of the two accesses: "FILE:LINE", or a function that makes it, inlined or not. `reason` says
 * why the race does no harm. The run counts the races that it excused.
 *
 *     ct_excuse_race("relax.cuh:31", "any of the competing parents will do");
 */
void ct_excuse_race(const char *place, const char *reason);
#define ct_excuse_race(...) CT_CALL_(ct_excuse_race(__VA_ARGS__))

/** As ct_excuse_race, for a finding of any kind.
 *
 *     ct_excuse("pack.cuh:12", "the last vector is read whole, and its tail is dropped");
 */
void ct_excuse(const char *place, const char *reason);
#define ct_excuse(...) CT_CALL_(ct_excuse(__VA_ARGS__))

/** Whether cases run on a GPU: `size_t most = ct_on_gpu() ? 10000000 : 10000;`. */
bool ct_on_gpu(void);

/** Whether a sanitizer is watching, under which long inputs take minutes.
 *
 *     int64_t step = ct_sanitized() ? 50 : 1;
 */
bool ct_sanitized(void);

/* One argument, as the generated launcher describes it. */
typedef struct ct_argument_ {
    const char *name;
    enum {
        CT_ARGUMENT_PLAIN_,
        CT_ARGUMENT_VALUE_,
        CT_ARGUMENT_IN_,
        CT_ARGUMENT_OUT_,
        CT_ARGUMENT_MAP_
    } kind;
    /* The type that the parameter needs, or NULL where any will do. */
    const struct ct_type *type;
    /* The C object, the ct_value, the ct_buffer or the ct_tensor_map. */
    void *object;
    /* 1 where a buffer holds pointers to `type`, as for `T **`; else 0. */
    int depth;
} ct_argument_;

extern size_t ct_scratch_bytes_;
struct ct_buffer *ct_scratch_to_ask_for_(size_t alignment);
ct_site_ ct_expect_error_(ct_site_ site, const char *error);
const void *ct_current_axes_(void);
void ct_launch_entry_(ct_site_ site, const char *name, size_t entry, ct_config config,
                      const ct_argument_ *arguments, size_t argument_count);

#define CT_DECLARE_ENTRY_(kind, pasted, name, ...)                                \
    CT_DECLARATION_(kind, entry_##pasted, (kind, __VA_ARGS__), name, __VA_ARGS__) \
    CT_IF_STAMPED_(CT_ENTRY_##pasted)

CT_END_C_

#endif
