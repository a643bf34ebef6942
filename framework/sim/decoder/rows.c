#include "sim/decoder/rows.h"

uint32_t ct_sim_new_rows(ct_sim_decoder *decoder, uint64_t count)
{
    if (decoder->row_count + count > CT_SIM_MOST_ROWS) {
        ct_sim_refuse(decoder, "a kernel has over %d registers", CT_SIM_MOST_ROWS);
        return 0;
    }
    decoder->row_count += (uint32_t)count;
    return decoder->row_count - (uint32_t)count;
}

ct_sim_value ct_sim_new_value(ct_sim_decoder *decoder)
{
    const uint32_t row = ct_sim_new_rows(decoder, 4);
    return (ct_sim_value){{row, row + 1, row + 2, row + 3}};
}

uint32_t ct_sim_preset_row(ct_sim_decoder *decoder, ct_sim_preset preset)
{
    const ct_sim_key key = {.first = preset.value,
                            .second = preset.kind << 16 | preset.bytes << 1 | preset.is_signed};
    uint64_t *place = ct_sim_table_at(&decoder->presets, key);
    if (!*place) {
        *CT_SIM_ADD(decoder->kernel->presets) = preset;
        *place = decoder->kernel->presets.count;
    }
    return (uint32_t)(*place - 1) | CT_SIM_PRESET_BIT;
}

ct_sim_value ct_sim_preset_value(ct_sim_decoder *decoder, ct_sim_preset_kind kind, uint32_t value)
{
    const uint32_t row = ct_sim_preset_row(decoder, (ct_sim_preset){.kind = kind, .value = value});
    const uint32_t zero = ct_sim_preset_row(decoder, (ct_sim_preset){.kind = CT_SIM_LITERAL});
    return (ct_sim_value){{row, zero, zero, zero}};
}

ct_sim_value ct_sim_literal(ct_sim_decoder *decoder, uint64_t bits)
{
    ct_sim_value value = ct_sim_preset_value(decoder, CT_SIM_LITERAL, (uint32_t)bits);
    if (bits >> 32)
        value.of[1] = ct_sim_preset_value(decoder, CT_SIM_LITERAL, (uint32_t)(bits >> 32)).of[0];
    return value;
}

ct_sim_value ct_sim_by_lane(ct_sim_decoder *decoder, const ct_sim_lane_values *values)
{
    ct_sim_kernel *kernel = decoder->kernel;
    size_t index = 0;
    while (index < kernel->lane_values.count &&
           memcmp(&kernel->lane_values.items[index], values, sizeof *values) != 0)
        ++index;
    if (index == kernel->lane_values.count)
        *CT_SIM_ADD(kernel->lane_values) = *values;
    return ct_sim_preset_value(decoder, CT_SIM_BY_LANE, (uint32_t)index);
}
