/* Finds the idioms that docs/memory-model.md treats apart: most look like races, and are harmless
 * by construction. */
#include "sim/decoder/lives.h"
#include "sim/decoder/passes.h"

static bool is_register(uint32_t row)
{
    return !(row & CT_SIM_PRESET_BIT);
}

static bool is_literal(const ct_sim_kernel *kernel, uint32_t row, uint32_t least, uint32_t most)
{
    const ct_sim_preset *preset =
        is_register(row) ? NULL : &kernel->presets.items[row & ~CT_SIM_PRESET_BIT];
    return preset && preset->kind == CT_SIM_LITERAL && preset->value >= least &&
           preset->value <= most;
}

static const uint32_t *sources_of(const ct_sim_instruction *instruction)
{
    return instruction->rows + instruction->destination_count;
}

static bool is_shared_access(const ct_sim_instruction *instruction, ct_sim_kind kind)
{
    return instruction->kind == kind &&
           (instruction->space == CT_SIM_GENERIC || instruction->space == CT_SIM_GLOBAL ||
            instruction->space == CT_SIM_SHARED);
}

/* As under -G, where each atomic is a function. */
static bool calls_swap(const ct_sim_kernel *kernel, const ct_sim_instruction *call)
{
    if (call->kind != CT_SIM_CALL || !kernel->routines.items[call->target].call)
        return false;
    const ct_sim_instruction *each =
        &kernel->code.items[kernel->routines.items[call->target].entry];
    for (; each < kernel->code.items + kernel->code.count && each->kind != CT_SIM_RETURN; ++each)
        if ((each->site.is_compare_and_swap && each->site.is_poll) ||
            (each > call && calls_swap(kernel, each)))
            return true;
    return false;
}

static bool mark(bool *marks, const uint32_t *rows, unsigned count)
{
    bool has_changed = false;
    for (const uint32_t *row = rows; row < rows + count; ++row)
        if (is_register(*row) && !marks[*row])
            has_changed = marks[*row] = true;
    return has_changed;
}

static bool is_any_marked(const bool *marks, const uint32_t *rows, unsigned count)
{
    for (const uint32_t *row = rows; row < rows + count; ++row)
        if (is_register(*row) && marks[*row])
            return true;
    return false;
}

/* A plain read that only gives a compare-and-swap its first guess is a relaxed one. */
static void mark_seeds(const ct_sim_decoder *decoder)
{
    const ct_sim_kernel *kernel = decoder->kernel;
    bool *is_expected = ct_sim_zeros(decoder->row_count * sizeof *is_expected);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        bool passes_to_swap = false;
        for (size_t at = kernel->code.count; at-- > 0;) {
            ct_sim_instruction *each = &kernel->code.items[at];
            const bool is_wanted = is_any_marked(is_expected, each->rows, each->destination_count);
            if (each->site.is_compare_and_swap && each->site.is_poll)
                has_changed |= mark(is_expected, sources_of(each) + 2, each->destination_count);
            else if (each->kind == CT_SIM_COMPUTE && each->flow == CT_SIM_FLOW_MOVES && is_wanted)
                has_changed |= mark(is_expected, sources_of(each), each->source_count);
            else if (each->kind == CT_SIM_STORE && passes_to_swap &&
                     !is_shared_access(each, CT_SIM_STORE))
                has_changed |= mark(is_expected, sources_of(each) + 2, each->source_count - 2U);
            else if (is_shared_access(each, CT_SIM_LOAD) && is_wanted && !each->site.scope)
                each->site.scope = CT_SIM_DEVICE_SCOPE;
            if (each->kind != CT_SIM_COMPUTE && each->kind != CT_SIM_STORE)
                passes_to_swap = calls_swap(kernel, each);
        }
    }
    free(is_expected);
}

/* The instruction that alone sets a row, past any copies; or NULL. */
static const ct_sim_instruction *setter_of(const ct_sim_decoder *decoder, uint32_t row)
{
    for (uint32_t before = UINT32_MAX; is_register(row);) {
        const ct_sim_life *life = &decoder->lives[row];
        const ct_sim_instruction *setter = &decoder->kernel->code.items[life->first];
        if (life->write_count != 1 || life->first >= before || setter->kind != CT_SIM_COMPUTE ||
            setter->rows[0] != row)
            break;
        if (!setter->is_copy)
            return setter;
        before = life->first;
        row = sources_of(setter)[0];
    }
    return NULL;
}

static bool masks_with(const ct_sim_decoder *decoder, const ct_sim_instruction *setter,
                       uint32_t least, uint32_t most)
{
    return setter && setter->flow == CT_SIM_FLOW_AND &&
           is_literal(decoder->kernel, sources_of(setter)[setter->destination_count], least, most);
}

static bool is_sum(const ct_sim_kernel *kernel, const ct_sim_instruction *instruction)
{
    const ct_sim_word stem = ct_sim_statement_of(kernel, instruction)->opcode->stem;
    return ct_sim_is(stem, "add") || ct_sim_is(stem, "sub");
}

/* Whether a sum has the low bits of an address as a term, as `address - (address & 3)` does. */
static bool takes_off_low_bits(const ct_sim_decoder *decoder, const ct_sim_instruction *sum,
                               int depth)
{
    if (!depth || !sum || sum->flow != CT_SIM_FLOW_CARRIES ||
        sum->source_count != 2 * sum->destination_count || !is_sum(decoder->kernel, sum))
        return false;
    const ct_sim_instruction *first = setter_of(decoder, sources_of(sum)[0]),
                             *second = setter_of(decoder, sources_of(sum)[sum->destination_count]);
    return masks_with(decoder, second, 1, 3) || takes_off_low_bits(decoder, first, depth - 1) ||
           takes_off_low_bits(decoder, second, depth - 1);
}

