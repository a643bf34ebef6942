#include "sim/ptx/module.h"

#include "sim/source.h"

/* Far from every address of data. */
#define FIRST_FUNCTION_ADDRESS (UINT64_C(0x7e) << 56)

ct_sim_function *ct_sim_function_named(const ct_sim_module *module, ct_sim_word name)
{
    const uint64_t place = ct_sim_table_get(&module->function_names, (ct_sim_key){.word = name});
    return place ? &module->functions.items[place - 1] : NULL;
}

ct_sim_variable *ct_sim_variable_named(const ct_sim_module *module, ct_sim_word name)
{
    const uint64_t place = ct_sim_table_get(&module->variable_names, (ct_sim_key){.word = name});
    return place ? module->variables.items[place - 1] : NULL;
}

uint64_t ct_sim_function_address(const ct_sim_module *module, const ct_sim_function *function)
{
    return FIRST_FUNCTION_ADDRESS + 16 * (uint64_t)(function - module->functions.items);
}

static void take_parameters(ct_sim_lexer *lexer, ct_sim_function *function)
{
    if (ct_sim_accept(lexer, ")"))
        return;
    do {
        ct_sim_variable *parameter = CT_SIM_ADD(function->parameters);
        if (ct_sim_take_qualifiers(lexer, parameter))
            ct_sim_take_declarator(lexer, parameter);
        else
            ct_sim_expect(lexer, ".param");
    } while (ct_sim_accept(lexer, ","));
    ct_sim_expect(lexer, ")");
}

/* Such as `.maxntid 256, 1, 1`. */
static void take_tuning(ct_sim_lexer *lexer, ct_sim_function *function)
{
    const ct_sim_word word = ct_sim_take(lexer);
    unsigned product = 1, sizes[3] = {1, 1, 1}, count = 0;
    if (ct_sim_is(word, ".pragma"))
        ct_sim_skip_past(lexer, ';');
    for (bool has_more = lexer->token == CT_SIM_TOKEN_NUMBER; has_more;) {
        product *= sizes[count++ % 3] = ct_sim_take_count(lexer, UINT32_MAX);
        has_more = ct_sim_accept(lexer, ",");
    }
    if (ct_sim_is(word, ".maxntid") || ct_sim_is(word, ".reqntid"))
        function->most_threads = product;
    if (ct_sim_is(word, ".minnctapersm"))
        function->least_blocks = product;
    if (ct_sim_is(word, ".maxnreg"))
        function->most_registers = product;
    if (ct_sim_is(word, ".reqnctapercluster"))
        memcpy(function->cluster, sizes, sizeof sizes);
    function->needs_cluster |=
        ct_sim_is(word, ".reqnctapercluster") || ct_sim_is(word, ".explicitcluster");
}

static void take_function(ct_sim_module *module, ct_sim_lexer *lexer, bool is_kernel)
{
    ct_sim_function function = {.is_kernel = is_kernel};
    if (!is_kernel && ct_sim_accept(lexer, "("))
        take_parameters(lexer, &function);
    function.has_result = function.parameters.count != 0;
    function.name = ct_sim_take_name(lexer);
    if (ct_sim_accept(lexer, "("))
        take_parameters(lexer, &function);
    while (lexer->token == CT_SIM_TOKEN_DOTTED)
        take_tuning(lexer, &function);
    if (!ct_sim_accept(lexer, ";")) {
        ct_sim_expect(lexer, "{");
        function.has_body = true;
        function.text = *lexer;
        ct_sim_skip_past(lexer, '}');
    }

    uint64_t *place = ct_sim_table_at(&module->function_names, (ct_sim_key){.word = function.name});
    if (!*place) {
        (void)CT_SIM_ADD(module->functions);
        *place = module->functions.count;
    }
    ct_sim_function *known = &module->functions.items[*place - 1];
    free(known->has_body ? function.parameters.items : known->parameters.items);
    if (!known->has_body)
        *known = function;
}

static void take_variables(ct_sim_module *module, ct_sim_lexer *lexer, ct_sim_variable variable)
{
    do {
        ct_sim_take_declarator(lexer, &variable);
        *CT_SIM_ADD(module->variables) =
            memcpy(ct_reallocate(NULL, sizeof variable), &variable, sizeof variable);
        *ct_sim_table_at(&module->variable_names, (ct_sim_key){.word = variable.name}) =
            module->variables.count;
        module->constant_bytes += variable.space == CT_SIM_CONST ? variable.bytes : 0;
    } while (ct_sim_accept(lexer, ","));
    ct_sim_expect(lexer, ";");
}

static void take_file(ct_sim_module *module, ct_sim_lexer *lexer)
{
    const uint32_t number = ct_sim_take_count(lexer, UINT32_MAX);
    if (lexer->token != CT_SIM_TOKEN_STRING)
        ct_sim_malformed(lexer, ".file needs a path in quotes");
    *ct_sim_table_at(&module->files, (ct_sim_key){.first = number}) =
        (uintptr_t)ct_sim_keep_path(ct_sim_take(lexer));
    while (ct_sim_accept(lexer, ","))
        ct_sim_take_number(lexer);
}

