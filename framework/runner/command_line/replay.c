#include "runner/command_line/replay.h"

#include "runner/records/record.h"
#include "support/settings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,/:+"

static void append_word(ct_text *command, const char *word, const char *plain)
{
    if (*word && !word[strspn(word, plain)]) {
        ct_text_printf(command, "%s", word);
        return;
    }
    ct_text_printf(command, "'");
    for (; *word; ++word)
        ct_text_printf(command, *word == '\'' ? "'\\%c'" : "%c", *word);
    ct_text_printf(command, "'");
}

void ct_replay_add_flag(ct_text *command, const char *flag, const char *value)
{
    ct_text_printf(command, " %s%s", flag, value ? " " : "");
    if (value)
        append_word(command, value, PLAIN "=");
}

void ct_replay_split(ct_text *words, const char *command)
{
    while (*(command += strspn(command, " "))) {
        for (bool is_quoted = false; *command && (is_quoted || *command != ' '); ++command) {
            if (*command == '\'') {
                is_quoted = !is_quoted;
                continue;
            }
            command += !is_quoted && *command == '\\' && command[1];
            ct_text_append(words, command, 1);
        }
        ct_text_append(words, "", 1);
    }
}

void ct_replay_choose_command(ct_text *command, const char *executable)
{
    const char *given = getenv("CUTERION_COMMAND");
    /* A shell would take a first word with a bare = for an assignment. */
    if (given && *given)
        ct_text_printf(command, "%s", given);
    else
        append_word(command, executable, PLAIN);
    unsetenv("CUTERION_COMMAND");
}

void ct_replay_command(ct_text *command, const ct_options *options, const char *name,
                       const ct_iteration *iteration, ct_schedule schedule)
{
    ct_text_append(command, options->command.data, options->command.length);
    ct_replay_add_flag(command, "--filter", name);
    ct_text_printf(command, " --seed %" PRIu64, ct_run_settings.seed);
    ct_text pins = {0};
    ct_describe_iteration(&pins, iteration->count ? iteration : &options->pins, ",");
    if (pins.length)
        ct_replay_add_flag(command, "--at", pins.data);
    ct_text_free(&pins);
    const char *section = iteration->section[0] ? iteration->section : options->pins.section;
    if (*section)
        ct_replay_add_flag(command, "--section", section);
    ct_text_append(command, options->replayed.data, options->replayed.length);
    if (schedule != CT_SCHEDULE_MIXED)
        ct_replay_add_flag(command, "--schedule", ct_schedule_name(schedule));
}
