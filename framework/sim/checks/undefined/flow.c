/* How undefined bits pass from registers to registers. */
#include "sim/checks/undefined/state.h"

enum { MOST_ROWS = 64, MOST_RESULTS = 16 };

/* The rows of an exchange. */
enum { VALUE, PREDICATE, MASK, FIRST, SECOND, THIRD };

static void *grown(void *old, size_t old_bytes, size_t bytes)
{
    void *larger = ct_sim_zeros(bytes);
    if (old)
        memcpy(larger, old, old_bytes);
    free(old);
    return larger;
}

void ct_sim_open_rows(ct_sim_warp_marks *warp)
{
    if (warp->row_count == warp->registers->row_count)
        return;
    const size_t old = warp->row_count * sizeof(ct_sim_row);
    warp->row_count = warp->registers->row_count;
    warp->bits = grown(warp->bits, old, warp->row_count * sizeof(ct_sim_row));
    warp->origins = grown(warp->origins, old, warp->row_count * sizeof(ct_sim_row));
    if (!warp->followed)
        warp->followed = ct_sim_zeros(warp->registers->first_stack_row * sizeof(uint32_t));
}

CT_SIM_INLINE void set_followed(ct_sim_warp_marks *warp, uint32_t row, uint32_t threads)
{
    const bool was_watched = warp->followed_count;
    warp->followed_count += (uint32_t)(threads != 0) - (warp->followed[row] != 0);
    warp->followed[row] = threads;
    if (was_watched != (warp->followed_count != 0))
        warp->registers->watcher_count += was_watched ? UINT32_MAX : 1;
}

CT_SIM_VECTORISED static void note_row(ct_sim_warp_marks *warp, uint32_t row)
{
    set_followed(warp, row, ct_sim_other_than(&warp->bits[row], 0));
}

void ct_sim_note_row(ct_sim_warp_marks *warp, uint32_t row)
{
    if (row < warp->registers->first_stack_row)
        note_row(warp, row);
}

CT_SIM_INLINE void define_row(ct_sim_warp_marks *warp, uint32_t row, uint32_t threads)
{
    if (!(warp->followed[row] & threads))
        return;
    ct_sim_set(&warp->bits[row], 0, threads);
    set_followed(warp, row, warp->followed[row] & ~threads);
}

void ct_sim_define_row(ct_sim_warp_marks *warp, uint32_t row, uint32_t threads)
{
    if (warp->followed_count)
        define_row(warp, row, threads);
}

CT_SIM_INLINE void set_row(ct_sim_warp_marks *warp, uint32_t row, const ct_sim_row *bits,
                           const ct_sim_row *origins, uint32_t threads)
{
    ct_sim_blend(&warp->bits[row], bits, threads);
    ct_sim_blend(&warp->origins[row], origins, threads);
    set_followed(warp, row, ct_sim_other_than(&warp->bits[row], 0));
}

/* What is known of an instruction's results, as its sources are taken in turn. */
typedef struct {
    const ct_sim_instruction *now;
    const ct_sim_row *file;
    const uint32_t *sources;
    const ct_sim_warp_marks *warp;
    uint32_t threads;
    ct_sim_row bits[MOST_RESULTS], origins;
} outcome;

CT_SIM_INLINE uint32_t width_of(const ct_sim_instruction *now, unsigned source)
{
    const uint32_t bit = source < 32 ? 1U << source : 0;
    return now->eight_bit_sources & bit     ? 0xff
           : now->sixteen_bit_sources & bit ? 0xffff
                                            : UINT32_MAX;
}

static void run_on(const ct_sim_instruction *now, ct_sim_row *scratch, uint32_t threads)
{
    uint32_t rows[MOST_ROWS];
    for (uint32_t row = 0; row < (uint32_t)now->destination_count + now->source_count; ++row)
        rows[row] = row;
    now->run(scratch, rows, now->detail, threads);
}

