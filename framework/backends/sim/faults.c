#include "backends/sim/faults.h"

#include <string.h>

static ct_sim_problem heard;
static ct_text reports;
static bool has_found, is_broken;
static _Thread_local void (*announce)(const ct_fault *fault);

bool ct_backend_broken(void)
{
    return is_broken;
}

void ct_sim_set_broken(bool new_is_broken)
{
    is_broken = new_is_broken;
}

void ct_sim_announce_to(void (*new_announce)(const ct_fault *fault))
{
    announce = new_announce;
}

/* A text that is too long loses whole lines, from the end. */
static void set_text(ct_fault *fault, const ct_text *text)
{
    static const char more[] = "\n(and more, which does not fit here)";
    const char *start = ct_text_string(text);
    size_t length = text->length;
    const bool is_cut = length >= sizeof fault->text;
    if (is_cut) {
        const char *end = memrchr(start, '\n', sizeof fault->text - sizeof more);
        length = end ? (size_t)(end - start) : sizeof fault->text - sizeof more;
    }
    while (length > 0 && start[length - 1] == '\n')
        --length;
    snprintf(fault->text, sizeof fault->text, "%.*s%s", (int)length, start, is_cut ? more : "");
}

/* False if there is nothing to tell. */
static bool describe(cudaError_t status, ct_fault *fault)
{
    void (*const saved)(const ct_fault *) = announce;
    announce = NULL;
    ct_sim_finish();
    announce = saved;
    has_found |= ct_sim_take_reports(&ct_sim_device_checks()->reports, &reports).findings > 0;
    const bool has_problem = heard.status != CT_SIM_FINE, is_lacking = heard.status == CT_SIM_LACKS;
    const cudaError_t error = is_lacking    ? cudaSuccess
                              : has_problem ? (cudaError_t)heard.status
                                            : status;
    if (!has_found && !has_problem && error == cudaSuccess)
        return false;

    /* What was found before the simulator had to give up is a failure all the same. */
    *fault = (ct_fault){.is_skip = is_lacking && !has_found};
    if (error != cudaSuccess && (!has_found || has_problem))
        fault->error = cudaGetErrorName(error);
    ct_text text = {0};
    if (has_problem && !is_lacking)
        ct_text_printf(&text, "%s\n  ", heard.text);
    if (error != cudaSuccess)
        ct_text_printf(&text, "%s (%s)\n", cudaGetErrorString(error), cudaGetErrorName(error));
    ct_text_printf(&text, "%s%s", ct_text_string(&reports), is_lacking ? heard.text : "");
    set_text(fault, &text);
    ct_text_free(&text);
    return true;
}

static void forget(void)
{
    is_broken |= heard.status >= CT_SIM_ILLEGAL_ADDRESS && heard.status != CT_SIM_LACKS;
    heard.status = CT_SIM_FINE;
    ct_text_clear(&reports);
    has_found = false;
    if (!is_broken)
        ct_sim_forget_errors();
}

bool ct_sim_take_fault(cudaError_t status, ct_fault *fault)
{
    const bool is_fine = !describe(status, fault);
    if (!is_fine || reports.length)
        forget();
    return is_fine;
}

void ct_sim_hear(const ct_sim_problem *problem)
{
    if (problem && heard.status == CT_SIM_FINE)
        heard = *problem;
    if (!announce)
        return;
    /* A function that meets an error may well call exit, so the launch is told now. */
    ct_fault fault = {0};
    if (problem)
        describe(cudaSuccess, &fault);
    else
        snprintf(fault.text, sizeof fault.text, "%s", ct_sim_last_refusal());
    if (fault.is_skip)
        forget();
    announce(&fault);
}

void ct_sim_hear_line(const char *file, int line)
{
    ct_fault fault = {0};
    snprintf(fault.text, sizeof fault.text, "a kernel was still running, at %s:%d", file, line);
    if (announce)
        announce(&fault);
}
