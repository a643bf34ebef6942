#include "cases/ownership.h"

#include "cases/current.h"
#include "cases/verdict.h"
#include "support/host_memory.h"
#include "support/text.h"

#include <stdlib.h>

static struct owned {
    void *object;
    void (*release)(void *object);
} * stack;
static size_t count, capacity;

void ct_require_case(void)
{
    if (!ct_current.sink)
        ct_misuse("buffers and values belong to a case, and none is running");
}

void ct_own(void *object, void (*release)(void *object))
{
    if (count == capacity) {
        capacity = 2 * capacity + 64;
        stack = ct_reallocate(stack, capacity * sizeof *stack);
    }
    stack[count++] = (struct owned){object, release};
}

void *ct_own_memory(size_t bytes, size_t alignment)
{
    void *memory = NULL;
    if (posix_memalign(&memory, alignment < 16 ? 16 : alignment, bytes ? bytes : 1) != 0)
        ct_out_of_memory(bytes, "host", ct_host_memory_available());
    ct_own(memory, free);
    return memory;
}

size_t ct_ownership_mark(void)
{
    return count;
}

void ct_ownership_release(size_t mark)
{
    while (count > mark) {
        --count;
        stack[count].release(stack[count].object);
    }
}
