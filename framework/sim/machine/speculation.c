/* Runs a launch of independent blocks on several threads, with the outcome that one would give.
 *
 * Each thread takes a batch of blocks, and runs them ahead of their turn on a machine of its own,
 * which only logs what they do to global memory. The launch's own thread commits the logs in order,
 * and runs batches too when it has none to commit. A block runs again in its turn if it found a
 * fault, printed, or read something that an earlier block has changed since. */
#include "sim/machine/access_cache.h"
#include "sim/machine/log.h"

#include <signal.h>

enum {
    /* About half a millisecond. */
    BATCH_INSTRUCTIONS = 1 << 19,
    BATCHES_FOR_EACH_THREAD = 4,
    /* With fewer for each byte of logged accesses, a batch takes as long to commit as to run, and
       fails. */
    INSTRUCTIONS_FOR_A_BYTE = 2,
    /* Speculation ends once more batches than this have failed, and over a quarter of them. */
    FAILURES_FORGIVEN = 2
};

typedef struct {
    uint64_t turn, end;
    ct_sim_log log;
    bool has_run;
} batch;

typedef struct {
    ct_sim_scheduler *scheduler;
    /* What the threads' machines start from. */
    ct_sim_machine pattern;
    /* Threads that read what the launch may write take it to read, and commits to write. */
    pthread_rwlock_t memory_lock;
    /* The launch's own thread alone uses these. */
    ct_sim_allocations omitted;
    uint64_t failure_count;

    /* It guards all that follows, but for a batch's log. */
    pthread_mutex_t lock;
    pthread_cond_t has_room, has_run;
    /* A ring. */
    batch *batches;
    size_t capacity, taken_count, committed_count;
    uint64_t next_turn, batch_size;
    /* See ct_sim_logger. */
    ct_sim_allocations needed;
    _Atomic bool is_over;
} speculation;

typedef struct {
    speculation *common;
    pthread_t thread;
    ct_sim_launch launch;
    /* It is open if it has observers: the forks, and then the logger. */
    ct_sim_scheduler scheduler;
    CT_SIM_LIST(ct_sim_observer) observers;
    ct_sim_logger logger;
    ct_sim_problem problem;
    bool has_doubt;
} worker;

static void open_worker(worker *self)
{
    const ct_sim_machine *pattern = &self->common->pattern;
    self->problem.status = CT_SIM_FINE;
    self->has_doubt = false;
    self->scheduler =
        (ct_sim_scheduler){.machine = *pattern, .is_cancelled = &self->common->is_over};
    ct_sim_machine *machine = &self->scheduler.machine;
    for (size_t index = 0; index < pattern->setup.observer_count; ++index) {
        const ct_sim_observer *each = &pattern->setup.observers[index];
        const ct_sim_observer fork = each->on->fork(each->state, &self->has_doubt);
        if (fork.on)
            *CT_SIM_ADD(self->observers) = fork;
    }
    self->logger = (ct_sim_logger){.machine = machine, .memory_lock = &self->common->memory_lock};
    *CT_SIM_ADD(self->observers) = ct_sim_log_observer(&self->logger);
    machine->grid.launch = &self->launch;
    machine->setup.observers = self->observers.items;
    machine->setup.observer_count = self->observers.count;
    machine->problem = &self->problem;
    ct_sim_open_scheduler(&self->scheduler);
}

static void close_worker(worker *self)
{
    if (!self->observers.count)
        return;
    ct_sim_close_scheduler(&self->scheduler);
    ct_sim_free_logger(&self->logger);
    for (size_t index = 0; index + 1 < self->observers.count; ++index)
        self->observers.items[index].on->free_fork(self->observers.items[index].state);
    self->observers.count = 0;
}

static void copy_list(ct_sim_allocations *to, const ct_sim_allocations *from)
{
    for (to->count = 0; to->count < from->count;) {
        ct_sim_allocation *next = from->items[to->count];
        *CT_SIM_ADD(*to) = next;
    }
}

