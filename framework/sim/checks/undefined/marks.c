/* Which bytes of global memory are undefined, as the host sees and changes that. */
#include "sim/checks/undefined/state.h"

static void destroy_marks(ct_sim_attachment *marks)
{
    free(marks);
}

static ct_sim_marks *attach(const ct_sim_undefined *check, ct_sim_allocation *allocation,
                            ct_sim_marks *marks)
{
    marks->attachment = (ct_sim_attachment){.owner = check, .destroy = destroy_marks};
    ct_sim_attach(allocation, &marks->attachment);
    return marks;
}

/* With no marks, an allocation is as it started: a variable defined, and other memory not, but for
 * what the host has written. */
ct_sim_marks *ct_sim_marks_of(const ct_sim_undefined *check, ct_sim_allocation *allocation,
                              bool needs_bits)
{
    ct_sim_marks *marks = ct_sim_attached(allocation, check);
    if (marks && marks->bits)
        return marks;
    if (allocation->kind == CT_SIM_REGISTERED)
        return NULL;
    if (!marks && !needs_bits && ct_sim_host_can_write(allocation) &&
        !ct_sim_holds_host_poison(allocation))
        marks = attach(check, allocation, ct_sim_zeros(sizeof *marks));
    const bool is_defined =
        marks || allocation->kind == CT_SIM_VARIABLE || allocation->kind == CT_SIM_CONSTANT;
    if (is_defined && !needs_bits)
        return NULL;
    return attach(check, allocation, ct_sim_make_marks(allocation->bytes, is_defined));
}

static ct_sim_allocation *tracked_at(const ct_sim_undefined *check, const void *address,
                                     size_t bytes, size_t *offset)
{
    ct_sim_allocation *allocation = check->reports->settings.is_off[CT_SIM_CHECK_UNDEFINED]
                                        ? NULL
                                        : ct_sim_allocation_at((uintptr_t)address);
    if (!allocation || allocation->kind == CT_SIM_REGISTERED)
        return NULL;
    *offset = (uintptr_t)address - allocation->address;
    /* The host's memory may go on past what is pinned. */
    return bytes <= allocation->bytes - *offset ? allocation : NULL;
}

void ct_sim_mark(ct_sim_undefined *check, const void *address, size_t bytes, bool is_defined)
{
    size_t offset;
    ct_sim_allocation *allocation = bytes ? tracked_at(check, address, bytes, &offset) : NULL;
    if (!allocation)
        return;
    if (is_defined && bytes == allocation->bytes) {
        attach(check, allocation, ct_sim_zeros(sizeof(ct_sim_marks)));
        return;
    }
    ct_sim_marks *marks = ct_sim_marks_of(check, allocation, !is_defined);
    if (!marks)
        return;
    if (is_defined)
        ct_sim_define_bytes(marks, offset, offset + bytes);
    else
        ct_sim_undefine_bytes(marks, offset, offset + bytes);
    if (marks->has_origins && !is_defined)
        memset(marks->origins + offset / 4, 0, ((offset + bytes + 3) / 4 - offset / 4) * 4);
}

size_t ct_sim_find_undefined(ct_sim_undefined *check, const void *address, size_t bytes)
{
    size_t offset;
    ct_sim_allocation *allocation = tracked_at(check, address, bytes, &offset);
    ct_sim_marks *marks = allocation ? ct_sim_marks_of(check, allocation, false) : NULL;
    if (!marks)
        return bytes;
    if (ct_sim_host_can_write(allocation))
        ct_sim_notice_host_writes(allocation, marks, offset, bytes);
    return ct_sim_first_undefined(marks, offset, offset + bytes) - offset;
}

uint8_t ct_sim_undefined_bits(ct_sim_undefined *check, const void *address)
{
    size_t offset;
    ct_sim_allocation *allocation = tracked_at(check, address, 1, &offset);
    const ct_sim_marks *marks = allocation ? ct_sim_marks_of(check, allocation, false) : NULL;
    return marks ? ct_sim_bits_at(marks, offset) : 0;
}

bool ct_sim_explain_undefined(ct_sim_undefined *check, const void *address, ct_text *text)
{
    size_t offset;
    ct_sim_allocation *allocation = tracked_at(check, address, 1, &offset);
    const ct_sim_marks *marks = allocation ? ct_sim_marks_of(check, allocation, false) : NULL;
    if (!marks || !marks->has_origins || !marks->origins[offset / 4])
        return false;
    ct_sim_describe_origin(check, text, marks->origins[offset / 4]);
    return true;
}

/* A struct's padding is copied about, and is no fault. So only computed values are reported. */
static void check_download(ct_sim_undefined *check, const ct_sim_allocation *allocation,
                           size_t offset, size_t bytes, bool is_copied)
{
    const ct_sim_marks *marks = ct_sim_attached(allocation, check);
    uint32_t last = 0;
    for (size_t at = offset; marks && marks->has_origins && at < offset + bytes; ++at) {
        const uint32_t origin = marks->origins[at / 4];
        if (!(origin & CT_SIM_WAS_COMPUTED) || !ct_sim_bits_at(marks, at) || origin == last ||
            (!is_copied && origin & CT_SIM_MAY_DECIDE))
            continue;
        last = origin;
        if (!ct_sim_is_first_report(check->reports, CT_SIM_CHECK_UNDEFINED,
                                    ct_sim_place_of_origin(check, origin), NULL))
            continue;
        ct_text text = {0};
        ct_text_printf(&text, "an undefined value is %s ",
                       is_copied ? "copied to the host, from" : "left for the host, in");
        ct_sim_name_global(&text, allocation, (int64_t)at);
        ct_sim_report_origin(check, &text, origin);
    }
}

/* Without their origins, those words are defined when they are next read, as the host's are. */
void ct_sim_hand_to_host(ct_sim_undefined *check)
{
    while (check->spoiled.count) {
        const ct_sim_allocation *allocation = check->spoiled.items[--check->spoiled.count];
        if (!check->reports->settings.ignores_downloads)
            check_download(check, allocation, 0, allocation->bytes, false);
        ct_sim_marks *marks = ct_sim_attached(allocation, check);
        memset(marks->origins, 0, (allocation->bytes / 4 + 1) * 4);
        marks->has_origins = false;
    }
}

void ct_sim_copy_marks(ct_sim_undefined *check, const void *to, const void *from, size_t bytes)
{
    size_t to_offset = 0, from_offset = 0;
    ct_sim_allocation *target = tracked_at(check, to, bytes, &to_offset),
                      *source = tracked_at(check, from, bytes, &from_offset);
    const bool is_download = !target || ct_sim_host_can_write(target);
    if (source && is_download && !check->reports->settings.ignores_downloads)
        check_download(check, source, from_offset, bytes, true);
    if (!target)
        return;
    if (!source || is_download || ct_sim_find_undefined(check, from, bytes) == bytes) {
        ct_sim_mark(check, to, bytes, true);
        return;
    }
    ct_sim_marks *marks = ct_sim_marks_of(check, target, true);
    ct_sim_marks *given = ct_sim_attached(source, check);
    ct_sim_spell_out(given, from_offset, from_offset + bytes);
    ct_sim_open_bits(marks, to_offset, to_offset + bytes);
    memmove(marks->bits + to_offset, given->bits + from_offset, bytes);
    if (!marks->has_origins && !given->has_origins)
        return;
    marks->has_origins = true;
    for (size_t at = 0; at < bytes; ++at)
        if (marks->bits[to_offset + at])
            marks->origins[(to_offset + at) / 4] = given->origins[(from_offset + at) / 4];
}
