/* Gives registers their rows, as few as it can, so that a warp stays in the processor's cache.
 *
 * A register that is set and used between two leaders is a temporary. Threads stop only at leaders,
 * so no other thread has a value in it, and an instruction may write its whole row. */
#include "sim/decoder/decoder.h"

typedef struct {
    uint32_t first, last, write_count, row;
    bool is_seen, is_temporary, is_placed, decides;
} life;

typedef struct {
    ct_sim_kernel *kernel;
    life *lives;
    /* By instruction: the leader before it, and the ends of the loops around it, taken together. */
    uint32_t *leaders, *loop_starts, *loop_ends;
} plan;

static uint32_t *rows_of(const ct_sim_instruction *instruction)
{
    return (uint32_t *)instruction->rows;
}

static unsigned row_count_of(const ct_sim_instruction *instruction)
{
    return instruction->destination_count + instruction->source_count;
}

/* The guard counts as a last source. NULL for a preset or an absent guard. */
static uint32_t *register_at(ct_sim_instruction *instruction, unsigned index)
{
    uint32_t *row =
        index < row_count_of(instruction) ? &rows_of(instruction)[index] : &instruction->guard;
    return *row & CT_SIM_PRESET_BIT ? NULL : row;
}

static void count_writes(const plan *work)
{
    const uint32_t *rows = work->kernel->rows.items;
    for (size_t at = 0; at < work->kernel->code.count; ++at) {
        ct_sim_instruction *instruction = &work->kernel->code.items[at];
        instruction->rows = rows;
        for (unsigned index = 0; index < instruction->destination_count; ++index)
            work->lives[rows[index]].write_count += 1;
        rows += row_count_of(instruction);
    }
    for (size_t index = 0; index < work->kernel->routines.count; ++index)
        if (work->kernel->routines.items[index].function->has_body)
            work->lives[work->kernel->routines.items[index].first_row].write_count = 2;
}

/* A register that only ever gets a copy of a preset is that preset. */
static bool absorb_copy(const plan *work, const ct_sim_instruction *instruction)
{
    if (!instruction->is_copy || instruction->guard != CT_SIM_NO_ROW)
        return false;
    const unsigned count = instruction->destination_count;
    uint32_t sources[4];
    for (unsigned index = 0; index < count; ++index) {
        sources[index] = instruction->rows[count + index];
        if (!(sources[index] & CT_SIM_PRESET_BIT))
            sources[index] = work->lives[sources[index]].row;
        if (!(sources[index] & CT_SIM_PRESET_BIT) ||
            work->lives[instruction->rows[index]].write_count != 1)
            return false;
    }
    for (unsigned index = 0; index < count; ++index)
        work->lives[instruction->rows[index]].row = sources[index];
    return true;
}

static void remove_copies(ct_sim_decoder *decoder, const plan *work)
{
    ct_sim_kernel *kernel = work->kernel;
    uint32_t *moved = work->leaders, kept = 0;
    for (size_t at = 0; at < kernel->code.count; ++at) {
        moved[at] = kept;
        if (!absorb_copy(work, &kernel->code.items[at]))
            kernel->code.items[kept++] = kernel->code.items[at];
    }
    kernel->code.count = kept;
    for (size_t index = 0; index < kernel->routines.count; ++index)
        kernel->routines.items[index].entry = moved[kernel->routines.items[index].entry];
    for (size_t at = 0; at < kept; ++at) {
        ct_sim_instruction *instruction = &kernel->code.items[at];
        if (instruction->kind == CT_SIM_BRANCH)
            instruction->target = moved[instruction->target];
        for (unsigned index = 0; index <= row_count_of(instruction); ++index) {
            uint32_t *row = register_at(instruction, index);
            if (row && !work->lives[*row].write_count)
                *row = ct_sim_preset_row(decoder, (ct_sim_preset){.kind = CT_SIM_NOTHING});
            else if (row && work->lives[*row].row)
                *row = work->lives[*row].row;
        }
    }
}

