#include "sim/runtime/resources.h"

#include "sim/ptxas.h"
#include "sim/runtime/call.h"
#include "sim/runtime/gpu.h"

#include <ctype.h>

/* Without what linking adds to a name that two units have. */
static ct_sim_word name_of(const ct_sim_function *function)
{
    const ct_sim_word name = function->name;
    const char *added = memmem(name.text, name.length, "$unit", strlen("$unit"));
    return (ct_sim_word){name.text, added ? (size_t)(added - name.text) : name.length};
}

static const char *find(const char *at, const char *end, const char *word)
{
    const char *found = memmem(at, (size_t)(end - at), word, strlen(word));
    return found ? found : end;
}

static const char *end_of_line(const char *at, const char *end)
{
    const char *found = memchr(at, '\n', (size_t)(end - at));
    return found ? found : end;
}

static bool starts_with(const char *at, const char *end, const char *word)
{
    while (at < end && isblank((unsigned char)*at))
        ++at;
    return (size_t)(end - at) > strlen(word) && memcmp(at, word, strlen(word)) == 0;
}

/* Line information is most of the text and of the time to read it, and changes no figure. The
 * lines that stay keep their numbers. */
static void append_code(ct_text *text, const char *at, const char *end, bool is_debug)
{
    for (bool is_in_section = false; at < end;) {
        const char *stop = end_of_line(at, end);
        const size_t length = (size_t)(stop - at);
        is_in_section |= starts_with(at, stop, ".section");
        const bool is_place = (starts_with(at, stop, ".loc ") || starts_with(at, stop, ".loc\t")) &&
                              !memchr(at, ';', length);
        if (is_debug || !(is_in_section || is_place))
            ct_text_append(text, at, length);
        ct_text_append(text, "\n", stop < end);
        is_in_section = is_in_section && !memchr(at, '}', length);
        at = stop + (stop < end);
    }
}

/* Leaves out the bodies of the other kernels. Code for a debugger refers to all of them. */
static void append_one_kernel(ct_text *text, const ct_runtime_ptx *ptx, const ct_sim_module *module,
                              const ct_sim_function *wanted)
{
    const char *at = ptx->text, *end = at + ptx->length;
    for (size_t index = 0; !module->is_debug && index < module->functions.count; ++index) {
        const ct_sim_function *other = &module->functions.items[index];
        if (other == wanted || !other->is_kernel || !other->has_body || other->text.word.text < at)
            continue;
        ct_sim_problem unused = {0};
        ct_sim_lexer after = other->text;
        after.problem = &unused;
        ct_sim_skip_past(&after, '}');
        append_code(text, at, other->text.word.text, false);
        ct_text_printf(text, "ret; }\n");
        at = after.token == CT_SIM_TOKEN_END ? end : after.word.text;
    }
    append_code(text, at, end, module->is_debug);
}

/* A target with a letter, such as sm_90a, is for that one GPU. Any other is for later ones too. */
static void append_options(ct_text *options, const ct_runtime_ptx *ptx, const ct_sim_module *module,
                           const char *kind)
{
    const char *end = ptx->text + ptx->length, *at = find(ptx->text, end, "\n.target");
    at = find(at, end, "sm_");
    while (at < end && (*at == '_' || isalnum((unsigned char)*at)))
        ++at;
    const int gpu = ct_runtime_gpu()->architecture, own = module->architecture;
    if (at < end && isalpha((unsigned char)at[-1]))
        ct_text_printf(options, "-arch=%s_%d%c", kind, own, at[-1]);
    else
        ct_text_printf(options, "-arch=%s_%d", kind, own > gpu ? own : gpu);
}

