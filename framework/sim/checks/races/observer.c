/* The race detector: each access is compared with the records of earlier ones, and then recorded.
 */
#include "sim/checks/observers.h"
#include "sim/checks/races/flags.h"
#include "sim/checks/races/verdict.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* One step's access, or one transfer. */
typedef struct {
    /* Both NULL for a transfer. */
    const ct_sim_access *access;
    const ct_sim_block_order *order;
    /* NULL for shared memory. */
    const ct_sim_allocation *allocation;
    ct_sim_shadow *shadow;
    ct_sim_strength strength;
    /* CT_SIM_WRITES or CT_SIM_READS. */
    int plane;
    /* An atomic whose result is used has seen all of the atomics before it. */
    bool supersedes;
    /* A record below this happens before the access. */
    ct_sim_record horizon;
    uint32_t warp, sync_time;
    /* Bit 2 * strength is for its writes, and the next for its reads: those that may conflict. */
    unsigned rivals;
} visit;

/* Bytes within one line, and who touches them. */
typedef struct {
    uint64_t begin, end;
    ct_sim_record record;
} piece;

/* How far another access's thread is from this one's. */
typedef enum { ORDERED, SAME_WARP, SAME_BLOCK, SAME_LAUNCH, OTHER_LAUNCH } distance;

/* By barriers alone, so an access that is ordered in another way may seem not to be. */
ALWAYS_INLINE distance distance_of(const visit *self, ct_sim_record old, piece part)
{
    if (old < self->horizon)
        return ORDERED;
    const uint32_t time = ct_sim_time_of(old);
    if (self->allocation) {
        if (time < ct_sim_timeline.start || !self->order)
            return OTHER_LAUNCH;
        if (ct_sim_block_at(time) != self->order->number)
            return SAME_LAUNCH;
        if (time < self->order->barrier_time)
            return ORDERED;
    } else if (time == CT_SIM_NEVER) {
        return SAME_BLOCK;
    }
    if (ct_sim_have_same_threads(old, part.record))
        return ORDERED;
    if (ct_sim_thread_of(old, part.begin) / CT_SIM_WARP != self->warp)
        return SAME_BLOCK;
    return time < self->sync_time ? ORDERED : SAME_WARP;
}

static bool is_ordered(const visit *self, ct_sim_record old, ct_sim_record new, uint64_t offset)
{
    if (!self->order)
        return ct_sim_has_ended(ct_sim_episode_at(ct_sim_time_of(old)));
    return ct_sim_happens_before(old, offset, self->order, ct_sim_thread_of(new, offset),
                                 self->strength == CT_SIM_PLAIN ? CT_SIM_BY_KNOWN
                                                                : CT_SIM_BY_GLIMPSED);
}

/* How many bytes keep the same thread on both sides. */
static uint32_t stride_of(ct_sim_record old, piece part)
{
    const unsigned one = ct_sim_width_of(old), other = ct_sim_width_of(part.record);
    return 1U << (one < other ? one : other);
}

static __attribute__((noinline)) void examine(const visit *self, ct_sim_party earlier, piece part)
{
    const uint32_t stride = stride_of(earlier.record, part);
    for (uint64_t offset = part.begin, next; offset < part.end; offset = next) {
        next = (offset | (stride - 1)) + 1;
        if (is_ordered(self, earlier.record, part.record, offset))
            continue;
        ct_sim_judge(
            &(ct_sim_conflict){.earlier = earlier,
                               .later = {part.record, self->strength, self->plane == CT_SIM_WRITES},
                               .offset = offset,
                               .bytes = (uint32_t)((next < part.end ? next : part.end) - offset),
                               .shadow = self->shadow,
                               .allocation = self->allocation,
                               .access = self->access});
    }
}

ALWAYS_INLINE void check_plane(const visit *self, ct_sim_line *line, int strength, int plane,
                               piece part)
{
    if (!line->depths[plane] && line->planes[plane].whole < self->horizon)
        return;
    const ct_sim_record *cell = ct_sim_cell_at(line, plane, part.begin);
    const uint64_t within = (CT_SIM_LINE_BYTES - 1) >> line->depths[plane];
    const uint64_t end = part.end;
    do {
        part.end = (part.begin | within) + 1;
        if (distance_of(self, *cell, part) != ORDERED) {
            part.end = part.end < end ? part.end : end;
            examine(self, (ct_sim_party){*cell, strength, plane < CT_SIM_READS}, part);
        }
        part.begin = part.end;
        ++cell;
    } while (part.begin < end);
}

