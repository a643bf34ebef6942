/* Each function here is compiled for each width, so that its loops have constant bounds. */
#include "sim/machine/rows.h"

#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
const ct_sim_row ct_sim_own_bits = {{FOUR_BITS(0), FOUR_BITS(4), FOUR_BITS(8), FOUR_BITS(12),
                                     FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)}};

#define FOR_EACH_WIDTH(ACTION) \
    ACTION(1, 1)               \
    ACTION(2, 1)               \
    ACTION(2, 2)               \
    ACTION(4, 1)               \
    ACTION(4, 2)               \
    ACTION(4, 4)               \
    ACTION(8, 2)               \
    ACTION(8, 4)               \
    ACTION(16, 4)
#define WIDTH_KEY(bytes, element_bytes) ((bytes)*8 + (element_bytes))

CT_SIM_INLINE uint32_t element_at(const char *at, size_t bytes, bool is_signed)
{
    const uint32_t raw = bytes == 4   ? *(const uint32_t *)at
                         : bytes == 2 ? *(const uint16_t *)at
                                      : *(const uint8_t *)at;
    const uint32_t sign = bytes < 4 ? (uint32_t)is_signed << (8 * bytes - 1) : 0;
    return (raw ^ sign) - sign;
}

CT_SIM_INLINE bool is_one_run(const ct_sim_access *access)
{
    return !access->offsets && access->stride && access->step.threads == CT_SIM_ALL_THREADS;
}

CT_SIM_INLINE void read_rows(const ct_sim_access *access, const char *storage, ct_sim_row *file,
                             size_t bytes, size_t each)
{
    const uint32_t threads = access->step.threads;
    if (!access->offsets && !access->stride) {
        for (size_t row = 0; row < bytes / each; ++row)
            ct_sim_set(&file[access->rows[row]],
                       element_at(storage + access->first + row * each, each, access->is_signed),
                       threads);
        return;
    }
    ct_sim_row room[CT_SIM_WIDEST_ACCESS / 4];
    const char *values = (const char *)room;
    if (is_one_run(access)) {
        values = storage + access->first;
    } else if (threads == CT_SIM_ALL_THREADS) {
        for (size_t thread = 0; thread < CT_SIM_WARP; ++thread)
            memcpy((char *)room + thread * bytes, storage + access->offsets[thread], bytes);
    } else {
        memset(room, 0, bytes * CT_SIM_WARP);
        for (uint32_t rest = threads; rest;) {
            const unsigned thread = ct_sim_next_thread(&rest);
            memcpy((char *)room + thread * bytes, storage + ct_sim_offset_of(access, thread),
                   bytes);
        }
    }
    const bool is_signed = access->is_signed;
    ct_sim_row results[4];
    for (size_t thread = 0; thread < CT_SIM_WARP; ++thread)
        for (size_t row = 0; row < bytes / each; ++row)
            results[row].of[thread] =
                element_at(values + thread * bytes + row * each, each, is_signed);
    for (size_t row = 0; row < bytes / each; ++row)
        ct_sim_blend(&file[access->rows[row]], &results[row], threads);
}

CT_SIM_VECTORISED static void read_any(const ct_sim_access *access, const char *storage,
                                       ct_sim_row *file)
{
#define READ(bytes, each)                              \
    case WIDTH_KEY(bytes, each):                       \
        read_rows(access, storage, file, bytes, each); \
        break;
    switch (WIDTH_KEY(access->bytes, access->element_bytes)) {
        FOR_EACH_WIDTH(READ)
    default:
        abort();
    }
}

void ct_sim_read_rows(const ct_sim_access *access, const char *storage, ct_sim_row *file)
{
    read_any(access, storage, file);
}

CT_SIM_INLINE void pack_rows(const ct_sim_access *access, const ct_sim_row *file,
                             char *restrict room, size_t bytes, size_t each)
{
    const ct_sim_row *rows[4];
    for (size_t row = 0; row < bytes / each; ++row)
        rows[row] = &file[access->rows[row]];
    for (size_t thread = 0; thread < CT_SIM_WARP; ++thread) {
        for (size_t row = 0; row < bytes / each; ++row) {
            char *at = room + thread * bytes + row * each;
            if (each == 4)
                *(uint32_t *)at = rows[row]->of[thread];
            else if (each == 2)
                *(uint16_t *)at = (uint16_t)rows[row]->of[thread];
            else
                *(uint8_t *)at = (uint8_t)rows[row]->of[thread];
        }
    }
}

CT_SIM_VECTORISED static void pack_any(const ct_sim_access *access, const ct_sim_row *file,
                                       char *room)
{
#define PACK(bytes, each)                           \
    case WIDTH_KEY(bytes, each):                    \
        pack_rows(access, file, room, bytes, each); \
        break;
    switch (WIDTH_KEY(access->bytes, access->element_bytes)) {
        FOR_EACH_WIDTH(PACK)
    default:
        abort();
    }
}

const char *ct_sim_pack_rows(const ct_sim_access *access, const ct_sim_row *file,
                             ct_sim_row room[CT_SIM_WIDEST_ACCESS / 4])
{
    if (access->bytes == 4 && access->element_bytes == 4)
        return (const char *)&file[access->rows[0]];
    pack_any(access, file, (char *)room);
    return (const char *)room;
}

CT_SIM_INLINE void write_bytes(const ct_sim_access *access, char *storage, const char *values,
                               size_t bytes)
{
    if (is_one_run(access)) {
        memcpy(storage + access->first, values, bytes * CT_SIM_WARP);
        return;
    }
    const ct_sim_access where = *access;
    if (where.offsets && where.step.threads == CT_SIM_ALL_THREADS) {
        const size_t flip = where.is_descending ? CT_SIM_WARP - 1 : 0;
        for (size_t turn = 0; turn < CT_SIM_WARP; ++turn)
            memcpy(storage + where.offsets[turn ^ flip], values + (turn ^ flip) * bytes, bytes);
        return;
    }
    for (uint32_t rest = where.step.threads; rest;) {
        const int thread = where.is_descending ? 31 - __builtin_clz(rest) : __builtin_ctz(rest);
        memcpy(storage + ct_sim_offset_of(&where, (unsigned)thread),
               values + (size_t)thread * bytes, bytes);
        rest ^= 1U << thread;
    }
}

CT_SIM_VECTORISED static void write_any(const ct_sim_access *access, char *storage,
                                        const char *values)
{
    if (access->bytes == 4)
        write_bytes(access, storage, values, 4);
    else if (access->bytes == 8)
        write_bytes(access, storage, values, 8);
    else if (access->bytes == 16)
        write_bytes(access, storage, values, 16);
    else if (access->bytes == 2)
        write_bytes(access, storage, values, 2);
    else
        write_bytes(access, storage, values, 1);
}

void ct_sim_write_bytes(const ct_sim_access *access, char *storage, const char *values)
{
    write_any(access, storage, values);
}
