/* Gives shared variables the offsets that ptxas gives them. */
#include "sim/decoder/passes.h"

enum {
    LARGEST_SHARED = 1 << 18,
    DYNAMIC_ALIGNMENT = 16,
    /* The driver keeps this much of each block's memory; from sm_90 on, at its start. */
    RESERVED_BYTES = 1024,
    RESERVES_THE_START = 90
};

/* Cooperative groups keep their scratch space there. */
static ct_sim_variable reserved = {.name = {"reserved_memory", sizeof "reserved_memory" - 1},
                                   .space = CT_SIM_SHARED,
                                   .bytes = RESERVED_BYTES};

/* ptxas lays variables out by these ranks, and then in the order of the text. */
typedef enum { VISIBLE, THE_KERNELS, THE_MODULES, A_FUNCTIONS, UNUSED } rank;

typedef struct {
    const ct_sim_variable *variable;
    rank rank;
    /* For an error to name. */
    const ct_sim_statement *use;
} candidate;

typedef struct {
    ct_sim_decoder *decoder;
    CT_SIM_LIST(candidate) fixed, dynamic;
    ct_sim_table seen;
    bool uses_reserved;
} layout;

static void note(layout *work, candidate found)
{
    uint64_t *is_seen =
        ct_sim_table_at(&work->seen, (ct_sim_key){.first = (uintptr_t)found.variable});
    if (!*is_seen && found.variable->is_extern)
        *CT_SIM_ADD(work->dynamic) = found;
    else if (!*is_seen)
        *CT_SIM_ADD(work->fixed) = found;
    *is_seen = true;
}

static void note_operand(layout *work, ct_sim_statement *statement, size_t operand, rank own)
{
    const ct_sim_term *term = statement->operands[operand].terms;
    const ct_sim_term *end = term + statement->operands[operand].length;
    if (term + 1 == end && term->kind == CT_SIM_TERM_OTHER_NAME &&
        ct_sim_is(term->name, "%reserved_smem_offset_1")) {
        work->uses_reserved = true;
        ct_sim_rewrite_operand(
            &work->decoder->kernel->arena, statement, operand,
            (ct_sim_term){.name = term->name, .variable = &reserved, .kind = CT_SIM_TERM_VARIABLE});
    }
    for (; term < end; ++term) {
        if (term->kind != CT_SIM_TERM_VARIABLE || term->variable->space != CT_SIM_SHARED)
            continue;
        const rank ranked = term->variable->number       ? own
                            : term->variable->is_visible ? VISIBLE
                                                         : THE_MODULES;
        note(work, (candidate){term->variable, ranked, statement});
    }
}

static void note_routine(layout *work, const ct_sim_routine *routine)
{
    const ct_sim_body *body = routine->function->body;
    const rank own = routine->function->is_kernel ? THE_KERNELS : A_FUNCTIONS;
    ct_sim_statement *statements =
        &work->decoder->kernel->statements.items[routine->first_statement];
    for (size_t at = 0; at < body->statement_count; ++at)
        for (size_t operand = 0; operand < statements[at].operand_count; ++operand)
            note_operand(work, &statements[at], operand, own);
    for (size_t index = 0; index < body->variable_count; ++index)
        if (body->variables[index]->space == CT_SIM_SHARED)
            note(work, (candidate){body->variables[index], UNUSED, statements});
}

#define COMPARE(one, other) (((one) > (other)) - ((one) < (other)))

static int compare_ranks(const void *left, const void *right)
{
    const candidate *one = left, *other = right;
    return one->rank != other->rank ? COMPARE(one->rank, other->rank)
                                    : COMPARE(one->variable->name.text, other->variable->name.text);
}

/* Under -G the most aligned come first, and then the smallest. Equals may lie otherwise on a GPU.
 */
static int compare_sizes(const void *left, const void *right)
{
    const ct_sim_variable *one = ((const candidate *)left)->variable;
    const ct_sim_variable *other = ((const candidate *)right)->variable;
    return one->alignment != other->alignment ? COMPARE(other->alignment, one->alignment)
           : one->bytes != other->bytes       ? COMPARE(one->bytes, other->bytes)
                                              : compare_ranks(left, right);
}

