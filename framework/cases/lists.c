#include "cases/lists.h"

#include "cases/current.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "support/hash.h"

#include <cuterion/launch.h>
#include <cuterion/loops.h>
#include <cuterion/scalars.h>

#include <inttypes.h>
#include <math.h>

enum { TILES = 3, MOST_DRAWS = 1000000 };

/* A CPU takes minutes over a kernel on more items than this. */
#define MOST_WITHOUT_GPU (INT64_C(1) << 25)

/* The list is written twice: once to count its values, with `values` NULL, and once to keep them.
 */
typedef struct {
    const ct_written_list *written;
    ct_list list;
    uint64_t draws;
} writer;

int64_t ct_list_draw(uint64_t key, uint64_t index, int64_t least, int64_t most)
{
    const ct_uint128 choices = (ct_uint128)((uint64_t)most - (uint64_t)least) + 1;
    return (int64_t)((uint64_t)least + (uint64_t)(ct_hash(~key, index) * choices >> 64));
}

static void cover(ct_list *list, int64_t value)
{
    list->least = ct_min(int64_t, list->least, value);
    list->most = ct_max(int64_t, list->most, value);
}

static void put(writer *out, int64_t value)
{
    if (out->list.values)
        out->list.values[out->list.count] = value;
    ++out->list.count;
    cover(&out->list, value);
}

/* A size such as `1.5 * tile` is rounded down. A large uint64_t keeps its bits. */
static int64_t whole(const ct_written_list *written, long double item)
{
    if (!(item >= -0x1p63L && item < 0x1p64L))
        ct_misuse_at(written->site, "the loop %s has the value %Lg, which is no 64-bit integer",
                     written->name, item);
    if (!written->is_size && item != truncl(item))
        ct_misuse_at(written->site,
                     "the loop %s has the value %Lg, which is not whole; CT_FOR_REALS takes it",
                     written->name, item);
    return item < 0x1p63L ? (int64_t)item : (int64_t)(uint64_t)item;
}

static void put_around(writer *out, int64_t tile)
{
    if (tile < 1 || tile >= INT64_MAX / TILES)
        ct_misuse_at(out->written->site, "CT_AROUND needs a tile of 1 or more, not %" PRId64, tile);
    int64_t last = 0;
    for (int64_t tiles = 1; tiles <= TILES; ++tiles)
        for (int64_t size = tiles * tile - 1; size <= tiles * tile + 1; ++size)
            if (size > last)
                put(out, last = size);
}

static void put_draws(writer *out, int64_t count, int64_t least, int64_t most)
{
    if (count < 0 || count > MOST_DRAWS)
        ct_misuse_at(out->written->site, "CT_DRAWS makes 0 to %d draws, not %" PRId64, MOST_DRAWS,
                     count);
    if (least > most)
        ct_misuse_at(out->written->site, "CT_DRAWS: no value lies in [%" PRId64 ", %" PRId64 "]",
                     least, most);
    cover(&out->list, least);
    cover(&out->list, most);
    while (count-- > 0)
        put(out, ct_list_draw(out->written->key, out->draws++, least, most));
}

static void put_past_limits(writer *out, long double most)
{
    /* The threads of a block, the floats in 48 KiB of shared memory, 16 bits and the blocks in y
     * and z, the integers that a float holds, an int, and 32 bits. */
    static const int64_t limits[] = {1 << 10,          12288,           1 << 16, 1 << 24,
                                     INT64_C(1) << 31, INT64_C(1) << 32};
    if (!(most > limits[0]))
        ct_misuse_at(out->written->site, "CT_PAST_LIMITS has no size up to %Lg; the first is 1025",
                     most);
    for (size_t index = 0; index < sizeof limits / sizeof *limits; ++index) {
        const int64_t size = limits[index] + 1;
        if (size > most)
            break;
        if (size <= MOST_WITHOUT_GPU || ct_on_gpu() || out->written->is_pinned)
            put(out, size);
        else if (!ct_current.size_left_out)
            ct_current.size_left_out = size;
    }
}

static void write_all(writer *out)
{
    const ct_written_list *written = out->written;
    for (size_t index = 0; index < written->count; ++index) {
        const long double *item = &written->items[index];
        const size_t following = written->count - index - 1;
        if (*item == CT_AROUND_MARK_ && following >= 1) {
            put_around(out, whole(written, item[1]));
            index += 1;
        } else if (*item == CT_DRAWS_MARK_ && following >= 3) {
            const int64_t count = whole(written, item[1]), least = whole(written, item[2]);
            put_draws(out, count, least, whole(written, item[3]));
            index += 3;
        } else if (*item == CT_PAST_LIMITS_MARK_ && following >= 1) {
            put_past_limits(out, item[1]);
            index += 1;
        } else {
            put(out, whole(written, *item));
        }
    }
}

ct_list ct_list_expand(const ct_written_list *written)
{
    const writer empty = {written, {.least = INT64_MAX, .most = INT64_MIN}, 0};
    writer counted = empty, kept = empty;
    write_all(&counted);
    kept.list.values = ct_own_memory(counted.list.count * sizeof(int64_t), sizeof(int64_t));
    write_all(&kept);
    return kept.list;
}
