#include "backends/sim/lanes.h"

#include "elements/lane.h"
#include "elements/type.h"

bool ct_sim_print_lanes(ct_text *text, const void *element_type, size_t offset, const void *bytes,
                        size_t count)
{
    const ct_type *type = element_type;
    const size_t start = text->length;
    for (size_t element = offset - offset % type->size; element < offset + count;
         element += type->size) {
        for (size_t index = 0; index < type->lane_count; ++index) {
            ct_lane lane = type->lanes[index];
            const size_t at = element + lane.offset;
            if (at < offset || at + ct_scalar_size(lane.scalar) > offset + count)
                continue;
            lane.offset = (uint32_t)(at - offset);
            ct_text_printf(text, "%s%s%s", text->length > start ? ", " : "", lane.name,
                           *lane.name ? " " : "");
            ct_lane_print(text, lane.scalar, ct_lane_read(&lane, bytes));
        }
    }
    return text->length > start;
}
