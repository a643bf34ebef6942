#include "sim/fronts/takeover.h"

#include "sim/runtime/call.h"
#include "sim/runtime/gpu.h"
#include "support/text.h"

static ct_sim_listener *listener;
static ct_text refusal;

/* What the listener hears once the lock is released. */
static _Thread_local ct_sim_problem unheard_problem;
static _Thread_local bool has_unheard_refusal;

static void keep_problem(const ct_sim_problem *problem)
{
    if (unheard_problem.status == CT_SIM_FINE)
        unheard_problem = *problem;
}

static void keep_refusal(const char *text)
{
    ct_text_clear(&refusal);
    ct_text_printf(&refusal, "%s", text);
    has_unheard_refusal = true;
}

static void tell_listener(void)
{
    const bool had_refusal = has_unheard_refusal;
    has_unheard_refusal = false;
    if (unheard_problem.status != CT_SIM_FINE) {
        const ct_sim_problem problem = unheard_problem;
        unheard_problem.status = CT_SIM_FINE;
        listener(&problem);
    } else if (had_refusal) {
        listener(NULL);
    }
}

void ct_sim_take_over(ct_sim_listener *new_listener, int architecture)
{
    LOCK();
    listener = new_listener;
    ct_runtime_state.listener = (ct_runtime_listener){
        .problem = keep_problem, .refusal = keep_refusal, .call_ended = tell_listener};
    ct_runtime_support_architecture(architecture);
}

const char *ct_sim_last_refusal(void)
{
    return ct_text_string(&refusal);
}
