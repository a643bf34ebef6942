#include "buffers/value.h"

#include "buffers/arena.h"
#include "cases/current.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "elements/lane.h"
#include "elements/type.h"
#include "support/host_memory.h"

const ct_type *ct_type_required(const ct_type *type)
{
    if (!type)
        ct_misuse("a type is needed here, and this one is NULL: is that an axis of this test?");
    return type;
}

void ct_value_refuse(ct_value value)
{
    if (!value.type || !value.bytes)
        ct_misuse("a value is needed here, and this one has no %s", value.type ? "bytes" : "type");
    ct_misuse("this %s was freed when the iteration or case that made it ended\n"
              "  to keep a value, ct_set it into a buffer from before the loop",
              value.type->name);
}

ct_value ct_value_allocate(const ct_type *type)
{
    ct_type_required(type);
    ct_require_case();
    void *bytes = ct_arena_allocate(CT_ARENA_ELEMENTS, type->size, type->alignment,
                                    ct_current.position->iteration.count);
    if (!bytes)
        ct_out_of_memory(type->size, "host", ct_host_memory_available());
    ct_own(bytes, ct_arena_free);
    return (ct_value){type, memset(bytes, 0, type->size)};
}

static bool is_operator(ct_operator op)
{
    return op == CT_SUM || op == CT_MIN || op == CT_MAX;
}

static void require_operator(ct_operator op)
{
    if (!is_operator(op))
        ct_misuse("%d is not CT_SUM, CT_MIN or CT_MAX", (int)op);
}

void ct_value_assign(ct_value to, ct_value from)
{
    if (to.type == from.type || ct_type_same(to.type, from.type)) {
        memmove(to.bytes, from.bytes, to.type->size);
        return;
    }
    if (to.type->lane_count != from.type->lane_count)
        ct_misuse("%s cannot become %s: they have %zu and %zu lanes", from.type->name,
                  to.type->name, from.type->lane_count, to.type->lane_count);
    for (size_t lane = 0; lane < to.type->lane_count; ++lane) {
        const ct_lane *source = &from.type->lanes[lane], *target = &to.type->lanes[lane];
        const ct_uint128 bits = ct_lane_read(source, from.bytes);
        ct_lane_write(target, to.bytes, ct_lane_convert(target->scalar, source->scalar, bits));
    }
}

ct_value ct_number(const ct_type *type, long double number)
{
    const ct_value value = ct_value_allocate(type);
    for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane)
        ct_lane_write(lane, value.bytes, ct_lane_from_number(lane->scalar, number));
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

/* On the stack, so that threads can fold side by side. */
__attribute__((noinline)) static void fold_converted(ct_value total, ct_operator op, ct_value value)
{
    char room[total.type->size + total.type->alignment];
    char *converted = room + -(uintptr_t)room % total.type->alignment;
    ct_value_assign((ct_value){total.type, memset(converted, 0, total.type->size)}, value);
    total.type->fold_[op](total.bytes, converted);
}

__attribute__((noinline)) static void fold_checked(ct_value total, ct_operator op, ct_value value)
{
    require_operator(op);
    if (ct_value_required(total).type == ct_value_required(value).type)
        total.type->fold_[op](total.bytes, value.bytes);
    else
        fold_converted(total, op, value);
}

/* A reference calls this for each element, so the usual case only folds. */
void ct_fold(ct_value total, ct_operator op, ct_value value)
{
    if (is_operator(op) && total.type && total.type == value.type &&
        ct_arena_element_is_fresh(total.bytes) && ct_arena_element_is_fresh(value.bytes))
        total.type->fold_[op](total.bytes, value.bytes);
    else
        fold_checked(total, op, value);
}

ct_value ct_lane_of(ct_value value, size_t lane)
{
    const ct_type *type = ct_value_required(value).type;
    if (lane >= type->lane_count)
        ct_misuse("there is no lane %td in %s, which has %zu", (ptrdiff_t)lane, type->name,
                  type->lane_count);
    const ct_lane *where = &type->lanes[lane];
    if (!where->bit_width)
        return (ct_value){ct_scalar_type(where->scalar), (char *)value.bytes + where->offset};
    const ct_value copy = ct_value_allocate(ct_scalar_type(where->scalar));
    ct_lane_store(where->scalar, copy.bytes, ct_lane_read(where, value.bytes));
    return copy;
}

void *ct_as_(ct_value room, ct_value value)
{
    ct_value_assign(room, ct_value_required(value));
    return room.bytes;
}

static int digits_of(const ct_lane *lane)
{
    const ct_scalar scalar = lane->scalar;
    if (ct_scalar_is_float(scalar))
        return ct_scalar_fraction_bits(scalar) + 1;
    if (scalar == CT_BOOL)
        return 1;
    return (int)ct_lane_width(lane) - ct_scalar_is_signed_integer(scalar);
}

ct_traits ct_traits_of(const ct_type *type)
{
    ct_traits traits = {.is_integer = true,
                        .is_float = true,
                        /* As in CT_WHERE, since its sign differs between machines. */
                        .is_signed = strcmp(ct_type_required(type)->name, "char") != 0,
                        .digits = INT_MAX,
                        .lowest = -INFINITY,
                        .highest = INFINITY};
    for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane) {
        const ct_scalar scalar = lane->scalar;
        const bool is_float = ct_scalar_is_float(scalar);
        traits.is_integer &= !is_float;
        traits.is_float &= is_float;
        traits.is_signed &= is_float || ct_scalar_is_signed_integer(scalar);
        traits.digits = ct_min(int, traits.digits, digits_of(lane));
        traits.lowest = fmaxl(traits.lowest, ct_lane_limit(lane, false));
        traits.highest = fminl(traits.highest, ct_lane_limit(lane, true));
        if (!is_float)
            continue;
        const int fraction_bits = ct_scalar_fraction_bits(scalar);
        traits.epsilon = fmax(traits.epsilon, ldexp(1, -fraction_bits));
        traits.smallest_normal =
            fmax(traits.smallest_normal, ct_lane_decode(scalar, (ct_uint128)1 << fraction_bits));
    }
    return traits;
}