/* The instruction itself shows where a source's bits go, if it is run on those alone. */
CT_SIM_INLINE void move_bits(const outcome *result, unsigned source, const ct_sim_row *bits,
                             ct_sim_row *moved)
{
    const ct_sim_instruction *now = result->now;
    ct_sim_row *inputs = moved + now->destination_count;
    for (unsigned index = 0; index < now->source_count; ++index)
        inputs[index] =
            now->controls >> index & 1 ? result->file[result->sources[index]] : (ct_sim_row){0};
    inputs[source] = *bits;
    run_on(now, moved, result->threads);
}

/* The bits of each result that one source makes undefined. Gives whether they are more than copied.
 */
CT_SIM_INLINE bool spread_source(const outcome *result, unsigned source, ct_sim_row *spread)
{
    const ct_sim_instruction *now = result->now;
    const unsigned count = now->destination_count;
    const uint32_t width = width_of(now, source);
    ct_sim_row bits = result->warp->bits[result->sources[source]];
    for (int thread = 0; thread < CT_SIM_WARP; ++thread)
        bits.of[thread] &= width;
    if (now->flow == CT_SIM_FLOW_MOVES && !(now->controls >> source & 1)) {
        move_bits(result, source, &bits, spread);
        return false;
    }
    const bool is_and = now->flow == CT_SIM_FLOW_AND,
               can_hide = is_and || now->flow == CT_SIM_FLOW_OR;
    if (can_hide && now->source_count == 2 * count) {
        const uint32_t other = result->sources[(source + count) % (2 * count)];
        for (int thread = 0; thread < CT_SIM_WARP; ++thread)
            bits.of[thread] &= (result->file[other].of[thread] ^ (is_and ? 0 : UINT32_MAX)) |
                               result->warp->bits[other].of[thread];
    }
    if (can_hide || now->flow == CT_SIM_FLOW_BITWISE) {
        for (unsigned index = 0; index < count; ++index)
            spread[index] = index == source % count ? bits : (ct_sim_row){0};
        return false;
    }
    const bool carries = now->flow == CT_SIM_FLOW_CARRIES && count == 1;
    const bool is_paired = now->flow == CT_SIM_FLOW_PAIRS;
    for (int thread = 0; thread < CT_SIM_WARP; ++thread) {
        const uint32_t own = bits.of[thread];
        const uint32_t halves = (own & 0xffff ? 0xffffU : 0) | (own >> 16 ? 0xffff0000U : 0);
        bits.of[thread] = carries ? own | -own : is_paired ? halves : -(uint32_t)(own != 0);
    }
    for (unsigned index = 0; index < count; ++index)
        spread[index] = bits;
    return true;
}

/* A float of undefined bits alone is a NaN, which reaches just the results that depend on it. For
 * integers, those results change when the bits do. */
static void spread_matrix(outcome *result)
{
    const ct_sim_instruction *now = result->now;
    const unsigned count = now->destination_count;
    ct_sim_row alone[MOST_ROWS], plain[MOST_ROWS], flipped[MOST_ROWS];
    uint32_t origin = 0;
    for (unsigned index = 0; index < now->source_count; ++index) {
        const uint32_t row = result->sources[index];
        alone[count + index] =
            index < 32 && now->controls >> index & 1 ? result->file[row] : result->warp->bits[row];
        plain[count + index] = flipped[count + index] = result->file[row];
        for (int thread = 0; thread < CT_SIM_WARP; ++thread) {
            const uint32_t bits = result->warp->bits[row].of[thread];
            flipped[count + index].of[thread] ^= bits;
            origin = bits ? result->warp->origins[row].of[thread] : origin;
        }
    }
    run_on(now, alone, result->threads);
    run_on(now, plain, result->threads);
    run_on(now, flipped, result->threads);
    for (unsigned index = 0; index < count; ++index)
        for (int thread = 0; thread < CT_SIM_WARP; ++thread)
            result->bits[index].of[thread] =
                alone[index].of[thread] | (plain[index].of[thread] ^ flipped[index].of[thread]);
    ct_sim_set(&result->origins, origin | CT_SIM_WAS_COMPUTED, CT_SIM_ALL_THREADS);
}

