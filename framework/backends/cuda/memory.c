#include "backends/memory.h"

#include "backends/cuda/driver.h"
#include "backends/cuda/transfers.h"

size_t ct_memory_available(void)
{
    ct_cuda_use_opened_device();
    size_t available = 0, total = 0;
    ct_cuda_note(cudaMemGetInfo(&available, &total));
    return available;
}

void *ct_memory_allocate(size_t bytes)
{
    ct_cuda_use_opened_device();
    void *device = NULL;
    if (cudaMalloc(&device, bytes) == cudaSuccess)
        return device;
    cudaGetLastError();
    return NULL;
}

void ct_memory_free(void *device)
{
    ct_transfers_complete();
    cudaFree(device);
}

static CUmemAllocationProp on_this_device(void)
{
    ct_cuda_use_opened_device();
    int index = 0;
    cudaGetDevice(&index);
    return (CUmemAllocationProp){.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location = {CU_MEM_LOCATION_TYPE_DEVICE, index}};
}

size_t ct_memory_page_size(void)
{
    static size_t size;
    const CUmemAllocationProp properties = on_this_device();
    if (!size &&
        DRIVER(cuMemGetAllocationGranularity)(&size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM))
        size = 2 << 20; /* Mapping will fail, and say so. */
    return size;
}

static bool back_with_memory(CUdeviceptr start, size_t bytes)
{
    const CUmemAllocationProp properties = on_this_device();
    const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle handle;
    if (DRIVER(cuMemCreate)(&handle, bytes, &properties, 0) != CUDA_SUCCESS)
        return false;
    const bool is_mapped = DRIVER(cuMemMap)(start, bytes, 0, handle, 0) == CUDA_SUCCESS;
    /* The mapping keeps the memory. */
    DRIVER(cuMemRelease)(handle);
    if (is_mapped && DRIVER(cuMemSetAccess)(start, bytes, &access, 1) == CUDA_SUCCESS)
        return true;
    if (is_mapped)
        DRIVER(cuMemUnmap)(start, bytes);
    return false;
}

void *ct_memory_map(size_t bytes)
{
    const size_t page = ct_memory_page_size();
    CUdeviceptr reserved;
    if (DRIVER(cuMemAddressReserve)(&reserved, page + bytes + page, 0, 0, 0) != CUDA_SUCCESS)
        return NULL;
    if (back_with_memory(reserved + page, bytes))
        return (void *)(uintptr_t)(reserved + page); /* NOLINT(performance-no-int-to-ptr) */
    DRIVER(cuMemAddressFree)(reserved, page + bytes + page);
    return NULL;
}

void ct_memory_unmap(void *device, size_t bytes)
{
    const size_t page = ct_memory_page_size();
    ct_transfers_complete();
    DRIVER(cuMemUnmap)((uintptr_t)device, bytes);
    DRIVER(cuMemAddressFree)((uintptr_t)device - page, page + bytes + page);
}
