#include "sim/fronts/image.h"

#include <string.h>

#define IMAGE_MAGIC UINT32_C(0xba55ed50)

/* Later targets bring instructions that the simulator lacks. */
enum { KIND_PTX = 1, BEST_ARCHITECTURE = 90 };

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

#define NONE(reason)                                                                \
    (ct_runtime_ptx)                                                                \
    {                                                                               \
        .why_none = reason ". Compile with `-cudart none --no-compress -gencode "   \
                           "arch=compute_80,code=compute_80` and without -rdc, as " \
                           "`pkg-config --variable=nvcc_flags cuterion-sim` does"   \
    }

ct_runtime_ptx ct_image_ptx(const void *image)
{
    image_header header = {0};
    if (image)
        memcpy(&header, image, sizeof header);
    if (header.magic != IMAGE_MAGIC)
        return NONE("the device code is not in a fat binary that can be read");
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
            best = (ct_runtime_ptx){payload, strnlen(payload, entry.payload_bytes), architecture,
                                    NULL};
        at = payload + entry.payload_bytes;
        left -= entry.header_bytes + entry.payload_bytes;
    }
    return best;
}
