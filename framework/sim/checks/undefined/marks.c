/* Which bytes of global memory are undefined, as the host sees and changes that. */
#include "sim/checks/observers.h"
#include "sim/checks/undefined/trace.h"

ct_sim_marks *ct_sim_make_marks(size_t bytes, bool is_defined)
{
    /* Pages of it that stay zero cost nothing. */
    const size_t words = bytes / 4 + 1;
    ct_sim_marks *marks = calloc(1, sizeof *marks + 8 * words);
    if (!marks)
        marks = ct_sim_zeros(sizeof *marks + 8 * words);
    marks->origins = (uint32_t *)(marks + 1);
    marks->bits = (char *)(marks->origins + words);
    if (!is_defined)
        memset(marks->bits, 0xff, bytes);
    return marks;
}

/* With no marks, an allocation is as it started: a variable defined, and other memory not. */
ct_sim_marks *ct_sim_marks_of(ct_sim_allocation *allocation, bool needs_bits)
{
    static ct_sim_marks all_defined;
    if (allocation->kind >= CT_SIM_MANAGED)
        return NULL;
    const bool is_defined =
        allocation->marks ? !allocation->marks->bits : allocation->kind != CT_SIM_DEVICE;
    if (is_defined && !needs_bits)
        return &all_defined;
    if (is_defined || !allocation->marks) {
        free(allocation->marks);
        allocation->marks = ct_sim_make_marks(allocation->bytes, is_defined);
    }
    return allocation->marks;
}

static ct_sim_allocation *tracked_at(const void *address, size_t *offset)
{
    ct_sim_allocation *allocation = ct_sim_checks.is_off[CT_SIM_CHECK_UNDEFINED]
                                        ? NULL
                                        : ct_sim_allocation_at((uintptr_t)address);
    if (!allocation || allocation->kind >= CT_SIM_MANAGED)
        return NULL;
    *offset = (uintptr_t)address - allocation->address;
    return allocation;
}

void ct_sim_mark(const void *address, size_t bytes, bool is_defined)
{
    size_t offset;
    ct_sim_allocation *allocation = bytes ? tracked_at(address, &offset) : NULL;
    if (!allocation)
        return;
    if (is_defined && bytes == allocation->bytes) {
        free(allocation->marks);
        allocation->marks = ct_sim_zeros(sizeof(ct_sim_marks));
        return;
    }
    ct_sim_marks *marks = ct_sim_marks_of(allocation, !is_defined);
    if (marks->bits)
        memset(marks->bits + offset, is_defined ? 0 : 0xff, bytes);
    if (marks->has_origins && !is_defined)
        memset(marks->origins + offset / 4, 0, ((offset + bytes + 3) / 4 - offset / 4) * 4);
}

size_t ct_sim_find_undefined(const void *address, size_t bytes)
{
    enum { CHUNK = 256 };
    static const char zeros[CHUNK];
    size_t offset, at = 0;
    ct_sim_allocation *allocation = tracked_at(address, &offset);
    const char *bits = allocation ? ct_sim_marks_of(allocation, false)->bits : NULL;
    if (!bits)
        return bytes;
    while (bytes - at >= CHUNK && memcmp(bits + offset + at, zeros, CHUNK) == 0)
        at += CHUNK;
    while (at < bytes && !bits[offset + at])
        ++at;
    return at;
}

bool ct_sim_explain_undefined(const void *address, ct_text *text)
{
    size_t offset;
    ct_sim_allocation *allocation = tracked_at(address, &offset);
    const ct_sim_marks *marks = allocation ? ct_sim_marks_of(allocation, false) : NULL;
    if (!marks || !marks->has_origins || !marks->origins[offset / 4])
        return false;
    ct_sim_describe_origin(text, marks->origins[offset / 4]);
    return true;
}

/* A struct's padding is copied about, and is no fault. So only computed values are reported. */
static void check_download(const ct_sim_allocation *allocation, size_t offset, size_t bytes)
{
    const ct_sim_marks *marks = allocation->marks;
    uint32_t last = 0;
    for (size_t at = offset; marks && marks->has_origins && at < offset + bytes; ++at) {
        const uint32_t origin = marks->origins[at / 4];
        if (!marks->bits[at] || !(origin & CT_SIM_WAS_COMPUTED) || origin == last)
            continue;
        last = origin;
        if (!ct_sim_is_first_report(CT_SIM_CHECK_UNDEFINED, ct_sim_place_of_origin(origin), NULL))
            continue;
        ct_text text = {0};
        ct_text_printf(&text, "an undefined value is copied to the host, from ");
        ct_sim_name_global(&text, allocation, (int64_t)at);
        ct_text_printf(&text, "\n  ");
        ct_sim_describe_origin(&text, origin);
        ct_sim_report(CT_SIM_CHECK_UNDEFINED, "%s", text.data);
        ct_text_free(&text);
    }
}

void ct_sim_copy_marks(const void *to, const void *from, size_t bytes)
{
    size_t to_offset, from_offset;
    ct_sim_allocation *target = tracked_at(to, &to_offset),
                      *source = tracked_at(from, &from_offset);
    if (source && !target && !ct_sim_checks.ignores_downloads)
        check_download(source, from_offset, bytes);
    if (!target)
        return;
    if (!source || ct_sim_find_undefined(from, bytes) == bytes) {
        ct_sim_mark(to, bytes, true);
        return;
    }
    ct_sim_marks *marks = ct_sim_marks_of(target, true);
    const ct_sim_marks *given = source->marks;
    memmove(marks->bits + to_offset, given->bits + from_offset, bytes);
    if (!marks->has_origins && !given->has_origins)
        return;
    marks->has_origins = true;
    for (size_t at = 0; at < bytes; ++at)
        if (marks->bits[to_offset + at])
            marks->origins[(to_offset + at) / 4] = given->origins[(from_offset + at) / 4];
}
