#include "buffers/value.h"

#include "buffers/arena.h"
#include "cases/current.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "elements/lane.h"
#include "elements/type.h"

const ct_type *ct_type_required(const ct_type *type)
{
    if (!type)
        ct_misuse("a type is needed here, and this one is NULL: is that an axis of this test?");
    return type;
}

ct_value ct_value_required(ct_value value)
{
    if (!value.type || !value.bytes)
        ct_misuse("a value is needed here, and this one has no %s", value.type ? "bytes" : "type");
    if (ct_arena_is_freed(value.bytes))
        ct_misuse("this %s was freed when the iteration or case that made it ended\n"
                  "  to keep a value, ct_set it into a buffer from before the loop",
                  value.type->name);
    return value;
}

ct_value ct_value_allocate(const ct_type *type)
{
    ct_type_required(type);
    ct_require_case();
    void *bytes = ct_arena_allocate(CT_ARENA_ELEMENTS, type->size, type->alignment,
                                    ct_current.position->iteration.count);
    if (!bytes)
        ct_skip("%zu bytes do not fit in host memory", type->size);
    ct_own(bytes, ct_arena_free);
    return (ct_value){type, memset(bytes, 0, type->size)};
}

static void require_operator(ct_operator op)
{
    if (op != CT_SUM && op != CT_MIN && op != CT_MAX)
        ct_misuse("%d is not CT_SUM, CT_MIN or CT_MAX", (int)op);
}

void ct_value_assign(ct_value to, ct_value from)
{
    if (ct_type_same(to.type, from.type)) {
        memmove(to.bytes, from.bytes, to.type->size);
        return;
    }
    if (to.type->lane_count != from.type->lane_count)
        ct_misuse("%s cannot become %s: they have %zu and %zu lanes", from.type->name,
                  to.type->name, from.type->lane_count, to.type->lane_count);
    for (size_t lane = 0; lane < to.type->lane_count; ++lane) {
        const ct_lane *source = &from.type->lanes[lane], *target = &to.type->lanes[lane];
        const ct_uint128 bits = ct_lane_load(source->scalar, (char *)from.bytes + source->offset);
        ct_lane_store(target->scalar, (char *)to.bytes + target->offset,
                      ct_lane_convert(target->scalar, source->scalar, bits));
    }
}

ct_value ct_number(const ct_type *type, long double number)
{
    const ct_value value = ct_value_allocate(type);
    for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane)
        ct_lane_store(lane->scalar, (char *)value.bytes + lane->offset,
                      ct_lane_from_number(lane->scalar, number));
    return value;
}

ct_value ct_identity(const ct_type *type, ct_operator op)
{
    require_operator(op);
    const ct_value value = ct_value_allocate(type);
    type->identity_[op](value.bytes);
    return value;
}

ct_value ct_convert(const ct_type *type, ct_value value)
{
    const ct_value converted = ct_value_allocate(type);
    ct_value_assign(converted, ct_value_required(value));
    return converted;
}

void ct_fold(ct_value total, ct_operator op, ct_value value)
{
    require_operator(op);
    if (ct_value_required(total).type == ct_value_required(value).type) {
        total.type->fold_[op](total.bytes, value.bytes);
        return;
    }
    /* On the stack, so that threads can fold side by side. */
    char room[total.type->size + total.type->alignment];
    char *converted = room + -(uintptr_t)room % total.type->alignment;
    ct_value_assign((ct_value){total.type, memset(converted, 0, total.type->size)}, value);
    total.type->fold_[op](total.bytes, converted);
}
