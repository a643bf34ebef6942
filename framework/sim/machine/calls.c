/* Calls and returns. Each routine has rows of its own, so only a recursive call saves any. */
#include "sim/machine/state.h"

enum { DEEPEST_CALL = 1 << 14 };

static uint32_t stack_row(const ct_sim_warp *warp, uint32_t byte)
{
    return warp->registers.first_stack_row + byte / 4;
}

static ct_sim_frame frame_at(const ct_sim_warp *warp, uint32_t depth, unsigned thread)
{
    return depth ? warp->frames.items[depth - 1].of[thread] : (ct_sim_frame){0};
}

static bool is_same_frame(ct_sim_frame one, ct_sim_frame other)
{
    return one.call == other.call && one.routine == other.routine && one.start == other.start &&
           one.is_recursive == other.is_recursive;
}

static uint32_t saved_bytes(const ct_sim_routine *routine)
{
    return (4 * routine->row_count + CT_SIM_FRAME_ALIGNMENT - 1) &
           -(uint32_t)CT_SIM_FRAME_ALIGNMENT;
}

void ct_sim_open_frame(ct_sim_warp *warp, const ct_sim_step *step, uint32_t start, uint32_t bytes)
{
    ct_sim_registers *registers = &warp->registers;
    const uint32_t first = stack_row(warp, start), end = first + bytes / 4;
    if (end > registers->row_count) {
        const uint32_t count = end + start / 4;
        ct_sim_row *file = ct_sim_zeros(count * sizeof *file);
        memcpy(file, registers->file, registers->row_count * sizeof *file);
        free(registers->file);
        registers->file = file;
        registers->row_count = count;
    }
    if (step->threads == warp->live)
        memset(&registers->file[first], warp->machine->poison, (end - first) * sizeof(ct_sim_row));
    for (uint32_t row = first; step->threads != warp->live && row < end; ++row)
        ct_sim_set(&registers->file[row], warp->machine->poison * 0x01010101U, step->threads);
    CT_SIM_ANNOUNCE(warp->machine, renew_rows, step, first, end - first);
}

static void copy_span(ct_sim_warp *warp, const ct_sim_step *step, uint32_t to, uint32_t from,
                      uint32_t bytes)
{
    for (uint32_t at = 0; at < bytes; at += 4)
        ct_sim_move_row(warp, step, stack_row(warp, to + at), stack_row(warp, from + at));
}

static bool fits(const ct_sim_kernel *kernel, const ct_sim_call *call,
                 const ct_sim_routine *routine)
{
    const ct_sim_function *function = routine->function;
    if (call->has_result != function->has_result ||
        call->argument_count != function->parameters.count)
        return false;
    for (uint32_t index = 0; index < call->argument_count; ++index)
        if (kernel->spans.items[call->first_argument + index].bytes !=
            function->parameters.items[index].bytes)
            return false;
    return true;
}

static uint32_t top_of(const ct_sim_warp *warp, uint32_t depth, unsigned thread)
{
    const ct_sim_frame frame = frame_at(warp, depth, thread);
    const uint32_t end =
        frame.start + warp->machine->kernel->routines.items[frame.routine].frame_bytes;
    return end > warp->stack_tops[thread] ? end : warp->stack_tops[thread];
}

/* Its routine is 0 if the pointer leads to none. */
static ct_sim_frame plan_frame(const ct_sim_warp *warp, ct_sim_group group, unsigned thread)
{
    const ct_sim_kernel *kernel = warp->machine->kernel;
    const ct_sim_instruction *now = &kernel->code.items[group.at];
    ct_sim_frame frame = {group.at, now->target, top_of(warp, group.depth, thread), false,
                          warp->stack_tops[thread]};
    const ct_sim_row *file = warp->registers.file;
    const uint64_t address =
        (uint64_t)file[now->rows[1]].of[thread] << 32 | file[now->rows[0]].of[thread];
    for (uint32_t index = 1; !frame.routine && index < kernel->routines.count; ++index)
        frame.routine = kernel->routines.items[index].address == address ? index : 0;
    for (uint32_t depth = group.depth; depth && !frame.is_recursive; --depth)
        frame.is_recursive = frame_at(warp, depth, thread).routine == frame.routine;
    frame.start += frame.is_recursive ? saved_bytes(&kernel->routines.items[frame.routine]) : 0;
    return frame;
}

