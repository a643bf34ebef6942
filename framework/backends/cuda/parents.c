#include "backends/cuda/parents.h"

#include "backends/cuda/transfers.h"

#include <cuterion/internal/device_route.h>
#include <string.h>

static ct_parent_ *parents;

/* What the running parent gives back, in mapped memory. */
static struct {
    int status;
    size_t sizes[CT_MOST_ARGUMENTS];
} * mailbox;

/* Where each size came from, or NULL. */
static size_t *homes[CT_MOST_ARGUMENTS];
static bool is_running;

void ct_register_parent_(ct_parent_ *parent)
{
    parent->next = parents;
    parents = parent;
}

static bool refuse(ct_fault *fault, const char *reason)
{
    snprintf(fault->text, sizeof fault->text, "%s", reason);
    fault->is_misuse = true;
    return false;
}

bool ct_cuda_start_parent(const ct_launch_request *request, ct_fault *fault)
{
    const ct_parent_ *parent = parents;
    while (parent && parent->instance != request->instance)
        parent = parent->next;
    if (!parent)
        return refuse(fault, "to launch from device code, the test's file must name "
                             "CT_ROUTE_DEVICE, and a CT_FUNCTION must be defined CT_FROM_DEVICE");
    if (!mailbox &&
        !ct_cuda_describe(cudaHostAlloc((void **)&mailbox, sizeof *mailbox, cudaHostAllocMapped),
                          "", fault))
        return false;

    int *status = &mailbox->status;
    ct_config config = request->config;
    void *arguments[2 + CT_MOST_ARGUMENTS] = {&status, &config};
    size_t *carried[CT_MOST_ARGUMENTS];
    memset(homes, 0, sizeof homes);
    for (size_t index = 0; parent->passing[index] != CT_NO_MORE_ARGUMENTS_; ++index) {
        arguments[2 + index] = request->arguments[index];
        if (parent->passing[index] == CT_PASSED_AS_IT_IS_ || !*(void **)request->arguments[index])
            continue;
        if (parent->passing[index] == CT_OTHER_ON_HOST_)
            return refuse(fault, "device code can be given no CT_HOST pointer but a `size_t *`");
        homes[index] = *(size_t **)request->arguments[index];
        mailbox->sizes[index] = *homes[index];
        carried[index] = &mailbox->sizes[index];
        arguments[2 + index] = &carried[index];
    }
    mailbox->status = cudaSuccess;
    const dim3 one = {1, 1, 1};
    is_running = ct_cuda_describe(
        cudaLaunchKernel(parent->kernel, one, one, arguments, 0, CT_OWN_STREAM), "", fault);
    if (!is_running)
        cudaGetLastError();
    return is_running;
}

void ct_cuda_finish_parent(void)
{
    if (!is_running)
        return;
    is_running = false;
    for (size_t index = 0; index < CT_MOST_ARGUMENTS; ++index)
        if (homes[index])
            *homes[index] = mailbox->sizes[index];
    ct_cuda_note((cudaError_t)mailbox->status);
}
