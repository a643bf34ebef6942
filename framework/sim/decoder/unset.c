/* Finds the registers that some path reads before it sets them, as for a variable with no
 * initialiser. Each gets a flag, which is true until the register is set, and a CT_SIM_FORGET under
 * that flag before it is read. So a thread that sets its variables meets no undefined value. */
#include "sim/decoder/lives.h"
#include "sim/decoder/passes.h"
#include "sim/paths.h"

/* Lists of instructions, many in one array. A list is its first link's position, or 0. */
typedef struct {
    uint32_t at, next;
} link;

typedef struct {
    ct_sim_decoder *decoder;
    CT_SIM_LIST(link) links;
    /* By row. A basic block goes by its leader. */
    struct {
        /* The blocks that read it before they set it, and those that set it. */
        uint32_t readers, setters;
        /* Its number once the flags have theirs; and its flag's, or 0. */
        uint32_t moved, flag;
        /* As the code is rewritten: the last block that was sure to set it, plus 1. */
        uint32_t set_in;
    } * rows;
    /* By instruction. */
    struct {
        bool is_leader;
        /* Where what is put before it starts. */
        uint32_t moved;
        uint32_t predecessors;
        /* The last row that was found to be set in it, and to be needed at its start. */
        uint32_t sets, needs;
    } * blocks;
    CT_SIM_LIST(ct_sim_instruction) code;
} search;

static bool starts_with(const search *work, uint32_t list, uint32_t at)
{
    return list && work->links.items[list].at == at;
}

static void push(search *work, uint32_t *list, uint32_t at)
{
    if (starts_with(work, *list, at))
        return;
    *CT_SIM_ADD(work->links) = (link){at, *list};
    *list = (uint32_t)work->links.count - 1;
}

static uint32_t pop(const search *work, uint32_t *list)
{
    const link first = work->links.items[*list];
    *list = first.next;
    return first.at;
}

static void find_leaders(const search *work)
{
    const ct_sim_kernel *kernel = work->decoder->kernel;
    work->blocks[0].is_leader = true;
    for (size_t at = 0; at < kernel->code.count; ++at) {
        const ct_sim_instruction *now = &kernel->code.items[at];
        work->blocks[at + 1].is_leader |= now->kind >= CT_SIM_BRANCH;
        if (now->kind == CT_SIM_BRANCH)
            work->blocks[now->target].is_leader = true;
    }
}

static void survey(search *work)
{
    const ct_sim_kernel *kernel = work->decoder->kernel;
    for (uint32_t at = 0, leader = 0, next[2]; at < kernel->code.count; ++at) {
        ct_sim_instruction *now = &kernel->code.items[at];
        leader = work->blocks[at].is_leader ? at : leader;
        for (unsigned index = ct_sim_row_count_of(now) + 1; index-- > 0;) {
            const uint32_t *row = ct_sim_register_at(now, index);
            if (!row || starts_with(work, work->rows[*row].setters, leader))
                continue;
            if (index >= now->destination_count)
                push(work, &work->rows[*row].readers, leader);
            else if (now->guard == CT_SIM_NO_ROW)
                push(work, &work->rows[*row].setters, leader);
        }
        for (unsigned count = ct_sim_successors(kernel, at, next); count-- > 0;)
            if (work->blocks[next[count]].is_leader)
                push(work, &work->blocks[next[count]].predecessors, leader);
    }
}

/* Walks back from the row's readers, as far as its setters. */
static bool is_needed_at(search *work, uint32_t row, uint32_t entry)
{
    const size_t link_count = work->links.count;
    for (uint32_t rest = work->rows[row].setters; rest;)
        work->blocks[pop(work, &rest)].sets = row;
    for (uint32_t waiting = work->rows[row].readers; waiting;) {
        const uint32_t block = pop(work, &waiting);
        if (work->blocks[block].needs == row)
            continue;
        work->blocks[block].needs = row;
        for (uint32_t rest = work->blocks[block].predecessors; rest;) {
            const uint32_t before = pop(work, &rest);
            if (work->blocks[before].sets != row)
                push(work, &waiting, before);
        }
    }
    work->links.count = link_count;
    return work->blocks[entry].needs == row;
}

