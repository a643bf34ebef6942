#include "checks/npy.h"

#include "cases/ownership.h"
#include "elements/lane.h"
#include "elements/type.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

/* numpy.load refuses a header of over 10,000 characters, of which the rest takes under 200. */
enum { LONGEST_DESCRIPTION = 9800 };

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

bool ct_npy_is_plain_array(const ct_type *type)
{
    for (size_t lane = 1; lane < type->lane_count; ++lane)
        if (type->lanes[lane].scalar != type->lanes->scalar)
            return false;
    return !ct_type_has_padding(type);
}

static void describe_padding(ct_text *header, size_t from, size_t to)
{
    if (to > from)
        ct_text_printf(header, "('', '|V%zu'), ", to - from);
}

static size_t end_of(const ct_lane *lane)
{
    return lane->offset + ct_scalar_size(lane->scalar);
}

/* A field for each lane. */
static void describe_lanes(ct_text *header, const ct_type *type)
{
    size_t offset = 0;
    ct_text_printf(header, "[");
    for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane) {
        describe_padding(header, offset, lane->offset);
        ct_text_printf(header, "('%s', ", lane->name + 1);
        describe_scalar(header, lane->scalar);
        ct_text_printf(header, "), ");
        offset = end_of(lane);
    }
    describe_padding(header, offset, type->size);
    ct_text_printf(header, "]");
}

/* Reads the subscripts that start `text`, which are those of an array's last item. */
static size_t describe_shape(ct_text *shape, const char *text)
{
    size_t items = 1;
    for (char *end; *text == '['; text = end + 1) {
        const size_t length = strtoul(text + 1, &end, 10) + 1;
        ct_text_printf(shape, "%zu,", length);
        items *= length;
    }
    return items;
}

/* A struct as it was declared, with its arrays and inner structs. Its lanes are [first, end), and
 * each of their names has the dot before a member's name at `dot`. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the structs nest. */
static void describe_members(ct_text *header, const ct_lane *first, const ct_lane *end, size_t dot,
                             size_t size)
{
    const size_t start = first->offset;
    size_t offset = start;
    ct_text_printf(header, "[");
    for (const ct_lane *next = first; first < end; first = next) {
        const char *name = first->name + dot + 1;
        const size_t length = strcspn(name, ".["), after = dot + 1 + length;
        while (next < end && strncmp(next->name, first->name, after) == 0 &&
               strchr(".[", next->name[after]))
            ++next;
        ct_text shape = {0};
        const size_t items = describe_shape(&shape, next[-1].name + after);
        const ct_lane *second_item = first + (size_t)(next - first) / items;
        const size_t stride = (items > 1 ? second_item->offset : end_of(next - 1)) - first->offset;

        describe_padding(header, offset, first->offset);
        ct_text_printf(header, "('%.*s', ", (int)length, name);
        const char *inner = strchr(name, '.');
        if (inner)
            describe_members(header, first, second_item, (size_t)(inner - first->name), stride);
        else
            describe_scalar(header, first->scalar);
        if (shape.length)
            ct_text_printf(header, ", (%s)", shape.data);
        ct_text_printf(header, "), ");
        ct_text_free(&shape);
        offset = first->offset + items * stride;
    }
    describe_padding(header, offset, start + size);
    ct_text_printf(header, "]");
}

size_t ct_npy_describe_type(ct_text *header, const ct_type *type)
{
    if (ct_npy_is_plain_array(type)) {
        describe_scalar(header, type->lanes->scalar);
        return type->lane_count;
    }
    ct_text fields = {0};
    describe_lanes(&fields, type);
    if (fields.length > LONGEST_DESCRIPTION) {
        ct_text_free(&fields);
        describe_members(&fields, type->lanes, type->lanes + type->lane_count, 0, type->size);
    }
    const bool fits = fields.length <= LONGEST_DESCRIPTION;
    ct_text_printf(header, "%s", fits ? fields.data : "'<u1'");
    ct_text_free(&fields);
    return fits ? 1 : type->size;
}

const ct_type *ct_npy_stored_type(const ct_type *type)
{
    if (!ct_type_has_bit_fields(type))
        return type;
    ct_lane *lanes = ct_own_memory(type->lane_count * sizeof *lanes, alignof(ct_lane));
    uint32_t size = 0;
    for (size_t lane = 0; lane < type->lane_count; ++lane) {
        lanes[lane] = (ct_lane){type->lanes[lane].name, size, type->lanes[lane].scalar, 0, 0};
        size += ct_scalar_size(lanes[lane].scalar);
    }
    ct_type *stored = ct_own_memory(sizeof *stored, alignof(ct_type));
    *stored =
        (ct_type){.name = type->name, .size = size, .lane_count = type->lane_count, .lanes = lanes};
    return stored;
}

static bool write_elements(FILE *file, const ct_buffer *shape, const char *element)
{
    const ct_type *type = shape->type;
    if (!ct_type_has_bit_fields(type))
        return fwrite(element, type->size, shape->count, file) == shape->count;
    for (size_t index = 0; index < shape->count; ++index, element += type->size)
        for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane)
            if (!fwrite(&(ct_uint128){ct_lane_read(lane, element)}, ct_scalar_size(lane->scalar), 1,
                        file))
                return false;
    return true;
}

bool ct_npy_write(const char *path, const ct_buffer *shape, const void *data)
{
    const ct_type *type = ct_npy_stored_type(shape->type);
    static const char magic[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 2, 0};
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;

    ct_text header = {0};
    ct_text_printf(&header, "{'descr': ");
    const size_t columns = ct_npy_describe_type(&header, type);
    ct_text_printf(&header, ", 'fortran_order': False, 'shape': (");
    for (size_t dimension = 0; dimension < shape->rank; ++dimension)
        ct_text_printf(&header, "%s%zu,", dimension ? " " : "", shape->shape[dimension]);
    if (columns > 1)
        ct_text_printf(&header, " %zu", columns);
    ct_text_printf(&header, ")}");
    const size_t unpadded = sizeof magic + sizeof(uint32_t) + header.length + 1;
    ct_text_printf(&header, "%*s\n", (int)(-unpadded % 64), "");

    const uint32_t length = (uint32_t)header.length;
    const bool written = fwrite(magic, sizeof magic, 1, file) &&
                         fwrite(&length, sizeof length, 1, file) &&
                         fwrite(header.data, length, 1, file) && write_elements(file, shape, data);
    ct_text_free(&header);
    return fclose(file) == 0 && written;
}
