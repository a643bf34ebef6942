#include "backends/watch.h"

#include "sim/device/device.h"

bool ct_watch_follows_undefined(void)
{
    return !ct_sim_device_checks()->reports.settings.is_off[CT_SIM_CHECK_UNDEFINED];
}

void ct_watch_mark(const void *device, size_t bytes, bool is_defined)
{
    ct_sim_mark(ct_sim_device_checks()->undefined, device, bytes, is_defined);
}

size_t ct_watch_find_undefined(const void *device, size_t bytes)
{
    return ct_sim_find_undefined(ct_sim_device_checks()->undefined, device, bytes);
}

uint8_t ct_watch_undefined_bits(const void *device)
{
    return ct_sim_undefined_bits(ct_sim_device_checks()->undefined, device);
}

bool ct_watch_explain_undefined(const void *device, ct_text *text)
{
    return ct_sim_explain_undefined(ct_sim_device_checks()->undefined, device, text);
}

bool ct_watch_explain_last_write(const void *device, ct_text *text)
{
    return ct_sim_explain_last_write(ct_sim_device_checks()->races, device, text);
}

void ct_watch_excuse(const char *place, bool is_for_races)
{
    ct_sim_excuse(&ct_sim_device_checks()->reports, place, is_for_races);
}

size_t ct_watch_take_excused(void)
{
    return ct_sim_take_excused(&ct_sim_device_checks()->reports);
}
