/* Our own block scan, as the subject. */
#include "forms.h"

#define SCAN_TYPE T
#define THREADS (X * YZ * YZ)
#include "block_scan.inl"
#include "kernel.inl"
#undef SCAN_TYPE
#undef THREADS

DEVICE_INLINE T CT(subject)(T *items, T initial, CT(carry) *carry)
{
    __shared__ CT(storage) storage;
    if (FORM != FORM_PREFIX)
        return CT(block_scan)(&storage, items, !STARTS_AT_FIRST_ITEM(FORM, MODE, OP),
                              HAS_START(FORM) ? initial : CT(identity)());
    CT(block_scan_after)(&storage, items, true, CT(next_prefix), carry);
    return initial;
}