/* Splits a plane until the piece is a whole number of cells, and gives their size. */
ALWAYS_INLINE uint64_t fit_plane(const visit *self, ct_sim_line *line, int plane, piece part)
{
    const unsigned depth =
        CT_SIM_LINE_BITS - (unsigned)__builtin_ctzll(part.begin | part.end | CT_SIM_LINE_BYTES);
    if (line->depths[plane] < depth)
        ct_sim_split_plane(self->shadow, line, plane, depth);
    return CT_SIM_LINE_BYTES >> line->depths[plane];
}

static bool is_wholly_ordered(const visit *self, ct_sim_record old, piece part)
{
    for (uint64_t offset = part.begin; offset < part.end; offset += stride_of(old, part))
        if (!is_ordered(self, old, part.record, offset))
            return false;
    return true;
}

/* Looks further where that may well change the answer. */
ALWAYS_INLINE distance true_distance_of(const visit *self, ct_sim_record old, piece part)
{
    const distance rough = distance_of(self, old, part);
    const bool is_in_doubt =
        rough == OTHER_LAUNCH || (rough != ORDERED && self->allocation && self->order->has_views);
    return is_in_doubt && is_wholly_ordered(self, old, part) ? ORDERED : rough;
}

/* Of the accesses that are not ordered with the latest, the farthest is kept. Then whoever races
 * with any of them races with one of the two, as long as only barriers order them. */
ALWAYS_INLINE void keep_displaced(const visit *self, ct_sim_line *line, ct_sim_record displaced,
                                  distance far, piece part)
{
    const int plane = self->plane + 1;
    if (!line->depths[plane] && true_distance_of(self, line->planes[plane].whole, part) > far)
        return;
    const uint64_t size = fit_plane(self, line, plane, part), end = part.end;
    ct_sim_record *cell = ct_sim_cell_at(line, plane, part.begin);
    for (; part.begin < end; part.begin += size, ++cell) {
        part.end = part.begin + size;
        if (true_distance_of(self, *cell, part) <= far)
            *cell = displaced;
    }
}

ALWAYS_INLINE void record_piece(const visit *self, ct_sim_line *line, piece part)
{
    const int plane = self->plane;
    const uint64_t size = fit_plane(self, line, plane, part);
    ct_sim_record *cell = ct_sim_cell_at(line, plane, part.begin);
    for (uint64_t offset = part.begin; offset < part.end; offset += size, ++cell) {
        const ct_sim_record old = *cell;
        const piece here = {offset, offset + size, part.record};
        *cell = part.record;
        if (self->supersedes) {
            if (line->depths[plane + 1] || line->planes[plane + 1].whole >= self->horizon)
                keep_displaced(self, line, 0, OTHER_LAUNCH, here);
            continue;
        }
        const distance far = true_distance_of(self, old, here);
        if (far != ORDERED && ct_sim_time_of(old) != CT_SIM_NEVER)
            keep_displaced(self, line, old, far, here);
    }
    if (part.end - part.begin == CT_SIM_LINE_BYTES && line->depths[plane])
        ct_sim_merge_plane(self->shadow, line, plane, part.record);
}

ALWAYS_INLINE void visit_piece(const visit *self, piece part)
{
    const size_t index = part.begin / CT_SIM_LINE_BYTES;
    for (uint32_t rivals = self->rivals; rivals;) {
        const int rival = (int)ct_sim_next_thread(&rivals), strength = rival / 2;
        const int plane = rival % 2 ? CT_SIM_READS : CT_SIM_WRITES;
        ct_sim_line *line = &self->shadow->lines[strength][index];
        check_plane(self, line, strength, plane, part);
        check_plane(self, line, strength, plane + 1, part);
    }
    record_piece(self, &self->shadow->lines[self->strength][index], part);
}