static void add_span(ct_sim_decoder *decoder, const ct_sim_variable *variable, size_t offset)
{
    ct_sim_kernel *kernel = decoder->kernel;
    *ct_sim_position_of(decoder, variable) = kernel->shared.count;
    *CT_SIM_ADD(kernel->shared) = (ct_sim_span){ct_sim_plain_name(variable->name), (uint32_t)offset,
                                                (uint32_t)variable->bytes};
}

/* Gives where the last that takes room ends. An unused one only adds to the kernel's size. */
static size_t place_fixed(layout *work, size_t first)
{
    ct_sim_decoder *decoder = work->decoder;
    const bool is_debug = decoder->module->is_debug;
    if (work->fixed.count)
        qsort(work->fixed.items, work->fixed.count, sizeof(candidate),
              is_debug ? compare_sizes : compare_ranks);
    size_t end = 0, used_end = 0;
    for (size_t index = 0; index < work->fixed.count; ++index) {
        const candidate *each = &work->fixed.items[index];
        const size_t offset = ct_sim_round_up(end, each->variable->alignment);
        end = offset + each->variable->bytes;
        if (end > LARGEST_SHARED) {
            decoder->statement = each->use;
            ct_sim_refuse(decoder, "there is no room for `%s` in shared memory",
                          ct_sim_plain_name(each->variable->name));
            return 0;
        }
        if (each->rank != UNUSED)
            add_span(decoder, each->variable, first + offset);
        used_end = each->rank != UNUSED || is_debug ? end : used_end;
    }
    decoder->kernel->facts.static_shared_bytes = end;
    return used_end;
}

static size_t dynamic_start(size_t fixed_end, size_t alignment)
{
    return ct_sim_round_up(fixed_end,
                           alignment > DYNAMIC_ALIGNMENT ? alignment : DYNAMIC_ALIGNMENT);
}

/* Each extern array starts at its own alignment. One span covers them all. */
static void place_dynamic(layout *work, size_t first, size_t fixed_end)
{
    ct_sim_decoder *decoder = work->decoder;
    ct_sim_span *span = &decoder->kernel->shared.items[0];
    size_t lowest = dynamic_start(fixed_end, 1), highest = lowest;
    for (size_t index = 0; index < work->dynamic.count; ++index) {
        const ct_sim_variable *array = work->dynamic.items[index].variable;
        const size_t start = dynamic_start(fixed_end, array->alignment);
        *ct_sim_extern_offset_of(decoder, array) = first + start;
        lowest = !index || start < lowest ? start : lowest;
        highest = start > highest ? start : highest;
        span->name = ct_sim_plain_name(array->name);
    }
    span->offset = (uint32_t)(first + lowest);
    span->bytes = (uint32_t)(highest - lowest);
    decoder->uses_dynamic_shared = work->dynamic.count != 0;
    size_t *size = &decoder->kernel->facts.static_shared_bytes;
    if (decoder->module->dynamic_shared_alignment)
        *size = dynamic_start(*size, decoder->module->dynamic_shared_alignment);
}

void ct_sim_lay_out_shared_memory(ct_sim_decoder *decoder)
{
    ct_sim_kernel *kernel = decoder->kernel;
    layout work = {.decoder = decoder};
    for (size_t index = 0; index < kernel->routines.count; ++index)
        if (kernel->routines.items[index].function->has_body)
            note_routine(&work, &kernel->routines.items[index]);

    /* Before sm_90 only the driver knows where the reserved part is. Here it lies below 0 then,
     * where it moves nothing else. It gets storage only if it is used. */
    CT_SIM_ADD(kernel->shared)->name = "dynamic memory";
    const size_t first = work.uses_reserved ? RESERVED_BYTES : 0;
    if (work.uses_reserved)
        add_span(decoder, &reserved, 0);
    kernel->shared_start =
        (decoder->module->architecture >= RESERVES_THE_START ? RESERVED_BYTES : 0) - (int32_t)first;
    place_dynamic(&work, first, place_fixed(&work, first));
    free(work.fixed.items);
    free(work.dynamic.items);
    ct_sim_table_free(&work.seen);
}
