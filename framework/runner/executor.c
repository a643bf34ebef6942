#include "runner/executor.h"

#include "runner/capture.h"
#include "runner/criterion/bridge.h"
#include "runner/execute.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

bool ct_executor_open(ct_shared *shared)
{
    shared->cannot_open = !ct_backend_open(shared->device_index, &shared->fault);
    if (!shared->cannot_open)
        shared->device = *ct_backend_device();
    return !shared->cannot_open;
}

static void answer(int socket)
{
    while (send(socket, "", 1, MSG_NOSIGNAL) != 1)
        if (errno != EINTR)
            _exit(EXIT_FAILURE);
}

/* Waits for work. Gives the number of cases asked for, or 0 at the end. */
static size_t await_cases(int socket)
{
    char bytes[CT_RING_SIZE];
    ssize_t count;
    do
        count = recv(socket, bytes, sizeof bytes, 0);
    while (count < 0 && errno == EINTR);
    return count < 0 ? 0 : (size_t)count;
}

static CT_NORETURN_ void leave(const ct_executor_setup *setup)
{
    /* CUDA's exit handlers take long to free what the operating system frees anyway. */
    if (setup->is_sandbox || (!setup->is_watched && !strcmp(ct_backend_name(), "cuda")))
        _exit(EXIT_SUCCESS);
    exit(EXIT_SUCCESS);
}

static void run_case(const ct_executor_setup *setup, ct_record *record)
{
    const ct_entry *entry = &setup->catalog->entries[record->request.entry];
    if (setup->is_sandbox)
        ct_criterion_run_in_sandbox(entry, record, setup->shared_file);
    else
        ct_execute(entry, record);
    ct_capture_take(setup->output_file, record->output, sizeof record->output);
    record->ends_executor |= setup->is_sandbox || !ct_capture_is_attached();
    /* Once answered, the record is the runner's again. */
    bool ends = record->ends_executor;
    answer(setup->socket);
    if (ends)
        leave(setup);
}

void ct_executor_main(const ct_executor_setup *setup)
{
    ct_capture_attach(setup->output_file);
    ct_capture_keep_order();
    if (!setup->is_sandbox && !ct_executor_open(setup->shared))
        _exit(EXIT_FAILURE);
    answer(setup->socket);
    for (size_t next = 0, count; (count = await_cases(setup->socket));)
        while (count--)
            run_case(setup, &setup->shared->ring[next++ % CT_RING_SIZE]);
    leave(setup);
}
