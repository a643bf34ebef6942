/* ct_assert on the host, where the first failure ends the launch at once. */
#include "backends/assertion.h"

#include "backends/host/grid.h"

#include <cuterion/internal/assertion.h>

#include <string.h>

ct_shown_ ct_show_double_(double value)
{
    ct_shown_ shown = {CT_SHOWN_DOUBLE_, 0};
    memcpy(&shown.bits_, &value, sizeof value);
    return shown;
}

ct_shown_ ct_show_float_(float value)
{
    return (ct_shown_){CT_SHOWN_FLOAT_, ct_show_double_(value).bits_};
}

ct_shown_ ct_show_unsigned_(__uint128_t value)
{
    return value >> 64 ? ct_show_double_((double)value)
                       : (ct_shown_){CT_SHOWN_UNSIGNED_, (uint64_t)value};
}

ct_shown_ ct_show_signed_(__int128_t value)
{
    return value >= 0          ? ct_show_unsigned_((__uint128_t)value)
           : value < INT64_MIN ? ct_show_double_((double)value)
                               : (ct_shown_){CT_SHOWN_SIGNED_, (uint64_t)value};
}

ct_shown_ ct_show_pointer_(const volatile void *value)
{
    return (ct_shown_){CT_SHOWN_POINTER_, (uintptr_t)value};
}

static ct_index_ index_of(ct_dim3 along, ct_dim3 size)
{
    return (ct_index_){{along.x, along.y, along.z}, {size.x, size.y, size.z}};
}

void ct_fail_assertion_(const char *file, int line, const char *text, ct_shown_ left,
                        ct_shown_ right, const char *relation)
{
    if (!ct_host.is_running)
        ct_host_assertion_(text, file, (unsigned)line, "ct_assert");
    const ct_place_ *place = &ct_host_place_;
    ct_assertion_ record = {.count_ = 1,
                            .left_ = left,
                            .right_ = right,
                            .thread_ = index_of(place->thread_, place->block_size_),
                            .block_ = index_of(place->block_, place->grid_size_),
                            .line_ = line};
    snprintf(record.relation_, sizeof record.relation_, "%s", relation);
    snprintf(record.text_, sizeof record.text_, "%s", text);
    snprintf(record.file_, sizeof record.file_, "%s", file);
    ct_describe_assertion(&record, ct_host.fault);
    ct_host_abandon(CT_ASSERTION_);
}

bool ct_backend_take_assertion(const ct_instance_ *instance, ct_assertion_ *record)
{
    (void)instance, (void)record;
    return false;
}
