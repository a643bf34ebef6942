/* Reads NumPy's .npy files. */
#include "buffers/layout.h"
#include "buffers/storage.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "checks/npy.h"
#include "checks/npy_header.h"
#include "elements/type.h"

#include <cuterion/shape.h>

#include <ctype.h>
#include <errno.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { LONGEST_HEADER = 1 << 20, MOST_DIMENSIONS = 32 };
#define LARGEST_ARRAY ((size_t)1 << 32)

typedef struct {
    ct_site_ site;
    const char *path;
    FILE *file;
    /* The header's `descr`, as it is written. */
    const char *description;
    bool is_fortran, is_swapped;
    size_t rank, shape[MOST_DIMENSIONS], item_count, item_bytes;
} array;

CT_NORETURN_ CT_PRINTF_(2) static void refuse(const array *self, const char *format, ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    ct_misuse_at(self->site, "cannot read %s: %s", self->path, cause);
}

static void close_file(void *file)
{
    fclose(file);
}

static void open_beside_test(array *self, const char *path)
{
    const char *slash = *path == '/' ? NULL : strrchr(self->site.file, '/');
    const int folder = slash ? (int)(slash + 1 - self->site.file) : 0;
    const size_t size = (size_t)folder + strlen(path) + 1;
    char *whole = ct_own_memory(size, 1);
    snprintf(whole, size, "%.*s%s", folder, self->site.file, path);
    self->path = whole;
    self->file = fopen(whole, "rbe");
    if (!self->file)
        refuse(self, "%s", strerror(errno));
    ct_own(self->file, close_file);
}

static const char *read_header(const array *self)
{
    uint8_t start[8];
    uint32_t length = 0;
    if (fread(start, sizeof start, 1, self->file) != 1 || memcmp(start, "\x93NUMPY", 6) != 0)
        refuse(self, "it is no .npy file; save one array with numpy.save");
    if (start[6] < 1 || start[6] > 3)
        refuse(self, "its format version is %d, and only 1 to 3 are known", start[6]);
    if (fread(&length, start[6] == 1 ? 2 : 4, 1, self->file) != 1 || length > LONGEST_HEADER)
        refuse(self, "its header is cut off, or over %d bytes long", LONGEST_HEADER);
    char *header = ct_own_memory(length + 1, 1);
    if (fread(header, 1, length, self->file) != length)
        refuse(self, "its header is cut off");
    header[length] = '\0';
    return header;
}

/* The fields of a struct come first in a header, and may have any names. */
static const char *value_of(const array *self, const char *header, const char *key)
{
    const char *found = NULL;
    for (const char *at = header; (at = strstr(at, key)); at += strlen(key)) {
        const char *after = at + strlen(key);
        if (at > header && strchr("'\"", at[-1]) && *after == at[-1] &&
            after[1 + strspn(after + 1, CT_NPY_SPACES)] == ':')
            found = strchr(after, ':') + 1;
    }
    if (!found)
        refuse(self, "its header has no '%s'", key);
    return found + strspn(found, CT_NPY_SPACES);
}

static void read_shape(array *self, const char *at)
{
    self->item_count = 1;
    if (*at++ != '(')
        refuse(self, "its shape is damaged");
    for (char *end; isdigit((unsigned char)*(at += strspn(at, CT_NPY_SPACES ",L"))); at = end) {
        const size_t size = strtoull(at, &end, 10);
        if (self->rank == MOST_DIMENSIONS || size > LARGEST_ARRAY ||
            __builtin_mul_overflow(self->item_count, size, &self->item_count))
            refuse(self, "its shape is too large");
        self->shape[self->rank++] = size;
    }
    if (*at != ')')
        refuse(self, "its shape is damaged");
}

/* NumPy has no bfloat16, fp8 or 128-bit integer, so files hold their bits, as integers or as void.
 */
static bool stands_for(char kind, size_t bytes, ct_scalar scalar)
{
    const bool is_native_float = scalar == CT_HALF || scalar >= CT_FLOAT;
    if (bytes != ct_scalar_size(scalar))
        return false;
    if (is_native_float || scalar == CT_BOOL)
        return kind == (is_native_float ? 'f' : 'b');
    if (ct_scalar_is_float(scalar) || bytes == 16)
        return kind == 'u' || kind == 'i' || kind == 'V';
    return kind == (ct_scalar_is_signed_integer(scalar) ? 'i' : 'u');
}

static void free_spelling(void *description)
{
    ct_text_free(&((ct_npy_description *)description)->spelling);
}

static const ct_npy_description *read_description(const char *text)
{
    ct_npy_description *description =
        ct_own_memory(sizeof *description, alignof(ct_npy_description));
    *description = ct_npy_read_description(text);
    ct_own(description, free_spelling);
    return description;
}

