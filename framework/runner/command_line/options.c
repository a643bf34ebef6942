#include "runner/command_line/options.h"

#include "backends/backend.h"
#include "runner/command_line/flags.h"
#include "runner/command_line/replay.h"
#include "runner/records/record.h"
#include "runner/records/sanitizers.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TIMEOUT = 60, SANITIZER_TIMEOUT = 3600, DEFAULT_SHRINK = 2 };

typedef struct {
    const char *const *words;
    int next, count;
} arguments;

/* Whether a word is this flag. A value that is part of the word goes to `value`. */
static bool matches(const ct_flag *option, const char *word, const char **value)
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

/* Reads one flag and its value, which is NULL if it has none. Gives NULL for an unknown flag. */
static const ct_flag *read_flag(arguments *line, const char **value, ct_text *error)
{
    const char *word = line->words[line->next++];
    const ct_flag *flag = ct_flags;
    while (flag->name && !matches(flag, word, value))
        ++flag;
    if (!flag->name) {
        ct_text_printf(error, "unknown flag '%.200s'; --help lists the flags", word);
        return NULL;
    }
    const char *next = line->next < line->count ? line->words[line->next] : NULL;
    if (!*value && next && flag->value && (flag->parse || next[0] != '-' || !next[1]))
        *value = line->words[line->next++];
    return flag;
}

static void apply(ct_options *options, const ct_flag *flag, const char *value, ct_text *error)
{
    void *member = (char *)options + flag->member;
    const char *expected = NULL;
    if (!flag->value) {
        *(bool *)member = true;
        expected = value ? "no value" : NULL;
    } else if (!flag->parse) {
        *(const char **)member = value ? value : "-";
        expected = value && !*value ? "a file" : NULL;
    } else if (value) {
        expected = flag->parse(options, value);
    } else {
        ct_text_printf(error, "%s needs a value: %s", flag->name, flag->value);
    }
    if (expected)
        ct_text_printf(error, "%s takes %s, not '%.200s'", flag->name, expected, value);
    if (flag->is_replayed)
        ct_replay_add_flag(&options->replayed, flag->name, value);
}

/* A set of flags has this bit for each. */
static uint64_t bit_of(const ct_flag *flag)
{
    return UINT64_C(1) << (flag - ct_flags);
}

static bool is_recorded(const ct_flag *flag)
{
    return flag->is_replayed || !strcmp(flag->name, "--at") || !strcmp(flag->name, "--section");
}

/* Applies the earlier run's flags, except those that the command line gives itself. */
static void inherit_flags(ct_options *options, uint64_t given, ct_text *error)
{
    const ct_earlier_run *earlier = &options->earlier;
    ct_text *all = &options->earlier_words;
    ct_replay_split(all,
                    ct_text_string(earlier->has_flags ? &earlier->flags : &earlier->first_replay));
    const char **words = ct_reallocate(NULL, all->length * sizeof *words);
    /* A replay command starts with the executable, and its --at is for one case only. */
    arguments line = {words, !earlier->has_flags, 0};
    for (const char *word = NULL; (word = ct_next_string(all, word));)
        words[line.count++] = word;
    ct_text refusal = {0};
    while (line.next < line.count && !refusal.length) {
        const char *value;
        const ct_flag *flag = read_flag(&line, &value, &refusal);
        if (flag && !(given & bit_of(flag)) &&
            (earlier->has_flags ? is_recorded(flag) : flag->is_replayed) &&
            !(options->no_fork && !strcmp(flag->name, "--isolate")))
            apply(options, flag, value, &refusal);
    }
    if (refusal.length)
        ct_text_printf(error, "%s: %s", options->rerun_failed, refusal.data);
    ct_text_free(&refusal);
    free(words);
}

static void record_flags(ct_options *options)
{
    ct_text flags = {0}, pins = {0};
    ct_text_append(&flags, options->replayed.data, options->replayed.length);
    ct_describe_iteration(&pins, &options->pins, ",");
    if (pins.length)
        ct_replay_add_flag(&flags, "--at", pins.data);
    if (options->pins.section[0])
        ct_replay_add_flag(&flags, "--section", options->pins.section);
    ct_text_printf(&options->recorded, "%s", flags.data + (flags.length != 0));
    ct_text_free(&flags);
    ct_text_free(&pins);
}

