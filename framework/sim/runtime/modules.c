#include "sim/runtime/modules.h"

#include "sim/ptx/module.h"
#include "sim/runtime/handles.h"
#include "sim/runtime/image.h"
#include "sim/runtime/lacking.h"
#include "sim/runtime/properties.h"
#include "sim/runtime/queue.h"
#include "support/hash.h"

#include <fatbinary_section.h>
#include <stdlib.h>
#include <string.h>

typedef struct variable {
    struct ct_runtime_unit *unit;
    void *symbol;
    const char *name;
    /* Then `symbol` is the pointer through which host code reaches it. */
    bool is_managed;
    struct variable *next;
} variable;

/* The device code of one .cu file. */
typedef struct ct_runtime_unit {
    const void *image;
    /* NULL until it is first used. */
    ct_sim_module *module;
    /* Of each variable's first value; 0 until it has one. */
    uint64_t *first_hashes;
    bool has_lent_managed;
    ct_runtime_function *functions;
    variable *variables;
    struct ct_runtime_unit *next;
} unit;

static unit *units;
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
static void note_first_values(unit *self)
{
    /* NOLINTNEXTLINE(*NullDereference): a unit has its module once that is loaded. */
    for (size_t index = 0; index < self->module->variables.count; ++index) {
        const ct_sim_allocation *allocation = self->module->variables.items[index]->allocation;
        if (allocation && !self->first_hashes[index])
            self->first_hashes[index] = hash_of(allocation);
    }
}

static ct_sim_allocation *find_variable(unit *self, const char *name)
{
    ct_sim_allocation *found = ct_sim_find_variable(self->module, name);
    note_first_values(self);
    return found;
}

static cudaError_t load(unit *self)
{
    if (self->module)
        return cudaSuccess;
    ct_sim_problem problem = {0};
    const ct_runtime_ptx ptx = ct_runtime_ptx_in(self->image, &problem);
    self->module = ptx.text ? ct_sim_load(ptx.text, ptx.length, &problem) : NULL;
    if (!self->module)
        return ct_runtime_raise(&problem);
    free(self->first_hashes);
    self->first_hashes = ct_runtime_new(self->module->variables.count * sizeof(uint64_t));
    return cudaSuccess;
}

static unit *add_unit(const void *image)
{
    unit *self = ct_runtime_new(sizeof *self);
    *self = (unit){.image = image, .next = units};
    ct_sim_problem told_when_loading = {0};
    ct_runtime_support_architecture(ct_runtime_ptx_in(image, &told_when_loading).architecture);
    return units = self;
}

static ct_runtime_function *add_function(unit *self, const void *stub, const char *name)
{
    ct_runtime_function *function = ct_runtime_new(sizeof *function);
    *function =
        (ct_runtime_function){self, stub ? stub : function, name, NULL, -1, -1, self->functions};
    ct_runtime_add_handle(&functions, function->stub, function);
    return self->functions = function;
}

static void add_variable(unit *self, void *symbol, const char *name, bool is_managed)
{
    LOCK();
    variable *added = ct_runtime_new(sizeof *added);
    *added = (variable){self, symbol, name, is_managed, self->variables};
    ct_runtime_add_handle(&variables, symbol, added);
    self->variables = added;
}

void **__cudaRegisterFatBinary(void *wrapper)
{
    LOCK();
    ct_runtime_shadow_closed_libraries();
    const __fatBinC_Wrapper_t *fields = wrapper;
    return (void **)add_unit(fields->magic == FATBINC_MAGIC ? fields->data : NULL);
}

void __cudaRegisterFatBinaryEnd(void **handle)
{
    (void)handle;
}

/* The toolkit passes five more pointers, which are always NULL. */
void __cudaRegisterFunction(void **handle, const char *stub, char *unused, const char *name)
{
    (void)unused;
    LOCK();
    add_function((unit *)handle, stub, name);
}

/* The PTX has the size and the address space that the toolkit passes after these. */
void __cudaRegisterVar(void **handle, char *symbol, char *unused, const char *name)
{
    (void)unused;
    add_variable((unit *)handle, symbol, name, false);
}

void __cudaRegisterManagedVar(void **handle, void **pointer, char *unused, const char *name)
{
    (void)unused;
    add_variable((unit *)handle, pointer, name, true);
}

