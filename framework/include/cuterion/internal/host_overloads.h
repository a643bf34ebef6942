/* The C library's arithmetic as a kernel has it. CUDA is C++, so a function takes its type from its
 * arguments; and where C leaves a result open, these give a GPU's. */
#ifndef CUTERION_INTERNAL_HOST_OVERLOADS_H
#define CUTERION_INTERNAL_HOST_OVERLOADS_H

/* The compiler's `true` is an int before C23. From a system header, gcc takes this one in #if. */
#pragma GCC system_header

#include <cuterion/internal/host_math.h>

#include <limits.h>
#include <stdlib.h>

#if !defined(__clang__) && defined(true)
#undef true
#undef false
#define true ((_Bool) + 1)
#define false ((_Bool) + 0)
#endif

// clang-format off

/* As in C++, the float version is for arguments that are all floats. */
#define CT_KIND_(value) _Generic((value), float: 0.0F, default: 0.0)
#define CT_BY_KIND_(kinds, for_float, for_double) \
    _Generic(kinds, float: for_float, default: for_double)
#define CT_UNARY_(name, x) CT_BY_KIND_((x), name##f, name)(x)
#define CT_BINARY_(name, x, y) CT_BY_KIND_(CT_KIND_(x) + CT_KIND_(y), name##f, name)(x, y)
#define CT_WITH_MORE_(name, x, more) CT_BY_KIND_((x), name##f, name)(x, more)

#define acos(x) CT_UNARY_(acos, x)
#define acosh(x) CT_UNARY_(acosh, x)
#define asin(x) CT_UNARY_(asin, x)
#define asinh(x) CT_UNARY_(asinh, x)
#define atan(x) CT_UNARY_(atan, x)
#define atanh(x) CT_UNARY_(atanh, x)
#define cbrt(x) CT_UNARY_(cbrt, x)
#define ceil(x) CT_UNARY_(ceil, x)
#define cos(x) CT_UNARY_(cos, x)
#define cosh(x) CT_UNARY_(cosh, x)
#define erf(x) CT_UNARY_(erf, x)
#define erfc(x) CT_UNARY_(erfc, x)
#define exp(x) CT_UNARY_(exp, x)
#define exp2(x) CT_UNARY_(exp2, x)
#define expm1(x) CT_UNARY_(expm1, x)
#define floor(x) CT_UNARY_(floor, x)
#define lgamma(x) CT_UNARY_(lgamma, x)
#define log(x) CT_UNARY_(log, x)
#define log10(x) CT_UNARY_(log10, x)
#define log1p(x) CT_UNARY_(log1p, x)
#define log2(x) CT_UNARY_(log2, x)
#define logb(x) CT_UNARY_(logb, x)
#define nearbyint(x) CT_UNARY_(nearbyint, x)
#define rint(x) CT_UNARY_(rint, x)
#define round(x) CT_UNARY_(round, x)
#define sin(x) CT_UNARY_(sin, x)
#define sinh(x) CT_UNARY_(sinh, x)
#define tan(x) CT_UNARY_(tan, x)
#define tanh(x) CT_UNARY_(tanh, x)
#define tgamma(x) CT_UNARY_(tgamma, x)
#define trunc(x) CT_UNARY_(trunc, x)
#define fabs(x) CT_UNARY_(fabs, x)
#define ilogb(x) CT_UNARY_(ilogb, x)
#define j0(x) CT_UNARY_(j0, x)
#define j1(x) CT_UNARY_(j1, x)
#define y0(x) CT_UNARY_(y0, x)
#define y1(x) CT_UNARY_(y1, x)
#define exp10(x) CT_UNARY_(exp10, x)
#define atan2(x, y) CT_BINARY_(atan2, x, y)
#define fdim(x, y) CT_BINARY_(fdim, x, y)
#define fmod(x, y) CT_BINARY_(fmod, x, y)
#define hypot(x, y) CT_BINARY_(hypot, x, y)
#define nextafter(x, y) CT_BINARY_(nextafter, x, y)
#define pow(x, y) CT_BINARY_(pow, x, y)
#define remainder(x, y) CT_BINARY_(remainder, x, y)
#define copysign(x, y) CT_BINARY_(copysign, x, y)
#define frexp(x, more) CT_WITH_MORE_(frexp, x, more)
#define ldexp(x, more) CT_WITH_MORE_(ldexp, x, more)
#define modf(x, more) CT_WITH_MORE_(modf, x, more)
#define scalbln(x, more) CT_WITH_MORE_(scalbln, x, more)
#define scalbn(x, more) CT_WITH_MORE_(scalbn, x, more)
#define fma(x, y, z) CT_BY_KIND_(CT_KIND_(x) + CT_KIND_(y) + CT_KIND_(z), fmaf, fma)(x, y, z)
#define remquo(x, y, more) CT_BY_KIND_(CT_KIND_(x) + CT_KIND_(y), remquof, remquo)(x, y, more)

