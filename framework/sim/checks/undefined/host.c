/* The host writes managed and pinned memory unseen. It has written a word that is poison no more.
 */
#include "sim/checks/undefined/state.h"

/* In more words than this, random data is too likely to have the poison's value by chance. */
enum { MOST_WORDS_FOR_LONE_POISON = 1 << 18 };

static bool is_unwritten(const ct_sim_allocation *allocation, size_t word, uint32_t value)
{
    const uint32_t *words = (const uint32_t *)allocation->storage;
    const size_t count = allocation->bytes / 4;
    return value == CT_SIM_HOST_POISON &&
           (count <= MOST_WORDS_FOR_LONE_POISON || (word && words[word - 1] == value) ||
            word + 1 == count || words[word + 1] == value);
}

CT_SIM_VECTORISED static bool has_poison(const uint32_t *words, size_t count)
{
    enum { CHUNK = 1024 };
    uint32_t any = 0;
    for (size_t first = 0; first < count && !any; first += CHUNK)
        for (size_t word = first; word < (count - first < CHUNK ? count : first + CHUNK); ++word)
            any |= words[word] == CT_SIM_HOST_POISON;
    return any;
}

bool ct_sim_holds_host_poison(const ct_sim_allocation *allocation)
{
    return has_poison((const uint32_t *)allocation->storage, allocation->bytes / 4);
}

/* A word with an origin is one that the running kernel has written. */
static void define(ct_sim_marks *marks, size_t word)
{
    if (!marks->has_origins || !marks->origins[word])
        ct_sim_define_bytes(marks, 4 * word, 4 * word + 4);
}

void ct_sim_notice_host_writes(const ct_sim_allocation *allocation, ct_sim_marks *marks,
                               size_t offset, size_t bytes)
{
    const uint32_t *words = (const uint32_t *)allocation->storage;
    for (size_t word = offset / 4; 4 * word < offset + bytes; ++word)
        if (word == allocation->bytes / 4 || !is_unwritten(allocation, word, words[word]))
            define(marks, word);
}

void ct_sim_notice_host_writes_at(const ct_sim_access *access, ct_sim_marks *marks, unsigned thread)
{
    const size_t offset = ct_sim_offset_of(access, thread);
    if (access->kind != CT_SIM_UPDATE) {
        ct_sim_notice_host_writes(access->allocation, marks, offset, access->bytes);
        return;
    }
    /* The memory has been updated already. Other threads may have updated its neighbours too. */
    const uint32_t poison = CT_SIM_HOST_POISON;
    if (memcmp(&access->found[thread], (const char *)&poison + offset % 4,
               access->bytes < 4 ? access->bytes : 4) != 0)
        for (size_t word = offset / 4; 4 * word < offset + access->bytes; ++word)
            define(marks, word);
}
