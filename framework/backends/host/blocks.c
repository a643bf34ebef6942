/* Which block runs next.
 *
 * Blocks become resident in the order of their indices, as on a GPU, so a block may always wait for
 * an earlier one. A sweep gives each resident block one turn: oldest first, youngest first or
 * shuffled. A turn lasts until the block ends or waits. */
#include "backends/host/grid.h"

#include <stdlib.h>

/* Enough blocks for a look-back to cross two windows of 32. */
enum { MAX_RESIDENT_BLOCKS = 72, MAX_RESIDENT_THREADS = CT_MOST_FIBERS };

/* A deadlock is this many sweeps, and this many polls in all, without a sign of progress. */
enum { DEADLOCK_SWEEPS = 1024, DEADLOCK_POLLS = 1 << 22 };

typedef struct {
    uint64_t number;
    /* Its age for the schedule: when it became resident, or took its ticket if it has one. */
    uint64_t arrival;
    /* NULL before its first turn and after its last. */
    ct_host_block *block;
} resident;

static struct {
    uint64_t block_count, admitted_count, arrival_count;
    resident residents[MAX_RESIDENT_BLOCKS];
    unsigned resident_count, turn;
    /* The state of a block that has ended is reused first, while it is in the cache. */
    ct_host_block *spare[MAX_RESIDENT_BLOCKS];
    unsigned spare_count, used_count;
} queue;

static ct_host_block storage[MAX_RESIDENT_BLOCKS];

void ct_host_begin_blocks(void)
{
    ct_dim3 size = ct_host_place_.grid_size_;
    queue.block_count = (uint64_t)size.x * size.y * size.z;
    queue.admitted_count = queue.arrival_count = 0;
    queue.resident_count = queue.turn = queue.spare_count = queue.used_count = 0;
}

void ct_host_requeue_block(void)
{
    queue.residents[queue.turn].arrival = queue.arrival_count++;
}

static void drop_ended_blocks(void)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < queue.resident_count; ++i)
        if (queue.residents[i].block)
            queue.residents[kept++] = queue.residents[i];
    queue.resident_count = kept;
}

static void check_for_deadlock(void)
{
    if (++ct_host.idle_sweeps < DEADLOCK_SWEEPS || ct_host.idle_polls < DEADLOCK_POLLS)
        return;
    /* The others are most likely waiting for the oldest. */
    uint64_t oldest = UINT64_MAX;
    for (const resident *each = queue.residents; each < queue.residents + queue.resident_count;
         ++each)
        if (each->block->poller && each->arrival < oldest) {
            oldest = each->arrival;
            ct_host.block = each->block;
        }
    ct_host_fail_spinning(queue.resident_count, queue.block_count - queue.admitted_count);
}

static void admit_blocks(void)
{
    while (queue.admitted_count < queue.block_count && queue.resident_count < MAX_RESIDENT_BLOCKS &&
           (queue.resident_count + 1) * ct_host.block_threads <= MAX_RESIDENT_THREADS)
        queue.residents[queue.resident_count++] =
            (resident){.number = queue.admitted_count++, .arrival = queue.arrival_count++};
}

static int youngest_first(const void *left, const void *right)
{
    return ((const resident *)left)->arrival > ((const resident *)right)->arrival ? -1 : 1;
}

static void order_blocks(void)
{
    if (ct_host.request.schedule == CT_SCHEDULE_REVERSE)
        qsort(queue.residents, queue.resident_count, sizeof(resident), youngest_first);
    if (ct_host.request.schedule != CT_SCHEDULE_SEEDED)
        return;
    for (unsigned count = queue.resident_count; count > 1; --count) {
        resident *chosen = &queue.residents[ct_host_draw() % count];
        resident last = queue.residents[count - 1];
        queue.residents[count - 1] = *chosen;
        *chosen = last;
    }
}

static void begin_sweep(void)
{
    drop_ended_blocks();
    check_for_deadlock();
    admit_blocks();
    order_blocks();
    queue.turn = 0;
}

static ct_host_block *start_block(uint64_t number)
{
    ct_host_block *block =
        queue.spare_count ? queue.spare[--queue.spare_count] : &storage[queue.used_count++];
    ct_dim3 size = ct_host_place_.grid_size_;
    block->index = (ct_dim3){(unsigned)(number % size.x), (unsigned)(number / size.x % size.y),
                             (unsigned)(number / size.x / size.y)};
    ct_host_start_threads(block);
    ct_host_poison_shared(number);
    return block;
}

/* Returns the block if it has more to do. */
static ct_host_block *end_turn(ct_host_block *block)
{
    ct_host_check_shared();
    resident *ending = &queue.residents[queue.turn++];
    if (block->live_count)
        return block;
    queue.spare[queue.spare_count++] = block;
    ending->block = NULL;
    return NULL;
}

bool ct_host_next_block(void)
{
    ct_host_block *paused = ct_host.block ? end_turn(ct_host.block) : NULL;
    if (queue.turn == queue.resident_count)
        begin_sweep();
    if (queue.resident_count == 0)
        return false;
    resident *next = &queue.residents[queue.turn];
    if (paused && paused != next->block)
        ct_host_save_shared(paused);
    if (!next->block)
        next->block = start_block(next->number);
    else if (next->block != paused)
        ct_host_restore_shared(next->block);
    ct_host.block = next->block;
    ct_host_place_.block_ = next->block->index;
    return true;
}
