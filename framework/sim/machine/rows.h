/* Moves values between rows and memory, for all of a warp's threads at once. */
#ifndef CT_SIM_MACHINE_ROWS_H
#define CT_SIM_MACHINE_ROWS_H

#include "sim/machine/events.h"

#define CT_SIM_INLINE static inline __attribute__((always_inline))

#define CT_SIM_ALL_THREADS UINT32_MAX
enum { CT_SIM_WIDEST_ACCESS = 16, CT_SIM_HALF = CT_SIM_WARP / 2 };

/* A row that is stored in smaller parts than it is next loaded in stalls the processor. */
typedef uint32_t ct_sim_half_row __attribute__((vector_size(4 * CT_SIM_HALF), aligned(4)));

CT_SIM_INLINE void ct_sim_copy_half(void *to, const void *from)
{
    /* A plain copy would go in the narrowest parts; arithmetic takes the widest. */
    uint32_t zero = 0;
    __asm__("" : "+r"(zero));
    *(ct_sim_half_row *)to = *(const ct_sim_half_row *)from | zero;
}

CT_SIM_INLINE void ct_sim_copy_row(void *to, const void *from)
{
    ct_sim_copy_half(to, from);
    ct_sim_copy_half((uint32_t *)to + CT_SIM_HALF, (const uint32_t *)from + CT_SIM_HALF);
}

/* Thread N has bit N. */
extern const ct_sim_row ct_sim_own_bits;

CT_SIM_INLINE uint32_t ct_sim_spread(uint32_t threads, int thread)
{
    return threads & ct_sim_own_bits.of[thread] ? UINT32_MAX : 0;
}

/* Changes only the values of `threads`. */
CT_SIM_INLINE void ct_sim_blend(ct_sim_row *to, const ct_sim_row *from, uint32_t threads)
{
    ct_sim_row given;
    ct_sim_copy_row(&given, from);
    for (int thread = 0; thread < CT_SIM_WARP; ++thread)
        to->of[thread] ^= (to->of[thread] ^ given.of[thread]) & ct_sim_spread(threads, thread);
}

CT_SIM_INLINE void ct_sim_set(ct_sim_row *to, uint32_t value, uint32_t threads)
{
    for (int thread = 0; thread < CT_SIM_WARP; ++thread)
        to->of[thread] ^= (to->of[thread] ^ value) & ct_sim_spread(threads, thread);
}

/* The threads whose value is not this one. */
CT_SIM_INLINE uint32_t ct_sim_other_than(const ct_sim_row *row, uint32_t value)
{
    uint32_t threads = 0;
    for (int thread = 0; thread < CT_SIM_WARP; ++thread)
        threads |= -(uint32_t)(row->of[thread] != value) & ct_sim_own_bits.of[thread];
    return threads;
}

CT_SIM_INLINE uint32_t ct_sim_rows_in_access(const ct_sim_access *access)
{
    return access->bytes >> __builtin_ctz(access->element_bytes);
}

/* These take the access's offsets in any storage, and its rows in any file. */
void ct_sim_read_rows(const ct_sim_access *access, const char *storage, ct_sim_row *file);
void ct_sim_write_bytes(const ct_sim_access *access, char *storage, const char *values);

/* Gives each thread's bytes in turn, in `room` or in the file. */
const char *ct_sim_pack_rows(const ct_sim_access *access, const ct_sim_row *file,
                             ct_sim_row room[CT_SIM_WIDEST_ACCESS / 4]);

#endif
