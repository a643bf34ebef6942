/* Cases for test_inspect.py. Many are meant to fail. */
#include <cuterion/cuterion.h>

CT_KERNEL(gather, "asserting.inl", const T *in, const int *from, T *out, int count);
CT_FUNCTION(call_twice, "calling.inl", int *calls, const int *limit);
CT_KERNEL(sum, "traced.inl", const float *in, float *out, int *arrivals, int count, int wrong);
CT_KERNEL(strided, "strided.inl", const float *in, float *out, int stride);
CT_KERNEL(crowded, "strided.inl", const float *in, float *out, int rounds);
CT_KERNEL(paired, "strided.inl", float *out);

static ct_buffer *filled(const ct_type *type, size_t count, double value)
{
    ct_buffer *buffer = ct_alloc(type, count);
    for (size_t index = 0; index < count; ++index)
        ct_store(buffer, index, value);
    return buffer;
}

CT_TEST(asserts, on_an_index, "", CT_RUNS(gather), CT_AXIS(T, float),
        CT_AXIS(FROM, 1000000000, -4, 5))
{
    ct_buffer *from = filled(CT_TYPE(int), 64, 0), *out = ct_alloc(p->T, 64);
    ct_store(from, 37, p->FROM);
    ct_launch(gather, ct_grid(2, 32), filled(p->T, 8, 3), from, out, 8);
    ct_check(out, filled(p->T, 64, 3));
}

CT_TEST(asserts, on_a_value, "", CT_RUNS(gather), CT_AXIS(T, float, int64_t))
{
    ct_buffer *in = filled(p->T, 1, p->T == CT_TYPE(float) ? -1.5 : -1);
    ct_launch(gather, ct_grid(1, 4), in, filled(CT_TYPE(int), 4, 0), ct_alloc(p->T, 4), 1);
}

CT_TEST(asserts, as_expected, "", CT_RUNS(gather), CT_AXIS(T, float))
{
    ct_buffer *in = filled(p->T, 1, 3), *from = filled(CT_TYPE(int), 4, 0);
    ct_launch_fails("cudaErrorAssert", gather, ct_grid(1, 4), in, from, ct_alloc(p->T, 4), 0);
    ct_buffer *out = ct_alloc(p->T, 4);
    ct_launch(gather, ct_grid(1, 4), in, from, out, 1);
    ct_check(out, filled(p->T, 4, 3));
}

CT_TEST(asserts, in_a_function, "", CT_RUNS(call_twice), CT_AXIS(LIMIT, 0, 1, 2))
{
    ct_buffer *calls = filled(CT_TYPE(int), 1, 0);
    ct_launch(call_twice, ct_via(CT_ROUTE_OTHER_STREAM), calls,
              p->LIMIT ? filled(CT_TYPE(int), 1, p->LIMIT) : NULL);
    ct_check(calls, filled(CT_TYPE(int), 1, 2));
}

static ct_buffer *run_sum(int count, int given, int wrong)
{
    ct_buffer *out = ct_alloc(CT_TYPE(float), 128);
    ct_launch(sum, ((ct_config){.grid = {2}, .block = {32, 2}}), filled(CT_TYPE(float), given, 0.5),
              out, filled(CT_TYPE(int), 128, 7), count, wrong);
    return out;
}

CT_TEST(traced, sound, "", CT_RUNS(sum))
{
    CT_FOR_VALUES(count, 2, 1000) {
        ct_check(run_sum(count, count, -1), filled(CT_TYPE(float), 128, count));
    }
}

CT_TEST(traced, often, "", CT_RUNS(sum))
{
    for (int launch = 0; launch < 300; ++launch)
        run_sum(1, 1, -1);
}

/* The launch at fault is neither the first nor the last, and earlier iterations have launched. */
CT_TEST(traced, wrong_result, "", CT_RUNS(sum))
{
    run_sum(1, 1, -1);
    CT_FOR_VALUES(count, 2, 3, 4) {
        ct_buffer *out = run_sum(count, count, count == 4 ? 99 : -1);
        run_sum(1, 1, -1);
        ct_check(out, filled(CT_TYPE(float), 128, count));
    }
}

CT_TEST(traced, out_of_bounds, "", CT_RUNS(sum))
{
    run_sum(3, 2, -1);
}

CT_TEST(traffic, sectors, "", CT_RUNS(strided), CT_AXIS(STRIDE, 1, 2))
{
    ct_buffer *in = filled(CT_TYPE(float), 64, 1), *out = ct_alloc(in->type, 32);
    ct_check_traffic(ct_launch(strided, ct_grid(1, 32), in, out, p->STRIDE),
                     .sectors_per_request = 4, .no_spills = true);
    /* A launch outside the assertion is free of it. */
    ct_launch(strided, ct_grid(1, 32), in, out, 2);
}

CT_TEST(traffic, spills, "", CT_RUNS(crowded))
{
    ct_buffer *in = filled(CT_TYPE(float), 80, 1), *out = ct_alloc(in->type, 80);
    ct_check_traffic(ct_launch(crowded, ct_grid(1, 1), in, out, 2), .no_spills = true);
}

CT_TEST(traffic, conflicts, "", CT_RUNS(paired))
{
    ct_check_traffic(ct_launch(paired, ct_grid(1, 32), ct_alloc(CT_TYPE(float), 32)),
                     .no_bank_conflicts = true);
}

CT_TEST(misuse, no_limit, "")
{
    ct_check_traffic((void)0, .no_spills = false);
}

CT_TEST(misuse, no_launch, "")
{
    ct_check_traffic((void)0, .no_spills = true);
}
