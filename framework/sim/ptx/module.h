/* What a module of PTX declares. Bodies and initialisers stay text until they are needed. */
#ifndef CT_SIM_PTX_MODULE_H
#define CT_SIM_PTX_MODULE_H

#include "sim/ptx/declarations.h"

typedef struct {
    ct_sim_word name;
    bool is_kernel, has_body, has_result;
    /* The result comes first. */
    CT_SIM_LIST(ct_sim_variable) parameters;
    unsigned most_threads, least_blocks, most_registers;
    /* It can be launched only in clusters. */
    bool needs_cluster;
    unsigned cluster[3];
    /* Just after the opening brace. */
    ct_sim_lexer text;
    /* Once it has been read. */
    const struct ct_sim_body *body;
    struct ct_sim_kernel *kernel;
} ct_sim_function;

typedef struct ct_sim_module {
    int architecture;
    /* It was compiled with -G. */
    bool is_debug;
    CT_SIM_LIST(ct_sim_function) functions;
    CT_SIM_LIST(ct_sim_variable *) variables;
    /* Positions in those lists, from 1. */
    ct_sim_table function_names, variable_names;
    /* Texts that last for ever: paths by their number, and functions' names by their label. */
    ct_sim_table files, labelled_names;
    size_t constant_bytes;
    /* The greatest that an extern shared array has; 0 if there is none. */
    size_t dynamic_shared_alignment;
    /* Holds the bodies. */
    ct_sim_arena arena;
} ct_sim_module;

/* False if the text is malformed. Free the module either way. */
bool ct_sim_read_module(ct_sim_module *module, const char *ptx, size_t length,
                        ct_sim_problem *problem);
void ct_sim_free_module(ct_sim_module *module);

ct_sim_function *ct_sim_function_named(const ct_sim_module *module, ct_sim_word name);
ct_sim_variable *ct_sim_variable_named(const ct_sim_module *module, ct_sim_word name);

/* Allocates and initialises a global or constant variable the first time. */
ct_sim_allocation *ct_sim_place_variable(ct_sim_module *module, ct_sim_variable *variable,
                                         ct_sim_problem *problem);

/* What a pointer to the function holds. */
uint64_t ct_sim_function_address(const ct_sim_module *module, const ct_sim_function *function);

#endif
