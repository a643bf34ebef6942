#include "report/coverage.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The parts of a counter's key, in the order that the output has. */
enum { IS_LINE, LINE, BLOCK, BRANCH, KEY_SIZE };

typedef struct {
    uint64_t key[KEY_SIZE];
    uint64_t count;
    /* For a branch: some thread came to the choice, whichever way it went. */
    bool was_reached;
} counter;

typedef struct ct_covered_file {
    char *path;
    /* In the order of their keys. New keys are rare after the first few cases. */
    counter *counters;
    size_t count, capacity;
} covered_file;

static covered_file *find_file(ct_coverage *coverage, const char *path, size_t length)
{
    ct_text name = {0};
    ct_text_append(&name, path, length);
    size_t at = 0;
    while (at < coverage->file_count && strcmp(coverage->files[at].path, name.data) < 0)
        ++at;
    if (at < coverage->file_count && !strcmp(coverage->files[at].path, name.data)) {
        ct_text_free(&name);
        return &coverage->files[at];
    }
    coverage->files =
        ct_reallocate(coverage->files, (coverage->file_count + 1) * sizeof(covered_file));
    covered_file *file = &coverage->files[at];
    memmove(file + 1, file, (coverage->file_count++ - at) * sizeof *file);
    *file = (covered_file){.path = name.data};
    return file;
}

static int compare_keys(const counter *left, const counter *right)
{
    for (int part = 0; part < KEY_SIZE; ++part)
        if (left->key[part] != right->key[part])
            return left->key[part] < right->key[part] ? -1 : 1;
    return 0;
}

static void add_counter(covered_file *file, const counter *added)
{
    size_t at = 0;
    for (size_t end = file->count; at < end;) {
        const size_t middle = at + (end - at) / 2;
        const int order = compare_keys(&file->counters[middle], added);
        if (!order) {
            file->counters[middle].count += added->count;
            file->counters[middle].was_reached |= added->was_reached;
            return;
        }
        at = order < 0 ? middle + 1 : at;
        end = order < 0 ? end : middle;
    }
    if (file->count == file->capacity) {
        file->capacity = 2 * file->capacity + 64;
        file->counters = ct_reallocate(file->counters, file->capacity * sizeof *added);
    }
    memmove(&file->counters[at + 1], &file->counters[at], (file->count++ - at) * sizeof *added);
    file->counters[at] = *added;
}

static bool take(const char **at, const char *words)
{
    const size_t length = strlen(words);
    if (strncmp(*at, words, length) != 0)
        return false;
    *at += length;
    return true;
}

static bool take_number(const char **at, uint64_t *number)
{
    if (!isdigit((unsigned char)**at))
        return false;
    char *end;
    *number = strtoull(*at, &end, 10);
    *at = end;
    return true;
}

/* Reads what follows "DA:" or "BRDA:". */
static bool read_counter(const char *at, bool is_line, counter *read)
{
    *read = (counter){.key[IS_LINE] = is_line};
    for (int part = LINE; part <= (is_line ? LINE : BRANCH); ++part)
        if (!take_number(&at, &read->key[part]) || !take(&at, ","))
            return false;
    read->was_reached = take_number(&at, &read->count);
    return (read->was_reached || (!is_line && take(&at, "-"))) && (*at == '\n' || !*at);
}

const char *ct_coverage_add(ct_coverage *coverage, const char *text)
{
    covered_file *file = NULL;
    for (const char *end; *text; text = end + (*end == '\n')) {
        const char *at = text;
        end = strchrnul(text, '\n');
        const bool is_line = take(&at, "DA:");
        if (is_line || take(&at, "BRDA:")) {
            counter read;
            if (!file || !read_counter(at, is_line, &read))
                return text;
            /* A compiler gives line 0 to code of its own, and genhtml refuses that line. */
            if (read.key[LINE])
                add_counter(file, &read);
        } else if (take(&at, "SF:")) {
            file = find_file(coverage, at, (size_t)(end - at));
        } else if (take(&at, "end_of_record")) {
            file = NULL;
        }
    }
    return NULL;
}

static void write_counter(FILE *output, const counter *item)
{
    if (item->key[IS_LINE])
        fprintf(output, "DA:%" PRIu64 ",", item->key[LINE]);
    else
        fprintf(output, "BRDA:%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",", item->key[LINE],
                item->key[BLOCK], item->key[BRANCH]);
    if (item->was_reached)
        fprintf(output, "%" PRIu64 "\n", item->count);
    else
        fputs("-\n", output);
}

static void write_counters(FILE *output, const covered_file *file, bool of_lines)
{
    size_t found = 0, hit = 0;
    for (size_t i = 0; i < file->count; ++i) {
        if (file->counters[i].key[IS_LINE] != of_lines)
            continue;
        write_counter(output, &file->counters[i]);
        ++found;
        hit += file->counters[i].count != 0;
    }
    fprintf(output, of_lines ? "LF:%zu\nLH:%zu\n" : "BRF:%zu\nBRH:%zu\n", found, hit);
}

void ct_coverage_write(FILE *file, const ct_coverage *coverage)
{
    fputs("TN:\n", file);
    for (size_t i = 0; i < coverage->file_count; ++i) {
        if (!coverage->files[i].count)
            continue;
        fprintf(file, "SF:%s\n", coverage->files[i].path);
        write_counters(file, &coverage->files[i], false);
        write_counters(file, &coverage->files[i], true);
        fputs("end_of_record\n", file);
    }
}

void ct_coverage_free(ct_coverage *coverage)
{
    for (size_t i = 0; i < coverage->file_count; ++i) {
        free(coverage->files[i].path);
        free(coverage->files[i].counters);
    }
    free(coverage->files);
    *coverage = (ct_coverage){0};
}
