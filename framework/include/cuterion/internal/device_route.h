/* CT_ROUTE_DEVICE: an instance's parent is a kernel of one thread that launches it or calls it. */
#ifndef CUTERION_INTERNAL_DEVICE_ROUTE_H
#define CUTERION_INTERNAL_DEVICE_ROUTE_H

#include <cuterion/internal/registry.h>
#include <cuterion/launch.h>

CT_BEGIN_C_

/* How an argument gets to the device. Of the host's memory, only a size can be carried there. */
typedef enum ct_passing_ {
    CT_NO_MORE_ARGUMENTS_,
    CT_PASSED_AS_IT_IS_,
    CT_SIZE_ON_HOST_,
    CT_OTHER_ON_HOST_
} ct_passing_;

typedef struct ct_parent_ {
    const ct_instance_ *instance;
    /* Takes a pointer for the cudaError_t, the ct_config, and then the instance's arguments. */
    const void *kernel;
    const ct_passing_ *passing;
    struct ct_parent_ *next;
} ct_parent_;

/* Called from constructors. */
void ct_register_parent_(ct_parent_ *parent);

CT_END_C_

#ifdef __CUDACC__
template <class Pointer_> struct ct_host_pointer_ {
    static constexpr ct_passing_ kind = CT_OTHER_ON_HOST_;
};
template <> struct ct_host_pointer_<size_t *> {
    static constexpr ct_passing_ kind = CT_SIZE_ON_HOST_;
};

static __device__ __forceinline__ dim3 ct_size_of_(const ct_config &config, bool is_grid)
{
    const ct_dim3 size = is_grid ? config.grid : config.block;
    return dim3(size.x, size.y, size.z);
}

#define CT_LAUNCH_CHILD_(kernel, config) \
    kernel<<<ct_size_of_(config, true), ct_size_of_(config, false), (config).shared_bytes>>>

#define CT_EXPORT_PARENT_(name, ...)                                                        \
    __attribute__((constructor)) static void ct_register_parent_##name(void)                \
    {                                                                                       \
        static const ct_passing_ ct_passing[] = {__VA_ARGS__};                              \
        static ct_parent_ ct_parent = {&ct_instance_##name, (const void *)ct_parent_##name, \
                                       ct_passing, NULL};                                   \
        ct_register_parent_(&ct_parent);                                                    \
    }
#endif

#endif
