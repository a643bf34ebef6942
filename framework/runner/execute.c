#include "runner/execute.h"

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

void ct_execute(const ct_entry *entry, ct_record *record)
{
    pid_t self = getpid();
    if (record->request.is_trial)
        ct_run_settings.dump_directory[0] = '\0';
    ct_record_start(record);
    ct_case_begin(entry->name, entry->site, &record->request.pins, &record->position);
    ct_criterion_run(entry, record, entry->plain ? ct_criterion_run_plain : run_body);
    /* A process that the case forked must not go on to run other cases. */
    if (getpid() != self)
        _exit(record->failure_count != 0);
    ct_criterion_run(entry, record, entry->plain ? ct_criterion_finish_plain : tear_down);
    ct_case_end();
    ct_pool_trim();
    if (ct_backend_broken()) {
        record->ends_executor = true;
        if (!record->failure_count)
            ct_record_fail(record, entry->site, "the case left the device unusable");
    }
    fflush(stdout);
    fflush(stderr);
    ct_record_stop(record);
}
