/* Carries undefined bits between registers and memory, and reports those that decide an address. */
#include "sim/checks/undefined/state.h"

static void on_begin_block(void *state, const ct_sim_block *block)
{
    ct_sim_undefined *check = state;
    const size_t bytes = block->grid->shared_bytes;
    if (block->slot == check->blocks.count) {
        ct_sim_block_marks *added = *CT_SIM_ADD(check->blocks) = ct_sim_zeros(sizeof *added);
        added->shared = ct_sim_make_marks(bytes, false);
        return;
    }
    ct_sim_marks *marks = check->blocks.items[block->slot]->shared;
    memset(marks->bits, 0xff, bytes);
    if (marks->has_origins)
        memset(marks->origins, 0, (bytes / 4 + 1) * 4);
    marks->has_origins = false;
}

static void on_end_launch(void *state, const ct_sim_grid *grid)
{
    ct_sim_undefined *check = state;
    while (check->blocks.count) {
        ct_sim_block_marks *block = check->blocks.items[--check->blocks.count];
        for (ct_sim_warp_marks *warp = block->warps; warp < block->warps + grid->warp_count;
             ++warp) {
            free(warp->bits);
            free(warp->origins);
            free(warp->followed);
        }
        free(block->shared);
        free(block);
    }
}

static void on_begin_warp(void *state, const ct_sim_step *step)
{
    ct_sim_warp_marks *warp = ct_sim_marks_of_warp(state, step);
    warp->registers = step->registers;
    /* The last block in the slot may have left rows, which are watched until they are cleared. */
    warp->registers->watcher_count += warp->followed_count != 0;
    for (uint32_t row = 0; warp->followed_count; ++row)
        ct_sim_define_row(warp, row, CT_SIM_ALL_THREADS);
}

static void on_renew_rows(void *state, const ct_sim_step *step, uint32_t first, uint32_t count)
{
    ct_sim_warp_marks *warp = ct_sim_marks_of_warp(state, step);
    ct_sim_open_rows(warp);
    for (uint32_t row = first; row < first + count; ++row) {
        ct_sim_set(&warp->bits[row], UINT32_MAX, step->threads);
        ct_sim_set(&warp->origins[row], 0, step->threads);
    }
}

static void on_move_row(void *state, const ct_sim_step *step, uint32_t to, uint32_t from)
{
    ct_sim_warp_marks *warp = ct_sim_marks_of_warp(state, step);
    if (!warp->bits)
        return;
    ct_sim_blend(&warp->bits[to], &warp->bits[from], step->threads);
    ct_sim_blend(&warp->origins[to], &warp->origins[from], step->threads);
    ct_sim_note_row(warp, to);
}

static void check_address(ct_sim_undefined *check, const ct_sim_step *step, uint32_t row)
{
    const ct_sim_warp_marks *warp = ct_sim_marks_of_warp(check, step);
    ct_sim_step some = *step;
    some.threads &= warp->followed[row];
    if (!some.threads)
        return;
    const uint32_t origin = warp->origins[row].of[__builtin_ctz(some.threads)];
    const ct_sim_place *place = step->instruction->site.place;
    if (!ct_sim_is_first_report(check->reports, CT_SIM_CHECK_UNDEFINED, place,
                                ct_sim_place_of_origin(check, origin)))
        return;
    ct_text text = {0};
    ct_text_printf(&text, "an undefined value decides an address in `%s`\n  ",
                   step->block->grid->kernel->routines.items[0].name);
    ct_sim_name_step(&text, &some);
    ct_text_printf(&text, " uses it");
    ct_sim_quote_place(&text, place);
    ct_text_printf(&text, "\n  ");
    ct_sim_describe_origin(check, &text, origin);
    ct_sim_report(check->reports, CT_SIM_CHECK_UNDEFINED, "%s", text.data);
    ct_text_free(&text);
}

static __attribute__((noinline)) void follow_instruction(ct_sim_undefined *check,
                                                         const ct_sim_step *step, uint32_t unsure)
{
    const ct_sim_instruction *now = step->instruction;
    const uint32_t *address = now->rows + now->destination_count;
    if (now->kind == CT_SIM_COMPUTE) {
        ct_sim_warp_marks *warp = ct_sim_marks_of_warp(check, step);
        ct_sim_follow_computation(warp, step);
        if (unsure)
            ct_sim_follow_guard(warp, step, unsure);
    } else if (now->kind == CT_SIM_COPY) {
        check_address(check, step, address[0]);
        check_address(check, step, address[2]);
    } else if (now->kind <= CT_SIM_ATOMIC || now->kind == CT_SIM_CALL) {
        check_address(check, step, address[0]);
        if (now->space != CT_SIM_SHARED)
            check_address(check, step, address[1]);
    }
}

