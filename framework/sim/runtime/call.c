#include "sim/runtime/call.h"

#include "sim/call_site.h"
#include "sim/runtime/status.h"

#include <pthread.h>
#include <string.h>

_Thread_local ct_runtime_thread_state ct_runtime_thread;
ct_runtime_shared_state ct_runtime_state;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_moved_on = PTHREAD_COND_INITIALIZER;

int ct_runtime_enter(const char *name, const void *return_address)
{
    if (ct_runtime_thread.depth++ == 0) {
        pthread_mutex_lock(&mutex);
        ct_runtime_thread.call = (ct_runtime_call){name, return_address};
        ct_runtime_thread.frame = __builtin_frame_address(0);
        ct_runtime_state.call_count += !ct_runtime_thread.is_own;
        if (ct_runtime_state.after_lock && !ct_runtime_thread.is_hidden)
            ct_runtime_state.after_lock();
    }
    return 0;
}

void ct_runtime_leave(const int *lock)
{
    (void)lock;
    assert(ct_runtime_thread.depth > 0);
    if (--ct_runtime_thread.depth > 0)
        return;
    ct_runtime_thread.has_own_default = false;
    if (ct_runtime_state.before_unlock && !ct_runtime_thread.is_hidden)
        ct_runtime_state.before_unlock();
    void (*const call_ended)(void) = ct_runtime_state.listener.call_ended;
    pthread_mutex_unlock(&mutex);
    if (call_ended)
        call_ended();
}

ct_sim_status ct_runtime_device_status(void)
{
    return ct_runtime_thread.is_in_host_function ? CT_SIM_IN_HOST_FUNCTION : ct_runtime_state.fault;
}

bool ct_runtime_is_in_dead_frame(const void *address)
{
    static _Thread_local void *lowest;
    static _Thread_local size_t bytes;
    pthread_attr_t attributes;
    if (!lowest && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &bytes);
        pthread_attr_destroy(&attributes);
    }
    /* A fiber runs on a stack of its own, and a stack with no limit has no known end. */
    enum { DEEPEST = 1 << 20 };
    const uintptr_t frame = (uintptr_t)ct_runtime_thread.frame;
    return frame - (uintptr_t)lowest < bytes && (uintptr_t)address >= (uintptr_t)lowest &&
           frame - (uintptr_t)address < DEEPEST;
}

void ct_runtime_call_unlocked(void (*function)(void *), void *argument)
{
    assert(ct_runtime_thread.depth > 0);
    const ct_runtime_thread_state saved = ct_runtime_thread;
    ct_runtime_thread = (ct_runtime_thread_state){.is_in_host_function = true};
    pthread_mutex_unlock(&mutex);
    function(argument);
    pthread_mutex_lock(&mutex);
    ct_runtime_thread = saved;
    ct_runtime_wake_threads();
}

void ct_runtime_wake_threads(void)
{
    pthread_cond_broadcast(&work_moved_on);
}

void ct_runtime_await_other_thread(void)
{
    ++ct_runtime_state.blocked_threads;
    pthread_cond_wait(&work_moved_on, &mutex); /* NOLINT(*-spuriously-wake*, cert-con*) */
    --ct_runtime_state.blocked_threads;
}

void ct_runtime_before_fork(void)
{
    (void)ct_runtime_enter("fork", NULL);
}

void ct_runtime_after_fork(bool is_child)
{
    if (is_child) {
        pthread_cond_init(&work_moved_on, NULL);
        ct_runtime_state.blocked_threads = 0;
    }
    ct_runtime_leave(NULL);
}

ct_sim_status ct_runtime_raise(const ct_sim_problem *problem)
{
    assert(problem->status != CT_SIM_FINE);
    if (ct_runtime_state.listener.problem)
        ct_runtime_state.listener.problem(problem);
    return problem->status;
}

ct_sim_status ct_runtime_lacks(const char *feature)
{
    const ct_runtime_call *call = &ct_runtime_thread.call;
    ct_text text = {0};
    if (feature)
        ct_text_printf(&text, "%s, for ", feature);
    ct_text_printf(&text, "%s", call->name);
    ct_sim_append_call_site(&text, call->return_address);
    ct_sim_problem problem = {0};
    ct_sim_fail(&problem, CT_SIM_LACKS, "the simulator lacks %s", text.data);
    ct_text_free(&text);
    return ct_runtime_raise(&problem);
}

void *ct_runtime_new(size_t bytes)
{
    return memset(ct_reallocate(NULL, bytes ? bytes : 1), 0, bytes);
}
