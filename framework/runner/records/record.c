#include "runner/records/record.h"

#include "backends/inspect.h"
#include "support/hash.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* Room for the loops and captures that follow a message. */
enum { POSITION_SIZE = 4096 };

double ct_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void ct_record_reset(ct_record *record, const ct_request *request)
{
    memset(record, 0, offsetof(ct_record, reason));
    record->request = *request;
    record->reason[0] = record->death[0] = record->failures[0] = record->output[0] = '\0';
}

void ct_record_start(ct_record *record)
{
    ++record->runs;
    record->running_since = ct_now();
}

void ct_record_renew_deadline(ct_record *record)
{
    const double now = ct_now();
    record->seconds += now - record->running_since;
    record->running_since = now;
}

void ct_record_stop(ct_record *record)
{
    if (record->running_since > 0)
        record->seconds += ct_now() - record->running_since;
    record->running_since = 0;
    record->in_plain_body = false;
}

static void describe_position(ct_text *text, const ct_record *record)
{
    const ct_position *position = &record->position;
    if (record->parameter)
        ct_text_printf(text, "\nfor parameter %d, counting from 0", record->parameter - 1);
    if (position->iteration.section[0])
        ct_text_printf(text, "\nin section %.*s", CT_SECTION_PATH_SIZE,
                       position->iteration.section);
    if (position->iteration.count > 0) {
        ct_text_printf(text, "\nat ");
        ct_describe_iteration(text, &position->iteration, ", ");
    }
    for (int i = 0; i < position->capture_count && i < CT_MAX_CAPTURES; ++i)
        ct_text_printf(text, "%s%.*s", i ? ", " : "\nwith ", (int)sizeof position->captures[i],
                       position->captures[i]);
    if (position->last_launch[0])
        ct_text_printf(text, "\n%.*s", (int)sizeof position->last_launch, position->last_launch);
}

static void describe_failure(ct_text *text, const ct_record *record, ct_site_ site,
                             const char *message)
{
    size_t length = strlen(message);
    while (length && message[length - 1] == '\n')
        --length;
    size_t kept = length < CT_FAILURE_SIZE - POSITION_SIZE ? length : CT_FAILURE_SIZE / 2;
    ct_text_printf(text, "%.512s:%d: %.*s", site.file, site.line, (int)kept, message);
    if (kept < length)
        ct_text_printf(text, " [%zu more bytes left out]", length - kept);
    describe_position(text, record);
}

static void count_failure(ct_record *record, uint64_t identity)
{
    const ct_failure_place place = {record->position.iteration, record->forced_schedule};
    if (!record->failure_count++) {
        record->first = place;
        record->failure_identity = identity;
        return;
    }
    const size_t count = record->later_section_count;
    if (count >= CT_MAX_FAILURES_KEPT || !place.iteration.section[0])
        return;
    const ct_failure_place *latest = count ? &record->later_sections[count - 1] : &record->first;
    if (strncmp(latest->iteration.section, place.iteration.section, CT_SECTION_PATH_SIZE) != 0)
        record->later_sections[record->later_section_count++] = place;
}

void ct_record_fail(ct_record *record, ct_site_ site, const char *message)
{
    if (!record->failure_count)
        snprintf(record->suspect, sizeof record->suspect, "%s", ct_inspect_take_suspect());
    count_failure(record,
                  ct_hash_string(ct_hash(record->was_misused, (uint64_t)site.line), site.file));
    size_t used = strnlen(record->failures, sizeof record->failures);
    if (record->failures_kept >= CT_MAX_FAILURES_KEPT || used >= CT_FAILURE_SIZE)
        return;
    ct_text text = {0};
    describe_failure(&text, record, site, message);
    snprintf(record->failures + used, sizeof record->failures - used, "%s%s", used ? "\n" : "",
             text.data);
    if (!record->failures_kept++)
        record->first_length = text.length;
    ct_text_free(&text);
}

