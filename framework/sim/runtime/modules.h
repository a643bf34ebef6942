/* Modules of PTX, with their kernels and variables. The text is read when first needed. */
#ifndef CT_SIM_RUNTIME_MODULES_H
#define CT_SIM_RUNTIME_MODULES_H

#include "sim/device/device.h"
#include "sim/runtime/call.h"
#include "sim/runtime/resources.h"

typedef struct ct_runtime_module ct_runtime_module;

typedef struct ct_runtime_function {
    ct_runtime_module *module;
    /* What the program knows it by, such as its address in host code. */
    const void *handle;
    const char *name;
    /* NULL until it is first used. */
    ct_sim_kernel *kernel;
    /* NULL until ptxas has been asked. */
    ct_runtime_resources *resources;
    /* -1 until the program sets them. */
    int dynamic_shared_limit, carveout;
    /* From cudaFuncSetAttribute. */
    unsigned cluster[3];
    bool allows_large_clusters;
    struct ct_runtime_function *next;
} ct_runtime_function;

/* `image` is where the text came from, and only serves to find the module again. */
ct_runtime_module *ct_runtime_add_module(const void *image, ct_runtime_ptx ptx);
ct_runtime_module *ct_runtime_module_from(const void *image);

/* Its handles go stale. No work may wait. */
void ct_runtime_retire_module(ct_runtime_module *module);

/* Names must outlive the module. With no handle, a function is its own. */
ct_runtime_function *ct_runtime_add_function(ct_runtime_module *module, const void *handle,
                                             const char *name);

/* Adds it the first time. */
ct_runtime_function *ct_runtime_function_named(ct_runtime_module *module, const char *name);

/* Decodes the kernel the first time. */
ct_sim_status ct_runtime_find_function(const void *handle, ct_runtime_function **function);

/* Those of the module of a function that has been found. */
const ct_sim_module *ct_runtime_declarations_of(const ct_runtime_function *function);

/* For a function that has been found. The first time, it asks ptxas, and raises any problem. */
const ct_runtime_resources *ct_runtime_resources_of(const ct_runtime_function *function);

/* `symbol` stands for the variable in host code; for a managed one, it is a pointer to be set. */
void ct_runtime_add_variable(ct_runtime_module *module, void *symbol, const char *name,
                             bool is_managed);
ct_sim_status ct_runtime_find_symbol(const void *symbol, ct_sim_allocation **allocation);

/* Sets those pointers, now and after each reset. */
ct_sim_status ct_runtime_share_managed_variables(ct_runtime_module *module);

/* Gives variables their first values; kernels keep their attributes, as on a GPU. No work may wait.
 */
void ct_runtime_reset_modules(void);

bool ct_runtime_variables_have_changed(void);

#endif
