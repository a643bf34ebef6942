/* Runs the trials on a GPU, through its driver alone, and prints a line for each: its name, a tab,
 * and a digest of its outputs, or every output if the form is approximate.
 *
 *     sim-record [RAW_FILE [PART PARTS]]
 *
 * RAW_FILE gets all of the outputs, so that sim-answers can show the operands on which the
 * simulator differs. The driver's compiler takes most of the time, and parts can run side by side.
 */
#include "trial.h"

#include <cuda.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The driver is opened when the program runs, so that a machine without one can build it. cuda.h
 * renames some functions to their current versions, hence the two steps. */
#define QUOTED(name) #name
#define CALL(name, ...) ((__typeof__(&name))find_in_driver(QUOTED(name)))(__VA_ARGS__)

enum { BUFFER_BYTES = 1 << 22 };

typedef struct {
    CUdevice device;
    CUdeviceptr inputs, outputs;
    FILE *raw;
    long part, parts, seen;
    bool has_failed;
} recorder;

static void *find_in_driver(const char *name)
{
    static void *driver;
    if (!driver)
        driver = dlopen("libcuda.so.1", RTLD_NOW);
    void *function = driver ? dlsym(driver, name) : NULL;
    if (!function) {
        fprintf(stderr, "sim-record needs a GPU's driver: %s\n", dlerror());
        exit(1);
    }
    return function;
}

static void open_device(recorder *self)
{
    CUcontext context;
    if (CALL(cuInit, 0) || CALL(cuDeviceGet, &self->device, 0) ||
        CALL(cuDevicePrimaryCtxRetain, &context, self->device) || CALL(cuCtxSetCurrent, context) ||
        CALL(cuMemAlloc, &self->inputs, BUFFER_BYTES) ||
        CALL(cuMemAlloc, &self->outputs, BUFFER_BYTES)) {
        fprintf(stderr, "sim-record cannot use the GPU\n");
        exit(1);
    }
}

static CUresult run(recorder *self, const trial *it, uint64_t *outputs)
{
    CUmodule module;
    CUfunction kernel;
    void *arguments[] = {&self->inputs, &self->outputs};
    size_t input_bytes = (size_t)(thread_count(it) * it->input_count) * sizeof *it->inputs;
    size_t output_bytes = output_words(it) * sizeof *outputs;
    CUresult status = CALL(cuModuleLoadData, &module, ct_text_string(&it->ptx));
    status = status ? status : CALL(cuModuleGetFunction, &kernel, module, "trial");
    status = status ? status : CALL(cuMemcpyHtoD, self->inputs, it->inputs, input_bytes);
    status = status ? status : CALL(cuMemsetD8, self->outputs, 0, output_bytes);
    status = status ? status
                    : CALL(cuLaunchKernel, kernel, (unsigned)it->blocks, 1, 1,
                           (unsigned)it->threads, 1, 1, 0, NULL, arguments, NULL);
    status = status ? status : CALL(cuMemcpyDtoH, outputs, self->outputs, output_bytes);
    return status ? status : CALL(cuModuleUnload, module);
}

static void record(trial *it, void *context)
{
    static uint64_t outputs[BUFFER_BYTES / sizeof(uint64_t)];
    recorder *self = context;
    if (self->seen++ % self->parts != self->part)
        return;
    CUresult status = run(self, it, outputs);
    if (status) {
        fprintf(stderr, "%s: CUDA error %d\n", it->name, (int)status);
        self->has_failed = true;
        /* A kernel's fault spoils the context, so the other trials get a new one. */
        CALL(cuDevicePrimaryCtxRelease, self->device);
        open_device(self);
        return;
    }

    printf("%s\t", it->name);
    if (!it->tolerance.type)
        printf("%08" PRIx32, digest_of(it, outputs));
    for (size_t i = 0; it->tolerance.type && i < output_words(it); i++)
        printf("%s%" PRIx64, i ? " " : "", outputs[i]);
    printf("\n");
    if (self->raw) {
        uint64_t count = output_words(it);
        fwrite(it->name, sizeof it->name, 1, self->raw);
        fwrite(&count, sizeof count, 1, self->raw);
        fwrite(outputs, sizeof *outputs, count, self->raw);
    }
}

int main(int count, char **words)
{
    recorder self = {.parts = 1};
    if (count == 4) {
        self.part = strtol(words[2], NULL, 10);
        self.parts = strtol(words[3], NULL, 10);
    }
    if (count == 3 || count > 4 || self.part < 0 || self.part >= self.parts) {
        fprintf(stderr, "usage: sim-record [RAW_FILE [PART PARTS]], with parts counted from 0\n");
        return 2;
    }
    open_device(&self);
    if (count > 1 && !(self.raw = fopen(words[1], "wb"))) {
        perror(words[1]);
        return 1;
    }
    char name[128];
    int version;
    if (CALL(cuDeviceGetName, name, sizeof name, self.device) || CALL(cuDriverGetVersion, &version))
        return 1;
    printf("# %s, CUDA driver %d.%d\n", name, version / 1000, version % 1000 / 10);
    visit_trials(record, &self);
    return self.has_failed || (self.raw && fclose(self.raw)) || fflush(stdout);
}