/* Appends the source line that a line of PTX came from, or else that line itself. */
static void quote_line(ct_text *text, const ct_runtime_ptx *ptx, const ct_sim_module *module,
                       long number)
{
    const char *at = ptx->text, *end = at + ptx->length, *place = NULL;
    for (long line = 1; line < number && at < end; ++line) {
        place = starts_with(at, end, ".loc ") || starts_with(at, end, ".loc\t") ? at : place;
        at = end_of_line(at, end);
        at += at < end;
    }
    ct_sim_place source = {0};
    /* In the toolkit's wrapper of an instruction, the call is what the user wrote. */
    const char *stop = place ? end_of_line(place, end) : NULL;
    for (const char *word = ".loc"; place && (place = find(place, stop, word)) < stop;) {
        char *rest;
        const ct_sim_key file = {.first = strtoul(place + strlen(word), &rest, 10)};
        source.file = (const char *)(uintptr_t)ct_sim_table_get(&module->files, file);
        source.line = (int)strtol(rest, NULL, 10);
        place = source.file && ct_sim_is_library(source.file) ? rest : NULL;
        word = "inlined_at";
    }
    if (source.file)
        ct_sim_quote_place(text, &source);
    else
        ct_text_printf(text, "\n    line %ld of the PTX: %.*s", number,
                       (int)(end_of_line(at, end) - at), at);
}

static const char *remedy_for(const char *complaint)
{
    static const char *const remedies[][2] = {
        {"constant data", "Move some of it from __constant__ to __device__ memory."},
        {"shared data", "Make it dynamic, and raise the limit with cudaFuncSetAttribute."},
        {"requires .target", "Build for that architecture, or guard the code with __CUDA_ARCH__."}};
    for (size_t index = 0; index < sizeof remedies / sizeof *remedies; ++index)
        if (strstr(complaint, remedies[index][0]))
            return remedies[index][1];
    return "Mend what it names: no GPU can run this code.";
}

/* Tells of the first complaint. A kernel stands for the place of one that has no line. */
static void refuse(const ct_runtime_ptx *ptx, const ct_sim_module *module,
                   const ct_sim_kernel *kernel, char *answer, ct_sim_problem *problem)
{
    char *line = strsep(&answer, "\n");
    while (!strstr(line, "error   :") && !strstr(line, "fatal   :"))
        line = strsep(&answer, "\n");
    const char *number = strstr(line, ", line "), *complaint = strstr(line, "   :") + 5;
    ct_text place = {0};
    if (kernel)
        ct_sim_quote_place(&place, ct_runtime_place_of(kernel));
    else if (number)
        quote_line(&place, ptx, module, strtol(number + strlen(", line "), NULL, 10));
    ct_sim_fail(problem, CT_SIM_BAD_PTX, "ptxas refuses the device code: %s%s\n  %s", complaint,
                ct_text_string(&place), remedy_for(complaint));
    ct_text_free(&place);
}

const ct_sim_place *ct_runtime_place_of(const ct_sim_kernel *kernel)
{
    const ct_sim_place *place = kernel->code.items[kernel->routines.items[0].entry].site.place;
    while (place->caller)
        place = place->caller;
    return place;
}

/* With no kernel, it only reads the module. */
static bool ask(const ct_runtime_ptx *ptx, const ct_sim_module *module, const ct_sim_kernel *kernel,
                ct_text *answer, ct_sim_problem *problem)
{
    ct_text text = {0}, options = {0};
    append_options(&options, ptx, module, kernel ? "sm" : "compute");
    if (kernel) {
        const ct_sim_function *function =
            ct_sim_function_named(module, name_of(kernel->routines.items[0].function));
        append_one_kernel(&text, ptx, module, function);
        ct_text_printf(&options, " -v -e %.*s %.*s", (int)function->name.length,
                       function->name.text, (int)ptx->options.length,
                       ptx->options.length ? ptx->options.text : "");
    } else {
        /* A unit may name what another defines. */
        ct_text_printf(&options, " --compile-only");
        append_code(&text, ptx->text, ptx->text + ptx->length, module->is_debug);
    }
    const ct_sim_assembly outcome = ct_sim_ask_ptxas(&text, options.data, answer);
    if (outcome == CT_SIM_NO_ASSEMBLER)
        ct_sim_fail(problem, CT_SIM_LACKS,
                    "the simulator cannot run the assembler (%s); put the toolkit's bin on PATH",
                    answer->data);
    else if (outcome == CT_SIM_NOT_ASSEMBLED)
        refuse(ptx, module, kernel, answer->data, problem);
    ct_text_free(&text);
    ct_text_free(&options);
    return outcome == CT_SIM_ASSEMBLED;
}

