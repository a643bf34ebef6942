#include "sim/memory/guards.h"

#include "support/bounce.h"
#include "support/text.h"

#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Past either of these, the rest of a guard is lifted unseen. */
enum { MOST_TOUCHES = 4096, TOUCHES_EACH = 512 };

typedef struct {
    /* Whole pages; and the allocation. */
    uintptr_t start, end, lowest, highest;
    size_t touch_count;
} guard;

/* The handler takes this too, so its holder must touch no guarded page. */
static atomic_flag lock = ATOMIC_FLAG_INIT;
static guard guards[CT_SIM_MOST_GUARDS];
static ct_sim_touch touches[MOST_TOUCHES];
static size_t guard_count, touch_count, lift_count, page_bytes;
static bool has_seen_poll, is_io_bounced;
/* A page for each touch. */
static char *copies;
static struct sigaction programs_action;

static void take_lock(void)
{
    while (atomic_flag_test_and_set(&lock))
        continue;
}

static bool protect(uintptr_t start, uintptr_t end, int access)
{
    return mprotect((void *)start, end - start, access) == 0;
}

static void keep_copy(ct_sim_touch *touch)
{
    touch->before =
        memcpy(copies + (size_t)(touch - touches) * page_bytes, touch->start, touch->bytes);
}

/* Leaves out the handler's own frames, which end at the one that it returns to. */
static ct_sim_callers find_callers(const void *after_handler)
{
    enum { MOST_FRAMES = CT_SIM_CALLERS + 6 };
    void *frames[MOST_FRAMES];
    const int count = backtrace(frames, MOST_FRAMES);
    int first = 0;
    while (first < count && frames[first++] != after_handler)
        continue;
    ct_sim_callers callers = {0};
    /* The first is the access itself, and a return address would be just past that. */
    for (int index = 0; index < CT_SIM_CALLERS && first + index < count; ++index)
        callers.of[index] = (char *)frames[first + index] + (index == 0);
    return callers;
}

static ct_sim_touch *last_touch_at(uintptr_t start)
{
    for (size_t index = touch_count; index-- > 0;)
        if ((uintptr_t)touches[index].start == start)
            return &touches[index];
    return NULL;
}

/* A write to a fresh page faults twice, as the first fault lets the page be read. */
static void let_through(guard *found, uintptr_t address, ct_sim_callers callers)
{
    const uintptr_t page = address - address % page_bytes, end = page + page_bytes;
    const uintptr_t start = page > found->lowest ? page : found->lowest;
    ct_sim_touch *touch = last_touch_at(start);
    bool is_through = false;
    if (touch && !touch->is_closed) {
        if (!touch->before) {
            keep_copy(touch);
            touch->was_first_written = touch->first_user.of[0] == callers.of[0];
            touch->first_writer = callers;
        }
        is_through = protect(page, end, PROT_READ | PROT_WRITE);
    } else if (touch_count < MOST_TOUCHES && found->touch_count++ < TOUCHES_EACH) {
        has_seen_poll |=
            touch && (uintptr_t)touch->first == address && touch->first_user.of[0] == callers.of[0];
        touches[touch_count++] =
            (ct_sim_touch){.start = (const char *)start,
                           .bytes = (end < found->highest ? end : found->highest) - start,
                           .first = (const char *)address,
                           .first_user = callers};
        is_through = protect(page, end, PROT_READ);
    }
    if (!is_through)
        protect(found->start, found->end, PROT_READ | PROT_WRITE);
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    const int error = errno;
    const uintptr_t address = (uintptr_t)info->si_addr;
    const bool is_protected = info->si_code == SEGV_ACCERR;
    const ct_sim_callers callers =
        is_protected ? find_callers(__builtin_return_address(0)) : (ct_sim_callers){0};
    take_lock();
    guard *found = guards;
    while (found < guards + guard_count && (address < found->start || address >= found->end))
        ++found;
    const bool is_guarded = is_protected && found < guards + guard_count;
    if (is_guarded)
        let_through(found, address, callers);
    /* Another thread may have lifted the guard since the fault, so the access gets another try. */
    static _Thread_local size_t lifts_seen;
    const bool is_ours = is_guarded || (is_protected && lifts_seen != lift_count);
    lifts_seen = lift_count;
    atomic_flag_clear(&lock);
    errno = error;
    if (is_ours)
        return;
    if (programs_action.sa_flags & SA_SIGINFO) {
        programs_action.sa_sigaction(number, info, context);
    } else if (programs_action.sa_handler != SIG_DFL && programs_action.sa_handler != SIG_IGN) {
        programs_action.sa_handler(number);
    } else {
        sigaction(number, &programs_action, NULL);
        raise(number);
    }
}

