/* Shuffles, votes and the like. Each waits until every thread of its mask has come to one of the
 * same kind with the same mask, by any instruction, or has exited. */
#include "sim/machine/state.h"

/* The rows of an exchange. */
enum { VALUE, PREDICATE, MASK, FIRST, SECOND, THIRD, ROW_COUNT };

CT_SIM_INLINE void find_sources(ct_sim_exchange_kind kind, const ct_sim_row *const rows[ROW_COUNT],
                                ct_sim_row *restrict sources, ct_sim_row *restrict is_valid)
{
    for (int thread = 0; thread < CT_SIM_WARP; ++thread) {
        const int given = (int)(rows[SECOND]->of[thread] & 31);
        const int clamp = (int)(rows[THIRD]->of[thread] & 31);
        const int segment = (int)(rows[THIRD]->of[thread] >> 8 & 31);
        const int limit = (thread & segment) | (clamp & ~segment);
        const int from = kind == CT_SIM_SHUFFLE_UP     ? thread - given
                         : kind == CT_SIM_SHUFFLE_DOWN ? thread + given
                         : kind == CT_SIM_SHUFFLE_BUTTERFLY
                             ? thread ^ given
                             : (thread & segment) | (given & ~segment);
        const bool fits = kind == CT_SIM_SHUFFLE_UP ? from >= limit : from <= limit;
        sources->of[thread] = (uint32_t)(fits ? from : thread);
        is_valid->of[thread] = fits ? UINT32_MAX : 0;
    }
}

CT_SIM_INLINE void permute(ct_sim_row *restrict to, const ct_sim_row *values,
                           const ct_sim_row *from)
{
#ifdef __clang__
    for (int thread = 0; thread < CT_SIM_WARP; ++thread)
        to->of[thread] = values->of[from->of[thread]];
#else
    const ct_sim_half_row *halves = (const ct_sim_half_row *)values;
    for (size_t half = 0; half < 2; ++half)
        ((ct_sim_half_row *)to)[half] =
            __builtin_shuffle(halves[0], halves[1], ((const ct_sim_half_row *)from)[half]);
#endif
}

static uint32_t matching(const ct_sim_row *const rows[ROW_COUNT], unsigned thread)
{
    return ~(ct_sim_other_than(rows[FIRST], rows[FIRST]->of[thread]) |
             ct_sim_other_than(rows[SECOND], rows[SECOND]->of[thread]));
}

/* For the kinds that give every thread the same. Gives the value, and sets the predicate. */
static uint32_t agree(const ct_sim_exchange *exchange, const ct_sim_row *const rows[ROW_COUNT],
                      bool *predicate)
{
    uint32_t threads = exchange->threads;
    const unsigned lead = (unsigned)__builtin_ctz(threads);
    if (exchange->kind == CT_SIM_MATCH_ALL) {
        *predicate = (matching(rows, lead) & threads) == threads;
        return *predicate ? threads : 0;
    }
    if (exchange->kind == CT_SIM_REDUCE) {
        ct_sim_atomic *combine = exchange->parts[0].instruction->combine;
        uint32_t total = rows[FIRST]->of[ct_sim_next_thread(&threads)];
        while (threads)
            total =
                (uint32_t)combine(total, rows[FIRST]->of[ct_sim_next_thread(&threads)], 0, false);
        return total;
    }
    const uint32_t ayes = ct_sim_other_than(rows[FIRST], 0) & threads;
    *predicate = exchange->kind == CT_SIM_VOTE_ANY
                     ? ayes != 0
                     : ayes == threads || (exchange->kind == CT_SIM_VOTE_UNIFORM && !ayes);
    return exchange->kind == CT_SIM_ELECT ? lead : ayes;
}

