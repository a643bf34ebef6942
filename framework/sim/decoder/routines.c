/* Gathers the functions that a kernel can call, each as a routine with statements of its own.
 *
 * Under -G, nvcc calls a function for each atomic, shuffle or failed assertion, where it would
 * inline one. Each call of such an intrinsic gets a routine of its own, so that the checks can tell
 * the calls apart, name their lines, and see what becomes of their results. */
#include "sim/decoder/passes.h"

enum { DEEPEST_INTRINSIC = 4, LONGEST_INTRINSIC = 80, MOST_ROUTINES = 4096 };

typedef struct {
    ct_sim_decoder *decoder;
    /* By the address of a function: its routine, and whether it is an intrinsic at each depth. */
    ct_sim_table routines, intrinsics;
    bool has_every_function;
} gathering;

/* NULL unless the statement calls a function by its name. */
static ct_sim_function *callee_of(const ct_sim_statement *statement)
{
    if (!ct_sim_is(statement->opcode->stem, "call") || !statement->operand_count)
        return NULL;
    const ct_sim_term *term = ct_sim_lone_term(statement, statement->operands[0].is_list);
    return term && term->kind == CT_SIM_TERM_FUNCTION ? term->function : NULL;
}

static bool is_of_note(const ct_sim_statement *statement)
{
    static const char *const stems[] = {"atom", "red",     "shfl",   "vote",  "match", "redux",
                                        "bar",  "barrier", "membar", "fence", "trap",  "wmma"};
    for (size_t index = 0; index < sizeof stems / sizeof *stems; ++index)
        if (ct_sim_is(statement->opcode->stem, stems[index]))
            return true;
    const ct_sim_function *callee = callee_of(statement);
    return callee && ct_sim_is(callee->name, "__assertfail");
}

static bool is_small_library_function(const ct_sim_body *body)
{
    if (body->statement_count > LONGEST_INTRINSIC || body->place_count > LONGEST_INTRINSIC)
        return false;
    for (size_t index = 0; index < body->variable_count; ++index)
        if (body->variables[index]->space == CT_SIM_SHARED ||
            body->variables[index]->space == CT_SIM_LOCAL)
            return false;
    for (size_t at = 0; at < body->statement_count; ++at)
        for (const ct_sim_place *place = body->statements[at].place; place; place = place->caller)
            if (place->file && !ct_sim_is_library(place->file))
                return false;
    return true;
}

/* It has a statement of note, or calls another intrinsic. */
static bool is_intrinsic(gathering *work, ct_sim_function *function, unsigned depth)
{
    if (!function || !function->has_body || function->is_kernel || depth == DEEPEST_INTRINSIC)
        return false;
    const ct_sim_key key = {.first = (uintptr_t)function, .second = depth};
    const uint64_t known = ct_sim_table_get(&work->intrinsics, key);
    if (known)
        return known - 1;
    const ct_sim_body *body =
        ct_sim_read_body(work->decoder->module, function, work->decoder->problem);
    const size_t count = body && is_small_library_function(body) ? body->statement_count : 0;
    bool is_one = false;
    for (size_t at = 0; at < count && !is_one; ++at)
        is_one = is_of_note(&body->statements[at]) ||
                 is_intrinsic(work, callee_of(&body->statements[at]), depth + 1);
    *ct_sim_table_at(&work->intrinsics, key) = 1 + is_one;
    return is_one;
}

static uint32_t add_routine(ct_sim_kernel *kernel, ct_sim_routine routine)
{
    *CT_SIM_ADD(kernel->routines) = routine;
    return (uint32_t)kernel->routines.count - 1;
}

static uint32_t routine_of(gathering *work, ct_sim_function *function)
{
    uint64_t *number = ct_sim_table_at(&work->routines, (ct_sim_key){.first = (uintptr_t)function});
    if (!*number)
        *number = add_routine(work->decoder->kernel, (ct_sim_routine){.function = function});
    return (uint32_t)*number;
}

/* A pointer may lead to any function of the module. */
static void add_every_function(gathering *work)
{
    const ct_sim_module *module = work->decoder->module;
    for (size_t index = 0; !work->has_every_function && index < module->functions.count; ++index)
        if (!module->functions.items[index].is_kernel)
            routine_of(work, &module->functions.items[index]);
    work->has_every_function = true;
}

static void link_call(gathering *work, uint32_t caller, ct_sim_statement *call)
{
    ct_sim_kernel *kernel = work->decoder->kernel;
    ct_sim_function *function = callee_of(call);
    unsigned depth = 0;
    for (size_t at = caller; kernel->routines.items[at].call; ++depth)
        at = kernel->routines.items[at].caller;
    work->decoder->statement = call;
    if (!function)
        add_every_function(work);
    else if (function->is_kernel)
        ct_sim_refuse(work->decoder, "a kernel cannot be called");
    else if (kernel->routines.count < MOST_ROUTINES && is_intrinsic(work, function, depth))
        call->callee = add_routine(
            kernel, (ct_sim_routine){.function = function, .call = call->place, .caller = caller});
    else
        call->callee = routine_of(work, function);
}

static void gather(gathering *work, uint32_t number)
{
    ct_sim_decoder *decoder = work->decoder;
    ct_sim_kernel *kernel = decoder->kernel;
    ct_sim_routine *routine = &kernel->routines.items[number];
    ct_sim_function *function = routine->function;
    const ct_sim_body *body =
        function->has_body ? ct_sim_read_body(decoder->module, function, decoder->problem) : NULL;
    routine->name = body ? body->name : ct_sim_plain_name(function->name);
    routine->address = ct_sim_function_address(decoder->module, function);
    routine->first_statement = (uint32_t)kernel->statements.count;
    const ct_sim_place *call = routine->call;
    for (size_t at = 0; body && at < body->statement_count; ++at) {
        ct_sim_statement *statement = CT_SIM_ADD(kernel->statements);
        *statement = body->statements[at];
        if (call)
            statement->place = ct_sim_place_within(statement->place, call);
        if (ct_sim_is(statement->opcode->stem, "call"))
            link_call(work, number, statement);
    }
}

/* A routine comes after the first that calls it. */
void ct_sim_gather_routines(ct_sim_decoder *decoder)
{
    gathering work = {.decoder = decoder};
    for (uint32_t number = 0; number < decoder->kernel->routines.count && !decoder->problem->status;
         ++number)
        gather(&work, number);
    ct_sim_table_free(&work.routines);
    ct_sim_table_free(&work.intrinsics);
}
