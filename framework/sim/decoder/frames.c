/* What lies in the frames on a thread's stack, and among a kernel's arguments. */
#include "sim/decoder/passes.h"

static ct_sim_span span_of(const ct_sim_routine *routine, const ct_sim_variable *variable)
{
    return (ct_sim_span){routine->name, variable->offset, (uint32_t)variable->bytes};
}

/* Past the limit, a variable is left to the first object, which stands for any whole frame. */
static void add_object(ct_sim_decoder *decoder, const ct_sim_routine *routine,
                       const ct_sim_variable *variable)
{
    if (decoder->kernel->objects.count == CT_SIM_MOST_OBJECTS)
        return;
    *ct_sim_position_of(decoder, variable) = decoder->kernel->objects.count;
    *CT_SIM_ADD(decoder->kernel->objects) = span_of(routine, variable);
}

static void lay_out_frame(ct_sim_decoder *decoder, ct_sim_routine *routine)
{
    ct_sim_kernel *kernel = decoder->kernel;
    const ct_sim_body *body = routine->function->body;
    routine->frame_bytes = body->frame_bytes;
    routine->first_parameter = (uint32_t)kernel->spans.count;
    for (size_t index = 0; index < body->variable_count; ++index) {
        const ct_sim_variable *variable = body->variables[index];
        if (index < routine->function->parameters.count)
            *CT_SIM_ADD(kernel->spans) = span_of(routine, variable);
        if (variable->space == CT_SIM_LOCAL) {
            add_object(decoder, routine, variable);
            kernel->facts.local_bytes += variable->bytes;
        }
    }
}

void ct_sim_lay_out_frames(ct_sim_decoder *decoder)
{
    ct_sim_kernel *kernel = decoder->kernel;
    *CT_SIM_ADD(kernel->objects) = (ct_sim_span){"a function", 0, CT_SIM_MOST_STACK};
    for (size_t index = 0; index < kernel->routines.count; ++index)
        if (kernel->routines.items[index].function->has_body)
            lay_out_frame(decoder, &kernel->routines.items[index]);

    const ct_sim_function *entry = kernel->routines.items[0].function;
    kernel->argument_bytes = entry->body->argument_bytes;
    kernel->parameter_sizes = ct_sim_zeros((entry->parameters.count + 1) * sizeof(size_t));
    for (size_t index = 0; index < entry->parameters.count; ++index)
        kernel->parameter_sizes[index] = entry->parameters.items[index].bytes;
    kernel->facts.parameter_count = entry->parameters.count;
    kernel->facts.parameter_sizes = kernel->parameter_sizes;
}

/* The 32 of `add.u64 %rd1, %SP, 32`; NULL for any other statement. */
static const ct_sim_term *step_from_stack_pointer(const ct_sim_statement *statement)
{
    const ct_sim_term *base = ct_sim_lone_term(statement, 1),
                      *step = ct_sim_lone_term(statement, 2);
    return step && base && step->kind == CT_SIM_TERM_NUMBER && statement->operand_count == 3 &&
                   (ct_sim_is(base->name, "%SP") || ct_sim_is(base->name, "%SPL")) &&
                   strcmp(statement->opcode->text, "add.u64") == 0
               ? step
               : NULL;
}

/* Each array ends where the next begins. */
static void end_arrays(ct_sim_span *arrays, size_t count)
{
    for (size_t one = 0; one < count; ++one)
        for (size_t other = 0; other < count; ++other)
            if (arrays[other].offset - arrays[one].offset - 1 < arrays[one].bytes)
                arrays[one].bytes = arrays[other].offset - arrays[one].offset;
}

static void split_variable(ct_sim_decoder *decoder, const ct_sim_routine *routine,
                           const ct_sim_variable *whole)
{
    ct_sim_kernel *kernel = decoder->kernel;
    const size_t first_array = kernel->objects.count;
    ct_sim_table arrays = {0};
    for (size_t at = 0; at < routine->function->body->statement_count; ++at) {
        ct_sim_statement *statement = &kernel->statements.items[routine->first_statement + at];
        const ct_sim_term *step = step_from_stack_pointer(statement);
        if (!step || step->number.bits >= whole->bytes)
            continue;
        uint64_t *known = ct_sim_table_at(&arrays, (ct_sim_key){.first = step->number.bits});
        if (!*known) {
            ct_sim_variable *array = ct_sim_arena_keep(&kernel->arena, whole, sizeof *whole);
            array->offset += (uint32_t)step->number.bits;
            array->bytes -= step->number.bits;
            add_object(decoder, routine, array);
            *known = (uintptr_t)array;
        }
        statement->opcode = ct_sim_opcode_of(ct_sim_word_of("mov.u64"));
        statement->operand_count = 2;
        ct_sim_rewrite_operand(&kernel->arena, statement, 1,
                               (ct_sim_term){.name = whole->name,
                                             .variable = (ct_sim_variable *)(uintptr_t)*known,
                                             .kind = CT_SIM_TERM_VARIABLE});
    }
    end_arrays(kernel->objects.items + first_array, kernel->objects.count - first_array);
    ct_sim_table_free(&arrays);
}

/* nvcc puts a function's local arrays in one variable. It takes each one's address as an offset
 * from the stack pointer, and does no other arithmetic that way. Each becomes a variable here, so
 * that its address stays tied to it. */
void ct_sim_find_local_arrays(ct_sim_decoder *decoder)
{
    for (size_t number = 0; number < decoder->kernel->routines.count; ++number) {
        const ct_sim_routine *routine = &decoder->kernel->routines.items[number];
        const ct_sim_body *body = routine->function->body;
        for (size_t index = 0; body && index < body->variable_count; ++index) {
            if (body->variables[index]->space == CT_SIM_LOCAL) {
                split_variable(decoder, routine, body->variables[index]);
                break;
            }
        }
    }
}
