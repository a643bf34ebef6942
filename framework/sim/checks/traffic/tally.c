#include "sim/checks/traffic/tally.h"

#include "support/hash.h"

#include <stdio.h>

enum { WIDEST_ACCESS = 16 };

ct_operation ct_sim_operation_of(const ct_sim_instruction *instruction, ct_memory memory)
{
    if (instruction->kind == CT_SIM_COPY)
        return memory == CT_SHARED_MEMORY ? CT_STORES : CT_LOADS;
    return instruction->kind == CT_SIM_LOAD    ? CT_LOADS
           : instruction->kind == CT_SIM_STORE ? CT_STORES
                                               : CT_ATOMICS;
}

static const char *file_of(const ct_sim_place *place)
{
    return place->file ? place->file : "PTX";
}

/* A template's instantiations have one plain name, so the mangled one tells them apart. */
static size_t number_kernel(ct_sim_tally *tally, const ct_sim_kernel *kernel)
{
    const ct_sim_routine *routine = kernel->routines.items;
    uint64_t hash = 0;
    for (size_t at = 0; at < routine->function->name.length; ++at)
        hash = ct_hash(hash, (unsigned char)routine->function->name.text[at]);
    uint64_t *number = ct_sim_table_at(&tally->kernel_numbers, (ct_sim_key){.first = hash});
    if (!*number) {
        ct_kernel_traffic *added = CT_SIM_ADD(tally->kernels);
        const ct_sim_place *place = ct_sim_users_place(kernel->statements.items[0].place);
        snprintf(added->name, sizeof added->name, "%s", routine->name);
        snprintf(added->file, sizeof added->file, "%s", file_of(place));
        added->line = place->line;
        *number = tally->kernels.count;
    }
    return *number - 1;
}

static ct_line_traffic *line_for(ct_sim_tally *tally, size_t kernel,
                                 const ct_sim_instruction *instruction, ct_memory memory)
{
    const ct_sim_place *place = ct_sim_users_place(instruction->site.place);
    const ct_operation operation = ct_sim_operation_of(instruction, memory);
    const ct_sim_key key = {ct_sim_word_of(file_of(place)), (uint64_t)place->line,
                            (kernel * CT_MEMORY_COUNT + memory) * CT_OPERATION_COUNT + operation};
    uint64_t *number = ct_sim_table_at(&tally->line_numbers, key);
    if (!*number) {
        ct_line_traffic *added = CT_SIM_ADD(tally->lines);
        *added = (ct_line_traffic){
            .kernel = kernel, .line = place->line, .memory = memory, .operation = operation};
        snprintf(added->file, sizeof added->file, "%s", file_of(place));
        *number = tally->lines.count;
    }
    return &tally->lines.items[*number - 1];
}

static const ct_sim_operand *address_of(const ct_sim_kernel *kernel,
                                        const ct_sim_instruction *instruction)
{
    const ct_sim_statement *statement = ct_sim_statement_of(kernel, instruction);
    const ct_sim_word stem = statement->opcode->stem;
    return ct_sim_is(stem, "ld")   ? &statement->operands[1]
           : ct_sim_is(stem, "st") ? &statement->operands[0]
                                   : NULL;
}

/* Whether another access of its kind has the same base, and the bytes next to its own. */
static bool has_neighbour(const ct_sim_kernel *kernel, const ct_sim_instruction *instruction)
{
    const ct_sim_operand *address = address_of(kernel, instruction);
    if (!address || instruction->bytes == WIDEST_ACCESS || instruction->site.is_volatile)
        return false;
    const ct_sim_word base = address->terms->name;
    for (size_t at = 0; at < kernel->code.count; ++at) {
        const ct_sim_instruction *other = &kernel->code.items[at];
        const ct_sim_operand *near =
            other->kind == instruction->kind ? address_of(kernel, other) : NULL;
        if (near && llabs(near->offset - address->offset) == instruction->bytes &&
            near->terms->name.length == base.length &&
            memcmp(near->terms->name.text, base.text, base.length) == 0)
            return true;
    }
    return false;
}

static void add_counts(ct_traffic_counts *sum, const ct_traffic_counts *counts)
{
    sum->requests += counts->requests;
    sum->lanes += counts->lanes;
    sum->sectors += counts->sectors;
    if (counts->most_sectors > sum->most_sectors)
        sum->most_sectors = counts->most_sectors;
    sum->bytes += counts->bytes;
    sum->wavefronts += counts->wavefronts;
    sum->conflicts += counts->conflicts;
    sum->excess += counts->excess;
}

void ct_sim_tally_launch(ct_sim_tally *tally, const ct_sim_kernel *kernel,
                         const ct_sim_instruction_traffic *counts)
{
    const size_t number = number_kernel(tally, kernel);
    tally->kernels.items[number].launches += 1;
    for (size_t at = 0; at < kernel->code.count; ++at) {
        const ct_sim_instruction *instruction = &kernel->code.items[at];
        for (ct_memory memory = 0; memory < CT_MEMORY_COUNT; ++memory) {
            const ct_traffic_counts *own = &counts[at].in[memory];
            if (!own->sectors && !own->wavefronts)
                continue;
            ct_line_traffic *line = line_for(tally, number, instruction, memory);
            add_counts(&line->counts, own);
            if (own->conflicts && !line->may_merge)
                line->may_merge = has_neighbour(kernel, instruction);
        }
    }
}

void ct_sim_tally_resources(ct_sim_tally *tally, const ct_sim_kernel *kernel,
                            ct_kernel_resources resources)
{
    const size_t number = number_kernel(tally, kernel);
    ct_kernel_resources *kept = &tally->kernels.items[number].resources;
    if (!kept->registers || resources.occupancy < kept->occupancy)
        *kept = resources;
}

/* Registers would have needed none of the stack's traffic. */
static uint64_t waste_of(const ct_line_traffic *line)
{
    return line->memory == CT_LOCAL_MEMORY ? line->counts.sectors : line->counts.excess;
}

static int worst_first(const void *left, const void *right)
{
    const ct_line_traffic *one = left, *other = right;
    const uint64_t ranks[][2] = {
        {waste_of(other), waste_of(one)},
        {other->counts.sectors + other->counts.wavefronts,
         one->counts.sectors + one->counts.wavefronts},
        {(uint64_t)one->line, (uint64_t)other->line},
        {one->memory, other->memory},
        {one->operation, other->operation},
    };
    for (size_t index = 0; index < sizeof ranks / sizeof *ranks; ++index)
        if (ranks[index][0] != ranks[index][1])
            return ranks[index][0] < ranks[index][1] ? -1 : 1;
    return strcmp(one->file, other->file);
}

ct_traffic ct_sim_close_tally(ct_sim_tally *tally)
{
    tally->is_on = false;
    if (tally->lines.count)
        qsort(tally->lines.items, tally->lines.count, sizeof(ct_line_traffic), worst_first);
    return (ct_traffic){tally->kernels.items, tally->lines.items, tally->kernels.count,
                        tally->lines.count, 0};
}

void ct_sim_reset_tally(ct_sim_tally *tally)
{
    free(tally->kernels.items);
    free(tally->lines.items);
    ct_sim_table_free(&tally->kernel_numbers);
    ct_sim_table_free(&tally->line_numbers);
    *tally = (ct_sim_tally){0};
}
