#include "buffers/pool.h"

#include "backends/memory.h"
#include "support/settings.h"

enum { MOST_BLOCKS = 128, SMALLEST_BLOCK = 4096 };
#define KEPT_BETWEEN_CASES ((size_t)512 << 20)
#define KEPT_WITHIN_A_CASE ((size_t)4 << 30)

/* Oldest first. */
static ct_allocation idle[MOST_BLOCKS];
static size_t idle_count, idle_bytes;

static bool is_pooled(bool is_fenced)
{
    return is_fenced || ct_run_settings.buffers == CT_BUFFERS_GUARDED;
}

static void release(ct_allocation block)
{
    if (block.is_fenced)
        ct_memory_unmap(block.start, block.bytes);
    else
        ct_memory_free(block.start);
}

static ct_allocation remove_idle(size_t slot)
{
    const ct_allocation block = idle[slot];
    memmove(&idle[slot], &idle[slot + 1], (--idle_count - slot) * sizeof *idle);
    idle_bytes -= block.bytes;
    return block;
}

static void shrink_to(size_t bytes)
{
    while (idle_bytes > bytes)
        release(remove_idle(0));
}

/* Few sizes, so that blocks are reused: powers of two, in steps of a sixteenth once that matters.
 */
static size_t round_up(size_t bytes, bool is_fenced)
{
    size_t power = is_fenced ? ct_memory_page_size() : SMALLEST_BLOCK;
    while (power < bytes)
        power *= 2;
    const size_t step = power > KEPT_BETWEEN_CASES / 8 ? power / 32 : power;
    return bytes ? (bytes + step - 1) / step * step : power;
}

static char *allocate(ct_allocation block)
{
    return block.is_fenced ? ct_memory_map(block.bytes) : ct_memory_allocate(block.bytes);
}

ct_allocation ct_pool_take(size_t bytes, bool is_fenced)
{
    ct_allocation block = {NULL, bytes ? bytes : 1, is_fenced};
    if (is_pooled(is_fenced))
        block.bytes = round_up(bytes, is_fenced);
    for (size_t slot = idle_count; slot-- > 0;)
        if (idle[slot].bytes == block.bytes && idle[slot].is_fenced == is_fenced)
            return remove_idle(slot);
    /* The host would grant this and run out later. */
    if (block.bytes > KEPT_BETWEEN_CASES && block.bytes > ct_memory_available())
        shrink_to(0);
    block.start = allocate(block);
    if (!block.start && idle_count) {
        shrink_to(0);
        block.start = allocate(block);
    }
    return block;
}

void ct_pool_give(ct_allocation block)
{
    if (!is_pooled(block.is_fenced)) {
        release(block);
        return;
    }
    if (idle_count == MOST_BLOCKS)
        release(remove_idle(0));
    idle[idle_count++] = block;
    idle_bytes += block.bytes;
    shrink_to(KEPT_WITHIN_A_CASE);
}

size_t ct_pool_available(void)
{
    return ct_memory_available() + idle_bytes;
}

void ct_pool_trim(void)
{
    shrink_to(KEPT_BETWEEN_CASES);
}
