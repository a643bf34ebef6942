/* Launches from device code. The cases of `wrong` must fail. */
#include <cuterion/cuterion.h>

CT_KERNEL(describe, "device_route.cu", int32_t *out, T offset);
CT_FUNCTION(locate, "device_route.cu", void *scratch, CT_HOST size_t *scratch_bytes, int32_t *out,
            int index);
CT_FUNCTION(peek, "device_route.cu", CT_HOST const int *on_host);
CT_FUNCTION(two_steps, "leftovers.cu", int32_t *between, int32_t *out);

static ct_buffer *words(size_t count)
{
    return ct_alloc(CT_TYPE(int32_t), count);
}

CT_TEST(sound, kernel, "", CT_RUNS(describe), CT_AXIS(T, int8_t, double),
        CT_AXIS(ROUTE, CT_ROUTE_DEFAULT_STREAM, CT_ROUTE_DEVICE))
{
    CT_FOR_VALUES(bytes, 64, 65536) {
        const ct_config config = {{2, 1, 3}, {4, 5, 1}, (size_t)bytes, .route = p->ROUTE};
        ct_buffer *out = words(2);
        ct_launch(describe, config, out, ct_number(p->T, 7));
        ct_check(out, ct_from(out->type, 2, (int32_t[]){2345, (int32_t)bytes + 7}));
    }
}

CT_TEST(sound, function, "", CT_RUNS(locate), CT_AXIS(T, int8_t),
        CT_AXIS(ROUTE, CT_ROUTES, CT_ROUTE_DEVICE))
{
    ct_buffer *out = words(1);
    ct_launch_fails("cudaErrorNotSupported", locate, ct_via(p->ROUTE), CT_SCRATCH(1), out, -1);
    ct_launch(locate, ct_via(p->ROUTE), CT_SCRATCH(1), out, 0);
    ct_check(out, ct_constant(ct_number(out->type, p->ROUTE == CT_ROUTE_DEVICE), 1));
}

CT_TEST(wrong, launch, "", CT_RUNS(describe, locate, peek, two_steps), CT_AXIS(T, int8_t),
        CT_AXIS(HOW, 0, 1, 2, 3))
{
    const ct_config too_wide = {{1, 1, 1}, {2048, 1, 1}, 64, .route = CT_ROUTE_DEVICE};
    if (p->HOW == 0)
        ct_launch(describe, too_wide, words(2), ct_number(p->T, 7));
    if (p->HOW == 1)
        ct_launch(locate, too_wide, CT_SCRATCH(1), words(1), 1);
    if (p->HOW == 2)
        ct_launch(peek, too_wide, &(int){1});
    ct_launch(two_steps, too_wide, words(1), words(1));
}