static void run_ahead(worker *self, batch *taken)
{
    ct_sim_log *log = self->logger.log = &taken->log;
    log->size = log->access_bytes = log->block_count = 0;
    bool is_fine = true;
    for (self->scheduler.turn = taken->turn; is_fine && self->scheduler.turn < taken->end;) {
        ct_sim_run_blocks(&self->scheduler);
        is_fine = !self->problem.status && !self->has_doubt;
        log->block_count += is_fine;
    }
    if (self->logger.holds_lock)
        pthread_rwlock_unlock(self->logger.memory_lock);
    self->logger.holds_lock = false;
    copy_list(&log->omitted, &self->logger.omitted);
    if (!is_fine)
        close_worker(self);
}

static bool can_take(const speculation *self)
{
    return self->taken_count - self->committed_count < self->capacity &&
           self->next_turn < self->pattern.grid.block_count;
}

/* With the lock, which it lets go meanwhile. */
static void take_batch(worker *self)
{
    speculation *common = self->common;
    const uint64_t rest = common->pattern.grid.block_count - common->next_turn;
    batch *taken = &common->batches[common->taken_count++ % common->capacity];
    taken->turn = common->next_turn;
    taken->end = common->next_turn += rest < common->batch_size ? rest : common->batch_size;
    if (!self->observers.count)
        open_worker(self);
    if (self->logger.needed.count != common->needed.count) {
        copy_list(&self->logger.needed, &common->needed);
        self->logger.omitted.count = 0;
        ct_sim_clear_access_caches(&self->scheduler.machine);
    }
    pthread_mutex_unlock(&common->lock);
    run_ahead(self, taken);
    pthread_mutex_lock(&common->lock);
    taken->has_run = true;
}

static void *work(void *argument)
{
    worker *self = argument;
    speculation *common = self->common;
    pthread_mutex_lock(&common->lock);
    while (!common->is_over) {
        if (can_take(common)) {
            take_batch(self);
            pthread_cond_signal(&common->has_run);
        } else {
            pthread_cond_wait(&common->has_room, &common->lock);
        }
    }
    pthread_mutex_unlock(&common->lock);
    return NULL;
}

static bool could_omit(speculation *self, ct_sim_allocation *allocation)
{
    if (ct_sim_is_among(&self->omitted, allocation))
        return true;
    if (ct_sim_is_among(&self->needed, allocation))
        return false;
    const bool is_needed = ct_sim_are_reads_needed(self->scheduler, allocation);
    pthread_mutex_lock(&self->lock);
    ct_sim_allocations *list = is_needed ? &self->needed : &self->omitted;
    *CT_SIM_ADD(*list) = allocation;
    pthread_mutex_unlock(&self->lock);
    return !is_needed;
}

/* The blocks that have run show which inputs the rest are likely to read. */
static void ask_about_inputs(speculation *self)
{
    const ct_sim_machine *machine = &self->scheduler->machine;
    for (uint32_t index = 0; index < machine->kernel->access_cache_count; ++index) {
        ct_sim_allocation *allocation = machine->access_caches[index].region.allocation;
        if (allocation && !ct_sim_may_write(&machine->grid, allocation))
            (void)could_omit(self, allocation);
    }
}

/* Gives whether speculation should go on. */
static bool commit(speculation *self, const batch *next)
{
    ct_sim_scheduler *scheduler = self->scheduler;
    const ct_sim_problem *problem = scheduler->machine.problem;
    bool is_whole = true;
    for (size_t index = 0; index < next->log.omitted.count; ++index)
        is_whole &= could_omit(self, next->log.omitted.items[index]);
    const uint64_t before = scheduler->machine.counters.instructions;
    size_t position = 0;
    for (uint64_t count = 0; is_whole && count < next->log.block_count &&
                             ct_sim_commit_block(scheduler, &next->log, &position);)
        ++count;
    const bool was_worth_it =
        scheduler->turn == next->end && scheduler->machine.counters.instructions - before >=
                                            INSTRUCTIONS_FOR_A_BYTE * next->log.access_bytes;
    self->failure_count += is_whole && !was_worth_it;
    while (scheduler->turn < next->end && !problem->status)
        ct_sim_run_blocks(scheduler);
    ct_sim_note_progress(scheduler);
    return !problem->status && scheduler->turn < self->pattern.grid.block_count &&
           (self->failure_count <= FAILURES_FORGIVEN ||
            self->failure_count <= self->committed_count / 4);
}

