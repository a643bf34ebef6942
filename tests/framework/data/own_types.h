/* A project's own list header. */
#ifndef OWN_TYPES_H
#define OWN_TYPES_H

#include "packed_types.h"

#include <cuterion/type_list.h>

#include <stdio.h>

/* clang-format off */
CT_STRUCT(particle, float3 position; _Alignas(16) uint16_t flags[2][3]; bool alive;);
CT_STRUCT(cell, particle members[2]; ct_half mass;);
CT_STRUCT(residue, int32_t value;);
CT_STRUCT(tally, residue counts[2]; int16_t total;);
/* clang-format on */

#define OWN_TYPES(X) X(particle) X(cell) X(residue) X(tally) X(int4_pair) X(header)

/* A residue overrides everything. It counts from 1 to 12 as a clock does, and its order is the
 * reverse of an integer's, so no default gives the same. */
CT_INLINE residue residue_of(int32_t number)
{
    const residue result = {(number % 12 + 23) % 12 + 1};
    return result;
}

CT_INLINE residue add_residues(residue a, residue b)
{
    return residue_of(a.value + b.value);
}
CT_OVERRIDE(residue, add, add_residues);

CT_INLINE residue subtract_residues(residue a, residue b)
{
    return residue_of(a.value - b.value);
}
CT_OVERRIDE(residue, sub, subtract_residues);

CT_INLINE residue later_residue(residue a, residue b)
{
    return a.value > b.value ? a : b;
}
CT_OVERRIDE(residue, min, later_residue);

CT_INLINE residue earlier_residue(residue a, residue b)
{
    return a.value < b.value ? a : b;
}
CT_OVERRIDE(residue, max, earlier_residue);

CT_INLINE residue twelve(void)
{
    return residue_of(12);
}
CT_OVERRIDE(residue, zero, twelve);
CT_OVERRIDE(residue, highest, twelve);

CT_INLINE residue one(void)
{
    return residue_of(1);
}
CT_OVERRIDE(residue, lowest, one);

CT_INLINE residue make_even(residue drawn)
{
    return residue_of(drawn.value + drawn.value % 2);
}
CT_OVERRIDE(residue, generate, make_even);

CT_INLINE bool are_congruent(residue actual, residue expected)
{
    return residue_of(actual.value).value == residue_of(expected.value).value;
}
CT_OVERRIDE(residue, equal, are_congruent);

CT_INLINE int print_residue(char *text, size_t size, residue hour)
{
    return snprintf(text, size, "%d o'clock", hour.value);
}
CT_OVERRIDE(residue, print, print_residue);

#endif
