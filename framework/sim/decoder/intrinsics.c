/* Under -G, nvcc calls a function for each atomic, shuffle or failed assertion, where it would
 * inline one. Each such call gets a routine of its own, so that the checks can tell the calls
 * apart, name their lines, and see what becomes of their results. */
#include "sim/decoder/decoder.h"

enum { DEEPEST_CALL = 4, MOST_TOKENS = 600, MOST_ROUTINES = 4096 };

static bool is_of_note(ct_sim_word word)
{
    static const char *const words[] = {"atom",   "red",   "shfl", "vote",
                                        "match",  "redux", "bar",  "barrier",
                                        "membar", "fence", "trap", "__assertfail"};
    for (size_t index = 0; index < sizeof words / sizeof *words; ++index)
        if (ct_sim_is(word, words[index]))
            return true;
    return false;
}

/* A short function of a library's, with no variables, that does one of those or calls another. */
static bool is_intrinsic(ct_sim_decoder *decoder, const ct_sim_function *function, unsigned depth)
{
    if (!function || !function->has_body || function->is_kernel || depth == DEEPEST_CALL)
        return false;
    const ct_sim_key key = {.first = (uintptr_t)function, .second = depth};
    const uint64_t known = ct_sim_table_get(&decoder->intrinsics, key);
    if (known)
        return known - 1;
    ct_sim_lexer lexer = function->body;
    /* A fault in its text is reported when it is decoded. */
    lexer.problem = &(ct_sim_problem){0};
    bool does_one = false;
    int braces = 1;
    for (int count = 0; braces && count < MOST_TOKENS; ++count) {
        const bool is_name = lexer.token == CT_SIM_TOKEN_NAME;
        const ct_sim_word word = ct_sim_take(&lexer);
        braces += ct_sim_is(word, "{") - ct_sim_is(word, "}");
        if (ct_sim_is(word, ".shared") || ct_sim_is(word, ".local"))
            break;
        if (ct_sim_is(word, ".loc") &&
            !ct_sim_is_library(ct_sim_file_of(decoder, ct_sim_take_count(&lexer, UINT16_MAX))))
            break;
        if (is_name && !does_one)
            does_one =
                is_of_note(word) ||
                is_intrinsic(decoder, ct_sim_function_named(decoder->module, word), depth + 1);
    }
    *ct_sim_table_at(&decoder->intrinsics, key) = 1 + (does_one && !braces);
    return does_one && !braces;
}

uint32_t ct_sim_routine_for_call(ct_sim_decoder *decoder, const ct_sim_function *function)
{
    ct_sim_kernel *kernel = decoder->kernel;
    unsigned depth = 0;
    for (size_t at = decoder->routine; kernel->routines.items[at].call; ++depth)
        at = kernel->routines.items[at].caller;
    if (kernel->routines.count >= MOST_ROUTINES || !is_intrinsic(decoder, function, depth))
        return ct_sim_add_routine(decoder, function);
    const uint32_t number = ct_sim_new_routine(decoder, function);
    kernel->routines.items[number].call = ct_sim_current_place(decoder);
    kernel->routines.items[number].caller = (uint32_t)decoder->routine;
    return number;
}
