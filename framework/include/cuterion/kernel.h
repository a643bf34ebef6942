/* What a kernel may use on every backend. Every template sees this header.
 *
 * Under nvcc it adds the few functions below to CUDA. Under a C compiler it also supplies the
 * subset of CUDA C that docs/host.md lists. */
#ifndef CUTERION_KERNEL_H
#define CUTERION_KERNEL_H

#include <cuterion/internal/registry.h>
#include <cuterion/test.h>

/* Each is empty under the other's compiler. */
#include <cuterion/internal/cuda_kernel.h>
#include <cuterion/internal/host_kernel.h>

#include <cuterion/scalars.h>

/** Lets CT_ROUTE_DEVICE call a CT_FUNCTION from a kernel. If one function of a template has it,
 * all must.
 *
 *     static CT_FROM_DEVICE cudaError_t CT(sort)(T *keys, int count, cudaStream_t stream)
 */
#ifdef CT_HAS_DEVICE_ROUTE_
#include <cuterion/internal/device_route.h>
#define CT_FROM_DEVICE __host__ __device__
#else
#define CT_FROM_DEVICE
#endif

/** `__shfl_sync` for a value of any type: `T first = ct_shfl(0xffffffff, value, 0);`. */
#define ct_shfl(mask, value, source) CT_SHUFFLE_(CT_SHUFFLE_INDEX_, mask, value, source)

/** `__shfl_up_sync` for a value of any type: `T left = ct_shfl_up(0xffffffff, value, 1);`. */
#define ct_shfl_up(mask, value, delta) CT_SHUFFLE_(CT_SHUFFLE_UP_, mask, value, delta)

/** `__shfl_down_sync` for a value of any type: `T right = ct_shfl_down(0xffffffff, value, 1);`. */
#define ct_shfl_down(mask, value, delta) CT_SHUFFLE_(CT_SHUFFLE_DOWN_, mask, value, delta)

/** `__shfl_xor_sync` for a value of any type: `T other = ct_shfl_xor(0xffffffff, value, 16);`. */
#define ct_shfl_xor(mask, value, bits) CT_SHUFFLE_(CT_SHUFFLE_XOR_, mask, value, bits)

/** Reads a 32- or 64-bit integer that another thread of the device stores, and with it everything
 * written before that ct_store_release. On the host, other threads run while a loop waits on it.
 *
 *     while (ct_load_acquire(&status[tile - 1]) == EMPTY) { }
 */
#define ct_load_acquire(pointer) CT_LOAD_ACQUIRE_(pointer)

/** Publishes a 32- or 64-bit integer to the device: `ct_store_release(&status[tile], READY);`. */
#define ct_store_release(pointer, value) CT_STORE_RELEASE_(pointer, value)

#endif
