#include "runner/executors/crew.h"

#include "runner/executors/process.h"
#include "runner/executors/signals.h"
#include "runner/records/output.h"
#include "runner/records/sanitizers.h"
#include "support/host_memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

/* In seconds: how often deadlines are checked, how long an executor may take to start or exit, and
 * the length below which a case is shorter than the runner's delay in handing out the next. */
static const double TICK = 0.02, LONGEST_WAIT = 300, QUICK_CASE = 0.0005;

/* What the runner knows of one executor. */
typedef struct ct_worker {
    ct_process process;
    /* The jobs in the ring, and how many have gone in and come out. */
    size_t jobs[CT_RING_SIZE];
    size_t sent, received;
    bool is_ready, is_leaving, has_hung_up, had_quick_case;
    enum { NOT_KILLED, TIMED_OUT, STUCK, ABANDONED } killed;
    /* The value of `received` when it was killed. */
    size_t killed_at;
    double last_active;
} worker;

/* One batch under way. */
typedef struct {
    ct_crew *crew;
    const ct_batch *batch;
    size_t next, end;
    /* Jobs that a dead executor never started, the earliest last. */
    size_t returned[CT_MAX_JOBS * CT_RING_SIZE];
    size_t returned_count;
    double last_tick;
} progress;

void ct_crew_note_device(ct_crew *crew, const ct_shared *shared)
{
    if (shared->cannot_open && !crew->has_failed)
        ct_text_printf(crew->problems, "the %s backend cannot run: %s\n", ct_backend_name(),
                       shared->fault.text);
    crew->has_failed |= shared->cannot_open;
    if (!shared->cannot_open && !crew->has_device) {
        crew->device = shared->device;
        crew->has_device = true;
    }
}

void ct_crew_note_interrupted(ct_crew *crew, const ct_record *record)
{
    if (record->request.entry >= crew->catalog->count)
        return;
    ct_text *text = &crew->interrupted;
    const ct_position *position = &record->position;
    ct_text_printf(text, "; %s was %s%s", crew->catalog->entries[record->request.entry].name,
                   record->request.is_trial ? "being shrunk" : "running",
                   position->iteration.count > 0 ? " at " : "");
    ct_describe_iteration(text, &position->iteration, ",");
    if (position->activity[0])
        ct_text_printf(text, " %.*s", (int)sizeof position->activity, position->activity);
}

/* Until the first executor has reported, the number of devices is not known. */
static int executor_limit(const ct_crew *crew)
{
    if (!crew->has_device)
        return 1;
    int limit = crew->device.executor_count;
    if (crew->options->device >= 0)
        limit /= crew->device.device_count;
    if (crew->options->jobs)
        limit = crew->options->jobs;
    return limit < 1 ? 1 : limit > CT_MAX_JOBS ? CT_MAX_JOBS : limit;
}

static void start_worker(ct_crew *crew, int number)
{
    if (number == crew->worker_count)
        crew->workers = ct_reallocate(crew->workers, (size_t)++crew->worker_count * sizeof(worker));
    worker *fresh = &crew->workers[number];
    *fresh = (worker){.last_active = ct_now()};
    int device = number ? number % crew->device.device_count : 0;
    ct_executor_setup setup = {.catalog = crew->catalog,
                               .is_sandbox = crew->in_sandbox,
                               .is_watched = crew->options->sanitizer || ct_find_leaks};
    if (crew->options->device >= 0)
        device = crew->options->device;
    if (ct_process_start(&fresh->process, setup, device))
        return;
    const char *cause = strerror(errno);
    ct_text_printf(crew->problems, "cannot start an executor: %s%s\n", cause,
                   errno == ENOMEM ? ct_address_limit_note() : "");
    crew->has_failed = true;
}

static ct_record *oldest_record(const worker *owner)
{
    return &owner->process.shared->ring[owner->received % CT_RING_SIZE];
}

