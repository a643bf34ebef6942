/* Carries undefined bits between registers and memory, and reports those that decide an address. */
#include "sim/checks/observers.h"
#include "sim/checks/undefined/trace.h"

typedef struct {
    ct_sim_marks *shared;
    ct_sim_trace warps[CT_SIM_MOST_WARPS];
} slot_trace;

static CT_SIM_LIST(slot_trace *) slots;

static void on_begin_block(const ct_sim_block *block)
{
    const size_t bytes = block->grid->shared_bytes;
    if (block->slot == slots.count) {
        slot_trace *slot = *CT_SIM_ADD(slots) = ct_sim_zeros(sizeof *slot);
        slot->shared = ct_sim_make_marks(bytes, false);
        return;
    }
    ct_sim_marks *marks = slots.items[block->slot]->shared;
    memset(marks->bits, 0xff, bytes);
    if (marks->has_origins)
        memset(marks->origins, 0, (bytes / 4 + 1) * 4);
    marks->has_origins = false;
}

static void on_end_launch(const ct_sim_grid *grid)
{
    while (slots.count) {
        slot_trace *slot = slots.items[--slots.count];
        for (ct_sim_trace *trace = slot->warps; trace < slot->warps + grid->warp_count; ++trace) {
            free(trace->bits);
            free(trace->origins);
            free(trace->followed);
        }
        free(slot->shared);
        free(slot);
    }
}

static void on_begin_warp(const ct_sim_step *step)
{
    ct_sim_registers *registers = step->registers;
    registers->trace = &slots.items[step->block->slot]->warps[step->warp];
    for (uint32_t row = 0; registers->followed_count; ++row)
        ct_sim_define_row(registers, row, CT_SIM_ALL_THREADS);
}

static void on_renew_rows(const ct_sim_step *step, uint32_t first, uint32_t count)
{
    const ct_sim_trace *trace = ct_sim_open_trace(step->registers);
    for (uint32_t row = first; row < first + count; ++row) {
        ct_sim_set(&trace->bits[row], UINT32_MAX, step->threads);
        ct_sim_set(&trace->origins[row], 0, step->threads);
    }
}

static void on_move_row(const ct_sim_step *step, uint32_t to, uint32_t from)
{
    const ct_sim_trace *trace = step->registers->trace;
    if (!trace->bits)
        return;
    ct_sim_blend(&trace->bits[to], &trace->bits[from], step->threads);
    ct_sim_blend(&trace->origins[to], &trace->origins[from], step->threads);
    ct_sim_note_row(step->registers, to);
}

static void check_address(const ct_sim_step *step, uint32_t row)
{
    ct_sim_step some = *step;
    some.threads &= step->registers->followed[row];
    if (!some.threads)
        return;
    const uint32_t origin = step->registers->trace->origins[row].of[__builtin_ctz(some.threads)];
    const ct_sim_place *place = step->instruction->site.place;
    if (!ct_sim_is_first_report(CT_SIM_CHECK_UNDEFINED, place, ct_sim_place_of_origin(origin)))
        return;
    ct_text text = {0};
    ct_text_printf(&text, "an undefined value decides an address in `%s`\n  ",
                   step->block->grid->kernel->routines.items[0].name);
    ct_sim_name_step(&text, &some);
    ct_text_printf(&text, " uses it");
    ct_sim_quote_place(&text, place);
    ct_text_printf(&text, "\n  ");
    ct_sim_describe_origin(&text, origin);
    ct_sim_report(CT_SIM_CHECK_UNDEFINED, "%s", text.data);
    ct_text_free(&text);
}

static void on_execute(const ct_sim_step *step, uint32_t passed)
{
    const ct_sim_instruction *now = step->instruction;
    const uint32_t *address = now->rows + now->destination_count;
    if (now->kind == CT_SIM_COMPUTE) {
        const uint32_t unsure =
            now->guard == CT_SIM_NO_ROW
                ? 0
                : step->registers->followed[now->guard] & (step->threads | passed);
        ct_sim_follow_computation(step);
        if (unsure)
            ct_sim_follow_guard(step, unsure);
    } else if (now->kind == CT_SIM_COPY) {
        check_address(step, address[0]);
        check_address(step, address[2]);
    } else if (now->kind <= CT_SIM_ATOMIC || now->kind == CT_SIM_CALL) {
        check_address(step, address[0]);
        if (now->space != CT_SIM_SHARED)
            check_address(step, address[1]);
    }
}

