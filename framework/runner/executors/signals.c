#include "runner/executors/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static const int handled[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
enum { HANDLED_COUNT = sizeof handled / sizeof handled[0] };

static volatile sig_atomic_t interruption;
static sigset_t waiting_mask;
static const char *_Atomic case_in_runner;

static bool say(const char *text)
{
    return write(STDERR_FILENO, text, strlen(text)) >= 0;
}

static void note_signal(int number)
{
    if (number == SIGCHLD || number == SIGPIPE)
        return;
    interruption = number;
    const int error = errno;
    const char *name = case_in_runner;
    if (name && say("cuterion: waiting for ") && say(name))
        say(" to end; a second signal ends the run at once\n");
    errno = error;
}

void ct_signals_name_case(const char *name)
{
    case_in_runner = name;
}

void ct_signals_catch(bool has_executors)
{
    struct sigaction action = {.sa_handler = note_signal};
    action.sa_flags = has_executors ? 0 : (int)(SA_RESETHAND | SA_RESTART);
    /* A reader that has gone must not cost the reports. Unlike SIG_IGN, a handler does not pass to
     * the programs that a case starts. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART},
              NULL);
    sigset_t blocked;
    sigemptyset(&blocked);
    for (int i = 0; i < HANDLED_COUNT; ++i) {
        struct sigaction original;
        sigaction(handled[i], NULL, &original);
        /* nohup ignores SIGHUP on purpose. */
        bool stays_ignored = handled[i] == SIGHUP && original.sa_handler == SIG_IGN;
        if (stays_ignored || (handled[i] == SIGCHLD && !has_executors))
            continue;
        sigaction(handled[i], &action, NULL);
        if (has_executors)
            sigaddset(&blocked, handled[i]);
    }
    sigprocmask(SIG_BLOCK, &blocked, &waiting_mask);
    for (int i = 0; i < HANDLED_COUNT; ++i)
        sigdelset(&waiting_mask, handled[i]);
}

int ct_interruption(void)
{
    return interruption;
}

void ct_signals_wait(struct pollfd *files, size_t count, double seconds)
{
    struct timespec limit = {(time_t)seconds, 0};
    limit.tv_nsec = (long)((seconds - (double)limit.tv_sec) * 1e9);
    if (ppoll(files, count, &limit, &waiting_mask) <= 0)
        return;
    /* ppoll takes no signal while a file is ready, and in a busy run one always is. */
    sigset_t blocked;
    sigprocmask(SIG_SETMASK, &waiting_mask, &blocked);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
}

void ct_signals_enter_child(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    /* In its own group, an executor does not take Ctrl-C for its case's crash. */
    setpgid(0, 0);
    signal(SIGPIPE, SIG_DFL);
    for (int i = 0; i < HANDLED_COUNT; ++i) {
        /* Ignoring a signal discards one that was sent to the old group and is still pending. */
        signal(handled[i], SIG_IGN);
        signal(handled[i], SIG_DFL);
    }
    sigprocmask(SIG_SETMASK, &waiting_mask, NULL);
}

void ct_signals_pass_on(void)
{
    if (!interruption)
        return;
    signal(interruption, SIG_DFL);
    sigprocmask(SIG_SETMASK, &waiting_mask, NULL);
    raise(interruption);
}
