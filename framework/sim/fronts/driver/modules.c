/* Modules, libraries and the linker. With one context a library is a module, and a kernel is a
 * function. */
#include "sim/fronts/driver/call.h"
#include "sim/fronts/image.h"
#include "sim/fronts/link.h"
#include "sim/ptx/module.h"
#include "sim/runtime/handles.h"

#include <string.h>

static ct_runtime_handles modules, links;

static char *kept(const char *name)
{
    return memcpy(ct_runtime_new(strlen(name) + 1), name, strlen(name));
}

static ct_sim_status find_variable(ct_runtime_module *module, const char *name,
                                   ct_sim_allocation **variable)
{
    char *symbol = kept(name);
    ct_runtime_add_variable(module, symbol, symbol, false);
    return ct_runtime_find_symbol(symbol, variable);
}

static CUresult load(void *handle, const void *image)
{
    REQUIRE(handle && image, CUDA_ERROR_INVALID_VALUE);
    const ct_runtime_ptx ptx = ct_image_copy_ptx(image);
    ct_runtime_module *module = ct_runtime_add_module(ptx.text, ptx);
    /* Looking for a variable makes the core read the text, as a driver does at once. */
    const ct_sim_status status = find_variable(module, "", &(ct_sim_allocation *){NULL});
    if (status != CT_SIM_BAD_SYMBOL) {
        ct_runtime_retire_module(module);
        return ptx.text ? CUDA_ERROR_INVALID_PTX : CUDA_ERROR_INVALID_IMAGE;
    }
    ct_runtime_add_handle(&modules, module, module);
    *(void **)handle = module;
    return CUDA_SUCCESS;
}

static CUresult read_file(const char *path, ct_text *contents)
{
    REQUIRE(path, CUDA_ERROR_INVALID_VALUE);
    FILE *file = fopen(path, "rbe");
    REQUIRE(file, CUDA_ERROR_FILE_NOT_FOUND);
    char part[BUFSIZ];
    for (size_t count; (count = fread(part, 1, sizeof part, file));)
        ct_text_append(contents, part, count);
    fclose(file);
    return CUDA_SUCCESS;
}

static CUresult load_file(void *handle, const char *path)
{
    __attribute__((cleanup(ct_text_free))) ct_text contents = {0};
    TRY(read_file(path, &contents));
    return load(handle, ct_text_string(&contents));
}

static CUresult unload(const void *handle)
{
    ct_runtime_module *module = ct_runtime_object_of(&modules, handle);
    REQUIRE(module, CUDA_ERROR_INVALID_HANDLE);
    ct_sim_finish();
    ct_runtime_remove_handle(&modules, handle);
    ct_runtime_retire_module(module);
    return CUDA_SUCCESS;
}

static CUresult get_function(void *answer, const void *handle, const char *name)
{
    ct_runtime_module *module = ct_runtime_object_of(&modules, handle);
    REQUIRE(module, CUDA_ERROR_INVALID_HANDLE);
    REQUIRE(answer && name, CUDA_ERROR_INVALID_VALUE);
    ct_runtime_function *function = ct_runtime_function_named(module, name);
    if (function->name == name)
        function->name = kept(name);
    const ct_sim_status status = ct_runtime_find_function(function->handle, &function);
    REQUIRE(status != CT_SIM_BAD_FUNCTION, CUDA_ERROR_NOT_FOUND);
    TRY(status);
    *(const void **)answer = function->handle;
    return CUDA_SUCCESS;
}

/* Counts the kernels, and gives as many as there is room for. */
static CUresult list_kernels(const void *handle, void *kernels, unsigned room, unsigned *count)
{
    ct_runtime_module *module = ct_runtime_object_of(&modules, handle);
    REQUIRE(module, CUDA_ERROR_INVALID_HANDLE);
    REQUIRE(count && (kernels || !room), CUDA_ERROR_INVALID_VALUE);
    const ct_sim_module *all = ct_runtime_declarations_of(ct_runtime_function_named(module, ""));
    *count = 0;
    for (size_t index = 0; index < all->functions.count; ++index) {
        const ct_sim_function *each = &all->functions.items[index];
        if (!each->is_kernel || !each->has_body || (*count)++ >= room)
            continue;
        __attribute__((cleanup(ct_text_free))) ct_text name = {0};
        ct_text_append(&name, each->name.text, each->name.length);
        TRY(get_function((void **)kernels + *count - 1, handle, ct_text_string(&name)));
    }
    return CUDA_SUCCESS;
}

