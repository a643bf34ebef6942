/* A parallel float scan adds in another order at each place, so it can step down although no item
 * is negative. A cumulative distribution must not, and a second scan with max repairs it.
 *
 * `--seeds N` sets the number of iterations, and `--verbose` shows what they found. */

// %PARAM% IMPL impl cub=IMPL_CUB:c=IMPL_C:thrust=IMPL_THRUST

#include "check_scan.h"

enum { COUNT = 1 << 20 };

CT_FUNCTION(make_distribution, "distribution.inl", const float *numbers, size_t count, void *work,
            float *shares, double *sums);
CT_SPECIALIZE(scan_max, scan, OP = OP_MAX);
CT_SPECIALIZE(predict_max, predict, OP = OP_MAX);

/* The build defines this where cuRAND's library can run, which takes a GPU. */
#ifdef HAS_CURAND
CT_FUNCTION(draw_uniform, "uniform.cu", float *out, size_t count, uint64_t iteration);
#define RUNS_DRAW CT_RUNS(draw_uniform)
#else
#define RUNS_DRAW CT_RUNS()
#endif

static const ct_config plainly = {.route = CT_ROUTE_DEFAULT_STREAM};

static ct_buffer *uniform_numbers(int64_t iteration)
{
#ifdef HAS_CURAND
    ct_buffer *numbers = ct_alloc(CT_TYPE(float), COUNT);
    ct_launch(draw_uniform, plainly, numbers, COUNT, iteration);
    return numbers;
#else
    (void)iteration;
    return ct_random_between(CT_TYPE(float), COUNT, 0, 1);
#endif
}

/* No item passes through more than 128 additions inside a tile, nor more than two for each tile
 * that look-back carries it over. */
static double summation_depth(void)
{
    const int64_t tiles = COUNT / tile_size() + 1;
    return 128 + 2 * (double)tiles;
}

static void check_repair(const ct_axes *p, ct_buffer *raw)
{
    const ct_value lowest = ct_identity(p->T, CT_MAX);
    ct_buffer *repaired = ct_copy(raw);
    ct_launch(scan_max, plainly, CT_SCRATCH(1), repaired, repaired, COUNT, lowest, NULL);
    ct_check_monotonic(repaired, 0);

    ct_buffer *running_maximum = ct_alloc(p->T, COUNT);
    ct_launch(predict_max, whole_device(), raw, repaired, COUNT, lowest, running_maximum);
    ct_check(repaired, running_maximum, .bitwise = true);
}

CT_TEST(device_scan, monotonicity, "[scan][device][study]", RUNS_SCAN, RUNS_DRAW,
        CT_RUNS(make_distribution, scan_max, predict_max), ONE_TYPE(float),
        CT_AXIS(MODE, MODE_INCLUSIVE), PLAIN_SUM, CT_NONDETERMINISTIC)
{
    /* No share is negative, so each sum is its own sum of magnitudes, and at most 1. */
    const double bound = ct_sum_error(p->T, summation_depth());
    ct_buffer *scratch = scan_scratch(p, COUNT), *work = ct_scratch(257 * sizeof(double));
    ct_steps all = {.smallest = INFINITY, .largest = -INFINITY};
    int runs = 0, runs_down = 0;
    double sum = 0;

    CT_FOR_SEEDS(iteration, ct_on_gpu() ? 100 : 3) {
        ct_buffer *shares = ct_alloc(p->T, COUNT), *exact = ct_alloc(CT_TYPE(double), COUNT);
        ct_launch(make_distribution, plainly, uniform_numbers(iteration), COUNT, work, shares,
                  exact);
        /* Each share is rounded once; the second rounding covers the arithmetic in double. */
        sum = ct_load(exact, COUNT - 1);
        cr_assert(fabs(sum - 1) <= ct_sum_error(p->T, 2), "the shares sum to %.17g", sum);

        ct_buffer *raw = run_scan(p, shares, scan_start(p), scratch, (scan_call){0});
        ct_check(raw, exact, .relative = bound);
        const ct_steps steps = ct_steps_of(raw);
        cr_assert(steps.smallest >= -bound, "a step of %g, with a bound of %g", steps.smallest,
                  bound);
        check_repair(p, raw);

        runs += 1;
        runs_down += steps.down > 0;
        all.down += steps.down;
        all.smallest = fmin(all.smallest, steps.smallest);
        all.largest = fmax(all.largest, steps.largest);
    }
    cr_log_info("%d of %d runs stepped down, in %.1f places a run; differences from %.3g to %.3g, "
                "with a bound of %.3g; the last sum was %.12f",
                runs_down, runs, (double)all.down / runs, all.smallest, all.largest, bound, sum);
}
