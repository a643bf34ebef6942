#include "runner/executors/executor.h"

#include "runner/executors/execute.h"
#include "runner/executors/sandboxed.h"
#include "runner/records/output.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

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
        ct_execute_in_sandbox(entry, record, setup->shared_file);
    else
        ct_execute(entry, record);
    ct_output_take(setup->output_file, record->output, sizeof record->output);
    record->ends_executor |= setup->is_sandbox || !ct_output_is_attached();
    /* Once answered, the record is the runner's again. */
    bool ends = record->ends_executor;
    answer(setup->socket);
    if (ends)
        leave(setup);
}

void ct_executor_main(const ct_executor_setup *setup)
{
    ct_output_attach(setup->output_file);
    ct_output_keep_order();
    if (!setup->is_sandbox && !ct_shared_open_backend(setup->shared))
        _exit(EXIT_FAILURE);
    answer(setup->socket);
    for (size_t next = 0, count; (count = await_cases(setup->socket));)
        while (count--)
            run_case(setup, &setup->shared->ring[next++ % CT_RING_SIZE]);
    leave(setup);
}
