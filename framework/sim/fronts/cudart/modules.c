/* What nvcc's start-up code registers, and symbols. A handle is a module of the core. */
#include "sim/fronts/cudart/lacking.h"
#include "sim/fronts/image.h"

#include <fatbinary_section.h>

void **__cudaRegisterFatBinary(void *wrapper)
{
    LOCK();
    ct_cudart_shadow_closed_libraries();
    const __fatBinC_Wrapper_t *fields = wrapper;
    const void *image = fields->magic == FATBINC_MAGIC ? fields->data : NULL;
    const bool is_linked = image && fields->version == FATBINC_LINK_VERSION;
    return (void **)ct_runtime_add_module(
        image, is_linked ? ct_image_linked_ptx(fields->filename_or_fatbins) : ct_image_ptx(image));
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
    ct_runtime_add_function((ct_runtime_module *)handle, stub, name);
}

/* The PTX has the size and the address space that the toolkit passes after these. */
void __cudaRegisterVar(void **handle, char *symbol, char *unused, const char *name)
{
    (void)unused;
    LOCK();
    ct_runtime_add_variable((ct_runtime_module *)handle, symbol, name, false);
}

void __cudaRegisterManagedVar(void **handle, void **pointer, char *unused, const char *name)
{
    (void)unused;
    LOCK();
    ct_runtime_add_variable((ct_runtime_module *)handle, pointer, name, true);
}

/* Host code calls this before it first uses a __managed__ variable. */
char __cudaInitModule(void **handle)
{
    LOCK();
    ct_standalone_start();
    return (char)!ct_cudart_error(ct_runtime_share_managed_variables((ct_runtime_module *)handle));
}

void __cudaUnregisterFatBinary(void **handle)
{
    LOCK();
    ct_runtime_finish_at_exit();
    /* Other threads may go on launching until the process has ended. */
    if (!ct_runtime_state.is_exiting)
        ct_runtime_retire_module((ct_runtime_module *)handle);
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
