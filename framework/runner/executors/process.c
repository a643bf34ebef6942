#include "runner/executors/process.h"

#include "runner/criterion/bridge.h"
#include "runner/executors/signals.h"
#include "runner/records/output.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static ct_shared *map_shared(int file)
{
    if (file < 0 || ftruncate(file, sizeof(ct_shared)))
        return NULL;
    void *memory = mmap(NULL, sizeof(ct_shared), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static void close_if_open(int file)
{
    if (file >= 0)
        close(file);
}

static void release(ct_process *process)
{
    close_if_open(process->socket);
    close_if_open(process->output_file);
    if (process->shared)
        munmap(process->shared, sizeof(ct_shared));
    *process = (ct_process){0};
}

static pid_t fork_executor(const ct_executor_setup *setup, int runner_socket)
{
    pid_t runner = getpid();
    fflush(NULL);
    pid_t pid = fork();
    if (pid)
        return pid;
    ct_signals_enter_child(runner);
    close(runner_socket);
    ct_executor_main(setup);
}

bool ct_process_start(ct_process *process, ct_executor_setup setup, int device_index)
{
    int sockets[2] = {-1, -1};
    *process = (ct_process){.pid = -1};
    setup.shared_file = memfd_create("cuterion-records", MFD_CLOEXEC);
    setup.shared = process->shared = map_shared(setup.shared_file);
    setup.output_file = process->output_file = ct_output_open();
    if (setup.shared && setup.output_file >= 0 &&
        !socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets)) {
        setup.socket = sockets[1];
        setup.shared->settings = ct_run_settings;
        setup.shared->device_index = device_index;
        process->pid = fork_executor(&setup, sockets[0]);
    }
    int error = errno;
    process->socket = sockets[0];
    close_if_open(sockets[1]);
    close_if_open(setup.shared_file);
    if (process->pid > 0)
        return true;
    release(process);
    errno = error;
    return false;
}

void ct_process_kill(const ct_process *process)
{
    /* It may not have made its group yet. */
    kill(-process->pid, SIGKILL);
    kill(process->pid, SIGKILL);
}

bool ct_process_has_ended(ct_process *process)
{
    siginfo_t end = {0};
    /* Left unreaped, its id cannot pass to another process before ct_process_release uses it. */
    if (waitid(P_PID, (id_t)process->pid, &end, WEXITED | WNOHANG | WNOWAIT) || !end.si_pid)
        return false;
    process->signal = end.si_code == CLD_EXITED ? 0 : end.si_status;
    process->status = end.si_code == CLD_EXITED ? end.si_status : 0;
    return true;
}

void ct_process_release(ct_process *process)
{
    ct_process_kill(process);
    ct_criterion_clean_up_after(process->pid);
    waitpid(process->pid, NULL, 0);
    release(process);
}