/* Gives how many items of the file make one element. */
static size_t match_type(array *self, const ct_type *type)
{
    ct_text text = {0};
    const size_t columns = ct_npy_describe_type(&text, type);
    const char *own = ct_text_string(&read_description(text.data)->spelling);
    ct_text_free(&text);
    const ct_npy_description *description = read_description(self->description);
    const char *given = ct_text_string(&description->spelling);
    if (description->has_big_endian && description->has_little_endian)
        refuse(self, "its fields differ in byte order");
    self->is_swapped = description->has_big_endian;
    self->item_bytes = type->size / columns;
    if (strcmp(given, own) == 0)
        return columns;
    if (!isalpha((unsigned char)*given))
        refuse(self, "its fields are not those of %s", type->name);
    if (*given == 'O')
        refuse(self, "it holds pickled objects, not numbers");
    const size_t parts = *given == 'c' ? 2 : 1;
    char *end;
    self->item_bytes = strtoul(given + 1, &end, 10);
    if (*end || !ct_npy_is_plain_array(type) || type->lane_count % parts ||
        self->item_bytes % parts ||
        !stands_for(parts == 2 ? 'f' : *given, self->item_bytes / parts, type->lanes->scalar))
        refuse(self, "it holds %.*s, not %s", (int)strcspn(self->description, ",}"),
               self->description, type->name);
    return type->lane_count / parts;
}

static void require_length(const array *self)
{
    size_t bytes;
    if (__builtin_mul_overflow(self->item_count, self->item_bytes, &bytes) || bytes > LARGEST_ARRAY)
        refuse(self, "its array is over the limit of 4 GiB");
    struct stat status;
    if (fstat(fileno(self->file), &status) != 0)
        refuse(self, "%s", strerror(errno));
    const size_t present = (size_t)(status.st_size - ftell(self->file));
    if (present != bytes)
        refuse(self, "its shape needs %zu bytes, and it has %zu", bytes, present);
}

/* Where the item that comes at some position in Fortran's order belongs in C's. */
static size_t row_major(const array *self, size_t position)
{
    size_t index = 0;
    for (size_t dimension = 0; dimension < self->rank; ++dimension) {
        index = index * self->shape[dimension] + position % self->shape[dimension];
        position /= self->shape[dimension];
    }
    return index;
}

static void read_items(const array *self, char *data)
{
    const size_t run = self->is_fortran ? 1 : self->item_count;
    for (size_t position = 0; position < self->item_count; position += run)
        if (fread(data + row_major(self, position) * self->item_bytes, self->item_bytes, run,
                  self->file) != run)
            refuse(self, "its data is cut off");
}

static void swap_bytes(const ct_type *type, char *element, size_t count)
{
    for (; count; --count, element += type->size) {
        for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane) {
            char *low = element + lane->offset, *high = low + ct_scalar_size(lane->scalar) - 1;
            for (; low < high; ++low, --high) {
                const char byte = *low;
                *low = *high;
                *high = byte;
            }
        }
    }
}

/* `from` holds each lane whole. */
static void pack_bit_fields(const array *self, const char *from, ct_buffer *buffer)
{
    const ct_type *type = buffer->type;
    char *element = ct_write(buffer);
    for (size_t index = 0; index < buffer->count; ++index, element += type->size) {
        for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane) {
            ct_uint128 bits = 0;
            memcpy(&bits, from, ct_scalar_size(lane->scalar));
            from += ct_scalar_size(lane->scalar);
            ct_lane_write(lane, element, bits);
            if (ct_lane_read(lane, element) != bits)
                refuse(self, "element [%zu] has %.0Lf, which %s%s cannot hold", index,
                       ct_lane_to_number(lane->scalar, bits), type->name, lane->name);
        }
    }
}

ct_buffer *ct_from_npy_(ct_site_ site, const ct_type *type, const char *path)
{
    if (!type || !path)
        ct_misuse_at(site, "ct_from_npy needs a type and a path");
    array self = {.site = site};
    open_beside_test(&self, path);
    const char *header = read_header(&self);
    self.description = value_of(&self, header, "descr");
    const char *order = value_of(&self, header, "fortran_order");
    self.is_fortran = strncmp(order, "True", 4) == 0;
    if (!self.is_fortran && strncmp(order, "False", 5) != 0)
        refuse(&self, "its 'fortran_order' is damaged");
    read_shape(&self, value_of(&self, header, "shape"));
    const ct_type *stored = ct_npy_stored_type(type);
    const size_t columns = match_type(&self, stored);
    require_length(&self);
    if (columns > 1 && (!self.rank || self.shape[self.rank - 1] != columns))
        refuse(&self, "its last dimension must be %zu, for the lanes of %s", columns, type->name);
    const size_t rank = self.rank - (columns > 1);
    if (rank > CT_MAX_RANK)
        refuse(&self, "it has %zu dimensions, and a buffer has at most %d", rank, CT_MAX_RANK);

    ct_buffer *buffer = &ct_storage_create(type, self.item_count / columns, CT_ROLE_INPUT)->buffer;
    char *data = stored == type ? ct_write(buffer) : ct_own_memory(buffer->count * stored->size, 1);
    read_items(&self, data);
    if (self.is_swapped)
        swap_bytes(stored, data, buffer->count);
    if (stored != type)
        pack_bit_fields(&self, data, buffer);
    return rank ? ct_shape_(buffer, rank, self.shape) : buffer;
}
