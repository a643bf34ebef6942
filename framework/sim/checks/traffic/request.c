#include "sim/checks/traffic/request.h"

enum { BANKS = 32, BANK_BYTES = 4 };

/* Up to one value for each thread, without repeats. */
typedef struct {
    uint64_t values[CT_SIM_WARP];
    uint32_t count;
} value_set;

/* False if it was there. */
static bool insert(value_set *set, uint64_t value)
{
    for (uint32_t index = set->count; index-- > 0;)
        if (set->values[index] == value)
            return false;
    set->values[set->count++] = value;
    return true;
}

/* Accesses are aligned, so none spans two sectors, and two either coincide or lie apart. */
void ct_sim_count_sectors(const ct_sim_request *request, ct_traffic_counts *counts)
{
    value_set addresses = {.count = 0}, sectors = {.count = 0};
    for (uint32_t rest = request->threads; rest;) {
        const uint64_t address = request->addresses[ct_sim_next_thread(&rest)];
        if (insert(&addresses, address))
            insert(&sectors, address / CT_SECTOR_BYTES);
    }
    const uint32_t count = sectors.count * request->word_count;
    const uint32_t bytes = addresses.count * request->bytes * request->word_count;
    counts->sectors += count;
    counts->most_sectors = count > counts->most_sectors ? count : counts->most_sectors;
    counts->bytes += bytes;
    counts->excess += count - (bytes + CT_SECTOR_BYTES - 1) / CT_SECTOR_BYTES;
}

/* Whether each thread has the address of the one whose lane differs in this bit, if that is active.
 */
static bool is_in_pairs(const ct_sim_request *request, unsigned bit)
{
    for (uint32_t rest = request->threads; rest;) {
        const unsigned thread = ct_sim_next_thread(&rest), other = thread ^ bit;
        if (request->threads >> other & 1 &&
            request->addresses[thread] != request->addresses[other])
            return false;
    }
    return true;
}

/* The banks serve 128 bytes at once, so wide accesses go by halves or quarters of the warp. A load
 * in which neighbours share their addresses takes twice as many threads at a time. */
static unsigned threads_at_once(const ct_sim_request *request)
{
    if (request->bytes <= BANK_BYTES)
        return CT_SIM_WARP;
    const bool is_paired =
        request->operation == CT_LOADS && (is_in_pairs(request, 1) || is_in_pairs(request, 2));
    return BANKS * BANK_BYTES / request->bytes << is_paired;
}

/* The most words that these threads ask of one bank. A wide access's first word stands for all. */
static uint32_t busiest_bank(const ct_sim_request *request, uint32_t threads)
{
    value_set words = {.count = 0};
    uint32_t loads[BANKS] = {0}, most = 0;
    while (threads) {
        const uint64_t word = request->addresses[ct_sim_next_thread(&threads)] / BANK_BYTES;
        if ((insert(&words, word) || request->is_serial) && ++loads[word % BANKS] > most)
            ++most;
    }
    return most;
}

void ct_sim_count_wavefronts(const ct_sim_request *request, ct_traffic_counts *counts)
{
    const unsigned width = threads_at_once(request);
    for (unsigned first = 0; first < CT_SIM_WARP; first += width) {
        const uint32_t threads = request->threads & UINT32_MAX >> (CT_SIM_WARP - width) << first;
        if (!threads)
            continue;
        const uint32_t wavefronts = busiest_bank(request, threads);
        counts->wavefronts += wavefronts;
        counts->conflicts += wavefronts - 1;
        counts->excess += wavefronts - 1;
    }
}
