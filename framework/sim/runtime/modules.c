#include "sim/runtime/modules.h"

#include "sim/ptx/module.h"
#include "sim/runtime/gpu.h"
#include "sim/runtime/handles.h"
#include "sim/runtime/status.h"
#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

typedef struct variable {
    ct_runtime_module *module;
    void *symbol;
    const char *name;
    /* Then `symbol` is the pointer through which host code reaches it. */
    bool is_managed;
    struct variable *next;
} variable;

struct ct_runtime_module {
    const void *image;
    ct_runtime_ptx ptx;
    /* NULL until it is first used. */
    ct_sim_module *loaded;
    /* Of each variable's first value; 0 until it has one. */
    uint64_t *first_hashes;
    bool is_legal, shares_managed;
    ct_runtime_function *functions;
    variable *variables;
    struct ct_runtime_module *next;
};

static ct_runtime_module *modules;
static ct_runtime_handles functions, variables;

static uint64_t hash_of(const ct_sim_allocation *allocation)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < allocation->bytes; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        const size_t left = allocation->bytes - at;
        memcpy(&word, allocation->storage + at, left < sizeof word ? left : sizeof word);
        hash = ct_hash(hash, word);
    }
    return hash | 1;
}

/* A variable gets its memory when a kernel that uses it is decoded, or the host asks for it. */
static void note_first_values(ct_runtime_module *module)
{
    /* NOLINTNEXTLINE(*NullDereference): it is called only once that is loaded. */
    for (size_t index = 0; index < module->loaded->variables.count; ++index) {
        const ct_sim_allocation *allocation = module->loaded->variables.items[index]->allocation;
        if (allocation && !module->first_hashes[index])
            module->first_hashes[index] = hash_of(allocation);
    }
}

static ct_sim_allocation *find_variable(ct_runtime_module *module, const char *name)
{
    ct_sim_allocation *found = ct_sim_find_variable(module->loaded, name);
    note_first_values(module);
    return found;
}

static ct_sim_status load(ct_runtime_module *module)
{
    if (module->loaded)
        return CT_SIM_FINE;
    ct_sim_problem problem = {0};
    if (module->ptx.text)
        module->loaded = ct_sim_load(module->ptx.text, module->ptx.length, &problem);
    else
        ct_sim_fail(&problem, CT_SIM_BAD_PTX, "%s", module->ptx.why_none);
    if (!module->loaded)
        return ct_runtime_raise(&problem);
    free(module->first_hashes);
    module->first_hashes = ct_runtime_new(module->loaded->variables.count * sizeof(uint64_t));
    return CT_SIM_FINE;
}

ct_runtime_module *ct_runtime_add_module(const void *image, ct_runtime_ptx ptx)
{
    assert(ptx.text || ptx.why_none);
    ct_runtime_module *module = ct_runtime_new(sizeof *module);
    *module = (ct_runtime_module){.image = image, .ptx = ptx, .next = modules};
    ct_runtime_support_architecture(ptx.architecture);
    return modules = module;
}

ct_runtime_module *ct_runtime_module_from(const void *image)
{
    ct_runtime_module *module = modules;
    while (module && module->image != image)
        module = module->next;
    return module;
}

ct_runtime_function *ct_runtime_add_function(ct_runtime_module *module, const void *handle,
                                             const char *name)
{
    ct_runtime_function *function = ct_runtime_new(sizeof *function);
    *function = (ct_runtime_function){.module = module,
                                      .handle = handle ? handle : function,
                                      .name = name,
                                      .dynamic_shared_limit = -1,
                                      .carveout = -1,
                                      .next = module->functions};
    ct_runtime_add_handle(&functions, function->handle, function);
    return module->functions = function;
}

void ct_runtime_add_variable(ct_runtime_module *module, void *symbol, const char *name,
                             bool is_managed)
{
    variable *added = ct_runtime_new(sizeof *added);
    *added = (variable){module, symbol, name, is_managed, module->variables};
    ct_runtime_add_handle(&variables, symbol, added);
    module->variables = added;
}

ct_sim_status ct_runtime_share_managed_variables(ct_runtime_module *module)
{
    TRY(load(module));
    module->shares_managed = true;
    ct_runtime_state.host_can_watch = true;
    for (const variable *each = module->variables; each; each = each->next) {
        const ct_sim_allocation *found =
            each->is_managed ? find_variable(module, each->name) : NULL;
        if (found)
            *(void **)each->symbol = (void *)(uintptr_t)found->address;
    }
    return CT_SIM_FINE;
}