static void prepare_rerun(ct_options *options, uint64_t given, ct_text *error)
{
    if (!ct_read_earlier_run(options->rerun_failed, &options->earlier, error))
        return;
    if (!options->has_seed)
        ct_run_settings.seed = options->earlier.seed;
    const bool has_own_flags =
        options->replayed.length || options->pins.count || options->pins.section[0];
    inherit_flags(options, given, error);
    record_flags(options);
    options->repeats_earlier = ct_run_settings.seed == options->earlier.seed &&
                               (!has_own_flags || !strcmp(options->recorded.data,
                                                          ct_text_string(&options->earlier.flags)));
}

/* suites/meson.build and cuterion_add_suite set these. A ? stands for tags that they cannot see. */
static void learn_of_project(ct_options *options)
{
    const char *tags = getenv("CUTERION_PROJECT_TAGS"), *tests = getenv("CUTERION_PROJECT_TESTS");
    options->project_tags = tags && !strchr(tags, '?') ? tags : NULL;
    options->is_only_test = tests && !strcmp(tests, "1");
}

static const char *find_conflict(const ct_options *options)
{
    if (options->isolate && options->no_fork)
        return "--isolate and --no-fork exclude each other";
    if (options->strict && options->allow_skips)
        return "--strict and --allow-skips exclude each other";
    if (options->no_fork && options->jobs > 1)
        return "--no-fork runs one case at a time, so it takes no --jobs";
    if (options->bench && strcmp(ct_backend_name(), "cuda") != 0)
        return "--bench times kernels on a GPU, so it needs the cuda backend";
    if (options->bench && (options->jobs > 1 || options->sanitizer))
        return "--bench needs each GPU to itself, so it takes no --jobs and no --sanitizer";
    if (ct_run_settings.architecture[0] && strcmp(ct_backend_name(), "sim") != 0)
        return "--arch chooses the simulated GPU, so it needs the sim backend";
    bool covers = ct_run_settings.coverage_path[0];
    if ((covers || options->coverage_libraries) && strcmp(ct_backend_name(), "sim") != 0)
        return "--coverage and --coverage-libraries need the sim backend";
    const bool inspects = options->traffic || ct_run_settings.trace.block.axis_count;
    if (inspects && strcmp(ct_backend_name(), "sim") != 0)
        return "--trace and --traffic need the sim backend";
    if (options->coverage_libraries && !covers)
        return "--coverage-libraries goes with --coverage FILE";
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
    ct_replay_choose_command(&options->command, argv[0]);
    if (ct_asan_init)
        ct_run_settings.buffers = CT_BUFFERS_EXACT;
    arguments line = {(const char *const *)argv, 1, argc};
    uint64_t given = 0;
    while (line.next < line.count && !error->length) {
        const char *value;
        const ct_flag *flag = read_flag(&line, &value, error);
        if (flag) {
            apply(options, flag, value, error);
            given |= bit_of(flag);
        }
    }
    if (options->rerun_failed && !error->length)
        prepare_rerun(options, given, error);
    else
        record_flags(options);
    if (options->mutate) {
        options->mutant_shard_index = options->shard_index;
        options->mutant_shard_count = options->shard_count;
        options->shard_index = options->shard_count = 0;
    }
    if (options->harness)
        learn_of_project(options);
    ct_run_settings.bench = options->bench;
    ct_run_settings.counts_traffic = options->traffic;
    ct_run_settings.no_fork = options->no_fork;
    ct_run_settings.covers_libraries = options->coverage_libraries;
    if (!options->has_timeout)
        options->timeout = options->sanitizer ? SANITIZER_TIMEOUT : DEFAULT_TIMEOUT;
    const char *conflict = find_conflict(options);
    if (conflict && !error->length)
        ct_text_printf(error, "%s", conflict);
    return !error->length;
}

void ct_options_free(ct_options *options)
{
    ct_text_free(&options->command);
    ct_text_free(&options->filters);
    ct_text_free(&options->tags);
    ct_text_free(&options->replayed);
    ct_text_free(&options->recorded);
    ct_text_free(&options->earlier_words);
    ct_earlier_run_free(&options->earlier);
}
