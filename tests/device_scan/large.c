/* More items than 31 or 32 bits can count. They are generated and checked on the device. */

// %PARAM% IMPL impl cub=IMPL_CUB:c=IMPL_C

#include "check_scan.h"

#if CT_BACKEND_CUDA
#include <cuda_runtime_api.h>
#endif

#define TAGS "[scan][device][large]"
#define PAST(bits) ((INT64_C(1) << (bits)) + 1)

static void require_gpu(const ct_axes *p, int64_t count)
{
    if (!ct_on_gpu())
        cr_skip_test("%" PRId64 " items would take many minutes without a GPU", count);
    size_t total = SIZE_MAX;
#if CT_BACKEND_CUDA
    size_t unused = 0;
    cr_assert_eq(cudaMemGetInfo(&unused, &total), cudaSuccess);
#endif
    /* The input, the output and the reference, with room for scratch space and the context. */
    const size_t needed = (size_t)count * p->T->size * 7 / 2;
    if (needed > total)
        cr_skip_test("%zu bytes are more than this GPU's %zu", needed, total);
}

CT_TEST(device_scan, large, TAGS, RUNS_SCAN, ONE_TYPE(uint8_t, int32_t), CT_AXIS(MODE, MODES),
        PLAIN_SUM, CT_AXIS(IN_PLACE, 0, 1), CT_AXIS(COUNT, PAST(31), PAST(32)), CT_PAIRWISE)
{
    require_gpu(p, p->COUNT);
    check_scan_of(p, scan_input(p, p->COUNT), scan_scratch(p, p->COUNT),
                  (scan_call){.in_place = p->IN_PLACE});
}

/* An offset that wraps at 2^32 reads item 0 for the last, and gives 1. */
CT_TEST(device_scan, known_large, TAGS "[known]", RUNS_SCAN, ONE_TYPE(uint8_t),
        CT_AXIS(MODE, MODE_INCLUSIVE), PLAIN_SUM)
{
    const size_t count = PAST(32);
    require_gpu(p, count);
    ct_buffer *in = ct_constant(ct_number(p->T, 0), count);
    ct_set(in, 1, ct_number(p->T, 1));
    ct_set(in, count - 1, ct_number(p->T, 1));
    ct_buffer *out = run_scan(p, in, scan_start(p), scan_scratch(p, count), (scan_call){0});
    cr_assert_eq(ct_load(out, count - 2), 1);
    cr_assert_eq(ct_load(out, count - 1), 2);
}
