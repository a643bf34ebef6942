/* Declarations of variables, parameters and registers. */
#ifndef CT_SIM_PTX_DECLARATIONS_H
#define CT_SIM_PTX_DECLARATIONS_H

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
    /* Visible is any linkage by which other modules can name it. */
    bool is_extern, is_visible, is_managed;
    /* For `%r<9>`, 9; else 0. */
    uint32_t register_count;
    bool has_initialiser;
    ct_sim_lexer initialiser;
    /* In global or constant memory, once it is used. */
    ct_sim_allocation *allocation;
    /* Its position among its body's variables, from 1; 0 for one of the module's. */
    uint32_t number;
    /* In its function's frame; or, for a kernel's parameter, among the arguments. */
    uint32_t offset;
    bool is_argument;
} ct_sim_variable;

/* Takes the directives before a variable's name; false if there is no state space among them. */
bool ct_sim_take_qualifiers(ct_sim_lexer *lexer, ct_sim_variable *variable);

/* Takes a name and what follows it, after ct_sim_take_qualifiers or a comma. */
void ct_sim_take_declarator(ct_sim_lexer *lexer, ct_sim_variable *variable);

/* Such as ".u32"; false for any other word. */
bool ct_sim_parse_type(ct_sim_word word, ct_sim_type *type);

/* CT_SIM_GENERIC for a word that names no state space. */
ct_sim_space ct_sim_parse_space(ct_sim_word word);

#endif
