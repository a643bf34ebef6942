#include "sim/fronts/standalone.h"

#include "sim/device/device.h"
#include "sim/fronts/inspection.h"
#include "sim/runtime/queue.h"
#include "sim/runtime/schedule.h"
#include "sim/runtime/surroundings.h"
#include "support/cores.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

enum { EXIT_FINDINGS = 1, EXIT_BAD_SETTING = 2, EXIT_SKIP = 77 };

/* The process that the program started as; and whether this one has read the environment. */
static pid_t first_process;
static bool has_started;
static ct_schedule schedule;
static uint64_t seed = CT_DEFAULT_SEED;
static FILE *coverage;
static size_t finding_count;
/* What the checks have found in forked children, which often leave by _exit. All share it. */
static _Atomic size_t *childrens_findings;

void (*ct_standalone_witness)(const char *text, bool is_lack);

static void count_findings(size_t count, const char *text)
{
    finding_count += count;
    if (ct_standalone_witness)
        ct_standalone_witness(text, false);
}

/* The lock is held, so no exit handler may run. */
CT_NORETURN_ static void leave(int status)
{
    fflush(NULL);
    _exit(status);
}

CT_NORETURN_ static void refuse_setting(const char *name, const char *reason)
{
    fprintf(stderr, "cuterion-sim: %s=%s: %s\n", name, getenv(name), reason);
    leave(EXIT_BAD_SETTING);
}

/* NULL if it is unset or empty. */
static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool is_switched_on(const char *name)
{
    const char *value = setting(name);
    if (value && strcmp(value, "0") != 0 && strcmp(value, "1") != 0)
        refuse_setting(name, "use 0 or 1");
    return value && *value == '1';
}

static void read_schedule(void)
{
    const char *value = setting("CT_SIM_SCHEDULE");
    while (value && strcmp(value, ct_schedule_name(schedule)) != 0)
        if (schedule++ == CT_SCHEDULE_SEEDED)
            refuse_setting("CT_SIM_SCHEDULE", "use mixed, forward, reverse or seeded");
    value = setting("CT_SIM_SEED");
    if (value) {
        char *end;
        errno = 0;
        seed = strtoull(value, &end, strncmp(value, "0x", 2) == 0 ? 16 : 10);
        if (errno || *end || !isdigit((unsigned char)*value))
            refuse_setting("CT_SIM_SEED", "use a whole number below 2^64");
    }
    ct_sim_set_schedule(schedule, seed);
}

static unsigned thread_count;

static unsigned count_threads(void)
{
    return thread_count ? thread_count : ct_count_cores();
}

/* The cursor goes back to the line's start, so that the next line replaces it. */
static void show_progress(const char *kernel, uint64_t ended_blocks, uint64_t block_count)
{
    if (kernel)
        fprintf(stderr, "%.30s: %" PRIu64 " of %" PRIu64 " blocks simulated", kernel, ended_blocks,
                block_count);
    fputs("\033[K\r", stderr);
}

static void read_threads(void)
{
    enum { MOST_THREADS = 1024 };
    const char *value = setting("CT_SIM_THREADS");
    if (value) {
        char *end;
        const long count = strtol(value, &end, 10);
        if (*end || count < 1 || count > MOST_THREADS)
            refuse_setting("CT_SIM_THREADS", "use a whole number from 1 to 1024");
        thread_count = (unsigned)count;
    }
    ct_sim_serve_long_launches(count_threads, isatty(STDERR_FILENO) ? show_progress : NULL);
}

static void read_checks(void)
{
    const char *value = setting("CT_SIM_UNCHECKED");
    if (value && !ct_sim_turn_off(&ct_sim_device_checks()->reports.settings, value))
        refuse_setting("CT_SIM_UNCHECKED",
                       "use all, or some of races,bounds,undefined,sync,streams");
    ct_sim_device_checks()->reports.settings.reports_same_value =
        is_switched_on("CT_SIM_SAME_VALUE");
    ct_sim_device_checks()->reports.settings.covers_libraries =
        is_switched_on("CT_SIM_COVER_LIBRARIES");
    value = setting("CT_SIM_COVERAGE");
    if (value) {
        coverage = fopen(value, ct_standalone_witness ? "ae" : "we");
        if (!coverage)
            refuse_setting("CT_SIM_COVERAGE", strerror(errno));
        ct_sim_device_checks()->reports.settings.counts_coverage = true;
    }
    const char *expected =
        ct_standalone_inspect(setting("CT_SIM_TRACE"), is_switched_on("CT_SIM_TRAFFIC"));
    if (expected)
        refuse_setting("CT_SIM_TRACE", expected);
    value = setting("CT_SIM_EXCUSE");
    static ct_text excuses;
    ct_text_printf(&excuses, "%s", value ? value : "");
    for (char *rest = excuses.data, *place; (place = strsep(&rest, ","));)
        if (*place)
            ct_sim_excuse(&ct_sim_device_checks()->reports, place, false);
}