/* A GPU makes room for any chain of calls that ptxas can bound, so only recursion and alloca can
 * overflow. */
static bool has_stack_for(ct_sim_warp *warp, const ct_sim_step *step, uint32_t depth, size_t bytes)
{
    if (warp->machine->is_speculative)
        return ct_sim_abandon(warp->machine);
    const ct_sim_surroundings *gpu = warp->machine->grid.launch->surroundings;
    const ct_sim_limits limits = gpu ? gpu->ask_limits(gpu) : (ct_sim_limits){0};
    const unsigned lead = (unsigned)__builtin_ctz(step->threads);
    for (uint32_t level = 0; limits.frame_bytes && level <= depth; ++level)
        bytes += limits.frame_bytes[frame_at(warp, level, lead).routine];
    return !limits.frame_bytes || bytes <= limits.stack_bytes ||
           ct_sim_stop(warp, step, CT_SIM_STACK_OVERFLOW,
                       "the stack overflowed, %u calls deep: their frames need %zu bytes, and a "
                       "thread has %zu. Raise cudaLimitStackSize, or use less",
                       depth, bytes, limits.stack_bytes);
}

static bool enter(ct_sim_warp *warp, const ct_sim_step *step, ct_sim_frame frame, uint32_t depth)
{
    const ct_sim_kernel *kernel = warp->machine->kernel;
    const ct_sim_routine *routine = &kernel->routines.items[frame.routine];
    const ct_sim_call *call = &kernel->calls.items[step->instruction->detail];
    const uint32_t caller = frame_at(warp, depth, (unsigned)__builtin_ctz(step->threads)).start;
    if (!frame.routine || !fits(kernel, call, routine))
        return ct_sim_stop(warp, step, CT_SIM_BAD_CALL, "a call leads to no function of that type");
    if (!routine->function->has_body) {
        ct_sim_park(warp, (ct_sim_group){frame.call + 1, step->threads, depth, CT_SIM_READY});
        return ct_sim_call_builtin(warp, step, routine, caller);
    }
    if (frame.is_recursive && !has_stack_for(warp, step, depth + 1, 0))
        return false;
    if (frame.start + routine->frame_bytes > CT_SIM_MOST_STACK || depth == DEEPEST_CALL)
        return ct_sim_stop(warp, step, CT_SIM_STACK_OVERFLOW, "the stack overflowed, %u calls deep",
                           depth + 1);
    ct_sim_open_frame(warp, step, frame.start, routine->frame_bytes);
    for (uint32_t row = 0; frame.is_recursive && row < routine->row_count; ++row)
        ct_sim_move_row(warp, step, stack_row(warp, frame.start - saved_bytes(routine)) + row,
                        routine->first_row + row);
    for (uint32_t index = call->has_result; index < call->argument_count; ++index) {
        const ct_sim_span *given = &kernel->spans.items[call->first_argument + index];
        copy_span(warp, step,
                  frame.start + kernel->spans.items[routine->first_parameter + index].offset,
                  caller + given->offset, given->bytes);
    }
    ct_sim_put(warp, step, routine->first_row, frame.start / CT_SIM_FRAME_ALIGNMENT);
    ct_sim_park(warp, (ct_sim_group){routine->entry, step->threads, depth + 1, CT_SIM_READY});
    return true;
}

/* The threads whose calls, at a depth, are those of the first of `threads`. */
static uint32_t find_alike(const ct_sim_warp *warp, uint32_t depth, uint32_t threads)
{
    const unsigned lead = (unsigned)__builtin_ctz(threads);
    uint32_t alike = 0;
    while (threads) {
        const unsigned thread = ct_sim_next_thread(&threads);
        alike |= (uint32_t)is_same_frame(frame_at(warp, depth, thread), frame_at(warp, depth, lead))
                 << thread;
    }
    return alike;
}

void ct_sim_call_routine(ct_sim_warp *warp, const ct_sim_step *step, ct_sim_group group)
{
    if (warp->frames.count == group.depth)
        (void)CT_SIM_ADD(warp->frames);
    for (uint32_t rest = group.threads; rest;) {
        const unsigned thread = ct_sim_next_thread(&rest);
        warp->frames.items[group.depth].of[thread] = plan_frame(warp, group, thread);
    }
    ct_sim_step some = *step;
    for (uint32_t rest = group.threads; rest; rest &= ~some.threads) {
        some.threads = find_alike(warp, group.depth + 1, rest);
        if (!enter(warp, &some, frame_at(warp, group.depth + 1, (unsigned)__builtin_ctz(rest)),
                   group.depth))
            return;
    }
}

