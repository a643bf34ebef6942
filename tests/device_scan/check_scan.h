/* What every device-scan test does: subject, reference, compare. IMPL picks the subject. */
#ifndef DEVICE_SCAN_CHECK_SCAN_H
#define DEVICE_SCAN_CHECK_SCAN_H

#include "../scan/reference.h"
#include "../scan/special_values.h"
#include "forms.h"

#include <cuterion/cuterion.h>

#define IMPL_C 0
#define IMPL_CUB 1
#define IMPL_THRUST 2

#if IMPL == IMPL_C
#define SUBJECT "subject_c.inl"
#elif IMPL == IMPL_CUB
#define SUBJECT "subject_cub.cu"
#else
#define SUBJECT "subject_thrust.cu"
#endif

CT_FUNCTION(scan, SUBJECT, void *scratch, CT_HOST size_t *scratch_bytes, const T *in, OUT *out,
            size_t count, ACC initial, const ACC *initial_on_device);
CT_FUNCTION(measure_tile, SUBJECT, CT_HOST size_t *items);
CT_KERNEL(predict, "predict.inl", const T *in, const OUT *out, size_t count, ACC start,
          OUT *expected);

#define RUNS_SCAN CT_RUNS(scan, measure_tile, predict)
#define ONE_TYPE(...)                                                              \
    CT_AXIS(T, __VA_ARGS__), CT_AXIS(OUT, __VA_ARGS__), CT_AXIS(ACC, __VA_ARGS__), \
        CT_WHERE(OUT == T && ACC == T)
#define PLAIN_SUM CT_AXIS(OP, OP_SUM), CT_AXIS(START, START_NONE)

/* The libraries have an exclusive scan with no start for sums alone, and read a start from device
 * memory for CUB's exclusive scan alone. */
#define WHERE_OFFERED                                                             \
    CT_WHERE(IMPL == IMPL_C ||                                                    \
             (START == START_NONE    ? MODE == MODE_INCLUSIVE || OP == OP_SUM     \
              : START == START_VALUE ? MODE == MODE_EXCLUSIVE || IMPL == IMPL_CUB \
                                     : MODE == MODE_EXCLUSIVE && IMPL == IMPL_CUB))

/* How a scan is called, apart from what it computes. All zeros is the plain way. */
typedef struct {
    ct_route route;
    bool in_place;
    /* How far past a 256-byte boundary each array starts: in alignments, and in bytes for scratch
     * space. */
    size_t in_shift, out_shift, scratch_shift;
} scan_call;

/* Beyond this, the serial reference would take longer than the rest of the case. */
enum { LONGEST_SERIAL = 20000 };

static inline int64_t tile_size(void)
{
    size_t items = 0;
    ct_launch(measure_tile, ct_via(CT_ROUTE_DEFAULT_STREAM), &items);
    cr_assert(items >= 32 && items <= 32768, "%zu items is no size for a tile", items);
    return (int64_t)items;
}

/* Ten million items on a GPU, and 60,000 without one or under a sanitizer; fewer of a
 * large type. */
static inline int64_t longest_scan(const ct_axes *p)
{
    const int64_t items = ct_on_gpu() && !ct_sanitized() ? 10000000 : 60000;
    return p->T->size <= 32 ? items : items * 32 / (int64_t)p->T->size;
}

/* Sums are exact, and a running minimum or maximum keeps changing. */
static inline ct_buffer *scan_input(const ct_axes *p, size_t count)
{
    if (p->OP == OP_MIN)
        return ct_drifting(p->T, count, INFINITY, -INFINITY);
    if (p->OP == OP_MAX)
        return ct_drifting(p->T, count, -INFINITY, INFINITY);
    return p->OP == OP_SUM ? ct_exact_summands(p->T, count) : ct_random(p->T, count);
}

static inline ct_value scan_start(const ct_axes *p)
{
    if (p->START == START_NONE)
        return scan_identity(p->ACC, p->OP);
    return ct_convert(p->ACC, ct_get(scan_input(p, 1), 0));
}

static inline ct_buffer *scan_scratch(const ct_axes *p, size_t count)
{
    size_t bytes = 0;
    ct_launch(scan, ct_via(CT_ROUTE_DEFAULT_STREAM), NULL, &bytes, NULL, NULL, count,
              ct_identity(p->ACC, CT_SUM), NULL);
    return ct_scratch(bytes);
}

static inline ct_buffer *run_scan(const ct_axes *p, ct_buffer *in, ct_value start,
                                  ct_buffer *scratch, scan_call call)
{
    ct_buffer *out = call.in_place ? ct_copy(in) : ct_alloc(p->OUT, in->count);
    ct_misalign(in, call.in_shift * p->T->alignment);
    ct_misalign(out, call.out_shift * p->OUT->alignment);
    ct_misalign(scratch, call.scratch_shift);
    /* Whichever initial value the form does not read is a wrong one. */
    ct_buffer *on_device = p->START == START_ON_DEVICE ? ct_constant(start, 1) : NULL;
    const ct_value initial = p->START == START_VALUE ? start : ct_number(p->ACC, 1);
    size_t bytes = scratch->count;
    ct_launch(scan, ct_via(call.route), scratch, &bytes, call.in_place ? out : in, out, in->count,
              initial, on_device);
    return out;
}

/* Without a GPU, the fewest threads are the fastest: a warp on `sim`, and one on the host. */
static inline ct_config whole_device(void)
{
    return ct_on_gpu() ? ct_grid(2048, 256) : ct_grid(1, CT_BACKEND_CUDA ? 32 : 1);
}

static inline scan_rule rule_from(const ct_axes *p, ct_value start)
{
    return (scan_rule){p->MODE, p->OP, start,
                       .skips_start = BEGINS_AT_FIRST_ITEM(p->START, p->MODE)};
}

static inline void check_scan_of(const ct_axes *p, ct_buffer *in, ct_buffer *scratch,
                                 scan_call call)
{
    const ct_value start = scan_start(p);
    ct_buffer *out = run_scan(p, in, start, scratch, call);
    ct_buffer *expected;
    if (in->count <= LONGEST_SERIAL) {
        expected = scan_reference(in, p->OUT, rule_from(p, start));
    } else {
        expected = ct_alloc(p->OUT, in->count);
        ct_launch(predict, whole_device(), in, out, in->count, start, expected);
    }
    ct_check(out, expected, .bitwise = true);
}

static inline void check_scan(const ct_axes *p, int64_t count)
{
    check_scan_of(p, scan_input(p, count), scan_scratch(p, count), (scan_call){0});
}

/* The first stretch ends in the first thread, in the second tile, or not at all. */
static inline void check_special_values(const ct_axes *p)
{
    const int64_t tile = tile_size(), count = 3 * tile + 1;
    CT_FOR_VALUES(turn, 1, tile + 1, count)
        CT_FOR_VALUES(sign, 1, -1) {
            ct_buffer *in = scan_special_values(p->T, p->OP, count, turn, (int)sign);
            check_scan_of(p, in, scan_scratch(p, count), (scan_call){0});
        }
}

/* Nothing, and both sides of a warp, a tile, and the 32 tiles that look-back reads at a time. */
#define BOUNDARIES(tile)                                                                           \
    0, 1, 2, 31, 32, 33, (tile)-1, (tile), (tile) + 1, 2 * (tile) + 1, 33 * (tile)-1, 33 * (tile), \
        33 * (tile) + 1, 65 * (tile) + 1

#endif