CT_SIM_VECTORISED static void exchange_values(ct_sim_warp *warp, ct_sim_exchange *exchange)
{
    ct_sim_row *file = warp->registers.file, gathered[ROW_COUNT], results[2];
    const ct_sim_row *rows[ROW_COUNT];
    for (size_t row = FIRST; row < ROW_COUNT; ++row) {
        rows[row] = &file[exchange->parts[0].instruction->rows[row]];
        if (exchange->part_count > 1)
            rows[row] = memcpy(&gathered[row], rows[row], sizeof(ct_sim_row));
        for (size_t part = 1; part < exchange->part_count; ++part)
            ct_sim_blend(&gathered[row], &file[exchange->parts[part].instruction->rows[row]],
                         exchange->parts[part].threads);
    }
    const uint32_t threads = exchange->threads;
    if (exchange->kind <= CT_SIM_SHUFFLE_INDEX) {
        find_sources(exchange->kind, rows, &exchange->from, &results[PREDICATE]);
        ct_sim_row offered;
        ct_sim_copy_row(&offered, rows[FIRST]);
        ct_sim_set(&offered, warp->machine->poison * 0x01010101U, ~threads);
        permute(&results[VALUE], &offered, &exchange->from);
    } else {
        bool predicate = false;
        const uint32_t value = agree(exchange, rows, &predicate);
        for (int thread = 0; thread < CT_SIM_WARP; ++thread) {
            results[VALUE].of[thread] = value;
            results[PREDICATE].of[thread] =
                -(uint32_t)(exchange->kind == CT_SIM_ELECT ? (uint32_t)thread == value : predicate);
        }
        for (uint32_t rest = exchange->kind == CT_SIM_MATCH_ANY ? threads : 0; rest;) {
            const uint32_t same = matching(rows, (unsigned)__builtin_ctz(rest)) & threads;
            ct_sim_set(&results[VALUE], same, same);
            rest &= ~same;
        }
    }
    CT_SIM_ANNOUNCE(warp->machine, exchange, exchange);
    for (const ct_sim_step *part = exchange->parts; part < exchange->parts + exchange->part_count;
         ++part)
        for (size_t row = VALUE; row <= PREDICATE; ++row)
            ct_sim_blend(&file[part->instruction->rows[row]], &results[row], part->threads);
}

static void make_exchange(ct_sim_warp *warp, const ct_sim_step *parts, size_t count,
                          uint32_t threads)
{
    ct_sim_exchange exchange;
    exchange.kind = (ct_sim_exchange_kind)parts[0].instruction->detail;
    exchange.parts = parts;
    exchange.part_count = count;
    exchange.threads = threads;
    if (exchange.kind == CT_SIM_SYNC_WARP) {
        const ct_sim_step all = ct_sim_step_of(warp, parts[0].instruction, threads);
        CT_SIM_ANNOUNCE(warp->machine, sync_warp, &all);
    } else if (exchange.kind != CT_SIM_CONVERGE) {
        exchange_values(warp, &exchange);
    }
}

/* Makes the exchange that a thread waits at, if it can. Gives the threads that need no other look.
 */
static uint32_t settle(ct_sim_warp *warp, uint32_t waiting, unsigned thread)
{
    const uint32_t mask = warp->masks[thread], needed = mask & warp->live;
    uint32_t alike = 0;
    for (uint32_t other = 0; other < CT_SIM_WARP; ++other)
        alike |= (uint32_t)(warp->masks[other] == mask) << other;
    if ((alike & waiting & needed) != needed)
        return alike;
    ct_sim_step parts[CT_SIM_WARP];
    size_t count = 0;
    for (const ct_sim_group *group = warp->groups; group < warp->groups + warp->group_count;
         ++group) {
        if (!(group->threads & needed))
            continue;
        parts[count] = ct_sim_step_of_group(warp, group);
        parts[count].threads &= needed;
        const ct_sim_instruction *one = parts[0].instruction, *other = parts[count++].instruction;
        if (one->detail != other->detail || one->combine != other->combine)
            return alike;
    }
    make_exchange(warp, parts, count, needed);
    ct_sim_resume(warp, needed);
    return alike;
}

