#include "runner/program/report_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void ct_refuse_report(ct_text *error, const char *path)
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

static void open_report(ct_report_files *reports, const char *path, ct_report_writer *write,
                        ct_text *error)
{
    bool is_standard = !strcmp(path, "-");
    FILE *file = is_standard ? take_standard_output() : fopen(path, "we");
    reports->take_standard_output |= is_standard;
    if (file)
        reports->items[reports->count++] = (struct ct_report_file){path, write, file};
    else
        ct_refuse_report(error, path);
}

static bool is_earlier_result(const ct_options *options, const char *path)
{
    struct stat one, other;
    return options->rerun_failed && !stat(options->rerun_failed, &one) && !stat(path, &other) &&
           S_ISREG(one.st_mode) && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

bool ct_report_files_open(ct_report_files *reports, const ct_options *options, ct_text *error)
{
    static ct_report_writer *const writers[] = {[CT_FORMAT_TAP] = ct_write_tap,
                                                [CT_FORMAT_XML] = ct_write_xml,
                                                [CT_FORMAT_JSON] = ct_write_json};
    for (int format = 0; format < CT_FORMAT_COUNT && !error->length; ++format) {
        const char *path = options->reports[format];
        if (!path)
            continue;
        if (!is_earlier_result(options, path)) {
            open_report(reports, path, writers[format], error);
        } else if (format == CT_FORMAT_JSON) {
            ct_text_printf(&reports->beside_earlier, "%s.rerun", path);
            open_report(reports, reports->beside_earlier.data, writers[format], error);
        } else {
            ct_text_printf(
                error, "%s is the file of --rerun-failed, which only --json may replace\n", path);
        }
    }
    if (options->harness)
        open_report(reports, "-", ct_write_bare_tap, error);
    return !error->length;
}

/* How many earlier failures the new result neither holds again nor shows to be mended. */
static size_t count_unsettled(const ct_options *options, const ct_results *results)
{
    size_t unsettled = 0;
    for (const char *name = NULL; (name = ct_next_string(&options->earlier.failures, name));)
        ++unsettled;
    for (size_t i = 0; i < results->count; ++i) {
        const ct_verdict verdict = results->cases[i].verdict;
        const bool is_mended = verdict == CT_VERDICT_PASSED || verdict == CT_VERDICT_KNOWN_FAILURE;
        unsettled -= verdict == CT_VERDICT_FAILED || (is_mended && options->repeats_earlier);
    }
    return unsettled;
}

static void replace_earlier(const char *beside, const ct_options *options,
                            const ct_results *results, ct_text *error)
{
    const char *path = options->reports[CT_FORMAT_JSON];
    const size_t unsettled = count_unsettled(options, results);
    if (unsettled) {
        fprintf(stderr,
                "cuterion: %s is kept, as %zu of its failures did not run again with its seed and "
                "flags; the new result is %s\n",
                path, unsettled, beside);
        return;
    }
    /* A symbolic link stays one. */
    char *target = realpath(path, NULL);
    if (rename(beside, target ? target : path))
        ct_refuse_report(error, path);
    free(target);
}

void ct_report_files_close(ct_report_files *reports, const ct_options *options,
                           const ct_results *results, ct_text *error)
{
    for (int i = 0; i < reports->count; ++i) {
        const struct ct_report_file *item = &reports->items[i];
        if (results)
            item->write(item->file, results);
        bool has_failed = ferror(item->file);
        if (fclose(item->file) || has_failed)
            ct_refuse_report(error, item->path);
        else if (results && item->path == reports->beside_earlier.data)
            replace_earlier(item->path, options, results, error);
    }
    ct_text_free(&reports->beside_earlier);
}
