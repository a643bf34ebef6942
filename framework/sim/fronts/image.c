#include "sim/fronts/image.h"

#include "sim/fronts/link.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#define IMAGE_MAGIC UINT32_C(0xba55ed50)
#define WRAPPER_MAGIC UINT32_C(0x466243b1)

/* Later targets bring instructions that the simulator lacks. */
enum { KIND_PTX = 1, BEST_ARCHITECTURE = 90 };

typedef struct {
    uint32_t magic, version;
    const void *image;
} image_wrapper;

typedef struct {
    uint32_t magic;
    uint16_t version, header_bytes;
    uint64_t entry_bytes;
} image_header;

typedef struct {
    uint16_t kind, version;
    uint32_t header_bytes;
    uint64_t payload_bytes;
    /* 0 if the payload is not compressed. */
    uint32_t compressed_bytes;
    uint32_t options_offset, code_version, architecture;
} entry_header;

static bool is_better(int architecture, int than)
{
    if (architecture > BEST_ARCHITECTURE || than > BEST_ARCHITECTURE)
        return architecture < than;
    return architecture > than;
}

/* nvcc leaves them for the driver's own ptxas. */
static ct_sim_word options_of(const char *start, const entry_header *entry)
{
    struct {
        uint32_t offset, length;
    } found = {0};
    if (entry->options_offset && entry->options_offset <= entry->header_bytes - sizeof found)
        memcpy(&found, start + entry->options_offset, sizeof found);
    if (found.offset > entry->header_bytes || found.length > entry->header_bytes - found.offset)
        return (ct_sim_word){0};
    return (ct_sim_word){start + found.offset, found.length};
}

#define NONE(reason)                                                                             \
    (ct_runtime_ptx)                                                                             \
    {                                                                                            \
        .why_none = reason ". Configure and build it afresh under `cuterion sim`. If the build " \
                           "names nvcc by its full path, have it use plain nvcc, or -arch=sm_80" \
    }

/* Text may end within four bytes, and strncmp stops there. */
static bool starts_with(const void *image, uint32_t magic)
{
    return strncmp(image, (const char *)&magic, sizeof magic) == 0;
}

static ct_runtime_ptx copy_of(const char *text, size_t length)
{
    char *copy = memcpy(ct_runtime_new(length + 1), text, length);
    /* A cubin ends each line with a zero. */
    for (char *zero = copy; (zero = memchr(zero, 0, length - (size_t)(zero - copy)));)
        *zero = '\n';
    const char *target = strstr(copy, ".target");
    target = target ? strstr(target, "sm_") : NULL;
    if (target)
        return (ct_runtime_ptx){copy, length, (int)strtol(target + strlen("sm_"), NULL, 10),
                                NULL, {0},    NULL};
    free(copy);
    return (ct_runtime_ptx){.why_none = "the image is no PTX, cubin or fat binary"};
}

ct_runtime_ptx ct_image_ptx(const void *image)
{
    if (!image)
        return NONE("the device code is not in a fat binary that can be read");
    if (!starts_with(image, IMAGE_MAGIC))
        return copy_of(image, strlen(image));
    image_header header;
    memcpy(&header, image, sizeof header);
    ct_runtime_ptx best = NONE("the device code holds no PTX, only a GPU's machine code");
    const char *at = (const char *)image + header.header_bytes;
    for (uint64_t left = header.entry_bytes; left > 0;) {
        entry_header entry = {0};
        if (left >= sizeof entry)
            memcpy(&entry, at, sizeof entry);
        if (entry.header_bytes < sizeof entry || entry.header_bytes > left ||
            entry.payload_bytes > left - entry.header_bytes)
            return NONE("the fat binary of the device code is cut off");
        const char *payload = at + entry.header_bytes;
        const int architecture = (int)entry.architecture;
        if (entry.kind == KIND_PTX && entry.compressed_bytes && !best.text)
            best = NONE("the PTX of the device code is compressed");
        else if (entry.kind == KIND_PTX && !entry.compressed_bytes &&
                 (!best.text || is_better(architecture, best.architecture)))
            best = (ct_runtime_ptx){payload,
                                    strnlen(payload, entry.payload_bytes),
                                    architecture,
                                    NULL,
                                    options_of(at, &entry),
                                    NULL};
        at = payload + entry.payload_bytes;
        left -= entry.header_bytes + entry.payload_bytes;
    }
    return best;
}

ct_runtime_ptx ct_image_linked_ptx(const void *const *images)
{
    ct_link link = {0};
    ct_runtime_ptx linked = NONE("the device code was linked from no unit that holds PTX");
    for (; *images; ++images) {
        /* One of the toolkit's libraries has none. A call into it is reported when it is reached.
         */
        const ct_runtime_ptx unit = ct_image_ptx(*images);
        if (!unit.text)
            continue;
        ct_runtime_ptx *kept = memcpy(ct_runtime_new(sizeof unit), &unit, sizeof unit);
        kept->unit = linked.unit;
        ct_link_add(&link, unit.text, unit.length);
        const int architecture =
            unit.architecture > linked.architecture ? unit.architecture : linked.architecture;
        linked = (ct_runtime_ptx){link.text.data, link.text.length, architecture, NULL, {0}, kept};
    }
    ct_sim_table_free(&link.defined);
    return linked;
}

static Elf64_Shdr section_of(const char *cubin, const Elf64_Ehdr *header, size_t index)
{
    Elf64_Shdr section;
    memcpy(&section, cubin + header->e_shoff + index * header->e_shentsize, sizeof section);
    return section;
}

/* With -lineinfo, ptxas keeps its input for profilers, less the lines of the source. */
static ct_runtime_ptx copy_from_cubin(const char *cubin)
{
    Elf64_Ehdr header;
    memcpy(&header, cubin, sizeof header);
    const char *names = cubin + section_of(cubin, &header, header.e_shstrndx).sh_offset;
    static const char wanted[] = ".nv_debug_ptx_txt";
    for (size_t index = 0; index < header.e_shnum; ++index) {
        const Elf64_Shdr section = section_of(cubin, &header, index);
        if (strncmp(names + section.sh_name, wanted, strlen(wanted)) == 0)
            return copy_of(cubin + section.sh_offset, section.sh_size);
    }
    return (ct_runtime_ptx){.why_none = "the cubin holds only a GPU's machine code. Ask its "
                                        "compiler for PTX, or for line information"};
}

ct_runtime_ptx ct_image_copy_ptx(const void *image)
{
    if (strncmp(image, ELFMAG, SELFMAG) == 0)
        return copy_from_cubin(image);
    if (starts_with(image, WRAPPER_MAGIC))
        image = ((const image_wrapper *)image)->image;
    const ct_runtime_ptx ptx = ct_image_ptx(image);
    if (!ptx.text || !starts_with(image, IMAGE_MAGIC))
        return ptx;
    ct_runtime_ptx copy = copy_of(ptx.text, ptx.length);
    copy.options = (ct_sim_word){
        strndup(ptx.options.text ? ptx.options.text : "", ptx.options.length), ptx.options.length};
    return copy;
}
