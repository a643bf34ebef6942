#include "sim/checks/trace/values.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static double as_float(unsigned width, uint64_t bits)
{
    const union {
        uint32_t word;
        float value;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t word;
        double value;
    } wide = {bits};
    return width == 32 ? narrow.value : wide.value;
}

/* As many as tell it from its neighbours. */
static int digits_of(unsigned width, double value)
{
    enum { LEAST = 6, MOST = 17 };
    for (int digits = LEAST; digits < MOST && isfinite(value); ++digits) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((width == 32 ? strtof(text, NULL) : strtod(text, NULL)) == value)
            return digits;
    }
    return MOST;
}

/* PTX moves floats as plain bits too, so a value is also shown as a float if it looks like one. */
void ct_sim_print_bits(ct_text *text, ct_sim_type type, uint64_t bits)
{
    enum { SMALL = 1 << 24 };
    const unsigned unused = 64U - type.bits;
    const int64_t whole = (int64_t)(bits << unused) >> unused;
    const double real = type.bits >= 32 ? as_float(type.bits, bits) : NAN;
    const int digits = digits_of(type.bits, real);
    if (type.kind == 'f' && type.bits >= 32)
        ct_text_printf(text, "%.*g", digits, real);
    else if (type.kind == 's' || (type.bits >= 32 && whole > -SMALL && whole < SMALL))
        ct_text_printf(text, "%" PRId64, whole);
    else if (fabs(real) > 1e-20 && fabs(real) < 1e20)
        ct_text_printf(text, "%#" PRIx64 " (%.*g as a float)", bits, digits, real);
    else
        ct_text_printf(text, type.bits == 8 ? "%" PRIu64 : "%#" PRIx64, bits);
}

static ct_sim_type type_of(const ct_sim_access *access)
{
    const ct_sim_step *step = &access->step;
    ct_sim_type type =
        ct_sim_statement_of(step->block->grid->kernel, step->instruction)->opcode->type;
    /* A copy has no type, and the stack is accessed a word at a time. */
    if (!type.bits || type.bits > 64 || type.bits > 8 * access->bytes)
        type = (ct_sim_type){'b', access->bytes < 4 ? 8 * access->bytes : 32};
    return type;
}

/* From the start of the buffer that the launch was given. */
static uint64_t offset_in_extent(const ct_sim_allocation *allocation, uint64_t offset)
{
    return offset - (allocation->extent.address - allocation->address);
}

static void print_values(ct_text *text, const ct_sim_access *access, uint64_t offset,
                         const void *bytes)
{
    const ct_sim_allocation *allocation =
        access->space == CT_SIM_GLOBAL ? access->allocation : NULL;
    if (allocation && allocation->extent.print &&
        allocation->extent.print(text, allocation->extent.element_type,
                                 offset_in_extent(allocation, offset), bytes, access->bytes))
        return;
    const ct_sim_type type = type_of(access);
    for (uint32_t at = 0; at < access->bytes; at += type.bits / 8U) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)bytes + at, type.bits / 8U);
        ct_text_printf(text, "%s", at ? ", " : "");
        ct_sim_print_bits(text, type, bits);
    }
}

/* Where the size of an element is not known, it is taken to be that of the access's values. */
static void name_target(ct_text *text, const ct_sim_access *access, uint64_t offset)
{
    uint64_t size = type_of(access).bits / 8U;
    if (access->space == CT_SIM_LOCAL) {
        ct_text_printf(text, "local");
        offset = offset / sizeof(ct_sim_row) * 4 + offset % 4;
    } else if (access->space == CT_SIM_SHARED) {
        const ct_sim_span *span = ct_sim_shared_at(access->step.block->grid->kernel, offset);
        ct_text_printf(text, "shared %s", span->name);
        offset -= span->offset;
    } else {
        const ct_sim_extent *extent = &access->allocation->extent;
        for (const char *letter = extent->name; *letter; ++letter)
            ct_text_append(text, letter, *letter != '`');
        if (!*extent->name)
            ct_text_printf(text, "allocation %" PRIu64, access->allocation->number);
        size = extent->element_size ? extent->element_size : size;
        offset = offset_in_extent(access->allocation, offset);
    }
    const uint64_t first = offset / size, last = (offset + access->bytes - 1) / size;
    ct_text_printf(text, first == last ? "[%" PRIu64 : "[%" PRIu64 "..", first);
    if (first != last)
        ct_text_printf(text, "%" PRIu64, last);
    ct_text_printf(text, "]");
    if (access->space == CT_SIM_SHARED && access->peer)
        ct_text_printf(text, " of block %" PRIu64, access->peer->number);
}

void ct_sim_describe_access(ct_text *text, const ct_sim_access *access, unsigned thread)
{
    const uint64_t offset = ct_sim_offset_of(access, thread);
    ct_text_printf(text, "%s",
                   access->kind == CT_SIM_READ     ? "load "
                   : access->kind == CT_SIM_WRITE  ? "store "
                   : access->kind == CT_SIM_UPDATE ? "atomic on "
                                                   : "start a copy to ");
    name_target(text, access, offset);
    if (access->kind == CT_SIM_UPDATE) {
        ct_text_printf(text, " found ");
        print_values(text, access, offset, &access->found[thread]);
        ct_text_printf(text, " and left ");
        print_values(text, access, offset, &access->left[thread]);
    } else if (access->kind != CT_SIM_PENDING) {
        ct_text_printf(text, " = ");
        print_values(text, access, offset,
                     access->kind == CT_SIM_READ ? access->storage + offset
                                                 : access->values + (size_t)thread * access->bytes);
    }
}
