#include "runner/program/program.h"

#include "backends/backend.h"
#include "report/escape.h"
#include "runner/criterion/bridge.h"
#include "runner/executors/signals.h"
#include "runner/mutation/mutate.h"
#include "runner/program/report_files.h"
#include "runner/program/run.h"

#include <cuterion/version.h>

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static ct_console make_console(const ct_options *options, FILE *file)
{
    const char *terminal = getenv("TERM");
    bool is_terminal = isatty(fileno(file)) && !(terminal && !strcmp(terminal, "dumb"));
    return (ct_console){.file = file,
                        .verbose = options->verbose,
                        .shows_progress = is_terminal && !options->quiet && !options->no_fork};
}

/* `cuterion sanitize` fails unless the program leaves a mark in this file. With no case to run
 * here, a target of a harness or a shard has missed nothing. */
static void answer_sanitize(const ct_options *options, const ct_results *results)
{
    const char *path = getenv("CUTERION_SANITIZE_MARK");
    bool may_be_idle = options->harness || !results->count;
    if (!path || strcmp(results->backend, "cuda") != 0 ||
        !(ct_results_any_ran(results) || may_be_idle))
        return;
    FILE *file = fopen(path, "we");
    if (file) {
        fputs("reached CUDA\n", file);
        fclose(file);
    }
}

static int run_and_report(const ct_catalog *catalog, const ct_selection *selection,
                          const ct_options *options, double start, ct_text *error)
{
    ct_report_files reports = {0};
    ct_coverage_run coverage = {0};
    ct_mutation_run mutation = {0};
    if (!ct_mutation_open(&mutation, options, error) ||
        !ct_report_files_open(&reports, options, error) ||
        !ct_coverage_run_open(&coverage, options, error)) {
        ct_report_files_close(&reports, options, NULL, error);
        ct_mutation_close(&mutation, error);
        return CT_EXIT_MISUSED;
    }
    ct_console console = make_console(options, reports.take_standard_output ? stderr : stdout);
    ct_results results = {.executable = options->executable,
                          .backend = ct_backend_name(),
                          .seed = ct_run_settings.seed,
                          .flags = ct_text_string(&options->recorded),
                          .shard_index = options->shard_index,
                          .shard_count = options->shard_count,
                          .selected = selection->count_before_sharding,
                          .why_empty = ct_text_string(&selection->why_empty)};
    ct_signals_catch(!options->no_fork);
    ct_run(catalog, selection, options, &console, &coverage, &results);
    results.seconds = ct_now() - start;
    ct_mutate(&mutation, catalog, selection, &console, &results);

    bool has_failed = results.totals[CT_VERDICT_FAILED] || results.problems.length;
    if (has_failed || !options->quiet) {
        ct_console_finish(&console, &results);
        ct_mutation_show(&mutation);
    }
    fflush(console.file);
    ct_report_files_close(&reports, options, &results, error);
    ct_coverage_run_close(&coverage, options, error);
    ct_mutation_close(&mutation, error);
    answer_sanitize(options, &results);
    ct_results_free(&results);
    return has_failed ? CT_EXIT_FAILED : EXIT_SUCCESS;
}

static void list_cases(const ct_catalog *catalog, const ct_selection *selection, ct_text *error)
{
    for (size_t i = 0; i < selection->count; ++i)
        puts(catalog->entries[selection->entries[i]].name);
    if (fflush(stdout) || ferror(stdout))
        ct_refuse_report(error, "-");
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

/* If a standard file were closed, a report or a socket would take its number and get all that is
 * printed. */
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
        ct_write_help(stdout, options.command.data);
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
