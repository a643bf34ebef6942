/* What a module of PTX declares. Bodies and initialisers stay text until they are needed. */
#ifndef CT_SIM_PTX_MODULE_H
#define CT_SIM_PTX_MODULE_H

#include "sim/form.h"
#include "sim/memory/memory.h"
#include "sim/ptx/lexer.h"

typedef enum {
    CT_SIM_GENERIC,
    CT_SIM_GLOBAL,
    CT_SIM_SHARED,
    CT_SIM_LOCAL,
    CT_SIM_CONST,
    CT_SIM_PARAM,
    CT_SIM_REG
} ct_sim_space;

/* A variable, a parameter or a register. */
typedef struct {
    ct_sim_word name;
    ct_sim_space space;
    ct_sim_type type;
    /* Of the type, with its vector if it has one; and of the whole. */
    size_t element_bytes, bytes, alignment;
    bool is_extern, is_managed;
    /* For `%r<9>`, 9; else 0. */
    uint32_t register_count;
    bool has_initialiser;
    ct_sim_lexer initialiser;
    /* In global or constant memory, once it is used. */
    ct_sim_allocation *allocation;
} ct_sim_variable;

typedef struct {
    ct_sim_word name;
    bool is_kernel, has_body, has_result;
    /* The result comes first. */
    CT_SIM_LIST(ct_sim_variable) parameters;
    unsigned most_threads;
    /* It can be launched only in clusters. */
    bool needs_cluster;
    /* Just after the opening brace. */
    ct_sim_lexer body;
    struct ct_sim_kernel *kernel;
} ct_sim_function;

typedef struct ct_sim_module {
    int architecture;
    CT_SIM_LIST(ct_sim_function) functions;
    CT_SIM_LIST(ct_sim_variable *) variables;
    /* Positions in those lists, from 1. */
    ct_sim_table function_names, variable_names;
    /* Texts that last for ever: paths by their number, and functions' names by their label. */
    ct_sim_table files, labelled_names;
    size_t constant_bytes;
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

/* Takes the directives before a variable's name; false if there is no state space among them. */
bool ct_sim_take_qualifiers(ct_sim_lexer *lexer, ct_sim_variable *variable);

/* Takes a name and what follows it, after ct_sim_take_qualifiers or a comma. */
void ct_sim_take_declarator(ct_sim_lexer *lexer, ct_sim_variable *variable);

/* Such as ".u32"; false for any other word. */
bool ct_sim_parse_type(ct_sim_word word, ct_sim_type *type);

/* CT_SIM_GENERIC for a word that names no state space. */
ct_sim_space ct_sim_parse_space(ct_sim_word word);

#endif