static uint32_t followed_among(const ct_sim_warp_marks *warp, const uint32_t *rows, uint32_t count)
{
    uint32_t threads = 0;
    for (uint32_t index = 0; warp->followed_count && index < count; ++index)
        threads |= warp->followed[rows[index]];
    return threads;
}

static void on_execute(void *state, const ct_sim_step *step, uint32_t passed)
{
    const ct_sim_warp_marks *warp = ct_sim_marks_of_warp(state, step);
    const ct_sim_instruction *now = step->instruction;
    const uint32_t unsure =
        followed_among(warp, &now->guard, now->guard != CT_SIM_NO_ROW) & (step->threads | passed);
    if (unsure ||
        followed_among(warp, now->rows, now->destination_count + now->source_count) & step->threads)
        follow_instruction(state, step, unsure);
}

static void on_exchange(void *state, const ct_sim_exchange *exchange)
{
    ct_sim_follow_exchange(state, exchange);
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

static void read_marks(ct_sim_undefined *check, const ct_sim_access *access,
                       const ct_sim_marks *marks)
{
    ct_sim_warp_marks *warp = ct_sim_marks_of_warp(check, &access->step);
    const uint32_t count = ct_sim_rows_in_access(access);
    if (!marks || !meets_undefined(access, marks->bits)) {
        for (uint32_t index = 0; warp->followed_count && index < count; ++index)
            ct_sim_define_row(warp, access->rows[index], access->step.threads);
        return;
    }
    ct_sim_open_rows(warp);
    ct_sim_read_rows(access, marks->bits, warp->bits);
    uint32_t own = 0;
    for (uint32_t index = 0; index < count; ++index) {
        const uint32_t row = access->rows[index];
        ct_sim_note_row(warp, row);
        for (uint32_t rest = warp->followed[row] & access->step.threads; rest;) {
            const unsigned thread = ct_sim_next_thread(&rest);
            const uint64_t offset =
                ct_sim_offset_of(access, thread) + (uint64_t)index * access->element_bytes;
            const uint32_t origin = marks->has_origins ? marks->origins[offset / 4] : 0;
            own = origin || own ? own : ct_sim_origin_of_read(check, access, thread);
            warp->origins[row].of[thread] = origin ? origin : own;
        }
    }
}

static void write_marks(const ct_sim_warp_marks *warp, const ct_sim_access *access,
                        ct_sim_marks *marks, bool is_undefined)
{
    static const ct_sim_row zeros[CT_SIM_WIDEST_ACCESS / 4];
    if (!is_undefined) {
        ct_sim_write_bytes(access, marks->bits, (const char *)zeros);
        return;
    }
    ct_sim_row room[CT_SIM_WIDEST_ACCESS / 4];
    ct_sim_write_bytes(access, marks->bits, ct_sim_pack_rows(access, warp->bits, room));
    marks->has_origins = true;
    for (uint32_t index = 0; index < ct_sim_rows_in_access(access); ++index) {
        const uint32_t row = access->rows[index];
        for (uint32_t rest = warp->followed[row] & access->step.threads; rest;) {
            const unsigned thread = ct_sim_next_thread(&rest);
            marks->origins[(ct_sim_offset_of(access, thread) +
                            (uint64_t)index * access->element_bytes) /
                           4] = warp->origins[row].of[thread];
        }
    }
}

/* One thread's atomic. An exchange passes bits on; other atomics mix them. */
static void update_marks(ct_sim_undefined *check, const ct_sim_access *access, ct_sim_marks *marks,
                         unsigned thread)
{
    const ct_sim_instruction *now = access->step.instruction;
    const uint32_t each = now->destination_count;
    const uint32_t *operand =
        now->rows + 2 + (size_t)each * (now->site.is_compare_and_swap ? 2 : 1);
    ct_sim_warp_marks *warp = ct_sim_marks_of_warp(check, &access->step);
    ct_sim_open_rows(warp);
    const uint64_t offset = ct_sim_offset_of(access, thread);
    uint64_t old = 0, given = 0;
    memcpy(&old, marks->bits + offset, access->bytes);
    for (uint32_t row = 0; row < each; ++row)
        given |= (uint64_t)warp->bits[operand[row]].of[thread] << 32 * row;
    given &= UINT64_MAX >> (64 - 8 * access->bytes);
    uint32_t origin = warp->origins[operand[(uint32_t)given ? 0 : each - 1]].of[thread];

    ct_sim_access alone = *access;
    alone.step.threads = 1U << thread;
    read_marks(check, &alone, marks);
    if (now->site.is_compare_and_swap && access->found[thread] != access->expected[thread])
        return;
    if (!now->site.is_compare_and_swap && !now->is_replacement) {
        origin = old ? warp->origins[now->rows[(uint32_t)old ? 0 : each - 1]].of[thread] : origin;
        origin |= CT_SIM_WAS_COMPUTED;
        given = old | given ? UINT64_MAX : 0;
    }
    memcpy(marks->bits + offset, &given, access->bytes);
    marks->has_origins |= given != 0;
    for (uint32_t row = 0; given && row < each; ++row)
        marks->origins[offset / 4 + row] = origin;
}

static bool brings_undefined(const ct_sim_warp_marks *warp, const ct_sim_access *access)
{
    const uint32_t count = ct_sim_rows_in_access(access);
    const ct_sim_step *step = &access->step;
    if (access->kind == CT_SIM_WRITE)
        return followed_among(warp, access->rows, count) & step->threads;
    return access->kind == CT_SIM_UPDATE &&
           followed_among(warp, access->rows + count + 2, 2 * count) & step->threads;
}

static void follow_access(ct_sim_undefined *check, const ct_sim_access *access, ct_sim_marks *marks,
                          bool is_undefined)
{
    if (access->kind == CT_SIM_WRITE) {
        if (marks)
            write_marks(ct_sim_marks_of_warp(check, &access->step), access, marks, is_undefined);
    } else if (access->kind == CT_SIM_READ || !marks ||
               (!is_undefined && !meets_undefined(access, marks->bits))) {
        read_marks(check, access, access->kind == CT_SIM_READ ? marks : NULL);
    } else {
        for (uint32_t rest = access->step.threads; rest;)
            update_marks(check, access, marks, ct_sim_next_turn(access, &rest));
    }
}

static void on_access(void *state, const ct_sim_access *access)
{
    ct_sim_undefined *check = state;
    if (!access->rows)
        return;
    ct_sim_block_marks *block = check->blocks.items[access->step.block->slot];
    ct_sim_warp_marks *warp = &block->warps[access->step.warp];
    const bool is_undefined = brings_undefined(warp, access);
    ct_sim_marks *marks = access->space == CT_SIM_SHARED
                              ? block->shared
                              : ct_sim_marks_of(check, access->allocation, is_undefined);
    if (marks || warp->followed_count)
        follow_access(check, access, marks, is_undefined);
}

static void on_access_stack(void *state, const ct_sim_access *access)
{
    ct_sim_warp_marks *warp = ct_sim_marks_of_warp(state, &access->step);
    const uint32_t first = warp->registers->first_stack_row;
    ct_sim_open_rows(warp);
    ct_sim_marks marks = {.bits = (char *)&warp->bits[first],
                          .origins = warp->origins[first].of,
                          .has_origins = true};
    follow_access(state, access, &marks, brings_undefined(warp, access));
}

ct_sim_observer ct_sim_undefined_observer(ct_sim_undefined *check)
{
    static const ct_sim_callbacks callbacks = {.end_launch = on_end_launch,
                                               .begin_block = on_begin_block,
                                               .begin_warp = on_begin_warp,
                                               .execute = on_execute,
                                               .move_row = on_move_row,
                                               .renew_rows = on_renew_rows,
                                               .exchange = on_exchange,
                                               .access = on_access,
                                               .access_stack = on_access_stack};
    return (ct_sim_observer){&callbacks, check};
}

ct_sim_undefined *ct_sim_make_undefined(ct_sim_reports *reports)
{
    ct_sim_undefined *check = ct_sim_zeros(sizeof *check);
    check->reports = reports;
    return check;
}

void ct_sim_free_undefined(ct_sim_undefined *check)
{
    for (size_t index = 0; index < check->origins.count; ++index)
        free(check->origins.items[index].what);
    free(check->origins.items);
    ct_sim_table_free(&check->origin_numbers);
    free(check->blocks.items);
    free(check);
}
