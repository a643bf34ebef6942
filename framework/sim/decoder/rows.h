/* Rows for values that a lowering makes, and for constants. */
#ifndef CT_SIM_ROWS_H
#define CT_SIM_ROWS_H

#include "sim/decoder/decoder.h"

/* Marks a row as a position in the kernel's `presets`. */
#define CT_SIM_PRESET_BIT (UINT32_C(1) << 31)

/* The rows of a value of up to 128 bits. */
typedef struct {
    uint32_t of[4];
} ct_sim_value;

uint32_t ct_sim_new_rows(ct_sim_decoder *decoder, uint64_t count);
ct_sim_value ct_sim_new_value(ct_sim_decoder *decoder);
uint32_t ct_sim_preset_row(ct_sim_decoder *decoder, ct_sim_preset preset);

/* These have zeros above their bits. */
ct_sim_value ct_sim_preset_value(ct_sim_decoder *decoder, ct_sim_preset_kind kind, uint32_t value);
ct_sim_value ct_sim_literal(ct_sim_decoder *decoder, uint64_t bits);
ct_sim_value ct_sim_by_lane(ct_sim_decoder *decoder, const ct_sim_lane_values *values);

#endif