static CUresult get_global(CUdeviceptr *address, size_t *bytes, const void *handle,
                           const char *name)
{
    ct_runtime_module *module = ct_runtime_object_of(&modules, handle);
    REQUIRE(module, CUDA_ERROR_INVALID_HANDLE);
    REQUIRE(name && (address || bytes), CUDA_ERROR_INVALID_VALUE);
    ct_sim_allocation *variable;
    TRY(find_variable(module, name, &variable));
    ct_runtime_state.host_can_watch |= variable->kind == CT_SIM_MANAGED;
    if (address)
        *address = variable->address;
    if (bytes)
        *bytes = variable->bytes;
    return CUDA_SUCCESS;
}

/* Options tune an assembler that does not run here, so its logs are empty. */
static CUresult empty_logs(unsigned count, const CUjit_option *options, void **values)
{
    REQUIRE(!count || (options && values), CUDA_ERROR_INVALID_VALUE);
    for (unsigned index = 0; index < count; ++index) {
        const CUjit_option option = options[index];
        if ((option == CU_JIT_INFO_LOG_BUFFER || option == CU_JIT_ERROR_LOG_BUFFER) &&
            values[index])
            *(char *)values[index] = '\0';
    }
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values)
{
    ENTER();
    TRY(empty_logs(count, options, values));
    return load(module, image);
}

CUresult cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *options,
                           void **values, unsigned count, CUlibraryOption *hints,
                           void **hint_values, unsigned hint_count)
{
    (void)hints, (void)hint_values, (void)hint_count;
    ENTER_DRIVER();
    TRY(empty_logs(count, options, values));
    return load(library, image);
}

CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUjit_option *options,
                               void **values, unsigned count, CUlibraryOption *hints,
                               void **hint_values, unsigned hint_count)
{
    (void)hints, (void)hint_values, (void)hint_count;
    ENTER_DRIVER();
    TRY(empty_logs(count, options, values));
    return load_file(library, path);
}

CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library)
{
    ENTER();
    REQUIRE(module, CUDA_ERROR_INVALID_VALUE);
    *module = ct_runtime_object_of(&modules, library);
    return *module ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode)
{
    ENTER_DRIVER();
    REQUIRE(mode, CUDA_ERROR_INVALID_VALUE);
    *mode = CU_MODULE_LAZY_LOADING;
    return CUDA_SUCCESS;
}

CUresult cuLinkCreate(unsigned count, CUjit_option *options, void **values, CUlinkState *state)
{
    ENTER();
    REQUIRE(state, CUDA_ERROR_INVALID_VALUE);
    TRY(empty_logs(count, options, values));
    *state = ct_runtime_new(sizeof(ct_link));
    ct_runtime_add_handle(&links, *state, *state);
    return CUDA_SUCCESS;
}

static CUresult link_in(CUlinkState state, CUjitInputType kind, const ct_text *image)
{
    ct_link *link = ct_runtime_object_of(&links, state);
    REQUIRE(link, CUDA_ERROR_INVALID_HANDLE);
    if (kind > CU_JIT_INPUT_FATBINARY)
        return ct_driver_result(ct_runtime_lacks("linking of objects and archives"));
    const ct_runtime_ptx ptx = ct_image_copy_ptx(ct_text_string(image));
    /* Loading it tells why it has none. */
    if (!ptx.text)
        return load(&(CUmodule){NULL}, ct_text_string(image));
    ct_link_add(link, ptx.text, ptx.length);
    return CUDA_SUCCESS;
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType kind, void *data, size_t bytes,
                       const char *name, unsigned count, CUjit_option *options, void **values)
{
    (void)name;
    ENTER();
    REQUIRE(data && bytes, CUDA_ERROR_INVALID_VALUE);
    TRY(empty_logs(count, options, values));
    __attribute__((cleanup(ct_text_free))) ct_text image = {0};
    ct_text_append(&image, data, bytes);
    return link_in(state, kind, &image);
}

CUresult cuLinkAddFile(CUlinkState state, CUjitInputType kind, const char *path, unsigned count,
                       CUjit_option *options, void **values)
{
    ENTER();
    TRY(empty_logs(count, options, values));
    __attribute__((cleanup(ct_text_free))) ct_text image = {0};
    TRY(read_file(path, &image));
    return link_in(state, kind, &image);
}

