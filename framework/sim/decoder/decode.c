#include "sim/decoder/decode.h"

#include "sim/decoder/passes.h"

static void edit_statements(ct_sim_decoder *decoder)
{
    if (decoder->edit)
        decoder->edit(decoder->edit_context, decoder->kernel);
}

static void run_passes(ct_sim_decoder *decoder)
{
    static ct_sim_pass *const passes[] = {
        /* From the module's text to the kernel's statements. */
        ct_sim_gather_routines,
        /* On statements. */
        edit_statements,
        ct_sim_lay_out_frames,
        ct_sim_find_local_arrays,
        ct_sim_lay_out_shared_memory,
        ct_sim_trace_shared_addresses,
        /* From statements to instructions. */
        ct_sim_lower_statements,
        /* On instructions. */
        ct_sim_mark_lingering_reads,
        ct_sim_flag_unset_registers,
        ct_sim_remove_copies,
        ct_sim_find_leaders,
        ct_sim_measure_lives,
        ct_sim_mark_polls,
        ct_sim_mark_idioms,
        ct_sim_find_footprint,
        ct_sim_judge_independence,
        ct_sim_assign_rows,
        ct_sim_assign_access_caches,
        ct_sim_finish_instructions,
    };
    for (size_t at = 0; at < sizeof passes / sizeof *passes && !decoder->problem->status; ++at)
        passes[at](decoder);
}

static void free_decoder(ct_sim_decoder *decoder)
{
    ct_sim_table_free(&decoder->variables);
    ct_sim_table_free(&decoder->presets);
    free(decoder->origins);
    free(decoder->lives);
    free(decoder->stretches);
    free(decoder->widenings.items);
}

ct_sim_kernel *ct_sim_decode_kernel(ct_sim_module *module, ct_sim_function *function,
                                    ct_sim_problem *problem)
{
    return ct_sim_decode_edited(module, function, NULL, NULL, problem);
}

ct_sim_kernel *ct_sim_decode_edited(ct_sim_module *module, ct_sim_function *function,
                                    ct_sim_statement_editor *edit, void *context,
                                    ct_sim_problem *problem)
{
    ct_sim_kernel *kernel = ct_sim_zeros(sizeof *kernel);
    kernel->module = module;
    kernel->facts = (ct_sim_kernel_facts){.architecture = module->architecture,
                                          .constant_bytes = module->constant_bytes,
                                          .most_threads = function->most_threads,
                                          .needs_cluster = function->needs_cluster,
                                          .is_debug = module->is_debug};
    memcpy(kernel->facts.cluster, function->cluster, sizeof function->cluster);
    CT_SIM_ADD(kernel->routines)->function = function;
    ct_sim_decoder decoder = {.module = module,
                              .kernel = kernel,
                              .problem = problem,
                              .edit = edit,
                              .edit_context = context};
    run_passes(&decoder);
    free_decoder(&decoder);
    if (!problem->status)
        return kernel;
    ct_sim_free_kernel(kernel);
    return NULL;
}
