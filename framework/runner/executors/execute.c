#include "runner/executors/execute.h"

#include "backends/backend.h"
#include "backends/inspect.h"
#include "backends/trials.h"
#include "buffers/pool.h"
#include "cases/doubts.h"
#include "cases/sections.h"
#include "runner/criterion/bridge.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What the record held before the current section. */
static size_t earlier_failures;
static int earlier_skips;
/* The case needed another run, and the device was lost. */
static bool lacks_a_run;

static void run_body(const ct_entry *entry)
{
    if (entry->plain)
        ct_criterion_run_plain(entry);
    else
        ct_case_run(entry->test, entry->combination);
    ct_case_leave_body();
}

static void tear_down(const ct_entry *entry)
{
    ct_case_tear_down(entry->test, entry->combination);
}

/* One write appends the whole text, so those of several executors cannot mix. */
static bool append_to_spool(const char *text, size_t length)
{
    int spool = open(ct_run_settings.coverage_spool, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (spool < 0)
        return false;
    bool is_whole = write(spool, text, length) == (ssize_t)length;
    return !close(spool) && is_whole;
}

/* Counts that are not wanted must still be taken, or they would go to the next case. */
static void hand_over_coverage(const ct_entry *entry, ct_record *record, bool is_wanted)
{
    if (!ct_run_settings.coverage_path[0])
        return;
    char *text = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&text, &length);
    if (file)
        ct_backend_take_coverage(file);
    bool is_taken = file && !fclose(file);
    if (!is_taken || (is_wanted && length && !append_to_spool(text, length))) {
        char message[256];
        snprintf(message, sizeof message, "the case's coverage was lost: %s", strerror(errno));
        ct_record_fail(record, entry->site, message);
    }
    free(text);
}

static void run_once(const ct_entry *entry, ct_record *record)
{
    pid_t self = getpid();
    ct_case_begin(entry->name, entry->site, &record->request.pins, &record->position,
                  &ct_step_sink);
    ct_inspect_begin_run(!record->is_running_again && !record->request.is_trial);
    if (record->is_timed)
        ct_case_time_launches();
    ct_criterion_run(entry, record, run_body);
    /* A process that the case forked must not go on to run other cases. */
    if (getpid() != self)
        _exit(record->failure_count != 0);
    ct_criterion_run(entry, record, entry->plain ? ct_criterion_finish_plain : tear_down);
    ct_case_end();
    ct_pool_trim();
}

static bool is_passing(const ct_record *record)
{
    return record->failure_count == earlier_failures && record->skips == earlier_skips &&
           !ct_backend_broken() && !ct_sections_are_sought();
}

static void run_again(const ct_entry *entry, ct_record *record)
{
    record->is_running_again = true;
    ct_record_renew_deadline(record);
    run_once(entry, record);
}

/* Follows a run, with a second one if a result looked like poison. */
static void conclude_run(const ct_entry *entry, ct_record *record)
{
    const bool will_be_discarded = ct_backend_process_state() == CT_PROCESS_MISLEADING;
    hand_over_coverage(entry, record, !record->request.is_trial && !will_be_discarded);
    if (is_passing(record) && ct_doubts_begin_second_run()) {
        run_again(entry, record);
        hand_over_coverage(entry, record, false);
    } else if (ct_backend_broken()) {
        lacks_a_run |= ct_doubts_begin_second_run();
    }
    ct_doubts_forget();
}

/* A launch's schedule depends only on where it stands, so that --at can replay it. A case whose
 * launches all stand where some schedule has no turn runs once more, under that schedule. */
static void run_missed_schedules(const ct_entry *entry, ct_record *record)
{
    const unsigned missed = record->request.pins.count ? 0 : ct_case_missed_schedules();
    for (ct_schedule next = CT_SCHEDULE_FORWARD; next <= CT_SCHEDULE_SEEDED; ++next) {
        if (!is_passing(record) || ct_backend_process_state() != CT_PROCESS_CLEAN)
            return;
        if (missed >> next & 1) {
            ct_run_settings.schedule = record->forced_schedule = next;
            run_again(entry, record);
            conclude_run(entry, record);
        }
    }
}

static void run_timed(const ct_entry *entry, ct_record *record)
{
    if (!ct_run_settings.bench || record->request.is_trial || !is_passing(record) ||
        record->failure_count || ct_backend_process_state() == CT_PROCESS_MISLEADING)
        return;
    record->is_timed = true;
    run_again(entry, record);
    record->is_timed = false;
    ct_doubts_forget();
}

static void judge_process(const ct_entry *entry, ct_record *record)
{
    if (ct_backend_broken()) {
        record->ends_executor = true;
        /* A known wrong result must not hide what else went wrong. */
        const size_t excused = entry->known_failure ? record->wrong_results : 0;
        if (record->failure_count > excused || record->is_unsupported)
            return;
        if (!ct_case_expected_loss())
            ct_record_fail(record, entry->site, "the case left the device unusable");
        else if (lacks_a_run)
            ct_record_fail(record, entry->site,
                           "the expected error left the device unusable, and the case had to run "
                           "again, for a section or for a result that looked like poison");
    } else if (!ct_run_settings.no_fork) {
        const ct_process_state state = ct_backend_process_state();
        record->ends_executor |= state != CT_PROCESS_CLEAN;
        record->needs_sandbox |= state == CT_PROCESS_MISLEADING;
    }
}

static void note_section(ct_record *record)
{
    const char *section = record->position.iteration.section;
    if (!*section || ct_sections_are_sought())
        return;
    char note[CT_SECTION_PATH_SIZE + 32];
    snprintf(note, sizeof note, "section %s %s", section,
             record->failure_count > earlier_failures ? "failed"
             : record->skips > earlier_skips          ? "was skipped"
                                                      : "passed");
    ct_record_note(record, note);
}

/* Runs the body for one section, or for the whole of a case that has none. */
static void run_section(const ct_entry *entry, ct_record *record)
{
    const ct_schedule schedule = ct_run_settings.schedule;
    earlier_failures = record->failure_count;
    earlier_skips = record->skips;
    ct_record_renew_deadline(record);
    run_once(entry, record);
    conclude_run(entry, record);
    run_missed_schedules(entry, record);
    ct_run_settings.schedule = schedule;
    record->forced_schedule = CT_SCHEDULE_MIXED;
    run_timed(entry, record);
    record->is_running_again = false;
    note_section(record);
}

void ct_execute(const ct_entry *entry, ct_record *record)
{
    const ct_schedule schedule = ct_run_settings.schedule;
    if (record->request.schedule != CT_SCHEDULE_MIXED)
        ct_run_settings.schedule = record->request.schedule;
    if (record->request.is_trial)
        ct_run_settings.dump_directory[0] = '\0';
    ct_run_settings.pattern_on_trial = record->request.trial.pattern;
    ct_backend_begin_trial(&record->request.trial);
    ct_record_start(record);
    lacks_a_run = false;
    bool has_more;
    do {
        run_section(entry, record);
        has_more = ct_sections_advance();
    } while (has_more && !ct_backend_broken() && !record->needs_sandbox);
    lacks_a_run |= has_more;
    ct_sections_forget();
    record->outcome = ct_backend_end_trial(record->request.entry);
    ct_run_settings.schedule = schedule;
    ct_inspection_fill(&record->inspection, &record->inspection_sizes);
    judge_process(entry, record);
    record->architecture = ct_backend_device()->architecture;
    fflush(stdout);
    fflush(stderr);
    ct_record_stop(record);
}
