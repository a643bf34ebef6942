/* References that add up terms. */
#include "buffers/sums.h"

#include "buffers/storage.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "elements/type.h"

#include <cuterion/check.h>

#include <stdlib.h>

/* For all the sums of one buffer together: 256 MB. */
enum { MOST_KEPT_TERMS = 1 << 26, FIRST_CAPACITY = 16 };

static void keep(ct_sum *sum, double term, size_t most_kept)
{
    const size_t count = sum->count;
    if (count && !sum->terms)
        return;
    const bool is_full = count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (is_full) {
        const size_t capacity = count ? 2 * count : FIRST_CAPACITY;
        float *grown = capacity <= most_kept ? realloc(sum->terms, capacity * sizeof *grown) : NULL;
        if (!grown)
            free(sum->terms);
        sum->terms = grown;
    }
    if (sum->terms)
        sum->terms[count] = (float)term;
}

void ct_sum_add(ct_sum *sum, double term, size_t most_kept)
{
    keep(sum, term, most_kept);
    sum->count += 1;
    if (term == 0)
        return;
    sum->roundings += 1;
    sum->total += term;
    sum->magnitudes += fabs(term);
    sum->squares += term * term;
    sum->running_squares += sum->total * sum->total;
}

static void free_terms(void *object)
{
    const ct_storage *storage = object;
    for (size_t index = 0; index < storage->buffer.count; ++index)
        free(storage->sums[index].terms);
}

ct_buffer *ct_sums(size_t count)
{
    ct_storage *storage = ct_storage_create(ct_scalar_type(CT_DOUBLE), count, CT_ROLE_INPUT);
    /* The records are a buffer too, so that they count against the limits on memory. */
    static const ct_type record = {.name = "sum", .size = sizeof(ct_sum), .alignment = 8};
    storage->sums = (void *)ct_storage_on_host(ct_storage_create(&record, count, CT_ROLE_INPUT));
    ct_own(storage, free_terms);
    return &storage->buffer;
}

void ct_accumulate(ct_buffer *sums, size_t index, double term)
{
    const ct_storage *storage = ct_storage_of(sums), *whole = storage->whole;
    if (!whole->sums)
        ct_misuse("ct_accumulate needs a buffer from ct_sums");
    if (index >= sums->count)
        ct_misuse("there is no element [%td] among %zu sums", (ptrdiff_t)index, sums->count);
    ((double *)ct_write(sums))[index] += term;
    ct_sum_add(&whole->sums[storage->offset / sizeof(double) + index], term,
               MOST_KEPT_TERMS / whole->buffer.count);
}