/* With both locks. */
static void commit_all_that_have_run(speculation *self)
{
    for (batch *next; (next = &self->batches[self->committed_count % self->capacity])->has_run &&
                      !self->is_over;) {
        pthread_mutex_unlock(&self->lock);
        const bool goes_on = commit(self, next);
        pthread_mutex_lock(&self->lock);
        next->has_run = false;
        self->committed_count += 1;
        self->is_over = !goes_on;
        pthread_cond_signal(&self->has_room);
    }
}

static void lead(worker *own)
{
    speculation *self = own->common;
    pthread_mutex_lock(&self->lock);
    while (!self->is_over) {
        const bool has_run = self->batches[self->committed_count % self->capacity].has_run;
        if (has_run && pthread_rwlock_trywrlock(&self->memory_lock) == 0) {
            commit_all_that_have_run(self);
            pthread_rwlock_unlock(&self->memory_lock);
        } else if (can_take(self)) {
            take_batch(own);
        } else {
            pthread_cond_wait(&self->has_run, &self->lock);
        }
    }
    pthread_cond_broadcast(&self->has_room);
    pthread_mutex_unlock(&self->lock);
}

/* The program's signals are for its own threads. Gives how many there are, with the first. */
static unsigned start_threads(worker *workers, unsigned count)
{
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    unsigned started = 1;
    while (started < count &&
           pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        ++started;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void run_threads(speculation *self, unsigned count)
{
    worker *workers = ct_sim_zeros(count * sizeof *workers);
    for (unsigned index = 0; index < count; ++index) {
        workers[index].common = self;
        workers[index].launch = *self->pattern.grid.launch;
        workers[index].launch.suspect = NULL;
        if (index)
            workers[index].launch.note_line = NULL;
    }
    const unsigned started = start_threads(workers, count);
    lead(workers);
    for (unsigned index = 0; index < started; ++index) {
        if (index)
            pthread_join(workers[index].thread, NULL);
        close_worker(&workers[index]);
        free(workers[index].observers.items);
    }
    free(workers);
}

static bool can_fork(const ct_sim_setup *setup)
{
    for (size_t index = 0; index < setup->observer_count; ++index)
        if (!setup->observers[index].on->fork)
            return false;
    return true;
}

void ct_sim_speculate(ct_sim_scheduler *scheduler, unsigned thread_count)
{
    const ct_sim_machine *machine = &scheduler->machine;
    const uint64_t rest = machine->grid.block_count - scheduler->turn;
    const uint64_t each =
        1 +
        (machine->counters.instructions - machine->setup.counters->instructions) / scheduler->turn;
    const uint64_t batch_size = 1 + BATCH_INSTRUCTIONS / each, batch_count = rest / batch_size;
    thread_count = thread_count < batch_count ? thread_count : (unsigned)batch_count;
    if (thread_count < 2 || !can_fork(&machine->setup))
        return;
    speculation self = {.scheduler = scheduler,
                        .pattern = {.grid = machine->grid,
                                    .setup = machine->setup,
                                    .arguments = machine->arguments,
                                    .is_speculative = true},
                        .memory_lock = PTHREAD_RWLOCK_INITIALIZER,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .has_room = PTHREAD_COND_INITIALIZER,
                        .has_run = PTHREAD_COND_INITIALIZER,
                        .capacity = (size_t)BATCHES_FOR_EACH_THREAD * thread_count,
                        .next_turn = scheduler->turn,
                        .batch_size = batch_size};
    self.batches = ct_sim_zeros(self.capacity * sizeof *self.batches);
    ask_about_inputs(&self);
    run_threads(&self, thread_count);
    for (size_t index = 0; index < self.capacity; ++index) {
        free(self.batches[index].log.entries);
        free(self.batches[index].log.omitted.items);
    }
    free(self.batches);
    free(self.omitted.items);
    free(self.needed.items);
}
