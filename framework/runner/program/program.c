#include "runner/program/program.h"

#include "backends/backend.h"
#include "report/escape.h"
#include "runner/criterion/bridge.h"
#include "runner/executors/signals.h"
#include "runner/program/run.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void report_writer(FILE *file, const ct_results *results);

typedef struct {
    const char *path;
    report_writer *write;
    FILE *file;
} report;

/* One for each format, and the harness's. */
typedef struct {
    report items[CT_FORMAT_COUNT + 1];
    int count;
    bool take_standard_output;
} report_list;

static void refuse_report(ct_text *error, const char *path)
{
    ct_text_printf(error, "cannot write %s: %s\n", strcmp(path, "-") ? path : "standard output",
                   strerror(errno));
}

/* Sends everything else that is printed to standard error, where it cannot pass for the report. */
static FILE *take_standard_output(void)
{
    int file = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (file < 0)
        return NULL;
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return fdopen(file, "w");
}

static void open_report(report_list *reports, const char *path, report_writer *write,
                        ct_text *error)
{
    bool is_standard = !strcmp(path, "-");
    FILE *file = is_standard ? take_standard_output() : fopen(path, "we");
    reports->take_standard_output |= is_standard;
    if (file)
        reports->items[reports->count++] = (report){path, write, file};
    else
        refuse_report(error, path);
}

/* Before the run, so that a bad path costs no time and a killed run leaves no stale result. */
static bool open_reports(report_list *reports, const ct_options *options, ct_text *error)
{
    static report_writer *const writers[] = {[CT_FORMAT_TAP] = ct_write_tap,
                                             [CT_FORMAT_XML] = ct_write_xml,
                                             [CT_FORMAT_JSON] = ct_write_json};
    for (int format = 0; format < CT_FORMAT_COUNT && !error->length; ++format)
        if (options->reports[format])
            open_report(reports, options->reports[format], writers[format], error);
    if (options->harness)
        open_report(reports, "-", ct_write_bare_tap, error);
    return !error->length;
}

/* With no results, only closes them. */
static void write_reports(const report_list *reports, const ct_results *results, ct_text *error)
{
    for (int i = 0; i < reports->count; ++i) {
        const report *item = &reports->items[i];
        if (results)
            item->write(item->file, results);
        bool has_failed = ferror(item->file);
        if (fclose(item->file) || has_failed)
            refuse_report(error, item->path);
    }
}

static ct_console make_console(const ct_options *options, FILE *file)
{
    const char *terminal = getenv("TERM");
    bool is_terminal = isatty(fileno(file)) && !(terminal && !strcmp(terminal, "dumb"));
    return (ct_console){.file = file,
                        .verbose = options->verbose,
                        .shows_progress = is_terminal && !options->quiet && !options->no_fork};
}

static int run_and_report(const ct_catalog *catalog, const ct_selection *selection,
                          const ct_options *options, double start, ct_text *error)
{
    report_list reports = {0};
    if (!open_reports(&reports, options, error)) {
        write_reports(&reports, NULL, error);
        return CT_EXIT_MISUSED;
    }
    ct_console console = make_console(options, reports.take_standard_output ? stderr : stdout);
    ct_results results = {.executable = options->executable,
                          .backend = ct_backend_name(),
                          .seed = ct_run_settings.seed,
                          .shard_index = options->shard_index,
                          .shard_count = options->shard_count,
                          .selected = selection->count_before_sharding,
                          .why_empty = ct_text_string(&selection->why_empty)};
    ct_signals_catch(!options->no_fork);
    ct_run(catalog, selection, options, &console, &results);
    results.seconds = ct_now() - start;

    /* A reader that has gone must not cost the other reports. */
    signal(SIGPIPE, SIG_IGN);
    bool has_failed = results.totals[CT_VERDICT_FAILED] || results.problems.length;
    if (has_failed || !options->quiet)
        ct_console_finish(&console, &results);
    fflush(console.file);
    write_reports(&reports, &results, error);
    ct_results_free(&results);
    return has_failed ? CT_EXIT_FAILED : EXIT_SUCCESS;
}

static void list_cases(const ct_catalog *catalog, const ct_selection *selection, ct_text *error)
{
    for (size_t i = 0; i < selection->count; ++i)
        puts(catalog->entries[selection->entries[i]].name);
    if (fflush(stdout) || ferror(stdout))
        refuse_report(error, "-");
}

static int select_and_run(ct_options *options, ct_text *error)
{
    double start = ct_now();
    ct_catalog catalog;
    ct_selection selection = {0};
    int status = EXIT_SUCCESS;
    if (ct_catalog_build(&catalog, ct_criterion_add_tests, error) &&
        ct_select(&selection, &catalog, options, error)) {
        if (options->list) {
            list_cases(&catalog, &selection, error);
        } else {
            status = run_and_report(&catalog, &selection, options, start, error);
        }
    }
    ct_selection_free(&selection);
    ct_catalog_free(&catalog);
    return status;
}

/* Were one closed, a report or a socket would take its number and get what is printed. */
static void occupy_standard_files(void)
{
    int file;
    do
        file = open("/dev/null", O_RDONLY);
    while (file >= 0 && file <= STDERR_FILENO);
    if (file >= 0)
        close(file);
}

int ct_main(int argc, char **argv)
{
    occupy_standard_files();
    ct_options options;
    ct_text error = {0};
    int status = EXIT_SUCCESS;
    if (!ct_options_parse(&options, argc, argv, &error))
        status = CT_EXIT_MISUSED;
    else if (options.help)
        ct_write_help(stdout, options.executable);
    else if (options.version)
        printf("Cuterion %s, Criterion %s, %s backend\n", CT_VERSION, ct_criterion_version(),
               ct_backend_name());
    else
        status = select_and_run(&options, &error);
    if (error.length)
        status = CT_EXIT_MISUSED;
    ct_write_lines(stderr, "cuterion: ", ct_text_string(&error));
    ct_text_free(&error);
    ct_options_free(&options);
    ct_signals_pass_on();
    return status;
}