static cudaError_t lend_managed_variables(unit *self)
{
    TRY(load(self));
    self->has_lent_managed = true;
    ct_runtime_host_can_watch = true;
    for (const variable *each = self->variables; each; each = each->next) {
        const ct_sim_allocation *found = each->is_managed ? find_variable(self, each->name) : NULL;
        if (found)
            *(void **)each->symbol = (void *)(uintptr_t)found->address;
    }
    return cudaSuccess;
}

/* Host code calls this before it first uses a __managed__ variable. */
char __cudaInitModule(void **handle)
{
    LOCK();
    ct_runtime_device_status();
    return (char)(lend_managed_variables((unit *)handle) == cudaSuccess);
}

void __cudaUnregisterFatBinary(void **handle)
{
    LOCK();
    unit *self = (unit *)handle, **link = &units;
    ct_runtime_finish_at_exit();
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    for (ct_runtime_function *each = self->functions; each; each = each->next)
        if (ct_runtime_object_of(&functions, each->stub) == each)
            ct_runtime_remove_handle(&functions, each->stub);
    for (variable *each = self->variables; each; each = each->next)
        if (ct_runtime_object_of(&variables, each->symbol) == each)
            ct_runtime_remove_handle(&variables, each->symbol);
    /* Graphs, the coverage and destructors that use managed variables may outlast the unit. */
    static unit *retired;
    self->next = retired;
    retired = self;
}

const void *ct_sim_function_in(const void *image, const char *name)
{
    LOCK();
    unit *self = units;
    while (self && self->image != image)
        self = self->next;
    self = self ? self : add_unit(image);
    for (ct_runtime_function *each = self->functions; each; each = each->next)
        if (strcmp(each->name, name) == 0)
            return each->stub;
    return add_function(self, NULL, name)->stub;
}

cudaError_t ct_runtime_find_function(const void *handle, ct_runtime_function **function)
{
    REQUIRE(handle, cudaErrorInvalidDeviceFunction);
    ct_runtime_function *found = *function = ct_runtime_object_of(&functions, handle);
    REQUIRE(found, cudaErrorInvalidResourceHandle);
    if (found->kernel)
        return cudaSuccess;
    TRY(load(found->unit));
    ct_sim_problem problem = {0};
    found->kernel = ct_sim_find_kernel(found->unit->module, found->name, &problem);
    note_first_values(found->unit);
    if (problem.status != CT_SIM_FINE)
        return ct_runtime_raise(&problem);
    REQUIRE(found->kernel, cudaErrorInvalidDeviceFunction);
    return cudaSuccess;
}

cudaError_t ct_runtime_find_symbol(const void *symbol, ct_sim_allocation **allocation)
{
    const variable *found = ct_runtime_object_of(&variables, symbol);
    if (found) {
        TRY(load(found->unit));
        *allocation = find_variable(found->unit, found->name);
        REQUIRE(*allocation, cudaErrorInvalidSymbol);
        return cudaSuccess;
    }
    /* In host code, the address of a __managed__ variable is that of its storage. */
    *allocation = ct_sim_allocation_at((uintptr_t)symbol);
    REQUIRE(*allocation && (*allocation)->kind == CT_SIM_MANAGED, cudaErrorInvalidSymbol);
    return cudaSuccess;
}

void ct_runtime_reset_modules(void)
{
    for (unit *self = units; self; self = self->next) {
        for (ct_runtime_function *each = self->functions; each; each = each->next)
            each->kernel = NULL;
        if (self->module)
            ct_sim_unload(self->module);
        self->module = NULL;
        if (self->has_lent_managed)
            lend_managed_variables(self);
    }
}

bool ct_runtime_variables_have_changed(void)
{
    for (const unit *self = units; self; self = self->next)
        for (size_t index = 0; self->module && index < self->module->variables.count; ++index)
            if (self->first_hashes[index] &&
                self->first_hashes[index] !=
                    hash_of(self->module->variables.items[index]->allocation))
                return true;
    return false;
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol)
{
    ENTER();
    ct_sim_allocation *found;
    TRY(ct_runtime_find_symbol(symbol, &found));
    REQUIRE(address, cudaErrorInvalidValue);
    *address = (void *)(uintptr_t)found->address;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    ENTER();
    ct_sim_allocation *found;
    TRY(ct_runtime_find_symbol(symbol, &found));
    REQUIRE(bytes, cudaErrorInvalidValue);
    *bytes = found->bytes;
    return cudaSuccess;
}
