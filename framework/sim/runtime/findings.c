#include "sim/runtime/findings.h"

#include "sim/call_site.h"
#include "sim/device/device.h"

static const ct_sim_place *look_up(const void *return_address)
{
    ct_text site = {0};
    ct_sim_append_call_site(&site, return_address);
    const ct_sim_place *place = NULL;
    if (site.length) {
        const char *file = site.data + strlen(" at "), *colon = strrchr(file, ':');
        place = ct_sim_keep_place(
            (ct_sim_place){.file = ct_sim_keep_path((ct_sim_word){file, (size_t)(colon - file)}),
                           .line = (int)strtol(colon + 1, NULL, 10)});
    }
    ct_text_free(&site);
    return place;
}

const ct_sim_place *ct_runtime_place_at(const void *return_address)
{
    /* Each search starts a process. 1 stands for no place. */
    static ct_sim_table known;
    uint64_t *place = ct_sim_table_at(&known, (ct_sim_key){.first = (uintptr_t)return_address});
    if (!*place)
        *place = (uintptr_t)look_up(return_address) | 1;
    return (const ct_sim_place *)(uintptr_t)(*place - 1);
}

bool ct_runtime_is_news(const ct_sim_place *one, const ct_sim_place *other)
{
    return ct_sim_is_first_report(&ct_sim_device_checks()->reports, CT_SIM_CHECK_STREAMS, one,
                                  other);
}

void ct_runtime_report(const char *text)
{
    ct_sim_report(&ct_sim_device_checks()->reports, CT_SIM_CHECK_STREAMS, "%s", text);
    if (ct_runtime_state.listener.work_ended)
        ct_runtime_state.listener.work_ended();
}

void ct_runtime_report_refusal(const char *text)
{
    ct_sim_report_refusal(&ct_sim_device_checks()->reports, text);
    if (ct_runtime_state.listener.refusal)
        ct_runtime_state.listener.refusal(text);
}

ct_sim_status ct_runtime_refuse(ct_sim_status status, const char *reason)
{
    ct_text text = {0};
    ct_text_printf(&text, "a GPU would refuse %s", ct_runtime_thread.call.name);
    ct_sim_append_call_site(&text, ct_runtime_thread.call.return_address);
    ct_text_printf(&text, ": %s", reason);
    ct_runtime_report_refusal(text.data);
    ct_text_free(&text);
    return status;
}