CT_SIM_VECTORISED static bool meets_undefined(const ct_sim_access *access, const char *bits)
{
    const uint32_t threads = access->step.threads, bytes = access->bytes;
    uint32_t any = 0;
    if (!access->offsets && access->stride && threads == CT_SIM_ALL_THREADS) {
        for (size_t at = 0; at < (size_t)bytes * CT_SIM_WARP; at += 4) {
            uint32_t word;
            memcpy(&word, bits + access->first + at, sizeof word);
            any |= word;
        }
        return any;
    }
    /* Neighbouring bytes may be taken in too, as that only costs a closer look. */
    for (uint32_t rest = access->offsets || access->stride ? threads : threads & -threads; rest;) {
        const uint64_t offset = ct_sim_offset_of(access, ct_sim_next_thread(&rest));
        const uint32_t *words = (const uint32_t *)bits + offset / 4;
        any |= words[0];
        for (uint32_t word = 1; word < bytes / 4; ++word)
            any |= words[word];
    }
    return any;
}

static void read_marks(const ct_sim_access *access, const ct_sim_marks *marks)
{
    ct_sim_registers *registers = access->step.registers;
    const uint32_t count = ct_sim_rows_in_access(access);
    if (!marks || !marks->bits || !meets_undefined(access, marks->bits)) {
        for (uint32_t index = 0; registers->followed_count && index < count; ++index)
            ct_sim_define_row(registers, access->rows[index], access->step.threads);
        return;
    }
    const ct_sim_trace *trace = ct_sim_open_trace(registers);
    ct_sim_read_rows(access, marks->bits, trace->bits);
    uint32_t own = 0;
    for (uint32_t index = 0; index < count; ++index) {
        const uint32_t row = access->rows[index];
        ct_sim_note_row(registers, row);
        for (uint32_t rest = registers->followed[row] & access->step.threads; rest;) {
            const unsigned thread = ct_sim_next_thread(&rest);
            const uint64_t offset =
                ct_sim_offset_of(access, thread) + (uint64_t)index * access->element_bytes;
            const uint32_t origin = marks->has_origins ? marks->origins[offset / 4] : 0;
            own = origin || own ? own : ct_sim_origin_of_read(access, thread);
            trace->origins[row].of[thread] = origin ? origin : own;
        }
    }
}

static uint32_t followed_among(const ct_sim_registers *registers, const uint32_t *rows,
                               uint32_t count)
{
    uint32_t threads = 0;
    for (uint32_t index = 0; registers->followed_count && index < count; ++index)
        threads |= registers->followed[rows[index]];
    return threads;
}

static void write_marks(const ct_sim_access *access, ct_sim_marks *marks, bool is_undefined)
{
    static const ct_sim_row zeros[CT_SIM_WIDEST_ACCESS / 4];
    if (!is_undefined) {
        ct_sim_write_bytes(access, marks->bits, (const char *)zeros);
        return;
    }
    const ct_sim_registers *registers = access->step.registers;
    ct_sim_row room[CT_SIM_WIDEST_ACCESS / 4];
    ct_sim_write_bytes(access, marks->bits, ct_sim_pack_rows(access, registers->trace->bits, room));
    marks->has_origins = true;
    for (uint32_t index = 0; index < ct_sim_rows_in_access(access); ++index) {
        const uint32_t row = access->rows[index];
        for (uint32_t rest = registers->followed[row] & access->step.threads; rest;) {
            const unsigned thread = ct_sim_next_thread(&rest);
            marks->origins[(ct_sim_offset_of(access, thread) +
                            (uint64_t)index * access->element_bytes) /
                           4] = registers->trace->origins[row].of[thread];
        }
    }
}

