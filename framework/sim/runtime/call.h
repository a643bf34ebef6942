/* What every call of the runtime does: take the one lock, and keep errors as CUDA does. */
#ifndef CT_SIM_RUNTIME_CALL_H
#define CT_SIM_RUNTIME_CALL_H

#include "sim/runtime/toolkit.h"

#include "sim/runtime/runtime.h"

/* Holds the lock until the function returns. Calls may nest. */
#define LOCK() LOCK_AS(__func__)
#define LOCK_AS(name)                                                    \
    __attribute__((cleanup(ct_runtime_leave), unused)) const int lock_ = \
        ct_runtime_enter(name, __builtin_return_address(0))

/* Returns the error, which has been noted already. */
#define TRY(call)                          \
    do {                                   \
        const cudaError_t tried_ = (call); \
        if (tried_ != cudaSuccess)         \
            return tried_;                 \
    } while (0)

/* Starts a call that needs a working device. */
#define ENTER() \
    LOCK();     \
    TRY(ct_runtime_device_status())

#define REQUIRE(condition, error)           \
    do {                                    \
        if (!(condition))                   \
            return ct_runtime_error(error); \
    } while (0)

/* A call of the runtime, and where the program made it. */
typedef struct {
    const char *name;
    const void *return_address;
} ct_runtime_call;

typedef struct {
    /* The outermost call in progress. */
    ct_runtime_call call;
    int depth;
    /* Stands for the return address of the next call, which nvcc's code makes; or NULL. */
    const void *next_site;
    /* The call came through a _ptsz or _ptds name, so stream 0 is the thread's own. */
    bool has_own_default;
    bool is_in_host_function;
    cudaError_t last_error;
    enum cudaStreamCaptureMode capture_mode;
} ct_runtime_thread_state;

extern _Thread_local ct_runtime_thread_state ct_runtime_thread;

/* The error of a kernel's fault, which every later call gives. */
extern cudaError_t ct_runtime_sticky_error;

/* The program changed a limit or an attribute, or reset the device. */
extern bool ct_runtime_is_reconfigured;

/* How many calls have begun, on all threads. */
extern uint64_t ct_runtime_call_count;

int ct_runtime_enter(const char *name, const void *return_address);
void ct_runtime_leave(const int *lock);

/* Notes an error for cudaGetLastError, and gives it back. */
static inline cudaError_t ct_runtime_error(cudaError_t error)
{
    if (error != cudaSuccess)
        ct_runtime_thread.last_error = error;
    return error;
}

cudaError_t ct_runtime_device_status(void);

/* Runs the program's code with the lock released. */
void ct_runtime_call_unlocked(void (*function)(void *), void *argument);

/* Sleeps until another thread is back from ct_runtime_call_unlocked. */
void ct_runtime_await_host_function(void);

/* Tells the user of a problem, and gives its error. */
cudaError_t ct_runtime_raise(const ct_sim_problem *problem);

/* Raises that the simulator lacks what the current call needs; NULL stands for the call itself. */
cudaError_t ct_runtime_lacks(const char *feature);

/* Shows the reports that the checks hold, unless a test framework takes them. */
void ct_runtime_show_reports(void);

/* Makes the current call tell a test framework of its reports as it returns. */
void ct_runtime_announce_reports(void);

/* Hands problems and reports to a test framework. */
void ct_runtime_listen(ct_sim_listener *listener);

/* Zeroed memory for the runtime's own objects. It does not return on failure. */
void *ct_runtime_new(size_t bytes);

#endif
