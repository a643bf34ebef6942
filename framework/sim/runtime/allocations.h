/* Allocating and freeing: at once, in the order of a stream, or in a graph. */
#ifndef CT_SIM_RUNTIME_ALLOCATIONS_H
#define CT_SIM_RUNTIME_ALLOCATIONS_H

#include "sim/runtime/streams.h"

/* No bytes give NULL. The flags are the front's, and stay with the allocation. */
ct_sim_status ct_runtime_allocate(ct_sim_memory_kind kind, size_t bytes, unsigned flags,
                                  void **address);
ct_sim_status ct_runtime_allocate_rows(size_t width, size_t height, void **address, size_t *pitch);

/* Frees pinned memory, or else device or managed memory. */
ct_sim_status ct_runtime_free(void *address, bool is_pinned);

/* Lets the device use the host's own memory. */
ct_sim_status ct_runtime_register(void *address, size_t bytes, unsigned flags, bool is_read_only);
ct_sim_status ct_runtime_unregister(void *address);

ct_sim_status ct_runtime_allocate_in_stream(ct_runtime_stream *stream, size_t bytes,
                                            void **address);
ct_sim_status ct_runtime_free_in_stream(ct_runtime_stream *stream, void *address);

/* These two are for the memory of a graph. */
ct_runtime_operation ct_runtime_allocate_operation(size_t bytes, void **address);
ct_runtime_operation ct_runtime_free_operation(void *address);

#endif
