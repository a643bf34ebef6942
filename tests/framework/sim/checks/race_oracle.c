/* Random events go to the race detector and to an oracle, which has a vector clock for each thread
 * and remembers every access. An access that the oracle calls a race is mostly held back, so a
 * program grows long before its one race. */
#include "sim/checks/checks.h"
#include "sim/checks/observers.h"
#include "support/hash.h"

#include <criterion/criterion.h>

enum { BLOCKS = 3, WARPS = 2, BLOCK_THREADS = 48, THREADS = BLOCKS * BLOCK_THREADS };
enum { BYTES = 1024, FLAGS = 4, STEPS = 150, PROGRAMS = 400 };

typedef struct {
    uint32_t of[THREADS];
} vector_clock;

typedef struct {
    uint32_t thread, time, bytes;
    /* Each block's shared memory follows the global memory. */
    uint64_t address;
    bool is_write;
} past_access;

static uint64_t draws;
static vector_clock clocks[THREADS], flag_clocks[FLAGS];
static CT_SIM_LIST(past_access) past;
static ct_sim_block blocks[BLOCKS];
static ct_sim_allocation *data, *flags;
static ct_sim_instruction load, store, acquire, release;

static uint32_t draw(uint32_t count)
{
    return (uint32_t)(ct_hash(1, draws++) % count);
}

static uint32_t whole_warp(uint32_t warp)
{
    return warp ? (1U << (BLOCK_THREADS - CT_SIM_WARP)) - 1 : UINT32_MAX;
}

static ct_sim_step draw_step(const ct_sim_instruction *instruction)
{
    const uint32_t warp = draw(WARPS), first = 1U << draw(16);
    const uint32_t masks[] = {UINT32_MAX, first, first | draw(UINT32_MAX), -first >> draw(16)};
    const uint32_t threads = masks[draw(4)] & whole_warp(warp);
    return (ct_sim_step){.block = &blocks[draw(4) ? 0 : draw(BLOCKS)],
                         .warp = warp,
                         .threads = threads ? threads : first,
                         .instruction = instruction};
}

static uint32_t thread_of(const ct_sim_step *step, unsigned lane)
{
    return (uint32_t)step->block->number * BLOCK_THREADS + step->warp * CT_SIM_WARP + lane;
}

static void raise_clock(vector_clock *clock, const vector_clock *other)
{
    for (int thread = 0; thread < THREADS; ++thread)
        if (clock->of[thread] < other->of[thread])
            clock->of[thread] = other->of[thread];
}

static void bring_together(const ct_sim_block *block, const uint32_t masks[WARPS])
{
    vector_clock all = {0};
    vector_clock *own = &clocks[block->number * BLOCK_THREADS];
    for (unsigned thread = 0; thread < BLOCK_THREADS; ++thread)
        if (masks[thread / CT_SIM_WARP] >> thread % CT_SIM_WARP & 1)
            raise_clock(&all, &own[thread]);
    for (unsigned thread = 0; thread < BLOCK_THREADS; ++thread)
        if (masks[thread / CT_SIM_WARP] >> thread % CT_SIM_WARP & 1) {
            own[thread] = all;
            own[thread].of[block->number * BLOCK_THREADS + thread] += 1;
        }
}

static void synchronise(bool in_parts)
{
    ct_sim_step step = draw_step(NULL);
    uint32_t masks[WARPS] = {whole_warp(0), whole_warp(1)};
    if (!in_parts)
        step.threads = whole_warp(step.warp);
    if (draw(2)) {
        masks[step.warp] = step.threads;
        masks[1 - step.warp] = 0;
        ct_sim_race_observer.sync_warp(&step);
    } else {
        masks[step.warp] = step.threads;
        const bool is_whole = step.threads == whole_warp(step.warp);
        ct_sim_race_observer.pass_barrier(
            &(ct_sim_barrier_pass){step.block, masks, masks, is_whole}, 1);
    }
    bring_together(step.block, masks);
}

static void use_flag(void)
{
    const bool releases = draw(2);
    const uint32_t flag = draw(FLAGS), lane = draw(16), value[CT_SIM_WARP] = {0};
    ct_sim_step step = draw_step(releases ? &release : &acquire);
    step.threads = 1U << lane;
    ct_sim_race_observer.access(&(ct_sim_access){.step = step,
                                                 .kind = releases ? CT_SIM_WRITE : CT_SIM_READ,
                                                 .space = CT_SIM_GLOBAL,
                                                 .allocation = flags,
                                                 .storage = flags->storage,
                                                 .bytes = sizeof *value,
                                                 .first = flag * sizeof *value,
                                                 .values = (const char *)value});
    const uint32_t thread = thread_of(&step, lane);
    if (releases)
        raise_clock(&flag_clocks[flag], &clocks[thread]);
    else
        raise_clock(&clocks[thread], &flag_clocks[flag]);
    clocks[thread].of[thread] += 1;
}

/* Remembers the access, and says whether it races. */
static bool consult_oracle(const ct_sim_access *access)
{
    const uint64_t base = access->allocation ? 0 : (access->step.block->number + 1) * BYTES;
    bool races = false;
    for (unsigned lane = 0; lane < CT_SIM_WARP && !races; ++lane) {
        if (!(access->step.threads >> lane & 1))
            continue;
        const uint32_t thread = thread_of(&access->step, lane);
        const past_access now = {thread, clocks[thread].of[thread], access->bytes,
                                 base + ct_sim_offset_of(access, lane),
                                 access->kind == CT_SIM_WRITE};
        for (const past_access *old = past.items; old != past.items + past.count; ++old)
            races |= (old->is_write || now.is_write) && old->address < now.address + now.bytes &&
                     now.address < old->address + old->bytes &&
                     old->time > clocks[thread].of[old->thread];
        *CT_SIM_ADD(past) = now;
    }
    return races;
}

