/* The files that --json, --xml, --tap and --harness write. */
#ifndef CT_RUNNER_PROGRAM_REPORT_FILES_H
#define CT_RUNNER_PROGRAM_REPORT_FILES_H

#include "runner/command_line/options.h"

typedef void ct_report_writer(FILE *file, const ct_results *results);

/* Starts as {0}. */
typedef struct {
    /* One for each format, and the harness's. */
    struct ct_report_file {
        const char *path;
        ct_report_writer *write;
        FILE *file;
    } items[CT_FORMAT_COUNT + 1];
    int count;
    bool take_standard_output;
    /* Where the JSON result goes at first, if its own path is the file of --rerun-failed. */
    ct_text beside_earlier;
} ct_report_files;

/* Before the run, so that a bad path costs no time and a killed run leaves no stale result. */
bool ct_report_files_open(ct_report_files *reports, const ct_options *options, ct_text *error);

/* Writes the reports, unless `results` is NULL. */
void ct_report_files_close(ct_report_files *reports, const ct_options *options,
                           const ct_results *results, ct_text *error);

/* Appends a line about errno. The path "-" is standard output. */
void ct_refuse_report(ct_text *error, const char *path);

#endif