static void find_leaders(const plan *work)
{
    ct_sim_instruction *code = work->kernel->code.items;
    const uint32_t count = (uint32_t)work->kernel->code.count;
    code[0].is_leader = true;
    for (uint32_t at = 0; at < count; ++at) {
        const ct_sim_kind kind = code[at].kind;
        const bool can_wait = kind == CT_SIM_EXCHANGE || kind == CT_SIM_BARRIER;
        code[at].is_leader |= can_wait;
        if (at + 1 < count && (can_wait || kind >= CT_SIM_SLEEP))
            code[at + 1].is_leader = true;
        if (kind == CT_SIM_BRANCH)
            code[code[at].target].is_leader = true;
        work->loop_ends[at] = at;
        if (kind == CT_SIM_BRANCH && code[at].target <= at)
            work->loop_ends[code[at].target] = at;
    }
    for (uint32_t at = 0, start = 0, end = 0; at < count; ++at) {
        work->leaders[at] = code[at].is_leader ? at : work->leaders[at - 1];
        start = at > end ? at : start;
        end = work->loop_ends[at] > end ? work->loop_ends[at] : end;
        work->loop_starts[at] = start;
    }
    for (uint32_t at = count; at-- > 0;)
        work->loop_ends[at] = at + 1 < count && work->loop_starts[at + 1] == work->loop_starts[at]
                                  ? work->loop_ends[at + 1]
                                  : at;
}

static void measure_lives(const plan *work)
{
    for (uint32_t at = 0; at < work->kernel->code.count; ++at) {
        ct_sim_instruction *instruction = &work->kernel->code.items[at];
        for (unsigned index = row_count_of(instruction) + 1; index-- > 0;) {
            const uint32_t *row = register_at(instruction, index);
            if (!row)
                continue;
            life *known = &work->lives[*row];
            if (!known->is_seen) {
                known->first = at;
                known->is_temporary =
                    index < instruction->destination_count && instruction->guard == CT_SIM_NO_ROW &&
                    instruction->kind != CT_SIM_EXCHANGE && instruction->kind != CT_SIM_BARRIER;
            }
            known->is_seen = true;
            known->last = at;
            known->is_temporary &= work->leaders[at] == work->leaders[known->first];
        }
    }
}

/* Follows each branch's guard back through arithmetic to the strong reads that decide it. */
static bool mark_polls(const plan *work)
{
    bool has_changed = false;
    for (size_t at = work->kernel->code.count; at-- > 0;) {
        ct_sim_instruction *instruction = &work->kernel->code.items[at];
        bool decides = instruction->kind == CT_SIM_BRANCH;
        for (unsigned index = 0; index < instruction->destination_count; ++index)
            decides |= work->lives[instruction->rows[index]].decides;
        if (instruction->kind == CT_SIM_LOAD || instruction->kind == CT_SIM_ATOMIC) {
            instruction->site.is_poll = decides && instruction->site.scope != CT_SIM_WEAK;
            instruction->site.is_observing = instruction->kind == CT_SIM_ATOMIC &&
                                             instruction->destination_count &&
                                             work->lives[instruction->rows[0]].last > at;
            continue;
        }
        for (unsigned index = instruction->destination_count;
             decides && index <= row_count_of(instruction); ++index) {
            const uint32_t *row = register_at(instruction, index);
            if (row && !work->lives[*row].decides)
                has_changed = work->lives[*row].decides = true;
        }
    }
    return has_changed;
}

/* An intrinsic's result is what it reads, so that is a poll, or observed, as its caller's load of
 * the result would be. A routine comes after the one that calls it. */
static void mark_intrinsics(const plan *work)
{
    const ct_sim_kernel *kernel = work->kernel;
    const ct_sim_instruction *end = kernel->code.items + kernel->code.count;
    struct {
        bool decides, is_dropped;
    } *results = ct_sim_zeros(kernel->routines.count * sizeof *results);
    for (size_t routine = 0, next = 1, at = 0; at < kernel->code.count; ++at) {
        for (; next < kernel->routines.count && kernel->routines.items[next].entry <= at; ++next)
            routine = kernel->routines.items[next].function->has_body ? next : routine;
        ct_sim_instruction *each = &kernel->code.items[at];
        if (each->kind == CT_SIM_ATOMIC) {
            each->site.is_poll |= results[routine].decides;
            each->site.is_observing &= !results[routine].is_dropped || each->site.is_poll;
        }
        if (each->kind != CT_SIM_CALL || !kernel->routines.items[each->target].call ||
            !kernel->calls.items[each->detail].has_result)
            continue;
        const ct_sim_instruction *load = each + 1;
        while (load < end && load->kind == CT_SIM_COMPUTE)
            ++load;
        if (load == end || load->kind != CT_SIM_LOAD)
            continue;
        const life *result = &work->lives[load->rows[0]];
        results[each->target].decides = result->decides || results[routine].decides;
        results[each->target].is_dropped =
            result->last == load - kernel->code.items || results[routine].is_dropped;
    }
    free(results);
}