void ct_record_skip(ct_record *record, const char *reason)
{
    if (!record->skips++)
        snprintf(record->reason, sizeof record->reason, "%s", *reason ? reason : "no reason given");
}

void ct_record_unsupported(ct_record *record, const char *reason)
{
    ++record->skips;
    if (!record->is_unsupported)
        snprintf(record->reason, sizeof record->reason, "%s", reason);
    record->is_unsupported = true;
}

void ct_record_note(ct_record *record, const char *note)
{
    if (record->is_running_again)
        return;
    size_t length = strnlen(note, sizeof record->notes / 4);
    if (record->notes_length >= sizeof record->notes - length) {
        ++record->notes_dropped;
        return;
    }
    memcpy(record->notes + record->notes_length, note, length);
    record->notes_length += length;
    record->notes[record->notes_length++] = '\0';
}

void ct_record_bound(ct_record *record, ct_site_ site, const char *subject, double share)
{
    ct_bound_share *place = record->bounds, *end = record->bounds + record->bound_count;
    for (ct_bound_share *each = record->bounds; each < end; ++each) {
        if (each->line == site.line && !strncmp(each->file, site.file, sizeof each->file - 1)) {
            each->share = fmax(each->share, share);
            return;
        }
        place = each->share < place->share ? each : place;
    }
    if (record->bound_count < CT_MAX_BOUNDS)
        place = &record->bounds[record->bound_count++];
    else if (share <= place->share)
        return;
    *place = (ct_bound_share){.line = site.line, .share = share};
    snprintf(place->file, sizeof place->file, "%s", site.file);
    snprintf(place->subject, sizeof place->subject, "%s", subject);
}

void ct_record_timing(ct_record *record, const ct_timing *timing)
{
    ct_record_renew_deadline(record);
    if (record->timing_count >= CT_MAX_TIMINGS) {
        if (!record->failure_count)
            ct_record_fail(record, timing->site,
                           "--bench times at most 1000 launches of a case; --at chooses fewer");
        return;
    }
    ct_timed_launch *launch = &record->timings[record->timing_count++];
    *launch = (ct_timed_launch){.line = timing->site.line,
                                .seconds = timing->seconds,
                                .spread = timing->spread,
                                .copy_bytes_per_second = timing->copy_bytes_per_second,
                                .samples = timing->samples,
                                .bytes = timing->bytes};
    const ct_iteration *all = &record->position.iteration;
    ct_iteration others = *all;
    others.count = 0;
    double size = 1;
    for (int i = 0; i < all->count; ++i) {
        if (all->values[i].is_size)
            size *= (double)all->values[i].value;
        else
            others.values[others.count++] = all->values[i];
    }
    launch->size = others.count < all->count ? size : 0;
    ct_text at = {0}, series = {0};
    if (all->section[0]) {
        ct_text_printf(&at, "%s%s", all->section, all->count ? ": " : "");
        ct_text_printf(&series, "%s%s", all->section, others.count ? ": " : "");
    }
    ct_describe_iteration(&at, all, ",");
    ct_describe_iteration(&series, &others, ",");
    snprintf(launch->kernel, sizeof launch->kernel, "%s", timing->kernel);
    snprintf(launch->at, sizeof launch->at, "%s", ct_text_string(&at));
    snprintf(launch->series, sizeof launch->series, "%s", ct_text_string(&series));
    ct_text_free(&at);
    ct_text_free(&series);
}

void ct_record_death(ct_record *record, const ct_entry *entry, const char *cause)
{
    const ct_position *position = &record->position;
    ct_text message = {0}, text = {0};
    ct_text_printf(&message, "%s%s%.*s", cause, position->activity[0] ? " " : "",
                   (int)sizeof position->activity, position->activity);
    describe_failure(&text, record, entry->site, message.data);
    record->expected_faults += ct_entry_expects_fault(entry, message.data);
    message.data[strcspn(message.data, "\n")] = '\0';
    count_failure(record, ct_hash_string(0, message.data));
    if (!record->death[0])
        snprintf(record->death, sizeof record->death, "%s", text.data);
    ct_text_free(&message);
    ct_text_free(&text);
    ct_record_stop(record);
}

