#include "runner/options.h"

#include "runner/replay.h"
#include "runner/sanitizers.h"
#include "support/hash.h"
#include "support/number.h"
#include "support/settings.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT = 60, SANITIZER_TIMEOUT = 3600, DEFAULT_SHRINK = 2 };

/* Each gives NULL, or what it expected in place of the value. */
typedef const char *value_parser(ct_options *options, const char *value);

static const char *parse_filter(ct_options *options, const char *value)
{
    ct_text_append(&options->filters, value, strlen(value) + 1);
    return *value ? NULL : "a name, a glob or axis values";
}

static const char *parse_tag(ct_options *options, const char *value)
{
    ct_text_append(&options->tags, value, strlen(value) + 1);
    return NULL;
}

static const char *parse_rerun_failed(ct_options *options, const char *value)
{
    options->rerun_failed = value;
    return *value ? NULL : "a file written by --json";
}

static const char *parse_seed(ct_options *options, const char *value)
{
    options->has_seed = true;
    if (strcmp(value, "random") != 0)
        return ct_parse_unsigned(value, 0, UINT64_MAX, &ct_run_settings.seed)
                   ? NULL
                   : "'random' or a whole number below 2^64";
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t key = ct_hash((uint64_t)now.tv_sec, (uint64_t)now.tv_nsec);
    ct_run_settings.seed = ct_hash(key, (uint64_t)getpid());
    return NULL;
}

static bool parse_int(const char *value, int least, int most, int *result)
{
    uint64_t number;
    if (!ct_parse_unsigned(value, (uint64_t)least, (uint64_t)most, &number))
        return false;
    *result = (int)number;
    return true;
}

static const char *parse_count(const char *value, int *count)
{
    return parse_int(value, 1, INT_MAX, count) ? NULL : "a whole number from 1 to 2147483647";
}

static const char *parse_seeds(ct_options *options, const char *value)
{
    (void)options;
    return parse_count(value, &ct_run_settings.seeds);
}

static const char *parse_repeat(ct_options *options, const char *value)
{
    (void)options;
    return parse_count(value, &ct_run_settings.repeat);
}

static const char *parse_jobs(ct_options *options, const char *value)
{
    return parse_int(value, 0, CT_MAX_JOBS, &options->jobs) ? NULL : "a whole number up to 256";
}

static const char *parse_device(ct_options *options, const char *value)
{
    return parse_int(value, 0, INT_MAX, &options->device) ? NULL : "a device's number, from 0";
}

static const char *parse_seconds(const char *value, double *seconds)
{
    char *end;
    *seconds = strtod(value, &end);
    return end != value && !*end && isfinite(*seconds) && *seconds >= 0 ? NULL
                                                                        : "a number of seconds";
}

static const char *parse_timeout(ct_options *options, const char *value)
{
    options->has_timeout = true;
    return parse_seconds(value, &options->timeout);
}

static const char *parse_shrink(ct_options *options, const char *value)
{
    return parse_seconds(value, &options->shrink);
}

/* The position of a word in a list that ends in NULL, or -1. */
static int find_word(const char *value, const char *const *words)
{
    for (int i = 0; words[i]; ++i)
        if (!strcmp(value, words[i]))
            return i;
    return -1;
}

static const char *parse_fence(ct_options *options, const char *value)
{
    (void)options;
    int found = find_word(value, (const char *[]){"end", "start", NULL});
    ct_run_settings.fence = found ? CT_FENCE_START : CT_FENCE_END;
    return found < 0 ? "end or start" : NULL;
}

static const char *parse_schedule(ct_options *options, const char *value)
{
    (void)options;
    int found = find_word(value, (const char *[]){"mixed", "forward", "reverse", "seeded", NULL});
    if (found < 0)
        return "mixed, forward, reverse or seeded";
    ct_run_settings.schedule = (ct_schedule)found;
    return NULL;
}

