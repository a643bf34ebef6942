/* --no-fork: the runner is its own executor, so that a debugger or a profiler sees the cases. */
#include "runner/executors/crew.h"
#include "runner/executors/execute.h"
#include "runner/executors/signals.h"

#include <stdlib.h>
#include <unistd.h>

static const ct_entry *running;
static pid_t runner;
static ct_shared shared;

/* Otherwise a case that calls exit(0) would pass the whole run. */
static void refuse_exit(void)
{
    if (!running || getpid() != runner)
        return;
    fflush(NULL);
    ct_record *record = &shared.ring[0];
    ct_record_death(record, running, "called exit");
    fprintf(stderr, "cuterion: %s called exit, which under --no-fork ends the run\n%s%s%s\n",
            running->name, record->failures, record->failures[0] ? "\n" : "", record->death);
    _exit(EXIT_FAILURE);
}

static void run_here(const ct_entry *entry, ct_record *record)
{
    if (entry->is_parameterized || entry->expected_signal || entry->expected_exit) {
        record->needs_sandbox = true;
    } else {
        running = entry;
        ct_signals_name_case(entry->name);
        ct_execute(entry, record);
        ct_signals_name_case(NULL);
        running = NULL;
    }
    if (record->needs_sandbox) {
        record->needs_sandbox = false;
        ct_record_skip(record, "it needs a process of its own, which --no-fork does not give");
    }
}

void ct_crew_run_in_process(ct_crew *crew, const ct_batch *batch)
{
    if (!batch->count)
        return;
    shared.device_index = crew->options->device < 0 ? 0 : crew->options->device;
    bool goes_on = ct_shared_open_backend(&shared);
    ct_crew_note_device(crew, &shared);
    runner = getpid();
    atexit(refuse_exit);
    ct_record *record = &shared.ring[0];
    for (size_t job = 0; goes_on && job < batch->count && !ct_interruption(); ++job) {
        ct_request request = {0};
        batch->describe(batch->context, job, &request);
        ct_record_reset(record, &request);
        run_here(&crew->catalog->entries[request.entry], record);
        if (ct_interruption())
            ct_crew_note_interrupted(crew, record);
        goes_on = batch->finish(batch->context, job, record) && !record->ends_executor;
        if (record->ends_executor && job + 1 < batch->count)
            ct_text_printf(crew->problems,
                           "the device is unusable, and --no-fork cannot recover\n");
    }
}
