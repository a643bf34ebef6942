/* Hashes from which seeds derive. The data that a seed gives depends on them, so they never
 * change. */
#ifndef CT_SUPPORT_HASH_H
#define CT_SUPPORT_HASH_H

#include <cuterion/internal/common.h>

/* Folds a value into a key, through SplitMix64's finaliser. */
CT_INLINE uint64_t ct_hash(uint64_t key, uint64_t value)
{
    uint64_t mixed = key + (value + 1) * UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ (mixed >> 31);
}

CT_INLINE uint64_t ct_hash_string(uint64_t key, const char *text)
{
    for (; *text; ++text)
        key = ct_hash(key, (unsigned char)*text);
    return key;
}

#endif
