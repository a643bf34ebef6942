/* Compiles each line of vectors.inl once for each set of vector instructions. */
#include "sim/instructions/vectors.h"

#include "sim/instructions/branchless.h"
#include "sim/instructions/pattern.h"

enum { MOST_ROWS = 8 };

/* The ways to read a source, from its first row on. `none` stands where there is no source. */
#define READ(as, type, row_count, value)                      \
    typedef type as##_value;                                  \
    enum { as##_ROWS = row_count };                           \
    INLINE type read_##as(ct_sim_row *const *row, int thread) \
    {                                                         \
        (void)row, (void)thread;                              \
        return value;                                         \
    }
#define LOW row[0]->of[thread]
#define HIGH row[1]->of[thread]

READ(none, int, 0, 0)
READ(u8, uint32_t, 1, LOW & 0xff)
READ(u16, uint32_t, 1, LOW & 0xffff)
READ(u32, uint32_t, 1, LOW)
READ(s8, int32_t, 1, (int32_t)(LOW << 24) >> 24)
READ(s16, int32_t, 1, (int32_t)(LOW << 16) >> 16)
READ(s32, int32_t, 1, (int32_t)LOW)
READ(f32, float, 1, float_of(LOW))
READ(ftz, float, 1, flushed(float_of(LOW)))
READ(halves, halves, 2, ((halves){LOW, HIGH}))
READ(u64, uint64_t, 2, (uint64_t)HIGH << 32 | LOW)
READ(f64, double, 2, double_of(read_u64(row, thread)))

/* The ways to write a result. `two` is two registers. */
#define WRITE(as, type, row_count, register_count, statement)              \
    enum { as##_RESULT_ROWS = row_count, as##_RESULTS = register_count };  \
    INLINE void write_##as(ct_sim_row *const *row, int thread, type value) \
    {                                                                      \
        statement;                                                         \
    }

WRITE(pred, bool, 1, 1, LOW = value ? UINT32_MAX : 0)
WRITE(u32, uint32_t, 1, 1, LOW = value)
WRITE(f32, float, 1, 1, LOW = value != value ? INT32_MAX : bits_of_float(value))
WRITE(ftz, float, 1, 1, write_f32(row, thread, flushed(value)))
WRITE(halves, halves, 2, 1, (LOW = value.low, HIGH = value.high))
WRITE(two, halves, 2, 2, write_halves(row, thread, value))
WRITE(u64, uint64_t, 2, 1, (LOW = (uint32_t)value, HIGH = (uint32_t)(value >> 32)))

/* Two rows are the same or apart, so no thread's result is another's source. */
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

#define COMPILE(name, suffix, attributes)                                                        \
    attributes static void name##suffix(ct_sim_row *file, const uint32_t *rows, uint32_t detail, \
                                        uint32_t threads)                                        \
    {                                                                                            \
        (void)detail, (void)threads;                                                             \
        name##_warp(file, rows);                                                                 \
    }

#ifdef __x86_64__
#define COMPILE_EACH(name)                                    \
    COMPILE(name, _portable, )                                \
    COMPILE(name, _avx2, __attribute__((target("avx2,fma")))) \
    COMPILE(name, _avx512, __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,fma"))))
#define EACH(name) NULL, name##_portable, name##_avx2, name##_avx512
#else
#define COMPILE_EACH(name) COMPILE(name, _portable, )
#define EACH(name) NULL, name##_portable
#endif

#define OPERATION_1(name, pattern, to, a, value) OPERATION_2(name, pattern, to, a, none, value)
#define OPERATION_2(name, pattern, to, a, b, value) \
    OPERATION_3(name, pattern, to, a, b, none, value)
#define OPERATION_3(name, pattern, to, a, b, c, value) \
    OPERATION_4(name, pattern, to, a, b, c, none, value)

#define OPERATION_4(name, pattern, to, as_a, as_b, as_c, as_d, value)            \
    INLINE void name##_warp(ct_sim_row *file, const uint32_t *rows)              \
    {                                                                            \
        enum { A = to##_RESULT_ROWS, B = A + as_a##_ROWS, C = B + as_b##_ROWS }; \
        enum { D = C + as_c##_ROWS, END = D + as_d##_ROWS };                     \
        ct_sim_row *row[MOST_ROWS];                                              \
        for (int i = 0; i < END; i++)                                            \
            row[i] = &file[rows[i]];                                             \
        INDEPENDENT for (int thread = 0; thread < CT_SIM_WARP; thread++)         \
        {                                                                        \
            as_a##_value a = read_##as_a(row + A, thread);                       \
            as_b##_value b = read_##as_b(row + B, thread);                       \
            as_c##_value c = read_##as_c(row + C, thread);                       \
            as_d##_value d = read_##as_d(row + D, thread);                       \
            (void)b, (void)c, (void)d;                                           \
            write_##to(row, thread, value);                                      \
        }                                                                        \
    }                                                                            \
    COMPILE_EACH(name)
#include "sim/instructions/vectors.inl"
#undef OPERATION_4

static const struct {
    const char *pattern;
    /* How many registers it writes and reads. */
    int results, sources;
    ct_sim_operation *run[CT_SIM_AVX512 + 1];
} operations[] = {
#define OPERATION_4(name, pattern, to, a, b, c, d, value) \
    {pattern, to##_RESULTS, 1 + !!b##_ROWS + !!c##_ROWS + !!d##_ROWS, {EACH(name)}},
#include "sim/instructions/vectors.inl" // NOLINT(readability-duplicate-include)
};

static ct_sim_vectors limit = CT_SIM_AVX512;

void ct_sim_limit_vectors(ct_sim_vectors most)
{
    limit = most;
}

ct_sim_vectors ct_sim_vectors_in_use(void)
{
    ct_sim_vectors best = CT_SIM_PORTABLE_VECTORS;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        best = CT_SIM_AVX2;
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl"))
        best = CT_SIM_AVX512;
#endif
    return LEAST(best, limit);
}

ct_sim_operation *ct_sim_find_vector_operation(const ct_sim_spelling *spelling,
                                               ct_sim_vectors vectors)
{
    int sources = 0;
    for (int i = 1; i < spelling->operand_count; i++)
        sources += spelling->lengths[i];
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
        if (operations[i].results == spelling->lengths[0] && operations[i].sources == sources &&
            ct_sim_pattern_fits(operations[i].pattern, spelling->opcode))
            return operations[i].run[vectors];
    return NULL;
}