void ct_runtime_retire_module(ct_runtime_module *module)
{
    ct_runtime_module **link = &modules;
    while (*link != module)
        link = &(*link)->next;
    *link = module->next;
    for (ct_runtime_function *each = module->functions; each; each = each->next)
        if (ct_runtime_object_of(&functions, each->handle) == each)
            ct_runtime_remove_handle(&functions, each->handle);
    for (variable *each = module->variables; each; each = each->next)
        if (ct_runtime_object_of(&variables, each->symbol) == each)
            ct_runtime_remove_handle(&variables, each->symbol);
    /* Graphs, the coverage and destructors that use managed variables may outlast the module. */
    static ct_runtime_module *retired;
    module->next = retired;
    retired = module;
}

ct_runtime_function *ct_runtime_function_named(ct_runtime_module *module, const char *name)
{
    for (ct_runtime_function *each = module->functions; each; each = each->next)
        if (strcmp(each->name, name) == 0)
            return each;
    return ct_runtime_add_function(module, NULL, name);
}

static ct_sim_status check_legality(ct_runtime_module *module)
{
    ct_sim_problem problem = {0};
    if (!module->is_legal && !ct_runtime_check_ptx(&module->ptx, module->loaded, &problem))
        return ct_runtime_raise(&problem);
    module->is_legal = true;
    return CT_SIM_FINE;
}

const ct_sim_module *ct_runtime_declarations_of(const ct_runtime_function *function)
{
    return function->module->loaded;
}

const ct_runtime_resources *ct_runtime_resources_of(const ct_runtime_function *function)
{
    if (function->resources && function->resources->status == CT_SIM_FINE)
        return function->resources;
    /* To remember an answer changes nothing that a caller can see. */
    ct_runtime_resources **kept = &((ct_runtime_function *)function)->resources;
    const ct_runtime_module *module = function->module;
    ct_sim_problem problem = {0};
    free(*kept);
    *kept = ct_runtime_assemble(&module->ptx, module->loaded, function->kernel, &problem);
    if (problem.status != CT_SIM_FINE)
        ct_runtime_raise(&problem);
    return *kept;
}

ct_sim_status ct_runtime_find_function(const void *handle, ct_runtime_function **function)
{
    REQUIRE(handle, CT_SIM_BAD_FUNCTION);
    ct_runtime_function *found = *function = ct_runtime_object_of(&functions, handle);
    REQUIRE(found, CT_SIM_BAD_HANDLE);
    if (found->kernel)
        return CT_SIM_FINE;
    TRY(load(found->module));
    TRY(check_legality(found->module));
    ct_sim_problem problem = {0};
    found->kernel = ct_sim_find_kernel(found->module->loaded, found->name, &problem);
    note_first_values(found->module);
    if (problem.status != CT_SIM_FINE)
        return ct_runtime_raise(&problem);
    REQUIRE(found->kernel, CT_SIM_BAD_FUNCTION);
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_find_symbol(const void *symbol, ct_sim_allocation **allocation)
{
    const variable *found = ct_runtime_object_of(&variables, symbol);
    if (found) {
        TRY(load(found->module));
        *allocation = find_variable(found->module, found->name);
        REQUIRE(*allocation, CT_SIM_BAD_SYMBOL);
        return CT_SIM_FINE;
    }
    /* In host code, the address of a __managed__ variable is that of its storage. */
    *allocation = ct_sim_allocation_at((uintptr_t)symbol);
    REQUIRE(*allocation && (*allocation)->kind == CT_SIM_MANAGED, CT_SIM_BAD_SYMBOL);
    return CT_SIM_FINE;
}

void ct_runtime_reset_modules(void)
{
    for (ct_runtime_module *module = modules; module; module = module->next) {
        for (ct_runtime_function *each = module->functions; each; each = each->next)
            each->kernel = NULL;
        if (module->loaded)
            ct_sim_unload(module->loaded);
        module->loaded = NULL;
        if (module->shares_managed)
            ct_runtime_share_managed_variables(module);
    }
}

bool ct_runtime_variables_have_changed(void)
{
    for (const ct_runtime_module *module = modules; module; module = module->next)
        for (size_t index = 0; module->loaded && index < module->loaded->variables.count; ++index)
            if (module->first_hashes[index] &&
                module->first_hashes[index] !=
                    hash_of(module->loaded->variables.items[index]->allocation))
                return true;
    return false;
}
