/* The calls that a kernel compiled as C makes into the host backend. */
#ifndef CUTERION_INTERNAL_HOST_CALLS_H
#define CUTERION_INTERNAL_HOST_CALLS_H

#include <cuterion/launch.h>

CT_BEGIN_C_

/* Bytes on each side of shared memory that no kernel may write. */
#define CT_SHARED_GUARD_ 128

/* A call in a kernel. `serial` rises through the unit, and tells two calls on one line apart. */
typedef struct ct_kernel_site_ {
    const char *file;
    int line, serial;
} ct_kernel_site_;

#define CT_KERNEL_SITE_ ((ct_kernel_site_){__FILE__, __LINE__, __COUNTER__})

/* Not `static inline`, which C bars a kernel's own non-static inline functions from calling. */
#define CT_BUILTIN_ extern inline __attribute__((gnu_inline, always_inline, artificial))

/* The built-in variables of the running thread, under names that no axis macro takes. */
typedef struct ct_place_ {
    ct_dim3 thread_, block_, block_size_, grid_size_;
    /* Whether the launch is over the limit if its kernel uses all of its template's variables. */
    bool counts_shared_;
} ct_place_;

extern ct_place_ ct_host_place_;

typedef enum ct_sync_ {
    CT_SHUFFLE_INDEX_,
    CT_SHUFFLE_UP_,
    CT_SHUFFLE_DOWN_,
    CT_SHUFFLE_XOR_,
    CT_SYNC_WARP_,
    CT_VOTE_BALLOT_,
    CT_VOTE_ANY_,
    CT_VOTE_ALL_,
    CT_BARRIER_,
    CT_BARRIER_COUNT_,
    CT_BARRIER_AND_,
    CT_BARRIER_OR_
} ct_sync_;

/* One thread's part in a shuffle. */
typedef struct ct_shuffle_ {
    ct_sync_ kind;
    unsigned mask, operand, width;
    size_t size;
    const void *value;
    void *result;
} ct_shuffle_;

int ct_host_barrier_(ct_kernel_site_ site, ct_sync_ kind, int predicate);
unsigned ct_host_vote_(ct_kernel_site_ site, ct_sync_ kind, unsigned mask, int predicate);
void ct_host_shuffle_(ct_kernel_site_ site, const ct_shuffle_ *shuffle);
unsigned ct_host_active_mask_(ct_kernel_site_ site);

/* Comes before anything that a loop could wait on, and may run other threads. A fence or a sleep
 * has no address. */
void ct_host_poll_(ct_kernel_site_ site, const volatile void *address);

/* Comes after an atomic or a releasing store that changed memory. `counts` is true for one that
 * adds or subtracts, which is how blocks often number themselves. */
void ct_host_changed_(const volatile void *address, bool counts);

/* Every `extern __shared__` array starts CT_DYNAMIC_ALIGNMENT_ bytes into this. */
#define CT_DYNAMIC_ALIGNMENT_ 1024
extern char ct_host_dynamic_area_[];
#define CT_DYNAMIC_SHARED_ ((void *)(ct_host_dynamic_area_ + CT_DYNAMIC_ALIGNMENT_))

bool ct_host_is_shared_(const volatile void *address);

/* Each refuses the launch if it is over a limit of the running kernel. */
void ct_host_charge_shared_(int variable, size_t bytes);
void ct_host_require_bound_(unsigned most_threads);

/* Names a stretch of a kernel unit's own variables, which a case may change. */
void ct_host_watch_(const char *begin, const char *end);

CT_NORETURN_ void ct_host_trap_(ct_kernel_site_ site);
CT_NORETURN_ void ct_host_assertion_(const char *text, const char *file, unsigned line,
                                     const char *function);

/* The errors that the host can give, with CUDA's numbers. */
typedef enum ct_error_ {
    CT_SUCCESS_ = 0,
    CT_INVALID_VALUE_ = 1,
    CT_INVALID_CONFIGURATION_ = 9,
    CT_ILLEGAL_ADDRESS_ = 700,
    CT_ASSERTION_ = 710,
    CT_LAUNCH_FAILURE_ = 719
} ct_error_;

typedef struct ct_no_stream_ *ct_stream_;

/* What `<<<...>>>` becomes in a CT_FUNCTION. The kernel has ended when it returns. */
void ct_host_start_(void (*enter)(void **), void **arguments, ct_config config);
ct_error_ ct_host_last_error_(bool clear);
ct_error_ ct_host_memset_(void *memory, int byte, size_t count, ct_stream_ stream);

CT_END_C_

#endif