static size_t jobs_waiting(progress *plan)
{
    size_t late = 0;
    while (late < plan->returned_count && plan->returned[late] >= plan->end)
        ++late;
    plan->returned_count -= late;
    memmove(plan->returned, plan->returned + late, plan->returned_count * sizeof(size_t));
    return plan->returned_count + (plan->next < plan->end ? plan->end - plan->next : 0);
}

static void return_job(progress *plan, size_t job)
{
    size_t at = plan->returned_count++;
    for (; at && plan->returned[at - 1] < job; --at)
        plan->returned[at] = plan->returned[at - 1];
    plan->returned[at] = job;
}

/* With cases queued, an executor need not wait for the runner between them. But a queued case could
 * have gone to an idle executor, so queues are for a lone executor or for many quick cases. */
static size_t queue_depth(progress *plan, const worker *owner)
{
    size_t limit = (size_t)executor_limit(plan->crew);
    if (plan->crew->in_sandbox || plan->batch->stops_promptly)
        return 1;
    bool has_plenty = owner->had_quick_case && jobs_waiting(plan) > 4 * limit * CT_RING_SIZE;
    return limit == 1 || has_plenty ? CT_RING_SIZE : 1;
}

static void hand_out(progress *plan, worker *owner)
{
    static const char bytes[CT_RING_SIZE];
    size_t depth = queue_depth(plan, owner), before = owner->sent;
    bool takes_jobs = owner->is_ready && !owner->is_leaving && !owner->killed;
    if (!takes_jobs || owner->sent - owner->received > depth / 2)
        return;
    while (owner->sent - owner->received < depth && jobs_waiting(plan)) {
        size_t job = plan->returned_count ? plan->returned[--plan->returned_count] : plan->next++;
        size_t place = owner->sent++ % CT_RING_SIZE;
        ct_request request = {0};
        plan->batch->describe(plan->batch->context, job, &request);
        ct_record_reset(&owner->process.shared->ring[place], &request);
        owner->jobs[place] = job;
        owner->last_active = ct_now();
    }
    /* If the executor has died, handle_exit gives these jobs to another. */
    if (owner->sent > before)
        send(owner->process.socket, bytes, owner->sent - before, MSG_NOSIGNAL);
}

static void finish_oldest(progress *plan, worker *owner)
{
    ct_record *record = oldest_record(owner);
    size_t job = owner->jobs[owner->received++ % CT_RING_SIZE];
    ct_record_seal(record);
    owner->had_quick_case = record->seconds < QUICK_CASE;
    owner->is_leaving |= record->ends_executor;
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): only ct_crew_close has no `finish`. */
    if (!plan->batch->finish(plan->batch->context, job, record) && job < plan->end)
        plan->end = job + 1;
}

static void read_answers(progress *plan, worker *owner)
{
    char bytes[CT_RING_SIZE + 1];
    ssize_t count = recv(owner->process.socket, bytes, sizeof bytes, MSG_DONTWAIT);
    owner->has_hung_up |= !count || (count < 0 && errno != EAGAIN);
    for (; count > 0; --count) {
        if (!owner->is_ready && !plan->crew->in_sandbox)
            ct_crew_note_device(plan->crew, owner->process.shared);
        if (owner->received < owner->sent)
            finish_oldest(plan, owner);
        owner->is_ready = true;
        owner->last_active = ct_now();
    }
}

static void fail_oldest(progress *plan, worker *owner)
{
    ct_record *record = oldest_record(owner);
    ct_request request = {0};
    plan->batch->describe(plan->batch->context, owner->jobs[owner->received % CT_RING_SIZE],
                          &request);
    const ct_entry *entry = &plan->crew->catalog->entries[request.entry];
    if (owner->killed) {
        char cause[64];
        snprintf(cause, sizeof cause, "timed out after %g s",
                 owner->killed == STUCK ? LONGEST_WAIT : request.timeout);
        ct_record_death(record, entry, cause);
    } else {
        ct_record_exit(record, entry, owner->process.signal, owner->process.status);
    }
    ct_output_take(owner->process.output_file, record->output, sizeof record->output);
    finish_oldest(plan, owner);
}

