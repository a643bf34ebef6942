#include "runner/executors/execute.h"

#include "backends/backend.h"
#include "buffers/pool.h"
#include "runner/criterion/bridge.h"

#include <stdio.h>
#include <unistd.h>

static void run_body(const ct_entry *entry)
{
    ct_case_run(entry->test, entry->combination);
}

static void tear_down(const ct_entry *entry)
{
    ct_case_tear_down(entry->test, entry->combination);
}

static void run_once(const ct_entry *entry, ct_record *record)
{
    pid_t self = getpid();
    ct_case_begin(entry->name, entry->site, &record->request.pins, &record->position,
                  &ct_step_sink);
    ct_criterion_run(entry, record, entry->plain ? ct_criterion_run_plain : run_body);
    /* A process that the case forked must not go on to run other cases. */
    if (getpid() != self)
        _exit(record->failure_count != 0);
    ct_criterion_run(entry, record, entry->plain ? ct_criterion_finish_plain : tear_down);
    ct_case_end();
    ct_pool_trim();
}

/* A launch's schedule depends only on where it stands, so that --at can replay it. A case whose
 * launches all stand where some schedule has no turn runs once more, under that schedule. */
static void run_missed_schedules(const ct_entry *entry, ct_record *record)
{
    const unsigned missed = record->request.pins.count ? 0 : ct_case_missed_schedules();
    for (ct_schedule next = CT_SCHEDULE_FORWARD; next <= CT_SCHEDULE_SEEDED; ++next) {
        if (record->failure_count || record->skips || ct_backend_broken() ||
            ct_backend_process_state() != CT_PROCESS_CLEAN)
            return;
        if (missed >> next & 1) {
            ct_run_settings.schedule = record->forced_schedule = next;
            ct_record_renew_deadline(record);
            run_once(entry, record);
        }
    }
}

static void judge_process(const ct_entry *entry, ct_record *record)
{
    if (ct_backend_broken()) {
        record->ends_executor = true;
        if (!record->failure_count && !record->is_unsupported)
            ct_record_fail(record, entry->site, "the case left the device unusable");
    } else if (!ct_run_settings.no_fork) {
        const ct_process_state state = ct_backend_process_state();
        record->ends_executor |= state != CT_PROCESS_CLEAN;
        record->needs_sandbox |= state == CT_PROCESS_MISLEADING;
    }
}

void ct_execute(const ct_entry *entry, ct_record *record)
{
    const ct_schedule schedule = ct_run_settings.schedule;
    if (record->request.schedule != CT_SCHEDULE_MIXED)
        ct_run_settings.schedule = record->request.schedule;
    if (record->request.is_trial)
        ct_run_settings.dump_directory[0] = '\0';
    ct_record_start(record);
    run_once(entry, record);
    run_missed_schedules(entry, record);
    ct_run_settings.schedule = schedule;
    judge_process(entry, record);
    fflush(stdout);
    fflush(stderr);
    ct_record_stop(record);
}