static void find_unset(search *work, const ct_sim_routine *routine)
{
    /* The frame's row and the carry flag come before the registers that PTX declares. */
    const uint32_t first = routine->first_row + 2;
    for (uint32_t row = first; row < first + routine->function->body->row_count; ++row)
        work->rows[row].flag = work->rows[row].readers && is_needed_at(work, row, routine->entry);
}

/* The row that an instruction copies to one of its destinations, or NULL. */
static const uint32_t *copied_to(ct_sim_instruction *now, unsigned index)
{
    return now->is_copy ? ct_sim_register_at(now, now->destination_count + index) : NULL;
}

/* A copy passes the flag on, so that a finding names the line that uses the value. */
static bool follow_copies(const search *work)
{
    bool has_changed = false;
    for (size_t at = 0; at < work->decoder->kernel->code.count; ++at) {
        ct_sim_instruction *now = &work->decoder->kernel->code.items[at];
        for (unsigned index = 0; index < now->destination_count; ++index) {
            const uint32_t *from = copied_to(now, index);
            if (from && work->rows[*from].flag && !work->rows[now->rows[index]].flag) {
                work->rows[now->rows[index]].flag = 1;
                has_changed = true;
            }
        }
    }
    return has_changed;
}

/* A routine's rows lie together, for a recursive call saves them. So a flag follows its register.
 */
static uint32_t number_rows(const search *work)
{
    uint32_t count = 0;
    for (uint32_t row = 0; row < work->decoder->row_count; ++row) {
        work->rows[row].moved = count++;
        if (work->rows[row].flag)
            work->rows[row].flag = count++;
    }
    return count;
}

static ct_sim_instruction *add_before(search *work, const ct_sim_instruction *now, ct_sim_kind kind,
                                      uint32_t destination, uint32_t source)
{
    const uint32_t rows[] = {destination, source};
    ct_sim_instruction *added = CT_SIM_ADD(work->code);
    added->kind = (uint8_t)kind;
    added->rows = ct_sim_arena_keep(&work->decoder->kernel->arena, rows, sizeof rows);
    added->destination_count = 1;
    added->source_count = source != CT_SIM_NO_ROW;
    added->guard = CT_SIM_NO_ROW;
    added->ordinal = now->ordinal;
    added->site =
        (ct_sim_site){.place = now->site.place, .ptx_line = now->site.ptx_line, .kind = kind};
    return added;
}

static ct_sim_instruction *set_flag(search *work, const ct_sim_instruction *now, uint32_t flag,
                                    uint32_t source)
{
    ct_sim_form form;
    ct_sim_find_form(&(ct_sim_spelling){"mov.b32", 2, {1, 1}}, &form);
    ct_sim_instruction *move = add_before(work, now, CT_SIM_COMPUTE, flag, source);
    move->run = form.run;
    move->detail = form.detail;
    move->flow = (uint8_t)form.flow;
    return move;
}

/* 0 for no register, and for one that is sure to be set by now. */
static uint32_t flag_of(const search *work, const uint32_t *row, uint32_t leader)
{
    return row && work->rows[*row].set_in != leader + 1 ? work->rows[*row].flag : 0;
}

