#include "runner/program/coverage_run.h"

#include "support/hash.h"
#include "support/settings.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* What a part's file is named after. */
typedef struct {
    /* A hash of its name. */
    uint64_t executable;
    size_t shard_count, shard_index;
} part;

static bool is_part_of_run(const ct_options *options)
{
    return options->shard_count || options->harness;
}

static bool refuse(ct_text *error, const char *path)
{
    ct_text_printf(error, "cannot write %s: %s\n", path, strerror(errno));
    return false;
}

bool ct_coverage_run_open(ct_coverage_run *run, const ct_options *options, ct_text *error)
{
    const char *path = ct_run_settings.coverage_path;
    if (!*path)
        return true;
    run->spool = memfd_create("cuterion-coverage", MFD_CLOEXEC);
    run->file = run->spool < 0 ? NULL : fopen(path, is_part_of_run(options) ? "ae" : "we");
    if (!run->file)
        return refuse(error, path);
    snprintf(ct_run_settings.coverage_spool, sizeof ct_run_settings.coverage_spool,
             "/proc/%d/fd/%d", (int)getpid(), run->spool);
    return true;
}

static bool read_from(int file, off_t offset, ct_text *text)
{
    char block[65536];
    ssize_t count;
    for (; (count = pread(file, block, sizeof block, offset)) > 0; offset += count)
        ct_text_append(text, block, (size_t)count);
    return count == 0;
}

static void add_text(ct_coverage_run *run, const char *text)
{
    const char *bad = ct_coverage_add(&run->counts, text);
    if (bad && !run->malformed.length)
        ct_text_append(&run->malformed, bad, strcspn(bad, "\n"));
}

void ct_coverage_run_gather(ct_coverage_run *run)
{
    static const char record_end[] = "\nend_of_record\n";
    if (!run->file)
        return;
    ct_text text = {0};
    read_from(run->spool, run->summed, &text);
    /* An executor may be in the middle of a write. */
    char *end = NULL;
    for (char *at = text.data; at && (at = strstr(at, record_end));)
        end = at += strlen(record_end);
    if (end) {
        *end = '\0';
        add_text(run, text.data);
        run->summed += end - text.data;
        fallocate(run->spool, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, run->summed);
    }
    ct_text_free(&text);
}

static bool write_and_close(FILE *file, const ct_coverage *counts)
{
    ct_coverage_write(file, counts);
    bool has_failed = ferror(file);
    return !fclose(file) && !has_failed;
}

static void name_part(ct_text *path, const char *folder, part which)
{
    ct_text_clear(path);
    ct_text_printf(path, "%s/%016" PRIx64 "-%zu-%zu.info", folder, which.executable,
                   which.shard_count, which.shard_index);
}

/* False for a file that no run wrote. */
static bool read_part_name(const char *name, part *which)
{
    char *end;
    which->executable = strtoull(name, &end, 16);
    if (end != name + 16 || *end != '-')
        return false;
    which->shard_count = strtoull(end + 1, &end, 10);
    if (*end != '-')
        return false;
    which->shard_index = strtoull(end + 1, &end, 10);
    return !strcmp(end, ".info");
}

static void add_part(ct_coverage_run *run, const char *path, ct_text *error)
{
    ct_text text = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0 && read_from(file, 0, &text))
        add_text(run, ct_text_string(&text));
    else
        ct_text_printf(error, "cannot read %s: %s\n", path, strerror(errno));
    if (file >= 0)
        close(file);
    ct_text_free(&text);
}

/* Adds the parts that go with `own`, and removes the stale ones: all of them if `own` is NULL, or
 * else those of this executable's earlier runs. */
static void visit_parts(ct_coverage_run *run, const char *folder, const part *own, ct_text *error)
{
    DIR *listing = opendir(folder);
    ct_text path = {0};
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        part other;
        if (!read_part_name(entry->d_name, &other))
            continue;
        name_part(&path, folder, other);
        if (!own || (other.executable == own->executable && other.shard_count != own->shard_count))
            unlink(path.data);
        else if (other.executable != own->executable || other.shard_index != own->shard_index)
            add_part(run, path.data, error);
    }
    if (listing)
        closedir(listing);
    ct_text_free(&path);
}

/* Leaves FILE locked and empty, and the sum of all parts in `run`. */
static bool join_parts(ct_coverage_run *run, const ct_options *options, const char *folder,
                       ct_text *error)
{
    /* Nodes may mount one executable at different paths. */
    const char *slash = strrchr(options->executable, '/');
    const part own = {ct_hash_string(0, slash ? slash + 1 : options->executable),
                      options->shard_count, options->shard_index};
    struct stat status;
    if (flock(fileno(run->file), LOCK_EX) || fstat(fileno(run->file), &status))
        return refuse(error, ct_run_settings.coverage_path);
    /* Removing FILE starts afresh. */
    if (!status.st_size)
        visit_parts(run, folder, NULL, error);
    ct_text path = {0};
    name_part(&path, folder, own);
    FILE *file = !mkdir(folder, 0777) || errno == EEXIST ? fopen(path.data, "we") : NULL;
    bool is_kept = (file && write_and_close(file, &run->counts)) || refuse(error, path.data);
    ct_text_free(&path);
    if (!is_kept)
        return false;
    visit_parts(run, folder, &own, error);
    return !ftruncate(fileno(run->file), 0) || refuse(error, ct_run_settings.coverage_path);
}

void ct_coverage_run_close(ct_coverage_run *run, const ct_options *options, ct_text *error)
{
    if (!run->file)
        return;
    ct_coverage_run_gather(run);
    close(run->spool);
    ct_text folder = {0};
    ct_text_printf(&folder, "%s.parts", ct_run_settings.coverage_path);
    if (!is_part_of_run(options)) {
        visit_parts(run, folder.data, NULL, error);
        rmdir(folder.data);
    }
    if (is_part_of_run(options) && !join_parts(run, options, folder.data, error))
        fclose(run->file);
    else if (!write_and_close(run->file, &run->counts))
        refuse(error, ct_run_settings.coverage_path);
    if (run->malformed.length)
        ct_text_printf(error, "%s lacks some counts, because this is no record of lcov's: %.200s\n",
                       ct_run_settings.coverage_path, run->malformed.data);
    ct_text_free(&folder);
    ct_text_free(&run->malformed);
    ct_coverage_free(&run->counts);
    run->file = NULL;
}