/* This is how a leak that a sanitizer finds at exit fails the run. */
static void report_stray_death(ct_crew *crew, const worker *owner)
{
    char output[CT_OUTPUT_SIZE] = "";
    ct_output_take(owner->process.output_file, output, sizeof output);
    ct_text_printf(crew->problems, "an executor ");
    if (owner->killed)
        ct_text_printf(crew->problems, "hung for %g s", LONGEST_WAIT);
    else
        ct_describe_exit(crew->problems, owner->process.signal, owner->process.status);
    ct_text_printf(crew->problems, " %s\n%s%s",
                   !owner->is_ready    ? "while it opened the device"
                   : owner->is_leaving ? "after its last case; --isolate may show which is at fault"
                                       : "between two cases",
                   output, *output && output[strlen(output) - 1] != '\n' ? "\n" : "");
    /* An executor that died before its first case would die again if it were replaced. */
    crew->has_failed |= !owner->received;
}

static void handle_exit(progress *plan, worker *owner)
{
    read_answers(plan, owner);
    /* A sandbox's executor runs some of the test's code before the case: its parameters. */
    bool was_in_case =
        owner->received < owner->sent && (oldest_record(owner)->runs || plan->crew->in_sandbox);
    bool left_well = owner->is_leaving && !owner->process.signal && !owner->process.status;
    /* The case that timed out may have ended just before the kill. The one after it has not failed.
     */
    bool is_blameless = owner->killed == ABANDONED ||
                        (owner->killed == TIMED_OUT && owner->killed_at != owner->received);
    if (was_in_case && owner->killed == ABANDONED && ct_interruption())
        ct_crew_note_interrupted(plan->crew, oldest_record(owner));
    if (!owner->is_ready && owner->process.shared->cannot_open)
        ct_crew_note_device(plan->crew, owner->process.shared);
    else if (was_in_case && !is_blameless)
        fail_oldest(plan, owner);
    else if (!left_well && !is_blameless)
        report_stray_death(plan->crew, owner);
    for (; owner->received < owner->sent; ++owner->received)
        return_job(plan, owner->jobs[owner->received % CT_RING_SIZE]);
    ct_process_release(&owner->process);
}

static void keep_deadline(worker *owner, double now)
{
    bool has_job = owner->received < owner->sent;
    double since = has_job ? oldest_record(owner)->running_since : 0;
    double timeout = oldest_record(owner)->request.timeout;
    bool is_idle = owner->is_ready && !owner->is_leaving && !has_job;
    if (since > 0 || is_idle)
        owner->last_active = now;
    if (since > 0 && timeout > 0 && now - since > timeout)
        owner->killed = TIMED_OUT;
    else if (now - owner->last_active > LONGEST_WAIT)
        owner->killed = STUCK;
    else
        return;
    owner->killed_at = owner->received;
    ct_process_kill(&owner->process);
}

static bool must_give_up(const progress *plan)
{
    double deadline = plan->batch->deadline;
    return ct_interruption() || plan->crew->has_failed || (deadline > 0 && ct_now() > deadline);
}

static void share_cores(const ct_crew *crew)
{
    unsigned busy = 0;
    for (int i = 0; i < crew->worker_count; ++i)
        busy += crew->workers[i].process.pid &&
                (crew->workers[i].received < crew->workers[i].sent || !crew->workers[i].is_ready);
    for (int i = 0; busy && i < crew->worker_count; ++i)
        if (crew->workers[i].process.pid)
            crew->workers[i].process.shared->workload.busy_others = busy - 1;
}

void ct_crew_describe_launches(const ct_crew *crew, ct_text *text)
{
    uint64_t ended = 0, count = 0;
    for (int i = 0; i < crew->worker_count; ++i) {
        if (crew->workers[i].process.pid) {
            ended += crew->workers[i].process.shared->workload.ended_blocks;
            count += crew->workers[i].process.shared->workload.block_count;
        }
    }
    if (count)
        ct_text_printf(text, "; %" PRIu64 " of %" PRIu64 " blocks simulated", ended, count);
}

