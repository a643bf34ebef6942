#include "answers.h"

#include <stdint.h>

static int type_of(const void *address)
{
    struct cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, address) != cudaSuccess)
        return -1;
    return 100 * (int)attributes.type + 10 * (attributes.devicePointer == address) +
           (attributes.hostPointer == address);
}

static void ask_about_host_memory(void)
{
    static _Alignas(4096) char plain[8192];
    char *pinned;
    void *mapped = NULL;
    unsigned flags = 0;
    ASK(cudaMallocHost((void **)&pinned, 64));
    SHOW(type_of(pinned));
    SHOW(type_of(plain));
    SHOW(type_of(data + 1));
    SHOW(type_of(NULL));
    ASK(cudaHostGetDevicePointer(&mapped, pinned + 8, 0));
    SHOW(mapped == pinned + 8);
    ASK(cudaHostGetDevicePointer(&mapped, plain, 0));
    ASK(cudaHostGetFlags(&flags, pinned));
    SHOW(flags);
    ASK(cudaHostGetFlags(&flags, plain));
    ASK(cudaHostAlloc(&mapped, 64, 0x100));
    ASK(cudaHostRegister(pinned, 64, 0));
    ASK(cudaHostUnregister(pinned));
    ASK(cudaFree(pinned));
    ASK(cudaFreeHost(data));
    ASK(cudaFreeHost(plain));
    ASK(cudaFreeHost(pinned));
    ASK(cudaFreeHost(NULL));
    ASK(cudaHostUnregister(plain));
    ASK(cudaHostRegister(plain, 0, 0));
    ASK(cudaHostRegister(plain, sizeof plain, 0));
    ASK(cudaHostRegister(plain + 4096, 64, 0));
    SHOW(type_of(plain) / 100);
    ASK(cudaHostUnregister(plain + 64));
    ASK(cudaHostUnregister(plain));
}

void ask_about_memory(void)
{
    char *block = (char *)data;
    size_t pitch = 0;
    ASK(cudaMalloc((void **)&block, 0));
    SHOW(block == NULL);
    ASK(cudaMalloc(NULL, 4));
    ASK(cudaMalloc((void **)&block, (size_t)1 << 50));
    ASK(cudaMalloc((void **)&block, SIZE_MAX));
    ASK(cudaMalloc((void **)&block, 100));
    SHOW((uintptr_t)block % 256);
    ASK(cudaFree(block + 4));
    ASK(cudaFree(&pitch));
    ASK(cudaFree(block));
    ASK(cudaFree(block));
    ASK(cudaFree(NULL));
    ASK(cudaMallocPitch((void **)&block, &pitch, 513, 3));
    SHOW(pitch);
    ASK(cudaFreeAsync(block, NULL));
    ASK(cudaMallocAsync((void **)&block, 0, NULL));
    SHOW(block == NULL);
    ASK(cudaMallocAsync((void **)&block, 64, NULL));
    ASK(cudaFree(block));
    ASK(cudaFreeAsync(NULL, NULL));
    cudaMemPool_t pool;
    ASK(cudaDeviceGetDefaultMemPool(&pool, 0));
    ASK(cudaMemPoolDestroy(pool));
    ask_about_host_memory();
}

static void ask_about_pitched_copies(void)
{
    int host[24], back[4] = {0};
    for (int index = 0; index < 24; ++index)
        host[index] = index;
    ASK(cudaMemcpy2D(data, 32, host, 12, 8, 3, cudaMemcpyHostToDevice));
    SHOW(take(17));
    ASK(cudaMemcpy2D(data, 4, host, 12, 8, 3, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy2D(data, 4, host, 12, 8, 1, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy2D(data, DATA_BYTES, host, 12, 8, 2, cudaMemcpyHostToDevice));
    ASK(cudaMemset2D(data, 32, 1, 2, 2));
    SHOW(take(8));
    ASK(cudaMemset2D(data, 4, 1, 8, 2));
    ASK(cudaMemcpy(data, host, sizeof host, cudaMemcpyDefault));
    struct cudaMemcpy3DParms box = {.srcPtr = {data, 16, 16, 3},
                                    .srcPos = {4, 1, 0},
                                    .dstPtr = {back, 4, 4, 2},
                                    .extent = {4, 2, 2},
                                    .kind = cudaMemcpyDeviceToHost};
    ASK(cudaMemcpy3D(&box));
    SHOW(back[0]);
    SHOW(back[3]);
    box.extent.width = 8;
    ASK(cudaMemcpy3D(&box));
    ASK(cudaMemset3D((struct cudaPitchedPtr){data, 16, 16, 3}, 0, (struct cudaExtent){4, 1, 2}));
    SHOW(take(12));
    SHOW(take(16));
}

void ask_about_copies(void)
{
    static int host[DATA_BYTES], other[2];
    host[0] = 5;
    ASK(cudaMemcpyAsync(data, host, 4, cudaMemcpyHostToDevice, NULL));
    host[0] = 6;
    ASK(cudaMemcpyAsync(other, data, 4, cudaMemcpyDeviceToHost, NULL));
    SHOW(other[0]);
    ASK(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(NULL, host, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(data, NULL, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(data, host, 4, 9));
    ASK(cudaMemcpy(data, host, DATA_BYTES + 1, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(host, data + 1, DATA_BYTES, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpy(other, host, 4, cudaMemcpyHostToHost));
    ASK(cudaMemcpy(other, host, 4, cudaMemcpyDefault));
    ASK(cudaMemcpy(data, host, 4, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpy(host, data, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(data, host, 4, cudaMemcpyDeviceToDevice));
    ASK(cudaMemcpy(host, data, 4, cudaMemcpyDeviceToDevice));
    ASK(cudaMemcpy(other, host, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(other, host, 4, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpy(data + 1, data, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(data + 1, data, 4, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpy(data + 1, data, 4, cudaMemcpyHostToHost));
    ASK(cudaMemset(data, 0x1ab, 2));
    SHOW(take(0));
    ASK(cudaMemset(NULL, 0, 0));
    ASK(cudaMemset(NULL, 0, 4));
    ASK(cudaMemset(host, 0, 4));
    ASK(cudaMemset(data, 0, DATA_BYTES + 1));
    ask_about_pitched_copies();
}

void ask_about_symbols(void)
{
    int value = 30;
    size_t bytes = 0;
    void *address = NULL;
    ASK(cudaGetSymbolSize(&bytes, table_symbol));
    SHOW(bytes);
    ASK(cudaMemcpyToSymbol(table_symbol, &value, 4, 4, cudaMemcpyHostToDevice));
    ASK(launch(table_kernel, 1, 0, 1, NULL));
    SHOW(take(0));
    ASK(cudaMemcpyFromSymbol(&value, counter_symbol, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(value);
    ASK(cudaGetSymbolAddress(&address, counter_symbol));
    SHOW(type_of(address));
    ASK(cudaFree(address));
    ASK(cudaGetSymbolAddress(&address, &value));
    ASK(cudaGetSymbolAddress(&address, NULL));
    ASK(cudaMemcpyToSymbol("table", &value, 4, 0, cudaMemcpyHostToDevice));
    ASK(cudaMemcpyToSymbol(table_symbol, &value, 4, 13, cudaMemcpyHostToDevice));
    ASK(cudaMemcpyToSymbol(table_symbol, &value, 4, 0, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpyFromSymbol(&value, table_symbol, 4, 0, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy((void *)table_symbol, &value, 4, cudaMemcpyHostToDevice));
}
