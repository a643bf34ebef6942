/* Buffers and values that outlive their iteration, wrong calls, long loops and threads, for
 * test_lifetimes.py. */
#include "sizes.h"

#include <pthread.h>
#include <sys/resource.h>

CT_KERNEL(fill, "lifetimes.inl", T *out, T value);

#define INTS CT_AXIS(T, int32_t), CT_RUNS(fill)

static ct_buffer *ones(size_t count)
{
    return ct_constant(ct_number(CT_TYPE(int32_t), 1), count);
}

/* Later iterations make buffers and values of the same size, which must not take the first's place.
 */
static ct_buffer *first_buffer(int64_t iterations)
{
    ct_buffer *first = NULL;
    CT_FOR_SIZE_RANGE(turn, 1, iterations, 1) {
        ct_buffer *made = ones(4);
        first = first ? first : made;
    }
    for (int later = 0; later < 100; ++later)
        ones(4);
    return first;
}

CT_TEST(stale, buffer, "", INTS, CT_AXIS(ITERATIONS, 1, 5000))
{
    ct_read(first_buffer(p->ITERATIONS));
}

/* Each wrong call is on a line of its own, which names it. */
#define STALE(name, ...)                    \
    CT_TEST(stale_buffer, name, "", INTS)   \
    {                                       \
        ct_buffer *stale = first_buffer(2); \
        __VA_ARGS__;                        \
    }

STALE(write, ct_write(stale))
STALE(get, ct_get(stale, 0))
STALE(set, ct_set(stale, 0, ct_number(p->T, 1)))
STALE(load, ct_load(stale, 0))
STALE(store, ct_store(stale, 0, 1))
STALE(copy, ct_copy(stale))
STALE(in_out, ct_in_out(stale))
STALE(misalign, ct_misalign(stale, 4))
STALE(steps, ct_steps_of(stale))
STALE(monotonic, ct_check_monotonic(stale, 0))
STALE(actual, ct_check(stale, ones(4)))
STALE(expected, ct_check(ones(4), stale))
STALE(scale, ct_check(ones(4), ones(4), .relative = 0.1, .scale = stale))
STALE(launch, ct_launch(fill, ct_grid(1, 1), stale, ct_number(p->T, 1)))

enum source { NUMBER, SMALL_ELEMENT, LARGE_ELEMENT, LARGE_ELEMENT_ON_HOST };

static ct_value make_value(enum source source)
{
    if (source == NUMBER)
        return ct_number(CT_TYPE(int32_t), 1);
    ct_buffer *buffer = ones(count_for(CT_TYPE(int32_t), source == SMALL_ELEMENT ? SMALL : LARGE));
    if (source == LARGE_ELEMENT_ON_HOST)
        ct_read(buffer);
    return ct_get(buffer, 100);
}

static ct_value first_value(enum source source, int64_t iterations)
{
    ct_value first = {NULL, NULL};
    CT_FOR_SIZE_RANGE(turn, 1, iterations, 1) {
        const ct_value made = make_value(source);
        first = first.type ? first : made;
    }
    make_value(source);
    return first;
}

CT_TEST(stale, value, "", INTS,
        CT_AXIS((SOURCE, ITERATIONS), (NUMBER, 1), (NUMBER, 20000), (SMALL_ELEMENT, 1),
                (SMALL_ELEMENT, 2000), (LARGE_ELEMENT, 2), (LARGE_ELEMENT_ON_HOST, 2)))
{
    ct_convert(p->T, first_value(p->SOURCE, p->ITERATIONS));
}

#undef STALE
#define STALE(name, ...)                               \
    CT_TEST(stale_value, name, "", INTS)               \
    {                                                  \
        const ct_value stale = first_value(NUMBER, 2); \
        __VA_ARGS__;                                   \
    }

STALE(stored, ct_set(ones(4), 0, stale))
STALE(total, ct_fold(stale, CT_SUM, ct_number(p->T, 1)))
STALE(folded, ct_fold(ct_number(p->T, 1), CT_SUM, stale))
STALE(constant, ct_constant(stale, 4))
STALE(argument, ct_launch(fill, ct_grid(1, 1), ct_alloc(p->T, 1), stale))

/* Here nothing is made between the end of the iteration and the call. */
#undef STALE
#define STALE(name, ...)                   \
    CT_TEST(stale_at_once, name, "", INTS) \
    {                                      \
        ct_buffer *kept = ones(4);         \
        ct_write(kept);                    \
        ct_value stale = {NULL, NULL};     \
        CT_FOR_SIZE_RANGE(turn, 1, 2, 1) { \
            stale = ct_number(p->T, 1);    \
        }                                  \
        __VA_ARGS__;                       \
    }

