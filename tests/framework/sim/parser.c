/* Damaged PTX is an error with a line, or else a module that decodes: never a crash or a hang.
 *
 *     sim-parser FILE.ptx ROUNDS [SEED]
 *
 * The file is damaged ROUNDS times. The trials, which between them have every instruction that the
 * simulator knows, are each damaged once for every ROUNDS_A_TRIAL of those. */
#include "instructions/trial.h"

#include "sim/device/device.h"
#include "support/hash.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROUNDS_A_TRIAL = 200, MOST_SECONDS_A_ROUND = 60, COMPUTING_TRIALS_APART = 8 };

typedef struct {
    uint64_t seed, draws;
    long rounds, trials_seen, tried, refused, unclear;
} fuzzer;

static size_t below(fuzzer *self, size_t bound)
{
    return ct_hash(self->seed, ++self->draws) % bound;
}

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || letter == '%';
}

/* A name, a number or a modifier; or else one letter. */
static ct_sim_word word_at(const ct_text *text, size_t at)
{
    size_t end = at + 1;
    if (is_in_word(text->data[at])) {
        while (at && is_in_word(text->data[at - 1]))
            --at;
        at -= at && text->data[at - 1] == '.';
        while (end < text->length && is_in_word(text->data[end]))
            ++end;
    }
    return (ct_sim_word){text->data + at, end - at};
}

/* With its semicolon. */
static ct_sim_word statement_at(const ct_text *text, size_t at)
{
    size_t end = at;
    while (at && text->data[at - 1] != ';')
        --at;
    while (end < text->length && text->data[end++] != ';') {
    }
    return (ct_sim_word){text->data + at, end - at};
}

/* Mostly one that starts alike, so that the text still reads, and the decoder gets to see it. */
static ct_sim_word word_like(fuzzer *self, const ct_text *text, ct_sim_word word)
{
    ct_sim_word other = word;
    for (int tries = 0; tries < 20; ++tries) {
        other = word_at(text, below(self, text->length));
        if (*other.text == *word.text ||
            (isalpha((unsigned char)*other.text) && isalpha((unsigned char)*word.text)))
            break;
    }
    return other;
}

static ct_sim_word piece(fuzzer *self)
{
    static const char *const pieces[] = {"{",
                                         "}",
                                         "(",
                                         ")",
                                         "[",
                                         "]",
                                         ";",
                                         ",",
                                         ":",
                                         "\"",
                                         "/*",
                                         "//",
                                         "@",
                                         "!",
                                         "<",
                                         "-",
                                         "+",
                                         "|",
                                         "=",
                                         "_",
                                         "\xff",
                                         ".v4",
                                         ".b8",
                                         ".b64",
                                         ".b128",
                                         ".pred",
                                         ".x",
                                         ".shared",
                                         ".local",
                                         ".param",
                                         ".global",
                                         ".reg",
                                         ".extern",
                                         ".align 0",
                                         ".align 3",
                                         "[]",
                                         "[0]",
                                         "<0>",
                                         "()",
                                         ", 0",
                                         ", {0, 0}",
                                         "%SP",
                                         "%tid",
                                         "%clock64",
                                         "%reserved_smem_offset_1",
                                         "0",
                                         "-1",
                                         "256",
                                         "65536",
                                         "1000000",
                                         "0f7F",
                                         "99999999999",
                                         "0x8000000000000000",
                                         " call ",
                                         " bra ",
                                         " brx.idx ",
                                         " ret; ",
                                         "\n.loc 1 0 0\n",
                                         "\n.loc 9 1 1, function_name x, inlined_at 9 1 1\n"};
    return ct_sim_word_of(pieces[below(self, sizeof pieces / sizeof *pieces)]);
}