/* One thread's atomic. An exchange passes bits on; other atomics mix them. */
static void update_marks(const ct_sim_access *access, ct_sim_marks *marks, unsigned thread)
{
    const ct_sim_instruction *now = access->step.instruction;
    const uint32_t each = now->destination_count;
    const uint32_t *operand =
        now->rows + 2 + (size_t)each * (now->site.is_compare_and_swap ? 2 : 1);
    ct_sim_registers *registers = access->step.registers;
    const ct_sim_trace *trace = ct_sim_open_trace(registers);
    const uint64_t offset = ct_sim_offset_of(access, thread);
    uint64_t old = 0, given = 0;
    memcpy(&old, marks->bits + offset, access->bytes);
    for (uint32_t row = 0; row < each; ++row)
        given |= (uint64_t)trace->bits[operand[row]].of[thread] << 32 * row;
    given &= UINT64_MAX >> (64 - 8 * access->bytes);
    uint32_t origin = trace->origins[operand[(uint32_t)given ? 0 : each - 1]].of[thread];

    ct_sim_access alone = *access;
    alone.step.threads = 1U << thread;
    read_marks(&alone, marks);
    if (now->site.is_compare_and_swap && access->found[thread] != access->expected[thread])
        return;
    if (!now->site.is_compare_and_swap && !now->is_replacement) {
        origin = old ? trace->origins[now->rows[(uint32_t)old ? 0 : each - 1]].of[thread] : origin;
        origin |= CT_SIM_WAS_COMPUTED;
        given = old | given ? UINT64_MAX : 0;
    }
    memcpy(marks->bits + offset, &given, access->bytes);
    marks->has_origins |= given != 0;
    for (uint32_t row = 0; given && row < each; ++row)
        marks->origins[offset / 4 + row] = origin;
}

static bool brings_undefined(const ct_sim_access *access)
{
    const uint32_t count = ct_sim_rows_in_access(access);
    const ct_sim_step *step = &access->step;
    if (access->kind == CT_SIM_WRITE)
        return followed_among(step->registers, access->rows, count) & step->threads;
    return access->kind == CT_SIM_UPDATE &&
           followed_among(step->registers, access->rows + count + 2, 2 * count) & step->threads;
}

static void follow_access(const ct_sim_access *access, ct_sim_marks *marks, bool is_undefined)
{
    if (access->kind == CT_SIM_WRITE) {
        if (marks && marks->bits)
            write_marks(access, marks, is_undefined);
    } else if (access->kind == CT_SIM_READ || !marks || !marks->bits ||
               (!is_undefined && !meets_undefined(access, marks->bits))) {
        read_marks(access, access->kind == CT_SIM_READ ? marks : NULL);
    } else {
        for (unsigned turn = 0; turn < CT_SIM_WARP; ++turn) {
            const unsigned thread = access->is_descending ? CT_SIM_WARP - 1 - turn : turn;
            if (access->step.threads >> thread & 1)
                update_marks(access, marks, thread);
        }
    }
}

static void on_access(const ct_sim_access *access)
{
    if (!access->rows)
        return;
    const bool is_undefined = brings_undefined(access);
    follow_access(access,
                  access->space == CT_SIM_SHARED
                      ? slots.items[access->step.block->slot]->shared
                      : ct_sim_marks_of(access->allocation, is_undefined),
                  is_undefined);
}

static void on_access_stack(const ct_sim_access *access)
{
    ct_sim_registers *registers = access->step.registers;
    const ct_sim_trace *trace = ct_sim_open_trace(registers);
    ct_sim_marks marks = {(char *)&trace->bits[registers->first_stack_row],
                          trace->origins[registers->first_stack_row].of, true};
    follow_access(access, &marks, brings_undefined(access));
}

const ct_sim_observer ct_sim_undefined_observer = {.end_launch = on_end_launch,
                                                   .begin_block = on_begin_block,
                                                   .begin_warp = on_begin_warp,
                                                   .execute = on_execute,
                                                   .move_row = on_move_row,
                                                   .renew_rows = on_renew_rows,
                                                   .exchange = ct_sim_follow_exchange,
                                                   .access = on_access,
                                                   .access_stack = on_access_stack};