CT_SIM_VECTORISED static void follow_computation(ct_sim_warp_marks *warp, const ct_sim_step *step)
{
    const ct_sim_instruction *now = step->instruction;
    const unsigned count = now->destination_count;
    uint32_t any = 0;
    for (unsigned source = 0; source < now->source_count; ++source)
        any |= warp->followed[now->rows[count + source]];
    if (!(any & step->threads)) {
        for (unsigned index = 0; index < count; ++index)
            define_row(warp, now->rows[index], step->threads);
        return;
    }
    outcome result;
    result.now = now;
    result.file = warp->registers->file;
    result.sources = now->rows + count;
    result.warp = warp;
    result.threads = step->threads;
    result.origins = (ct_sim_row){0};
    for (unsigned index = 0; index < count; ++index)
        result.bits[index] = (ct_sim_row){0};
    if (now->flow == CT_SIM_FLOW_WARP)
        spread_matrix(&result);
    for (unsigned source = 0; now->flow != CT_SIM_FLOW_WARP && source < now->source_count;
         ++source) {
        if (!(warp->followed[result.sources[source]] & step->threads))
            continue;
        ct_sim_row spread[MOST_ROWS];
        const uint32_t flag = spread_source(&result, source, spread) ? CT_SIM_WAS_COMPUTED : 0;
        const ct_sim_row *origins = &result.warp->origins[result.sources[source]];
        for (unsigned index = 0; index < count; ++index) {
            for (int thread = 0; thread < CT_SIM_WARP; ++thread) {
                const uint32_t bits = spread[index].of[thread];
                result.bits[index].of[thread] |= bits;
                const uint32_t old = result.origins.of[thread];
                result.origins.of[thread] ^=
                    (old ^ (origins->of[thread] | flag | (old & ~CT_SIM_ORIGIN_NUMBER))) &
                    -(uint32_t)(bits != 0);
            }
        }
    }
    for (unsigned index = 0; index < count; ++index)
        set_row(warp, now->rows[index], &result.bits[index], &result.origins, step->threads);
}

void ct_sim_follow_computation(ct_sim_warp_marks *warp, const ct_sim_step *step)
{
    follow_computation(warp, step);
}

void ct_sim_spoil_row(ct_sim_warp_marks *warp, uint32_t row, unsigned thread, uint32_t origin)
{
    warp->bits[row].of[thread] = UINT32_MAX;
    warp->origins[row].of[thread] = origin;
    set_followed(warp, row, warp->followed[row] | 1U << thread);
}

void ct_sim_follow_guard(ct_sim_warp_marks *warp, const ct_sim_step *step, uint32_t threads)
{
    const ct_sim_instruction *now = step->instruction;
    const ct_sim_row origins = warp->origins[now->guard];
    while (threads) {
        const unsigned thread = ct_sim_next_thread(&threads);
        for (unsigned index = 0; index < now->destination_count; ++index)
            ct_sim_spoil_row(warp, now->rows[index], thread,
                             origins.of[thread] | CT_SIM_WAS_COMPUTED);
    }
}

/* Of one operand, from whichever instruction each thread came by. */
typedef struct {
    ct_sim_row bits, origins;
    uint32_t threads;
} operand;

CT_SIM_INLINE void gather(const ct_sim_warp_marks *warp, const ct_sim_exchange *exchange,
                          size_t which, operand *found)
{
    for (const ct_sim_step *part = exchange->parts; part < exchange->parts + exchange->part_count;
         ++part) {
        const uint32_t row = part->instruction->rows[which];
        const uint32_t threads = warp->followed[row] & part->threads;
        if (threads) {
            ct_sim_blend(&found->bits, &warp->bits[row], threads);
            ct_sim_blend(&found->origins, &warp->origins[row], threads);
            found->threads |= threads;
        }
    }
}

