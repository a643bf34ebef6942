#include "checks/npy.h"

#include "elements/lane.h"
#include "elements/type.h"

#include <stdio.h>

/* NumPy has no bfloat16, fp8 or 128-bit integer: those keep their bits. */
static void describe_scalar(ct_text *header, ct_scalar scalar)
{
    char kind = ct_scalar_is_signed_integer(scalar) ? 'i' : 'u';
    if (scalar == CT_HALF || scalar == CT_FLOAT || scalar == CT_DOUBLE)
        kind = 'f';
    else if (scalar == CT_BOOL)
        kind = 'b';
    else if (ct_scalar_size(scalar) == 16)
        kind = 'V';
    ct_text_printf(header, "'<%c%u'", kind, ct_scalar_size(scalar));
}

static bool is_plain_array(const ct_type *type)
{
    for (size_t lane = 1; lane < type->lane_count; ++lane)
        if (type->lanes[lane].scalar != type->lanes->scalar)
            return false;
    return !ct_type_has_padding(type);
}

static void describe_fields(ct_text *header, const ct_type *type)
{
    size_t offset = 0;
    ct_text_printf(header, "[");
    for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane) {
        if (lane->offset > offset)
            ct_text_printf(header, "('', '|V%zu'), ", lane->offset - offset);
        ct_text_printf(header, "('%s', ", lane->name + 1);
        describe_scalar(header, lane->scalar);
        ct_text_printf(header, "), ");
        offset = lane->offset + ct_scalar_size(lane->scalar);
    }
    if (type->size > offset)
        ct_text_printf(header, "('', '|V%zu')", type->size - offset);
    ct_text_printf(header, "]");
}

bool ct_npy_write(const char *path, const ct_type *type, size_t count, const void *data)
{
    static const char magic[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 2, 0};
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;

    ct_text header = {0};
    ct_text_printf(&header, "{'descr': ");
    if (is_plain_array(type))
        describe_scalar(&header, type->lanes->scalar);
    else
        describe_fields(&header, type);
    ct_text_printf(&header, ", 'fortran_order': False, 'shape': (%zu,", count);
    if (is_plain_array(type) && type->lane_count > 1)
        ct_text_printf(&header, " %zu", type->lane_count);
    ct_text_printf(&header, ")}");
    const size_t unpadded = sizeof magic + sizeof(uint32_t) + header.length + 1;
    ct_text_printf(&header, "%*s\n", (int)(-unpadded % 64), "");

    const uint32_t length = (uint32_t)header.length;
    const bool written =
        fwrite(magic, sizeof magic, 1, file) && fwrite(&length, sizeof length, 1, file) &&
        fwrite(header.data, length, 1, file) && fwrite(data, type->size, count, file) == count;
    ct_text_free(&header);
    return fclose(file) == 0 && written;
}