/* A square root is one instruction on a GPU, with its one NaN. */
#define sqrtf(x) ct_one_nan_(__builtin_sqrtf(x))
#define sqrt(x) CT_UNARY_(ct_sqrt_, x)
CT_BUILTIN_ float ct_sqrt_f(float x) { return sqrtf(x); }
CT_BUILTIN_ double ct_sqrt_(double x) { return __builtin_sqrt(x); }

#define abs(x) _Generic((x) + 0, float: fabsf, double: fabs, int: abs, unsigned: abs, long: labs, \
                        unsigned long: labs, long long: llabs, unsigned long long: llabs)(x)

/* In C these give any int but 0 for true. */
#undef isfinite
#undef isinf
#undef isnan
#undef isnormal
#undef signbit
#define isfinite(x) ((_Bool)__builtin_isfinite(CT_AS_FLOAT_(x)))
#define isinf(x) ((_Bool)__builtin_isinf(CT_AS_FLOAT_(x)))
#define isnan(x) ((_Bool)__builtin_isnan(CT_AS_FLOAT_(x)))
#define isnormal(x) ((_Bool)__builtin_isnormal(CT_AS_FLOAT_(x)))
#define signbit(x) ((_Bool)__builtin_signbit(CT_AS_FLOAT_(x)))
#define CT_AS_FLOAT_(x) ((__typeof__(CT_KIND_(x)))(x))

/* C lets the smaller of +0 and -0 be either. */
#define fminf(x, y) ct_one_nan_(min((float)(x), (float)(y)))
#define fmaxf(x, y) ct_one_nan_(max((float)(x), (float)(y)))
#define fmin(x, y) CT_BINARY_(ct_fmin_, x, y)
#define fmax(x, y) CT_BINARY_(ct_fmax_, x, y)
CT_BUILTIN_ float ct_fmin_f(float x, float y) { return fminf(x, y); }
CT_BUILTIN_ float ct_fmax_f(float x, float y) { return fmaxf(x, y); }
CT_BUILTIN_ double ct_fmin_(double x, double y) { return min(x, y); }
CT_BUILTIN_ double ct_fmax_(double x, double y) { return max(x, y); }

/* A GPU saturates where C leaves the result open. NaN gives the least value on both. */
CT_BUILTIN_ long long ct_whole_(double value)
{
    return value >= 0x1p63 ? LLONG_MAX : value >= -0x1p63 ? (long long)value : LLONG_MIN;
}
#define llrint(x) ct_whole_(rint(x))
#define llrintf(x) ct_whole_(rintf(x))
#define llround(x) ct_whole_(round(x))
#define llroundf(x) ct_whole_(roundf(x))
#define lrint(x) ((long)llrint(x))
#define lrintf(x) ((long)llrintf(x))
#define lround(x) ((long)llround(x))
#define lroundf(x) ((long)llroundf(x))

// clang-format on

#endif