/* What it gives as a cubin is PTX, which loads as well. */
CUresult cuLinkComplete(CUlinkState state, void **image, size_t *bytes)
{
    ENTER();
    const ct_link *link = ct_runtime_object_of(&links, state);
    REQUIRE(link, CUDA_ERROR_INVALID_HANDLE);
    REQUIRE(image && link->unit_count, CUDA_ERROR_INVALID_VALUE);
    *image = link->text.data;
    if (bytes)
        *bytes = link->text.length + 1;
    return CUDA_SUCCESS;
}

CUresult cuLinkDestroy(CUlinkState state)
{
    ENTER_DRIVER();
    ct_link *link = ct_runtime_object_of(&links, state);
    REQUIRE(link, CUDA_ERROR_INVALID_HANDLE);
    ct_runtime_remove_handle(&links, state);
    ct_text_free(&link->text);
    ct_sim_table_free(&link->defined);
    free(link);
    return CUDA_SUCCESS;
}

/* clang-format off */
TWIN(cuModuleLoad, (CUmodule *module, const char *path), ENTER(), load_file(module, path))
TWIN(cuModuleLoadData, (CUmodule *module, const void *image), ENTER(), load(module, image))
TWIN(cuModuleLoadFatBinary, (CUmodule *module, const void *image), ENTER(), load(module, image))
TWIN(cuModuleUnload, (CUmodule module), ENTER_DRIVER(), unload(module))
TWIN(cuLibraryUnload, (CUlibrary library), ENTER_DRIVER(), unload(library))
TWIN(cuModuleGetFunction, (CUfunction *function, CUmodule module, const char *name),
     ENTER_DRIVER(), get_function(function, module, name))
TWIN(cuLibraryGetKernel, (CUkernel *kernel, CUlibrary library, const char *name), ENTER_DRIVER(),
     get_function(kernel, library, name))
TWIN(cuModuleGetFunctionCount, (unsigned *count, CUmodule module), ENTER_DRIVER(),
     list_kernels(module, NULL, 0, count))
TWIN(cuLibraryGetKernelCount, (unsigned *count, CUlibrary library), ENTER_DRIVER(),
     list_kernels(library, NULL, 0, count))
TWIN(cuModuleEnumerateFunctions, (CUfunction *functions, unsigned room, CUmodule module),
     ENTER_DRIVER(), list_kernels(module, functions, room, &(unsigned){0}))
TWIN(cuLibraryEnumerateKernels, (CUkernel *kernels, unsigned room, CUlibrary library),
     ENTER_DRIVER(), list_kernels(library, kernels, room, &(unsigned){0}))
TWIN(cuModuleGetGlobal, (CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name),
     ENTER_DRIVER(), get_global(address, bytes, module, name))
TWIN(cuLibraryGetGlobal, (CUdeviceptr *address, size_t *bytes, CUlibrary library, const char *name),
     ENTER(), get_global(address, bytes, library, name))
TWIN(cuLibraryGetManaged, (CUdeviceptr *address, size_t *bytes, CUlibrary library, const char *name),
     ENTER_DRIVER(), get_global(address, bytes, library, name))
/* clang-format on */

/* The runtime's own calls for libraries. */
#if CUDART_VERSION >= 12080
#define FROM_RUNTIME(call) \
    LOCK();                \
    cudaSetDevice(0);      \
    ct_driver_enter();     \
    return ct_cudart_error((int)(call))

cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *image,
                                enum cudaJitOption *options, void **values, unsigned count,
                                enum cudaLibraryOption *hints, void **hint_values,
                                unsigned hint_count)
{
    FROM_RUNTIME(cuLibraryLoadData(library, image, (CUjit_option *)options, values, count,
                                   (CUlibraryOption *)hints, hint_values, hint_count));
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
                                    enum cudaJitOption *options, void **values, unsigned count,
                                    enum cudaLibraryOption *hints, void **hint_values,
                                    unsigned hint_count)
{
    FROM_RUNTIME(cuLibraryLoadFromFile(library, path, (CUjit_option *)options, values, count,
                                       (CUlibraryOption *)hints, hint_values, hint_count));
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library)
{
    FROM_RUNTIME(unload(library));
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name)
{
    FROM_RUNTIME(get_function(kernel, library, name));
}

cudaError_t cudaLibraryGetGlobal(void **address, size_t *bytes, cudaLibrary_t library,
                                 const char *name)
{
    FROM_RUNTIME(get_global((CUdeviceptr *)address, bytes, library, name));
}
#endif