/* A vote that one defined thread decides is defined. */
static bool is_decided(const ct_sim_exchange *exchange, uint32_t undefined)
{
    uint32_t ayes = 0;
    for (const ct_sim_step *part = exchange->parts; part < exchange->parts + exchange->part_count;
         ++part)
        ayes |= part->threads &
                ct_sim_other_than(&part->registers->file[part->instruction->rows[FIRST]], 0);
    return (exchange->kind == CT_SIM_VOTE_ANY && ayes & ~undefined) ||
           (exchange->kind == CT_SIM_VOTE_ALL && exchange->threads & ~ayes & ~undefined);
}

CT_SIM_INLINE void follow_shuffle(ct_sim_undefined *check, const ct_sim_exchange *exchange,
                                  operand *given, operand *result)
{
    const ct_sim_warp_marks *warp = ct_sim_marks_of_warp(check, exchange->parts);
    if (exchange->threads != CT_SIM_ALL_THREADS) {
        ct_sim_set(&given->bits, UINT32_MAX, ~exchange->threads);
        ct_sim_set(&given->origins, ct_sim_origin_of_shuffle(check, exchange->parts),
                   ~exchange->threads);
    }
    for (int thread = 0; thread < CT_SIM_WARP; ++thread) {
        result->bits.of[thread] = given->bits.of[exchange->from.of[thread]];
        result->origins.of[thread] = given->origins.of[exchange->from.of[thread]];
    }
    gather(warp, exchange, SECOND, result);
    gather(warp, exchange, THIRD, result);
    ct_sim_set(&result->bits, UINT32_MAX, result->threads);
}

CT_SIM_VECTORISED static void follow_exchange(ct_sim_undefined *check,
                                              const ct_sim_exchange *exchange)
{
    ct_sim_warp_marks *warp = ct_sim_marks_of_warp(check, exchange->parts);
    const bool is_shuffle = exchange->kind <= CT_SIM_SHUFFLE_INDEX;
    uint32_t read = 0;
    for (int thread = 0; is_shuffle && thread < CT_SIM_WARP; ++thread)
        read |= 1U << exchange->from.of[thread] & ct_sim_spread(exchange->threads, thread);
    if (!warp->followed_count && !(read & ~exchange->threads))
        return;
    ct_sim_open_rows(warp);
    operand given = {0}, result = {0};
    gather(warp, exchange, FIRST, &given);
    if (is_shuffle) {
        follow_shuffle(check, exchange, &given, &result);
    } else {
        gather(warp, exchange, SECOND, &given);
        if (given.threads && !is_decided(exchange, given.threads)) {
            const bool is_by_thread =
                exchange->kind == CT_SIM_VOTE_BALLOT || exchange->kind == CT_SIM_MATCH_ANY;
            ct_sim_set(&result.bits, is_by_thread ? given.threads : UINT32_MAX, CT_SIM_ALL_THREADS);
            ct_sim_set(&result.bits, UINT32_MAX,
                       exchange->kind == CT_SIM_MATCH_ANY ? given.threads : 0);
            ct_sim_set(&result.origins,
                       given.origins.of[__builtin_ctz(given.threads)] | CT_SIM_WAS_COMPUTED,
                       CT_SIM_ALL_THREADS);
        }
    }
    for (const ct_sim_step *part = exchange->parts; part < exchange->parts + exchange->part_count;
         ++part) {
        const uint32_t *rows = part->instruction->rows;
        set_row(warp, rows[VALUE], &result.bits, &result.origins, part->threads);
        if (is_shuffle || exchange->kind == CT_SIM_VOTE_BALLOT)
            define_row(warp, rows[PREDICATE], part->threads);
        else
            set_row(warp, rows[PREDICATE], &result.bits, &result.origins, part->threads);
    }
}

void ct_sim_follow_exchange(ct_sim_undefined *check, const ct_sim_exchange *exchange)
{
    follow_exchange(check, exchange);
}