/* A caller's loop may wait on what a function reads, as with every atomic under -G. */
static void mark_waits(const ct_sim_kernel *kernel)
{
    size_t first_called = kernel->code.count;
    for (size_t index = 1; index < kernel->routines.count; ++index) {
        const ct_sim_routine *routine = &kernel->routines.items[index];
        if (routine->function->has_body && routine->entry < first_called)
            first_called = routine->entry;
    }
    for (size_t at = 0; at < kernel->code.count; ++at) {
        ct_sim_instruction *each = &kernel->code.items[at];
        each->may_wait = each->site.is_poll || (at >= first_called && each->destination_count &&
                                                each->site.scope != CT_SIM_WEAK);
    }
}

typedef struct {
    uint32_t at, is_end, which;
} edge;

static int compare_edges(const void *left, const void *right)
{
    const edge *one = left, *other = right;
    if (one->at != other->at)
        return one->at < other->at ? -1 : 1;
    if (one->is_end != other->is_end)
        return one->is_end ? 1 : -1;
    return (one->which > other->which) - (one->which < other->which);
}

/* Places the temporaries, or the other registers, among some. Gives the first row not used. */
static uint32_t place_rows(const plan *work, uint32_t first, uint32_t end, bool temporaries,
                           uint32_t next)
{
    CT_SIM_LIST(edge) edges = {0};
    CT_SIM_LIST(uint32_t) spare = {0};
    for (uint32_t which = first; which < end; ++which) {
        const life *known = &work->lives[which];
        if (!known->is_seen || known->is_placed || known->is_temporary != temporaries)
            continue;
        *CT_SIM_ADD(edges) =
            (edge){temporaries ? known->first : work->loop_starts[known->first], false, which};
        *CT_SIM_ADD(edges) =
            (edge){temporaries ? known->last : work->loop_ends[known->last], true, which};
    }
    if (edges.count)
        qsort(edges.items, edges.count, sizeof *edges.items, compare_edges);
    for (size_t index = 0; index < edges.count; ++index) {
        life *known = &work->lives[edges.items[index].which];
        if (edges.items[index].is_end)
            *CT_SIM_ADD(spare) = known->row;
        else
            known->row = spare.count ? spare.items[--spare.count] : next++;
    }
    free(edges.items);
    free(spare.items);
    return next;
}

static void place_all(const plan *work, uint32_t register_count)
{
    ct_sim_kernel *kernel = work->kernel;
    uint32_t next = place_rows(work, 0, register_count, true, (uint32_t)kernel->presets.count);
    kernel->first_lasting_row = next;
    for (size_t index = kernel->routines.count, end = register_count; index-- > 0;) {
        ct_sim_routine *routine = &kernel->routines.items[index];
        if (!routine->function->has_body)
            continue;
        const uint32_t first = routine->first_row;
        work->lives[first].is_placed = true;
        routine->first_row = work->lives[first].row = next;
        next = place_rows(work, first, (uint32_t)end, false, next + 1);
        routine->row_count = next - routine->first_row;
        end = first;
    }
    kernel->row_count = next;
}

static void finish(const plan *work, ct_sim_instruction *instruction)
{
    for (unsigned index = 0; index <= row_count_of(instruction); ++index) {
        uint32_t *row =
            index < row_count_of(instruction) ? &rows_of(instruction)[index] : &instruction->guard;
        if (index < instruction->destination_count)
            instruction->must_blend |= !work->lives[*row].is_temporary;
        if (*row != CT_SIM_NO_ROW)
            *row = *row & CT_SIM_PRESET_BIT ? *row & ~CT_SIM_PRESET_BIT : work->lives[*row].row;
    }
    if (instruction->kind == CT_SIM_COMPUTE && instruction->guard == CT_SIM_NO_ROW) {
        instruction->direct[CT_SIM_WHOLE_WARP] = instruction->run;
        if (!instruction->must_blend && !instruction->is_leader)
            instruction->direct[CT_SIM_PART_OF_WARP] = instruction->run;
    }
    if (instruction->kind != CT_SIM_COMPUTE && instruction->kind != CT_SIM_BRANCH)
        instruction->site_number = ct_sim_keep_site(instruction->site);
}

void ct_sim_assign_rows(ct_sim_decoder *decoder)
{
    ct_sim_kernel *kernel = decoder->kernel;
    const size_t count = kernel->code.count;
    uint32_t *tables = ct_sim_zeros(3 * count * sizeof *tables);
    const plan work = {kernel, ct_sim_zeros(decoder->row_count * sizeof(life)), tables,
                       tables + count, tables + 2 * count};
    count_writes(&work);
    remove_copies(decoder, &work);
    find_leaders(&work);
    measure_lives(&work);
    while (mark_polls(&work)) {
    }
    mark_intrinsics(&work);
    mark_waits(kernel);
    place_all(&work, decoder->row_count);
    for (size_t at = 0; at < kernel->code.count; ++at)
        finish(&work, &kernel->code.items[at]);
    free(work.lives);
    free(tables);
}
