/* References that add up terms. Each sum has two companions, from which checks derive its bound. */
#include "buffers/storage.h"
#include "cases/verdict.h"
#include "elements/type.h"

#include <cuterion/check.h>

static ct_storage *zeros(size_t count)
{
    return ct_storage_create(ct_scalar_type(CT_DOUBLE), count, CT_ROLE_INPUT);
}

ct_buffer *ct_sums(size_t count)
{
    ct_storage *magnitudes = zeros(count), *terms = zeros(count), *sums = zeros(count);
    sums->magnitudes = magnitudes;
    sums->terms = terms;
    return &sums->buffer;
}

void ct_accumulate(ct_buffer *sums, size_t index, double term)
{
    const ct_storage *storage = ct_storage_of(sums), *whole = storage->whole;
    if (!whole->magnitudes)
        ct_misuse("ct_accumulate needs a buffer from ct_sums");
    if (index >= sums->count)
        ct_misuse("there is no element [%td] among %zu sums", (ptrdiff_t)index, sums->count);
    const size_t in_whole = storage->offset / sizeof(double) + index;
    ((double *)ct_write(sums))[index] += term;
    ((double *)ct_write(&whole->magnitudes->buffer))[in_whole] += fabs(term);
    ((double *)ct_write(&whole->terms->buffer))[in_whole] += 1;
}
