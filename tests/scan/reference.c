#include "reference.h"

#include <string.h>

static void combine(ct_value total, enum scan_operator op, ct_value item)
{
    if (op == OP_ALTERNATE)
        alternate(total.bytes, item.bytes, total.type->size);
    else
        ct_fold(total, (ct_operator)op, item);
}

static bool starts_segment(ct_buffer *keys, size_t index)
{
    if (index == 0 || !keys)
        return index == 0;
    return memcmp(ct_get(keys, index - 1).bytes, ct_get(keys, index).bytes, keys->type->size) != 0;
}

ct_value scan_identity(const ct_type *type, enum scan_operator op)
{
    return ct_identity(type, op == OP_ALTERNATE ? CT_SUM : (ct_operator)op);
}

ct_buffer *scan_reference(ct_buffer *in, const ct_type *out_type, scan_rule rule)
{
    ct_buffer *out = ct_alloc(out_type, in->count);
    const ct_value total = ct_convert(rule.start.type, rule.start);
    for (size_t index = 0; index < in->count; ++index) {
        const bool is_first = starts_segment(rule.keys, index);
        if (is_first)
            memcpy(total.bytes, rule.start.bytes, total.type->size);
        if (rule.mode == MODE_EXCLUSIVE)
            ct_set(out, index, total);
        if (is_first && rule.skips_start)
            memcpy(total.bytes, ct_convert(total.type, ct_get(in, index)).bytes, total.type->size);
        else
            combine(total, rule.op, ct_get(in, index));
        if (rule.mode == MODE_INCLUSIVE)
            ct_set(out, index, total);
    }
    return out;
}

ct_buffer *scan_aggregate(ct_buffer *in, enum scan_operator op)
{
    const ct_value total = ct_convert(in->type, ct_get(in, 0));
    for (size_t index = 1; index < in->count; ++index)
        combine(total, op, ct_get(in, index));
    return ct_from(in->type, 1, total.bytes);
}
