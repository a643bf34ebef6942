/* The inputs that break float kernels. Each is a normal distribution, changed on the host. */
#include "patterns.h"

#include "buffers/storage.h"
#include "buffers/value.h"
#include "cases/current.h"
#include "cases/verdict.h"
#include "elements/type.h"
#include "support/hash.h"

#include <cuterion/gen.h>
#include <cuterion/shape.h>

const char *ct_pattern_name_(int64_t pattern)
{
    static const char *const names[] = {"normal",  "equal",      "zero",      "large_mean", "huge",
                                        "outlier", "cancelling", "subnormal", "masked",     "nan"};
    if (pattern < 0 || pattern > CT_PATTERN_NAN)
        ct_misuse("%lld is no ct_pattern", (long long)pattern);
    return names[pattern];
}

/* One row. `drawn` is the normal value of a column, and `before` that of the one in front. */
typedef struct {
    ct_traits traits;
    size_t columns, chosen;
    double first, before;
} row;

static double patterned(ct_pattern pattern, const row *self, size_t column, double drawn)
{
    /* Large, with bits left over for values of about 1. */
    const double large = ldexp(1, self->traits.digits < 16 ? self->traits.digits - 3 : 12);
    switch (pattern) {
    case CT_PATTERN_EQUAL:
        return self->first;
    case CT_PATTERN_ZERO:
        return 0;
    case CT_PATTERN_LARGE_MEAN:
        return large + drawn;
    case CT_PATTERN_HUGE:
        return copysign((double)self->traits.highest, drawn) / (1 + fabs(drawn));
    case CT_PATTERN_OUTLIER:
        return column == self->chosen ? fmin(1e4, (double)self->traits.highest) : drawn;
    case CT_PATTERN_CANCELLING:
        return large * (column % 2 ? -self->before : drawn);
    case CT_PATTERN_SUBNORMAL:
        return self->traits.smallest_normal * (drawn / (1 + fabs(drawn)));
    case CT_PATTERN_MASKED:
        return column < self->columns / 2 ? -INFINITY : drawn;
    case CT_PATTERN_NAN:
        return column == self->chosen ? NAN : drawn;
    default:
        return drawn;
    }
}

ct_buffer *(ct_patterned)(const ct_type *type, size_t rows, size_t columns, ct_pattern pattern)
{
    ct_pattern_name_(pattern);
    if (columns && rows > SIZE_MAX / 2 / columns)
        ct_misuse("a buffer cannot have %td x %td elements", (ptrdiff_t)rows, (ptrdiff_t)columns);
    ct_buffer *buffer = ct_shape(ct_normal(type, rows * columns, 0, 1), rows, columns);
    const uint64_t seed = ct_next_seed();
    row self = {.traits = ct_traits_of(type), .columns = columns * type->lane_count};
    for (size_t number = 0; pattern != CT_PATTERN_NORMAL && columns && number < rows; ++number) {
        self.chosen = ct_hash(seed, number) % self.columns;
        self.first = ct_load(buffer, number * self.columns);
        for (size_t column = 0; column < self.columns; ++column) {
            const size_t lane = number * self.columns + column;
            const double drawn = ct_load(buffer, lane);
            ct_store(buffer, lane, patterned(pattern, &self, column, drawn));
            self.before = drawn;
        }
    }
    return buffer;
}

ct_buffer *ct_pattern_on_trial(const ct_type *type, size_t count)
{
    const int pattern = ct_run_settings.pattern_on_trial;
    if (!pattern || ct_type_float_lanes(ct_type_required(type)) != type->lane_count)
        return NULL;
    /* A pattern is made from random floats itself. */
    ct_run_settings.pattern_on_trial = 0;
    ct_buffer *buffer = ct_shape(ct_patterned(type, 1, count, (ct_pattern)(pattern - 1)), count);
    ct_run_settings.pattern_on_trial = pattern;
    return buffer;
}