void ct_describe_exit(ct_text *text, int signal, int status)
{
    static const char *const names[NSIG] = {
        [SIGABRT] = "SIGABRT", [SIGALRM] = "SIGALRM", [SIGBUS] = "SIGBUS",   [SIGFPE] = "SIGFPE",
        [SIGHUP] = "SIGHUP",   [SIGILL] = "SIGILL",   [SIGINT] = "SIGINT",   [SIGKILL] = "SIGKILL",
        [SIGPIPE] = "SIGPIPE", [SIGSEGV] = "SIGSEGV", [SIGTERM] = "SIGTERM", [SIGTRAP] = "SIGTRAP"};
    if (!signal)
        ct_text_printf(text, "exited with status %d", status);
    else if (signal > 0 && signal < NSIG && names[signal])
        ct_text_printf(text, "crashed with %s (%s)", names[signal], strsignal(signal));
    else
        ct_text_printf(text, "crashed with signal %d (%s)", signal, strsignal(signal));
}

void ct_record_exit(ct_record *record, const ct_entry *entry, int signal, int status)
{
    bool expected =
        signal ? signal == entry->expected_signal : status && status == entry->expected_exit;
    if ((expected && record->in_plain_body) || record->left_from_thread) {
        record->has_checked = true;
        ct_record_stop(record);
        return;
    }
    ct_text cause = {0};
    ct_describe_exit(&cause, signal, status);
    ct_record_death(record, entry, cause.data);
    ct_text_free(&cause);
}

static void seal_place(ct_failure_place *place)
{
    ct_iteration *iteration = &place->iteration;
    if (iteration->count < 0 || iteration->count > CT_MAX_LOOPS)
        iteration->count = 0;
    for (int i = 0; i < iteration->count; ++i) {
        iteration->values[i].name[CT_LOOP_NAME_SIZE - 1] = '\0';
        iteration->values[i].word[CT_LOOP_WORD_SIZE - 1] = '\0';
    }
    iteration->section[CT_SECTION_PATH_SIZE - 1] = '\0';
    if (place->schedule > CT_SCHEDULE_SEEDED)
        place->schedule = CT_SCHEDULE_MIXED;
}

void ct_record_seal(ct_record *record)
{
    record->reason[sizeof record->reason - 1] = '\0';
    record->death[sizeof record->death - 1] = '\0';
    record->suspect[sizeof record->suspect - 1] = '\0';
    record->failures[sizeof record->failures - 1] = '\0';
    record->output[sizeof record->output - 1] = '\0';
    record->first_length = strnlen(record->failures, record->first_length);
    if (record->notes_length > sizeof record->notes)
        record->notes_length = 0;
    seal_place(&record->first);
    if (record->later_section_count > CT_MAX_FAILURES_KEPT)
        record->later_section_count = 0;
    for (size_t i = 0; i < record->later_section_count; ++i)
        seal_place(&record->later_sections[i]);
    if (record->bound_count > CT_MAX_BOUNDS)
        record->bound_count = 0;
    for (ct_bound_share *each = record->bounds; each < record->bounds + record->bound_count; ++each)
        each->file[sizeof each->file - 1] = each->subject[sizeof each->subject - 1] = '\0';
    if (record->timing_count > CT_MAX_TIMINGS)
        record->timing_count = 0;
    for (size_t i = 0; i < record->timing_count; ++i) {
        ct_timed_launch *launch = &record->timings[i];
        launch->kernel[sizeof launch->kernel - 1] = '\0';
        launch->at[sizeof launch->at - 1] = launch->series[sizeof launch->series - 1] = '\0';
    }
}