static bool is_rounded_down(const ct_sim_decoder *decoder, uint32_t row)
{
    const ct_sim_instruction *setter = setter_of(decoder, row);
    return masks_with(decoder, setter, ~3U, ~1U) || takes_off_low_bits(decoder, setter, 3);
}

static void mark_atomics_on_words(const ct_sim_decoder *decoder)
{
    for (size_t at = 0; at < decoder->kernel->code.count; ++at) {
        ct_sim_instruction *each = &decoder->kernel->code.items[at];
        if ((each->site.is_compare_and_swap ||
             (each->kind == CT_SIM_LOAD && each->site.scope && !each->site.is_volatile)) &&
            each->bytes <= 4)
            each->site.is_on_word = is_rounded_down(decoder, sources_of(each)[0]);
    }
}

static bool is_whole_exchange(const ct_sim_kernel *kernel, const ct_sim_instruction *instruction)
{
    return instruction->kind == CT_SIM_EXCHANGE && instruction->detail < CT_SIM_SYNC_WARP &&
           is_literal(kernel, sources_of(instruction)[0], UINT32_MAX, UINT32_MAX);
}

/* Acquires whose value goes straight to a whole warp's shuffle, before any other access. */
static void mark_broadcast_acquires(const ct_sim_kernel *kernel)
{
    ct_sim_instruction *acquire = NULL;
    uint32_t row = CT_SIM_NO_ROW;
    for (ct_sim_instruction *each = kernel->code.items;
         each < kernel->code.items + kernel->code.count; ++each) {
        if (is_shared_access(each, CT_SIM_LOAD) || is_shared_access(each, CT_SIM_STORE) ||
            each->kind == CT_SIM_ATOMIC) {
            acquire = each->site.acquires ? each : NULL;
            row = each->rows[0];
        } else if (each->is_copy && sources_of(each)[0] == row) {
            row = each->rows[0];
        } else if (acquire && is_whole_exchange(kernel, each) &&
                   each->detail == CT_SIM_SHUFFLE_INDEX && sources_of(each)[1] == row) {
            acquire->site.acquires_for_warp = true;
        }
    }
}

/* Stores of what a whole warp's shuffle or vote gave, with no read and no way in between. */
static void mark_stores_after_exchanges(const ct_sim_decoder *decoder)
{
    const ct_sim_kernel *kernel = decoder->kernel;
    bool *is_target = ct_sim_zeros(kernel->code.count + 1);
    for (size_t at = 0; at < kernel->code.count; ++at)
        if (kernel->code.items[at].kind == CT_SIM_BRANCH)
            is_target[kernel->code.items[at].target] = true;
    /* For each row, the stretch in which an exchange decided it. */
    uint32_t *stretches = ct_sim_zeros(decoder->row_count * sizeof *stretches), stretch = 1;
    for (size_t at = 0; at < kernel->code.count; ++at) {
        ct_sim_instruction *each = &kernel->code.items[at];
        stretch += is_target[at] || is_shared_access(each, CT_SIM_LOAD) ||
                   each->kind == CT_SIM_CALL || each->kind == CT_SIM_RETURN;
        bool depends = is_whole_exchange(kernel, each);
        for (unsigned index = 0; index < each->source_count; ++index)
            depends |= is_register(sources_of(each)[index]) &&
                       stretches[sources_of(each)[index]] == stretch;
        each->site.follows_exchange = depends && each->kind == CT_SIM_STORE;
        for (unsigned index = 0; index < each->destination_count; ++index)
            if (is_register(each->rows[index]))
                stretches[each->rows[index]] = depends ? stretch : 0;
    }
    free(stretches);
    free(is_target);
}

static bool is_set_within(const ct_sim_kernel *kernel, uint32_t first, uint32_t end, uint32_t row)
{
    for (const ct_sim_instruction *each = &kernel->code.items[first];
         each < &kernel->code.items[end]; ++each)
        for (unsigned index = 0; index < each->destination_count; ++index)
            if (each->rows[index] == row)
                return true;
    return false;
}

static void mark_spins(const ct_sim_kernel *kernel)
{
    ct_sim_instruction *const code = kernel->code.items;
    for (ct_sim_instruction *branch = code; branch < code + kernel->code.count; ++branch) {
        if (branch->kind != CT_SIM_BRANCH || code + branch->target > branch)
            continue;
        ct_sim_instruction *poll = NULL, *each = code + branch->target;
        for (; each < branch; ++each) {
            if (each->kind == CT_SIM_LOAD && each->site.is_poll && !poll &&
                each->guard == CT_SIM_NO_ROW)
                poll = each;
            else if (each->kind != CT_SIM_COMPUTE && each->kind != CT_SIM_SLEEP &&
                     (each->kind != CT_SIM_BRANCH || !poll || code + each->target <= each))
                break;
        }
        /* A loop that moves on to another flag keeps what it had from the last. */
        if (poll && each == branch &&
            !is_set_within(kernel, branch->target, (uint32_t)(branch - code), sources_of(poll)[0]))
            poll->site.is_spin = branch->site.is_spin = true;
    }
}

void ct_sim_mark_idioms(ct_sim_decoder *decoder)
{
    bool has_swap = false, has_exchange = false;
    for (size_t at = 0; at < decoder->kernel->code.count; ++at) {
        has_swap |= decoder->kernel->code.items[at].site.is_compare_and_swap;
        has_exchange |= decoder->kernel->code.items[at].kind == CT_SIM_EXCHANGE;
    }
    if (has_swap)
        mark_seeds(decoder);
    mark_atomics_on_words(decoder);
    mark_spins(decoder->kernel);
    if (!has_exchange)
        return;
    mark_broadcast_acquires(decoder->kernel);
    mark_stores_after_exchanges(decoder);
}
