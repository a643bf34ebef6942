#include "runner/command_line/flags.h"

#include "runner/command_line/shard.h"
#include "support/hash.h"
#include "support/number.h"
#include "support/settings.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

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

/* A whole number, a real one or a word. */
static bool parse_loop_value(ct_loop_value *pin, const char *value, size_t length)
{
    char text[sizeof pin->word], *end;
    if (!length || length >= sizeof text)
        return false;
    snprintf(text, sizeof text, "%.*s", (int)length, value);
    errno = 0;
    pin->value = strtoll(text, &end, 10);
    if (!*end)
        return !errno;
    memcpy(pin->word, text, length);
    (void)strtod(text, &end);
    return !*end || isalpha((unsigned char)text[0]);
}

static const char *parse_section(ct_options *options, const char *value)
{
    const size_t size = sizeof options->pins.section;
    snprintf(options->pins.section, size, "%s", value);
    return *value && strlen(value) < size ? NULL : "a section's name, or outer.inner";
}

static const char *parse_at(ct_options *options, const char *value)
{
    for (;; ++value) {
        if (options->pins.count == CT_MAX_LOOPS)
            return "at most 8 loops";
        ct_loop_value *pin = &options->pins.values[options->pins.count++];
        size_t length = strcspn(value, "=,");
        if (!length || length >= sizeof pin->name || value[length] != '=')
            break;
        memcpy(pin->name, value, length);
        value += length + 1;
        length = strcspn(value, ",");
        if (!parse_loop_value(pin, value, length))
            break;
        value += length;
        if (!*value)
            return NULL;
    }
    return "loops and their values, as in seed=3,layout=padded,n=100";
}

static const char *parse_no_check(ct_options *options, const char *value)
{
    (void)options;
    static const char *const checks[] = {"races",   "bounds", "undefined", "sync",
                                         "streams", "all",    NULL};
    char *unchecked = ct_run_settings.unchecked;
    for (;; ++value) {
        char name[16];
        size_t length = strcspn(value, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, value);
        if (find_word(name, checks) < 0)
            return "races, bounds, undefined, sync, streams or all, with commas between";
        /* No name is part of another, and all six fit. */
        size_t used = strlen(unchecked);
        if (!strstr(unchecked, name))
            snprintf(unchecked + used, sizeof ct_run_settings.unchecked - used, "%s%s",
                     used ? "," : "", name);
        value += length;
        if (!*value)
            return NULL;
    }
}

static const char *parse_check(ct_options *options, const char *value)
{
    (void)options;
    ct_run_settings.reports_same_value = true;
    return strcmp(value, "same-value") ? "same-value" : NULL;
}

static const char *parse_arch(ct_options *options, const char *value)
{
    (void)options;
    snprintf(ct_run_settings.architecture, sizeof ct_run_settings.architecture, "%s", value);
    return find_word(value, (const char *[]){"80", "86", "87", "89", "90", "90a", NULL}) < 0
               ? "80, 86, 87, 89, 90 or 90a"
               : NULL;
}

/* The path is made absolute because a case may change the working directory. */
static const char *parse_coverage(ct_options *options, const char *value)
{
    (void)options;
    char folder[PATH_MAX] = "";
    if (*value != '/' && !getcwd(folder, sizeof folder))
        return "an absolute path, as the working directory has none";
    size_t size = sizeof ct_run_settings.coverage_path;
    int length =
        snprintf(ct_run_settings.coverage_path, size, "%s%s%s", folder, *folder ? "/" : "", value);
    return *value && strcmp(value, "-") != 0 && (size_t)length < size
               ? NULL
               : "a file's path, under 4096 bytes";
}

static const char *parse_trace(ct_options *options, const char *value)
{
    (void)options;
    return ct_parse_trace_choice(value, &ct_run_settings.trace);
}

#define MEMBER(name) .member = offsetof(ct_options, name)

