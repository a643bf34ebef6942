#include "sim/runtime/transfers.h"

#include "sim/runtime/status.h"

static bool is_on_host(const void *address)
{
    const ct_sim_allocation *holder = ct_sim_allocation_at((uintptr_t)address);
    return !holder || holder->kind == CT_SIM_PINNED || holder->kind == CT_SIM_REGISTERED;
}

ct_sim_status ct_runtime_submit_copy(ct_runtime_stream *stream, ct_runtime_operation copy,
                                     bool is_async)
{
    TRY(copy.status);
    assert(copy.kind == CT_RUNTIME_COPY);
    REQUIRE(stream, CT_SIM_BAD_HANDLE);
    if (ct_runtime_is_empty(copy.copy.size))
        return CT_SIM_FINE;
    TRY(is_async ? ct_runtime_check_capture(stream) : ct_runtime_refuse_if_captured(stream));
    if (stream->capture)
        return ct_runtime_submit(stream, copy);
    const void *to = copy.copy.to.base, *from = copy.copy.from.base;
    const bool is_to_device = ct_sim_is_device_address((uintptr_t)to);
    const bool is_from_device = ct_sim_is_device_address((uintptr_t)from);
    /* Such an upload waits for the work before it, and then only until its data is staged. */
    copy.seems_awaited = !is_async && is_to_device && ct_runtime_is_pageable(from);
    if (copy.seems_awaited) {
        ct_runtime_begin_issue(stream);
        TRY(ct_runtime_wait_for(&stream->clock));
    }
    const bool waits = is_async ? ct_runtime_is_pageable(to) || (is_on_host(to) && is_on_host(from))
                                : !copy.seems_awaited && (!is_to_device || !is_from_device);
    /* The program may change pageable memory as soon as the call returns. */
    copy.is_staged = !waits && ct_runtime_is_pageable(from);
    copy.staged_from = ct_runtime_row_at(&copy.copy.from, 0, 0);
    if (copy.is_staged)
        ct_runtime_stage(&copy.copy);
    TRY(ct_runtime_submit(stream, copy));
    return waits ? ct_runtime_wait_for(&stream->clock) : CT_SIM_FINE;
}

ct_sim_status ct_runtime_submit_fill(ct_runtime_stream *stream, const ct_runtime_array *to,
                                     uint8_t byte, ct_runtime_size size, bool is_async)
{
    REQUIRE(stream, CT_SIM_BAD_HANDLE);
    if (ct_runtime_is_empty(size))
        return CT_SIM_FINE;
    if (!is_async)
        TRY(ct_runtime_refuse_if_captured(stream));
    REQUIRE(size.depth == 1 || size.height <= to->height, CT_SIM_BAD_VALUE);
    /* Whole slices are one run of rows, and make one node of a graph. */
    if (size.height == to->height) {
        REQUIRE(!__builtin_mul_overflow(size.height, size.depth, &size.height), CT_SIM_BAD_VALUE);
        size.depth = 1;
    }
    ct_runtime_fill slice = {.pitch = to->pitch,
                             .value = byte,
                             .element_bytes = 1,
                             .width = size.width,
                             .height = size.height};
    for (size_t z = 0; z < size.depth; ++z) {
        slice.to = (void *)((uintptr_t)to->base + z * to->height * to->pitch);
        /* A capture records any address, as on a GPU. */
        TRY(ct_runtime_submit(stream, ct_runtime_fill_operation(&slice, !stream->capture)));
    }
    /* The host waits only for a fill of memory that it can use itself. */
    if (is_async || ct_sim_is_device_address((uintptr_t)to->base))
        return CT_SIM_FINE;
    return ct_runtime_wait_for(&stream->clock);
}

void ct_sim_copy_now(void *to, const void *from, size_t bytes)
{
    LOCK_AS("the test's copy of a buffer");
    ct_sim_finish();
    /* Memory that has been freed is found as the copy runs. */
    const ct_runtime_operation copy = {
        .kind = CT_RUNTIME_COPY,
        .call = ct_runtime_thread.call,
        .copy = {.to.base = to, .from.base = (void *)from, .size = {bytes, 1, 1}}};
    ct_runtime_stream *stream = ct_runtime_legacy_stream();
    ct_runtime_enqueue(stream->queue, &stream->clock, copy);
    ct_sim_finish();
}
