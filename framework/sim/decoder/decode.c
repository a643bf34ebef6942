#include "sim/decoder/decoder.h"

static void free_decoder(ct_sim_decoder *decoder)
{
    free(decoder->terms.items);
    free(decoder->widenings.items);
    free(decoder->symbols.items);
    free(decoder->scopes.items);
    free(decoder->jumps.items);
    free(decoder->jump_tables.items);
    ct_sim_table_free(&decoder->presets);
    ct_sim_table_free(&decoder->shared_variables);
    ct_sim_table_free(&decoder->routines);
    ct_sim_table_free(&decoder->intrinsics);
}

ct_sim_kernel *ct_sim_decode_kernel(ct_sim_module *module, const ct_sim_function *function,
                                    ct_sim_problem *problem)
{
    ct_sim_kernel *kernel = ct_sim_zeros(sizeof *kernel);
    kernel->parameter_sizes = ct_sim_zeros((function->parameters.count + 1) * sizeof(size_t));
    kernel->facts = (ct_sim_kernel_facts){.architecture = module->architecture,
                                          .constant_bytes = module->constant_bytes,
                                          .most_threads = function->most_threads,
                                          .parameter_sizes = kernel->parameter_sizes};
    CT_SIM_ADD(kernel->shared)->name = "dynamic memory";
    *CT_SIM_ADD(kernel->objects) = (ct_sim_span){"a function", 0, CT_SIM_MOST_STACK};

    ct_sim_decoder decoder = {.module = module, .kernel = kernel, .lexer.problem = problem};
    ct_sim_add_routine(&decoder, function);
    for (size_t routine = 0; routine < kernel->routines.count && !problem->status; ++routine)
        if (kernel->routines.items[routine].function->has_body)
            ct_sim_decode_routine(&decoder, routine);
    if (!problem->status) {
        ct_sim_assign_rows(&decoder);
        ct_sim_assign_habits(kernel);
    }
    free_decoder(&decoder);
    if (!problem->status)
        return kernel;
    ct_sim_free_kernel(kernel);
    return NULL;
}
