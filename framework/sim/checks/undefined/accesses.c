/* Carries undefined bits between registers and memory. */
#include "sim/checks/undefined/state.h"

/* Of threads at one address, the first stands for all. */
static uint32_t distinct_threads(const ct_sim_access *access)
{
    const uint32_t threads = access->step.threads;
    return access->offsets || access->stride ? threads : threads & -threads;
}

CT_SIM_INLINE bool is_in_known_range(const ct_sim_access *access, const ct_sim_marks *marks)
{
    return access->span && access->lowest >= marks->known_begin &&
           access->lowest + access->span <= marks->known_end;
}

CT_SIM_INLINE bool is_span_known(const ct_sim_access *access, const ct_sim_marks *marks)
{
    enum { SHORT_SPAN = 512 };
    const uint64_t begin = access->lowest, end = begin + access->span;
    return is_in_known_range(access, marks) || (access->span && access->span <= SHORT_SPAN &&
                                                ct_sim_first_unknown(marks, begin, end) == end);
}

/* It is then quicker to take the threads one by one. Each is within one chunk. */
static bool has_short_runs(const ct_sim_access *access)
{
    return access->offsets && __builtin_popcount(access->step.threads & ~access->followers) > 4;
}

CT_SIM_VECTORISED static bool is_all_known(const ct_sim_access *access, const ct_sim_marks *marks)
{
    if (is_span_known(access, marks))
        return true;
    if (has_short_runs(access)) {
        /* Threads that take no part have the lowest offset. */
        uint64_t known = UINT64_MAX;
        for (int thread = 0; thread < CT_SIM_WARP; ++thread)
            known &= marks->known[access->offsets[thread] / CT_SIM_CHUNK_BYTES] >>
                     access->offsets[thread] % CT_SIM_CHUNK_BYTES;
        return !(~known & ct_sim_bits_for(0, access->bytes));
    }
    for (uint32_t threads = distinct_threads(access); threads;) {
        const ct_sim_run_of_threads run = ct_sim_next_run(access, &threads);
        if (ct_sim_first_unknown(marks, run.begin, run.end) < run.end)
            return false;
    }
    return true;
}

CT_SIM_VECTORISED static void define(const ct_sim_access *access, ct_sim_marks *marks)
{
    if (!has_short_runs(access)) {
        for (uint32_t threads = distinct_threads(access); threads;) {
            const ct_sim_run_of_threads run = ct_sim_next_run(access, &threads);
            ct_sim_define_bytes(marks, run.begin, run.end);
        }
        return;
    }
    const uint64_t bits = ct_sim_bits_for(0, access->bytes);
    uint64_t *restrict known = marks->known;
    for (int thread = is_span_known(access, marks) ? CT_SIM_WARP : 0; thread < CT_SIM_WARP;
         ++thread)
        known[access->offsets[thread] / CT_SIM_CHUNK_BYTES] |=
            bits << access->offsets[thread] % CT_SIM_CHUNK_BYTES;
}

static void for_each_run(const ct_sim_access *access, ct_sim_marks *marks,
                         void (*action)(ct_sim_marks *marks, uint64_t begin, uint64_t end))
{
    for (uint32_t threads = marks->known ? distinct_threads(access) : 0; threads;) {
        const ct_sim_run_of_threads run = ct_sim_next_run(access, &threads);
        action(marks, run.begin, run.end);
    }
}

/* If it may, the access's bits are spelt out. */
static bool meets_undefined(const ct_sim_access *access, ct_sim_marks *marks)
{
    if (marks->known && is_all_known(access, marks))
        return false;
    for_each_run(access, marks, ct_sim_spell_out);
    uint32_t any = 0;
    for (uint32_t rest = distinct_threads(access); rest;) {
        const uint64_t offset = ct_sim_offset_of(access, ct_sim_next_thread(&rest));
        const uint32_t *words = (const uint32_t *)marks->bits + offset / 4;
        any |= words[0];
        for (uint32_t word = 1; word < access->bytes / 4; ++word)
            any |= words[word];
    }
    return any;
}

