/* Arrays that kernels read and write. A buffer belongs to its case, or to the iteration that made
 * it, and is freed with it; a later use fails the case. It has a guard zone on each side, and moves
 * between host and device as needed. One that does not fit in memory fails the case.
 *
 * Threads may call ct_get, ct_set, ct_load, ct_store, ct_read and ct_write at once, so long as no
 * element that one writes is used by another. */
#ifndef CUTERION_BUFFER_H
#define CUTERION_BUFFER_H

#include <cuterion/value.h>

CT_BEGIN_C_

/** The most dimensions that a buffer can have. */
enum { CT_MAX_RANK = 4 };

/** A test may read these members: `in->count`, `in->strides[0]`. */
typedef struct ct_buffer {
    const ct_type *type;
    size_t count;
    /** One dimension with a stride of 1, until ct_shape or ct_strides. Strides count elements. */
    size_t rank, shape[CT_MAX_RANK], strides[CT_MAX_RANK];
} ct_buffer;

/** An output or a reference, full of poison: `ct_buffer *out = ct_alloc(p->T, n);`. */
ct_buffer *ct_alloc(const ct_type *type, size_t count);
#define ct_alloc(...) CT_CALL_(ct_alloc(__VA_ARGS__))

/** Poisoned bytes that pass for a pointer of any type, and that `--repeat` does not compare.
 *
 *     ct_buffer *scratch = ct_scratch(bytes);
 */
ct_buffer *ct_scratch(size_t bytes);
#define ct_scratch(...) CT_CALL_(ct_scratch(__VA_ARGS__))

/** An input with the given elements: `ct_from(CT_TYPE(int32_t), 3, (int32_t[]){1, 2, 3})`. */
ct_buffer *ct_from(const ct_type *type, size_t count, const void *elements);
#define ct_from(...) CT_CALL_(ct_from(__VA_ARGS__))

/** A copy that kernels may write, as for an in-place run: `ct_buffer *data = ct_copy(in);`. */
ct_buffer *ct_copy(ct_buffer *buffer);
#define ct_copy(...) CT_CALL_(ct_copy(__VA_ARGS__))

/** The elements [begin, end) of a buffer, not copied: it can be launched on, read, written and
 * checked. A kernel that gets it may write only those. Whole rows of a matrix are still a matrix.
 *
 *     ct_check(ct_slice(out, 0, selected), expected);
 */
ct_buffer *ct_slice(ct_buffer *buffer, size_t begin, size_t end);
#define ct_slice(...) CT_CALL_(ct_slice(__VA_ARGS__))

/** An input for a `T **` parameter: the addresses of `count` buffers, slices or NULLs, each of
 * which is audited as if it were passed itself.
 *
 *     ct_buffer *rows = ct_pointers(2, (ct_buffer *[]){first, second});
 */
ct_buffer *ct_pointers(size_t count, ct_buffer *const *buffers);
#define ct_pointers(...) CT_CALL_(ct_pointers(__VA_ARGS__))

/** Lets kernels write an input, which otherwise fails the case: `ct_in_out(ct_random(p->T, n))`. */
ct_buffer *ct_in_out(ct_buffer *buffer);
#define ct_in_out(...) CT_CALL_(ct_in_out(__VA_ARGS__))

/** Starts a buffer `bytes` past a 256-byte boundary. That must be a multiple of its type's
 * alignment: `ct_misalign(out, p->T->alignment)`. */
ct_buffer *ct_misalign(ct_buffer *buffer, size_t bytes);
#define ct_misalign(...) CT_CALL_(ct_misalign(__VA_ARGS__))

/** One element, to be read before the buffer next changes: `ct_value last = ct_get(in, n - 1);`. */
ct_value ct_get(ct_buffer *buffer, size_t index);
#define ct_get(...) CT_CALL_(ct_get(__VA_ARGS__))

/** Stores a value, converted lane by lane: `ct_set(expected, i, total);`. */
void ct_set(ct_buffer *buffer, size_t index, ct_value value);
#define ct_set(...) CT_CALL_(ct_set(__VA_ARGS__))

/** One lane as a number. Lanes count on across elements, so in a buffer of scalars `index` is the
 * element's. Integers beyond 2^53 are rounded; ct_get is exact: `sum += ct_load(in, i);`. */
double ct_load(ct_buffer *buffer, size_t index);
#define ct_load(...) CT_CALL_(ct_load(__VA_ARGS__))

/** Rounds a number into one lane, counted as in ct_load: `ct_store(expected, i, sum);`. */
void ct_store(ct_buffer *buffer, size_t index, long double number);
#define ct_store(...) CT_CALL_(ct_store(__VA_ARGS__))

/** All elements, in host memory, until the buffer changes: `const float *sums = ct_read(out);`. */
const void *ct_read(ct_buffer *buffer);
#define ct_read(...) CT_CALL_(ct_read(__VA_ARGS__))

/** As ct_read, for writing until the next launch or check: `int32_t *sums = ct_write(want);`. */
void *ct_write(ct_buffer *buffer);
#define ct_write(...) CT_CALL_(ct_write(__VA_ARGS__))

CT_END_C_

#endif