/* Waits for something to happen, and deals with it. */
static void await_events(progress *plan)
{
    ct_crew *crew = plan->crew;
    struct pollfd files[CT_MAX_JOBS];
    for (int i = 0; i < crew->worker_count; ++i) {
        const worker *owner = &crew->workers[i];
        bool listens = owner->process.pid && !owner->has_hung_up;
        files[i] = (struct pollfd){listens ? owner->process.socket : -1, POLLIN, 0};
    }
    ct_signals_wait(files, (size_t)crew->worker_count, TICK);
    double now = ct_now();
    bool ticks = now - plan->last_tick >= TICK;
    for (int i = 0; i < crew->worker_count; ++i) {
        worker *owner = &crew->workers[i];
        if (files[i].revents)
            read_answers(plan, owner);
        if (!owner->process.pid)
            continue;
        if ((ticks || owner->has_hung_up) && ct_process_has_ended(&owner->process)) {
            handle_exit(plan, owner);
        } else if (ticks && !owner->killed) {
            keep_deadline(owner, now);
            ct_output_trim(owner->process.output_file);
        }
    }
    if (ticks && plan->batch->tick)
        plan->batch->tick(plan->batch->context);
    plan->last_tick = ticks ? now : plan->last_tick;
}

/* Gives out jobs, and starts executors for those left over. */
static void distribute_jobs(progress *plan)
{
    ct_crew *crew = plan->crew;
    size_t starting = 0;
    for (int i = 0; i < crew->worker_count; ++i) {
        if (crew->workers[i].process.pid) {
            hand_out(plan, &crew->workers[i]);
            starting += !crew->workers[i].is_ready;
        }
    }
    for (int i = 0; i < executor_limit(crew) && starting < jobs_waiting(plan); ++i) {
        if (!crew->has_failed && (i == crew->worker_count || !crew->workers[i].process.pid)) {
            start_worker(crew, i);
            ++starting;
        }
    }
}

static bool has_jobs_out(const ct_crew *crew)
{
    for (int i = 0; i < crew->worker_count; ++i)
        if (crew->workers[i].received < crew->workers[i].sent)
            return true;
    return false;
}

static void abandon(worker *owner)
{
    if (!owner->process.pid || owner->killed)
        return;
    owner->killed = ABANDONED;
    ct_process_kill(&owner->process);
}

void ct_crew_close(ct_crew *crew)
{
    progress plan = {.crew = crew, .batch = &(ct_batch){0}};
    for (int i = 0; i < crew->worker_count; ++i) {
        crew->workers[i].is_leaving = true;
        if (crew->workers[i].process.pid)
            shutdown(crew->workers[i].process.socket, SHUT_WR);
    }
    for (int i = 0; i < crew->worker_count; ++i) {
        while (crew->workers[i].process.pid) {
            if (ct_interruption())
                abandon(&crew->workers[i]);
            await_events(&plan);
        }
    }
    free(crew->workers);
    crew->workers = NULL;
    crew->worker_count = 0;
}

bool ct_crew_run(ct_crew *crew, const ct_batch *batch)
{
    progress plan = {.crew = crew, .batch = batch, .end = batch->count};
    if (!batch->count || must_give_up(&plan))
        return !batch->count;
    /* The number of executors depends on the device, which a sandbox opens only in its case. So an
     * executor with no cases opens it first. */
    if (batch->in_sandbox && !crew->has_device)
        start_worker(crew, 0);
    if (batch->in_sandbox != crew->in_sandbox)
        ct_crew_close(crew);
    crew->in_sandbox = batch->in_sandbox;
    while (!must_give_up(&plan) && (jobs_waiting(&plan) || has_jobs_out(crew))) {
        distribute_jobs(&plan);
        share_cores(crew);
        await_events(&plan);
    }
    for (int i = 0; i < crew->worker_count; ++i)
        if (crew->workers[i].received < crew->workers[i].sent)
            abandon(&crew->workers[i]);
    while (has_jobs_out(crew))
        await_events(&plan);
    return !jobs_waiting(&plan);
}