/* Asks about each unit, or about the first that has the kernel. */
static bool ask_units(const ct_runtime_ptx *ptx, const ct_sim_module *module,
                      const ct_sim_kernel *kernel, ct_text *answer, ct_sim_problem *problem)
{
    if (!ptx->unit)
        return ask(ptx, module, kernel, answer, problem);
    for (const ct_runtime_ptx *unit = ptx->unit; unit && !problem->status && !answer->length;
         unit = unit->unit) {
        ct_sim_module own;
        ct_sim_read_module(&own, unit->text, unit->length, problem);
        const ct_sim_function *found =
            kernel ? ct_sim_function_named(&own, name_of(kernel->routines.items[0].function))
                   : NULL;
        if (!problem->status && (!kernel || (found && found->has_body)))
            ask(unit, &own, kernel, answer, problem);
        if (!kernel)
            ct_text_clear(answer);
        ct_sim_free_module(&own);
    }
    return !problem->status;
}

bool ct_runtime_check_ptx(const ct_runtime_ptx *ptx, const ct_sim_module *module,
                          ct_sim_problem *problem)
{
    ct_text answer = {0};
    const bool is_legal = ask_units(ptx, module, NULL, &answer, problem);
    ct_text_free(&answer);
    return is_legal;
}

/* The number just before the first of these words, or 0. */
static size_t number_before(const char *text, const char *words)
{
    const char *at = strstr(text, words);
    while (at && at > text && isdigit((unsigned char)at[-1]))
        --at;
    return at ? strtoul(at, NULL, 10) : 0;
}

/* The rest of the answer, from the figures of that function on. */
static const char *properties_of(const char *answer, const ct_sim_function *function)
{
    ct_text heading = {0};
    ct_text_printf(&heading, "Function properties for %.*s\n", (int)name_of(function).length,
                   function->name.text);
    const char *found = strstr(answer, heading.data);
    ct_text_free(&heading);
    return found ? found : "";
}

static void read_figures(const char *answer, const ct_sim_kernel *kernel,
                         ct_runtime_resources *resources)
{
    for (size_t index = 0; index < kernel->routines.count; ++index)
        resources->frame_bytes[index] = number_before(
            properties_of(answer, kernel->routines.items[index].function), " bytes stack frame");
    const char *own = properties_of(answer, kernel->routines.items[0].function);
    const size_t frame = resources->frame_bytes[0];
    const size_t all_frames = number_before(own, " bytes cumulative stack size");
    resources->registers = (unsigned)number_before(own, " registers");
    resources->barriers = (unsigned)number_before(own, " barriers");
    resources->stack_bytes = all_frames > frame ? all_frames : frame;
    resources->spill_store_bytes = number_before(own, " bytes spill stores");
    resources->spill_load_bytes = number_before(own, " bytes spill loads");
}

ct_runtime_resources *ct_runtime_assemble(const ct_runtime_ptx *ptx, const ct_sim_module *module,
                                          const ct_sim_kernel *kernel, ct_sim_problem *problem)
{
    ct_runtime_resources *resources =
        ct_runtime_new(sizeof *resources + kernel->routines.count * sizeof(size_t));
    ct_text answer = {0};
    if (ask_units(ptx, module, kernel, &answer, problem))
        read_figures(ct_text_string(&answer), kernel, resources);
    if (!resources->registers)
        ct_sim_fail(problem, CT_SIM_LACKS, "the simulator cannot read what ptxas says: %s",
                    ct_text_string(&answer));
    resources->status = problem->status;
    ct_text_free(&answer);
    return resources;
}