static const char *parse_sanitizer(ct_options *options, const char *value)
{
    int found = find_word(value, (const char *[]){"initcheck", "memcheck", "racecheck", "synccheck",
                                                  "address", NULL});
    options->sanitizer = value;
    ct_run_settings.buffers = found ? CT_BUFFERS_EXACT : CT_BUFFERS_UNWRITTEN;
    return found < 0 ? "memcheck, racecheck, synccheck, initcheck or address" : NULL;
}

static const char *parse_memory_limit(ct_options *options, const char *value)
{
    (void)options;
    static const char units[] = "KMG";
    char digits[24];
    size_t length = strlen(value);
    const char *unit = length ? strchr(units, toupper((unsigned char)value[length - 1])) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    snprintf(digits, sizeof digits, "%.*s", (int)length - (unit != NULL), value);
    uint64_t count;
    if (length >= sizeof digits || !ct_parse_unsigned(digits, 1, SIZE_MAX >> shift, &count))
        return "a number of bytes, with or without K, M or G";
    ct_run_settings.memory_limit = count << shift;
    return NULL;
}

static const char *parse_dump(ct_options *options, const char *value)
{
    (void)options;
    size_t size = sizeof ct_run_settings.dump_directory;
    snprintf(ct_run_settings.dump_directory, size, "%s", value);
    return *value && strlen(value) < size ? NULL : "a directory's path, under 4096 bytes";
}

static const char *parse_at(ct_options *options, const char *value)
{
    for (char *end;; value = end + 1) {
        if (options->pins.count == CT_MAX_LOOPS)
            return "at most 8 loops";
        ct_loop_value *pin = &options->pins.values[options->pins.count++];
        size_t length = strcspn(value, "=,");
        if (!length || length >= sizeof pin->name || value[length] != '=')
            break;
        memcpy(pin->name, value, length);
        errno = 0;
        pin->value = strtoll(value + length + 1, &end, 10);
        if (errno || end == value + length + 1 || (*end && *end != ','))
            break;
        if (!*end)
            return NULL;
    }
    return "loops and whole numbers, as in seed=3,n=100";
}

typedef struct {
    const char *name, *letter;
    /* A flag has one of these three. */
    bool *is_given;
    value_parser *parse;
    const char **report;
    bool is_replayed;
} flag;

typedef struct {
    char **words;
    int next, count;
} arguments;

/* Whether a word is this flag. A value that is part of the word goes to `value`. */
static bool matches(const flag *option, const char *word, const char **value)
{
    size_t length = strlen(option->name);
    if (!strncmp(word, option->name, length) && (!word[length] || word[length] == '=')) {
        *value = word[length] ? word + length + 1 : NULL;
        return true;
    }
    if (!option->letter || strncmp(word, option->letter, 2) != 0 || (word[2] && !option->parse))
        return false;
    *value = word[2] ? word + 2 : NULL;
    return true;
}

static void apply(ct_options *options, const flag *option, const char *value, arguments *line,
                  ct_text *error)
{
    const char *next = line->next < line->count ? line->words[line->next] : NULL;
    bool next_is_value = next && (next[0] != '-' || !next[1]);
    if (!value && next && (option->parse || (option->report && next_is_value)))
        value = line->words[line->next++];

    const char *expected = NULL;
    if (option->is_given) {
        *option->is_given = true;
        expected = value ? "no value" : NULL;
    } else if (option->report) {
        *option->report = value ? value : "-";
        expected = **option->report ? NULL : "a file";
    } else if (value) {
        expected = option->parse(options, value);
    } else {
        ct_text_printf(error, "%s needs a value", option->name);
    }
    if (expected)
        ct_text_printf(error, "%s takes %s, not '%.200s'", option->name, expected, value);
    if (option->is_replayed)
        ct_replay_add_flag(&options->replayed, option->name, value);
}

