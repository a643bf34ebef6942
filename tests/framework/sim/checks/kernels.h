/* Kernels that come in two versions: with a fault if FAULTY, and right otherwise. Each takes two
 * arrays of COUNT zeros, and has a comment `run: BLOCKS THREADS` that says how to launch it. */
#ifndef KERNELS_H
#define KERNELS_H

enum { COUNT = 1024 };

#ifdef __cplusplus
extern "C"
#endif
    int
    offer_kernel(const char *name, const void *right, const void *faulty);

#define KERNEL(name)                                                              \
    template <bool FAULTY> __global__ void name(int *data, int *flags);           \
    static const int name##_offer =                                               \
        offer_kernel(#name, (const void *)name<false>, (const void *)name<true>); \
    template <bool FAULTY> __global__ void name(int *data, int *flags)

#endif
