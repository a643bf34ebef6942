/* What a report of a race says, and who last wrote a byte. */
#include "sim/checks/checks.h"
#include "sim/checks/races/flags.h"
#include "sim/checks/races/verdict.h"

static void name_episode(ct_text *text, const ct_sim_episode *episode)
{
    ct_text_printf(text, episode->is_kernel ? "`%s`" : "%s", episode->name);
    if (episode->stream)
        ct_text_printf(text, " on stream %u", episode->stream);
    else
        ct_text_printf(text, " on the default stream");
}

static void name_thread(ct_text *text, ct_sim_record record, uint64_t offset, uint64_t block)
{
    const ct_sim_episode *episode = ct_sim_episode_at(ct_sim_time_of(record));
    ct_sim_name_thread(text, episode->grid, episode->block, block,
                       ct_sim_thread_of(record, offset));
}

static uint64_t block_of(const ct_sim_conflict *conflict, const ct_sim_party *party)
{
    return conflict->allocation ? ct_sim_block_at(ct_sim_time_of(party->record))
                                : conflict->access->step.block->number;
}

static const char *action_of(const ct_sim_party *party, const ct_sim_site *site)
{
    if (site && site->kind == CT_SIM_ATOMIC)
        return "updates it atomically";
    if (ct_sim_time_of(party->record) == CT_SIM_NEVER)
        return "starts to copy into it";
    return party->is_write ? "writes it" : "reads it";
}

static void describe(ct_text *text, const ct_sim_conflict *conflict, const ct_sim_party *party,
                     bool is_across)
{
    const uint32_t number = ct_sim_site_number_of(party->record);
    const ct_sim_site *site = number ? ct_sim_site_at(number) : NULL;
    ct_text_printf(text, "\n  ");
    if (site)
        name_thread(text, party->record, conflict->offset, block_of(conflict, party));
    if (is_across) {
        ct_text_printf(text, "%s", site ? " of " : "");
        name_episode(text, ct_sim_episode_at(ct_sim_time_of(party->record)));
    }
    ct_text_printf(text, " %s", action_of(party, site));
    if (site)
        ct_sim_quote_place(text, site->place);
}

static const char *remedy_within_launch(const ct_sim_conflict *conflict)
{
    const ct_sim_party *earlier = &conflict->earlier, *later = &conflict->later;
    const uint32_t thread = ct_sim_thread_of(later->record, conflict->offset);
    const uint32_t other = ct_sim_thread_of(earlier->record, conflict->offset);
    const bool is_one_block = block_of(conflict, earlier) == block_of(conflict, later);
    if (ct_sim_time_of(earlier->record) == CT_SIM_NEVER)
        return thread == other ? "There is no wait for the copy between these."
                               : "The first thread must wait for its copy, and then both must "
                                 "pass a barrier.";
    if (ct_sim_happens_before(earlier->record, conflict->offset,
                              ct_sim_order_of(conflict->access->step.block), thread,
                              CT_SIM_BY_SEEN))
        return is_one_block ? "The second has seen the flag, but has no __threadfence_block() or "
                              "acquire after that."
                            : "The second has seen the flag, but has no __threadfence() or "
                              "acquire for the device after that.";
    if (!is_one_block && earlier->strength != CT_SIM_PLAIN && later->strength != CT_SIM_PLAIN &&
        (earlier->strength == CT_SIM_NARROW || later->strength == CT_SIM_NARROW))
        return "The scope is too narrow: an access is atomic only for its own block.";
    if (ct_sim_was_lock_unfenced())
        return "A lock was taken with no fence after the compare-and-swap, or too narrow a one.";
    if (!is_one_block)
        return "Nothing orders these blocks. Make both accesses atomic, use two launches, or pass "
               "an atomic flag\n  with a __threadfence() before it is set and after it is seen.";
    if (thread / CT_SIM_WARP != other / CT_SIM_WARP)
        return "There is no __syncthreads() between these.";
    return "There is no __syncwarp() or __syncthreads() between these. A shuffle or a vote orders "
           "no memory.";
}

static const char *remedy(const ct_sim_conflict *conflict, bool is_across)
{
    const ct_sim_record earlier = conflict->earlier.record, later = conflict->later.record;
    if (is_across)
        return "Nothing orders these streams. Use one stream, or make one wait with "
               "cudaStreamWaitEvent.";
    if (conflict->earlier.is_write && conflict->later.is_write &&
        ct_sim_site_number_of(earlier) == ct_sim_site_number_of(later) &&
        conflict->later.strength <= CT_SIM_VOLATILE && conflict->access->kind == CT_SIM_WRITE &&
        block_of(conflict, &conflict->earlier) == block_of(conflict, &conflict->later) &&
        ct_sim_time_of(earlier) == ct_sim_time_of(later) &&
        ct_sim_thread_of(earlier, conflict->offset) / CT_SIM_WARP == conflict->access->step.warp)
        return "There is no __syncwarp() or __syncthreads() between these. Let one thread write, "
               "or use an atomic.";
    return remedy_within_launch(conflict);
}

void ct_sim_report_race(ct_sim_check check, const ct_sim_conflict *conflict)
{
    const bool is_across = check == CT_SIM_CHECK_STREAMS;
    ct_text text = {0};
    if (is_across)
        ct_text_printf(&text, "race between streams, on ");
    else
        ct_text_printf(&text, "race in `%s`, on ", ct_sim_timeline.episode->name);
    if (conflict->allocation)
        ct_sim_name_global(&text, conflict->allocation, (int64_t)conflict->offset);
    else
        ct_sim_name_shared(&text, conflict->access->step.block->grid->kernel, conflict->offset,
                           conflict->bytes);
    describe(&text, conflict, &conflict->earlier, is_across);
    describe(&text, conflict, &conflict->later, is_across);
    ct_text_printf(&text, "\n  %s", remedy(conflict, is_across));
    if (!is_across && conflict->earlier.strength == CT_SIM_VOLATILE &&
        conflict->later.strength == CT_SIM_VOLATILE)
        ct_text_printf(&text, "\n  `volatile` does not order threads.");
    ct_sim_report(check, "%s", text.data);
    ct_text_free(&text);
}

bool ct_sim_explain_last_write(const void *address, ct_text *text)
{
    const ct_sim_allocation *allocation = ct_sim_allocation_at((uintptr_t)address);
    if (!allocation || !ct_sim_has_shadow(allocation))
        return false;
    const uint64_t offset = (uintptr_t)address - allocation->address;
    ct_sim_record last = 0;
    for (int strength = 0; strength < CT_SIM_STRENGTH_COUNT; ++strength) {
        const ct_sim_record write =
            ct_sim_record_at(allocation->shadow, strength, CT_SIM_WRITES, offset);
        last = ct_sim_time_of(write) >= ct_sim_time_of(last) && write ? write : last;
    }
    const uint32_t site = last ? ct_sim_site_number_of(last) : 0;
    if (!site)
        return false;
    ct_text_printf(text, "last written by ");
    name_thread(text, last, offset, ct_sim_block_at(ct_sim_time_of(last)));
    ct_text_printf(text, " of `%s`", ct_sim_episode_at(ct_sim_time_of(last))->name);
    ct_sim_quote_place(text, ct_sim_site_at(site)->place);
    return true;
}
