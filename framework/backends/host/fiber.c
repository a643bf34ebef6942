#include "backends/host/fiber.h"

#include "backends/host/sanitizer.h"

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#if defined(__x86_64__) && !defined(CT_PORTABLE_FIBERS)

/* The stack pointer, under the registers that a call preserves. */
typedef void *context;

void ct_swap_stacks(context *from, context to);

__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".type ct_swap_stacks, @function\n"
        "ct_swap_stacks:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov %rsi, %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    ret\n"
        ".size ct_swap_stacks, . - ct_swap_stacks\n"
        ".popsection");

static void make_context(context *made, char *stack, size_t size, void (*work)(void))
{
    /* Six registers, where to start, and a null return address that ends a backtrace. */
    uintptr_t *frame = (uintptr_t *)(stack + size) - 8;
    frame[6] = (uintptr_t)work;
    *made = frame;
}

static void swap_contexts(context *from, context *to)
{
    ct_swap_stacks(from, *to);
}

#else

#include <ucontext.h>

typedef ucontext_t context;

static void make_context(context *made, char *stack, size_t size, void (*work)(void))
{
    getcontext(made);
    made->uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    made->uc_link = NULL;
    makecontext(made, work, 0);
}

static void swap_contexts(context *from, context *to)
{
    swapcontext(from, to);
}

#endif

/* It lies just above its own stack, on a cache line that the fiber touches anyway. */
struct ct_fiber {
    context saved;
    ct_fiber *next_idle, *next_made;
    const void *stack;
    size_t stack_size;
    bool is_small;
};

static ct_fiber process, *running = &process, *made;
static size_t made_count;

/* Those with a whole stack, and those with a small one. */
static ct_fiber *idle[2];

/* Kernels are compiled to touch each page of a large frame, so none steps over the guard. */
#ifdef __x86_64__
enum { GUARD_BYTES = 16 * 1024 };
#else
enum { GUARD_BYTES = 64 * 1024 };
#endif

/* Stacks that all began at one offset in their pages would compete for a few cache sets. */
enum { STAGGER_STEP = 7 * 64, STAGGER_RANGE = 4096 };

enum { ALWAYS_WHOLE_STACKS = 1024, LEAST_STACK_BYTES = 16 * 1024 };

/* Under `ulimit -v`, the stacks past the first block's share a third of the address space. */
static size_t stack_bytes(bool is_small)
{
    static size_t small_bytes;
    if (is_small && !small_bytes) {
        struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
        getrlimit(RLIMIT_AS, &limit);
        const rlim_t share = limit.rlim_cur / 3 / CT_MOST_FIBERS;
        small_bytes = CT_FIBER_STACK_BYTES;
        while (small_bytes > LEAST_STACK_BYTES && small_bytes + GUARD_BYTES > share)
            small_bytes -= LEAST_STACK_BYTES;
    }
    return is_small ? small_bytes : CT_FIBER_STACK_BYTES;
}

/* An odd number of pages, which spreads the stacks over the TLB's sets as well. */
static size_t mapping_size(bool is_small)
{
    size_t page = (size_t)getpagesize();
    size_t bytes = GUARD_BYTES + stack_bytes(is_small) + STAGGER_RANGE + sizeof(ct_fiber);
    return ((bytes + page - 1) / page | 1) * page;
}

static ct_fiber *make_fiber(void (*work)(void))
{
    const bool is_small =
        made_count >= ALWAYS_WHOLE_STACKS && stack_bytes(true) < CT_FIBER_STACK_BYTES;
    size_t size = mapping_size(is_small);
    char *mapping =
        mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    char *stack = mapping + GUARD_BYTES;
    if (mprotect(stack, size - GUARD_BYTES, PROT_READ | PROT_WRITE) != 0) {
        munmap(mapping, size);
        return NULL;
    }
    size_t stagger = made_count++ * STAGGER_STEP % STAGGER_RANGE;
    size_t stack_size = (size - GUARD_BYTES - stagger - sizeof(ct_fiber)) / 16 * 16;
    ct_fiber *fiber = (ct_fiber *)(stack + stack_size);
    *fiber = (ct_fiber){
        .next_made = made, .stack = stack, .stack_size = stack_size, .is_small = is_small};
    make_context(&fiber->saved, stack, stack_size, work);
    made = fiber;
    return fiber;
}

ct_fiber *ct_fiber_take(void (*work)(void))
{
    ct_fiber *fiber = idle[false] ? idle[false] : idle[true];
    if (!fiber)
        return make_fiber(work);
    idle[fiber->is_small] = fiber->next_idle;
    return fiber;
}

#ifdef CT_ASAN

/* ASan hears that a switch to a fiber has finished only when that fiber leaves. Until then it knows
 * the stack's bounds but makes no fake stack, which would cost megabytes for each thread. */
__attribute__((no_sanitize_address)) static void swap_fibers(ct_fiber *from, ct_fiber *to)
{
    static void *process_fake_stack, *no_fake_stack;
    if (from != &process) {
        const void *stack;
        size_t size;
        __sanitizer_finish_switch_fiber(NULL, &stack, &size);
        if (!process.stack) {
            process.stack = stack;
            process.stack_size = size;
        }
    }
    __sanitizer_start_switch_fiber(from == &process ? &process_fake_stack : &no_fake_stack,
                                   to->stack, to->stack_size);
    swap_contexts(&from->saved, &to->saved);
    if (from == &process) {
        __sanitizer_finish_switch_fiber(process_fake_stack, NULL, NULL);
        process.stack = NULL;
    }
}

#else

static void swap_fibers(ct_fiber *from, ct_fiber *to)
{
    swap_contexts(&from->saved, &to->saved);
}

#endif

void ct_fiber_switch(ct_fiber *next)
{
    ct_fiber *previous = running;
    running = next ? next : &process;
    if (running != previous)
        swap_fibers(previous, running);
}

void ct_fiber_retire(ct_fiber *next)
{
    running->next_idle = idle[running->is_small];
    idle[running->is_small] = running;
    ct_fiber_switch(next);
}

bool ct_fiber_overflowed(const void *address)
{
    return running != &process && (uintptr_t)running->stack - 1 - (uintptr_t)address < GUARD_BYTES;
}

size_t ct_fiber_stack_bytes(void)
{
    return stack_bytes(running->is_small);
}

void ct_fiber_free_all(void)
{
    while (made) {
        ct_fiber *fiber = made;
        made = fiber->next_made;
        ASAN_UNPOISON_MEMORY_REGION(fiber->stack, fiber->stack_size);
        munmap((char *)fiber->stack - GUARD_BYTES, mapping_size(fiber->is_small));
    }
    idle[false] = idle[true] = NULL;
    made_count = 0;
}
