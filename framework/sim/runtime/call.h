/* What every call of the runtime has: the one lock, its thread, and whom to tell of problems.
 *
 * A front holds the lock around each `ct_runtime_` function; a `ct_sim_` one takes it for itself.
 * The core prints nothing, reads no setting and never ends the process: that is for its listener.
 */
#ifndef CT_SIM_RUNTIME_CALL_H
#define CT_SIM_RUNTIME_CALL_H

#include "sim/problem.h"

/* Holds the lock until the function returns. Calls may nest. */
#define LOCK() LOCK_AS(__func__)
#define LOCK_AS(name)                                                    \
    __attribute__((cleanup(ct_runtime_leave), unused)) const int lock_ = \
        ct_runtime_enter(name, __builtin_return_address(0))

int ct_runtime_enter(const char *name, const void *return_address);
void ct_runtime_leave(const int *lock);

/* A call of a front, and where the program made it. */
typedef struct {
    const char *name;
    const void *return_address;
} ct_runtime_call;

/* Whose captures forbid a thread the calls that cannot be recorded: any, its own, or none. */
typedef enum {
    CT_RUNTIME_GLOBAL,
    CT_RUNTIME_THREAD_LOCAL,
    CT_RUNTIME_RELAXED
} ct_runtime_capture_mode;

typedef struct {
    /* The outermost call in progress. */
    ct_runtime_call call;
    int depth;
    /* Of that call. The program's own frames lie above it. */
    const char *frame;
    /* Until that call returns, the default stream is the thread's own. */
    bool has_own_default;
    bool is_in_host_function, is_exiting;
    /* It is the runtime's own, whose calls are not counted; they do not run `after_lock` and
     * `before_unlock` while it is hidden. */
    bool is_own, is_hidden;
    ct_runtime_capture_mode capture_mode;
} ct_runtime_thread_state;

extern _Thread_local ct_runtime_thread_state ct_runtime_thread;

/* Any member may be NULL. */
typedef struct {
    /* With the lock held: a kernel's fault, or something that the simulator lacks; why a launch was
     * refused, which the checks hold as a report too; and the end of work, which may add reports.
     */
    void (*problem)(const ct_sim_problem *problem);
    void (*refusal)(const char *text);
    void (*work_ended)(void);
    /* With the lock released, so it need not return. */
    void (*call_ended)(void);
} ct_runtime_listener;

typedef struct {
    ct_runtime_listener listener;
    /* A kernel's fault, which every later call gives. */
    ct_sim_status fault;
    /* The program changed a limit or an attribute, or reset the device. */
    bool is_reconfigured;
    /* The host shares memory or a function with the device, so it may wait for work with no call.
     */
    bool host_can_watch;
    /* How many calls have begun, on the program's threads. */
    uint64_t call_count;
    /* Threads that cannot go on before the work that is running has ended, and our own idle one. */
    size_t blocked_threads;
    /* A kernel has released the lock to wait for the host, and no other work may run. If it is
     * abandoned, as the process exits, it never comes back. */
    bool is_paused, is_abandoned;
    /* If set, they run as the outermost call begins and ends. */
    void (*after_lock)(void), (*before_unlock)(void);
    /* Set with no lock held. */
    _Atomic bool is_exiting;
} ct_runtime_shared_state;

extern ct_runtime_shared_state ct_runtime_state;

/* Whether this thread can use the device now. */
ct_sim_status ct_runtime_device_status(void);

/* Whether the address is in this thread's stack, in a frame whose function has returned. */
bool ct_runtime_is_in_dead_frame(const void *address);

/* Runs the program's code with the lock released. */
void ct_runtime_call_unlocked(void (*function)(void *), void *argument);

/* Sleeps until another thread is back from ct_runtime_call_unlocked, or wakes it. */
void ct_runtime_await_other_thread(void);
void ct_runtime_wake_threads(void);

/* Round a fork, so that the child finds the lock free and no thread waiting. */
void ct_runtime_before_fork(void);
void ct_runtime_after_fork(bool is_child);

/* Tells the listener of a problem, and gives its status. */
ct_sim_status ct_runtime_raise(const ct_sim_problem *problem);

/* Raises that the simulator lacks what the current call needs; NULL stands for the call itself. */
ct_sim_status ct_runtime_lacks(const char *feature);

/* Zeroed memory for the runtime's own objects. It does not return on failure. */
void *ct_runtime_new(size_t bytes);

#endif
