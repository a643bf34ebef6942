#include "sim/runtime/boxes.h"

#include "sim/device/device.h"
#include "sim/runtime/findings.h"
#include "sim/runtime/regions.h"
#include "sim/runtime/status.h"

#include <string.h>

bool ct_runtime_is_empty(ct_runtime_size size)
{
    return !size.width || !size.height || !size.depth;
}

char *ct_runtime_row_at(const ct_runtime_array *array, size_t y, size_t z)
{
    return (char *)((uintptr_t)array->base + array->x +
                    ((array->z + z) * array->height + array->y + y) * array->pitch);
}

/* An array of one row needs no pitch, and one of one slice needs no height. */
static bool fits_in_slice(const ct_runtime_array *array, ct_runtime_size size)
{
    const bool fits_row = size.width <= array->pitch && array->x <= array->pitch - size.width;
    const bool fits_rows = size.height <= array->height && array->y <= array->height - size.height;
    return (fits_row || (!array->pitch && size.height == 1 && size.depth == 1)) &&
           (fits_rows || (!array->height && size.depth == 1));
}

static ct_sim_status check_heap(const void *address)
{
    const ct_sim_allocation *holder = ct_sim_allocation_at((uintptr_t)address);
    if (!holder || !holder->is_on_heap)
        return CT_SIM_FINE;
    return ct_runtime_refuse(CT_SIM_BAD_VALUE,
                             "the host cannot copy memory from a kernel's malloc. "
                             "Let one copy it to memory from the host's allocator.");
}

static ct_sim_status check_side(const ct_runtime_array *array, ct_runtime_size size)
{
    const bool has_rows = size.height > 1 || size.depth > 1;
    REQUIRE(!has_rows || size.width <= array->pitch, CT_SIM_BAD_PITCH);
    REQUIRE(array->base && fits_in_slice(array, size), CT_SIM_BAD_VALUE);
    size_t bytes;
    REQUIRE(!__builtin_mul_overflow(size.depth - 1, array->height, &bytes) &&
                !__builtin_add_overflow(bytes, size.height - 1, &bytes) &&
                !__builtin_mul_overflow(bytes, array->pitch, &bytes) &&
                !__builtin_add_overflow(bytes, size.width, &bytes),
            CT_SIM_BAD_VALUE);
    const char *first = ct_runtime_row_at(array, 0, 0);
    TRY(check_heap(first));
    if (ct_sim_is_freed_on_host((uintptr_t)first))
        return ct_runtime_refuse(CT_SIM_BAD_VALUE,
                                 "its host memory has been freed. Free it only after the copy.");
    REQUIRE(ct_runtime_is_pageable(first) ? array->place != CT_RUNTIME_ON_DEVICE
                                          : ct_runtime_holder_of(first, bytes) != NULL,
            CT_SIM_BAD_VALUE);
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_check_copy(const ct_runtime_copy *copy)
{
    if (ct_runtime_is_empty(copy->size))
        return CT_SIM_FINE;
    TRY(check_side(&copy->to, copy->size));
    return check_side(&copy->from, copy->size);
}

ct_sim_status ct_runtime_check_fill(const ct_runtime_fill *fill, bool checks_address)
{
    REQUIRE(fill->width && fill->height, CT_SIM_BAD_VALUE);
    const unsigned size = fill->element_bytes;
    REQUIRE((size == 1 || size == 2 || size == 4) && (uintptr_t)fill->to % size == 0,
            CT_SIM_BAD_VALUE);
    size_t row, bytes;
    REQUIRE(!__builtin_mul_overflow(fill->width, size, &row) &&
                (fill->height == 1 || row <= fill->pitch) &&
                !__builtin_mul_overflow(fill->height - 1, fill->pitch, &bytes) &&
                !__builtin_add_overflow(bytes, row, &bytes) &&
                (!checks_address || ct_runtime_holder_of(fill->to, bytes)),
            CT_SIM_BAD_VALUE);
    return CT_SIM_FINE;
}

static uintptr_t nth_row(const ct_runtime_array *array, ct_runtime_size size, size_t row)
{
    return (uintptr_t)ct_runtime_row_at(array, row % size.height, row / size.height);
}

bool ct_runtime_overlaps(const ct_runtime_copy *copy)
{
    const ct_runtime_size size = copy->size;
    const size_t rows = size.width ? size.height * size.depth : 0;
    /* The rows of each side lie in order, so one pass meets every pair that is near. */
    for (size_t written = 0, read = 0; written < rows && read < rows;) {
        const uintptr_t to = nth_row(&copy->to, size, written),
                        from = nth_row(&copy->from, size, read);
        if ((to < from ? from - to : to - from) < size.width && (to != from || written != read))
            return true;
        written += to <= from;
        read += from <= to;
    }
    return false;
}

void ct_runtime_stage(ct_runtime_copy *copy)
{
    const ct_runtime_size size = copy->size;
    const ct_runtime_array staged = {.base =
                                         ct_reallocate(NULL, size.width * size.height * size.depth),
                                     .pitch = size.width,
                                     .width = size.width,
                                     .height = size.height};
    for (size_t z = 0; z < size.depth; ++z)
        for (size_t y = 0; y < size.height; ++y)
            memcpy(ct_runtime_row_at(&staged, y, z), ct_runtime_row_at(&copy->from, y, z),
                   size.width);
    copy->from = staged;
}

bool ct_runtime_perform_copy(const ct_runtime_copy *copy)
{
    for (size_t z = 0; !ct_runtime_is_empty(copy->size) && z < copy->size.depth; ++z)
        for (size_t y = 0; y < copy->size.height; ++y)
            if (!ct_sim_copy(ct_runtime_row_at(&copy->to, y, z),
                             ct_runtime_row_at(&copy->from, y, z), copy->size.width))
                return false;
    return true;
}

bool ct_runtime_perform_fill(const ct_runtime_fill *fill)
{
    const size_t size = fill->element_bytes, bytes = fill->width * size;
    for (size_t y = 0; y < fill->height; ++y) {
        char *row = (char *)fill->to + y * fill->pitch;
        /* This tells the checks of the write, whatever the size of an element. */
        if (!ct_runtime_holder_of(row, bytes) || !ct_sim_fill(row, (uint8_t)fill->value, bytes))
            return false;
        char *storage = ct_sim_bytes_at(row, bytes);
        for (size_t at = 0; size > 1 && at < bytes; at += size)
            memcpy(storage + at, &fill->value, size);
    }
    return true;
}
