/* Finds which pointers a kernel's stores to global memory can have come from. */
#include "sim/decoder/lives.h"
#include "sim/decoder/passes.h"

typedef struct {
    ct_sim_kernel *kernel;
    /* By row, and by preset: whether the high word of a store's address may depend on it. */
    bool *rows, *presets;
    bool has_changed;
} search;

static void mark(search *self, const uint32_t *rows, unsigned count)
{
    for (const uint32_t *row = rows; row < rows + count; ++row) {
        bool *marked = *row & CT_SIM_PRESET_BIT ? &self->presets[*row & ~CT_SIM_PRESET_BIT]
                                                : &self->rows[*row];
        self->has_changed |= !*marked;
        *marked = true;
    }
}

static bool shifts_into_high_word(const ct_sim_kernel *kernel, const ct_sim_instruction *each,
                                  ct_sim_word stem)
{
    const uint32_t count = each->rows[ct_sim_row_count_of(each) - 1];
    if (!ct_sim_is(stem, "shl"))
        return ct_sim_is(stem, "bfi");
    return !(count & CT_SIM_PRESET_BIT) ||
           kernel->presets.items[count & ~CT_SIM_PRESET_BIT].value >= 32;
}

/* What is widened from 32 bits is an index, and no pointer. */
static void follow(search *self, const ct_sim_instruction *each)
{
    const ct_sim_word stem = ct_sim_statement_of(self->kernel, each)->opcode->stem;
    const uint32_t *sources = each->rows + each->destination_count;
    const bool is_wide = each->destination_count == 2;
    if (each->kind != CT_SIM_COMPUTE ||
        (is_wide && shifts_into_high_word(self->kernel, each, stem)))
        self->kernel->footprint.is_unknown = true;
    else if (is_wide && ct_sim_is(stem, "mad") && each->source_count == 4)
        mark(self, sources + 2, 2);
    else if (!is_wide || !((ct_sim_is(stem, "mul") && each->source_count == 2) ||
                           (ct_sim_is(stem, "cvt") && each->source_count == 1)))
        mark(self, sources, each->source_count);
}

static void look_at(search *self, const ct_sim_instruction *each)
{
    if (!ct_sim_is_plain_kind(each->kind))
        self->kernel->footprint.is_unknown = true;
    if ((each->kind == CT_SIM_STORE || each->kind == CT_SIM_ATOMIC) &&
        (each->space == CT_SIM_GLOBAL || each->space == CT_SIM_GENERIC))
        mark(self, each->rows + each->destination_count + 1, 1);
    for (const uint32_t *row = each->rows; row < each->rows + each->destination_count; ++row) {
        if (!(*row & CT_SIM_PRESET_BIT) && self->rows[*row]) {
            follow(self, each);
            return;
        }
    }
}

void ct_sim_find_footprint(ct_sim_decoder *decoder)
{
    ct_sim_kernel *kernel = decoder->kernel;
    search self = {kernel, ct_sim_zeros(decoder->row_count), ct_sim_zeros(kernel->presets.count),
                   true};
    while (self.has_changed && !kernel->footprint.is_unknown) {
        self.has_changed = false;
        for (size_t at = kernel->code.count; at-- > 0;)
            look_at(&self, &kernel->code.items[at]);
    }
    for (size_t index = 0; index < kernel->presets.count; ++index) {
        const ct_sim_preset *preset = &kernel->presets.items[index];
        const bool is_pointer = preset->kind == CT_SIM_ARGUMENT
                                    ? preset->value % 8 == 4 && preset->bytes == 4
                                    : preset->kind == CT_SIM_LITERAL &&
                                          ct_sim_is_device_address((uint64_t)preset->value << 32);
        if (self.presets[index] && is_pointer)
            *CT_SIM_ADD(kernel->footprint.high_words) = *preset;
        kernel->footprint.is_unknown |=
            self.presets[index] && preset->kind == CT_SIM_WORKSPACE_ADDRESS;
    }
    free(self.rows);
    free(self.presets);
}
