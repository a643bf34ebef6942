#include "sim/runtime/call.h"

#include "sim/runtime/names.h"
#include "sim/runtime/standalone.h"

#include <pthread.h>
#include <string.h>

_Thread_local ct_runtime_thread_state ct_runtime_thread;
cudaError_t ct_runtime_sticky_error;
bool ct_runtime_is_reconfigured;
uint64_t ct_runtime_call_count;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t host_function_ended = PTHREAD_COND_INITIALIZER;

static ct_sim_listener *listener;

/* What the listener hears once the lock is released. */
static _Thread_local ct_sim_problem unheard_problem;
static _Thread_local bool has_unheard_reports;

int ct_runtime_enter(const char *name, const void *return_address)
{
    if (ct_runtime_thread.depth++ == 0) {
        pthread_mutex_lock(&mutex);
        const void *site = ct_runtime_thread.next_site;
        ct_runtime_thread.call = (ct_runtime_call){name, site ? site : return_address};
        ct_runtime_thread.next_site = NULL;
        ++ct_runtime_call_count;
    }
    return 0;
}

void ct_runtime_leave(const int *lock)
{
    (void)lock;
    if (--ct_runtime_thread.depth > 0)
        return;
    ct_runtime_thread.has_own_default = false;
    pthread_mutex_unlock(&mutex);
    const bool had_reports = has_unheard_reports;
    has_unheard_reports = false;
    if (unheard_problem.status != CT_SIM_FINE) {
        const ct_sim_problem problem = unheard_problem;
        unheard_problem.status = CT_SIM_FINE;
        listener(&problem);
    } else if (had_reports) {
        listener(NULL);
    }
}

cudaError_t ct_runtime_device_status(void)
{
    if (!listener)
        ct_runtime_standalone_start();
    REQUIRE(!ct_runtime_thread.is_in_host_function, cudaErrorNotPermitted);
    return ct_runtime_error(ct_runtime_sticky_error);
}

void ct_runtime_call_unlocked(void (*function)(void *), void *argument)
{
    const ct_runtime_thread_state saved = ct_runtime_thread;
    ct_runtime_thread = (ct_runtime_thread_state){.is_in_host_function = true};
    pthread_mutex_unlock(&mutex);
    function(argument);
    pthread_mutex_lock(&mutex);
    ct_runtime_thread = saved;
    pthread_cond_broadcast(&host_function_ended);
}

void ct_runtime_await_host_function(void)
{
    pthread_cond_wait(&host_function_ended, &mutex); /* NOLINT(*-spuriously-wake*, cert-con*) */
}

cudaError_t ct_runtime_raise(const ct_sim_problem *problem)
{
    if (!listener)
        ct_runtime_standalone_show_problem(problem);
    else if (unheard_problem.status == CT_SIM_FINE)
        unheard_problem = *problem;
    return ct_runtime_error((cudaError_t)problem->status);
}

cudaError_t ct_runtime_lacks(const char *feature)
{
    const ct_runtime_call *call = &ct_runtime_thread.call;
    ct_text text = {0};
    if (feature)
        ct_text_printf(&text, "%s, for ", feature);
    ct_text_printf(&text, "%s", call->name);
    ct_runtime_append_call_site(&text, call->return_address);
    ct_sim_problem problem = {0};
    ct_sim_fail(&problem, CT_SIM_LACKS, "the simulator lacks %s", text.data);
    ct_text_free(&text);
    return ct_runtime_raise(&problem);
}

void ct_runtime_show_reports(void)
{
    if (!listener)
        ct_runtime_standalone_show_reports();
}

void ct_runtime_announce_reports(void)
{
    ct_runtime_show_reports();
    has_unheard_reports = listener != NULL;
}

void ct_runtime_listen(ct_sim_listener *new_listener)
{
    listener = new_listener;
}

void *ct_runtime_new(size_t bytes)
{
    return memset(ct_reallocate(NULL, bytes ? bytes : 1), 0, bytes);
}

cudaError_t cudaPeekAtLastError(void)
{
    return ct_runtime_thread.last_error;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = ct_runtime_thread.last_error;
    ct_runtime_thread.last_error = cudaSuccess;
    return error;
}