static void damage(fuzzer *self, ct_text *text, size_t first)
{
    const size_t at = first < text->length ? first + below(self, text->length - first) : 0;
    ct_sim_word old = word_at(text, at), new = {"", 0};
    const char noise = (char)below(self, 256);
    switch (below(self, 16)) {
    case 0:
        old = (ct_sim_word){text->data + at + 1, text->length - at - 1};
        break;
    case 1:
        old = (ct_sim_word){text->data + at, 1};
        new = (ct_sim_word){&noise, 1};
        break;
    case 2:
    case 3:
        break;
    case 4:
        old = statement_at(text, at);
        break;
    case 5:
    case 6:
        old = (ct_sim_word){statement_at(text, at).text, 0};
        new = statement_at(text, below(self, text->length));
        break;
    case 7:
    case 8:
        old = (ct_sim_word){old.text + old.length, 0};
        new = piece(self);
        break;
    case 9:
    case 10:
    case 11:
        new = piece(self);
        break;
    default:
        new = word_like(self, text, old);
    }
    const size_t start = (size_t)(old.text - text->data), end = start + old.length;
    ct_text damaged = {0};
    ct_text_append(&damaged, text->data, start);
    ct_text_append(&damaged, new.text, new.length);
    ct_text_append(&damaged, text->data + end, text->length - end);
    ct_text_free(text);
    *text = damaged;
}

static ct_sim_problem read_all_of(const ct_text *given)
{
    /* The text ends with its allocation, so that ASan sees a read past it. */
    char *text = memcpy(ct_reallocate(NULL, given->length), given->data, given->length);
    ct_sim_problem problem = {0};
    alarm(MOST_SECONDS_A_ROUND);
    ct_sim_module *module = ct_sim_load(text, given->length, &problem);
    for (size_t index = 0; module && !problem.status && index < module->functions.count; ++index) {
        const ct_sim_word word = module->functions.items[index].name;
        char *name = strndup(word.text, word.length);
        ct_sim_find_kernel(module, name, &problem);
        free(name);
    }
    if (module)
        ct_sim_unload(module);
    alarm(0);
    free(text);
    return problem;
}

static bool names_a_line(const ct_sim_problem *problem, const ct_text *text)
{
    long line_count = 1;
    for (size_t at = 0; at < text->length; ++at)
        line_count += text->data[at] == '\n';
    const long line = strtol(problem->text + strlen("line "), NULL, 10);
    return strncmp(problem->text, "line ", strlen("line ")) == 0 && line >= 1 && line <= line_count;
}

/* Nothing before `first` is damaged. */
static void fuzz(fuzzer *self, const ct_text *whole, size_t first, long rounds)
{
    for (long round = 0; round < rounds; ++round) {
        ct_text text = {0};
        ct_text_append(&text, whole->data, whole->length);
        for (size_t times = 1 + below(self, 3); times && text.length > 1; --times)
            damage(self, &text, first);
        const ct_sim_problem problem = read_all_of(&text);
        self->tried += 1;
        self->refused += problem.status != CT_SIM_FINE;
        if (problem.status && !names_a_line(&problem, &text)) {
            printf("round %ld names no line of its text: %s\n", self->tried, problem.text);
            self->unclear += 1;
        }
        ct_text_free(&text);
    }
}

/* What is a trial's own comes at its end. */
static void fuzz_trial(trial *it, void *context)
{
    fuzzer *self = context;
    const size_t length = it->ptx.length;
    fuzz(self, &it->ptx, below(self, 4) ? length - length / 3 : 0, self->rounds / ROUNDS_A_TRIAL);
}

static void fuzz_some_trials(trial *it, void *context)
{
    fuzzer *self = context;
    if ((++self->trials_seen + self->seed) % COMPUTING_TRIALS_APART == 0)
        fuzz_trial(it, self);
}

int main(int count, char **words)
{
    static char bytes[1 << 22];
    FILE *file = count > 2 ? fopen(words[1], "r") : NULL;
    const ct_text whole = {.data = bytes, .length = file ? fread(bytes, 1, sizeof bytes, file) : 0};
    if (!whole.length || fclose(file) || read_all_of(&whole).status)
        return 2;
    fuzzer self = {.rounds = strtol(words[2], NULL, 10),
                   .seed = count > 3 ? strtoull(words[3], NULL, 10) : 1};
    fuzz(&self, &whole, 0, self.rounds);
    visit_computing_trials(fuzz_some_trials, &self);
    visit_memory_trials(fuzz_trial, &self);
    visit_thread_trials(fuzz_trial, &self);
    visit_layout_trials(fuzz_trial, &self);
    printf("%ld of %ld were refused\n", self.refused, self.tried);
    /* If nearly all or nearly none were, the damage would test little. */
    return self.unclear || self.refused < self.tried / 2 || self.refused > self.tried / 20 * 19;
}