static void visit_range(const visit *restrict self, uint64_t begin, uint64_t end,
                        ct_sim_record record)
{
    while (begin < end) {
        const uint64_t next = (begin | (CT_SIM_LINE_BYTES - 1)) + 1;
        visit_piece(self, (piece){begin, next < end ? next : end, record});
        begin = next;
    }
}

static void find_rivals(visit *self, uint32_t time)
{
    ct_sim_shadow *shadow = self->shadow;
    const bool is_write = self->plane == CT_SIM_WRITES;
    if (!shadow->lines[self->strength])
        ct_sim_make_lines(shadow, self->strength);
    uint32_t *newest = &shadow->newest[self->strength][!is_write];
    *newest = time > *newest ? time : *newest;
    const uint32_t horizon = ct_sim_time_of(self->horizon);
    const int count = self->strength == CT_SIM_WIDE ? CT_SIM_WIDE : CT_SIM_STRENGTH_COUNT;
    for (int strength = 0; strength < count; ++strength) {
        self->rivals |= (unsigned)(shadow->newest[strength][0] >= horizon) << 2 * strength;
        self->rivals |= (unsigned)(is_write && shadow->newest[strength][1] >= horizon)
                        << (2 * strength + 1);
    }
}

ALWAYS_INLINE void visit_threads(const visit *self, ct_sim_record common, unsigned lane,
                                 uint64_t begin, uint64_t end)
{
    const uint64_t thread = self->warp * CT_SIM_WARP + lane - (begin >> ct_sim_width_of(common));
    visit_range(self, begin, end, common | (thread & CT_SIM_THREAD_MASK) << CT_SIM_THREAD_SHIFT);
}

/* Neighbours at neighbouring addresses are taken together. Of neighbours that read one address, the
 * first and the last stand for all. */
static void visit_in_runs(const visit *self, ct_sim_record common)
{
    const ct_sim_access *access = self->access;
    const uint32_t bytes = access->bytes;
    for (uint64_t threads = access->step.threads; threads;) {
        const unsigned first = (unsigned)__builtin_ctzll(threads);
        const unsigned limit = first + (unsigned)__builtin_ctzll(~(threads >> first));
        threads = threads >> limit << limit;
        if (!access->offsets && access->stride) {
            const uint64_t begin = access->first + (uint64_t)first * bytes;
            visit_threads(self, common, first, begin, begin + (uint64_t)(limit - first) * bytes);
            continue;
        }
        for (unsigned lane = first, next; lane < limit; lane = next) {
            const uint64_t begin = ct_sim_offset_of(access, lane);
            uint64_t end = begin + bytes;
            for (next = lane + 1; next < limit && ct_sim_offset_of(access, next) == end; ++next)
                end += bytes;
            visit_threads(self, common, lane, begin, end);
            if (self->plane == CT_SIM_WRITES || next > lane + 1)
                continue;
            if (!access->offsets && next < limit)
                next = limit - 1;
            while (next + 1 < limit && ct_sim_offset_of(access, next) == begin &&
                   ct_sim_offset_of(access, next + 1) == begin)
                ++next;
        }
    }
}

static void visit_in_turns(const visit *self, ct_sim_record common)
{
    const ct_sim_access *access = self->access;
    for (uint32_t threads = access->step.threads; threads;) {
        const unsigned lane = (unsigned)(access->is_descending ? 31 - __builtin_clz(threads)
                                                               : __builtin_ctz(threads));
        const uint64_t begin = ct_sim_offset_of(access, lane);
        visit_threads(self, common, lane, begin, begin + access->bytes);
        threads &= ~(1U << lane);
    }
}

static ct_sim_strength strength_of(const ct_sim_access *access)
{
    const ct_sim_site *site = &access->step.instruction->site;
    if (site->is_volatile)
        return CT_SIM_VOLATILE;
    if (site->scope == CT_SIM_WEAK)
        return CT_SIM_PLAIN;
    return site->scope == CT_SIM_BLOCK_SCOPE && access->space == CT_SIM_GLOBAL ? CT_SIM_NARROW
                                                                               : CT_SIM_WIDE;
}

/* Whether no work on another stream can overlap the episode that is running. */
static bool is_alone(void)
{
    return ct_sim_timeline.episode->is_awaited && ct_sim_timeline.horizon == ct_sim_timeline.start;
}

