/* A lock, then the counter that it guards. */
static __global__ void CT(locked)(int32_t *cells)
{
    for (bool done = false; !done;) {
        if (atomicCAS(&cells[0], 0, 1) != 0) {
            __nanosleep(20);
            continue;
        }
        int32_t count = ct_load_acquire(&cells[1]);
        __threadfence();
        ct_store_release(&cells[1], count + 1);
        ct_store_release(&cells[0], 0);
        done = true;
    }
}