static void rewrite(search *work, ct_sim_instruction now, uint32_t leader)
{
    const unsigned count = ct_sim_row_count_of(&now);
    for (unsigned index = now.is_copy ? count : now.destination_count; index <= count; ++index) {
        const uint32_t *row = ct_sim_register_at(&now, index), flag = flag_of(work, row, leader);
        if (!flag)
            continue;
        ct_sim_instruction *forget =
            add_before(work, &now, CT_SIM_FORGET, work->rows[*row].moved, CT_SIM_NO_ROW);
        forget->guard = flag;
        forget->text = "a variable that was never set";
    }
    if (ct_sim_register_at(&now, count))
        now.guard = work->rows[now.guard].moved;
    for (unsigned index = 0; index < now.destination_count; ++index) {
        const uint32_t row = now.rows[index], given = flag_of(work, copied_to(&now, index), leader);
        if (!given && !flag_of(work, &row, leader))
            continue;
        ct_sim_instruction *move = set_flag(work, &now, work->rows[row].flag,
                                            given ? given : ct_sim_literal(work->decoder, 0).of[0]);
        move->guard = now.guard;
        move->guard_is_negated = now.guard_is_negated;
        work->rows[row].set_in = !given && now.guard == CT_SIM_NO_ROW ? leader + 1 : 0;
    }
    for (unsigned index = 0; index < count; ++index) {
        uint32_t *row = ct_sim_register_at(&now, index);
        if (row)
            *row = work->rows[*row].moved;
    }
    *CT_SIM_ADD(work->code) = now;
}

static void rewrite_routine(search *work, ct_sim_routine *routine, const ct_sim_routine *next)
{
    const ct_sim_kernel *kernel = work->decoder->kernel;
    const uint32_t first = routine->entry, end = next ? next->entry : (uint32_t)kernel->code.count;
    routine->entry = (uint32_t)work->code.count;
    for (uint32_t row = routine->first_row;
         row < (next ? next->first_row : work->decoder->row_count); ++row) {
        if (work->rows[row].flag)
            set_flag(work, &kernel->code.items[first], work->rows[row].flag,
                     ct_sim_literal(work->decoder, UINT32_MAX).of[0]);
    }
    routine->first_row = work->rows[routine->first_row].moved;
    for (uint32_t at = first, leader = first; at < end; ++at) {
        leader = work->blocks[at].is_leader ? at : leader;
        work->blocks[at].moved = (uint32_t)work->code.count;
        rewrite(work, kernel->code.items[at], leader);
    }
}

static void rewrite_kernel(search *work)
{
    ct_sim_kernel *kernel = work->decoder->kernel;
    ct_sim_routine *routine = kernel->routines.items;
    for (ct_sim_routine *next = routine + 1; next < kernel->routines.items + kernel->routines.count;
         ++next) {
        if (next->function->has_body) {
            rewrite_routine(work, routine, next);
            routine = next;
        }
    }
    rewrite_routine(work, routine, NULL);
    for (size_t at = 0; at < work->code.count; ++at)
        if (work->code.items[at].kind == CT_SIM_BRANCH)
            work->code.items[at].target = work->blocks[work->code.items[at].target].moved;
    free(kernel->code.items);
    kernel->code.items = work->code.items;
    kernel->code.count = work->code.count;
    kernel->code.capacity = work->code.capacity;
}

void ct_sim_flag_unset_registers(ct_sim_decoder *decoder)
{
    search work = {.decoder = decoder};
    /* No list starts at the first link, so that 0 can stand for none. */
    (void)CT_SIM_ADD(work.links);
    work.rows = ct_sim_zeros(decoder->row_count * sizeof *work.rows);
    work.blocks = ct_sim_zeros((decoder->kernel->code.count + 1) * sizeof *work.blocks);
    find_leaders(&work);
    survey(&work);
    for (size_t index = 0; index < decoder->kernel->routines.count; ++index)
        if (decoder->kernel->routines.items[index].function->has_body)
            find_unset(&work, &decoder->kernel->routines.items[index]);
    while (follow_copies(&work)) {
    }
    const uint32_t row_count = number_rows(&work);
    if (row_count != decoder->row_count)
        rewrite_kernel(&work);
    decoder->row_count = row_count;
    free(work.rows);
    free(work.blocks);
    free(work.links.items);
}
