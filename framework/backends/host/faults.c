/* Saying what went wrong in a kernel, and leaving the grid. */
#include "backends/host/grid.h"
#include "backends/host/sanitizer.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char text[48];
} label;

static label label_of(ct_dim3 index)
{
    label made;
    snprintf(made.text, sizeof made.text, "(%u,%u,%u)", index.x, index.y, index.z);
    return made;
}

void ct_host_abandon(ct_error_ error)
{
    ct_host.error = error;
    ct_fiber_switch(NULL);
    abort();
}

void ct_host_fail(const ct_thread *thread, const char *format, ...)
{
    char *text = ct_host.fault->text;
    size_t size = sizeof ct_host.fault->text;
    int length = snprintf(text, size, "block %s%s%s: ", label_of(ct_host.block->index).text,
                          thread ? ", thread " : "", thread ? label_of(thread->index).text : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, size - (size_t)length, format, arguments);
    va_end(arguments);
    ct_host_abandon(ct_host.error ? ct_host.error : CT_LAUNCH_FAILURE_);
}

const char *ct_host_sync_name(ct_sync_ kind)
{
    static const char *const names[] = {
        [CT_SHUFFLE_INDEX_] = "__shfl_sync",     [CT_SHUFFLE_UP_] = "__shfl_up_sync",
        [CT_SHUFFLE_DOWN_] = "__shfl_down_sync", [CT_SHUFFLE_XOR_] = "__shfl_xor_sync",
        [CT_SYNC_WARP_] = "__syncwarp",          [CT_VOTE_BALLOT_] = "__ballot_sync",
        [CT_VOTE_ANY_] = "__any_sync",           [CT_VOTE_ALL_] = "__all_sync",
        [CT_BARRIER_] = "__syncthreads",         [CT_BARRIER_COUNT_] = "__syncthreads_count",
        [CT_BARRIER_AND_] = "__syncthreads_and", [CT_BARRIER_OR_] = "__syncthreads_or"};
    return names[kind];
}

void ct_host_fail_barrier(const ct_thread *first, const ct_thread *other)
{
    ct_host_fail(other, "divergent barrier: it is in %s at %s:%d, and thread %s is in %s at %s:%d",
                 ct_host_sync_name(other->kind), other->site.file, other->site.line,
                 label_of(first->index).text, ct_host_sync_name(first->kind), first->site.file,
                 first->site.line);
}

void ct_host_fail_mask(const ct_thread *waiter, const ct_thread *other)
{
    char other_mask[32] = "";
    if (other->kind < CT_BARRIER_)
        snprintf(other_mask, sizeof other_mask, " with mask 0x%08x", other->mask);
    ct_host_fail(waiter,
                 "wrong mask: %s at %s:%d has mask 0x%08x, but lane %u, thread %s, never arrives: "
                 "it called %s at %s:%d%s",
                 ct_host_sync_name(waiter->kind), waiter->site.file, waiter->site.line,
                 waiter->mask, other->number % CT_WARP_SIZE, label_of(other->index).text,
                 ct_host_sync_name(other->kind), other->site.file, other->site.line, other_mask);
}

/* A barrier completes once every live thread is at it, so some member is in a warp-level call. */
void ct_host_fail_stuck(void)
{
    const ct_warp *warp = ct_host.block->warps;
    while (!warp->waiting)
        ++warp;
    const ct_thread *waiter = ct_first_member(warp, warp->waiting), *other = waiter;
    for (uint32_t rest = waiter->mask & warp->live;
         other->kind == waiter->kind && other->mask == waiter->mask; rest &= rest - 1)
        other = ct_first_member(warp, rest);
    ct_host_fail_mask(waiter, other);
}

void ct_host_fail_spinning(unsigned resident_count, uint64_t unstarted_count)
{
    char unstarted[96] = "";
    if (unstarted_count)
        snprintf(unstarted, sizeof unstarted, ", and %llu more cannot start until one ends",
                 (unsigned long long)unstarted_count);
    const ct_host_block *block = ct_host.block;
    ct_host_fail(block->poller,
                 "deadlock: it spins at %s:%d, and no thread is left to end the wait "
                 "(%u %s waiting%s)",
                 block->polled_at.file, block->polled_at.line, resident_count,
                 resident_count == 1 ? "block is" : "blocks are", unstarted);
}

/* These faults leave a CUDA context unusable, and here the kernel may have written anywhere. */
static bool is_broken;

bool ct_backend_broken(void)
{
    return is_broken;
}

void ct_host_trap_(ct_kernel_site_ site)
{
    is_broken = ct_host.has_trapped = true;
    ct_host_fail(ct_host.thread, "__trap at %s:%d", site.file, site.line);
}

void ct_host_assertion_(const char *text, const char *file, unsigned line, const char *function)
{
    if (!ct_host.is_running) {
        fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, text);
        abort();
    }
    is_broken = true;
    ct_host.error = CT_ASSERTION_;
    ct_host_fail(ct_host.thread, "assertion `%s` failed at %s:%u", text, file, line);
}

static void on_signal(int number, siginfo_t *details, void *context)
{
    (void)context;
    is_broken = true;
    if (number == SIGFPE)
        ct_host_fail(ct_host.thread, "integer division by zero, or one that overflows (SIGFPE)");
    if (number == SIGILL)
        ct_host_fail(ct_host.thread, "a trap that the C compiler put in place of undefined "
                                     "behaviour, such as a division by zero (SIGILL)");
    ct_host.error = CT_ILLEGAL_ADDRESS_;
    ct_host.fault->address = details->si_addr;
    if (ct_fiber_overflowed(details->si_addr))
        ct_host_fail(ct_host.thread, "stack overflow: this thread has %zu KB",
                     ct_fiber_stack_bytes() / 1024);
    if (details->si_code == SI_KERNEL)
        ct_host_fail(ct_host.thread, "illegal address: a wild or misaligned pointer");
    ct_host_fail(ct_host.thread, "illegal address 0x%llx (%s)",
                 (unsigned long long)(uintptr_t)details->si_addr,
                 number == SIGBUS ? "SIGBUS" : "SIGSEGV");
}

enum { SIGNAL_COUNT = 4 };
static const int signals[SIGNAL_COUNT] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
static struct sigaction previous_actions[SIGNAL_COUNT];
static stack_t previous_stack;

void ct_host_catch_signals(void)
{
    static char stack[64 * 1024];
    ct_host.is_running = true;
    ASAN_UNPOISON_MEMORY_REGION(stack, sizeof stack);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, &previous_stack);
    /* The handler never returns, so it must not block its signal. */
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (int i = 0; i < SIGNAL_COUNT; ++i)
        sigaction(signals[i], &action, &previous_actions[i]);
}

void ct_host_restore_signals(void)
{
    ct_host.is_running = false;
    for (int i = 0; i < SIGNAL_COUNT; ++i)
        sigaction(signals[i], &previous_actions[i], NULL);
    sigaltstack(&previous_stack, NULL);
}