void ct_sim_settle_exchanges(ct_sim_warp *warp)
{
    uint32_t waiting = 0;
    for (const ct_sim_group *group = warp->groups; group < warp->groups + warp->group_count;
         ++group)
        waiting |= group->state == CT_SIM_AT_EXCHANGE ? group->threads : 0;
    while (waiting)
        waiting &= ~settle(warp, waiting, (unsigned)__builtin_ctz(waiting));
}

/* Notes what each thread waits for. A wrong mask is announced, and then widened so that the kernel
 * can go on. */
static void take_masks(ct_sim_warp *warp, const ct_sim_step *step, const ct_sim_row *given)
{
    for (uint32_t rest = step->threads; rest;) {
        const uint32_t mask = given->of[__builtin_ctz(rest)];
        ct_sim_step some = *step, others = *step;
        some.threads &= ~ct_sim_other_than(given, mask);
        others.threads &= mask & ~some.threads;
        if (others.threads) {
            CT_SIM_ANNOUNCE(warp->machine, sync_error, CT_SIM_MASKS_DIFFER, &some, mask, &others,
                            given->of[__builtin_ctz(others.threads)]);
            for (uint32_t all = step->threads; all;)
                warp->masks[ct_sim_next_thread(&all)] = step->threads;
            return;
        }
        for (uint32_t all = some.threads; all;)
            warp->masks[ct_sim_next_thread(&all)] = mask | some.threads;
        rest &= ~some.threads;
        some.threads &= ~mask;
        if (some.threads) {
            CT_SIM_ANNOUNCE(warp->machine, sync_error, CT_SIM_OUTSIDE_MASK, &some, mask, NULL, 0);
        }
    }
}

/* Whether the threads fall into sets that each have all of their mask here. */
CT_SIM_VECTORISED static size_t find_sets(const ct_sim_row *given, uint32_t threads, uint32_t live,
                                          uint32_t sets[CT_SIM_WARP])
{
    size_t count = 0;
    for (uint32_t rest = threads; rest; rest &= ~sets[count++]) {
        const uint32_t mask = given->of[__builtin_ctz(rest)];
        sets[count] = threads & ~ct_sim_other_than(given, mask);
        if (sets[count] != (mask & live))
            return 0;
    }
    return count;
}

/* For a shuffle that all 32 threads have come to. False unless it is one of them all. */
CT_SIM_VECTORISED static bool shuffle_together(ct_sim_row *file, const ct_sim_instruction *now)
{
    const ct_sim_row *rows[ROW_COUNT];
    for (size_t row = MASK; row < ROW_COUNT; ++row)
        rows[row] = &file[now->rows[row]];
    uint32_t absent = 0;
    for (int thread = 0; thread < CT_SIM_WARP; ++thread)
        absent |= ~rows[MASK]->of[thread];
    if (absent)
        return false;
    ct_sim_row sources, values, is_valid;
    find_sources((ct_sim_exchange_kind)now->detail, rows, &sources, &is_valid);
    permute(&values, rows[FIRST], &sources);
    ct_sim_copy_row(&file[now->rows[VALUE]], &values);
    ct_sim_copy_row(&file[now->rows[PREDICATE]], &is_valid);
    return true;
}

bool ct_sim_enter_exchange(ct_sim_warp *warp, const ct_sim_step *step, ct_sim_group group)
{
    if (step->threads == CT_SIM_ALL_THREADS && step->instruction->detail <= CT_SIM_SHUFFLE_INDEX &&
        !warp->registers.watcher_count && shuffle_together(warp->registers.file, step->instruction))
        return true;
    const ct_sim_row *given = &warp->registers.file[step->instruction->rows[MASK]];
    uint32_t sets[CT_SIM_WARP];
    const size_t count = find_sets(given, step->threads, warp->live, sets);
    for (size_t index = 0; index < count; ++index) {
        const ct_sim_step set = ct_sim_step_of(warp, step->instruction, sets[index]);
        make_exchange(warp, &set, 1, set.threads);
    }
    if (count)
        return true;
    take_masks(warp, step, given);
    group.state = CT_SIM_AT_EXCHANGE;
    ct_sim_park(warp, group);
    ct_sim_settle_exchanges(warp);
    return false;
}