static void parse_next(ct_options *options, arguments *line, ct_text *error)
{
    const flag flags[] = {
        {.name = "--at", .parse = parse_at},
        {.name = "--device", .parse = parse_device, .is_replayed = true},
        {.name = "--dump", .parse = parse_dump},
        {.name = "--fail-fast", .letter = "-f", .is_given = &options->fail_fast},
        {.name = "--fence", .parse = parse_fence, .is_replayed = true},
        {.name = "--filter", .parse = parse_filter},
        {.name = "--harness", .is_given = &options->harness},
        {.name = "--help", .letter = "-h", .is_given = &options->help},
        {.name = "--isolate", .is_given = &options->isolate, .is_replayed = true},
        {.name = "--jobs", .letter = "-j", .parse = parse_jobs},
        {.name = "--json", .report = &options->reports[CT_FORMAT_JSON]},
        {.name = "--list", .letter = "-l", .is_given = &options->list},
        {.name = "--memory-limit", .parse = parse_memory_limit, .is_replayed = true},
        {.name = "--no-fork", .is_given = &options->no_fork},
        {.name = "--quiet", .letter = "-q", .is_given = &options->quiet},
        {.name = "--repeat", .parse = parse_repeat, .is_replayed = true},
        {.name = "--rerun-failed", .parse = parse_rerun_failed},
        {.name = "--sanitizer", .parse = parse_sanitizer, .is_replayed = true},
        {.name = "--schedule", .parse = parse_schedule, .is_replayed = true},
        {.name = "--seed", .parse = parse_seed},
        {.name = "--seeds", .parse = parse_seeds, .is_replayed = true},
        {.name = "--shard", .parse = ct_parse_shard},
        {.name = "--shrink", .parse = parse_shrink},
        {.name = "--tag", .parse = parse_tag},
        {.name = "--tap", .report = &options->reports[CT_FORMAT_TAP]},
        {.name = "--timeout", .parse = parse_timeout, .is_replayed = true},
        {.name = "--verbose", .is_given = &options->verbose},
        {.name = "--version", .letter = "-v", .is_given = &options->version},
        {.name = "--xml", .report = &options->reports[CT_FORMAT_XML]},
    };
    const char *word = line->words[line->next++], *value;
    for (size_t i = 0; i < sizeof flags / sizeof flags[0]; ++i) {
        if (matches(&flags[i], word, &value)) {
            apply(options, &flags[i], value, line, error);
            return;
        }
    }
    ct_text_printf(error, "unknown flag '%.200s'; --help lists the flags", word);
}

static const char *find_conflict(const ct_options *options)
{
    if (options->isolate && options->no_fork)
        return "--isolate and --no-fork exclude each other";
    if (options->no_fork && options->jobs > 1)
        return "--no-fork runs one case at a time, so it takes no --jobs";
    for (int i = 0; i < CT_FORMAT_COUNT; ++i) {
        const char *path = options->reports[i];
        if (path && options->harness && !strcmp(path, "-"))
            return "--harness writes to standard output, so each other report needs a file";
        for (int j = 0; path && j < i; ++j)
            if (options->reports[j] && !strcmp(path, options->reports[j]))
                return "each report needs a file of its own";
    }
    return NULL;
}

bool ct_options_parse(ct_options *options, int argc, char **argv, ct_text *error)
{
    *options = (ct_options){.executable = argv[0], .device = -1, .shrink = DEFAULT_SHRINK};
    if (ct_asan_init)
        ct_run_settings.buffers = CT_BUFFERS_EXACT;
    arguments line = {argv, 1, argc};
    while (line.next < line.count && !error->length)
        parse_next(options, &line, error);
    if (!options->has_timeout)
        options->timeout = options->sanitizer ? SANITIZER_TIMEOUT : DEFAULT_TIMEOUT;
    const char *conflict = find_conflict(options);
    if (conflict && !error->length)
        ct_text_printf(error, "%s", conflict);
    return !error->length;
}

void ct_options_free(ct_options *options)
{
    ct_text_free(&options->filters);
    ct_text_free(&options->tags);
    ct_text_free(&options->replayed);
}