static void read_marks(ct_sim_undefined *check, const ct_sim_access *access, ct_sim_marks *marks)
{
    ct_sim_warp_marks *warp = ct_sim_marks_of_warp(check, &access->step);
    const uint32_t count = ct_sim_rows_in_access(access);
    bool is_undefined = marks && meets_undefined(access, marks);
    if (is_undefined && access->kind == CT_SIM_READ && ct_sim_host_can_write(access->allocation)) {
        for (uint32_t rest = access->step.threads; rest;)
            ct_sim_notice_host_writes_at(access, marks, ct_sim_next_thread(&rest));
        is_undefined = meets_undefined(access, marks);
    }
    if (!is_undefined) {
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
        if (marks->known)
            define(access, marks);
        else
            ct_sim_write_bytes(access, marks->bits, (const char *)zeros);
        return;
    }
    for_each_run(access, marks, ct_sim_open_bits);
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

/* The undefined bits that an atomic leaves in one word, from those of the word and of its operand.
 */
static uint32_t combine_bits(const ct_sim_instruction *now, uint32_t old, uint32_t given,
                             uint32_t old_value, uint32_t given_value)
{
    const uint32_t either = old | given;
    switch (now->flow) {
    case CT_SIM_FLOW_MOVES:
        return given;
    case CT_SIM_FLOW_AND:
        return either & (old | old_value) & (given | given_value);
    case CT_SIM_FLOW_OR:
        return either & (old | ~old_value) & (given | ~given_value);
    case CT_SIM_FLOW_BITWISE:
        return either;
    case CT_SIM_FLOW_CARRIES:
        return either | -either;
    case CT_SIM_FLOW_PAIRS:
        return (either & 0xffff ? 0xffffU : 0) | (either >> 16 ? 0xffff0000U : 0);
    default:
        return either ? UINT32_MAX : 0;
    }
}

/* A loop that swaps part of a word expects whatever the rest holds, and ends once it finds that. */
static void let_loop_compare(ct_sim_warp_marks *warp, const ct_sim_instruction *now,
                             unsigned thread)
{
    const uint32_t each = now->destination_count, *expected = now->rows + each + 2;
    for (uint32_t row = 0; row < each; ++row) {
        if (warp->bits[expected[row]].of[thread]) {
            warp->origins[expected[row]].of[thread] |= CT_SIM_MAY_DECIDE;
            warp->origins[now->rows[row]].of[thread] |= CT_SIM_MAY_DECIDE;
        }
    }
}

/* One thread's atomic. */
static void update_marks(ct_sim_undefined *check, const ct_sim_access *access, ct_sim_marks *marks,
                         unsigned thread)
{
    const ct_sim_instruction *now = access->step.instruction;
    const bool is_swap = now->site.is_compare_and_swap;
    const uint32_t each = now->destination_count, bytes = access->element_bytes;
    const uint32_t whole = UINT32_MAX >> (32 - 8 * bytes);
    const uint32_t *operand = now->rows + 2 + (size_t)each * (is_swap ? 2 : 1);
    ct_sim_warp_marks *warp = ct_sim_marks_of_warp(check, &access->step);
    ct_sim_open_rows(warp);
    /* The result may take the place of an operand. */
    uint32_t given[4], origins[4];
    for (uint32_t row = 0; row < each; ++row) {
        given[row] = warp->bits[operand[row]].of[thread] & whole;
        origins[row] = warp->origins[operand[row]].of[thread];
    }
    const bool expects_garbage = is_swap && warp->bits[now->rows[each + 2]].of[thread];
    if (ct_sim_host_can_write(access->allocation))
        ct_sim_notice_host_writes_at(access, marks, thread);
    ct_sim_access alone = *access;
    alone.step.threads = 1U << thread;
    read_marks(check, &alone, marks);
    /* Other atomics can set a word bit by bit, and need not read it. */
    const bool needs_value = is_swap
                                 ? !expects_garbage
                                 : now->flow != CT_SIM_FLOW_MOVES && now->flow != CT_SIM_FLOW_AND &&
                                       now->flow != CT_SIM_FLOW_OR;
    if (needs_value && (warp->bits[now->rows[0]].of[thread] & whole) == whole)
        ct_sim_check_operand(check, &alone.step, now->rows[0], "an atomic's result");
    if (is_swap)
        let_loop_compare(warp, now, thread);
    if (is_swap && access->found[thread] != access->expected[thread])
        return;
    for (uint32_t row = 0; row < each; ++row) {
        const uint64_t offset = ct_sim_offset_of(access, thread) + 4 * (uint64_t)row;
        const uint32_t old = warp->bits[now->rows[row]].of[thread] & whole, shift = row % 2 * 32;
        const uint32_t left =
            combine_bits(now, old, given[row], (uint32_t)(access->found[thread] >> shift),
                         (uint32_t)(access->expected[thread] >> shift));
        ct_sim_open_bits(marks, offset, offset + bytes);
        memcpy(marks->bits + offset, &left, bytes);
        if (!left)
            continue;
        marks->has_origins = true;
        marks->origins[offset / 4] =
            now->flow == CT_SIM_FLOW_MOVES
                ? origins[row]
                : (old ? warp->origins[now->rows[row]].of[thread] : origins[row]) |
                      CT_SIM_WAS_COMPUTED;
    }
}

static bool brings_undefined(const ct_sim_warp_marks *warp, const ct_sim_access *access)
{
    const uint32_t count = ct_sim_rows_in_access(access);
    const ct_sim_step *step = &access->step;
    if (access->kind == CT_SIM_WRITE)
        return ct_sim_followed_among(warp, access->rows, count) & step->threads;
    return access->kind == CT_SIM_UPDATE &&
           ct_sim_followed_among(warp, access->rows + count + 2, 2 * count) & step->threads;
}

static void follow_access(ct_sim_undefined *check, const ct_sim_access *access, ct_sim_marks *marks,
                          bool is_undefined)
{
    if (access->kind == CT_SIM_WRITE) {
        if (marks)
            write_marks(ct_sim_marks_of_warp(check, &access->step), access, marks, is_undefined);
    } else if (access->kind == CT_SIM_READ || !marks ||
               (!is_undefined && !meets_undefined(access, marks))) {
        read_marks(check, access, access->kind == CT_SIM_READ ? marks : NULL);
    } else {
        for (uint32_t rest = access->step.threads; rest;)
            update_marks(check, access, marks, ct_sim_next_turn(access, &rest));
    }
}

/* An atomic has been made by the time that its memory is first searched for the host's poison. */
static bool may_have_replaced_poison(const ct_sim_undefined *check, const ct_sim_access *access)
{
    if (access->kind != CT_SIM_UPDATE || !ct_sim_host_can_write(access->allocation) ||
        ct_sim_attached(access->allocation, check))
        return false;
    bool may_have = access->bytes < 4;
    for (uint32_t rest = access->step.threads; rest;)
        may_have |= (uint32_t)access->found[ct_sim_next_thread(&rest)] == CT_SIM_HOST_POISON;
    return may_have;
}

static __attribute__((noinline)) void follow_any_access(ct_sim_undefined *check,
                                                        const ct_sim_access *access)
{
    ct_sim_block_marks *block = check->blocks.items[access->step.block->slot];
    ct_sim_warp_marks *warp = &block->warps[access->step.warp];
    const bool is_undefined = brings_undefined(warp, access);
    ct_sim_marks *marks =
        access->space == CT_SIM_SHARED
            ? check->blocks.items[(access->peer ? access->peer : access->step.block)->slot]->shared
            : ct_sim_marks_of(check, access->allocation,
                              is_undefined || may_have_replaced_poison(check, access));
    if (!marks && !warp->followed_count)
        return;
    const bool had_origins = marks && marks->has_origins;
    follow_access(check, access, marks, is_undefined);
    if (marks && marks->has_origins && !had_origins && ct_sim_host_can_write(access->allocation))
        *CT_SIM_ADD(check->spoiled) = access->allocation;
}

static bool is_beyond_fork(const ct_sim_undefined *check, const ct_sim_access *access)
{
    return check->reports->has_doubt && access->space == CT_SIM_GLOBAL;
}

static void follow_in_fork(ct_sim_undefined *check, const ct_sim_access *access)
{
    const ct_sim_warp_marks *warp = ct_sim_marks_of_warp(check, &access->step);
    if (!warp->followed_count)
        return;
    *check->reports->has_doubt |= brings_undefined(warp, access);
    if (access->kind != CT_SIM_WRITE)
        read_marks(check, access, NULL);
}

/* For a write that a fork has found to be defined. */
static void follow_logged_write(const ct_sim_undefined *check, const ct_sim_access *access)
{
    ct_sim_marks *marks = ct_sim_marks_of(check, access->allocation, false);
    if (marks)
        define(access, marks);
}

bool ct_sim_confirm_defined(void *state, const ct_sim_access *access)
{
    ct_sim_marks *marks = ct_sim_marks_of(state, access->allocation, false);
    if (!marks || is_all_known(access, marks))
        return true;
    for (uint32_t threads = access->step.threads; threads;) {
        const ct_sim_run_of_threads run = ct_sim_next_run(access, &threads);
        if (ct_sim_host_can_write(access->allocation) && access->kind == CT_SIM_READ)
            ct_sim_notice_host_writes(access->allocation, marks, run.begin, run.end - run.begin);
        if (ct_sim_first_undefined(marks, run.begin, run.end) < run.end)
            return false;
    }
    return true;
}

/* Most accesses meet no undefined value, by warps that hold none. */
void ct_sim_follow_access(void *state, const ct_sim_access *access)
{
    ct_sim_undefined *check = state;
    if (!access->rows) {
        if (access->kind == CT_SIM_WRITE)
            follow_logged_write(check, access);
        return;
    }
    if (is_beyond_fork(check, access)) {
        follow_in_fork(check, access);
        return;
    }
    const ct_sim_block_marks *block = check->blocks.items[access->step.block->slot];
    if (access->kind != CT_SIM_UPDATE && !access->peer &&
        !block->warps[access->step.warp].followed_count) {
        ct_sim_marks *marks = access->space == CT_SIM_SHARED
                                  ? block->shared
                                  : ct_sim_marks_of(check, access->allocation, false);
        if (!marks || is_in_known_range(access, marks))
            return;
        if (access->kind == CT_SIM_WRITE)
            define(access, marks);
        if (access->kind == CT_SIM_WRITE || is_all_known(access, marks))
            return;
    }
    follow_any_access(check, access);
}

/* Only a warp that is watched can store an undefined value, or else an asynchronous operation. */
bool ct_sim_can_skip_access(void *state, const ct_sim_access *access, uint64_t begin, uint64_t end)
{
    const ct_sim_undefined *check = state;
    const ct_sim_block *block = access->step.block;
    if (access->space == CT_SIM_SHARED)
        return !block->grid->kernel->facts.has_pipelines && block->grid->cluster_size == 1 &&
               ct_sim_are_all_known(check->blocks.items[block->slot]->shared, begin, end);
    if (is_beyond_fork(check, access))
        return true;
    ct_sim_marks *marks = ct_sim_marks_of(check, access->allocation, false);
    /* The marks remember the answer, which makes each access quicker even if it is not skipped. */
    return (!marks || ct_sim_are_all_known(marks, begin, end)) &&
           !ct_sim_may_write(block->grid, access->allocation);
}

void ct_sim_follow_stack_access(void *state, const ct_sim_access *access)
{
    ct_sim_warp_marks *warp = ct_sim_marks_of_warp(state, &access->step);
    const uint32_t first = warp->registers->first_stack_row;
    ct_sim_open_rows(warp);
    ct_sim_marks marks = {.bits = (char *)&warp->bits[first],
                          .origins = warp->origins[first].of,
                          .has_origins = true};
    follow_access(state, access, &marks, brings_undefined(warp, access));
}