static void use_allocation(visit *self, ct_sim_allocation *allocation)
{
    if (!ct_sim_has_shadow(allocation))
        ct_sim_renew_shadow(allocation);
    self->allocation = allocation;
    self->shadow = allocation->shadow;
    self->horizon = (ct_sim_record)ct_sim_timeline.horizon << CT_SIM_TIME_SHIFT;
}

static void on_access(const ct_sim_access *access)
{
    const ct_sim_step *step = &access->step;
    ct_sim_allocation *allocation = access->space == CT_SIM_GLOBAL ? access->allocation : NULL;
    const bool is_read = access->kind == CT_SIM_READ;
    if (ct_sim_timeline.is_exhausted ||
        (is_read && allocation &&
         (allocation->extent.is_read_only || allocation->kind == CT_SIM_CONSTANT) && is_alone()))
        return;
    ct_sim_block_order *order = ct_sim_order_of(step->block);
    ct_sim_warp_order *warp = &order->warps[step->warp];
    visit self = {.access = access,
                  .order = order,
                  .strength = strength_of(access),
                  .plane = is_read ? CT_SIM_READS : CT_SIM_WRITES,
                  .supersedes = access->kind == CT_SIM_UPDATE && step->instruction->site.is_poll,
                  .warp = step->warp,
                  .sync_time = warp->sync_time};
    self.supersedes &= self.strength == CT_SIM_WIDE;
    if (allocation) {
        use_allocation(&self, allocation);
    } else {
        if (!order->shared)
            order->shared = ct_sim_make_shadow(step->block->grid->shared_bytes);
        self.shadow = order->shared;
        self.horizon = (ct_sim_record)order->barrier_time << CT_SIM_TIME_SHIFT;
    }

    const uint32_t time = access->kind == CT_SIM_PENDING ? CT_SIM_NEVER : order->now;
    order->has_copied |= access->kind == CT_SIM_PENDING;
    if (self.strength != CT_SIM_PLAIN)
        ct_sim_use_flags(access);
    if (!is_read && allocation && self.strength <= CT_SIM_VOLATILE)
        warp->entering &= ~step->threads;
    find_rivals(&self, time);
    const ct_sim_record common = (ct_sim_record)time << CT_SIM_TIME_SHIFT |
                                 (ct_sim_record)__builtin_ctz(access->bytes) << CT_SIM_WIDTH_SHIFT |
                                 (step->instruction->site_number & CT_SIM_SITE_MASK);
    if (access->kind == CT_SIM_UPDATE)
        visit_in_turns(&self, common);
    else
        visit_in_runs(&self, common);
}

static void on_transfer(ct_sim_allocation *allocation, size_t offset, size_t bytes, bool is_write)
{
    ct_sim_begin_transfer_episode();
    /* A write must still hide the kernel that wrote there last. */
    if (is_alone() && !(is_write && ct_sim_has_shadow(allocation)))
        return;
    visit self = {.plane = is_write ? CT_SIM_WRITES : CT_SIM_READS};
    use_allocation(&self, allocation);
    find_rivals(&self, ct_sim_timeline.start);
    visit_range(&self, offset, offset + bytes,
                (ct_sim_record)ct_sim_timeline.start << CT_SIM_TIME_SHIFT |
                    (ct_sim_record)CT_SIM_LINE_BITS << CT_SIM_WIDTH_SHIFT);
}

static void on_end_launch(const ct_sim_grid *grid)
{
    (void)grid;
    ct_sim_forget_flags();
    ct_sim_order_end_launch();
}

const ct_sim_observer ct_sim_race_observer = {.begin_launch = ct_sim_begin_kernel_episode,
                                              .end_launch = on_end_launch,
                                              .begin_block = ct_sim_order_begin_block,
                                              .end_block = ct_sim_order_end_block,
                                              .access = on_access,
                                              .transfer = on_transfer,
                                              .fence = ct_sim_order_fence,
                                              .sync_warp = ct_sim_order_sync_warp,
                                              .arrive = ct_sim_order_arrive,
                                              .pass_barrier = ct_sim_order_meet};
