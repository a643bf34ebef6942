#include "sim/checks/races/verdict.h"

#include "sim/checks/reports.h"

/* Pairs of sites that have been reported or excused. A racy kernel meets each very often. */
enum { PAIRS_REMEMBERED = 256 };
static struct {
    uint64_t sites, round;
} settled_pairs[PAIRS_REMEMBERED];

static const ct_sim_site *site_of(ct_sim_record record)
{
    const uint32_t number = ct_sim_site_number_of(record);
    return number ? ct_sim_site_at(number) : NULL;
}

/* Whether a read polls the word, or with `first_plane` at the writes, an atomic. */
static bool is_polled(const ct_sim_conflict *conflict, int first_plane)
{
    for (int strength = CT_SIM_VOLATILE; strength < CT_SIM_STRENGTH_COUNT; ++strength)
        for (int plane = first_plane; plane < CT_SIM_PLANE_COUNT; ++plane) {
            const ct_sim_record read =
                ct_sim_record_at(conflict->shadow, strength, plane, conflict->offset);
            if (ct_sim_time_of(read) >= ct_sim_timeline.start && site_of(read)->is_poll)
                return true;
        }
    return false;
}

/* PTX lets any two volatile accesses overlap, but code that relies on that for its data is the
 * commonest race of all. So a volatile store is allowed only where the other side uses the word as
 * a flag, or says in so many words that it is atomic. */
static bool suits_volatile_store(const ct_sim_party *other)
{
    const ct_sim_site *site = site_of(other->record);
    return site->is_poll || (other->strength != CT_SIM_VOLATILE && site->kind != CT_SIM_ATOMIC);
}

static bool are_both_strong_enough(const ct_sim_conflict *conflict)
{
    const ct_sim_party *earlier = &conflict->earlier, *later = &conflict->later;
    if (earlier->strength == CT_SIM_PLAIN || later->strength == CT_SIM_PLAIN)
        return false;
    if (earlier->strength == CT_SIM_NARROW || later->strength == CT_SIM_NARROW) {
        const uint32_t time = ct_sim_time_of(earlier->record);
        if (time < ct_sim_timeline.start ||
            ct_sim_block_at(time) != ct_sim_block_at(ct_sim_time_of(later->record)))
            return false;
    }
    if (earlier->strength == CT_SIM_VOLATILE && earlier->is_write)
        return suits_volatile_store(later);
    if (later->strength == CT_SIM_VOLATILE && later->is_write)
        return suits_volatile_store(earlier);
    return true;
}

/* Whether the later access's block drew the last ticket from a counter, after another block's. */
static bool drew_last_ticket(const ct_sim_conflict *conflict)
{
    const ct_sim_record last =
        ct_sim_record_at(conflict->shadow, CT_SIM_WIDE, CT_SIM_WRITES, conflict->offset);
    const uint32_t block = ct_sim_block_at(ct_sim_time_of(conflict->later.record));
    return ct_sim_time_of(last) >= ct_sim_timeline.start && site_of(last)->is_observing &&
           ct_sim_block_at(ct_sim_time_of(last)) == block &&
           ct_sim_block_at(ct_sim_time_of(conflict->earlier.record)) != block;
}

/* A write that a poll has seen is over, with or without a fence, so the flag can be reset. */
static bool follows_poll(const ct_sim_conflict *conflict)
{
    const ct_sim_party *earlier = &conflict->earlier, *later = &conflict->later;
    if (!earlier->is_write || ct_sim_time_of(earlier->record) < ct_sim_timeline.start)
        return false;
    if (earlier->strength == CT_SIM_VOLATILE)
        return later->strength != CT_SIM_NARROW && is_polled(conflict, CT_SIM_WRITES);
    return earlier->strength == CT_SIM_WIDE && later->strength <= CT_SIM_VOLATILE &&
           (is_polled(conflict, CT_SIM_READS) || drew_last_ticket(conflict));
}

static const char *value_of(const ct_sim_access *access, unsigned lane, uint64_t offset)
{
    return access->values + (size_t)lane * access->bytes + offset % access->bytes;
}

static bool write_same_value(const ct_sim_conflict *conflict)
{
    const ct_sim_access *access = conflict->access;
    const ct_sim_record earlier = conflict->earlier.record, later = conflict->later.record;
    if (!access || access->kind != CT_SIM_WRITE || !conflict->earlier.is_write ||
        ct_sim_time_of(earlier) == CT_SIM_NEVER)
        return false;
    const uint64_t offset = conflict->offset;
    const uint32_t other = ct_sim_thread_of(earlier, offset), lane = other % CT_SIM_WARP;
    const char *before = access->storage + offset;
    /* Memory has yet to take what the other threads of this very step write. */
    if (ct_sim_time_of(earlier) == ct_sim_time_of(later) &&
        ((earlier ^ later) & CT_SIM_SITE_MASK) == 0 && other / CT_SIM_WARP == access->step.warp &&
        access->step.threads >> lane & 1 && offset - ct_sim_offset_of(access, lane) < access->bytes)
        before = value_of(access, lane, offset);
    else if (site_of(earlier) && site_of(earlier)->kind == CT_SIM_ATOMIC)
        return false;
    return memcmp(before, value_of(access, ct_sim_thread_of(later, offset) % CT_SIM_WARP, offset),
                  conflict->bytes) == 0;
}

/* Copies that are both under way are compared when they arrive, and their values are known. */
static bool are_both_copying(const ct_sim_conflict *conflict)
{
    return conflict->access && ct_sim_time_of(conflict->earlier.record) == CT_SIM_NEVER &&
           conflict->later.is_write && conflict->access->step.instruction->kind != CT_SIM_STORE &&
           conflict->access->kind != CT_SIM_UPDATE;
}

static const ct_sim_place *place_of(uint32_t site)
{
    return site ? ct_sim_site_at(site)->place : NULL;
}

static const ct_sim_place *users_place(const ct_sim_place *place)
{
    return place ? ct_sim_users_place(place) : NULL;
}

void ct_sim_judge(const ct_sim_conflict *conflict)
{
    const bool is_across =
        !conflict->access || ct_sim_time_of(conflict->earlier.record) < ct_sim_timeline.start;
    const ct_sim_check check = is_across ? CT_SIM_CHECK_STREAMS : CT_SIM_CHECK_RACES;
    const uint32_t first = ct_sim_site_number_of(conflict->earlier.record);
    const uint32_t second = ct_sim_site_number_of(conflict->later.record);
    const uint64_t sites = ((uint64_t)first << 32 | second) << 2 | 2 | is_across;
    const size_t slot = (first * 31 + second) % PAIRS_REMEMBERED;
    if (ct_sim_checks.is_off[check] ||
        (settled_pairs[slot].sites == sites && settled_pairs[slot].round == ct_sim_report_round))
        return;
    if (are_both_strong_enough(conflict) || are_both_copying(conflict) ||
        (!ct_sim_checks.reports_same_value && write_same_value(conflict)) ||
        (conflict->access && follows_poll(conflict)))
        return;

    settled_pairs[slot].sites = sites;
    settled_pairs[slot].round = ct_sim_report_round;
    const ct_sim_place *one = place_of(first), *other = place_of(second);
    if (ct_sim_is_excused(one) || ct_sim_is_excused(other))
        ct_sim_count_excused(users_place(one), users_place(other));
    else if (ct_sim_is_first_report(check, users_place(one), users_place(other)))
        ct_sim_report_race(check, conflict);
}