/* The program may have put a handler of its own in place since the last time. */
static void take_faults(void)
{
    if (!copies) {
        page_bytes = (size_t)sysconf(_SC_PAGESIZE);
        copies = ct_reallocate(NULL, MOST_TOUCHES * page_bytes);
        is_io_bounced = ct_is_io_bounced();
        /* Its first call loads a library, which a handler must not do. */
        (void)find_callers(NULL);
    }
    struct sigaction ours = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK}, found;
    sigaction(SIGSEGV, NULL, &found);
    if (found.sa_sigaction == on_fault)
        return;
    programs_action = found;
    sigaction(SIGSEGV, &ours, NULL);
}

/* For part of a page that holds other things too, and so cannot be protected. */
static void compare_later(uintptr_t start, uintptr_t end)
{
    if (start >= end || touch_count == MOST_TOUCHES)
        return;
    touches[touch_count] = (ct_sim_touch){.start = (const char *)start, .bytes = end - start};
    keep_copy(&touches[touch_count++]);
}

void ct_sim_guard(const ct_sim_allocation *allocation, uint64_t start, uint64_t end)
{
    if (guard_count == CT_SIM_MOST_GUARDS ||
        (allocation->kind == CT_SIM_REGISTERED && allocation->extent.is_read_only))
        return;
    if (!guard_count)
        take_faults();
    /* The C library's streams copy a small buffer themselves, and give a large one to the system.
     */
    if (!is_io_bounced && allocation->bytes >= BUFSIZ / 2)
        return;
    guard added = {start - start % page_bytes, (end + page_bytes - 1) / page_bytes * page_bytes,
                   allocation->address, allocation->address + allocation->bytes, 0};
    take_lock();
    if (allocation->kind == CT_SIM_REGISTERED && added.start < added.lowest) {
        added.start += page_bytes;
        compare_later(start, end < added.start ? end : added.start);
    }
    if (allocation->kind == CT_SIM_REGISTERED && added.end > added.highest &&
        added.end > added.start) {
        added.end -= page_bytes;
        compare_later(start > added.end ? start : added.end, end);
    }
    guards[guard_count++] = added;
    protect(added.start, added.end, PROT_NONE);
    atomic_flag_clear(&lock);
}

bool ct_sim_renew_guards(void)
{
    take_lock();
    for (ct_sim_touch *touch = touches; touch < touches + touch_count; ++touch) {
        const uintptr_t page = (uintptr_t)touch->start - (uintptr_t)touch->start % page_bytes;
        if (touch->first && touch->is_old && !touch->is_closed)
            touch->is_closed = protect(page, page + page_bytes, PROT_NONE);
        touch->is_old = true;
    }
    const bool is_polled = has_seen_poll;
    atomic_flag_clear(&lock);
    return is_polled;
}

size_t ct_sim_lift_guards(const ct_sim_touch **found)
{
    if (!guard_count)
        return 0;
    take_lock();
    for (; guard_count; --guard_count)
        protect(guards[guard_count - 1].start, guards[guard_count - 1].end, PROT_READ | PROT_WRITE);
    const size_t count = touch_count;
    touch_count = 0;
    has_seen_poll = false;
    ++lift_count;
    atomic_flag_clear(&lock);
    *found = touches;
    return count;
}
