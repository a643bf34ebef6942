/* Fibers: a pool of stacks, and the switch between them. NULL stands for the process's own stack.
 * Define CT_PORTABLE_FIBERS to use <ucontext.h> on x86-64 too. */
#ifndef CT_BACKENDS_HOST_FIBER_H
#define CT_BACKENDS_HOST_FIBER_H

#include <stdbool.h>
#include <stddef.h>

/* Each stack takes two of the 65,530 memory mappings that Linux allows a process. */
enum { CT_FIBER_STACK_BYTES = 256 * 1024, CT_MOST_FIBERS = 20 * 1024 };

typedef struct ct_fiber ct_fiber;

/* An idle fiber, or else a new one that will start in `work`, which never returns. NULL if there is
 * no memory for one. */
ct_fiber *ct_fiber_take(void (*work)(void));

/* Returns when some fiber switches back. */
void ct_fiber_switch(ct_fiber *next);

/* As ct_fiber_switch, and the running fiber is idle until it is taken again. */
void ct_fiber_retire(ct_fiber *next);

/* Whether a fault at `address` means that the running fiber has overflowed its stack. */
bool ct_fiber_overflowed(const void *address);

/* The running fiber's. It is less than CT_FIBER_STACK_BYTES only where address space is short. */
size_t ct_fiber_stack_bytes(void);

/* Frees every fiber, idle or not. Call it from the process's own stack. */
void ct_fiber_free_all(void);

#endif