void ct_sim_return(ct_sim_warp *warp, const ct_sim_step *step, ct_sim_group group)
{
    const ct_sim_kernel *kernel = warp->machine->kernel;
    ct_sim_step some = *step;
    for (uint32_t rest = group.threads; rest; rest &= ~some.threads) {
        some.threads = find_alike(warp, group.depth, rest);
        for (uint32_t each = some.threads; each;) {
            const unsigned thread = ct_sim_next_thread(&each);
            warp->stack_tops[thread] = frame_at(warp, group.depth, thread).caller_top;
        }
        const unsigned lead = (unsigned)__builtin_ctz(rest);
        const ct_sim_frame frame = frame_at(warp, group.depth, lead);
        const ct_sim_routine *routine = &kernel->routines.items[frame.routine];
        const ct_sim_call *call = &kernel->calls.items[kernel->code.items[frame.call].detail];
        if (call->has_result) {
            const ct_sim_span *wanted = &kernel->spans.items[call->first_argument];
            copy_span(warp, &some, frame_at(warp, group.depth - 1, lead).start + wanted->offset,
                      frame.start + kernel->spans.items[routine->first_parameter].offset,
                      wanted->bytes);
        }
        for (uint32_t row = 0; frame.is_recursive && row < routine->row_count; ++row)
            ct_sim_move_row(warp, &some, routine->first_row + row,
                            stack_row(warp, frame.start - saved_bytes(routine)) + row);
        ct_sim_park(warp,
                    (ct_sim_group){frame.call + 1, some.threads, group.depth - 1, CT_SIM_READY});
    }
}

/* Moves one thread's top, unless that stops the kernel. */
static void move_top(ct_sim_warp *warp, const ct_sim_step *alone, uint32_t depth)
{
    const uint32_t *rows = alone->instruction->rows;
    const unsigned thread = (unsigned)__builtin_ctz(alone->threads);
    const ct_sim_row *file = warp->registers.file;
    const uint32_t low = file[rows[1]].of[thread], alignment = file[rows[3]].of[thread];
    const uint32_t top = top_of(warp, depth, thread);
    if (alone->instruction->detail) {
        const uint32_t old = (low - CT_SIM_LOCAL_BIAS) & -(uint32_t)CT_SIM_FRAME_ALIGNMENT;
        warp->stack_tops[thread] = old < top ? old : top;
        return;
    }
    const size_t start = ct_sim_round_up(top, alignment ? alignment : 1);
    const size_t end = ct_sim_round_up(start + low, CT_SIM_FRAME_ALIGNMENT);
    if (file[rows[2]].of[thread] || end > CT_SIM_MOST_STACK) {
        ct_sim_stop(warp, alone, CT_SIM_STACK_OVERFLOW, "the stack overflowed in alloca");
        return;
    }
    size_t given = end;
    for (uint32_t level = 0; level <= depth; ++level) {
        const ct_sim_frame frame = frame_at(warp, level, thread);
        const ct_sim_routine *routine = &warp->machine->kernel->routines.items[frame.routine];
        given -= routine->frame_bytes + (frame.is_recursive ? saved_bytes(routine) : 0);
    }
    if (end == top || has_stack_for(warp, alone, depth, given)) {
        ct_sim_open_frame(warp, alone, top, (uint32_t)end - top);
        warp->stack_tops[thread] = (uint32_t)end;
        ct_sim_put(warp, alone, rows[0], CT_SIM_LOCAL_BIAS + (uint32_t)start);
    }
}

void ct_sim_move_stack(ct_sim_warp *warp, const ct_sim_step *step, ct_sim_group group)
{
    ct_sim_step alone = *step;
    warp->machine->has_moved_stacks = true;
    for (uint32_t rest = group.threads; rest && !warp->machine->problem->status;) {
        alone.threads = 1U << ct_sim_next_thread(&rest);
        move_top(warp, &alone, group.depth);
    }
    group.at += 1;
    ct_sim_park(warp, group);
}