STALE(stored_at_once, ct_set(kept, 0, stale))
STALE(folded_at_once, ct_fold(stale, CT_SUM, stale))
STALE(converted_at_once, ct_convert(p->T, stale))

/* The second case finds the first's buffer. */
CT_TEST(stale, cached, "", CT_AXIS(TURN, 1, 2))
{
    static ct_buffer *cache;
    ct_buffer *made = ones(4);
    cache = cache ? cache : made;
    cr_assert_eq(ct_load(cache, 0), 1);
}

/* The host's copy is made in an iteration, and belongs to the buffer all the same. */
CT_TEST(living, outer_elements_outlast_a_loop, "")
{
    ct_buffer *outer = ones(4);
    ct_value element = {NULL, NULL};
    CT_FOR_SIZE_RANGE(turn, 1, 2000, 1) {
        element = turn == 1 ? ct_get(outer, 3) : element;
        ct_read(ones(100));
    }
    ct_check(ct_constant(element, 4), outer);
}

CT_TEST(living, functions_keep_their_addresses, "")
{
    ct_buffer *(*const allocate)(const ct_type *, size_t) = ct_alloc;
    __typeof__(ct_store) *const store = &ct_store;
    ct_buffer *buffer = allocate(CT_TYPE(float), 1);
    store(buffer, 0, 2);
    cr_assert_eq((ct_load)(buffer, 0), 2);
}

static long peak_kibibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/* Kept, these would take over 200 MB. */
CT_TEST(long_loop, gives_its_memory_back, "")
{
    long early = 0;
    CT_FOR_SIZE_RANGE(turn, 0, 100000, 1) {
        early = turn == 5000 ? peak_kibibytes() : early;
        ct_set(ct_alloc(CT_TYPE(int32_t), 500), 0, ct_number(CT_TYPE(int32_t), turn));
    }
    cr_assert_lt(peak_kibibytes() - early, 2048);
}

enum { THREADS = 4 };

typedef struct {
    pthread_barrier_t *start;
    ct_buffer *in, *by_lane, *by_element;
    size_t first;
} share;

static void *copy_share(void *argument)
{
    const share *mine = argument;
    pthread_barrier_wait(mine->start);
    for (size_t index = mine->first; index < mine->in->count; index += THREADS) {
        ct_store(mine->by_lane, index, ct_load(mine->in, index));
        ct_set(mine->by_element, index, ct_get(mine->in, index));
    }
    return NULL;
}

/* The threads meet buffers that are not made yet, or are on the device. */
CT_TEST(threads, share_buffers, "", CT_AXIS(T, double), CT_AXIS(COUNT, 16000, 200000))
{
    CT_FOR_SEEDS(seed, 6) {
        ct_buffer *in = ct_random(p->T, p->COUNT);
        ct_buffer *by_lane = ct_alloc(p->T, p->COUNT), *by_element = ct_alloc(p->T, p->COUNT);
        pthread_barrier_t start;
        pthread_barrier_init(&start, NULL, THREADS);
        pthread_t threads[THREADS];
        share shares[THREADS];
        for (size_t thread = 0; thread < THREADS; ++thread) {
            shares[thread] = (share){&start, in, by_lane, by_element, thread};
            cr_assert_eq(pthread_create(&threads[thread], NULL, copy_share, &shares[thread]), 0);
        }
        for (size_t thread = 0; thread < THREADS; ++thread)
            pthread_join(threads[thread], NULL);
        pthread_barrier_destroy(&start);
        ct_check(by_lane, in);
        ct_check(by_element, in);
    }
}

/* Its arguments make calls on other lines first. */
CT_TEST(wrong, outer_call, "", CT_KNOWN_FAILURE(1, "no excuse for a wrong test"))
{
    ct_buffer *four = ones(4);
    ct_store(four, 4, ct_load(ones(1), 0));
}

CT_TEST(wrong, empty_value, "")
{
    ct_constant((ct_value){NULL, NULL}, 1);
}

CT_TEST(wrong, negative_items, "")
{
    ct_segment_offsets(CT_TYPE(uint64_t), (size_t)-5, 1, 2);
}

CT_TEST(wrong, wide_bound, "", CT_KNOWN_FAILURE(1, "no excuse for a wrong test"))
{
    ct_buffer *out = ct_counting(CT_TYPE(float), 4, 9);
    ct_check(out, ct_copy(out), .relative = 1);
}