/* Whether a race was let through. */
static bool touch_memory(bool may_race)
{
    static const char values[CT_SIM_WARP * 16];
    const bool is_write = draw(3) == 0, is_global = draw(2);
    const uint32_t bytes = 1U << draw(5), spread = draw(4), group = 1 + draw(4);
    uint64_t offsets[CT_SIM_WARP];
    const uint64_t first = draw(2) ? draw(2) * 128 : draw(BYTES / bytes - CT_SIM_WARP) * bytes;
    for (unsigned lane = 0; lane < CT_SIM_WARP; ++lane)
        offsets[lane] =
            spread ? (first + lane / group * spread * bytes) % BYTES : draw(BYTES / bytes) * bytes;
    const ct_sim_access access = {.step = draw_step(is_write ? &store : &load),
                                  .kind = is_write ? CT_SIM_WRITE : CT_SIM_READ,
                                  .space = is_global ? CT_SIM_GLOBAL : CT_SIM_SHARED,
                                  .allocation = is_global ? data : NULL,
                                  .storage = data->storage,
                                  .bytes = bytes,
                                  .first = first,
                                  .stride = draw(4) ? bytes : 0,
                                  .offsets = draw(2) ? offsets : NULL,
                                  .values = values};
    const size_t count = past.count;
    const bool races = consult_oracle(&access);
    if (races && !may_race)
        past.count = count;
    else
        ct_sim_race_observer.access(&access);
    return races && may_race;
}

static ct_sim_instruction instruction_for(ct_sim_site site)
{
    site.place = ct_sim_keep_place((ct_sim_place){.line = (int)site.kind});
    return (ct_sim_instruction){
        .kind = (uint8_t)site.kind, .site = site, .site_number = ct_sim_keep_site(site)};
}

static void set_up(void)
{
    ct_sim_checks.reports_same_value = true;
    data = ct_sim_allocate(CT_SIM_DEVICE, BYTES);
    flags = ct_sim_allocate(CT_SIM_DEVICE, FLAGS * sizeof(uint32_t));
    load = instruction_for((ct_sim_site){.kind = CT_SIM_LOAD});
    store = instruction_for((ct_sim_site){.kind = CT_SIM_STORE});
    acquire = instruction_for(
        (ct_sim_site){.kind = CT_SIM_LOAD, .scope = CT_SIM_DEVICE_SCOPE, .acquires = true});
    release = instruction_for(
        (ct_sim_site){.kind = CT_SIM_STORE, .scope = CT_SIM_DEVICE_SCOPE, .releases = true});
}

typedef struct {
    bool has_race, was_reported;
} outcome;

static outcome run_program(bool has_flags_and_masks)
{
    const ct_sim_kernel kernel = {.code = {.items = &load, .count = 1},
                                  .routines = {.items = &(ct_sim_routine){.name = "random"}},
                                  .shared = {.items = &(ct_sim_span){"tile", 0, BYTES}}};
    const ct_sim_launch launch = {.grid = {BLOCKS, 1, 1}, .block = {BLOCK_THREADS, 1, 1}};
    const ct_sim_grid grid = {.kernel = &kernel,
                              .launch = &launch,
                              .block_count = BLOCKS,
                              .thread_count = BLOCK_THREADS,
                              .warp_count = WARPS,
                              .shared_bytes = BYTES};
    memset(clocks, 0, sizeof clocks);
    memset(flag_clocks, 0, sizeof flag_clocks);
    for (int thread = 0; thread < THREADS; ++thread)
        clocks[thread].of[thread] = 1;
    past.count = 0;
    ct_sim_reset_checks();
    ct_sim_race_observer.begin_launch(&grid);
    for (uint32_t block = 0; block < BLOCKS; ++block) {
        blocks[block] = (ct_sim_block){.grid = &grid, .number = block, .slot = block};
        ct_sim_race_observer.begin_block(&blocks[block]);
    }

    outcome seen = {0};
    ct_text text = {0};
    const uint32_t calm_steps = draw(STEPS);
    for (uint32_t step = 0; step < STEPS && !seen.has_race; ++step) {
        if (draw(4) == 0)
            synchronise(has_flags_and_masks);
        else if (has_flags_and_masks && draw(3) == 0)
            use_flag();
        else
            seen.has_race = touch_memory(step > calm_steps);
        seen.was_reported = ct_sim_take_reports(&text).findings > 0;
        cr_assert(seen.has_race || !seen.was_reported, "a false alarm: %s", text.data);
    }
    ct_sim_race_observer.end_launch(&grid);
    ct_text_free(&text);
    return seen;
}

Test(oracle, agrees_exactly_where_barriers_give_the_order, .init = set_up)
{
    int race_count = 0;
    for (int program = 0; program < PROGRAMS; ++program) {
        const outcome seen = run_program(false);
        cr_assert(seen.was_reported == seen.has_race, "program %d's race was missed", program);
        race_count += seen.has_race;
    }
    cr_assert(race_count > PROGRAMS / 2);
}

/* Two readers are remembered for each byte, so a race with a third can be missed. */
Test(oracle, finds_no_false_alarm_and_few_misses_with_flags_and_masks, .init = set_up)
{
    int race_count = 0, report_count = 0;
    for (int program = 0; program < PROGRAMS; ++program) {
        const outcome seen = run_program(true);
        race_count += seen.has_race;
        report_count += seen.was_reported;
    }
    cr_assert(race_count > PROGRAMS / 2);
    cr_assert(100 * report_count >= 98 * race_count, "%d of %d", report_count, race_count);
}