/* Each label of .debug_str is followed by a name, a byte at a time. */
static void take_names(ct_sim_module *module, ct_sim_lexer *lexer)
{
    ct_text name = {0};
    while (lexer->token == CT_SIM_TOKEN_NAME) {
        const ct_sim_word label = ct_sim_take(lexer);
        ct_sim_expect(lexer, ":");
        ct_text_clear(&name);
        while (ct_sim_accept(lexer, ".b8") || ct_sim_accept(lexer, ",")) {
            const char letter = (char)ct_sim_take_count(lexer, UINT8_MAX);
            ct_text_append(&name, &letter, 1);
        }
        *ct_sim_table_at(&module->labelled_names, (ct_sim_key){.word = label}) =
            (uintptr_t)ct_sim_plain_name(ct_sim_word_of(ct_text_string(&name)));
    }
    ct_text_free(&name);
}

static void take_section(ct_sim_module *module, ct_sim_lexer *lexer)
{
    const bool has_names = ct_sim_is(ct_sim_take(lexer), ".debug_str");
    ct_sim_expect(lexer, "{");
    if (has_names)
        take_names(module, lexer);
    ct_sim_skip_past(lexer, '}');
}

static void take_header(ct_sim_module *module, ct_sim_lexer *lexer)
{
    ct_sim_expect(lexer, ".version");
    ct_sim_take_number(lexer);
    ct_sim_expect(lexer, ".target");
    do {
        const ct_sim_word word = ct_sim_take_name(lexer);
        module->is_debug |= ct_sim_is(word, "debug");
        if (word.length < 5 || word.length > 7 || memcmp(word.text, "sm_", 3) != 0)
            continue;
        for (size_t at = 3; at < word.length && word.text[at] <= '9'; ++at)
            module->architecture = module->architecture % 100 * 10 + word.text[at] - '0';
    } while (ct_sim_accept(lexer, ","));
    ct_sim_expect(lexer, ".address_size");
    ct_sim_expect(lexer, "64");
}

/* ptxas lays these one after another, each of no bytes, so none starts below an earlier one. */
static void align_dynamic_array(ct_sim_module *module, ct_sim_variable *array)
{
    if (array->alignment < module->dynamic_shared_alignment)
        array->alignment = module->dynamic_shared_alignment;
    module->dynamic_shared_alignment = array->alignment;
}

static void take_directive(ct_sim_module *module, ct_sim_lexer *lexer)
{
    const bool is_extern = ct_sim_accept(lexer, ".extern");
    const bool is_visible = ct_sim_accept(lexer, ".visible") || ct_sim_accept(lexer, ".weak") ||
                            ct_sim_accept(lexer, ".common");
    ct_sim_variable variable;
    if (ct_sim_accept(lexer, ".entry")) {
        take_function(module, lexer, true);
    } else if (ct_sim_accept(lexer, ".func")) {
        take_function(module, lexer, false);
    } else if (ct_sim_take_qualifiers(lexer, &variable)) {
        variable.is_extern = is_extern;
        variable.is_visible = is_visible;
        if (is_extern && variable.space == CT_SIM_SHARED)
            align_dynamic_array(module, &variable);
        take_variables(module, lexer, variable);
    } else if (ct_sim_accept(lexer, ".file")) {
        take_file(module, lexer);
    } else if (ct_sim_accept(lexer, ".section")) {
        take_section(module, lexer);
    } else if (ct_sim_accept(lexer, ".pragma") || ct_sim_accept(lexer, ".alias")) {
        ct_sim_skip_past(lexer, ';');
    } else {
        ct_sim_malformed(lexer, "expected a declaration, and found `%.*s`",
                         CT_SIM_SHOW(lexer->word));
    }
}

bool ct_sim_read_module(ct_sim_module *module, const char *ptx, size_t length,
                        ct_sim_problem *problem)
{
    *module = (ct_sim_module){0};
    ct_sim_lexer lexer = ct_sim_lexer_open(ptx, length, problem);
    take_header(module, &lexer);
    while (lexer.token != CT_SIM_TOKEN_END)
        take_directive(module, &lexer);
    return problem->status == CT_SIM_FINE;
}

void ct_sim_free_module(ct_sim_module *module)
{
    for (size_t index = 0; index < module->functions.count; ++index)
        free(module->functions.items[index].parameters.items);
    for (size_t index = 0; index < module->variables.count; ++index) {
        if (module->variables.items[index]->allocation)
            ct_sim_free(module->variables.items[index]->allocation);
        free(module->variables.items[index]);
    }
    free(module->functions.items);
    free(module->variables.items);
    ct_sim_table_free(&module->function_names);
    ct_sim_table_free(&module->variable_names);
    ct_sim_table_free(&module->files);
    ct_sim_table_free(&module->labelled_names);
    ct_sim_arena_free(&module->arena);
}
