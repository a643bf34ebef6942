/* Damaged PTX is an error with a line, or else a module that decodes: never a crash.
 *
 *     sim-parser FILE.ptx ROUNDS
 */
#include "sim/device/device.h"
#include "support/hash.h"

#include <stdlib.h>

static uint64_t draws;

static size_t draw(size_t bound)
{
    return ct_hash(1, ++draws) % bound;
}

static void damage(char *text, size_t *length)
{
    static const char *const pieces[] = {
        "{",   "}", "(",   ")",    "[", "]", ";", ",",    "\"",      "/*",   "%r1",        "%rd1",
        "%p1", "@", ".v4", ".b64", "<", "-", "|", "0f7F", "\n.reg ", "\xff", "99999999999"};
    const size_t at = draw(*length), other = draw(*length), rest = *length - at;
    const size_t span = 1 + draw(rest < 40 ? rest : 40);
    const char *piece = pieces[draw(sizeof pieces / sizeof *pieces)];
    switch (draw(8)) {
    case 0:
        *length = at + 1;
        break;
    case 1:
        text[at] = (char)draw(256);
        break;
    case 2:
    case 3:
        memset(text + at, ' ', span);
        break;
    case 4:
    case 5:
        memmove(text + at, text + other, span < *length - other ? span : *length - other);
        break;
    default:
        memcpy(text + at, piece, strnlen(piece, rest));
    }
}

static ct_sim_problem read_all_of(const char *text, size_t length)
{
    ct_sim_problem problem = {0};
    ct_sim_module *module = ct_sim_load(text, length, &problem);
    for (size_t index = 0; module && !problem.status && index < module->functions.count; ++index) {
        const ct_sim_word word = module->functions.items[index].name;
        char *name = strndup(word.text, word.length);
        ct_sim_find_kernel(module, name, &problem);
        free(name);
    }
    if (module)
        ct_sim_unload(module);
    return problem;
}

int main(int count, char **words)
{
    static char whole[1 << 22];
    FILE *file = count > 2 ? fopen(words[1], "r") : NULL;
    const size_t size = file ? fread(whole, 1, sizeof whole, file) : 0;
    if (!size || fclose(file) || read_all_of(whole, size).status)
        return 2;
    const long rounds = strtol(words[2], NULL, 10);
    long refused = 0;
    for (long round = 0; round < rounds; ++round) {
        size_t length = size;
        char *text = memcpy(ct_reallocate(NULL, size), whole, size);
        for (size_t times = 1 + draw(3); times; --times)
            damage(text, &length);
        /* The text ends with its allocation, so that ASan sees a read past it. */
        text = ct_reallocate(text, length);
        const ct_sim_problem problem = read_all_of(text, length);
        free(text);
        refused += problem.status != CT_SIM_FINE;
        if (problem.status == CT_SIM_BAD_PTX && !strstr(problem.text, "line ")) {
            printf("round %ld names no line: %s\n", round, problem.text);
            return 1;
        }
    }
    printf("%ld of %ld were refused\n", refused, rounds);
    return refused < rounds / 2;
}
