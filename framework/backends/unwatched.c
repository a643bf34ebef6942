/* watch.h for the backends that do not see a kernel's accesses. */
#include "backends/watch.h"

bool ct_watch_follows_undefined(void)
{
    return false;
}

void ct_watch_mark(const void *device, size_t bytes, bool is_defined)
{
    (void)device, (void)bytes, (void)is_defined;
}

size_t ct_watch_find_undefined(const void *device, size_t bytes)
{
    (void)device;
    return bytes;
}

uint8_t ct_watch_undefined_bits(const void *device)
{
    (void)device;
    return 0;
}

bool ct_watch_explain_undefined(const void *device, ct_text *text)
{
    (void)device, (void)text;
    return false;
}

bool ct_watch_explain_last_write(const void *device, ct_text *text)
{
    (void)device, (void)text;
    return false;
}

void ct_watch_excuse(const char *place, bool is_for_races)
{
    (void)is_for_races;
    (void)place;
}

size_t ct_watch_take_excused(void)
{
    return 0;
}