const ct_flag ct_flags[] = {
    {"--filter", "PATTERN",
     "a case's name, a glob on names, suite/test, or axis values in any order: "
     "'scan/sum,T=int*,block=32'; repeat it for more cases",
     .heading = "Choosing cases", .parse = parse_filter},
    {"--tag", "EXPRESSION",
     "tags with and, or, not and parentheses, or '[scan][block]'; repeat it for fewer cases",
     .parse = parse_tag},
    {"--rerun-failed", "FILE", "the cases that failed in a --json result, with its seed and flags",
     .parse = parse_rerun_failed},
    {"--shard", "I/N|auto", "part I of N, from 0; auto asks Slurm", .parse = ct_parse_shard},
    {"--at", "LOOP=VALUE,...", "one iteration of these run-time loops", .parse = parse_at},
    {"--section", "NAME", "only this CT_SECTION; outer.inner for a nested one",
     .parse = parse_section},
    {"--list", NULL, "print the chosen cases and run nothing", .letter = "-l", MEMBER(list)},
    {"--seed", "N|random", "the seed of all random data (1)", .heading = "Data and checks",
     .parse = parse_seed},
    {"--seeds", "N", "the count of every CT_FOR_SEEDS", .parse = parse_seeds, .is_replayed = true},
    {"--repeat", "N", "run each launch N times and report results that differ",
     .parse = parse_repeat, .is_replayed = true},
    {"--fence", "end|start", "put that side of each buffer against an unmapped page",
     .parse = parse_fence, .is_replayed = true},
    {"--schedule", "ORDER",
     "the order of threads where there is no GPU: mixed (the default), forward, reverse or "
     "seeded",
     .parse = parse_schedule, .is_replayed = true},
    {"--sanitizer", "TOOL",
     "prepare buffers for memcheck, racecheck, synccheck, initcheck or address; it does not "
     "start the tool",
     .parse = parse_sanitizer, .is_replayed = true},
    {"--no-check", "LIST",
     "turn off the sim backend's checks: races, bounds, undefined, sync, streams or all, with "
     "commas between",
     .parse = parse_no_check, .is_replayed = true},
    {"--check", "same-value", "on sim, report two writes of one value as a race too",
     .parse = parse_check, .is_replayed = true},
    {"--memory-limit", "SIZE", "skip cases whose buffers need more bytes; takes K, M and G",
     .parse = parse_memory_limit, .is_replayed = true},
    {"--dump", "DIR", "save a failed check's arrays as .npy files", .parse = parse_dump},
    {"--shrink", "SECONDS", "time to look for smaller failing sizes (2; 0 for none)",
     .parse = parse_shrink},
    {"--allow-skips", NULL,
     "skip a case that needs an instruction, a call or more memory than there is here, and do not "
     "fail it",
     MEMBER(allow_skips), .is_replayed = true},
    {"--strict", NULL,
     "fail cases of CUDA C++ on the host backend, and under --harness a run in which no case ran",
     MEMBER(strict), .is_replayed = true},
    {"--jobs", "N", "executors (one for each GPU, or for each core with none)",
     .heading = "Running", .letter = "-j", .parse = parse_jobs},
    {"--device", "N", "use only this GPU", .parse = parse_device, .is_replayed = true},
    {"--arch", "80|90|90a",
     "the GPU that the sim backend stands for; it does not recompile kernels", .parse = parse_arch,
     .is_replayed = true},
    {"--timeout", "SECONDS",
     "for a case with no limit of its own (60, or 3600 with --sanitizer; 0 for none)",
     .parse = parse_timeout, .is_replayed = true},
    {"--fail-fast", NULL, "start no case after a failure", .letter = "-f", MEMBER(fail_fast)},
    {"--isolate", NULL, "run each case in Criterion's sandbox, a new process", MEMBER(isolate),
     .is_replayed = true},
    {"--no-fork", NULL, "run cases in this process, with no time limit, for debuggers",
     MEMBER(no_fork)},
    {"--json", "[=FILE]", "the result that --rerun-failed and the HTML report read",
     .heading = "Reports (with no FILE, or -, on standard output)",
     MEMBER(reports[CT_FORMAT_JSON])},
    {"--xml", "[=FILE]", "JUnit XML", MEMBER(reports[CT_FORMAT_XML])},
    {"--tap", "[=FILE]", "TAP", MEMBER(reports[CT_FORMAT_TAP])},
    {"--harness", NULL,
     "for Meson and CTest: TAP on standard output, and choosing no case is a skip",
     MEMBER(harness)},
    {"--verbose", NULL, "every case, with its notes and output", MEMBER(verbose)},
    {"--quiet", NULL, "print nothing if the run succeeds", .letter = "-q", MEMBER(quiet)},
    {"--version", NULL, "versions and backend", .letter = "-v", MEMBER(version)},
    {"--help", NULL, "this text", .letter = "-h", MEMBER(help)},
    {"--bench", NULL, "time each launch of the cases that pass", .heading = "Timing (on a GPU)",
     MEMBER(bench), .is_replayed = true},
    {"--trace", "block=B,thread=T",
     "print that thread's steps; B and T may be X:Y:Z, and ,launch=N or ,from=STEP may follow",
     .heading = "Inspecting kernels (on the sim backend)", .parse = parse_trace},
    {"--traffic", NULL, "print each line's memory traffic, and each kernel's registers and spills",
     MEMBER(traffic)},
    {"--coverage", "FILE", "write the kernels' line and branch counts in lcov's format",
     .heading = "Coverage (on the sim backend)", .parse = parse_coverage},
    {"--coverage-libraries", NULL, "count library headers too, such as CUB",
     MEMBER(coverage_libraries)},
    {"--mutate", "[=PLACE,95%]",
     "show the faults in the kernels that the cases would miss; PLACE is FILE, FILE:LINE, a kind "
     "or one mutant, and the run fails under the percentage",
     .heading = "Mutation (on the sim backend)", MEMBER(mutate)},
    {"--mutation-report", "PATH", "write the mutants in Stryker's schema, to a file or in a folder",
     MEMBER(mutation_report)},
    {0},
};

_Static_assert(sizeof ct_flags / sizeof ct_flags[0] <= 64,
               "options.c keeps a set of flags in 64 bits");