static void show_reports(void)
{
    ct_text reports = {0};
    const ct_sim_report_counts taken =
        ct_sim_take_reports(&ct_sim_device_checks()->reports, &reports);
    const size_t count = taken.findings + taken.refusals;
    if (count) {
        fprintf(stderr, "cuterion-sim: %s%s", reports.data,
                reports.data[reports.length - 1] == '\n' ? "" : "\n");
        count_findings(count, reports.data);
        if (childrens_findings && getpid() != first_process)
            *childrens_findings += taken.findings;
    }
    ct_text_free(&reports);
}

static bool is_unchecked(void)
{
    for (int check = 0; check < CT_SIM_CHECK_COUNT; ++check)
        if (!ct_sim_device_checks()->reports.settings.is_off[check])
            return false;
    return true;
}

/* Gives whether the run has failed. */
static bool sum_up(void)
{
    show_reports();
    bool has_failed = finding_count > 0;
    ct_standalone_show_inspection(has_failed);
    if (coverage) {
        flock(fileno(coverage), LOCK_EX);
        ct_sim_take_coverage(ct_sim_device_checks()->coverage, coverage);
        if (ferror(coverage) | fclose(coverage)) {
            fprintf(stderr, "cuterion-sim: cannot write the coverage: %s\n", strerror(errno));
            has_failed = true;
        }
    }
    const size_t excused = ct_sim_take_excused(&ct_sim_device_checks()->reports);
    if (excused)
        fprintf(stderr, "cuterion-sim: %zu %s excused\n", excused,
                excused == 1 ? "finding" : "findings");
    if (finding_count)
        fprintf(stderr, "cuterion-sim: %zu %s, with CT_SIM_SCHEDULE=%s CT_SIM_SEED=%" PRIu64 "\n",
                finding_count, finding_count == 1 ? "finding" : "findings",
                ct_schedule_name(schedule), seed);
    return has_failed;
}

/* Does not return from something that the simulator lacks. */
static void show_problem(const ct_sim_problem *problem)
{
    show_reports();
    if (problem->status == CT_SIM_LACKS) {
        fprintf(stderr, "cuterion-sim: skipped: %s\n", problem->text);
        if (ct_standalone_witness)
            ct_standalone_witness(problem->text, true);
        leave(sum_up() ? EXIT_FINDINGS : EXIT_SKIP);
    }
    fprintf(stderr, "cuterion-sim: %s\n", problem->text);
    /* With no checks, a program may judge for itself the errors that a GPU would give it too. */
    if (!is_unchecked() || problem->status == CT_SIM_STUCK || problem->status == CT_SIM_BAD_PTX ||
        problem->status == CT_SIM_OUT_OF_MEMORY)
        count_findings(1, problem->text);
}

static void show_refusal(const char *text)
{
    (void)text;
    show_reports();
}

static void go_on_in_parent(void)
{
    ct_runtime_after_fork(false);
}

static void go_on_in_child(void)
{
    finding_count = 0;
    coverage = NULL;
    ct_runtime_disown_work();
    ct_runtime_after_fork(true);
}

void ct_standalone_start(void)
{
    if (ct_runtime_state.listener.problem)
        return;
    ct_runtime_state.listener = (ct_runtime_listener){
        .problem = show_problem, .refusal = show_refusal, .work_ended = show_reports};
    has_started = true;
    pthread_atfork(ct_runtime_before_fork, go_on_in_parent, go_on_in_child);
    read_schedule();
    read_threads();
    read_checks();
}

__attribute__((constructor(101))) static void begin(void)
{
    first_process = getpid();
    void *shared = mmap(NULL, sizeof *childrens_findings, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    childrens_findings = shared == MAP_FAILED ? NULL : shared;
}

/* Runs after the program's own exit handlers and destructors. */
__attribute__((destructor(101))) static void end(void)
{
    const size_t in_children =
        childrens_findings && getpid() == first_process ? *childrens_findings : 0;
    if (in_children)
        fprintf(stderr, "cuterion-sim: %zu %s in forked children\n", in_children,
                in_children == 1 ? "finding" : "findings");
    if (has_started) {
        LOCK();
        ct_runtime_finish_at_exit();
        if (sum_up())
            leave(EXIT_FINDINGS);
    }
    if (in_children)
        leave(EXIT_FINDINGS);
}
